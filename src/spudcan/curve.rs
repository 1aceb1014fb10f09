//! The load-penetration curve, and what a leg meets along it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::method::Mechanism;
use super::search::{interpolated, on_line};
use crate::note::Detail;

/// A change in resistance, by its size and by how far the leg goes meanwhile.
pub(super) struct Change {
    /// As a share of the load before it.
    pub(super) size: f64,
    /// In diameters.
    pub(super) length: f64,
}

/// The least fall that is a drop.
pub(super) const DROP: Change = Change { size: 0.05, length: 0.1 };
/// The least that is a dip. It is so much less that no change of 1% in the soil makes a drop of
/// what was not even a dip.
const DIP: Change = Change { size: 0.038, length: 0.08 };
/// A dip lasts until the resistance is this many times the peak.
pub(super) const CLEAR_OF_PEAK: f64 = 1.012;
/// A leg runs where the resistance gains less than `size` over `length`: a slow rise, or none.
const RUNS: [Change; 2] = [Change { size: 0.04, length: 0.25 }, Change { size: 0.01, length: 0.2 }];

/// One point of a [`Curve`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// Depth of the widest section, m. It is negative while only the cone is in the seabed.
    pub depth: f64,
    /// The leg load that the soil carries there, less the weight of any backfill, kN.
    pub load: f64,
    /// The pressure on the area in contact, without overburden, backfill or buoyancy, kPa.
    pub net_pressure: f64,
    /// What limits it.
    pub mechanism: Mechanism,
}

/// What follows a peak.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Recovery {
    /// The resistance does not fall.
    NoDrop,
    /// It falls, and is back at the peak at this depth, m.
    At(f64),
    /// It falls, and is still short of the peak at this depth, m, where the curve ends.
    Beyond(f64),
    /// It falls, and has stopped growing where the profile ends.
    Never,
}

impl Recovery {
    /// Its name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::NoDrop => "no drop",
            Self::At(_) => "recovers",
            Self::Beyond(_) => "not recovered in profile",
            Self::Never => "never recovers",
        }
    }
}

/// How grave the fall after a peak is, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FallGrade {
    /// There is none, or it is too small or too short to matter.
    Slight,
    /// It is just short of a drop.
    Dip,
    /// It is 5% or more, and the leg plunges a tenth of a diameter or more.
    Drop,
}

impl FallGrade {
    /// `plunge` is how far the resistance stays below the peak, and `stall` how far it stays below
    /// [`CLEAR_OF_PEAK`] times it, both in diameters.
    pub(super) fn of(fall: f64, plunge: f64, stall: f64) -> Self {
        if fall >= DROP.size && plunge >= DROP.length {
            Self::Drop
        } else if fall >= DIP.size && stall >= DIP.length {
            Self::Dip
        } else {
            Self::Slight
        }
    }
}

/// A peak of resistance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Peak {
    /// Depth of the widest section, m.
    pub depth: f64,
    /// Leg load, kN.
    pub load: f64,
    /// Leg load over the spudcan's area, kPa.
    pub pressure: f64,
    /// How far the resistance then falls, as a share of the peak.
    pub fall: f64,
    /// How grave that is.
    pub grade: FallGrade,
    /// Where it ends.
    pub recovery: Recovery,
}

impl Peak {
    /// How far the leg runs under the peak load, m; `None` if it does not stop within the curve.
    pub fn plunge(&self) -> Option<f64> {
        match self.recovery {
            Recovery::NoDrop => Some(0.0),
            Recovery::At(depth) => Some(depth - self.depth),
            Recovery::Beyond(_) | Recovery::Never => None,
        }
    }
}

/// A stretch over which a leg sinks a quarter of a diameter for under 4% more load, or a fifth for
/// under 1%.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LegRun {
    /// Where it starts, m.
    pub depth: f64,
    /// The leg load there, kN.
    pub load: f64,
    /// How far the leg sinks before it carries that much more, or the curve ends, m.
    pub length: f64,
}

