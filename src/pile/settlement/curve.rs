//! The pile as an elastic bar on shaft springs and one toe spring.

use super::springs::Spring;
use crate::note::{Note, NoteKind};
use crate::pile::calculator::CapacityCalculator;
use crate::pile::load_test::{HeadReading, davisson_offset};
use crate::pile::method::{Basis, Direction};

/// The shaft is cut into at least this many elements, none longer than the length given, m.
const FEWEST_ELEMENTS: f64 = 20.0;
const LONGEST_ELEMENT: f64 = 1.0;

/// Every spring has reached its last value once the toe has moved this share of the width.
const LAST_TOE_MOVEMENT: f64 = 0.1;

/// Each point of the curve has this share of the next one's toe movement. The toe of a long pile
/// barely moves at first, so the steps are even in its logarithm.
const STEP: f64 = 0.75;

/// The curve starts below this share of its last load.
const FIRST_LOAD: f64 = 0.02;

const HALVINGS: usize = 16;

const NO_STIFFNESS: NoteKind =
    NoteKind::caution("no-axial-stiffness", "the pile's settlement needs its wall or its area");

/// The movement of a pile's head under a short-term load, by any method's resistances.
///
/// ```
/// use geocapacity::pile::{Basis, CapacityCalculator, LoadSettlement};
/// use geocapacity::pile::{Method, Pile, PileCase, Settings};
/// use geocapacity::soil::{Layer, Profile, Soil, Water};
///
/// let sand = Profile::new([Layer::new(0.0, 30.0, Soil::Sand).with_n(20.0)])?;
/// let case = PileCase::new(Pile::closed_pipe(0.4, 0.012)?, sand.with_water(Water::at(2.0))?, 15.0)?;
/// let curve = LoadSettlement::new(&CapacityCalculator::new(&Method::Api, &case, &Settings::new())?)?;
///
/// assert!(curve.settlement_at(500.0).unwrap() < 0.005);
/// assert!(curve.load_on(Basis::Davisson) < curve.load_on(Basis::TenthOfWidth));
/// # Ok::<(), geocapacity::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct LoadSettlement {
    bar: Bar,
    /// Movements of the toe, m, each with the head's reading.
    steps: Vec<(f64, HeadReading)>,
}

#[derive(Debug, Clone, PartialEq)]
struct Bar {
    width: f64,
    length: f64,
    /// A E, kN.
    stiffness: f64,
    /// The toe's peak resistance, kN, and its spring.
    toe: (f64, Spring),
    /// From the toe up. The rest of the length stands free.
    elements: Vec<Element>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Element {
    length: f64,
    /// At its peak, kN.
    resistance: f64,
    spring: Spring,
}

impl Bar {
    /// Walks up the pile from a movement of its toe, which needs no iteration, even past a peak.
    fn head(&self, toe_movement: f64) -> HeadReading {
        let (mut load, mut movement) = (self.toe.0 * self.toe.1.share(toe_movement), toe_movement);
        let mut free_length = self.length;
        for Element { length, resistance, spring } in &self.elements {
            // Each spring acts at the middle of its element.
            let half = 0.5 * length / self.stiffness;
            movement += load * half;
            load += resistance * spring.share(movement);
            movement += load * half;
            free_length -= length;
        }
        HeadReading { load, settlement: movement + load * free_length.max(0.0) / self.stiffness }
    }

    /// The greatest load between two movements of the toe, by golden section.
    fn peak_between(&self, mut low: f64, mut high: f64) -> (f64, HeadReading) {
        const GOLDEN: f64 = 0.381_966;
        for _ in 0..HALVINGS {
            let (a, b) = (low + GOLDEN * (high - low), high - GOLDEN * (high - low));
            if self.head(a).load < self.head(b).load { low = a } else { high = b }
        }
        (low, self.head(low))
    }
}

impl LoadSettlement {
    /// The curve in compression, at the case's toe depth.
    ///
    /// # Errors
    ///
    /// The reason why the method gives no capacity, or that the pile has no area of material.
    pub fn new(calculator: &CapacityCalculator) -> Result<Self, Note> {
        Self::towards(calculator, Direction::Compression)
    }

    /// The curve in tension, which the toe does not resist. Loads and movements are upward, and
    /// the pile's weight is left out.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), or that the method does not define tension.
    pub fn in_tension(calculator: &CapacityCalculator) -> Result<Self, Note> {
        Self::towards(calculator, Direction::Tension)
    }

    fn towards(calculator: &CapacityCalculator, direction: Direction) -> Result<Self, Note> {
        let (case, pile) = (calculator.case(), calculator.case().pile());
        let (width, length) = (pile.width(), case.length());
        let stiffness = pile.material_area().ok_or_else(|| NO_STIFFNESS.note())? * pile.modulus();
        let toe_resistance = match direction {
            Direction::Compression => calculator.capacity()?.toe(),
            Direction::Tension => 0.0,
        };
        let longest = LONGEST_ELEMENT.min((case.toe_depth() - case.shaft_top()) / FEWEST_ELEMENTS);
        let elements = calculator.shaft_elements(longest, direction)?;
        let elements = elements.iter().rev().map(|element| Element {
            length: element.bottom - element.top,
            resistance: element.resistance,
            spring: Spring::of_shaft(element.springs, width, element.stress, direction),
        });
        let toe = (toe_resistance, Spring::of_toe(calculator.toe_springs(), width));
        Ok(Self::of(Bar { width, length, stiffness, toe, elements: elements.collect() }))
    }

