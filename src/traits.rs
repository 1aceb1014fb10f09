//! The four traits that every model is built from.

use std::fmt::Debug;

use ndarray::{Array1, Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::feature::{Feature, SavedView};
use crate::note::Note;
use crate::{Result, Samples};

/// A way of learning: settings that turn samples into a new, immutable model.
pub trait Regressor: Debug + Send + Sync {
    /// What fitting gives.
    type Model: Predictor;

    /// Validates the settings and learns from `samples`.
    ///
    /// # Errors
    /// If a setting is invalid, the samples are past a limit, or the fit does not converge.
    fn fit(&self, samples: Samples<'_>) -> Result<Self::Model>;
}

/// A fitted model.
pub trait Predictor: Debug + Send + Sync {
    /// One prediction for each row of `x`.
    ///
    /// # Errors
    /// If `x` has the wrong width or a value that is not finite, or a prediction would not be.
    fn predict(&self, x: ArrayView2<'_, f64>) -> Result<Array1<f64>>;

    /// Predictions with bounds meant to hold the true value with probability `level`.
    ///
    /// A model that knows nothing of its own errors leaves the bounds empty, as this default does.
    ///
    /// # Errors
    /// As [`predict`](Self::predict), or if `level` is not from 0.5 to 0.9999.
    fn estimate(&self, x: ArrayView2<'_, f64>, level: f64) -> Result<Vec<Estimate>> {
        let _ = level;
        Ok(self.predict(x)?.into_iter().map(Estimate::new).collect())
    }
}

/// One way of describing cases of type `C` as numbers.
pub trait View<C>: Debug + Send + Sync {
    /// A name for each column of [`encode`](Self::encode).
    fn feature_names(&self) -> Vec<String>;

    /// One row for each case.
    ///
    /// # Errors
    /// An [`Error::Item`](crate::Error::Item) for the first case that the view cannot describe.
    fn encode(&self, cases: &[C]) -> Result<Array2<f64>>;

    /// A copy that has learned its state, such as categories or fill values, from the training
    /// cases. A view without state returns `None`, as this default does.
    ///
    /// # Errors
    /// If the cases are not fit to learn from.
    fn fitted(&self, training: &[C]) -> Result<Option<Box<dyn View<C>>>> {
        let _ = training;
        Ok(None)
    }

    /// The inputs behind the columns, with their units. By default each column is a plain number.
    fn features(&self) -> Vec<Feature> {
        self.feature_names().into_iter().map(Feature::new).collect()
    }

    /// The inputs of `case` that [`encode`](Self::encode) has to guess at: the position of each
    /// among the [`features`](Self::features), and why. By default there are none.
    fn guesses(&self, case: &C) -> Vec<(usize, Note)> {
        let _ = case;
        Vec::new()
    }

    /// What a model file keeps of this view. With `None`, the default, a model that has the view
    /// cannot be saved.
    fn saved(&self) -> Option<SavedView> {
        None
    }
}

/// A rule for blending the predictions of several members.
pub trait Combiner: Debug + Send + Sync {
    /// `holdout` has one column for each member: its predictions for rows it was not fitted on.
    ///
    /// # Errors
    /// If a setting is invalid, or no weights can be found.
    fn weights(&self, holdout: Samples<'_>) -> Result<Weights>;
}

/// A linear blend: `intercept + sum(coefficient * column)`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Weights {
    /// One weight for each column.
    pub coefficients: Vec<f64>,
    /// The constant term.
    pub intercept: f64,
}

impl Weights {
    /// A blend with these weights.
    pub fn new(coefficients: Vec<f64>, intercept: f64) -> Self {
        Self { coefficients, intercept }
    }

    /// Sums row by row, so that a result depends on neither the layout of `x` nor its other rows.
    pub(crate) fn apply(&self, x: ArrayView2<'_, f64>) -> Array1<f64> {
        let (x, coefficients) = (x.as_standard_layout(), ndarray::aview1(&self.coefficients));
        x.rows().into_iter().map(|row| self.intercept + row.dot(&coefficients)).collect()
    }
}

/// A prediction, with what the model knows of its reliability. Values are in the target's unit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The point estimate.
    pub value: f64,
    /// Lower end of the two-sided interval; `None` where the data cannot support the level.
    pub lower: Option<f64>,
    /// Upper end of the two-sided interval; `None` where the data cannot support the level.
    pub upper: Option<f64>,
    /// One-sided bound: the true value exceeds it with the probability of the level.
    pub design: Option<f64>,
    /// Whether the case lies inside the training data; `None` where the model cannot tell.
    pub in_range: Option<bool>,
}

impl Estimate {
    /// A point estimate with nothing known about it.
    pub fn new(value: f64) -> Self {
        Self { value, lower: None, upper: None, design: None, in_range: None }
    }

    /// The same estimate in another unit.
    #[must_use]
    pub fn scaled(&self, factor: f64) -> Self {
        let [lower, upper, design] =
            [self.lower, self.upper, self.design].map(|bound| Some(bound? * factor));
        Self { value: self.value * factor, lower, upper, design, in_range: self.in_range }
    }
}
