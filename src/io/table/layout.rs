//! Finds the table among a file's cells: its header, its units and its rows of data.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::OnceLock;

use super::grid::{FileKind, Grid, MAX_CELLS, OPENING_ROWS, Row, Span};
use super::header::{Header, key};
use super::number::is_numeric;
use super::source::Table;
use crate::error::require_at_most;
use crate::note::{Note, NoteKind};
use crate::units::Unit;
use crate::{Error, Result};

const TITLE_SKIPPED: NoteKind =
    NoteKind::info("title-skipped", "row {row} is the header; the rows above it were skipped");
const TOTAL_SKIPPED: NoteKind =
    NoteKind::caution("total-skipped", "row {row} sums up the others and was skipped");
const SHORT_ROW: NoteKind = NoteKind::warning(
    "short-row",
    "row {row} has fewer cells than the header ({count} such in all); the last count as empty",
);
const UNNAMED_COLUMN: NoteKind =
    NoteKind::warning("unnamed-column", "column {column} has values but no name, and was ignored");

/// A header, and the position of its column in the file.
type Placed = (usize, Header);

pub(super) fn table(grid: Grid) -> Result<Table> {
    let mut notes = grid.notes.clone();
    let mut note = |note: Note| notes.push(note.about(&grid.file));

    let position = header_position(&grid)?;
    let header_row = &grid.rows[position];
    if grid.rows[..position].iter().any(|row| !is_comment(&grid, row)) {
        note(TITLE_SKIPPED.note().with("row", header_row.number));
    }
    let mut headers = headers(&grid, header_row);
    let is_remark = |row: &Row| {
        headers.len() > 1 && is_comment(&grid, row) && grid.filled(row).nth(1).is_none()
    };
    let mut rows: Vec<&Row> = grid.rows[position + 1..].iter().filter(|r| !is_remark(r)).collect();
    if let [first, second, ..] = rows[..]
        && take_units(&grid, first, second, &mut headers)?
    {
        rows.remove(0);
    }
    require_distinct(&grid, header_row, &headers)?;
    if let Some(total) = total_row(&grid, &rows) {
        note(TOTAL_SKIPPED.note().with("row", total.number));
        rows.pop();
    }
    if rows.is_empty() {
        return Err(Error::in_file(&grid.file, None, "has a header but no rows of data"));
    }
    require_at_most("cells", rows.len() * headers.len(), MAX_CELLS)
        .map_err(|cause| Error::in_file(&grid.file, None, cause))?;
    check_lengths(&grid, header_row, &headers, &rows)?.into_iter().for_each(&mut note);
    unnamed_columns(&grid, &headers, &rows).into_iter().for_each(&mut note);

    let row_numbers: Vec<usize> = rows.iter().map(|row| row.number).collect();
    let mut cells = Vec::with_capacity(rows.len() * headers.len());
    for row in &rows {
        cells.extend(headers.iter().map(|&(column, _)| grid.cell(row, column)));
    }
    fill_merged(&grid, &headers, &row_numbers, &mut cells);
    Ok(Table {
        header_row: header_row.number,
        headers: headers.into_iter().map(|(_, header)| header).collect(),
        file: grid.file,
        file_kind: grid.file_kind,
        text: grid.text,
        cells,
        row_numbers,
        notes,
        marks: OnceLock::new(),
    })
}

fn is_comment(grid: &Grid, row: &Row) -> bool {
    grid.texts(row).next().is_some_and(|cell| cell.starts_with("# ") || cell.starts_with("```"))
}

/// The header is the first of the opening rows with the most words: a title has fewer cells, and
/// data has numbers. Units settle a tie.
fn header_position(grid: &Grid) -> Result<usize> {
    let opening = &grid.rows[..grid.rows.len().min(OPENING_ROWS)];
    let last = opening.last().ok_or_else(|| Error::in_file(&grid.file, None, "is empty"))?;
    let words = |row: &Row| grid.filled(row).filter(|cell| !is_numeric(cell)).count();
    let has_unit = |row: &Row| grid.filled(row).any(|cell| Header::parse(cell).unit().is_some());
    // NumPy writes its header as a comment; a sentence with commas has another length.
    let may_be_header = |row: &Row| !is_comment(grid, row) || row.cells.len() == last.cells.len();
    (opening.iter().enumerate())
        .filter(|(_, row)| may_be_header(row) && 2 * words(row) >= grid.filled(row).count())
        .min_by_key(|(_, row)| (Reverse((words(row), has_unit(row))), is_comment(grid, row)))
        .map(|(position, _)| position)
        .ok_or_else(|| Error::in_file(&grid.file, None, "has no header row that names its columns"))
}

