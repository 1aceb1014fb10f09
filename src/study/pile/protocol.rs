//! Running the searches.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use ndarray::Array2;
use rayon::prelude::*;

use super::database::Database;
use super::findings::{Findings, Selection};
use super::partition::{FULL_SIZE, Partition, SIZES};
use super::repeat::{COMPARISON_SET, Repeat, Searched};
use crate::error::require_within;
use crate::pile::FeatureSet;
use crate::split::Groups;
use crate::tune::{Family, Progress, Search, TuningObjective, VALIDATION_SHARE};
use crate::{Error, Result, Samples};

const MOST_REPEATS: f64 = 100.0;

/// Settings of the study.
#[derive(Debug, Clone, PartialEq)]
pub struct Study {
    trials: usize,
    selection: Selection,
    seed: u64,
    repeats: usize,
    journals: Option<PathBuf>,
}

impl Default for Study {
    fn default() -> Self {
        Self { trials: 500, selection: Selection::default(), seed: 0, repeats: 1, journals: None }
    }
}

impl Study {
    /// The paper's 500 trials for each search, selected on validation piles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Trials in each search. The first fifth are random, but at least 10 and at most 100.
    pub fn trials(self, trials: usize) -> Self {
        Self { trials, ..self }
    }

    /// Which rows choose the best trial.
    pub fn select_on(self, selection: Selection) -> Self {
        Self { selection, ..self }
    }

    /// Seeds the splits and the searches.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Goes through the protocol from 1 to 100 times, each with the next seed: a new split of the
    /// same piles, and new searches. The default is once, as in the paper.
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }

    /// Keeps a journal for each search in this folder, and resumes from those it finds.
    pub fn journals(self, folder: impl Into<PathBuf>) -> Self {
        Self { journals: Some(folder.into()), ..self }
    }

    /// Runs 36 searches of networks, one of SVR and one of boosting for each seed. `progress` is
    /// given the trials done and the trials in all.
    ///
    /// # Errors
    /// If a setting is out of range, a journal cannot be used, or every trial of a search fails.
    pub fn run(
        &self,
        database: &Database,
        progress: impl FnMut(usize, usize) + Send,
    ) -> Result<Findings> {
        require_within("repeats", self.repeats as f64, 1.0..=MOST_REPEATS, "")?;
        if let Some(folder) = &self.journals {
            std::fs::create_dir_all(folder).map_err(|cause| Error::io(folder, cause))?;
        }
        let mut tasks = Vec::new();
        for (set, x) in &database.features {
            tasks.extend(SIZES.map(|thirds| Task { family: Family::Mlp, set: *set, x, thirds }));
            let others =
                [Family::Svr, Family::Boosting].into_iter().filter(|_| *set == COMPARISON_SET);
            tasks.extend(others.map(|family| Task { family, set: *set, x, thirds: FULL_SIZE }));
        }
        let searches = self.repeats * tasks.len();
        let tally = Mutex::new((vec![0; searches], progress));
        let database = Arc::new(database.clone());
        let repeat = |number: usize| {
            let seed = self.seed.wrapping_add(number as u64);
            let partition = Partition::new(database.cases.len(), seed);
            let search = |(index, task): (usize, &Task<'_>)| {
                self.search(task, &database, &partition, seed, |now: Progress| {
                    let (done, progress) =
                        &mut *tally.lock().unwrap_or_else(PoisonError::into_inner);
                    done[number * tasks.len() + index] = now.done.min(self.trials);
                    progress(done.iter().sum(), self.trials * searches);
                })
            };
            let searches = tasks.par_iter().enumerate().map(search).collect::<Result<_>>()?;
            Ok(Repeat { seed, database: Arc::clone(&database), partition, searches })
        };
        let repeats = (0..self.repeats).map(repeat).collect::<Result<_>>()?;
        Ok(Findings { selection: self.selection, repeats })
    }

    fn search(
        &self,
        &Task { family, set, x, thirds }: &Task<'_>,
        database: &Database,
        partition: &Partition,
        seed: u64,
        progress: impl FnMut(Progress) + Send,
    ) -> Result<Searched> {
        let all =
            Samples::new(x.view(), database.capacities.view())?.with_sites(&database.sites)?;
        let training = all.select(partition.at_size(thirds).0);
        let (fitting, choosing) = match self.selection {
            Selection::Test => (training, all.select(&partition.test)),
            Selection::Validation => {
                let split = Groups::of(training.samples()).holdout(VALIDATION_SHARE, seed)?;
                (training.samples().select(&split.train), training.samples().select(&split.test))
            }
        };
        let mut search =
            Search::new(self.trials).random_trials((self.trials / 5).clamp(10, 100)).seed(seed);
        if let Some(folder) = &self.journals {
            let repeat = if seed == self.seed { String::new() } else { format!("-seed-{seed}") };
            let name =
                format!("{}-set-{:02}-size-{thirds}{repeat}.jsonl", family.name(), set.number());
            search = search.journal(folder.join(name));
        }
        let test = all.select(&partition.test);
        let contest =
            TuningObjective::new(fitting.samples(), choosing.samples())?.scoring_on(test.samples());
        let tuned = contest.run(family, &search, progress)?;
        let summary = &tuned.summary;
        Ok(Searched {
            family,
            set,
            thirds,
            // Training is repeatable, so the winner is rebuilt and no weights need keeping.
            predicted: contest.predict(
                &tuned.learner,
                all.x(),
                |_, _| ControlFlow::Continue(()),
            )?,
            test_scores: summary.trials().iter().filter_map(|trial| trial.test_score).collect(),
            trials: summary.trials().len(),
            selection_score: summary.best_score(),
            best: summary.best().point.clone(),
            pruned: summary.pruned(),
            failed: summary.failed(),
        })
    }
}

/// One search to run.
struct Task<'a> {
    family: Family,
    set: FeatureSet,
    x: &'a Array2<f64>,
    thirds: usize,
}
