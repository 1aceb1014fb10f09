//! What one method finds on one seabed.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::case::Spudcan;
use super::curve::{Curve, FallGrade, LegRun, Peak};
use crate::note::{Detail, Note, NoteKind};

const DROP_BELOW_PRELOAD: NoteKind = NoteKind::warning(
    "drop-below-preload",
    "{method} peaks at {ratio} times the preload, then falls by {fall}, and {plunge}",
);
const PLUNGE: NoteKind = NoteKind::info("plunge", "the leg plunges {length}");
const ENDLESS_PLUNGE: NoteKind =
    NoteKind::info("endless-plunge", "the leg plunges more than {length}");
const DROP_WITHIN_MARGIN: NoteKind = NoteKind::warning(
    "drop-within-margin",
    "{method} peaks at {ratio} times the preload, then falls by {fall}; safe needs {margin} times",
);
const DIP: NoteKind = NoteKind::warning(
    "dip",
    "{method} peaks at {ratio} times the preload, then dips by {fall}, which is nearly a drop",
);
const RUN: NoteKind = NoteKind::warning(
    "leg-run",
    "by {method} the leg may run {length} from a depth of {depth}, at {ratio} times the preload",
);

/// A run matters from this share of the preload up. Under a lighter load the hull is still afloat.
const LIGHTEST_RUN: f64 = 1.0 / 3.0;
/// A run or a dip matters up to this many times the preload.
const HEAVIEST_RUN: f64 = 1.1;

/// What one curve means for a leg under its preload, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Finding {
    /// The preload is reached with none of the hazards below.
    Clear,
    /// The curve ends before the preload is reached, with none of them.
    NotReached,
    /// The curve is so flat, under a third to 1.1 times the preload, that the leg may run.
    LegRun,
    /// A fall that is just short of a drop follows a peak under 1.1 times the preload.
    Dip,
    /// A drop follows a peak that is above the preload, but not by the margin.
    LowPeak,
    /// A drop follows a peak at or below the preload.
    PunchThrough,
}

impl Finding {
    /// Its name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Clear => "clear",
            Self::NotReached => "not reached",
            Self::LegRun => "leg run",
            Self::Dip => "dip",
            Self::LowPeak => "low peak",
            Self::PunchThrough => "punch-through",
        }
    }
}

/// What one method finds on one seabed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MethodOutcome {
    /// The method's name.
    pub method: Cow<'static, str>,
    /// Which bound or reading of the ground it is for; empty if there is only one.
    pub seabed: String,
    /// `None` without a preload.
    pub finding: Option<Finding>,
    /// The peak that matters most: of the drops below the preload, or of all without one, that with
    /// the longest plunge; otherwise the lowest. If no drop or dip follows any, it is the greatest
    /// resistance in a sand that lies on clay. `None` means no peak.
    pub peak: Option<Peak>,
    /// The longest run under a load that matters.
    pub run: Option<LegRun>,
    /// The depth at which the preload is carried, m, if it is within the curve.
    pub penetration: Option<f64>,
    /// The depth at which the curve ends, m.
    pub curve_depth: f64,
    /// Whether it is the worst on its seabed.
    pub governs_seabed: bool,
    /// The curve, if it would be slow to find again.
    pub(super) kept_curve: Option<Box<Curve>>,
}

