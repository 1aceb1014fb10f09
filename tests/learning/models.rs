//! Training, saving, loading and comparing, as a crate without the command does it.

use geocapacity::evaluate::Comparison;
use geocapacity::learn::{Linear, Ridge};
use geocapacity::model::{Dataset, Model};
use geocapacity::multiview::{Auto, Columns, MultiView, Recipe};
use geocapacity::pile::learned::{self, PileSummary};
use geocapacity::pile::{FeatureSet, Method, Pile, PileCase, Settings};
use geocapacity::spudcan::SpudcanCase;
use geocapacity::{Combiner, Error, Result, Samples, Weights};

use crate::physics::case;
use crate::{Simulated, training};

/// Made-up tests that carry 1.3 times what USACE gives, give or take 5%.
fn pile_tests() -> Result<Dataset<PileCase>> {
    let (mut cases, mut capacities) = (Vec::new(), Vec::new());
    for test in 0..24 {
        let step = f64::from(test);
        let counts = [10.0 + step, 20.0 - step / 2.0, 25.0 + 3.0 * (step % 5.0)];
        cases.push(case(
            Pile::closed_pipe(0.3 + 0.05 * (step % 4.0), 0.012)?,
            &counts,
            6.0 + 0.7 * (7.0 * step % 24.0),
        ));
        let usace = Method::Usace.capacity(&cases[test as usize], &Settings::new())?.total();
        capacities.push(1.3 * usace * (1.0 + 0.05 * step.sin()));
    }
    Dataset::new(cases, capacities)?.with_sites((0..24).map(|test| test / 2))
}

#[test]
fn pile_cases_are_learned_saved_loaded_and_predicted() -> Result<()> {
    let training = learned::training(pile_tests()?, FeatureSet::Strata)?;
    let model = training.fit(&Recipe::default())?;
    let json = model.to_json()?;
    assert!(json.contains(r#""separate":["fhwa","usace","api","lambda"]"#));
    let loaded = Model::<PileCase>::from_json(&json)?;

    let new = [case(Pile::closed_pipe(0.38, 0.012)?, &[18.0, 15.0, 30.0], 19.0)];
    assert_eq!(loaded.estimate(&new, 0.9)?, model.estimate(&new, 0.9)?);
    let truth = 1.3 * Method::Usace.capacity(&new[0], &Settings::new())?.total();
    assert!((loaded.predict(&new)?[0] / truth - 1.0).abs() < 0.1 && loaded.notes().is_empty());
    let (names, weights) = (model.ensemble().member_names(), &model.weights().coefficients);
    let of_usace = names.iter().zip(weights).filter(|(name, _)| name.starts_with("usace"));
    assert!(of_usace.map(|(_, weight)| weight).sum::<f64>() > 0.5, "{names:?} {weights:?}");

    assert!(
        Model::<SpudcanCase>::from_json(&json).is_err()
            && Model::<PileSummary>::from_json(&json).is_err()
    );
    let scores = Comparison::new().learners(["auto"]).run(&training, |_, _| {})?.scores;
    let usace = scores.iter().find(|score| score.name == "usace").unwrap();
    assert!(
        (usace.reliability.unwrap().bias - 1.3).abs() < 0.02 && usace.resistance_factors.is_some()
    );
    Ok(())
}

#[test]
fn a_model_keeps_its_own_feature_set_and_warns_of_changed_methods() -> Result<()> {
    let fit =
        |set, name| learned::training(pile_tests()?, set)?.fit(&Recipe::named(name, 0)?)?.to_json();
    let by_su = Model::<PileCase>::from_json(&fit(FeatureSet::Su, "ridge")?)?;
    assert!(by_su.features().iter().any(|feature| feature.name == "su at toe"));
    let older = fit(FeatureSet::Core, "auto")?.replace("\"revision\":", "\"revision\":99");
    assert!(Model::<PileCase>::from_json(&older)?.notes()[0].to_string().contains("fit it again"));
    Ok(())
}

#[test]
fn a_blend_of_built_in_learners_is_saved_small_without_its_records() -> Result<()> {
    let [train, holdout] =
        [1, 2].map(|seed| Simulated::new(2000, 1, 3, seed).dataset(|&y| y.into()));
    let view = Columns::new(["a", "b", "c"]);
    let blend = MultiView::new(Ridge::new(0.1))
        .member(view.clone(), Linear::new())
        .member(view, Ridge::new(9.0));
    let model = blend.in_logs().fit(&train, &holdout)?;
    let json = model.clone().without_records().to_json()?;
    let new = [vec![10.0, 12.0, 9.0]];
    let (whole, small) =
        (&model.estimate(&new, 0.9)?[0], &Model::from_json(&json)?.estimate(&new, 0.9)?[0]);
    assert!(json.len() < 12_000 && whole.value == small.value);
    assert!((small.lower.unwrap() / whole.lower.unwrap() - 1.0).abs() < 0.01);
    Ok(())
}

/// The target is twice a known formula, far from a power law, and the new cases lie beyond the data.
#[test]
fn auto_takes_physics_of_ones_own() -> Result<()> {
    let row = |x: f64| vec![x, 1.5 + x.sin()];
    let cases: Vec<_> = (1..=12).map(|x| row(f64::from(x) / 8.0)).collect();
    let targets: Vec<f64> = cases.iter().map(|case| 2.0 * case[1]).collect();
    let model =
        training(Dataset::new(cases, targets)?).fit(&Recipe::Auto(Auto::new().correcting([1])))?;
    assert!((model.predict(&[row(4.7)])?[0] / (2.0 * row(4.7)[1]) - 1.0).abs() < 0.02);
    Ok(())
}

#[derive(Debug)]
struct NeedsAllRows(usize);

impl Combiner for NeedsAllRows {
    fn weights(&self, holdout: Samples<'_>) -> Result<Weights> {
        match holdout.rows() == self.0 {
            true => Ok(Weights::new(vec![1.0], 0.0)),
            false => Err(Error::Numerical("too few rows to weigh".into())),
        }
    }
}

#[test]
fn a_combiners_error_is_reported_as_its_own() {
    let blend = MultiView::new(NeedsAllRows(20)).member(Columns::new(["a", "b"]), Linear::new());
    let outcome = blend.fit_out_of_fold(&Simulated::new(20, 1, 2, 0).dataset(|&y| y.into()), 0);
    assert_eq!(outcome.unwrap_err().to_string(), "too few rows to weigh");
}
