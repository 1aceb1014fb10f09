//! The `spudcan` command, learning from spudcan records, and their reports.

use approx::assert_relative_eq;
use geocapacity::study::spudcan::{Study, Tests};

use crate::common::{Row, Run, Scratch, browser, number, run};

const LEGS: &str = "examples/data/spudcans.csv";
const SEABED: &str = "examples/data/seabed.csv";
const RECORDS: &str = "examples/data/simulated-spudcan-tests.csv";

/// Two Gulf of Mexico sites, from Hossain et al. (2019).
const FIELD_LEGS: &str =
    "id,profile,diameter [m],preload [MN]\nsite-2,two,13.5,53.4\nsite-3,three,12.1,35.6\n";
const FIELD_SEABED: &str = "profile,top [m],bottom [m],soil,buoyant unit weight [kN/m3],su [kPa],\
                            su gradient [kPa/m],relative density\n\
                            two,0,7,sand,9.4,,,0.649\ntwo,7,60,clay,6.7,17.87,1.31,\n\
                            three,0,4.9,sand,9.4,,,0.637\nthree,4.9,60,clay,7.3,22.13,0.93,\n";

fn spudcan(legs: &str, seabed: &str, options: &[&str]) -> Run {
    let scratch = Scratch::new();
    let (legs, seabed) = (scratch.file("legs.csv", legs), scratch.file("seabed.csv", seabed));
    run(&[&["spudcan", &legs, "--layers", &seabed, "--format", "csv"], options].concat())
}

fn row<'a>(rows: &'a [Row], id: &str, method: &str) -> &'a Row {
    rows.iter().find(|row| row["id"] == id && row["method"] == method).unwrap()
}

fn train(scratch: &Scratch, command: &str, records: &str, options: &[&str]) -> String {
    let model = scratch.path("model.json");
    let arguments = [command, records, "--target", "peak", "--kind", "spudcan", "--out", &model];
    run(&[&arguments[..], options].concat()).ok();
    model
}

/// The published prediction is 46.6 MN, and the rig at Site 2 did punch through.
#[test]
fn the_field_sites_give_the_published_peak_and_outcome() {
    let rows = spudcan(FIELD_LEGS, FIELD_SEABED, &[]).rows();
    assert_relative_eq!(number(row(&rows, "site-3", "hu"), "peak [MN]"), 46.6, max_relative = 0.01);
    let site_2: Vec<_> = rows.iter().filter(|row| row["id"] == "site-2").collect();
    assert!(site_2.len() == 6 && site_2.iter().all(|row| row["verdict"] == "punch-through"));
    // 46.6 MN is 10,476 kip.
    let us = spudcan(FIELD_LEGS, FIELD_SEABED, &["--units", "us"]).rows();
    let kips = number(row(&us, "site-3", "hu"), "peak [kip]");
    assert_relative_eq!(kips, 10_476.0, max_relative = 0.01);
}

#[test]
fn each_fault_names_its_row_and_cause() {
    let with = |from, to| spudcan(FIELD_LEGS, &FIELD_SEABED.replace(from, to), &[]);
    with("0.649", "65").refused(&["seabed.csv", "row 2", "relative density", "0.65"]);
    with("two,7,60", "two,7,5").refused(&["seabed.csv", "row 3", "bottom"]);
    with("three,4.9,60", "three,4.9,5.5").refused(&["legs.csv", "row 3", "too shallow"]);
    let scratch = Scratch::new();
    let flat = scratch.file("flat.csv", "diameter [m],hs [m],su [kPa]\n12,-4,15\n");
    run(&["spudcan", &flat]).refused(&["flat.csv", "row 2", "hs", "-4"]);
}

#[test]
fn without_a_preload_the_peaks_still_print() {
    let rows = spudcan("id,profile,diameter [m]\nsite-3,three,12.1\n", FIELD_SEABED, &[]).rows();
    assert!(rows.iter().all(|it| it["verdict"] == "not assessed" && number(it, "peak [MN]") > 0.0));
}

#[test]
fn the_probability_follows_the_seed_and_the_preload() {
    let legs = "id,profile,diameter [m],preload [MN]\nlight,two,13.5,5\nnear,two,13.5,24\n\
                heavy,two,13.5,90\n";
    let chances = |seed| -> Vec<f64> {
        let rows = spudcan(legs, FIELD_SEABED, &["--summary", "--samples", "300", "--seed", seed]);
        rows.rows().iter().map(|row| number(row, "probability")).collect()
    };
    let first = chances("1");
    assert!(first[0] == 0.0 && (0.1..0.7).contains(&first[1]) && first[2] > 0.9, "{first:?}");
    assert!(first == chances("1") && first != chances("2"));
}

