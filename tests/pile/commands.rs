//! The `pile` command, as a user meets it.

use approx::assert_relative_eq;

use crate::common::{Row, Run, Scratch, number, run};

const PILES: &str = "id,profile,type,width [mm],wall [mm],toe depth [m],water table [m]\n";
const LAYERS: &str = "profile,top [m],bottom [m],soil,unit weight [kN/m3],n\n";
const PIPE: &str = "P,B,closed pipe,400,12,10,2";
const GROUND: &str = "B,0,6,clay,18,8\nB,6,20,sand,19,20";

fn pile(piles: &str, layers: &str, options: &[&str]) -> Run {
    let scratch = Scratch::new();
    let (piles, layers) = (scratch.file("piles.csv", piles), scratch.file("layers.csv", layers));
    run(&[&["pile", &piles, "--layers", &layers, "--format", "csv"], options].concat())
}

fn rows_of(piles: &str, layers: &str) -> Run {
    pile(&format!("{PILES}{piles}\n"), &format!("{LAYERS}{layers}\n"), &[])
}

fn totals(rows: &[Row], column: &str) -> Vec<f64> {
    rows.iter().filter(|row| row["method"] != "learned").map(|row| number(row, column)).collect()
}

#[test]
fn each_fault_names_its_file_row_and_cause() {
    for (ground, words) in [
        ("B,0,6,clay,18,8\nB,7,20,sand,19,20", ["row 3", "gap"]),
        ("B,0,6,clay,18,8\nB,5,20,sand,19,20", ["row 3", "overlaps"]),
        ("B,1,20,sand,19,20", ["row 2", "below the ground"]),
        ("B,0,6,clay,18,8\nB,6,20,sand,19,-9999", ["row 3", "-9999"]),
        ("B,0,20,snad,19,20", ["row 2", "names no soil"]),
    ] {
        rows_of(PIPE, ground).refused(&["layers.csv", words[0], words[1]]);
    }
    for (row, word) in [
        ("Q,B,closed pipe,400,12,21,2", "below the profile"),
        ("Q,B,closed pipe,400,250,10,2", "half the width"),
        ("Q,B,open pipe,400,,10,2", "needs its wall"),
        ("Q,B,closed pipe,400,12,10,-9999", "-9999"),
        ("Q,B,closed pipe,400,12,10,", "none is assumed"),
        ("Q,C,closed pipe,400,12,10,2", "which has B"),
        ("Q,B,pipe,400,12,10,2", "closed pipe, open pipe"),
    ] {
        rows_of(&format!("{PIPE}\n{row}"), GROUND).refused(&["piles.csv", "row 3", word]);
    }
}

#[test]
fn one_layer_a_toe_on_a_boundary_and_standing_water_all_work() {
    assert_eq!(totals(&rows_of(PIPE, "B,0,10,sand,19,20").rows(), "total [kN]").len(), 4);
    assert!(rows_of("P,B,timber,300,,6,2", GROUND).ok().stderr.contains("on a layer boundary"));
    let at = |water| rows_of(&format!("P,B,precast,400,,10,{water}"), GROUND).rows();
    assert_eq!(at(-12), at(0));
}

#[test]
fn us_and_si_inputs_agree() {
    let si = pile(
        "id,profile,type,width [mm],wall [mm],toe depth [m]\nP,B,open pipe,609.6,12.7,15.24",
        "profile,top [m],bottom [m],soil,unit weight [kN/m3],su [kPa],n,water table [m]\n\
         B,0,15.24,clay,18.8504957,47.880259,,3.048\nB,15.24,30.48,sand,,,25,",
        &["--units", "us"],
    );
    let us = pile(
        "id,profile,type,width [in],wall [in],toe depth [ft]\nP,B,open pipe,24,0.5,50",
        "profile,top [ft],bottom [ft],soil,unit weight [pcf],su [ksf],n,water table [ft]\n\
         B,0,50,clay,120,1,,10\nB,50,100,sand,,,25,",
        &[],
    );
    for (kips, kilonewtons) in
        totals(&si.rows(), "total [kip]").into_iter().zip(totals(&us.rows(), "total [kN]"))
    {
        assert_relative_eq!(kips * 4.448_221_6, kilonewtons, max_relative = 1e-7);
    }
}

#[test]
fn a_method_without_its_input_is_skipped_and_the_others_run() {
    let rows = rows_of("P,B,closed pipe,400,,10,2", GROUND).rows();
    assert!(rows[..3].iter().all(|row| number(row, "total [kN]") > 0.0));
    assert!(rows[3]["total [kN]"].is_empty() && rows[3]["notes"].contains("give its wall"));
}

#[test]
fn sizing_needs_a_stated_factor() {
    let piles = "id,profile,section,water table [m],design load [kN]\nP,B,HP12x74,2,200";
    pile(piles, &format!("{LAYERS}{GROUND}"), &[]).refused(&["row 2", "safety factor"]);
}

