//! The combiner of [`Auto`](super::Auto).

use ndarray::{Array1, Axis};

use crate::algebra::product;
use crate::error::require_within;
use crate::model::calibration::row_weights;
use crate::samples::require_one_each;
use crate::split::Groups;
use crate::{Combiner, Result, Samples, Weights};

/// Weights that are not negative, add up to one, and stay near equal until the holdout shows
/// good reason. There is no intercept.
///
/// Members' predictions are much alike, so free weights fitted to a few sites are mostly noise.
#[derive(Debug, Clone, PartialEq)]
pub struct ShrunkAverage {
    spread: f64,
    /// What the weights stay near, in proportion, if not equal.
    prior: Option<Vec<f64>>,
}

impl Default for ShrunkAverage {
    /// `spread` is 0.15.
    fn default() -> Self {
        Self::new(0.15)
    }
}

impl ShrunkAverage {
    /// `spread` is the prior standard deviation of a weight; zero gives the plain average.
    pub fn new(spread: f64) -> Self {
        Self { spread, prior: None }
    }

    pub(super) fn near(self, prior: Vec<f64>) -> Self {
        Self { prior: Some(prior), ..self }
    }
}

impl Combiner for ShrunkAverage {
    fn weights(&self, holdout: Samples<'_>) -> Result<Weights> {
        require_within("spread", self.spread, 0.0..=100.0, "")?;
        let members = holdout.width();
        let prior = self.prior.clone().map_or_else(|| Array1::ones(members), Array1::from);
        require_one_each("prior weights", prior.len(), members)?;
        let prior = &prior / prior.sum();
        let mut weights = prior.clone();
        let errors = &holdout.x() - &holdout.y().insert_axis(Axis(1));
        let of_average = errors.dot(&weights);
        let worth = Array1::from(row_weights(&of_average.to_vec(), &Groups::of(holdout)));
        let variance = of_average.pow2().dot(&worth) / worth.sum();
        if variance == 0.0 || self.spread == 0.0 {
            return Ok(Weights::new(weights.to_vec(), 0.0));
        }
        // As the weights add up to one, a penalty on their squares, each over its prior share,
        // pulls them toward those shares.
        let weighted = &errors * &worth.insert_axis(Axis(1));
        let mut cost = product(weighted.t(), errors.view()) / variance;
        cost.diag_mut().scaled_add(self.spread.powi(-2) / members as f64, &prior.recip());
        // Each step moves the best amount of weight from one member to another.
        for _ in 0..100 {
            let mut largest_move = 0.0;
            for (from, to) in (0..members).flat_map(|from| (0..from).map(move |to| (from, to))) {
                let slope = cost.row(from).dot(&weights) - cost.row(to).dot(&weights);
                let curvature = cost[[from, from]] + cost[[to, to]] - 2.0 * cost[[from, to]];
                let moved = (slope / curvature).min(weights[from]).max(-weights[to]);
                weights[from] -= moved;
                weights[to] += moved;
                largest_move = moved.abs().max(largest_move);
            }
            if largest_move < 1e-9 {
                break;
            }
        }
        Ok(Weights::new(weights.to_vec(), 0.0))
    }
}
