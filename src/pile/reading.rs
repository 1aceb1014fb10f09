//! One reading of the ground by one method, with the layers' own resistances prevailing.

use serde::{Deserialize, Serialize};

use super::case::PileCase;
use super::method::{Direction, PreparedMethod};
use super::segment::{Segment, SoilPoint};
use super::soil_runs::{SoilRun, SoilRuns, own_friction};
use super::trace::Trace;
use crate::note::{Detail, Note, NoteKind};
use crate::soil::{DEPTH_TOLERANCE, Drainage};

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
    pub tested: TestedSoils,
    /// Empty unless the scale raises the method.
    pub soil_runs: SoilRuns,
}

/// The soils that a site's tests bore on. A method is raised only in those.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct TestedSoils {
    pub clay: bool,
    pub sand: bool,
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
            None => checked(self.toe_scale(&point) * self.method.toe(&point, trace)?),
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
            let friction = self.method.mean_shaft(segment, toe_depth, direction, trace)?;
            let run = self.soil_runs.between(segment.top(), segment.bottom()).next();
            return checked(match run.filter(|_| self.is_raised(direction)) {
                Some(run) => self.gain(run, toe_depth)? * friction,
                None => self.own(friction),
            });
        };
        trace.limit_if(true, if own > 0.0 { "given shaft friction" } else { "gives no friction" });
        checked(self.own(own))
    }

    /// A test in compression cannot show that the shaft, rather than the toe, is the stronger, so it
    /// raises no friction in tension.
    fn is_raised(&self, direction: Direction) -> bool {
        self.scale > 1.0 && direction == Direction::Compression
    }

    /// What raises the friction in `run`. The mean friction in a clay rises no higher than its su.
    fn gain(&self, run: SoilRun, toe_depth: f64) -> Result<f64, Note> {
        let SoilRun { top, bottom, is_undrained } = run;
        Ok(match is_undrained {
            true if self.tested.clay => {
                let bottom = bottom.min(toe_depth).max(top);
                let friction = self.unscaled(top, bottom, toe_depth, Direction::Compression)?;
                let su = self.soil_runs.summed_su(&self.case, top, bottom);
                if friction > 0.0 { (su / friction).clamp(1.0, self.scale) } else { 1.0 }
            }
            false if self.tested.sand => self.scale,
            true | false => 1.0,
        })
    }

    /// No test raises a toe in clay.
    pub(super) fn toe_scale(&self, toe: &SoilPoint) -> f64 {
        if self.tested.sand && !toe.is_undrained() { self.scale } else { self.scale.min(1.0) }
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
        if !self.is_raised(direction) {
            return checked(self.own(self.unscaled(top, bottom, toe_depth, direction)?));
        }
        let raised = |run: SoilRun| {
            let friction =
                self.unscaled(run.top.max(top), run.bottom.min(bottom), toe_depth, direction);
            Ok(friction? * self.gain(run, toe_depth)?)
        };
        self.soil_runs.between(top, bottom).map(raised).sum()
    }

    /// The method's own unit friction, summed between two depths, kN/m.
    fn unscaled(
        &self,
        top: f64,
        bottom: f64,
        toe_depth: f64,
        direction: Direction,
    ) -> Result<f64, Note> {
        if let Some(sum) = self.method.summed_shaft(top, bottom, toe_depth, direction) {
            // A difference of running sums may round to just under zero.
            return checked(if sum > -1e-6 { sum.max(0.0) } else { sum });
        }
        let mean =
            |it: &Segment| self.method.mean_shaft(it, toe_depth, direction, &mut Trace::silent());
        Segment::between(&self.case, top, bottom)
            .map(|it| Ok(checked(mean(&it)?)? * it.length()))
            .sum()
    }
}

fn checked(resistance: f64) -> Result<f64, Note> {
    if (0.0..f64::INFINITY).contains(&resistance) {
        Ok(resistance)
    } else {
        Err(NOT_A_RESISTANCE.note())
    }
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
