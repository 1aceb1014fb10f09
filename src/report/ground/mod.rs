//! The ground as a table, and as a section of a report.

mod table;

pub use table::{layers_table, water_notes};
