//! One sheet of an xlsx workbook to cells.

use std::fmt::Write;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Style, Xlsx};

use super::grid::{FileKind, Grid, MAX_COLUMNS, Merge};
use super::package::{Package, damaged};
use crate::note::NoteKind;
use crate::units::rounded;
use crate::{Error, Result};

const SHEET_CHOSEN: NoteKind = NoteKind::info(
    "sheet-chosen",
    "read sheet \"{sheet}\" of {all}; to read another, add #SHEET to the file's name",
);
const HIDDEN_ROWS: NoteKind = NoteKind::caution(
    "hidden-rows",
    "row {row} is hidden ({count} such in all), and was read like the others",
);

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Reads `sheet`, or else the first visible sheet that holds a table.
pub(super) fn read(file: &str, bytes: &[u8], sheet: Option<&str>) -> Result<Grid> {
    let package = Package::survey(file, bytes)?;
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(|cause| damaged(file, cause))?;
    let sheets = workbook.sheets_metadata().iter().filter(|candidate| {
        candidate.typ == SheetType::WorkSheet
            && (sheet.is_some() || candidate.visible == SheetVisible::Visible)
    });
    let names: Vec<String> = sheets.map(|sheet| sheet.name.clone()).collect();
    let listed = names.join(", ");
    if let Some(sheet) = sheet {
        let name = names.iter().find(|name| name.to_lowercase() == sheet.to_lowercase());
        let absent =
            || Error::in_file(file, None, format!("no such sheet; the sheets are {listed}"));
        return read_sheet(file, &mut workbook, &package, name.ok_or_else(absent)?);
    }
    let mut chosen: Option<(&String, Grid)> = None;
    for name in names.iter().take(20) {
        let grid = read_sheet(file, &mut workbook, &package, name)?;
        // A cover sheet has a few lines of text, one to a row.
        let is_table = grid.rows.iter().filter(|row| grid.filled(row).count() > 1).count() > 1;
        if is_table || chosen.as_ref().is_none_or(|(_, grid)| grid.rows.is_empty()) {
            chosen = Some((name, grid));
        }
        if is_table {
            break;
        }
    }
    let (name, mut grid) =
        chosen.ok_or_else(|| Error::in_file(file, None, "has no visible sheet"))?;
    if names.len() > 1 {
        grid.notes.push(SHEET_CHOSEN.note().with("sheet", name).with("all", listed).about(file));
    }
    Ok(grid)
}

/// Streams the cells, so that one far from the others costs no memory.
fn read_sheet(
    file: &str,
    workbook: &mut Workbook<'_>,
    package: &Package,
    name: &str,
) -> Result<Grid> {
    let markup = package.markup_of(name);
    if markup.has_formulas {
        require_calculated(file, workbook, package, name)?;
    }
    let mut grid = Grid::new(file, FileKind::Workbook);
    let mut cells = workbook.worksheet_cells_reader(name).map_err(|cause| damaged(file, cause))?;
    let percent: Vec<bool> = cells.styles().iter().map(shows_percent).collect();
    let (mut number, mut text) = (0, String::new());
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(|e| damaged(file, e))? {
        let (row, column) = cell.get_position();
        let (row, column) = (row as usize + 1, column as usize);
        let shown = shown(cell.get_value(), percent.get(style) == Some(&true), &mut text);
        if shown.is_empty() {
            continue;
        }
        if row > number {
            grid.end_row(number)?;
            number = row;
        }
        if row < number || column < grid.open_cells() {
            return Err(damaged(file, "its cells are out of order"));
        }
        for _ in grid.open_cells()..column.min(MAX_COLUMNS) {
            grid.push(number, "")?;
        }
        match cell.get_value() {
            DataRef::Float(_) | DataRef::Int(_) => grid.push_number(number, shown)?,
            _ => grid.push(number, shown)?,
        }
    }
    grid.end_row(number)?;
    drop(cells);
    let is_filled =
        |hidden: &&usize| grid.rows.binary_search_by_key(*hidden, |row| row.number).is_ok();
    let hidden: Vec<&usize> = markup.hidden_rows.iter().filter(is_filled).collect();
    let note = hidden.first().map(|&&row| HIDDEN_ROWS.note().with("row", row));
    grid.notes.extend(note.map(|note| note.with("count", hidden.len()).about(file)));
    let widest = grid.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    if grid.cells.len() < widest * grid.rows.len() || grid.cells.iter().any(|c| c.is_empty()) {
        let merged = workbook.merge_cells_by_sheet_name(name).map_err(|e| damaged(file, e))?;
        grid.merges.extend(merged.iter().filter(|area| area.start.1 == area.end.1).map(|area| {
            let rows = area.start.0 as usize + 1..=area.end.0 as usize + 1;
            Merge { column: area.start.1 as usize, rows }
        }));
    }
    Ok(grid)
}

/// A script that writes a formula gives it no value, or zero, and either would pass for a result.
fn require_calculated(
    file: &str,
    workbook: &mut Workbook<'_>,
    package: &Package,
    name: &str,
) -> Result<()> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(|cause| damaged(file, cause))?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(|e| damaged(file, e))? {
        let is_placeholder = package.awaits_calculation && cell.value == DataRef::Float(0.0);
        if cell.formula.is_some() && (is_placeholder || cell.value == DataRef::Empty) {
            let (row, column) = (cell.pos.0 as usize + 1, cell.pos.1 as usize + 1);
            let cause = format!(
                "the formula in column {column} has no saved value; open the workbook, recalculate \
                 it and save it again"
            );
            return Err(Error::in_file(file, Some(row), cause));
        }
    }
    Ok(())
}

/// Whether 0.65 is shown as 65%. In a format's code (ECMA-376, 18.8.31), a sign that is quoted,
/// bracketed, escaped or used as padding is only decoration.
fn shows_percent(style: &Style) -> bool {
    let Some(format) = &style.number_format else { return false };
    let mut code = format.format_code.chars();
    while let Some(letter) = code.next() {
        match letter {
            '%' => return true,
            '\\' | '_' | '*' => code.next(),
            '"' => code.find(|&it| it == '"'),
            '[' => code.find(|&it| it == ']'),
            _ => None,
        };
    }
    matches!(format.format_id, Some(9 | 10))
}

/// A cell as text. A date never becomes a number, because it is often a mistyped one.
fn shown<'a>(value: &'a DataRef<'_>, percent: bool, text: &'a mut String) -> &'a str {
    text.clear();
    // Writing to a string cannot fail.
    let _ = match value {
        DataRef::Empty => Ok(()),
        DataRef::SharedString(text) => return text,
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            return text;
        }
        DataRef::Float(number) if percent => write!(text, "{}%", rounded(number * 100.0, 14)),
        DataRef::Float(number) => write!(text, "{number}"),
        DataRef::Int(number) => write!(text, "{number}"),
        DataRef::Bool(truth) => write!(text, "{truth}"),
        DataRef::Error(error) => write!(text, "{error}"),
        DataRef::DateTime(date) if (0.0..3e6).contains(&date.as_f64()) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            write!(text, "{year}-{month:02}-{day:02}")
        }
        DataRef::DateTime(_) => write!(text, "#DATE"),
    };
    text
}
