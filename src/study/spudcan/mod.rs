//! The study in "Comparative Analysis of Machine Learning and Multi-View Learning for Predicting
//! Peak Penetration Resistance of Spudcans" (doi:10.3390/jmse14010062).
//!
//! ```
//! use geocapacity::study::spudcan::{Study, Tests};
//!
//! // Simulated tests show that the protocol runs. They are no evidence of accuracy.
//! let (sand, clay) = (Tests::simulated_sand_over_clay(0)?, Tests::simulated_three_layer(0)?);
//! let findings = Study::new().seeds(2).run(&sand, &clay, || {})?;
//! assert!(findings.report()?.contains("simulated"));
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod claims;
mod contender;
mod data;
mod design;
mod findings;
mod growth;
mod paper;
mod protocol;
mod report;
mod score;
mod simulation;
#[cfg(test)]
mod tests;

pub use data::Tests;
pub use findings::Findings;
pub use protocol::Study;
