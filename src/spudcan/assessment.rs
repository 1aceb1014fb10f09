//! Everything found for one spudcan.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::forecast::UpdatedForecast;
use super::outcome::{Finding, MethodOutcome};
use crate::Estimate;
use crate::note::{Detail, Note, NoteKind};

const NO_METHOD: NoteKind = NoteKind::warning("no-method", "no method applies: {reason}");
const LOW_LEARNED_PEAK: NoteKind = NoteKind::warning(
    "low-learned-peak",
    "the learned peak does not clear the preload by the margin",
);
const LEARNED_OUT_OF_RANGE: NoteKind = NoteKind::warning(
    "learned-peak-out-of-range",
    "the case lies outside the learned model's training data, so its peak has no interval",
);
const LIKELY: NoteKind = NoteKind::warning(
    "likely-punch-through",
    "the leg punches through on {chance} of plausible seabeds; safe allows {most}",
);

/// A leg that is more likely than this to punch through is not safe.
const GREATEST_SAFE_CHANCE: f64 = 0.1;

/// The judgement of one spudcan, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// On every seabed the preload is reached well within the known ground and the leg's length,
    /// and no method finds a hazard.
    Safe,
    /// No method applies, there is no preload, or it is never reached and no peak is passed.
    NotAssessed,
    /// No method predicts punch-through, but the case is not shown to be safe.
    Marginal,
    /// By some method a drop follows a peak at or below the preload.
    PunchThrough,
}

impl Verdict {
    /// Its name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Marginal => "marginal",
            Self::PunchThrough => "punch-through",
            Self::NotAssessed => "not assessed",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A learned estimate of the peak.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LearnedPeak {
    /// kPa.
    pub pressure: f64,
    /// The ends of its prediction interval, kPa; `None` if it is out of range, or the data are few.
    pub interval: Option<(f64, f64)>,
    /// Whether the case lies outside the model's training data.
    pub is_out_of_range: bool,
    /// [`Finding::LowPeak`] or [`Finding::Clear`]; `None` without a preload.
    pub finding: Option<Finding>,
}

/// Everything found for one spudcan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Assessment {
    /// The verdict.
    pub verdict: Verdict,
    /// Why.
    pub reason: Note,
    /// One for each seabed, and each method that covers it.
    pub outcomes: Vec<MethodOutcome>,
    /// The methods that cover no seabed, each with its reason.
    pub declined: Vec<(Cow<'static, str>, Note)>,
    /// The least and the greatest penetration under the preload, over the outcomes, m. The greatest
    /// is `None` if the leg does not stop within the known ground.
    pub penetration_range: (Option<f64>, Option<f64>),
    /// The length of leg that is left at the greatest penetration, m, if its reach is known.
    pub leg_reserve: Option<f64>,
    /// What the engineer should know.
    pub notes: Vec<Note>,
    /// A learned peak, if one was added.
    pub learned: Option<LearnedPeak>,
    /// The chance of punch-through, if it was added.
    pub probability: Option<f64>,
    /// The forecast in the light of a penetration record, if one was added.
    pub updated: Option<UpdatedForecast>,
    pub(super) governing: Option<usize>,
    /// The least peak that is safe, kPa.
    pub(super) safe_pressure: Option<f64>,
}

impl Assessment {
    /// The outcome that decides the verdict; for a safe leg, the one that goes deepest.
    pub fn governing(&self) -> Option<&MethodOutcome> {
        self.outcomes.get(self.governing?)
    }

    /// Adds a learned estimate of the peak, kPa. It can turn `Safe` into `Marginal`, and changes
    /// no other verdict.
    pub fn add_learned(&mut self, estimate: Estimate) {
        let is_low = self.safe_pressure.map(|least| estimate.value < least);
        if is_low == Some(true) {
            self.doubt(LOW_LEARNED_PEAK.note());
        }
        let is_out_of_range = estimate.in_range == Some(false);
        self.notes.extend(is_out_of_range.then(|| LEARNED_OUT_OF_RANGE.note()));
        let interval = estimate.lower.zip(estimate.upper).filter(|_| !is_out_of_range);
        let finding = is_low.map(|is_low| if is_low { Finding::LowPeak } else { Finding::Clear });
        self.learned =
            Some(LearnedPeak { pressure: estimate.value, interval, is_out_of_range, finding });
    }

    /// Adds the result of [`Assessor::probability`](super::Assessor::probability). Above 10% it
    /// turns `Safe` into `Marginal`.
    pub fn add_probability(&mut self, probability: f64) {
        self.probability = Some(probability);
        self.doubt_if_likely(probability);
    }

    /// Adds what a penetration record says. Like a probability, it never makes a verdict better.
    pub fn add_updated(&mut self, forecast: UpdatedForecast) {
        forecast.probability.into_iter().for_each(|chance| self.doubt_if_likely(chance));
        self.updated = Some(forecast);
    }

    fn doubt_if_likely(&mut self, chance: f64) {
        if chance > GREATEST_SAFE_CHANCE {
            let note = LIKELY.note().with("chance", Detail::Share((100.0 * chance).ceil() / 100.0));
            self.doubt(note.with("most", Detail::Share(GREATEST_SAFE_CHANCE)));
        }
    }

    /// Takes away a safe verdict.
    pub(super) fn doubt(&mut self, reason: Note) {
        if self.verdict == Verdict::Safe {
            (self.verdict, self.reason) = (Verdict::Marginal, reason);
        }
    }

    pub(super) fn new(verdict: Verdict, reason: Note) -> Self {
        Self {
            verdict,
            reason,
            outcomes: Vec::new(),
            declined: Vec::new(),
            penetration_range: (None, None),
            leg_reserve: None,
            notes: Vec::new(),
            learned: None,
            probability: None,
            updated: None,
            governing: None,
            safe_pressure: None,
        }
    }

    pub(super) fn without_methods(why: impl Into<Detail>) -> Self {
        Self::new(Verdict::NotAssessed, no_method(why))
    }
}

pub(super) fn no_method(why: impl Into<Detail>) -> Note {
    NO_METHOD.note().with("reason", why)
}
