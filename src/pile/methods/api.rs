//! API RP 2A, 1993. All values are kPa. Friction is the same in tension as in compression.

use super::layered::Equations;
use crate::note::{Detail, Note, NoteKind};
use crate::pile::case::PileCase;
use crate::pile::method::Direction;
use crate::pile::segment::{Kink, Segment, SoilPoint};
use crate::pile::trace::Trace;
use crate::soil::{Property, chart};

const STIFF_CLAY: NoteKind = NoteKind::caution(
    "api-high-strength-ratio",
    "su is over 3 times the effective stress in a clay, where alpha rests on few tests",
);
const OFF_THE_TABLE: NoteKind = NoteKind::caution(
    "api-delta-off-table",
    "delta is outside the API table (15 to 35 degrees); its end row is held",
);

/// The design parameters for siliceous soil. Values between the rows are interpolated on delta.
const DELTA: [f64; 5] = [15.0, 20.0, 25.0, 30.0, 35.0];
const FRICTION_LIMIT: [f64; 5] = [47.8, 67.0, 81.3, 95.7, 114.8];
const NQ: [f64; 5] = [8.0, 12.0, 20.0, 40.0, 50.0];
const TOE_LIMIT: [f64; 5] = [1900.0, 2900.0, 4800.0, 9600.0, 12_000.0];

/// The earth pressure coefficient on a pile that soil can enter, and on one that displaces it.
const K_OPEN: f64 = 0.8;
const K_DISPLACEMENT: f64 = 1.0;

pub(super) struct Api;

impl Equations for Api {
    /// f = alpha su, with psi = su/s': alpha = 0.5 psi^-0.5 up to psi = 1, then 0.5 psi^-0.25, and
    /// never above 1.
    fn clay_friction(&self, _: &PileCase, segment: &Segment, _toe: f64, trace: &mut Trace) -> f64 {
        let kinks = [Kink::Ratio(0.25), Kink::Ratio(1.0)];
        let friction = segment.mean(&kinks, |&SoilPoint { stress, su, .. }| {
            // Multiplied out, so that neither su nor s' divides.
            let root = (su * stress).sqrt();
            if su <= stress { (0.5 * root).min(su) } else { 0.5 * (su * root).sqrt() }
        });
        if !trace.is_silent() {
            let (su, end) = (segment.mean_su(), segment.at_bottom());
            if su > 0.0 {
                trace.factor("mean α", friction / su);
            }
            trace.limit_if(end.su < 0.25 * end.stress, "α at most 1");
            // Every clay at the surface starts above 3, so the layer is judged as a whole.
            trace.note_if(su > 3.0 * segment.mean_stress(), &STIFF_CLAY);
        }
        friction
    }

    /// f = min(K s' tan delta, f_lim).
    fn sand_friction(
        &self,
        case: &PileCase,
        segment: &Segment,
        _: Direction,
        trace: &mut Trace,
    ) -> Result<f64, Note> {
        let delta = within_table(segment.require(Property::Delta)?, trace);
        let k = trace.factor("K", if case.pile().displaces() { K_DISPLACEMENT } else { K_OPEN });
        let limit = chart::read(&DELTA, &FRICTION_LIMIT, delta);
        trace.quantity("f limit", Detail::Pressure, limit);
        let beta = k * delta.to_radians().tan();
        trace.limit_if(beta * segment.at_bottom().stress > limit, "limiting friction");
        Ok(beta * segment.mean_stress_up_to(limit / beta))
    }

    /// q = min(Nq s', q_lim).
    fn sand_toe(&self, _: &PileCase, toe: &SoilPoint, trace: &mut Trace) -> Result<f64, Note> {
        let delta = within_table(toe.require(Property::Delta)?, trace);
        let nq = trace.factor("Nq", chart::read(&DELTA, &NQ, delta));
        let limit = chart::read(&DELTA, &TOE_LIMIT, delta);
        trace.quantity("q limit", Detail::Pressure, limit);
        Ok(trace.limited(nq * toe.stress, limit, "limiting toe resistance"))
    }
}

fn within_table(delta: f64, trace: &mut Trace) -> f64 {
    let [lowest, .., highest] = DELTA;
    trace.note_if(!(lowest..=highest).contains(&delta), &OFF_THE_TABLE);
    trace.quantity("δ", Detail::Angle, delta.min(highest))
}
