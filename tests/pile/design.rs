//! Designs worked by hand, most of them on layers that state their own unit resistances.

use approx::assert_relative_eq;
use geocapacity::model::{Dataset, Observation};
use geocapacity::pile::{
    Basis, Candidate, CapacityCalculator, Code, Design, DesignLoad, Designer, Direction, Method,
    NotChecked, Outcome, Pile, PileCase, Plug, Settings, Shape, Toe,
};
use geocapacity::soil::{Layer, Profile, Soil, Water};

/// Its perimeter is 2 m and its area 0.25 m².
fn square() -> Pile {
    Pile::precast(Shape::Square, 0.5).unwrap()
}

fn own(top: f64, bottom: f64, friction: f64, toe: f64) -> Layer {
    Layer::new(top, bottom, Soil::Chalk).with_shaft_friction(friction).with_toe_resistance(toe)
}

fn sand(top: f64, bottom: f64, phi: f64) -> Layer {
    Layer::new(top, bottom, Soil::Sand).with_phi(phi)
}

/// Every layer weighs 10 kN/m³ under water, so the effective stress is 10 z.
fn ground(layers: impl IntoIterator<Item = Layer>) -> Profile {
    Profile::new(layers.into_iter().map(|layer| layer.with_buoyant_unit_weight(10.0))).unwrap()
}

/// A load that needs this capacity, kN.
fn needing(capacity: f64) -> DesignLoad {
    DesignLoad::with_safety_factor(capacity / 2.0, 2.0).unwrap()
}

fn candidate(toe: Toe, load: DesignLoad, profiles: impl IntoIterator<Item = Profile>) -> Candidate {
    let named = profiles.into_iter().zip(1..);
    named
        .fold(Candidate::new("P", square(), toe).with_load(load), |candidate, (profile, number)| {
            candidate.in_profile(format!("B{number}"), profile).unwrap()
        })
}

fn designer() -> Designer {
    Designer::new(Settings::new())
}

fn design(toe: Toe, load: DesignLoad, profiles: impl IntoIterator<Item = Profile>) -> Design {
    designer().design(&candidate(toe, load, profiles)).unwrap()
}

fn depth(design: &Design) -> f64 {
    design.sizing.as_ref().unwrap().toe_depth().unwrap()
}

fn says(design: &Design, kind: &str) -> bool {
    design.notes().iter().any(|note| note.kind().name() == kind)
}

#[test]
fn the_design_toe_needs_three_widths_and_feels_the_last_eight() {
    let layers = [
        own(0.0, 10.0, 100.0, 400.0),
        own(10.0, 20.0, 100.0, 4400.0),
        own(20.0, 30.0, 100.0, 800.0),
    ];
    let case = PileCase::new(square(), ground(layers), 15.0).unwrap();
    let calculator = CapacityCalculator::new(&Method::Api, &case, &Settings::new()).unwrap();
    let depths = [10.75, 11.5, 16.0, 18.0, 20.0];
    let expected = [2400.0, 4400.0, 4400.0, 2600.0, 800.0];
    for ((depth, found), toe) in
        depths.iter().zip(calculator.design_capacities(&depths)).zip(expected)
    {
        assert_relative_eq!(found.unwrap(), 200.0 * depth + toe / 4.0, max_relative = 1e-9);
    }
}

#[test]
fn a_given_toe_is_judged_at_its_own_depth() {
    let layers = || {
        ground([own(0.0, 8.0, 0.0, 0.0), own(8.0, 20.0, 0.0, 4000.0), own(20.0, 30.0, 0.0, 0.0)])
    };
    let at = |depth| design(Toe::Depth(depth), needing(600.0), [layers()]);
    let outcomes = [8.1, 12.0, 19.0].map(|depth| at(depth).outcome.unwrap());
    assert_eq!(outcomes, [Outcome::TooShort, Outcome::Carried, Outcome::TooDeep]);
    // 85% of 600 kN needs 0.51 of each ramp, and a further 0.25 m above; below, 60% of 4 m rules.
    let sizing = at(12.0).sizing.unwrap();
    assert_eq!((sizing.toe_depth(), sizing.deepest.unwrap().depth), (Some(9.1), 17.6));
    assert!(sizing.fails_below && says(&at(12.0), "do-not-pass"));
}