    fn of(bar: Bar) -> Self {
        let mut movement = LAST_TOE_MOVEMENT * bar.width;
        let mut steps = vec![(movement, bar.head(movement))];
        while steps[steps.len() - 1].1.load > FIRST_LOAD * steps[0].1.load && movement > 1e-100 {
            movement *= STEP;
            steps.push((movement, bar.head(movement)));
        }
        steps.push((0.0, bar.head(0.0)));
        steps.reverse();
        // Clay softens, so the load may peak between two steps.
        let is_peak = |at: &usize| {
            steps[*at].1.load > steps[at - 1].1.load && steps[*at].1.load > steps[at + 1].1.load
        };
        let peaks = (1..steps.len() - 1).filter(is_peak);
        let peaks: Vec<_> =
            peaks.map(|at| bar.peak_between(steps[at - 1].0, steps[at + 1].0)).collect();
        steps.extend(peaks);
        steps.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { bar, steps }
    }

    /// Points from no load until the toe has moved a tenth of the width. Beyond them the pile
    /// plunges under the last load.
    pub fn points(&self) -> impl ExactSizeIterator<Item = HeadReading> {
        self.steps.iter().map(|(_, head)| *head)
    }

    /// The settlement (m) when `load` (kN) is first reached; `None` if the pile cannot carry it.
    pub fn settlement_at(&self, load: f64) -> Option<f64> {
        Some(self.first_past(|head| head.load - load)?.settlement)
    }

    /// The load (kN) at a settlement (m).
    pub fn load_at(&self, settlement: f64) -> f64 {
        self.load_where(|head| head.settlement - settlement)
    }

    /// The load (kN) by a criterion of load tests. [`Basis::Ultimate`] is the curve's peak, which
    /// in clay is below the method's capacity, since the shaft softens before the toe is mobilised.
    pub fn load_on(&self, basis: Basis) -> f64 {
        let Bar { width, length, stiffness, .. } = self.bar;
        let peak_before = |settlement: f64| {
            let earlier = self.points().take_while(|head| head.settlement <= settlement);
            earlier.map(|head| head.load).fold(self.load_at(settlement), f64::max)
        };
        match basis {
            Basis::Ultimate => peak_before(f64::MAX),
            Basis::TenthOfWidth => peak_before(width / 10.0),
            Basis::Davisson => self.load_where(|head| {
                head.settlement - head.load * length / stiffness - davisson_offset(width)
            }),
        }
    }

    fn load_where(&self, excess: impl Fn(HeadReading) -> f64) -> f64 {
        self.first_past(excess).unwrap_or(self.steps[self.steps.len() - 1].1).load
    }

    /// The first point at which `excess` reaches zero.
    fn first_past(&self, excess: impl Fn(HeadReading) -> f64) -> Option<HeadReading> {
        let past = self.steps.iter().position(|(_, head)| excess(*head) >= 0.0)?;
        let (mut low, mut high) = (self.steps[past.saturating_sub(1)], self.steps[past]);
        for _ in 0..HALVINGS {
            let movement = low.0.midpoint(high.0);
            let middle = (movement, self.bar.head(movement));
            if excess(middle.1) >= 0.0 { high = middle } else { low = middle }
        }
        Some(high.1)
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{FRAC_PI_4, PI};

    use super::*;
    use crate::pile::method::Springs;

    fn rows(text: &str) -> Vec<Vec<f64>> {
        let row = |line: &str| line.split(',').map(|cell| cell.parse().unwrap()).collect();
        text.lines().skip(1).map(row).collect()
    }

    /// OpenSees 3.7.1 on the idealised EURIPIDES site, with the Unified method's friction in sand.
    #[test]
    #[ignore = "needs GEOCAPACITY_DATA"]
    fn the_measured_euripides_profile_gives_the_curves_of_opensees() {
        let folder = std::env::var("GEOCAPACITY_DATA").unwrap();
        let nodes =
            rows(&std::fs::read_to_string(format!("{folder}/euripides-profile.csv")).unwrap());
        let (width, bore, length) = (0.763_f64, 0.691_f64, 47.0);
        let area_ratio = 1.0 - (0.3 * (bore / 0.0357).sqrt()).tanh() * (bore / width).powi(2);
        let curve = |direction, share: f64, toe: f64| {
            let element = |node: &Vec<f64>| {
                let (stress, q) = (node[2].max(1e-9), node[3].max(1e-9) * 1e3);
                let radial = q / 44.0
                    * area_ratio.powf(0.3)
                    * ((length - node[0]) / width).max(1.0).powf(-0.4)
                    + q / 10.0 * (q / stress).powf(-0.33) * 0.0357 / width;
                let resistance = share * radial * 29f64.to_radians().tan() * PI * width * node[1];
                let sand = Springs::UnifiedSand { cone_resistance: q };
                Element {
                    length: node[1],
                    resistance,
                    spring: Spring::of_shaft(sand, width, stress, direction),
                }
            };
            let stiffness = 210e6 * FRAC_PI_4 * (width * width - bore * bore);
            let toe = (toe * FRAC_PI_4 * width * width, Spring::UnifiedToe { width });
            let elements = nodes.iter().rev().map(element).collect();
            LoadSettlement::of(Bar { width, length, stiffness, toe, elements })
        };
        let down = curve(Direction::Compression, 1.0, (0.12 + 0.38 * area_ratio) * 63e3);
        let up = curve(Direction::Tension, 0.75, 0.0);
        for row in
            rows(include_str!("../../../tests/fixtures/settlement/euripides-load-settlement.csv"))
        {
            let load = if row[0] > 0.0 { &down } else { &up }.load_at(row[0].abs() / 1e3);
            assert!((load / row[1].abs() - 1.0).abs() < 0.012, "{row:?}: {load}");
        }
    }
}
