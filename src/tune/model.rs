//! From a dataset to a tuned model, and whether the search was worth it.

use ndarray::Array1;

use super::family::VALIDATION_SHARE;
use super::{Family, Progress, Search, Tuned};
use crate::evaluate::{Metrics, folds, held_out};
use crate::model::Model;
use crate::model::log_transform::LogTransform;
use crate::multiview::{Auto, Recipe, Training};
use crate::note::{Detail, Note, NoteKind};
use crate::{Error, Result, Samples};

/// A lead of less than this share of the error is within the luck of the folds.
const LEAST_LEAD: f64 = 0.02;

const TRIALS: NoteKind = NoteKind::info(
    "trials",
    "{trials} trials: {pruned} pruned, {failed} failed, {resumed} from the journal",
);
const BEST_SCORE: NoteKind = NoteKind::info(
    "best-trial",
    "best R² {score} on {rows} validation rows; being the best of many, it flatters the model",
);
const EARLIER_JOURNAL: NoteKind = NoteKind::caution(
    "journal-on-plain-values",
    "the journal scored its trials on the plain values of the unscreened records, and so did this \
     search; a new journal would score them as the model is fitted",
);
const AUTO_IS_BETTER: NoteKind = NoteKind::warning(
    "auto-beats-tuned",
    "auto is better: its {measure} on the same unseen sites is {auto}, and the tuned {family}'s is {tuned}",
);
const TUNED_IS_BETTER: NoteKind = NoteKind::info(
    "tuned-beats-auto",
    "the tuned {family} is better: its {measure} on the same unseen sites is {tuned}, and auto's is {auto}",
);
const NEITHER_IS_BETTER: NoteKind = NoteKind::info(
    "tuned-level-with-auto",
    "neither is clearly better: the {measure} on the same unseen sites is {tuned} for the tuned {family} \
     and {auto} for auto",
);
const NOT_COMPARED: NoteKind =
    NoteKind::warning("tuned-not-compared", "the winner could not be compared with auto: {cause}");

/// What [`Family::tune_model`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct TunedModel<C> {
    /// The search and its winner.
    pub tuned: Tuned,
    /// The winner, fitted on all the records.
    pub model: Model<C>,
    /// `None` if either could not be fitted in every fold.
    pub against_auto: Option<AgainstAuto>,
    /// How the search went, and which is better.
    pub notes: Vec<Note>,
}

/// Errors in the same five folds by site, on the records that did not choose the winner.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct AgainstAuto {
    /// Of the winner.
    pub tuned: Metrics,
    /// Of [`Auto`].
    pub auto: Metrics,
}

impl Family {
    /// As [`tune`](Self::tune), on the records as a [`Recipe`] gives them to a learner: in logarithms
    /// if the target is positive, with tests that did not fail as lower bounds.
    ///
    /// # Errors
    /// As [`tune`](Self::tune), or if the winner cannot be fitted on all the records.
    pub fn tune_model<C: Clone + Sync>(
        self,
        training: &Training<C>,
        search: &Search,
        mut progress: impl FnMut(Progress) + Send,
    ) -> Result<TunedModel<C>> {
        let rows = training.rows();
        let y = rows.completed(&rows.working(rows.is_positive())?, None)?;
        let logs = rows.is_positive().then(|| LogTransform::of(rows.x.view()).apply(rows.x.view()));
        let samples = Samples::new(logs.as_ref().unwrap_or(&rows.x).view(), y.view())?;
        let mut notes = Vec::new();
        let tuned =
            match self.tune(samples.with_sites(rows.groups.labels())?, search, &mut progress) {
                Err(refusal @ Error::File { .. }) => {
                    notes.push(EARLIER_JOURNAL.note());
                    self.resume_on_plain_values(training, search, progress).ok_or(refusal)?
                }
                outcome => outcome?,
            };
        let winner = Recipe::Single { learner: tuned.learner.clone(), seed: search.seed };
        let (model, against_auto) =
            (training.fit(&winner)?, against_auto(training, &winner, search.seed));

        let summary = &tuned.summary;
        let trials =
            TRIALS.note().with("trials", summary.trials().len()).with("pruned", summary.pruned());
        notes.push(trials.with("failed", summary.failed()).with("resumed", summary.resumed()));
        let best = BEST_SCORE.note().with("score", Detail::Number(summary.best_score()));
        notes.push(best.with("rows", tuned.validation_rows));
        notes.push(match &against_auto {
            Ok(errors) => errors.verdict().with("family", self.name()),
            Err(cause) => NOT_COMPARED.note().with("cause", cause.to_string()),
        });
        Ok(TunedModel { tuned, model, against_auto: against_auto.ok(), notes })
    }

    /// Version 0.1 searched on the tests that failed, as they were given, by site if the table
    /// named sites. Its journals hold a digest of those numbers, and any other is refused again.
    fn resume_on_plain_values<C: Clone + Sync>(
        self,
        training: &Training<C>,
        search: &Search,
        mut progress: impl FnMut(Progress) + Send,
    ) -> Option<Tuned> {
        let (records, x) = training.unscreened().ok()?;
        let y: Array1<f64> = records.observations().iter().map(|it| it.value()).collect();
        let (samples, sites) = (Samples::new(x.view(), y.view()).ok()?, records.site_groups());
        let by_site = sites.as_ref().and_then(|sites| samples.with_sites(sites.labels()).ok());
        by_site
            .into_iter()
            .chain([samples])
            .find_map(|it| self.tune(it, search, &mut progress).ok())
    }
}

fn against_auto<C: Clone + Sync>(
    training: &Training<C>,
    winner: &Recipe,
    seed: u64,
) -> Result<AgainstAuto> {
    let (rows, splits) = (training.rows(), folds(training.rows(), seed)?);
    let mut scored = rows.groups.holdout(VALIDATION_SHARE, seed)?.train;
    scored.retain(|&row| !rows.y[row].is_lower_bound());
    let measured: Array1<f64> = scored.iter().map(|&row| rows.y[row].value()).collect();
    let errors = |recipe: &Recipe| {
        let estimates = held_out(&training.cross_fit(recipe, &splits, true)?, &splits, 0.5)?;
        let predicted: Array1<f64> = scored.iter().map(|&row| estimates[row].value).collect();
        Metrics::new(measured.view(), predicted.view())
    };
    Ok(AgainstAuto { tuned: errors(winner)?, auto: errors(&Recipe::Auto(Auto::new().seed(seed)))? })
}

impl AgainstAuto {
    fn verdict(&self) -> Note {
        let (measure, tuned, auto) = match self.tuned.ratios.zip(self.auto.ratios) {
            Some((tuned, auto)) => ("log RMSE", tuned.log_rmse, auto.log_rmse),
            None => ("RMSE", self.tuned.rmse, self.auto.rmse),
        };
        let kind = if auto < tuned * (1.0 - LEAST_LEAD) {
            AUTO_IS_BETTER
        } else if tuned < auto * (1.0 - LEAST_LEAD) {
            TUNED_IS_BETTER
        } else {
            NEITHER_IS_BETTER
        };
        let note = kind.note().with("measure", measure).with("tuned", Detail::Number(tuned));
        note.with("auto", Detail::Number(auto))
    }
}
