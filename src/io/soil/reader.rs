//! The Layers table.

use std::collections::HashMap;

use super::blows::Blows;
use super::columns::{PROPERTIES, Unedited, unedited};
use super::profiles::{Hole, Profiles};
use crate::error::require_at_most;
use crate::io::table::{Quantity, Table, Text};
use crate::note::{Detail, Note, NoteKind};
use crate::soil::{Layer, Profile, Property, Soil, Water};
use crate::units::{Dimension, Unit};
use crate::{Error, Result};

/// The most layers in one file.
const MAX_ROWS: usize = 1_000_000;

const COUNT_READ: NoteKind =
    NoteKind::info("count-read", "row {row}: n \"{written}\" is taken as {count}");

const OTHER_COLUMNS: [&str; 10] = [
    "profile",
    "top",
    "bottom",
    "soil",
    "water table",
    "water seen",
    "friction",
    "origin",
    "source",
    "description",
];

pub(super) fn read(table: &Table) -> Result<Profiles> {
    require_at_most("layers", table.rows(), MAX_ROWS).map_err(|fault| table.locate(fault))?;
    let columns = Columns::of(table)?;
    let known = [&OTHER_COLUMNS[..], &PROPERTIES.map(|(property, _)| property.name())].concat();
    let mut notes = [table.notes(), &table.unknown_columns(&known)].concat();

    let names = table.required_text("profile")?;
    let groups = rows_by_name((0..table.rows()).map(|row| names.require(row)))?;
    let mut holes = Vec::with_capacity(groups.len());
    for (name, rows) in groups {
        let hole = Hole::new(name, columns.profile(&rows, &mut notes)?);
        holes.push(Hole { water_seen: columns.water_seen.get(rows[0])?, ..hole });
    }
    Ok(Profiles::new(table.file(), false, holes, notes))
}

/// The rows that bear each name, in the order in which the names first appear.
pub(crate) fn rows_by_name<'a>(
    names: impl Iterator<Item = Result<&'a str>>,
) -> Result<Vec<(&'a str, Vec<usize>)>> {
    let (mut positions, mut groups) = (HashMap::new(), Vec::<(&str, Vec<usize>)>::new());
    for (row, name) in names.enumerate() {
        let name = name?;
        let position = *positions.entry(name).or_insert(groups.len());
        if position == groups.len() {
            groups.push((name, Vec::new()));
        }
        groups[position].1.push(row);
    }
    Ok(groups)
}

struct Columns<'a> {
    table: &'a Table,
    top: Quantity<'a>,
    bottom: Quantity<'a>,
    soil: Text<'a>,
    values: Vec<(Property, Quantity<'a>)>,
    water: Quantity<'a>,
    water_seen: Quantity<'a>,
    friction: Text<'a>,
    origin: Text<'a>,
    source: Text<'a>,
    description: Text<'a>,
}

impl<'a> Columns<'a> {
    fn of(table: &'a Table) -> Result<Self> {
        let mut values = Vec::new();
        for (property, unit) in PROPERTIES {
            let column = table.quantity(property.name(), unit.dimension())?;
            values.extend(column.is_present().then_some((property, column)));
        }
        Ok(Self {
            table,
            top: table.required_quantity("top", Dimension::Length)?,
            bottom: table.required_quantity("bottom", Dimension::Length)?,
            soil: table.required_text("soil")?,
            values,
            water: table.quantity("water table", Dimension::Length)?,
            water_seen: table.quantity("water seen", Dimension::Length)?,
            friction: table.text("friction")?,
            origin: table.text("origin")?,
            source: table.text("source")?,
            description: table.text("description")?,
        })
    }