#[test]
fn bounds_and_a_record_give_one_verdict_and_an_updated_curve() {
    let [legs, seabed, record] = ["spudcans-bounds", "seabed-bounds", "preload-record"]
        .map(|it| format!("examples/data/{it}.csv"));
    let arguments = ["spudcan", &legs, "--layers", &seabed, "--samples", "300", "--format", "csv"];
    let with =
        |record: &str, option| run(&[&arguments[..], &["--record", record, option]].concat());
    let bow = &with(&record, "--summary").rows()[0];
    assert!(bow["verdict"] == "punch-through" && bow["reason"].starts_with("LB: "));
    assert!(number(bow, "least penetration [m]") < 5.0 && number(bow, "penetration [m]") > 12.0);
    let reserve = 118.0 - 70.0 - 15.0 - number(bow, "tip penetration [m]");
    assert_relative_eq!(number(bow, "leg reserve [m]"), reserve, epsilon = 1e-6);

    // The record has 26 MN with the tip at 4.4 m, and so the widest section at 2.9 m.
    let curves = with(&record, "--curves").rows();
    let mut updated = curves.iter().filter(|row| row["id"] == "bow" && row["method"] == "updated");
    let near = updated.find(|row| number(row, "depth [m]") > 2.7).unwrap();
    assert!(number(near, "lower [MN]") < 26.0 && 26.0 < number(near, "upper [MN]"), "{near:?}");

    let scratch = Scratch::new();
    let stray = scratch.file("stray.csv", "id,penetration [m],load [MN]\nbow,1,10\nstern,2,20\n");
    with(&stray, "--summary").refused(&["stray.csv", "row 3", "stern"]);
}

#[test]
fn limit_analysis_adds_a_curve_and_a_mechanism_in_clay_alone() {
    let scratch = Scratch::new();
    let report = scratch.path("report.html");
    let legs = "id,profile,diameter [m],preload [MN]\ncrust,crust,10,20\nsand,sand,10,20\n";
    let seabed = "profile,top [m],bottom [m],soil,buoyant unit weight [kN/m3],su [kPa],phi [deg]\n\
                  crust,0,5,clay,7,40,\ncrust,5,8,clay,7,10,\nsand,0,30,sand,10,,35\n";
    let outcome = spudcan(legs, seabed, &["--limit-analysis", "--curves", "--report", &report]);
    assert!(
        outcome.stderr.contains("sand: skipped surrogate, limit-analysis"),
        "{}",
        outcome.stderr
    );
    // An independent program gives 174.1 kPa.
    let pressure = number(row(&outcome.rows(), "crust", "limit-analysis"), "net pressure [kPa]");
    assert_relative_eq!(pressure, 174.1, max_relative = 0.015);
    assert!(std::fs::read_to_string(report).unwrap().contains("Failure mechanism at"));
}

/// A simulated trace, read every `step` metres, with `noise` as the amplitude of a ripple in qc.
fn trace(su: fn(f64) -> f64, step: f64, noise: f64) -> String {
    let reading = |index: usize| {
        let depth = index as f64 * step;
        let ripple = (37.0 * depth).sin() * (5.3 * depth).cos();
        let net = 14.0 * su(depth) * (1.0 + noise * ripple);
        format!("cpt,{depth:.2},{:.1},{:.2}\n", net + 17.0 * depth, 0.03 * net)
    };
    let readings: String = (1..(50.0 / step) as usize).map(reading).collect();
    format!("profile,depth [m],qc [kPa],fs [kPa]\n{readings}")
}

#[test]
fn no_verdict_jumps_with_the_sampling_or_noise_of_a_cone_trace() {
    let strengthening: fn(f64) -> f64 = |depth| 8.0 + 1.8 * depth;
    let crust: fn(f64) -> f64 = |depth| if depth < 5.0 { 70.0 } else { 8.0 + 1.2 * depth };
    for (su, verdict) in [(strengthening, "safe"), (crust, "punch-through")] {
        for (step, noise) in [(0.01, 0.0), (0.1, 0.0), (0.02, 0.15), (0.05, 0.15)] {
            let legs = "id,profile,diameter [m],preload [MN]\nbow,cpt,12,35\n";
            let rows = spudcan(legs, &trace(su, step, noise), &["--summary"]).rows();
            assert_eq!(rows[0]["verdict"], verdict, "{step} m, {noise}: {:?}", rows[0]);
        }
    }
}

