//! What every built-in learner must do. Each test runs over all of them.

use geocapacity::evaluate::Metrics;
use geocapacity::learn::{Boosting, Fitted, Forest, Learner, Ridge, Svr};
use geocapacity::model::Ensemble;
use geocapacity::multiview::Recipe;
use geocapacity::ndarray::{Array1, Array2, Axis, ShapeBuilder, array, concatenate, s};
use geocapacity::{Error, Predictor, Regressor, Samples};

use crate::Simulated;

fn each_fitted(x: &Array2<f64>, y: &Array1<f64>, check: impl Fn(&str, &Ensemble)) {
    for name in Recipe::NAMES {
        let model = Recipe::named(name, 7).unwrap().fit(Samples::new(x.view(), y.view()).unwrap());
        check(name, &model.unwrap_or_else(|error| panic!("{name}: {error}")));
    }
}

fn predicts_near_the_targets(x: &Array2<f64>, y: &Array1<f64>) {
    let largest = y.fold(0.0, |most: f64, value| most.max(value.abs()));
    each_fitted(x, y, |name, model| {
        let predicted = model.predict(x.view()).unwrap();
        assert!(predicted.iter().all(|value| value.abs() < 10.0 * largest), "{name}: {predicted}");
    });
}

#[test]
fn two_rows() {
    predicts_near_the_targets(&array![[1.0, 5.0], [2.0, 3.0]], &array![10.0, 20.0]);
}

#[test]
fn one_column_and_negative_targets() {
    predicts_near_the_targets(&array![[1.0], [2.0], [3.0], [4.0]], &array![-10.0, 0.0, 5.0, 20.0]);
}

#[test]
fn more_columns_than_rows() {
    let data = Simulated::new(6, 1, 20, 1);
    predicts_near_the_targets(&data.x, &data.y);
}

#[test]
fn nothing_but_constant_columns() {
    predicts_near_the_targets(
        &Array2::from_elem((6, 2), 0.1),
        &array![1.0, 2.0, 3.0, 4.0, 5.0, 6.0],
    );
}

#[test]
fn collinear_and_constant_columns_still_learn() {
    let pad = |x: &Array2<f64>| {
        concatenate![Axis(1), *x, x * 2.0, Array2::from_elem((x.nrows(), 1), 0.1)]
    };
    let (train, test) = (Simulated::new(120, 1, 2, 2), Simulated::new(200, 1, 2, 3));
    each_fitted(&pad(&train.x), &train.y, |name, model| {
        let predicted = model.predict(pad(&test.x).view()).unwrap();
        let r2 = Metrics::new(test.y.view(), predicted.view()).unwrap().r2.unwrap();
        assert!(r2 > 0.2, "{name}: {r2}");
    });
}

#[test]
fn a_constant_target_is_predicted() {
    let data = Simulated::new(12, 1, 3, 4);
    each_fitted(&data.x, &Array1::from_elem(12, 0.7), |name, model| {
        let predicted = model.predict((&data.x * 1.5).view()).unwrap();
        assert!(predicted.iter().all(|value| (value - 0.7).abs() < 1e-6), "{name}: {predicted}");
    });
}

#[test]
fn nan_and_a_wrong_width_are_refused() {
    let (x, y) = (array![[1.0, 2.0], [3.0, 5.0], [4.0, 1.0]], array![1.0, 2.0, 4.0]);
    assert!(Samples::new(x.view(), array![1.0, f64::NAN, 2.0].view()).is_err());
    assert!(Samples::new((&x / 0.0).view(), y.view()).is_err());
    assert!(Samples::new(x.view(), y.slice(s![..2])).is_err());
    each_fitted(&x, &y, |name, model| {
        assert!(model.predict(array![[1.0, f64::NAN]].view()).is_err(), "{name}");
        let narrow = model.predict(array![[1.0]].view());
        assert!(matches!(narrow, Err(Error::Width { expected: 2, found: 1 })), "{name}");
        assert!(model.predict(Array2::zeros((0, 2)).view()).unwrap().is_empty(), "{name}");
    });
}

#[test]
fn saving_row_order_and_layout_change_no_bit() {
    let (data, new) = (Simulated::new(30, 1, 3, 5), Simulated::new(40, 1, 3, 6).x);
    let mut by_columns = Array2::zeros(new.dim().f());
    by_columns.assign(&new);
    each_fitted(&data.x, &data.y, |name, model| {
        let expected = model.estimate(new.view(), 0.8).unwrap();
        let loaded: Ensemble =
            serde_json::from_str(&serde_json::to_string(model).unwrap()).unwrap();
        assert_eq!(loaded.estimate(new.view(), 0.8).unwrap(), expected, "{name}");
        assert_eq!(model.estimate(by_columns.view(), 0.8).unwrap(), expected, "{name}");
        let backwards = model.estimate(new.slice(s![3..;-1, ..]), 0.8).unwrap();
        assert!(backwards.iter().rev().eq(&expected[3..]), "{name}");
    });
}

#[test]
fn a_seed_gives_one_result_on_any_number_of_threads() {
    let data = Simulated::new(15, 3, 3, 8);
    for name in Recipe::NAMES {
        let on = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let model =
                pool.install(|| Recipe::named(name, 3).unwrap().fit(data.samples())).unwrap();
            serde_json::to_string(&model).unwrap()
        };
        assert!(on(1) == on(3), "{name}");
    }
}

/// linfa-svm panics on strided targets, and does not converge on unscaled features.
#[test]
fn strides_and_units_do_not_matter() {
    let data = Simulated::new(60, 1, 3, 9);
    let (x, y) = (data.x.slice(s![..;2, ..]), data.y.slice(s![..;2]));
    let (large_x, large_y) = (&x * 1024.0 * 1024.0, &y * 1024.0);
    for name in Recipe::NAMES {
        let Recipe::Single { learner, .. } = Recipe::named(name, 0).unwrap() else { continue };
        let plain = learner.fit(Samples::new(x, y).unwrap()).unwrap().predict(x).unwrap();
        let large = learner.fit(Samples::new(large_x.view(), large_y.view()).unwrap()).unwrap();
        let ratios = large.predict(large_x.view()).unwrap() / 1024.0 / plain;
        assert!(ratios.iter().all(|ratio| (ratio - 1.0).abs() < 0.01), "{name}: {ratios}");
    }
}

#[test]
fn impossible_settings_are_refused() {
    let data = Simulated::new(10, 1, 2, 0);
    let learners: [Learner; 6] = [
        Ridge::new(-1.0).into(),
        Svr::rbf().c(f64::NAN).into(),
        Svr::polynomial(0).into(),
        Forest::new().trees(0).into(),
        Boosting::new().subsample(0.0).into(),
        Boosting::new().learning_rate(2.0).into(),
    ];
    for learner in learners {
        assert!(matches!(learner.fit(data.samples()), Err(Error::Invalid { .. })), "{learner:?}");
    }
}

#[test]
fn a_tree_that_loops_is_refused_when_read() {
    let with_tree = |tree: &str| {
        let text =
            format!(r#"{{"width":1,"form":{{"trees":{{"base":0,"weight":1,"trees":[{tree}]}}}}}}"#);
        serde_json::from_str::<Fitted>(&text)
    };
    assert!(with_tree("[[1,0,0.5],[0,0,1],[0,0,2]]").is_ok());
    assert!(with_tree("[[1,0,0.5],[1,0,1],[0,0,2]]").is_err());
}
