//! The Soundings table: one row for each reading.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::located::{LocatedSounding, is_void_marker, named_after, number, placed};
use crate::Result;
use crate::io::table::{Quantity, Table, Text};
use crate::note::Note;
use crate::soil::Water;
use crate::soil::cone::{ConeReading, FieldRecord};
use crate::units::Dimension;

// Each column's name, and then the others that loggers' programs give it.
const DEPTH: &[&str] = &["depth", "corrected depth", "z", "penetration length", "penetration"];
const QC: &[&str] = &["qc", "cone resistance", "tip resistance", "cone tip resistance"];
const QT: &[&str] = &["qt", "corrected cone resistance"];
const FS: &[&str] = &["fs", "sleeve friction", "local friction", "sleeve resistance"];
const U2: &[&str] = &["u2", "pore pressure", "pore pressure u2", "u"];
const AREA_RATIO: &[&str] = &["area ratio", "net area ratio"];
const PROFILE: &[&str] = &["profile", "cpt", "sounding", "location"];

/// Columns that hold the same for a whole sounding, or that follow from the readings.
const OTHER_COLUMNS: [&str; 11] = [
    "unit weight",
    "water table",
    "ground level",
    "rf",
    "friction ratio",
    "ic",
    "soil",
    "su",
    "phi",
    "relative density",
    "effective stress",
];

/// A table of layers has one of these.
const LAYER_COLUMNS: [&str; 6] =
    ["top", "bottom", "depth from", "depth to", "top level", "bottom level"];

/// Whether the table has a depth in place of a top and a bottom.
pub(in crate::io) fn is_sounding_table(table: &Table) -> bool {
    let has_any = |names: &[&str]| names.iter().any(|name| has(table, name));
    has_any(DEPTH) && !has_any(&LAYER_COLUMNS)
}

/// The table's soundings, and the notes on the table as a whole.
pub(in crate::io) fn from_table(table: &Table) -> Result<(Vec<LocatedSounding>, Vec<Note>)> {
    let columns = SoundingColumns::of(table)?;
    let names = table.text(name_in(table, PROFILE))?;
    let groups = match names.is_present() {
        true => rows_by_name(table, names)?,
        false => vec![(named_after(table.file()), (0..table.rows()).collect())],
    };
    let soundings: Vec<_> =
        groups.par_iter().map(|(name, rows)| columns.sounding(name, rows)).collect();
    let known = [DEPTH, QC, QT, FS, U2, AREA_RATIO, PROFILE, &OTHER_COLUMNS].concat();
    let notes = [table.notes(), &table.unknown_columns(&known)].concat();
    Ok((soundings.into_iter().collect::<Result<_>>()?, notes))
}

/// The rows of each sounding. They usually stand together, so few names are looked up.
fn rows_by_name<'a>(table: &Table, names: Text<'a>) -> Result<Vec<(&'a str, Vec<usize>)>> {
    let (mut positions, mut groups) = (HashMap::new(), Vec::<(&str, Vec<usize>)>::new());
    let mut position = 0;
    for row in 0..table.rows() {
        let name = names.require(row)?;
        if groups.get(position).is_none_or(|group| group.0 != name) {
            position = *positions.entry(name).or_insert(groups.len());
            groups.resize(groups.len().max(position + 1), (name, Vec::new()));
        }
        groups[position].1.push(row);
    }
    Ok(groups)
}

/// Where the rows go over the same depths again, as when two soundings share a name. A logger also
/// repeats a depth when the rods stop, but on the very next row.
fn second_run(readings: &[ConeReading]) -> Option<usize> {
    let is_step = |index: &usize| readings[*index].depth() != readings[*index - 1].depth();
    if readings.is_sorted_by_key(ConeReading::depth) {
        return None;
    }
    let mut seen = HashSet::from([readings[0].depth().to_bits()]);
    let steps = (1..readings.len()).filter(is_step);
    let repeats: Vec<usize> =
        steps.filter(|&at| !seen.insert(readings[at].depth().to_bits())).collect();
    repeats.first().copied().filter(|_| 5 * repeats.len() > readings.len())
}

fn has(table: &Table, name: &str) -> bool {
    table.columns().any(|column| column.header().is_named(name))
}

