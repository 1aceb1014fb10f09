//! The limit analysis, and the surrogate that learns it.

mod solver;
mod surrogate;

use geocapacity::spudcan::{ClayBed, StrengthProfile};

/// The diameter of every disc here, m.
const DIAMETER: f64 = 10.0;

/// From the thickness, su and gradient of each bed.
fn seabed(beds: &[(f64, f64, f64)]) -> StrengthProfile {
    let beds = beds.iter().map(|&(thickness, su, gradient)| ClayBed { thickness, su, gradient });
    StrengthProfile::new(beds).unwrap()
}

#[track_caller]
fn assert_within(found: f64, expected: f64, range: std::ops::RangeInclusive<f64>, case: &str) {
    let error = 100.0 * (found / expected - 1.0);
    assert!(range.contains(&error), "{case}: {found} is {error:+.2}% from {expected}");
}
