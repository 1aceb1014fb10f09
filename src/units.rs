//! Units of measure and their conversion to the API's m, kN, kPa and degrees.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, Result};

// Exact by definition.
const INCH: f64 = 0.0254;
const FOOT: f64 = 0.3048;
const GRAVITY: f64 = 9.80665;
const KIP: f64 = 0.453_592_37 * GRAVITY;
const POUND: f64 = KIP / 1000.0;
const SQUARE_INCH: f64 = INCH * INCH;
const SQUARE_FOOT: f64 = FOOT * FOOT;
const CUBIC_FOOT: f64 = SQUARE_FOOT * FOOT;

/// What a unit measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dimension {
    /// In m.
    Length,
    /// In m2.
    Area,
    /// In m3.
    Volume,
    /// In kN; also axial stiffness.
    Force,
    /// In kPa; also strength and modulus.
    Pressure,
    /// In kN/m3.
    UnitWeight,
    /// Pressure per depth, in kPa/m.
    Gradient,
    /// In degrees.
    Angle,
    /// A fraction or factor. It needs no unit; a percentage is divided by 100.
    Ratio,
    /// Blows per 300 mm. It needs no unit.
    Count,
}

impl Dimension {
    /// The unit that the API takes and gives.
    pub fn api_unit(self) -> Unit {
        match self {
            Self::Length => Unit::M,
            Self::Area => Unit::M2,
            Self::Volume => Unit::M3,
            Self::Force => Unit::KN,
            Self::Pressure => Unit::KPA,
            Self::UnitWeight => Unit::KN_M3,
            Self::Gradient => Unit::KPA_M,
            Self::Angle => Unit::DEG,
            Self::Ratio => Unit::ONE,
            Self::Count => Unit::BLOWS,
        }
    }

    /// The symbols of its units, for a message.
    #[cfg(feature = "cli")]
    pub(crate) fn symbols(self) -> String {
        let units = UNITS.iter().filter(|unit| unit.dimension() == self);
        units.map(|unit| unit.symbol()).collect::<Vec<_>>().join(", ")
    }
}

/// The family of units that results are shown in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum UnitSystem {
    /// Metres, kilonewtons and kilopascals.
    #[default]
    Si,
    /// Feet, kips and kips per square foot.
    Us,
}

impl FromStr for UnitSystem {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "si" => Ok(Self::Si),
            "us" => Ok(Self::Us),
            _ => Err(Error::invalid("units", "must be si or us")),
        }
    }
}

#[derive(PartialEq)]
struct Definition {
    symbol: &'static str,
    dimension: Dimension,
    /// One of this unit in the API's unit.
    size: f64,
    /// Every accepted spelling, as [`spelling`] writes it.
    spellings: &'static [&'static str],
}

