//! A fitted blend with the views that feed it.

use std::fmt::{self, Debug};
use std::sync::Arc;

use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use super::{Dataset, Ensemble, SiteUpdate};
use crate::feature::column_spans;
use crate::note::Note;
use crate::samples::require_one_each;
use crate::{Error, Estimate, Feature, Predictor, Result, View, Weights};

/// [`Model::estimate_each`] takes this many cases at a time.
const BATCH: usize = 1024;

/// Views, whose columns lie side by side.
pub(crate) struct Views<C>(pub(crate) Vec<Arc<dyn View<C>>>);

impl<C> Views<C> {
    pub(crate) fn encode(&self, cases: &[C]) -> Result<Array2<f64>> {
        let encode = |view: &Arc<dyn View<C>>| {
            let x = view.encode(cases)?;
            require_one_each("view", x.nrows(), cases.len()).map(|()| x)
        };
        if let [only] = &self.0[..] {
            return encode(only);
        }
        let parts = self.0.iter().map(encode).collect::<Result<Vec<_>>>()?;
        ndarray::concatenate(Axis(1), &parts.iter().map(Array2::view).collect::<Vec<_>>())
            .map_err(|cause| Error::invalid("view", cause.to_string()))
    }

    pub(crate) fn widths(&self) -> Vec<usize> {
        self.0.iter().map(|view| view.feature_names().len()).collect()
    }

    /// Whether the views' names and features both account for `width` columns.
    pub(crate) fn have_width(&self, width: usize) -> bool {
        let features: Vec<Feature> = self.0.iter().flat_map(|view| view.features()).collect();
        self.widths().iter().sum::<usize>() == width
            && column_spans(&features).last().is_some_and(|columns| columns.end == width)
    }

    /// As [`View::guesses`], among the features of all the views.
    pub(super) fn guesses(&self, case: &C) -> Vec<(usize, Note)> {
        let mut guesses = Vec::new();
        for (index, view) in self.0.iter().enumerate() {
            let before = || self.0[..index].iter().map(|view| view.features().len()).sum::<usize>();
            guesses.extend(view.guesses(case).into_iter().map(|(at, why)| (before() + at, why)));
        }
        guesses
    }
}

/// A fitted blend for cases of type `C`. It owns its views, so it cannot be given the wrong
/// columns, and can be saved if they and its members can.
pub struct Model<C> {
    pub(super) views: Views<C>,
    pub(super) ensemble: Ensemble,
    pub(super) target: String,
    /// Of the training records.
    pub(super) ids: Vec<String>,
    pub(super) notes: Vec<Note>,
}

impl<C> Model<C> {
    pub(crate) fn new(
        views: Views<C>,
        ensemble: Ensemble,
        target: &str,
        ids: Vec<String>,
    ) -> Result<Self> {
        if !views.have_width(ensemble.width()) {
            return Err(Error::damaged_model());
        }
        Ok(Self { views, ensemble, target: target.into(), ids, notes: Vec::new() })
    }

    /// The name of what it predicts.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// Its inputs.
    pub fn features(&self) -> Vec<Feature> {
        self.views.0.iter().flat_map(|view| view.features()).collect()
    }

    /// The part that works on numbers, with the members' names.
    pub fn ensemble(&self) -> &Ensemble {
        &self.ensemble
    }

    /// The members' weights, in the order that they were added.
    pub fn weights(&self) -> &Weights {
        self.ensemble.weights()
    }

    /// What a user of a loaded model should know: that a method which it corrects has changed.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Why there are no bounds at `level`, or a reason to treat them with care.
    pub fn interval_caveat(&self, level: f64) -> Option<Note> {
        self.ensemble.interval_caveat(level)
    }

    /// The model without its list of training rows and ids, and with at most 200 of its errors.
    /// It then names no similar records. Trees and kernels still reveal their rows.
    #[must_use]
    pub fn without_records(mut self) -> Self {
        self.ids.clear();
        self.ensemble.domain.forget_rows();
        self.ensemble.calibration.thin();
        self
    }

    /// One prediction for each case.
    ///
    /// # Errors
    /// An [`Error::Item`] for the first case that a view cannot describe, or that lies too far
    /// outside the training data to give a number.
    pub fn predict(&self, cases: &[C]) -> Result<Array1<f64>> {
        self.ensemble.predict(self.views.encode(cases)?.view())
    }

