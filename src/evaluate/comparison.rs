//! Comparing learners and classical methods on sites that they have not seen.

use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::Array1;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::score::{FEWEST_SITES, FEWEST_TESTS};
use super::{Score, coverage, findings};
use crate::error::require_level;
use crate::model::Observation;
use crate::multiview::{Fold, Observed, Recipe, Training};
use crate::note::{Detail, Note, NoteKind};
use crate::samples::require_one_each;
use crate::split::{Groups, Split};
use crate::{Error, Estimate, Predictor, Result};

const FOLDS: usize = 5;
/// Past this many rows a comparison of all learners leaves out those that would take minutes.
const MOST_ROWS_FOR_ALL: usize = 1_500;
const SLOW: [&str; 4] = ["svr-rbf", "svr-2", "svr-3", "multi-view"];

const SLOW_LEFT_OUT: NoteKind =
    NoteKind::info("slow-learners-left-out", "past {rows} rows, {learners} run only if named");
const LEARNER_FAILED: NoteKind =
    NoteKind::warning("learner-failed", "{learner} is left out: {cause}");
const BY_SITE: NoteKind =
    NoteKind::info("folds-by-site", "{records} records in {folds} folds by site ({sites} sites)");
const AT_RANDOM: NoteKind =
    NoteKind::info("folds-at-random", "{records} records in {folds} folds at random");
const NO_FACTOR: NoteKind = NoteKind::caution(
    "no-resistance-factor",
    "no resistance factor: one needs {tests} different tests that failed, at {sites} sites",
);
const LEAKAGE: NoteKind = NoteKind::info(
    "leakage",
    "the RMSE of {learner} on random folds, where sites leak, is {share} of that by site",
);
const ONE_TEST: NoteKind = NoteKind::info(
    "gain-from-one-test",
    "with one test at the site, the log RMSE of {learner} goes from {before} to {after} on the {tests} \
     tests that share a site",
);

/// The settings of a comparison in five folds by site.
#[derive(Debug, Clone, PartialEq)]
pub struct Comparison {
    learners: Vec<String>,
    level: f64,
    seed: u64,
    scales: Option<Vec<f64>>,
}

/// What a [`Comparison`] found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The number of records.
    pub records: usize,
    /// The level of the intervals whose coverage was measured.
    pub level: f64,
    /// The learners in the order asked for, then the classical methods. There is at least one.
    pub scores: Vec<Score>,
    /// For the first learner, each feature's share of the rise in error when it is shuffled,
    /// largest first.
    pub importance: Vec<(String, f64)>,
    /// How the records were split, and the findings.
    pub notes: Vec<Note>,
}

impl Default for Comparison {
    fn default() -> Self {
        Self { learners: Vec::new(), level: 0.9, seed: 0, scales: None }
    }
}

