//! The water table.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::require_within;

/// Fresh water, kN/m³.
pub(super) const WATER_UNIT_WEIGHT: f64 = 9.81;

/// The water table.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Water {
    depth: f64,
    unit_weight: f64,
}

impl Water {
    /// Water of 9.81 kN/m³ at `depth` below the ground, m. Negative is above the ground, where it
    /// adds no effective stress.
    pub fn at(depth: f64) -> Self {
        Self { depth, unit_weight: WATER_UNIT_WEIGHT }
    }

    /// Sets the unit weight of the water, kN/m³.
    #[must_use]
    pub fn with_unit_weight(self, unit_weight: f64) -> Self {
        Self { unit_weight, ..self }
    }

    /// Depth below the ground, m.
    pub fn depth(&self) -> f64 {
        self.depth
    }

    /// Unit weight, kN/m³.
    pub fn unit_weight(&self) -> f64 {
        self.unit_weight
    }

    pub(crate) fn check(&self) -> Result<()> {
        require_within("water table", self.depth, -900.0..=2000.0, "m")?;
        require_within("water unit weight", self.unit_weight, 9.5..=10.5, "kN/m3")
    }
}
