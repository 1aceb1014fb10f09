//! Koppejan's average of the cone resistance around a toe, which feels a weak bed.

use super::cone_log::{ConeLog, Slice};

/// The failure zone ends between these many widths below the toe.
const BELOW: (f64, f64) = (0.7, 4.0);

/// It starts this many widths above the toe.
const ABOVE: f64 = 8.0;

/// Lehane et al. (2020): in variable strata, qp is this many times Koppejan's average.
const TO_PLAIN_MEAN: f64 = 1.2;

/// The cone resistance to design a toe with: a method's `mean`, or less if a weak bed is near or
/// the toe is too shallow for the whole failure zone to form above it.
pub(super) fn for_design(log: &ConeLog, toe: f64, width: f64, mean: f64, average: f64) -> f64 {
    let embedded = ((toe - log.surface()) / (ABOVE * width)).clamp(0.0, 1.0);
    (embedded * mean).min(TO_PLAIN_MEAN * average)
}

/// The least of ((A + B)/2 + C)/2 over every end of the zone, kPa.
///
/// A is the mean from the toe down to that end. B is the mean of the running minimum on the way
/// back up to the toe, and C that of the same minimum carried on above it. Ground above the toe
/// that is untested or absent counts as zero; below the toe, the zone ends where the readings do.
pub(super) fn average(log: &ConeLog, toe: f64, width: f64, q: impl Fn(&Slice) -> f64) -> f64 {
    // Upward from the toe: each new minimum, with the length over which it holds.
    let mut above: Vec<(f64, f64)> = Vec::new();
    for (slice, length) in log.between(toe - ABOVE * width, toe).rev() {
        match (q(slice), above.last_mut()) {
            (q, Some((least, held))) if q >= *least => *held += length,
            (q, _) => above.push((q, length)),
        }
    }
    let mut above = above.into_iter().peekable();
    // The part above the toe that the minimum from below governs, and the integral of the rest.
    let mut capped_length = 0.0;
    let mut uncapped: f64 = above.clone().map(|(least, held)| least * held).sum();

    // The running minimum seen from the zone's end, as steps from the toe down.
    let mut steps: Vec<(f64, f64)> = Vec::new();
    let (mut reach, mut sum_a, mut sum_b) = (0.0, 0.0, 0.0);
    let mut least_average = f64::INFINITY;
    let end = log.tested_to(toe, toe + BELOW.1 * width);
    let shortest = (toe + BELOW.0 * width).min(end);
    for (is_an_end, top, bottom) in [(false, toe, shortest), (true, shortest, end)] {
        let mut slices = log.between(top, bottom).peekable();
        while let Some((slice, length)) = slices.next() {
            let (q, mut held) = (q(slice), length);
            (reach, sum_a) = (reach + length, sum_a + q * length);
            while let Some((higher, its_length)) = steps.pop_if(|step| step.0 >= q) {
                (sum_b, held) = (sum_b - higher * its_length, held + its_length);
            }
            sum_b += q * held;
            steps.push((q, held));

            let least = steps[0].0;
            while let Some((higher, its_length)) = above.next_if(|step| step.0 >= least) {
                (uncapped, capped_length) =
                    (uncapped - higher * its_length, capped_length + its_length);
            }
            if is_an_end || slices.peek().is_none() {
                let c = (least * capped_length + uncapped) / (ABOVE * width);
                least_average = least_average.min(((sum_a + sum_b) / (2.0 * reach) + c) / 2.0);
            }
        }
    }
    if least_average.is_finite() { least_average.max(0.0) } else { 0.0 }
}
