//! Choosing the variances and length scales.
//!
//! Newton steps with the average-information matrix (Gilmour, Thompson and Cullis 1995) in place
//! of the Hessian. They need one inverse each and converge in about ten.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, Zip, s};

use crate::algebra::{Cholesky, product};
use crate::learn::kernel::{as_centres, decay, squared_distances};
use crate::{Result, Samples};

/// Positions in the vector of logarithms. Each feature's departure from the common squared
/// inverse length follows.
const TREND: usize = 0;
const SITE: usize = 1;
const NOISE: usize = 2;
const SMOOTH: usize = 3;
const ROUGHNESS: usize = 4;

/// Prior median and standard deviation of the logarithm, for a target of unit variance.
const PRIORS: [(f64, f64); 5] = [(0.3, 1.5), (0.1, 1.5), (0.1, 2.0), (0.2, 1.5), (1.5, 1.0)];
const DEPARTURE_PRIOR: (f64, f64) = (1.0, 1.0);

/// Keeps the covariance positive definite when the data have no noise.
const LEAST_NOISE: f64 = 1e-6;
/// Prior variance of the constant term.
pub(super) const CONSTANT: f64 = 1.0;

/// Variances, and one inverse length scale for each feature.
pub(super) struct Hyperparameters {
    pub(super) trend: f64,
    pub(super) site: f64,
    pub(super) noise: f64,
    /// `None` without a smooth part.
    pub(super) smooth: Option<f64>,
    pub(super) inverse_lengths: Array1<f64>,
}

pub(super) fn maximise(samples: Samples<'_>, smooth: bool) -> Result<Hyperparameters> {
    let problem = Problem::new(samples, smooth);
    let mut point = problem.at(problem.prior_centre.clone())?;
    for _ in 0..25 {
        let (gradient, information) = problem.derivatives(&point)?;
        let step = Cholesky::new(information.view())?.solve(gradient.view())?;
        if step.dot(&gradient) < 0.04 {
            break;
        }
        let longest = step.fold(1.5, |most, value| value.abs().max(most));
        let attempt = |share: f64| problem.at(&point.logs + &step * (share * 1.5 / longest)).ok();
        let mut attempts = [1.0, 0.4, 0.1].into_iter().filter_map(attempt);
        match attempts.find(|next| next.ln_posterior > point.ln_posterior) {
            Some(better) => point = better,
            None => break,
        }
    }
    Ok(point.values)
}

struct Problem<'a> {
    x: ArrayView2<'a, f64>,
    y: ArrayView1<'a, f64>,
    inner_products: Array2<f64>,
    same_site: Array2<f64>,
    prior_centre: Array1<f64>,
    prior_precision: Array1<f64>,
}

struct Iterate {
    logs: Array1<f64>,
    values: Hyperparameters,
    /// The smooth part's covariance, and its derivative by the squared distance.
    smooth: Option<(Array2<f64>, Array2<f64>)>,
    factor: Cholesky,
    /// The covariance's inverse times the target.
    alpha: Array1<f64>,
    ln_posterior: f64,
}

impl<'a> Problem<'a> {
    fn new(samples: Samples<'a>, smooth: bool) -> Self {
        let (x, rows) = (samples.x(), samples.rows());
        let site = |row: usize| samples.sites().map_or(row, |sites| sites[row]);
        let count = if smooth { PRIORS.len() + x.ncols() } else { SMOOTH };
        let prior = |index: usize| *PRIORS.get(index).unwrap_or(&DEPARTURE_PRIOR);
        Self {
            x,
            y: samples.y(),
            inner_products: product(x, x.t()),
            same_site: Array2::from_shape_fn((rows, rows), |(a, b)| f64::from(site(a) == site(b))),
            prior_centre: (0..count).map(|index| prior(index).0.ln()).collect(),
            prior_precision: (0..count).map(|index| prior(index).1.powi(-2)).collect(),
        }
    }

    fn at(&self, logs: Array1<f64>) -> Result<Iterate> {
        let inverse_length = |feature: usize| match logs.get(PRIORS.len() + feature) {
            Some(departure) => (0.5 * (logs[ROUGHNESS] + departure)).exp(),
            None => 1.0,
        };
        let values = Hyperparameters {
            trend: logs[TREND].exp(),
            site: logs[SITE].exp(),
            noise: logs[NOISE].exp() + LEAST_NOISE,
            smooth: logs.get(SMOOTH).map(|log| log.exp()),
            inverse_lengths: (0..self.x.ncols()).map(inverse_length).collect(),
        };
        let mut covariance = Zip::from(&self.inner_products)
            .and(&self.same_site)
            .map_collect(|inner, same| CONSTANT + values.trend * inner + values.site * same);
        covariance.diag_mut().mapv_inplace(|variance| variance + values.noise);
        let smooth = values.smooth.map(|variance| self.matern(variance, &values.inverse_lengths));
        if let Some((part, _)) = &smooth {
            covariance += part;
        }
        let factor = Cholesky::new(covariance.view())?;
        let alpha = factor.solve(self.y)?;
        let penalty = (&logs - &self.prior_centre).pow2().dot(&self.prior_precision);
        let ln_posterior = -0.5 * (self.y.dot(&alpha) + factor.ln_determinant() + penalty);
        Ok(Iterate { logs, values, smooth, factor, alpha, ln_posterior })
    }

