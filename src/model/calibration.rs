//! Bounds from errors on unseen sites.
//!
//! Rows of one site share part of their error, so each counts for `1 / (1 + (rows - 1) rho)`,
//! where `rho` is the errors' correlation within sites. With few sites the bounds are Student's,
//! which a single wild error cannot set; with many they pass over to the errors' own ranks, which
//! need no assumption of their shape.

use std::collections::HashSet;
use std::f64::consts::{FRAC_2_PI, FRAC_PI_4};

use ndarray::{ArrayView1, ArrayView2};
use serde::{Deserialize, Serialize};

use super::normal::{self, Draw, quantile};
use super::{Observation, SiteEffect, SiteScatter, uneven_scatter};
use crate::Result;
use crate::error::require_level;
use crate::note::{Note, NoteKind};
use crate::split::Groups;

/// Fewer sites than this say nothing of the scatter between sites.
const FEWEST_SITES: usize = 3;
/// The ranks have half the say when this many errors are expected beyond the bound.
const EXCEEDANCES_FOR_EQUAL_SAY: f64 = 5.0;
/// Before the records show otherwise, this share of the variance is taken to lie within a site,
/// as firmly as this many degrees of freedom would show it.
const SHARE_WITHIN: f64 = 1.0 / 3.0;
const FREEDOM_OF_SHARE: f64 = 4.0;
/// [`Calibration::thin`] keeps this many errors.
const THINNED: usize = 200;

const TOO_FEW_ROWS: NoteKind = NoteKind::caution(
    "too-few-rows-for-bounds",
    "no {level}% bounds: they need {needed} held-out rows, and the model has {rows}",
);
const TOO_FEW_SITES: NoteKind = NoteKind::caution(
    "too-few-sites-for-bounds",
    "no bounds: they need failures at {needed} sites, and the model has {sites}",
);
const FEW_SITES: NoteKind = NoteKind::info(
    "few-sites-for-bounds",
    "{sites} sites are few for {level}% bounds, so these rest on Student's t",
);

/// A blend's errors, measured less predicted, on rows that it did not see.
pub(crate) struct HeldOutErrors<'a> {
    pub(crate) errors: &'a [Observation],
    /// What was measured, by which a test that was entered twice is known.
    pub(crate) measured: &'a [Observation],
    /// The standardised inputs that the scatter may depend on.
    pub(crate) inputs: ArrayView2<'a, f64>,
    /// By what factor extrapolation is expected to have enlarged each error.
    pub(crate) widening: &'a [f64],
    pub(crate) groups: &'a Groups,
    /// Whether the groups are real sites, and so show the scatter within one.
    pub(crate) are_sites: bool,
    /// Whether predictions may be moved by the errors' mean.
    pub(crate) corrects_mean: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Calibration {
    /// Each error with its weight. With a distribution, it is taken about that and scaled by it.
    errors: Vec<(f64, f64)>,
    sites: usize,
    /// Absent from a model of format 1, whose bounds are by rank alone.
    distribution: Option<Distribution>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Distribution {
    rows: usize,
    /// A lower bound has no rank.
    has_ranks: bool,
    mean: f64,
    /// For a typical case inside the training data.
    deviation: f64,
    freedom: f64,
    /// The part of `deviation` that lies within a site.
    within: f64,
    freedom_within: f64,
    /// See [`Calibration::ratio_bias`].
    ratio_bias: f64,
    /// Of the logarithm of the scatter on each input.
    slopes: Vec<f64>,
}

/// Distances from the median, in the scale that the blend works in.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Margins {
    pub(crate) two_sided: f64,
    /// Downward.
    pub(crate) one_sided: f64,
}