fn headers(grid: &Grid, row: &Row) -> Vec<Placed> {
    let named = grid.texts(row).enumerate().filter(|(_, text)| !text.is_empty());
    let parse = |(column, text): (usize, &str)| match text.strip_prefix("# ") {
        Some(name) if column == 0 => (column, Header::parse(name)),
        _ => (column, Header::parse(text)),
    };
    named.map(parse).collect()
}

/// If `row` holds the units of the numbers in `next`, moves them into the headers.
fn take_units(grid: &Grid, row: &Row, next: &Row, headers: &mut [Placed]) -> Result<bool> {
    let unit_in = |column| grid.cell(row, column).of(&grid.text).trim_matches(['[', ']', '(', ')']);
    let stands_over_number = |&(column, _): &Placed| {
        Unit::parse(unit_in(column)).is_some_and(|unit| unit != Unit::ONE)
            && is_numeric(grid.cell(next, column).of(&grid.text))
    };
    if grid.filled(row).any(is_numeric) || !headers.iter().any(stands_over_number) {
        return Ok(false);
    }
    for (column, header) in headers {
        let unit = unit_in(*column);
        if unit.is_empty() || Unit::parse(unit) == Some(Unit::ONE) {
            continue;
        }
        let joined = Header::parse(&format!("{} [{unit}]", header.text()));
        if header.unit().is_none() {
            *header = joined;
        } else if !header.has_unit_of(&joined) {
            let cause = format!("the unit \"{unit}\" differs from the one in the header");
            return Err(header.error(&grid.file, row.number, cause));
        }
    }
    Ok(true)
}

fn require_distinct(grid: &Grid, row: &Row, headers: &[Placed]) -> Result<()> {
    let mut seen = HashSet::new();
    for (_, header) in headers {
        let unit = header.unit().map(Unit::symbol).or(header.unit_text());
        if !seen.insert((key(header.name()), unit)) {
            return Err(header.error(&grid.file, row.number, "two columns have this name"));
        }
    }
    Ok(())
}

/// A last row that opens with "Total" or the like, where no other row does.
fn total_row<'a>(grid: &Grid, rows: &[&'a Row]) -> Option<&'a Row> {
    let is_total = |row: &Row| {
        let label = grid.filled(row).next().unwrap_or_default().trim_end_matches(':');
        ["total", "totals", "grand total", "sum"]
            .iter()
            .any(|word| label.eq_ignore_ascii_case(word))
    };
    let (last, others) = rows.split_last()?;
    (!others.is_empty() && is_total(last) && !others.iter().any(|row| is_total(row)))
        .then_some(last)
}

/// In delimited text, a cell too many shifts every value after it into the wrong column.
fn check_lengths(
    grid: &Grid,
    header_row: &Row,
    headers: &[Placed],
    rows: &[&Row],
) -> Result<Option<Note>> {
    if grid.file_kind == FileKind::Workbook {
        return Ok(None);
    }
    let width = header_row.cells.len();
    // Some programs end every row of data, but not the header, with a delimiter.
    let all_padded = rows.len() > 1
        && rows.iter().all(|row| row.cells.len() == width + 1 && grid.cell(row, width).is_empty());
    if let Some(row) = rows.iter().find(|row| !all_padded && row.cells.len() > width) {
        let cause = format!(
            "has {} cells, but the header has {width}; put quotation marks around any number or \
             text that holds the delimiter",
            row.cells.len()
        );
        return Err(Error::in_file(&grid.file, Some(row.number), cause));
    }
    let named = headers.last().map_or(0, |&(column, _)| column + 1);
    let mut short = rows.iter().filter(|row| row.cells.len() < named);
    let first = short.next().map(|row| SHORT_ROW.note().with("row", row.number));
    Ok(first.map(|note| note.with("count", 1 + short.count())))
}

fn unnamed_columns(grid: &Grid, headers: &[Placed], rows: &[&Row]) -> Vec<Note> {
    let widest = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    (0..widest)
        .filter(|column| headers.binary_search_by_key(column, |&(named, _)| named).is_err())
        .filter(|&column| rows.iter().any(|row| !grid.cell(row, column).is_empty()))
        .map(|column| UNNAMED_COLUMN.note().with("column", column + 1))
        .collect()
}

/// A cell merged down several rows holds for each of them.
fn fill_merged(grid: &Grid, headers: &[Placed], row_numbers: &[usize], cells: &mut [Span]) {
    for merge in &grid.merges {
        let column = headers.binary_search_by_key(&merge.column, |&(column, _)| column);
        let (Ok(column), Ok(first)) = (column, row_numbers.binary_search(merge.rows.start()))
        else {
            continue;
        };
        let value = cells[first * headers.len() + column];
        for row in
            (first + 1..row_numbers.len()).take_while(|&r| merge.rows.contains(&row_numbers[r]))
        {
            let cell = &mut cells[row * headers.len() + column];
            if value.is_empty() || !cell.is_empty() {
                break;
            }
            *cell = value;
        }
    }
}
