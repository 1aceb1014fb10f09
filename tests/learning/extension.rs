//! Another crate's own `Regressor`, `View` and `Combiner`.

use geocapacity::learn::{Fitted, Linear, Ridge};
use geocapacity::model::{Dataset, Ensemble, Model};
use geocapacity::multiview::{Auto, Columns, MultiView, Records, Training};
use geocapacity::ndarray::{Array1, Array2, ArrayView2};
use geocapacity::{Combiner, Error, Predictor, Regressor, Result, Samples, View, Weights};

struct Footing {
    area: f64,
}

#[derive(Debug)]
struct Mean(f64);

impl Regressor for Mean {
    type Model = Self;

    fn fit(&self, samples: Samples<'_>) -> Result<Self> {
        Ok(Self(samples.y().mean().unwrap()))
    }
}

impl Predictor for Mean {
    fn predict(&self, x: ArrayView2<'_, f64>) -> Result<Array1<f64>> {
        Ok(Array1::from_elem(x.nrows(), self.0))
    }
}

/// The area over the largest one in training.
#[derive(Debug)]
struct RelativeArea(f64);

impl View<Footing> for RelativeArea {
    fn feature_names(&self) -> Vec<String> {
        vec!["relative area".into()]
    }

    fn encode(&self, cases: &[Footing]) -> Result<Array2<f64>> {
        Ok(Array2::from_shape_fn((cases.len(), 1), |(row, _)| cases[row].area / self.0))
    }

    fn fitted(&self, training: &[Footing]) -> Result<Option<Box<dyn View<Footing>>>> {
        Ok(Some(Box::new(Self(training.iter().map(|case| case.area).fold(0.0, f64::max)))))
    }
}

/// All the weight on the member with the least squared error.
#[derive(Debug)]
struct Best;

impl Combiner for Best {
    fn weights(&self, holdout: Samples<'_>) -> Result<Weights> {
        let error = |member: usize| (&holdout.x().column(member) - &holdout.y()).pow2().sum();
        let best = (0..holdout.width()).min_by(|&a, &b| error(a).total_cmp(&error(b)));
        Ok(Weights::new(
            (0..holdout.width()).map(|member| f64::from(Some(member) == best)).collect(),
            0.0,
        ))
    }
}

fn footings() -> (Vec<Footing>, Vec<f64>) {
    (1..=20).map(|area| (Footing { area: f64::from(area) }, 300.0 * f64::from(area))).unzip()
}

#[test]
fn own_parts_blend_with_built_in_ones() -> Result<()> {
    let (cases, loads) = footings();
    let blend = MultiView::new(Best)
        .member(RelativeArea(1.0), Mean(0.0))
        .member(RelativeArea(1.0), Linear::new());
    let model = blend.fit_out_of_fold(Records::new(&cases, &loads)?, 0)?;
    assert_eq!(model.weights().coefficients, [0.0, 1.0]);
    let estimate = &model.estimate(&[Footing { area: 30.0 }], 0.9)?[0];
    assert!((estimate.upper.unwrap() - 9000.0).abs() < 1e-6 && estimate.in_range == Some(false));
    Ok(())
}

/// The baseline is area / 10 only if the view learned from the first ten rows alone; the target
/// is then 3,000 times it, so a constant correction in logarithms is exact.
#[test]
fn a_correction_scales_a_baseline_fitted_on_training_rows_alone() -> Result<()> {
    let (cases, loads) = footings();
    let (train, holdout) =
        (Records::new(&cases[..10], &loads[..10])?, Records::new(&cases[10..], &loads[10..])?);
    let with = |blend: MultiView<Footing>| {
        blend.correction(RelativeArea(1.0), RelativeArea(1.0), Mean(0.0))
    };
    let factor = with(MultiView::new(Best).in_logs()).fit(train, holdout)?;
    assert!((factor.predict(&[Footing { area: 100.0 }])?[0] - 30_000.0).abs() < 1e-6);
    let offset = with(MultiView::new(Best)).fit(train, holdout)?;
    assert!((offset.predict(&[Footing { area: 100.0 }])?[0] - (10.0 + 1650.0 - 0.55)).abs() < 1e-9);
    Ok(())
}

#[test]
fn a_ridge_on_two_rows_is_finite_and_a_blend_needs_members() -> Result<()> {
    let (cases, loads) = ([[1.0], [2.0], [3.0], [4.0]], [1.0, 4.0, 9.0, 16.0]);
    let (train, holdout) =
        (Records::new(&cases[..2], &loads[..2])?, Records::new(&cases[2..], &loads[2..])?);
    let blend = MultiView::new(Ridge::new(0.05));
    assert!(blend.fit(train, holdout).is_err());
    let blend = (0..3).fold(blend, |blend, _| blend.member(Columns::new(["x"]), Linear::new()));
    assert!((blend.fit(train, holdout)?.predict(&[[3.5]])?[0] - 12.5).abs() < 1e-9);
    Ok(())
}

const _: () = {
    use geocapacity::{pile, soil, spudcan, tune};
    const fn crosses_threads<T: Send + Sync>() {}
    crosses_threads::<(Error, Auto, Ensemble, Fitted)>();
    crosses_threads::<(MultiView<Footing>, Model<Footing>, tune::Search, tune::Tuned)>();
    crosses_threads::<(Dataset<Footing>, Training<Footing>)>();
    crosses_threads::<(soil::Profile, pile::PileCase, pile::Sizing, pile::LoadTest)>();
    crosses_threads::<(spudcan::SpudcanCase, spudcan::Assessment, spudcan::Curve)>();
    #[cfg(feature = "cli")]
    {
        use geocapacity::{io, study};
        crosses_threads::<(io::table::Table, io::model::AnyModel)>();
        crosses_threads::<(io::pile::Schedule, spudcan::SiteAssessment)>();
        crosses_threads::<(study::pile::Findings, study::spudcan::Findings)>();
    }
};
