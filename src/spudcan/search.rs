//! Searches over depth.

/// Where a condition that holds at `bottom` starts to hold, by bisection, to a micrometre.
pub(super) fn first_depth_where(mut top: f64, mut bottom: f64, holds: impl Fn(f64) -> bool) -> f64 {
    while bottom - top > 1e-6 {
        let middle = (top + bottom) / 2.0;
        *(if holds(middle) { &mut bottom } else { &mut top }) = middle;
    }
    bottom
}

/// Where `value` is greatest between two depths, by golden-section search, to within `tolerance`.
pub(super) fn depth_of_greatest(
    mut top: f64,
    mut bottom: f64,
    tolerance: f64,
    value: impl Fn(f64) -> f64,
) -> f64 {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let trial = |depth| (depth, value(depth));
    let mut upper = trial(bottom - GOLDEN * (bottom - top));
    let mut lower = trial(top + GOLDEN * (bottom - top));
    while bottom - top > tolerance {
        if upper.1 > lower.1 {
            (bottom, lower) = (lower.0, upper);
            upper = trial(bottom - GOLDEN * (bottom - top));
        } else {
            (top, upper) = (upper.0, lower);
            lower = trial(top + GOLDEN * (bottom - top));
        }
    }
    if upper.1 > lower.1 { upper.0 } else { lower.0 }
}
