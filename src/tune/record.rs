//! A trial that has ended.

use std::sync::Arc;

use super::space::{Coordinates, Point};

/// A density or a median of more trials than this is no better, and makes a search quadratic.
const MOST_COMPARED: usize = 250;

/// How a trial ended.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum TrialOutcome {
    /// It ran to its end, with this score.
    Complete(f64),
    /// It was stopped behind the others, at this score.
    Pruned(f64),
    /// It gave no score, for this reason.
    Failed(String),
}

impl TrialOutcome {
    /// The score of a complete or pruned trial.
    pub fn score(&self) -> Option<f64> {
        match *self {
            Self::Complete(score) | Self::Pruned(score) => Some(score),
            Self::Failed(_) => None,
        }
    }

    pub(super) fn final_score(&self) -> Option<f64> {
        self.score().filter(|_| matches!(self, Self::Complete(_)))
    }
}

/// A trial that has ended.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The values tried.
    pub point: Point,
    /// How it ended.
    pub outcome: TrialOutcome,
    /// The steps and scores that it reported on the way.
    pub reports: Vec<(usize, f64)>,
    /// Its score on test rows that chose nothing, where the objective has such rows.
    pub(crate) test_score: Option<f64>,
    pub(super) coordinates: Coordinates,
}

/// Trials spread evenly over `history`, with their numbers: all of a short one.
pub(super) fn thinned(history: &[Arc<Record>]) -> impl Iterator<Item = (usize, &Record)> {
    let count = history.len().min(MOST_COMPARED);
    (0..count).map(move |place| place * history.len() / count).map(|at| (at, &*history[at]))
}
