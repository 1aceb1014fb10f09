//! From a method's unit resistances to a pile's capacity, at any toe depth.

use std::fmt;

use super::capacity::{Capacity, LayerWorking, Plug, ShaftAndToe, ShaftElement, Working};
use super::case::PileCase;
use super::ground_notes::{self, ToeModel};
use super::method::{Direction, PileMethod, Plugging, Springs};
use super::reading::{GroundReading, Stretch, TestedSoils, stretches};
use super::segment::{Segment, SoilPoint};
use super::settings::Settings;
use super::soil_runs::SoilRuns;
use super::trace::Trace;
use crate::Error;
use crate::note::{Detail, Note, NoteKind};

const NO_STRENGTH: NoteKind =
    NoteKind::caution("no-strength", "the ground has no strength down to the toe");

/// A method's reason for declining, for a caller that works with this crate's errors.
impl From<Note> for Error {
    fn from(reason: Note) -> Self {
        Self::Declined(reason.to_string())
    }
}

/// One method applied to one pile in one profile.
///
/// A layer's own unit resistances prevail over the method's. Where a layer may be drained or
/// undrained, its shaft and a toe in it each take the lesser result.
pub struct CapacityCalculator<'a> {
    case: &'a PileCase,
    /// One, or both ways of reading the layers whose drainage is uncertain.
    readings: Vec<GroundReading<'a>>,
    /// The ground from the top of the shaft down, in the longest stretches that are summed alike.
    stretches: Vec<Stretch>,
    reads_a_sounding: bool,
}

impl<'a> CapacityCalculator<'a> {
    /// Prepares `method` for `case`.
    ///
    /// # Errors
    ///
    /// The reason why the method does not cover this pile or this ground at any depth.
    pub fn new(
        method: &'a (impl PileMethod + ?Sized),
        case: &'a PileCase,
        settings: &Settings,
    ) -> Result<Self, Note> {
        let reading = |drainage, case: PileCase| {
            Ok(GroundReading {
                drainage,
                method: method.prepare(&case, settings)?,
                case,
                scale: 1.0,
                tested: TestedSoils::default(),
                soil_runs: SoilRuns::default(),
            })
        };
        let reads_a_sounding = method.uses_cone() && case.profile().cone().is_some();
        let both = if reads_a_sounding { &[] } else { case.profile().readings() };
        let readings = match both {
            [] => vec![reading(None, case.clone())?],
            both => both
                .iter()
                .map(|(drainage, profile)| reading(Some(*drainage), case.in_profile(profile)))
                .collect::<Result<_, Note>>()?,
        };
        Ok(Self {
            case,
            stretches: stretches(case, readings.len() > 1),
            readings,
            reads_a_sounding,
        })
    }

    /// Multiplies the method's resistances. The layers' own may fall with them, but never rise.
    pub(super) fn scaled(mut self, factor: f64, tested: TestedSoils) -> Self {
        for reading in &mut self.readings {
            (reading.scale, reading.tested) = (factor, tested);
            if factor > 1.0 {
                reading.soil_runs = SoilRuns::new(&reading.case);
            }
        }
        self
    }

