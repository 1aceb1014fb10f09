//! A pile tried at every step of depth, by every method in every profile.

use super::code::{Code, Correlation, Factors};
use super::load::DesignLoad;
use super::resistance::{DesignResistance, Gap, Trial};
use crate::note::{Detail, Note, NoteKind};
use crate::pile::calculator::CapacityCalculator;
use crate::pile::case::PileCase;
use crate::pile::ground_notes::toe_reach;
use crate::pile::method::Direction;
use crate::soil::{DEPTH_TOLERANCE, Layer, SoilClass};

const LOG_ENDS: NoteKind = NoteKind::caution("search-ends-with-log", "the log ends at {depth}");
const ROCK_BEGINS: NoteKind = NoteKind::caution(
    "search-ends-at-rock",
    "{soil} begins at {top}; give that layer a shaft friction and a toe resistance to found in it",
);

/// The toe depths that are tried in one profile. Step numbers are common to all profiles.
#[derive(Debug, Clone, Copy)]
pub(super) struct Grid {
    /// m.
    pub size: f64,
    /// How far this profile's ground lies below the highest, where they are compared by level, m.
    pub drop: f64,
}

impl Grid {
    pub fn depth(self, step: usize) -> f64 {
        // Rounding keeps 0.1 times 3 a tidy 0.3.
        ((step as f64 * self.size - self.drop) * 1e9).round() / 1e9
    }

    /// The first step below `depth`.
    fn below(self, depth: f64) -> usize {
        ((depth + self.drop + DEPTH_TOLERANCE) / self.size) as usize + 1
    }
}

/// One method in one profile, from the top down to the last step that it can judge.
#[derive(Debug)]
pub(super) struct Curve {
    pub profile: usize,
    pub method: &'static str,
    /// The step of the first trial. Above it the toe is not yet in the ground.
    first: usize,
    /// A toe that cannot stand at a step resists nothing there.
    trials: Vec<Trial>,
    /// Why it goes no deeper.
    pub limit: Note,
    /// Why it does not check an upward load that there is.
    lacks_tension: Option<Note>,
    pub takes_part: bool,
    /// Whether it is known to fail at the steps above `first`.
    fails_above: bool,
}

impl Curve {
    pub fn declined(profile: usize, method: &'static str, limit: Note) -> Self {
        let (first, trials, lacks_tension) = (0, Vec::new(), None);
        Self {
            profile,
            method,
            first,
            trials,
            limit,
            lacks_tension,
            takes_part: false,
            fails_above: true,
        }
    }

