//! Inputs that once gave a wrong capacity or a wrong outcome.

use approx::assert_relative_eq;

use crate::common::{Row, number, run};

fn pile(name: &str, options: &[&str]) -> Vec<Row> {
    let [piles, layers] =
        ["", "-layers"].map(|it| format!("tests/fixtures/faults/piles/{name}{it}.csv"));
    run(&[&["pile", &piles, "--layers", &layers, "--format", "csv"], options].concat()).rows()
}

fn find<'a>(rows: &'a [Row], profile: &str, method: &str) -> &'a Row {
    rows.iter().find(|row| row["profile"] == profile && row["method"] == method).unwrap()
}

#[test]
fn a_clay_in_slices_gives_the_shaft_of_the_whole() {
    let rows = pile("sliced-clay", &[]);
    let shaft = |profile, method| number(find(&rows, profile, method), "shaft [kN]");
    assert_relative_eq!(shaft("whole", "fhwa"), 1781.0, max_relative = 1e-3);
    for method in ["fhwa", "usace", "api", "lambda"] {
        assert_relative_eq!(shaft("sliced", method), shaft("whole", method), max_relative = 0.01);
    }
}

#[test]
fn a_measured_phi_limits_the_delta_of_a_high_blow_count() {
    let rows = pile("measured-phi", &[]);
    let total = |profile| number(find(&rows, profile, "api"), "total [kN]");
    assert!(total("phi26") < 1772.5 && total("phi40") > 3000.0);
}

#[test]
fn a_sized_toe_is_well_into_its_bearing_layer() {
    let row = &pile("shallow-embedment", &["--summary"])[0];
    assert_eq!(row["outcome"], "carried");
    assert!(number(row, "required toe depth [m]") >= 14.99 + 0.5);
}

#[test]
fn a_weak_layer_far_below_sets_only_the_depth_not_to_pass() {
    for row in pile("weak-layer-far-below", &["--summary"]) {
        assert_eq!(row["outcome"], "carried");
        assert!((6.0..16.2).contains(&number(&row, "required toe depth [m]")));
        assert!((16.2..20.0).contains(&number(&row, "not to pass [m]")));
    }
}

#[test]
fn a_pile_that_the_ground_carries_may_be_overstressed() {
    let rows = pile("overstressed", &["--summary"]);
    assert!(rows.iter().all(|row| row["outcome"] == "overstressed"));
    // 1,500 kN on a circle of 300 mm.
    assert_relative_eq!(number(&rows[0], "stress [MPa]"), 21.22, epsilon = 0.01);
}

#[test]
fn the_learned_row_is_not_fooled_by_a_crust() {
    let rows = pile("crust", &[]);
    let learned = find(&rows, "B", "learned");
    assert!(learned["notes"].starts_with("skipped") || number(learned, "lower [kN]") < 377.0);
}
