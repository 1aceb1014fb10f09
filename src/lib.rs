//! Axial capacity of driven piles and punch-through resistance of jack-up spudcans, by classical
//! methods and by models learned from load tests.
//!
//! Everything is in m, kN, kPa and degrees. The library never prints: notes and warnings are
//! values, and a case that a method does not cover is an [`Error::Declined`], never a guess.
//!
//! # A pile
//!
//! ```
//! use geocapacity::pile::{Method, Pile, PileCase, Settings, learned};
//! use geocapacity::soil::{Layer, Profile, Soil, Water};
//!
//! let clay = Layer::new(0.0, 6.0, Soil::Clay).with_n(8.0);
//! let sand = Layer::new(6.0, 30.0, Soil::Sand).with_n(25.0);
//! let profile = Profile::new([clay, sand])?.with_water(Water::at(2.0))?;
//! let case = PileCase::new(Pile::closed_pipe(0.4, 0.012)?, profile, 18.0)?;
//!
//! let ultimate = Method::Api.capacity(&case, &Settings::new())?.total();
//! let cross_check = learned::built_in(&case, 0.9)?;
//! assert!(cross_check.lower < Some(ultimate) && Some(ultimate) < cross_check.upper);
//! # Ok::<(), geocapacity::Error>(())
//! ```
//!
//! # A spudcan
//!
//! ```
//! use geocapacity::spudcan::{Assessor, Method, SandOverClay};
//!
//! // A spudcan of 12.1 m on 4.9 m of sand, over clay of 22 kPa.
//! let record = SandOverClay::new(12.1, 4.9, 22.0).with_relative_density(0.64);
//! let peak = Assessor::new().peak_pressure(&record.try_into()?, Method::Hu)?;
//! assert!(peak > Some(350.0));
//! # Ok::<(), geocapacity::Error>(())
//! ```
//!
//! # Learning from your own tests
//!
//! ```
//! use geocapacity::multiview::Auto;
//! use geocapacity::ndarray::{Array2, array};
//! use geocapacity::{Predictor, Regressor, Samples};
//!
//! // Simulated: thirty lengths at ten sites, with capacities of about 60 kN a metre.
//! let x = Array2::from_shape_fn((30, 1), |(row, _)| 8.0 + row as f64);
//! let y = x.column(0).mapv(|length| 60.0 * length * (1.0 + 0.2 * length.sin()));
//! let sites: Vec<usize> = (0..30).map(|row| row % 10).collect();
//! let model = Auto::new().fit(Samples::new(x.view(), y.view())?.with_sites(&sites)?)?;
//!
//! let estimates = model.estimate(array![[20.0], [90.0]].view(), 0.9)?;
//! assert!(estimates[0].design < Some(estimates[0].value));
//! assert_eq!(estimates[1].in_range, Some(false));
//! # Ok::<(), geocapacity::Error>(())
//! ```
//!
//! # Where things are
//!
//! | Module | Job |
//! |---|---|
//! | [`soil`] | Layers, profiles, boreholes and cone soundings |
//! | [`pile`] | Capacity, settlement and design, by built-in methods or your own |
//! | [`spudcan`] | Penetration curves, limit analysis and a leg's verdict |
//! | [`note`], [`units`] | What is said beside a result, in SI or US units |
//! | [`learn`] | The built-in [`Regressor`]s |
//! | [`model`] | Datasets, and fitted models that can be saved and updated by a site's tests |
//! | [`multiview`] | Blends of regressors through a [`Combiner`], with intervals |
//! | [`tune`], [`evaluate`], [`split`] | Searches, and accuracy on unseen sites |
//! | [`linfa_adapters`] | To and from linfa's traits |
//! | `io`, `report`, `study` | Files, HTML reports and the two papers' protocols |
//!
//! # Features
//!
//! `cli`, on by default, brings `io`, `report`, `study` and the command. `lapack` factorises
//! through the system's OpenBLAS instead of faer.

mod algebra;
mod error;
mod feature;
pub mod note;
mod random;
mod samples;
pub mod split;
mod traits;
pub mod units;

pub mod evaluate;
pub mod learn;
pub mod linfa_adapters;
pub mod model;
pub mod multiview;
pub mod pile;
pub mod soil;
pub mod spudcan;
pub mod tune;

#[cfg(feature = "cli")]
pub mod io;
#[cfg(feature = "cli")]
pub mod report;
#[cfg(feature = "cli")]
pub mod study;

pub use error::{Error, Result};
pub use feature::{Feature, SavedView};
pub use ndarray;
pub use samples::Samples;
pub use traits::{Combiner, Estimate, Predictor, Regressor, View, Weights};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../docs/guides/library.md")]
struct LibraryGuide;
