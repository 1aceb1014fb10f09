//! Measured records, and what is learned from them.

mod dataset;
mod normal;
mod site_update;

pub use dataset::{Dataset, Observation};
pub use site_update::{SiteEffect, SiteScatter};
