//! The cells of a file, before it is known which row is the header.

use std::ops::{Range, RangeInclusive};

use crate::error::require_at_most;
use crate::note::Note;
use crate::{Error, Result};

pub(super) const MAX_ROWS: usize = 1_000_000;
pub(super) const MAX_COLUMNS: usize = 1_000;
pub(super) const MAX_CELLS: usize = 10_000_000;
/// As in Excel.
const MAX_CELL_BYTES: usize = 32_767;
const MAX_TEXT_BYTES: usize = 128 << 20;
/// The header must be among this many rows that are not empty.
pub(super) const OPENING_ROWS: usize = 50;

/// Where a cell's text lies in [`Grid::text`].
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Span {
    start: u32,
    length: u16,
    /// A workbook stored it as a number, so its text is ours, with a decimal point.
    pub(super) is_number: bool,
}

impl Span {
    pub(super) fn of(self, text: &str) -> &str {
        &text[self.start as usize..][..self.length.into()]
    }

    pub(super) fn is_empty(self) -> bool {
        self.length == 0
    }
}

/// What kind of file the cells came from, which bears on how its numbers are written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum FileKind {
    Delimited(u8),
    Workbook,
}

#[derive(Debug)]
pub(super) struct Row {
    /// As a spreadsheet numbers it.
    pub(super) number: usize,
    pub(super) cells: Range<usize>,
}

/// Cells of one column merged over several rows.
#[derive(Debug)]
pub(super) struct Merge {
    pub(super) column: usize,
    pub(super) rows: RangeInclusive<usize>,
}

/// Trimmed cells in rows of any length, without the empty rows.
#[derive(Debug)]
pub(super) struct Grid {
    pub(super) file: String,
    pub(super) file_kind: FileKind,
    pub(super) text: String,
    pub(super) cells: Vec<Span>,
    pub(super) rows: Vec<Row>,
    pub(super) merges: Vec<Merge>,
    pub(super) notes: Vec<Note>,
}

impl Grid {
    pub(super) fn new(file: &str, file_kind: FileKind) -> Self {
        Self {
            file: file.into(),
            file_kind,
            text: String::new(),
            cells: Vec::new(),
            rows: Vec::new(),
            merges: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Adds a cell to the row being read, which is row `number`.
    pub(super) fn push(&mut self, number: usize, cell: &str) -> Result<()> {
        let cell = cell.trim_matches(is_padding);
        require_at_most("bytes in one cell", cell.len(), MAX_CELL_BYTES)
            .and_then(|()| require_at_most("bytes of text", self.text.len(), MAX_TEXT_BYTES))
            .and_then(|()| require_at_most("columns", self.open_cells() + 1, MAX_COLUMNS))
            .and_then(|()| require_at_most("cells", self.cells.len() + 1, MAX_CELLS))
            .map_err(|cause| Error::in_file(&self.file, Some(number), cause))?;
        let start = self.text.len() as u32;
        self.text.push_str(cell);
        self.cells.push(Span { start, length: cell.len() as u16, is_number: false });
        Ok(())
    }

    /// As [`push`](Self::push), for a cell that a workbook stored as a number.
    pub(super) fn push_number(&mut self, number: usize, cell: &str) -> Result<()> {
        self.push(number, cell)?;
        self.cells.last_mut().into_iter().for_each(|span| span.is_number = true);
        Ok(())
    }

    /// The number of cells in the row being read.
    pub(super) fn open_cells(&self) -> usize {
        self.cells.len() - self.rows.last().map_or(0, |row| row.cells.end)
    }

    pub(super) fn end_row(&mut self, number: usize) -> Result<()> {
        let cells = self.cells.len() - self.open_cells()..self.cells.len();
        // A row of dashes rules a line, or says that no column has a unit.
        let is_blank = |cell: &Span| cell.of(&self.text).chars().all(|it| "-–—".contains(it));
        if self.cells[cells.clone()].iter().all(is_blank) {
            self.cells.truncate(cells.start);
            return Ok(());
        }
        // The header is not counted.
        require_at_most("rows", self.rows.len(), MAX_ROWS)
            .map_err(|cause| Error::in_file(&self.file, None, cause))?;
        self.rows.push(Row { number, cells });
        Ok(())
    }

    pub(super) fn texts<'a>(&'a self, row: &Row) -> impl Iterator<Item = &'a str> + use<'a> {
        self.cells[row.cells.clone()].iter().map(|cell| cell.of(&self.text))
    }

    pub(super) fn filled<'a>(&'a self, row: &Row) -> impl Iterator<Item = &'a str> + use<'a> {
        self.texts(row).filter(|text| !text.is_empty())
    }

    pub(super) fn cell(&self, row: &Row, column: usize) -> Span {
        self.cells[row.cells.clone()].get(column).copied().unwrap_or_default()
    }
}

/// Spaces, and the invisible marks that exports and pasting leave.
fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}')
}