#[test]
fn a_short_hole_is_set_aside_but_never_overruled_where_it_fails() {
    let hole = |end, friction| ground([own(0.0, end, friction, 0.0)]);
    let beside = |end| design(Toe::ToBeFound, needing(995.0), [hole(30.0, 50.0), hole(end, 10.0)]);
    let (short, longer) = (beside(6.0), beside(14.0));
    assert_eq!((depth(&short), short.outcome), (10.0, Some(Outcome::NotCheckedInEveryProfile)));
    assert!(short.profiles[1].is_set_aside && !says(&short, "length-set-by-short-profile"));
    assert!(depth(&longer) > 14.0 && says(&longer, "length-set-by-short-profile"));
    assert_eq!(beside(30.0).outcome, Some(Outcome::NotReached));
}

#[test]
fn holes_on_different_ground_are_compared_by_level() {
    // In both, friction starts at level 90.
    let hole = |level: f64| {
        let layers = [own(0.0, level - 90.0, 0.0, 0.0), own(level - 90.0, 40.0, 50.0, 0.0)];
        ground(layers).with_ground_level(level).unwrap()
    };
    let candidate = candidate(Toe::ToBeFound, needing(995.0), [hole(95.0), hole(100.0)]);
    let by_level = designer().design(&candidate).unwrap();
    let toes: Vec<f64> =
        by_level.profiles.iter().map(|it| it.case.as_ref().unwrap().toe_depth()).collect();
    let required = by_level.sizing.unwrap().required.unwrap();
    assert_eq!((toes, required.level, required.length), (vec![15.0, 20.0], Some(80.0), 20.0));
    let by_depth = designer().by_depth().design(&candidate).unwrap();
    assert!(by_depth.profiles.iter().all(|it| it.case.as_ref().unwrap().toe_depth() == 20.0));
}

#[test]
fn an_open_pile_bears_on_rock_by_its_steel_unless_it_plugs() {
    let layers = [sand(0.0, 5.0, 30.0), own(5.0, 9.0, 0.0, 50_000.0)];
    let case = PileCase::new(Pile::hp("HP12x74").unwrap(), ground(layers), 7.0).unwrap();
    for method in Method::BOREHOLE {
        let capacity = method.capacity(&case, &Settings::new()).unwrap();
        assert_eq!(capacity.plug(), Some(Plug::Unplugged));
        assert_relative_eq!(capacity.toe(), 50_000.0 * 21.8 * 0.0254 * 0.0254, max_relative = 1e-9);
    }
}

#[test]
fn uncertain_soil_gives_no_more_than_either_reading() {
    let silt = || Layer::new(0.0, 20.0, Soil::Silt).with_su(40.0).with_phi(30.0);
    let total = |method: &Method, layer| {
        let case = PileCase::new(square(), ground([layer]), 12.0).unwrap();
        method.capacity(&case, &Settings::new()).unwrap().total()
    };
    for method in Method::BOREHOLE {
        use geocapacity::soil::Drainage::{Drained, Undrained};
        let [drained, undrained] =
            [Drained, Undrained].map(|it| total(method, silt().with_drainage(it)));
        assert!(drained != undrained);
        assert!(total(method, silt().with_uncertain_drainage()) <= drained.min(undrained) + 1e-9);
    }
}

#[test]
fn sizing_meets_the_upward_load_with_the_weight_of_the_pile() {
    let load = needing(200.0).with_tension(500.0).unwrap();
    let design = design(Toe::ToBeFound, load, [ground([own(0.0, 30.0, 25.0, 4000.0)])]);
    // 50 kN of friction and 0.25 (24 - 9.81) kN of weight a metre give 1,000 kN at 18.68 m.
    assert_eq!((depth(&design), design.check.unwrap().direction), (18.7, Direction::Tension));
    assert_relative_eq!(design.profiles[0].methods[0].tension.unwrap(), 935.0, max_relative = 1e-9);
    assert!(design.not_checked.contains(&NotChecked::Reinforcement));
}