#[test]
fn the_weakest_profile_governs_and_a_short_one_gets_its_reason() {
    let ground = format!("{GROUND}\nWeak,0,20,clay,17,3\nShort,0,5,sand,19,30");
    let rows = rows_of("P,B; Weak; Short,closed pipe,400,12,10,2", &ground).rows();
    assert!(rows.iter().all(|row| row["governing profile"] == "Weak"));
    let short = rows.iter().find(|row| row["profile"] == "Short").unwrap();
    assert!(short["notes"].contains("below the profile"));
}

#[test]
fn a_given_toe_is_judged_against_the_design_load() {
    let piles = "id,profile,section,toe depth [m],water table [m],design load [kN],resistance factor\n\
                 A,B,HP12x74,7,2,200,0.45\nB,B,HP12x74,18,2,200,0.45\nC,B,HP12x74,,2,2000,0.45";
    let rows = pile(piles, &format!("{LAYERS}{GROUND}"), &["--summary"]).rows();
    let outcomes: Vec<&str> = rows.iter().map(|row| row["outcome"].as_str()).collect();
    assert_eq!(outcomes, ["too short", "carried", "not reached"]);
    assert_eq!(rows[0]["required length [m]"], rows[1]["required length [m]"]);
}

#[test]
fn five_holes_and_two_sections_give_the_governing_hole_and_the_length() {
    let (sections, site) = ("examples/data/sections.csv", "examples/data/site.ags");
    let assess =
        |layers: &str| run(&["pile", sections, "--layers", layers, "--format", "csv"]).rows();
    let (rows, scratch) = (assess(site), Scratch::new());
    let table = run(&["layers", site, "--format", "csv"]).ok().stdout;
    assert_eq!(assess(&scratch.file("layers.csv", table)), rows);

    assert_eq!(totals(&rows, "total [kN]").len(), 2 * 5 * 4);
    assert!(totals(&rows, "total [kN]").iter().all(|&total| total >= 500.0 * 2.5));
    // BH3 was made up with the deepest clay.
    assert!(rows.iter().all(|row| row["governing profile"] == "BH3"));
    // The holes have ground levels, so each pile has one toe level and its longest length.
    for pile in rows.chunk_by(|a, b| a["id"] == b["id"]) {
        assert!(pile.iter().all(|row| row["toe level [m]"] == pile[0]["toe level [m]"]));
        let deepest = totals(pile, "toe depth [m]").into_iter().fold(0.0, f64::max);
        assert_eq!(deepest, number(&pile[0], "required length [m]"));
    }
}

#[test]
fn a_misspelt_column_is_named_beside_the_fault_that_it_causes() {
    let piles = format!("{}{PIPE}", PILES.replace("water table", "water tabel"));
    pile(&piles, &format!("{LAYERS}{GROUND}"), &[]).refused(&["did you mean \"water table\""]);
}

#[test]
fn every_sample_pile_has_a_learned_row_whose_interval_follows_the_level() {
    let learned = |level| -> Vec<Row> {
        let samples = ["pile", "examples/data/piles.csv", "--layers", "examples/data/layers.csv"];
        let rows = run(&[&samples[..], &["--format", "csv", "--level", level]].concat()).rows();
        rows.into_iter().filter(|row| row["method"] == "learned").collect()
    };
    let (narrow, wide) = (learned("0.5"), learned("0.9"));
    assert_eq!(wide.len(), 4);
    for (narrow, wide) in narrow.iter().zip(&wide) {
        let bounds = [
            (wide, "lower"),
            (narrow, "lower"),
            (wide, "total"),
            (narrow, "upper"),
            (wide, "upper"),
        ];
        assert!(
            bounds
                .map(|(row, name)| number(row, &format!("{name} [kN]")))
                .is_sorted_by(|a, b| a < b)
        );
    }
    pile(&format!("{PILES}{PIPE}"), &format!("{LAYERS}{GROUND}"), &["--level", "90"])
        .refused(&["level"]);
}

#[test]
fn a_fitted_model_gives_the_learned_row_and_skips_only_what_it_cannot_take() {
    let (scratch, ground) = (Scratch::new(), format!("{LAYERS}{GROUND}"));
    // Made-up records in which the capacity is 100 kN for each metre.
    let records = (7..19).map(|toe| format!("T{toe},B,closed pipe,400,12,{toe},2,{toe}00\n"));
    let records = PILES.replace('\n', ",capacity [kN]\n") + &records.collect::<String>();
    let (records, layers) =
        (scratch.file("records.csv", records), scratch.file("layers.csv", &ground));
    let model = scratch.path("model.json");
    run(&[
        "fit", &records, "--target", "capacity", "--kind", "pile", "--layers", &layers, "--out",
        &model,
    ])
    .ok();

    let rows =
        pile(&format!("{PILES}{PIPE}\nQ,B,closed pipe,400,,10,2"), &ground, &["--model", &model])
            .rows();
    assert_relative_eq!(number(&rows[4], "total [kN]"), 1000.0, max_relative = 0.1);
    assert!(rows[9]["notes"].starts_with("skipped"), "{:?}", rows[9]);
}

