//! Results as aligned text, CSV or JSON.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::str::FromStr;

use unicode_width::UnicodeWidthStr;

use super::results::{Cell, Heading, Results};
use crate::io::table::looks_like_formula;
use crate::{Error, Result};

/// How results are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Format {
    /// Aligned columns with rounded numbers, for people.
    #[default]
    Table,
    /// Comma-separated values. Text that a spreadsheet would run as a formula gets a leading `'`,
    /// which [`Table`](crate::io::table::Table) takes off again.
    Csv,
    /// An array with one object for each row, keyed by the headers of the CSV.
    Json,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "table" => Ok(Self::Table),
            "csv" => Ok(Self::Csv),
            "json" => Ok(Self::Json),
            _ => Err(Error::invalid("format", "must be table, csv or json")),
        }
    }
}

/// Where some rows stand in a table that is too long to be held at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Part {
    /// Whether they open it.
    pub is_first: bool,
    /// Whether they close it.
    pub is_last: bool,
}

impl Part {
    const WHOLE: Self = Self { is_first: true, is_last: true };
}

/// `text` with a space for each control character, so that it cannot steer a terminal or turn the
/// rest of its line around.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if text.contains(steers) { text.replace(steers, " ").into() } else { text.into() }
}

/// The number of a terminal's cells that printable `text` fills.
fn display_width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}

/// How one column is shown to people.
pub(crate) struct Style<'a> {
    heading: &'a Heading,
    decimals: usize,
    /// Numbers are aligned to the right.
    pub(crate) is_numeric: bool,
}

impl Style<'_> {
    /// Appends `cell` to `out`.
    pub(crate) fn show(&self, cell: &Cell, out: &mut String) {
        // Writing to a string cannot fail.
        let _ = match cell {
            Cell::Empty => Ok(()),
            Cell::Text(text) => out.write_str(&printable(text)),
            Cell::Count(count) => write!(out, "{count}"),
            Cell::Flag(flag) => out.write_str(if *flag { "yes" } else { "no" }),
            Cell::Number(number) => match self.heading.shown(*number) {
                huge if huge.abs() >= 1e12 => write!(out, "{huge:.3e}"),
                tiny if self.decimals > 9 && tiny != 0.0 => write!(out, "{tiny:.3e}"),
                number => write_fixed(out, number, self.decimals),
            },
        };
    }
}

/// Several times faster than `{:.2}`, and never writes `-0.00`.
fn write_fixed(out: &mut String, number: f64, decimals: usize) -> std::fmt::Result {
    let decimals = decimals.min(9);
    let scale = 10u128.pow(decimals as u32);
    let units = (number.abs() * scale as f64).round() as u128;
    let sign = if number < 0.0 && units > 0 { "-" } else { "" };
    match decimals {
        0 => write!(out, "{sign}{units}"),
        _ => write!(out, "{sign}{}.{:0decimals$}", units / scale, units % scale),
    }
}

