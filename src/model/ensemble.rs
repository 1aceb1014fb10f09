//! A fitted blend, at the level of matrix columns.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::calibration::{Calibration, Margins};
use super::domain::{Outside, TrainingDomain, UNMEASURED_EXCESS, added_scatter};
use super::members::{FittedMembers, require_logarithms};
use super::site_slopes::SiteSlopes;
use super::{Observation, SiteEffect, SiteScatter};
use crate::note::Note;
use crate::samples::{require_features, require_finite_predictions};
use crate::{Error, Estimate, Predictor, Result, Weights};

/// Past this many training rows the slopes are well known, and past this many tests or features
/// their matrices are not worth the time.
const MOST_FOR_SLOPES: usize = 500;

/// The part of a [`Model`](super::Model) that works on numbers: members, weights, intervals and a
/// record of the training data. Fitting a [`Recipe`](crate::multiview::Recipe) to
/// [`Samples`](crate::Samples) gives one alone.
///
/// With built-in members it can be saved with serde. It holds up to 10,000 of its training rows.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Unvalidated")]
pub struct Ensemble {
    pub(crate) members: FittedMembers,
    pub(crate) weights: Weights,
    pub(crate) calibration: Calibration,
    /// No training target was negative, so no bound is.
    pub(crate) non_negative: bool,
    /// The same for the prediction itself. The papers' recipes are left as published.
    pub(crate) floor_at_zero: bool,
    pub(crate) domain: TrainingDomain,
}

/// The aliases are the names of format 1.
#[derive(Deserialize)]
struct Unvalidated {
    #[serde(alias = "team")]
    members: FittedMembers,
    weights: Weights,
    calibration: Calibration,
    non_negative: bool,
    floor_at_zero: bool,
    #[serde(alias = "experience")]
    domain: TrainingDomain,
}

impl TryFrom<Unvalidated> for Ensemble {
    type Error = Error;

    fn try_from(read: Unvalidated) -> Result<Self> {
        let Unvalidated { members, weights, calibration, non_negative, floor_at_zero, domain } =
            read;
        let is_sound = domain.is_sound()
            && calibration.is_sound()
            && members.is_sound(domain.width())
            && weights.coefficients.len() == members.members.len();
        let ensemble = Self { members, weights, calibration, non_negative, floor_at_zero, domain };
        if is_sound { Ok(ensemble) } else { Err(Error::damaged_model()) }
    }
}

/// What a site's own tests show of one model's errors there.
#[derive(Debug, Clone)]
pub struct SiteUpdate {
    effect: SiteEffect,
    /// How far each test that failed lies outside the training data. It vouches for cases as far out.
    excesses: Vec<Array1<f64>>,
    /// By what factor that enlarges the scatter expected of the tests.
    widening: f64,
    /// With the even shift from the same tests, which it replaces.
    slopes: Option<(SiteSlopes, f64)>,
    /// Each about one test.
    doubts: Vec<Note>,
}

impl SiteUpdate {
    /// The shift, of which a model without physics gives more to cases that are like the tests, and
    /// the scatter that is left. They are in the target's unit for a model that does
    /// not work in logarithms.
    pub fn effect(&self) -> SiteEffect {
        self.effect
    }

    /// What is doubtful about the tests. A note on one of them names it.
    pub fn notes(&self) -> Vec<Note> {
        self.doubts.iter().cloned().chain(self.effect.disagreement()).collect()
    }

    pub(super) fn after_one_more_test(&self) -> Self {
        Self { effect: self.effect.after_one_more_test(), ..self.clone() }
    }
}

impl Ensemble {
    /// The number of features.
    pub fn width(&self) -> usize {
        self.domain.width()
    }

    /// The members' names, in the order of the weights.
    pub fn member_names(&self) -> Vec<&str> {
        self.members.members.iter().map(|member| member.name.as_str()).collect()
    }

    /// The members' weights. They apply to logarithms where [`in_logs`](Self::in_logs) is true.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// Whether the members work in logarithms. The point estimate is then the median, lowered so
    /// that predicted/measured averages one on unseen sites.
    pub fn in_logs(&self) -> bool {
        self.members.logs.is_some()
    }

    /// Why there are no bounds at `level`, or a reason to treat them with care.
    pub fn interval_caveat(&self, level: f64) -> Option<Note> {
        self.calibration.caveat(level)
    }

