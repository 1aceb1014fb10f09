//! The pushes of one AGS4 location: the groups `SCPT` and `SCPG`.

use std::collections::{BTreeMap, HashMap};

use super::located::{LocatedSounding, Setup, is_void_marker, number, placed};
use crate::io::ags::{HoleRows, Row};
use crate::note::NoteKind;
use crate::soil::cone::{ConeReading, FieldRecord};
use crate::{Error, Result};

const TORN_ROWS: NoteKind = NoteKind::warning(
    "torn-cone-rows",
    "rows of SCPT with the wrong number of fields are left out ({count} in all); the file may be \
     truncated",
);

/// The location's sounding; `None` if it has no readings.
pub(in crate::io) fn from_ags(file: &str, records: &HoleRows) -> Option<Result<LocatedSounding>> {
    records.rows("SCPT").next().map(|_| sounding(file, records))
}

fn sounding(file: &str, records: &HoleRows) -> Result<LocatedSounding> {
    let area_ratio = |push: &Row| {
        let setup = Setup { area_ratio: push.number("SCPG_CAR"), ..Setup::default() };
        setup.without_placeholders().area_ratio
    };
    let area_ratios: HashMap<&str, Option<f64>> =
        records.rows("SCPG").map(|push| (push.text("SCPG_TESN"), area_ratio(push))).collect();
    let mut pushes: BTreeMap<&str, Vec<ConeReading>> = BTreeMap::new();
    for row in records.rows("SCPT") {
        let push = row.text("SCPG_TESN");
        let reading = reading(row).map_err(|fault| Error::in_file(file, Some(row.line), fault))?;
        let area_ratio = area_ratios.get(push).copied().flatten();
        pushes.entry(push).or_default().push(reading.with_area_ratio(area_ratio));
    }
    let ground_level = records.rows("LOCA").find_map(|row| row.measure("LOCA_GL"));
    let setup = Setup { ground_level, ..Setup::default() }.without_placeholders();
    let record = FieldRecord::new(pushes.into_values());
    let mut sounding = LocatedSounding::from_rig(file, &records.name, record, setup)?;
    let torn = records.torn.iter().filter(|(group, _)| *group == "SCPT").count();
    let notes = Vec::from_iter((torn > 0).then(|| TORN_ROWS.note().with("count", torn)));
    sounding.notes.extend(placed(notes, file, &records.name));
    Ok(sounding)
}

fn reading(row: &Row) -> Result<ConeReading> {
    let value = |heading: &str| match (row.text(heading), row.measure(heading)) {
        (text, Some(_)) if text.starts_with('-') && number(text).is_some_and(is_void_marker) => {
            Ok(None)
        }
        (text, None) if text.contains(|letter: char| letter.is_ascii_digit()) => {
            Err(Error::invalid(heading, format!("\"{text:.40}\" is not a number")))
        }
        (_, value) => Ok(value),
    };
    let depth = value("SCPT_DPTH")?.ok_or_else(|| Error::invalid("SCPT_DPTH", "needs a value"))?;
    let reading = ConeReading::new(depth).with_qc(value("SCPT_RES")?).with_qt(value("SCPT_QT")?);
    let reading = reading.with_fs(value("SCPT_FRES")?).with_u2(value("SCPT_PWP2")?);
    reading.check().map(|()| reading)
}
