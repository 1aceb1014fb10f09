//! What a design has to say.

use super::cross_check::doubts;
use super::result::{Design, MethodResult, Outcome, ProfileResult};
use super::search::{JointTrials, Weakest};
use super::sizing::{Sizing, ToePosition, Trials};
use super::structure::Downdrag;
use crate::note::{Detail, Note, NoteKind, Severity};
use crate::pile::case::PileCase;
use crate::pile::ground_notes::{is_allowed_for_in_design, is_on_the_shaft, takes_friction};
use crate::soil::SoilClass;

const TOO_SHORT: NoteKind = NoteKind::warning(
    "too-short",
    "too short: its design load needs the toe at a depth of {depth}",
);
const TOO_HIGH: NoteKind = NoteKind::warning(
    "too-short-by-level",
    "too short: its design load needs the toe at a level of {level}",
);
const TOO_DEEP: NoteKind = NoteKind::warning(
    "too-deep",
    "too deep: the toe is near or in weaker ground, and works from a depth of {from} to {to}",
);
const NOT_REACHED: NoteKind = NoteKind::warning(
    "not-reached",
    "no toe carries the design load: the best found, at a depth of {depth} in {profile}, has {share} of \
     what it needs by {method}. Try a larger section, or supply more of the ground: \
     {reason}",
);
const NOT_ASSESSED: NoteKind = NoteKind::warning("not-assessed", "not assessed: {reason}");
const NO_METHOD: NoteKind = NoteKind::caution("no-method", "no method was asked for");
const DO_NOT_PASS: NoteKind = NoteKind::warning(
    "do-not-pass",
    "the toe works from a depth of {from} to {to} in {profile}; do not drive it deeper, toward \
     weaker ground",
);
const WORKING_RANGE: NoteKind = NoteKind::info(
    "working-range",
    "the toe works from a depth of {from} in {profile} down to {to}, as far as it can be checked",
);
const BY_LEVEL: NoteKind = NoteKind::caution(
    "compared-by-level",
    "the profiles are compared by level, and their ground differs by {range}; the length is that \
     where the ground is highest, unless a head level is given",
);
const NO_COMMON_LEVEL: NoteKind = NoteKind::warning(
    "no-common-level",
    "no one toe level suits the profiles, so they are compared by depth below their own ground; \
     for a level cap, name the nearby profiles and give a head level",
);
const ONLY_ONE_STEP: NoteKind = NoteKind::warning(
    "only-one-toe",
    "the toe works at a depth of {from} in {profile}, and at neither step beside it",
);
const JUDGED_WITHOUT: NoteKind =
    NoteKind::warning("judged-without-method", "the toe is judged without this method: {reason}");
const SET_ASIDE: NoteKind = NoteKind::warning(
    "profiles-set-aside",
    "{count} of {profiles} profiles cannot judge the toe, and are set aside: {names}",
);
const WHY_SET_ASIDE: NoteKind = NoteKind::info("profile-set-aside", "set aside: {reason}");
const SET_BY_SHORT_PROFILE: NoteKind = NoteKind::warning(
    "length-set-by-short-profile",
    "the toe is this deep because {profile} fails down to the last depth that it can judge, where \
     it has {share} of what is needed and {reason}; nothing shows that the load is carried there",
);
const TAKES_NO_PART: NoteKind =
    NoteKind::warning("method-takes-no-part", "takes no part in the design: {reason}");
