//! The unit toe resistance to design with.
//!
//! The methods give a toe all the resistance of the layer that it has just entered. For design it
//! rises linearly from that of a weaker layer above over three widths, and falls linearly to that
//! of a weaker layer below over the last eight, after Meyerhof's rule for layered ground.

use std::cell::OnceCell;

use crate::note::Note;
use crate::pile::calculator::CapacityCalculator;
use crate::pile::ground_notes::{full_embedment, toe_reach};
use crate::soil::SoilClass;

/// How far a logged boundary may be from where the pile meets it, m.
pub(super) const BOUNDARY_TOLERANCE: f64 = 0.25;

/// kPa.
#[derive(Debug, Clone, Copy)]
pub(super) struct UnitToe {
    /// With the boundaries as they were logged.
    pub as_logged: f64,
    /// With each boundary nearer by [`BOUNDARY_TOLERANCE`].
    pub if_misplaced: f64,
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

    pub fn at(&self, depth: f64) -> Result<UnitToe, Note> {
        let full = self.calculator.unit_toe_at(depth)?;
        match self.calculator.own_design_toe(depth) {
            Some(own) => {
                let nearby = |shift: f64| self.calculator.own_design_toe(depth + shift);
                let nearby = [-BOUNDARY_TOLERANCE, BOUNDARY_TOLERANCE].map(nearby);
                let as_logged = own.min(full);
                let if_misplaced = nearby.into_iter().flatten().fold(as_logged, f64::min);
                Ok(UnitToe { as_logged, if_misplaced })
            }
            None => Ok(self.between_layers(depth, full)),
        }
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
        for (above, layer) in layers[..index].iter().enumerate().rev() {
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
            let unjudged = if layer.class() == SoilClass::Rock { f64::INFINITY } else { 0.0 };
            self.calculator.unit_toe(index, depth).unwrap_or(unjudged)
        })
    }
}