#[test]
fn usace_takes_its_lower_earth_pressure_in_tension() {
    let case = PileCase::new(square(), ground([sand(0.0, 30.0, 33.0)]), 12.0).unwrap();
    let usace = CapacityCalculator::new(&Method::Usace, &case, &Settings::new()).unwrap();
    let share = usace.tension().unwrap() / usace.capacity().unwrap().shaft();
    assert_relative_eq!(share, 0.67 / 2.0, max_relative = 1e-9);
}

#[test]
fn scour_is_a_lower_bed_and_surcharge_a_layer_without_friction() {
    let soil = |top: f64| [sand(top, top + 6.0, 33.0), sand(top + 6.0, top + 30.0, 36.0)];
    let plain = PileCase::new(square(), ground(soil(0.0)), 12.0).unwrap();
    let covered = ground([sand(0.0, 3.0, 30.0)].into_iter().chain(soil(3.0)));
    let covered = PileCase::new(square(), covered, 15.0).unwrap();
    let total =
        |method: Method, case: &PileCase| method.capacity(case, &Settings::new()).unwrap().total();
    for &method in Method::BOREHOLE {
        let scoured = covered.clone().with_scour_depth(3.0).unwrap();
        assert_relative_eq!(total(method, &scoured), total(method, &plain), max_relative = 1e-9);
    }
    assert_relative_eq!(
        total(Method::Api, &plain.with_surcharge(30.0).unwrap()),
        total(Method::Api, &covered.with_no_friction_depth(3.0).unwrap()),
        max_relative = 1e-9
    );
}

/// Greenfield and Filz (2009), CGPR 56, section 3.4.4: a plane at 78.4 ft and 541 kips.
#[test]
fn downdrag_matches_the_published_example() {
    const FT: f64 = 0.3048;
    const KSF: f64 = 47.880_259;
    const KIP: f64 = 4.448_221_6;
    let lines = [(0, 15, 0.0, 0.8), (15, 20, 0.8, 0.9), (20, 90, 0.6, 1.2), (90, 100, 2.0, 2.3)];
    let mut layers = Vec::new();
    for (from, to, upper, lower) in lines {
        for foot in from..to {
            let share = (f64::from(foot - from) + 0.5) / f64::from(to - from);
            let friction = KSF * (upper + share * (lower - upper));
            let layer = own(FT * f64::from(foot), FT * f64::from(foot + 1), friction, 200.0 * KSF);
            layers.push(if to <= 90 { layer.settling() } else { layer });
        }
    }
    let pile = Pile::precast(Shape::Square, 16.0 * FT / 12.0).unwrap();
    let candidate = Candidate::new("P", pile, Toe::Depth(100.0 * FT))
        .with_load(DesignLoad::with_safety_factor(222.2 * KIP, 2.0).unwrap());
    let design = designer().design(&candidate.in_profile("B", ground(layers)).unwrap()).unwrap();
    assert_relative_eq!(design.downdrag().unwrap().neutral_plane / FT, 78.4, max_relative = 2e-3);
    assert_relative_eq!(design.stress.unwrap().force / KIP, 541.0, max_relative = 2e-3);
    assert_eq!(design.outcome, Some(Outcome::Overstressed), "14.6 MPa with the drag, 6 without");
}

#[test]
fn drag_stops_where_the_ground_stops_settling() {
    let layers = [own(0.0, 4.0, 20.0, 0.0).settling(), own(4.0, 30.0, 80.0, 4000.0)];
    let drag = design(Toe::Depth(15.0), needing(1000.0), [ground(layers)]).downdrag().unwrap();
    assert_eq!((drag.neutral_plane, drag.force), (4.0, 160.0));
}

