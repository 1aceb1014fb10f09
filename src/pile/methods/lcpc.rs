//! The LCPC method of Bustamante and Gianeselli (1982), for driven piles.

use super::cone_koppejan::Koppejan;
use super::cone_log::{ConeLog, RunningSums, Slice};
use crate::note::{Detail, Note, NoteKind};
use crate::pile::case::PileCase;
use crate::pile::method::{Direction, UnitResistance};
use crate::pile::section::{Material, PileType};
use crate::pile::segment::{Segment, SoilPoint};
use crate::pile::trace::Trace;
use crate::soil::cone::ConeSample;

const NO_TENSION: NoteKind =
    NoteKind::info("lcpc-no-tension", "the LCPC method does not define a resistance to uplift");

/// The toe feels this many widths above and below it.
const TOE_ZONE: f64 = 1.5;

/// Resistances in the toe zone are clipped to these shares of their mean.
const CLIP: (f64, f64) = (0.7, 1.3);

/// The method names its soils by eye. On a sounding, soil is silt from this Ic until it is clay.
const SILT_IC: f64 = 2.3;

/// Soil of under 1 MPa is mud from this Ic up.
const MUD_IC: f64 = 2.05;

/// One row of the method's tables.
struct Category {
    /// What the working calls its kc.
    kc_name: &'static str,
    /// kc, the toe resistance over the cone's.
    toe_factor: f64,
    /// α, the cone resistance over the friction, for precast concrete and for steel.
    alpha: (f64, f64),
    /// The greatest friction, kPa.
    limit: f64,
}

/// Sources give 30 or 90 for concrete in soft clay; 90 gives less.
const SOFT_CLAY: Category =
    Category { kc_name: "kc of soft clay", toe_factor: 0.5, alpha: (90.0, 30.0), limit: 15.0 };
const FIRM_CLAY: Category =
    Category { kc_name: "kc of firm clay", toe_factor: 0.45, alpha: (40.0, 80.0), limit: 35.0 };
const STIFF_CLAY: Category = Category {
    kc_name: "kc of stiff clay or dense silt",
    toe_factor: 0.55,
    alpha: (60.0, 120.0),
    limit: 35.0,
};
const LOOSE_SAND: Category = Category {
    kc_name: "kc of silt or loose sand",
    toe_factor: 0.5,
    alpha: (60.0, 120.0),
    limit: 35.0,
};
const MEDIUM_SAND: Category = Category {
    kc_name: "kc of medium dense sand",
    toe_factor: 0.5,
    alpha: (100.0, 200.0),
    limit: 80.0,
};
const DENSE_SAND: Category =
    Category { kc_name: "kc of dense sand", toe_factor: 0.4, alpha: (150.0, 200.0), limit: 120.0 };

impl Category {
    fn of(&Slice { qc, ic, is_named_silt, .. }: &Slice) -> &'static Self {
        let (is_clay, is_silt) = (ic >= ConeSample::UNDRAINED_IC, ic >= SILT_IC || is_named_silt);
        match qc / 1e3 {
            ..1.0 if ic > MUD_IC => &SOFT_CLAY,
            ..=5.0 if is_clay => &FIRM_CLAY,
            ..=5.0 => &LOOSE_SAND,
            _ if is_clay || is_silt => &STIFF_CLAY,
            ..=12.0 => &MEDIUM_SAND,
            _ => &DENSE_SAND,
        }
    }
}

/// What the soil slides on.
#[derive(Clone, Copy)]
enum Surface {
    Concrete,
    Steel,
    /// The method has no timber, which takes the lesser friction.
    Other,
}

impl Surface {
    fn alpha(self, category: &Category) -> f64 {
        let (concrete, steel) = category.alpha;
        match self {
            Self::Concrete => concrete,
            Self::Steel => steel,
            Self::Other => concrete.max(steel),
        }
    }

    /// min(qc/α, limit), kPa.
    fn friction(self, slice: &Slice) -> f64 {
        let category = Category::of(slice);
        (slice.qc / self.alpha(category)).min(category.limit)
    }
}

pub(super) struct Lcpc {
    log: ConeLog,
    koppejan: Koppejan,
    width: f64,
    surface: Surface,
    friction: RunningSums<1>,
}

