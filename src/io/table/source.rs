//! A table that was read, and the errors that point into it.

use std::sync::OnceLock;

use super::grid::{FileKind, Span};
use super::header::{Header, nearest};
use super::number::Marks;
use crate::note::{Note, NoteKind};
use crate::{Error, Result};

/// Names less alike than this are not offered as what was meant.
const LIKELY_MISSPELLING: f64 = 0.75;

const UNKNOWN_COLUMN: NoteKind =
    NoteKind::caution("unknown-column", "column \"{column}\" is unknown and was ignored");
const MISSPELT_COLUMN: NoteKind = NoteKind::warning(
    "misspelt-column",
    "column \"{column}\" is unknown and was ignored; did you mean \"{known}\"?",
);

/// A header and at least one row of data. Every `row` argument counts the rows of data from zero,
/// and must be below [`rows`](Self::rows); errors give the number that a spreadsheet shows.
#[derive(Debug, Clone)]
pub struct Table {
    pub(super) file: String,
    pub(super) file_kind: FileKind,
    pub(super) header_row: usize,
    pub(super) headers: Vec<Header>,
    pub(super) text: String,
    /// Row by row, one for each header.
    pub(super) cells: Vec<Span>,
    pub(super) row_numbers: Vec<usize>,
    pub(super) notes: Vec<Note>,
    pub(super) marks: OnceLock<Marks>,
}

impl Table {
    /// The file, as the user named it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The number of rows of data.
    pub fn rows(&self) -> usize {
        self.row_numbers.len()
    }

    /// The number that a spreadsheet shows beside `row`.
    pub fn row_number(&self, row: usize) -> usize {
        self.row_numbers[row]
    }

    /// What was skipped or assumed in reading, for the user to see.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// A note for each column that is not among `known`, with a known name if one is close.
    pub fn unknown_columns(&self, known: &[&str]) -> Vec<Note> {
        let parsed: Vec<Header> = known.iter().map(|name| Header::parse(name)).collect();
        let names = || known.iter().copied().chain(parsed.iter().map(Header::name));
        let warning = |header: &Header| {
            let note = match nearest(header.name(), known, |name| name) {
                Some((name, likeness)) if likeness >= LIKELY_MISSPELLING => {
                    MISSPELT_COLUMN.note().with("known", *name)
                }
                _ => UNKNOWN_COLUMN.note(),
            };
            note.with("column", header.text()).about(&self.file)
        };
        let is_unknown = |header: &&Header| !names().any(|name| header.is_named(name));
        self.headers.iter().filter(is_unknown).map(warning).collect()
    }

    /// An error that names this file and, where given, a row and the column `name`.
    pub fn error(&self, row: Option<usize>, name: Option<&str>, cause: impl Into<String>) -> Error {
        let header = |name: &str| match self.position(name) {
            Ok(Some(index)) => self.headers[index].text().to_owned(),
            _ => name.to_owned(),
        };
        Error::File {
            file: self.file.clone(),
            row: row.and_then(|row| self.row_numbers.get(row).copied()),
            column: name.map(header),
            cause: cause.into(),
        }
    }

    /// Places an error of the library in this file: the index of an [`Error::Item`] is taken as
    /// the row, and the field of an [`Error::Invalid`] as the column if there is one of that name.
    pub fn locate(&self, error: Error) -> Error {
        match error {
            Error::Item { index, cause } => self.place(Some(index), *cause),
            error => self.place(None, error),
        }
    }

    /// As [`locate`](Self::locate), for an error that is known to come from `row`.
    pub fn locate_at(&self, row: usize, error: Error) -> Error {
        self.place(Some(row), error)
    }

    fn place(&self, row: Option<usize>, error: Error) -> Error {
        match error {
            Error::File { .. } | Error::Io { .. } => error,
            Error::Invalid { field, cause } if matches!(self.position(&field), Ok(Some(_))) => {
                self.error(row, Some(&field), cause)
            }
            error => self.error(row, None, error.to_string()),
        }
    }

    /// Where the column `name` is among the headers.
    pub(super) fn position(&self, name: &str) -> Result<Option<usize>> {
        let wanted = Header::parse(name);
        let named =
            |name| (0..self.headers.len()).filter(move |&at| self.headers[at].is_named(name));
        let mut found: Vec<_> = named(name).collect();
        if found.is_empty() {
            found.extend(named(wanted.name()));
        }
        let [first, second, ..] = found[..] else { return Ok(found.pop()) };
        let exact = found.into_iter().find(|&at| self.headers[at].has_unit_of(&wanted));
        exact.filter(|_| wanted.unit_text().is_some()).map(Some).ok_or_else(|| {
            let cause =
                format!("gives the same quantity as \"{}\"; keep one", self.headers[first].text());
            self.headers[second].error(&self.file, self.header_row, cause)
        })
    }

    pub(super) fn missing_column(&self, name: &str) -> Error {
        let hint = match nearest(Header::parse(name).name(), &self.headers, |h| h.name()) {
            Some((header, likeness)) if likeness >= LIKELY_MISSPELLING => {
                format!("the nearest is \"{}\"", header.text())
            }
            _ => {
                let shown: Vec<&str> = self.headers.iter().take(20).map(Header::text).collect();
                format!("the header has: {:.400}", shown.join(", "))
            }
        };
        Error::in_file(&self.file, Some(self.header_row), format!("no column \"{name}\"; {hint}"))
    }

    pub(super) fn marks(&self) -> Marks {
        let typed = self.cells.iter().filter(|cell| !cell.is_number);
        *self.marks.get_or_init(|| Marks::shown_by(typed.map(|cell| cell.of(&self.text))))
    }
}
