//! Searching and interpolating over depth.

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

/// The ordinate at `x` of the straight lines through `points`, which are in order of abscissa. It is
/// `None` before the first, and level after the last.
pub(super) fn interpolated<T>(points: &[T], x: f64, xy: impl Fn(&T) -> (f64, f64)) -> Option<f64> {
    let after = points.partition_point(|point| xy(point).0 <= x);
    let before = xy(&points[after.checked_sub(1)?]);
    Some(points.get(after).map_or(before.1, |after| on_line(before, xy(after), x)))
}

/// The ordinate at `x` of the straight line through two points.
pub(super) fn on_line((x1, y1): (f64, f64), (x2, y2): (f64, f64), x: f64) -> f64 {
    y1 + (y2 - y1) * (x - x1) / (x2 - x1)
}