    fn matern(&self, variance: f64, inverse_lengths: &Array1<f64>) -> (Array2<f64>, Array2<f64>) {
        let scaled = &self.x * inverse_lengths;
        let centres = as_centres(scaled.view());
        let mut covariance = Array2::zeros(self.same_site.dim());
        let mut slope = Array2::zeros(self.same_site.dim());
        let rows = covariance.rows_mut().into_iter().zip(slope.rows_mut());
        for (point, (values, slopes)) in scaled.rows().into_iter().zip(rows) {
            let values = values.into_slice().unwrap_or_default();
            let slopes = slopes.into_slice().unwrap_or_default();
            fearless_simd::dispatch!(fearless_simd::Level::new(), _ => {
                squared_distances(point, &centres, values);
                for (value, slope) in values.iter_mut().zip(slopes) {
                    let (distance, fall) = (value.sqrt(), variance * decay(value.sqrt()));
                    (*value, *slope) = ((1.0 + distance) * fall, -0.5 * fall);
                }
            });
        }
        (covariance, slope)
    }

    /// The gradient of the log posterior, and the information matrix. With `K'` the covariance's
    /// derivative by one logarithm, both need only `K' alpha` and the trace of `K^-1 K'`.
    fn derivatives(&self, point: &Iterate) -> Result<(Array1<f64>, Array2<f64>)> {
        let (inverse, alpha, values) = (point.factor.inverse()?, &point.alpha, &point.values);
        let mut applied = Array2::zeros((point.logs.len(), alpha.len()));
        let mut traces = Array1::zeros(point.logs.len());
        let mut set = |index: usize, variance: f64, part: &Array2<f64>| {
            applied.row_mut(index).assign(&(part.dot(alpha) * variance));
            traces[index] = variance * part.flatten().dot(&inverse.flatten());
        };
        set(TREND, values.trend, &self.inner_products);
        set(SITE, values.site, &self.same_site);
        if let Some((covariance, slope)) = &point.smooth {
            set(SMOOTH, 1.0, covariance);
            // A feature's `K'` is `slope * (a - b)^2`; expanding the square leaves matrix products.
            let z = &self.x * &values.inverse_lengths;
            let (squares, alphas) = (z.pow2(), alpha.view().insert_axis(Axis(1)));
            let by_feature = &squares * &slope.dot(alpha).insert_axis(Axis(1))
                - 2.0 * &z * product(slope.view(), (&z * &alphas).view())
                + product(slope.view(), (&squares * &alphas).view());
            let weighted = slope * &inverse;
            let cross = (&z * &product(weighted.view(), z.view())).sum_axis(Axis(0));
            let feature_traces = 2.0 * (weighted.sum_axis(Axis(1)).dot(&squares) - cross);
            applied.row_mut(ROUGHNESS).assign(&by_feature.sum_axis(Axis(1)));
            traces[ROUGHNESS] = feature_traces.sum();
            applied.slice_mut(s![PRIORS.len().., ..]).assign(&by_feature.t());
            traces.slice_mut(s![PRIORS.len()..]).assign(&feature_traces);
        }
        let free_noise = values.noise - LEAST_NOISE;
        applied.row_mut(NOISE).assign(&(alpha * free_noise));
        traces[NOISE] = free_noise * inverse.diag().sum();

        let pull = (&point.logs - &self.prior_centre) * &self.prior_precision;
        let gradient = 0.5 * (applied.dot(alpha) - traces) - pull;
        let spread = product(applied.view(), inverse.view());
        let information = 0.5 * product(spread.view(), applied.t());
        Ok((gradient, information + Array2::from_diag(&self.prior_precision)))
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::random::generator;

    #[test]
    fn the_gradient_matches_finite_differences() {
        let mut random = generator(3, 0);
        let x = Array2::from_shape_simple_fn((15, 3), || random.gen_range(-1.0..1.0));
        let y = Array1::from_shape_simple_fn(15, || random.gen_range(-1.0..1.0));
        let sites: Vec<usize> = (0..15).map(|row| row / 3).collect();
        let samples = Samples::new(x.view(), y.view()).unwrap().with_sites(&sites).unwrap();
        for smooth in [true, false] {
            let problem = Problem::new(samples, smooth);
            let logs = problem.prior_centre.mapv(|log| log + random.gen_range(-1.0..1.0));
            let (gradient, _) = problem.derivatives(&problem.at(logs.clone()).unwrap()).unwrap();
            for (index, slope) in gradient.iter().enumerate() {
                let moved = |by: f64| {
                    let mut logs = logs.clone();
                    logs[index] += by;
                    problem.at(logs).unwrap().ln_posterior
                };
                assert!((slope - (moved(1e-5) - moved(-1e-5)) / 2e-5).abs() < 1e-6, "{index}");
            }
        }
    }
}
