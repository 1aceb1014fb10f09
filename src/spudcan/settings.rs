//! The choices that the built-in methods leave to the engineer.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::require_within;

/// The critical-state friction angle of silica sand in Hu's model, degrees.
pub(super) const PHI_CV: f64 = 31.0;

/// Where punching shear takes `Ks tan(phi)` from.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ShearCoefficient {
    /// SNAME 5-5A: `3 su / (gamma D)`.
    #[default]
    Sname,
    /// InSafeJIP: `2.5 (su / (gamma D))^0.6`.
    InSafeJip,
    /// `Ks` itself, as read from the chart in ISO 19905-1. It multiplies the sand's `tan(phi)`.
    Ks(f64),
}

impl ShearCoefficient {
    /// `Ks tan(phi)`, given `su / (gamma D)`.
    pub(super) fn times_tan_phi(self, strength_ratio: f64, tan_phi: f64) -> f64 {
        match self {
            Self::Sname => 3.0 * strength_ratio,
            Self::InSafeJip => 2.5 * strength_ratio.powf(0.6),
            Self::Ks(ks) => ks * tan_phi,
        }
    }
}

impl fmt::Display for ShearCoefficient {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sname => formatter.write_str("SNAME"),
            Self::InSafeJip => formatter.write_str("InSafeJIP"),
            Self::Ks(ks) => write!(formatter, "Ks = {ks}"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct SandSettings {
    pub(crate) shear: ShearCoefficient,
    /// Degrees.
    pub(crate) phi_cv: f64,
}

impl Default for SandSettings {
    fn default() -> Self {
        Self { shear: ShearCoefficient::Sname, phi_cv: PHI_CV }
    }
}

impl SandSettings {
    pub(super) fn check(&self) -> Result<()> {
        if let ShearCoefficient::Ks(ks) = self.shear {
            require_within("ks", ks, 0.0..=50.0, "")?;
        }
        require_within("phi cv", self.phi_cv, 20.0..=45.0, "deg")
    }
}
