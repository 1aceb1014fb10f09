//! The shallowest toe that carries a design load, and how much deeper it may go.

use std::borrow::Cow;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::code::{Code, Factors};
use super::curve::{ToeSteps, TrialsByDepth, choose_methods, first_carried};
use super::load::DesignLoad;
use super::methods::Calibrated;
use super::resistance::DesignResistance;
use super::search::{JointTrials, Weakest};
use crate::pile::case::PileCase;
use crate::pile::method::PileMethod;
use crate::pile::settings::Settings;

/// Toe depths are tried this far apart unless another step is asked for, m.
pub(super) const USUAL_STEP: f64 = 0.1;

/// One place for a pile's toe.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ToePosition {
    /// Its depth below the ground of the governing profile, m.
    pub depth: f64,
    /// Its level, where that profile has a ground level, m.
    pub level: Option<f64>,
    /// The pile's full length in the profile where that is greatest, m.
    pub length: f64,
}

/// Where the toe may be for a design load.
///
/// Each toe is judged at its own depth, on a design toe resistance that needs embedment and feels
/// a weak layer below. The search runs to the bottom of the log, or to rock that has no toe
/// resistance of its own. The toe never stops in ground that a method does not cover.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sizing {
    /// The shallowest toe that works by every method in every profile that can judge it.
    pub required: Option<ToePosition>,
    /// The deepest toe down to which every one from there works.
    pub deepest: Option<ToePosition>,
    /// Whether the next toe below `deepest` fails, rather than lying beyond the logs.
    pub fails_below: bool,
    /// The shallowest toe by each method alone that takes part.
    pub by_method: Vec<(Cow<'static, str>, Option<ToePosition>)>,
}

impl Sizing {
    /// Sizes the pile of `case`, whatever its present toe depth, in steps of 0.1 m.
    ///
    /// A [`Designer`](super::Designer) does this over several profiles, checks the pile's stress
    /// and settlement, and says why no toe works when none does.
    pub fn new(
        case: &PileCase,
        load: DesignLoad,
        methods: &[impl PileMethod],
        settings: &Settings,
    ) -> Self {
        let methods = methods.iter().map(|method| method as &dyn PileMethod).collect();
        let grid = ToeSteps { size: USUAL_STEP, drop: 0.0 };
        let calibrated = Calibrated { settings, site_factors: &[] };
        let trials = Trials::new(
            vec![Some(SearchedProfile { case, grid, methods })],
            &load,
            None,
            calibrated,
        );
        trials.sizing(trials.working_steps().next(), 0)
    }

    /// The depth of the shallowest toe that works, m.
    pub fn toe_depth(&self) -> Option<f64> {
        self.required.map(|toe| toe.depth)
    }
}

/// A profile that can be searched.
pub(super) struct SearchedProfile<'a> {
    pub case: &'a PileCase,
    pub grid: ToeSteps,
    pub methods: Vec<&'a dyn PileMethod>,
}

/// A pile tried at every step in every profile.
pub(super) struct Trials<'a> {
    /// `None` for a profile that cannot be used.
    pub grounds: Vec<Option<SearchedProfile<'a>>>,
    pub search: JointTrials<'a>,
    /// The verdict at each step.
    verdicts: Vec<Option<Weakest>>,
}

impl<'a> Trials<'a> {
    pub fn new(
        grounds: Vec<Option<SearchedProfile<'a>>>,
        load: &DesignLoad,
        code: Option<&'a Code>,
        calibrated: Calibrated,
    ) -> Self {
        let curves_in = |(profile, ground): (usize, &Option<SearchedProfile>)| {
            let Some(SearchedProfile { case, grid, methods }) = ground else { return Vec::new() };
            let curve = |&method: &&dyn PileMethod| {
                let name = method.name();
                let search = || {
                    let calculator = calibrated.calculator(method, case)?;
                    let factors = Factors::new(load, code, name)?;
                    let resistance = DesignResistance::new(&calculator, load, factors);
                    let is_exact = code.is_some_and(Code::takes_a_mean);
                    Ok(TrialsByDepth::search(profile, name, &resistance, *grid, is_exact))
                };
                search().unwrap_or_else(|reason| TrialsByDepth::declined(profile, name, reason))
            };
            let mut curves: Vec<TrialsByDepth> = methods.iter().map(curve).collect();
            choose_methods(&mut curves, case, grid.size);
            curves
        };
        let search =
            JointTrials::new(grounds.par_iter().enumerate().map(curves_in).collect(), code);
        let verdicts = (0..search.end()).map(|step| search.verdict(step)).collect();
        Self { grounds, search, verdicts }
    }

