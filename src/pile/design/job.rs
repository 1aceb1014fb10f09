//! One pile by every method in every profile, and how it stands to its load.

use rayon::prelude::*;

use super::candidate::{Candidate, Toe};
use super::code::{Code, Factors};
use super::curve::{ToeSteps, TrialsByDepth, choose_methods};
use super::load::DesignLoad;
use super::messages;
use super::methods::{Calibrated, MethodChoice};
use super::resistance::DesignResistance;
use super::result::{
    Design, Governing, LoadCheck, MethodResult, NotChecked, Outcome, ProfileResult,
};
use super::search::JointTrials;
use super::sizing::{SearchedProfile, Trials};
use super::structure::{Downdrag, StressCheck};
use crate::note::Note;
use crate::pile::calculator::CapacityCalculator;
use crate::pile::case::PileCase;
use crate::pile::method::PileMethod;
use crate::pile::section::Material;
use crate::pile::settlement::LoadSettlement;

pub(super) struct DesignJob<'a> {
    pub candidate: &'a Candidate,
    /// The same with its surcharge, which a design counts for drag alone.
    pub surcharged: &'a Candidate,
    pub methods: &'a MethodChoice,
    pub calibrated: Calibrated<'a>,
    pub code: Option<&'a Code>,
    /// m.
    pub step: f64,
    pub compares_by_level: bool,
    /// The share of the toe resistance that is mobilised under downdrag.
    pub toe_share: f64,
}

impl<'a> DesignJob<'a> {
    pub fn run(&self) -> Design {
        match self.candidate.load {
            None => self.capacities(),
            Some(load) if self.code.is_some() => {
                let mut design = self.design(load.for_a_code());
                let factor = load.for_a_code().load_factor();
                design.notes.extend(load.safety_factor().map(|_| messages::load_factored(factor)));
                design
            }
            Some(load) => self.design(load),
        }
    }

    /// Without a load, the least capacity governs.
    fn capacities(&self) -> Design {
        let assess = |profile: usize| {
            let case = self.candidate.profiles[profile].1.as_ref().map_err(Note::clone);
            self.assess(profile, case.and_then(|case| self.candidate.toe.place(case)), None).0
        };
        let mut design = self.with_profiles(
            (0..self.candidate.profiles.len()).into_par_iter().map(assess).collect(),
        );
        design.governing = design.least().and_then(|(least, result)| {
            let profile = design.profiles.iter().position(|it| std::ptr::eq(it, least))?;
            Some(Governing { profile, method: result.method.clone() })
        });
        design
    }