/// The first of a column's names that the table uses, or else its own.
fn name_in(table: &Table, names: &[&'static str]) -> &'static str {
    names.iter().find(|name| has(table, name)).unwrap_or(&names[0])
}

/// A column of readings, in which a logger marks the voids in its own way.
struct Gauge<'a> {
    values: Quantity<'a>,
    cells: Text<'a>,
}

impl<'a> Gauge<'a> {
    fn of(table: &'a Table, name: &'a str, dimension: Dimension) -> Result<Self> {
        Ok(Self { values: table.quantity(name, dimension)?, cells: table.text(name)? })
    }

    fn get(&self, row: usize) -> Result<Option<f64>> {
        let is_void = |text: &str| {
            let is_marked = text.starts_with('-') && number(text).is_some_and(is_void_marker);
            is_marked || text.eq_ignore_ascii_case("nan")
        };
        if self.cells.get(row).is_none_or(is_void) { Ok(None) } else { self.values.get(row) }
    }
}

struct SoundingColumns<'a> {
    table: &'a Table,
    depth: Quantity<'a>,
    qc: Gauge<'a>,
    qt: Gauge<'a>,
    fs: Gauge<'a>,
    u2: Gauge<'a>,
    area_ratio: Quantity<'a>,
    unit_weight: Gauge<'a>,
}

impl<'a> SoundingColumns<'a> {
    fn of(table: &'a Table) -> Result<Self> {
        let pressure = |names| Gauge::of(table, name_in(table, names), Dimension::Pressure);
        let (qc, qt) = (pressure(QC)?, pressure(QT)?);
        if !qc.cells.is_present() && !qt.cells.is_present() {
            let cause = "no column \"qc\" or \"qt\"; a table with \"depth\" in place of \"top\" and \
                         \"bottom\" is a cone sounding, and needs the cone resistance";
            return Err(table.error(None, None, cause));
        }
        Ok(Self {
            table,
            depth: table.required_quantity(name_in(table, DEPTH), Dimension::Length)?,
            qc,
            qt,
            fs: table.required_column(name_in(table, FS)).and_then(|_| pressure(FS))?,
            u2: pressure(U2)?,
            area_ratio: table.quantity(name_in(table, AREA_RATIO), Dimension::Ratio)?,
            unit_weight: Gauge::of(table, "unit weight", Dimension::UnitWeight)?,
        })
    }

    fn sounding(&self, name: &str, rows: &[usize]) -> Result<LocatedSounding> {
        let table = self.table;
        let depths = rows.iter().map(|&row| self.depth.require(row)).collect::<Result<Vec<_>>>()?;
        // Some programs count downward from zero.
        let is_downward = depths.iter().all(|&depth| depth <= 0.0);
        let first_ratio = rows.iter().find_map(|&row| self.area_ratio.get(row).transpose());
        let mut area_ratio = first_ratio.transpose()?;
        let mut readings = Vec::with_capacity(rows.len());
        for (&row, depth) in rows.iter().zip(depths) {
            area_ratio = self.area_ratio.get(row)?.or(area_ratio);
            let depth = if is_downward { depth.abs() } else { depth };
            let reading = self.reading(row, depth)?.with_area_ratio(area_ratio);
            reading.check().map_err(|fault| table.locate_at(row, fault))?;
            readings.push(reading);
        }
        if let Some(index) = second_run(&readings) {
            let cause = "the depths repeat from here on; if this is another sounding, name each \
                         in a column \"profile\"";
            return Err(table.error(Some(rows[index]), Some(name_in(table, DEPTH)), cause));
        }
        let (sounding, notes) = FieldRecord::new([readings])
            .sounding()
            .map_err(|fault| table.error(None, None, format!("{name}: {fault}")))?;
        let sounding = sounding.with_source(table.file());
        let notes = placed(notes, table.file(), name);
        let water = self.single("water table", rows)?.map(Water::at);
        let ground_level = self.single("ground level", rows)?;
        Ok(LocatedSounding { name: name.into(), sounding, water, ground_level, notes })
    }

    fn reading(&self, row: usize, depth: f64) -> Result<ConeReading> {
        let value = |gauge: &Gauge| gauge.get(row);
        let reading = ConeReading::new(depth).with_qc(value(&self.qc)?).with_qt(value(&self.qt)?);
        let reading = reading.with_fs(value(&self.fs)?).with_u2(value(&self.u2)?);
        Ok(reading.with_unit_weight(value(&self.unit_weight)?))
    }

    /// A length that may stand on any of a sounding's rows, or on all.
    fn single(&self, name: &'a str, rows: &[usize]) -> Result<Option<f64>> {
        let (column, mut found) = (self.table.quantity(name, Dimension::Length)?, None);
        for &row in rows {
            let Some(value) = column.get(row)? else { continue };
            let (first_row, first) = *found.get_or_insert((row, value));
            if value != first {
                let other = self.table.row_number(first_row);
                let cause = format!("differs from row {other}; a sounding has one {name}");
                return Err(self.table.error(Some(row), Some(name), cause));
            }
        }
        Ok(found.map(|(_, value)| value))
    }
}
