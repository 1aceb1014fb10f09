//! Logarithms of the features that have them.

use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::learn::scale::Scaler;

/// For each column that was positive in training, the value below which its logarithm continues
/// as a straight line, so that a later zero still gives a number.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct LogTransform(Vec<Option<f64>>);

impl LogTransform {
    pub(crate) fn of(x: ArrayView2<'_, f64>) -> Self {
        let least = x.columns().into_iter().map(|column| column.fold(f64::MAX, |a, &b| a.min(b)));
        Self(least.map(|least| (least > 1e-100).then_some(least / 4.0)).collect())
    }

    pub(crate) fn width(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn apply(&self, x: ArrayView2<'_, f64>) -> Array2<f64> {
        Array2::from_shape_fn(x.dim(), |at| self.of_value(at.1, x[at]))
    }

    pub(crate) fn of_value(&self, column: usize, value: f64) -> f64 {
        match self.0[column] {
            Some(knee) if value >= knee => value.ln(),
            Some(knee) => knee.ln() + value / knee - 1.0,
            None => value,
        }
    }
}

/// The columns of `x` standardised, in logarithms where they are positive.
pub(crate) fn standardised(x: ArrayView2<'_, f64>) -> Array2<f64> {
    let logs = LogTransform::of(x).apply(x);
    Scaler::of(logs.view()).apply(logs.view())
}
