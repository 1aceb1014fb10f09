//! Capacities from the readings of a static load test.

mod curve;
mod extrapolation;
mod gauges;

pub(super) use curve::davisson_offset;
pub use curve::{Davisson, HeadReading, LoadTest};
pub use extrapolation::Extrapolation;
pub use gauges::mean_settlements;
