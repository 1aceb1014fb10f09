//! The factored resistance of one pile in one profile by one method, at any toe depth.

use super::code::{BySoil, Factors};
use super::load::DesignLoad;
use super::structure::buoyant_weight;
use super::toe::{BOUNDARY_TOLERANCE, DesignToe};
use crate::note::Note;
use crate::pile::calculator::CapacityCalculator;
use crate::pile::capacity::Resistance;
use crate::pile::method::Direction;
use crate::pile::segment::friction_class;
use crate::soil::{Layer, SoilClass};

/// With a boundary misplaced by [`BOUNDARY_TOLERANCE`], a pile must keep this share of the
/// capacity that it needs.
const KEPT_IF_MISPLACED: f64 = 0.85;

/// What a pile resists with its toe at one depth.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Trial {
    /// The capacity in compression with the design toe resistance, before any factor, kN.
    pub capacity: f64,
    /// The factored resistance over the load: 1 is just enough. It is infinite without a load.
    pub compression: f64,
    /// The same for uplift, and infinite also for a method that does not define it.
    pub tension: f64,
}

impl Trial {
    pub fn margin(&self) -> f64 {
        self.compression.min(self.tension)
    }
}

/// Why a toe depth cannot be judged.
pub(super) enum Gap {
    /// An input is missing on the shaft, and so for every deeper toe.
    Shaft(Note),
    /// The toe cannot stand here.
    Toe(Note),
}

pub(super) struct DesignResistance<'a> {
    calculator: &'a CapacityCalculator<'a>,
    toe: DesignToe<'a>,
    load: &'a DesignLoad,
    factors: Factors,
    /// The top and bottom of each clay, where its factor differs from that of sand.
    clays: Vec<(f64, f64)>,
}

fn may_be_clay(layer: &Layer) -> bool {
    layer.has_uncertain_drainage() || friction_class(layer) != Some(SoilClass::Sand)
}

impl<'a> DesignResistance<'a> {
    pub fn new(
        calculator: &'a CapacityCalculator<'a>,
        load: &'a DesignLoad,
        factors: Factors,
    ) -> Self {
        let mut clays = Vec::new();
        if [factors.compression, factors.tension].iter().any(|it| it.clay != it.sand) {
            let layers = calculator.case().profile().layers();
            let soils = layers.chunk_by(|upper, lower| may_be_clay(upper) == may_be_clay(lower));
            let depths = |rows: &[Layer]| (rows[0].top(), rows[rows.len() - 1].bottom());
            clays.extend(soils.filter(|rows| may_be_clay(&rows[0])).map(depths));
        }
        Self { calculator, toe: DesignToe::new(calculator), load, factors, clays }
    }

    pub fn at(&self, depth: f64) -> Result<Trial, Gap> {
        let direction = Direction::Compression;
        let Unfactored { friction, resistance, capacity } =
            unfactored(self.calculator, &self.toe, depth)?;
        let factors = self.factors.compression;
        let mut factor = factors.sand;
        if !self.clays.is_empty() && capacity > 0.0 {
            let in_clay = self.clays.iter().any(|&(top, bottom)| (top..=bottom).contains(&depth));
            let shaft = resistance.shaft * self.shaft_factor(factors, friction, depth, direction);
            let toe = resistance.toe * factors.mixed(f64::from(in_clay));
            factor = (shaft + toe) / resistance.total();
        }
        Ok(Trial {
            capacity,
            compression: over(factor * capacity, self.load.load()),
            tension: self.tension(depth).unwrap_or(f64::INFINITY),
        })
    }

    /// The shaft's friction and the pile's weight, over the upward load.
    fn tension(&self, depth: f64) -> Option<f64> {
        if self.load.tension() == 0.0 {
            return None;
        }
        let (case, direction) = (self.calculator.case(), Direction::Tension);
        let friction = self.calculator.friction(depth, direction).ok()?;
        let factor = self.shaft_factor(self.factors.tension, friction, depth, direction);
        let weight = buoyant_weight(case, depth);
        // An empty closed pipe floats, and no factor lessens that.
        let resistance = factor * friction * case.pile().perimeter() + weight.min(factor * weight);
        Some(resistance.max(0.0) / self.load.tension())
    }

    fn shaft_factor(&self, factors: BySoil, friction: f64, toe: f64, direction: Direction) -> f64 {
        let in_clay = |&(top, bottom): &(f64, f64)| {
            self.calculator.friction_between(top, bottom, toe, direction).unwrap_or(0.0)
        };
        let clay: f64 = self.clays.iter().map(in_clay).sum();
        factors.mixed(if friction > 0.0 { (clay / friction).min(1.0) } else { 0.0 })
    }
}

struct Unfactored {
    /// kN per m of perimeter.
    friction: f64,
    /// With the design toe resistance.
    resistance: Resistance,
    /// Its total, or less where a misplaced boundary would take too much of it, kN.
    capacity: f64,
}

fn unfactored(
    calculator: &CapacityCalculator,
    toe: &DesignToe,
    depth: f64,
) -> Result<Unfactored, Gap> {
    let friction_to = |bottom| {
        calculator.friction_between(0.0, bottom, depth, Direction::Compression).map_err(Gap::Shaft)
    };
    let friction = friction_to(depth)?;
    let unit_toe = toe.at(depth).map_err(Gap::Toe)?;
    let resistance = calculator.resistance(friction, unit_toe.as_logged, depth);
    let mut capacity = resistance.total();
    if unit_toe.if_misplaced < unit_toe.as_logged {
        let friction = friction_to(depth - BOUNDARY_TOLERANCE)?;
        let kept = calculator.resistance(friction, unit_toe.if_misplaced, depth);
        capacity = capacity.min(kept.total() / KEPT_IF_MISPLACED);
    }
    Ok(Unfactored { friction, resistance, capacity })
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
            Some(unfactored(self, &toe, depth).ok()?.capacity)
        };
        depths.iter().map(capacity).collect()
    }
}

fn over(resistance: f64, load: f64) -> f64 {
    // Rounding lets a resistance that equals the load carry it.
    if load > 0.0 { (1e9 * resistance / load).round() / 1e9 } else { f64::INFINITY }
}