/// Leg load against depth, by one method.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Curve {
    /// From the first touch of the tip down.
    pub points: Vec<CurvePoint>,
    /// Each load that is the highest so far and is followed by a fall of 1% or more, from the top
    /// down.
    pub peaks: Vec<Peak>,
    /// Where sand lies on clay, the method's peak in that sand, whether or not a drop follows.
    pub peak_in_sand: Option<Peak>,
    /// The first depth at which the soil carries the preload, m, if there is a preload and it does.
    pub penetration: Option<f64>,
    /// Intermediate values by their symbols, for a checker: at the peak, or without one at the
    /// final penetration.
    pub working: Vec<(Cow<'static, str>, Detail)>,
}

impl Curve {
    /// The depth at which it ends, m.
    pub fn depth(&self) -> f64 {
        self.points.last().map_or(0.0, |point| point.depth)
    }

    /// The leg load at `depth`, kN, on the straight line between two points; `None` off the curve.
    pub fn load_at(&self, depth: f64) -> Option<f64> {
        interpolated(&self.points, depth, |it| (it.depth, it.load))
            .filter(|_| depth <= self.depth())
    }

    /// The peak that matters most, of those that a dip or a drop follows: of the gravest below
    /// `preload`, or of all without one, that with the longest plunge; otherwise the lowest drop.
    /// Failing those, the peak in the sand.
    pub(super) fn governing_peak(&self, preload: Option<f64>) -> Option<Peak> {
        let graded = || self.peaks.iter().filter(|peak| peak.grade > FallGrade::Slight);
        let plunge = |peak: &Peak| peak.plunge().unwrap_or(f64::MAX);
        let passed = graded().filter(|peak| preload.is_none_or(|preload| peak.load <= preload));
        let gravest =
            passed.max_by(|a, b| a.grade.cmp(&b.grade).then(plunge(a).total_cmp(&plunge(b))));
        let lowest = || self.lowest_peak(FallGrade::Drop).or(self.lowest_peak(FallGrade::Dip));
        gravest.copied().or_else(lowest).or(self.peak_in_sand)
    }

    /// Each peak is higher than those above it, so the first of a grade is the lowest.
    pub(super) fn lowest_peak(&self, grade: FallGrade) -> Option<Peak> {
        self.peaks.iter().find(|peak| peak.grade == grade).copied()
    }

    /// The longest run that starts under one of `loads`.
    pub(super) fn longest_run(
        &self,
        loads: std::ops::RangeInclusive<f64>,
        diameter: f64,
    ) -> Option<LegRun> {
        let envelope = self.envelope();
        let starts =
            envelope.0.iter().filter(|(depth, load)| *depth >= 0.0 && loads.contains(load));
        let runs = starts.flat_map(|&(depth, load)| {
            let envelope = &envelope;
            RUNS.iter().filter_map(move |run| {
                let end = envelope.depth_at((1.0 + run.size) * load).unwrap_or(self.depth());
                let length = end - depth;
                (length >= run.length * diameter).then_some(LegRun { depth, load, length })
            })
        });
        runs.max_by(|a, b| a.length.total_cmp(&b.length))
    }

    pub(super) fn envelope(&self) -> Envelope {
        Envelope::of(&self.points)
    }
}

/// The greatest load carried down to each depth, which is the path of a leg under a rising load.
pub(super) struct Envelope(Vec<(f64, f64)>);

impl Envelope {
    pub(super) fn of(points: &[CurvePoint]) -> Self {
        let mut highest = 0.0_f64;
        let so_far = |point: &CurvePoint| {
            highest = highest.max(point.load);
            (point.depth, highest)
        };
        Self(points.iter().map(so_far).collect())
    }

    /// Zero above the first touch, and level below the end.
    pub(super) fn load_at(&self, depth: f64) -> f64 {
        interpolated(&self.0, depth, |&point| point).unwrap_or(0.0)
    }

    /// The first depth at which `load` is carried.
    pub(super) fn depth_at(&self, load: f64) -> Option<f64> {
        let below = self.0.partition_point(|&(_, carried)| carried < load);
        let &(bottom, greater) = self.0.get(below)?;
        let above = below.checked_sub(1).map(|above| self.0[above]);
        Some(above.map_or(bottom, |(top, lesser)| on_line((lesser, top), (greater, bottom), load)))
    }
}
