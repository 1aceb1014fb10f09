//! Measured records, and what is learned from them.
//!
//! A [`Dataset`] holds cases with their observations. Fitting a blend of
//! [`multiview`](crate::multiview) to one gives a [`Model`], which owns its views, predicts with
//! intervals, takes account of a site's own tests, and can be saved.
//!
//! ```
//! use geocapacity::model::{Dataset, Model, Observation};
//! use geocapacity::multiview::Recipe;
//! use geocapacity::pile::Material;
//! use geocapacity::pile::learned::{PileSummary, summary_training};
//!
//! // Made-up tests on 0.35 m square piles, of which the last did not fail.
//! let pile = |length| PileSummary::new(Material::Concrete, 1.4, 0.1225, length, 20.0);
//! let piles = vec![pile(10.0)?, pile(12.0)?, pile(15.0)?, pile(18.0)?];
//! let failed = [900.0, 1050.0, 1250.0].map(Observation::Exact);
//! let tests = Dataset::new(piles, failed.into_iter().chain([Observation::AtLeast(1300.0)]))?;
//!
//! let text = summary_training(tests)?.fit(&Recipe::default())?.to_json()?;
//! let model = Model::<PileSummary>::from_json(&text)?;
//! assert!(model.predict(&[pile(20.0)?])?[0] > 1300.0);
//! # Ok::<(), geocapacity::Error>(())
//! ```

pub(crate) mod calibration;
mod case;
mod combinations;
mod dataset;
pub(crate) mod domain;
mod ensemble;
mod file;
mod fitted;
pub(crate) mod log_transform;
pub(crate) mod members;
mod migration;
pub(crate) mod normal;
mod prediction;
mod site_slopes;
mod site_update;
mod table;
mod uneven_scatter;

pub use case::Case;
pub(crate) use dataset::pick;
pub use dataset::{Dataset, Observation};
pub use domain::Outside;
pub use ensemble::{Ensemble, SiteUpdate};
#[cfg(feature = "cli")]
pub(crate) use file::ModelFile;
pub use fitted::Model;
pub(crate) use fitted::Views;
pub use prediction::{Prediction, SiteGain};
pub use site_update::{SiteEffect, SiteScatter};
pub(crate) use table::TableView;
pub use table::{Entry, TableRow};
