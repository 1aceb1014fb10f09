//! The curves of all the methods and profiles together, and which of them governs at each step.

use super::code::{Code, Correlation};
use super::curve::TrialsByDepth;
use super::resistance::ToeTrial;
use crate::note::Note;
use crate::pile::method::Direction;

/// How one step stands by the method and profile that resist least there.
#[derive(Debug, Clone, Copy)]
pub(super) struct Weakest {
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

impl Weakest {
    pub fn carries(&self) -> bool {
        self.margin >= 1.0
    }
}

/// The curves of all the profiles together.
pub(super) struct JointTrials<'a> {
    /// The curves of each method.
    by_method: Vec<Vec<TrialsByDepth>>,
    code: Option<&'a Code>,
    /// For each profile, the step after the last that all its methods judge; 0 if none takes part.
    ends: Vec<usize>,
}

impl<'a> JointTrials<'a> {
    /// `profiles` has the curves of each profile in turn.
    pub fn new(profiles: Vec<Vec<TrialsByDepth>>, code: Option<&'a Code>) -> Self {
        let end = |curves: &Vec<TrialsByDepth>| {
            curves.iter().filter(|it| it.takes_part).map(TrialsByDepth::end).min()
        };
        let ends = profiles.iter().map(|curves| end(curves).unwrap_or(0)).collect();
        let mut by_method: Vec<Vec<TrialsByDepth>> = Vec::new();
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

    pub fn methods(&self) -> impl Iterator<Item = &[TrialsByDepth]> {
        self.by_method.iter().map(Vec::as_slice)
    }

    /// The curves of one profile.
    pub fn curves_in(&self, profile: usize) -> impl Iterator<Item = &TrialsByDepth> + Clone {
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
    pub fn verdict(&self, step: usize) -> Option<Weakest> {
        let verdicts = self.methods().filter_map(|curves| self.verdict_by(curves, step));
        verdicts.min_by(|a, b| a.margin.total_cmp(&b.margin))
    }

    /// By one method, over the profiles in which it can judge the step.
    pub fn verdict_by(&self, curves: &[TrialsByDepth], step: usize) -> Option<Weakest> {
        let (mut compression, mut tension) = (Tally::default(), Tally::default());
        for curve in curves {
            // A profile that only some of its methods can judge counts where one of them fails.
            let counts = |trial: &ToeTrial| step < self.ends[curve.profile] || trial.margin() < 1.0;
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
        let (_, TrialsByDepth { profile, method, .. }, trial) = weakest;
        Some(Weakest {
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
    least: Option<(f64, &'a TrialsByDepth, ToeTrial)>,
}

impl<'a> Tally<'a> {
    fn add(&mut self, margin: f64, curve: &'a TrialsByDepth, trial: ToeTrial) {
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
