//! The ground as a table, and as a section of a report.

mod section;
mod table;

pub use section::page;
pub(crate) use section::section;
pub use table::{layers_table, water_notes};
