//! GEF-CPT-Report: lines of `#KEYWORD = values` up to `#EOH`, then a record for each scan.

use super::located::{LocatedSounding, Setup, is_void_marker, named_after, number};
use crate::error::require_at_most;
use crate::note::NoteKind;
use crate::soil::cone::{ConeReading, FieldRecord, MAX_READINGS};
use crate::units::Unit;
use crate::{Error, Result};

const FEWER_SCANS: NoteKind = NoteKind::warning(
    "gef-fewer-scans",
    "the header announces {announced} records but the file holds {found}; it may be truncated",
);

/// The format's own limit.
const MAX_COLUMNS: usize = 250;
const MAX_HEADER_LINES: usize = 10_000;

/// What a column can hold, of the things that are read.
#[derive(Debug, Clone, Copy, PartialEq)]
enum GefQuantity {
    Penetration,
    CorrectedDepth,
    Qc,
    Qt,
    Fs,
    U2,
}

/// One value for each [`GefQuantity`].
type Scan = [Option<f64>; 6];

impl GefQuantity {
    /// The quantity of this number, with its name and the unit that the format prescribes.
    fn numbered(number: usize) -> Option<(Self, &'static str, Unit)> {
        Some(match number {
            1 => (Self::Penetration, "penetration length", Unit::M),
            2 => (Self::Qc, "qc", Unit::MPA),
            3 => (Self::Fs, "fs", Unit::MPA),
            6 => (Self::U2, "u2", Unit::MPA),
            11 => (Self::CorrectedDepth, "corrected depth", Unit::M),
            13 => (Self::Qt, "qt", Unit::MPA),
            _ => return None,
        })
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct GefColumn {
    holds: Option<(GefQuantity, &'static str, Unit)>,
    void: Option<f64>,
}

impl GefColumn {
    /// A long void such as 9999.99 may be rounded in the records.
    fn is_void(&self, value: f64) -> bool {
        let rounding = |void: f64| if void.abs() < 900.0 { 0.0 } else { 1e-4 * void.abs() };
        self.void.is_some_and(|void| (value - void).abs() <= rounding(void))
    }
}

#[derive(Debug, Default)]
struct GefHeader {
    columns: Vec<GefColumn>,
    column_separator: Option<char>,
    record_separator: Option<char>,
    has_text_column: bool,
    first_scan: Option<usize>,
    last_scan: Option<usize>,
    setup: Setup,
    lines: usize,
}

pub(super) fn read(file: &str, text: &str) -> Result<LocatedSounding> {
    let (header, data) = GefHeader::read(file, text)?;
    let scans = header.scans(file, data)?;
    let setup = header.setup.without_placeholders();
    let depths = depths(&scans, setup.pre_excavation.unwrap_or(0.0));
    let readings = scans.iter().zip(depths).filter_map(|(scan, depth)| {
        let value = |quantity| scan[quantity as usize];
        let reading = ConeReading::new(depth?).with_area_ratio(setup.area_ratio);
        let reading = reading.with_qc(value(GefQuantity::Qc)).with_qt(value(GefQuantity::Qt));
        Some(reading.with_fs(value(GefQuantity::Fs)).with_u2(value(GefQuantity::U2)))
    });
    let record = FieldRecord::new([readings.collect()]);
    let mut sounding = LocatedSounding::from_rig(file, named_after(file), record, setup)?;
    if let Some(announced) = header.announced().filter(|&announced| announced > scans.len()) {
        let note = FEWER_SCANS.note().with("announced", announced).with("found", scans.len());
        sounding.notes.push(note.about(file));
    }
    Ok(sounding)
}

/// The corrected depth of each scan, or else its penetration length with the last correction.
fn depths(scans: &[Scan], pre_excavation: f64) -> impl Iterator<Item = Option<f64>> {
    // Older files count both downward from zero.
    let lengths = |scan: &Scan| {
        [GefQuantity::Penetration, GefQuantity::CorrectedDepth]
            .map(|it| scan[it as usize].map(f64::abs))
    };
    // Some programs fill the corrected depth with zeros, or with levels.
    let deepest = scans.iter().rev().map(lengths).find_map(|[rods, depth]| rods.zip(depth));
    let is_a_depth = deepest.is_none_or(|(rods, depth)| {
        (0.8 * rods - 0.1..=1.01 * rods + pre_excavation + 0.1).contains(&depth)
    });
    let mut correction = 0.0;
    scans.iter().map(lengths).map(move |[rods, depth]| {
        let depth = depth.filter(|_| is_a_depth);
        correction = depth.zip(rods).map_or(correction, |(depth, rods)| depth - rods);
        depth.or(rods.map(|rods| (rods + correction).max(0.0)))
    })
}

impl GefHeader {
    /// The header, and the text after it.
    fn read<'a>(file: &str, text: &'a str) -> Result<(Self, &'a str)> {
        let (mut header, mut rest) = (Self::default(), text);
        loop {
            if rest.is_empty() || header.lines == MAX_HEADER_LINES {
                let cause = "the header has no end (#EOH); the file is truncated or damaged";
                return Err(Error::in_file(file, None, cause));
            }
            let (line, after) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
            rest = after.strip_prefix("\r\n").or(after.get(1..)).unwrap_or(after);
            header.lines += 1;
            let (keyword, values) = line.split_once('=').unwrap_or((line, ""));
            match keyword.trim().to_ascii_uppercase().as_str() {
                "#EOH" => break,
                _ if rest.is_empty() => {}
                keyword => header
                    .take(keyword, values.trim())
                    .map_err(|cause| Error::in_file(file, Some(header.lines), cause))?,
            }
        }
        let has =
            |wanted| header.columns.iter().any(|it| it.holds.is_some_and(|it| it.0 == wanted));
        let lacking = if !has(GefQuantity::Qc) && !has(GefQuantity::Qt) {
            "the cone resistance qc (quantity 2)"
        } else if !has(GefQuantity::Penetration) && !has(GefQuantity::CorrectedDepth) {
            "the penetration length (quantity 1)"
        } else {
            return Ok((header, rest));
        };
        Err(Error::in_file(file, None, format!("no #COLUMNINFO gives {lacking}")))
    }

    fn take(&mut self, keyword: &str, values: &str) -> Result<(), String> {
        let fields: Vec<&str> = values.split(',').map(str::trim).take(MAX_COLUMNS).collect();
        let whole = |index: usize| fields.get(index)?.parse::<usize>().ok();
        let value = |index: usize| number(fields.get(index)?).filter(|value| value.is_finite());
        match keyword {
            "#COLUMN" => _ = self.column(whole(0))?,
            "#COLUMNVOID" => self.column(whole(0))?.void = value(1),
            "#COLUMNINFO" => {
                // The label before the quantity's number may itself hold commas.
                let holds = (3..fields.len()).find_map(whole).and_then(GefQuantity::numbered);
                let is_new = |it: &(GefQuantity, _, _)| {
                    self.columns.iter().all(|known| known.holds.map(|it| it.0) != Some(it.0))
                };
                let with_unit = |(quantity, name, standard)| {
                    unit(fields[1], name, standard).map(|unit| (quantity, name, unit))
                };
                self.column(whole(0))?.holds = holds.filter(is_new).map(with_unit).transpose()?;
            }
            "#COLUMNSEPARATOR" => self.column_separator = values.chars().next(),
            "#RECORDSEPARATOR" => self.record_separator = values.chars().next(),
            "#COLUMNTEXT" => self.has_text_column = true,
            "#FIRSTSCAN" => self.first_scan = whole(0),
            "#LASTSCAN" => self.last_scan = whole(0),
            "#ZID" => self.setup.ground_level = value(1),
            "#MEASUREMENTVAR" if whole(0) == Some(3) => self.setup.area_ratio = value(1),
            "#MEASUREMENTVAR" if whole(0) == Some(13) && value(1) != Some(0.0) => {
                let unit = unit(fields.get(2).unwrap_or(&""), "pre-excavated depth", Unit::M)?;
                self.setup.pre_excavation = value(1).map(|depth| unit.to_api(depth));
            }
            "#REPORTCODE" | "#PROCEDURECODE" => {
                let code = fields[0].to_ascii_uppercase();
                if code.contains("BORE") || code.contains("DISS") {
                    return Err(format!("this is a {code:.40}, not a cone penetration test"));
                }
            }
            "#DATAFORMAT" if values.eq_ignore_ascii_case("binary") => {
                return Err("binary GEF is not read; export it as ASCII".into());
            }
            _ => {}
        }
        Ok(())
    }

    fn column(&mut self, number: Option<usize>) -> Result<&mut GefColumn, String> {
        let number = number.filter(|number| (1..=MAX_COLUMNS).contains(number));
        let number = number.ok_or(format!("a column's number must be 1 to {MAX_COLUMNS}"))?;
        self.columns.resize(self.columns.len().max(number), GefColumn::default());
        Ok(&mut self.columns[number - 1])
    }

    fn announced(&self) -> Option<usize> {
        Some(self.last_scan?.saturating_sub(self.first_scan.unwrap_or(1).saturating_sub(1)))
    }

    fn scans(&self, file: &str, data: &str) -> Result<Vec<Scan>> {
        let line_end = if data.contains('\n') { '\n' } else { '\r' };
        // A separator may be declared and not used.
        let used = |separator: Option<char>| separator.filter(|&it| data.contains(it));
        let column_separator = used(self.column_separator);
        let record_end = used(self.record_separator).filter(|&it| Some(it) != column_separator);
        let record_end = record_end.unwrap_or(line_end);
        let mut scans = Vec::with_capacity(self.announced().unwrap_or(0).min(MAX_READINGS));
        let (mut reached, mut usual_spare) = (0, None);
        for piece in data.split_inclusive(record_end) {
            reached += piece.len();
            let record = piece.trim_end_matches([record_end, '\u{1a}', '\0']).trim_ascii();
            if record.is_empty() || record.starts_with('#') {
                continue;
            }
            let fault = |cause: String| {
                let start = reached - piece.trim_ascii_start().len();
                let line = self.lines + 1 + data[..start].matches(line_end).count();
                Error::in_file(file, Some(line), cause)
            };
            let scan = match column_separator {
                Some(separator) => self.scan(record.split(separator)),
                None => self.scan(record.split_ascii_whitespace()),
            };
            let is_short = self.announced().is_some_and(|announced| announced > scans.len() + 1);
            if !piece.ends_with(record_end) && (scan.is_err() || is_short) {
                return Err(fault(
                    "the file ends in the middle of a record; it is truncated".into(),
                ));
            }
            let (scan, spare) = scan.map_err(fault)?;
            // Undeclared columns are in every record. A value too many in one has shifted the rest.
            let is_odd = spare >= self.columns.len() || spare != *usual_spare.get_or_insert(spare);
            if is_odd && !self.has_text_column {
                return Err(fault(
                    "the record has another number of values than the header".into(),
                ));
            }
            scans.push(scan);
            require_at_most("readings in one sounding", scans.len(), MAX_READINGS)
                .map_err(|cause| Error::in_file(file, None, cause))?;
        }
        match scans.is_empty() {
            true => {
                Err(Error::in_file(file, None, "no records follow the header; it is truncated"))
            }
            false => Ok(scans),
        }
    }

    /// A record's values, and how many numbers follow its last column.
    fn scan<'a>(&self, mut fields: impl Iterator<Item = &'a str>) -> Result<(Scan, usize), String> {
        let mut scan = Scan::default();
        let width = self.columns.len();
        for (index, column) in self.columns.iter().enumerate() {
            let short =
                || format!("the record has {index} values, but the header has {width} columns");
            let field = fields.next().ok_or_else(short)?;
            let Some((quantity, name, unit)) = column.holds else { continue };
            let Some(value) = number(field) else {
                match field.trim_ascii() {
                    "" | "-" => continue,
                    field => return Err(format!("{name}: \"{field:.40}\" is not a number")),
                }
            };
            let is_void = column.is_void(value) || value.is_nan() || is_void_marker(value);
            scan[quantity as usize] = (!is_void).then(|| unit.to_api(value));
        }
        Ok((scan, fields.filter_map(number).count()))
    }
}

/// The unit written as `MPa`, `MPa (megaPascal)` or `m-mv`, or the standard one if none is.
fn unit(written: &str, name: &str, standard: Unit) -> Result<Unit, String> {
    let symbol = written.trim_start_matches(['(', '[']).split(['(', ')', ']']).next().unwrap_or("");
    if matches!(symbol.trim(), "" | "-") {
        return Ok(standard);
    }
    // A superscript 2 in UTF-8 has been decoded as two letters.
    let whole = Unit::parse(&symbol.replace('Â', ""));
    let unit = whole.or_else(|| Unit::parse(symbol.split([' ', '-']).next()?));
    unit.filter(|unit| unit.dimension() == standard.dimension()).ok_or_else(|| {
        format!("\"{written:.40}\" is an unknown unit for {name}; GEF gives it in {standard}")
    })
}