    /// For each row, the features that lie outside the training data.
    ///
    /// # Errors
    /// If `x` has the wrong width, or a value that is not finite.
    pub fn outside(&self, x: ArrayView2<'_, f64>) -> Result<Vec<Vec<Outside>>> {
        require_features(x, self.width())?;
        Ok(x.rows().into_iter().map(|row| self.domain.outside(row)).collect())
    }

    /// For each row, the numbers of the `count` most similar training rows, nearest first.
    ///
    /// # Errors
    /// If `x` has the wrong width, or a value that is not finite.
    pub fn similar(&self, x: ArrayView2<'_, f64>, count: usize) -> Result<Vec<Vec<usize>>> {
        require_features(x, self.width())?;
        Ok(self.domain.nearest(x, count))
    }

    /// Each member's prediction in the target's unit, one column a member.
    pub(super) fn member_predictions(&self, x: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
        require_features(x, self.width())?;
        Ok(self.members.predict(x)?.mapv_into(|value| self.in_target_unit(value)))
    }

    /// The median at a site without tests, in the scale that the members work in.
    fn medians(&self, x: ArrayView2<'_, f64>) -> Result<Array1<f64>> {
        require_features(x, self.width())?;
        Ok(self.weights.apply(self.members.predict(x)?.view()) + self.calibration.mean())
    }

    fn in_target_unit(&self, value: f64) -> f64 {
        if self.in_logs() { value.exp() } else { value }
    }

    /// What the median is lowered by where this share of the scatter is left.
    fn lowering(&self, share: f64) -> f64 {
        if self.in_logs() { self.calibration.ratio_bias() * share.powi(2) } else { 0.0 }
    }

    fn points(&self, medians: &Array1<f64>, lowering: f64) -> Result<Array1<f64>> {
        let points = medians.mapv(|median| self.in_target_unit(median - lowering));
        let least = if self.floor_at_zero { 0.0 } else { f64::MIN };
        Ok(require_finite_predictions(points)?.mapv_into(|point| point.max(least)))
    }

    /// Each row's scatter over the typical one.
    fn scales(&self, x: ArrayView2<'_, f64>) -> Array1<f64> {
        self.domain.standardised_within(x).map_axis(Axis(1), |row| self.calibration.scale(row))
    }

    pub(super) fn site_update(
        &self,
        x: ArrayView2<'_, f64>,
        measured: &[Observation],
        describe: &dyn Fn(usize) -> String,
    ) -> Result<SiteUpdate> {
        if self.in_logs() {
            require_logarithms("target", measured.iter().map(|test| test.value()))?;
        }
        let working = |value: f64| if self.in_logs() { value.ln() } else { value };
        let medians = self.medians(x)?;
        let errors = measured.iter().zip(medians).map(|(it, at)| it.map(|it| working(it) - at));
        let errors: Vec<Observation> = errors.collect();
        let scale = self.scales(x).pow2().mean().map_or(1.0, f64::sqrt);
        let failed = x.rows().into_iter().zip(measured).filter(|(_, test)| !test.is_lower_bound());
        let excesses: Vec<_> = failed.map(|(row, _)| self.domain.excesses(row)).collect();
        // The piles of a site lie outside the training data together, and share what that costs.
        let added: Array1<f64> = excesses.iter().map(added_scatter).collect();
        let widening = (1.0 + added.pow2().mean().unwrap_or(0.0)).sqrt();
        let usual = self.calibration.site_scatter(scale).ok_or_else(|| {
            let cause =
                "the model has too few sites to know its scatter, and so to weigh a site's tests";
            Error::Declined(cause.into())
        })?;
        let scatter = SiteScatter::new(widening * usual.total(), usual.within())?;
        let is_usable =
            |error: Observation| !error.is_lower_bound() && scatter.believes(error.value());
        let failed: Vec<usize> =
            (0..errors.len()).filter(|&test| is_usable(errors[test])).collect();
        let of_failed = super::pick(&errors, &failed);
        let credited: Vec<_> = of_failed.iter().map(|it| it.map(|e| scatter.credited(e))).collect();
        let slopes = self.site_slopes(x.select(Axis(0), &failed).view(), &credited, usual);
        let slopes = slopes.map(|slopes| (slopes, scatter.update(of_failed).shift()));
        let doubt = |test: usize| Some(scatter.doubt(errors[test])?.about(describe(test)));
        let doubts = (0..errors.len()).filter_map(doubt).collect();
        Ok(SiteUpdate { effect: scatter.update(errors), excesses, widening, slopes, doubts })
    }

