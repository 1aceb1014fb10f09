//! The rows of a Spudcans table or a flat table of tests, as cases.

use std::collections::HashSet;

use super::flat::{self, Flat};
use crate::io::soil::Profiles;
use crate::io::table::{Quantity, Table, Text};
use crate::spudcan::{Spudcan, SpudcanCase};
use crate::units::Dimension;
use crate::{Error, Result};

const SHARED_COLUMNS: [&str; 6] = ["id", "site", "preload", "volume", "tip height", "peak"];

/// One row.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Leg {
    /// Its `id`, or else its row's number.
    pub id: String,
    /// Its position among the table's rows of data, from zero.
    pub row: usize,
    /// The name of its profile; `None` in a flat table.
    pub profile: Option<String>,
    /// The case, or why the AGS4 hole that it names cannot be used.
    pub case: Result<SpudcanCase, String>,
}

/// Every row of one table.
#[derive(Debug, Clone)]
pub struct Legs {
    legs: Vec<Leg>,
    notes: Vec<String>,
    pub(crate) files: Vec<(&'static str, String)>,
}

impl Legs {
    /// Reads a Spudcans table, whose rows name `profiles`, or without them a flat table, whose rows
    /// hold their own soil. `other_columns` are those that the caller reads for itself.
    pub fn read(
        table: &Table,
        profiles: Option<&Profiles>,
        other_columns: &[&str],
    ) -> Result<Self> {
        let (ids, fittings) = (table.text("id")?, Fittings::of(table)?);
        let mut seabeds = Seabeds::of(table, profiles)?;
        let mut legs = Vec::with_capacity(table.rows());
        for row in 0..table.rows() {
            let (profile, case) = match &mut seabeds {
                Seabeds::Flat(flat) => (None, flat.case(row)),
                Seabeds::Named { profiles, names, diameter } => {
                    let (name, spudcan) =
                        (names.require(row)?, Spudcan::new(diameter.require(row)?));
                    let case =
                        profiles.get(name).and_then(|it| SpudcanCase::new(spudcan, it.clone()));
                    (Some(name.to_owned()), case)
                }
            };
            let case = match case.and_then(|case| fittings.fit(row, case)) {
                Err(Error::Declined(why)) => Err(why),
                case => Ok(case.map_err(|error| table.locate_at(row, error))?),
            };
            let id =
                ids.get(row).map_or_else(|| format!("row {}", table.row_number(row)), Into::into);
            legs.push(Leg { id, row, profile, case });
        }

        let mut notes = table.notes().iter().map(ToString::to_string).collect::<Vec<_>>();
        let known = [&SHARED_COLUMNS, other_columns, &seabeds.columns()].concat();
        notes.extend(table.unknown_columns(&known).iter().map(ToString::to_string));
        if let Seabeds::Flat(flat) = &seabeds {
            notes.extend(flat.notes());
        }
        let mut seen = HashSet::new();
        let repeated = legs.iter().filter(|leg| !seen.insert(&leg.id));
        notes.extend(repeated.map(|leg| format!("{}: more than one row has this id", leg.id)));
        notes.extend(
            legs.iter().filter_map(|leg| Some(format!("{}: {}", leg.id, leg.case.as_ref().err()?))),
        );
        let mut files = vec![("Spudcans", table.file().to_owned())];
        files.extend(profiles.map(|profiles| ("Seabed", profiles.file().to_owned())));
        Ok(Self { legs, notes, files })
    }

    /// One for each row, in the table's order.
    pub fn all(&self) -> &[Leg] {
        &self.legs
    }

    /// Those that have a case; [`notes`](Self::notes) names the others.
    pub fn usable(&self) -> impl Iterator<Item = (&Leg, &SpudcanCase)> {
        self.legs.iter().filter_map(|leg| Some((leg, leg.case.as_ref().ok()?)))
    }

    /// The table's own notes, its unknown columns, and what was assumed or left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

/// Where the rows get their soil from.
enum Seabeds<'a> {
    Named { profiles: &'a Profiles, names: Text<'a>, diameter: Quantity<'a> },
    Flat(Box<Flat<'a>>),
}

impl<'a> Seabeds<'a> {
    fn of(table: &'a Table, profiles: Option<&'a Profiles>) -> Result<Self> {
        match profiles {
            Some(profiles) => Ok(Self::Named {
                profiles,
                names: table.required_text("profile")?,
                diameter: table.required_quantity("diameter", Dimension::Length)?,
            }),
            None => Ok(Self::Flat(Box::new(Flat::of(table)?))),
        }
    }

    fn columns(&self) -> Vec<&'static str> {
        match self {
            Self::Named { .. } => vec!["profile", "diameter"],
            Self::Flat(_) => flat::columns(),
        }
    }
}

/// What either kind of table may say of the spudcan besides its diameter.
struct Fittings<'a> {
    preload: Quantity<'a>,
    volume: Quantity<'a>,
    tip_height: Quantity<'a>,
}

impl<'a> Fittings<'a> {
    fn of(table: &'a Table) -> Result<Self> {
        Ok(Self {
            preload: table.quantity("preload", Dimension::Force)?,
            volume: table.quantity("volume", Dimension::Volume)?,
            tip_height: table.quantity("tip height", Dimension::Length)?,
        })
    }

    fn fit(&self, row: usize, case: SpudcanCase) -> Result<SpudcanCase> {
        let (preload, volume) = (self.preload.get(row)?, self.volume.get(row)?);
        let tip_height = self.tip_height.get(row)?;
        case.refitted(|spudcan| {
            let spudcan = preload.map_or(spudcan, |it| spudcan.with_preload(it));
            let spudcan = volume.map_or(spudcan, |it| spudcan.with_volume(it));
            tip_height.map_or(spudcan, |it| spudcan.with_tip_height(it))
        })
    }
}
