//! Made-up tables that once gave a wrong result in silence.

use crate::common::{Row, Run, Scratch, csv_rows, number, run};

const SAMPLE: &str = "examples/data/simulated-summaries.csv";
const NEW: &str = "examples/data/new-summaries.csv";

pub fn fault(name: &str) -> String {
    format!("tests/fixtures/faults/learning/{name}.csv")
}

/// What training said, and the predictions for `new`.
fn learn(command: &[&str], new: &str) -> (String, Vec<Row>) {
    let scratch = Scratch::new();
    let model = scratch.path("model.json");
    let said = run(&[command, &["--target", "capacity", "--out", &model]].concat()).ok().stderr;
    (said, run(&["predict", &model, new, "--format", "csv"]).rows())
}

fn assert_in_order_and_above_zero(row: &Row) {
    let values =
        ["lower", "design", "prediction", "upper"].map(|name| number(row, &format!("{name} [kN]")));
    assert!(values[0] > 0.0 && values.is_sorted(), "{row:?}");
}

#[test]
fn a_slip_is_named_by_its_row_and_steers_nothing() {
    for kind in ["table", "pile"] {
        let (said, clean) = learn(&["fit", SAMPLE, "--kind", kind], NEW);
        assert!(!said.contains("warning"), "{said}");
        // As a pile, a length of 3,020 m is refused outright.
        let names = ["target-typo", "zero-target", "feature-typo"];
        for name in &names[..if kind == "pile" { 2 } else { 3 }] {
            let (said, rows) = learn(&["fit", &fault(name), "--kind", kind], NEW);
            assert!(said.contains("row 7 (simulated-06)") && said.contains("left out"), "{said}");
            for (row, clean) in rows.iter().zip(&clean) {
                for column in ["prediction [kN]", "design [kN]"] {
                    assert!(
                        (number(row, column) / number(clean, column) - 1.0).abs() < 0.1,
                        "{name}"
                    );
                }
                assert_eq!(row["in range"], clean["in range"], "{name}");
            }
        }
    }
}

#[test]
fn a_short_pile_has_a_capacity_whatever_was_fitted() {
    let zero = fault("zero-target");
    for command in [
        &["fit", &zero][..],
        &["fit", SAMPLE, "--learner", "linear"],
        &["fit", SAMPLE, "--learner", "multi-view"],
        &["tune", SAMPLE, "--trials", "6"],
    ] {
        let (said, rows) = learn(command, &fault("short-pile"));
        assert_in_order_and_above_zero(&rows[0]);
        assert_eq!(said.contains("on the same unseen sites"), command[0] == "tune", "{said}");
    }
}

#[test]
fn a_copy_of_the_target_and_a_row_counter_are_named_and_left_out() {
    for (name, target, column, r2_below) in [
        ("copy-of-target", "capacity", "\"allowable [kN]\"", 0.9),
        ("row-counter", "Pile bearing capacity Pu", "\"S. No.\"", 0.85),
    ] {
        let outcome = run(&[
            "evaluate",
            &fault(name),
            "--target",
            target,
            "--learner",
            "gp",
            "--format",
            "csv",
        ]);
        assert!(outcome.stderr.contains(&format!("{column} is no feature")), "{}", outcome.stderr);
        assert!(number(&outcome.rows()[0], "r2") < r2_below, "{name}");
    }
}

#[test]
fn an_absurd_pair_of_usual_values_is_out_of_range_and_the_records_are_not() {
    let (_, rows) = learn(&["fit", SAMPLE], &fault("impossible-pile"));
    assert!(
        rows.iter().all(|row| row["in range"] == "false" && row["outside"].starts_with("area"))
    );
    assert!(learn(&["fit", SAMPLE], SAMPLE).1.iter().all(|row| row["in range"] == "true"));
}

#[test]
fn intervals_hold_in_each_soil() {
    let new = fault("uneven-scatter-new");
    let (_, rows) = learn(&["fit", &fault("uneven-scatter")], &new);
    let measured = csv_rows(&std::fs::read_to_string(new).unwrap());
    for soil in ["sand", "clay"] {
        let holds = |(test, row): (&Row, &Row)| {
            (number(row, "lower [kN]")..=number(row, "upper [kN]"))
                .contains(&number(test, "capacity [kN]"))
        };
        let held: Vec<bool> =
            measured.iter().zip(&rows).filter(|it| it.0["soil"] == soil).map(holds).collect();
        let share = held.iter().filter(|&&held| held).count() as f64 / held.len() as f64;
        println!("{soil}: {share:.3}");
        assert!((0.8..0.98).contains(&share), "{soil}: {share}");
    }
}

pub fn assert_longer_and_stronger_is_never_less(table: &str, unit: &str) {
    let (_, rows) = learn(&["fit", table, "--kind", "pile"], &fault("longer-and-stronger"));
    for pair in rows.chunks(2) {
        let [less, more] = [0, 1].map(|at| number(&pair[at], &format!("prediction [{unit}]")));
        assert!(less <= more, "{pair:?}");
    }
}

#[test]
fn a_longer_pile_or_stronger_ground_carries_no_less() {
    assert_longer_and_stronger_is_never_less(SAMPLE, "kN");
}

#[test]
fn three_tests_give_no_resistance_factor() {
    let (tests, layers) = (fault("three-tests"), fault("three-tests-layers"));
    let options = ["--target", "capacity", "--kind", "pile", "--format", "csv"];
    let outcome: Run = run(&[&["evaluate", &tests, "--layers", &layers], &options[..]].concat());
    assert!(outcome.stderr.contains("no resistance factor"), "{}", outcome.stderr);
    assert!(
        outcome.rows().iter().all(|row| row["phi 2.33"].is_empty() && row["efficiency"].is_empty())
    );
}
