//! Made-up legs that once had a wrong verdict, and 420 random clay seabeds that an independent
//! prototype of limit analysis has classed.

use std::collections::HashMap;

use crate::common::{Row, Run, number, run};

const REFERENCE: &str = "tests/fixtures/clay-seabeds";

fn spudcan(name: &str, options: &[&str]) -> Run {
    let [legs, layers] =
        ["", "-layers"].map(|end| format!("tests/fixtures/faults/spudcans/{name}{end}.csv"));
    run(&[&["spudcan", &legs, "--layers", &layers, "--format", "csv"], options].concat())
}

fn summary(name: &str) -> HashMap<String, Row> {
    spudcan(name, &["--summary"]).rows().into_iter().map(|row| (row["id"].clone(), row)).collect()
}

fn reference(name: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_path(format!("{REFERENCE}/{name}.csv")).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

fn on_reference(option: &str) -> Vec<Row> {
    let [legs, layers] = ["legs", "layers"].map(|name| format!("{REFERENCE}/clay-{name}.csv"));
    run(&["spudcan", &legs, "--layers", &layers, "--format", "csv", option]).rows()
}

#[test]
fn no_crust_is_safe() {
    for name in ["crust", "flat-curve", "too-high"] {
        for (id, row) in summary(name) {
            assert_ne!(row["verdict"], "safe", "{name}: {id}");
        }
    }
}

#[test]
fn a_tiny_drop_is_no_punch_through() {
    let legs = summary("tiny-drop");
    assert_eq!(legs["split"]["verdict"], legs["whole"]["verdict"]);
    assert!(legs.values().all(|row| row["verdict"] != "punch-through"));
}

#[test]
fn one_percent_in_a_row_moves_no_peak_further_and_stronger_clay_stops_a_leg_sooner() {
    let rows = spudcan("split-layer", &[]).rows();
    let of = |id: &'static str| rows.iter().filter(move |row| row["id"] == id);
    for (whole, split) in of("whole").zip(of("split")).chain(of("whole2").zip(of("split2"))) {
        let ratio = number(split, "peak [MN]") / number(whole, "peak [MN]");
        assert!((ratio - 1.0).abs() <= 0.01, "{split:?}");
    }
    for (weak, strong) in of("su69").zip(of("su76")) {
        assert!(number(strong, "penetration [m]") <= number(weak, "penetration [m]"));
    }
}

#[test]
fn clay_with_sand_lenses_is_clay() {
    assert_eq!(summary("sand-lenses")["bow"]["verdict"], "punch-through");
}

#[test]
fn weak_silt_is_not_safe_and_carbonate_soil_is_warned_of() {
    assert!(summary("silt").values().all(|row| row["verdict"] != "safe"));
    let stderr = spudcan("silt", &["--verbose"]).stderr;
    assert!(
        stderr.lines().any(|line| line.starts_with("warning: calc:") && line.contains("carbonate"))
    );
}

#[test]
fn a_cone_in_dense_sand_stops_part_way() {
    assert!((number(&summary("cone")["ns"], "tip penetration [m]") - 1.62).abs() < 0.02);
}

#[test]
fn verdicts_agree_with_limit_analysis() {
    let (found, expected) = (on_reference("--summary"), reference("clay-expected"));
    let share = |class: &str, verdict: &str| {
        let legs = found.iter().zip(&expected).filter(|(_, it)| it["limit analysis"] == class);
        legs.clone().filter(|(it, _)| it["verdict"] == verdict).count() as f64 / legs.count() as f64
    };
    assert_eq!(share("punches", "safe"), 0.0);
    assert!(share("benign", "punch-through") <= 0.07 && share("benign", "safe") >= 0.65);
}

#[test]
fn layered_is_never_far_above_limit_analysis() {
    let mut curves: HashMap<String, Vec<(f64, f64)>> = HashMap::new();
    for row in on_reference("--curves").iter().filter(|row| row["method"] == "layered") {
        let point = (number(row, "depth [m]"), number(row, "net pressure [kPa]"));
        curves.entry(row["id"].clone()).or_default().push(point);
    }
    for row in reference("clay-pressures") {
        let (curve, depth) = (&curves[&row["id"]], number(&row, "depth [m]"));
        let below = curve.partition_point(|point| point.0 <= depth);
        let ((top, upper), (bottom, lower)) = (curve[below - 1], curve[below]);
        let found = upper + (lower - upper) * (depth - top) / (bottom - top);
        assert!(found <= 1.13 * number(&row, "net pressure [kPa]"), "{row:?}: {found}");
    }
}
