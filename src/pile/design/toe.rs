//! The unit toe resistance to design with.
//!
//! The methods give a toe all the resistance of the layer that it has just entered. For design it
//! rises linearly from that of a weaker layer above over three widths, and falls linearly to that
//! of a weaker layer below over the last eight, after Meyerhof's rule for layered ground.

use std::cell::OnceCell;

use crate::note::Note;
use crate::pile::calculator::CapacityCalculator;
use crate::pile::capacity::ShaftAndToe;
use crate::pile::ground_notes::{full_embedment, toe_reach};
use crate::pile::method::Direction;
use crate::soil::{Layer, Soil, SoilClass};

/// How far a logged boundary may be from where the pile meets it, m.
const BOUNDARY_TOLERANCE: f64 = 0.25;

/// With a boundary misplaced by that much, a pile must keep this share of what it needs.
pub(super) const KEPT_IF_MISPLACED: f64 = 0.85;

/// kPa.
#[derive(Debug, Clone, Copy)]
struct UnitToe {
    /// With the boundaries as they were logged.
    as_logged: f64,
    /// With each boundary nearer by [`BOUNDARY_TOLERANCE`].
    if_misplaced: f64,
}

pub(super) struct DesignToe<'a> {
    calculator: &'a CapacityCalculator<'a>,
    /// For each layer, the unit resistance at its top and at its bottom.
    at_faces: Vec<[OnceCell<f64>; 2]>,
}

const TOP: usize = 0;
const BOTTOM: usize = 1;

impl<'a> DesignToe<'a> {
    pub fn new(calculator: &'a CapacityCalculator<'a>) -> Self {
        let layers = calculator.case().profile().layers().len();
        Self { calculator, at_faces: vec![Default::default(); layers] }
    }

    /// The resistances with the design toe, and their total, which is less where a misplaced
    /// boundary would take too much of it. `friction` is in kN per m of perimeter, and `full` is
    /// the method's unit toe resistance.
    pub fn capacity(
        &self,
        friction: f64,
        full: f64,
        depth: f64,
    ) -> Result<(ShaftAndToe, f64), Note> {
        let calculator = self.calculator;
        let toe =
            self.by_the_method(depth, full).unwrap_or_else(|| self.between_layers(depth, full));
        let resistance = calculator.resistance(friction, toe.as_logged, depth);
        if toe.if_misplaced >= toe.as_logged {
            return Ok((resistance, resistance.total()));
        }
        let higher = depth - BOUNDARY_TOLERANCE;
        let friction = calculator.friction_between(0.0, higher, depth, Direction::Compression)?;
        let kept = calculator.resistance(friction, toe.if_misplaced, depth).total();
        Ok((resistance, resistance.total().min(kept / KEPT_IF_MISPLACED)))
    }

    fn by_the_method(&self, depth: f64, full: f64) -> Option<UnitToe> {
        let as_logged = self.calculator.own_design_toe(depth)?.min(full);
        let nearby = |shift: f64| self.calculator.own_design_toe((depth + shift).max(0.0));
        let nearby = [-BOUNDARY_TOLERANCE, BOUNDARY_TOLERANCE].map(nearby);
        Some(UnitToe {
            as_logged,
            if_misplaced: nearby.into_iter().flatten().fold(as_logged, f64::min),
        })
    }

