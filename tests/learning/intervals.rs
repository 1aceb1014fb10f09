//! `Auto` on simulated data, where the truth is known.

use geocapacity::evaluate::{Metrics, coverage, permutation_importance};
use geocapacity::model::{Dataset, Observation};
use geocapacity::multiview::{Auto, Recipe};
use geocapacity::ndarray::{Array1, Array2, array};
use geocapacity::{Predictor, Regressor, Samples};
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Simulated, training};

#[test]
fn bounds_hold_and_the_ratio_averages_one_at_new_sites() {
    const SEEDS: u64 = 40;
    for (sites, rows_each) in [(60, 1), (25, 4)] {
        let mut means = Array1::<f64>::zeros(4);
        for seed in 0..SEEDS {
            let model =
                Auto::new().fit(Simulated::new(sites, rows_each, 3, seed).samples()).unwrap();
            let test = Simulated::new(300, 1, 3, 1000 + seed);
            let [wide, narrow] =
                [0.9, 0.7].map(|level| model.estimate(test.x.view(), level).unwrap());
            let exceeded = wide.iter().zip(&test.y).filter(|(one, y)| one.design.unwrap() <= **y);
            let metrics = Metrics::new(test.y.view(), model.predict(test.x.view()).unwrap().view());
            means += &array![
                coverage(test.y.view(), &wide).unwrap().unwrap(),
                coverage(test.y.view(), &narrow).unwrap().unwrap(),
                exceeded.count() as f64 / 300.0,
                metrics.unwrap().ratios.unwrap().mean,
            ];
        }
        let misses = means / SEEDS as f64 - array![0.9, 0.7, 0.9, 1.0];
        assert!(misses.iter().all(|miss| miss.abs() < 0.03), "{sites} sites: {misses}");
    }
}

#[test]
fn six_rows_give_a_prediction_and_a_reason_for_no_bounds() {
    let data = Simulated::new(6, 1, 3, 0);
    let model = Auto::new().fit(data.samples()).unwrap();
    let estimate = &model.estimate(data.x.view(), 0.9).unwrap()[0];
    assert!(estimate.value > 0.0 && estimate.lower.is_none() && estimate.design.is_none());
    assert!(model.interval_caveat(0.9).unwrap().to_string().contains("need 9"));
}

#[test]
fn no_capacity_is_negative_even_with_a_zero_in_training() {
    let x = Array2::from_shape_fn((20, 1), |(row, _)| row as f64);
    for offset in [0.0, 1.0] {
        let y = x.column(0).mapv(|value| 10.0 * value + offset);
        let model = Auto::new().fit(Samples::new(x.view(), y.view()).unwrap()).unwrap();
        let estimate = &model.estimate(array![[-30.0]].view(), 0.9).unwrap()[0];
        assert!(estimate.value >= 0.0 && estimate.lower >= Some(0.0));
    }
}

#[test]
fn says_which_input_is_outside_and_which_records_are_near() {
    let data = Simulated::new(40, 1, 3, 1);
    let model = Auto::new().fit(data.samples()).unwrap();
    let mut cases = data.x.select(geocapacity::ndarray::Axis(0), &[17, 17]);
    cases[[1, 2]] = 1e3;
    let estimates = model.estimate(cases.view(), 0.9).unwrap();
    assert_eq!((estimates[0].in_range, estimates[1].in_range), (Some(true), Some(false)));
    let outside = model.outside(cases.view()).unwrap();
    assert!(outside[0].is_empty() && outside[1].len() == 1 && outside[1][0].feature == 2);
    assert_eq!(model.similar(cases.view(), 3).unwrap()[0][0], 17);
    let weights = &model.weights().coefficients;
    assert!(
        weights.iter().all(|&weight| weight >= 0.0)
            && (weights.iter().sum::<f64>() - 1.0).abs() < 1e-9
    );
}

/// The simulated exponents are 1, 1/2 and 0. Past 1,000 rows the sparse posterior is in use.
#[test]
fn a_large_table_reaches_the_noise_and_ranks_its_features() {
    let (train, test) = (Simulated::new(300, 4, 3, 2), Simulated::new(1000, 1, 3, 3));
    let model = Auto::new().fit(train.samples()).unwrap();
    let metrics =
        Metrics::new(test.y.view(), model.predict(test.x.view()).unwrap().view()).unwrap();
    assert!(metrics.ratios.unwrap().log_rmse < 1.08 * 0.25f64.hypot(0.2), "{metrics:?}");
    let rise = permutation_importance(&model, test.samples(), &[0..1, 1..2, 2..3], 0).unwrap();
    assert!(rise[0] > 2.0 * rise[1] && rise[1] > 5.0 * rise[2].abs(), "{rise:?}");
}

/// Each test is given a greatest load, of which half are too small to fail it.
#[test]
fn half_the_tests_stopped_early_predict_as_the_whole_do() {
    let (mut random, mut shifts) = (Xoshiro256PlusPlus::seed_from_u64(0), Vec::new());
    for seed in 0..8 {
        let (data, new) = (Simulated::new(30, 3, 3, seed), Simulated::new(200, 1, 3, 99).cases());
        let mut designs = data.x.rows().into_iter().map(|x| x[0] * x[1].sqrt());
        let stopped = data.dataset(|&capacity| {
            let greatest = designs.next().unwrap() * random.gen_range(-0.4..0.4f64).exp();
            if capacity > greatest { Observation::AtLeast(greatest) } else { capacity.into() }
        });
        let [whole, stopped] = [data.dataset(|&capacity| capacity.into()), stopped]
            .map(|tests| training(tests).fit(&Recipe::default()).unwrap().predict(&new).unwrap());
        shifts.push((stopped / whole).mean().unwrap() - 1.0);
    }
    let mean = shifts.iter().sum::<f64>() / shifts.len() as f64;
    println!("stopped/whole - 1: {mean:.3}");
    assert!(mean.abs() < 0.05, "{shifts:?}");
}