#[test]
fn depths_and_levels_agree() {
    let ground = "profile,top [m],bottom [m],soil,n,water table [m],ground level [m]\n\
                  B,0,6,clay,8,2,52.34\nB,6,25,sand,20,2,52.34";
    let run = |columns: &str, given: &str, found: &str| {
        let piles = format!(
            "id,profile,section,design load [kN],safety factor,{columns}\n\
             given,B,HP12x74,300,2.5,{given}\nfound,B,HP12x74,300,2.5,{found}"
        );
        pile(&piles, ground, &[]).rows()
    };
    let by_depth = run("head depth [m],toe depth [m]", "1.5,14", "1.5,");
    let by_level = run("head level [m],toe level [m]", "50.84,38.34", "50.84,");
    for column in ["total [kN]", "toe depth [m]", "toe level [m]", "required length [m]"] {
        for (by_depth, by_level) in totals(&by_depth, column).iter().zip(totals(&by_level, column))
        {
            assert_relative_eq!(*by_depth, by_level, max_relative = 1e-9);
        }
    }
    let piles = "id,profile,section,toe level [m],water table [m]\nP,B,HP12x74,38,2";
    pile(piles, &format!("{LAYERS}{GROUND}"), &[]).refused(&["row 2", "ground level"]);
}

#[test]
fn a_design_in_us_units_has_round_feet_and_no_si_in_its_messages() {
    let piles =
        "id,profile,section,water table [ft],design load [kip],safety factor\nP,B,HP12x74,6,60,2.5";
    let run =
        pile(piles, &format!("{LAYERS}{GROUND}"), &["--units", "us", "--summary", "--verbose"])
            .ok();
    assert!(
        ![" m ", " m,", " kN", "kPa", "MPa"].iter().any(|unit| run.stderr.contains(unit)),
        "{run:?}"
    );
    assert_eq!(number(&run.rows()[0], "required length [ft]").fract(), 0.0);
}

#[test]
fn a_precast_pile_without_a_shape_is_round_unless_its_area_says_more() {
    let piles = "id,profile,type,shape,width [mm],area [m2],toe depth [m],water table [m]\n\
                 A,B,precast,,400,,10,2\nB,B,precast,round,400,,10,2\n\
                 C,B,precast,,400,0.16,10,2\nD,B,precast,square,400,,10,2";
    let rows = pile(piles, &format!("{LAYERS}{GROUND}"), &["--summary"]).rows();
    let least: Vec<&String> = rows.iter().map(|row| &row["least ultimate [kN]"]).collect();
    assert!(least[0] == least[1] && least[2] == least[3] && least[0] != least[2]);
}

#[test]
fn a_run_of_several_batches_is_one_table() {
    let piles = format!("{PILES}{}", format!("{PIPE}\n").repeat(2_001));
    let (ground, options) = (format!("{LAYERS}{GROUND}"), ["--summary", "--methods", "api"]);
    assert_eq!(pile(&piles, &ground, &options).rows().len(), 2_001);
    let scratch = Scratch::new();
    let (piles, layers) = (scratch.file("piles.csv", piles), scratch.file("layers.csv", ground));
    let json =
        run(&[&["pile", &piles, "--layers", &layers, "--format", "json"], &options[..]].concat());
    assert_eq!(
        serde_json::from_str::<Vec<serde_json::Value>>(&json.ok().stdout).unwrap().len(),
        2_001
    );
}

#[test]
fn the_csv_of_a_load_test_calibrates_the_piles_of_its_site() {
    let scratch = Scratch::new();
    let piles = "id,type,width [mm],wall [mm],toe depth [m],water table [m],site\n\
                 T1,closed pipe,400,12,10,2,North Pier\nP,closed pipe,400,12,14,2,North Pier\n\
                 Q,closed pipe,400,12,14,2,South Pier";
    let curve = "id,load [kN],settlement [mm],width [mm],length [m],axial stiffness [MN]\n\
                 T1,0,0,400,10,2900\n,1200,6,,,\n,1250,30,,,";
    let read = run(&["load-test", &scratch.file("curve.csv", curve), "--format", "csv"]).ok();
    let (tests, measured) =
        (scratch.file("tests.csv", &read.stdout), number(&read.rows()[0], "davisson [kN]"));
    let api = |options: &[&str]| {
        let options = [&["--methods", "api"], options].concat();
        totals(&pile(piles, &format!("{LAYERS}{GROUND}"), &options).rows(), "total [kN]")
    };
    let (before, after) = (api(&[]), api(&["--tests", &tests]));
    // Of a variance of 0.25, 0.21 lies between sites.
    assert_relative_eq!(
        after[1] / before[1],
        (measured / before[0]).powf(0.84),
        max_relative = 1e-6
    );
    assert_eq!(after[2], before[2]);
}
