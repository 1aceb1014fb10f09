//! A layer's values, and where each came from.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::error::require_within;
use crate::{Error, Result};

/// A quantity that a layer can hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Property {
    /// Total unit weight, kN/m³.
    UnitWeight,
    /// Unit weight under water, kN/m³.
    BuoyantUnitWeight,
    /// SPT blow count as taken in the field.
    N,
    /// Energy ratio of the SPT hammer, a fraction.
    EnergyRatio,
    /// SPT blow count at 60% energy.
    N60,
    /// SPT blow count corrected for energy and overburden.
    NCorrected,
    /// Undrained shear strength at the top of the layer, kPa.
    Su,
    /// Rise of the undrained strength with depth, kPa/m.
    SuGradient,
    /// Friction angle, degrees.
    Phi,
    /// Friction angle under a pile's toe where it differs from `Phi`, degrees.
    ToePhi,
    /// Friction angle between soil and pile in the API method, degrees.
    Delta,
    /// Cone resistance, kPa.
    Qc,
    /// Relative density, a fraction.
    RelativeDensity,
    /// The cone factor that turns net cone resistance into `Su`; 14 unless given.
    Nkt,
    /// The engineer's own unit shaft friction, which prevails in every pile method, kPa.
    ShaftFriction,
    /// The engineer's own unit toe resistance, which prevails in every pile method, kPa.
    ToeResistance,
}

impl Property {
    pub(crate) const ALL: [Self; 16] = [
        Self::UnitWeight,
        Self::BuoyantUnitWeight,
        Self::N,
        Self::EnergyRatio,
        Self::N60,
        Self::NCorrected,
        Self::Su,
        Self::SuGradient,
        Self::Phi,
        Self::ToePhi,
        Self::Delta,
        Self::Qc,
        Self::RelativeDensity,
        Self::Nkt,
        Self::ShaftFriction,
        Self::ToeResistance,
    ];

    /// Name, unit, and the values that real ground can have.
    fn facts(self) -> (&'static str, &'static str, RangeInclusive<f64>) {
        match self {
            Self::UnitWeight => ("unit weight", "kN/m3", 10.0..=32.0),
            Self::BuoyantUnitWeight => ("buoyant unit weight", "kN/m3", 0.1..=22.0),
            Self::N => ("n", "", 0.0..=500.0),
            Self::EnergyRatio => ("energy ratio", "", 0.25..=1.0),
            Self::N60 => ("n60", "", 0.0..=900.0),
            Self::NCorrected => ("n corrected", "", 0.0..=900.0),
            Self::Su => ("su", "kPa", 0.0..=5000.0),
            Self::SuGradient => ("su gradient", "kPa/m", -500.0..=500.0),
            Self::Phi => ("phi", "deg", 10.0..=55.0),
            Self::ToePhi => ("toe phi", "deg", 10.0..=55.0),
            Self::Delta => ("delta", "deg", 5.0..=45.0),
            Self::Qc => ("qc", "kPa", 10.0..=150_000.0),
            Self::RelativeDensity => ("relative density", "", 0.0..=1.0),
            Self::Nkt => ("nkt", "", 5.0..=40.0),
            Self::ShaftFriction => ("shaft friction", "kPa", 0.0..=5000.0),
            Self::ToeResistance => ("toe resistance", "kPa", 0.0..=300_000.0),
        }
    }

    /// The name of its column in the Layers table.
    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// Refuses a value that no ground has, and names the usual slip behind it.
    pub(crate) fn check(self, value: f64) -> Result<()> {
        let (name, unit, range) = self.facts();
        let slip = match self {
            Self::RelativeDensity | Self::EnergyRatio if value > 1.0 && value <= 100.0 => {
                format!("{value} looks like a percentage; give a fraction, {}", value / 100.0)
            }
            Self::UnitWeight if value > 3.0 && value < *range.start() => format!(
                "{value} kN/m3 is no heavier than water; if it is buoyant, \
                 name the column \"buoyant unit weight\""
            ),
            _ => return require_within(name, value, range, unit),
        };
        Err(Error::invalid(name, slip))
    }
}

/// A number with its origin.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Value {
    /// In the unit of its [`Property`].
    pub value: f64,
    /// Where it came from.
    pub origin: Origin,
    /// Whether the caller gave it, so that filling the gaps again must keep it.
    pub(crate) given: bool,
}

/// Where a value came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Origin {
    /// Given with the layer.
    Measured,
    /// Computed from another value of the layer.
    Derived(Rule),
    /// Taken without a test in the layer.
    Assumed,
}

/// A rule that gives one value from another. `docs/ground.md` has the sources.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Rule {
    /// N60 = N ER / 60%, with N taken as N60 where the energy ratio is unknown.
    Energy,
    /// Corrected N = Cn N60, with Peck's Cn at the middle of the stratum.
    Overburden,
    /// su = 6 N60 kPa.
    SuFromN,
    /// N60 = su / 6 kPa.
    NFromSu,
    /// Bowles's table of friction angles.
    PhiFromN,
    /// Bowles's table of friction angles, read backwards.
    NFromPhi,
    /// Robertson's ratio of cone resistance to N60.
    QcFromN,
    /// Robertson's ratio, read backwards. No strength is derived from such a count.
    NFromQc,
    /// NAVFAC's bands for clay, or Bowles's for sand.
    WeightFromN,
    /// Total and buoyant unit weights differ by that of water.
    Buoyancy,
    /// The API soil class that corrected N falls in.
    DeltaFromN,
    /// delta = phi - 5 degrees.
    DeltaFromPhi,
    /// The API soil class that the relative density from a cone falls in.
    DeltaFromDensity,
    /// su = (qc - total stress) / Nkt.
    SuFromQc,
    /// Kulhawy and Mayne's friction angle from cone resistance.
    PhiFromQc,
    /// Baldi's relative density from cone resistance.
    DensityFromQc,
    /// Robertson and Cabal's unit weight from cone resistance and friction.
    WeightFromQc,
    /// The most that the logger's consistency or density allows, where a test gives far more.
    Description,
    /// su = 0.22 times the effective stress: the least of a normally consolidated soil.
    NormallyConsolidated,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Energy => "N x ER/60",
            Self::Overburden => "Peck Cn",
            Self::SuFromN => "6 N60",
            Self::NFromSu => "su/6",
            Self::PhiFromN => "Bowles from N",
            Self::NFromPhi => "Bowles from phi",
            Self::QcFromN => "Robertson from N",
            Self::NFromQc => "Robertson from qc",
            Self::WeightFromN => "NAVFAC/Bowles from N",
            Self::Buoyancy => "weight of water",
            Self::DeltaFromN => "API class from N",
            Self::DeltaFromPhi => "phi - 5",
            Self::DeltaFromDensity => "API class from qc",
            Self::SuFromQc => "net qc/Nkt",
            Self::PhiFromQc => "Kulhawy-Mayne from qc",
            Self::DensityFromQc => "Baldi from qc",
            Self::WeightFromQc => "Robertson-Cabal from qc",
            Self::Description => "limited by the description",
            Self::NormallyConsolidated => "0.22 x effective stress",
        })
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Measured => f.write_str("given"),
            Self::Derived(rule) => write!(f, "derived ({rule})"),
            Self::Assumed => f.write_str("assumed"),
        }
    }
}
