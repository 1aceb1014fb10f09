//! Spudcans and their penetration records, from tables.
//!
//! ```
//! use geocapacity::io::{spudcan::Legs, table::Table};
//! use geocapacity::spudcan::{Assessor, SiteAssessment, Verdict};
//!
//! let text = b"id,diameter [m],hs [m],su [kPa],preload [MN]\nbow,12,6,15,60\n";
//! let read = Legs::read(&Table::from_bytes("legs.csv", text)?, None, &[])?;
//! let site = SiteAssessment::new(read.legs, Assessor::new())?;
//! assert_eq!(site.assessments()[0].verdict, Verdict::PunchThrough);
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod flat;
mod legs;

pub use legs::Legs;