impl Lcpc {
    pub(super) fn new(case: &PileCase) -> Result<Self, Note> {
        let surface = match (case.pile().pile_type(), case.pile().material()) {
            (PileType::OpenPipe | PileType::ClosedPipe | PileType::H, _) => Surface::Steel,
            (_, Material::Concrete) => Surface::Concrete,
            _ => Surface::Other,
        };
        let log = ConeLog::new(case)?;
        let friction = RunningSums::new(&log, |slice| [surface.friction(slice)]);
        let width = case.pile().width();
        let koppejan = Koppejan::new(&log, width, |slice| slice.qc);
        Ok(Self { log, koppejan, width, surface, friction })
    }

    /// qca, and the category of the soil under the toe.
    fn toe_terms(&self, toe: f64) -> Result<(f64, &'static Category), Note> {
        let (top, bottom) = (toe - TOE_ZONE * self.width, toe + TOE_ZONE * self.width);
        self.log.require_toe_zone(toe, bottom)?;
        let mean = self.log.mean(top, bottom, |slice| slice.qc);
        let qca = self.log.mean(top, bottom, |slice| slice.qc.clamp(CLIP.0 * mean, CLIP.1 * mean));
        let ic = self.log.mean(toe, toe + self.width, |slice| slice.ic);
        Ok((qca, Category::of(&Slice { qc: qca, ic, ..*self.log.at(toe) })))
    }
}

fn require_compression(direction: Direction) -> Result<(), Note> {
    if direction == Direction::Compression { Ok(()) } else { Err(NO_TENSION.note()) }
}

impl UnitResistance for Lcpc {
    fn shaft(
        &self,
        at: &SoilPoint,
        _: f64,
        direction: Direction,
        _: &mut Trace,
    ) -> Result<f64, Note> {
        require_compression(direction)?;
        let slice = self.log.at(at.depth);
        self.log.require_shaft(slice.top, slice.bottom)?;
        Ok(self.surface.friction(slice))
    }

    fn summed_shaft(&self, top: f64, bottom: f64, _: f64, direction: Direction) -> Option<f64> {
        (direction == Direction::Compression).then_some(())?;
        self.log.require_shaft(top, bottom).ok()?;
        let [[above], [below]] = [top, bottom].map(|depth| self.friction.down_to(&self.log, depth));
        Some((below - above).max(0.0))
    }

    fn mean_shaft(
        &self,
        segment: &Segment,
        toe: f64,
        direction: Direction,
        trace: &mut Trace,
    ) -> Result<f64, Note> {
        let (top, bottom) = (segment.top(), segment.bottom());
        require_compression(direction)?;
        self.log.require_shaft(top, bottom)?;
        if trace.keeps_steps() {
            let mean = |value: &dyn Fn(&Slice) -> f64| self.log.mean(top, bottom, value);
            let qc = trace.quantity("qc", Detail::ConeResistance, mean(&|slice| slice.qc));
            let typical = Slice { qc, ic: mean(&|slice| slice.ic), ..*self.log.at(top) };
            let category = Category::of(&typical);
            let alpha = trace.factor("α", self.surface.alpha(category));
            trace.quantity("limit", Detail::Pressure, category.limit);
            trace.limit_if(qc / alpha > category.limit, "limiting friction");
        }
        Ok(self.summed_shaft(top, bottom, toe, direction).unwrap_or(0.0) / segment.length())
    }

    fn toe(&self, at: &SoilPoint, trace: &mut Trace) -> Result<f64, Note> {
        let (qca, category) = self.toe_terms(at.depth)?;
        if trace.keeps_steps() {
            let average = self.koppejan.average(&self.log, at.depth);
            trace.quantity("Koppejan's average", Detail::ConeResistance, average);
        }
        Ok(trace.quantity("qca", Detail::ConeResistance, qca)
            * trace.factor(category.kc_name, category.toe_factor))
    }

    /// Clipping hides a weak bed, so design takes the same guard as the Unified method.
    fn design_toe(&self, at: &SoilPoint) -> Option<f64> {
        self.log.is_sounding().then_some(())?;
        let (qca, category) = self.toe_terms(at.depth).ok()?;
        Some(category.toe_factor * self.koppejan.for_design(&self.log, at.depth, qca))
    }
}
