//! The boreholes of an AGS4 file. `docs/ags4.md` lists what is read.

use std::collections::HashMap;
use std::sync::Arc;

use super::profiles::{Hole, Profiles};
use crate::io::ags::{AgsFile, HoleRows, Row, Wanted, descriptor};
use crate::io::cone::{self, LocatedSounding};
use crate::io::table::decode;
use crate::note::{Detail, Note, NoteKind};
use crate::soil::borehole::{self, Borehole, Sample, Spt, Stratum, blow_count};
use crate::soil::{Property, Soil};
use crate::{Error, Result};

/// Of geology and tests, without the readings of cones and standpipes.
const MAX_ROWS_OF_A_HOLE: usize = 5_000;

#[rustfmt::skip]
const GROUPS: [Wanted; 16] = [
    ("ABBR", &[("ABBR_HDNG", ""), ("ABBR_CODE", ""), ("ABBR_DESC", "")]),
    ("LOCA", &[("LOCA_GL", "m"), ("LOCA_FDEP", "m")]),
    ("HORN", &[("HORN_INCL", "")]),
    ("GEOL", &[("GEOL_TOP", "m"), ("GEOL_BASE", "m"), ("GEOL_DESC", ""), ("GEOL_LEG", ""),
        ("GEOL_GEOL", "")]),
    ("ISPT", &[("ISPT_TOP", "m"), ("ISPT_NVAL", ""), ("ISPT_N60", ""), ("ISPT_REP", ""),
        ("ISPT_SEAT", ""), ("ISPT_MAIN", ""), ("ISPT_NPEN", "mm"), ("ISPT_SWP", "mm"),
        ("ISPT_ERAT", ""), ("ISPT_WAT", "m"), ("ISPT_INC1", ""), ("ISPT_INC2", ""),
        ("ISPT_INC3", ""), ("ISPT_INC4", ""), ("ISPT_INC5", ""), ("ISPT_INC6", "")]),
    ("IVAN", &[("IVAN_DPTH", "m"), ("IVAN_IVAN", "kPa")]),
    ("TRIG", &[("SAMP_TOP", "m"), ("SAMP_REF", ""), ("SAMP_ID", ""), ("SPEC_REF", ""),
        ("SPEC_DPTH", "m"), ("TRIG_TYPE", ""), ("TRIG_COND", "")]),
    ("TRIT", &[("SAMP_TOP", "m"), ("SAMP_REF", ""), ("SAMP_ID", ""), ("SPEC_REF", ""),
        ("SPEC_DPTH", "m"), ("TRIT_CU", "kPa"), ("TRIT_DEVF", "kPa"), ("TRIT_BDEN", "Mg/m3")]),
    ("LVAN", &[("SAMP_TOP", "m"), ("SPEC_DPTH", "m"), ("LVAN_VNPK", "kPa")]),
    ("LDEN", &[("SAMP_TOP", "m"), ("SPEC_DPTH", "m"), ("LDEN_BDEN", "Mg/m3")]),
    ("CONG", &[("SAMP_TOP", "m"), ("SPEC_DPTH", "m"), ("CONG_BDEN", "Mg/m3")]),
    ("WSTG", &[("WSTG_DPTH", "m")]),
    ("WSTD", &[("WSTD_POST", "m")]),
    ("MOND", &[("MOND_TYPE", ""), ("MOND_RDNG", ""), ("MOND_UNIT", "")]),
    ("SCPG", &[("SCPG_TESN", ""), ("SCPG_CAR", "")]),
    ("SCPT", &[("SCPG_TESN", ""), ("SCPT_DPTH", "m"), ("SCPT_RES", "MPa"), ("SCPT_FRES", "MPa"),
        ("SCPT_PWP2", "MPa"), ("SCPT_QT", "MPa")]),
];

const UNREADABLE: NoteKind = NoteKind::warning(
    "unreadable-value",
    "{heading} \"{text}\" in row {row} has no depth or no possible value and was skipped",
);
const EMPTY_SPT: NoteKind =
    NoteKind::info("empty-spt", "the SPT in row {row} has neither depth nor count");
const NO_BASE: NoteKind = NoteKind::caution(
    "no-base",
    "the stratum in row {row} has no base; it is taken to end at {base}",
);
const REMOULDED: NoteKind = NoteKind::info(
    "remoulded",
    "the specimen in row {row} was remoulded, so its strength is not that of the ground",
);
const WATER_SEEN: NoteKind =
    NoteKind::info("water-seen", "water was seen at {depth}; that is not taken as the water table");
const TORN: NoteKind = NoteKind::warning("torn-log", "cannot be used: {cause}");