    fn with_profiles(&self, profiles: Vec<ProfileResult>) -> Design {
        let ran =
            |name: &str| profiles.iter().flat_map(|it| &it.methods).any(|it| it.method == name);
        let site_factors = self.calibrated.site_factors.iter().filter(|it| ran(&it.method));
        Design {
            id: self.candidate.id.clone(),
            pile: self.candidate.pile,
            load: None,
            site_factors: site_factors.cloned().collect(),
            profiles,
            governing: None,
            required_capacity: None,
            check: None,
            sizing: None,
            stress: None,
            outcome: None,
            not_checked: NotChecked::ALWAYS.into(),
            before_tests: None,
            assumptions: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// One profile by each of its methods and, given a load, each one's trial of the toe.
    fn assess(
        &self,
        profile: usize,
        case: Result<PileCase, Note>,
        load: Option<&DesignLoad>,
    ) -> (ProfileResult, Vec<TrialsByDepth>) {
        let (name, unplaced) = &self.candidate.profiles[profile];
        let methods = match unplaced {
            Ok(case) => self.methods.in_profile(case),
            Err(_) => self.methods.in_unusable_profile(),
        };
        let (mut results, mut curves) = (Vec::with_capacity(methods.len()), Vec::new());
        for method in methods {
            let placed = case.as_ref().map_err(Note::clone);
            let calculator = placed.and_then(|case| self.calibrated.calculator(method, case));
            let calculator = calculator.as_ref().map_err(Note::clone);
            if let Some(load) = load {
                curves.push(self.try_toe(profile, method.name(), calculator.clone(), load));
            }
            let capacity = calculator.clone().and_then(|it| it.capacity());
            let site_factor = self.calibrated.site_factor(method);
            results.push(MethodResult {
                method: method.name().into(),
                basis: site_factor.map_or(method.basis(), |it| it.basis),
                site_factor: site_factor.map(|it| it.factor()),
                tension: calculator.ok().and_then(|it| it.tension_beside(capacity.as_ref().ok())),
                capacity,
                design_capacity: curves.last().and_then(|it| it.at(0)).map(|it| it.capacity),
                required_toe_depth: None,
            });
        }
        let mut result = ProfileResult {
            name: name.into(),
            is_set_aside: case.is_err(),
            case,
            methods: results,
            learned: None,
            downdrag: None,
            settlement: None,
        };
        if let (Ok(case), Some(load)) = (&result.case, load) {
            choose_methods(&mut curves, case, self.step);
            result.is_set_aside = !curves.iter().any(|curve| curve.takes_part);
            let surcharge =
                self.surcharged.profiles[profile].1.as_ref().map_or(0.0, PileCase::surcharge);
            result.downdrag = self.downdrag(case, surcharge, load);
            let weakest = result.least().map(|least| &least.method);
            let method = self
                .methods
                .in_profile(case)
                .into_iter()
                .find(|it| weakest.is_some_and(|name| name == it.name()));
            result.settlement = method.and_then(|method| self.settlement(method, case, load));
        }
        (result, curves)
    }

    fn try_toe(
        &self,
        profile: usize,
        method: &'static str,
        calculator: Result<&CapacityCalculator, Note>,
        load: &DesignLoad,
    ) -> TrialsByDepth {
        let try_it = || {
            let factors = Factors::new(load, self.code, method)?;
            Ok(TrialsByDepth::at_toe(
                profile,
                method,
                &DesignResistance::new(calculator?, load, factors),
            ))
        };
        try_it().unwrap_or_else(|reason| TrialsByDepth::declined(profile, method, reason))
    }

    /// One profile with the toe that was given, or else at the step that was `found`.
    fn assess_toe(
        &self,
        profile: usize,
        trials: &Trials,
        found: Option<usize>,
        load: &DesignLoad,
    ) -> (ProfileResult, Vec<TrialsByDepth>) {
        let at = |step: Option<usize>| trials.case_at(profile, step?);
        let (mut result, curves) = match (&self.candidate.profiles[profile].1, self.candidate.toe) {
            (Err(reason), _) => self.assess(profile, Err(reason.clone()), None),
            (Ok(case), Toe::Depth(_) | Toe::Level(_)) => {
                self.assess(profile, self.candidate.toe.place(case), Some(load))
            }
            (Ok(_), Toe::ToBeFound) => match at(found) {
                Some(case) => self.assess(profile, Ok(case), Some(load)),
                None => {
                    let limit = || {
                        trials.search.limit_in(profile).cloned().unwrap_or_else(messages::no_method)
                    };
                    let own = at(trials.own_step(profile)).ok_or_else(limit);
                    let result =
                        ProfileResult { is_set_aside: true, ..self.assess(profile, own, None).0 };
                    (result, Vec::new())
                }
            },
        };
        for row in &mut result.methods {
            row.required_toe_depth = trials.required_by(profile, &row.method);
        }
        (result, curves)
    }

    fn design(&self, load: DesignLoad) -> Design {
        let (trials, gave_up_levels) = self.search(&load);
        let required = self.required_step(&trials, &load);
        let to_be_found = self.candidate.toe == Toe::ToBeFound;
        let found = required.or_else(|| trials.best_step());
        let profiles = (0..self.candidate.profiles.len()).into_par_iter();
        let (profiles, curves) =
            profiles.map(|it| self.assess_toe(it, &trials, found, &load)).unzip();
        let (mut design, at_toe) =
            (self.with_profiles(profiles), JointTrials::new(curves, self.code));

        let verdict = at_toe.verdict(0);
        let drag = design.downdrag().map_or(0.0, |drag| drag.force);
        let reference = verdict.or_else(|| trials.verdict(required?)).map_or(0, |it| it.profile);
        design.load = Some(load);
        design.sizing = Some(trials.sizing(required, reference));
        design.stress = StressCheck::new(&design.pile, &load, drag);
        design.governing =
            verdict.map(|it| Governing { profile: it.profile, method: it.method.into() });
        design.check = verdict.map(|it| LoadCheck {
            utilisation: (1.0 / it.margin).min(f64::MAX),
            direction: it.direction,
            design_capacity: it.capacity,
        });
        design.required_capacity = match (self.code, load.own_factor()) {
            (None, Some(factor)) => Some(load.load() / factor),
            _ => verdict.map(|it| it.capacity / it.compression),
        }
        .filter(|&capacity| capacity > 0.0 && capacity.is_finite());
        design.not_checked.extend(also_unchecked(&design, &load));
        design.outcome = Some(outcome(&design, &load, trials.search.end() > 0 && to_be_found));
        design.notes =
            messages::on_sizing(&design, &trials, &at_toe, required.filter(|_| to_be_found));
        if let Some(case) = self.surcharged.surcharged_case() {
            design.notes.extend(messages::on_surcharge(case).map(|note| note.about(&design.id)));
        }
        design.notes.extend(gave_up_levels.then(|| messages::no_common_level(&design)));
        design.assumptions.extend(self.code.zip(verdict).map(|(code, it)| code.note(it.profiles)));
        if design.stress.is_some() {
            design.assumptions.extend(StressCheck::sources(&design.pile, &load));
        }
        design
    }

    /// Profiles are compared by level where that is what was given, or where all have one. But if
    /// no level works for a pile whose head follows the ground, and a depth does, that is taken and
    /// the flag is set.
    fn search(&self, load: &DesignLoad) -> (Trials<'a>, bool) {
        let search =
            |by_level| Trials::new(self.grounds(by_level), load, self.code, self.calibrated);
        let cases = || self.candidate.profiles.iter().filter_map(|(_, case)| case.as_ref().ok());
        let has_levels = || cases().all(|case| case.profile().ground_level().is_some());
        match self.candidate.toe {
            Toe::Level(_) => return (search(true), false),
            Toe::ToBeFound if self.compares_by_level && has_levels() => {}
            Toe::ToBeFound | Toe::Depth(_) => return (search(false), false),
        }
        let by_level = search(true);
        let follows_ground =
            cases().zip(cases().skip(1)).all(|(a, b)| a.head_depth() == b.head_depth());
        let is_stuck = by_level.working_steps().next().is_none() && by_level.ground_range() > 0.0;
        let by_depth = (is_stuck && follows_ground).then(|| search(false));
        match by_depth.filter(|trials| trials.working_steps().next().is_some()) {
            Some(by_depth) => (by_depth, true),
            None => (by_level, false),
        }
    }

    fn grounds(&self, by_level: bool) -> Vec<Option<SearchedProfile<'a>>> {
        let cases = || self.candidate.profiles.iter().map(|(_, case)| case.as_ref().ok());
        let levels = || cases().flatten().map(|case| case.profile().ground_level());
        let highest = levels().flatten().fold(f64::MIN, f64::max);
        let ground = |case: Option<&'a PileCase>| {
            let drop = if by_level { highest - case?.profile().ground_level()? } else { 0.0 };
            let grid = ToeSteps { size: self.step, drop };
            Some(SearchedProfile { case: case?, grid, methods: self.methods.in_profile(case?) })
        };
        cases().map(ground).collect()
    }

