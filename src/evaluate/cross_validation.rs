//! Predictions for rows that the model has not seen.

use ndarray::{Array1, ArrayView1, Axis};
use rayon::prelude::*;

use crate::samples::require_one_each;
use crate::split::Split;
use crate::{Error, Estimate, Predictor, Regressor, Result, Samples};

/// An estimate for every row, each from the split that holds it out. The splits' test rows must
/// cover every row once, as those of [`Groups::folds`](crate::split::Groups::folds) do.
///
/// # Errors
/// If the splits do not, or a split has a row on both sides, or the regressor fails.
pub fn cross_validate(
    regressor: &impl Regressor,
    samples: Samples<'_>,
    splits: &[Split],
    level: f64,
) -> Result<Vec<Estimate>> {
    out_of_fold(samples.rows(), splits, |split| {
        let model = regressor.fit(samples.select(&split.train).samples())?;
        model.estimate(samples.x().select(Axis(0), &split.test).view(), level)
    })
}

/// Runs the folds in parallel, and puts their answers for the test rows back in row order.
fn out_of_fold<T: Send>(
    rows: usize,
    splits: &[Split],
    answer: impl Fn(&Split) -> Result<Vec<T>> + Send + Sync,
) -> Result<Vec<T>> {
    splits.iter().try_for_each(Split::validate)?;
    let mut tested: Vec<usize> = splits.iter().flat_map(|split| &split.test).copied().collect();
    tested.sort_unstable();
    let fits = |split: &Split| split.train.iter().all(|&row| row < rows);
    if !tested.into_iter().eq(0..rows) || !splits.iter().all(fits) {
        return Err(Error::invalid("splits", "must hold out each of the rows once"));
    }
    let parts: Vec<_> = splits.par_iter().with_max_len(1).map(answer).collect();
    let mut answers = Vec::with_capacity(rows);
    for (split, part) in splits.iter().zip(parts) {
        let part = part?;
        require_one_each("predictions", part.len(), split.test.len())?;
        answers.extend(split.test.iter().zip(part));
    }
    answers.sort_by_key(|(row, _)| **row);
    Ok(answers.into_iter().map(|(_, answer)| answer).collect())
}

/// The share of the intervals that hold their measured value; `None` if no estimate has one.
///
/// # Errors
/// Unless there is one estimate for each measured value.
pub fn coverage(measured: ArrayView1<'_, f64>, estimates: &[Estimate]) -> Result<Option<f64>> {
    require_one_each("estimates", estimates.len(), measured.len())?;
    let holds = |(value, estimate): (&f64, &Estimate)| {
        Some(f64::from((estimate.lower?..=estimate.upper?).contains(value)))
    };
    Ok(measured.iter().zip(estimates).filter_map(holds).collect::<Array1<f64>>().mean())
}