    /// Tries each step down to the end of the log, or to rock that has no toe resistance.
    pub fn search(
        (profile, method): (usize, &'static str),
        calculator: &CapacityCalculator,
        (load, factors): (&DesignLoad, Factors),
        grid: Grid,
    ) -> Self {
        let case = calculator.case();
        let below_head = &case.profile().layers()[case.profile().index_at(case.shaft_top())..];
        let stops_driving =
            |layer: &&Layer| layer.class() == SoilClass::Rock && layer.toe_resistance().is_none();
        let (bottom, limit) = match below_head.iter().find(stops_driving) {
            Some(rock) => (rock.top() - 10.0 * DEPTH_TOLERANCE, rock.name_in(ROCK_BEGINS.note())),
            None => {
                let end = case.profile().depth();
                (end, LOG_ENDS.note().with("depth", Detail::Length(end)))
            }
        };
        let first = grid.below(case.shaft_top());
        let depths = (first..grid.below(bottom.max(0.0))).map(|step| grid.depth(step));
        let curve = Self { first, ..Self::declined(profile, method, limit) };
        curve.tried(calculator, load, factors, depths)
    }

    /// Tries the case's own toe alone, as step 0.
    pub fn at_toe(
        (profile, method): (usize, &'static str),
        calculator: &CapacityCalculator,
        (load, factors): (&DesignLoad, Factors),
    ) -> Self {
        let depth = calculator.case().toe_depth();
        let limit = LOG_ENDS.note().with("depth", Detail::Length(depth));
        Self::declined(profile, method, limit).tried(calculator, load, factors, [depth].into_iter())
    }

    fn tried(
        mut self,
        calculator: &CapacityCalculator,
        load: &DesignLoad,
        factors: Factors,
        depths: impl ExactSizeIterator<Item = f64>,
    ) -> Self {
        let resistance = DesignResistance::new(calculator, load, factors);
        let (mut judged, mut deepest, mut gap) = (0, None, None);
        self.trials.reserve_exact(depths.len());
        for depth in depths {
            match resistance.at(depth) {
                Ok(trial) => {
                    self.trials.push(trial);
                    (judged, deepest, gap) = (self.trials.len(), Some(depth), None);
                }
                Err(Gap::Toe(reason)) => {
                    self.trials.push(Trial::default());
                    gap.get_or_insert(reason);
                }
                Err(Gap::Shaft(reason)) => {
                    gap = Some(reason);
                    break;
                }
            }
        }
        self.trials.truncate(judged);
        let lacks_tension = deepest.filter(|_| load.tension() > 0.0);
        let lacks_tension =
            lacks_tension.and_then(|depth| calculator.friction(depth, Direction::Tension).err());
        Self { limit: gap.unwrap_or(self.limit), lacks_tension, takes_part: judged > 0, ..self }
    }

    /// The step after the last that it judges.
    pub fn end(&self) -> usize {
        self.first + self.trials.len()
    }

    /// `None` where it cannot judge.
    pub fn at(&self, step: usize) -> Option<Trial> {
        match step.checked_sub(self.first) {
            _ if !self.takes_part => None,
            Some(index) => self.trials.get(index).copied(),
            None => self.fails_above.then(Trial::default),
        }
    }
}

/// The shallowest step at which each of `curves` has at least `margin`.
pub(super) fn first_carried<'a>(
    curves: impl Iterator<Item = &'a Curve> + Clone,
    margin: f64,
) -> Option<usize> {
    let end = curves.clone().map(Curve::end).min()?;
    let carries = |curve: &Curve, step| curve.at(step).is_some_and(|it| it.margin() >= margin);
    (0..end).find(|&step| curves.clone().all(|curve| carries(curve, step)))
}

/// Settles which methods take part in one profile.
///
/// A method that stops early for want of an input takes part only if it gets as deep as the others
/// need. A profile is judged in tension only if some method defines that.
pub(super) fn choose_methods(curves: &mut [Curve], case: &PileCase, step_size: f64) {
    let deepest = curves.iter().map(Curve::end).max().unwrap_or(0);
    // A cone method stops short of the end by as much as it averages over.
    let whole = deepest.saturating_sub((toe_reach(case) / step_size) as usize);
    let complete = curves.iter().filter(|curve| curve.takes_part && curve.end() >= whole);
    let needed = first_carried(complete, 1.0);
    for curve in curves.iter_mut() {
        curve.takes_part &= curve.end() >= whole || needed.is_some_and(|step| curve.end() > step);
        // A short hole on low ground says nothing of the levels above it.
        curve.fails_above = needed.is_some();
    }
    if curves.iter().filter(|curve| curve.takes_part).all(|curve| curve.lacks_tension.is_some()) {
        for curve in curves {
            if let Some(reason) = curve.lacks_tension.take() {
                (curve.limit, curve.takes_part) = (reason, false);
            }
        }
    }
}

/// How one step stands by the method and profile that resist least there.
#[derive(Debug, Clone, Copy)]
pub(super) struct Verdict {
    /// The factored resistance over the load.
    pub margin: f64,
    pub profile: usize,
    pub method: &'static str,
    pub direction: Direction,
    /// That profile's capacity in compression with the design toe resistance, kN.
    pub capacity: f64,
    /// The margin in compression, whichever direction governs.
    pub compression: f64,
    /// How many profiles the method could judge.
    pub profiles: usize,
}

impl Verdict {
    pub fn carries(&self) -> bool {
        self.margin >= 1.0
    }
}

/// The curves of all the profiles together.
pub(super) struct Search<'a> {
    /// The curves of each method.
    by_method: Vec<Vec<Curve>>,
    code: Option<&'a Code>,
    /// For each profile, the step after the last that all its methods judge; 0 if none takes part.
    ends: Vec<usize>,
}

