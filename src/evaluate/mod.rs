//! How good a model is: errors on held-out rows, resistance factors, and where it goes wrong.
//!
//! ```
//! use geocapacity::evaluate::{Metrics, cross_validate};
//! use geocapacity::learn::Linear;
//! use geocapacity::ndarray::{Array1, Array2};
//! use geocapacity::split::Groups;
//! use geocapacity::Samples;
//!
//! let x = Array2::from_shape_fn((20, 1), |(row, _)| row as f64);
//! let y = x.column(0).mapv(|value| 3.0 * value + 1.0);
//! let samples = Samples::new(x.view(), y.view())?;
//! let held_out = cross_validate(&Linear::new(), samples, &Groups::of(samples).folds(5, 0)?, 0.9)?;
//! let predicted: Array1<f64> = held_out.iter().map(|estimate| estimate.value).collect();
//! assert!(Metrics::new(y.view(), predicted.view())?.rmse < 1e-9);
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod comparison;
mod cross_validation;
mod findings;
mod importance;
mod metrics;
mod reliability;
mod rules;
mod score;

pub use comparison::{Comparison, Evaluation};
pub(crate) use comparison::{folds, held_out};
pub use cross_validation::{coverage, cross_validate};
pub use importance::permutation_importance;
pub use metrics::{Metrics, Ratios};
pub use reliability::Reliability;
pub use rules::{Condition, OverpredictionRule, overprediction_rules};
pub use score::{OneTest, ResistanceFactors, Score};
