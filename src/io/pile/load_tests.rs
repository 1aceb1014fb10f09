//! The Load tests table: readings in time order, for one test or many.

use std::path::Path;

use crate::io::soil::rows_by_name;
use crate::io::table::{Column, Table, Values};
use crate::note::Note;
use crate::pile::{LoadTest, mean_settlements};
use crate::units::Dimension;
use crate::{Error, Result};

/// The columns that are not carried into the results as they are.
const COLUMNS: [&str; 6] = ["id", "load", "settlement", "width", "length", "axial stiffness"];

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
    /// Each other column that holds one value a test, such as `site`, under its header.
    pub(crate) carried: Vec<(String, Vec<Carried>)>,
    notes: Vec<Note>,
}

/// A test's value in a column that describes its pile or its site.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Carried {
    /// In the header's unit, if the column holds numbers.
    pub number: Option<f64>,
    pub text: String,
}

impl LoadTests {
    /// The columns of the results that come from the curve. None of them is a feature to learn from.
    pub const RESULTS: [&str; 8] = [
        "davisson",
        "max load",
        "settlement at davisson",
        "offset",
        "result",
        "load at d/10",
        "chin extrapolated",
        "hansen extrapolated",
    ];

    /// Reads a table. Without an `id` column it is one test, named after the file.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the width, the length or the axial stiffness is given nowhere. Any
    /// other fault names its row.
    pub fn read(table: &Table, pile: TestedPile) -> Result<Self> {
        let (gauges, groups) = (gauges(table)?, grouped(table)?);
        let gauge_names = gauges.iter().map(|gauge| gauge.header().name());
        let mut known: Vec<&str> = COLUMNS.into_iter().chain(gauge_names).collect();
        let mut carried = Vec::new();
        for column in table.columns() {
            let taken = known.iter().chain(&Self::RESULTS).chain(&["capacity"]);
            let is_free = !taken.into_iter().any(|name| column.header().is_named(name));
            if let Some(values) = is_free.then(|| one_for_each_test(column, &groups)).flatten() {
                carried.push((column.header().text().to_owned(), values));
                known.push(column.header().name());
            }
        }
        let mut notes = [table.notes(), &table.unknown_columns(&known)].concat();

        let loads = table.required_quantity("load", Dimension::Force)?;
        let mut tests = Vec::new();
        for (id, rows) in groups {
            let values = |gauge: &Column<'_>| {
                let cells = table.required_quantity(gauge.header().text(), Dimension::Length)?;
                rows.iter().map(|&row| cells.require(row)).collect::<Result<Vec<f64>>>()
            };
            let named = gauges.iter().map(|gauge| Ok((gauge.header().name(), values(gauge)?)));
            let (settlements, on_gauges) = mean_settlements(&named.collect::<Result<Vec<_>>>()?);
            let readings =
                rows.iter().zip(settlements).map(|(&row, it)| Ok((loads.require(row)?, it)));
            let test = test(table, &rows, pile, readings.collect::<Result<_>>()?)?;
            notes.extend(on_gauges.into_iter().chain(test.notes()).map(|note| note.about(&id)));
            tests.push((id, test));
        }
        Ok(Self { file: table.file().into(), tests, carried, notes })
    }

    /// Each test with its id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &LoadTest)> {
        self.tests.iter().map(|(id, test)| (id.as_str(), test))
    }

    /// What the user should know of the reading and the results.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

/// `None` if the column changes within a test.
fn one_for_each_test(column: Column, groups: &[(String, Vec<usize>)]) -> Option<Vec<Carried>> {
    // A name such as 007 is no number.
    let has_unit = column.header().unit().is_some();
    let is_name = ["site", "profile"].iter().any(|name| column.header().is_named(name));
    let numbers = column.values().ok().filter(|_| has_unit || !is_name);
    let value = |(_, rows): &(String, Vec<usize>)| {
        let mut filled = rows.iter().copied().filter(|&row| !column.text(row).is_empty());
        let first = filled.next().unwrap_or(rows[0]);
        filled.all(|row| column.text(row) == column.text(first)).then(|| {
            let number = match &numbers {
                Some(Values::Numbers(numbers)) => numbers[first],
                _ => None,
            };
            Carried { number, text: column.text(first).into() }
        })
    };
    groups.iter().map(value).collect()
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
        value.ok_or_else(|| {
            Error::invalid(name, format!("is needed, and is not in {}", table.file()))
        })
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
    );
    let test =
        if pile.standard_offset { test.and_then(LoadTest::with_standard_offset) } else { test };
    test.map_err(|fault| match fault {
        Error::Item { index, cause } => table.locate_at(rows[index], *cause),
        fault => table.locate_at(rows[0], fault),
    })
}
