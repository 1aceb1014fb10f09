//! Searching a family's settings on training and validation rows.

use std::ops::ControlFlow;

use ndarray::{Array1, ArrayView2, Axis, concatenate};

use super::family::VALIDATION_SHARE;
use super::{Family, Progress, Search, Summary, Trial};
use crate::learn::mlp::ScaledRows;
use crate::learn::scale::Scale;
use crate::learn::{Learner, Svr};
use crate::split::Groups;
use crate::{Error, Predictor, Regressor, Result, Samples};

/// With fewer rows, the two or fewer held out could not tell settings apart.
const FEWEST_ROWS: usize = 15;

/// A network may be pruned after this many epochs, and again each time that they double.
const FIRST_CHECK: usize = 25;

/// What [`Family::tune`] found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Tuned {
    /// The best settings, not yet fitted. On the same samples, a network holds out the same rows
    /// again and so becomes the very network that won.
    pub learner: Learner,
    /// Every trial, scored by R² on the validation rows. Having been chosen on those rows, the
    /// best score flatters.
    pub summary: Summary,
    /// The number of validation rows.
    pub validation_rows: usize,
}

impl Family {
    /// Searches this family's settings for the best R² on a fifth of `samples`, held out by site.
    /// It needs 15 rows, and replaces the search's subject by a digest of the samples.
    ///
    /// # Errors
    /// If the rows are too few or too many, no trial succeeds, or the journal is of another search.
    pub fn tune(
        self,
        samples: Samples<'_>,
        search: &Search,
        progress: impl FnMut(Progress) + Send,
    ) -> Result<Tuned> {
        if samples.rows() < FEWEST_ROWS {
            let cause = format!("a search needs {FEWEST_ROWS}, but there are {}", samples.rows());
            return Err(Error::invalid("rows", cause));
        }
        if self == Self::Svr {
            Svr::require_room_for(samples.rows())?;
        }
        let split = Groups::of(samples).holdout(VALIDATION_SHARE, search.seed)?;
        let (training, validation) = (samples.select(&split.train), samples.select(&split.test));
        TuningObjective::new(training.samples(), validation.samples())?.run(self, search, progress)
    }
}

/// The rows on which settings compete.
pub(crate) struct TuningObjective<'a> {
    training: Samples<'a>,
    validation: Samples<'a>,
    /// Of the validation targets.
    variance: f64,
    for_networks: ScaledRows,
    test: Option<Samples<'a>>,
}

impl<'a> TuningObjective<'a> {
    pub(crate) fn new(training: Samples<'a>, validation: Samples<'a>) -> Result<Self> {
        let variance = Scale::of(validation.y()).spread.powi(2);
        if variance == 0.0 {
            let cause = "is the same in all validation rows, so trials cannot be scored by R²";
            return Err(Error::invalid("target", cause));
        }
        let for_networks = ScaledRows::new(training, Some(validation));
        Ok(Self { training, validation, variance, for_networks, test: None })
    }

    /// Also records each trial's R² on `test`, which chooses nothing.
    #[cfg(feature = "cli")]
    pub(crate) fn scoring_on(self, test: Samples<'a>) -> Self {
        Self { test: Some(test), ..self }
    }

    pub(crate) fn run(
        &self,
        family: Family,
        search: &Search,
        progress: impl FnMut(Progress) + Send,
    ) -> Result<Tuned> {
        let scored = [self.validation].into_iter().chain(self.test).map(|samples| samples.x());
        let scored = concatenate(Axis(0), &scored.collect::<Vec<_>>())
            .map_err(|cause| Error::invalid("test rows", cause.to_string()))?;
        let score = |trial: &mut Trial<'_>| {
            let learner = family.learner(trial.point(), search.seed)?;
            let mut epochs = 0;
            let watch = |epoch: usize, error| {
                epochs = epoch;
                let due =
                    epoch.is_multiple_of(FIRST_CHECK) && (epoch / FIRST_CHECK).is_power_of_two();
                if due { trial.report(epoch, self.r2(error)) } else { ControlFlow::Continue(()) }
            };
            let predicted = self.predict(&learner, scored.view(), watch)?;
            let (validated, tested) = predicted.view().split_at(Axis(0), self.validation.rows());
            trial.test_score = self.test.and_then(|test| {
                let r2 = 1.0 - (&tested - &test.y()).pow2().mean()? / test.y().var(0.0);
                r2.is_finite().then_some(r2)
            });
            let errors = &validated - &self.validation.y();
            let score = self.r2(errors.pow2().sum() / errors.len() as f64);
            trial.note_end(epochs, score);
            Ok(score)
        };
        let summary =
            search.clone().subject(self.digest()).run(&family.space(), score, progress)?;
        let learner = family.learner(&summary.best().point, search.seed)?;
        Ok(Tuned { learner, summary, validation_rows: self.validation.rows() })
    }

    /// Fits `learner` as a trial does, and predicts `x`. Only a network calls `watch`.
    pub(crate) fn predict(
        &self,
        learner: &Learner,
        x: ArrayView2<'_, f64>,
        watch: impl FnMut(usize, f64) -> ControlFlow<()>,
    ) -> Result<Array1<f64>> {
        match learner {
            Learner::Mlp(mlp) => Ok(mlp.train_watched(&self.for_networks, watch)?.predict(x)),
            other => other.fit(self.training)?.predict(x),
        }
    }

    fn r2(&self, mean_square_error: f64) -> f64 {
        1.0 - mean_square_error / self.variance
    }

    /// FNV-1a over every value. The standard library's hash may change between releases.
    fn digest(&self) -> String {
        let values = [self.training, self.validation]
            .into_iter()
            .flat_map(|samples| samples.x().into_iter().chain(samples.y()));
        let hash = values
            .flat_map(|value| value.to_le_bytes())
            .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
                (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
            });
        let (rows, held_out) = (self.training.rows(), self.validation.rows());
        format!("{rows} + {held_out} rows of {} features, {hash:016x}", self.training.width())
    }
}