/// The meaning of each code, by heading and code.
type Meanings<'a> = HashMap<(&'a str, &'a str), &'a str>;

/// Whether the file is AGS4. An AGS3 file is refused.
pub(super) fn recognise(file: &str, bytes: &[u8]) -> Result<bool> {
    let opening = decode(&bytes[..bytes.len().min(8192)]);
    let lines = || opening.split(['\r', '\n']);
    if lines()
        .any(|line| ["\"**PROJ", "\"**HOLE", "\"**GEOL"].iter().any(|it| line.starts_with(it)))
    {
        return Err(Error::in_file(file, None, "is AGS3, which is not read; export it as AGS4"));
    }
    let has = |word| lines().any(|line| descriptor(line) == Some(word));
    Ok((has("GROUP") && has("HEADING")) || file.to_lowercase().ends_with(".ags"))
}

pub(super) fn read(file: &str, bytes: &[u8]) -> Result<Profiles> {
    let text = decode(bytes);
    let groups = AgsFile::read(file, &text, &GROUPS)?;
    let meanings = groups.abbreviations.iter();
    let meanings: Meanings = meanings
        .map(|row| ((row.text("ABBR_HDNG"), row.text("ABBR_CODE")), row.text("ABBR_DESC")))
        .collect();
    let read = groups.holes.iter().map(|records| {
        let mut reader = HoleReader { records, meanings: &meanings, notes: Vec::new() };
        (reader.borehole(), reader.notes)
    });
    let (boreholes, notes): (Vec<_>, Vec<_>) = read.unzip();

    let (mut holes, mut file_notes) = (Vec::new(), groups.notes.clone());
    let interpreted = borehole::interpret(&boreholes);
    for ((records, mut notes), interpreted) in groups.holes.iter().zip(notes).zip(interpreted) {
        let water_seen = shallowest_water(records);
        let profile = match torn_log(records) {
            Some(cause) => Err(TORN.note().with("cause", cause)),
            None => interpreted.profile.map(Arc::new),
        };
        if profile.is_ok() {
            notes.extend(interpreted.notes);
            notes.extend(water_seen.map(|it| WATER_SEEN.note().with("depth", Detail::Length(it))));
        }
        let tested =
            ["ISPT", "TRIT", "LVAN", "IVAN"].iter().any(|it| records.rows(it).next().is_some());
        let is_borehole = tested && profile.is_ok();
        let tested = tested || !records.torn.is_empty();
        let hole = Hole { name: records.name.clone(), profile, tested, water_seen, notes };
        match cone::from_ags(file, records) {
            None => holes.push(hole),
            Some(sounding) if is_borehole => {
                let name = format!("{}-CPT", hole.name);
                holes.extend([hole, sounding_hole(name, sounding, &mut file_notes)]);
            }
            Some(sounding) => holes.push(sounding_hole(hole.name, sounding, &mut file_notes)),
        }
    }
    if holes.iter().all(|hole| hole.profile.is_err()) {
        let reasons = holes.iter().take(20).filter_map(|hole| hole.usable().err());
        let reasons: String = reasons.map(|reason| format!("; {reason}")).collect();
        return Err(Error::in_file(file, None, format!("has no usable hole{reasons}")));
    }
    Ok(Profiles::new(file, true, holes, file_notes))
}

/// Like a faulty borehole, a faulty sounding leaves the file's other holes usable.
fn sounding_hole(name: String, sounding: Result<LocatedSounding>, notes: &mut Vec<Note>) -> Hole {
    let profile = sounding.and_then(|sounding| {
        notes.extend_from_slice(&sounding.notes);
        sounding.profile().map(Arc::new)
    });
    let profile = profile.map_err(|cause| TORN.note().with("cause", cause.to_string()));
    Hole { name, profile, tested: true, water_seen: None, notes: Vec::new() }
}

/// Without a stratum or an SPT, the ones around it would stand in for ground that may be weaker.
fn torn_log(records: &HoleRows) -> Option<String> {
    let torn = records.torn.iter().find(|(group, _)| ["GEOL", "ISPT"].contains(group));
    let groups = GROUPS.iter().map(|(group, _)| group).filter(|it| !["SCPT", "MOND"].contains(it));
    let is_long = groups.flat_map(|group| records.rows(group)).nth(MAX_ROWS_OF_A_HOLE).is_some();
    let too_long = || format!("it has over {MAX_ROWS_OF_A_HOLE} rows, which is the limit");
    torn.map(|(_, note)| note.to_string()).or(is_long.then(too_long))
}

struct HoleReader<'a> {
    records: &'a HoleRows<'a>,
    meanings: &'a Meanings<'a>,
    notes: Vec<Note>,
}

