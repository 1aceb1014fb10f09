//! Fitting members, and weighing them on rows that they did not see.

use std::fmt::Debug;

use ndarray::{Array1, Array2, ArrayView2, Axis};
use rayon::prelude::*;

use super::observed::{Observed, completed_near, values};
use crate::model::calibration::{Calibration, HeldOutErrors};
use crate::model::domain::{TrainingDomain, added_scatter, ranges};
use crate::model::log_transform::LogTransform;
use crate::model::members::{Baseline, FittedMembers, Member, MemberInputs, MemberModel};
use crate::model::{Ensemble, Observation};
use crate::samples::require_one_each;
use crate::split::Split;
use crate::{Combiner, Regressor, Result, Samples, Weights};

/// The folds in which the weights are fitted again, to take errors that they did not see.
const WEIGHT_FOLDS: usize = 10;

/// [`Regressor`] with the model's type hidden, so that different regressors can share a list.
pub(super) trait Trainer: Debug + Send + Sync {
    fn train(&self, samples: Samples<'_>) -> Result<MemberModel>;
}

impl<R: Regressor<Model: 'static>> Trainer for R {
    fn train(&self, samples: Samples<'_>) -> Result<MemberModel> {
        self.fit(samples).map(MemberModel::new)
    }
}

/// A [`MultiView`](super::MultiView) whose views have become columns.
pub(super) struct Plan<'a> {
    pub(super) members: Vec<Member<&'a dyn Trainer>>,
    pub(super) combiner: &'a dyn Combiner,
    pub(super) options: Options,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Options {
    pub(super) in_logs: bool,
    /// A recipe predicts nothing negative unless a training target was, and allows for its mean
    /// error. Any other blend on plain values gives just what its combiner does.
    pub(super) is_recipe: bool,
    /// Whether the first member is a physical law, and so fit to guide the completion of lower bounds.
    pub(super) starts_with_physics: bool,
}

