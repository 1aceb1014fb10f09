//! The rows of an AGS4 file's groups, sorted by hole.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use crate::error::require_at_most;
use crate::note::{Note, NoteKind};
use crate::units::Unit;
use crate::{Error, Result};

const MAX_ROWS: usize = 1_000_000;
const MAX_LINE_BYTES: usize = 1 << 20;

const DESCRIPTORS: [&str; 5] = ["GROUP", "HEADING", "UNIT", "TYPE", "DATA"];

const NOT_A_ROW: NoteKind =
    NoteKind::warning("not-an-ags-row", "row {row} is no AGS4 row of a named hole and was skipped");
const MISSHAPEN: NoteKind = NoteKind::warning(
    "misshapen-row",
    "row {row}, in {group}, has {fields} fields under {headings} headings and was skipped",
);
const NO_UNIT: NoteKind =
    NoteKind::caution("no-ags-unit", "{heading} has no unit; the AGS4 dictionary's {unit} is used");

/// A group, and its headings that are read, each with its unit in the AGS4 dictionary, if any.
pub(super) type Wanted = (&'static str, &'static [(&'static str, &'static str)]);

/// A group as one file lays it out.
#[derive(Debug, Clone)]
struct GroupLayout {
    wanted: Wanted,
    /// The field of each wanted heading.
    fields: Vec<Option<usize>>,
    hole_field: Option<usize>,
    width: usize,
    /// The unit of each wanted heading; `None` until the file gives one or a value needs one.
    units: Vec<Option<Result<Unit, String>>>,
}

/// One DATA row, cut down to the wanted headings.
#[derive(Debug)]
pub(super) struct Row<'a> {
    layout: Rc<GroupLayout>,
    cells: Vec<Cow<'a, str>>,
    pub line: usize,
}

impl Row<'_> {
    fn position(&self, heading: &str) -> Option<usize> {
        self.layout.wanted.1.iter().position(|(name, _)| *name == heading)
    }

    pub(super) fn text(&self, heading: &str) -> &str {
        self.position(heading).map_or("", |position| &self.cells[position])
    }

    /// A bound such as `>130` or `<10` is taken at its number.
    pub(super) fn number(&self, heading: &str) -> Option<f64> {
        let text = self.text(heading).trim_start_matches(['>', '<', '=', '≤', '≥', ' ']);
        let text = text.trim_end_matches(['+', '%', ' ']);
        let number = text.parse().or_else(|_| text.replace(',', ".").parse());
        number.ok().filter(|number: &f64| number.is_finite())
    }

    /// A number in the API's unit.
    pub(super) fn measure(&self, heading: &str) -> Option<f64> {
        let unit = self.layout.units[self.position(heading)?].as_ref()?.as_ref().ok()?;
        Some(unit.to_api(self.number(heading)?))
    }
}

/// Everything read for one hole.
#[derive(Debug)]
pub(super) struct HoleRows<'a> {
    pub name: String,
    groups: BTreeMap<&'static str, Vec<Row<'a>>>,
    /// The groups that lost a row, each with the note that says so.
    pub torn: Vec<(&'static str, Note)>,
}

impl<'a> HoleRows<'a> {
    pub(super) fn rows(&self, group: &str) -> impl Iterator<Item = &Row<'a>> + use<'_, 'a> {
        self.groups.get(group).into_iter().flatten()
    }
}

#[derive(Debug, Default)]
pub(super) struct AgsFile<'a> {
    pub holes: Vec<HoleRows<'a>>,
    /// The rows of the ABBR group, which belong to no hole.
    pub abbreviations: Vec<Row<'a>>,
    pub notes: Vec<Note>,
    positions: HashMap<String, usize>,
}

