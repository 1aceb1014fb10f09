//! One reading of the ground by one method, with the layers' own resistances prevailing.

use super::case::PileCase;
use super::method::{Direction, PreparedMethod};
use super::segment::{Segment, SoilPoint};
use super::trace::Trace;
use crate::note::{Detail, Note, NoteKind};
use crate::soil::{DEPTH_TOLERANCE, Drainage, Layer};

const NOT_A_RESISTANCE: NoteKind = NoteKind::warning(
    "not-a-resistance",
    "the method gave a unit resistance that is negative or not a number",
);

/// A method applied to one reading of the ground.
pub(super) struct GroundReading<'a> {
    pub drainage: Option<Drainage>,
    pub case: PileCase,
    pub method: PreparedMethod<'a>,
    /// What a site's tests multiply the method's resistances by.
    pub scale: f64,
}

/// A run of layers whose friction is summed alike.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub top: f64,
    pub bottom: f64,
    /// The unit friction, kPa, where the layers state it or give none.
    pub own_friction: Option<f64>,
    pub uncertain: bool,
}

impl GroundReading<'_> {
    pub fn unit_toe(&self, index: usize, depth: f64, trace: &mut Trace) -> Result<f64, Note> {
        let point = SoilPoint::in_layer(&self.case, index, depth);
        match point.layer.toe_resistance() {
            Some(own) => checked(self.own(trace.quantity("given q", Detail::Pressure, own))),
            None => checked(self.scale * self.method.toe(&point, trace)?),
        }
    }

    pub fn mean_shaft(
        &self,
        segment: &Segment,
        toe_depth: f64,
        direction: Direction,
        trace: &mut Trace,
    ) -> Result<f64, Note> {
        let Some(own) = own_friction(segment.layer()) else {
            return checked(
                self.shaft_scale(direction)
                    * self.method.mean_shaft(segment, toe_depth, direction, trace)?,
            );
        };
        trace.limit_if(true, if own > 0.0 { "given shaft friction" } else { "gives no friction" });
        checked(self.own(own))
    }

    /// A test in compression cannot show that the shaft, rather than the toe, is the stronger.
    fn shaft_scale(&self, direction: Direction) -> f64 {
        match direction {
            Direction::Compression => self.scale,
            Direction::Tension => self.scale.min(1.0),
        }
    }

    fn own(&self, resistance: f64) -> f64 {
        resistance * self.scale.min(1.0)
    }

    pub fn friction(
        &self,
        stretch: Stretch,
        toe_depth: f64,
        direction: Direction,
    ) -> Result<f64, Note> {
        let Stretch { top, bottom, own_friction, .. } = stretch;
        if let Some(own) = own_friction {
            return checked(self.own(own) * (bottom - top));
        }
        if let Some(sum) = self.method.summed_shaft(top, bottom, toe_depth, direction) {
            // A difference of running sums may round to just under zero.
            return checked(
                self.shaft_scale(direction) * if sum > -1e-6 { sum.max(0.0) } else { sum },
            );
        }
        let mean = |it: &Segment| self.mean_shaft(it, toe_depth, direction, &mut Trace::silent());
        Segment::between(&self.case, top, bottom).map(|it| Ok(mean(&it)? * it.length())).sum()
    }
}

fn checked(resistance: f64) -> Result<f64, Note> {
    if (0.0..f64::INFINITY).contains(&resistance) {
        Ok(resistance)
    } else {
        Err(NOT_A_RESISTANCE.note())
    }
}

fn own_friction(layer: &Layer) -> Option<f64> {
    if layer.gives_friction() { layer.shaft_friction() } else { Some(0.0) }
}

pub(super) fn stretches(case: &PileCase, is_read_both_ways: bool) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    for segment in
        Segment::between(case, case.shaft_top(), case.profile().depth() + DEPTH_TOLERANCE)
    {
        let own_friction = own_friction(segment.layer());
        let uncertain = is_read_both_ways && segment.layer().has_uncertain_drainage();
        let (top, bottom) = (segment.top(), segment.bottom());
        match stretches.last_mut() {
            Some(last) if (last.own_friction, last.uncertain) == (own_friction, uncertain) => {
                last.bottom = bottom;
            }
            _ => stretches.push(Stretch { top, bottom, own_friction, uncertain }),
        }
    }
    stretches
}
