//! USACE EM 1110-2-2906. All values are kPa.

use std::f64::consts::{FRAC_PI_4, PI};

use super::layered::Equations;
use crate::note::{Detail, Note, NoteKind};
use crate::pile::case::PileCase;
use crate::pile::ground_notes::toe_reach;
use crate::pile::method::Direction;
use crate::pile::section::Material;
use crate::pile::segment::{Kink, Segment, SoilPoint};
use crate::pile::settings::Settings;
use crate::pile::trace::Trace;
use crate::soil::{Property, Soil, chart};

const K_DISPLACEMENT: NoteKind = NoteKind::caution(
    "usace-k-displacement",
    "K in sand is taken as 2.0, the top of the manual's range of 1 to 2",
);
const K_OPEN: NoteKind = NoteKind::info(
    "usace-k-open",
    "K in sand is taken as 1.5, within the manual's range of 1 to 2",
);
const NQ_HELD: NoteKind = NoteKind::caution(
    "usace-nq-held",
    "phi at the toe is over 45 degrees; Nq is held at that angle",
);
const OTHER_SOIL_NEAR: NoteKind = NoteKind::info(
    "usace-other-soil-near-toe",
    "another soil lies within 5 ft or 8 widths of the toe, which may lessen its bearing",
);

/// The manual's common values of the earth pressure coefficient.
struct EarthPressure {
    sand: f64,
    silt: f64,
}

impl EarthPressure {
    fn common(displaces: bool, direction: Direction) -> Self {
        match (displaces, direction) {
            (true, Direction::Compression) => Self { sand: 2.0, silt: 1.25 },
            (true, Direction::Tension) => Self { sand: 0.67, silt: 0.5 },
            (false, Direction::Compression) => Self { sand: 1.5, silt: 1.0 },
            (false, Direction::Tension) => Self { sand: 0.5, silt: 0.35 },
        }
    }
}

/// Alpha falls from 1 to 0.5 between these strengths or, for a very long pile, these ratios of su
/// to effective stress.
const ALPHA: [f64; 2] = [1.0, 0.5];
const ALPHA_SU: [f64; 2] = [24.0, 72.0];
const ALPHA_STRENGTH_RATIO: [f64; 2] = [0.35, 0.8];

/// The factor a2 on a very long pile, against L/b.
const LENGTH_FACTOR: [f64; 2] = [1.0, 0.7];
const LENGTH_FACTOR_SLENDERNESS: [f64; 2] = [50.0, 120.0];

/// The critical depth against corrected N: sand is loose up to 10, and dense from 31.
const CRITICAL_DEPTH_COUNT: [f64; 4] = [10.0, 11.0, 30.0, 31.0];
const CRITICAL_DEPTH_WIDTHS: [f64; 4] = [10.0, 15.0, 15.0, 20.0];

pub(super) struct Usace {
    long_piles: bool,
    k: Option<f64>,
}

impl Usace {
    pub fn new(settings: &Settings) -> Self {
        Self { long_piles: settings.usace_long_piles, k: settings.usace_k }
    }
}

impl Equations for Usace {
    const IS_ALIKE_IN_TENSION: bool = false;

    /// f = alpha su, in either direction. For very long piles alpha is a1 a2, with a1 here.
    fn clay_friction(&self, _: &PileCase, segment: &Segment, _toe: f64, trace: &mut Trace) -> f64 {
        let by_strength = |su: f64| su * chart::read(&ALPHA_SU, &ALPHA, su);
        let friction = if self.long_piles {
            segment.mean(
                &ALPHA_STRENGTH_RATIO.map(Kink::Ratio),
                |&SoilPoint { stress, su, .. }| {
                    su * chart::read(
                        &ALPHA_STRENGTH_RATIO,
                        &ALPHA,
                        su / stress.max(f64::MIN_POSITIVE),
                    )
                },
            )
        } else if segment.layer().su_gradient().is_some() {
            segment.mean(&ALPHA_SU.map(Kink::Su), |at| by_strength(at.su))
        } else {
            by_strength(segment.mean_su())
        };
        if segment.mean_su() > 0.0 {
            trace.factor("mean α", friction / segment.mean_su());
        }
        friction
    }

