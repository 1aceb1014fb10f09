//! Curves fitted to the later half of a test, and the loads at which they end.

use serde::{Deserialize, Serialize};

/// A straight line through fewer readings says nothing of its fit.
const FEWEST_READINGS: usize = 3;

/// A load that a fitted curve reaches. It was not measured, and never stands in for a capacity
/// that the test did not reach.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Extrapolation {
    /// kN.
    pub load: f64,
    /// The settlement at that load, m; `None` for an asymptote.
    pub settlement: Option<f64>,
    /// How many readings were fitted.
    pub readings: usize,
    /// The settlements of the first and the last of them, m.
    pub fitted: [f64; 2],
}

/// Chin-Kondner: w/Q = c1 w + c2, whose asymptote is 1/c1. `curve` holds loads and settlements.
pub(super) fn chin(curve: &[(f64, f64)]) -> Option<Extrapolation> {
    fit(curve, |load, settlement| settlement / load, |c1, _| (1.0 / c1, None))
}

/// Brinch Hansen's 80% criterion: √w/Q = c1 w + c2, whose peak is 1/(2 √(c1 c2)), at w = c2/c1.
pub(super) fn hansen(curve: &[(f64, f64)]) -> Option<Extrapolation> {
    let peak = |c1: f64, c2: f64| (0.5 / (c1 * c2).sqrt(), Some(c2 / c1));
    fit(curve, |load, settlement| settlement.sqrt() / load, peak)
}

/// Least squares of `ordinate` on settlement. Both coefficients must be above zero.
fn fit(
    curve: &[(f64, f64)],
    ordinate: impl Fn(f64, f64) -> f64,
    end: impl Fn(f64, f64) -> (f64, Option<f64>),
) -> Option<Extrapolation> {
    let loaded = curve.iter().filter(|(load, settlement)| *load > 0.0 && *settlement > 0.0);
    let points: Vec<_> = loaded.map(|&(load, w)| (w, ordinate(load, w))).collect();
    let later = &points[points.len() / 2..];
    if later.len() < FEWEST_READINGS {
        return None;
    }
    let mean =
        |of: &dyn Fn(&(f64, f64)) -> f64| later.iter().map(of).sum::<f64>() / later.len() as f64;
    let (x, y) = (mean(&|point| point.0), mean(&|point| point.1));
    let c1 = mean(&|point| (point.0 - x) * (point.1 - y)) / mean(&|point| (point.0 - x).powi(2));
    let c2 = y - c1 * x;
    // In a straight curve the slope is only rounding.
    (c1 * x > 1e-6 * y && c2 > 0.0).then(|| {
        let ((load, settlement), fitted) = (end(c1, c2), [later[0].0, later[later.len() - 1].0]);
        Extrapolation { load, settlement, readings: later.len(), fitted }
    })
}
