//! Pile designs as tables, and as a calculation report.

mod calculation;
mod charts;
mod headings;
mod site_tests;
mod tables;
mod working;

pub use calculation::Calculation;
pub use tables::Tables;
