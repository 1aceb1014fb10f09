//! Axial capacity and design of driven piles, in m, kN, kPa and degrees.
//!
//! A [`PileCase`] is a [`Pile`] at a depth in a profile. A built-in [`Method`], or any other
//! [`PileMethod`], gives its [`Capacity`], and [`Sizing`] the depth that a load needs. A
//! [`Designer`] takes a [`Candidate`] through several profiles to a [`Design`] with its
//! [`Outcome`]. A [`FeatureSet`] describes a case for learning, and a [`LoadTest`] measures it.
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
mod design;
mod features;
mod ground_notes;
pub mod learned;
mod load_test;
mod method;
mod methods;
mod reading;
mod section;
mod segment;
mod settings;
mod settlement;
mod soil_runs;
mod trace;

pub use calculator::CapacityCalculator;
pub use capacity::{Capacity, LayerWorking, Plug, ShaftAndToe, ShaftElement, Working};
pub use case::PileCase;
pub use design::{
    Candidate, Code, Design, DesignLoad, Designer, Downdrag, Governing, LoadCheck, MethodResult,
    NotChecked, Outcome, ProfileResult, SiteFactor, Sizing, StressCheck, TestComparison, Toe,
    ToePosition,
};
pub use features::FeatureSet;
pub use load_test::{Davisson, Extrapolation, HeadReading, LoadTest, mean_settlements};
pub use method::{Basis, Direction, PileMethod, Plugging, PreparedMethod, Springs, UnitResistance};
pub use methods::Method;
pub use section::{Material, Pile, PileType, Shape};
pub use segment::{Segment, SoilPoint};
pub use settings::{Consolidation, Settings};
pub use settlement::LoadSettlement;
pub use trace::{Steps, Trace};
