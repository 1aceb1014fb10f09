//! What must hold for any pile in any ground.

use approx::assert_relative_eq;
use geocapacity::View;
use geocapacity::pile::{
    CapacityCalculator, DesignLoad, FeatureSet, Method, Pile, PileCase, Settings, Shape, Sizing,
};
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
        self.varied(cuts, 0.0, &[])
    }

    /// Every second row is stronger by `share`, and each stratum thicker by its entry in `shifts`.
    fn varied(&self, cuts: &[f64], share: f64, shifts: &[f64]) -> PileCase {
        let (mut layers, mut start) = (Vec::new(), 0.0);
        for (index, &(thickness, known, strength)) in self.strata.iter().enumerate() {
            let (mut top, thickness) = (start, thickness + shifts.get(index).unwrap_or(&0.0));
            for (cut, share) in cuts.iter().zip([0.0, share].into_iter().cycle()) {
                let strength = strength * (1.0 + share);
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

fn size(case: &PileCase, load: f64) -> Sizing {
    let load = DesignLoad::with_resistance_factor(load, 0.5).unwrap();
    Sizing::new(case, load, Method::BOREHOLE, &Settings::new())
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
        for &method in Method::BOREHOLE {
            assert_relative_eq!(total(method, &whole), total(method, &split), max_relative = 1e-3);
        }
        for &set in FeatureSet::ALL {
            let rows = set.encode(&[whole.clone(), split.clone()]).unwrap();
            for column in rows.columns() {
                assert_relative_eq!(column[0], column[1], max_relative = 1e-6, epsilon = 1e-9);
            }
        }
    }

    #[test]
    fn cutting_a_log_into_rows_that_differ_slightly_moves_no_method(
        site in sites(),
        rows in 2..40u32,
    ) {
        let cuts: Vec<f64> = (1..=rows).map(|row| f64::from(row) / f64::from(rows)).collect();
        let (whole, fine) = (site.case(&[1.0]), site.varied(&cuts, 0.002, &[]));
        let design = |method, case: &PileCase| {
            let calculator = CapacityCalculator::new(&method, case, &Settings::new()).unwrap();
            calculator.design_capacities(&[case.toe_depth()])[0].unwrap()
        };
        for &method in Method::BOREHOLE {
            assert_relative_eq!(total(method, &whole), total(method, &fine), max_relative = 0.01);
            assert_relative_eq!(design(method, &whole), design(method, &fine), max_relative = 0.01);
        }
    }

    #[test]
    fn a_sized_pile_is_the_shortest_that_works(site in sites(), load in 20.0..800.0) {
        let case = site.case(&[1.0]);
        let steps = (10.0 * case.profile().depth() + 1e-5) as u32;
        let depths: Vec<f64> = (1..=steps).map(|step| f64::from(step) / 10.0).collect();
        let shallowest = (3.0 * case.pile().width()).max(1.0) - 1e-6;
        let mut works: Vec<bool> = depths.iter().map(|&depth| depth >= shallowest).collect();
        for method in Method::BOREHOLE {
            let calculator = CapacityCalculator::new(method, &case, &Settings::new()).unwrap();
            for (works, capacity) in works.iter_mut().zip(calculator.design_capacities(&depths)) {
                *works &= capacity >= Some(2.0 * load);
            }
        }
        let first = works.iter().position(|&works| works);
        let last = first.and_then(|from| (from..works.len()).take_while(|&it| works[it]).last());

        let sizing = size(&case, load);
        prop_assert_eq!(sizing.toe_depth(), first.map(|step| depths[step]));
        prop_assert_eq!(sizing.deepest.map(|toe| toe.depth), last.map(|step| depths[step]));
    }

    #[test]
    fn a_misplaced_boundary_leaves_a_sized_pile_most_of_what_it_needs(
        site in sites(),
        load in 100.0..800.0,
    ) {
        let Some(depth) = size(&site.case(&[1.0]), load).toe_depth() else { return Ok(()) };
        for boundary in 0..site.strata.len() - 1 {
            for shift in [-0.25, 0.25] {
                let mut shifts = vec![0.0; site.strata.len()];
                (shifts[boundary], shifts[boundary + 1]) = (shift, -shift);
                let moved = site.varied(&[1.0], 0.0, &shifts).at_toe_depth(depth).unwrap();
                for &method in Method::BOREHOLE {
                    let kept = total(method, &moved) / (2.0 * load);
                    prop_assert!(kept >= 0.85, "{method} keeps {kept} at {depth} m");
                }
            }
        }
    }
}
