//! The built-in methods.

mod analysed;
mod code;
mod frustum;

use std::fmt;

pub use analysed::SolverProgress;
pub(super) use analysed::WatchedLimitAnalysis;
use code::{CodeMethod, SandOnClay};
pub(super) use frustum::NO_DENSITY;
use frustum::{Frustum, HU, LEE};
use serde::{Deserialize, Serialize};

use super::footing::Footing;
use super::method::{Resistance, SpudcanMethod};
use crate::note::{Note, NoteKind};

pub(super) const NO_SAND_ON_CLAY: NoteKind =
    NoteKind::info("no-sand-on-clay", "no sand lies on clay");

/// A built-in way to find a spudcan's resistance. None is claimed to comply with a standard:
/// `docs/spudcan-methods.md` gives the equations and what each was checked against.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Sand on clay: the load spreads at 1 in 3 to an imagined footing on the clay. The equation
    /// agrees with open accounts of ISO 19905-1 and SNAME 5-5A.
    LoadSpread3,
    /// As `LoadSpread3`, at 1 in 5.
    LoadSpread5,
    /// Sand on clay: shear on a vertical cylinder through the sand. The equation agrees with open
    /// accounts of SNAME 5-5A; ISO's chart of the coefficient is not included.
    PunchingShear,
    /// Hu et al. (2015): sand at the seabed on clay, with 0.16 <= Hs/D <= 1. Checked against one
    /// published prediction and against integration of its slice equation.
    Hu,
    /// Lee et al. (2013): sand at the seabed on clay, with Hs/D <= 0.9. No independent source was
    /// found to check it against.
    Lee,
    /// Any stack of clay and sand: the standards' bearing, squeezing and punching in clay, in a form
    /// that depends on su(z) alone, with punching shear in sand.
    Layered,
    /// Clay: `Layered`, corrected by a model that was learned from limit analysis and never from
    /// tests.
    Surrogate,
    /// Clay: finite-element [limit analysis](super::limit_analysis). A curve takes about a second.
    LimitAnalysis,
}

impl Method {
    /// The methods that are formulas.
    pub const CLASSICAL: &[Self] = Self::ALL.split_at(6).0;

    /// Those that an [`Assessor`](super::Assessor) always runs.
    pub const DEFAULT: &[Self] = Self::ALL.split_at(7).0;

    /// Every method.
    pub const ALL: &[Self] = &[
        Self::LoadSpread3,
        Self::LoadSpread5,
        Self::PunchingShear,
        Self::Hu,
        Self::Lee,
        Self::Layered,
        Self::Surrogate,
        Self::LimitAnalysis,
    ];

    /// Its name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::LoadSpread3 => "load-spread-3",
            Self::LoadSpread5 => "load-spread-5",
            Self::PunchingShear => "punching-shear",
            Self::Hu => "hu",
            Self::Lee => "lee",
            Self::Layered => "layered",
            Self::Surrogate => "surrogate",
            Self::LimitAnalysis => "limit-analysis",
        }
    }
}

impl SpudcanMethod for Method {
    fn name(&self) -> &'static str {
        Method::name(*self)
    }

    fn resistance<'a>(&self, footing: &'a Footing) -> Result<Box<dyn Resistance + 'a>, Note> {
        let sand_on_clay = || match footing.ground.sand_on_clay() {
            Some(_) => Ok(footing),
            None => Err(NO_SAND_ON_CLAY.note()),
        };
        Ok(match self {
            Self::LoadSpread3 => {
                Box::new(CodeMethod::new(sand_on_clay()?, SandOnClay::LoadSpread(3.0)))
            }
            Self::LoadSpread5 => {
                Box::new(CodeMethod::new(sand_on_clay()?, SandOnClay::LoadSpread(5.0)))
            }
            Self::PunchingShear => {
                Box::new(CodeMethod::new(sand_on_clay()?, SandOnClay::PunchingShear))
            }
            Self::Hu => Box::new(Frustum::new(sand_on_clay()?, HU)?),
            Self::Lee => Box::new(Frustum::new(sand_on_clay()?, LEE)?),
            Self::Layered => Box::new(CodeMethod::new(footing, SandOnClay::PunchingShear)),
            Self::Surrogate => Box::new(analysed::by_surrogate(footing)?),
            Self::LimitAnalysis => Box::new(analysed::by_limit_analysis(footing, &|_| {})?),
        })
    }

    fn is_slow(&self) -> bool {
        *self == Self::LimitAnalysis
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(Method::name(*self))
    }
}