/// A unit of measure. It is shown and serialised as its symbol.
#[derive(Clone, Copy, PartialEq)]
pub struct Unit(&'static Definition);

macro_rules! units {
    ($($access:vis $name:ident: $symbol:literal, $dimension:ident, $size:expr, $spellings:expr;)*) => {
        impl Unit {
            $(
                #[doc = concat!("`", $symbol, "`")]
                $access const $name: Self = Self(&Definition {
                    symbol: $symbol,
                    dimension: Dimension::$dimension,
                    size: $size,
                    spellings: &$spellings,
                });
            )*
        }
        const UNITS: &[Unit] = &[$(Unit::$name),*];
    };
}

// "ton" is left out: it is 8.9, 9.8 or 10.0 kN, depending on who writes it.
units! {
    pub M: "m", Length, 1.0, ["m", "metre", "metres", "meter", "meters", "mbgl", "mbsf", "mbml"];
    CM: "cm", Length, 0.01, ["cm"];
    pub MM: "mm", Length, 0.001, ["mm"];
    pub FT: "ft", Length, FOOT, ["ft", "foot", "feet"];
    pub IN: "in", Length, INCH, ["in", "inch", "inches"];
    pub M2: "m2", Area, 1.0, ["m2", "sqm"];
    CM2: "cm2", Area, 1e-4, ["cm2"];
    pub MM2: "mm2", Area, 1e-6, ["mm2"];
    pub FT2: "ft2", Area, SQUARE_FOOT, ["ft2", "sqft"];
    pub IN2: "in2", Area, SQUARE_INCH, ["in2", "sqin"];
    pub M3: "m3", Volume, 1.0, ["m3"];
    pub FT3: "ft3", Volume, CUBIC_FOOT, ["ft3", "cuft"];
    pub KN: "kN", Force, 1.0, ["kn"];
    pub MN: "MN", Force, 1e3, ["mn"];
    GN: "GN", Force, 1e6, ["gn"];
    N: "N", Force, 1e-3, ["n"];
    TONNE: "tonne", Force, GRAVITY, ["tonne", "tonnes", "t", "te", "tf"];
    pub KIP: "kip", Force, KIP, ["kip", "kips"];
    LBF: "lbf", Force, POUND, ["lbf", "lb", "lbs"];
    pub KPA: "kPa", Pressure, 1.0, ["kpa", "kn/m2"];
    pub MPA: "MPa", Pressure, 1e3, ["mpa", "mn/m2", "n/mm2"];
    pub GPA: "GPa", Pressure, 1e6, ["gpa", "gn/m2", "kn/mm2"];
    PA: "Pa", Pressure, 1e-3, ["pa", "n/m2"];
    BAR: "bar", Pressure, 100.0, ["bar"];
    T_M2: "t/m2", Pressure, GRAVITY, ["t/m2", "tf/m2"];
    KGF_CM2: "kgf/cm2", Pressure, 10.0 * GRAVITY, ["kgf/cm2", "kg/cm2"];
    pub PSF: "psf", Pressure, POUND / SQUARE_FOOT, ["psf", "lb/ft2", "lbf/ft2"];
    pub KSF: "ksf", Pressure, KIP / SQUARE_FOOT, ["ksf", "kip/ft2", "kips/ft2"];
    pub TSF: "tsf", Pressure, 2.0 * KIP / SQUARE_FOOT, ["tsf"];
    PSI: "psi", Pressure, POUND / SQUARE_INCH, ["psi", "lb/in2", "lbf/in2"];
    pub KSI: "ksi", Pressure, KIP / SQUARE_INCH, ["ksi", "kip/in2", "kips/in2"];
    pub KN_M3: "kN/m3", UnitWeight, 1.0, ["kn/m3"];
    T_M3: "t/m3", UnitWeight, GRAVITY, ["t/m3", "mg/m3", "g/cm3"];
    KG_M3: "kg/m3", UnitWeight, GRAVITY / 1e3, ["kg/m3"];
    pub PCF: "pcf", UnitWeight, POUND / CUBIC_FOOT, ["pcf", "lb/ft3", "lbf/ft3"];
    KCF: "kcf", UnitWeight, KIP / CUBIC_FOOT, ["kcf", "kip/ft3"];
    pub KPA_M: "kPa/m", Gradient, 1.0, ["kpa/m", "kn/m2/m"];
    PSF_FT: "psf/ft", Gradient, POUND / CUBIC_FOOT, ["psf/ft"];
    pub KSF_FT: "ksf/ft", Gradient, KIP / CUBIC_FOOT, ["ksf/ft"];
    pub DEG: "deg", Angle, 1.0, ["deg", "degree", "degrees", "°", "º", "˚"];
    RAD: "rad", Angle, 180.0 / std::f64::consts::PI, ["rad", "radians"];
    pub ONE: "-", Ratio, 1.0, ["-", "–", "fraction"];
    pub PERCENT: "%", Ratio, 0.01, ["%", "percent", "pct"];
    pub BLOWS: "blows", Count, 1.0,
        ["blows", "bpf", "blows/ft", "blows/300mm", "blows/30cm", "blows/03m"];
}

/// `kN / m³` and `kn_per_m^3` both become `kn/m3`.
fn spelling(text: &str) -> String {
    let text = text.to_lowercase().replace('_', " ").replace(" per ", "/");
    let plain = |letter| match letter {
        '²' => Some('2'),
        '³' => Some('3'),
        '^' | '.' => None,
        letter => (!letter.is_whitespace()).then_some(letter),
    };
    text.chars().filter_map(plain).collect()
}

impl Unit {
    /// The unit that `text` spells, in any letter case.
    pub fn parse(text: &str) -> Option<Self> {
        let spelling = spelling(text);
        UNITS.iter().copied().find(|unit| unit.0.spellings.contains(&spelling.as_str()))
    }

    /// The usual symbol, in ASCII.
    pub fn symbol(self) -> &'static str {
        self.0.symbol
    }

    /// What it measures.
    pub fn dimension(self) -> Dimension {
        self.0.dimension
    }

    /// `value`, given in this unit, in the API's unit.
    pub fn to_api(self, value: f64) -> f64 {
        // Dividing by 1000 gives the same number as typing it in metres; 0.001 is inexact.
        let parts = self.0.size.recip();
        if parts.fract() == 0.0 { value / parts } else { value * self.0.size }
    }

    /// `value`, given in the API's unit, in this unit.
    pub fn express(self, value: f64) -> f64 {
        let parts = self.0.size.recip();
        if parts.fract() == 0.0 { value * parts } else { value / self.0.size }
    }

    /// `value`, given in this unit, in `other`; `None` if they measure different things.
    pub fn convert(self, value: f64, other: Self) -> Option<f64> {
        if self == other {
            return Some(value);
        }
        (self.dimension() == other.dimension()).then(|| other.express(self.to_api(value)))
    }

    /// The unit of like size in `system`: for US, `ft` for `m` and `in` for `mm`.
    pub fn in_system(self, system: UnitSystem) -> Self {
        const SI_AND_US: [(Unit, Unit); 13] = [
            (Unit::M, Unit::FT),
            (Unit::MM, Unit::IN),
            (Unit::CM, Unit::IN),
            (Unit::M2, Unit::FT2),
            (Unit::MM2, Unit::IN2),
            (Unit::M3, Unit::FT3),
            (Unit::KN, Unit::KIP),
            (Unit::MN, Unit::KIP),
            (Unit::KPA, Unit::KSF),
            (Unit::MPA, Unit::TSF),
            (Unit::GPA, Unit::KSI),
            (Unit::KN_M3, Unit::PCF),
            (Unit::KPA_M, Unit::KSF_FT),
        ];
        let counterpart = |&(si, us): &(Unit, Unit)| match system {
            UnitSystem::Si => (us == self).then_some(si),
            UnitSystem::Us => (si == self).then_some(us),
        };
        SI_AND_US.iter().find_map(counterpart).unwrap_or(self)
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.symbol())
    }
}