impl Results {
    /// Writes the table to `out`, which should be buffered.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write(&self, format: Format, out: impl Write) -> io::Result<()> {
        self.write_part(format, Part::WHOLE, out)
    }

    fn write_part(&self, format: Format, part: Part, out: impl Write) -> io::Result<()> {
        match format {
            Format::Table => self.write_aligned(out),
            Format::Csv => self.write_csv(part, out),
            Format::Json => self.write_json(part, out),
        }
    }

    /// The table as a string.
    pub fn render(&self, format: Format) -> String {
        self.render_part(format, Part::WHOLE)
    }

    /// These rows as one part of a longer table with the same headings, whose first part must
    /// have a row. Aligned text repeats the headings.
    pub fn render_part(&self, format: Format, part: Part) -> String {
        let mut bytes = Vec::new();
        // Writing to memory cannot fail.
        let _ = self.write_part(format, part, &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub(crate) fn styles(&self) -> Vec<Style<'_>> {
        let style = |(column, heading)| {
            let cells = || self.rows().map(move |row| &row[column]);
            let is_numeric = cells().any(|cell| matches!(cell, Cell::Number(_) | Cell::Count(_)));
            Style { heading, decimals: decimals_for(heading, cells()), is_numeric }
        };
        self.headings().iter().enumerate().map(style).collect()
    }

    fn write_aligned(&self, mut out: impl Write) -> io::Result<()> {
        /// One long remark must not push every row out.
        const WIDEST: usize = 60;
        let styles = self.styles();
        let labels: Vec<Cell> = self.headings().iter().map(|h| h.label().into()).collect();
        let (mut text, mut ends, mut widths) = (String::new(), vec![0], vec![0; styles.len()]);
        for row in std::iter::once(&labels[..]).chain(self.rows()) {
            for ((cell, style), width) in row.iter().zip(&styles).zip(&mut widths) {
                let start = text.len();
                style.show(cell, &mut text);
                *width = display_width(&text[start..]).min(WIDEST).max(*width);
                ends.push(text.len());
            }
        }
        let mut cells = ends.windows(2).map(|ends| &text[ends[0]..ends[1]]);
        let mut line = String::new();
        for row in 0..=self.rows().len() {
            line.clear();
            for ((style, width), cell) in styles.iter().zip(&widths).zip(&mut cells) {
                let padding = width.saturating_sub(display_width(cell));
                let before = if style.is_numeric { padding } else { 0 };
                line.extend(std::iter::repeat_n(' ', before));
                line.push_str(cell);
                line.extend(std::iter::repeat_n(' ', padding - before + 2));
            }
            writeln!(out, "{}", line.trim_end())?;
            if row == 0 {
                let rules: Vec<String> = widths.iter().map(|&width| "-".repeat(width)).collect();
                writeln!(out, "{}", rules.join("  "))?;
            }
        }
        out.flush()
    }

    fn write_csv(&self, part: Part, out: impl Write) -> io::Result<()> {
        // The plain conversion hides the kind of failure, and with it a closed pipe.
        let failure = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        };
        let mut writer = csv::Writer::from_writer(out);
        let labels: Vec<Cell> = self.headings().iter().map(|h| h.label().into()).collect();
        let mut field = Vec::new();
        for row in part.is_first.then_some(&labels[..]).into_iter().chain(self.rows()) {
            for (cell, heading) in row.iter().zip(self.headings()) {
                field.clear();
                match cell {
                    Cell::Empty => {}
                    Cell::Text(text) => {
                        let text = printable(text);
                        field.extend(looks_like_formula(&text).then_some(b'\''));
                        field.extend_from_slice(text.as_bytes());
                    }
                    cell => write_json_value(&mut field, cell, heading)?,
                }
                writer.write_field(&field).map_err(failure)?;
            }
            writer.write_record(None::<&[u8]>).map_err(failure)?;
        }
        writer.flush()
    }

    fn write_json(&self, part: Part, mut out: impl Write) -> io::Result<()> {
        let key = |heading: &Heading| {
            format!("{}: ", serde_json::Value::from(printable(&heading.label())))
        };
        let keys: Vec<String> = self.headings().iter().map(key).collect();
        out.write_all(if part.is_first { b"[" } else { b"" })?;
        for (index, row) in self.rows().enumerate() {
            out.write_all(if index == 0 && part.is_first { b"\n  {" } else { b",\n  {" })?;
            for (column, (cell, heading)) in row.iter().zip(self.headings()).enumerate() {
                out.write_all(if column == 0 { b"" } else { b", " })?;
                out.write_all(keys[column].as_bytes())?;
                write_json_value(&mut out, cell, heading)?;
            }
            out.write_all(b"}")?;
        }
        out.write_all(if part.is_last { b"\n]\n" } else { b"" })?;
        out.flush()
    }
}

fn write_json_value(out: impl Write, cell: &Cell, heading: &Heading) -> io::Result<()> {
    Ok(match cell {
        Cell::Empty => serde_json::to_writer(out, &()),
        Cell::Text(text) => serde_json::to_writer(out, &printable(text)),
        Cell::Count(count) => serde_json::to_writer(out, count),
        Cell::Flag(flag) => serde_json::to_writer(out, flag),
        Cell::Number(number) => match heading.stored(*number) {
            whole if whole.fract() == 0.0 && whole.abs() < 1e15 => {
                serde_json::to_writer(out, &(whole as i64))
            }
            number => serde_json::to_writer(out, &number),
        },
    }?)
}

/// Four significant digits in the middling value, less the zeros that every value would end in.
fn decimals_for<'a>(heading: &Heading, cells: impl Iterator<Item = &'a Cell>) -> usize {
    heading.decimals.unwrap_or_else(|| {
        let size = |cell: &Cell| match cell {
            Cell::Number(number) if *number != 0.0 => Some(heading.shown(*number).abs()),
            _ => None,
        };
        let mut sizes: Vec<f64> = cells.filter_map(size).collect();
        if sizes.is_empty() {
            return 0;
        }
        let middle = (sizes.len() - 1) / 2;
        let middling = *sizes.select_nth_unstable_by(middle, f64::total_cmp).1;
        let most = (3.0 - middling.log10().floor()).clamp(0.0, 10.0) as usize;
        let suffices = |&decimals: &usize| {
            let is_whole = |scaled: f64| (scaled - scaled.round()).abs() < 1e-9 * scaled;
            sizes.iter().all(|size| is_whole(size * 10f64.powi(decimals as i32)))
        };
        (0..most).find(suffices).unwrap_or(most)
    })
}
