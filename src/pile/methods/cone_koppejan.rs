//! Koppejan's average of the cone resistance around a toe, which feels a weak bed.

use super::cone_log::{ConeLog, Slice};
use crate::soil::DEPTH_TOLERANCE;

/// The failure zone ends between these many widths below the toe.
const BELOW: (f64, f64) = (0.7, 4.0);

/// It starts this many widths above the toe.
const ABOVE: f64 = 8.0;

/// Lehane et al. (2020): in variable strata, qp is this many times Koppejan's average.
const TO_PLAIN_MEAN: f64 = 1.2;

/// Slices are joined into about this many to a width, so that a wide pile costs no more.
const SPANS_PER_WIDTH: f64 = 30.0;

/// A few slices. It keeps their least resistance, so that no thin bed is averaged away.
#[derive(Debug, Clone, Copy)]
struct JoinedSlices {
    top: f64,
    bottom: f64,
    mean: f64,
    least: f64,
}

/// The average for one pile, at any toe depth.
#[derive(Debug)]
pub(super) struct Koppejan {
    width: f64,
    surface: f64,
    spans: Vec<JoinedSlices>,
}

impl Koppejan {
    /// `q` gives the resistance that the method averages.
    pub(super) fn new(log: &ConeLog, width: f64, q: impl Fn(&Slice) -> f64) -> Self {
        let mut spans: Vec<JoinedSlices> = Vec::new();
        for (slice, length) in log.between(0.0, f64::INFINITY) {
            let (bottom, q) = (slice.bottom, q(slice));
            match spans.last_mut() {
                Some(span) if bottom - span.top <= width / SPANS_PER_WIDTH => {
                    span.mean += (q - span.mean) * length / (bottom - span.top);
                    (span.bottom, span.least) = (bottom, span.least.min(q));
                }
                _ => spans.push(JoinedSlices { top: bottom - length, bottom, mean: q, least: q }),
            }
        }
        Self { width, surface: log.surface(), spans }
    }

    /// The cone resistance to design a toe with: a method's `mean`, or less if a weak bed is near
    /// or the toe is too shallow for the whole failure zone to form above it.
    pub(super) fn for_design(&self, log: &ConeLog, toe: f64, mean: f64) -> f64 {
        let embedded = ((toe - self.surface) / (ABOVE * self.width)).clamp(0.0, 1.0);
        (embedded * mean).min(TO_PLAIN_MEAN * self.average(log, toe))
    }

    /// Each span between two depths, with its length there.
    fn between(
        &self,
        top: f64,
        bottom: f64,
    ) -> impl DoubleEndedIterator<Item = (&JoinedSlices, f64)> {
        let rest =
            &self.spans[self.spans.partition_point(|it| it.bottom <= top + DEPTH_TOLERANCE)..];
        let within = &rest[..rest.partition_point(|it| it.top < bottom - DEPTH_TOLERANCE)];
        within.iter().map(move |span| (span, span.bottom.min(bottom) - span.top.max(top)))
    }

    /// The least of ((A + B)/2 + C)/2 over every end of the zone, kPa.
    ///
    /// A is the mean from the toe down to that end. B is the mean of the running minimum on the
    /// way back up to the toe, and C that of the same minimum carried on above it. Ground above the
    /// toe that is untested or absent counts as zero; below it, the zone ends where the readings do.
    pub(super) fn average(&self, log: &ConeLog, toe: f64) -> f64 {
        // Upward from the toe: each new minimum, with the length over which it holds.
        let mut above: Vec<(f64, f64)> = Vec::with_capacity(64);
        for (span, length) in self.between(toe - ABOVE * self.width, toe).rev() {
            match above.last_mut() {
                Some((least, held)) if span.least >= *least => *held += length,
                _ => above.push((span.least, length)),
            }
        }
        // The length above the toe that the minimum from below governs, and the integral of the rest.
        let mut capped = 0.0;
        let mut uncapped: f64 = above.iter().map(|(least, held)| least * held).sum();
        let mut above = above.into_iter().peekable();

        // The running minimum seen from the zone's end, as steps from the toe down.
        let mut steps: Vec<(f64, f64)> = Vec::with_capacity(64);
        let (mut reach, mut sum_a, mut sum_b) = (0.0, 0.0, 0.0);
        let mut least_average = f64::INFINITY;
        let end = log.tested_to(toe, toe + BELOW.1 * self.width);
        let shortest = (toe + BELOW.0 * self.width).min(end);
        for (span, length) in self.between(toe, shortest).chain(self.between(shortest, end)) {
            (reach, sum_a) = (reach + length, sum_a + span.mean * length);
            let mut held = length;
            while let Some((higher, its_length)) = steps.pop_if(|step| step.0 >= span.least) {
                (sum_b, held) = (sum_b - higher * its_length, held + its_length);
            }
            sum_b += span.least * held;
            steps.push((span.least, held));

            let least = steps[0].0;
            while let Some((higher, its_length)) = above.next_if(|step| step.0 >= least) {
                (uncapped, capped) = (uncapped - higher * its_length, capped + its_length);
            }
            if toe + reach >= shortest - 2.0 * DEPTH_TOLERANCE {
                let c = (least * capped + uncapped) / (ABOVE * self.width);
                least_average = least_average.min(((sum_a + sum_b) / (2.0 * reach) + c) / 2.0);
            }
        }
        if least_average.is_finite() { least_average.max(0.0) } else { 0.0 }
    }
}
