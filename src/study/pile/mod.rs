//! The protocol of "Lessons learned from training an MLP model using layered feature sets for
//! estimating pile bearing capacity".
//!
//! A network is tuned for each of twelve feature sets at three training sizes, and compared with
//! the four classical methods, SVR and boosting on one fixed set of test piles.
//!
//! ```
//! use geocapacity::study::pile::{Simulation, Study};
//!
//! let database = Simulation::new(100, 0)?.database()?;
//! let findings = Study::new().trials(2).run(&database, |_done, _total| {})?;
//! assert!(findings.report()?.contains("simulated"));
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod claims;
mod database;
mod findings;
mod ground;
mod pairs;
mod partition;
mod protocol;
mod repeat;
mod report;
mod simulation;

pub use database::Database;
pub use findings::{Findings, Selection};
pub use protocol::Study;
pub use simulation::Simulation;