const SKIPPED: NoteKind = NoteKind::caution("method-skipped", "skipped: {reason}");
const LEARNED_SKIPPED: NoteKind = NoteKind::info("learned-skipped", "skipped: {reason}");
const NO_RESULT: NoteKind = NoteKind::warning("no-result", "no method gives a result: {reason}");
const OVERSTRESSED: NoteKind = NoteKind::warning(
    "overstressed",
    "overstressed: {force} puts {stress} in the pile, and {allowable} is allowed",
);
const STRESS_UNCHECKED: NoteKind = NoteKind::warning(
    "stress-unchecked",
    "its stress and settlement are not checked: give the pipe's wall or its area",
);
const SETTLES_TOO_MUCH: NoteKind = NoteKind::warning(
    "settles-too-much",
    "it settles {settlement} under the design load, and {allowable} is allowed",
);
const DRAG: NoteKind = NoteKind::caution(
    "downdrag",
    "settling ground drags on it with {force}, down to a neutral plane at {depth}. That is added \
     to its stress; it also settles with the ground at that depth, which is not calculated",
);
const DRAG_WITHOUT_FRICTION: NoteKind = NoteKind::warning(
    "downdrag-without-friction",
    "the {soil} from {top} to {bottom} settles but has no friction, so its drag is left out; give \
     it a shaft friction",
);
const SURCHARGE_WITHOUT_DRAG: NoteKind = NoteKind::warning(
    "surcharge-without-downdrag",
    "no layer is marked as settling, so the surcharge brings no drag",
);
const SURCHARGE_COUNTED: NoteKind = NoteKind::warning(
    "surcharge-counted",
    "the capacity is that once the ground has consolidated under the surcharge; with a design load, \
     the surcharge would count only for drag",
);
const LOAD_FACTORED: NoteKind = NoteKind::warning(
    "working-load-factored",
    "a safety factor marks a working load, so for the code that load is multiplied by {factor}; \
     to use your own load factors, give the factored load and no safety factor",
);
const UNLIKE_THE_TESTS: NoteKind = NoteKind::warning(
    "pile-unlike-tests",
    "it is calibrated on tests of another type of pile, whose error may not carry over",
);
const UNTESTED_SOIL: NoteKind = NoteKind::warning(
    "soil-unlike-tests",
    "the tests had little of their shaft in {soil}, so they do not raise the resistance in it",
);
const SURCHARGE_DRAGS_ONLY: NoteKind = NoteKind::caution(
    "surcharge-drags-only",
    "its surcharge of {surcharge} adds to any drag, but the design does not count on it for resistance",
);
const NO_TOE_SETTLES_LESS: NoteKind = NoteKind::warning(
    "settlement-not-met",
    "it plunges, or settles more than is allowed; a toe that is called required carries the load, \
     and meets the limit on settlement only if some toe does",
);
const UNCALIBRATED: NoteKind =
    NoteKind::warning("method-uncalibrated", "no test of its site calibrates {methods}");

/// A note names this many profiles, and counts the rest.
const NAMED_PROFILES: usize = 12;

pub(super) fn no_method() -> Note {
    NO_METHOD.note()
}

pub(super) fn no_common_level(design: &Design) -> Note {
    NO_COMMON_LEVEL.note().about(&design.id)
}

/// On a design whose resistance left out the surcharge of `case`.
pub(super) fn on_surcharge(case: &PileCase) -> impl Iterator<Item = Note> + use<> {
    let counted = SURCHARGE_DRAGS_ONLY.note().with("surcharge", Detail::Pressure(case.surcharge()));
    let settles = case.profile().layers().iter().any(|layer| layer.settles());
    [counted].into_iter().chain((!settles).then(|| SURCHARGE_WITHOUT_DRAG.note()))
}

pub(super) fn load_factored(factor: f64) -> Note {
    LOAD_FACTORED.note().with("factor", Detail::Number(factor))
}

/// The notes on a pile with a design load. `at_toe` judged the toe that is shown, and `found` is
/// the step of a toe that was found.
pub(super) fn on_sizing(
    design: &Design,
    trials: &Trials,
    at_toe: &JointTrials,
    found: Option<usize>,
) -> Vec<Note> {
    let on_pile = [
        on_range(design, trials, at_toe),
        found.and_then(|step| set_by_short_profile(design, trials, step)),
        by_level(trials),
    ];
    let about_pile = |note: Note| note.about(&design.id);
    let mut notes: Vec<Note> = on_pile.into_iter().flatten().map(about_pile).collect();
    for (index, profile) in design.profiles.iter().enumerate() {
        if profile.is_set_aside {
            let reason = why_set_aside(index, profile, trials, at_toe);
            let note = reason.map(|reason| WHY_SET_ASIDE.note().with("reason", reason.clone()));
            notes.extend(note.map(|note| note.about(design.subject(profile))));
            continue;
        }
        let has_result =
            |name| profile.methods.iter().any(|it| it.method == name && it.capacity.is_ok());
        for curve in at_toe.curves_in(index).filter(|it| !it.takes_part && has_result(it.method)) {
            notes
                .push(TAKES_NO_PART.note().with("reason", curve.limit.clone()).about(curve.method));
        }
    }
    notes
}

