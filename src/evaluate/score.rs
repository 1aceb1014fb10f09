//! How one learner or method did on records that it had not seen.

use std::collections::HashSet;

use ndarray::{Array1, aview1};
use serde::{Deserialize, Serialize};

use super::{Metrics, Reliability};
use crate::Result;
use crate::model::{Observation, calibration, pick};
use crate::split::Groups;

/// A resistance factor rests on the tail of the errors, which fewer failures than this, or
/// failures at fewer sites, do not show.
pub(super) const FEWEST_TESTS: usize = 20;
pub(super) const FEWEST_SITES: usize = 5;

/// One learner's or method's errors. Only tests that failed are scored, except in `reliability`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// The learner or method.
    pub name: String,
    /// Measured and predicted, for the records that it covers.
    pub pairs: Vec<(f64, f64)>,
    /// Its errors.
    pub metrics: Metrics,
    /// A learner's errors on random folds, where the others are by site.
    pub at_random: Option<Metrics>,
    /// The share of a learner's intervals that hold.
    pub coverage: Option<f64>,
    /// `None` unless every value is above zero. Tests that did not fail count as lower bounds.
    pub reliability: Option<Reliability>,
    /// `None` with under 20 failures, or failures at under 5 sites.
    pub resistance_factors: Option<ResistanceFactors>,
    /// `None` unless some site has two different failures.
    pub one_test: Option<OneTest>,
}

/// The factors on predicted capacity for load and resistance factor design.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ResistanceFactors {
    /// For [`Reliability::REDUNDANT`].
    pub redundant: f64,
    /// For [`Reliability::NOT_REDUNDANT`].
    pub not_redundant: f64,
    /// `redundant` over the bias: the share of the true capacity that a design may use.
    pub efficiency: f64,
}

/// What one test at a site does for its other tests, with each shown in turn.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OneTest {
    /// The tests that share their site with another.
    pub tests: usize,
    /// Their log RMSE without a test, once any overall bias is removed.
    pub before: f64,
    /// Their log RMSE with one.
    pub after: f64,
}

impl OneTest {
    /// The share by which the error falls.
    pub fn gain(&self) -> f64 {
        1.0 - self.after / self.before
    }
}

impl Score {
    /// `None` if no test that failed has a prediction. `are_sites` tells real sites from stand-ins.
    pub(super) fn new(
        name: &str,
        measured: &[Observation],
        predicted: &[Option<f64>],
        groups: &Groups,
        are_sites: bool,
    ) -> Result<Option<Self>> {
        let covered: Vec<usize> =
            (0..measured.len()).filter(|&row| predicted[row].is_some()).collect();
        let (measured, groups) = (pick(measured, &covered), groups.select(&covered));
        let predicted: Vec<f64> = predicted.iter().flatten().copied().collect();
        let failed: Vec<usize> =
            (0..covered.len()).filter(|&at| !measured[at].is_lower_bound()).collect();
        if failed.is_empty() {
            return Ok(None);
        }
        let pairs: Vec<_> =
            failed.iter().map(|&at| (measured[at].value(), predicted[at])).collect();
        let (values, of_failed): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();

        let is_positive = measured.iter().zip(&predicted).all(|(it, &at)| it.value().min(at) > 0.0);
        let log_ratios: Vec<_> =
            measured.iter().zip(&predicted).map(|(it, &at)| it.log_ratio(at)).collect();
        let reliability = Reliability::new(aview1(&values), aview1(&of_failed)).ok();
        let reliability = reliability.filter(|_| is_positive).map(|of_failures| {
            if failed.len() < covered.len() {
                Reliability::of_log_ratios(&log_ratios)
            } else {
                of_failures
            }
        });
        let distinct = distinct_tests(&failed, &measured, &groups);
        let has_enough =
            distinct.len() >= FEWEST_TESTS && groups.select(&failed).count() >= FEWEST_SITES;
        Ok(Some(Self {
            name: name.into(),
            metrics: Metrics::new(aview1(&values), aview1(&of_failed))?,
            pairs,
            at_random: None,
            coverage: None,
            reliability,
            resistance_factors: reliability.filter(|_| has_enough).map(ResistanceFactors::new),
            one_test: (are_sites && is_positive)
                .then(|| one_test(&log_ratios, &measured, &groups, &distinct))
                .flatten(),
        }))
    }
}

impl ResistanceFactors {
    fn new(reliability: Reliability) -> Self {
        let redundant = reliability.resistance_factor(Reliability::REDUNDANT);
        let not_redundant = reliability.resistance_factor(Reliability::NOT_REDUNDANT);
        Self { redundant, not_redundant, efficiency: redundant / reliability.bias }
    }
}

/// Records of one site with the same measured value are one test.
fn distinct_tests(rows: &[usize], measured: &[Observation], groups: &Groups) -> Vec<usize> {
    let mut seen = HashSet::new();
    let is_new =
        |&row: &usize| seen.insert((groups.labels()[row], measured[row].value().to_bits()));
    rows.iter().copied().filter(is_new).collect()
}

fn one_test(
    log_ratios: &[Observation],
    measured: &[Observation],
    groups: &Groups,
    distinct: &[usize],
) -> Option<OneTest> {
    let calibration = calibration::of_errors(log_ratios, measured, groups);
    let (scatter, mean) = (calibration.site_scatter(1.0)?, calibration.mean());
    let mut by_site = vec![Vec::new(); groups.count()];
    for &row in distinct {
        by_site[groups.labels()[row]].push(log_ratios[row].value());
    }
    let (mut tests, mut before, mut after) = (0, 0.0, 0.0);
    for errors in by_site.into_iter().filter(|errors| errors.len() > 1).map(Array1::from) {
        let shifts = errors.mapv(|error| mean + scatter.update([(error - mean).into()]).shift());
        // Each error less each shift, squared, without the pairs of a test with itself.
        let count = errors.len() as f64;
        let all_pairs =
            count * (errors.dot(&errors) + shifts.dot(&shifts)) - 2.0 * errors.sum() * shifts.sum();
        after += (all_pairs - (&errors - &shifts).pow2().sum()).max(0.0) / (count - 1.0);
        before += (&errors - mean).pow2().sum();
        tests += errors.len();
    }
    let root_mean = |squares: f64| (squares / tests as f64).sqrt();
    (before > 0.0).then(|| OneTest { tests, before: root_mean(before), after: root_mean(after) })
}
