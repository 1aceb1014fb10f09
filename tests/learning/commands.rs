//! `fit`, `predict` and `evaluate` on plain tables, and model files.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::common::{Scratch, browser, number, run};
use geocapacity::io::model::{AnyModel, Source, Tabular};
use geocapacity::io::table::Table;
use geocapacity::model::Model;

const SAMPLE: &str = "examples/data/simulated-summaries.csv";
const NEW: &str = "examples/data/new-summaries.csv";

/// Capacity is exactly 50 kN a metre, and a tenth more in sand.
const EXACT: &str = "id,length [m],soil,capacity [kN]\na,10,clay,500\nb,20,clay,1000\nc,30,clay,1500\n\
                     d,10,sand,550\ne,20,Sand,1100\nf,40,sand,2200\n";

fn fit(scratch: &Scratch, table: &str, options: &[&str]) -> String {
    let model = scratch.path("model.json");
    run(&[&["fit", table, "--target", "capacity", "--out", &model], options].concat()).ok();
    model
}

fn fit_exact(scratch: &Scratch) -> String {
    fit(scratch, &scratch.file("exact.csv", EXACT), &["--learner", "linear"])
}

#[test]
fn other_units_column_order_and_letter_case_predict_the_same() {
    let scratch = Scratch::new();
    let new = scratch.file("new.csv", "Soil;Length (ft)\nSAND.;82,020997375\n");
    let outcome = run(&["predict", &fit_exact(&scratch), &new, "--format", "csv"]);
    assert!(outcome.stderr.contains("no 90% bounds"), "{}", outcome.stderr);
    let row = &outcome.rows()[0];
    assert!((number(row, "prediction [kN]") - 1375.0).abs() < 1e-5);
    assert_eq!((&*row["lower [kN]"], &*row["in range"]), ("", "true"));
}

#[test]
fn a_missing_column_a_wrong_unit_and_a_bad_cell_are_named() {
    let scratch = Scratch::new();
    let model = fit_exact(&scratch);
    let predict = |table: &str| run(&["predict", &model, &scratch.file("new.csv", table)]);
    predict("lenght [m],soil\n10,sand\n").refused(&["new.csv", "length", "lenght"]);
    predict("length [kN],soil\n10,sand\n").refused(&["length [kN]", "unit m"]);
    predict("length,soil\n10,sand\n").refused(&["no unit"]);
    predict("length [m],soil\n10,sand\n1O,sand\n").refused(&["row 3", "length [m]", "1O"]);
    predict("length [m],soil\n-9999,sand\n").refused(&["row 2", "-9999"]);
    run(&["predict", &model, &scratch.file("new.csv", EXACT), "--level", "90"])
        .refused(&["level", "0.9"]);
}

#[test]
fn unseen_categories_empty_cells_and_far_values_are_flagged() {
    let scratch = Scratch::new();
    let new = scratch.file("new.csv", "id,length [m],soil\n=1+1,20,peat\nq,,clay\nr,90,clay\n");
    let outcome = run(&["predict", &fit_exact(&scratch), &new, "--format", "csv"]);
    for words in [
        "\"peat\" was not seen",
        "median 20",
        "is 90 m, outside the training range of 10 m to 40 m",
    ] {
        assert!(outcome.stderr.contains(words), "{}", outcome.stderr);
    }
    let rows = outcome.rows();
    assert!(rows.iter().all(|row| row["in range"] == "false") && !rows[0]["id"].starts_with('='));
    assert!((number(&rows[0], "prediction [kN]") - 1000.0 * 1.1f64.sqrt()).abs() < 1e-5);
    assert_eq!((&*rows[2]["outside"], &rows[2]["similar"][..1]), ("length [m]", "c"));
}

