//! What must hold for any pile in any ground.

use approx::assert_relative_eq;
use geocapacity::View;
use geocapacity::pile::{DesignLoad, FeatureSet, Method, Pile, PileCase, Settings, Shape, Sizing};
use geocapacity::soil::{Layer, Profile, Soil, Water};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(4);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

#[derive(Debug, Clone)]
struct Site {
    /// Thickness, which values are known, and a strength from 0 to 1.
    strata: Vec<(f64, u8, f64)>,
    water: f64,
    pile: Pile,
    /// The toe's depth as a share of the profile's.
    toe: f64,
}

fn sites() -> impl Strategy<Value = Site> {
    let strata = prop::collection::vec((0.5..12.0, 0..6u8, 0.02..1.0), 1..6);
    let pile = (0..5, 0.25..1.2).prop_map(|(kind, width)| match kind {
        0 => Pile::closed_pipe(width, 0.012),
        1 => Pile::open_pipe(width, 0.016),
        2 => Pile::hp("HP14x89"),
        3 => Pile::precast(Shape::Octagonal, width),
        _ => Pile::timber(width / 2.0),
    });
    (strata, -5.0..25.0, pile, 0.05..=1.0).prop_map(|(strata, water, pile, toe)| Site {
        strata,
        water,
        pile: pile.unwrap(),
        toe,
    })
}

impl Site {
    /// The case with each stratum written as rows that end at these shares of its thickness.
    fn case(&self, cuts: &[f64]) -> PileCase {
        let (mut layers, mut start) = (Vec::new(), 0.0);
        for &(thickness, known, strength) in &self.strata {
            let mut top = start;
            for cut in cuts {
                let bottom = start + cut * thickness;
                let layer = |soil| Layer::new(top, bottom, soil);
                layers.push(match known {
                    0 => layer(Soil::Clay).with_n(40.0 * strength),
                    1 => layer(Soil::Clay)
                        .with_su(200.0 * strength + 2.0 * (top - start))
                        .with_su_gradient(2.0),
                    2 => layer(Soil::Sand).with_phi(24.0 + 22.0 * strength).with_unit_weight(19.0),
                    3 => layer(Soil::Sand).with_n(60.0 * strength),
                    4 => layer(Soil::Gravel).with_n_corrected(70.0 * strength),
                    _ => layer(Soil::Silt).with_n(30.0 * strength),
                });
                top = bottom;
            }
            start = top;
        }
        let profile = Profile::new(layers).unwrap().with_water(Water::at(self.water)).unwrap();
        PileCase::new(self.pile, profile, self.toe * start).unwrap()
    }
}

fn total(method: Method, case: &PileCase) -> f64 {
    method.capacity(case, &Settings::new()).unwrap().total()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn capacity_is_finite_and_positive_and_the_same_by_every_route(site in sites()) {
        let (case, settings) = (site.case(&[1.0]), Settings::new());
        for &method in Method::BOREHOLE {
            let total = total(method, &case);
            prop_assert!(total.is_finite() && total > 0.0);
            let on_curve = method.capacity_against_depth(&case, &[case.toe_depth()], &settings);
            assert_relative_eq!(on_curve[0].unwrap(), total, max_relative = 1e-9);

            let working = method.working(&case, &settings).unwrap();
            let outside = working.capacity.in_mode(geocapacity::pile::Plug::Plugged);
            let outside = outside.map_or(working.capacity.shaft(), |mode| mode.shaft);
            let rows: f64 = working.layers.iter().map(|row| row.shaft).sum();
            assert_relative_eq!(rows, outside, max_relative = 1e-9);
        }
    }

    #[test]
    fn splitting_a_layer_changes_nothing(site in sites(), cut in 0.05..0.95) {
        let (whole, split) = (site.case(&[1.0]), site.case(&[cut, 1.0]));
        let has_clay = site.strata.iter().any(|stratum| stratum.1 < 2);
        for &method in Method::BOREHOLE {
            let (whole, split) = (total(method, &whole), total(method, &split));
            if method == Method::Fhwa && has_clay {
                // Tomlinson reads D/b at the bottom of each row, so the upper row can only lose.
                prop_assert!(split <= whole * (1.0 + 1e-3));
            } else {
                assert_relative_eq!(whole, split, max_relative = 2e-4);
            }
        }
        for &set in FeatureSet::ALL {
            let rows = set.encode(&[whole.clone(), split.clone()]).unwrap();
            for column in rows.columns() {
                assert_relative_eq!(column[0], column[1], max_relative = 1e-6, epsilon = 1e-9);
            }
        }
    }

    #[test]
    fn a_sized_pile_is_the_shortest_that_keeps_carrying(site in sites(), load in 20.0..800.0) {
        let case = site.case(&[1.0]);
        let load = DesignLoad::with_resistance_factor(load, 0.5).unwrap();
        let bottom = case.profile().depth();
        let carries = |depth: f64| {
            let deeper = case.at_toe_depth(depth).unwrap();
            Method::BOREHOLE.iter().all(|&method| total(method, &deeper) >= load.required_capacity())
        };
        let fine = |from: f64, to: f64| (0..=200).map(move |it| from + (to - from) * f64::from(it) / 200.0);
        let fails_just_above = |depth: f64| {
            let (top, tops) = (depth - 0.1001, case.profile().layers().iter().map(Layer::top));
            let boundaries = tops.filter(|it| (top..depth).contains(it));
            top < 0.0 || !fine(top, depth).chain(boundaries).all(carries)
        };
        match Sizing::new(&case, load, Method::BOREHOLE, &Settings::new()).toe_depth() {
            Some(depth) => prop_assert!(fine(depth, bottom).all(carries) && fails_just_above(depth)),
            None => prop_assert!(fails_just_above(bottom)),
        }
    }
}
