//! The Layers table.

use std::collections::HashMap;

use rayon::prelude::*;

use super::columns::{PROPERTIES, Unedited, unedited};
use super::profiles::{Hole, Profiles};
use crate::error::require_at_most;
use crate::io::table::{Quantity, Table, Text};
use crate::note::{Detail, Note, NoteKind};
use crate::soil::borehole::blow_count;
use crate::soil::{Drainage, Layer, Profile, Property, Rule, Soil, Water};
use crate::units::{Dimension, Unit};
use crate::{Error, Result};

/// The most layers in one file.
const MAX_ROWS: usize = 1_000_000;

const COUNT_READ: NoteKind =
    NoteKind::info("count-read", "row {row}: n \"{written}\" is taken as {count}");

/// The lengths of a row, each under its names.
const TOP: &[&str] = &["top", "depth from", "top depth"];
const BOTTOM: &[&str] = &["bottom", "depth to", "bottom depth"];
const TOP_LEVEL: &[&str] = &["top level", "top elevation"];
const BOTTOM_LEVEL: &[&str] = &["bottom level", "bottom elevation"];
const GROUND_LEVEL: &[&str] = &["ground level", "ground elevation"];
const WATER_LEVEL: &[&str] = &["water level", "water elevation"];

#[rustfmt::skip]
const OTHER_COLUMNS: &[&str] = &[
    "profile", "soil", "water table", "water seen", "friction", "settles", "drainage", "origin",
    "source", "description",
];

/// A depth and a level of one point may differ by their rounding, m.
const ROUNDING: f64 = 0.02;

pub(super) fn read(table: &Table) -> Result<Profiles> {
    require_at_most("layers", table.rows(), MAX_ROWS).map_err(|fault| table.locate(fault))?;
    let columns = LayerColumns::of(table)?;
    let values = PROPERTIES.map(|(property, _)| property.name());
    let known = [OTHER_COLUMNS, TOP, BOTTOM, TOP_LEVEL, BOTTOM_LEVEL, GROUND_LEVEL, WATER_LEVEL];
    let known = [&known.concat()[..], &values].concat();
    let notes = [table.notes(), &table.unknown_columns(&known)].concat();

    let names = table.required_text("profile")?;
    let groups = rows_by_name((0..table.rows()).map(|row| names.require(row)))?;
    let hole = |(name, rows): (&str, Vec<usize>)| {
        let mut notes = Vec::new();
        let hole = Hole::new(name, columns.profile(&rows, &mut notes)?);
        Ok(Hole { water_seen: columns.water_seen.get(rows[0])?, notes, ..hole })
    };
    // Gathered in order first, so that the fault reported is always the first.
    let holes: Vec<Result<Hole>> = groups.into_par_iter().map(hole).collect();
    let holes = holes.into_iter().collect::<Result<_>>()?;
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

/// A column of lengths, under the name that the table gives it.
#[derive(Clone, Copy)]
struct Lengths<'a> {
    name: &'static str,
    cells: Quantity<'a>,
}

impl<'a> Lengths<'a> {
    fn of(table: &'a Table, names: &[&'static str]) -> Result<Self> {
        let mut present = names.iter().filter(|name| !matches!(table.column(name), Ok(None)));
        let name = *present.next().unwrap_or(&names[0]);
        if let Some(other) = present.next() {
            let cause = format!("gives the same quantity as \"{name}\"; keep one");
            return Err(table.error(None, Some(other), cause));
        }
        Ok(Self { name, cells: table.quantity(name, Dimension::Length)? })
    }
}

/// A point that is given by its depth or by its level.
type DepthOrLevel<'a> = [Lengths<'a>; 2];

struct LayerColumns<'a> {
    table: &'a Table,
    top: DepthOrLevel<'a>,
    bottom: DepthOrLevel<'a>,
    water: DepthOrLevel<'a>,
    ground_level: Lengths<'a>,
    soil: Text<'a>,
    values: Vec<(Property, Quantity<'a>)>,
    water_seen: Quantity<'a>,
    friction: Text<'a>,
    settles: Text<'a>,
    drainage: Text<'a>,
    origin: Text<'a>,
    source: Text<'a>,
    description: Text<'a>,
}

