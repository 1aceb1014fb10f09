//! The criteria of load tests, and their table of results.

use approx::assert_relative_eq;
use geocapacity::pile::{LoadTest, mean_settlements};

use crate::common::{Scratch, number, run};

const MILLIMETRES: [f64; 10] = [0.0, 1.0, 2.0, 4.0, 8.0, 12.0, 16.0, 20.0, 25.0, 30.0];

fn test(width: f64, load: impl Fn(f64) -> f64) -> LoadTest {
    LoadTest::new(width, 10.0, 2e6, MILLIMETRES.map(|mm| (load(mm), mm / 1e3))).unwrap()
}

/// Both curves are exact solutions of their criterion.
#[test]
fn chin_and_hansen_recover_their_own_curves() {
    let chin = test(0.4, |mm| 2000.0 * mm / (mm + 4.0)).chin().unwrap();
    assert_relative_eq!(chin.load, 2000.0, max_relative = 1e-9);
    assert_eq!((chin.readings, chin.fitted), (5, [0.012, 0.030]));
    let hansen = test(0.4, |mm| 10_000.0 * mm.sqrt() / (mm + 25.0)).hansen().unwrap();
    assert_relative_eq!(hansen.load, 1000.0, max_relative = 1e-9);
    assert_relative_eq!(hansen.settlement.unwrap(), 0.025, max_relative = 1e-9);

    let elastic = test(0.4, |mm| 70.0 * mm);
    assert_eq!((elastic.chin(), elastic.hansen()), (None, None));
}

#[test]
fn the_load_at_a_tenth_of_the_width_is_measured_or_an_earlier_peak() {
    let rising = |mm: f64| 100.0 * mm.min(8.0) + 2.0 * mm;
    assert_relative_eq!(test(0.22, rising).load_at_tenth_of_width().unwrap(), 844.0);
    assert_eq!(test(0.4, rising).load_at_tenth_of_width(), None);
    let peaked = |mm: f64| 100.0 * mm.min(8.0) - 5.0 * (mm - 8.0).max(0.0);
    assert_eq!([0.22, 0.4].map(|it| test(it, peaked).load_at_tenth_of_width()), [Some(800.0); 2]);
}

#[test]
fn a_tilting_head_is_averaged_but_a_gauge_at_the_end_of_its_travel_is_not() {
    let gauge = |name, last: f64| (name, vec![0.0, 0.004, last]);
    let (mean, notes) =
        mean_settlements(&[gauge("a", 0.030), gauge("b", 0.026), gauge("c", 0.012)]);
    assert_relative_eq!(mean[2], 0.028);
    assert_eq!(notes[0].detail("gauge"), Some(&"c".into()));
}

#[test]
fn the_csv_keeps_what_describes_each_test() {
    let scratch = Scratch::new();
    let curves = scratch.file(
        "curves.csv",
        "id;site;toe depth [m];time;load [kN];settlement [mm]\n\
         A;007;12,5;0;0;0\n;;;1;800;9\n;;;2;1000;25\nB;007;14;0;0;0\n;;;1;900;3\n",
    );
    let pile = ["--width", "300mm", "--length", "15m", "--axial-stiffness", "3000MN"];
    let rows = run(&[&["load-test", &curves, "--format", "csv"][..], &pile].concat()).rows();
    assert_eq!(rows[0]["capacity [kN]"], rows[0]["davisson [kN]"]);
    assert_eq!((&*rows[1]["capacity [kN]"], number(&rows[1], "max load [kN]")), ("", 900.0));
    assert_eq!((&*rows[0]["site"], number(&rows[0], "toe depth [m]")), ("007", 12.5));
    assert!(!rows[0].contains_key("time"));
    run(&["load-test", &curves]).refused(&["width", "--width"]);
}

#[test]
fn a_test_takes_its_pile_from_options_and_averages_its_gauges() {
    let scratch = Scratch::new();
    let curve =
        scratch.file("t7.csv", "load [kN],dial 1 [mm],dial 2 [mm]\n0,0,0\n800,8,10\n1000,14,16\n");
    let test = |width| {
        let pile = ["--width", width, "--length", "10m", "--axial-stiffness", "2000 MN"];
        run(&[&["load-test", &curve, "--format", "csv"], &pile[..]].concat())
    };
    let rows = test("300mm").rows();
    assert_eq!([&rows[0]["id"], &rows[0]["davisson [kN]"]], ["t7", "852.4"]);
    test("300").refused(&["unit"]);
}
