//! What every built-in learner gives.

use ndarray::{Array1, ArrayView2, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::kernel::KernelSum;
use super::mlp::Network;
use super::power_law::PowerLaw;
use super::tree::TreeSum;
use crate::samples::{require_features, require_finite_predictions};
use crate::{Error, Predictor, Result, Weights};

/// Rows predicted at a time: enough to be worth a thread, few enough to stay in cache.
const BATCH: usize = 512;

/// A model fitted by one of the built-in learners.
///
/// It can be saved with serde, and is validated when read. It predicts the same bits afterwards
/// if the format keeps floating-point numbers whole, as `serde_json` does with `float_roundtrip`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Unvalidated")]
pub struct Fitted {
    width: usize,
    form: Form,
}

#[derive(Deserialize)]
struct Unvalidated {
    width: usize,
    form: Form,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Form {
    Linear(Weights),
    Kernels(KernelSum),
    Trees(TreeSum),
    Network(Network),
    PowerLaw(PowerLaw),
}

impl Fitted {
    pub(super) fn new(width: usize, form: Form) -> Result<Self> {
        let sound = match &form {
            Form::Linear(weights) => weights.coefficients.len() == width,
            Form::Kernels(sum) => sum.is_sound(width),
            Form::Trees(sum) => sum.is_sound(width),
            Form::Network(network) => network.is_sound(width),
            Form::PowerLaw(law) => law.is_sound(width),
        };
        if sound && width > 0 { Ok(Self { width, form }) } else { Err(Error::damaged_model()) }
    }

    /// The coefficients of a linear or ridge model, in the features' own units.
    pub fn coefficients(&self) -> Option<&Weights> {
        if let Form::Linear(weights) = &self.form { Some(weights) } else { None }
    }

    pub(crate) fn is_power_law(&self) -> bool {
        matches!(self.form, Form::PowerLaw(_))
    }

    fn predict_batch(&self, x: ArrayView2<'_, f64>) -> Array1<f64> {
        match &self.form {
            Form::Linear(weights) => weights.apply(x),
            Form::Kernels(sum) => sum.predict(x),
            Form::Trees(sum) => sum.predict(x),
            Form::Network(network) => network.predict(x),
            Form::PowerLaw(law) => law.predict(x),
        }
    }
}

impl TryFrom<Unvalidated> for Fitted {
    type Error = Error;

    fn try_from(read: Unvalidated) -> Result<Self> {
        Self::new(read.width, read.form)
    }
}

impl Predictor for Fitted {
    fn predict(&self, x: ArrayView2<'_, f64>) -> Result<Array1<f64>> {
        require_features(x, self.width)?;
        if x.nrows() <= BATCH && !x.is_empty() {
            return require_finite_predictions(self.predict_batch(x));
        }
        let batches: Vec<_> = x.axis_chunks_iter(Axis(0), BATCH).collect();
        let predictions = batches.into_par_iter().flat_map_iter(|batch| self.predict_batch(batch));
        require_finite_predictions(Array1::from(predictions.collect::<Vec<f64>>()))
    }
}