impl Calibration {
    pub(crate) fn new(held: &HeldOutErrors<'_>) -> Self {
        let rows = 0..held.errors.len();
        let draws = |scales: &[f64], weights: &[f64]| -> Vec<Draw> {
            let draw =
                |row| Draw { known: held.errors[row], scale: scales[row], weight: weights[row] };
            rows.clone().map(draw).collect()
        };
        // Each error's expected distance from `mean` and its square, over its scale.
        let about = |(mean, deviation): (f64, f64), scales: &[f64]| -> (Vec<f64>, Vec<f64>) {
            let scaled = |(&error, &scale): (&Observation, &f64)| {
                let (distance, square) = normal::moments(error, mean, deviation * scale);
                (distance / scale, square / scale.powi(2))
            };
            held.errors.iter().zip(scales).map(scaled).unzip()
        };
        let rough = normal::fit(&draws(held.widening, &vec![1.0; rows.len()]), Some(0.0));
        let weights = row_weights(&about(rough, held.widening).0, held.groups);
        // A test that did not fail is taken to show half as much as one that did.
        let shown =
            |row: usize| weights[row] / (1.0 + f64::from(held.errors[row].is_lower_bound()));
        let worth: Vec<f64> = rows.clone().map(shown).collect();
        let count: f64 = worth.iter().sum();

        let even = draws(held.widening, &weights);
        let (mean, deviation) = normal::fit(&even, None);
        // Only the part of the mean that chance cannot explain is believed.
        let chance = deviation.powi(2) / count / mean.powi(2);
        let mean = if held.corrects_mean && chance < 1.0 { mean * (1.0 - chance) } else { 0.0 };
        let (_, squares) = about(normal::fit(&even, Some(mean)), held.widening);
        let size = |(square, error): (&f64, &Observation)| {
            (square * if error.is_lower_bound() { FRAC_2_PI } else { 1.0 }).sqrt()
        };
        let sizes: Vec<f64> = squares.iter().zip(held.errors).map(size).collect();

        let slopes = uneven_scatter::slopes(held.inputs, &sizes, &worth);
        let scale = |row| held.widening[row] * uneven_scatter::scale(&slopes, held.inputs.row(row));
        let scales: Vec<f64> = rows.clone().map(scale).collect();
        let (_, deviation) = normal::fit(&draws(&scales, &weights), Some(mean));
        let (scaled, _) = about((mean, deviation), &scales);
        let (within, freedom_within) = scatter_within(held, &scaled, deviation);

        let failed = rows.clone().filter(|&row| !held.errors[row].is_lower_bound());
        let failed: Vec<usize> = failed.collect();
        let distribution = Distribution {
            rows: rows.len(),
            has_ranks: failed.len() == rows.len(),
            mean,
            deviation,
            freedom: count - 1.0,
            within,
            freedom_within,
            ratio_bias: ratio_bias(sizes.into_iter().zip(weights.iter().copied())),
            slopes,
        };
        Self {
            errors: scaled.into_iter().zip(weights).collect(),
            sites: held.groups.select(&failed).count(),
            distribution: Some(distribution),
        }
    }

    /// Keeps evenly spaced ranks of the errors, and the extremes' weight, in place of them all.
    pub(super) fn thin(&mut self) {
        if self.errors.len() > THINNED && self.distribution.is_some() {
            self.errors.sort_by(|a, b| a.0.total_cmp(&b.0));
            let runs = self.errors.chunks(self.errors.len().div_ceil(THINNED));
            let merge = |run: &[(f64, f64)]| (run[run.len() / 2].0, total_weight(run));
            self.errors = runs.map(merge).collect();
        }
    }

    /// Why there are no bounds at `level`, or what they rest on besides the errors' ranks.
    pub(super) fn caveat(&self, level: f64) -> Option<Note> {
        let note = self.refusal(level).or_else(|| {
            let has_rank = self.rank_bound(level, f64::abs).is_some();
            (!has_rank).then(|| FEW_SITES.note().with("sites", self.sites))
        })?;
        Some(note.with("level", percent(level).to_string()))
    }

    fn refusal(&self, level: f64) -> Option<Note> {
        let rows = self.distribution.as_ref().map_or(self.errors.len(), |found| found.rows);
        let needed = (level / (1.0 - level) - 1e-9).ceil() as usize;
        if rows < needed {
            return Some(TOO_FEW_ROWS.note().with("needed", needed).with("rows", rows));
        }
        (self.sites < FEWEST_SITES)
            .then(|| TOO_FEW_SITES.note().with("needed", FEWEST_SITES).with("sites", self.sites))
    }

    /// For a typical case at a site without tests; `None` where the data cannot support `level`.
    pub(crate) fn margins(&self, level: f64) -> Result<Option<Margins>> {
        require_level(level)?;
        let margin = |score: fn(f64) -> f64, probability: f64| {
            let student = quantile(probability, self.freedom()) * self.deviation();
            let by_rank = self.rank_bound(level, score);
            match &self.distribution {
                Some(found) => {
                    let expected =
                        f64::from(found.has_ranks) * (found.freedom + 1.0) * (1.0 - level);
                    let say = expected / (expected + EXCEEDANCES_FOR_EQUAL_SAY);
                    by_rank.map_or(student, |by_rank| student + say * (by_rank - student))
                }
                None => by_rank.unwrap_or_else(|| {
                    self.errors.iter().map(|&(error, _)| score(error)).fold(student, f64::max)
                }),
            }
        };
        Ok(self.refusal(level).is_none().then(|| Margins {
            two_sided: margin(f64::abs, 0.5 + level / 2.0),
            one_sided: margin(|error| -error, level),
        }))
    }

