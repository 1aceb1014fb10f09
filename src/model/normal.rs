//! The normal and Student distributions, as errors and lower bounds need them.

use std::f64::consts::{SQRT_2, TAU};

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::Observation;

/// Past this many degrees of freedom, Student's t is the normal distribution to three digits.
const AS_GOOD_AS_NORMAL: f64 = 5_000.0;

/// The quantile of Student's t; with infinite `freedom`, that of the normal distribution.
pub(crate) fn quantile(probability: f64, freedom: f64) -> f64 {
    if freedom > AS_GOOD_AS_NORMAL {
        return Normal::standard().inverse_cdf(probability);
    }
    StudentsT::new(0.0, 1.0, freedom.max(1.0)).map_or(f64::MAX, |t| t.inverse_cdf(probability))
}

/// The logarithm of the chance that a standard normal value exceeds `bound`.
pub(crate) fn ln_chance_above(bound: f64) -> f64 {
    // Further out the chance underflows, and Mills' ratio is 1/bound.
    if bound > 30.0 {
        return ln_density(bound) - bound.ln();
    }
    (0.5 * libm::erfc(bound / SQRT_2)).ln()
}

fn ln_density(value: f64) -> f64 {
    -0.5 * (value * value + TAU.ln())
}

/// The mean of `value - mean` and of its square, for a value from a normal distribution of which
/// this is known.
pub(crate) fn moments(known: Observation, mean: f64, deviation: f64) -> (f64, f64) {
    let distance = known.value() - mean;
    let bound = distance / deviation;
    if !known.is_lower_bound() || bound > 30.0 {
        return (distance, distance * distance);
    }
    if deviation == 0.0 {
        return (0.0, 0.0);
    }
    let hazard = (ln_density(bound) - ln_chance_above(bound)).exp();
    (deviation * hazard, deviation * deviation * (1.0 + bound * hazard))
}

/// One value for [`fit`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Draw {
    pub(crate) known: Observation,
    /// Its standard deviation over the common one.
    pub(crate) scale: f64,
    pub(crate) weight: f64,
}

impl From<Observation> for Draw {
    fn from(known: Observation) -> Self {
        Self { known, scale: 1.0, weight: 1.0 }
    }
}

/// The likeliest mean, unless that is given, and standard deviation of values of which some are
/// lower bounds, by expectation and maximisation.
pub(crate) fn fit(draws: &[Draw], given_mean: Option<f64>) -> (f64, f64) {
    const MOST_STEPS: usize = 100;
    let total: f64 = draws.iter().map(|draw| draw.weight).sum();
    let precision: f64 = draws.iter().map(|draw| draw.weight / draw.scale.powi(2)).sum();
    let step = |mean: f64, deviation: f64, known: fn(Observation) -> Observation| {
        let (mut sum, mut squares) = (0.0, 0.0);
        for draw in draws {
            let (first, second) = moments(known(draw.known), mean, deviation * draw.scale);
            sum += first * draw.weight / draw.scale.powi(2);
            squares += second * draw.weight / draw.scale.powi(2);
        }
        let moved = if given_mean.is_some() { 0.0 } else { sum / precision };
        (mean + moved, ((squares - moved * sum).max(0.0) / total).sqrt())
    };
    let mut found = step(given_mean.unwrap_or(0.0), 0.0, |it| Observation::Exact(it.value()));
    for _ in 0..MOST_STEPS {
        let before = std::mem::replace(&mut found, (0.0, 0.0));
        found = step(before.0, before.1, |known| known);
        if (found.0 - before.0).hypot(found.1 - before.1) <= 1e-4 * found.1 {
            break;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The quantiles of a normal distribution, stopped at its median.
    #[test]
    fn half_the_values_stopped_early_still_give_the_distribution() {
        let known = |rank: u32| match quantile((f64::from(rank) + 0.5) / 1000.0, f64::INFINITY) {
            value if value < 0.0 => Observation::Exact(3.0 + 2.0 * value),
            _ => Observation::AtLeast(3.0),
        };
        let draws: Vec<Draw> = (0..1000).map(|rank| known(rank).into()).collect();
        let (mean, deviation) = fit(&draws, None);
        assert!((mean - 3.0).abs() < 0.01 && (deviation - 2.0).abs() < 0.01, "{mean} {deviation}");
    }
}
