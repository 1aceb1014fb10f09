//! AGS4 files with the faults that real ones have. All are made up.

use geocapacity::io::soil::Profiles;
use geocapacity::soil::{Layer, Origin, Property, Soil};

/// A group from lines whose fields are parted by `|`: headings, units, then data.
fn group(name: &str, lines: &[&str]) -> String {
    let kinds = ["HEADING", "UNIT"].into_iter().chain(std::iter::repeat("DATA"));
    let row =
        |(kind, line): (&str, &&str)| format!("\"{kind}\",\"{}\"\r\n", line.replace('|', "\",\""));
    format!("\"GROUP\",\"{name}\"\r\n{}\r\n", kinds.zip(lines).map(row).collect::<String>())
}

fn site(strata: &[&str], spts: &[&str], more: &str) -> geocapacity::Result<Profiles> {
    let strata = [&["LOCA_ID|GEOL_TOP|GEOL_BASE|GEOL_DESC|GEOL_LEG", "|m|m||"], strata].concat();
    let spts = [&["LOCA_ID|ISPT_TOP|ISPT_NVAL|ISPT_REP|ISPT_ERAT", "|m|||%"], spts].concat();
    let text = format!("\u{feff}{}{}{more}", group("GEOL", &strata), group("ISPT", &spts));
    Profiles::from_bytes("site.txt", text.as_bytes())
}

fn layers<'a>(profiles: &'a Profiles, name: &str) -> &'a [Layer] {
    profiles.get(name).unwrap().layers()
}

#[track_caller]
fn assert_noted(profiles: &Profiles, words: &[&str]) {
    let notes: Vec<String> = profiles.all_notes().iter().map(ToString::to_string).collect();
    for word in words {
        assert!(notes.iter().any(|note| note.contains(word)), "{word}: {notes:#?}");
    }
}

#[test]
fn each_spt_gets_its_own_layer_and_a_refusal_counts() {
    let spts = ["A|1|8||72", "A|3||0 (45 for 70mm/,,,)|0", "A|5|0|N=50/110|", "A|7||0 (,/,,,)|"];
    let profiles = site(&["A|0|8|Dense SAND|"], &spts, "").unwrap();
    let read = |layer: &Layer| (layer.bottom(), layer.n().unwrap(), layer.n60().unwrap());
    let read: Vec<_> = layers(&profiles, "A").iter().map(read).collect();
    assert_eq!(read, [(2.3, 8.0, 9.6), (4.3, 50.0, 60.0), (8.0, 50.0, 60.0)]);
    assert_noted(&profiles, &["refusal", "impossible energy ratio", "the SPT at 7 m"]);
}

#[test]
fn disorder_overlaps_and_gaps_are_repaired_without_inventing_soil() {
    let strata = [
        "A|6|9|Stiff CLAY|",
        "A|0.5|3.2|Firm CLAY|102",
        "A|3|5|Loose SAND|",
        "A|9|10|Grey GRAVEL of chalk|805",
    ];
    let profiles = site(&strata, &["A|4|9||", "A|7|20||"], "").unwrap();
    let read: Vec<_> = layers(&profiles, "A").iter().map(|it| (it.top(), it.soil())).collect();
    let soils =
        [Soil::Unknown, Soil::MadeGround, Soil::Sand, Soil::Unknown, Soil::Clay, Soil::Chalk];
    assert_eq!(read, [0.0, 0.5, 3.0, 5.0, 6.0, 9.0].into_iter().zip(soils).collect::<Vec<_>>());
    assert_noted(&profiles, &["overlap", "no soil is logged at 5 m to 6 m"]);
}

#[test]
fn an_untested_layer_borrows_only_from_nearby_like_soil() {
    let strata = [
        "A|0|2|Stiff CLAY|",
        "A|2|3|Stiff CLAY|",
        "A|3|4|Soft CLAY|",
        "A|4|5|SAND|",
        "A|5|15|Stiff CLAY|",
    ];
    let profiles = site(&strata, &["A|1|20||"], "").unwrap();
    let layers = layers(&profiles, "A");
    assert_eq!(
        layers[1].get(Property::N).map(|n| (n.value, n.origin)),
        Some((20.0, Origin::Assumed))
    );
    assert!(layers[2..].iter().all(|layer| !layer.gives_friction() && layer.n().is_none()));
}

#[test]
fn laboratory_values_are_read_in_their_units_and_water_is_only_reported() {
    let more =
        group("TRIT", &["LOCA_ID|SAMP_TOP|TRIT_CU|TRIT_BDEN", "|ft|MPa|Mg/m3", "A|10|0.07|2.00"])
            + &group("WSTG", &["LOCA_ID|WSTG_DPTH", "|m", "A|4.5"]);
    let profiles = site(&["A|0|5|Firm CLAY|"], &["A|2|20||"], &more).unwrap();
    let clay = &layers(&profiles, "A")[0];
    assert_eq!((clay.su(), clay.unit_weight()), (Some(70.0), Some(19.61)));
    assert_eq!(profiles.get("A").unwrap().water(), None);
    assert_noted(&profiles, &["water was seen at 4.5 m"]);
}

