//! The error measures of both papers.

use ndarray::{ArrayView1, Axis, Zip};
use serde::{Deserialize, Serialize};

use crate::{Result, Samples};

/// How well predictions match measured values.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Metrics {
    /// The number of rows scored.
    pub rows: usize,
    /// Root mean square error, in the target's unit.
    pub rmse: f64,
    /// Coefficient of determination; `None` where the measured values are all equal.
    pub r2: Option<f64>,
    /// Measures of predicted/measured; `None` unless every measured value is above zero.
    pub ratios: Option<Ratios>,
}

/// Measures of predicted/measured. A mean above one is the unsafe side.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ratios {
    /// Mean of `|ratio - 1|`, as a fraction: the pile paper's MAPE and the spudcan paper's MRE.
    pub mape: f64,
    /// Root mean square of `ln ratio`; a ratio below 0.01 counts as 0.01.
    pub log_rmse: f64,
    /// Mean ratio.
    pub mean: f64,
    /// Sample standard deviation of the ratio; zero for one row.
    pub deviation: f64,
    /// The number of ratios outside 0.5 to 2.
    pub poor: usize,
}

impl Metrics {
    /// Scores `predicted` against `measured`.
    ///
    /// # Errors
    /// Unless both are finite, of one length and not empty.
    pub fn new(measured: ArrayView1<'_, f64>, predicted: ArrayView1<'_, f64>) -> Result<Self> {
        let rows = Samples::new(predicted.view().insert_axis(Axis(1)), measured.view())?.rows();
        let mean_square = (&predicted - &measured).pow2().sum() / rows as f64;
        let varies = measured.iter().any(|&value| value != measured[0]);
        let positive = measured.iter().all(|&value| value > 0.0);
        Ok(Self {
            rows,
            rmse: mean_square.sqrt(),
            r2: varies.then(|| 1.0 - mean_square / measured.var(0.0)),
            ratios: positive.then(|| Ratios::new(measured, predicted)),
        })
    }
}

impl Ratios {
    fn new(measured: ArrayView1<'_, f64>, predicted: ArrayView1<'_, f64>) -> Self {
        let ratios = Zip::from(predicted).and(measured).map_collect(|p, m| p / m);
        let mean_of = |term: fn(f64) -> f64| ratios.mapv(term).sum() / ratios.len() as f64;
        Self {
            mape: mean_of(|ratio| (ratio - 1.0).abs()),
            log_rmse: mean_of(|ratio| ratio.max(0.01).ln().powi(2)).sqrt(),
            mean: mean_of(|ratio| ratio),
            deviation: if ratios.len() > 1 { ratios.std(1.0) } else { 0.0 },
            poor: ratios.iter().filter(|ratio| !(0.5..=2.0).contains(*ratio)).count(),
        }
    }
}