impl MethodOutcome {
    pub(super) fn of(method: &'static str, curve: &Curve, spudcan: &Spudcan, margin: f64) -> Self {
        let mut outcome = Self {
            method: method.into(),
            seabed: String::new(),
            finding: None,
            peak: curve.governing_peak(spudcan.preload()),
            run: None,
            penetration: curve.penetration,
            curve_depth: curve.depth(),
            governs_seabed: false,
            kept_curve: None,
        };
        let Some(preload) = spudcan.preload() else { return outcome };
        let lowest =
            |grade, times: f64| curve.lowest_peak(grade).filter(|it| it.load < times * preload);
        let loads = LIGHTEST_RUN * preload..=HEAVIEST_RUN * preload;
        outcome.run = curve.longest_run(loads, spudcan.diameter());
        let low_peak = lowest(FallGrade::Drop, margin);
        let (finding, peak) = match (low_peak, lowest(FallGrade::Dip, HEAVIEST_RUN.min(margin))) {
            (Some(peak), _) if peak.load <= preload => (Finding::PunchThrough, None),
            (Some(peak), _) => (Finding::LowPeak, Some(peak)),
            (None, Some(peak)) => (Finding::Dip, Some(peak)),
            (None, None) if outcome.run.is_some() => (Finding::LegRun, None),
            (None, None) if curve.penetration.is_none() => (Finding::NotReached, None),
            (None, None) => (Finding::Clear, None),
        };
        Self { finding: Some(finding), peak: peak.or(outcome.peak), ..outcome }
    }

    /// How far the leg would go in the hazard that was found, m; `None` if there is none, or if the
    /// leg does not stop within the curve.
    pub fn plunge(&self) -> Option<f64> {
        match self.finding {
            Some(Finding::LegRun) => self.run.map(|run| run.length),
            Some(Finding::Dip | Finding::LowPeak | Finding::PunchThrough) | None => {
                self.peak?.plunge()
            }
            Some(Finding::Clear | Finding::NotReached) => None,
        }
    }

    /// How far the leg plunges from the peak, or at least to the end of the curve, m.
    fn least_plunge(&self) -> Option<f64> {
        let peak = self.peak?;
        Some(peak.plunge().unwrap_or(self.curve_depth - peak.depth))
    }

    /// Orders outcomes of the same finding, from best to worst.
    pub(super) fn gravity(&self) -> f64 {
        match (self.finding, self.peak) {
            (Some(Finding::PunchThrough | Finding::LowPeak | Finding::Dip), Some(peak)) => {
                -peak.load
            }
            (Some(Finding::LegRun), _) => self.plunge().unwrap_or(0.0),
            _ => self.penetration.unwrap_or(self.curve_depth),
        }
    }

    /// Orders seabeds whose worst outcomes have the same finding. Of those that punch through, the
    /// worst takes the leg deepest, to the decimetre, and then plunges furthest.
    pub(super) fn gravity_of_seabed(&self) -> (f64, f64) {
        match self.least_plunge().filter(|_| self.finding == Some(Finding::PunchThrough)) {
            Some(plunge) => ((10.0 * self.penetration.unwrap_or(f64::INFINITY)).round(), plunge),
            None => (self.gravity(), 0.0),
        }
    }

    /// The hazard that was found, if any, in words.
    pub(super) fn hazard(&self, preload: f64, margin: f64) -> Option<Note> {
        let of_peak = |kind: &NoteKind| {
            let peak = self.peak?;
            let note = kind.note().with("ratio", share_of(preload, peak.load));
            Some(note.with("fall", Detail::Share(peak.fall)))
        };
        let note = match self.finding? {
            Finding::PunchThrough => {
                let plunge = if self.plunge().is_some() { PLUNGE } else { ENDLESS_PLUNGE };
                let plunge = plunge.note().with("length", Detail::Length(self.least_plunge()?));
                of_peak(&DROP_BELOW_PRELOAD)?.with("plunge", plunge)
            }
            Finding::LowPeak => {
                of_peak(&DROP_WITHIN_MARGIN)?.with("margin", Detail::Number(margin))
            }
            Finding::Dip => of_peak(&DIP)?,
            Finding::LegRun => {
                let LegRun { depth, load, length } = self.run?;
                let note = RUN.note().with("ratio", share_of(preload, load));
                note.with("depth", Detail::Length(depth)).with("length", Detail::Length(length))
            }
            Finding::Clear | Finding::NotReached => return None,
        };
        Some(note.with("method", Detail::Text(self.method.clone())))
    }
}

/// Rounded down, so that 1.499 is not shown as the margin that it misses.
pub(super) fn share_of(preload: f64, load: f64) -> Detail {
    Detail::Number((100.0 * load / preload).floor() / 100.0)
}
