//! Cases worked by hand from the published equations, for what no outside result covers.

use std::f64::consts::PI;

use approx::assert_relative_eq;
use geocapacity::View;
use geocapacity::pile::{
    DesignLoad, FeatureSet, Method, Pile, PileCase, Plug, Settings, Shape, Sizing,
};
use geocapacity::soil::{Layer, Profile, Soil, Water};

/// Every layer weighs 10 kN/m³ under water, so the effective stress is 10 z.
fn case(pile: Pile, layers: impl IntoIterator<Item = Layer>, toe: f64) -> PileCase {
    let layers = layers.into_iter().map(|layer| layer.with_buoyant_unit_weight(10.0));
    PileCase::new(pile, Profile::new(layers).unwrap(), toe).unwrap()
}

fn square() -> Pile {
    Pile::precast(Shape::Square, 0.4).unwrap()
}

fn clay(top: f64, bottom: f64, su: f64) -> Layer {
    Layer::new(top, bottom, Soil::Clay).with_su(su)
}

fn sand(top: f64, bottom: f64, phi: f64) -> Layer {
    Layer::new(top, bottom, Soil::Sand).with_phi(phi)
}

fn size(case: &PileCase, ultimate: f64, methods: &[Method]) -> Sizing {
    let load = DesignLoad::with_safety_factor(ultimate / 2.0, 2.0).unwrap();
    Sizing::new(case, load, methods, &Settings::new())
}

#[test]
fn usace_in_sand_stops_at_the_critical_depth() {
    let case = case(square(), [sand(0.0, 30.0, 35.0)], 12.0);
    let capacity = Method::Usace.capacity(&case, &Settings::new()).unwrap();
    // Medium dense: the stress stops rising at 15 widths, 6 m.
    let friction = 2.0 * (0.95 * 35f64).to_radians().tan() * (30.0 * 6.0 + 60.0 * 6.0);
    assert_relative_eq!(capacity.shaft(), 1.6 * friction, max_relative = 1e-9);
    assert_relative_eq!(capacity.toe(), 33.3 * 60.0 * 0.16, max_relative = 1e-3);
}

#[test]
fn usace_in_clay_interpolates_alpha() {
    let shaft = |toe, settings| {
        let case = case(square(), [clay(0.0, 60.0, 48.0)], toe);
        Method::Usace.capacity(&case, &settings).unwrap().shaft()
    };
    assert_relative_eq!(shaft(10.0, Settings::new()), 0.75 * 48.0 * 16.0, max_relative = 1e-9);
    // a1 is 0.5 down to 6 m and 1 from 13.7 m; a2 is 0.7 at 120 widths.
    let (upper, lower): (f64, f64) = (4.8 / 0.8, 4.8 / 0.35);
    let between = (lower - upper) * (1.0 + 0.35 / 0.9) - 4.8 / 0.9 * (lower / upper).ln();
    let expected = 0.7 * 48.0 * 1.6 * (0.5 * upper + between + 48.0 - lower);
    let long = shaft(48.0, Settings::new().usace_long_piles(true));
    assert_relative_eq!(long, expected, max_relative = 1e-6);
}

#[test]
fn lambda_is_the_fixed_point_of_its_line() {
    for (su, a, b) in [(20.0, 0.178, 0.016), (80.0, 0.232, 0.032)] {
        let case = case(square(), [clay(0.0, 30.0, su)], 20.0);
        let drive = 100.0 + 2.0 * su;
        let pi3 = |lambda: f64| 1.6 * lambda * drive * 400.0 / (0.16 * 30e6 * 0.00254);
        let lambda = (0..100).fold(0.2, |lambda, _| a - b * pi3(lambda).ln());
        let shaft = Method::Lambda.capacity(&case, &Settings::new()).unwrap().shaft();
        assert_relative_eq!(shaft, lambda * drive * 32.0, max_relative = 1e-9);
    }
}

#[test]
fn api_in_clay_equals_a_fine_sum() {
    let case = case(square(), [clay(0.0, 40.0, 30.0).with_su_gradient(1.0)], 35.0);
    let friction = |depth: f64| {
        let (su, psi) = (30.0 + depth, (30.0 + depth) / (10.0 * depth));
        su * (0.5 * psi.powf(if psi <= 1.0 { -0.5 } else { -0.25 })).min(1.0)
    };
    let sum: f64 = (0..35_000).map(|step| friction((f64::from(step) + 0.5) / 1e3) / 1e3).sum();
    let shaft = Method::Api.capacity(&case, &Settings::new()).unwrap().shaft();
    assert_relative_eq!(shaft, 1.6 * sum, max_relative = 1e-5);
}

