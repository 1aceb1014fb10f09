//! Tables to datasets and cases for learning, and model files.
//!
//! ```
//! use geocapacity::io::model::Source;
//! use geocapacity::io::table::Table;
//! use geocapacity::multiview::{Recipe, Training};
//!
//! let mut notes = Vec::new();
//! let table = Table::from_bytes("made-up.csv", b"length [m],capacity [kN]\n10,500\n20,1000\n30,1500\n")?;
//! let tests = Source::new(&table, None, "capacity");
//! let training = Training::of_table(tests.dataset(&mut notes)?, &tests.target()?)?;
//! let model = training.fit(&Recipe::named("linear", 0)?)?;
//!
//! let table = Table::from_bytes("new.csv", b"length [ft]\n50\n")?;
//! let piles = Source::for_model(&table, None, &model).cases(&mut notes)?;
//! assert_eq!(model.predict(&piles)?[0].round(), 762.0);
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod cases;
mod columns;
mod dataset;
mod file;
mod source;
mod summaries;

pub use cases::Tabular;
pub use dataset::{read_observations, read_pile_tests, read_sites};
pub use file::{AnyModel, read_model, write_model};
pub use source::Source;
