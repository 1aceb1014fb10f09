//! The Unified and LCPC methods beyond the reference cases.

use approx::assert_relative_eq;
use geocapacity::pile::{CapacityCalculator, Method, Pile, PileCase, Settings, Shape};
use geocapacity::soil::cone::StrengthBound;
use geocapacity::soil::{Layer, Profile, Property, Soil, Water};
use proptest::prelude::*;

use crate::made_up::{any_beds, profile, readings, seeded, twice_as_fine};

const CONE_METHODS: [Method; 2] = [Method::Unified, Method::Lcpc];

fn precast(profile: Profile, toe_depth: f64) -> PileCase {
    PileCase::new(Pile::precast(Shape::Round, 0.4).unwrap(), profile, toe_depth).unwrap()
}

fn reason(method: Method, case: &PileCase) -> String {
    method.capacity(case, &Settings::new()).unwrap_err().to_string()
}

#[test]
fn layers_with_qc_give_what_their_sounding_gives() {
    let trace = readings(&[(6.0, 700.0, 5.0), (20.0, 16e3, 0.6)], 0.0);
    let sounding = profile(trace.into_iter().map(|reading| reading.with_unit_weight(18.0)));
    let layer = |top, bottom, soil, qc| {
        Layer::new(top, bottom, soil).with(Property::Qc, qc).with_unit_weight(18.0)
    };
    let layers =
        Profile::new([layer(0.0, 6.0, Soil::Clay, 700.0), layer(6.0, 20.0, Soil::Sand, 16e3)]);
    let layers = layers.unwrap().with_water(Water::at(0.0)).unwrap();
    for method in CONE_METHODS {
        let [on_sounding, on_layers] = [&sounding, &layers].map(|ground| {
            method.capacity(&precast(ground.clone(), 12.0), &Settings::new()).unwrap().total()
        });
        assert_relative_eq!(on_sounding, on_layers, max_relative = 0.015);
    }
}

#[test]
fn a_blow_count_is_no_cone_resistance() {
    let sand = |top, bottom| Layer::new(top, bottom, Soil::Sand);
    let case = |layers: [Layer; 2]| {
        precast(Profile::new(layers).unwrap().with_water(Water::at(1.0)).unwrap(), 12.0)
    };
    for method in CONE_METHODS {
        let counted = case([sand(0.0, 5.0).with_n(20.0), sand(5.0, 20.0).with_n(20.0)]);
        assert!(reason(method, &counted).contains("needs a sounding"));
        let mixed = case([sand(0.0, 5.0).with_n(20.0), sand(5.0, 20.0).with(Property::Qc, 9e3)]);
        assert!(reason(method, &mixed).contains("from 0 m to 5 m has no qc"));
    }
}

#[test]
fn a_gap_gives_no_friction_and_bears_no_toe() {
    let whole = readings(&[(20.0, 12e3, 0.6)], 0.0);
    let holed = profile(whole.iter().copied().filter(|it| !(5.01..7.99).contains(&it.depth())));
    let shaft = |ground: Profile| {
        Method::Lcpc.capacity(&precast(ground, 12.0), &Settings::new()).unwrap().shaft()
    };
    assert_relative_eq!(
        shaft(holed.clone()) / shaft(profile(whole)),
        9.0 / 12.0,
        max_relative = 0.002
    );
    for method in CONE_METHODS {
        assert!(reason(method, &precast(holed.clone(), 4.6)).contains("gap in the readings"));
        assert!(
            reason(method, &precast(holed.clone(), 19.5))
                .contains("above the bottom of the toe zone")
        );
    }
}

#[test]
fn scour_weakens_sand_and_fill_adds_nothing() {
    let case = precast(profile(readings(&[(20.0, 12e3, 0.6)], 0.0)), 12.0);
    let toe = |case: &PileCase| Method::Unified.capacity(case, &Settings::new()).unwrap().toe();
    assert_relative_eq!(
        toe(&case.clone().with_scour_depth(3.0).unwrap()) / toe(&case),
        0.75,
        max_relative = 0.005
    );
    assert_eq!(toe(&case.clone().with_surcharge(50.0).unwrap()), toe(&case));
}

#[test]
fn the_published_point_of_the_opensees_manual() {
    // q = 39,928 kPa, σ′v = 203.8 kPa, h = 40 m: 84.3 kPa in compression and 63.2 in tension.
    let weight = 203.8 / 20.0 + 9.81;
    let sand = |top, bottom, qc| {
        Layer::new(top, bottom, Soil::Sand).with(Property::Qc, qc).with_unit_weight(weight)
    };
    let ground = [
        sand(0.0, 19.95, 9e3).without_friction(),
        sand(19.95, 20.05, 39_928.0),
        sand(20.05, 70.0, 50e3).without_friction(),
    ];
    let ground = Profile::new(ground).unwrap().with_water(Water::at(0.0)).unwrap();
    let case = PileCase::new(Pile::open_pipe(2.44, 0.0445).unwrap(), ground, 60.0).unwrap();
    let unified = CapacityCalculator::new(&Method::Unified, &case, &Settings::new()).unwrap();
    let (capacity, area) = (unified.capacity().unwrap(), 0.1 * case.pile().perimeter());
    // One thin bed shows the whole of the step between two bands of the shaft.
    assert_relative_eq!(capacity.shaft() / area, 84.3, max_relative = 0.01);
    assert_relative_eq!(unified.tension().unwrap() / area, 63.2, max_relative = 0.01);
    assert_relative_eq!(capacity.toe() / case.pile().gross_area(), 7630.0, max_relative = 0.001);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn reading_twice_as_often_moves_nothing(beds in any_beds(), share in 0.2..0.9) {
        let coarse = readings(&beds, 0.15);
        let (fine, coarse) = (profile(twice_as_fine(&coarse)), profile(coarse));
        let toe_depth = share * coarse.depth();
        for &method in Method::ALL {
            let total = |ground: &Profile| method.capacity(&precast(ground.clone(), toe_depth), &Settings::new()).unwrap().total();
            prop_assert!((total(&fine) / total(&coarse) - 1.0).abs() < 0.01, "{method}");
        }
        let [fine, coarse] = [fine, coarse].map(|it| it.seabed(StrengthBound::Best).unwrap());
        prop_assert_eq!(fine.layers().len(), coarse.layers().len());
        for (fine, coarse) in fine.layers().iter().zip(coarse.layers()) {
            prop_assert!((fine.qc().unwrap() / coarse.qc().unwrap() - 1.0).abs() < 0.01);
        }
    }
}