#[test]
fn empty_training_cells_follow_the_stated_rule_and_a_second_target_does_not_leak() {
    let scratch = Scratch::new();
    let table = "x,capacity [kN],capacity [kip]\n1,10,2.2\n2,,\n,30,6.7\n5,50,11.2\n";
    let (table, model) = (scratch.file("gaps.csv", table), scratch.path("model.json"));
    let outcome =
        run(&["fit", &table, "--target", "capacity [kN]", "--out", &model, "--learner", "linear"])
            .ok();
    for words in ["row 3", "left out", "row 4", "median", "repeats the target", "at random"] {
        assert!(outcome.stderr.contains(words), "{words}: {}", outcome.stderr);
    }
    let rows =
        run(&["predict", &model, &scratch.file("new.csv", "x\n4\n"), "--format", "csv"]).rows();
    assert_eq!(number(&rows[0], "prediction [kN]"), 40.0);
}

#[test]
fn a_failed_fit_keeps_the_old_model_and_no_output_replaces_an_input() {
    let scratch = Scratch::new();
    let model = fit_exact(&scratch);
    let before = std::fs::read(&model).unwrap();
    let bad = scratch.file("bad.csv", EXACT.replace("1500", "lots"));
    run(&["fit", &bad, "--target", "capacity", "--out", &model]).refused(&["row 4", "lots"]);
    assert_eq!(std::fs::read(&model).unwrap(), before);
    let table = scratch.path("exact.csv");
    run(&["fit", &table, "--target", "capacity", "--out", &table]).refused(&["is an input"]);
}

#[test]
fn foreign_cut_and_newer_model_files_are_refused() {
    let scratch = Scratch::new();
    let text = std::fs::read_to_string(fit_exact(&scratch)).unwrap();
    let predict = |model: &str| run(&["predict", &scratch.file("other.json", model), NEW]);
    predict("{}").refused(&["other.json", "not a geocapacity model"]);
    predict(&text[..text.len() / 2]).refused(&["damaged"]);
    predict(&text.replace("\"version\":2", "\"version\":99")).refused(&["version 99"]);
}

#[test]
fn evaluate_compares_every_learner_by_site() {
    let outcome =
        run(&["evaluate", SAMPLE, "--target", "capacity", "--kind", "pile", "--format", "csv"]);
    for words in [
        "by site (24 sites)",
        "with one test at the site",
        "feature importance",
        "no record is repeated",
        "random folds",
    ] {
        assert!(outcome.stderr.contains(words), "{words}: {}", outcome.stderr);
    }
    let rows = outcome.rows();
    let names: Vec<&str> = rows.iter().map(|row| &*row["learner"]).collect();
    assert_eq!(names, [geocapacity::multiview::Recipe::NAMES, &["meyerhof"]].concat());
    // The sample's own scatter is 0.3 in logarithms.
    assert!(
        (0.25..0.4).contains(&number(&rows[0], "log rmse")) && number(&rows[0], "coverage") > 0.8
    );
    assert!(number(&rows[0], "phi 3.0") < number(&rows[0], "phi 2.33"));
}

#[test]
fn evaluate_says_when_it_splits_at_random_and_finds_repeats() {
    let scratch = Scratch::new();
    let table = scratch.file("twice.csv", format!("{EXACT}g,20,clay,1000\n"));
    let outcome = run(&[
        "evaluate",
        &table,
        "--target",
        "capacity",
        "--learner",
        "linear",
        "--format",
        "csv",
    ]);
    assert!(
        outcome.stderr.contains("split at random") && outcome.stderr.contains("such as b and g")
    );
    assert!(number(&outcome.rows()[0], "mape") < 1e-9);
}

#[test]
#[ignore = "needs Chromium"]
fn the_evaluation_report_opens_in_a_browser() {
    let scratch = Scratch::new();
    let table = std::fs::read_to_string(SAMPLE).unwrap().replace("mean n", "<script>n");
    let (table, report) = (scratch.file("simulated.csv", table), scratch.path("report.html"));
    run(&[
        "evaluate",
        &table,
        "--target",
        "capacity",
        "--learner",
        "auto,ridge",
        "--report",
        &report,
    ])
    .ok();
    let page = browser::open(&report);
    assert!(page.title.contains("simulated") && page.text.contains("<script>n"));
    assert_eq!(page.figures.len(), 3);
}

