//! The Piles table: each row is a pile in one or more profiles.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::section::{self, SectionColumns};
use crate::error::require_at_most;
use crate::io::soil::{Hole, Profiles};
use crate::io::table::{Quantity, Table, Text};
use crate::pile::{DesignLoad, Pile, PileCase};
use crate::soil::{Profile, Water};
use crate::units::Dimension;
use crate::{Error, Result};

/// The most pairs of a pile and a profile in one assessment.
const MAX_CASES: usize = 200_000;

/// Each different water table needs its own copy of a profile; this is the most layers in them all.
const MAX_COPIED_LAYERS: usize = 2_000_000;

const COLUMNS: [&str; 13] = [
    "id",
    "profile",
    "toe depth",
    "head depth",
    "length",
    "no friction depth",
    "water table",
    "water unit weight",
    "design load",
    "safety factor",
    "resistance factor",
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
    /// What was skipped or assumed in reading the Piles table, for the user to see.
    pub notes: Vec<String>,
}

/// Reads a table in which each row names one profile and has its toe depth.
///
/// Columns named in `further`, such as a target, draw no warning.
pub fn read_cases(table: &Table, profiles: &Profiles, further: &[&str]) -> Result<Cases> {
    let mut reader = Reader::new(table, profiles, further)?;
    let (mut ids, mut cases) = (Vec::new(), Vec::new());
    for row in 0..table.rows() {
        let mut read = || {
            let [hole] = reader.holes(row)?[..] else {
                return Err(Error::invalid("profile", "a record for learning names one profile"));
            };
            let (pile, toe_depth) = (reader.pile(row)?, reader.toe_depth.require(row)?);
            reader.case(row, pile, hole, Some(toe_depth))
        };
        cases.push(read().map_err(|fault| table.locate_at(row, fault))?);
        ids.push(reader.id(row));
    }
    Ok(Cases { ids, cases, notes: reader.notes })
}

/// The piles to assess, each in the profiles that its row names.
#[derive(Debug, Clone)]
pub struct Schedule {
    pub(super) piles: Vec<ScheduledPile>,
    pub(super) files: [String; 2],
    pub(super) notes: Vec<String>,
}

#[derive(Debug, Clone)]
pub(super) struct ScheduledPile {
    pub id: String,
    pub pile: Pile,
    pub load: Option<DesignLoad>,
    /// False if the toe depth is to be found; the cases then reach the bottom of their profiles.
    pub has_toe_depth: bool,
    /// Each profile's name, with the case or why there is none.
    pub cases: Vec<(String, Result<PileCase, String>)>,
}

impl Schedule {
    /// Reads a Piles table. A row with a design load may leave its toe depth to be found.
    ///
    /// A fault is an error that names the row. But where a row names several profiles, or an AGS4
    /// hole, one that cannot take the pile only gets its reason, and the others run.
    pub fn read(table: &Table, profiles: &Profiles) -> Result<Self> {
        Self::read_rows(table, profiles).map_err(|mut fault| {
            // A misspelt header may be what the fault comes of.
            if let Error::File { cause, .. } = &mut fault {
                let unknown = table.unknown_columns(&known_columns(&[]));
                cause.extend(unknown.iter().take(5).map(|warning| format!("; {warning}")));
            }
            fault
        })
    }

    fn read_rows(table: &Table, profiles: &Profiles) -> Result<Self> {
        let mut reader = Reader::new(table, profiles, &[])?;
        let (mut piles, mut count, mut first_fault) = (Vec::new(), 0, None);
        for row in 0..table.rows() {
            let (pile, fault) =
                reader.scheduled(row).map_err(|fault| table.locate_at(row, fault))?;
            count += pile.cases.len();
            require_at_most("pairs of a pile and a profile", count, MAX_CASES)
                .map_err(|fault| table.locate_at(row, fault))?;
            match fault.map(|fault| table.locate_at(row, fault)) {
                Some(fault) if !profiles.is_ags() => return Err(fault),
                fault => first_fault = first_fault.or(fault),
            }
            piles.push(pile);
        }
        let has_case = |pile: &ScheduledPile| pile.cases.iter().any(|(_, case)| case.is_ok());
        if let Some(fault) = first_fault.filter(|_| !piles.iter().any(has_case)) {
            return Err(fault);
        }
        let mut ids = HashSet::new();
        let repeated = piles.iter().filter(|pile| !ids.insert(&pile.id));
        reader
            .notes
            .extend(repeated.map(|pile| format!("{}: more than one row has this id", pile.id)));
        let files = [table.file().into(), profiles.file().into()];
        Ok(Self { piles, files, notes: [profiles.notes(), &reader.notes].concat() })
    }
}

