//! What a pile must carry.

use serde::{Deserialize, Serialize};

use crate::error::require_within;
use crate::{Error, Result};

/// The least factor that design codes put on a permanent load. It converts between a factored
/// load and the working load that an allowable stress, drag and settlement belong to.
const LOAD_FACTOR: f64 = 1.35;

/// The loads on a pile, the factor that stands between them and its capacity, and the limits on
/// its stress and settlement.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "SavedLoad")]
pub struct DesignLoad {
    load: f64,
    tension: f64,
    safety_factor: Option<f64>,
    resistance_factor: Option<f64>,
    allowable_stress: Option<f64>,
    allowable_settlement: Option<f64>,
}

#[derive(Deserialize)]
struct SavedLoad {
    load: f64,
    tension: f64,
    safety_factor: Option<f64>,
    resistance_factor: Option<f64>,
    allowable_stress: Option<f64>,
    allowable_settlement: Option<f64>,
}

impl TryFrom<SavedLoad> for DesignLoad {
    type Error = Error;

    fn try_from(saved: SavedLoad) -> Result<Self> {
        let mut load =
            Self::with_factors(saved.load, saved.safety_factor, saved.resistance_factor)?
                .with_tension(saved.tension)?;
        if let Some(stress) = saved.allowable_stress {
            load = load.with_allowable_stress(stress)?;
        }
        saved.allowable_settlement.map_or(Ok(load), |it| load.with_allowable_settlement(it))
    }
}

impl DesignLoad {
    /// A working load in compression, kN, and a factor of safety.
    ///
    /// # Errors
    ///
    /// As [`factored`](Self::factored), or a factor outside 1 to 10.
    pub fn with_safety_factor(load: f64, factor: f64) -> Result<Self> {
        require_within("safety factor", factor, 1.0..=10.0, "")?;
        Ok(Self { safety_factor: Some(factor), ..Self::factored(load)? })
    }

    /// A factored load in compression, kN, and a resistance factor.
    ///
    /// # Errors
    ///
    /// As [`factored`](Self::factored), or a factor outside 0.1 to 1.
    pub fn with_resistance_factor(load: f64, factor: f64) -> Result<Self> {
        require_within("resistance factor", factor, 0.1..=1.0, "")?;
        Ok(Self { resistance_factor: Some(factor), ..Self::factored(load)? })
    }

    /// A factored load in compression, kN, whose factors on resistance a [`Code`](super::Code)
    /// is to give. It is zero for a pile that is only pulled.
    ///
    /// # Errors
    ///
    /// A load that is neither zero nor from 1 kN to 1,000 MN.
    pub fn factored(load: f64) -> Result<Self> {
        Ok(Self {
            load: checked_load("design load", load)?,
            tension: 0.0,
            safety_factor: None,
            resistance_factor: None,
            allowable_stress: None,
            allowable_settlement: None,
        })
    }

    pub(crate) fn with_factors(
        load: f64,
        safety_factor: Option<f64>,
        resistance_factor: Option<f64>,
    ) -> Result<Self> {
        match (safety_factor, resistance_factor) {
            (Some(factor), None) => Self::with_safety_factor(load, factor),
            (None, Some(factor)) => Self::with_resistance_factor(load, factor),
            (None, None) => Self::factored(load),
            (Some(_), Some(_)) => Err(Error::invalid(
                "design load",
                "takes a safety factor or a resistance factor, not both",
            )),
        }
    }

    /// Adds an upward load, kN, which acts at other times than the downward one.
    ///
    /// # Errors
    ///
    /// A load that is neither zero nor from 1 kN to 1,000 MN.
    pub fn with_tension(self, tension: f64) -> Result<Self> {
        Ok(Self { tension: checked_load("tension load", tension)?, ..self })
    }

    /// Replaces the material's usual limit on the stress under these loads, kPa.
    ///
    /// # Errors
    ///
    /// A stress outside 0.5 to 1,000 MPa.
    pub fn with_allowable_stress(self, stress: f64) -> Result<Self> {
        require_within("allowable stress", stress / 1e3, 0.5..=1000.0, "MPa")?;
        Ok(Self { allowable_stress: Some(stress), ..self })
    }

    /// Limits the settlement of the head under the load in compression, m.
    ///
    /// # Errors
    ///
    /// A settlement outside 0.1 to 1,000 mm.
    pub fn with_allowable_settlement(self, settlement: f64) -> Result<Self> {
        require_within("allowable settlement", settlement * 1e3, 0.1..=1000.0, "mm")?;
        Ok(Self { allowable_settlement: Some(settlement), ..self })
    }

    /// The load in compression, kN.
    pub fn load(&self) -> f64 {
        self.load
    }

    /// The load in tension, kN; zero if there is none.
    pub fn tension(&self) -> f64 {
        self.tension
    }

    /// The factor of safety, if one was given.
    pub fn safety_factor(&self) -> Option<f64> {
        self.safety_factor
    }

    /// The resistance factor, if one was given.
    pub fn resistance_factor(&self) -> Option<f64> {
        self.resistance_factor
    }

    /// The limit on settlement, if one was given, m.
    pub fn allowable_settlement(&self) -> Option<f64> {
        self.allowable_settlement
    }

    pub(super) fn allowable_stress(&self) -> Option<f64> {
        self.allowable_stress
    }

    /// What the capacity is multiplied by, if the load has a factor of its own.
    pub(crate) fn own_factor(&self) -> Option<f64> {
        self.resistance_factor.or(self.safety_factor.map(f64::recip))
    }

    /// Working loads, which a safety factor marks, become factored ones.
    pub(super) fn for_a_code(self) -> Self {
        let factor = LOAD_FACTOR / self.load_factor();
        Self {
            load: factor * self.load,
            tension: factor * self.tension,
            safety_factor: None,
            allowable_stress: self.allowable_stress.map(|stress| factor * stress),
            ..self
        }
    }

    /// The loads over the working loads.
    pub(super) fn load_factor(&self) -> f64 {
        if self.safety_factor.is_some() { 1.0 } else { LOAD_FACTOR }
    }
}

fn checked_load(name: &str, load: f64) -> Result<f64> {
    if load != 0.0 {
        require_within(name, load, 1.0..=1e6, "kN")?;
    }
    Ok(load)
}
