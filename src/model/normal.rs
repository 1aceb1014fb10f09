//! The normal and Student distributions, as errors and lower bounds need them.

use std::f64::consts::{SQRT_2, TAU};

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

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
