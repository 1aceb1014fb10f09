//! A pile tried at every step of depth, by one method in one profile.

use super::resistance::{DesignResistance, Probe, ToeTrial, Unjudged};
use crate::note::{Detail, Note, NoteKind};
use crate::pile::case::PileCase;
use crate::pile::ground_notes::{full_embedment, toe_reach};
use crate::soil::{DEPTH_TOLERANCE, Layer, Soil, SoilClass};

const LOG_ENDS: NoteKind = NoteKind::caution("search-ends-with-log", "the log ends at {depth}");
const ROCK_BEGINS: NoteKind = NoteKind::caution(
    "search-ends-at-rock",
    "{soil} begins at {top}; give that layer a shaft friction and a toe resistance to found in it",
);

/// No toe is proposed that is less than three widths, or this, into the ground, m.
const LEAST_EMBEDMENT: f64 = 1.0;

/// The longest stretch of a layer that is judged from its two ends, m.
const LONGEST_STRIDE: f64 = 2.5;

/// The toe depths that are tried in one profile. Step numbers are common to all profiles.
#[derive(Debug, Clone, Copy)]
pub(super) struct ToeSteps {
    /// m.
    pub size: f64,
    /// How far this profile's ground lies below the highest, where they are compared by level, m.
    pub drop: f64,
}

impl ToeSteps {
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
pub(super) struct TrialsByDepth {
    pub profile: usize,
    pub method: &'static str,
    /// The step of the first trial. Above it the toe is too shallow.
    first: usize,
    /// A toe that cannot stand at a step resists nothing there.
    trials: Vec<ToeTrial>,
    /// Why it goes no deeper.
    pub limit: Note,
    /// Why it does not check an upward load that there is.
    lacks_tension: Option<Note>,
    pub takes_part: bool,
    /// Whether it is known to fail at the steps above `first`.
    fails_above: bool,
}

impl TrialsByDepth {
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

    /// Tries the steps down to the end of the log, or to rock that has no toe resistance. Unless
    /// `is_exact`, a trial is only sure to fall on the right side of a margin of 1.
    pub fn search(
        profile: usize,
        method: &'static str,
        resistance: &DesignResistance,
        grid: ToeSteps,
        is_exact: bool,
    ) -> Self {
        let case = resistance.case();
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
        let shallowest = case.embedded_top() + full_embedment(case).max(LEAST_EMBEDMENT);
        let above_first = case.shaft_top().max(shallowest - 2.0 * DEPTH_TOLERANCE);
        let (first, end) = (grid.below(above_first), grid.below(bottom.max(0.0)));
        let trials = Vec::with_capacity(end.saturating_sub(first));
        let mut scan =
            Scan { resistance, grid, is_exact, trials, judged: 0, gap: None, has_stopped: false };
        let stride = if is_exact { 1 } else { (LONGEST_STRIDE / grid.size) as usize + 1 };
        let mut from = first;
        while from < end && !scan.has_stopped {
            let layer = &case.profile().layers()[case.profile().index_at(grid.depth(from))];
            let next_layer = grid.below(layer.bottom() - 3.0 * DEPTH_TOLERANCE).max(from + 1);
            let to = (from + stride).min(next_layer).min(end) - 1;
            scan.span(from, to);
            from = to + 1;
        }
        let Scan { mut trials, judged, gap, .. } = scan;
        trials.truncate(judged);
        let deepest = (judged > 0).then(|| grid.depth(first + judged - 1));
        Self {
            first,
            trials,
            lacks_tension: deepest.and_then(|depth| resistance.lacks_tension(depth)),
            takes_part: judged > 0,
            ..Self::declined(profile, method, gap.unwrap_or(limit))
        }
    }

    /// Tries the case's own toe alone, as step 0.
    pub fn at_toe(profile: usize, method: &'static str, resistance: &DesignResistance) -> Self {
        let depth = resistance.case().toe_depth();
        let soil = resistance.case().toe_layer().soil();
        let trial = match resistance.at(depth) {
            // Such ground is known not to bear, unlike rock or soil that holds no test.
            Err(Unjudged::Toe(_)) if matches!(soil, Soil::Peat | Soil::Void | Soil::MadeGround) => {
                Ok(ToeTrial::default())
            }
            trial => trial,
        };
        match trial {
            Err(Unjudged::Shaft(reason) | Unjudged::Toe(reason)) => {
                Self::declined(profile, method, reason)
            }
            Ok(trial) => Self {
                trials: vec![trial],
                lacks_tension: resistance.lacks_tension(depth),
                takes_part: true,
                ..Self::declined(
                    profile,
                    method,
                    LOG_ENDS.note().with("depth", Detail::Length(depth)),
                )
            },
        }
    }