impl<'a> LayerColumns<'a> {
    fn of(table: &'a Table) -> Result<Self> {
        let mut values = Vec::new();
        for (property, unit) in PROPERTIES {
            let column = table.quantity(property.name(), unit.dimension())?;
            values.extend(column.is_present().then_some((property, column)));
        }
        let either =
            |depth, level| Ok::<_, Error>([Lengths::of(table, depth)?, Lengths::of(table, level)?]);
        Ok(Self {
            table,
            top: either(TOP, TOP_LEVEL)?,
            bottom: either(BOTTOM, BOTTOM_LEVEL)?,
            water: either(&["water table"], WATER_LEVEL)?,
            ground_level: Lengths::of(table, GROUND_LEVEL)?,
            soil: table.required_text("soil")?,
            values,
            water_seen: table.quantity("water seen", Dimension::Length)?,
            friction: table.text("friction")?,
            settles: table.text("settles")?,
            drainage: table.text("drainage")?,
            origin: table.text("origin")?,
            source: table.text("source")?,
            description: table.text("description")?,
        })
    }

    /// The rows of one profile, in any order.
    fn profile(&self, rows: &[usize], notes: &mut Vec<Note>) -> Result<Profile> {
        let ground = self.ground_level(rows)?;
        let level = ground.map(|(_, level)| level);
        let layers = rows.iter().map(|&row| Ok((row, self.layer(row, level, notes)?)));
        let mut layers = layers.collect::<Result<Vec<_>>>()?;
        layers.sort_by(|a, b| a.1.top().total_cmp(&b.1.top()));
        let (sorted, layers): (Vec<usize>, Vec<Layer>) = layers.into_iter().unzip();
        let water = self.constant(rows, "water table", |row| self.depth(row, self.water, level))?;
        let (water_row, water) = water.map(|(row, depth)| (row, Water::at(depth))).unzip();
        if let Some((row, water)) = water_row.zip(water) {
            water.check().map_err(|fault| self.table.locate_at(row, fault))?;
        }
        Profile::with_levels(layers, water, level).map_err(|fault| match fault {
            Error::Item { index, cause } => self.table.locate_at(sorted[index], *cause),
            fault => self.table.locate_at(ground.map_or(rows[0], |(row, _)| row), fault),
        })
    }

    /// As given, or else the highest top of a layer; with its row.
    fn ground_level(&self, rows: &[usize]) -> Result<Option<(usize, f64)>> {
        let Lengths { name, cells } = self.ground_level;
        let mut found = self.constant(rows, name, |row| cells.get(row))?;
        for &row in if found.is_none() { rows } else { &[] } {
            let top = self.top[1].cells.get(row)?;
            if top > found.map(|(_, highest)| highest) {
                found = top.map(|top| (row, top));
            }
        }
        Ok(found)
    }

    /// A value that may stand on any of a profile's rows, or on all; with the first of those.
    fn constant(
        &self,
        rows: &[usize],
        name: &str,
        value_in: impl Fn(usize) -> Result<Option<f64>>,
    ) -> Result<Option<(usize, f64)>> {
        let mut found = None;
        for &row in rows {
            let Some(value) = value_in(row)? else { continue };
            let (first_row, first) = *found.get_or_insert((row, value));
            if value != first {
                let other = self.table.row_number(first_row);
                let cause = format!("differs from row {other}; a profile has one {name}");
                return Err(self.table.error(Some(row), Some(name), cause));
            }
        }
        Ok(found)
    }

    fn depth(
        &self,
        row: usize,
        [depth, level]: DepthOrLevel,
        ground: Option<f64>,
    ) -> Result<Option<f64>> {
        let fault = |cause: String| Err(self.table.error(Some(row), Some(level.name), cause));
        match (depth.cells.get(row)?, level.cells.get(row)?, ground) {
            (depth, None, _) | (depth @ Some(_), _, None) => Ok(depth),
            (None, Some(_), None) => fault(format!(
                "is a level, so it needs a ground level; a depth goes under \"{}\"",
                depth.name
            )),
            (None, Some(level), Some(ground)) => Ok(Some(((ground - level) * 1e9).round() / 1e9)),
            (Some(given), Some(level), Some(ground))
                if (ground - level - given).abs() > ROUNDING =>
            {
                fault(format!("disagrees with \"{}\" and the ground level", depth.name))
            }
            (depth, ..) => Ok(depth),
        }
    }

