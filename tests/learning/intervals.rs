//! `Auto` on simulated data, where the truth is known.

use geocapacity::evaluate::{Metrics, coverage, permutation_importance};
use geocapacity::multiview::Auto;
use geocapacity::ndarray::{Array1, Array2, array};
use geocapacity::{Predictor, Regressor, Samples};

use crate::Simulated;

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
