//! The Piles table: each row is a pile in one or more profiles.

use std::collections::HashSet;

use super::section::{self, SectionColumns};
use super::water::WaterColumns;
use crate::error::require_at_most;
use crate::io::soil::{Hole, Profiles};
use crate::io::table::{Quantity, Table, Text};
use crate::note::{Detail, Note, NoteKind};
use crate::pile::{Candidate, DesignLoad, Pile, PileCase, Toe};
use crate::soil::{DEPTH_TOLERANCE, Profile};
use crate::units::Dimension::{Force, Length, Pressure, Ratio};
use crate::{Error, Result};

const REPEATED_ID: NoteKind = NoteKind::caution("repeated-id", "more than one row has this id");
const ENDS_ABOVE_SHAFT: NoteKind = NoteKind::caution(
    "profile-ends-above-shaft",
    "it ends at {end}, which is not below {top}, where the shaft starts",
);

/// The most pairs of a pile and a profile in one table.
const MAX_CASES: usize = 200_000;

const COLUMNS: [&str; 20] = [
    "id",
    "profile",
    "toe depth",
    "toe level",
    "head depth",
    "head level",
    "length",
    "no friction depth",
    "scour depth",
    "surcharge",
    "water table",
    "water unit weight",
    "design load",
    "tension load",
    "safety factor",
    "resistance factor",
    "allowable stress",
    "allowable settlement",
    "site",
    "capacity",
];

/// One case for each row of a Piles table, as learning needs them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Cases {
    /// The id in each row.
    pub ids: Vec<String>,
    /// The case in each row: its index is the row, as [`Table::locate`] expects.
    pub cases: Vec<PileCase>,
    /// What was skipped or assumed in reading the Piles table.
    pub notes: Vec<Note>,
}

/// Reads a table in which each row names one profile and has its toe. Columns named in `further`,
/// such as a target, draw no warning.
///
/// # Errors
///
/// Any fault, with its row.
pub fn read_cases(table: &Table, profiles: &Profiles, further: &[&str]) -> Result<Cases> {
    let mut reader = Reader::new(table, profiles, further)?;
    let (mut ids, mut cases) = (Vec::new(), Vec::new());
    for row in 0..table.rows() {
        let mut read = || {
            let [hole] = reader.holes(row)?[..] else {
                return Err(Error::invalid("profile", "a record for learning names one profile"));
            };
            let (pile, toe) = (reader.pile(row)?, reader.toe(row, false)?);
            hole.usable()?;
            let case = reader.case(row, pile, hole, toe)??;
            case.at_toe_depth(depth_of(toe, hole, case.profile())?)
        };
        cases.push(read().map_err(|fault| table.locate_at(row, fault))?);
        ids.push(reader.id(row));
    }
    Ok(Cases { ids, cases, notes: reader.notes })
}

/// The piles to design, each in the profiles that its row names.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Schedule {
    /// One for each row: its index is the row, as [`Table::locate`] expects.
    pub candidates: Vec<Candidate>,
    /// What was repaired or assumed in reading the table, and the profiles that it names.
    pub notes: Vec<Note>,
}

impl Schedule {
    /// Reads a Piles table. A row with a design load may leave its toe to be found.
    ///
    /// # Errors
    ///
    /// Any fault, with its row. But where a row names several profiles, or an AGS4 hole, one that
    /// cannot take the pile is only set aside.
    pub fn read(table: &Table, profiles: &Profiles) -> Result<Self> {
        let mut reader = Reader::new(table, profiles, &[])?;
        let mut candidates = Vec::with_capacity(table.rows());
        let (mut pairs, mut faults, mut first_fault) = (0, 0, None);
        for row in 0..table.rows() {
            let locate = |fault| table.locate_at(row, fault);
            let (candidate, fault) = reader.candidate(row).map_err(locate)?;
            pairs += candidate.profiles().len();
            require_at_most("pairs of a pile and a profile", pairs, MAX_CASES).map_err(locate)?;
            match fault.map(locate) {
                Some(fault) if !profiles.is_ags() => return Err(fault),
                Some(fault) => (faults, first_fault) = (faults + 1, first_fault.or(Some(fault))),
                None => {}
            }
            candidates.push(candidate);
        }
        if let Some(fault) = first_fault.filter(|_| faults == candidates.len()) {
            return Err(fault);
        }
        let mut ids = HashSet::new();
        let repeated = candidates.iter().map(Candidate::id).filter(|&id| !ids.insert(id));
        reader.notes.extend(repeated.map(|id| REPEATED_ID.note().about(id)));
        let named = candidates.iter().flat_map(Candidate::profiles).map(|(name, _)| name);
        let notes = [profiles.notes_on(named), reader.notes].concat();
        Ok(Self { candidates, notes })
    }

