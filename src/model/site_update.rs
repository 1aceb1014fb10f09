//! What a site's own tests add to a prediction.
//!
//! A prediction's error, the logarithm of measured/predicted, is taken as the sum of two normal
//! parts: one that all piles of a site share, and one of each pile's own. Tests at the site measure
//! the first part, and can do nothing about the second.

use serde::{Deserialize, Serialize};

use super::Observation;
use super::normal::{ln_chance_above, quantile};
use crate::error::{require_level, require_positive, require_within};
use crate::note::{Detail, Note, NoteKind};
use crate::{Estimate, Result};

/// A site's tests are pooled with the expected scatter within a site as if that came from this
/// many tests.
const WEIGHT_OF_EXPECTED_SCATTER: f64 = 4.0;
/// A test this many standard deviations from its prediction is named.
const SURPRISING: f64 = 3.0;
/// A test this many standard deviations, and at least this factor, above its prediction is more
/// likely a slip than a strong site, and would be unsafe to believe.
const INCREDIBLE: f64 = 4.0;
const INCREDIBLE_FACTOR: f64 = 4.0;

const FAR_ABOVE: NoteKind = NoteKind::warning(
    "site-test-far-above",
    "{count} of the site's tests lie too far above their predictions to be believed, and were \
     left out; check their values and units",
);
const SURPRISE: NoteKind = NoteKind::warning(
    "site-test-surprising",
    "{count} of the site's tests lie over three standard deviations from their predictions; they \
     were used, but check them and the ground",
);
const TEST_FAR_ABOVE: NoteKind = NoteKind::warning(
    "test-far-above",
    "the test lies too far above its prediction to be believed, and was left out; check its value and unit",
);
const TEST_SURPRISING: NoteKind = NoteKind::warning(
    "test-surprising",
    "the test lies over three standard deviations from its prediction; it was used, but check it and the ground",
);
const TESTS_DISAGREE: NoteKind = NoteKind::caution(
    "site-tests-disagree",
    "the site's tests differ more than expected, so the scatter within the site was raised from \
     {expected} to {found}",
);

/// The standard deviations of a prediction's error in logarithms, within and between sites.
///
/// ```
/// use geocapacity::model::{Observation, SiteScatter};
///
/// // A method gave 1,000 kN for a test pile that failed at 1,400 kN.
/// let site = SiteScatter::SPT_METHODS.update([Observation::Exact(1400.0).log_ratio(1000.0)]);
/// assert_eq!((100.0 * site.factor()).round(), 133.0);
/// assert!(site.deviation() < 0.28 && site.estimate(2000.0, 0.9)?.lower > Some(1600.0));
/// # Ok::<(), geocapacity::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SiteScatter {
    total: f64,
    within: f64,
}

impl SiteScatter {
    /// What is assumed of a method that works from blow counts or laboratory strengths.
    pub const SPT_METHODS: Self = Self { total: 0.5, within: 0.2 };
    /// What is assumed of a method that works from a cone test.
    pub const CONE_METHODS: Self = Self { total: 0.35, within: 0.2 };

    /// The scatter at a site without tests, and the part of it that lies within a site.
    ///
    /// # Errors
    /// Unless `within` is above zero and at most `total`.
    pub fn new(total: f64, within: f64) -> Result<Self> {
        require_positive("total scatter", total)?;
        require_positive("scatter within a site", within)?;
        require_within("scatter within a site", within, 0.0..=total, "")?;
        Ok(Self { total, within })
    }

    /// At a site without tests.
    pub fn total(&self) -> f64 {
        self.total
    }

    /// Among the piles of one site.
    pub fn within(&self) -> f64 {
        self.within
    }

    /// Among the means of sites.
    pub fn between(&self) -> f64 {
        (self.total.powi(2) - self.within.powi(2)).max(0.0).sqrt()
    }

    /// What a site's tests show, from each one's [`log_ratio`](Observation::log_ratio). With no
    /// test the effect is nil. A ratio that is not finite is passed over.
    pub fn update(&self, errors: impl IntoIterator<Item = Observation>) -> SiteEffect {
        let finite = errors.into_iter().filter(|error| error.value().is_finite());
        let (errors, left_out): (Vec<_>, Vec<_>) = finite.partition(|it| self.believes(it.value()));
        let of_kind = |is_bound: bool| -> Vec<f64> {
            let errors = errors.iter().filter(|error| error.is_lower_bound() == is_bound);
            errors.map(|error| self.credited(error.value())).collect()
        };
        let (exact, bounds) = (of_kind(false), of_kind(true));

        let within = self.within.max(self.pooled_within(&exact, &bounds));
        let (prior, count) = (self.between().powi(2), exact.len() as f64);
        let gain = prior / (within.powi(2) + count * prior);
        let from_exact = (gain * exact.iter().sum::<f64>(), within * gain.sqrt());
        let (shift, uncertainty) = with_lower_bounds(from_exact, &bounds, within);

        SiteEffect {
            scatter: *self,
            tests: errors.len(),
            shift,
            uncertainty,
            within,
            left_out: left_out.len(),
            surprising: errors.iter().filter(|&&error| self.is_surprising(error)).count(),
        }
    }

