//! A trial while it runs, and the progress and summary of a search.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::pruner::falls_behind;
use super::record::{Record, TrialOutcome};
use super::space::Point;

/// What an objective is given: the values to try, and a way to learn that it may give up.
#[derive(Debug)]
pub struct Trial<'a> {
    pub(super) point: Point,
    /// The trials to compare with; empty while trials are random.
    pub(super) history: &'a [Arc<Record>],
    pub(super) reports: Vec<(usize, f64)>,
    pub(super) pruned: bool,
    pub(super) test_score: Option<f64>,
}

impl Trial<'_> {
    /// The values to try.
    pub fn point(&self) -> &Point {
        &self.point
    }

    /// Reports the score so far at a `step` that rises from call to call. On `Break` the trial is
    /// pruned, and the objective should return that score at once.
    pub fn report(&mut self, step: usize, score: f64) -> ControlFlow<()> {
        if score.is_finite() {
            self.reports.push((step, score));
        }
        self.pruned |= falls_behind(self.history, step, &self.reports);
        if self.pruned { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Records the step at which the trial ended, if that is past its last report.
    pub(super) fn note_end(&mut self, step: usize, score: f64) {
        if score.is_finite() && step > self.reports.last().map_or(0, |report| report.0) {
            self.reports.push((step, score));
        }
    }
}

/// All the trials of a search, of which at least one is complete.
#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    pub(super) trials: Vec<Record>,
    pub(super) best: (usize, f64),
    pub(super) resumed: usize,
}

impl Summary {
    /// Every trial, in order.
    pub fn trials(&self) -> &[Record] {
        &self.trials
    }

    /// The complete trial with the highest score; the first of equals.
    pub fn best(&self) -> &Record {
        &self.trials[self.best.0]
    }

    /// The score of the [`best`](Self::best) trial.
    pub fn best_score(&self) -> f64 {
        self.best.1
    }

    /// The number of trials that were pruned.
    pub fn pruned(&self) -> usize {
        self.trials.iter().filter(|trial| matches!(trial.outcome, TrialOutcome::Pruned(_))).count()
    }

    /// The number of trials that failed.
    pub fn failed(&self) -> usize {
        self.trials.iter().filter(|trial| trial.outcome.score().is_none()).count()
    }

    /// The number of trials that came from the journal.
    pub fn resumed(&self) -> usize {
        self.resumed
    }
}

/// How far a search has come.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// Trials that have ended, those from the journal included.
    pub done: usize,
    /// Trials in all.
    pub total: usize,
    /// The best score of a complete trial so far.
    pub best: Option<f64>,
}