    /// The columns of `table` that a Piles table does not have. A misspelt header may be what a
    /// fault in reading comes of.
    pub fn unknown_columns(table: &Table) -> Vec<Note> {
        table.unknown_columns(&known_columns(&[]))
    }
}

fn known_columns<'a>(further: &[&'a str]) -> Vec<&'a str> {
    [&COLUMNS[..], &section::COLUMNS, further].concat()
}

struct Reader<'a> {
    table: &'a Table,
    profiles: &'a Profiles,
    section: SectionColumns<'a>,
    water: WaterColumns<'a>,
    id: Text<'a>,
    profile: Text<'a>,
    toe_depth: Quantity<'a>,
    toe_level: Quantity<'a>,
    head_depth: Quantity<'a>,
    head_level: Quantity<'a>,
    length: Quantity<'a>,
    no_friction_depth: Quantity<'a>,
    scour_depth: Quantity<'a>,
    surcharge: Quantity<'a>,
    design_load: Quantity<'a>,
    tension_load: Quantity<'a>,
    safety_factor: Quantity<'a>,
    resistance_factor: Quantity<'a>,
    allowable_stress: Quantity<'a>,
    allowable_settlement: Quantity<'a>,
    notes: Vec<Note>,
}

impl<'a> Reader<'a> {
    fn new(table: &'a Table, profiles: &'a Profiles, further: &[&str]) -> Result<Self> {
        Ok(Self {
            table,
            profiles,
            section: SectionColumns::of(table)?,
            water: WaterColumns::of(table)?,
            id: table.text("id")?,
            profile: table.text("profile")?,
            toe_depth: table.quantity("toe depth", Length)?,
            toe_level: table.quantity("toe level", Length)?,
            head_depth: table.quantity("head depth", Length)?,
            head_level: table.quantity("head level", Length)?,
            length: table.quantity("length", Length)?,
            no_friction_depth: table.quantity("no friction depth", Length)?,
            scour_depth: table.quantity("scour depth", Length)?,
            surcharge: table.quantity("surcharge", Pressure)?,
            design_load: table.quantity("design load", Force)?,
            tension_load: table.quantity("tension load", Force)?,
            safety_factor: table.quantity("safety factor", Ratio)?,
            resistance_factor: table.quantity("resistance factor", Ratio)?,
            allowable_stress: table.quantity("allowable stress", Pressure)?,
            allowable_settlement: table.quantity("allowable settlement", Length)?,
            notes: [table.notes(), &table.unknown_columns(&known_columns(further))].concat(),
        })
    }

    fn id(&self, row: usize) -> String {
        self.id.get(row).map_or_else(|| format!("row {}", self.table.row_number(row)), String::from)
    }

