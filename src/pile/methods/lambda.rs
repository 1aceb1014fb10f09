//! Revised Lambda: Kraft, Focht and Amerasinghe (1981) in clay, and API in sand.
//!
//! The mean friction in clay is f = lambda (mean s' + 2 mean su), in either direction.

use super::api::Api;
use super::layered::Equations;
use crate::note::{Detail, Note, NoteKind};
use crate::pile::case::PileCase;
use crate::pile::method::Direction;
use crate::pile::segment::{Segment, SoilPoint, friction_class};
use crate::pile::settings::{Consolidation, Settings};
use crate::pile::trace::Trace;
use crate::soil::{SoilClass, chart};

const SAND_BY_API: NoteKind =
    NoteKind::info("lambda-sand-by-api", "Lambda covers clay only; sand follows the API method");
const NEEDS_STIFFNESS: NoteKind = NoteKind::caution(
    "lambda-needs-stiffness",
    "the pile's stiffness is needed: give its wall or its area",
);
const HELD: NoteKind =
    NoteKind::caution("lambda-held", "lambda is held at the end of its range, 0.05 to 0.5");

/// The movement that mobilises the friction, m.
const SLIP: f64 = 0.002_54;

const LOWEST: f64 = 0.05;
const HIGHEST: f64 = 0.5;

/// A clay is taken as overconsolidated where its mean su is over 0.4 of its mean effective stress.
/// Between these ratios one line passes into the other, so that the result does not jump.
const OVERCONSOLIDATED: [f64; 2] = [0.38, 0.42];

/// lambda = intercept - slope ln(pi3).
struct Line {
    intercept: f64,
    slope: f64,
}

const NORMAL_LINE: Line = Line { intercept: 0.178, slope: 0.016 };
const OVERCONSOLIDATED_LINE: Line = Line { intercept: 0.232, slope: 0.032 };

pub(super) struct Lambda {
    consolidation: Option<Consolidation>,
    /// For each layer, the clay on the shaft above it.
    clay_above: Vec<Clay>,
}

/// Integrals over a length of clay.
#[derive(Clone, Copy, Default)]
struct Clay {
    length: f64,
    stress: f64,
    su: f64,
}

impl Clay {
    /// Adds the part of layer `index` that is on the shaft, above `depth`.
    fn with_layer(self, case: &PileCase, index: usize, depth: f64) -> Self {
        let layer = &case.profile().layers()[index];
        let (top, bottom) = (layer.top().max(case.shaft_top()), layer.bottom().min(depth));
        let by_lambda = layer.gives_friction() && layer.shaft_friction().is_none();
        if bottom <= top || !by_lambda || friction_class(layer) != Some(SoilClass::Clay) {
            return self;
        }
        let part = Segment::new(case, index, top, bottom);
        Self {
            length: self.length + part.length(),
            stress: self.stress + part.length() * part.mean_stress(),
            su: self.su + part.length() * part.mean_su(),
        }
    }
}

impl Lambda {
    pub fn new(case: &PileCase, settings: &Settings) -> Self {
        let before = |clay: &mut Clay, index| {
            Some(std::mem::replace(clay, clay.with_layer(case, index, f64::INFINITY)))
        };
        let layers = case.profile().layers().len();
        let mut clay_above = Vec::with_capacity(layers);
        clay_above.extend((0..layers).scan(Clay::default(), before));
        Self { consolidation: settings.consolidation, clay_above }
    }
}

impl Equations for Lambda {
    fn clay_friction(&self, _: &PileCase, segment: &Segment, _toe: f64, _: &mut Trace) -> f64 {
        segment.mean_stress() + 2.0 * segment.mean_su()
    }

    /// Lambda, from pi3 = P f D² / (A E u), which holds the friction f that lambda gives.
    fn clay_factor(&self, case: &PileCase, toe: f64, trace: &mut Trace) -> Result<f64, Note> {
        let index = case.profile().index_at(toe);
        let clay = self.clay_above[index].with_layer(case, index, toe);
        if clay.length == 0.0 {
            return Ok(1.0);
        }
        let (stress, su) = (clay.stress / clay.length, clay.su / clay.length);
        let (pile, embedded) = (case.pile(), toe - case.embedded_top());
        let area = pile.material_area().ok_or_else(|| NEEDS_STIFFNESS.note())?;
        let Line { intercept, slope } = match self.consolidation {
            Some(Consolidation::Normal) => NORMAL_LINE,
            Some(Consolidation::Over) => OVERCONSOLIDATED_LINE,
            None => {
                let ratio = su / stress.max(f64::MIN_POSITIVE);
                let between = |normal, over| chart::read(&OVERCONSOLIDATED, &[normal, over], ratio);
                Line {
                    intercept: between(NORMAL_LINE.intercept, OVERCONSOLIDATED_LINE.intercept),
                    slope: between(NORMAL_LINE.slope, OVERCONSOLIDATED_LINE.slope),
                }
            }
        };
        let stiffness = area * pile.modulus() * SLIP;
        let pi3_per_lambda = pile.perimeter() * (stress + 2.0 * su) * embedded.powi(2) / stiffness;

        let mut lambda: f64 = 0.2;
        // Newton's method, which doubles its correct digits at each step.
        for _ in 0..6 {
            let excess = lambda + slope * (pi3_per_lambda * lambda).ln() - intercept;
            let next = (lambda - excess / (1.0 + slope / lambda)).clamp(LOWEST, HIGHEST);
            if (std::mem::replace(&mut lambda, next) - next).abs() < 1e-6 {
                break;
            }
        }
        trace.note_if(lambda == LOWEST || lambda == HIGHEST, &HELD);
        trace.quantity("mean σ′ in clay", Detail::Pressure, stress);
        trace.quantity("mean su", Detail::Pressure, su);
        trace.factor("a in a − b ln π₃", intercept);
        trace.factor("b", slope);
        trace.factor("π₃", pi3_per_lambda * lambda);
        Ok(trace.factor("λ", lambda))
    }

    fn sand_friction(
        &self,
        case: &PileCase,
        segment: &Segment,
        direction: Direction,
        trace: &mut Trace,
    ) -> Result<f64, Note> {
        trace.note_if(true, &SAND_BY_API);
        Api.sand_friction(case, segment, direction, trace)
    }

    fn sand_toe(&self, case: &PileCase, toe: &SoilPoint, trace: &mut Trace) -> Result<f64, Note> {
        trace.note_if(true, &SAND_BY_API);
        Api.sand_toe(case, toe, trace)
    }
}
