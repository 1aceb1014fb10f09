//! What a pile method is. Everything else in this module is written over these two traits.

use serde::{Deserialize, Serialize};

use super::case::PileCase;
use super::segment::{Segment, SoilPoint};
use super::settings::Settings;
use super::trace::Trace;
use crate::note::Note;

/// A way to calculate the axial resistance of a driven pile.
///
/// A method gives unit resistances alone. Integration, plugging, the layers' own resistances,
/// uncertain drainage, settlement, sizing and design are the same for every method. Where a method
/// lacks an input or does not cover the ground, it declines with a [`Note`] that says why.
///
/// ```
/// use geocapacity::note::Note;
/// use geocapacity::pile::*;
/// use geocapacity::soil::{Layer, Profile, Property, Soil, Water};
///
/// /// Meyerhof's rule for a displacement pile in sand.
/// struct Meyerhof;
///
/// impl PileMethod for Meyerhof {
///     fn name(&self) -> &'static str {
///         "meyerhof"
///     }
///     fn basis(&self) -> Basis {
///         Basis::Ultimate
///     }
///     fn prepare(&self, _: &PileCase, _: &Settings) -> Result<PreparedMethod<'_>, Note> {
///         Ok(Box::new(Self))
///     }
/// }
///
/// impl UnitResistance for Meyerhof {
///     fn shaft(&self, at: &SoilPoint, _toe: f64, _: Direction, _: &mut Trace) -> Result<f64, Note> {
///         Ok(2.0 * at.require(Property::N60)?)
///     }
///     fn toe(&self, at: &SoilPoint, _: &mut Trace) -> Result<f64, Note> {
///         Ok(400.0 * at.require(Property::N60)?)
///     }
/// }
///
/// let profile = Profile::new([Layer::new(0.0, 30.0, Soil::Sand).with_n(20.0)])?;
/// let pile = Pile::precast(Shape::Square, 0.5)?;
/// let case = PileCase::new(pile, profile.with_water(Water::at(2.0))?, 10.0)?;
/// let capacity = CapacityCalculator::new(&Meyerhof, &case, &Settings::new())?.capacity()?;
/// assert_eq!(capacity.total().round(), 800.0 + 2000.0);
/// # Ok::<(), geocapacity::Error>(())
/// ```
pub trait PileMethod: Send + Sync {
    /// The name that tables use.
    fn name(&self) -> &'static str;

    /// Which capacity it means.
    fn basis(&self) -> Basis;

    /// Does once whatever serves this pile in this ground at every toe depth. The case's own toe
    /// depth must play no part.
    ///
    /// # Errors
    ///
    /// The reason why the method does not cover this pile or this ground at any depth.
    fn prepare(&self, case: &PileCase, settings: &Settings) -> Result<PreparedMethod<'_>, Note>;

    /// Whether it works from cone resistance. Such a method classifies a sounding's readings for
    /// itself, and is expected to scatter less than one that works from a borehole.
    fn uses_cone(&self) -> bool {
        false
    }
}

/// A list of methods of different types is a list of `&dyn PileMethod`.
impl<M: PileMethod + ?Sized> PileMethod for &M {
    fn name(&self) -> &'static str {
        M::name(self)
    }

    fn basis(&self) -> Basis {
        M::basis(self)
    }

    fn prepare(&self, case: &PileCase, settings: &Settings) -> Result<PreparedMethod<'_>, Note> {
        M::prepare(self, case, settings)
    }

    fn uses_cone(&self) -> bool {
        M::uses_cone(self)
    }
}

/// A method made ready for one pile in one profile.
pub type PreparedMethod<'a> = Box<dyn UnitResistance + 'a>;

/// The unit resistances of one pile in one profile, in kPa. Depths are below the ground, m.
///
/// Only [`shaft`](Self::shaft) and [`toe`](Self::toe) are required. A method is not asked about a
/// layer that has its own unit resistance, or whose friction is switched off.
pub trait UnitResistance {
    /// The unit shaft resistance at a point, for a toe at `toe_depth`.
    ///
    /// # Errors
    ///
    /// The input that is missing, or that the method does not define this direction of load.
    fn shaft(
        &self,
        at: &SoilPoint,
        toe_depth: f64,
        direction: Direction,
        trace: &mut Trace,
    ) -> Result<f64, Note>;