    pub fn verdict(&self, step: usize) -> Option<Weakest> {
        self.verdicts.get(step).copied().flatten()
    }

    fn works(&self, step: usize) -> bool {
        self.verdict(step).is_some_and(|verdict| verdict.carries())
    }

    /// From the top down.
    pub fn working_steps(&self) -> impl Iterator<Item = usize> {
        (0..self.verdicts.len()).filter(|&step| self.works(step))
    }

    /// How far the lowest ground lies below the highest, where they are compared by level, m.
    pub fn ground_range(&self) -> f64 {
        self.grounds.iter().flatten().map(|ground| ground.grid.drop).fold(0.0, f64::max)
    }

    /// The step that comes nearest to working.
    pub fn best_step(&self) -> Option<usize> {
        let margins =
            (0..self.verdicts.len()).filter_map(|it| Some((it, self.verdict(it)?.margin)));
        margins.filter(|it| it.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(step, _)| step)
    }

    pub fn depth_in(&self, profile: usize, step: usize) -> Option<f64> {
        Some(self.grounds[profile].as_ref()?.grid.depth(step))
    }

    /// The pile at a step, in a profile that can judge it there.
    pub fn case_at(&self, profile: usize, step: usize) -> Option<PileCase> {
        let SearchedProfile { case, grid, .. } = self.grounds[profile].as_ref()?;
        case.at_toe_depth(grid.depth(step)).ok().filter(|_| step < self.search.end_in(profile))
    }

    /// The step to show in a profile that is too short for the common one.
    pub fn own_step(&self, profile: usize) -> Option<usize> {
        let curves = self.search.curves_in(profile).filter(|curve| curve.takes_part);
        first_carried(curves, self.search.margin_alone())
            .or(self.search.end_in(profile).checked_sub(1))
    }

    /// The toe depth that one method needs in one profile, m.
    pub fn required_by(&self, profile: usize, method: &str) -> Option<f64> {
        let curve = self.search.curves_in(profile).filter(|curve| curve.method == method);
        self.depth_in(profile, first_carried(curve, self.search.margin_alone())?)
    }

    pub fn position(&self, step: usize, governing: usize) -> Option<ToePosition> {
        let SearchedProfile { case, grid, .. } = self.grounds[governing].as_ref()?;
        let lengths =
            self.grounds.iter().flatten().map(|it| it.case.length_to(it.grid.depth(step)));
        let depth = grid.depth(step);
        let length = lengths.fold(0.0, f64::max);
        Some(ToePosition { depth, level: case.profile().level_at(depth), length })
    }

    /// `governing` is the profile whose depths are given.
    pub fn sizing(&self, required: Option<usize>, governing: usize) -> Sizing {
        let position = |step: Option<usize>| self.position(step?, governing);
        let deepest = required.and_then(|from| (from..).take_while(|&it| self.works(it)).last());
        let own = |curves: &[TrialsByDepth]| {
            let works =
                |&step: &usize| self.search.verdict_by(curves, step).is_some_and(|it| it.carries());
            (curves[0].method.into(), position((0..self.search.end()).find(works)))
        };
        let taking_part =
            self.search.methods().filter(|it| it.iter().any(|curve| curve.takes_part));
        Sizing {
            required: position(required),
            deepest: position(deepest),
            fails_below: deepest.is_some_and(|step| self.verdict(step + 1).is_some()),
            by_method: taking_part.map(own).collect(),
        }
    }
}
