//! Whether a case's inputs go together as those of the training records do.
//!
//! Each feature is regressed on all the others. A case is unusual where a feature departs from
//! that regression by much more than it does in any training record.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::algebra::{Cholesky, product};

/// The matrix that is kept grows with the square of the features.
const MOST_FEATURES: usize = 200;
/// Added to the variances, so that features which determine each other leave an inverse.
const RIDGE: f64 = 0.01;
/// A departure is usual up to this multiple of the largest in training.
const ALLOWANCE: f64 = 1.5;
/// And always up to this share of the feature's standard deviation.
const LEAST_LIMIT: f64 = 0.5;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Combinations {
    /// The inverse of the standardised features' covariance.
    precision: Array2<f64>,
    rows: f64,
    /// For each feature that is a quantity rather than a flag, the largest usual departure.
    limits: Vec<Option<f64>>,
}

impl Combinations {
    /// `z` holds the standardised training rows.
    pub(super) fn of(z: ArrayView2<'_, f64>) -> Option<Self> {
        let (rows, width) = (z.nrows() as f64, z.ncols());
        let covariance = (2..=MOST_FEATURES).contains(&width).then(|| product(z.t(), z) / rows)?;
        let regular = covariance + Array2::<f64>::eye(width) * RIDGE;
        let precision = Cholesky::new(regular.view()).ok()?.inverse().ok()?;
        let mut usual = Self { precision, rows, limits: Vec::new() };
        let mut largest = Array1::<f64>::zeros(width);
        for (row, pulls) in z.rows().into_iter().zip(product(z, usual.precision.view()).rows()) {
            // A training row has drawn the regression toward itself.
            let departures = usual.departures(row, pulls, |leverage| 1.0 - leverage);
            largest.iter_mut().zip(departures).for_each(|(most, it)| *most = it.abs().max(*most));
        }
        let limit = |(column, largest): (ArrayView1<'_, f64>, f64)| {
            let second = column.iter().find(|&&value| value != column[0])?;
            let is_quantity = column.iter().any(|value| *value != column[0] && value != second);
            is_quantity.then_some((ALLOWANCE * largest).max(LEAST_LIMIT))
        };
        usual.limits = z.columns().into_iter().zip(largest).map(limit).collect();
        Some(usual)
    }

    /// The feature of the standardised `row` that suits the others least, and its departure past
    /// the limit as a signed share of that; `None` if all are usual.
    pub(super) fn unusual(&self, row: ArrayView1<'_, f64>) -> Option<(usize, f64)> {
        let pulls = self.precision.dot(&row);
        let departures = self.departures(row.view(), pulls.view(), |leverage| 1.0 + leverage);
        let excess = |(feature, (departure, limit)): (usize, (f64, &Option<f64>))| {
            let share = departure / (*limit)?;
            (share.abs() > 1.0).then(|| (feature, share - share.signum()))
        };
        let excesses = departures.into_iter().zip(&self.limits).enumerate().filter_map(excess);
        excesses.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
    }

    /// Each feature's residual from the others, over the root of `variance` at their leverage.
    fn departures(
        &self,
        row: ArrayView1<'_, f64>,
        pulls: ArrayView1<'_, f64>,
        variance: fn(f64) -> f64,
    ) -> Vec<f64> {
        let distance = row.dot(&pulls);
        let departure = |(&pull, &precision): (&f64, &f64)| {
            let leverage = (distance - pull * pull / precision) / self.rows;
            pull / precision / variance(leverage).max(1e-6).sqrt()
        };
        pulls.iter().zip(self.precision.diag()).map(departure).collect()
    }

    pub(super) fn is_sound(&self, width: usize) -> bool {
        self.precision.dim() == (width, width) && self.limits.len() == width
    }
}
