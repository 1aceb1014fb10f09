//! The types of case that the rows of a table can be.

use std::sync::Arc;

use super::Source;
use super::columns::{conversion, entries, feature_of};
use super::summaries::read_summaries;
use crate::io::pile::read_cases;
use crate::io::spudcan::Legs;
use crate::io::table::{Column, Header};
use crate::model::{Case, TableRow};
use crate::note::Note;
use crate::pile::PileCase;
use crate::pile::learned::PileSummary;
use crate::spudcan::{Leg, SpudcanCase};
use crate::units::Dimension;
use crate::{Error, Feature, Result};

/// A type of case that can be read from a table.
pub trait Tabular: Case + Clone + Send + Sync {
    /// One case for each row; `others` are the columns that are read apart.
    ///
    /// # Errors
    /// Names the row and column of a value that is missing or cannot be right.
    fn read(source: &Source<'_>, others: &[&str], notes: &mut Vec<Note>) -> Result<Vec<Self>>;

    /// What turns this case's target, in a model that was trained under the header `trained`, into
    /// a number under `shown`. Piles are modelled in kN and spudcans in kPa.
    ///
    /// # Errors
    /// If `shown` has no unit of the right kind; the cause is that of its column.
    fn target_scale(&self, trained: &Header, shown: &Header) -> Result<f64, String>;
}

impl Source<'_> {
    /// One case for each row.
    ///
    /// # Errors
    /// As [`Tabular::read`].
    pub fn cases<C: Tabular>(&self, notes: &mut Vec<Note>) -> Result<Vec<C>> {
        notes.extend(self.table.notes().iter().cloned());
        C::read(self, &self.other_columns().iter().map(String::as_str).collect::<Vec<_>>(), notes)
    }

    fn require_no_profiles(&self) -> Result<()> {
        let cause = "are used only by a model of piles or spudcans that name their profiles";
        self.profiles.map_or(Ok(()), |_| Err(Error::invalid("layers", cause)))
    }
}

impl Tabular for TableRow {
    fn read(source: &Source<'_>, others: &[&str], notes: &mut Vec<Note>) -> Result<Vec<Self>> {
        source.require_no_profiles()?;
        let (table, mut columns, mut cells) = (source.table, Vec::new(), Vec::new());
        if let Some(features) = &source.features {
            for feature in features {
                cells.push(entries(
                    table.required_column(&feature.heading)?,
                    table.rows(),
                    Some(feature),
                )?);
            }
            let known = features.iter().map(|feature| feature.heading.as_str());
            notes.extend(
                table.unknown_columns(&known.chain(others.iter().copied()).collect::<Vec<_>>()),
            );
            columns.clone_from(features);
        } else {
            // The target in a second unit is read, so that it is named when it is left out.
            let target = table.required_column(source.target)?;
            let is_input =
                |column: &Column<'_>| match column.header().is_named(target.header().name()) {
                    true => column.index() != target.index() && column.numbers().is_ok(),
                    false => !others.iter().any(|name| column.header().is_named(name)),
                };
            for column in table.columns().filter(is_input) {
                cells.push(entries(column, table.rows(), None)?);
                columns.push(feature_of(column.header()));
            }
        }
        let columns: Arc<[Feature]> = columns.into();
        let mut cells: Vec<_> = cells.into_iter().map(Vec::into_iter).collect();
        let row =
            |_| Self::new(columns.clone(), cells.iter_mut().filter_map(Iterator::next).collect());
        (0..table.rows()).map(row).collect()
    }

    fn target_scale(&self, trained: &Header, shown: &Header) -> Result<f64, String> {
        conversion(shown, trained).map(f64::recip)
    }
}

impl Tabular for PileSummary {
    fn read(source: &Source<'_>, others: &[&str], notes: &mut Vec<Note>) -> Result<Vec<Self>> {
        source.require_no_profiles()?;
        read_summaries(source.table, others, notes)
    }

    fn target_scale(&self, _: &Header, shown: &Header) -> Result<f64, String> {
        force_scale(shown)
    }
}

impl Tabular for PileCase {
    fn read(source: &Source<'_>, others: &[&str], notes: &mut Vec<Note>) -> Result<Vec<Self>> {
        let missing = || Error::invalid("layers", "are needed for piles that name their profiles");
        let (table, profiles) = (source.table, source.profiles.ok_or_else(missing)?);
        let (read, names) = (read_cases(table, profiles, others)?, table.text("profile")?);
        notes.extend(profiles.notes_on((0..table.rows()).filter_map(|row| names.get(row))));
        notes.extend(read.notes);
        Ok(read.cases)
    }

    fn target_scale(&self, _: &Header, shown: &Header) -> Result<f64, String> {
        force_scale(shown)
    }
}

impl Tabular for SpudcanCase {
    fn read(source: &Source<'_>, others: &[&str], notes: &mut Vec<Note>) -> Result<Vec<Self>> {
        let read = Legs::read(source.table, source.profiles, others)?;
        notes.extend(read.notes);
        let case = |(row, leg): (usize, Leg)| {
            leg.case.map_err(|reason| source.table.error(Some(row), Some("profile"), reason))
        };
        read.legs.into_iter().enumerate().map(case).collect()
    }

    fn target_scale(&self, _: &Header, shown: &Header) -> Result<f64, String> {
        match shown.unit().map(|unit| (unit.dimension(), unit.express(1.0))) {
            Some((Dimension::Pressure, scale)) => Ok(scale),
            Some((Dimension::Force, scale)) => {
                (self.spudcan().map(|spudcan| scale * spudcan.area()))
                    .ok_or_else(|| "is a force, so each record needs a diameter".into())
            }
            _ => Err("needs a unit of pressure or force, as in \"peak [kPa]\"".into()),
        }
    }
}

pub(super) fn force_scale(shown: &Header) -> Result<f64, String> {
    let unit = shown.unit().filter(|unit| unit.dimension() == Dimension::Force);
    unit.map(|unit| unit.express(1.0))
        .ok_or_else(|| "needs a unit of force, as in \"capacity [kN]\"".into())
}
