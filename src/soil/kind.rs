//! What a layer is made of, and how it behaves.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The principal soil or rock of a layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Soil {
    /// Clay, or a plastic silt.
    Clay,
    /// Silt: cohesive where its layer is given `su`, and granular otherwise.
    Silt,
    /// Sand.
    Sand,
    /// Gravel, cobbles or boulders.
    Gravel,
    /// Peat.
    Peat,
    /// Chalk.
    Chalk,
    /// Any other rock.
    Rock,
    /// Fill, topsoil or paving.
    MadeGround,
    /// A cavity, or old workings.
    Void,
    /// Ground that the log does not describe.
    Unknown,
}

/// How a layer behaves; see [`Layer::class`](super::Layer::class).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SoilClass {
    /// Cohesive: its strength is `su`.
    Clay,
    /// Granular: its strength is `phi`.
    Sand,
    /// Rock or chalk.
    Rock,
    /// Peat, made ground, a void or unknown ground.
    Other,
}

/// Whether the pore water escapes while the soil is loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Drainage {
    /// It does, and the strength is `phi`.
    Drained,
    /// It does not, and the strength is `su`.
    Undrained,
}

impl Drainage {
    /// The word that the Layers table uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Drained => "drained",
            Self::Undrained => "undrained",
        }
    }
}

impl Soil {
    /// The word that the Layers table uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Clay => "clay",
            Self::Silt => "silt",
            Self::Sand => "sand",
            Self::Gravel => "gravel",
            Self::Peat => "peat",
            Self::Chalk => "chalk",
            Self::Rock => "rock",
            Self::MadeGround => "made ground",
            Self::Void => "void",
            Self::Unknown => "unknown",
        }
    }

    /// Whether it is clay, silt, sand or gravel, which the correlations and methods cover.
    pub fn is_mineral_soil(self) -> bool {
        matches!(self, Self::Clay | Self::Silt | Self::Sand | Self::Gravel)
    }

    pub(super) fn is_coarse(self) -> bool {
        matches!(self, Self::Sand | Self::Gravel)
    }
}

impl fmt::Display for Soil {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