    /// The shallowest step that carries the loads, within the allowable settlement if any does.
    fn required_step(&self, trials: &Trials, load: &DesignLoad) -> Option<usize> {
        let within = |allowable: f64| {
            trials.working_steps().find(|&step| {
                let mut cases = (0..trials.grounds.len()).filter_map(|it| trials.case_at(it, step));
                cases.all(|case| {
                    !exceeds(self.settlement_by_weakest(&case, load), &case, load, allowable)
                })
            })
        };
        load.allowable_settlement().and_then(within).or_else(|| trials.working_steps().next())
    }

    /// Ground that is denied its friction for support still drags.
    fn downdrag(&self, case: &PileCase, surcharge: f64, load: &DesignLoad) -> Option<Downdrag> {
        Downdrag::settling_depth(case)?;
        let case = case.clone().with_no_friction_depth(0.0).ok()?.with_surcharge(surcharge).ok()?;
        // Of soil that may be drained or undrained, the stronger reading drags more.
        let readings = case.profile().readings().iter().map(|(_, read)| case.in_profile(read));
        let cases: Vec<PileCase> = readings.chain([case.clone()]).collect();
        let by = |method, case| {
            let calculator = self.calibrated.springs(method, case).ok()?;
            Downdrag::new(&calculator, load.load() / load.load_factor(), self.toe_share)
        };
        let methods = self.methods.in_profile(&case);
        let drags =
            cases.iter().flat_map(|case| methods.iter().filter_map(move |&it| by(it, case)));
        drags.max_by(|a, b| a.force.total_cmp(&b.force))
    }

