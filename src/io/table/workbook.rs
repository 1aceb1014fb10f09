//! One sheet of an xlsx workbook to cells.

use std::fmt::Write;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Style, Xlsx};

use super::grid::{Grid, MAX_COLUMNS, Merge, Origin};
use crate::note::NoteKind;
use crate::units::rounded;
use crate::{Error, Result};

const MAX_UNPACKED_MEGABYTES: u64 = 320;
/// Shared text and styles are held in memory whole, at many times their size in the file.
const MAX_PART_MEGABYTES: [(&str, u64); 4] =
    [("sharedstrings.xml", 48), ("styles.xml", 4), ("workbook.xml", 4), (".rels", 4)];

const SHEET_CHOSEN: NoteKind = NoteKind::info(
    "sheet-chosen",
    "read sheet \"{sheet}\" of {all}; to read another, add #SHEET to the file's name",
);

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Reads `sheet`, or else the first visible sheet that holds a table.
pub(super) fn read(file: &str, bytes: &[u8], sheet: Option<&str>) -> Result<Grid> {
    require_modest(file, bytes)?;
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
        return read_sheet(file, &mut workbook, name.ok_or_else(absent)?);
    }
    let mut chosen: Option<(&String, Grid)> = None;
    for name in names.iter().take(20) {
        let grid = read_sheet(file, &mut workbook, name)?;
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

fn damaged(file: &str, cause: impl std::fmt::Display) -> Error {
    Error::in_file(file, None, format!("cannot be read as an xlsx workbook: {cause}"))
}

/// Unpacks every part into nothing, because the sizes that an archive states can be false.
fn require_modest(file: &str, bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|e| damaged(file, e))?;
    let mut left = MAX_UNPACKED_MEGABYTES << 20;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|cause| damaged(file, cause))?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let (what, megabytes) = (MAX_PART_MEGABYTES.into_iter())
            .find(|&(ending, megabytes)| name.ends_with(ending) && megabytes << 20 < left)
            .unwrap_or(("the workbook", MAX_UNPACKED_MEGABYTES));
        let limit = left.min(megabytes << 20);
        let size = match part.size() {
            stated if stated > limit => stated,
            _ => io::copy(&mut part.take(limit + 1), &mut io::sink())
                .map_err(|cause| damaged(file, cause))?,
        };
        if size > limit {
            let cause = format!("{what} unpacks to more than {megabytes} MB, which is the limit");
            return Err(Error::in_file(file, None, cause));
        }
        left -= size;
    }
    Ok(())
}

/// Streams the cells, so that one far from the others costs no memory.
fn read_sheet(file: &str, workbook: &mut Workbook<'_>, name: &str) -> Result<Grid> {
    let mut grid = Grid::new(file, Origin::Workbook);
    let mut cells = workbook.worksheet_cells_reader(name).map_err(|cause| damaged(file, cause))?;
    let percent: Vec<bool> = cells.styles().iter().map(shows_percent).collect();
    let (mut number, mut text, mut has_blanks) = (0, String::new(), false);
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(|e| damaged(file, e))? {
        let (row, column) = cell.get_position();
        let (row, column) = (row as usize + 1, column as usize);
        has_blanks |= *cell.get_value() == DataRef::Empty;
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
        grid.push(number, shown)?;
    }
    grid.end_row(number)?;
    drop(cells);
    if has_blanks {
        require_calculated(file, workbook, name)?;
    }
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

/// A formula that a script wrote has no value yet, and would pass for an empty cell.
fn require_calculated(file: &str, workbook: &mut Workbook<'_>, name: &str) -> Result<()> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(|cause| damaged(file, cause))?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(|e| damaged(file, e))? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            let cause = "a formula has no saved value; open the workbook and save it again";
            return Err(Error::in_file(file, Some(cell.pos.0 as usize + 1), cause));
        }
    }
    Ok(())
}

/// Whether 0.65 is shown as 65%. A quoted or escaped sign is only decoration.
fn shows_percent(style: &Style) -> bool {
    style.number_format.as_ref().is_some_and(|format| {
        let mut unquoted = format.format_code.split('"').step_by(2);
        matches!(format.format_id, Some(9 | 10))
            || unquoted.any(|code| code.replace("\\%", "").contains('%'))
    })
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
