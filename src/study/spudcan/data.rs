//! The tests that the study learns from.

use crate::io::spudcan::Legs;
use crate::io::table::Table;
use crate::model::pick;
use crate::note::{Note, NoteKind};
use crate::spudcan::{Assessor, Method, SpudcanCase, SpudcanView};
use crate::study::SIMULATED;
use crate::units::Dimension;
use crate::{Error, Result, View};

/// Fewer would leave the smallest part of Table 6 with one row.
const FEWEST_SAND_TESTS: usize = 14;
/// Far more than have ever been run, and the support vector machines slow down past it.
const MOST_SAND_TESTS: usize = 2_000;

const WITHOUT_PEAK: NoteKind =
    NoteKind::caution("test-without-peak", "it has no peak, and was left out");
const SPARE_TESTS: NoteKind =
    NoteKind::info("spare-tests", "only the first four tests of each kind are used");

/// Spudcan tests of one kind, each with its peak pressure.
#[derive(Debug, Clone)]
pub struct Tests {
    pub(super) ids: Vec<String>,
    pub(super) cases: Vec<SpudcanCase>,
    /// kPa.
    pub(super) peaks: Vec<f64>,
    pub(super) file: String,
    /// The table, as CSV, of tests that the study made itself.
    pub(super) made_here: Option<String>,
    pub(super) notes: Vec<Note>,
}

impl Tests {
    /// Reads a flat table of 14 to 2,000 tests in sand over clay, with a `peak` column.
    ///
    /// # Errors
    /// If there are too few or too many, or a row is no such test.
    pub fn sand_over_clay(table: &Table) -> Result<Self> {
        let tests = Self::read(table, SpudcanView::SixFeatures)?;
        tests.require_sand_count().map_err(|error| table.locate(error))?;
        Ok(tests)
    }

    /// Reads a flat table of tests in three-layer clay, with a `peak` column. Its first four
    /// soft-stiff-soft rows become samples 1 to 4, and its first four stiff-soft-stiff rows 5 to 8.
    ///
    /// # Errors
    /// If there are fewer than four of either kind, or a row is no such test.
    pub fn three_layer(table: &Table) -> Result<Self> {
        let mut tests = Self::read(table, SpudcanView::ThreeLayers)?;
        let features = SpudcanView::ThreeLayers.encode(&tests.cases)?;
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
        if tests.cases.len() > rows.len() {
            tests.notes.push(SPARE_TESTS.note().about(table.file()));
        }
        let (ids, cases) = (pick(&tests.ids, &rows), pick(&tests.cases, &rows));
        Ok(Self { ids, cases, peaks: pick(&tests.peaks, &rows), ..tests })
    }

    /// What was skipped or assumed in reading, for the user to see.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// For tests that the study simulated, a flat table in CSV that can be read again.
    pub fn simulated_table(&self) -> Option<&str> {
        self.made_here.as_deref()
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
        if self.are_simulated() { SIMULATED } else { &self.file }
    }

    /// One method's peak for each test that it covers, kPa.
    pub(super) fn peaks_by(&self, method: Method) -> Vec<Option<f64>> {
        let peak = |case| Assessor::new().peak_pressure(case, method).ok().flatten();
        self.cases.iter().map(peak).collect()
    }

    /// The rows that have a peak, all of which `view` must be able to describe.
    pub(super) fn read(table: &Table, view: SpudcanView) -> Result<Self> {
        let legs = Legs::read(table, None, &[])?;
        let is_load = table.required_column("peak")?.header().unit().map(|unit| unit.dimension())
            == Some(Dimension::Force);
        let peak =
            table.quantity("peak", if is_load { Dimension::Force } else { Dimension::Pressure })?;
        let (file, notes) = (table.file().to_owned(), legs.notes.clone());
        let mut tests = Self {
            ids: Vec::new(),
            cases: Vec::new(),
            peaks: Vec::new(),
            file,
            made_here: None,
            notes,
        };
        for (row, leg) in legs.legs.iter().enumerate() {
            let Ok(case) = &leg.case else { continue };
            let refuse = |cause: &str| table.error(Some(row), Some("peak"), cause);
            let Some(value) = peak.get(row)? else {
                tests.notes.push(WITHOUT_PEAK.note().about(&leg.id));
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
        Ok(tests)
    }
}