fn why_set_aside<'a>(
    index: usize,
    profile: &'a ProfileResult,
    trials: &'a Trials,
    at_toe: &'a JointTrials,
) -> Option<&'a Note> {
    profile.case.as_ref().err().or(at_toe.limit_in(index)).or(trials.search.limit_in(index))
}

/// Where the toe works, or why it does nowhere.
fn on_range(design: &Design, trials: &Trials, at_toe: &JointTrials) -> Option<Note> {
    let Some((profile, _)) = design.governing_result() else {
        let profiles = design.profiles.iter().enumerate();
        let mut reasons = profiles.filter_map(|(at, it)| why_set_aside(at, it, trials, at_toe));
        return Some(NOT_ASSESSED.note().with("reason", reasons.next()?.clone()));
    };
    let Sizing { required: Some(from), deepest: Some(to), fails_below, .. } =
        design.sizing.as_ref()?
    else {
        let step = trials.best_step()?;
        // The search is rough where a toe plainly fails, but a toe that was found is judged exactly.
        let depth = |best: &Weakest| trials.depth_in(best.profile, step);
        let is_shown =
            |it: &Weakest| depth(it) == profile.case.as_ref().ok().map(PileCase::toe_depth);
        let best = at_toe.verdict(0).filter(is_shown).or(trials.verdict(step))?;
        let note = NOT_REACHED
            .note()
            .with("depth", Detail::Length(depth(&best)?))
            .with("profile", &design.profiles[best.profile].name)
            .with("share", share_of_need(best.margin))
            .with("method", best.method);
        return Some(note.with("reason", trials.search.limit_in(best.profile)?.clone()));
    };
    let depth = |toe: &ToePosition| Detail::Length(toe.depth);
    let fails = design.check?.utilisation > 1.0;
    let kind = match (fails, from.depth > profile.case.as_ref().ok()?.toe_depth()) {
        (true, true) => {
            return Some(match from.level.filter(|_| trials.ground_range() > 0.0) {
                Some(level) => TOO_HIGH.note().with("level", Detail::Length(level)),
                None => TOO_SHORT.note().with("depth", depth(from)),
            });
        }
        (true, false) => TOO_DEEP,
        (false, _) if from == to => ONLY_ONE_STEP,
        (false, _) if *fails_below => DO_NOT_PASS,
        (false, _) => WORKING_RANGE,
    };
    Some(kind.note().with("from", depth(from)).with("to", depth(to)).with("profile", &profile.name))
}

/// Rounded down, so that a pile that falls short never has 100%.
fn share_of_need(margin: f64) -> Detail {
    Detail::Share((100.0 * margin).floor() / 100.0)
}

fn set_by_short_profile(design: &Design, trials: &Trials, found: usize) -> Option<Note> {
    let above = trials.verdict(found.checked_sub(1)?).filter(|it| !it.carries())?;
    let profile = Some(&design.profiles[above.profile]).filter(|it| it.is_set_aside)?;
    let note = SET_BY_SHORT_PROFILE.note().with("profile", &profile.name);
    let reason = trials.search.limit_in(above.profile)?.clone();
    Some(note.with("share", share_of_need(above.margin)).with("reason", reason))
}

fn by_level(trials: &Trials) -> Option<Note> {
    let range = trials.ground_range();
    (range > 0.0).then(|| BY_LEVEL.note().with("range", Detail::Length(range)))
}

impl MethodResult {
    /// The method's notes on this case, or why it was skipped.
    pub fn notes(&self) -> Vec<Note> {
        match &self.capacity {
            Ok(capacity) => capacity.notes().to_vec(),
            Err(reason) => vec![SKIPPED.note().with("reason", reason.clone())],
        }
    }
}