#[test]
fn eurocode_7_takes_the_lesser_of_the_mean_and_the_least() {
    let utilisation = |code: Code, frictions: [f64; 3]| {
        let holes = frictions.map(|friction| ground([own(0.0, 30.0, friction, 0.0)]));
        let candidate = candidate(Toe::Depth(10.0), DesignLoad::factored(500.0).unwrap(), holes);
        designer().code(code).design(&candidate).unwrap().check.unwrap().utilisation
    };
    let (code, close) =
        (Code::eurocode_7, |a: f64, b: f64| assert_relative_eq!(a, b, max_relative = 1e-9));
    close(utilisation(code(), [49.0, 50.0, 51.0]), 500.0 / (1000.0 / 1.33 / 1.1));
    close(utilisation(code(), [30.0, 50.0, 70.0]), 500.0 / (600.0 / 1.23 / 1.1));
    let national = code().with_factor("xi4", 1.4).unwrap().with_factor("gamma-t", 1.3).unwrap();
    close(utilisation(national, [30.0, 50.0, 70.0]), 500.0 / (600.0 / 1.4 / 1.3));
    let working =
        candidate(Toe::Depth(10.0), needing(1000.0), [ground([own(0.0, 30.0, 50.0, 0.0)])]);
    let design = designer().code(code()).design(&working).unwrap();
    close(design.check.unwrap().utilisation, 1.35 * 500.0 / (1000.0 / 1.4 / 1.1));
    assert!(code().with_factor("gamma", 1.3).is_err() && code().with_factor("xi3", 0.9).is_err());
}

#[test]
fn aashto_factors_the_sand_and_the_clay_apart() {
    let profile = ground([Layer::new(0.0, 6.0, Soil::Clay).with_su(50.0), sand(6.0, 30.0, 34.0)]);
    let case = PileCase::new(square(), profile.clone(), 14.0).unwrap();
    let working = Method::Fhwa.working(&case, &Settings::new()).unwrap();
    let factored = 0.45 * working.capacity.total() - 0.1 * working.layers[0].shaft;

    let candidate = candidate(Toe::Depth(14.0), DesignLoad::factored(500.0).unwrap(), [profile]);
    let by = |method, code| designer().methods(&[method]).code(code).design(&candidate);
    let check = by(Method::Fhwa, Code::aashto()).unwrap().check.unwrap();
    assert_relative_eq!(check.utilisation, 500.0 / factored, max_relative = 1e-9);
    assert_eq!(by(Method::Api, Code::aashto()).unwrap().outcome, Some(Outcome::NotAssessed));
    assert!(
        by(Method::Api, Code::aashto().with_factor("api", 0.4).unwrap()).unwrap().check.is_some()
    );
    assert!(by(Method::Api, Code::aashto().with_factor("apo", 0.4).unwrap()).is_err());
    assert!(designer().design(&candidate).is_err(), "no factor is assumed");
}

#[test]
fn an_allowable_settlement_lengthens_a_pile_or_fails_it() {
    let clay = || ground([Layer::new(0.0, 40.0, Soil::Clay).with_su(60.0)]);
    let free = design(Toe::ToBeFound, needing(1000.0), [clay()]);
    let allowable = 0.9 * free.settlement().unwrap();
    let limited = needing(1000.0).with_allowable_settlement(allowable).unwrap();
    let longer = design(Toe::ToBeFound, limited, [clay()]);
    assert!(depth(&longer) > depth(&free) && longer.settlement().unwrap() <= allowable);
    assert_eq!(longer.outcome, Some(Outcome::Carried));
    let given = design(Toe::Depth(depth(&free)), limited, [clay()]);
    assert_eq!(given.outcome, Some(Outcome::SettlesTooMuch));
}