impl Plan<'_> {
    /// Members from `split.train`; weights and intervals from `split.test`.
    pub(super) fn fit_holdout(&self, rows: &Observed, split: &Split) -> Result<Ensemble> {
        rows.working(self.options.in_logs)?;
        let members = self.fit_members(&rows.select(&split.train))?;
        let mut held = rows.select(&split.test);
        held.groups = rows.groups.select(&split.test);
        let unseen = members.predict(held.x.view())?;
        self.blend(members, rows, &held, unseen.view())
    }

    /// Members from all rows; weights and intervals from their errors in `folds` folds by site.
    pub(super) fn fit_out_of_fold(
        &self,
        rows: &Observed,
        folds: usize,
        seed: u64,
    ) -> Result<Ensemble> {
        let splits = rows.groups.folds(folds, seed)?;
        let predict_fold = |split: &Split| {
            let members = self.fit_members(&rows.select(&split.train))?;
            members.predict(rows.x.select(Axis(0), &split.test).view())
        };
        let (members, parts) = rayon::join(
            || self.fit_members(rows),
            || splits.par_iter().with_max_len(1).map(predict_fold).collect::<Vec<_>>(),
        );
        let (members, parts) = (members?, parts.into_iter().collect::<Result<Vec<_>>>()?);
        self.blend(members, rows, rows, in_row_order(&splits, &parts).view())
    }

    pub(super) fn fit_members(&self, rows: &Observed) -> Result<FittedMembers> {
        let working = rows.working(self.options.in_logs)?;
        let mut targets = rows.completed(&working, None)?;
        if self.options.starts_with_physics && rows.has_lower_bounds() {
            let guide = self.fit_to(&self.members[..1], rows, &targets)?.predict(rows.x.view())?;
            targets = rows.completed(&working, Some(guide.column(0)))?;
        }
        self.fit_to(&self.members, rows, &targets)
    }

    fn fit_to(
        &self,
        planned: &[Member<&dyn Trainer>],
        rows: &Observed,
        targets: &Array1<f64>,
    ) -> Result<FittedMembers> {
        let logs = self.options.in_logs.then(|| LogTransform::of(rows.x.view()));
        let mut inputs = MemberInputs::new(rows.x.view(), logs.as_ref(), planned.len());
        let mut members = Vec::new();
        for (index, member) in planned.iter().enumerate() {
            let (x, remainder) =
                (inputs.features_of(member), targets - inputs.baseline(member.baseline)?);
            let samples =
                Samples::new(x.view(), remainder.view())?.with_sites(rows.groups.labels())?;
            let Member { name, columns, raw, baseline, model } = member.clone();
            members.push(Member { name, columns, raw, baseline, model: model.train(samples)? });
            if planned
                .iter()
                .any(|later| matches!(later.baseline, Baseline::Member(of) if of == index))
            {
                inputs.predict(index, &members[index])?;
            }
        }
        Ok(FittedMembers { logs, members })
    }

    /// `unseen` holds the members' predictions for `held`, made without those rows.
    pub(super) fn blend(
        &self,
        members: FittedMembers,
        all: &Observed,
        held: &Observed,
        unseen: ArrayView2<'_, f64>,
    ) -> Result<Ensemble> {
        let working = held.working(self.options.in_logs)?;
        let targets = match unseen.mean_axis(Axis(1)).filter(|_| held.has_lower_bounds()) {
            Some(average) => completed_near(&working, average.view()),
            None => values(&working),
        };
        let holdout =
            Samples::new(unseen.view(), targets.view())?.with_sites(held.groups.labels())?;
        let domain = TrainingDomain::of(all.x.view());
        let calibration = match held.groups.count() {
            1 => Calibration::default(),
            _ => self.calibrate(held, &working, holdout, &domain)?,
        };
        let non_negative = all.y.iter().all(|observation| observation.value() >= 0.0);
        let floor_at_zero = self.options.is_recipe && non_negative;
        let weights = self.weights(holdout)?;
        Ok(Ensemble { members, weights, calibration, non_negative, floor_at_zero, domain })
    }

    fn weights(&self, holdout: Samples<'_>) -> Result<Weights> {
        let weights = self.combiner.weights(holdout)?;
        require_one_each("combiner weights", weights.coefficients.len(), self.members.len())?;
        Ok(weights)
    }

    /// The weights are fitted to the held rows too, so each error is taken with weights that were
    /// not, and is allowed the extrapolation that a new case would be.
    fn calibrate(
        &self,
        held: &Observed,
        working: &[Observation],
        holdout: Samples<'_>,
        domain: &TrainingDomain,
    ) -> Result<Calibration> {
        let (mut errors, mut widening) = (working.to_vec(), vec![1.0; working.len()]);
        for split in held.groups.folds(WEIGHT_FOLDS, 0)? {
            let weights = self.weights(holdout.select(&split.train).samples())?;
            let blended = weights.apply(holdout.x().select(Axis(0), &split.test).view());
            let seen = ranges(split.train.iter().map(|&row| held.x.row(row)));
            for (&row, value) in split.test.iter().zip(blended) {
                errors[row] = working[row].map(|measured| measured - value);
                widening[row] =
                    added_scatter(&domain.excesses_beyond(&seen, held.x.row(row))).hypot(1.0);
            }
        }
        crate::samples::require_finite_predictions(values(&errors))?;
        Ok(Calibration::new(&HeldOutErrors {
            errors: &errors,
            measured: working,
            inputs: domain.standardised_within(held.x.view()).view(),
            widening: &widening,
            groups: &held.groups,
            are_sites: held.are_sites,
            corrects_mean: self.options.in_logs || self.options.is_recipe,
        }))
    }
}

/// The `parts`, one for the test rows of each split, as one matrix.
pub(super) fn in_row_order(splits: &[Split], parts: &[Array2<f64>]) -> Array2<f64> {
    let rows = splits.iter().map(|split| split.test.len()).sum();
    let mut whole = Array2::zeros((rows, parts.first().map_or(0, Array2::ncols)));
    for (split, part) in splits.iter().zip(parts) {
        for (&row, values) in split.test.iter().zip(part.rows()) {
            whole.row_mut(row).assign(&values);
        }
    }
    whole
}

/// More folds make a fold's model more like the final one, which matters only on small tables.
pub(super) fn folds_for(rows: usize) -> usize {
    if rows < 400 { 10 } else { 5 }
}
