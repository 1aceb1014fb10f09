//! The rows of the groups that matter, sorted by hole.

use std::collections::HashMap;
use std::rc::Rc;

use csv::StringRecord;

use crate::error::require_at_most;
use crate::units::Unit;
use crate::{Error, Result};

const MAX_ROWS: usize = 500_000;
const MAX_ROWS_OF_A_HOLE: usize = 5_000;
const MAX_LINE_BYTES: usize = 1 << 20;

/// The headings that are read, each with the unit that the AGS4 dictionary gives it, if any.
const HEADINGS: [(&str, &[(&str, &str)]); 13] = [
    ("ABBR", &[("ABBR_HDNG", ""), ("ABBR_CODE", ""), ("ABBR_DESC", "")]),
    ("LOCA", &[("LOCA_GL", "m"), ("LOCA_FDEP", "m")]),
    ("HORN", &[("HORN_INCL", "")]),
    (
        "GEOL",
        &[
            ("GEOL_TOP", "m"),
            ("GEOL_BASE", "m"),
            ("GEOL_DESC", ""),
            ("GEOL_LEG", ""),
            ("GEOL_GEOL", ""),
        ],
    ),
    (
        "ISPT",
        &[
            ("ISPT_TOP", "m"),
            ("ISPT_NVAL", ""),
            ("ISPT_REP", ""),
            ("ISPT_SEAT", ""),
            ("ISPT_MAIN", ""),
            ("ISPT_NPEN", "mm"),
            ("ISPT_ERAT", ""),
            ("ISPT_WAT", "m"),
            ("ISPT_REM", ""),
            ("ISPT_INC1", ""),
            ("ISPT_INC2", ""),
            ("ISPT_INC3", ""),
            ("ISPT_INC4", ""),
            ("ISPT_INC5", ""),
            ("ISPT_INC6", ""),
        ],
    ),
    ("IVAN", &[("IVAN_DPTH", "m"), ("IVAN_IVAN", "kPa")]),
    ("TRIT", &[("SAMP_TOP", "m"), ("SPEC_DPTH", "m"), ("TRIT_CU", "kPa"), ("TRIT_BDEN", "Mg/m3")]),
    ("LVAN", &[("SAMP_TOP", "m"), ("SPEC_DPTH", "m"), ("LVAN_VNPK", "kPa")]),
    ("LDEN", &[("SAMP_TOP", "m"), ("SPEC_DPTH", "m"), ("LDEN_BDEN", "Mg/m3")]),
    ("CONG", &[("SAMP_TOP", "m"), ("SPEC_DPTH", "m"), ("CONG_BDEN", "Mg/m3")]),
    ("WSTG", &[("WSTG_DPTH", "m")]),
    ("WSTD", &[("WSTD_POST", "m")]),
    ("MOND", &[("MOND_TYPE", ""), ("MOND_RDNG", ""), ("MOND_UNIT", "")]),
];

/// A group as one file lays it out.
#[derive(Debug, Clone)]
struct Layout {
    group: &'static str,
    headings: &'static [(&'static str, &'static str)],
    /// The field of each of those headings, and of `LOCA_ID`.
    fields: Vec<Option<usize>>,
    hole_field: Option<usize>,
    width: usize,
    /// As the UNIT row has them.
    units: Vec<String>,
}

/// One DATA row, cut down to the headings that are read.
#[derive(Debug)]
pub(super) struct Row {
    layout: Rc<Layout>,
    cells: StringRecord,
    pub line: usize,
}

impl Row {
    fn position(&self, heading: &str) -> Option<usize> {
        self.layout.headings.iter().position(|(name, _)| *name == heading)
    }

    pub fn text(&self, heading: &str) -> &str {
        self.position(heading).and_then(|position| self.cells.get(position)).unwrap_or_default()
    }

