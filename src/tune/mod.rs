//! The search for good settings.
//!
//! [`Family::tune`] searches the settings of a built-in learner, and [`Family::tune_model`] does so
//! for a dataset and fits the winner. Under them lies [`Search`], which
//! maximises any function over a [`Space`]: random trials first, then a multivariate
//! tree-structured Parzen estimator with median pruning. Trials run in parallel, and the same seed
//! gives the same trials on any number of threads, resumed from a journal or not.
//!
//! ```
//! use geocapacity::tune::{Search, Space, Trial};
//!
//! let space = Space::new().log_uniform("rate", 1e-4..=1.0).integer("depth", 1..=9, 1);
//! let score = |trial: &mut Trial| {
//!     let (rate, depth) = (trial.point().number("rate")?, trial.point().number("depth")?);
//!     Ok(-(rate.log10() + 2.0).powi(2) - (depth - 4.0).abs())
//! };
//! let summary = Search::new(100).run(&space, score, |_| {})?;
//! assert_eq!(summary.best().point.integer("depth")?, 4);
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod family;
mod journal;
mod model;
mod objective;
mod parzen;
mod pruner;
mod record;
mod sampler;
mod search;
mod space;
mod trial;

pub use family::Family;
pub use model::{AgainstAuto, TunedModel};
pub use objective::Tuned;
pub use record::{Record, TrialOutcome};
pub use search::Search;
pub use space::{Point, Space};
pub use trial::{Progress, Summary, Trial};
#[cfg(feature = "cli")]
pub(crate) use {family::VALIDATION_SHARE, objective::TuningObjective};