    fn clay_factor(&self, case: &PileCase, toe: f64, trace: &mut Trace) -> Result<f64, Note> {
        if !self.long_piles {
            return Ok(1.0);
        }
        let slenderness = case.length_to(toe) / case.pile().width();
        let factor = chart::read(&LENGTH_FACTOR_SLENDERNESS, &LENGTH_FACTOR, slenderness);
        Ok(trace.factor("length factor a₂", factor))
    }

    /// f = K s* tan delta, with s* held constant below the critical depth.
    fn sand_friction(
        &self,
        case: &PileCase,
        segment: &Segment,
        direction: Direction,
        trace: &mut Trace,
    ) -> Result<f64, Note> {
        let phi = trace.quantity("φ", Detail::Angle, segment.require(Property::Phi)?);
        let delta_ratio = match case.pile().material() {
            Material::Steel | Material::Composite => 0.75,
            Material::Concrete => 0.95,
            Material::Timber => 0.90,
        };
        let delta = trace.quantity("δ", Detail::Angle, delta_ratio * phi);
        let displaces = case.pile().displaces();
        let EarthPressure { sand, silt } = EarthPressure::common(displaces, direction);
        let sand = match (self.k, direction) {
            (Some(k), Direction::Compression) => k,
            (Some(k), Direction::Tension) => k.min(sand),
            (None, _) => sand,
        };
        let is_silt = segment.layer().soil() == Soil::Silt;
        let k = trace.factor("K", if is_silt { sand.min(silt) } else { sand });
        trace.note_if(self.k.is_none() && displaces, &K_DISPLACEMENT);
        trace.note_if(self.k.is_none() && !displaces, &K_OPEN);
        let limit = critical_stress(case, segment.require(Property::NCorrected)?, trace);
        trace.limit_if(segment.at_bottom().stress > limit, "critical depth");
        Ok(k * delta.to_radians().tan() * segment.mean_stress_up_to(limit))
    }

    /// q = Nq s*. The manual's chart of Nq was not available: exp(pi tan phi) tan²(45 + phi/2)
    /// stands in for it.
    fn sand_toe(&self, case: &PileCase, toe: &SoilPoint, trace: &mut Trace) -> Result<f64, Note> {
        let phi = trace.quantity("φ", Detail::Angle, toe.toe_phi()?);
        trace.note_if(phi > 45.0, &NQ_HELD);
        let phi = phi.min(45.0).to_radians();
        let nq = (PI * phi.tan()).exp() * (FRAC_PI_4 + phi / 2.0).tan().powi(2);
        let limit = critical_stress(case, toe.require(Property::NCorrected)?, trace);
        let stress = trace.limited(toe.stress, limit, "critical depth");
        Ok(trace.factor("Nq (substitute)", nq)
            * trace.quantity("stress used", Detail::Pressure, stress))
    }

    fn remarks(&self, case: &PileCase, toe: &SoilPoint, trace: &mut Trace) {
        let reach = toe_reach(case);
        let mut near = Segment::between(case, (toe.depth - reach).max(0.0), toe.depth + reach);
        trace.note_if(near.any(|it| it.layer().class() != toe.layer.class()), &OTHER_SOIL_NEAR);
    }
}

/// The effective stress at 10, 15 or 20 widths below the ground, in loose, medium or dense sand.
fn critical_stress(case: &PileCase, corrected_n: f64, trace: &mut Trace) -> f64 {
    let widths = chart::read(&CRITICAL_DEPTH_COUNT, &CRITICAL_DEPTH_WIDTHS, corrected_n);
    let depth = trace.quantity("critical depth", Detail::Length, widths * case.pile().width());
    case.effective_stress(case.scour_depth() + depth).unwrap_or(f64::MAX)
}
