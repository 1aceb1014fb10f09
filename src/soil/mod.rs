//! Soil layers and profiles, in m, kN, kPa and degrees.
//!
//! A [`Profile`] checks its layers once and fills their gaps from correlations. Every value keeps
//! its [`Origin`]. The water table is never assumed: what depends on it stays empty without it.
//!
//! ```
//! use geocapacity::soil::{Layer, Origin, Profile, Property, Rule, Soil, Water};
//!
//! let profile = Profile::new([
//!     Layer::new(0.0, 8.0, Soil::Clay).with_unit_weight(18.0).with_n(6.0),
//!     Layer::new(8.0, 20.0, Soil::Sand).with_unit_weight(20.0).with_phi(34.0),
//! ])?
//! .with_water(Water::at(2.0))?;
//!
//! let su = profile.layers()[0].get(Property::Su).unwrap();
//! assert_eq!((su.value, su.origin), (36.0, Origin::Derived(Rule::SuFromN)));
//! assert_eq!(profile.effective_stress(2.0), Some(36.0));
//! # Ok::<(), geocapacity::Error>(())
//! ```

pub mod borehole;
pub(crate) mod chart;
pub mod cone;
mod correlations;
mod description;
mod fill;
mod grammar;
mod kind;
mod layer;
mod notes;
mod profile;
mod value;
mod vocabulary;
mod water;

pub use kind::{Drainage, Soil, SoilClass};
pub(crate) use layer::DEPTH_TOLERANCE;
pub use layer::Layer;
pub use profile::{MAX_LAYERS, Profile};
pub use value::{Origin, Property, Rule, Value};
pub use water::Water;