impl<'a> AgsFile<'a> {
    pub(super) fn read(file: &str, text: &'a str, wanted: &[Wanted]) -> Result<Self> {
        let (mut groups, mut layout) = (Self::default(), None::<Rc<GroupLayout>>);
        let (mut rows, mut any_group) = (0, false);
        for (line, record) in records(text) {
            let here = |fault: Error| Error::in_file(file, Some(line), fault);
            require_at_most("bytes in a row", record.len(), MAX_LINE_BYTES).map_err(here)?;
            match (descriptor(record), &mut layout) {
                (Some("GROUP"), _) => {
                    let name = fields(record).into_iter().nth(1).unwrap_or_default();
                    let known = wanted.iter().find(|(group, _)| group.eq_ignore_ascii_case(&name));
                    (layout, any_group) = (known.map(|&it| Rc::new(GroupLayout::of(it))), true);
                }
                (Some("HEADING"), Some(it)) => {
                    Rc::make_mut(it).place(&fields(record)).map_err(here)?
                }
                (Some("UNIT"), Some(it)) => Rc::make_mut(it).set_units(&fields(record)),
                (Some("DATA"), Some(layout)) => {
                    rows += 1;
                    require_at_most("rows of geology and tests", rows, MAX_ROWS).map_err(here)?;
                    groups.add(layout, fields(record), line).map_err(here)?;
                }
                (None, Some(_)) => groups.notes.push(NOT_A_ROW.note().with("row", line)),
                _ => {}
            }
            require_at_most("faulty rows", groups.notes.len(), 1000).map_err(here)?;
        }
        if !any_group {
            let cause = "has no GROUP row with its fields parted by commas, so it is not AGS4";
            return Err(Error::in_file(file, None, cause));
        }
        groups.notes = groups.notes.into_iter().map(|note| note.about(file)).collect();
        Ok(groups)
    }

    fn add(
        &mut self,
        layout: &mut Rc<GroupLayout>,
        mut fields: Vec<Cow<'a, str>>,
        line: usize,
    ) -> Result<()> {
        let (group, width) = (layout.wanted.0, layout.width);
        let hole =
            match layout.hole_field.map(|field| fields.get(field).filter(|it| !it.is_empty())) {
                _ if group == "ABBR" => None,
                Some(Some(name)) => Some(self.position(name)),
                Some(None) => {
                    self.notes.push(NOT_A_ROW.note().with("row", line));
                    return Ok(());
                }
                None => return Err(Error::invalid(group, "has no HEADING row with LOCA_ID")),
            };
        // A stray quote or comma moves every later field under the wrong heading.
        if fields.len() < width || fields[width..].iter().any(|field| !field.is_empty()) {
            let note = MISSHAPEN.note().with("row", line).with("group", group);
            let note = note.with("fields", fields.len()).with("headings", width);
            match hole {
                Some(hole) => self.holes[hole].torn.push((group, note)),
                None => self.notes.push(note),
            }
            return Ok(());
        }
        let pick = |field: &Option<usize>| field.map(|it| std::mem::take(&mut fields[it]));
        let cells: Vec<_> = layout.fields.iter().map(pick).map(Option::unwrap_or_default).collect();
        for (position, cell) in cells.iter().enumerate() {
            let (heading, standard) = layout.wanted.1[position];
            match &layout.units[position] {
                _ if standard.is_empty() || !cell.contains(|it: char| it.is_ascii_digit()) => {}
                Some(Ok(_)) => {}
                Some(Err(written)) => {
                    let cause =
                        format!("is in \"{written:.20}\", which is no unit like {standard}");
                    return Err(Error::invalid(heading, cause));
                }
                None => {
                    Rc::make_mut(layout).units[position] = Unit::parse(standard).map(Ok);
                    self.notes.push(NO_UNIT.note().with("heading", heading).with("unit", standard));
                }
            }
        }
        let row = Row { layout: Rc::clone(layout), cells, line };
        hole.map_or(&mut self.abbreviations, |hole| {
            self.holes[hole].groups.entry(group).or_default()
        })
        .push(row);
        Ok(())
    }

    fn position(&mut self, name: &str) -> usize {
        if !self.positions.contains_key(name) {
            self.positions.insert(name.into(), self.holes.len());
            self.holes.push(HoleRows {
                name: name.into(),
                groups: BTreeMap::new(),
                torn: Vec::new(),
            });
        }
        self.positions[name]
    }
}

