//! One simulated trace written in every format, and in the ways that files go wrong.

use std::fmt::Write;

use geocapacity::Result;
use geocapacity::io::soil::Profiles;
use geocapacity::soil::cone::{ConeReading, MAX_READINGS};
use proptest::prelude::*;

use crate::made_up::seeded;

/// Depth in m, and qc, fs and u2 in kPa.
type Scan = [f64; 4];

fn trace() -> impl Strategy<Value = Vec<Scan>> {
    prop::collection::vec((300..40_000_u32, 5..50_u32, -90..900_i32), 3..60).prop_map(|scans| {
        let scan = |(step, (qc, ratio, u2)): (u32, (u32, u32, i32))| {
            [f64::from(step) / 50.0, qc.into(), (qc * ratio / 1000).into(), u2.into()]
        };
        (1..).zip(scans).map(scan).collect()
    })
}

fn sand(count: u32) -> Vec<Scan> {
    (1..=count).map(|step| [f64::from(step) / 500.0, 9000.0, 60.0, 10.0]).collect()
}

fn lines(scans: &[Scan], line: impl Fn(Scan) -> String) -> String {
    scans.iter().map(|&scan| line(scan)).collect()
}

/// The columns are out of their usual order, and fs is in kPa.
fn gef(scans: &[Scan], separator: &str, record_end: &str, line_end: &str) -> String {
    let mut header = format!("#GEFID = 1,1,0\n#COLUMN= 5\n#LASTSCAN= {}\n", scans.len());
    header += "#COLUMNINFO= 1, kPa, kleef, 3\n#COLUMNINFO= 2, m (meter), lengte, gemeten, 1\n\
               #COLUMNINFO= 3, s, tijd, 12\n#COLUMNINFO= 4, MPa (megaPascal), conus, 2\n\
               #COLUMNINFO= 5, MPa, u2, 6\n#COLUMNVOID= 1, 9.999\n#MEASUREMENTVAR= 3, 0.8, -, a\n";
    for (keyword, mark) in [("COLUMN", separator), ("RECORD", record_end)] {
        if !mark.trim().is_empty() {
            writeln!(header, "#{keyword}SEPARATOR= {mark}").unwrap();
        }
    }
    let record = |[depth, qc, fs, u2]: Scan| {
        let fields = [fs, depth, 0.0, qc / 1e3, u2 / 1e3].map(|value| value.to_string());
        fields.join(separator) + record_end + "\n"
    };
    (header + "#EOH=\n" + &lines(scans, record)).replace('\n', line_end)
}

fn bro(scans: &[Scan]) -> String {
    let record = |[depth, qc, fs, u2]: Scan| {
        let mut fields = [-999_999.0; 25];
        (fields[0], fields[3], fields[18], fields[22]) = (depth, qc / 1e3, fs / 1e3, u2 / 1e3);
        fields.map(|value| value.to_string()).join(",") + ";"
    };
    format!(
        "<?xml version=\"1.0\"?><r xmlns:c=\"urn:c\"><CPT_O><conePenetrometerSurvey>\
         <c:coneSurfaceQuotient uom=\"1\">0.8</c:coneSurfaceQuotient>\
         <c:disResult><c:values>1,2,3,4,5;</c:values></c:disResult>\
         <c:cptResult><c:values>{}</c:values></c:cptResult></conePenetrometerSurvey></CPT_O></r>",
        lines(scans, record)
    )
}

fn ags(scans: &[Scan]) -> String {
    let header = "GROUP,SCPG\nHEADING,LOCA_ID,SCPG_TESN,SCPG_CAR\nUNIT,,,\nTYPE,ID,X,2DP\nDATA,cpt,1,0.8\n\n\
                  GROUP,SCPT\nHEADING,LOCA_ID,SCPG_TESN,SCPT_DPTH,SCPT_RES,SCPT_FRES,SCPT_PWP2\n\
                  UNIT,,,m,MN/m2,kN/m2,MPa\nTYPE,ID,X,2DP,3DP,3DP,3DP\n";
    let row =
        |[depth, qc, fs, u2]: Scan| format!("DATA,cpt,1,{depth},{},{fs},{}\n", qc / 1e3, u2 / 1e3);
    let quoted = |line: &str| match line {
        "" => "\r\n".into(),
        line => format!("\"{}\"\r\n", line.replace(',', "\",\"")),
    };
    (header.to_owned() + &lines(scans, row)).lines().map(quoted).collect()
}

fn table(scans: &[Scan]) -> String {
    let row = |[depth, qc, fs, u2]: Scan| format!("{depth},{},{fs},{u2},0.8\n", qc / 1e3);
    "Depth (m),qc_MPa,fs [kPa],u2 [kPa],area ratio\n".to_owned() + &lines(scans, row)
}

fn every_format(scans: &[Scan]) -> [String; 7] {
    let blanks = gef(scans, "  ", "", "\r\n");
    let marked = gef(scans, ";", "!", "\n");
    let padded = marked.replace("!\n", ";!\n").replace("= ;!", "= !");
    [blanks, marked, padded, gef(scans, ",", "", "\r"), bro(scans), ags(scans), table(scans)]
}

