//! Ultimate axial capacity of driven piles, in m, kN, kPa and degrees.
//!
//! A [`PileCase`] is a [`Pile`] at a depth in a profile. A [`Method`] gives its [`Capacity`],
//! [`Sizing`] the depth that a design load needs, a [`FeatureSet`] its description for learning,
//! and a [`LoadTest`] its measured capacity.
//!
//! ```
//! use geocapacity::pile::{DesignLoad, Method, Pile, PileCase, Settings, Sizing};
//! use geocapacity::soil::{Layer, Profile, Soil, Water};
//!
//! let clay = Layer::new(0.0, 30.0, Soil::Clay).with_unit_weight(18.0).with_su(50.0);
//! let profile = Profile::new([clay])?.with_water(Water::at(0.0))?;
//! let case = PileCase::new(Pile::closed_pipe(0.4, 0.012)?, profile, 15.0)?;
//!
//! let capacity = Method::Api.capacity(&case, &Settings::new())?;
//! assert_eq!(capacity.toe().round(), 57.0);
//!
//! let load = DesignLoad::with_safety_factor(300.0, 2.5)?;
//! let sizing = Sizing::new(&case, load, Method::ALL, &Settings::new());
//! assert!(sizing.toe_depth().unwrap() > 15.0);
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod calculator;
mod capacity;
mod case;
mod features;
mod ground_notes;
pub mod learned;
mod load_test;
mod method;
mod methods;
mod section;
mod segment;
mod settings;
mod sizing;
mod trace;

pub use calculator::CapacityCalculator;
pub use capacity::{Capacity, LayerWorking, Plug, Resistance, ShaftElement, Working};
pub use case::PileCase;
pub use features::FeatureSet;
pub use load_test::{Davisson, LoadTest, Reading};
pub use method::{Basis, Direction, PileMethod, Plugging, Prepared, Springs, UnitResistance};
pub use methods::Method;
pub use section::{Material, Pile, PileType, Shape};
pub use segment::{Point, Segment};
pub use settings::{Consolidation, Settings};
pub use sizing::{DesignLoad, Need, Sizing};
pub use trace::{Steps, Trace};