    /// A strength written as `>130` is at least that.
    pub fn number(&self, heading: &str) -> Option<f64> {
        let text = self.text(heading).trim_start_matches('>').trim_end_matches(['+', '%']);
        text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// A number in the API's unit; `None` also if the file's unit is not one for this heading.
    pub fn measure(&self, heading: &str) -> Option<f64> {
        Some(self.layout.unit(self.position(heading)?)?.to_api(self.number(heading)?))
    }
}

impl Layout {
    fn of(name: &str) -> Option<Self> {
        let &(group, headings) =
            HEADINGS.iter().find(|(group, _)| group.eq_ignore_ascii_case(name))?;
        Some(Self {
            group,
            headings,
            fields: Vec::new(),
            hole_field: None,
            width: 0,
            units: Vec::new(),
        })
    }

    fn place(&mut self, record: &StringRecord) {
        let field =
            |heading: &str| record.iter().position(|name| name.eq_ignore_ascii_case(heading));
        self.fields = self.headings.iter().map(|(heading, _)| field(heading)).collect();
        self.hole_field = field("LOCA_ID");
        self.width = record.len() - record.iter().rev().take_while(|name| name.is_empty()).count();
    }

    fn unit(&self, position: usize) -> Option<Unit> {
        let standard = Unit::parse(self.headings[position].1)?;
        match self.units.get(position).filter(|written| !written.is_empty()) {
            Some(written) => {
                Unit::parse(written).filter(|it| it.dimension() == standard.dimension())
            }
            None => Some(standard),
        }
    }

    fn pick(&self, record: &StringRecord) -> StringRecord {
        self.fields
            .iter()
            .map(|field| field.and_then(|it| record.get(it)).unwrap_or_default())
            .collect()
    }

    /// A note for each heading of `row` that has a number but no usable unit.
    fn unit_notes(&self, row: &Row) -> impl Iterator<Item = String> {
        self.headings.iter().enumerate().filter_map(|(position, (heading, standard))| {
            let written = self.units.get(position).map_or("", String::as_str);
            if standard.is_empty() || (!written.is_empty() && self.unit(position).is_some()) {
                return None;
            }
            row.number(heading).map(|_| match written {
                "" => format!("{heading} has no unit; the AGS4 dictionary's {standard} is used"),
                _ => format!(
                    "{heading} is in \"{written:.20}\", which is no unit for it; it is not read"
                ),
            })
        })
    }
}

/// Everything read for one hole.
#[derive(Debug)]
pub(super) struct Records {
    pub name: String,
    rows: Vec<Row>,
    /// Why the rows cannot be trusted.
    pub fault: Option<String>,
}

impl Records {
    pub fn rows(&self, group: &str) -> impl Iterator<Item = &Row> {
        self.rows.iter().filter(move |row| row.layout.group == group)
    }
}

#[derive(Debug, Default)]
pub(super) struct Groups {
    pub holes: Vec<Records>,
    pub notes: Vec<String>,
    positions: HashMap<String, usize>,
    /// The meaning of each code, by heading and code.
    abbreviations: HashMap<(String, String), String>,
}

impl Groups {
    pub fn read(file: &str, text: &str) -> Result<Self> {
        let longest = text.split(['\r', '\n']).map(str::len).max().unwrap_or(0);
        require_at_most("bytes in a line", longest, MAX_LINE_BYTES)
            .map_err(|it| Error::in_file(file, None, it))?;
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(text.as_bytes());

        let (mut groups, mut record) = (Self::default(), StringRecord::new());
        let (mut layout, mut rows, mut any_group) = (None::<Rc<Layout>>, 0, false);
        let mut lines = Lines::default();
        while reader.read_record(&mut record).map_err(|fault| Error::in_file(file, None, fault))? {
            let line = lines.at(text, record.position().map_or(0, |it| it.byte() as usize));
            match (record[0].to_uppercase().as_str(), &mut layout) {
                ("GROUP", _) => {
                    layout = Layout::of(record.get(1).unwrap_or_default()).map(Rc::new);
                    any_group = true;
                }
                ("HEADING", Some(layout)) => Rc::make_mut(layout).place(&record),
                ("UNIT", Some(layout)) => {
                    Rc::make_mut(layout).units =
                        layout.pick(&record).iter().map(String::from).collect();
                }
                ("DATA", Some(layout)) => {
                    rows += 1;
                    require_at_most("rows of geology and tests", rows, MAX_ROWS)
                        .map_err(|fault| Error::in_file(file, Some(line), fault))?;
                    groups.add(file, layout, &record, line)?;
                }
                ("TYPE" | "", _) | (_, None) => {}
                _ => groups.note(format!("{file}, row {line}: is no AGS4 row and was skipped")),
            }
        }
        if !any_group {
            return Err(Error::in_file(file, None, "has no GROUP row, so it is not AGS4"));
        }
        Ok(groups)
    }

