//! Running the trials: in parallel, with results that do not depend on the threads.
//!
//! Each trial has its own random stream, and learns from a prefix of the trials that depends on
//! its number alone. It starts when that prefix has ended, so no thread ever waits for another.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use rayon::ScopeFifo;

use super::journal::{Identity, Journal, Span};
use super::record::{Record, TrialOutcome};
use super::sampler::propose;
use super::space::Space;
use super::trial::{Progress, Summary, Trial};
use crate::error::require_at_most;
use crate::random::generator;
use crate::{Error, Result};

const MOST_TRIALS: usize = 20_000;

/// Settings of a search for the highest score.
#[derive(Debug, Clone, PartialEq)]
pub struct Search {
    trials: usize,
    random_trials: Option<usize>,
    pub(super) seed: u64,
    journal: Option<PathBuf>,
    subject: String,
}

impl Search {
    /// A search of 1 to 20,000 `trials`, those in its journal included.
    pub fn new(trials: usize) -> Self {
        Self { trials, random_trials: None, seed: 0, journal: None, subject: String::new() }
    }

    /// The number of first trials that are random and never pruned. Default: a tenth of the
    /// trials, held to 10..=100.
    pub fn random_trials(self, trials: usize) -> Self {
        Self { random_trials: Some(trials), ..self }
    }

    /// Seeds every choice.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Records each trial in this file, in Optuna's journal format, and resumes from it.
    pub fn journal(self, path: impl Into<PathBuf>) -> Self {
        Self { journal: Some(path.into()), ..self }
    }

    /// Names what the objective scores, such as a digest of its data. A journal with another
    /// subject, space or seed is refused.
    pub fn subject(self, subject: impl Into<String>) -> Self {
        Self { subject: subject.into(), ..self }
    }

    /// Maximises `objective` over `space` on rayon's threads. An error from the objective, or a
    /// score that is not finite, fails that trial alone.
    ///
    /// # Errors
    /// If the space or the number of trials is faulty, the journal cannot be used, or no trial
    /// completes.
    pub fn run(
        &self,
        space: &Space,
        objective: impl Fn(&mut Trial<'_>) -> Result<f64> + Sync,
        mut progress: impl FnMut(Progress) + Send,
    ) -> Result<Summary> {
        space.validate()?;
        if self.trials == 0 {
            return Err(Error::invalid("trials", "must be at least 1"));
        }
        require_at_most("trials", self.trials, MOST_TRIALS)?;
        let identity = Identity { space, seed: self.seed, subject: &self.subject };
        let opened =
            self.journal.as_deref().map(|path| Journal::open(path, identity)).transpose()?;
        let (journal, earlier) = opened.unzip();
        let earlier: Vec<Record> = earlier.unwrap_or_default();
        let resumed = earlier.len();
        let mut ledger = Ledger {
            total: self.trials.max(resumed),
            started: resumed,
            ended: Vec::new(),
            waiting: BTreeMap::new(),
            best: None,
            journal,
            fault: None,
            progress: &mut progress,
        };
        earlier.into_iter().for_each(|record| ledger.enter(record));
        ledger.announce();
        let run = Run { search: self, space, objective: &objective, ledger: Mutex::new(ledger) };
        rayon::in_place_scope_fifo(|scope| run.advance(scope, None));
        run.ledger.into_inner().unwrap_or_else(PoisonError::into_inner).summarise(resumed)
    }

    /// How many trials trial `number` learns from. It overlooks the latest few, so that they can
    /// run beside it; one more matters less as the history grows.
    fn horizon(&self, number: usize) -> usize {
        let random = self.random_trials.unwrap_or((self.trials / 10).clamp(10, 100));
        if number < random { 0 } else { number.saturating_sub((number / 20).clamp(1, 63)) }
    }
}

type Objective<'a> = dyn Fn(&mut Trial<'_>) -> Result<f64> + Sync + 'a;

