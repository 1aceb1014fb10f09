//! A model with physics never gives less for more, even when its records say so.

use geocapacity::model::{Dataset, Model};
use geocapacity::multiview::Recipe;
use geocapacity::pile::learned::{self, PileSummary};
use geocapacity::pile::{FeatureSet, Material, Pile, PileCase, Shape};
use geocapacity::soil::{Layer, Profile, Soil, Water};
use geocapacity::spudcan::{self, SandOverClay, SpudcanCase, ThreeLayerClay};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Fits to 110 cases of `N` inputs from 0 to 1, whose target peaks in the middle of each. Then each
/// of the first `rising` inputs is raised in steps, in cases that also reach beyond the records.
fn assert_never_falls<C, const N: usize>(
    rising: usize,
    case: impl Fn([f64; N]) -> C,
    fit: impl Fn(Dataset<C>) -> Model<C>,
) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let inputs: Vec<[f64; N]> =
        (0..110).map(|_| [(); N].map(|()| random.gen_range(0.1..0.9))).collect();
    let humped =
        |x: &[f64; N]| 900.0 * x.iter().map(|x| 1.0 - 2.0 * (x - 0.45).powi(2)).product::<f64>();
    let model =
        fit(Dataset::new(inputs.iter().copied().map(&case).collect(), inputs.iter().map(humped))
            .unwrap());
    for (start, input) in (0..12 * rising).map(|at| ([(); N].map(|()| random.r#gen()), at % rising))
    {
        let at = |step: u8| {
            let mut x: [f64; N] = start;
            x[input] = f64::from(step) / 20.0;
            case(x)
        };
        let predicted = model.predict(&(0..=20).map(at).collect::<Vec<_>>()).unwrap().to_vec();
        assert!(
            predicted.is_sorted_by(|a, b| *b >= a * (1.0 - 1e-9)),
            "{input} of {start:?}: {predicted:?}"
        );
    }
}

#[test]
fn summaries_rise_with_length_width_and_blow_count() {
    let pile = |[length, side, count, clay]: [f64; 4]| {
        let side = 0.25 + 0.4 * side;
        let pile = PileSummary::new(
            Material::Concrete,
            4.0 * side,
            side * side,
            5.0 + 30.0 * length,
            60.0 * count,
        );
        pile.unwrap().clay_share(clay.round()).unwrap()
    };
    assert_never_falls(3, pile, |tests| {
        learned::summary_training(tests).unwrap().fit(&Recipe::default()).unwrap()
    });
}

#[test]
fn piles_with_a_profile_rise_with_length_width_and_strength() {
    let pile = |[length, side, strength, clay]: [f64; 4]| {
        let layer = match clay > 0.5 {
            true => Layer::new(0.0, 60.0, Soil::Clay).with_su(15.0 + 200.0 * strength),
            false => Layer::new(0.0, 60.0, Soil::Sand).with_n(3.0 + 50.0 * strength),
        };
        let profile = Profile::new([layer]).unwrap().with_water(Water::at(2.0)).unwrap();
        PileCase::new(
            Pile::precast(Shape::Square, 0.25 + 0.4 * side).unwrap(),
            profile,
            5.0 + 30.0 * length,
        )
        .unwrap()
    };
    let fit = |tests| {
        learned::training(tests, FeatureSet::Strata).unwrap().fit(&Recipe::default()).unwrap()
    };
    assert_never_falls(3, pile, fit);
}

fn fit_spudcans(tests: Dataset<SpudcanCase>) -> Model<SpudcanCase> {
    spudcan::learned::training(tests, None).unwrap().fit(&Recipe::default()).unwrap()
}

#[test]
fn peaks_on_sand_rise_with_the_strength_of_the_clay() {
    let seabed = |[su, gradient, density, thickness]: [f64; 4]| {
        let record = SandOverClay::new(12.0, 3.0 + 6.0 * thickness, 8.0 + 30.0 * su)
            .with_su_gradient(2.0 * gradient);
        record
            .with_unit_weights(10.0, 7.0)
            .with_relative_density(0.3 + 0.6 * density)
            .try_into()
            .unwrap()
    };
    assert_never_falls(3, seabed, fit_spudcans);
}

#[test]
fn peaks_in_three_clays_rise_with_each_strength() {
    for has_diameter in [false, true] {
        let seabed = |[su1, su2, su3, thickness]: [f64; 4]| {
            let strengths = [5.0 + 20.0 * su1, 20.0 + 70.0 * su2, 8.0 + 40.0 * su3];
            let record = ThreeLayerClay::new(strengths, [3.0, 3.0 + 5.0 * thickness, 30.0])
                .with_unit_weight(7.0);
            if has_diameter { record.with_diameter(12.0) } else { record }.try_into().unwrap()
        };
        assert_never_falls(3, seabed, fit_spudcans);
    }
}
