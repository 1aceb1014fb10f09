//! The Layers table's columns of values, and the reading of its `origin` column.

use crate::soil::Property;
use crate::units::Unit;

/// Each property that has a column, with the unit it is written in.
pub(crate) const PROPERTIES: [(Property, Unit); 15] = [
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
    (Property::Nkt, Unit::ONE),
    (Property::ShaftFriction, Unit::KPA),
    (Property::ToeResistance, Unit::KPA),
];

/// What `origin` says of a cell that still holds the value it was written with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Unedited {
    Derived,
    Assumed,
    /// It came from a sounding's readings, which the table no longer has.
    Interpreted,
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
        "interpreted" => Some(Unedited::Interpreted),
        _ => None,
    }
}