#[test]
fn an_unusable_hole_is_named_while_the_others_run() {
    let strata = ["A|0|5|SAND|", "Pit|0|2|CLAY|", "Torn|0|5|SAND|401|extra"];
    let profiles = site(&strata, &["A|1|9||", "Bare|1|9||", "Torn|1|9||"], "").unwrap();
    assert_eq!(profiles.select("all").unwrap().len(), 1);
    assert_noted(
        &profiles,
        &[
            "Pit: cannot be used",
            "Bare: cannot be used: it has no geology",
            "Torn: cannot be used: row 6",
        ],
    );
    assert!(site(&["A|0|5|SAND|"], &[], "").unwrap_err().to_string().contains("no readable SPT"));
}

#[test]
fn ags3_is_refused_by_name() {
    let fault =
        Profiles::from_bytes("old.ags", b"\"**PROJ\"\r\n\"*PROJ_ID\"\r\n\"1\"\r\n").unwrap_err();
    assert!(fault.to_string().contains("AGS3"));
}

#[test]
fn an_untested_stratum_borrows_cautiously_from_the_same_unit_in_other_holes() {
    let strata = [
        "A|0|9|Firm CLAY|",
        "A|9|20|Dense SAND|",
        "B|0|5|Firm CLAY|",
        "B|5|8|Soft CLAY|",
        "B|8|15|Dense SAND|",
        "B|15|20|Dense GRAVEL|",
    ];
    let spts = ["A|2|6||", "A|6|11||", "A|11|42||", "A|15|47||", "B|17|40||"];
    let profiles = site(&strata, &spts, "").unwrap();
    let [firm, soft, sand, _] = layers(&profiles, "B") else { panic!("four layers") };
    // The weakest test, 6 x 6 kPa; and the bottom of the dense band.
    let known = |value: Option<geocapacity::soil::Value>| value.map(|it| (it.value, it.origin));
    assert_eq!(known(firm.get(Property::Su)), Some((36.0, Origin::Assumed)));
    assert_eq!(known(sand.get(Property::N)), Some((30.0, Origin::Assumed)));
    assert!(!soft.gives_friction());
}

#[test]
fn a_weak_test_of_either_kind_keeps_its_own_layer() {
    let vanes = group(
        "IVAN",
        &["LOCA_ID|IVAN_DPTH|IVAN_IVAN", "|m|kPa", "A|2|90", "A|2|60", "A|6|80", "A|12|15"],
    );
    let strata = ["A|0|8|CLAY|", "A|8|16|SAND|"];
    let profiles = site(&strata, &["A|3.7|2||", "A|9.7|20||", "A|13.7|25||"], &vanes).unwrap();
    let read = |it: &Layer| (it.bottom(), it.su(), it.has_uncertain_drainage());
    let read: Vec<_> = layers(&profiles, "A").iter().map(read).collect();
    let clay = [(3.0, Some(60.0), false), (5.0, Some(12.0), false), (8.0, Some(80.0), false)];
    assert_eq!(
        read,
        [clay, [(11.0, None, false), (13.0, Some(15.0), true), (16.0, None, false)]].concat()
    );
}

#[test]
fn a_legend_that_conflicts_with_the_description_puts_the_drainage_in_doubt() {
    let profiles =
        site(&["A|0|4|Grey SAND|201", "A|4|8|Grey SAND|501"], &["A|1|9||", "A|5|9||"], "").unwrap();
    let doubts: Vec<_> = layers(&profiles, "A").iter().map(Layer::has_uncertain_drainage).collect();
    assert_eq!(doubts, [true, false]);
}

#[test]
fn stray_quotes_and_line_breaks_stay_in_their_field() {
    for words in
        ["CLAY with 2\" cobbles", "CLAY, cobbles to 2\"", "CLAY to 2\"\", grey", "CLAY,\r\nbrown"]
    {
        let profiles = site(&[&format!("A|0|5|{words}|201")], &["A|1|9||"], "").unwrap();
        assert_eq!(layers(&profiles, "A")[0].description(), Some(&*words.replace("\"\"", "\"")));
    }
}

#[test]
fn a_strength_in_an_unknown_unit_is_refused() {
    let vanes = group("IVAN", &["LOCA_ID|IVAN_DPTH|IVAN_IVAN", "|m|divs", "A|2|9"]);
    let fault = site(&["A|0|5|CLAY|"], &["A|1|9||"], &vanes).unwrap_err().to_string();
    assert!(fault.contains("row 14: IVAN_IVAN: is in \"divs\""), "{fault}");
}