    /// A model with physics has none, as only an even shift keeps it from falling with length.
    fn site_slopes(
        &self,
        tests: ArrayView2<'_, f64>,
        errors: &[Observation],
        scatter: SiteScatter,
    ) -> Option<SiteSlopes> {
        let rows = self.domain.rows();
        let sizes = [rows.nrows(), rows.ncols(), errors.len()];
        if self.members.have_physics()
            || sizes.iter().any(|size| !(1..=MOST_FOR_SLOPES).contains(size))
        {
            return None;
        }
        let (training, tests) = (self.domain.standardised(rows)?, self.domain.standardised(tests)?);
        let errors: Array1<f64> = errors.iter().map(|error| error.value()).collect();
        let signal = self.medians(rows).ok()?.var(0.0);
        SiteSlopes::new(training.view(), signal, scatter, tests.view(), errors.view())
    }

    /// Estimates at a site with or without tests. `is_guessed` tells the rows that had an input
    /// filled in.
    pub(super) fn estimate_at(
        &self,
        x: ArrayView2<'_, f64>,
        is_guessed: &dyn Fn(usize) -> bool,
        site: Option<&SiteUpdate>,
        level: f64,
    ) -> Result<Vec<Estimate>> {
        let site = site.filter(|site| site.effect.tests() > 0);
        let (shift, share_left, narrowing) = site.map_or((0.0, 1.0, 1.0), |site| {
            let SiteUpdate { effect, widening, .. } = site;
            let share_left = widening * effect.deviation() / effect.scatter().total();
            (effect.shift(), share_left, widening * self.calibration.narrowing(effect, level))
        });
        let margins = self.calibration.margins(level)?;
        let (mut medians, scales) = (self.medians(x)? + shift, self.scales(x));
        if let Some((slopes, even)) = site.and_then(|site| site.slopes.as_ref())
            && let Some(rows) = self.domain.standardised(x)
        {
            medians += &(slopes.shifts(rows.view()) - *even);
        }
        let points = self.points(&medians, self.lowering(share_left))?;
        let least = if self.non_negative { 0.0 } else { f64::MIN };
        let is_current = !self.calibration.is_by_rank_alone();

        let estimate = |(row, features): (usize, ArrayView1<'_, f64>)| {
            let (value, is_guessed) = (points[row], is_guessed(row));
            let added = self.added_scatter(features, site);
            let added = if is_guessed && is_current { added.max(UNMEASURED_EXCESS) } else { added };
            let bound = |margin: fn(Margins) -> f64| {
                let offset = margin(margins?) * scales[row] * narrowing.hypot(added);
                Some(self.in_target_unit(medians[row] + offset).clamp(least, f64::MAX))
            };
            let lower = bound(|margins| -margins.two_sided).map(|lower| lower.min(value));
            let in_order = |design: f64| design.min(value).max(lower.unwrap_or(design));
            let design = bound(|margins| -margins.one_sided);
            Estimate {
                value,
                lower,
                upper: bound(|margins| margins.two_sided).map(|upper| upper.max(value)),
                design: if is_current { design.map(in_order) } else { design },
                in_range: Some(!is_guessed && self.domain.outside(features).is_empty()),
            }
        };
        Ok(x.rows().into_iter().enumerate().map(estimate).collect())
    }

    /// From extrapolating beyond the training data or, at a site with tests, the nearest of those.
    fn added_scatter(&self, row: ArrayView1<'_, f64>, site: Option<&SiteUpdate>) -> f64 {
        let excesses = self.domain.excesses(row);
        let tests = site.iter().flat_map(|site| &site.excesses);
        let nearest = tests.map(|test| added_scatter(&(&excesses - test))).reduce(f64::min);
        nearest.unwrap_or_else(|| added_scatter(&excesses))
    }
}

impl Predictor for Ensemble {
    fn predict(&self, x: ArrayView2<'_, f64>) -> Result<Array1<f64>> {
        self.points(&self.medians(x)?, self.lowering(1.0))
    }

    fn estimate(&self, x: ArrayView2<'_, f64>, level: f64) -> Result<Vec<Estimate>> {
        self.estimate_at(x, &|_| false, None, level)
    }
}