    /// The factor on the margins at `level` once a site's tests have shown `effect`. What is left
    /// of the scatter is less well known than the whole.
    pub(super) fn narrowing(&self, effect: &SiteEffect, level: f64) -> f64 {
        let (before, probability) = (effect.scatter(), 0.5 + level / 2.0);
        let kept = effect.deviation() / before.total();
        let unresolved = effect.deviation().powi(2) - before.within().powi(2);
        let unresolved = (unresolved / before.between().powi(2)).min(1.0);
        let freedom_within =
            self.distribution.as_ref().map_or(FREEDOM_OF_SHARE, |it| it.freedom_within);
        let freedom = self.freedom().max(1.0);
        let left = 1.0 / (unresolved / freedom + (1.0 - unresolved) / freedom_within.min(freedom));
        (kept * quantile(probability, left) / quantile(probability, freedom)).min(kept.max(1.0))
    }

    /// The scatter for cases of this `scale`; `None` where the errors show none.
    pub(crate) fn site_scatter(&self, scale: f64) -> Option<SiteScatter> {
        let total = self.deviation();
        let within = self.distribution.as_ref().map_or(total * SHARE_WITHIN.sqrt(), |it| it.within);
        SiteScatter::new(scale * total, scale * within).ok().filter(|_| self.sites >= FEWEST_SITES)
    }

    /// The scatter of the case with these standardised inputs, over the typical one.
    pub(super) fn scale(&self, inputs: ArrayView1<'_, f64>) -> f64 {
        self.distribution.as_ref().map_or(1.0, |found| uneven_scatter::scale(&found.slopes, inputs))
    }

    /// What the blend's own value must be raised by to give the median.
    pub(crate) fn mean(&self) -> f64 {
        self.distribution.as_ref().map_or(0.0, |found| found.mean)
    }

    /// For errors in logarithms, the logarithm of the mean of median/measured.
    pub(crate) fn ratio_bias(&self) -> f64 {
        let by_rank = || ratio_bias(self.errors.iter().copied());
        self.distribution.as_ref().map_or_else(by_rank, |found| found.ratio_bias)
    }

    /// Whether the bounds are those of format 1, which neither widen nor give way to the estimate.
    pub(super) fn is_by_rank_alone(&self) -> bool {
        self.distribution.is_none()
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_usual = |value: f64| value.abs() < 1e150;
        let is_sound = |found: &Distribution| {
            let sizes = [found.deviation, found.within, found.freedom_within, found.freedom + 1.0];
            sizes.iter().all(|&size| size >= 0.0 && is_usual(size))
                && found.slopes.iter().chain([&found.mean]).all(|&value| is_usual(value))
        };
        self.errors.iter().all(|&(error, weight)| is_usual(error) && weight > 0.0 && weight < 1e9)
            && self.distribution.as_ref().is_none_or(is_sound)
    }

    fn freedom(&self) -> f64 {
        self.distribution.as_ref().map_or_else(|| total_weight(&self.errors) - 1.0, |it| it.freedom)
    }

    fn deviation(&self) -> f64 {
        let of_errors =
            || weighted_mean(self.errors.iter().map(|&(e, weight)| (e * e, weight))).sqrt();
        self.distribution.as_ref().map_or_else(of_errors, |found| found.deviation)
    }

    /// The least score that covers `level` of the weight, counting the new case as uncovered.
    fn rank_bound(&self, level: f64, score: fn(f64) -> f64) -> Option<f64> {
        let mut scores: Vec<_> =
            self.errors.iter().map(|&(error, weight)| (score(error), weight)).collect();
        scores.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut missing = level * (total_weight(&self.errors) + 1.0) - 1e-9;
        scores.into_iter().find_map(|(score, weight)| {
            missing -= weight;
            (missing <= 0.0).then_some(score)
        })
    }
}

