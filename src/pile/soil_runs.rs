//! The runs of clay and of sand along a shaft, however finely they were logged.

use super::case::PileCase;
use super::segment::Segment;
use crate::soil::{DEPTH_TOLERANCE, Layer};

/// Neighbouring layers that are all undrained or all drained, and take a method's friction.
#[derive(Clone, Copy)]
pub(super) struct SoilRun {
    pub top: f64,
    pub bottom: f64,
    pub is_undrained: bool,
}

#[derive(Default)]
pub(super) struct SoilRuns {
    runs: Vec<SoilRun>,
    /// Depths, each with su summed from the top of the shaft down to it, kN/m.
    su_sums: Vec<(f64, f64)>,
}

impl SoilRuns {
    pub fn new(case: &PileCase) -> Self {
        let (top, bottom) = (case.shaft_top(), case.profile().depth() + DEPTH_TOLERANCE);
        let (mut runs, mut su_sums, mut sum) = (Vec::<SoilRun>::new(), vec![(top, 0.0)], 0.0);
        for segment in Segment::between(case, top, bottom) {
            let (top, bottom) = (segment.top(), segment.bottom());
            sum += summed_su(&segment);
            su_sums.push((bottom, sum));
            if own_friction(segment.layer()).is_some() {
                continue;
            }
            let is_undrained = segment.middle().is_undrained();
            match runs.last_mut() {
                Some(last) if (last.bottom, last.is_undrained) == (top, is_undrained) => {
                    last.bottom = bottom;
                }
                _ => runs.push(SoilRun { top, bottom, is_undrained }),
            }
        }
        Self { runs, su_sums }
    }

    /// Those that reach between two depths.
    pub fn between(&self, top: f64, bottom: f64) -> impl Iterator<Item = SoilRun> {
        let first = self.runs.partition_point(|run| run.bottom <= top);
        self.runs[first..].iter().copied().take_while(move |run| run.top < bottom)
    }

    /// su summed between two depths on the shaft, kN/m.
    pub fn summed_su(&self, case: &PileCase, top: f64, bottom: f64) -> f64 {
        let down_to = |depth: f64| {
            let above = self.su_sums.partition_point(|&(end, _)| end <= depth);
            let (end, sum) = self.su_sums[above.saturating_sub(1)];
            sum + Segment::between(case, end, depth).map(|it| summed_su(&it)).sum::<f64>()
        };
        down_to(bottom) - down_to(top)
    }
}

fn summed_su(segment: &Segment) -> f64 {
    if segment.middle().is_undrained() { segment.mean_su() * segment.length() } else { 0.0 }
}

/// The unit friction of a layer that states it or gives none, kPa.
pub(super) fn own_friction(layer: &Layer) -> Option<f64> {
    if layer.gives_friction() { layer.shaft_friction() } else { Some(0.0) }
}