    fn yes_or_no(&self, row: usize, name: &str, column: Text) -> Result<Option<bool>> {
        match column.get(row).map(str::to_lowercase).as_deref() {
            None | Some("-") => Ok(None),
            Some("yes" | "y" | "true" | "on" | "1" | "x") => Ok(Some(true)),
            Some("no" | "n" | "false" | "off" | "0") => Ok(Some(false)),
            Some(other) => Err(self.table.error(
                Some(row),
                Some(name),
                format!("\"{other:.60}\" is not yes or no"),
            )),
        }
    }

    fn layer(&self, row: usize, ground: Option<f64>, notes: &mut Vec<Note>) -> Result<Layer> {
        let fault = |column, cause: String| self.table.error(Some(row), Some(column), cause);
        let words = self.soil.require(row)?;
        let end = |columns: DepthOrLevel| {
            let lacking = || columns[usize::from(columns[1].cells.is_present())].cells.require(row);
            self.depth(row, columns, ground)?.map_or_else(lacking, Ok)
        };
        let (top, bottom) = (end(self.top)?, end(self.bottom)?);
        let named = || Soil::from_description(words).map(|soil| Layer::new(top, bottom, soil));
        let is_phrase = !words.chars().all(char::is_alphabetic)
            && !words.eq_ignore_ascii_case(Soil::MadeGround.name());
        let layer = match (is_phrase, self.description.get(row)) {
            (true, None) => Layer::described(top, bottom, words),
            (true, Some(more)) => {
                named().map(|layer| layer.with_description(&format!("{words}. {more}")))
            }
            (false, more) => named().map(|layer| {
                let is_name = words.eq_ignore_ascii_case(layer.soil().name());
                layer.with_description(more.unwrap_or(if is_name { "" } else { words }))
            }),
        };
        let mut layer = layer.ok_or_else(|| {
            let kinds = "clay, silt, sand, gravel, peat, chalk, rock or made ground";
            fault("soil", format!("\"{words:.60}\" names no soil; write {kinds}"))
        })?;
        if let Some(source) = self.source.get(row) {
            layer = layer.with_remark(source);
        }
        if self.yes_or_no(row, "friction", self.friction)? == Some(false) {
            layer = layer.without_friction();
        }
        if self.yes_or_no(row, "settles", self.settles)? == Some(true) {
            layer = layer.settling();
        }
        layer = match self.drainage.get(row).map(str::to_lowercase).as_deref() {
            None | Some("-") => layer,
            Some("drained") => layer.with_drainage(Drainage::Drained),
            Some("undrained") => layer.with_drainage(Drainage::Undrained),
            Some("uncertain" | "both") => layer.with_uncertain_drainage(),
            Some(other) => {
                return Err(fault(
                    "drainage",
                    format!("\"{other:.60}\" is not drained, undrained or uncertain"),
                ));
            }
        };

        let origins = self.origin.get(row).unwrap_or_default();
        for &(property, column) in &self.values {
            let Some(value) = self.value(row, property, column, notes)? else { continue };
            layer = match unedited(origins, property, column.unit().express(value)) {
                Some(Unedited::Assumed) if property != Property::UnitWeight => {
                    layer.with_assumed(property, value)
                }
                Some(Unedited::Interpreted) if property == Property::UnitWeight => {
                    layer.with_derived(property, value, Rule::WeightFromQc)
                }
                Some(Unedited::Interpreted) => layer.with(property, value),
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
                let count = blow_count(written).filter(|_| !is_plain).ok_or(fault)?;
                let note = COUNT_READ.note().with("row", self.table.row_number(row));
                let note = note.with("written", written).with("count", Detail::Number(count));
                notes.push(note);
                Ok(Some(count))
            }
            // Under a header without a unit, 72 can only be a percentage.
            (Property::EnergyRatio, Ok(Some(ratio)))
                if ratio > 1.0 && column.unit() == Unit::ONE =>
            {
                Ok(Some(Unit::PERCENT.to_api(ratio)))
            }
            // Spreadsheets and databases write 0 for a value that the soil does not have.
            (
                Property::Phi | Property::ToePhi | Property::Delta | Property::Qc | Property::Nkt,
                Ok(Some(0.0)),
            ) => Ok(None),
            (_, value) => value,
        }
    }
}