impl ProfileResult {
    /// What is doubtful about the learned estimate, or why it was skipped.
    pub fn learned_notes(&self) -> Vec<Note> {
        match &self.learned {
            Some(Ok(estimate)) => {
                doubts(estimate, self.methods.iter().filter_map(MethodResult::total))
            }
            Some(Err(reason)) => vec![LEARNED_SKIPPED.note().with("reason", reason.clone())],
            None => Vec::new(),
        }
    }
}

impl Design {
    /// All that an engineer should know of this design, each note with its subject. Pass them
    /// through [`gathered`](crate::note::gathered) to have each once, worst first.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = self.notes.clone();
        let on_pile = self.on_set_aside().into_iter().chain(self.on_structure());
        notes.extend(on_pile.map(|note| note.about(&self.id)));
        notes.extend_from_slice(&self.assumptions);
        for profile in &self.profiles {
            match &profile.case {
                Ok(case) if !profile.is_set_aside => self.on_profile(profile, case, &mut notes),
                Err(reason) if self.load.is_none() => {
                    let note = WHY_SET_ASIDE.note().with("reason", reason.clone());
                    notes.push(note.about(self.subject(profile)));
                }
                Ok(_) | Err(_) => {}
            }
        }
        notes
    }

    /// Those of its notes that give a factor or a limit that was taken without being given.
    #[cfg(feature = "cli")]
    pub(crate) fn assumptions(&self) -> &[Note] {
        &self.assumptions
    }

    /// Says what the site's tests did, and which methods they missed.
    pub(super) fn note_calibration(&mut self, tested: &[PileCase]) {
        let mut missed: Vec<&str> = Vec::new();
        for result in self.profiles.iter().flat_map(|profile| &profile.methods) {
            let is_missed = result.capacity.is_ok() && result.site_factor.is_none();
            if is_missed && !missed.contains(&&*result.method) {
                missed.push(&result.method);
            }
        }
        let note = || UNCALIBRATED.note().with("methods", missed.join(", ")).about(&self.id);
        let is_unlike = |test: &PileCase| test.pile().pile_type() != self.pile.pile_type();
        if !self.site_factors.is_empty() && tested.iter().all(is_unlike) {
            self.notes.push(UNLIKE_THE_TESTS.note().about(&self.id));
        }
        let cases = || self.profiles.iter().filter_map(|profile| profile.case.as_ref().ok());
        for factor in self.site_factors.iter().filter(|factor| factor.factor() > 1.0).take(1) {
            let soils = [
                (SoilClass::Clay, "clay", factor.tested.clay),
                (SoilClass::Sand, "sand", factor.tested.sand),
            ];
            for (class, soil, is_tested) in soils {
                if !is_tested && cases().any(|case| case.shaft_share(class) > 0.0) {
                    self.notes.push(UNTESTED_SOIL.note().with("soil", soil).about(&self.id));
                }
            }
        }
        let uncalibrated = (!missed.is_empty()).then(note);
        self.notes.extend(self.site_factors.iter().flat_map(|it| it.notes()).chain(uncalibrated));
    }

    fn subject(&self, profile: &ProfileResult) -> String {
        match self.profiles.len() {
            1 => self.id.clone(),
            _ => [&self.id, " in ", &profile.name].concat(),
        }
    }

    fn on_set_aside(&self) -> Option<Note> {
        let set_aside = self.profiles.iter().filter(|profile| profile.is_set_aside);
        let mut names: Vec<&str> = set_aside.map(|profile| profile.name.as_str()).collect();
        let count = names.len();
        let has_no_toe = self.outcome == Some(Outcome::NotReached) || self.check.is_none();
        if count == 0 || (self.load.is_some() && has_no_toe) {
            return None;
        }
        if count > NAMED_PROFILES {
            names.splice(NAMED_PROFILES.., ["…"]);
        }
        let note = SET_ASIDE.note().with("count", count).with("profiles", self.profiles.len());
        Some(note.with("names", names.join(", ")))
    }

    fn on_structure(&self) -> Vec<Note> {
        let Some(load) = self.load else { return Vec::new() };
        let stress = match self.stress {
            None => Some(STRESS_UNCHECKED.note()),
            Some(check) => check.is_overstressed().then(|| {
                let note = OVERSTRESSED.note().with("force", Detail::Force(check.force));
                note.with("stress", Detail::Stress(check.stress))
                    .with("allowable", Detail::Stress(check.allowable))
            }),
        };
        let too_much = self.settlement().zip(load.allowable_settlement());
        let settles = self.outcome == Some(Outcome::SettlesTooMuch);
        let too_much = too_much.filter(|(settlement, allowable)| settles && settlement > allowable);
        let settlement = too_much.map(|(settlement, allowable)| {
            let note = SETTLES_TOO_MUCH.note().with("settlement", Detail::SmallLength(settlement));
            note.with("allowable", Detail::SmallLength(allowable))
        });
        let drag = self.downdrag().map(|Downdrag { force, neutral_plane }| {
            let note = DRAG.note().with("force", Detail::Force(force));
            note.with("depth", Detail::Length(neutral_plane))
        });
        [stress, settlement, settles.then(|| NO_TOE_SETTLES_LESS.note()), drag]
            .into_iter()
            .flatten()
            .collect()
    }

    fn on_profile(&self, profile: &ProfileResult, case: &PileCase, notes: &mut Vec<Note>) {
        let subject = self.subject(profile);
        let about = |note: Note| note.about(&subject);
        notes.extend(on_settling_ground(case).map(about));
        if let (None, Some(MethodResult { capacity: Err(reason), .. })) =
            (profile.least(), profile.methods.first())
        {
            notes.push(about(NO_RESULT.note().with("reason", reason.clone())));
            return;
        }

        let skipped = profile.methods.iter().filter(|result| result.capacity.is_err());
        let skipped = skipped.map(|result| match (&result.capacity, self.load) {
            (Err(reason), Some(_)) => {
                (&*result.method, vec![JUDGED_WITHOUT.note().with("reason", reason.clone())])
            }
            _ => (&*result.method, result.notes()),
        });
        let made: Vec<_> = skipped.chain([("learned", profile.learned_notes())]).collect();
        let kept = profile
            .methods
            .iter()
            .filter_map(|it| Some((&*it.method, it.capacity.as_ref().ok()?.notes())));

        let with_results = profile.methods.iter().filter(|result| result.capacity.is_ok());
        let with_results: Vec<&str> = with_results.map(|result| &*result.method).collect();
        let mut said: Vec<(&Note, Vec<&str>)> = Vec::new();
        for (method, own) in kept.chain(made.iter().map(|(method, own)| (*method, &own[..]))) {
            for note in own.iter().filter(|it| self.load.is_none() || !is_allowed_for_in_design(it))
            {
                match said.iter_mut().find(|(known, _)| *known == note) {
                    Some((_, methods)) => methods.push(method),
                    None => said.push((note, vec![method])),
                }
            }
        }
        notes.extend(said.into_iter().map(|(note, methods)| {
            let note = note.clone();
            if methods.iter().eq(with_results.iter()) || is_on_the_shaft(&note) {
                about(note)
            } else if note.severity() == Severity::Warning || note.is(&SKIPPED) {
                note.about(format!("{subject} ({})", methods.join(", ")))
            } else {
                // A remark on a method is said once for all piles; each row keeps its own notes.
                methods.into_iter().fold(note, Note::about)
            }
        }));
    }
}

fn on_settling_ground(case: &PileCase) -> Option<Note> {
    if case.surcharge() > 0.0 {
        return Some(SURCHARGE_COUNTED.note());
    }
    let depth = Downdrag::settling_depth(case)?;
    let mut settling = case.profile().spans(case.embedded_top(), depth);
    let layers = case.profile().layers();
    let (idle, ..) = settling.find(|&(index, ..)| !takes_friction(&layers[index]))?;
    Some(layers[idle].name_in(DRAG_WITHOUT_FRICTION.note()))
}