    /// The step after the last that it judges.
    pub fn end(&self) -> usize {
        self.first + self.trials.len()
    }

    /// `None` where it cannot judge.
    pub fn at(&self, step: usize) -> Option<ToeTrial> {
        match step.checked_sub(self.first) {
            _ if !self.takes_part => None,
            Some(index) => self.trials.get(index).copied(),
            None => self.fails_above.then(ToeTrial::default),
        }
    }
}

/// Fills in a curve from the top down, passing over steps whose neighbours settle them.
struct Scan<'a> {
    resistance: &'a DesignResistance<'a>,
    grid: ToeSteps,
    is_exact: bool,
    trials: Vec<ToeTrial>,
    /// How many trials reach down to the last toe that can stand.
    judged: usize,
    /// Why the toes below that cannot.
    gap: Option<Note>,
    has_stopped: bool,
}

impl Scan<'_> {
    /// Adds the steps from `top` to `bottom`, which are in one layer.
    fn span(&mut self, top: usize, bottom: usize) {
        if self.is_exact {
            return self.push(self.resistance.at(self.grid.depth(top)));
        }
        let upper = self.probe(top);
        let known = upper.as_ref().ok().copied();
        self.push(upper.map(|probe| probe.trial));
        if bottom > top {
            self.down_to((top, known), bottom, self.probe(bottom));
        }
    }

    /// Adds the steps below `top`, which is already there, down to `bottom`.
    fn down_to(
        &mut self,
        (top, upper): (usize, Option<Probe>),
        bottom: usize,
        lower: Result<Probe, Unjudged>,
    ) {
        match upper.zip(lower.as_ref().ok()) {
            _ if self.has_stopped || bottom == top + 1 => {}
            Some((upper, lower)) if upper.agrees_down_to(lower) => {
                let weaker =
                    if upper.trial.margin() < lower.trial.margin() { upper } else { *lower };
                self.trials.extend((top + 1..bottom).map(|_| weaker.trial));
            }
            Some(_) | None => {
                let middle = top.midpoint(bottom);
                let probe = self.probe(middle);
                let known = probe.as_ref().ok().copied();
                self.down_to((top, upper), middle, probe);
                return self.down_to((middle, known), bottom, lower);
            }
        }
        self.push(lower.map(|probe| probe.trial));
    }

    fn probe(&self, step: usize) -> Result<Probe, Unjudged> {
        self.resistance.roughly_at(self.grid.depth(step))
    }

    fn push(&mut self, trial: Result<ToeTrial, Unjudged>) {
        match trial {
            _ if self.has_stopped => {}
            Ok(trial) => {
                self.trials.push(trial);
                (self.judged, self.gap) = (self.trials.len(), None);
            }
            Err(Unjudged::Toe(reason)) => {
                self.trials.push(ToeTrial::default());
                self.gap.get_or_insert(reason);
            }
            Err(Unjudged::Shaft(reason)) => (self.gap, self.has_stopped) = (Some(reason), true),
        }
    }
}

/// The shallowest step at which each of `curves` has at least `margin`.
pub(super) fn first_carried<'a>(
    curves: impl Iterator<Item = &'a TrialsByDepth> + Clone,
    margin: f64,
) -> Option<usize> {
    let end = curves.clone().map(TrialsByDepth::end).min()?;
    let carries =
        |curve: &TrialsByDepth, step| curve.at(step).is_some_and(|it| it.margin() >= margin);
    (0..end).find(|&step| curves.clone().all(|curve| carries(curve, step)))
}

/// Settles which methods take part in one profile.
///
/// A method that stops early for want of an input takes part only if it gets as deep as the others
/// need. A profile is judged in tension only if some method defines that.
pub(super) fn choose_methods(curves: &mut [TrialsByDepth], case: &PileCase, step_size: f64) {
    let deepest = curves.iter().map(TrialsByDepth::end).max().unwrap_or(0);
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