impl<'a> Search<'a> {
    /// `profiles` has the curves of each profile in turn.
    pub fn new(profiles: Vec<Vec<Curve>>, code: Option<&'a Code>) -> Self {
        let end =
            |curves: &Vec<Curve>| curves.iter().filter(|it| it.takes_part).map(Curve::end).min();
        let ends = profiles.iter().map(|curves| end(curves).unwrap_or(0)).collect();
        let mut by_method: Vec<Vec<Curve>> = Vec::new();
        for curve in profiles.into_iter().flatten() {
            match by_method.iter_mut().find(|known| known[0].method == curve.method) {
                Some(known) => known.push(curve),
                None => by_method.push(vec![curve]),
            }
        }
        Self { by_method, code, ends }
    }

    /// The step after the last that some profile judges by all its methods.
    pub fn end(&self) -> usize {
        self.ends.iter().copied().max().unwrap_or(0)
    }

    pub fn end_in(&self, profile: usize) -> usize {
        self.ends[profile]
    }

    pub fn methods(&self) -> impl Iterator<Item = &[Curve]> {
        self.by_method.iter().map(Vec::as_slice)
    }

    /// The curves of one profile.
    pub fn curves_in(&self, profile: usize) -> impl Iterator<Item = &Curve> + Clone {
        self.by_method.iter().filter_map(move |curves| {
            Some(&curves[curves.binary_search_by_key(&profile, |curve| curve.profile).ok()?])
        })
    }

    /// Why a profile is judged no deeper than it is.
    pub fn limit_in(&self, profile: usize) -> Option<&Note> {
        let soonest = self.curves_in(profile).min_by_key(|curve| (!curve.takes_part, curve.end()));
        soonest.map(|curve| &curve.limit)
    }

    /// The margin that one profile needs of its own, in a design over all of them.
    pub fn margin_alone(&self) -> f64 {
        Correlation::new(self.code, self.ends.iter().filter(|&&end| end > 0).count()).least
    }

    /// By every method; `None` where none can judge.
    pub fn verdict(&self, step: usize) -> Option<Verdict> {
        let verdicts = self.methods().filter_map(|curves| self.verdict_by(curves, step));
        verdicts.min_by(|a, b| a.margin.total_cmp(&b.margin))
    }

    /// By one method, over the profiles in which it can judge the step.
    pub fn verdict_by(&self, curves: &[Curve], step: usize) -> Option<Verdict> {
        let (mut compression, mut tension) = (Tally::default(), Tally::default());
        for curve in curves {
            // A profile that only some of its methods can judge counts where one of them fails.
            let counts = |trial: &Trial| step < self.ends[curve.profile] || trial.margin() < 1.0;
            if let Some(trial) = curve.at(step).filter(counts) {
                compression.add(trial.compression, curve, trial);
                tension.add(trial.tension, curve, trial);
            }
        }
        let correlation = Correlation::new(self.code, compression.count);
        let (down, up) = (compression.margin(correlation), tension.margin(correlation));
        let (margin, direction, weakest) = match up < down {
            true => (up, Direction::Tension, tension.least?),
            false => (down, Direction::Compression, compression.least?),
        };
        let (_, Curve { profile, method, .. }, trial) = weakest;
        Some(Verdict {
            margin,
            profile: *profile,
            method,
            direction,
            capacity: trial.capacity,
            compression: down,
            profiles: compression.count,
        })
    }
}

/// The mean and the least of the profiles' margins in one direction.
#[derive(Default)]
struct Tally<'a> {
    count: usize,
    sum: f64,
    least: Option<(f64, &'a Curve, Trial)>,
}

impl<'a> Tally<'a> {
    fn add(&mut self, margin: f64, curve: &'a Curve, trial: Trial) {
        self.count += 1;
        self.sum += margin;
        if self.least.is_none_or(|(least, ..)| margin < least) {
            self.least = Some((margin, curve, trial));
        }
    }

    fn margin(&self, correlation: Correlation) -> f64 {
        let least = self.least.map_or(0.0, |(least, ..)| least);
        (least / correlation.least).min(self.sum / self.count as f64 / correlation.mean)
    }
}
