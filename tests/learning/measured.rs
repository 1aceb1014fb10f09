//! Accuracy on measured load tests, against the peers' scores in `benches/peers/accuracy.csv`.

use std::collections::HashMap;

use serde::de::DeserializeOwned;

use crate::common::{Run, csv_rows, data, number, python};

fn by_script<T: DeserializeOwned>(script: &str, arguments: &[&str]) -> T {
    let mut command = python();
    command.args(["-B", &format!("benches/peers/{script}.py")]).args(arguments);
    serde_json::from_str(&Run::of(&mut command).ok().stdout).unwrap()
}

const BINARY: &str = env!("CARGO_BIN_EXE_geocapacity");

fn score(table: &str, target: &str, options: &[&str]) -> HashMap<String, f64> {
    by_script(
        "score_product",
        &[&[BINARY, &data(&format!("{table}.csv")), target], options].concat(),
    )
}

#[test]
#[ignore = "needs Python and the folder GEOCAPACITY_DATA"]
fn auto_is_level_with_or_ahead_of_the_best_peer_of_each_table() {
    let peers = csv_rows(include_str!("../../benches/peers/accuracy.csv"));
    let mut sum = 0.0;
    for (table, unit) in [("fhwa-piles", "kip"), ("cpt-piles", "kN"), ("vietnam-piles", "kN")] {
        let errors =
            peers.iter().filter(|peer| peer["table"] == table).map(|peer| number(peer, "log_rmse"));
        let ours = score(table, &format!("capacity [{unit}]"), &[]);
        let ratio = ours["log_rmse"] / errors.fold(f64::MAX, f64::min);
        assert!(ratio <= 1.03 && ours["coverage"] >= 0.85, "{table}: {ours:?}");
        sum += ratio;
    }
    assert!(sum < 3.0);
}

#[test]
#[ignore = "needs Python and the folder GEOCAPACITY_DATA"]
fn with_physics_the_pile_model_is_unbiased_and_its_intervals_hold() {
    let ours = score("fhwa-piles", "capacity [kip]", &["--kind", "pile"]);
    assert!(ours["mape"] <= 0.35 && ours["log_rmse"] <= 0.49 && ours["width"] <= 5.5, "{ours:?}");
    assert!(
        (0.95..=1.05).contains(&ours["mean_ratio"]) && (0.87..=0.95).contains(&ours["coverage"]),
        "{ours:?}"
    );
}

#[test]
#[ignore = "needs Python and the folder GEOCAPACITY_DATA"]
fn intervals_hold_without_sites_and_are_narrow_on_small_tables() {
    let hidden = score("fhwa-piles", "capacity [kip]", &["--kind", "pile", "--hide-sites"]);
    assert!(hidden["coverage"] >= 0.86, "{hidden:?}");
    let small = score("cpt-piles", "capacity [kN]", &[]);
    assert!(small["width"] <= 7.0 && small["coverage"] >= 0.85, "{small:?}");
}

#[test]
#[ignore = "needs Python and the folder GEOCAPACITY_DATA"]
fn soundings_are_learned_through_each_method() {
    let options = ["--kind", "pile", "--layers", &data("cpt-driven-soundings.csv")];
    let ours = score("cpt-driven-piles", "capacity [kN]", &options);
    assert!(
        ours["log_rmse"] <= 0.4 && ours["coverage"] >= 0.85 && ours["width"] <= 5.0,
        "{ours:?}"
    );
}

/// The limits guard the figures in `docs/learning.md`; the peer there gains more.
#[test]
#[ignore = "needs Python and the folder GEOCAPACITY_DATA"]
fn one_test_at_the_site_lowers_the_error_and_its_intervals_hold() {
    for (table, target, kind, log_rmse, width) in [
        ("cpt-piles.csv", "capacity [kN]", "table", 0.29, 3.0),
        ("fhwa-piles.csv", "capacity [kip]", "pile", 0.51, 5.0),
    ] {
        let scores: HashMap<String, HashMap<String, f64>> =
            by_script("site_tests", &[&data(table), target, BINARY, "--kind", kind]);
        let ours = &scores["one test"];
        assert!(ours["log_rmse"] < scores["no test"]["log_rmse"], "{scores:?}");
        assert!(
            ours["log_rmse"] <= log_rmse && ours["width"] <= width && ours["coverage"] >= 0.85,
            "{scores:?}"
        );
    }
}

#[test]
#[ignore = "needs the folder GEOCAPACITY_DATA"]
fn a_longer_pile_or_stronger_ground_carries_no_less() {
    crate::faults::assert_longer_and_stronger_is_never_less(&data("fhwa-piles.csv"), "kip");
}