fn known_columns<'a>(further: &[&'a str]) -> Vec<&'a str> {
    [&COLUMNS[..], &section::COLUMNS, further].concat()
}

struct Reader<'a> {
    table: &'a Table,
    profiles: &'a Profiles,
    section: SectionColumns<'a>,
    id: Text<'a>,
    profile: Text<'a>,
    toe_depth: Quantity<'a>,
    head_depth: Quantity<'a>,
    length: Quantity<'a>,
    no_friction_depth: Quantity<'a>,
    water_table: Quantity<'a>,
    water_unit_weight: Quantity<'a>,
    design_load: Quantity<'a>,
    safety_factor: Quantity<'a>,
    resistance_factor: Quantity<'a>,
    /// Profiles with another water table than their own, by name and the bits of that water.
    flooded: HashMap<(&'a str, [u64; 2]), Arc<Profile>>,
    copied_layers: usize,
    notes: Vec<String>,
}

impl<'a> Reader<'a> {
    fn new(table: &'a Table, profiles: &'a Profiles, further: &[&str]) -> Result<Self> {
        Ok(Self {
            table,
            profiles,
            section: SectionColumns::of(table)?,
            id: table.text("id")?,
            profile: table.required_text("profile")?,
            toe_depth: table.quantity("toe depth", Dimension::Length)?,
            head_depth: table.quantity("head depth", Dimension::Length)?,
            length: table.quantity("length", Dimension::Length)?,
            no_friction_depth: table.quantity("no friction depth", Dimension::Length)?,
            water_table: table.quantity("water table", Dimension::Length)?,
            water_unit_weight: table.quantity("water unit weight", Dimension::UnitWeight)?,
            design_load: table.quantity("design load", Dimension::Force)?,
            safety_factor: table.quantity("safety factor", Dimension::Ratio)?,
            resistance_factor: table.quantity("resistance factor", Dimension::Ratio)?,
            flooded: HashMap::new(),
            copied_layers: 0,
            notes: [table.notes(), &table.unknown_columns(&known_columns(further))]
                .concat()
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>(),
        })
    }

    fn id(&self, row: usize) -> String {
        self.id.get(row).map_or_else(|| format!("row {}", self.table.row_number(row)), String::from)
    }