    /// Each member's own prediction, one column a member.
    ///
    /// # Errors
    /// As [`predict`](Self::predict).
    pub fn member_predictions(&self, cases: &[C]) -> Result<Array2<f64>> {
        self.ensemble.member_predictions(self.views.encode(cases)?.view())
    }

    /// Whether each case lies inside the training data.
    ///
    /// # Errors
    /// As [`predict`](Self::predict).
    pub fn in_range(&self, cases: &[C]) -> Result<Vec<bool>> {
        let outside = self.ensemble.outside(self.views.encode(cases)?.view())?;
        let inside = |(case, outside): (&C, Vec<_>)| {
            outside.is_empty() && self.views.guesses(case).is_empty()
        };
        Ok(cases.iter().zip(outside).map(inside).collect())
    }

    /// Predictions with bounds at `level` and a range flag.
    ///
    /// # Errors
    /// As [`predict`](Self::predict), or if `level` is not from 0.5 to 0.9999.
    pub fn estimate(&self, cases: &[C], level: f64) -> Result<Vec<Estimate>> {
        self.estimate_at(cases, None, level)
    }

    /// What the `tests` of one site show of the model's errors there. Nothing is fitted again.
    ///
    /// # Errors
    /// As [`predict`](Self::predict) for a test's case, or [`Error::Declined`] if the model has too
    /// few sites to know its own scatter.
    pub fn site_update(&self, tests: &Dataset<C>) -> Result<SiteUpdate> {
        let x = self.views.encode(tests.cases())?;
        self.ensemble.site_update(x.view(), tests.observations(), &|test| tests.describe(test))
    }

    /// As [`estimate`](Self::estimate), shifted and narrowed by the site's own tests.
    ///
    /// # Errors
    /// As [`estimate`](Self::estimate).
    pub fn estimate_at_site(
        &self,
        cases: &[C],
        site: &SiteUpdate,
        level: f64,
    ) -> Result<Vec<Estimate>> {
        self.estimate_at(cases, Some(site), level)
    }

    fn estimate_at(
        &self,
        cases: &[C],
        site: Option<&SiteUpdate>,
        level: f64,
    ) -> Result<Vec<Estimate>> {
        let is_guessed = |row: usize| !self.views.guesses(&cases[row]).is_empty();
        self.ensemble.estimate_at(self.views.encode(cases)?.view(), &is_guessed, site, level)
    }
}

impl<C: Sync> Model<C> {
    /// As [`estimate`](Self::estimate), but a case that the model cannot take gets its own error,
    /// and the others still get their estimates.
    ///
    /// # Errors
    /// If `level` is not from 0.5 to 0.9999.
    pub fn estimate_each(&self, cases: &[C], level: f64) -> Result<Vec<Result<Estimate>>> {
        self.each(cases, None, level)
    }

    /// As [`estimate_each`](Self::estimate_each), at a site with tests.
    ///
    /// # Errors
    /// If `level` is not from 0.5 to 0.9999.
    pub fn estimate_each_at_site(
        &self,
        cases: &[C],
        site: &SiteUpdate,
        level: f64,
    ) -> Result<Vec<Result<Estimate>>> {
        self.each(cases, Some(site), level)
    }

    /// One refused case fails its whole batch, so the batch is halved around it.
    fn each(
        &self,
        cases: &[C],
        site: Option<&SiteUpdate>,
        level: f64,
    ) -> Result<Vec<Result<Estimate>>> {
        match (cases.len() <= BATCH).then(|| self.estimate_at(cases, site, level)) {
            Some(Ok(estimates)) => Ok(estimates.into_iter().map(Ok).collect()),
            Some(Err(Error::Item { cause, .. })) if cases.len() == 1 => Ok(vec![Err(*cause)]),
            None | Some(Err(Error::Item { .. })) => {
                let halves = cases.par_chunks(cases.len().div_ceil(2));
                let halves = halves.map(|half| self.each(half, site, level));
                Ok(halves.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
            }
            Some(Err(fault)) => Err(fault),
        }
    }
}

impl<C> Clone for Model<C> {
    fn clone(&self) -> Self {
        Self {
            views: Views(self.views.0.clone()),
            ensemble: self.ensemble.clone(),
            target: self.target.clone(),
            ids: self.ids.clone(),
            notes: self.notes.clone(),
        }
    }
}

impl<C> Debug for Model<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Model");
        fields.field("target", &self.target).field("views", &self.views.0);
        fields.field("members", &self.ensemble.member_names()).finish_non_exhaustive()
    }
}
