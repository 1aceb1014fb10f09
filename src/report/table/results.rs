//! A table of results, before it takes a format.

use std::borrow::Cow;

use crate::units::{Unit, UnitSystem, rounded};

/// One value in a table of results.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub enum Cell {
    /// No value.
    #[default]
    Empty,
    /// Text, which stays text in every format.
    Text(Cow<'static, str>),
    /// A number: in the API's unit under [`Heading::quantity`], otherwise as it is to be shown.
    Number(f64),
    /// A count.
    Count(usize),
    /// True or false.
    Flag(bool),
}

impl Cell {
    /// A word of the program's own, which needs no copy.
    pub fn word(word: &'static str) -> Self {
        Self::Text(Cow::Borrowed(word))
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(Cow::Owned(text))
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<f64> for Cell {
    /// A number that is not finite gives an empty cell.
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number) } else { Self::Empty }
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

impl From<bool> for Cell {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// The name of a column of results, and how its numbers are shown.
#[derive(Debug, Clone, PartialEq)]
pub struct Heading {
    name: String,
    unit: Option<Unit>,
    pub(super) decimals: Option<usize>,
    exact: bool,
}

impl Heading {
    /// A column of text, or of numbers that are shown as given.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), unit: None, decimals: None, exact: false }
    }

    /// A column of numbers that are given in the API's unit and shown in `unit`.
    pub fn quantity(name: impl Into<String>, unit: Unit) -> Self {
        Self { unit: Some(unit), ..Self::new(name) }
    }

    /// Decimals in the formats that people read; by default, enough for four significant digits
    /// in the column's middling value. CSV and JSON always have ten significant digits.
    pub fn decimals(self, decimals: usize) -> Self {
        Self { decimals: Some(decimals), ..self }
    }

    /// Keeps every digit in CSV and JSON, for a table that will be read again.
    pub fn exact(self) -> Self {
        Self { exact: true, ..self }
    }

    /// The name without the unit.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name with the unit, as in `width [mm]`.
    pub fn label(&self) -> String {
        match self.unit {
            Some(unit) => format!("{} [{unit}]", self.name),
            None => self.name.clone(),
        }
    }

    /// `number` in the unit shown; never a negative zero.
    pub(super) fn shown(&self, number: f64) -> f64 {
        self.unit.map_or(number, |unit| unit.express(number)) + 0.0
    }

    /// `number` as CSV and JSON have it.
    pub(super) fn stored(&self, number: f64) -> f64 {
        let shown = self.shown(number);
        if !self.exact {
            return rounded(shown, 10);
        }
        let tidy = rounded(shown, 14);
        if self.unit.is_some_and(|unit| unit.to_api(tidy) == number) { tidy } else { shown }
    }
}

/// Rows of results under their headings.
#[derive(Debug, Clone, PartialEq)]
pub struct Results {
    headings: Vec<Heading>,
    cells: Vec<Cell>,
}

impl Results {
    /// A table without rows.
    pub fn new(headings: impl IntoIterator<Item = Heading>) -> Self {
        Self { headings: headings.into_iter().collect(), cells: Vec::new() }
    }

    /// Adds a row. A short one is filled with empty cells, and a long one is cut.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        let cells = row.into_iter().chain(std::iter::repeat_with(Cell::default));
        self.cells.extend(cells.take(self.headings.len()));
    }

    /// Shows every [`Heading::quantity`] in the units of `system`.
    pub fn in_system(mut self, system: UnitSystem) -> Self {
        for heading in &mut self.headings {
            let unit = heading.unit.map(|unit| unit.in_system(system));
            if unit != heading.unit {
                // Decimals that suit kPa would leave ksf with one digit.
                (heading.unit, heading.decimals) = (unit, None);
            }
        }
        self
    }

    /// Drops those of the columns named in `optional` that are empty in every row.
    pub fn without_empty(self, optional: &[&str]) -> Self {
        self.dropping(optional, |cell| *cell == Cell::Empty)
    }

    /// Drops the columns named in `names`.
    pub(crate) fn without(self, names: &[&str]) -> Self {
        self.dropping(names, |_| true)
    }

    fn dropping(self, names: &[&str], is_dispensable: fn(&Cell) -> bool) -> Self {
        let is_kept = |(column, heading): (usize, &Heading)| {
            !names.contains(&heading.name.as_str())
                || !self.rows().all(|row| is_dispensable(&row[column]))
        };
        let kept: Vec<bool> = self.headings.iter().enumerate().map(is_kept).collect();
        let Self { mut headings, mut cells } = self;
        let mut keep = kept.iter().cycle();
        headings.retain(|_| keep.next() == Some(&true));
        cells.retain(|_| keep.next() == Some(&true));
        Self { headings, cells }
    }

    /// The headings, from left to right.
    pub fn headings(&self) -> &[Heading] {
        &self.headings
    }

    /// The rows, each with a cell for every heading.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.cells.chunks(self.headings.len().max(1))
    }
}
