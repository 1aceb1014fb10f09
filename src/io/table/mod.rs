//! Tables in, from CSV and xlsx as people save them.
//!
//! ```
//! use geocapacity::io::table::Table;
//! use geocapacity::units::Dimension;
//!
//! let table = Table::from_bytes("piles.csv", b"ID;Width (mm)\nP1;355,6\n")?;
//! let width = table.required_quantity("width", Dimension::Length)?.require(0)?;
//! assert!((width - 0.3556).abs() < 1e-12);
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod column;
mod delimited;
mod file;
mod grid;
mod header;
mod layout;
mod number;
mod open;
mod package;
mod source;
mod workbook;

pub use column::{Column, Quantity, Text, Values};
pub(crate) use delimited::looks_like_formula;
pub use file::write_atomically;
pub(crate) use file::{decode, read_bytes};
pub use header::Header;
pub use source::Table;
