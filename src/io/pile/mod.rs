//! The Piles and Load tests tables, and the tables of results that come of them.
//!
//! ```
//! use geocapacity::io::pile::{Assessor, Schedule};
//! use geocapacity::io::soil::Profiles;
//! use geocapacity::io::table::Table;
//! use geocapacity::report::table::Format;
//! use geocapacity::pile::Settings;
//!
//! let layers = b"profile,top [m],bottom [m],soil,n\nB1,0,30,sand,25\nB2,0,30,sand,12\n";
//! let piles = b"id,profile,section,water table [m],design load [kN],safety factor\n\
//!               P1,all,HP12x74,2,300,2.5\n";
//! let profiles = Profiles::from_bytes("layers.csv", layers)?;
//! let schedule = Schedule::read(&Table::from_bytes("piles.csv", piles)?, &profiles)?;
//!
//! let assessment = Assessor::new(Settings::new()).assess(schedule)?;
//! assert!(assessment.summary().render(Format::Csv).contains("P1,B2"));
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod assessment;
mod cross_check;
mod load_tests;
mod messages;
mod results;
mod schedule;
mod section;

pub(crate) use assessment::{AssessedPile, Borehole};
pub use assessment::{Assessment, Assessor};
pub use load_tests::{LoadTests, TestedPile};
pub use schedule::{Cases, Schedule, read_cases};
