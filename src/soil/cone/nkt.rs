//! The cone factor, which turns net cone resistance into undrained strength.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::require_within;
use crate::soil::correlations::USUAL_NKT;
use crate::{Error, Result};

/// Nkt in su = (qt − σv)/Nkt: a best estimate, and the range that it may lie in.
///
/// The default is 14, from 10 to 20 (Robertson 2009).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[f64; 3]", into = "[f64; 3]")]
pub struct Nkt {
    least: f64,
    best: f64,
    greatest: f64,
}

/// Which estimate of a clay's strength to take.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum StrengthBound {
    /// By the greatest Nkt.
    Lower,
    /// By the best estimate of Nkt.
    Best,
    /// By the least Nkt.
    Upper,
}

impl Default for Nkt {
    fn default() -> Self {
        Self { least: 10.0, best: USUAL_NKT, greatest: 20.0 }
    }
}

impl Nkt {
    /// This best estimate, with a range in the same proportion to it as the default's.
    ///
    /// # Errors
    /// If it is outside 6 to 30.
    pub fn new(best: f64) -> Result<Self> {
        require_within("nkt", best, 6.0..=30.0, "")?;
        let usual = Self::default();
        let scaled = |end: f64| ((10.0 * end * best / usual.best).round() / 10.0).clamp(5.0, 40.0);
        Ok(Self { least: scaled(usual.least), best, greatest: scaled(usual.greatest) })
    }

    /// This range, with its geometric mean as the best estimate.
    ///
    /// # Errors
    /// If it is not in order, or passes 5 or 40.
    pub fn between(least: f64, greatest: f64) -> Result<Self> {
        let best = (10.0 * (least * greatest).sqrt()).round() / 10.0;
        Self { least, best: best.min(greatest).max(least), greatest }.with_range(least, greatest)
    }

    /// The same best estimate with this range.
    ///
    /// # Errors
    /// If the range leaves out the best estimate, or passes 5 or 40.
    pub fn with_range(self, least: f64, greatest: f64) -> Result<Self> {
        require_within("nkt range", least, 5.0..=40.0, "")?;
        require_within("nkt range", greatest, 5.0..=40.0, "")?;
        if !(least..=greatest).contains(&self.best) {
            let cause =
                format!("{least} to {greatest} leaves out the best estimate, {}", self.best);
            return Err(Error::invalid("nkt range", cause));
        }
        Ok(Self { least, greatest, ..self })
    }

    /// The factor that gives this estimate of the strength.
    pub fn at(&self, bound: StrengthBound) -> f64 {
        match bound {
            StrengthBound::Lower => self.greatest,
            StrengthBound::Best => self.best,
            StrengthBound::Upper => self.least,
        }
    }
}

impl TryFrom<[f64; 3]> for Nkt {
    type Error = Error;

    fn try_from([least, best, greatest]: [f64; 3]) -> Result<Self> {
        Self { least, best, greatest }.with_range(least, greatest)
    }
}

impl From<Nkt> for [f64; 3] {
    fn from(nkt: Nkt) -> Self {
        [nkt.least, nkt.best, nkt.greatest]
    }
}

impl StrengthBound {
    /// From the weakest to the strongest.
    pub const ALL: [Self; 3] = [Self::Lower, Self::Best, Self::Upper];
}

impl fmt::Display for StrengthBound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Lower => "lower bound",
            Self::Best => "best estimate",
            Self::Upper => "upper bound",
        })
    }
}
