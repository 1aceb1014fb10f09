//! The Load tests table: readings in time order, for one test or many.

use std::path::Path;

use crate::io::soil::rows_by_name;
use crate::io::table::{Column, Table};
use crate::pile::{Davisson, LoadTest};
use crate::report::table::{Cell, Heading, Results};
use crate::units::{Dimension, Unit};
use crate::{Error, Result};

const COLUMNS: [&str; 8] =
    ["id", "load", "settlement", "width", "length", "axial stiffness", "area", "modulus"];

/// What is known of the tested pile apart from the table. A value here prevails over its column.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct TestedPile {
    /// m.
    pub width: Option<f64>,
    /// Full length, m.
    pub length: Option<f64>,
    /// A E, kN.
    pub axial_stiffness: Option<f64>,
    /// Whether to use 3.81 mm + width/120 even above 610 mm.
    pub standard_offset: bool,
}

/// The tests of one file, in its order.
#[derive(Debug, Clone)]
pub struct LoadTests {
    pub(crate) file: String,
    tests: Vec<(String, LoadTest)>,
    notes: Vec<String>,
}

impl LoadTests {
    /// Reads a table. Without an `id` column it is one test, named after the file.
    pub fn read(table: &Table, pile: TestedPile) -> Result<Self> {
        let gauges = gauges(table)?;
        let names = gauges.iter().map(|gauge| gauge.header().name());
        let known: Vec<&str> = COLUMNS.into_iter().chain(names).collect();
        let mut notes = [table.notes(), &table.unknown_columns(&known)]
            .concat()
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>();
        if gauges.len() > 1 {
            notes.push(format!(
                "{}: the settlement is the mean of {} gauges",
                table.file(),
                gauges.len()
            ));
        }
        let loads = table.required_quantity("load", Dimension::Force)?;
        let gauges = gauges
            .iter()
            .map(|gauge| table.required_quantity(gauge.header().text(), Dimension::Length));
        let gauges = gauges.collect::<Result<Vec<_>>>()?;
        let reading = |&row: &usize| {
            let sum = gauges.iter().map(|gauge| gauge.require(row)).sum::<Result<f64>>()?;
            Ok((loads.require(row)?, sum / gauges.len() as f64))
        };

        let mut tests = Vec::new();
        for (id, rows) in grouped(table)? {
            let readings = rows.iter().map(reading).collect::<Result<Vec<_>>>()?;
            let test = test(table, &rows, pile, readings).map_err(|fault| match fault {
                Error::Item { index, cause } => table.locate_at(rows[index], *cause),
                fault => table.locate_at(rows[0], fault),
            })?;
            let first = test.readings()[0];
            if first.load == 0.0 && first.settlement.abs() > 1e-4 {
                let millimetres = first.settlement * 1e3;
                notes.push(format!(
                    "{id}: the gauge starts at {millimetres:.2} mm, which is not taken off"
                ));
            }
            if test.davisson() == Davisson::NotReached {
                notes.push(format!("{id}: not reached; the capacity lies above the greatest load"));
            }
            tests.push((id, test));
        }
        Ok(Self { file: table.file().into(), tests, notes })
    }

    /// Each test with its id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &LoadTest)> {
        self.tests.iter().map(|(id, test)| (id.as_str(), test))
    }

    /// What the user should know of the reading and the results.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// One row for each test. The capacity is empty where it was not reached.
    pub fn results(&self) -> Results {
        let force = |name| Heading::quantity(name, Unit::KN).decimals(1);
        let movement = |name| Heading::quantity(name, Unit::MM).decimals(2);
        let mut table = Results::new([
            Heading::new("id"),
            force("davisson"),
            force("max load"),
            movement("settlement at davisson"),
            movement("offset"),
            Heading::new("result"),
        ]);
        for (id, test) in self.iter() {
            let capacity = test.davisson().capacity();
            table.push([
                id.into(),
                capacity.into(),
                test.max_load().into(),
                capacity.map(|load| test.line(load)).into(),
                test.offset().into(),
                Cell::word(if capacity.is_some() { "reached" } else { "not reached" }),
            ]);
        }
        table
    }
}

/// `settlement`, or else numbered gauges such as `settlement 1` or `lvdt2`.
fn gauges(table: &Table) -> Result<Vec<Column<'_>>> {
    let is_gauge = |column: &Column| {
        let kind =
            column.header().name().trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        ["settlement", "gauge", "gage", "dial", "lvdt"].contains(&kind)
    };
    let gauges: Vec<Column> = table.columns().filter(is_gauge).collect();
    if gauges.is_empty() || table.column("settlement")?.is_some() {
        return Ok(vec![table.required_column("settlement")?]);
    }
    Ok(gauges)
}

/// An empty id continues the test above.
fn grouped(table: &Table) -> Result<Vec<(String, Vec<usize>)>> {
    let stem = Path::new(table.file()).file_stem().unwrap_or_default().to_string_lossy();
    let (ids, mut current) = (table.text("id")?, stem.as_ref());
    let names = (0..table.rows()).map(|row| {
        current = ids.get(row).unwrap_or(current);
        Ok(current)
    });
    Ok(rows_by_name(names)?.into_iter().map(|(id, rows)| (id.into(), rows)).collect())
}

fn test(
    table: &Table,
    rows: &[usize],
    pile: TestedPile,
    readings: Vec<(f64, f64)>,
) -> Result<LoadTest> {
    let constant = |name, dimension| {
        let column = table.quantity(name, dimension)?;
        let mut found = None;
        for &row in rows {
            let Some(value) = column.get(row)? else { continue };
            if *found.get_or_insert(value) != value {
                let cause = "changes within one test; give each test its own id";
                return Err(table.error(Some(row), Some(name), cause));
            }
        }
        Ok(found)
    };
    let required = |name: &'static str, given: Option<f64>, dimension| -> Result<f64> {
        let value = given.map_or_else(|| constant(name, dimension), |given| Ok(Some(given)))?;
        let option = name.replace(' ', "-");
        value
            .ok_or_else(|| Error::invalid(name, format!("is needed, as a column or as --{option}")))
    };
    let area = constant("area", Dimension::Area)?;
    let product = area.zip(constant("modulus", Dimension::Pressure)?).map(|(a, e)| a * e);
    let stated =
        pile.axial_stiffness.or(constant("axial stiffness", Dimension::Force)?).or(product);
    let test = LoadTest::new(
        required("width", pile.width, Dimension::Length)?,
        required("length", pile.length, Dimension::Length)?,
        required("axial stiffness", stated, Dimension::Force)?,
        readings,
    )?;
    if pile.standard_offset { test.with_standard_offset() } else { Ok(test) }
}
