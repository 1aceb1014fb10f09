//! Mechanics in the learned models, and the built-in pile model.

use geocapacity::evaluate::Metrics;
use geocapacity::multiview::Auto;
use geocapacity::ndarray::Array1;
use geocapacity::pile::learned::{PileSummary, ProfilePhysics, SummaryPhysics, built_in};
use geocapacity::pile::{FeatureSet, Material, Method, Pile, PileCase, Shape};
use geocapacity::soil::{Layer, Profile, Property, Soil, Water};
use geocapacity::{Error, Predictor, Regressor, Samples, View};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{Rng, SeedableRng};

/// Layers 8 m thick, of sand and clay in turn, with these blow counts; then rock.
pub fn case(pile: Pile, counts: &[f64], toe_depth: f64) -> PileCase {
    let layer = |(index, &count): (usize, &f64)| {
        let top = 8.0 * index as f64;
        Layer::new(top, top + 8.0, [Soil::Sand, Soil::Clay][index % 2]).with(Property::N, count)
    };
    let rock = Layer::new(8.0 * counts.len() as f64, 200.0, Soil::Rock).with_unit_weight(23.0);
    let profile = Profile::new(counts.iter().enumerate().map(layer).chain([rock])).unwrap();
    PileCase::new(pile, profile.with_water(Water::at(2.0)).unwrap(), toe_depth).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_built_in_capacity_never_falls_with_length_width_or_strength(
        counts in prop::collection::vec(25.0..45.0, 4), width in 0.3..0.7, depth in 6.0..24.0,
        more in 1.0..1.3, stronger in 0..4usize, kind in 0..3,
    ) {
        let capacity = |width: f64, counts: &[f64], depth: f64| {
            let pile = match kind {
                0 => Pile::precast(Shape::Square, width),
                1 => Pile::closed_pipe(width, 0.012),
                _ => Pile::open_pipe(width, 0.012),
            };
            let estimate = built_in(&case(pile.unwrap(), counts, depth), 0.9).unwrap();
            assert!(estimate.lower < estimate.design && estimate.design < Some(estimate.value));
            estimate.value
        };
        let mut raised = counts.clone();
        raised[stronger] *= more;
        let base = capacity(width, &counts, depth);
        prop_assert!(capacity(width * more, &counts, depth) >= base);
        prop_assert!(capacity(width, &counts, depth * more) >= base);
        prop_assert!(capacity(width, &raised, depth) >= base);
    }
}

#[test]
fn the_built_in_model_declines_outside_its_data() {
    let precast = Pile::precast(Shape::Square, 0.35);
    for (pile, count, depth, reason) in [
        (Pile::open_pipe(3.0, 0.04), 20.0, 20.0, "perimeter"),
        (Pile::timber(0.3), 20.0, 12.0, "timber"),
        (Pile::hp("HP12x74"), 20.0, 12.0, "H-piles"),
        (Pile::precast(Shape::Square, 0.35), 2.0, 12.0, "mean N"),
        (precast, 20.0, 25.0, "rock"),
    ] {
        let outcome = built_in(&case(pile.unwrap(), &[count; 3], depth), 0.9);
        assert!(
            matches!(&outcome, Err(Error::Declined(why)) if why.contains(reason)),
            "{outcome:?}"
        );
    }
}

#[test]
fn the_built_in_model_declines_a_mean_that_hides_weak_ground() {
    let pile = || Pile::closed_pipe(0.4, 0.012).unwrap();
    for (counts, depth, part) in [
        (&[50.0, 2.0, 2.0][..], 15.0, "weak toe"),
        (&[30.0, 30.0, 3.0], 15.9, "weak toe"),
        (&[60.0, 2.0, 2.0, 25.0], 24.5, "weak shaft"),
    ] {
        let why = built_in(&case(pile(), counts, depth), 0.9).unwrap_err().to_string();
        assert!(why.contains(part), "{counts:?}: {why}");
    }
    // Soft ground over a bearing layer is the usual case of its tests.
    assert!(built_in(&case(pile(), &[4.0, 4.0, 40.0], 20.0), 0.9).is_ok());
}

#[test]
fn a_toe_in_rock_can_be_learned_from() {
    let pile = Pile::precast(Shape::Square, 0.4).unwrap();
    let x = ProfilePhysics::new(Method::BOREHOLE, FeatureSet::Strata)
        .encode(&[case(pile, &[10.0], 6.0), case(pile, &[10.0], 9.0)])
        .unwrap();
    assert_eq!(x.column(2).to_vec(), [0.0, 1.0]);
    // Meyerhof's toe by hand: 400 kPa x 50 blows x 0.16 m2.
    assert!((x[[1, 1]] - 3200.0).abs() < 1e-6);
}

/// Simulated from Decourt's shaft rule, which is not the rule of the priors. The new piles are
/// longer than any in training.
#[test]
fn with_a_dozen_records_physics_beats_learning_from_nothing() {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
    let mut simulate = |count: usize, lengths: std::ops::Range<f64>| {
        let pile = |_| {
            let (side, n) = (random.gen_range(0.3..0.6), random.gen_range(8.0..40.0));
            let length = random.gen_range(lengths.clone());
            let capacity = 4.0 * side * length * 10.0 * (n / 3.0 + 1.0) + side * side * 200.0 * n;
            let pile = PileSummary::new(Material::Concrete, 4.0 * side, side * side, length, n);
            (pile.unwrap(), capacity * random.gen_range(-0.5..0.5f64).exp())
        };
        let (piles, capacities): (Vec<_>, Vec<_>) = (0..count).map(pile).unzip();
        (SummaryPhysics.encode(&piles).unwrap(), Array1::from(capacities))
    };
    let mut errors = [0.0; 2];
    for _ in 0..10 {
        let ((x, y), (new_x, new_y)) = (simulate(12, 10.0..16.0), simulate(100, 20.0..35.0));
        for (sum, auto) in errors.iter_mut().zip([SummaryPhysics.auto(), Auto::new()]) {
            let predicted =
                auto.fit(Samples::new(x.view(), y.view()).unwrap()).unwrap().predict(new_x.view());
            *sum += Metrics::new(new_y.view(), predicted.unwrap().view())
                .unwrap()
                .ratios
                .unwrap()
                .log_rmse;
        }
    }
    assert!(errors[0] < 0.9 * errors[1], "{errors:?}");
}
