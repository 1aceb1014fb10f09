//! From capacities to a design: the toe that a load needs, and how a pile stands to its load.

mod calibration;
mod candidate;
mod code;
mod cross_check;
mod curve;
mod designer;
mod job;
mod load;
mod messages;
mod methods;
mod resistance;
mod result;
mod search;
mod sizing;
mod structure;
mod toe;

pub use calibration::{SiteFactor, TestComparison};
pub use candidate::{Candidate, Toe};
pub use code::Code;
pub use designer::Designer;
pub use load::DesignLoad;
pub use result::{Design, Governing, LoadCheck, MethodResult, NotChecked, Outcome, ProfileResult};
pub use sizing::{Sizing, ToePosition};
pub use structure::{Downdrag, StressCheck};