    /// What is doubtful about one test with this error. The note has no subject.
    pub(super) fn doubt(&self, error: Observation) -> Option<Note> {
        match self.believes(error.value()) {
            true => self.is_surprising(error).then(|| TEST_SURPRISING.note()),
            false => Some(TEST_FAR_ABOVE.note()),
        }
    }

    fn is_surprising(&self, error: Observation) -> bool {
        let distance = if error.is_lower_bound() { error.value() } else { error.value().abs() };
        distance > SURPRISING * self.total
    }

    pub(super) fn believes(&self, error: f64) -> bool {
        error <= self.incredible_error()
    }

    /// As much of a believed error as is used. A high one counts for at most half of what is
    /// incredible, and then fades, so that a design does not jump where a test is left out.
    pub(super) fn credited(&self, error: f64) -> f64 {
        let limit = self.incredible_error();
        error.min(limit / 2.0).min(2.0 * (limit - error))
    }

    fn incredible_error(&self) -> f64 {
        (INCREDIBLE * self.total).max(INCREDIBLE_FACTOR.ln())
    }

    /// A lower bound shows scatter only where it exceeds the tests that failed.
    fn pooled_within(&self, exact: &[f64], bounds: &[f64]) -> f64 {
        let mean = |errors: &[f64]| errors.iter().sum::<f64>() / errors.len() as f64;
        let above = bounds.iter().filter(|&&bound| bound > mean(exact));
        let errors: Vec<f64> = exact.iter().chain(above).copied().collect();
        let centre = mean(&errors);
        let squares: f64 = errors.iter().map(|error| (error - centre).powi(2)).sum();
        let freedom = WEIGHT_OF_EXPECTED_SCATTER + errors.len().saturating_sub(1) as f64;
        ((WEIGHT_OF_EXPECTED_SCATTER * self.within.powi(2) + squares) / freedom).sqrt()
    }
}

/// The mean and standard deviation of a site's effect once tests have exceeded `bounds`, by
/// summing its density on a grid.
fn with_lower_bounds((mean, deviation): (f64, f64), bounds: &[f64], within: f64) -> (f64, f64) {
    const STEPS: usize = 1_000;
    if bounds.is_empty() || deviation == 0.0 {
        return (mean, deviation);
    }
    let from = mean - 6.0 * deviation;
    let to = bounds.iter().copied().fold(mean, f64::max) + 6.0 * deviation;
    let point = |step: usize| {
        let effect = from + (to - from) * step as f64 / STEPS as f64;
        let held: f64 = bounds.iter().map(|bound| ln_chance_above((bound - effect) / within)).sum();
        (effect, held - 0.5 * ((effect - mean) / deviation).powi(2))
    };
    let grid: Vec<(f64, f64)> = (0..=STEPS).map(point).collect();
    let peak = grid.iter().map(|point| point.1).fold(f64::MIN, f64::max);
    let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
        grid.iter().map(|&(effect, ln_density)| term(effect) * (ln_density - peak).exp()).sum()
    };
    let total = sum(&|_| 1.0);
    let mean = sum(&|effect| effect) / total;
    (mean, (sum(&|effect| (effect - mean).powi(2)) / total).sqrt())
}

/// How a site departs from the predictions, as far as its tests show.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SiteEffect {
    scatter: SiteScatter,
    tests: usize,
    shift: f64,
    /// The standard deviation of `shift`.
    uncertainty: f64,
    within: f64,
    left_out: usize,
    surprising: usize,
}

impl SiteEffect {
    /// The scatter that was expected before any test.
    pub fn scatter(&self) -> SiteScatter {
        self.scatter
    }

    /// The number of tests that were used.
    pub fn tests(&self) -> usize {
        self.tests
    }

    /// The likeliest logarithm of measured/predicted for another pile at the site.
    pub fn shift(&self) -> f64 {
        self.shift
    }

    /// What a prediction is multiplied by to give the median at this site.
    pub fn factor(&self) -> f64 {
        self.shift.exp()
    }

