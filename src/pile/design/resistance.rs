//! The factored resistance of one pile in one profile by one method, at any toe depth.

use super::code::{BySoil, Factors};
use super::load::DesignLoad;
use super::structure::buoyant_weight;
use super::toe::{DesignToe, KEPT_IF_MISPLACED};
use crate::note::Note;
use crate::pile::calculator::CapacityCalculator;
use crate::pile::capacity::ShaftAndToe;
use crate::pile::case::PileCase;
use crate::pile::method::Direction;
use crate::pile::segment::friction_class;
use crate::soil::{Layer, SoilClass};

/// Steps are passed over only where their margin is bounded at least this far from 1.
const SURELY_FAILS: f64 = 0.95;
const SURELY_CARRIES: f64 = 1.1;

/// What a pile resists with its toe at one depth.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ToeTrial {
    /// The capacity in compression with the design toe resistance, before any factor, kN.
    pub capacity: f64,
    /// The factored resistance over the load: 1 is just enough. It is infinite without a load.
    pub compression: f64,
    /// The same for uplift, and infinite also for a method that does not define it.
    pub tension: f64,
}

impl ToeTrial {
    pub fn margin(&self) -> f64 {
        self.compression.min(self.tension)
    }
}

/// A trial, with the shares of its margin in compression.
#[derive(Debug, Clone, Copy)]
pub(super) struct Probe {
    pub trial: ToeTrial,
    shaft: f64,
    /// The least and the most that the toe adds.
    toe: [f64; 2],
}

impl Probe {
    /// Whether every toe between this one and `other`, a little deeper in the same layer, carries
    /// the load, or every one fails. Friction changes steadily there, and the design toe
    /// resistance is least at one end.
    pub fn agrees_down_to(&self, other: &Self) -> bool {
        let bound = |pick: fn(f64, f64) -> f64, end: usize| {
            let compression = pick(self.shaft, other.shaft) + pick(self.toe[end], other.toe[end]);
            compression.min(pick(self.trial.tension, other.trial.tension))
        };
        bound(f64::min, 0) >= SURELY_CARRIES || bound(f64::max, 1) < SURELY_FAILS
    }
}

/// Why a toe depth cannot be judged.
pub(super) enum Unjudged {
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

    pub fn case(&self) -> &'a PileCase {
        self.calculator.case()
    }

    /// Why an upward load is not checked, where there is one.
    pub fn lacks_tension(&self, depth: f64) -> Option<Note> {
        (self.load.tension() > 0.0)
            .then(|| self.calculator.friction(depth, Direction::Tension).err())?
    }

    pub fn at(&self, depth: f64) -> Result<ToeTrial, Unjudged> {
        let friction = self.friction(depth)?;
        let full_toe = self.calculator.unit_toe_at(depth).map_err(Unjudged::Toe)?;
        let (resistance, capacity) =
            self.toe.capacity(friction, full_toe, depth).map_err(Unjudged::Shaft)?;
        Ok(self.trial(depth, friction, resistance, capacity))
    }

    /// A trial that is only sure to fall on the right side of a margin of 1, with what it shows of
    /// the depths around it.
    pub fn roughly_at(&self, depth: f64) -> Result<Probe, Unjudged> {
        let (calculator, friction) = (self.calculator, self.friction(depth)?);
        let full_toe = calculator.unit_toe_at(depth).map_err(Unjudged::Toe)?;
        let with_toe = |unit_toe| {
            let resistance = calculator.resistance(friction, unit_toe, depth);
            self.trial(depth, friction, resistance, resistance.total())
        };
        let (shaft, full) = (with_toe(0.0), with_toe(full_toe));
        let is_decided = shaft.compression >= 1.0 / KEPT_IF_MISPLACED || full.margin() < 1.0;
        let averages = calculator.reads_a_sounding();
        let trial = match (averages && is_decided, full.margin() < 1.0) {
            (true, true) => full,
            (true, false) => shaft,
            (false, _) => {
                let design =
                    self.toe.capacity(friction, full_toe, depth).map_err(Unjudged::Shaft)?;
                self.trial(depth, friction, design.0, design.1)
            }
        };
        let is_pushed = self.load.load() > 0.0;
        let toe =
            |trial: ToeTrial| if is_pushed { trial.compression - shaft.compression } else { 0.0 };
        // A sounding's toe resistance may do anything between two depths.
        let toe = if averages { [0.0, f64::INFINITY] } else { [toe(trial), toe(full)] };
        Ok(Probe { trial, shaft: shaft.compression, toe })
    }

    fn friction(&self, depth: f64) -> Result<f64, Unjudged> {
        self.calculator.friction(depth, Direction::Compression).map_err(Unjudged::Shaft)
    }

    fn trial(&self, depth: f64, friction: f64, resistance: ShaftAndToe, capacity: f64) -> ToeTrial {
        let factors = self.factors.compression;
        let mut factor = factors.sand;
        if !self.clays.is_empty() && capacity > 0.0 {
            let in_clay = self.clays.iter().any(|&(top, bottom)| (top..=bottom).contains(&depth));
            let on_shaft = self.shaft_factor(factors, friction, depth, Direction::Compression);
            let on_toe = factors.mixed(f64::from(in_clay));
            factor = (resistance.shaft * on_shaft + resistance.toe * on_toe) / resistance.total();
        }
        ToeTrial {
            capacity,
            compression: over(factor * capacity, self.load.load()),
            tension: self.tension(depth).unwrap_or(f64::INFINITY),
        }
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

fn over(resistance: f64, load: f64) -> f64 {
    // A resistance that equals the load carries it, however it was rounded.
    if load > 0.0 { resistance / load * (1.0 + 1e-12) } else { f64::INFINITY }
}