struct Run<'a> {
    search: &'a Search,
    space: &'a Space,
    objective: &'a Objective<'a>,
    ledger: Mutex<Ledger<'a>>,
}

impl Run<'_> {
    /// Books the trial that has just ended, and starts those that now can.
    fn advance<'s>(&'s self, scope: &ScopeFifo<'s>, ended: Option<(usize, Record, Span)>) {
        let mut ledger = self.ledger.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((number, record, span)) = ended {
            ledger.book(number, record, span);
        }
        while ledger.has_room() {
            let number = ledger.started;
            let Some(history) = ledger.ended.get(..self.search.horizon(number)) else { break };
            let history = history.to_vec();
            ledger.started += 1;
            scope.spawn_fifo(move |scope| {
                let start = SystemTime::now();
                let record = self.attempt(number, &history);
                self.advance(scope, Some((number, record, [start, SystemTime::now()])));
            });
        }
    }

    fn attempt(&self, number: usize, history: &[Arc<Record>]) -> Record {
        let random = &mut generator(self.search.seed, number as u64);
        let coordinates = propose(self.space, history, random);
        let point = self.space.point(&coordinates);
        let mut trial =
            Trial { point, history, reports: Vec::new(), pruned: false, test_score: None };
        let outcome = match (self.objective)(&mut trial) {
            Err(error) => TrialOutcome::Failed(error.to_string()),
            Ok(score) if !score.is_finite() => {
                TrialOutcome::Failed(format!("the score was {score}"))
            }
            Ok(score) if trial.pruned => TrialOutcome::Pruned(score),
            Ok(score) => TrialOutcome::Complete(score),
        };
        let Trial { point, reports, test_score, .. } = trial;
        Record { point, outcome, reports, test_score, coordinates }
    }
}

/// The state that the threads share.
struct Ledger<'a> {
    total: usize,
    started: usize,
    /// Trials from the first on, without a gap.
    ended: Vec<Arc<Record>>,
    /// Trials that ended while an earlier one still ran.
    waiting: BTreeMap<usize, (Record, Span)>,
    best: Option<(usize, f64)>,
    journal: Option<Journal>,
    /// A failure to write the journal, which ends the search.
    fault: Option<Error>,
    progress: &'a mut (dyn FnMut(Progress) + Send),
}

impl Ledger<'_> {
    fn has_room(&self) -> bool {
        let running = self.started - self.ended.len() - self.waiting.len();
        self.fault.is_none() && self.started < self.total && running < rayon::current_num_threads()
    }

    fn book(&mut self, number: usize, record: Record, span: Span) {
        self.waiting.insert(number, (record, span));
        while let Some((record, span)) = self.waiting.remove(&self.ended.len()) {
            if let (Some(journal), None) = (&mut self.journal, &self.fault) {
                self.fault = journal.append(&record, span).err();
            }
            self.enter(record);
            self.announce();
        }
    }

    fn enter(&mut self, record: Record) {
        let beats_best = |score: &f64| self.best.is_none_or(|(_, best)| *score > best);
        if let Some(score) = record.outcome.final_score().filter(beats_best) {
            self.best = Some((self.ended.len(), score));
        }
        self.ended.push(Arc::new(record));
    }

    fn announce(&mut self) {
        let best = self.best.map(|(_, score)| score);
        (self.progress)(Progress { done: self.ended.len(), total: self.total, best });
    }

    fn summarise(self, resumed: usize) -> Result<Summary> {
        self.fault.map_or(Ok(()), Err)?;
        let trials: Vec<Record> = self.ended.into_iter().map(Arc::unwrap_or_clone).collect();
        match (self.best, &trials[0].outcome) {
            (Some(best), _) => Ok(Summary { trials, best, resumed }),
            (None, TrialOutcome::Failed(reason)) => {
                Err(Error::Numerical(format!("every trial failed; the first because {reason}")))
            }
            (None, _) => Err(Error::Numerical("no trial ran to its end".into())),
        }
    }
}