    /// The unit resistance of a toe at this point.
    ///
    /// # Errors
    ///
    /// The reason why the method gives none there.
    fn toe(&self, at: &SoilPoint, trace: &mut Trace) -> Result<f64, Note>;

    /// The mean of [`shaft`](Self::shaft) over part of one layer.
    ///
    /// By default it comes from [`summed_shaft`](Self::summed_shaft), or else by quadrature, and
    /// the working is that of the segment's middle.
    ///
    /// # Errors
    ///
    /// As `shaft`.
    fn mean_shaft(
        &self,
        segment: &Segment,
        toe_depth: f64,
        direction: Direction,
        trace: &mut Trace,
    ) -> Result<f64, Note> {
        self.shaft(&segment.middle(), toe_depth, direction, trace)?;
        match self.summed_shaft(segment.top(), segment.bottom(), toe_depth, direction) {
            Some(sum) => Ok(sum / segment.length()),
            None => {
                segment.mean_of(|at| self.shaft(at, toe_depth, direction, &mut Trace::silent()))
            }
        }
    }

    /// The integral of [`shaft`](Self::shaft) between two depths, in kN per m of perimeter, for a
    /// method that has running sums. It must be `None` wherever `shaft` declines.
    ///
    /// Sizing asks for it at each trial toe. Without it the shaft is integrated again each time,
    /// which is slow in a finely logged profile.
    #[allow(unused_variables)]
    fn summed_shaft(&self, top: f64, bottom: f64, toe: f64, direction: Direction) -> Option<f64> {
        None
    }

    /// The unit toe resistance to design with, for a method whose own averaging allows for the
    /// ground above and below. Otherwise [`toe`](Self::toe) is reduced near weaker layers.
    #[allow(unused_variables)]
    fn design_toe(&self, at: &SoilPoint) -> Option<f64> {
        None
    }

    /// Whether the friction in tension is that in compression, which then need not be summed again.
    fn is_alike_in_tension(&self) -> bool {
        false
    }

    /// How an open pipe or an H section bears.
    fn plugging(&self) -> Plugging {
        Plugging::LesserMode
    }

    /// Which load-transfer curves apply at a point.
    fn springs(&self, at: &SoilPoint) -> Springs {
        Springs::of(at)
    }

    /// Records the factors and notes that hold for the whole pile.
    #[allow(unused_variables)]
    fn remarks(&self, toe: &SoilPoint, trace: &mut Trace) {}
}

/// The direction of the load on the head.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Direction {
    /// Downward.
    Compression,
    /// Upward.
    Tension,
}

/// Which load on the load-settlement curve a capacity means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Basis {
    /// The failure load, at no stated settlement.
    Ultimate,
    /// The load at Davisson's offset line.
    Davisson,
    /// The load at a settlement of a tenth of the width.
    TenthOfWidth,
}

impl Basis {
    /// The words that tables use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ultimate => "ultimate",
            Self::Davisson => "davisson",
            Self::TenthOfWidth => "load at D/10",
        }
    }

    /// The words for a sentence.
    pub(super) fn phrase(self) -> &'static str {
        match self {
            Self::Ultimate => "the ultimate load",
            Self::Davisson => "the Davisson load",
            Self::TenthOfWidth => "the load at D/10",
        }
    }
}

/// How a method treats a pile that soil can enter.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Plugging {
    /// The lesser of the plugged and unplugged modes, with the same friction inside as outside.
    LesserMode,
    /// The lesser mode, with the plug's weight deducted from the unplugged one.
    LesserModeLessPlug {
        /// The friction inside, as a share of that outside.
        inside_friction: f64,
    },
    /// Both modes are shown, and the plugged one is used.
    AlwaysPlugged,
    /// The unit resistances allow for the plug: outside friction, and the toe on the gross area.
    InUnitResistance,
}

/// A family of load-transfer (t-z) curves.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Springs {
    /// API's curves for clay.
    ApiClay,
    /// API's curves for sand.
    ApiSand,
    /// The Unified method's curves for sand and silt.
    UnifiedSand {
        /// The cone resistance that the method uses at the point, kPa.
        cone_resistance: f64,
    },
}

impl Springs {
    /// API's curves for the soil at a point: those of clay where it has an undrained strength.
    pub fn of(at: &SoilPoint) -> Self {
        if at.is_undrained() { Self::ApiClay } else { Self::ApiSand }
    }
}
