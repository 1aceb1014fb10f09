//! Typed results as tables, and as self-contained, printable HTML reports.

pub mod cone;
pub mod evaluation;
pub mod ground;
pub mod load_test;
pub(crate) mod mechanism;
pub mod model;
pub(crate) mod page;
pub mod pile;
pub(crate) mod plot;
pub mod settlement;
pub mod spudcan;
pub mod table;

pub use page::{Page, TitleBlock};
