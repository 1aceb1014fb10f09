//! Resistance factors for load and resistance factor design (LRFD).

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};

use crate::error::require_positive;
use crate::model::Observation;
use crate::model::normal::{self, Draw};
use crate::samples::require_one_each;
use crate::{Error, Result};

/// Dead load over live load.
const DEAD_TO_LIVE: f64 = 2.0;

/// A kind of load: its factor, and the statistics of its true value over the nominal one.
struct LoadStatistics {
    factor: f64,
    bias: f64,
    cov: f64,
}

const DEAD: LoadStatistics = LoadStatistics { factor: 1.25, bias: 1.05, cov: 0.1 };
const LIVE: LoadStatistics = LoadStatistics { factor: 1.75, bias: 1.15, cov: 0.2 };

/// The statistics of measured/predicted, which is the reciprocal of the papers' ratio.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reliability {
    /// Mean of measured/predicted.
    pub bias: f64,
    /// Its sample standard deviation over its mean.
    pub cov: f64,
}

impl Reliability {
    /// The reliability index for five or more piles under one cap.
    pub const REDUNDANT: f64 = 2.33;
    /// The reliability index for fewer.
    pub const NOT_REDUNDANT: f64 = 3.0;

    /// Use predictions for unseen rows; no outlier is dropped.
    ///
    /// # Errors
    /// Unless there are two or more pairs, all above zero.
    pub fn new(measured: ArrayView1<'_, f64>, predicted: ArrayView1<'_, f64>) -> Result<Self> {
        require_one_each("predictions", predicted.len(), measured.len())?;
        if measured.len() < 2 {
            return Err(Error::invalid("rows", "a scatter needs at least two"));
        }
        measured
            .iter()
            .chain(&predicted)
            .try_for_each(|&value| require_positive("capacity", value))?;
        let ratios = &measured / &predicted;
        let bias = ratios.sum() / ratios.len() as f64;
        let cov = ratios.std(1.0) / bias;
        require_positive("scatter of measured/predicted", 1.0 + cov)?;
        Ok(Self { bias, cov })
    }

    /// Of the log-normal distribution that best explains ratios of which some are lower bounds.
    pub(super) fn of_log_ratios(log_ratios: &[Observation]) -> Self {
        let draws: Vec<Draw> = log_ratios.iter().map(|&ratio| ratio.into()).collect();
        let (mean, deviation) = normal::fit(&draws, None);
        let variance = deviation.powi(2);
        Self { bias: (mean + variance / 2.0).exp(), cov: variance.exp_m1().sqrt() }
    }

    /// The factor on predicted capacity for the reliability index `beta`, by the first-order
    /// second-moment formula attributed to NCHRP Report 507, with dead load twice the live load.
    /// The formula has not been checked against the report.
    pub fn resistance_factor(&self, beta: f64) -> f64 {
        let of_load = 1.0 + DEAD.cov.powi(2) + LIVE.cov.powi(2);
        let of_resistance = 1.0 + self.cov.powi(2);
        let factored = DEAD.factor * DEAD_TO_LIVE + LIVE.factor;
        let mean = DEAD.bias * DEAD_TO_LIVE + LIVE.bias;
        self.bias * factored * (of_load / of_resistance).sqrt()
            / (mean * (beta * (of_resistance * of_load).ln().sqrt()).exp())
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    /// The expected factors were computed from the same formula apart from this code.
    #[test]
    fn resistance_factors_at_three_scatters() {
        for (cov, redundant, alone) in
            [(0.3, 0.5453, 0.4263), (0.4, 0.4421, 0.3283), (0.6, 0.2860, 0.1917)]
        {
            let reliability = Reliability { bias: 1.0, cov };
            assert!(
                (reliability.resistance_factor(Reliability::REDUNDANT) - redundant).abs() < 1e-4
            );
            assert!(
                (reliability.resistance_factor(Reliability::NOT_REDUNDANT) - alone).abs() < 1e-4
            );
        }
    }

    /// By hand: the ratios are 1, 2 and 3.
    #[test]
    fn bias_is_measured_over_predicted() {
        let found = Reliability::new(array![2.0, 4.0, 6.0].view(), array![2.0, 2.0, 2.0].view());
        assert_eq!(found.unwrap(), Reliability { bias: 2.0, cov: 0.5 });
        assert!(Reliability::new(array![2.0, 4.0].view(), array![2.0, -1.0].view()).is_err());
    }
}
