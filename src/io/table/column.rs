//! Typed access to the cells of one column.

use super::grid::Span;
use super::header::Header;
use super::number::{Written, is_missing, is_numeric};
use super::source::Table;
use crate::units::{Dimension, Unit};
use crate::{Error, Result};

impl Table {
    /// Every column, from left to right.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = Column<'_>> {
        (0..self.headers.len()).map(|index| Column { table: self, index })
    }

    /// The column `name`, whatever its letter case, spacing and unit. `name` may carry a unit,
    /// which matters only where two columns differ in nothing else.
    ///
    /// # Errors
    /// If two columns have the name.
    pub fn column(&self, name: &str) -> Result<Option<Column<'_>>> {
        Ok(self.position(name)?.map(|index| Column { table: self, index }))
    }

    /// As [`column`](Self::column), but its absence is an error that names the nearest column.
    ///
    /// # Errors
    /// If no column has the name, or two do.
    pub fn required_column(&self, name: &str) -> Result<Column<'_>> {
        self.column(name)?.ok_or_else(|| self.missing_column(name))
    }

    /// A column of text that may be absent.
    ///
    /// # Errors
    /// If two columns have the name.
    pub fn text<'a>(&'a self, name: &'a str) -> Result<Text<'a>> {
        Ok(Text { table: self, name, column: self.column(name)? })
    }

    /// A column of text that must be present.
    ///
    /// # Errors
    /// If no column has the name, or two do.
    pub fn required_text<'a>(&'a self, name: &'a str) -> Result<Text<'a>> {
        Ok(Text { table: self, name, column: Some(self.required_column(name)?) })
    }

    /// A column of numbers that may be absent. If present, its unit must be of `dimension`.
    ///
    /// # Errors
    /// If two columns have the name, or its unit is missing or of another kind.
    pub fn quantity<'a>(&'a self, name: &'a str, dimension: Dimension) -> Result<Quantity<'a>> {
        Quantity::new(self.text(name)?, dimension)
    }

    /// A column of numbers that must be present, with a unit of `dimension`.
    ///
    /// # Errors
    /// As for [`quantity`](Self::quantity), and if no column has the name.
    pub fn required_quantity<'a>(
        &'a self,
        name: &'a str,
        dimension: Dimension,
    ) -> Result<Quantity<'a>> {
        Quantity::new(self.required_text(name)?, dimension)
    }
}

/// A column of a [`Table`], whatever it holds.
#[derive(Debug, Clone, Copy)]
pub struct Column<'a> {
    table: &'a Table,
    index: usize,
}

/// What a column turns out to hold.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Values {
    /// A number for each row, in the header's own unit; `None` where there is no value.
    Numbers(Vec<Option<f64>>),
    /// Mostly words.
    Text,
}

impl<'a> Column<'a> {
    /// Its name and unit.
    pub fn header(&self) -> &'a Header {
        &self.table.headers[self.index]
    }

    /// Its position among [`Table::columns`].
    pub fn index(&self) -> usize {
        self.index
    }

    /// The text of a cell, without the spaces around it.
    pub fn text(&self, row: usize) -> &'a str {
        self.span(row).of(&self.table.text)
    }

    fn span(&self, row: usize) -> Span {
        self.table.cells[row * self.table.headers.len() + self.index]
    }

    /// The number in a cell, in the header's own unit; `None` if it is empty, `-` or `n/a`.
    ///
    /// # Errors
    /// If the cell is no number, or could be either of two.
    pub fn number(&self, row: usize) -> Result<Option<f64>> {
        self.number_in(row, self.text(row))
    }

    /// The number in a cell that is written as a lower bound, such as `>1200`.
    pub(crate) fn lower_bound(&self, row: usize) -> Result<Option<f64>> {
        let text = self.text(row);
        let bound = [">=", "≥", ">"].into_iter().find_map(|sign| text.strip_prefix(sign));
        bound.map_or(Ok(None), |bound| self.number_in(row, bound.trim_start()))
    }

    fn number_in(&self, row: usize, text: &str) -> Result<Option<f64>> {
        if let Some(written) = Written::parse(text) {
            return self.resolve(row, written).map(Some);
        }
        if is_missing(text) {
            return Ok(None);
        }
        let Some((written, unit)) = Written::parse_with_unit(text) else {
            return Err(self.error(row, format!("\"{text:.60}\" is not a number")));
        };
        let value = self.resolve(row, written)?;
        match self.header().unit() {
            Some(own) if own == unit => Ok(Some(value)),
            None | Some(Unit::ONE) if unit == Unit::PERCENT => Ok(Some(unit.to_api(value))),
            Some(own) => Err(self.error(row, format!("\"{text}\" is not in the header's {own}"))),
            None => Err(self.error(row, format!("\"{text}\" has a unit; move it to the header"))),
        }
    }

    /// [`number`](Self::number) for every row.
    ///
    /// # Errors
    /// That of the first faulty cell.
    pub fn numbers(&self) -> Result<Vec<Option<f64>>> {
        (0..self.table.rows()).map(|row| self.number(row)).collect()
    }

    /// Numbers if the header has a unit or at least half of the filled cells are numbers, so that
    /// a slip of the finger is an error and never makes a category.
    ///
    /// # Errors
    /// That of the first faulty cell in a column of numbers.
    pub fn values(&self) -> Result<Values> {
        self.numbers().map(Values::Numbers).or_else(|error| {
            let filled = || (0..self.table.rows()).map(|r| self.text(r)).filter(|t| !is_missing(t));
            let mostly_numbers = 2 * filled().filter(|t| is_numeric(t)).count() >= filled().count();
            let has_unit = self.header().unit().is_some_and(|unit| unit != Unit::ONE);
            if mostly_numbers || has_unit { Err(error) } else { Ok(Values::Text) }
        })
    }

    /// An error that names the file, `row` and this column.
    pub fn error(&self, row: usize, cause: impl Into<String>) -> Error {
        self.header().error(&self.table.file, self.table.row_number(row), cause)
    }

    /// An error that names the file and this column's header.
    pub fn header_error(&self, cause: impl Into<String>) -> Error {
        self.header().error(&self.table.file, self.table.header_row, cause)
    }

    fn resolve(&self, row: usize, written: Written) -> Result<f64> {
        match written {
            Written::Clear { value, .. } => Ok(value),
            Written::Ambiguous { as_decimal, .. } if self.span(row).is_number => Ok(as_decimal),
            Written::Ambiguous { mark, as_decimal, as_grouped } => {
                let is_decimal = self.table.marks().is_decimal(mark, self.table.file_kind);
                is_decimal.map(|is| if is { as_decimal } else { as_grouped }).ok_or_else(|| {
                    let cause = format!(
                        "\"{}\" is ambiguous: write {as_grouped} if the mark separates thousands, \
                         or {as_decimal:.4} if it is a decimal mark",
                        self.text(row)
                    );
                    self.error(row, cause)
                })
            }
        }
    }
}

