//! Punch-through of jack-up spudcans, in m, kN and kPa. Unit weights are buoyant, and a depth is
//! that of the spudcan's widest section below the seabed.
//!
//! An [`Assessor`] runs every [`Method`] that covers a [`SpudcanCase`] and gives one [`Verdict`].
//! A [`SiteAssessment`] does so for several legs, and adds probabilities and what their penetration
//! records say. [`SpudcanMethod`] is for a method of your own.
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

mod assessment;
mod assessor;
mod backflow;
mod case;
mod cautions;
pub(crate) mod clay;
mod curve;
mod footing;
mod forecast;
mod ground;
pub mod learned;
pub mod limit_analysis;
mod method;
mod methods;
mod outcome;
mod penetration_record;
mod probability;
mod records;
mod sand;
mod seabeds;
mod search;
mod settings;
mod site;
pub(crate) mod strength;
pub mod surrogate;
mod trace;
mod uncertainty;
mod update;
mod verdict;
mod views;

pub use assessment::{Assessment, LearnedPeak, Verdict};
pub use assessor::Assessor;
pub use case::{LegReach, Spudcan, SpudcanCase};
pub use curve::{Curve, CurvePoint, FallGrade, LegRun, Peak, Recovery};
pub use footing::Footing;
pub use forecast::{ForecastBand, UpdatedForecast};
pub use method::{Bearing, Mechanism, Resistance, SpudcanMethod};
pub use methods::{Method, SolverProgress};
pub use outcome::{Finding, MethodOutcome};
pub use penetration_record::{LoadReading, PenetrationRecord};
pub use records::{SandOverClay, ThreeLayerClay};
pub use settings::ShearCoefficient;
pub use site::{Leg, SiteAssessment};
pub use strength::{ClayBed, StrengthProfile};
pub use uncertainty::SoilUncertainty;
pub use views::SpudcanView;