#[test]
fn fhwa_takes_a_third_inside_an_open_pipe_and_deducts_the_plug() {
    let case = case(Pile::open_pipe(1.0, 0.02).unwrap(), [sand(0.0, 30.0, 38.0)], 15.0);
    let capacity = Method::Fhwa.capacity(&case, &Settings::new()).unwrap();
    let [plugged, unplugged] =
        [Plug::Plugged, Plug::Unplugged].map(|it| capacity.in_mode(it).unwrap());
    assert_relative_eq!(plugged.toe, 5027.4 * PI / 4.0, max_relative = 1e-4);
    let plug = 150.0 * PI / 4.0 * 0.96 * 0.96;
    assert_relative_eq!(unplugged.shaft, plugged.shaft * 1.32 - plug, max_relative = 1e-9);
    assert_eq!(capacity.total(), plugged.total().min(unplugged.total()));
}

#[test]
fn a_toe_on_a_boundary_bears_on_the_lower_layer_and_says_so() {
    let layers = || [clay(0.0, 10.0, 100.0), clay(10.0, 30.0, 20.0)];
    let at = |toe| Method::Api.capacity(&case(square(), layers(), toe), &Settings::new()).unwrap();
    assert_relative_eq!(at(10.0).toe(), 9.0 * 20.0 * 0.16, max_relative = 1e-9);
    assert!(
        at(10.0)
            .notes()
            .iter()
            .map(ToString::to_string)
            .any(|warning| warning.contains("boundary"))
    );
    assert!(
        at(8.0)
            .notes()
            .iter()
            .map(ToString::to_string)
            .any(|warning| warning.starts_with("weak layer"))
    );
    assert!(
        !at(6.0)
            .notes()
            .iter()
            .map(ToString::to_string)
            .any(|warning| warning.contains("weak layer"))
    );
}

#[test]
fn fill_and_scour_give_overburden_but_no_friction() {
    let shaft = |case: &PileCase| Method::Api.capacity(case, &Settings::new()).unwrap().shaft();
    let fill = Layer::new(0.0, 4.0, Soil::MadeGround).with_n(20.0);
    let filled = case(square(), [fill, sand(4.0, 20.0, 30.0)], 10.0);
    let scoured =
        case(square(), [sand(0.0, 20.0, 30.0)], 10.0).with_no_friction_depth(4.0).unwrap();
    let expected = 1.6 * 25f64.to_radians().tan() * 70.0 * 6.0;
    assert_relative_eq!(shaft(&filled), expected, max_relative = 1e-9);
    assert_relative_eq!(shaft(&scoured), expected, max_relative = 1e-9);
}

#[test]
fn sizing_stops_at_rock_and_skips_a_method_without_its_input() {
    let by_delta = Layer::new(0.0, 15.0, Soil::Sand).with_delta(30.0);
    let case = case(square(), [by_delta, Layer::new(15.0, 20.0, Soil::Rock)], 17.0);
    let sizing = size(&case, 900.0, Method::ALL);
    assert_eq!(sizing.by_method.iter().map(|it| &it.0).collect::<Vec<_>>(), ["api", "lambda"]);
    // 64 z + 4.62 z² = 900 kN at z = 8.65 m.
    assert_eq!(sizing.toe_depth(), Some(8.7));
    assert_eq!((sizing.deepest.unwrap().depth, sizing.fails_below), (14.9, false));
    assert_eq!(size(&case, 1e5, Method::ALL).toe_depth(), None);
    assert!(
        Method::Api.capacity(&case, &Settings::new()).unwrap_err().to_string().contains("rock")
    );
    assert!(FeatureSet::AllLayered.encode(&[case]).is_ok(), "rock is a valid feature");
}

#[test]
fn only_the_means_and_strata_see_a_thin_layer() {
    let plain = case(square(), [clay(0.0, 30.0, 50.0)], 10.0);
    let seam =
        case(square(), [clay(0.0, 8.5, 50.0), clay(8.5, 9.5, 10.0), clay(9.5, 30.0, 50.0)], 10.0);
    let value = |set: FeatureSet, name: &str| {
        let column = set.feature_names().iter().position(|it| it == name).unwrap();
        set.encode(std::slice::from_ref(&seam)).unwrap()[[0, column]]
    };
    let layered = FeatureSet::Su.encode(&[plain, seam.clone()]).unwrap();
    assert_eq!(layered.row(0), layered.row(1));
    assert_relative_eq!(value(FeatureSet::Means, "mean su"), 46.0, epsilon = 1e-6);
    assert_relative_eq!(
        value(FeatureSet::Strata, "shaft su"),
        50.0 - 40.0 * 9.0 / 50.0,
        epsilon = 1e-6
    );
    assert_relative_eq!(value(FeatureSet::Strata, "toe su"), 50.0 - 40.0 / 3.2, epsilon = 1e-6);
    let widths: Vec<_> = FeatureSet::ALL.iter().map(|set| set.feature_names().len() - 14).collect();
    assert_eq!(widths, [0, 6, 6, 6, 6, 6, 6, 6, 36, 18, 18, 18, 14]);
}

#[test]
fn the_water_table_is_never_assumed() {
    let profile = Profile::new([clay(0.0, 20.0, 50.0).with_unit_weight(18.0)]).unwrap();
    assert!(PileCase::new(square(), profile.clone(), 10.0).is_err());
    assert!(PileCase::new(square(), profile.with_water(Water::at(-3.0)).unwrap(), 10.0).is_ok());
}