    /// The pile and its ground.
    pub fn case(&self) -> &'a PileCase {
        self.case
    }

    /// The capacity in compression at the case's toe depth.
    ///
    /// # Errors
    ///
    /// The input that is missing, or the ground that the method does not cover.
    pub fn capacity(&self) -> Result<Capacity, Note> {
        Ok(self.work(self.case.toe_depth(), Trace::of_notes())?.capacity)
    }

    /// As [`capacity`](Self::capacity), with every step.
    ///
    /// # Errors
    ///
    /// As `capacity`.
    pub fn working(&self) -> Result<Working, Note> {
        self.work(self.case.toe_depth(), Trace::of_everything())
    }

    /// The resistance of the outside of the shaft to uplift, kN. The pile's weight is not added.
    ///
    /// # Errors
    ///
    /// The input that is missing, or that the method does not define tension.
    pub fn tension(&self) -> Result<f64, Note> {
        Ok(self.friction(self.case.toe_depth(), Direction::Tension)? * self.case.pile().perimeter())
    }

    /// As [`tension`](Self::tension), sparing the sum where the capacity already holds it.
    pub(super) fn tension_beside(&self, capacity: Option<&Capacity>) -> Option<f64> {
        let GroundReading { method, scale, .. } = &self.readings[0];
        let same = capacity.filter(|_| method.is_alike_in_tension() && *scale <= 1.0);
        same.map(|capacity| capacity.plugged.shaft).or_else(|| self.tension().ok())
    }

    pub(super) fn reads_a_sounding(&self) -> bool {
        self.reads_a_sounding
    }

    /// The capacity in compression (kN) with the toe at another depth (m), if the method gives one.
    pub fn total_at(&self, toe_depth: f64) -> Option<f64> {
        self.case.check_toe_depth(toe_depth).ok()?;
        let friction = self.friction(toe_depth, Direction::Compression).ok()?;
        let unit_toe = self.unit_toe_at(toe_depth).ok()?;
        Some(self.resistance(friction, unit_toe, toe_depth).total()).filter(|&total| total > 0.0)
    }

    /// The shaft in elements no longer than `longest` (m, at least 0.01), from the top down, for a
    /// load-transfer analysis. In compression their resistances add up to [`Capacity::shaft`].
    ///
    /// # Errors
    ///
    /// As [`capacity`](Self::capacity) or [`tension`](Self::tension).
    pub fn shaft_elements(
        &self,
        longest: f64,
        direction: Direction,
    ) -> Result<Vec<ShaftElement>, Note> {
        let (toe_depth, trace) = (self.case.toe_depth(), &mut Trace::silent());
        let mut elements = Vec::new();
        for stretch in self.stretches_between(0.0, toe_depth) {
            let reading = self.weaker_reading(stretch, toe_depth, direction)?;
            let segments = Segment::between(&reading.case, stretch.top, stretch.bottom);
            for piece in segments.flat_map(|segment| segment.pieces(longest.max(0.01))) {
                let (middle, length) = (piece.middle(), piece.length());
                elements.push(ShaftElement {
                    top: piece.top(),
                    bottom: piece.bottom(),
                    resistance: reading.mean_shaft(&piece, toe_depth, direction, trace)? * length,
                    stress: middle.stress,
                    springs: reading.method.springs(&middle),
                });
            }
        }
        let friction: f64 = elements.iter().map(|element| element.resistance).sum();
        let perimeter = match direction {
            Direction::Compression if friction > 0.0 => {
                self.resistance(friction, self.unit_toe_at(toe_depth)?, toe_depth).shaft / friction
            }
            Direction::Compression | Direction::Tension => self.case.pile().perimeter(),
        };
        for element in &mut elements {
            element.resistance *= perimeter;
        }
        Ok(elements)
    }

    /// The load-transfer curves of the soil under the toe.
    pub fn toe_springs(&self) -> Springs {
        let depth = self.case.toe_depth();
        let reading = self.weaker_at_toe(self.case.profile().index_at(depth), depth);
        reading.method.springs(&SoilPoint::at(&reading.case, depth))
    }

    /// The friction on the whole shaft, in kN per m of perimeter.
    pub(super) fn friction(&self, toe_depth: f64, direction: Direction) -> Result<f64, Note> {
        self.friction_between(0.0, toe_depth, toe_depth, direction)
    }

    /// As [`friction`](Self::friction), on the part of the shaft between two depths.
    pub(super) fn friction_between(
        &self,
        top: f64,
        bottom: f64,
        toe_depth: f64,
        direction: Direction,
    ) -> Result<f64, Note> {
        let mut friction = 0.0;
        for stretch in self.stretches_between(top, bottom.min(toe_depth)) {
            let mut least = f64::INFINITY;
            for reading in &self.readings {
                least = least.min(reading.friction(stretch, toe_depth, direction)?);
            }
            friction += least;
        }
        Ok(friction)
    }

    fn stretches_between(&self, top: f64, bottom: f64) -> impl Iterator<Item = Stretch> {
        let first = self.stretches.partition_point(|stretch| stretch.bottom <= top);
        self.stretches[first..]
            .iter()
            .map(move |it| Stretch { top: it.top.max(top), bottom: it.bottom.min(bottom), ..*it })
            .take_while(|stretch| stretch.bottom > stretch.top)
    }

    fn weaker_reading(
        &self,
        stretch: Stretch,
        toe_depth: f64,
        direction: Direction,
    ) -> Result<&GroundReading<'a>, Note> {
        let [one, other] = &self.readings[..] else { return Ok(&self.readings[0]) };
        let friction = |reading: &GroundReading| reading.friction(stretch, toe_depth, direction);
        Ok(if friction(other)? < friction(one)? { other } else { one })
    }

    /// A reading that declines the toe is the weaker.
    fn weaker_at_toe(&self, index: usize, depth: f64) -> &GroundReading<'a> {
        let [one, other] = &self.readings[..] else { return &self.readings[0] };
        let toe =
            |reading: &GroundReading| reading.unit_toe(index, depth, &mut Trace::silent()).ok();
        if toe(other) < toe(one) { other } else { one }
    }

    pub(super) fn unit_toe_at(&self, depth: f64) -> Result<f64, Note> {
        self.unit_toe(self.case.profile().index_at(depth), depth)
    }

    /// The unit resistance of a toe at `depth` that bears on layer `index`, kPa.
    pub(super) fn unit_toe(&self, index: usize, depth: f64) -> Result<f64, Note> {
        let toe = |reading: &GroundReading| reading.unit_toe(index, depth, &mut Trace::silent());
        self.readings.iter().try_fold(f64::INFINITY, |least, it| Ok(least.min(toe(it)?)))
    }

    /// The method's own unit toe resistance for design, if it has one, kPa.
    pub(super) fn own_design_toe(&self, depth: f64) -> Option<f64> {
        let toe = |reading: &GroundReading| {
            let point = SoilPoint::at(&reading.case, depth);
            let by_method = point.layer.toe_resistance().is_none();
            Some(
                reading.toe_scale(&point)
                    * by_method.then(|| reading.method.design_toe(&point))??,
            )
        };
        self.readings.iter().try_fold(f64::INFINITY, |least, it| Some(least.min(toe(it)?)))
    }

    /// The governing mode, from the friction per m of perimeter and the unit toe resistance.
    pub(super) fn resistance(&self, friction: f64, unit_toe: f64, toe_depth: f64) -> ShaftAndToe {
        self.modes(friction, unit_toe, toe_depth, &mut Trace::silent()).governing()
    }

    fn modes(&self, friction: f64, unit_toe: f64, toe_depth: f64, trace: &mut Trace) -> Capacity {
        let pile = self.case.pile();
        let outside = friction * pile.perimeter();
        let plugged = ShaftAndToe { shaft: outside, toe: unit_toe * pile.gross_area() };
        let solid = Capacity { plugged, unplugged: None, plug: None, notes: Vec::new() };
        let Some((inside_perimeter, area)) = pile.unplugged() else { return solid };

        let toe_layer = || &self.case.profile().layers()[self.case.profile().index_at(toe_depth)];
        let plugging = match self.readings[0].method.plugging() {
            // A layer's own toe resistance, as of rock, makes no allowance for the plug.
            Plugging::AlwaysPlugged | Plugging::InUnitResistance
                if toe_layer().toe_resistance().is_some() =>
            {
                Plugging::LesserMode
            }
            Plugging::InUnitResistance => return solid,
            plugging => plugging,
        };
        let inside =
            friction * trace.quantity("inside perimeter", Detail::Length, inside_perimeter);
        let mut unplugged = ShaftAndToe { shaft: outside + inside, toe: unit_toe * area };
        if let Plugging::LesserModeLessPlug { inside_friction } = plugging {
            let stress = |depth| SoilPoint::at(self.case, depth).stress;
            let column = stress(toe_depth) - stress(self.case.embedded_top());
            let weight = column * (pile.gross_area() - area);
            let net = inside * trace.factor("inside / outside friction", inside_friction)
                - trace.quantity("plug weight", Detail::Force, weight);
            unplugged.shaft = outside + net.max(0.0);
            unplugged.toe = (unplugged.toe + net.min(0.0)).max(0.0);
        }
        let cores = plugging != Plugging::AlwaysPlugged && unplugged.total() < plugged.total();
        let plug = if cores { Plug::Unplugged } else { Plug::Plugged };
        Capacity { unplugged: Some(unplugged), plug: Some(plug), ..solid }
    }

    /// The capacity at one depth, with as much of the working as `trace` keeps.
    fn work(&self, depth: f64, mut trace: Trace) -> Result<Working, Note> {
        let index = self.case.profile().index_at(depth);
        let at_toe = self.weaker_at_toe(index, depth);
        let unit_toe = at_toe.unit_toe(index, depth, &mut trace)?;
        let toe_steps = trace.take_steps();

        let (mut friction, mut layers) = (0.0, Vec::new());
        for stretch in self.stretches_between(0.0, depth) {
            let reading = self.weaker_reading(stretch, depth, Direction::Compression)?;
            for segment in Segment::between(&reading.case, stretch.top, stretch.bottom) {
                let unit_friction =
                    reading.mean_shaft(&segment, depth, Direction::Compression, &mut trace)?;
                friction += unit_friction * segment.length();
                if trace.keeps_steps() {
                    layers.push(LayerWorking {
                        layer: segment.index,
                        top: segment.top(),
                        bottom: segment.bottom(),
                        drainage: reading.drainage.filter(|_| stretch.uncertain),
                        stress: segment.mean_stress(),
                        unit_friction,
                        shaft: unit_friction * segment.length() * self.case.pile().perimeter(),
                        steps: trace.take_steps(),
                    });
                }
            }
        }
        let toe = SoilPoint::in_layer(&at_toe.case, index, depth);
        at_toe.method.remarks(&toe, &mut trace);
        let mut capacity = self.modes(friction, unit_toe, depth, &mut trace);
        if capacity.total() <= 0.0 {
            return Err(NO_STRENGTH.note());
        }
        let shaft_steps = trace.take_steps();
        let model = ToeModel {
            unit_toe: &|index, depth| self.unit_toe(index, depth).ok(),
            total: &|unit_toe| self.resistance(friction, unit_toe, depth).total(),
            averages: self.own_design_toe(depth).is_some(),
        };
        capacity.notes = ground_notes::around(&at_toe.case, &toe, unit_toe, &model);
        capacity.notes.append(&mut trace.into_notes());
        Ok(Working { capacity, layers, toe_stress: toe.stress, unit_toe, toe_steps, shaft_steps })
    }
}

impl fmt::Debug for CapacityCalculator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CapacityCalculator").field("case", self.case).finish_non_exhaustive()
    }
}
