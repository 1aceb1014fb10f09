//! What a site's tests show of a model's slopes.
//!
//! A model that was fitted to few records is unsure of its slopes, so part of its error is shared
//! by piles that are alike, and not by the whole site. That part is taken to have the posterior
//! covariance of a Bayesian linear regression on the standardised features. A test then moves the
//! piles that resemble it the most.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

use super::SiteScatter;
use crate::algebra::{Cholesky, product};

/// The shift at a site as a linear function of the standardised features.
#[derive(Debug, Clone)]
pub(super) struct SiteSlopes {
    constant: f64,
    slopes: Array1<f64>,
    /// No pile is moved further than a test was out, or against all of them.
    limits: (f64, f64),
}

impl SiteSlopes {
    /// From standardised `training` rows, over which the model's values have the variance `signal`,
    /// and the `errors` of the standardised `tests`. `None` where these show nothing.
    pub(super) fn new(
        training: ArrayView2<'_, f64>,
        signal: f64,
        scatter: SiteScatter,
        tests: ArrayView2<'_, f64>,
        errors: ArrayView1<'_, f64>,
    ) -> Option<Self> {
        let (rows, width) = training.dim();
        let moments = product(training.t(), training);
        // The prior shares the signal evenly among the features that vary.
        let varying = moments.diag().sum() / rows as f64;
        let penalty = scatter.total().powi(2) * varying / signal;
        let regular = &moments + Array2::<f64>::eye(width) * penalty;
        let covariance = Cholesky::new(regular.view()).ok()?.inverse().ok()?;
        // The scatter at unseen sites holds the slopes' part already, at a typical leverage.
        let fitted = (&covariance * &moments).sum() / rows as f64;
        let share = 1.0 - fitted;
        let [of_slopes, of_site, own] =
            [scatter.total(), scatter.between(), scatter.within()].map(|it| share * it * it);

        let reach = product(tests, covariance.view()) * of_slopes;
        let among_tests =
            product(reach.view(), tests.t()) + of_site + Array2::<f64>::eye(errors.len()) * own;
        let weights = Cholesky::new(among_tests.view()).ok()?.solve(errors).ok()?;
        let limits = errors.fold((0.0, 0.0), |(least, most), &it| (it.min(least), it.max(most)));
        Some(Self { constant: of_site * weights.sum(), slopes: weights.dot(&reach), limits })
    }

    /// The shift for each of the standardised rows.
    pub(super) fn shifts(&self, rows: ArrayView2<'_, f64>) -> Array1<f64> {
        let shift = |row: ArrayView1<'_, f64>| self.constant + row.dot(&self.slopes);
        rows.rows()
            .into_iter()
            .map(|row| shift(row).max(self.limits.0).min(self.limits.1))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    /// By hand: the penalty is 2, so the slope's covariance is 1/4 and the share 3/4. The test's
    /// variance is 3/4 (1/4 + 1), and its covariance with z is 3/4 (z/4 + 0.64).
    #[test]
    fn a_test_moves_the_piles_like_it_most_and_none_past_itself() {
        let (training, scatter) = (array![[-1.0], [1.0]], SiteScatter::new(1.0, 0.6).unwrap());
        let (test, error) = (array![[1.0]], array![0.5]);
        let slopes = SiteSlopes::new(training.view(), 0.5, scatter, test.view(), error.view());
        let shifts = slopes.unwrap().shifts(array![[1.0], [-1.0], [30.0], [-30.0]].view());
        assert!((shifts - array![0.356, 0.156, 0.5, 0.0]).abs().sum() < 1e-12);
    }
}
