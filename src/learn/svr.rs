//! Support vector regression, solved by linfa-svm.

use linfa::DatasetBase;
use linfa::traits::Fit;
use linfa_svm::Svm;
use ndarray::Axis;

use super::kernel::{Kernel, KernelSum, as_centres};
use super::scale::{Scale, Scaler};
use crate::error::{require_at_most, require_within};
use crate::{Error, Result, Samples, Weights};

/// The solver holds the whole kernel matrix: 800 MB at this size.
const MOST_ROWS: usize = 10_000;

/// Epsilon-SVR on standardised features and target, for up to 10,000 rows.
///
/// The defaults are scikit-learn's: `c` 1, `epsilon` 0.1, and `gamma` one over the number of
/// columns that vary.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Svr {
    kernel: Kernel,
    c: f64,
    epsilon: f64,
    gamma: Option<f64>,
}

impl Svr {
    /// The Gaussian kernel `exp(-gamma |a - b|^2)`.
    pub fn rbf() -> Self {
        Self { kernel: Kernel::Gaussian, c: 1.0, epsilon: 0.1, gamma: None }
    }

    /// The kernel `(1 + gamma a.b)^degree`, of degree 1 to 5.
    pub fn polynomial(degree: u8) -> Self {
        Self { kernel: Kernel::Polynomial(degree), ..Self::rbf() }
    }

    /// The cost of an error beyond `epsilon`; larger fits more closely and more slowly.
    pub fn c(self, c: f64) -> Self {
        Self { c, ..self }
    }

    /// The error that costs nothing, in standard deviations of the target.
    pub fn epsilon(self, epsilon: f64) -> Self {
        Self { epsilon, ..self }
    }

    /// The kernel's `gamma`, on standardised features.
    pub fn gamma(self, gamma: f64) -> Self {
        Self { gamma: Some(gamma), ..self }
    }

    pub(crate) fn require_room_for(rows: usize) -> Result<()> {
        require_at_most("rows for SVR", rows, MOST_ROWS)
    }

    pub(super) fn train(&self, samples: Samples<'_>) -> Result<KernelSum> {
        Self::require_room_for(samples.rows())?;
        require_within("c", self.c, 1e-6..=1e6, "")?;
        require_within("epsilon", self.epsilon, 1e-6..=10.0, "")?;
        let mut inputs = Scaler::of(samples.x());
        let gamma = self.gamma.unwrap_or(1.0 / inputs.varying() as f64);
        require_within("gamma", gamma, 1e-9..=1e3, "")?;
        // linfa's polynomial kernel has no gamma, so it goes into the features for both kernels.
        inputs.0.iter_mut().for_each(|scale| scale.spread /= gamma.sqrt());
        let target = Scale::of(samples.y());
        let (x, y) = (inputs.apply(samples.x()), target.apply_all(samples.y()));

        // Shrinking is unsound in linfa-svm 0.8, and its default tolerance can run for minutes.
        let solver = Svm::<f64, f64>::params().eps(1e-3).shrinking(false);
        let solver = solver.c_svr(self.c, Some(self.epsilon));
        let solver = if let Kernel::Polynomial(degree) = self.kernel {
            require_within("degree", degree.into(), 1.0..=5.0, "")?;
            solver.polynomial_kernel(1.0, degree.into())
        } else {
            solver.gaussian_kernel(1.0)
        };
        let solved = solver.fit(&DatasetBase::new(x.view(), y.view()));
        let solved = solved.map_err(|cause| Error::Numerical(cause.to_string()))?;
        // The solver tells why it stopped only in its text.
        if !solved.to_string().starts_with("Exited") {
            return Err(Error::Numerical("SVR did not converge; lower c or gamma".into()));
        }

        let support: Vec<usize> = (0..x.nrows()).filter(|&row| solved.alpha[row] != 0.0).collect();
        Ok(KernelSum {
            inputs,
            target,
            kernel: self.kernel,
            centres: as_centres(x.select(Axis(0), &support).view()),
            weights: support.iter().map(|&row| solved.alpha[row]).collect(),
            trend: Weights::new(vec![0.0; samples.width()], -solved.rho),
        })
    }
}