impl HoleReader<'_> {
    fn borehole(&mut self) -> Borehole {
        let (records, mut hole) = (self.records, Borehole::default());
        if torn_log(records).is_some() {
            return hole;
        }
        self.notes.extend(records.torn.iter().map(|(_, note)| note.clone()));
        hole.strata = self.strata();
        hole.spts = records.rows("ISPT").filter_map(|row| self.spt(row)).collect();
        hole.strengths = self.samples(Property::Su, ["TRIT_CU", "LVAN_VNPK", "IVAN_IVAN"]);
        hole.unit_weights =
            self.samples(Property::UnitWeight, ["LDEN_BDEN", "TRIT_BDEN", "CONG_BDEN"]);
        hole.ground_level = (records.rows("LOCA")).find_map(|row| {
            self.noted(row, "LOCA_GL", row.measure("LOCA_GL").filter(|it| *it > -999.0))
        });
        let inclination = |row: &Row| self.noted(row, "HORN_INCL", row.number("HORN_INCL"));
        hole.inclinations = records.rows("HORN").filter_map(inclination).collect();
        hole
    }

    /// `value`, with a note if a cell that is not empty gave none.
    fn noted<T>(&mut self, row: &Row, heading: &str, value: Option<T>) -> Option<T> {
        if value.is_none() && !row.text(heading).is_empty() {
            self.skip(row, heading);
        }
        value
    }

    fn skip(&mut self, row: &Row, heading: &str) {
        let note = UNREADABLE.note().with("heading", heading).with("row", row.line);
        self.notes.push(note.with("text", format!("{:.20}", row.text(heading))));
    }

    fn strata(&mut self) -> Vec<Stratum> {
        let records = self.records;
        let depth =
            |row: &Row, heading| row.measure(heading).filter(|it| (0.0..=2000.0).contains(it));
        let tops: Vec<f64> =
            records.rows("GEOL").filter_map(|row| depth(row, "GEOL_TOP")).collect();
        let final_depth = records.rows("LOCA").find_map(|row| depth(row, "LOCA_FDEP"));
        let mut strata = Vec::new();
        for row in records.rows("GEOL") {
            let (top, base) = (depth(row, "GEOL_TOP"), depth(row, "GEOL_BASE"));
            let next_top =
                || tops.iter().copied().filter(|&next| Some(next) > top).reduce(f64::min);
            let span = top.zip(base.or_else(next_top).or(final_depth));
            let Some((top, bottom)) = span.filter(|(top, bottom)| bottom > top) else {
                self.skip(row, if top.is_some() { "GEOL_BASE" } else { "GEOL_TOP" });
                continue;
            };
            if base.is_none() {
                self.notes.push(
                    NO_BASE.note().with("row", row.line).with("base", Detail::Length(bottom)),
                );
            }
            let mut stratum = Stratum::new(top, bottom, row.text("GEOL_DESC"));
            let meant =
                |heading, code| Soil::from_description(self.meanings.get(&(heading, code))?);
            let codes = |heading| row.text(heading).split(['+', '&', ';', ',', '/']).map(str::trim);
            let shown = |code| meant("GEOL_LEG", code).or_else(|| standard_legend(code));
            stratum.legend = codes("GEOL_LEG").filter_map(shown).collect();
            let is_fill = |code: &str| ["MG", "MGR"].iter().any(|it| it.eq_ignore_ascii_case(code));
            let units = codes("GEOL_GEOL").flat_map(|code| {
                [
                    meant("GEOL_GEOL", code),
                    Soil::from_description(if is_fill(code) { "fill" } else { code }),
                ]
            });
            stratum.legend.extend(units.flatten().find(|soil| *soil == Soil::MadeGround));
            stratum.unit = row.text("GEOL_GEOL").into();
            strata.push(stratum);
        }
        strata
    }

    fn spt(&mut self, row: &Row) -> Option<Spt> {
        let Some(top) = row.measure("ISPT_TOP") else {
            match row.text("ISPT_TOP").is_empty()
                && blow_count(row.text("ISPT_REP")).or(row.number("ISPT_NVAL")).is_none()
            {
                true => self.notes.push(EMPTY_SPT.note().with("row", row.line)),
                false => self.skip(row, "ISPT_TOP"),
            }
            return None;
        };
        let sum = |headings: &[&str]| {
            headings.iter().filter_map(|it| row.number(it)).reduce(|a, b| a + b)
        };
        let mut spt = Spt::new(top, row.text("ISPT_REP"));
        (spt.n, spt.n60) = (row.text("ISPT_NVAL").into(), row.number("ISPT_N60"));
        spt.seating_blows = row.number("ISPT_SEAT").or_else(|| sum(&["ISPT_INC1", "ISPT_INC2"]));
        spt.test_blows = row.number("ISPT_MAIN");
        if spt.test_blows.is_none() && spt.n.is_empty() {
            spt.test_blows = sum(&["ISPT_INC3", "ISPT_INC4", "ISPT_INC5", "ISPT_INC6"]);
        }
        spt.penetration = row.measure("ISPT_NPEN");
        spt.self_weight_penetration = row.measure("ISPT_SWP");
        spt.energy_ratio =
            self.noted(row, "ISPT_ERAT", row.number("ISPT_ERAT")).map(|it| it / 100.0);
        Some(spt)
    }

    /// Each heading starts with the name of its group.
    fn samples(&mut self, property: Property, headings: [&str; 3]) -> Vec<Sample> {
        let (records, mut samples) = (self.records, Vec::new());
        let remoulded: Vec<&Row> =
            records.rows("TRIG").filter(|row| self.is_remoulded(row)).collect();
        for heading in headings {
            for row in records.rows(&heading[..4]) {
                if heading.starts_with("TRIT")
                    && remoulded.iter().any(|it| is_same_specimen(it, row))
                {
                    self.notes.push(REMOULDED.note().with("row", row.line));
                    continue;
                }
                // The strength is half the deviator stress at failure.
                let has_deviator = heading == "TRIT_CU" && !row.text("TRIT_DEVF").is_empty();
                let halved = row.measure("TRIT_DEVF").filter(|_| has_deviator).map(|it| it / 2.0);
                let values = row.measure(heading).into_iter().chain(halved);
                let value =
                    values.filter(|&it| it > 0.0 && property.check(it).is_ok()).reduce(f64::min);
                // A specimen's depth is often left at 0.
                let depths = ["SPEC_DPTH", "SAMP_TOP", "IVAN_DPTH"].map(|it| row.measure(it));
                let depth = depths.into_iter().flatten().reduce(f64::max).filter(|it| *it >= 0.0);
                let sample = depth.zip(value).map(|(depth, value)| Sample { depth, value });
                samples.extend(self.noted(
                    row,
                    if has_deviator { "TRIT_DEVF" } else { heading },
                    sample,
                ));
            }
        }
        samples
    }

    fn is_remoulded(&self, row: &Row) -> bool {
        ["TRIG_COND", "TRIG_TYPE"].into_iter().any(|heading| {
            let code = row.text(heading);
            let words = format!("{code} {}", self.meanings.get(&(heading, code)).unwrap_or(&""));
            let marks = ["remould", "remold", "compacted", "reconstituted"];
            marks.iter().any(|mark| words.to_lowercase().contains(mark))
        })
    }
}

