//! Tables of results, as aligned text, CSV or JSON.
//!
//! ```
//! use geocapacity::report::table::{Format, Heading, Results};
//! use geocapacity::units::Unit;
//!
//! let mut results = Results::new([Heading::new("id"), Heading::quantity("width", Unit::IN)]);
//! results.push(["P1".into(), 0.3556.into()]);
//! assert_eq!(results.render(Format::Csv), "id,width [in]\nP1,14\n");
//! ```

mod render;
mod results;

pub use render::{Format, Part, printable};
pub use results::{Cell, Heading, Results};