    /// The standard deviation of the error that is left, in logarithms.
    pub fn deviation(&self) -> f64 {
        self.uncertainty.hypot(self.within)
    }

    /// The median and bounds at this site for a pile whose prediction was `predicted`.
    ///
    /// # Errors
    /// If `level` is not from 0.5 to 0.9999.
    pub fn estimate(&self, predicted: f64, level: f64) -> Result<Estimate> {
        require_level(level)?;
        let margin = |probability| quantile(probability, f64::INFINITY) * self.deviation();
        let (median, two_sided) = (predicted * self.factor(), margin(0.5 + level / 2.0));
        Ok(Estimate {
            lower: Some(median * (-two_sided).exp()),
            upper: Some(median * two_sided.exp()),
            design: Some(median * (-margin(level)).exp()),
            ..Estimate::new(median)
        })
    }

    /// The effect after one more test to failure, if that comes out as now expected.
    #[must_use]
    pub fn after_one_more_test(&self) -> Self {
        let uncertainty = self.uncertainty * self.within / self.deviation();
        Self { tests: self.tests + 1, uncertainty, ..*self }
    }

    /// The share by which one more test to failure is likely to raise the one-sided bound at
    /// `level`: 0.1 for a tenth. The gain is as likely to be larger as smaller.
    ///
    /// # Errors
    /// If `level` is not from 0.5 to 0.9999.
    pub fn likely_gain(&self, level: f64) -> Result<f64> {
        require_level(level)?;
        let narrowing = self.deviation() - self.after_one_more_test().deviation();
        Ok((quantile(level, f64::INFINITY) * narrowing).exp_m1())
    }

    /// What is doubtful about the tests. The notes have no subject.
    pub fn notes(&self) -> Vec<Note> {
        let counted = |kind: NoteKind, count| (count > 0).then(|| kind.note().with("count", count));
        let counts = [counted(FAR_ABOVE, self.left_out), counted(SURPRISE, self.surprising)];
        counts.into_iter().flatten().chain(self.disagreement()).collect()
    }

    pub(super) fn disagreement(&self) -> Option<Note> {
        (self.within > 1.25 * self.scatter.within).then(|| {
            let note = TESTS_DISAGREE.note().with("expected", Detail::Number(self.scatter.within));
            note.with("found", Detail::Number(self.within))
        })
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;
    use crate::model::Observation::{AtLeast, Exact};

    const SCATTER: SiteScatter = SiteScatter::SPT_METHODS;

    /// By hand, with variances of 0.21 between sites and 0.04 within.
    #[test]
    fn exact_tests_give_the_conjugate_normal_update() {
        let (one, two) = (SCATTER.update([Exact(0.3)]), SCATTER.update([Exact(0.3), Exact(0.1)]));
        assert_abs_diff_eq!(one.shift(), 0.3 * 0.84, epsilon = 1e-12);
        assert_abs_diff_eq!(one.deviation().powi(2), 0.04 + 0.21 * 0.16, epsilon = 1e-12);
        assert_abs_diff_eq!(two.shift(), 0.2 * 0.21 / 0.23, epsilon = 1e-12);
        assert_abs_diff_eq!(
            one.after_one_more_test().deviation(),
            two.deviation(),
            epsilon = 1e-12
        );
        assert_abs_diff_eq!(SCATTER.update([]).deviation(), 0.5, epsilon = 1e-12);
    }

    /// A half-normal error has the mean 0.5 sqrt(2/pi), of which the site's share is 0.84.
    #[test]
    fn a_test_that_held_raises_the_site_only_if_it_went_far_enough() {
        let expected = 0.84 * 0.5 * std::f64::consts::FRAC_2_PI.sqrt();
        assert_abs_diff_eq!(SCATTER.update([AtLeast(0.0)]).shift(), expected, epsilon = 1e-6);
        let idle = SCATTER.update([AtLeast(-3.0)]);
        assert!(idle.shift().abs() < 1e-6 && (idle.deviation() - 0.5).abs() < 1e-6);
    }

    #[test]
    fn a_slip_cannot_raise_a_site_and_tests_that_disagree_widen_it() {
        let slip = SCATTER.update([Exact(1000f64.ln())]);
        assert!(slip.shift() == 0.0 && slip.notes()[0].is(&FAR_ABOVE));
        assert!(SCATTER.update([Exact(-3.0)]).shift() < -2.0);
        let mixed = SCATTER.update([Exact(-0.6), Exact(0.6)]);
        assert!(mixed.deviation() > 0.45 && mixed.notes()[0].is(&TESTS_DISAGREE));
    }
}
