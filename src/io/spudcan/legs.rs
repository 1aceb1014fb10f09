//! The rows of a Spudcans table or a flat table of tests, as legs.

use std::collections::HashSet;

use super::flat::{FIELDS, Flat};
use crate::io::soil::Profiles;
use crate::io::table::Table;
use crate::note::{Note, NoteKind, gathered};
use crate::spudcan::{Leg, LegReach, LoadReading, PenetrationRecord, Spudcan, SpudcanCase};
use crate::units::Dimension::{Force, Length, Volume};
use crate::{Error, Result};

const REPEATED_ID: NoteKind = NoteKind::warning("repeated-leg", "more than one row has this id");

const COLUMNS: [&str; 6] = ["id", "site", "preload", "volume", "tip height", "peak"];
const REACH: [&str; 3] = ["leg length", "water depth", "air gap"];

/// Every row of one table.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Legs {
    /// One for each row, in order. A row without an `id` is named by its number.
    pub legs: Vec<Leg>,
    /// What was met in reading the table, and the profiles that it names.
    pub notes: Vec<Note>,
}

impl Legs {
    /// Reads a Spudcans table, whose rows name `profiles`, or without them a flat table, whose rows
    /// hold their own soil. `others` are the columns that the caller reads for itself.
    ///
    /// # Errors
    /// Names the row and column of a value that is missing or cannot be right.
    pub fn read(table: &Table, profiles: Option<&Profiles>, others: &[&str]) -> Result<Self> {
        let (ids, mut notes, mut named) = (table.text("id")?, Vec::new(), Vec::new());
        let mut known = [&COLUMNS[..], &REACH, others].concat();
        let mut case: Box<dyn FnMut(usize) -> Result<SpudcanCase>> = match profiles {
            Some(profiles) => {
                known.extend(["profile", "diameter"]);
                let (names, named) = (table.required_text("profile")?, &mut named);
                let diameter = table.required_quantity("diameter", Length)?;
                Box::new(move |row| {
                    let spudcan = Spudcan::new(diameter.require(row)?);
                    let chosen = profiles.select(names.require(row)?)?;
                    named.extend(chosen.iter().map(|&(name, _)| name));
                    SpudcanCase::on_any_of(spudcan, chosen.iter().map(|it| (it.0, it.1.clone())))
                })
            }
            None => {
                known.extend(FIELDS.iter().flat_map(|(names, _)| *names));
                let (flat, notes) = (Flat::of(table)?, &mut notes);
                Box::new(move |row| flat.case(row, notes))
            }
        };
        let leg = |row| {
            let id = ids.get(row).map_or(format!("row {}", table.row_number(row)), Into::into);
            match case(row).and_then(|case| fitted(case, table, row)) {
                Ok(case) => Ok(Leg::new(id, case)),
                Err(Error::Declined(why)) => Ok(Leg::without_case(id, why)),
                Err(error) => Err(table.locate_at(row, error)),
            }
        };
        let legs: Vec<Leg> = (0..table.rows()).map(leg).collect::<Result<_>>()?;
        drop(case);

        let mut notes = gathered(notes.into_iter().map(|note| note.about(table.file())));
        notes.extend(table.notes().iter().cloned().chain(table.unknown_columns(&known)));
        notes.extend(profiles.into_iter().flat_map(|read| read.notes_on(named.iter().copied())));
        let mut seen = HashSet::new();
        let repeated = legs.iter().filter(|leg| !seen.insert(&leg.id));
        notes.extend(repeated.map(|leg| REPEATED_ID.note().about(&leg.id)));
        Ok(Self { legs, notes })
    }

    /// Gives the legs their records, from a table of id, load, and penetration or tip penetration.
    ///
    /// # Errors
    /// Names the row of a value that is missing or cannot be right, or of an id that is no leg's.
    pub fn add_records(&mut self, table: &Table) -> Result<()> {
        let (ids, load) = (table.required_text("id")?, table.required_quantity("load", Force)?);
        let is_tip = table.column("tip penetration")?.is_some();
        let name = if is_tip { "tip penetration" } else { "penetration" };
        let depth = table.required_quantity(name, Length)?;
        let mut readings = vec![Vec::new(); self.legs.len()];
        for row in 0..table.rows() {
            let id = ids.require(row)?;
            let unknown = || table.error(Some(row), Some("id"), format!("no leg is \"{id}\""));
            let leg = self.legs.iter().position(|leg| leg.id == id);
            let alike = || self.legs.iter().position(|leg| leg.id.eq_ignore_ascii_case(id));
            let leg = leg.or_else(alike).ok_or_else(unknown)?;
            let tip = self.legs[leg].spudcan().filter(|_| is_tip).map(|it| it.tip_depth(0.0));
            let reading =
                LoadReading::new(depth.require(row)? - tip.unwrap_or(0.0), load.require(row)?);
            readings[leg].push(reading.map_err(|error| table.locate_at(row, error))?);
        }
        for (leg, readings) in self.legs.iter_mut().zip(readings).filter(|it| !it.1.is_empty()) {
            leg.record = Some(PenetrationRecord::new(readings).map_err(|it| table.locate(it))?);
        }
        let unknown = table.unknown_columns(&["id", "load", "penetration", name, "time"]);
        self.notes.extend(table.notes().iter().cloned().chain(unknown));
        Ok(())
    }
}

/// With what either kind of table may say of the spudcan besides its diameter.
fn fitted(case: SpudcanCase, table: &Table, row: usize) -> Result<SpudcanCase> {
    let get = |name, dimension| table.quantity(name, dimension)?.get(row);
    let (preload, volume) = (get("preload", Force)?, get("volume", Volume)?);
    let tip_height = get("tip height", Length)?;
    let need = |name| table.required_quantity(name, Length)?.require(row);
    let reach = match get("leg length", Length)? {
        Some(leg_length) => Some(LegReach {
            leg_length,
            water_depth: need("water depth")?,
            air_gap: need("air gap")?,
        }),
        None => None,
    };
    case.refitted(|spudcan| {
        let spudcan = preload.map_or(spudcan, |it| spudcan.with_preload(it));
        let spudcan = volume.map_or(spudcan, |it| spudcan.with_volume(it));
        let spudcan = reach.map_or(spudcan, |it| spudcan.with_reach(it));
        tip_height.map_or(spudcan, |it| spudcan.with_tip_height(it))
    })
}
