//! Conformal bounds from errors on unseen sites.
//!
//! Rows of one site share part of their error, so each counts for `1 / (1 + (rows - 1) rho)`,
//! where `rho` is the errors' correlation within sites. With `rho` zero this is ordinary conformal
//! prediction; with `rho` one, each site counts once.

use ndarray::ArrayView1;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::Result;
pub(crate) use crate::error::require_level;
use crate::split::Groups;

/// Fewer sites than this say nothing of the scatter between sites.
const FEWEST_SITES: usize = 3;

/// Held-out errors, measured less predicted, each with its weight.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Calibration {
    errors: Vec<(f64, f64)>,
    sites: usize,
}

/// Distances from the blend's centre, in the scale that it works in.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Margins {
    pub(crate) two_sided: f64,
    /// Downward.
    pub(crate) one_sided: f64,
}

impl Calibration {
    pub(crate) fn new(errors: ArrayView1<'_, f64>, groups: &Groups) -> Self {
        let errors = errors.iter().copied().zip(row_weights(errors, groups)).collect();
        Self { errors, sites: groups.count() }
    }

    /// Why there are no bounds at `level`, or what they rest on besides the errors' ranks.
    pub(crate) fn caveat(&self, level: f64) -> Option<String> {
        let (rows, sites, percent) = (self.errors.len(), self.sites, percent(level));
        if rows < rows_needed(level) {
            let needed = rows_needed(level);
            Some(format!(
                "no {percent}% bounds: they need {needed} held-out rows, and the model has {rows}"
            ))
        } else if sites < FEWEST_SITES {
            Some(format!("no bounds: they need {FEWEST_SITES} sites, and the model has {sites}"))
        } else {
            self.rank_bound(level, f64::abs).is_none().then(|| {
                format!("{sites} sites are few for {percent}% bounds, so these are widened by Student's t")
            })
        }
    }

    /// `None` where the data cannot support `level`.
    pub(crate) fn margins(&self, level: f64) -> Result<Option<Margins>> {
        require_level(level)?;
        if self.errors.len() < rows_needed(level) || self.sites < FEWEST_SITES {
            return Ok(None);
        }
        let margin = |score: fn(f64) -> f64, probability: f64| {
            self.rank_bound(level, score).unwrap_or_else(|| {
                let largest =
                    self.errors.iter().map(|&(error, _)| score(error)).fold(0.0, f64::max);
                largest.max(student(probability, self.total() - 1.0) * self.mean(|e| e * e).sqrt())
            })
        };
        Ok(Some(Margins {
            two_sided: margin(f64::abs, 0.5 + level / 2.0),
            one_sided: margin(|error| -error, level),
        }))
    }

    /// For errors in logarithms, the logarithm of the mean of predicted/measured: `s^2 / 2` for a
    /// normal scatter `s`. That comes from the mean absolute error, so that one wild fold cannot
    /// drag every prediction down.
    pub(crate) fn ratio_bias(&self) -> f64 {
        std::f64::consts::FRAC_PI_4 * self.mean(f64::abs).powi(2)
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.errors
            .iter()
            .all(|&(error, weight)| error.abs() < 1e150 && weight > 0.0 && weight <= 1.0)
    }

    fn total(&self) -> f64 {
        self.errors.iter().map(|(_, weight)| weight).sum()
    }

    fn mean(&self, term: impl Fn(f64) -> f64) -> f64 {
        let sum: f64 = self.errors.iter().map(|&(error, weight)| weight * term(error)).sum();
        sum / self.total().max(f64::MIN_POSITIVE)
    }

    /// The least score that covers `level` of the weight, counting the new case as uncovered.
    fn rank_bound(&self, level: f64, score: fn(f64) -> f64) -> Option<f64> {
        let mut scores: Vec<_> =
            self.errors.iter().map(|&(error, weight)| (score(error), weight)).collect();
        scores.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut missing = level * (self.total() + 1.0) - 1e-9;
        scores.into_iter().find_map(|(score, weight)| {
            missing -= weight;
            (missing <= 0.0).then_some(score)
        })
    }
}

/// A level as messages give it, without the noise of the multiplication.
pub(crate) fn percent(level: f64) -> f64 {
    (level * 1e6).round() / 1e4
}

fn rows_needed(level: f64) -> usize {
    (level / (1.0 - level) - 1e-9).ceil() as usize
}

fn student(probability: f64, freedom: f64) -> f64 {
    StudentsT::new(0.0, 1.0, freedom.max(1.0)).map_or(f64::MAX, |t| t.inverse_cdf(probability))
}

/// How many independent rows each row is worth, from a one-way analysis of variance of `errors`.
pub(super) fn row_weights(errors: ArrayView1<'_, f64>, groups: &Groups) -> Vec<f64> {
    let (labels, sizes) = (groups.labels(), groups.sizes());
    let mut means = vec![0.0; groups.count()];
    for (error, &site) in errors.iter().zip(labels) {
        means[site] += error / sizes[site] as f64;
    }
    let squares: f64 = errors.iter().zip(labels).map(|(e, &site)| (e - means[site]).powi(2)).sum();
    let within = squares / (errors.len() - groups.count()).max(1) as f64;
    let total = errors.dot(&errors) / errors.len() as f64;
    let correlation = if total > 0.0 { (1.0 - within / total).clamp(0.0, 1.0) } else { 0.0 };
    labels.iter().map(|&site| 1.0 / (1.0 + (sizes[site] - 1) as f64 * correlation)).collect()
}

#[cfg(test)]
mod tests {
    use ndarray::Array1;

    use super::*;

    fn of_single_rows(count: u32) -> Calibration {
        let errors: Array1<f64> = (1..=count).map(|rank| -f64::from(rank)).collect();
        Calibration::new(errors.view(), &Groups::single_rows(errors.len()))
    }

    /// Split conformal prediction takes the error of rank `ceil(level (n + 1))`.
    #[test]
    fn independent_rows_give_the_conformal_rank() {
        for (count, rank) in [(9, 9.0), (19, 18.0), (100, 91.0)] {
            let margins = of_single_rows(count).margins(0.9).unwrap().unwrap();
            assert_eq!((margins.two_sided, margins.one_sided), (rank, rank));
        }
    }

    #[test]
    fn too_few_rows_give_a_reason_and_no_bound() {
        assert!(of_single_rows(8).margins(0.9).unwrap().is_none());
        assert!(of_single_rows(8).caveat(0.9).unwrap().contains("need 9"));
        assert!(of_single_rows(8).margins(90.0).is_err());
    }

    /// Student's t at 0.95 with three degrees of freedom is 2.353 in the tables.
    #[test]
    fn copies_of_a_site_count_once() {
        let errors: Array1<f64> =
            (0..40).map(|row| if row % 2 == 0 { 1.0 } else { -1.0 }).collect();
        let calibration =
            Calibration::new(errors.view(), &Groups::by_site((0..40).map(|row| row % 4)));
        assert!((calibration.margins(0.9).unwrap().unwrap().two_sided - 2.353).abs() < 1e-3);
        assert!(calibration.caveat(0.9).unwrap().contains("Student"));
    }
}