/// A named column of text. One that is absent reads as empty in every row.
#[derive(Debug, Clone, Copy)]
pub struct Text<'a> {
    table: &'a Table,
    name: &'a str,
    column: Option<Column<'a>>,
}

impl<'a> Text<'a> {
    /// Whether the table has this column.
    pub fn is_present(&self) -> bool {
        self.column.is_some()
    }

    /// The text in `row`, if any.
    pub fn get(&self, row: usize) -> Option<&'a str> {
        self.column.map(|column| column.text(row)).filter(|text| !text.is_empty())
    }

    /// The text in `row`, which must not be empty.
    ///
    /// # Errors
    /// If the cell is empty or the column absent.
    pub fn require(&self, row: usize) -> Result<&'a str> {
        self.get(row).ok_or_else(|| self.lacking(row))
    }

    fn lacking(&self, row: usize) -> Error {
        match self.column {
            Some(column) => column.error(row, "needs a value"),
            None => self.table.missing_column(self.name),
        }
    }
}

/// A named column of numbers, read in the API's units. One that is absent has no value in any row.
#[derive(Debug, Clone, Copy)]
pub struct Quantity<'a> {
    cells: Text<'a>,
    unit: Unit,
}

impl<'a> Quantity<'a> {
    fn new(cells: Text<'a>, dimension: Dimension) -> Result<Self> {
        let api_unit = dimension.api_unit();
        let Some(column) = cells.column else { return Ok(Self { cells, unit: api_unit }) };
        let header = column.header();
        let is_bare = matches!(dimension, Dimension::Ratio | Dimension::Count);
        let cause = match (header.unit(), header.unit_text()) {
            (Some(unit), _) if unit.dimension() == dimension => return Ok(Self { cells, unit }),
            (Some(Unit::ONE), _) | (_, None) if is_bare => {
                return Ok(Self { cells, unit: api_unit });
            }
            (_, Some(unit)) => format!("\"{unit}\" is not among its units"),
            (_, None) => format!("needs a unit, as in \"{} [{api_unit}]\"", header.name()),
        };
        Err(column.header_error(format!("{cause}; it takes {}", dimension.symbols())))
    }

    /// Whether the table has this column.
    pub fn is_present(&self) -> bool {
        self.cells.is_present()
    }

    /// The unit that the file gives it in.
    pub fn unit(&self) -> Unit {
        self.unit
    }

    /// The value in `row`, if any.
    ///
    /// # Errors
    /// As for [`Column::number`].
    pub fn get(&self, row: usize) -> Result<Option<f64>> {
        let Some(column) = self.cells.column else { return Ok(None) };
        match column.number(row)?.map(|value| self.unit.to_api(value)) {
            Some(value) if !value.is_finite() => Err(column.error(row, "is too large a number")),
            value => Ok(value),
        }
    }

    /// The value in `row`, which must have one.
    ///
    /// # Errors
    /// As for [`get`](Self::get), and if there is no value.
    pub fn require(&self, row: usize) -> Result<f64> {
        self.get(row)?.ok_or_else(|| self.cells.lacking(row))
    }
}
