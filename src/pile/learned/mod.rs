//! Learned pile capacity: views that bring mechanics into [`Auto`](crate::multiview::Auto), and a
//! built-in model that needs no training.
//!
//! ```
//! use geocapacity::ndarray::array;
//! use geocapacity::pile::Material;
//! use geocapacity::pile::learned::{PileSummary, SummaryPhysics};
//! use geocapacity::{Predictor, Regressor, Samples, View};
//!
//! // Three made-up tests on 0.35 m square piles.
//! let pile = |length| PileSummary::new(Material::Concrete, 1.4, 0.1225, length, 20.0);
//! let x = SummaryPhysics.encode(&[pile(10.0)?, pile(12.0)?, pile(15.0)?])?;
//! let capacities = array![900.0, 1050.0, 1250.0];
//! let model = SummaryPhysics.auto().fit(Samples::new(x.view(), capacities.view())?)?;
//! assert!(model.predict(SummaryPhysics.encode(&[pile(25.0)?])?.view())?[0] > 1250.0);
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod built_in;
mod classical;
mod profile;
mod summary;

pub use built_in::{built_in, built_in_at_site, why_built_in_declines};
pub use profile::{ProfilePhysics, training};
pub use summary::{PileSummary, SummaryPhysics, summary_training};
