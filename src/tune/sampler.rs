//! The choice of the next trial by a tree-structured Parzen estimator (TPE).
//!
//! The trials so far are split into the best few and the rest. Candidates are drawn near the best,
//! and the one where the best are densest relative to the rest is tried.
//!
//! With many parameters the trials are too sparse for their joint density, which then only returns
//! to the best trial. So some proposals recombine the best trials, one parameter at a time.

use std::sync::Arc;

use rand::Rng;

use super::parzen::Parzen;
use super::record::{Record, TrialOutcome, thinned};
use super::space::{Coordinates, Space};
use crate::random::Generator;

/// The best trials are a tenth of all, up to this many.
const MOST_BEST: usize = 25;
const CANDIDATES: usize = 24;
/// The share of proposals that recombine grows by this much with each parameter of the space.
const RECOMBINING_PER_PARAMETER: f64 = 1.0 / 30.0;
const MOST_RECOMBINING: f64 = 0.75;

/// With no history the choice is uniformly random.
pub(super) fn propose(
    space: &Space,
    history: &[Arc<Record>],
    random: &mut Generator,
) -> Coordinates {
    if history.is_empty() {
        return space.fill(|_, domain| domain.at_share(random.r#gen()));
    }
    let count = history.len().div_ceil(10).min(MOST_BEST);
    let leaders = leaders(history, count);
    let share = RECOMBINING_PER_PARAMETER * space.parameters.len() as f64;
    let recombines = random.gen_bool(share.min(MOST_RECOMBINING));
    // Weights grow with the place from the bottom, or else its square, and average one.
    let weight = |place: usize| place.pow(if recombines { 1 } else { 2 }) as f64;
    let mean = (1..=count).map(weight).sum::<f64>() / count as f64;
    let weights = (1..=count).rev().map(|place| weight(place) / mean);
    let best: Vec<_> = leaders.iter().map(|&at| &history[at].coordinates).zip(weights).collect();
    let rest = thinned(history).filter(|(at, _)| !leaders.contains(at));
    let rest: Vec<_> = rest.map(|(_, trial)| (&trial.coordinates, 1.0)).collect();
    let (best, rest) = (Parzen::new(space, &best), Parzen::new(space, &rest));
    let candidates = (0..CANDIDATES).map(|_| {
        let candidate = if recombines { best.draw_apart(random) } else { best.draw(random) };
        let log_density = |parzen: &Parzen<'_>| {
            let joint = if recombines { 0.0 } else { parzen.log_density(&candidate) };
            joint + parzen.log_density_apart(&candidate)
        };
        (log_density(&best) - log_density(&rest), candidate)
    });
    let mut candidates: Vec<(f64, Coordinates)> = candidates.collect();
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_new = |candidate: &Coordinates| history.iter().all(|it| it.coordinates != *candidate);
    let chosen = candidates.iter().rposition(|(_, candidate)| is_new(candidate));
    candidates.swap_remove(chosen.unwrap_or(CANDIDATES - 1)).1
}

/// The numbers of the `count` best trials, best first.
fn leaders(history: &[Arc<Record>], count: usize) -> Vec<usize> {
    let mut ranked: Vec<_> = history.iter().map(|trial| merit(trial)).zip(0..).collect();
    let best_first = |(a, first): &((usize, f64), usize), (b, second): &((usize, f64), usize)| {
        b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)).then(first.cmp(second))
    };
    ranked.select_nth_unstable_by(count - 1, best_first);
    ranked[..count].sort_by(best_first);
    ranked[..count].iter().map(|&(_, number)| number).collect()
}

/// Complete trials rank above pruned ones, and those by how far they came. Failures rank last,
/// which steers the search away from them.
fn merit(trial: &Record) -> (usize, f64) {
    match trial.outcome {
        TrialOutcome::Complete(score) => (usize::MAX, score),
        TrialOutcome::Pruned(score) => (trial.reports.len(), score),
        TrialOutcome::Failed(_) => (0, f64::NEG_INFINITY),
    }
}
