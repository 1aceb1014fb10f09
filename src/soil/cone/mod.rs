//! Cone penetration tests: the readings, and what they say of the ground.
//!
//! A [`Sounding`] holds checked readings. [`Profile::from_sounding`](super::Profile::from_sounding)
//! makes a profile of it, so whatever takes a profile takes a sounding. That profile's layers are
//! a short set of strata, and [`Profile::cone`](super::Profile::cone) still gives every reading.
//!
//! ```
//! use geocapacity::soil::cone::{ConeReading, SoilBehaviour, Sounding};
//! use geocapacity::soil::{Profile, Soil, Water};
//!
//! // Made up: 6 m of soft clay on sand, read every 2 cm.
//! let readings = (0..=600).map(|step| match 0.02 * f64::from(step) {
//!     depth if depth < 6.0 => ConeReading::new(depth).with_qc(350.0).with_fs(15.0),
//!     depth => ConeReading::new(depth).with_qc(14_000.0).with_fs(80.0),
//! });
//! let profile = Profile::from_sounding(Sounding::new(readings)?)?.with_water(Water::at(0.0))?;
//!
//! assert_eq!(profile.layers().last().unwrap().soil(), Soil::Sand);
//! let at_five_metres = profile.cone().unwrap().readings().nth(250).unwrap();
//! assert_eq!(at_five_metres.behaviour, SoilBehaviour::Clay);
//! assert_eq!(at_five_metres.su.map(f64::round), Some(19.0));
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod behaviour;
mod field_record;
mod interpretation;
mod layers;
mod nkt;
mod reading;
mod sounding;
mod strata;

pub use behaviour::SoilBehaviour;
pub use field_record::FieldRecord;
pub(crate) use interpretation::ConeSample;
pub use interpretation::{Interpretation, InterpretedReading};
pub use nkt::{Nkt, StrengthBound};
pub use reading::ConeReading;
pub use sounding::{Gap, MAX_READINGS, Sounding};