#[test]
fn a_site_test_moves_each_method_most_of_the_way_to_it() {
    let profile = Profile::new([Layer::new(0.0, 40.0, Soil::Sand).with_n(18.0)]).unwrap();
    let profile = profile.with_water(Water::at(2.0)).unwrap();
    let tested = PileCase::new(square(), profile.clone(), 15.0).unwrap();
    let predicted = Method::Api.capacity(&tested, &Settings::new()).unwrap().total();
    let candidate = candidate(Toe::ToBeFound, needing(2500.0), [profile]).at_site("A");
    let after = |observation, site| {
        let tests =
            Dataset::new(vec![tested.clone()], [observation]).unwrap().with_sites([site]).unwrap();
        designer()
            .methods(&[Method::Api])
            .site_tests(tests, Basis::Davisson)
            .design(&candidate)
            .unwrap()
    };
    let factor = |design: &Design| design.site_factors[0].factor();

    // Of a variance of 0.25, 0.21 lies between sites.
    let strong = after(Observation::Exact(1.5 * predicted), "A");
    assert_relative_eq!(factor(&strong), 1.5f64.powf(0.84), max_relative = 1e-9);
    let uplift = Method::Api.capacity(strong.profiles[0].case.as_ref().unwrap(), &Settings::new());
    let tension = strong.profiles[0].methods[0].tension.unwrap();
    assert_relative_eq!(tension, uplift.unwrap().shaft(), max_relative = 1e-9);
    let before = depth(strong.before_tests.as_ref().unwrap());
    let weak = after(Observation::Exact(0.7 * predicted), "A");
    assert!(depth(&strong) < before && before < depth(&weak));
    assert!(factor(&after(Observation::AtLeast(1.5 * predicted), "A")) > 1.0);
    let elsewhere = after(Observation::Exact(1.5 * predicted), "B");
    assert!(depth(&elsewhere) == before && says(&elsewhere, "method-uncalibrated"));
}

#[test]
fn holes_too_far_apart_in_level_are_compared_by_depth_with_a_warning() {
    // Each bears only between 8 and 14 m below its own ground.
    let hole = |level| {
        let layers =
            [own(0.0, 8.0, 0.0, 0.0), own(8.0, 14.0, 0.0, 8000.0), own(14.0, 40.0, 0.0, 0.0)];
        ground(layers).with_ground_level(level).unwrap()
    };
    let design = design(Toe::ToBeFound, needing(600.0), [hole(100.0), hole(90.0)]);
    assert_eq!(design.outcome, Some(Outcome::Carried));
    assert!((8.0..10.0).contains(&depth(&design)) && says(&design, "no-common-level"));
}

#[test]
fn a_given_toe_in_peat_fails_and_one_in_rock_is_not_assessed() {
    let outcome = |soil| {
        let layers =
            [own(0.0, 10.0, 5.0, 0.0), Layer::new(10.0, 12.0, soil), own(12.0, 30.0, 80.0, 4000.0)];
        design(Toe::Depth(11.0), needing(1000.0), [ground(layers)]).outcome
    };
    assert_eq!(outcome(Soil::Peat), Some(Outcome::TooShort));
    assert_eq!(outcome(Soil::Rock), Some(Outcome::NotAssessed));
}

#[test]
fn weak_rock_below_is_felt_and_a_pile_seats_on_sound_rock() {
    let toe = |below: Layer, depth: f64| {
        let case =
            PileCase::new(square(), ground([own(0.0, 10.0, 100.0, 4000.0), below]), depth).unwrap();
        let calculator = CapacityCalculator::new(&Method::Api, &case, &Settings::new()).unwrap();
        4.0 * (calculator.design_capacities(&[depth])[0].unwrap() - 200.0 * depth)
    };
    let rock = || Layer::new(10.0, 20.0, Soil::Rock);
    assert_relative_eq!(toe(rock(), 8.0), 4000.0, max_relative = 1e-9);
    assert_relative_eq!(
        toe(rock().with_su(30.0), 8.0),
        (4000.0 + 270.0) / 2.0,
        max_relative = 1e-9
    );
    assert_relative_eq!(toe(rock().with_n(4.0), 8.0), (4000.0 + 800.0) / 2.0, max_relative = 1e-9);
    assert_relative_eq!(toe(rock().with_toe_resistance(2e4), 10.0), 2e4, max_relative = 1e-9);
}

