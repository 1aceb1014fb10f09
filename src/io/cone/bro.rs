//! Cone penetration tests of the Dutch Basisregistratie Ondergrond, in XML.

use roxmltree::{Document, Node, ParsingOptions};

use super::located::{LocatedSounding, Setup, is_void_marker, named_after, number};
use crate::error::require_at_most;
use crate::soil::cone::{ConeReading, FieldRecord, MAX_READINGS};
use crate::units::Unit;
use crate::{Error, Result};

/// A test takes about 400 nodes, 12 deep.
const MAX_NODES: u32 = 1_000_000;
const MAX_NESTING: usize = 100;

// A record has these fields in this order, whatever was measured. Stresses are in MPa.
const FIELDS: usize = 25;
const PENETRATION: usize = 0;
const DEPTH: usize = 1;
const QC: usize = 3;
const QT: usize = 4;
const FS: usize = 18;
const U2: usize = 22;

pub(super) fn read(file: &str, text: &str) -> Result<Vec<LocatedSounding>> {
    let fault = |cause: String| Error::in_file(file, None, cause);
    require_at_most("levels of nested XML elements", nesting(text), MAX_NESTING)
        .map_err(|cause| fault(cause.to_string()))?;
    let options = ParsingOptions { nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|cause| match cause {
        roxmltree::Error::NodesLimitReached => {
            fault(format!("more than {MAX_NODES} XML nodes, which is the limit"))
        }
        cause => fault(format!("the XML is truncated or damaged: {cause}")),
    })?;
    let surveys: Vec<Node> = named(document.root(), "conePenetrometerSurvey").collect();
    if surveys.is_empty() {
        return Err(fault("is XML, but holds no BRO cone penetration test".into()));
    }
    let sounding = |(index, &survey): (usize, &Node)| {
        let beside = |name| survey.parent()?.children().find(|node| is_named(node, name));
        let name = match (surveys.len(), beside("broId").and_then(|id| id.text())) {
            (1, _) => named_after(file).to_owned(),
            (_, Some(id)) => id.trim().to_owned(),
            (_, None) => format!("{}-{}", named_after(file), index + 1),
        };
        let value = |within: Node, name| number(named(within, name).next()?.text()?);
        let setup = Setup {
            area_ratio: value(survey, "coneSurfaceQuotient"),
            pre_excavation: value(survey, "predrilledDepth"),
            ground_level: beside("deliveredVerticalPosition").and_then(|it| value(it, "offset")),
        };
        let setup = setup.without_placeholders();
        let readings = readings(survey, setup.area_ratio).map_err(fault)?;
        LocatedSounding::from_rig(file, &name, FieldRecord::new([readings]), setup)
    };
    surveys.iter().enumerate().map(sounding).collect()
}

/// The parser recurses into each element, so the depth is bounded before it starts.
fn nesting(text: &str) -> usize {
    let step = |depth: &mut usize, tag: &str| {
        let is_empty = || tag.split_once('>').is_some_and(|(inside, _)| inside.ends_with('/'));
        match tag.as_bytes().first() {
            Some(b'/') => *depth = depth.saturating_sub(1),
            Some(b'?' | b'!') => {}
            _ => *depth += usize::from(!is_empty()),
        }
        Some(*depth)
    };
    text.split('<').skip(1).scan(0, step).max().unwrap_or(0)
}

fn is_named(node: &Node, name: &str) -> bool {
    node.tag_name().name() == name
}

fn named<'a, 'text>(within: Node<'a, 'text>, name: &str) -> impl Iterator<Item = Node<'a, 'text>> {
    within.descendants().filter(move |node| is_named(node, name))
}

fn readings(survey: Node, area_ratio: Option<f64>) -> Result<Vec<ConeReading>, String> {
    // A dissipation test has values too, under another parent.
    let result = named(survey, "cptResult").next().ok_or("the test has no cptResult")?;
    let values = named(result, "values").next().and_then(|values| values.text());
    let separator = |name, usual| {
        let encoding = named(result, "TextEncoding").next();
        encoding.and_then(|it| it.attribute(name)?.chars().next()).unwrap_or(usual)
    };
    let (between_records, between_fields) =
        (separator("blockSeparator", ';'), separator("tokenSeparator", ','));
    let records = values.ok_or("the test has no values")?.split(between_records);

    let (mut readings, mut correction) = (Vec::new(), 0.0);
    let mut fields = Vec::with_capacity(FIELDS + 1);
    let records = records.map(str::trim_ascii).filter(|record| !record.is_empty());
    // One reading too many is enough for the sounding to be refused.
    for (record, position) in records.zip(1..=MAX_READINGS + 1) {
        fields.clear();
        fields.extend(record.split([between_fields]).take(FIELDS + 1));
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
