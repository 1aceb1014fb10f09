//! The tests that the study learns from.

use crate::io::spudcan::Legs;
use crate::io::table::Table;
use crate::spudcan::{SpudcanCase, SpudcanView};
use crate::study::SIMULATED;
use crate::units::Dimension;
use crate::{Error, Result, View};

/// Fewer would leave the smallest part of Table 6 with one row.
const FEWEST_SAND_TESTS: usize = 14;
/// Far more than have ever been run, and the support vector machines slow down past it.
const MOST_SAND_TESTS: usize = 2_000;

/// Spudcan tests of one kind, each with its peak pressure.
#[derive(Debug, Clone)]
pub struct Tests {
    pub(super) ids: Vec<String>,
    pub(super) cases: Vec<SpudcanCase>,
    /// kPa.
    pub(super) peaks: Vec<f64>,
    /// `None` for tests that the study made itself.
    pub(super) file: Option<String>,
    pub(super) notes: Vec<String>,
}

impl Tests {
    /// Reads a flat table of 14 to 2,000 tests in sand over clay, with a `peak` column.
    pub fn sand_over_clay(table: &Table) -> Result<Self> {
        let (tests, _) = Self::read(table, SpudcanView::SixFeatures)?;
        tests.require_sand_count().map_err(|error| table.locate(error))?;
        Ok(tests)
    }

    /// Reads a flat table of tests in three-layer clay, with a `peak` column. Its first four
    /// soft-stiff-soft rows become samples 1 to 4, and its first four stiff-soft-stiff rows 5 to 8.
    pub fn three_layer(table: &Table) -> Result<Self> {
        let (tests, features) = Self::read(table, SpudcanView::ThreeLayers)?;
        let first_four = |kind: &str, middle_is: fn(&f64, &f64) -> bool| {
            let is_of_kind = |&row: &usize| {
                [0, 2].iter().all(|&outer| middle_is(&features[[row, 1]], &features[[row, outer]]))
            };
            let rows: Vec<usize> = (0..tests.cases.len()).filter(is_of_kind).take(4).collect();
            let cause = format!("the study needs 4 {kind} tests, but there are {}", rows.len());
            (rows.len() == 4).then_some(rows).ok_or_else(|| table.error(None, None, cause))
        };
        let rows =
            [first_four("soft-stiff-soft", f64::gt)?, first_four("stiff-soft-stiff", f64::lt)?]
                .concat();
        let mut notes = tests.notes;
        if tests.cases.len() > rows.len() {
            notes
                .push(format!("{}: only the first four tests of each kind are used", table.file()));
        }
        let (ids, cases) = (pick(&tests.ids, &rows), pick(&tests.cases, &rows));
        Ok(Self { ids, cases, peaks: pick(&tests.peaks, &rows), file: tests.file, notes })
    }

    /// What was skipped or assumed in reading, for the user to see.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(super) fn require_sand_count(&self) -> Result<()> {
        let count = self.cases.len();
        if (FEWEST_SAND_TESTS..=MOST_SAND_TESTS).contains(&count) {
            return Ok(());
        }
        let cause =
            format!("the study takes {FEWEST_SAND_TESTS} to {MOST_SAND_TESTS}, not {count}");
        Err(Error::invalid("sand-over-clay tests", cause))
    }

    pub(super) fn are_simulated(&self) -> bool {
        self.ids.iter().any(|id| id.starts_with(SIMULATED))
    }

    /// "simulated", or the file.
    pub(super) fn source(&self) -> &str {
        self.file.as_deref().filter(|_| !self.are_simulated()).unwrap_or(SIMULATED)
    }

    /// The rows that have a peak, and their features in `view`.
    fn read(table: &Table, view: SpudcanView) -> Result<(Self, ndarray::Array2<f64>)> {
        let legs = Legs::read(table, None, &[])?;
        let is_load = table.required_column("peak")?.header().unit().map(|unit| unit.dimension())
            == Some(Dimension::Force);
        let peak =
            table.quantity("peak", if is_load { Dimension::Force } else { Dimension::Pressure })?;
        let (file, notes) =
            (Some(table.file().to_owned()), legs.notes.iter().map(ToString::to_string).collect());
        let mut tests = Self { ids: Vec::new(), cases: Vec::new(), peaks: Vec::new(), file, notes };
        for (row, leg) in legs.legs.iter().enumerate() {
            let Ok(case) = &leg.case else { continue };
            let refuse = |cause: &str| table.error(Some(row), Some("peak"), cause);
            let Some(value) = peak.get(row)? else {
                tests.notes.push(format!("{}: has no peak, and was left out", leg.id));
                continue;
            };
            let area = if is_load { case.spudcan().map(|it| it.area()) } else { Some(1.0) };
            let pressure = value / area.ok_or_else(|| refuse("a load needs the diameter"))?;
            if !(0.1..=1e5).contains(&pressure) {
                return Err(refuse("must lie between 0.1 kPa and 100 MPa"));
            }
            let other_kind = |_| table.error(Some(row), None, "is a test of the other kind");
            view.encode(std::slice::from_ref(case)).map_err(other_kind)?;
            tests.ids.push(leg.id.clone());
            tests.cases.push(case.clone());
            tests.peaks.push(pressure);
        }
        let features = view.encode(&tests.cases)?;
        Ok((tests, features))
    }
}

pub(super) fn pick<T: Clone>(items: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter().map(|&row| items[row].clone()).collect()
}
