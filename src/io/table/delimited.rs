//! CSV text, with commas, semicolons, tabs or bars, to cells.

use std::borrow::Cow;
use std::io::{Read, Take};

use csv::{Reader, ReaderBuilder, StringRecord};

use super::grid::{FileKind, Grid, OPENING_ROWS};
use crate::{Error, Result};

/// In rising order of preference: where two fit equally, the commas are decimal commas.
const DELIMITERS: [u8; 4] = [b'|', b',', b';', b'\t'];
const MAX_ROW_BYTES: u64 = 1 << 20;

pub(super) fn read(file: &str, text: &str) -> Result<Grid> {
    let text = match text.contains('\r') {
        true => Cow::Owned(text.replace("\r\n", "\n").replace('\r', "\n")),
        false => Cow::Borrowed(text),
    };
    let (text, delimiter, mut number) = match stated_delimiter(&text) {
        Some((delimiter, rest)) => (rest, delimiter, 1),
        None => (&*text, likeliest_delimiter(&text), 0),
    };
    let mut grid = Grid::new(file, FileKind::Delimited(delimiter));
    let (mut reader, mut record) = (reader(text, delimiter), StringRecord::new());
    loop {
        let start = reader.position().byte() as usize;
        reader.get_mut().set_limit(MAX_ROW_BYTES);
        let found = reader.read_record(&mut record);
        let raw = &text.as_bytes()[start..reader.position().byte() as usize];
        let blank_lines = raw.iter().take_while(|&&byte| byte == b'\n').count();
        number += blank_lines + 1;
        let refuse = |cause: &str| Err(Error::in_file(file, Some(number), cause));
        if reader.get_ref().limit() == 0 {
            return refuse("longer than 1 MB, which is the limit; is a quotation mark left open?");
        }
        if !found.map_err(|cause| Error::in_file(file, Some(number), cause))? {
            return Ok(grid);
        }
        if record.as_slice().contains('\n') && has_open_quote(&raw[blank_lines..], delimiter) {
            return refuse("a quotation mark is opened and not closed");
        }
        record.iter().try_for_each(|cell| grid.push(number, unescaped(cell)))?;
        grid.end_row(number)?;
    }
}

fn reader(text: &str, delimiter: u8) -> Reader<Take<&[u8]>> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    builder.from_reader(text.as_bytes().take(MAX_ROW_BYTES))
}

/// Excel's first line `sep=;`, and the text after it.
fn stated_delimiter(text: &str) -> Option<(u8, &str)> {
    let (line, rest) = text.split_once('\n')?;
    let delimiter = *line.trim_start_matches('"').strip_prefix("sep=")?.as_bytes().first()?;
    DELIMITERS.contains(&delimiter).then_some((delimiter, rest))
}

/// The delimiter that splits the most opening rows into the same number of cells.
fn likeliest_delimiter(text: &str) -> u8 {
    let agreement = |&delimiter: &u8| {
        let records = reader(text, delimiter).into_byte_records().take(2 * OPENING_ROWS).flatten();
        // The punctuation of a comment says nothing of the table.
        let rows = records.filter(|row| !row.as_slice().starts_with(b"#"));
        let widths: Vec<usize> = rows.map(|row| row.len()).filter(|&width| width > 1).collect();
        let rows_like = |width: &usize| widths.iter().filter(|&other| other == width).count();
        // Rows of uneven length still count for something.
        widths.iter().map(rows_like).max().map(|alike| alike + widths.len())
    };
    DELIMITERS.into_iter().filter(|d| agreement(d).is_some()).max_by_key(agreement).unwrap_or(b',')
}

/// The parser lets a stray quotation mark swallow the rows after it, up to the next mark or the
/// end of the file. A true closing mark stands before a delimiter or the end of the row.
fn has_open_quote(raw: &[u8], delimiter: u8) -> bool {
    let pieces = || raw.split(|&byte| byte == b'"');
    let ends_cell = |after: &[u8]| {
        after.iter().find(|&&byte| byte != b' ').is_none_or(|&b| b == delimiter || b == b'\n')
    };
    pieces().count() % 2 == 0 || !pieces().skip(2).step_by(2).all(ends_cell)
}

/// Undoes what the parser leaves: quotes that follow a space, and the guard before a formula.
fn unescaped(cell: &str) -> &str {
    let quoted = || cell.strip_prefix(' ')?.trim().strip_prefix('"')?.strip_suffix('"');
    let cell = quoted().unwrap_or(cell);
    cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(cell)
}

/// Also true of text that already has guards, so that taking one off restores any text.
pub(crate) fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace())
        .starts_with(['=', '+', '-', '@'])
}