impl Comparison {
    /// Every learner, with 90% intervals and seed 0.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only these of [`Recipe::NAMES`], unless there are none. The first is also examined for what
    /// it leans on and where it errs.
    #[must_use]
    pub fn learners(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { learners: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// The level of the intervals whose coverage is measured.
    #[must_use]
    pub fn level(self, level: f64) -> Self {
        Self { level, ..self }
    }

    /// The seed of the folds and the learners.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Scores each record's target times its factor: in another unit, or as a load for a pressure.
    #[must_use]
    pub fn scaled(self, factors: Vec<f64>) -> Self {
        Self { scales: Some(factors), ..self }
    }

    /// Runs the comparison. `progress` gets the number of learners done and their total.
    ///
    /// # Errors
    /// If a setting is invalid, the records are too few to split, or no learner can be fitted.
    pub fn run<C: Clone + Sync>(
        &self,
        training: &Training<C>,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Evaluation> {
        require_level(self.level)?;
        let (rows, mut notes) = (training.rows(), Vec::new());
        let scales = self.scales.clone().unwrap_or_else(|| vec![1.0; rows.y.len()]);
        require_one_each("factors", scales.len(), rows.y.len())?;
        let measured = rows.y.iter().zip(&scales).map(|(it, scale)| it.map(|value| value * scale));
        let scorer = Scorer { rows, measured: measured.collect(), scales };
        let recipes = self.recipes(rows.y.len(), &mut notes)?;
        let splits = folds(rows, self.seed)?;
        let at_random = Groups::single_rows(rows.y.len()).folds(FOLDS, self.seed)?;
        let how = if rows.are_sites {
            BY_SITE.note().with("sites", rows.groups.count())
        } else {
            AT_RANDOM.note()
        };
        notes.push(how.with("records", rows.y.len()).with("folds", splits.len()));

        let done = AtomicUsize::new(0);
        let score = |(name, recipe): &(&str, Recipe)| {
            let score_in = |splits: &[Split], by_site: bool| -> Result<_> {
                let folds = training.cross_fit(recipe, splits, by_site)?;
                let estimates = held_out(&folds, splits, self.level)?;
                Ok((scorer.of_learner(name, &estimates)?, estimates, folds))
            };
            let (by_site, leaky) = rayon::join(
                || score_in(&splits, true),
                || {
                    rows.are_sites
                        .then(|| Some(score_in(&at_random, false).ok()?.0.metrics))
                        .flatten()
                },
            );
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, recipes.len());
            by_site.map(|(score, estimates, folds)| {
                (Score { at_random: leaky, ..score }, estimates, folds)
            })
        };
        let outcomes: Vec<_> = recipes.par_iter().with_max_len(1).map(score).collect();

        let (mut scores, mut importance, mut failure) = (Vec::new(), Vec::new(), None);
        for ((name, _), outcome) in recipes.iter().zip(outcomes) {
            match outcome {
                Ok((score, estimates, folds)) if scores.is_empty() => {
                    importance = findings::importance(&folds, self.seed)?;
                    notes.extend(remarks(&score));
                    notes.extend(findings::leading(name, &importance));
                    notes.extend(findings::overprediction(
                        name,
                        rows,
                        &training.features(),
                        &estimates,
                    )?);
                    scores.push(score);
                }
                Ok((score, ..)) => scores.push(score),
                Err(error) => {
                    notes.push(
                        LEARNER_FAILED
                            .note()
                            .with("learner", *name)
                            .with("cause", error.to_string()),
                    );
                    failure.get_or_insert(error);
                }
            }
        }
        if let Some(error) = failure.filter(|_| scores.is_empty()) {
            return Err(error);
        }
        for (name, predicted) in training.classical() {
            scores.extend(scorer.of_values(name, predicted)?);
        }
        notes.extend(findings::repeats(rows, training.dataset().ids()));
        Ok(Evaluation { records: rows.y.len(), level: self.level, scores, importance, notes })
    }

    fn recipes(&self, rows: usize, notes: &mut Vec<Note>) -> Result<Vec<(&str, Recipe)>> {
        let mut names: Vec<&str> = self.learners.iter().map(String::as_str).collect();
        if names.is_empty() {
            names.extend(
                Recipe::NAMES.iter().filter(|it| rows <= MOST_ROWS_FOR_ALL || !SLOW.contains(it)),
            );
            let left_out = SLOW_LEFT_OUT.note().with("rows", MOST_ROWS_FOR_ALL);
            notes.extend(
                (rows > MOST_ROWS_FOR_ALL).then(|| left_out.with("learners", SLOW.join(", "))),
            );
        }
        let recipe = |name| {
            let recipe = Recipe::named(name, self.seed)?;
            if !self.learners.is_empty() {
                recipe.require_room_for(rows)?;
            }
            Ok((name, recipe))
        };
        names.into_iter().map(recipe).collect()
    }
}

/// Five folds by site, or by row where stand-in sites would leave too little to learn from.
pub(crate) fn folds(rows: &Observed, seed: u64) -> Result<Vec<Split>> {
    let is_usable = |splits: &Vec<Split>| splits.iter().all(|split| split.train.len() > 1);
    let by_row =
        || Groups::single_rows(rows.y.len()).folds(FOLDS, seed).ok().filter(|_| !rows.are_sites);
    (Some(rows.groups.folds(FOLDS, seed)?).filter(is_usable))
        .or_else(|| by_row().filter(is_usable))
        .ok_or_else(|| {
            Error::Declined("has too few rows to leave a site out and learn from the rest".into())
        })
}

/// Each record's estimate from the fold that did not see it.
pub(crate) fn held_out(folds: &[Fold], splits: &[Split], level: f64) -> Result<Vec<Estimate>> {
    let mut estimates = Vec::new();
    for (fold, split) in folds.iter().zip(splits) {
        let of_fold =
            fold.ensemble.estimate(fold.test.x.view(), level).map_err(|error| match error {
                Error::Item { cause, .. } => *cause,
                error => error,
            })?;
        estimates.extend(split.test.iter().zip(of_fold));
    }
    estimates.sort_by_key(|(record, _)| **record);
    Ok(estimates.into_iter().map(|(_, estimate)| estimate).collect())
}

/// The records, with their targets as they are reported.
struct Scorer<'a> {
    rows: &'a Observed,
    measured: Vec<Observation>,
    scales: Vec<f64>,
}

impl Scorer<'_> {
    fn of_values(&self, name: &str, predicted: &[Option<f64>]) -> Result<Option<Score>> {
        let scaled =
            predicted.iter().zip(&self.scales).map(|(value, scale)| Some((*value)? * scale));
        Score::new(
            name,
            &self.measured,
            &scaled.collect::<Vec<_>>(),
            &self.rows.groups,
            self.rows.are_sites,
        )
    }

    fn of_learner(&self, name: &str, estimates: &[Estimate]) -> Result<Score> {
        let values: Vec<_> = estimates.iter().map(|estimate| Some(estimate.value)).collect();
        let score = self
            .of_values(name, &values)?
            .ok_or_else(|| Error::Declined("no test failed".into()))?;
        let failed = self.rows.y.iter().zip(estimates).filter(|(it, _)| !it.is_lower_bound());
        let (measured, estimates): (Vec<f64>, Vec<Estimate>) =
            failed.map(|(it, estimate)| (it.value(), estimate.clone())).unzip();
        Ok(Score { coverage: coverage(Array1::from(measured).view(), &estimates)?, ..score })
    }
}

fn remarks(score: &Score) -> Vec<Note> {
    let no_factor = (score.reliability.is_some() && score.resistance_factors.is_none())
        .then(|| NO_FACTOR.note().with("tests", FEWEST_TESTS).with("sites", FEWEST_SITES));
    let leakage = score.at_random.filter(|_| score.metrics.rmse > 0.0).map(|leaky| {
        let note = LEAKAGE.note().with("learner", &score.name);
        note.with("share", Detail::Share(leaky.rmse / score.metrics.rmse))
    });
    let one_test = score.one_test.map(|gain| {
        let note = ONE_TEST.note().with("learner", &score.name).with("tests", gain.tests);
        note.with("before", Detail::Number(gain.before)).with("after", Detail::Number(gain.after))
    });
    [no_factor, one_test, leakage].into_iter().flatten().collect()
}