impl GroupLayout {
    fn of(wanted: Wanted) -> Self {
        let count = wanted.1.len();
        Self {
            wanted,
            fields: vec![None; count],
            hole_field: None,
            width: 0,
            units: vec![None; count],
        }
    }

    fn place(&mut self, headings: &[Cow<str>]) -> Result<()> {
        let field = |heading: &str| {
            let mut fields =
                (0..headings.len()).filter(|&at| headings[at].eq_ignore_ascii_case(heading));
            match (fields.next(), fields.next()) {
                (_, Some(_)) => Err(Error::invalid(heading, "heads two columns; keep one")),
                (first, None) => Ok(first),
            }
        };
        self.fields =
            self.wanted.1.iter().map(|(heading, _)| field(heading)).collect::<Result<_>>()?;
        self.hole_field = field("LOCA_ID")?;
        self.width = headings.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        Ok(())
    }

    fn set_units(&mut self, written: &[Cow<str>]) {
        let unit = |(field, (_, standard)): (&Option<usize>, &(&str, &str))| {
            let written = written.get((*field)?).filter(|written| !written.is_empty())?;
            // A level's unit may name its datum, as in "mAOD".
            let unit =
                Unit::parse(written.trim_end_matches(['A', 'O', 'D'])).or(Unit::parse(written));
            let dimension = Unit::parse(standard)?.dimension();
            Some(unit.filter(|it| it.dimension() == dimension).ok_or_else(|| written.to_string()))
        };
        self.units = self.fields.iter().zip(self.wanted.1).map(unit).collect();
    }
}

/// The word that opens a row.
pub(super) fn descriptor(line: &str) -> Option<&'static str> {
    let word = line.split_once(',')?.0.trim_matches(['"', ' ', '\t', '\u{feff}']);
    DESCRIPTORS.into_iter().find(|descriptor| descriptor.eq_ignore_ascii_case(word))
}

/// Each row with the number of its line. A line break may lie within quotes, but a line that opens
/// with a descriptor always starts a row, so a stray quote swallows nothing.
fn records(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let (mut lines, mut end) = (text.split_inclusive(line_end).zip(1..).peekable(), 0);
    let is_odd = |line: &str| line.bytes().filter(|&byte| byte == b'"').count() % 2 == 1;
    let records = std::iter::from_fn(move || {
        let ((first, number), start) = (lines.next()?, end);
        end += first.len();
        let mut is_open = is_odd(first);
        while let Some((more, _)) = lines.next_if(|(next, _)| is_open && descriptor(next).is_none())
        {
            end += more.len();
            is_open ^= is_odd(more);
        }
        Some((number, text[start..end].trim()))
    });
    records.filter(|(_, record)| record.contains(|letter| !",\"".contains(letter)))
}

/// A quoted field ends at a quote before a comma. Any other lone quote is text, as in `2" of sand`.
fn fields(record: &str) -> Vec<Cow<'_, str>> {
    let (mut fields, mut rest) = (Vec::new(), Some(record));
    while let Some(text) = rest.map(str::trim_start) {
        let Some(quoted) = text.strip_prefix('"') else {
            let parts = text.split_once(',');
            fields.push(parts.map_or(text, |(field, _)| field).trim_end().into());
            rest = parts.map(|(_, after)| after);
            continue;
        };
        let mut quotes = 0;
        let closes = |&(at, _): &(usize, &str)| {
            quotes = if at > 0 && quoted.as_bytes()[at - 1] == b'"' { quotes + 1 } else { 1 };
            let after = quoted[at + 1..].trim_start();
            // After a doubled quote, only the next field's own quote shows that this one has ended.
            after.is_empty() || after.starts_with(if quotes % 2 == 1 { "," } else { ",\"" })
        };
        let end = quoted.match_indices('"').find(closes).map_or(quoted.len(), |(at, _)| at);
        let field = quoted[..end].trim();
        fields.push(if field.contains("\"\"") {
            field.replace("\"\"", "\"").into()
        } else {
            field.into()
        });
        rest = quoted[end..].split_once(',').map(|(_, after)| after);
    }
    fields
}
