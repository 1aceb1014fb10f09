//! Punch-through of jack-up spudcans, in m, kN and kPa. Unit weights are buoyant, and a depth is
//! that of the spudcan's widest section below the seabed.
//!
//! An [`Assessor`] runs every [`Method`] that covers a [`SpudcanCase`] and gives one [`Verdict`].
//!
//! ```
//! use geocapacity::soil::{Layer, Profile, Soil};
//! use geocapacity::spudcan::{Assessor, Method, Spudcan, SpudcanCase, Verdict};
//!
//! let sand = Layer::new(0.0, 7.0, Soil::Sand).with_relative_density(0.649);
//! let clay = Layer::new(7.0, 60.0, Soil::Clay).with_su(17.87).with_su_gradient(1.31);
//! let seabed =
//!     Profile::new([sand.with_buoyant_unit_weight(9.4), clay.with_buoyant_unit_weight(6.7)])?;
//! let case = SpudcanCase::new(Spudcan::new(13.5).with_preload(53_400.0), seabed)?;
//!
//! let assessor = Assessor::new();
//! assert_eq!(assessor.assess(&case)?.verdict, Verdict::PunchThrough);
//! assert_eq!(assessor.peak_pressure(&case, Method::Hu)?.map(f64::round), Some(418.0));
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod assessor;
mod case;
#[allow(dead_code)]
pub(crate) mod clay;
mod curve;
mod ground;
pub mod learned;
pub mod limit_analysis;
mod methods;
mod records;
mod scatter;
pub(crate) mod strength;
#[cfg(test)]
mod tests;
mod verdict;
mod views;

pub use assessor::Assessor;
pub use case::{Spudcan, SpudcanCase};
pub use curve::{Curve, Mechanism, Peak, Point, Recovery};
pub use methods::{Method, ShearCoefficient};
pub use records::{SandOverClay, ThreeLayerClay};
pub use scatter::Scatter;
pub use strength::{ClayBed, StrengthProfile};
pub use verdict::{Assessment, Outcome, Verdict};
pub use views::SpudcanView;