    fn holes(&self, row: usize) -> Result<Vec<&'a Hole>> {
        self.profiles.holes_in(self.profile.require(row)?)
    }

    fn pile(&mut self, row: usize) -> Result<Pile> {
        let (pile, assumed) = self.section.pile(row)?;
        if let Some(assumed) = assumed {
            self.notes.push(format!("{}: {assumed}", self.id(row)));
        }
        Ok(pile)
    }

    /// The row's pile and, if no profile can take it, the first reason.
    fn scheduled(&mut self, row: usize) -> Result<(ScheduledPile, Option<Error>)> {
        let (pile, load) = (self.pile(row)?, self.load(row)?);
        let toe_depth = match load {
            Some(_) => self.toe_depth.get(row)?,
            None => Some(self.toe_depth.require(row)?),
        };
        let (mut cases, mut first_fault) = (Vec::new(), None);
        for hole in self.holes(row)? {
            let case = match self.case(row, pile, hole, toe_depth) {
                Ok(case) => Ok(case),
                Err(fault) if is_particular_to(hole, toe_depth, &fault) => {
                    let reason = fault.to_string();
                    first_fault.get_or_insert(fault);
                    Err(reason)
                }
                Err(fault) => return Err(fault),
            };
            cases.push((hole.name.clone(), case));
        }
        let fault = first_fault.filter(|_| cases.iter().all(|(_, case)| case.is_err()));
        let has_toe_depth = toe_depth.is_some();
        Ok((ScheduledPile { id: self.id(row), pile, load, has_toe_depth, cases }, fault))
    }

    fn load(&self, row: usize) -> Result<Option<DesignLoad>> {
        let Some(load) = self.design_load.get(row)? else { return Ok(None) };
        let refuse = |cause| Err(Error::invalid("design load", cause));
        match (self.safety_factor.get(row)?, self.resistance_factor.get(row)?) {
            (Some(factor), None) => DesignLoad::with_safety_factor(load, factor).map(Some),
            (None, Some(factor)) => DesignLoad::with_resistance_factor(load, factor).map(Some),
            (None, None) => refuse("needs a safety factor or a resistance factor; none is assumed"),
            (Some(_), Some(_)) => refuse("takes a safety factor or a resistance factor, not both"),
        }
    }

    fn case(
        &mut self,
        row: usize,
        pile: Pile,
        hole: &'a Hole,
        toe_depth: Option<f64>,
    ) -> Result<PileCase> {
        let profile = self.with_water(row, hole)?;
        let depth = toe_depth.unwrap_or(profile.depth());
        let mut case = PileCase::new(pile, profile, depth)?;
        if let Some(head_depth) = self.head_depth.get(row)? {
            case = case.with_head_depth(head_depth)?;
        }
        if let Some(no_friction_depth) = self.no_friction_depth.get(row)? {
            case = case.with_no_friction_depth(no_friction_depth)?;
        }
        match (self.length.get(row)?, toe_depth) {
            (Some(length), Some(_)) => case.with_length(length),
            (Some(_), None) => {
                Err(Error::invalid("length", "leave it empty if the toe depth is to be found"))
            }
            (None, _) => Ok(case),
        }
    }

    /// The row's water table prevails over the profile's own.
    fn with_water(&mut self, row: usize, hole: &'a Hole) -> Result<Arc<Profile>> {
        let profile = hole.usable()?;
        let own = profile.water();
        let Some(depth) = self.water_table.get(row)?.or(own.map(|water| water.depth())) else {
            return match profile.effective_stress(0.0) {
                Some(_) => Ok(Arc::clone(profile)),
                None => Err(hole.lacks_water()),
            };
        };
        let water = Water::at(depth);
        let water = self.water_unit_weight.get(row)?.map_or(water, |it| water.with_unit_weight(it));
        if own == Some(water) {
            return Ok(Arc::clone(profile));
        }
        let key = (hole.name.as_str(), [depth, water.unit_weight()].map(f64::to_bits));
        if let Some(flooded) = self.flooded.get(&key) {
            return Ok(Arc::clone(flooded));
        }
        self.copied_layers += profile.layers().len();
        require_at_most(
            "layers, counted once for each water table",
            self.copied_layers,
            MAX_COPIED_LAYERS,
        )?;
        if let Some(own) = own.filter(|own| (own.depth() - depth).abs() > 1e-3) {
            let (id, name, own) = (self.id(row), &hole.name, own.depth());
            self.notes.push(format!(
                "{id}: its water table at {depth:.2} m replaces that of {name} at {own:.2} m"
            ));
        }
        let flooded = Arc::new(Profile::clone(profile).with_water(water)?);
        self.flooded.insert(key, Arc::clone(&flooded));
        Ok(flooded)
    }
}

/// Whether the fault lies with this hole, being unusable or too short, rather than with the row.
fn is_particular_to(hole: &Hole, toe_depth: Option<f64>, fault: &Error) -> bool {
    let Ok(profile) = &hole.profile else { return true };
    matches!(fault, Error::Invalid { field, .. } if field == "toe depth")
        && toe_depth.is_none_or(|depth| depth > profile.depth())
}