fn is_same_specimen(one: &Row, other: &Row) -> bool {
    ["SAMP_TOP", "SAMP_REF", "SAMP_ID", "SPEC_REF", "SPEC_DPTH"].iter().all(|key| {
        let (a, b) = (one.text(key), other.text(key));
        a.is_empty()
            || b.is_empty()
            || a == b
            || one.number(key).is_some_and(|it| Some(it) == other.number(key))
    })
}

/// The AGS list of legend codes is ordered by principal soil. Some files write a soil's name.
fn standard_legend(code: &str) -> Option<Soil> {
    let Ok(number) = code.parse::<u16>() else { return Soil::from_description(code) };
    Some(match number {
        101..=199 => Soil::MadeGround,
        201..=299 => Soil::Clay,
        301..=399 => Soil::Silt,
        401..=499 => Soil::Sand,
        501..=599 | 701..=799 => Soil::Gravel,
        601..=699 => Soil::Peat,
        805 => Soil::Chalk,
        801..=899 => Soil::Rock,
        999 => Soil::Void,
        _ => return None,
    })
}

/// The highest level among strikes, their rises, levels during SPTs and standpipe readings, m.
fn shallowest_water(records: &HoleRows) -> Option<f64> {
    let levels = ["WSTG_DPTH", "WSTD_POST", "ISPT_WAT"].into_iter().flat_map(|heading| {
        records.rows(&heading[..4]).filter_map(move |row| row.measure(heading))
    });
    let is_depth = |row: &&Row| row.text("MOND_TYPE") == "WDEP" && row.text("MOND_UNIT") == "m";
    let standpipes =
        records.rows("MOND").filter(is_depth).filter_map(|row| row.number("MOND_RDNG"));
    levels.chain(standpipes).filter(|depth| (-50.0..500.0).contains(depth)).reduce(f64::min)
}