    fn between_layers(&self, depth: f64, full: f64) -> UnitToe {
        let case = self.calculator.case();
        let (layers, index) = (case.profile().layers(), case.profile().index_at(depth));
        let mut toe = UnitToe { as_logged: full, if_misplaced: full };
        let mut feel = |weaker: f64, distance: f64, ramp: f64| {
            if weaker < full {
                let at = |distance: f64| weaker + (full - weaker) * (distance / ramp).max(0.0);
                toe.as_logged = toe.as_logged.min(at(distance));
                toe.if_misplaced = toe.if_misplaced.min(at(distance - BOUNDARY_TOLERANCE));
            }
        };

        let (embedment, stress) = (full_embedment(case), case.stress_in(index, depth));
        feel(0.0, depth - case.scour_depth(), embedment);
        // A pile that is driven to rock seats on it, wherever the rock turns out to be.
        let is_seated = layers[index].soil() == Soil::Rock;
        let overlying = if is_seated { &[] } else { &layers[..index] };
        for (above, layer) in overlying.iter().enumerate().rev() {
            let distance = depth - layer.bottom();
            if distance >= embedment + BOUNDARY_TOLERANCE || layer.bottom() <= case.scour_depth() {
                break;
            }
            // Soil that bears less only because it is shallower is no weaker layer.
            let growth = match layer.class() {
                _ if layer.toe_resistance().is_some() => 1.0,
                SoilClass::Sand => stress / case.stress_in(above, layer.bottom()),
                SoilClass::Clay => {
                    let su = layer.su_at(depth).zip(layer.su_at(layer.bottom()));
                    su.map_or(1.0, |(at_toe, at_bottom)| at_toe / at_bottom.max(f64::MIN_POSITIVE))
                }
                SoilClass::Rock | SoilClass::Other => 1.0,
            };
            let growth = growth.clamp(1.0, f64::MAX);
            feel(self.at_face(above, BOTTOM) * growth, distance, embedment);
        }

        let reach = toe_reach(case);
        if layers[index].su_gradient().is_some_and(|gradient| gradient < 0.0) {
            // A strength that falls steadily is felt most at half the reach.
            let below = layers[index].bottom().min(depth + reach / 2.0);
            feel(self.calculator.unit_toe(index, below).unwrap_or(0.0), below - depth, reach);
        }
        for (below, layer) in layers.iter().enumerate().skip(index + 1) {
            let distance = layer.top() - depth;
            if distance >= reach + BOUNDARY_TOLERANCE {
                break;
            }
            feel(self.at_face(below, TOP), distance, reach);
        }
        toe
    }

    /// Ground that the method cannot judge bears nothing, unless it is rock.
    fn at_face(&self, index: usize, face: usize) -> f64 {
        *self.at_faces[index][face].get_or_init(|| {
            let layer = &self.calculator.case().profile().layers()[index];
            let depth = if face == TOP { layer.top() } else { layer.bottom() };
            let unjudged =
                if layer.class() == SoilClass::Rock { rock_bearing(layer, depth) } else { 0.0 };
            self.calculator.unit_toe(index, depth).unwrap_or(unjudged)
        })
    }
}

/// What rock without a toe resistance of its own may bear, kPa: no more than its tests suggest.
fn rock_bearing(rock: &Layer, depth: f64) -> f64 {
    const NC: f64 = 9.0;
    const KPA_PER_BLOW: f64 = 200.0;
    let by_strength = rock.su_at(depth).filter(|_| rock.is_given_cohesion()).map(|su| NC * su);
    let by_count = rock.n60().map(|count| KPA_PER_BLOW * count);
    by_strength.into_iter().chain(by_count).fold(f64::INFINITY, f64::min)
}

impl CapacityCalculator<'_> {
    /// The capacity (kN) with the design toe resistance, for a toe at each of `depths` (m).
    ///
    /// That resistance builds up over three widths of embedment and falls over the eight widths
    /// above a weaker layer. The capacity is also held to what would keep 85% of it with a
    /// boundary misplaced by 0.25 m.
    pub fn design_capacities(&self, depths: &[f64]) -> Vec<Option<f64>> {
        let toe = DesignToe::new(self);
        let capacity = |&depth: &f64| {
            self.case().check_toe_depth(depth).ok()?;
            let friction = self.friction(depth, Direction::Compression).ok()?;
            Some(toe.capacity(friction, self.unit_toe_at(depth).ok()?, depth).ok()?.1)
        };
        depths.iter().map(capacity).collect()
    }
}
