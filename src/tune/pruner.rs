//! The median rule.

use std::sync::Arc;

use statrs::statistics::{Data, Median};

use super::record::{Record, thinned};

/// A median of fewer trials says too little to stop one on.
const FEWEST_RIVALS: usize = 5;

/// Whether the best of `reports` is below the median score of the complete trials at `step`.
pub(super) fn falls_behind(history: &[Arc<Record>], step: usize, reports: &[(usize, f64)]) -> bool {
    let rivals: Vec<f64> =
        thinned(history).filter_map(|(_, trial)| score_at(trial, step)).collect();
    let best = reports.iter().map(|report| report.1).fold(f64::NEG_INFINITY, f64::max);
    rivals.len() >= FEWEST_RIVALS && best < Data::new(rivals).median()
}

/// A trial that ended before `step` counts with its final score. Leaving it out, as Optuna does,
/// would compare a slow trial with other slow trials alone.
fn score_at(trial: &Record, step: usize) -> Option<f64> {
    let last = trial.outcome.final_score()?;
    match trial.reports.iter().find(|report| report.0 >= step) {
        Some(&(reported, score)) => (reported == step).then_some(score),
        None => Some(last),
    }
}
