//! The Pile summaries table: load-test records without a soil profile.

use super::columns::plain;
use crate::Result;
use crate::io::table::{Table, Text};
use crate::note::Note;
use crate::pile::Material;
use crate::pile::learned::PileSummary;
use crate::units::Dimension;

const COLUMNS: [&str; 8] =
    ["material", "open ended", "area", "perimeter", "length", "soil", "mean n", "capacity"];

/// `others` are further columns that draw no warning.
pub(super) fn read_summaries(
    table: &Table,
    others: &[&str],
    notes: &mut Vec<Note>,
) -> Result<Vec<PileSummary>> {
    let (material, open) = (table.required_text("material")?, table.required_text("open ended")?);
    let soil = table.required_text("soil")?;
    let area = table.required_quantity("area", Dimension::Area)?;
    let perimeter = table.required_quantity("perimeter", Dimension::Length)?;
    let length = table.required_quantity("length", Dimension::Length)?;
    let mean_n = table.required_quantity("mean n", Dimension::Count)?;
    notes.extend(table.unknown_columns(&[&COLUMNS, others].concat()));

    let materials = Material::ALL.map(|material| (material.name(), material));
    let answers = [
        ("yes", true),
        ("no", false),
        ("true", true),
        ("false", false),
        ("y", true),
        ("n", false),
        ("1", true),
        ("0", false),
    ];
    let soils = [("sand", 0.0), ("mixed", 0.5), ("clay", 1.0)];
    let read = |row| {
        let material = choice(table, row, ("material", material), &materials)?;
        let (open, clay) = (
            choice(table, row, ("open ended", open), &answers)?,
            choice(table, row, ("soil", soil), &soils)?,
        );
        PileSummary::new(
            material,
            perimeter.require(row)?,
            area.require(row)?,
            length.require(row)?,
            mean_n.require(row)?,
        )
        .and_then(|pile| pile.open_ended(open).clay_share(clay))
        .map_err(|error| table.locate_at(row, error))
    };
    (0..table.rows()).map(read).collect()
}

fn choice<T: Copy>(
    table: &Table,
    row: usize,
    (name, column): (&str, Text<'_>),
    choices: &[(&str, T)],
) -> Result<T> {
    let word = plain(column.require(row)?);
    choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1).ok_or_else(|| {
        let words: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
        table.error(Some(row), Some(name), format!("\"{word}\" is not one of {}", words.join(", ")))
    })
}
