//! What a method must give. Backfill, the cone, peaks and the verdict are written once, over this.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};

use super::footing::Footing;
use crate::note::{Detail, Note};

/// A way to find a spudcan's resistance. [`Assessor::with_method`](super::Assessor::with_method)
/// adds one of your own to the verdict.
///
/// ```
/// use geocapacity::note::{Note, NoteKind};
/// use geocapacity::spudcan::{Assessor, Bearing, Footing, Mechanism, Resistance, SpudcanMethod};
///
/// const SAND: NoteKind = NoteKind::info("sand", "the seabed holds sand");
///
/// /// Nine times the strength at the widest section.
/// #[derive(Debug)]
/// struct DeepFlow;
///
/// impl SpudcanMethod for DeepFlow {
///     fn name(&self) -> &'static str {
///         "deep-flow"
///     }
///
///     fn resistance<'a>(&self, footing: &'a Footing) -> Result<Box<dyn Resistance + 'a>, Note> {
///         if footing.sand_depth().is_some() {
///             return Err(SAND.note());
///         }
///         let su = footing.su();
///         Ok(Box::new(|depth| Bearing::new(9.0 * su.at(depth), Mechanism::ClayBearing)))
///     }
/// }
///
/// let assessor = Assessor::new().with_method(DeepFlow);
/// ```
pub trait SpudcanMethod: Debug + Send + Sync {
    /// Its name in results.
    fn name(&self) -> &'static str;

    /// Applies the method to one footing. While a cone is partly in, it is also applied to each
    /// diameter in contact with the seabed.
    ///
    /// # Errors
    /// The reason why the method does not cover this footing.
    fn resistance<'a>(&self, footing: &'a Footing) -> Result<Box<dyn Resistance + 'a>, Note>;

    /// Whether it is too slow to run on thousands of drawn seabeds.
    fn is_slow(&self) -> bool {
        false
    }
}

/// One method's resistance against depth. A closure from a depth to a [`Bearing`] is one.
pub trait Resistance {
    /// The resistance with the widest section at `depth`, m.
    fn at(&self, depth: f64) -> Bearing;

    /// The depth below which the method does not apply, m.
    fn deepest(&self) -> f64 {
        f64::INFINITY
    }

    /// Whether its pressure already is the leg load over the area, from the first touch of the tip
    /// down, so that neither backfill nor the cone is allowed for again.
    fn gives_leg_load(&self) -> bool {
        false
    }

    /// Where the method itself puts the peak, whether or not a drop follows, m.
    fn peak_depth(&self) -> Option<f64> {
        None
    }

    /// Intermediate values at `depth` by their symbols, for a checker.
    fn working(&self, _depth: f64) -> Vec<(&'static str, Detail)> {
        Vec::new()
    }

    /// What the engineer should know of this result.
    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }
}

impl<F: Fn(f64) -> Bearing> Resistance for F {
    fn at(&self, depth: f64) -> Bearing {
        self(depth)
    }
}

/// The resistance at one depth.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Bearing {
    /// The bearing pressure without overburden, backfill or buoyancy, kPa.
    pub net_pressure: f64,
    /// What limits it.
    pub mechanism: Mechanism,
}

impl Bearing {
    /// A net pressure in kPa, and what limits it.
    pub fn new(net_pressure: f64, mechanism: Mechanism) -> Self {
        Self { net_pressure, mechanism }
    }

    pub(super) fn or_less(self, other: Self) -> Self {
        if other.net_pressure < self.net_pressure { other } else { self }
    }
}

/// What limits the resistance at some depth.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mechanism {
    /// General shear within one clay.
    ClayBearing,
    /// General shear within one sand.
    SandBearing,
    /// Soft clay is squeezed out over a stronger layer.
    Squeezing,
    /// Strong clay is punched into weaker soil.
    ClayPunching,
    /// The load spreads through sand to weaker soil.
    LoadSpread,
    /// A cylinder of sand is punched into clay.
    PunchingShear,
    /// A frustum of sand is pushed into clay.
    SandFrustum,
    /// The spudcan carries a plug of sand down through the clay.
    SandPlug,
}

impl Mechanism {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClayBearing => "bearing in clay",
            Self::SandBearing => "bearing in sand",
            Self::Squeezing => "squeezing",
            Self::ClayPunching => "strong clay on weak",
            Self::LoadSpread => "load spread",
            Self::PunchingShear => "punching shear",
            Self::SandFrustum => "sand frustum",
            Self::SandPlug => "sand plug in clay",
        }
    }
}