fn read(text: &str) -> Result<Profiles> {
    Profiles::from_bytes("cpt.txt", text.as_bytes())
}

fn readings(profiles: &Profiles) -> &[ConeReading] {
    profiles.get("cpt").unwrap().cone().unwrap().sounding().readings()
}

/// The error, or else every note.
fn said(text: &str) -> String {
    match read(text) {
        Ok(profiles) => profiles.all_notes().iter().map(|note| format!("{note}\n")).collect(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn each_fault_is_named_with_its_file() {
    let scans = sand(40);
    let (gef, bro, ags, table) =
        (gef(&scans, ";", "", "\n"), bro(&scans), ags(&scans), table(&scans));
    let repeated = [&scans[..20], &scans[19..]].concat();
    for (text, cause) in [
        (gef[..200].to_owned(), "truncated"),
        (gef[..gef.len() - 9].to_owned(), "truncated"),
        (gef.replace("#LASTSCAN= 40", "#LASTSCAN= 90"), "may be truncated"),
        (bro[..bro.len() / 2].to_owned(), "truncated"),
        (gef.replace("kPa, kleef", "kN, kleef"), "\"kN\" is an unknown unit for fs"),
        (ags.replace("MN/m2", "furlong"), "furlong"),
        (table.replace("qc_MPa", "qc [furlong]"), "furlong"),
        (table.replace("qc_MPa", "qc [kPa]"), "check the units"),
        (self::table(&repeated), "depths repeat, first at 0.04 m"),
        (self::table(&scans.repeat(2)), "row 42, column \"Depth (m)\": the depths repeat"),
        (self::gef(&repeated, ";", "", "\n"), "depths repeat"),
        (self::bro(&repeated), "depths repeat"),
        (self::ags(&repeated), "depths repeat"),
        (gef.replace("conus, 2", "conus, 99"), "qc"),
        (table.replace("qc_MPa", "other"), "no column \"qc\""),
        (ags.replace("SCPT_RES", "SCPT_REM"), "cone resistance"),
        (gef.replace(";9;", ";9x;"), "row 13: qc: \"9x\" is not a number"),
        (gef.replace("#COLUMN= 5", "#REPORTCODE= GEF-BORE-Report"), "not a cone penetration test"),
        ("<a>".repeat(50_000), "limit"),
    ] {
        let said = said(&text);
        assert!(said.contains("cpt.txt") && said.contains(cause), "{cause}: {said}");
    }
}

#[test]
fn a_sounding_past_the_limit_is_refused() {
    let scans = sand(MAX_READINGS as u32 + 1);
    for text in [gef(&scans, ";", "", "\n"), table(&scans), ags(&scans)] {
        assert!(said(&text).contains("which is the limit"), "{}", said(&text));
    }
}

#[test]
fn voids_are_compared_as_numbers_column_by_column() {
    let scans = [[0.02, 9999.0, 9.999, 0.0], [0.04, 9000.0, 60.0, 0.0], [0.06, 9000.0, 60.0, 0.0]];
    let profiles = read(&gef(&scans, ";", "", "\n").replace("1, 9.999", "1, 9.9990E+00")).unwrap();
    assert_eq!((readings(&profiles)[0].qc(), readings(&profiles)[0].fs()), (Some(9999.0), None));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_format_gives_the_trace(scans in trace()) {
        for text in every_format(&scans) {
            let profiles = read(&text).unwrap();
            prop_assert_eq!(readings(&profiles).len(), scans.len());
            for (reading, &[depth, qc, fs, u2]) in readings(&profiles).iter().zip(&scans) {
                let found = [reading.depth(), reading.qt().unwrap(), reading.fs().unwrap()];
                let errors = found.into_iter().zip([depth, qc + 0.2 * u2, fs]).map(|(a, b)| (a - b).abs());
                prop_assert!(errors.sum::<f64>() < 1e-6, "{text}");
            }
        }
    }

    #[test]
    fn a_cut_rig_file_never_reads_in_silence(scans in trace(), share in 0.0..0.97) {
        for text in &every_format(&scans)[..5] {
            let said = said(&text[..(share * text.len() as f64) as usize]);
            prop_assert!(said.starts_with("cpt.txt") || said.contains("truncated"), "{said}");
        }
    }

    #[test]
    fn damage_gives_an_error_or_finite_values(
        scans in trace(),
        edits in prop::collection::vec((0.0..1.0, "[-0-9.,;!#=<>e\n\"é]{0,3}"), 1..5),
    ) {
        for mut text in every_format(&scans) {
            for (place, insert) in &edits {
                let at = (place * text.len() as f64) as usize;
                if text.get(at..=at).is_some() {
                    text.replace_range(at..=at, insert);
                }
            }
            let profiles = read(&text);
            for cone in profiles.iter().flat_map(Profiles::iter).filter_map(|(_, it)| it.cone()) {
                let sum = |it: geocapacity::soil::cone::InterpretedReading| it.ic + it.su.or(it.phi).unwrap_or(0.0);
                prop_assert!(cone.readings().map(sum).all(f64::is_finite));
            }
        }
    }
}