/// With 0.25 between sites and 0.2 within, one test leaves sqrt(0.04 + 1/(16 + 25)) = 0.254.
#[test]
fn one_test_at_a_site_gives_the_error_that_theory_does_and_bounds_that_hold() {
    let (mut squares, mut held) = (Vec::new(), Vec::new());
    for seed in 0..10 {
        let tests = Simulated::new(40, 3, 3, seed).dataset(|&capacity| capacity.into());
        let model = training(tests).fit(&Recipe::default()).unwrap();
        let new = Simulated::new(100, 2, 3, 500 + seed);
        for (pair, y) in new.cases().chunks(2).zip(new.y.to_vec().chunks(2)) {
            let site =
                model.site_update(&Dataset::new(pair[..1].to_vec(), [y[0]]).unwrap()).unwrap();
            let estimate = model.estimate_at_site(&pair[1..], &site, 0.9).unwrap().remove(0);
            squares.push((estimate.value / y[1]).ln().powi(2));
            held.push(f64::from((estimate.lower..=estimate.upper).contains(&Some(y[1]))));
        }
    }
    let [square, held] = [squares, held].map(|values| Array1::from(values).mean().unwrap());
    println!("log RMSE {:.3}, coverage {held:.3}", square.sqrt());
    assert!(square.sqrt() < 1.08 * 0.254 && (held - 0.9).abs() < 0.03, "{square} {held}");
}

#[test]
fn bounds_follow_a_scatter_that_differs_by_soil_or_size() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let scatters: [fn(&[f64]) -> f64; 2] =
        [|x| 0.12 + 0.38 * x[0], |x| 0.25 * (x[1] / 15.0).powf(-0.9)];
    for scatter in scatters {
        let mut simulate = |rows: usize| {
            let row = |_| {
                let x = vec![
                    f64::from(random.gen_bool(0.25)),
                    random.gen_range(6.0..40.0),
                    random.gen_range(0.3..0.9),
                ];
                let y = 100.0
                    * x[1]
                    * x[2]
                    * (scatter(&x) * random.sample::<f64, _>(StandardNormal)).exp();
                (x, y)
            };
            (0..rows).map(row).unzip::<_, _, Vec<_>, Vec<_>>()
        };
        // Held and counted, where the scatter is small and where it is large.
        let mut counts = [[0.0; 2]; 2];
        for _ in 0..6 {
            let ((x, y), (new, measured)) = (simulate(160), simulate(500));
            let model =
                training(Dataset::new(x, y).unwrap()).fit(&Recipe::named("ridge", 0).unwrap());
            for ((x, y), estimate) in
                new.iter().zip(measured).zip(model.unwrap().estimate(&new, 0.9).unwrap())
            {
                let count = &mut counts[usize::from(scatter(x) > 0.3)];
                *count = [
                    count[0] + f64::from((estimate.lower..=estimate.upper).contains(&Some(y))),
                    count[1] + 1.0,
                ];
            }
        }
        println!("coverage {:.3?}", counts.map(|[held, all]| held / all));
        assert!(
            counts.iter().all(|[held, all]| (0.84..0.95).contains(&(held / all))),
            "{counts:?}"
        );
    }
}

/// Four records a site, which share its soil value and most of their error, but name no site.
#[test]
fn bounds_hold_at_new_sites_without_a_site_column() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut simulate = |sites: usize, rows_each: usize, variety: f64| {
        let (mut x, mut y, mut normal) =
            (Vec::new(), Vec::new(), || random.sample::<f64, _>(StandardNormal));
        for _ in 0..sites {
            let [soil, length, width, error] =
                [0.4, 0.3, 0.2, 0.35].map(|spread| spread * normal());
            for _ in 0..rows_each {
                let row =
                    [soil, length + variety * normal(), width + variety * normal()].map(f64::exp);
                y.push(row.iter().product::<f64>() * (error + 0.05 * normal()).exp());
                x.push(row.to_vec());
            }
        }
        (x, y)
    };
    for variety in [0.003, 0.15] {
        let mut held = 0.0;
        for _ in 0..8 {
            let ((x, y), (new, measured)) = (simulate(22, 4, variety), simulate(300, 1, variety));
            let model = training(Dataset::new(x, y).unwrap()).fit(&Recipe::default()).unwrap();
            let estimates = model.estimate(&new, 0.9).unwrap();
            held += coverage(Array1::from(measured).view(), &estimates).unwrap().unwrap() / 8.0;
        }
        println!("coverage {held:.3}");
        assert!(held > 0.85, "{variety}: {held}");
    }
}

#[test]
fn bounds_widen_with_the_distance_from_the_training_data() {
    let data = Simulated::new(40, 1, 2, 4);
    let model = Auto::new().fit(data.samples()).unwrap();
    let edge = data.x.column(0).fold(0.0, |most: f64, &value| most.max(value));
    let estimates =
        model.estimate(array![[edge, 10.0], [1.01 * edge, 10.0], [4.0 * edge, 10.0]].view(), 0.9);
    let widths: Vec<f64> =
        estimates.unwrap().iter().map(|it| (it.upper.unwrap() / it.lower.unwrap()).ln()).collect();
    assert!(widths[1] < 1.01 * widths[0] && widths[2] > 1.5 * widths[0], "{widths:?}");
}