    fn holes(&self, row: usize) -> Result<Vec<&'a Hole>> {
        self.profiles.holes_in(if self.profile.is_present() {
            self.profile.require(row)?
        } else {
            "*"
        })
    }

    fn pile(&mut self, row: usize) -> Result<Pile> {
        let (pile, assumed) = self.section.pile(row)?;
        self.notes.extend(assumed.map(|kind| kind.note().about(self.id(row))));
        Ok(pile)
    }

    fn toe(&self, row: usize, may_be_found: bool) -> Result<Toe> {
        match (self.toe_depth.get(row)?, self.toe_level.get(row)?) {
            (Some(_), Some(_)) => {
                Err(Error::invalid("toe level", "give it or the depth, not both"))
            }
            (None, Some(level)) => Ok(Toe::Level(level)),
            (None, None) if may_be_found => Ok(Toe::ToBeFound),
            (None, None) if self.toe_level.is_present() => {
                self.toe_level.require(row).map(Toe::Level)
            }
            (_, None) => self.toe_depth.require(row).map(Toe::Depth),
        }
    }

    /// The row's pile and, if no profile can take it, the first reason.
    fn candidate(&mut self, row: usize) -> Result<(Candidate, Option<Error>)> {
        let (pile, load) = (self.pile(row)?, self.load(row)?);
        let toe = self.toe(row, load.is_some())?;
        let mut candidate = Candidate::new(self.id(row), pile, toe);
        if let Some(load) = load {
            candidate = candidate.with_load(load);
        }
        let (mut fits_one, mut first_fault) = (false, None);
        for hole in self.holes(row)? {
            let fault = match self.case(row, pile, hole, toe)? {
                Ok(case) => {
                    let fault = case.at_toe_depth(depth_of(toe, hole, case.profile())?).err();
                    candidate = candidate.with_case(&hole.name, case);
                    fault
                }
                Err(reason) => {
                    let fault =
                        Error::invalid("profile", reason.clone().about(&hole.name).to_string());
                    candidate = candidate.with_unusable_profile(&hole.name, reason);
                    Some(fault)
                }
            };
            fits_one |= fault.is_none();
            first_fault = first_fault.or(fault);
        }
        Ok((candidate, first_fault.filter(|_| !fits_one)))
    }

    fn load(&self, row: usize) -> Result<Option<DesignLoad>> {
        let (down, up) = (self.design_load.get(row)?, self.tension_load.get(row)?);
        if down.is_none() && up.is_none_or(|up| up == 0.0) {
            return Ok(None);
        }
        let (safety, resistance) = (self.safety_factor.get(row)?, self.resistance_factor.get(row)?);
        let mut load = DesignLoad::with_factors(down.unwrap_or(0.0), safety, resistance)?
            .with_tension(up.unwrap_or(0.0))?;
        if let Some(stress) = self.allowable_stress.get(row)? {
            load = load.with_allowable_stress(stress)?;
        }
        if let Some(settlement) = self.allowable_settlement.get(row)? {
            load = load.with_allowable_settlement(settlement)?;
        }
        Ok(Some(load))
    }

    /// The pile in one hole, or why that hole cannot take it at any depth.
    fn case(
        &mut self,
        row: usize,
        pile: Pile,
        hole: &'a Hole,
        toe: Toe,
    ) -> Result<Result<PileCase, Note>> {
        let (profile, notes) = match &hole.profile {
            Ok(profile) => self.water.profile(row, hole, profile)?,
            Err(reason) => return Ok(Err(reason.clone())),
        };
        self.notes.extend(notes);
        let head_depth = match (self.head_depth.get(row)?, self.head_level.get(row)?) {
            (Some(_), Some(_)) => {
                return Err(Error::invalid("head level", "give it or the depth, not both"));
            }
            (None, Some(level)) => depth_at("head level", level, hole, &profile)?,
            (depth, None) => depth.unwrap_or(0.0),
        };
        let no_friction_depth = self.no_friction_depth.get(row)?.unwrap_or(0.0);
        let scour_depth = self.scour_depth.get(row)?.unwrap_or(0.0);
        let (top, end) = (head_depth.max(no_friction_depth).max(scour_depth), profile.depth());
        if top + DEPTH_TOLERANCE >= end {
            let reason = ENDS_ABOVE_SHAFT.note().with("end", Detail::Length(end));
            return Ok(Err(reason.with("top", Detail::Length(top))));
        }
        let toe_depth = depth_of(toe, hole, &profile)?;
        let case = PileCase::new(pile, profile, end)?
            .with_head_depth(head_depth)?
            .with_no_friction_depth(no_friction_depth)?
            .with_scour_depth(scour_depth)?
            .with_surcharge(self.surcharge.get(row)?.unwrap_or(0.0))?;
        Ok(Ok(match (self.length.get(row)?, toe) {
            (None, _) => case,
            (Some(_), Toe::ToBeFound) => {
                return Err(Error::invalid("length", "leave it empty if the toe is to be found"));
            }
            (Some(length), _) => match case.at_toe_depth(toe_depth) {
                Ok(driven) => driven.with_length(length)?,
                Err(_) => case,
            },
        }))
    }
}

/// A toe that is to be found is put at the bottom of the log.
fn depth_of(toe: Toe, hole: &Hole, profile: &Profile) -> Result<f64> {
    match toe {
        Toe::Depth(depth) => Ok(depth),
        Toe::Level(level) => depth_at("toe level", level, hole, profile),
        Toe::ToBeFound => Ok(profile.depth()),
    }
}

fn depth_at(column: &str, level: f64, hole: &Hole, profile: &Profile) -> Result<f64> {
    let cause = || format!("needs a ground level, which {} does not have", hole.name);
    profile.depth_at(level).ok_or_else(|| Error::invalid(column, cause()))
}