#[test]
fn a_fitted_model_adds_a_learned_row_where_it_can() {
    let scratch = Scratch::new();
    let model = train(&scratch, "fit", RECORDS, &[]);
    let outcome = run(&["spudcan", LEGS, "--layers", SEABED, "--model", &model, "--format", "csv"]);
    assert!(outcome.stderr.contains("starboard: there is no learned peak"), "{}", outcome.stderr);
    let rows = outcome.rows();
    assert_eq!(rows.iter().filter(|row| row["method"] == "learned").count(), 1);
    let [lower, peak, upper] = ["lower [kPa]", "peak [kPa]", "upper [kPa]"]
        .map(|header| number(row(&rows, "bow", "learned"), header));
    // The formula behind the records, in examples/data/README.md, gives 365 kPa.
    assert!(lower < peak && peak < upper && lower < 365.0 && 365.0 < upper, "{lower} {upper}");
}

#[test]
fn a_low_learned_peak_takes_away_a_safe_verdict() {
    let scratch = Scratch::new();
    let records = std::fs::read_to_string(RECORDS).unwrap().replace("peak [kPa]", "peak [psf]");
    let model = train(&scratch, "fit", &scratch.file("weak.csv", records), &[]);
    let legs = "id,profile,diameter [m],preload [MN]\nlight,two,13.5,10\n";
    let verdict =
        |options: &[&str]| spudcan(legs, FIELD_SEABED, options).rows()[0]["verdict"].clone();
    assert_eq!([verdict(&[]), verdict(&["--model", &model])], ["safe", "marginal"]);
}

#[test]
fn a_model_of_something_else_is_refused() {
    let model = "tests/fixtures/saved/v1/summary.json";
    spudcan(FIELD_LEGS, FIELD_SEABED, &["--model", model]).refused(&["summary.json", "trained on"]);
}

#[test]
fn records_can_be_evaluated_and_tuned_on() {
    let arguments =
        ["evaluate", RECORDS, "--target", "peak", "--kind", "spudcan", "--format", "csv"];
    let rows = run(&[&arguments[..], &["--learner", "auto"]].concat()).rows();
    assert!(rows.iter().any(|row| row["learner"] == "hu" && number(row, "phi 2.33") > 0.0));
    // The records' own scatter is 0.1 in logarithms.
    assert!((0.06..0.14).contains(&number(&rows[0], "log rmse")), "{:?}", rows[0]);

    let scratch = Scratch::new();
    let model = train(&scratch, "tune", RECORDS, &["--trials", "12", "--learner", "svr"]);
    let rows = run(&["predict", &model, RECORDS, "--format", "csv"]).rows();
    assert!(rows.len() == 42 && rows.iter().all(|row| number(row, "prediction [kPa]") > 0.0));
}

#[test]
fn an_id_stays_text_and_a_failed_run_leaves_the_report_alone() {
    let scratch = Scratch::new();
    let report = scratch.path("report.html");
    let legs = FIELD_LEGS.replace("site-2", "<script>").replace("site-3", "=1+1");
    let rows = spudcan(&legs, FIELD_SEABED, &["--report", &report]).rows();
    assert!(rows.iter().all(|row| ["<script>", "'=1+1"].contains(&&*row["id"])));
    let page = std::fs::read_to_string(&report).unwrap();
    assert!(!page.contains("<script") && page.contains("=1+1"));
    spudcan(&legs.replace("13.5", "wide"), FIELD_SEABED, &["--report", &report]).refused(&["wide"]);
    assert_eq!(std::fs::read_to_string(&report).unwrap(), page);
}

#[test]
#[ignore = "needs Chromium"]
fn the_report_shows_a_curve_for_each_leg_in_a_browser() {
    let scratch = Scratch::new();
    let report = scratch.path("report.html");
    run(&["spudcan", LEGS, "--layers", SEABED, "--report", &report]).ok();
    let page = browser::open(&report);
    assert!(page.text.contains("PUNCH-THROUGH") && page.text.contains(env!("CARGO_PKG_VERSION")));
    let curves = page.figures.iter().filter(|it| it.contains("preload") && it.contains("[MN]"));
    assert_eq!(curves.count(), 3);
}

#[test]
#[ignore = "needs Chromium"]
fn the_study_shows_figures_2_to_10_as_simulated_in_a_browser() {
    let (sand, clay) = (Tests::simulated_sand_over_clay(0), Tests::simulated_three_layer(0));
    let findings = Study::new().seeds(3).run(&sand.unwrap(), &clay.unwrap(), || {}).unwrap();
    let scratch = Scratch::new();
    let page = browser::open(&scratch.file("report.html", findings.report().unwrap()));
    assert!(page.title.contains("simulated") && page.text.contains("on other data"));
    assert!((2..=10).all(|figure| page.text.contains(&format!("Figure {figure}: "))));
    assert!(page.figures.iter().all(|figure| figure.contains("simulated")));
}
