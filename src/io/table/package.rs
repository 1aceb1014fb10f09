//! What an xlsx file holds that its cell reader does not tell: its true size, its hidden rows, and
//! whether its formulas were ever calculated.

use std::collections::HashMap;
use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};

use crate::{Error, Result};

const MAX_UNPACKED_MEGABYTES: u64 = 320;
/// Shared text and styles are held in memory whole, at many times their size in the file.
const MAX_PART_MEGABYTES: [(&str, u64); 4] =
    [("sharedstrings.xml", 48), ("styles.xml", 4), ("workbook.xml", 4), (".rels", 4)];
/// A parser holds every open tag, and the whole of each tag or text.
const MAX_NESTING: usize = 100;
const MAX_TAG_BYTES: u64 = 4 << 20;
/// Archives of other formats, each known by one of its parts.
const OTHER_FORMATS: [(&str, &str); 2] = [("content.xml", ".ods"), ("xl/workbook.bin", ".xlsb")];

#[derive(Default)]
pub(super) struct Package {
    /// Its writer calculated nothing, and asks a spreadsheet to do so on opening it.
    pub(super) awaits_calculation: bool,
    /// By the sheet's name.
    sheet_ids: HashMap<String, String>,
    /// The name of the part, by the sheet's id.
    sheet_parts: HashMap<String, String>,
    /// By the name of the part.
    markups: HashMap<String, SheetMarkup>,
}

#[derive(Clone, Default)]
pub(super) struct SheetMarkup {
    pub(super) has_formulas: bool,
    /// Numbered as a spreadsheet does.
    pub(super) hidden_rows: Vec<usize>,
}

impl Package {
    /// Unpacks every part, because the sizes that an archive states can be false.
    pub(super) fn survey(file: &str, bytes: &[u8]) -> Result<Self> {
        let refusal = |cause: String| Error::in_file(file, None, cause);
        let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|e| damaged(file, e))?;
        let other = OTHER_FORMATS.iter().find(|(part, _)| archive.index_for_name(part).is_some());
        if let Some((_, format)) = other {
            return Err(refusal(format!("is an {format} workbook; save it as xlsx or CSV")));
        }
        let (mut package, mut left) = (Self::default(), MAX_UNPACKED_MEGABYTES << 20);
        for index in 0..archive.len() {
            let part = archive.by_index(index).map_err(|cause| damaged(file, cause))?;
            let name = last_name(&String::from_utf8_lossy(part.name_raw()));
            let (what, megabytes) = (MAX_PART_MEGABYTES.into_iter())
                .find(|&(ending, megabytes)| name.ends_with(ending) && megabytes << 20 < left)
                .unwrap_or(("the workbook", MAX_UNPACKED_MEGABYTES));
            let (limit, stated) = (left.min(megabytes << 20), part.size());
            let mut part = part.take(limit + 1);
            if stated <= limit {
                if name.ends_with(".xml") || name.ends_with(".rels") {
                    package.scan(&name, &mut part).map_err(refusal)?;
                }
                io::copy(&mut part, &mut io::sink()).map_err(|cause| damaged(file, cause))?;
            }
            if stated > limit || part.limit() == 0 {
                let cause =
                    format!("{what} unpacks to more than {megabytes} MB, which is the limit");
                return Err(refusal(cause));
            }
            left -= limit + 1 - part.limit();
        }
        Ok(package)
    }

    pub(super) fn markup_of(&self, sheet: &str) -> SheetMarkup {
        let part = self.sheet_ids.get(sheet).and_then(|id| self.sheet_parts.get(id));
        part.and_then(|part| self.markups.get(part)).cloned().unwrap_or_default()
    }

    /// Stops at faulty XML, which the cell reader reports if it needs the part.
    fn scan(&mut self, name: &str, part: impl Read) -> Result<(), String> {
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(part).take(MAX_TAG_BYTES));
        reader.config_mut().check_end_names = false;
        let (mut buffer, mut nesting, mut row) = (Vec::new(), 0, 0);
        while nesting <= MAX_NESTING {
            buffer.clear();
            reader.get_mut().set_limit(MAX_TAG_BYTES);
            let event = reader.read_event_into(&mut buffer);
            if reader.get_ref().limit() == 0 {
                return Err("holds a tag or text of more than 4 MB, which is the limit".into());
            }
            match event {
                Ok(Event::Start(tag)) => {
                    nesting += 1;
                    self.record(name, &tag, &mut row);
                }
                Ok(Event::Empty(tag)) => self.record(name, &tag, &mut row),
                Ok(Event::End(_)) => nesting = nesting.saturating_sub(1),
                Ok(Event::Eof) | Err(_) => return Ok(()),
                Ok(_) => {}
            }
        }
        Err(format!("its tags are nested more than {MAX_NESTING} deep, which is the limit"))
    }

    fn record(&mut self, part: &str, tag: &BytesStart<'_>, row: &mut usize) {
        let attribute = |name: &str| {
            let mut attributes = tag.attributes();
            let found = attributes
                .with_checks(false)
                .flatten()
                .find(|it| it.key.local_name().as_ref() == name)?;
            Some(quick_xml::escape::unescape(&found.value).ok()?.into_owned())
        };
        let is_set = |name| attribute(name).is_some_and(|value| value == "1" || value == "true");
        match (part, tag.local_name().as_ref()) {
            ("workbook.xml", "calcPr") => self.awaits_calculation = is_set("fullCalcOnLoad"),
            ("workbook.xml", "sheet") => {
                self.sheet_ids.extend(attribute("name").zip(attribute("id")))
            }
            ("workbook.xml.rels", "Relationship") => {
                let target = attribute("Target").map(|path| last_name(&path));
                self.sheet_parts.extend(attribute("Id").zip(target));
            }
            (_, "f") => self.markups.entry(part.into()).or_default().has_formulas = true,
            (_, "row") => {
                *row =
                    attribute("r").and_then(|it| it.parse().ok()).unwrap_or(row.saturating_add(1));
                if is_set("hidden") {
                    self.markups.entry(part.into()).or_default().hidden_rows.push(*row);
                }
            }
            _ => {}
        }
    }
}

/// A part's name without its folder, by which it is known however a path to it is written.
fn last_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase()
}

pub(super) fn damaged(file: &str, cause: impl std::fmt::Display) -> Error {
    Error::in_file(file, None, format!("cannot be read as an xlsx workbook: {cause}"))
}