impl fmt::Debug for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl Serialize for Unit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.symbol())
    }
}

impl<'de> Deserialize<'de> for Unit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let symbol = String::deserialize(deserializer)?;
        Self::parse(&symbol).ok_or_else(|| de::Error::custom(format!("unknown unit {symbol:?}")))
    }
}

/// `value` to so many significant digits, which hides the noise of a unit conversion.
#[cfg(feature = "cli")]
pub(crate) fn rounded(value: f64, digits: i32) -> f64 {
    let shift = f64::from(digits - 1) - value.abs().log10().floor();
    // Only powers of ten up to 1e22 are exact. Whole numbers keep all their digits.
    if !(0.0..=22.0).contains(&shift) {
        return value;
    }
    let scale = 10f64.powi(shift as i32);
    (value * scale).round() / scale
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn sizes_match_nist_special_publication_811() {
        let factors = [
            ("kips", 4.448222),
            ("psf", 0.04788026),
            ("psi", 6.894757),
            ("ksi", 6894.757),
            ("lbf/ft³", 0.1570875),
            ("sq. in", 6.4516e-4),
            ("ft^3", 0.02831685),
            ("kgf/cm2", 98.0665),
        ];
        for (symbol, size) in factors {
            assert_relative_eq!(
                Unit::parse(symbol).unwrap().to_api(1.0),
                size,
                max_relative = 1e-6
            );
        }
    }

    #[test]
    fn every_spelling_names_one_unit_and_survives_saving() {
        for &unit in UNITS {
            for spelling in unit.0.spellings {
                assert_eq!(Unit::parse(spelling), Some(unit));
            }
            let saved = serde_json::to_string(&unit).unwrap();
            assert_eq!(serde_json::from_str::<Unit>(&saved).unwrap(), unit);
            assert_eq!(unit.in_system(UnitSystem::Us).dimension(), unit.dimension());
            assert_relative_eq!(unit.express(unit.to_api(7.3)), 7.3, max_relative = 1e-15);
        }
    }

    #[test]
    fn a_force_is_no_length_and_a_ton_is_not_guessed() {
        assert_eq!(Unit::KN.convert(1.0, Unit::M), None);
        assert_eq!(Unit::parse("tons"), None);
    }
}
