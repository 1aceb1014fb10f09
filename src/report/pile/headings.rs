//! Headings that the pile tables share.

use crate::report::table::Heading;
use crate::units::Unit;

pub(super) fn force(name: &str) -> Heading {
    Heading::quantity(name, Unit::KN).decimals(0)
}

pub(super) fn length(name: &str) -> Heading {
    Heading::quantity(name, Unit::M).decimals(2)
}
