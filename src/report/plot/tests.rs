use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::units::Unit;

/// The height on the page of the text element that reads `label`.
fn height_of(svg: &str, label: &str) -> f64 {
    let before = &svg[..svg.find(&format!(">\n{label}\n<")).expect(label)];
    before.rsplit(" y=\"").next().unwrap().split('"').next().unwrap().parse().unwrap()
}

#[test]
fn depth_runs_downward_in_the_unit_shown() {
    let plot = Plot::new("", Axis::quantity("Load", Unit::MN), Axis::depth(Unit::FT));
    let svg = plot.line("", 0, [(1000.0, 0.0), (2000.0, 30.48)]).svg().unwrap();
    assert!(height_of(&svg, "Load [MN]") < height_of(&svg, "20"));
    assert!(height_of(&svg, "20") < height_of(&svg, "100"));
    assert!(svg.contains("Depth [ft]"));
}

#[test]
fn a_log_axis_spaces_its_decades_evenly() {
    let plot = Plot::new("", Axis::new("x"), Axis::new("y").log());
    let svg = plot.points("", 0, [(0.0, 8.0), (1.0, 20_000.0)]).svg().unwrap();
    let [a, b, c] = ["10", "100", "1000"].map(|label| height_of(&svg, label));
    assert!(a > b && ((a - b) - (b - c)).abs() <= 1.0);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_numbers_can_be_drawn(
        values in prop::collection::vec(prop_oneof![prop::num::f64::ANY, -3.0..3.0, Just(1.0)], 0..6),
        is_log: bool,
    ) {
        let axis = || if is_log { Axis::new("v").log() } else { Axis::new("v") };
        let points = || values.iter().copied().zip(values.iter().copied().rev());
        let plots = [
            Plot::new("", axis(), axis()).dashed("a", 0, points()).band("b", 1, points(), []),
            Plot::new("", Axis::categories("", ["a", "b"]), axis())
                .bars("a", 0, values.clone())
                .boxes("b", 1, [values.clone()]),
            Plot::predicted_against_measured("", axis(), [("a", points().collect())]),
        ];
        for plot in plots {
            prop_assert!(!plot.svg()?.contains("NaN"));
        }
    }
}
