//! Scatter that differs with the soil, the size or any other input.
//!
//! The logarithm of the scatter is linear in the standardised inputs. Each input is tried alone,
//! and the slopes are averaged by their evidence, with even odds that none matters. So a table
//! whose scatter is even keeps intervals of one width.

use ndarray::{Array1, ArrayView1, ArrayView2};

/// The prior standard deviation of a slope: one standard deviation of an input may well change
/// the scatter by a third.
const SLOPE_PRIOR: f64 = 0.3;
/// The variance of a normal error's size, over the square of its mean.
const NORMAL_DISPERSION: f64 = std::f64::consts::FRAC_PI_2 - 1.0;
/// Up to this many inputs can matter at once.
const ROUNDS: usize = 2;
/// No case's scatter is taken as less than this share of the typical, or more than its inverse.
const LEAST_SCALE: f64 = 0.25;

/// A case's scatter over the typical one.
pub(super) fn scale(slopes: &[f64], inputs: ArrayView1<'_, f64>) -> f64 {
    let logarithm: f64 = slopes.iter().zip(inputs).map(|(slope, input)| slope * input).sum();
    logarithm.max(LEAST_SCALE.ln()).min(-LEAST_SCALE.ln()).exp()
}

/// A slope for each column of `inputs`, from the sizes of errors and what each row is worth.
pub(super) fn slopes(inputs: ArrayView2<'_, f64>, sizes: &[f64], weights: &[f64]) -> Vec<f64> {
    let (mut slopes, weights) = (vec![0.0; inputs.ncols()], ArrayView1::from(weights));
    for _ in 0..ROUNDS {
        let left = |(row, size): (ArrayView1<'_, f64>, &f64)| size / scale(&slopes, row);
        let sizes: Array1<f64> = inputs.rows().into_iter().zip(sizes).map(left).collect();
        let mean = sizes.dot(&weights) / weights.sum();
        if mean <= 0.0 {
            break;
        }
        let sizes = sizes / mean;
        let dispersion = (&sizes - 1.0).pow2().dot(&weights) / weights.sum();
        let worth = &weights / dispersion.max(NORMAL_DISPERSION);
        let tried: Vec<_> =
            inputs.columns().into_iter().map(|it| alone(it, &sizes, &worth)).collect();
        let best = tried.iter().map(|(_, ln_evidence)| *ln_evidence).fold(0.0, f64::max);
        let odds = |ln_evidence: f64| (ln_evidence - best).exp() / tried.len() as f64;
        let total = (-best).exp() + tried.iter().map(|it| odds(it.1)).sum::<f64>();
        for (slope, &(own, ln_evidence)) in slopes.iter_mut().zip(&tried) {
            *slope += own * odds(ln_evidence) / total;
        }
    }
    slopes
}

/// The likeliest slope on one input, and the logarithm of its evidence against no slope.
fn alone(input: ArrayView1<'_, f64>, sizes: &Array1<f64>, worth: &Array1<f64>) -> (f64, f64) {
    const NEWTON_STEPS: usize = 4;
    let (total, precision) = (worth.sum(), SLOPE_PRIOR.powi(-2));
    let input = &input - input.dot(worth) / total;
    // The gamma quasi-likelihood with its constant profiled out, and its two derivatives.
    let at = |slope: f64| {
        let mut sums = [0.0; 3];
        for ((&input, size), worth) in input.iter().zip(sizes).zip(worth) {
            let term = worth * size * (-slope * input).exp();
            sums = [sums[0] + term, sums[1] + term * input, sums[2] + term * input * input];
        }
        let (mean, square) = (sums[1] / sums[0], sums[2] / sums[0]);
        let ln_posterior = -total * (sums[0] / total).ln() - 0.5 * precision * slope * slope;
        (ln_posterior, total * mean - precision * slope, total * (square - mean * mean) + precision)
    };
    let mut slope = 0.0;
    let mut here = at(slope);
    for _ in 0..NEWTON_STEPS {
        slope += (here.1 / here.2).clamp(-SLOPE_PRIOR, SLOPE_PRIOR);
        here = at(slope);
    }
    (slope, here.0 - 0.5 * (here.2 / precision).ln())
}
