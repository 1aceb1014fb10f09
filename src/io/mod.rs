//! Files in and out. Units are converted here and nowhere else.

mod ags;
pub mod cone;
pub mod model;
pub mod pile;
pub mod soil;
pub mod spudcan;
pub mod table;
