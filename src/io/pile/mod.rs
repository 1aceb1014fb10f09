//! The Piles and Load tests tables.
//!
//! ```
//! use geocapacity::io::pile::Schedule;
//! use geocapacity::io::soil::Profiles;
//! use geocapacity::io::table::Table;
//!
//! let layers = b"profile,top [m],bottom [m],soil,n\nB1,0,30,sand,25\nB2,0,30,sand,12\n";
//! let piles = b"id,profile,section,toe depth [ft],water table [m]\nP1,all,HP12x74,60,2\n";
//! let profiles = Profiles::from_bytes("layers.csv", layers)?;
//! let schedule = Schedule::read(&Table::from_bytes("piles.csv", piles)?, &profiles)?;
//! assert_eq!(schedule.candidates[0].profiles().len(), 2);
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod load_tests;
mod schedule;
mod section;
mod water;

pub use load_tests::{LoadTests, TestedPile};
pub use schedule::{Cases, Schedule, read_cases};