    fn settlement_by_weakest(&self, case: &PileCase, load: &DesignLoad) -> Option<f64> {
        let with_total = |method| {
            Some((
                self.calibrated.calculator(method, case).ok()?.total_at(case.toe_depth())?,
                method,
            ))
        };
        let totals = self.methods.in_profile(case).into_iter().filter_map(with_total);
        self.settlement(totals.min_by(|a, b| a.0.total_cmp(&b.0))?.1, case, load)
    }

    /// `None` if there is no load in compression, or the method does not carry it at all.
    fn settlement(
        &self,
        method: &dyn PileMethod,
        case: &PileCase,
        load: &DesignLoad,
    ) -> Option<f64> {
        let load = Some(load.load()).filter(|&load| load > 0.0)?;
        LoadSettlement::new(&self.calibrated.springs(method, case).ok()?).ok()?.settlement_at(load)
    }
}

fn also_unchecked(design: &Design, load: &DesignLoad) -> impl Iterator<Item = NotChecked> + use<> {
    let is_concrete = design.pile.material() == Material::Concrete;
    let has_no_settlement = design.pile.material_area().is_none();
    [
        design.stress.is_none().then_some(NotChecked::Stress),
        (is_concrete && load.tension() > 0.0).then_some(NotChecked::Reinforcement),
        (load.allowable_settlement().is_some() && has_no_settlement)
            .then_some(NotChecked::Settlement),
    ]
    .into_iter()
    .flatten()
}

/// `was_searched` says that the toe was to be found, and that some toe could be judged.
fn outcome(design: &Design, load: &DesignLoad, was_searched: bool) -> Outcome {
    if design.stress.is_some_and(|stress| stress.is_overstressed()) {
        return Outcome::Overstressed;
    }
    let Some(check) = design.check else {
        return if was_searched { Outcome::NotReached } else { Outcome::NotAssessed };
    };
    if check.utilisation > 1.0 {
        let required = design.sizing.as_ref().and_then(|sizing| sizing.toe_depth());
        let given = design.governing_result().and_then(|(profile, _)| profile.case.as_ref().ok());
        return match required.zip(given) {
            None => Outcome::NotReached,
            Some((required, given)) if required > given.toe_depth() => Outcome::TooShort,
            Some(_) => Outcome::TooDeep,
        };
    }
    let allowable = load.allowable_settlement().unwrap_or(f64::INFINITY);
    let settles = |it: &ProfileResult| {
        it.case.as_ref().is_ok_and(|case| exceeds(it.settlement, case, load, allowable))
    };
    if design.judged().any(settles) {
        Outcome::SettlesTooMuch
    } else if design.profiles.iter().any(|profile| profile.is_set_aside) {
        Outcome::NotCheckedInEveryProfile
    } else {
        Outcome::Carried
    }
}

/// A pile that is pushed and whose stiffness is known has no settlement only if it plunges.
fn exceeds(settlement: Option<f64>, case: &PileCase, load: &DesignLoad, allowable: f64) -> bool {
    let plunges = load.load() > 0.0 && case.pile().material_area().is_some();
    settlement.map_or(plunges, |settlement| settlement > allowable)
}