#[test]
fn a_surcharge_adds_drag_and_never_shortens_a_pile() {
    let layers = [Layer::new(0.0, 8.0, Soil::Clay).with_su(30.0).settling(), sand(8.0, 40.0, 32.0)];
    let case = PileCase::new(square(), ground(layers), 30.0).unwrap();
    let under = |surcharge| {
        let candidate = Candidate::new("P", square(), Toe::ToBeFound).with_load(needing(2000.0));
        designer()
            .design(&candidate.with_case("B", case.clone().with_surcharge(surcharge).unwrap()))
            .unwrap()
    };
    let (bare, filled) = (under(0.0), under(100.0));
    assert_eq!(depth(&filled), depth(&bare));
    assert!(filled.downdrag().unwrap().force > bare.downdrag().unwrap().force);
}

#[test]
fn a_strong_test_raises_no_untested_soil_and_no_clay_above_its_strength() {
    let clay = || ground([Layer::new(0.0, 30.0, Soil::Clay).with_su(100.0)]);
    let after = |tested: Profile| {
        let tested = PileCase::new(square(), tested, 15.0).unwrap();
        let measured = 3.0 * Method::Api.capacity(&tested, &Settings::new()).unwrap().total();
        let tests = Dataset::new(vec![tested], [measured]).unwrap();
        let designer = designer().methods(&[Method::Api]).site_tests(tests, Basis::Davisson);
        designer.design(&candidate(Toe::Depth(15.0), needing(1000.0), [clay()])).unwrap()
    };
    let total = |design: &Design| design.least().unwrap().1.total().unwrap();
    let in_sand = after(ground([sand(0.0, 30.0, 36.0)]));
    let before = total(in_sand.before_tests.as_ref().unwrap());
    assert!(total(&in_sand) == before && says(&in_sand, "soil-unlike-tests"));
    assert!((1.2 * before..=100.0 * 30.0 + 225.001).contains(&total(&after(clay()))));
}

#[test]
fn a_pile_whose_curve_peaks_below_its_load_is_not_carried() {
    let clay = ground([Layer::new(0.0, 40.0, Soil::Clay).with_su(60.0)]);
    let load = DesignLoad::with_safety_factor(1000.0, 1.0).unwrap();
    assert_eq!(design(Toe::ToBeFound, load, [clay]).outcome, Some(Outcome::SettlesTooMuch));
}

#[test]
fn a_calibrated_capacity_is_the_same_on_finer_rows_and_its_working_adds_up() {
    let log = |rows: u32| {
        let row = |index: u32| {
            let [top, bottom] =
                [index, index + 1].map(|edge| 30.0 * f64::from(edge) / f64::from(rows));
            match top < 15.0 {
                true => Layer::new(top, bottom, Soil::Clay)
                    .with_su(20.0 + 4.0 * top)
                    .with_su_gradient(4.0),
                false => sand(top, bottom, 34.0),
            }
        };
        ground((0..rows).map(row))
    };
    let shaft = |rows| {
        let tested = PileCase::new(square(), log(rows), 20.0).unwrap();
        let measured = 2.0 * Method::Api.capacity(&tested, &Settings::new()).unwrap().total();
        let tests = Dataset::new(vec![tested.clone()], [measured]).unwrap();
        let designer = designer().methods(&[Method::Api]).site_tests(tests, Basis::Davisson);
        let design =
            designer.design(&candidate(Toe::Depth(20.0), needing(1000.0), [log(rows)])).unwrap();
        let calculator = designer.calculator(&design, &tested, "api").unwrap();
        let shaft = calculator.capacity().unwrap().shaft();
        let elements = calculator.shaft_elements(0.5, Direction::Compression).unwrap();
        assert_relative_eq!(
            elements.iter().map(|it| it.resistance).sum::<f64>(),
            shaft,
            max_relative = 1e-4
        );
        assert!(shaft > 1.2 * Method::Api.capacity(&tested, &Settings::new()).unwrap().shaft());
        shaft
    };
    assert_relative_eq!(shaft(2), shaft(60), max_relative = 0.01);
}