/// Replaces, shortens or swaps whatever the `steps` lead to.
fn damage(value: &mut Value, steps: &[usize], with: &Value) {
    let (step, rest) = steps.split_first().map_or((0, &[][..]), |(step, rest)| (*step, rest));
    match value {
        Value::Array(items) if step % 11 == 0 => drop(items.pop()),
        Value::Array(items) if !items.is_empty() => {
            let index = step % items.len();
            damage(&mut items[index], rest, with);
        }
        Value::Object(fields) if !fields.is_empty() => {
            // The last choices stay with the largest part, where there is most to break.
            let index = step % (2 * fields.len());
            let mut parts: Vec<_> = fields.values_mut().collect();
            parts.sort_by_cached_key(|part| part.to_string().len());
            damage(parts.swap_remove(index.min(parts.len() - 1)), rest, with);
        }
        other => *other = with.clone(),
    }
}

fn estimates<C: Tabular>(model: &Model<C>, table: &Table) -> Vec<geocapacity::Estimate> {
    let cases = Source::for_model(table, None, model).cases(&mut Vec::new());
    let predictions = cases.and_then(|cases| model.predictions(&cases, 0.8)).unwrap_or_default();
    predictions.0.into_iter().map(|prediction| prediction.estimate).collect()
}

#[test]
fn no_damage_to_a_model_file_causes_a_panic_or_a_nan() {
    let scratch = Scratch::new();
    let few: Vec<_> =
        std::fs::read_to_string(SAMPLE).unwrap().lines().take(13).map(String::from).collect();
    let (table, new) = (scratch.file("few.csv", few.join("\n")), Table::read(NEW).unwrap());
    for options in [["--kind", "pile"], ["--learner", "multi-view"]] {
        let whole: Value =
            serde_json::from_slice(&std::fs::read(fit(&scratch, &table, &options)).unwrap())
                .unwrap();
        let values = prop::sample::select(
            [
                "0",
                "1",
                "7",
                "-1",
                "1e308",
                "4294967295",
                "18446744073709551615",
                "null",
                "[]",
                "\"x\"",
            ]
            .to_vec(),
        );
        let config = ProptestConfig {
            cases: 600,
            rng_seed: RngSeed::Fixed(2),
            failure_persistence: None,
            ..Default::default()
        };
        proptest!(config, |(steps in prop::collection::vec(0..1000usize, 14), value in values)| {
            let mut damaged = whole.clone();
            damage(&mut damaged, &steps, &serde_json::from_str(value).unwrap());
            let estimates = match AnyModel::read(scratch.file("damaged.json", damaged.to_string())) {
                Ok(AnyModel::Table(model)) => estimates(&model, &new),
                Ok(AnyModel::Summaries(model)) => estimates(&model, &new),
                _ => Vec::new(),
            };
            for estimate in estimates {
                prop_assert!(estimate.value.is_finite() && !estimate.lower.is_some_and(f64::is_nan));
            }
        });
    }
}

#[test]
fn us_units_reach_the_results_and_the_messages() {
    let scratch = Scratch::new();
    let model = fit(&scratch, SAMPLE, &["--kind", "pile"]);
    let si = run(&["predict", &model, NEW, "--format", "csv"]).rows();
    let us = run(&["predict", &model, NEW, "--format", "csv", "--units", "us"]);
    assert!(us.stderr.contains("length is 140 ft") && !us.stderr.contains(" m,"), "{}", us.stderr);
    let in_kn = 4.448_221_615 * number(&us.rows()[0], "design [kip]");
    assert!((in_kn / number(&si[0], "design [kN]") - 1.0).abs() < 1e-8);
}

#[test]
fn limits_are_checked_before_the_work() {
    let scratch = Scratch::new();
    let rows: String =
        (0..31_000).map(|row| format!("{},{}\n", row % 97, 100 + row % 89)).collect();
    let (table, model) =
        (scratch.file("long.csv", format!("x,y\n{rows}")), scratch.path("model.json"));
    for (command, learner, limit) in
        [("fit", "forest", "30000"), ("fit", "svr-2", "10000"), ("tune", "svr", "10000")]
    {
        run(&[command, &table, "--target", "y", "--learner", learner, "--out", &model])
            .refused(&[limit]);
    }
}