    /// The rows of one profile, in any order.
    fn profile(&self, rows: &[usize], notes: &mut Vec<Note>) -> Result<Profile> {
        let layers = rows.iter().map(|&row| Ok((row, self.layer(row, notes)?)));
        let mut layers = layers.collect::<Result<Vec<_>>>()?;
        layers.sort_by(|a, b| a.1.top().total_cmp(&b.1.top()));
        let (sorted, layers): (Vec<usize>, Vec<Layer>) = layers.into_iter().unzip();
        let profile = Profile::new(layers).map_err(|fault| match fault {
            Error::Item { index, cause } => self.table.locate_at(sorted[index], *cause),
            fault => self.table.locate_at(rows[0], fault),
        })?;
        match self.water_table(rows)? {
            Some((row, depth)) => profile
                .with_water(Water::at(depth))
                .map_err(|fault| self.table.locate_at(row, fault)),
            None => Ok(profile),
        }
    }

    /// It may stand on any of a profile's rows, or on all.
    fn water_table(&self, rows: &[usize]) -> Result<Option<(usize, f64)>> {
        let mut found = None;
        for &row in rows {
            let Some(depth) = self.water.get(row)? else { continue };
            let (first_row, first) = *found.get_or_insert((row, depth));
            if depth != first {
                let other = self.table.row_number(first_row);
                let cause = format!("differs from row {other}; a profile has one water table");
                return Err(self.table.error(Some(row), Some("water table"), cause));
            }
        }
        Ok(found)
    }

    fn layer(&self, row: usize, notes: &mut Vec<Note>) -> Result<Layer> {
        let fault = |column, cause: String| self.table.error(Some(row), Some(column), cause);
        let words = self.soil.require(row)?;
        let soil = Soil::from_description(words).ok_or_else(|| {
            let kinds = "clay, silt, sand, gravel, peat, chalk, rock or made ground";
            fault("soil", format!("\"{words:.60}\" names no soil; write {kinds}"))
        })?;
        let mut layer = Layer::new(self.top.require(row)?, self.bottom.require(row)?, soil);

        let described = Some(words).filter(|words| !words.eq_ignore_ascii_case(soil.name()));
        if let Some(description) = self.description.get(row).or(described) {
            layer = layer.with_description(description);
        }
        if let Some(source) = self.source.get(row) {
            layer = layer.with_remark(source);
        }
        match self.friction.get(row).map(str::to_lowercase).as_deref() {
            None | Some("yes" | "y" | "true" | "on" | "1") => {}
            Some("no" | "n" | "false" | "off" | "0") => layer = layer.without_friction(),
            Some(other) => {
                return Err(fault("friction", format!("\"{other:.60}\" is not yes or no")));
            }
        }

        let origins = self.origin.get(row).unwrap_or_default();
        for &(property, column) in &self.values {
            let Some(value) = self.value(row, property, column, notes)? else { continue };
            layer = match unedited(origins, property, column.unit().express(value)) {
                Some(Unedited::Assumed) if property != Property::UnitWeight => {
                    layer.with_assumed(property, value)
                }
                // Gap filling puts these back, and so follows any edit of what they came from.
                Some(_) => layer,
                None => layer.with(property, value),
            };
        }
        Ok(layer)
    }

    fn value(
        &self,
        row: usize,
        property: Property,
        column: Quantity,
        notes: &mut Vec<Note>,
    ) -> Result<Option<f64>> {
        match (property, column.get(row)) {
            (Property::N, Err(fault)) => {
                let written = self.table.required_text("n")?.require(row)?;
                // A plain number that the table refused is ambiguous, and stays refused.
                let is_plain = !written.contains(|c: char| c.is_alphabetic() || "/>".contains(c));
                let count = Blows::parse(written).filter(|_| !is_plain).ok_or(fault)?.count();
                let note = COUNT_READ.note().with("row", self.table.row_number(row));
                let note = note.with("written", written).with("count", Detail::Number(count));
                notes.push(note.about(self.table.file()));
                Ok(Some(count))
            }
            // Under a header without a unit, 72 can only be a percentage.
            (Property::EnergyRatio, Ok(Some(ratio)))
                if ratio > 1.0 && column.unit() == Unit::ONE =>
            {
                Ok(Some(Unit::PERCENT.to_api(ratio)))
            }
            // Spreadsheets and databases write 0 for a value that the soil does not have.
            (Property::Phi | Property::ToePhi | Property::Delta | Property::Qc, Ok(Some(0.0))) => {
                Ok(None)
            }
            (_, value) => value,
        }
    }
}
