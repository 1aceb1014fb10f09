//! What the cone measured at one depth.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::require_within;
use crate::soil::Property;

/// The deepest downhole tests reach about half of this, m.
const DEEPEST: f64 = 500.0;

/// One reading, in m and kPa. A value that is not set, or is NaN, is void.
///
/// [`Sounding::new`](super::Sounding::new) checks it.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ConeReading {
    depth: Channel,
    #[serde(skip_serializing_if = "Channel::is_void")]
    qc: Channel,
    #[serde(skip_serializing_if = "Channel::is_void")]
    qt: Channel,
    #[serde(skip_serializing_if = "Channel::is_void")]
    fs: Channel,
    #[serde(skip_serializing_if = "Channel::is_void")]
    u2: Channel,
    #[serde(skip_serializing_if = "Channel::is_void")]
    area_ratio: Channel,
    #[serde(skip_serializing_if = "Channel::is_void")]
    unit_weight: Channel,
}

macro_rules! setters {
    ($($field:ident, $setter:ident, $what:literal;)*) => {$(
        #[doc = concat!("Sets the ", $what, ".")]
        #[must_use]
        pub fn $setter(self, value: impl Into<Option<f64>>) -> Self {
            Self { $field: value.into().into(), ..self }
        }
    )*};
}

impl ConeReading {
    /// A reading at `depth` below the ground or seabed, as yet without values.
    pub fn new(depth: f64) -> Self {
        Self { depth: Channel(depth), ..Self::default() }
    }

    setters! {
        qc, with_qc, "measured cone resistance";
        qt, with_qt, "cone resistance corrected for pore pressure";
        fs, with_fs, "sleeve friction";
        u2, with_u2, "pore pressure behind the cone's shoulder";
        area_ratio, with_area_ratio, "cone's net area ratio";
        unit_weight, with_unit_weight, "total unit weight of the soil, kN/m³";
    }

    /// Depth below the ground or seabed.
    pub fn depth(&self) -> f64 {
        self.depth.0
    }

    /// The measured cone resistance, if it was given.
    pub fn qc(&self) -> Option<f64> {
        self.qc.get()
    }

    /// The corrected cone resistance: as given, or else qc + (1 − a) u2, or else qc.
    pub fn qt(&self) -> Option<f64> {
        let corrected = || Some(self.qc()? + self.correction().unwrap_or(0.0));
        self.qt.get().or_else(corrected)
    }

    /// Sleeve friction.
    pub fn fs(&self) -> Option<f64> {
        self.fs.get()
    }

    /// Pore pressure behind the cone's shoulder.
    pub fn u2(&self) -> Option<f64> {
        self.u2.get()
    }

    /// The cone's net area ratio.
    pub fn area_ratio(&self) -> Option<f64> {
        self.area_ratio.get()
    }

    /// Total unit weight of the soil, kN/m³, if it was given.
    pub fn unit_weight(&self) -> Option<f64> {
        self.unit_weight.get()
    }

    /// Whether it has no cone resistance.
    pub(super) fn is_void(&self) -> bool {
        self.qc.is_void() && self.qt.is_void()
    }

    /// Whether qt allows for the pore pressure.
    pub(super) fn is_corrected(&self) -> bool {
        !self.qt.is_void() || self.correction().is_some()
    }

    /// qc and qt, one standing in for the other. Drift below zero counts as zero.
    pub(super) fn resistances(&self) -> (f64, f64) {
        let qt = self.qt().unwrap_or(0.0);
        let qc = self.qc().unwrap_or_else(|| qt - self.correction().unwrap_or(0.0));
        (qc.max(0.0), qt.max(0.0))
    }

    fn correction(&self) -> Option<f64> {
        Some((1.0 - self.area_ratio()?) * self.u2()?)
    }

    pub(crate) fn check(&self) -> Result<()> {
        require_within("depth", self.depth(), 0.0..=DEEPEST, "m")?;
        // The lower ends leave room for the drift of a load cell's zero, and for suction.
        let limits = [
            ("qc", self.qc().map(|qc| qc / 1e3), -1.0..=200.0, "MPa"),
            ("qt", self.qt.get().map(|qt| qt / 1e3), -1.0..=200.0, "MPa"),
            ("fs", self.fs(), -500.0..=8000.0, "kPa"),
            ("u2", self.u2(), -5000.0..=30_000.0, "kPa"),
            ("area ratio", self.area_ratio(), 0.3..=1.0, ""),
        ];
        for (name, value, range, unit) in limits {
            value.map_or(Ok(()), |value| require_within(name, value, range, unit))?;
        }
        self.unit_weight().map_or(Ok(()), |weight| Property::UnitWeight.check(weight))
    }
}

/// A value that may be void, in half the room of an `Option`: a site has millions of them.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(from = "Option<f64>", into = "Option<f64>")]
struct Channel(f64);

impl Channel {
    fn is_void(&self) -> bool {
        self.0.is_nan()
    }

    fn get(self) -> Option<f64> {
        (!self.is_void()).then_some(self.0)
    }
}

impl Default for Channel {
    fn default() -> Self {
        Self(f64::NAN)
    }
}

impl PartialEq for Channel {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl From<Option<f64>> for Channel {
    fn from(value: Option<f64>) -> Self {
        value.map(Self).unwrap_or_default()
    }
}

impl From<Channel> for Option<f64> {
    fn from(channel: Channel) -> Self {
        channel.get()
    }
}
