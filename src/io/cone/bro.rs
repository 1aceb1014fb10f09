//! Cone penetration tests of the Dutch Basisregistratie Ondergrond, in XML.

use quick_xml::events::{BytesStart, Event};

use super::located::{LocatedSounding, Setup, is_void_marker, named_after, number};
use crate::error::require_at_most;
use crate::soil::cone::{ConeReading, FieldRecord, MAX_READINGS};
use crate::units::Unit;
use crate::{Error, Result};

/// A test is about 12 elements deep.
const MAX_NESTING: usize = 100;

// A record has these fields in this order, whatever was measured. Stresses are in MPa.
const FIELDS: usize = 25;
const PENETRATION: usize = 0;
const DEPTH: usize = 1;
const QC: usize = 3;
const QT: usize = 4;
const FS: usize = 18;
const U2: usize = 22;

/// What the file says of one test.
struct Survey {
    id: Option<String>,
    setup: Setup,
    values: Option<String>,
    between_records: char,
    between_fields: char,
}

impl Default for Survey {
    fn default() -> Self {
        Self {
            id: None,
            setup: Setup::default(),
            values: None,
            between_records: ';',
            between_fields: ',',
        }
    }
}

pub(super) fn read(file: &str, text: &str) -> Result<Vec<LocatedSounding>> {
    let fault = |cause: String| Error::in_file(file, None, cause);
    let surveys = surveys(text).map_err(fault)?;
    if surveys.is_empty() {
        return Err(fault("is XML, but holds no BRO cone penetration test".into()));
    }
    let sounding = |(index, survey): (usize, &Survey)| {
        let name = match (surveys.len(), &survey.id) {
            (1, _) => named_after(file).to_owned(),
            (_, Some(id)) => id.clone(),
            (_, None) => format!("{}-{}", named_after(file), index + 1),
        };
        let setup = survey.setup.without_placeholders();
        let readings = readings(survey, setup.area_ratio).map_err(fault)?;
        LocatedSounding::from_rig(file, &name, FieldRecord::new([readings]), setup)
    };
    surveys.iter().enumerate().map(sounding).collect()
}

/// The schema puts a test's id and ground level before its survey.
fn surveys(xml: &str) -> Result<Vec<Survey>, String> {
    let damaged = |cause: quick_xml::Error| format!("the XML is truncated or damaged: {cause}");
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut text) = (Vec::<BytesStart>::new(), String::new());
    let (mut surveys, mut survey) = (Vec::new(), Survey::default());
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(element) => {
                require_at_most("levels of nested XML elements", open.len() + 1, MAX_NESTING)
                    .map_err(|cause| cause.to_string())?;
                open.push(element);
                text.clear();
            }
            Event::Text(piece) => text.push_str(&piece),
            Event::CData(piece) => text.push_str(&piece),
            Event::GeneralRef(entity) => {
                text.push(entity.resolve_char_ref().map_err(damaged)?.unwrap_or('?'))
            }
            Event::End(end) => {
                survey.take_from(&open, text.trim());
                open.pop();
                text.clear();
                if end.local_name().as_ref() == "conePenetrometerSurvey" {
                    if survey.values.is_none() {
                        return Err("the test has no cptResult with values".into());
                    }
                    surveys.push(std::mem::take(&mut survey));
                }
            }
            Event::Eof if open.is_empty() => return Ok(surveys),
            Event::Eof => return Err("the XML is truncated".into()),
            _ => {}
        }
    }
}

impl Survey {
    /// Keeps what the innermost of the `open` elements says.
    fn take_from(&mut self, open: &[BytesStart], text: &str) {
        let Some(element) = open.last() else { return };
        let is_within = |name: &str| open.iter().any(|it| it.local_name().as_ref() == name);
        let separator = |name: &str| {
            let attribute = element.try_get_attribute(name).ok()??;
            quick_xml::escape::unescape(&attribute.value).ok()?.chars().next()
        };
        match element.local_name().as_ref() {
            "broId" => self.id = Some(text.into()),
            "offset" if is_within("deliveredVerticalPosition") => {
                self.setup.ground_level = number(text)
            }
            "coneSurfaceQuotient" => self.setup.area_ratio = number(text),
            "predrilledDepth" => self.setup.pre_excavation = number(text),
            // A dissipation test has values too, under another parent.
            "values" if is_within("cptResult") => self.values = Some(text.into()),
            "TextEncoding" if is_within("cptResult") => {
                self.between_records = separator("blockSeparator").unwrap_or(self.between_records);
                self.between_fields = separator("tokenSeparator").unwrap_or(self.between_fields);
            }
            _ => {}
        }
    }
}

fn readings(survey: &Survey, area_ratio: Option<f64>) -> Result<Vec<ConeReading>, String> {
    let records = survey.values.as_deref().unwrap_or_default().split(survey.between_records);
    let (mut readings, mut correction) = (Vec::new(), 0.0);
    let mut fields = Vec::with_capacity(FIELDS + 1);
    let records = records.map(str::trim_ascii).filter(|record| !record.is_empty());
    // One reading too many is enough for the sounding to be refused.
    for (record, position) in records.zip(1..=MAX_READINGS + 1) {
        fields.clear();
        fields.extend(record.split([survey.between_fields]).take(FIELDS + 1));
        if fields.len() != FIELDS {
            return Err(format!(
                "record {position} does not have {FIELDS} values; is it truncated?"
            ));
        }
        let value = |index: usize, unit: Unit| match number(fields[index]) {
            Some(value) => Ok((!is_void_marker(value)).then(|| unit.to_api(value))),
            None => Err(format!("record {position}: \"{:.40}\" is not a number", fields[index])),
        };
        let (rods, depth) = (value(PENETRATION, Unit::M)?, value(DEPTH, Unit::M)?);
        correction = depth.zip(rods).map_or(correction, |(depth, rods)| depth - rods);
        let Some(depth) = depth.or(rods.map(|rods| (rods + correction).max(0.0))) else { continue };
        let reading = ConeReading::new(depth).with_area_ratio(area_ratio);
        let reading = reading.with_qc(value(QC, Unit::MPA)?).with_qt(value(QT, Unit::MPA)?);
        readings.push(reading.with_fs(value(FS, Unit::MPA)?).with_u2(value(U2, Unit::MPA)?));
    }
    Ok(readings)
}