    /// What the file's ABBR group says that a code means.
    pub fn meaning(&self, heading: &str, code: &str) -> Option<&str> {
        self.abbreviations.get(&(heading.into(), code.into())).map(String::as_str)
    }

    fn note(&mut self, note: String) {
        const MOST: usize = 200;
        if self.notes.len() < MOST && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn add(
        &mut self,
        file: &str,
        layout: &Rc<Layout>,
        record: &StringRecord,
        line: usize,
    ) -> Result<()> {
        let row = Row { layout: Rc::clone(layout), cells: layout.pick(record), line };
        if layout.group == "ABBR" {
            let key = (row.text("ABBR_HDNG").into(), row.text("ABBR_CODE").into());
            self.abbreviations.insert(key, row.text("ABBR_DESC").into());
            return Ok(());
        }
        let field = layout.hole_field.ok_or_else(|| {
            Error::in_file(
                file,
                Some(line),
                format!("group {} has no heading LOCA_ID", layout.group),
            )
        })?;
        let Some(name) = record.get(field).filter(|name| !name.is_empty()) else {
            self.note(format!("{file}, row {line}: names no hole and was skipped"));
            return Ok(());
        };
        layout.unit_notes(&row).for_each(|note| self.note(format!("{file}: {note}")));

        let position = *self.positions.entry(name.into()).or_insert(self.holes.len());
        if position == self.holes.len() {
            self.holes.push(Records { name: name.into(), rows: Vec::new(), fault: None });
        }
        // A stray quote or comma moves every later field under the wrong heading.
        if record.len() < layout.width || record.iter().skip(layout.width).any(|it| !it.is_empty())
        {
            let fault =
                format!("row {line} has {} fields under {} headings", record.len(), layout.width);
            match layout.group {
                "GEOL" | "ISPT" => self.holes[position].fault = Some(fault),
                _ => self.note(format!("{file}: {fault} and was skipped")),
            }
        } else if layout.group != "MOND" || row.text("MOND_TYPE") == "WDEP" {
            let hole = &mut self.holes[position];
            match require_at_most("rows in one hole", hole.rows.len() + 1, MAX_ROWS_OF_A_HOLE) {
                Ok(()) => hole.rows.push(row),
                // A logger's readings of the water can run to thousands, and change no result.
                Err(_) if layout.group == "MOND" => {}
                Err(fault) => hole.fault = Some(fault.to_string()),
            }
        }
        Ok(())
    }
}

/// Line numbers as an editor shows them. The tokenizer's own fall behind after CRLF and blank lines.
#[derive(Default)]
struct Lines {
    offset: usize,
    breaks: usize,
}

impl Lines {
    fn at(&mut self, text: &str, offset: usize) -> usize {
        let bytes = text.as_bytes();
        let start =
            offset + bytes[offset..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        self.breaks += bytes[self.offset..start].iter().filter(|&&byte| byte == b'\n').count();
        self.offset = start;
        self.breaks + 1
    }
}
