//! The Layers table's columns of values, and the wording of its `origin` column.

use crate::soil::{Origin, Property, Value};
use crate::units::Unit;

/// Each property that has a column, with the unit it is written in.
pub(super) const PROPERTIES: [(Property, Unit); 12] = [
    (Property::UnitWeight, Unit::KN_M3),
    (Property::BuoyantUnitWeight, Unit::KN_M3),
    (Property::N, Unit::BLOWS),
    (Property::EnergyRatio, Unit::PERCENT),
    (Property::NCorrected, Unit::BLOWS),
    (Property::Su, Unit::KPA),
    (Property::SuGradient, Unit::KPA_M),
    (Property::Phi, Unit::DEG),
    (Property::ToePhi, Unit::DEG),
    (Property::Delta, Unit::DEG),
    (Property::Qc, Unit::MPA),
    (Property::RelativeDensity, Unit::ONE),
];

/// One value's entry in `origin`, as in `su: derived (6 N60) = 72`.
///
/// The entry repeats a value that was not measured, in the column's unit. That is how a later
/// reading tells a cell that the user has edited from one to be derived again.
pub(super) fn origin_entry(property: Property, known: Value, unit: Unit) -> String {
    let (name, origin) = (property.name(), known.origin);
    if origin == Origin::Measured {
        return format!("{name}: {origin}");
    }
    let shown = format!("{:.3e}", unit.express(known.value));
    format!("{name}: {origin} = {}", shown.parse().unwrap_or(0.0))
}

/// What `origin` says of a cell that still holds the value it was written with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Unedited {
    Derived,
    Assumed,
}

/// `shown` is the cell's number in its column's unit.
pub(super) fn unedited(origins: &str, property: Property, shown: f64) -> Option<Unedited> {
    let mut entries = origins.split(';').filter_map(|entry| entry.split_once(':'));
    let (_, entry) = entries.find(|(name, _)| name.trim().eq_ignore_ascii_case(property.name()))?;
    let (origin, written) = entry.rsplit_once('=')?;
    let written: f64 = written.trim().parse().ok()?;
    if (shown - written).abs() > 6e-4 * written.abs() {
        return None;
    }
    match origin.split_whitespace().next()?.to_lowercase().as_str() {
        "derived" => Some(Unedited::Derived),
        "assumed" => Some(Unedited::Assumed),
        _ => None,
    }
}
