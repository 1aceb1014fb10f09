//! AGS4 site investigations. `docs/ags4.md` lists every rule.

mod geology;
mod groups;
mod layering;
mod testing;

use std::sync::Arc;

use self::groups::{Groups, Records};
use super::{Hole, Profiles};
use crate::io::table::decode;
use crate::note::{Note, NoteKind};
use crate::soil::Profile;
use crate::{Error, Result};

/// Ground levels further apart than this are worth a note, m.
const LEVEL_GROUND: f64 = 1.0;

fn remark(text: impl Into<String>) -> Note {
    const REMARK: NoteKind = NoteKind::caution("ags", "{text}");
    REMARK.note().with("text", text.into())
}

/// Whether the file is AGS4. An AGS3 file is refused.
pub(super) fn recognise(file: &str, bytes: &[u8]) -> Result<bool> {
    let opening = decode(&bytes[..bytes.len().min(8192)]).to_uppercase();
    let starts = |word: &str| {
        opening
            .split(['\r', '\n'])
            .any(|line| line.trim_start_matches(['"', ' ']).starts_with(word))
    };
    if starts("**PROJ") || starts("**HOLE") || starts("**GEOL") {
        return Err(Error::in_file(file, None, "is AGS3, which is not read; export it as AGS4"));
    }
    Ok((starts("GROUP") && starts("HEADING")) || file.to_lowercase().ends_with(".ags"))
}

pub(super) fn read(file: &str, bytes: &[u8]) -> Result<Profiles> {
    let groups = Groups::read(file, &decode(bytes))?;
    let mut notes = groups.notes.clone();
    let mut holes = Vec::new();
    for records in &groups.holes {
        let mut remarks = Vec::new();
        let mut hole = hole(records, &groups, &mut remarks);
        if hole.profile.is_ok() {
            hole.notes = remarks.into_iter().map(remark).collect();
        }
        holes.push(hole);
    }
    if holes.iter().all(|hole| hole.profile.is_err()) {
        let reasons = holes.iter().take(20).filter_map(|hole| hole.usable().err());
        let reasons: Vec<String> = reasons.map(|reason| format!("; {reason}")).collect();
        let cause = format!("has no hole with both geology (GEOL) and tests{}", reasons.concat());
        return Err(Error::in_file(file, None, cause));
    }

    let used = groups.holes.iter().zip(&holes).filter(|(_, hole)| hole.profile.is_ok());
    let levels: Vec<f64> =
        used.filter_map(|(it, _)| it.rows("LOCA").next()?.measure("LOCA_GL")).collect();
    let range = levels.iter().copied().fold(f64::MIN, f64::max)
        - levels.iter().copied().fold(f64::MAX, f64::min);
    if range > LEVEL_GROUND {
        notes.push(format!(
            "{file}: ground levels differ by {range:.1} m; depths are below each hole's own"
        ));
    }
    Ok(Profiles::new(file, true, holes, notes.into_iter().map(remark).collect()))
}

fn hole(records: &Records, groups: &Groups, remarks: &mut Vec<String>) -> Hole {
    let tests = testing::Tests::of(records, remarks);
    let tested = records.rows("ISPT").next().is_some() || !tests.strengths.is_empty();
    let water_seen = testing::shallowest_water(records);
    let profile = check(records, &tests)
        .and_then(|()| geology::strata(records, groups, remarks))
        .map(|strata| layering::layers(&strata, &tests, remarks))
        .and_then(|layers| Profile::new(layers).map_err(|fault| fault.to_string()));
    remarks.push(match water_seen {
        Some(depth) => {
            format!("water was seen at {depth:.2} m; that is not taken as the water table")
        }
        None => "no water is recorded".into(),
    });
    let profile = profile.map(Arc::new).map_err(|it| remark(format!("cannot be used: {it}")));
    Hole { name: records.name.clone(), profile, tested, water_seen, notes: Vec::new() }
}

fn check(records: &Records, tests: &testing::Tests) -> Result<(), String> {
    // Loggers write both 0 and 90 for a vertical hole.
    let mut inclinations = records.rows("HORN").filter_map(|row| row.number("HORN_INCL"));
    if let Some(fault) = &records.fault {
        Err(fault.clone())
    } else if let Some(angle) = inclinations.find(|angle| (10.0..80.0).contains(&angle.abs())) {
        Err(format!("it is inclined at {angle} degrees, so its depths are not vertical"))
    } else if tests.spts.is_empty() && tests.strengths.is_empty() {
        Err("it has no readable SPT or strength test".into())
    } else {
        Ok(())
    }
}