/// The standard deviation of `scaled` errors within a site, and its degrees of freedom.
fn scatter_within(held: &HeldOutErrors<'_>, scaled: &[f64], total: f64) -> (f64, f64) {
    let mut seen = HashSet::new();
    let is_new_failure = |&row: &usize| match held.measured[row] {
        Observation::Exact(value) => seen.insert((held.groups.labels()[row], value.to_bits())),
        Observation::AtLeast(_) => false,
    };
    let rows: Vec<usize> =
        (0..scaled.len()).filter(|_| held.are_sites).filter(is_new_failure).collect();
    // Rows of one site that were widened unequally would seem to differ for that alone.
    let mut of_site = vec![0.0; held.groups.count()];
    for (&site, widening) in held.groups.labels().iter().zip(held.widening) {
        of_site[site] += widening / held.groups.sizes()[site] as f64;
    }
    let evened =
        |&row: &usize| scaled[row] * held.widening[row] / of_site[held.groups.labels()[row]];
    let errors: Vec<f64> = rows.iter().map(evened).collect();
    let (squares, freedom) = held.groups.select(&rows).squares_within(&errors);
    let expected = FREEDOM_OF_SHARE * SHARE_WITHIN * total.powi(2);
    let freedom = freedom + FREEDOM_OF_SHARE;
    (((squares + expected) / freedom).sqrt().min(total), freedom)
}

/// `s^2 / 2` for a normal scatter `s`. That comes from the mean size of the errors, so that one
/// wild fold cannot drag every prediction down.
fn ratio_bias(errors: impl Iterator<Item = (f64, f64)>) -> f64 {
    FRAC_PI_4 * weighted_mean(errors.map(|(error, weight)| (error.abs(), weight))).powi(2)
}

fn weighted_mean(values: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (sum, total) = values.fold((0.0, 0.0), |(sum, total), (it, w)| (sum + it * w, total + w));
    sum / f64::max(total, f64::MIN_POSITIVE)
}

fn total_weight(errors: &[(f64, f64)]) -> f64 {
    errors.iter().map(|(_, weight)| weight).sum()
}

/// A level as messages give it, without the noise of the multiplication.
pub(crate) fn percent(level: f64) -> f64 {
    (level * 1e6).round() / 1e4
}

/// How many independent rows each row is worth, from a one-way analysis of variance of `errors`.
pub(crate) fn row_weights(errors: &[f64], groups: &Groups) -> Vec<f64> {
    let (squares, freedom) = groups.squares_within(errors);
    let within = squares / freedom.max(1.0);
    let total = errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64;
    let correlation = if total > 0.0 { (1.0 - within / total).clamp(0.0, 1.0) } else { 0.0 };
    let weight = |&site: &usize| 1.0 / (1.0 + (groups.sizes()[site] - 1) as f64 * correlation);
    groups.labels().iter().map(weight).collect()
}

/// The calibration of `errors` alone, with no inputs and no extrapolation.
pub(crate) fn of_errors(
    errors: &[Observation],
    measured: &[Observation],
    groups: &Groups,
) -> Calibration {
    let (inputs, widening) = (ndarray::Array2::zeros((errors.len(), 0)), vec![1.0; errors.len()]);
    let (inputs, widening) = (inputs.view(), &widening[..]);
    Calibration::new(&HeldOutErrors {
        errors,
        measured,
        inputs,
        widening,
        groups,
        are_sites: true,
        corrects_mean: true,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Errors of one and minus one in turn.
    fn alternating(rows: usize, sites: usize) -> Calibration {
        let errors: Vec<_> = (0..rows).map(|row| [1.0, -1.0][row % 2].into()).collect();
        of_errors(&errors, &errors, &Groups::by_site((0..rows).map(|row| row % sites)))
    }

    /// The normal distribution would give 1.645.
    #[test]
    fn many_rows_give_the_errors_own_rank() {
        assert!(
            (alternating(10_000, 10_000).margins(0.9).unwrap().unwrap().two_sided - 1.0) < 0.01
        );
    }

    #[test]
    fn too_few_rows_give_a_reason_and_no_bound() {
        assert!(alternating(8, 8).margins(0.9).unwrap().is_none());
        assert!(alternating(8, 8).caveat(0.9).unwrap().is(&TOO_FEW_ROWS));
        assert!(alternating(8, 8).margins(90.0).is_err());
    }

    /// Student's t at 0.95 with three degrees of freedom is 2.353 in the tables.
    #[test]
    fn copies_of_a_site_count_once() {
        assert!((alternating(40, 4).margins(0.9).unwrap().unwrap().two_sided - 2.353).abs() < 1e-3);
        assert!(alternating(40, 4).caveat(0.9).unwrap().is(&FEW_SITES));
    }

    #[test]
    fn a_mean_error_is_believed_only_beyond_chance() {
        let mean_found = |mean: f64| {
            let errors: Vec<_> = (0..100).map(|row| (mean + [1.0, -1.0][row % 2]).into()).collect();
            of_errors(&errors, &errors, &Groups::single_rows(100)).mean()
        };
        assert!(mean_found(0.05) == 0.0 && (mean_found(2.0) - 2.0).abs() < 0.01);
    }
}
