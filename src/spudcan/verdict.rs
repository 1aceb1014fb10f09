//! From the methods' outcomes on every seabed to one verdict that errs on the safe side.

use std::borrow::Cow;

use super::assessment::{Assessment, Verdict, no_method};
use super::case::Spudcan;
use super::cautions;
use super::curve::FallGrade;
use super::ground::Ground;
use super::methods::{NO_DENSITY, NO_SAND_ON_CLAY};
use super::outcome::{Finding, MethodOutcome, share_of};
use super::seabeds::Seabed;
use crate::note::{Detail, Note, NoteKind, gathered};

const NO_PRELOAD: NoteKind =
    NoteKind::caution("no-preload", "there is no preload to compare the peaks with");
const NO_HAZARD: NoteKind =
    NoteKind::info("no-hazard", "the preload is reached, and no method finds a drop or a run");
const CLEAR_PEAK: NoteKind =
    NoteKind::info("clear-peak", "the lowest peak, by {method}, is {ratio} times the preload");
const NOT_REACHED: NoteKind = NoteKind::warning(
    "preload-not-reached",
    "the profile is too shallow: its known strengths end at {end}, and not every method reaches \
     the preload by then",
);
const TOO_LITTLE_COVER: NoteKind = NoteKind::warning(
    "too-little-cover",
    "the profile is too shallow: its known strengths end at {end}, and the soil must be known to \
     {needed}",
);
const CURVES_STOP: NoteKind =
    NoteKind::warning("curves-stop", "{reason}, so the curves stop above it");
const UNCHECKED_SAND: NoteKind = NoteKind::warning(
    "unchecked-sand",
    "the leg may pass through the sand, and Hu's check needs its relative density",
);
const SHORT_LEG: NoteKind = NoteKind::warning(
    "short-leg",
    "the reserve of leg at the greatest penetration is {reserve}; safe needs {least}",
);
const LEG_TOO_SHORT: NoteKind =
    NoteKind::warning("leg-too-short", "at the greatest penetration the leg is {lack} too short");

/// A safe verdict needs known ground this many diameters below the final penetration...
const COVER: f64 = 1.0;
/// ...or this many, where a layer of unknown strength is known to lie there.
const COVER_ABOVE_UNKNOWN: f64 = 2.0;
/// However little the leg sinks, it may punch into weak ground this many diameters down.
const LEAST_KNOWN_DEPTH: f64 = 2.0;
/// The customary least reserve of leg, m.
const LEAST_RESERVE: f64 = 1.5;

/// What the methods made of one seabed.
pub(super) struct Evidence<'a> {
    pub(super) seabed: &'a Seabed,
    pub(super) outcomes: Vec<MethodOutcome>,
    pub(super) declined: Vec<(Cow<'static, str>, Note)>,
    pub(super) notes: Vec<Note>,
}

/// The worst seabed governs. `evidence` must not be empty.
pub(super) fn judge(evidence: Vec<Evidence>, spudcan: &Spudcan, margin: f64) -> Assessment {
    let judged: Vec<_> = evidence.iter().map(|it| it.verdict(spudcan, margin)).collect();
    let rank = |index: &usize| {
        let worst = evidence[*index].worst().map(|(_, it)| (it.finding, it.gravity_of_seabed()));
        (judged[*index].0, worst)
    };
    let order = |a: &usize, b: &usize| rank(a).partial_cmp(&rank(b)).unwrap_or(a.cmp(b));
    let worst = (0..evidence.len()).rev().max_by(order).unwrap_or(0);
    let (verdict, reason) = judged[worst].clone();
    // A seabed that cannot be judged, beside one that can, leaves the leg in doubt.
    let is_judged = judged.iter().any(|(verdict, _)| *verdict != Verdict::NotAssessed);
    let verdict =
        if verdict == Verdict::NotAssessed && is_judged { Verdict::Marginal } else { verdict };
    let name = &evidence[worst].seabed.name;
    let is_named = !name.is_empty() && verdict != Verdict::Safe && spudcan.preload().is_some();
    let mut assessment =
        Assessment::new(verdict, if is_named { reason.about(name) } else { reason });

    let before: usize = evidence[..worst].iter().map(|it| it.outcomes.len()).sum();
    assessment.governing = spudcan.preload().and(evidence[worst].worst()).map(|it| before + it.0);
    assessment.safe_pressure = spudcan.preload().map(|preload| margin * preload / spudcan.area());
    let penetrations = evidence.iter().flat_map(|it| &it.outcomes).filter_map(|it| it.penetration);
    let greatest = evidence.iter().try_fold(f64::MIN, |most, it| Some(most.max(it.deepest()?)));
    assessment.penetration_range = (penetrations.reduce(f64::min), greatest);
    check_leg_length(&mut assessment, spudcan);
    for it in &evidence {
        it.add_cautions(&mut assessment, spudcan);
    }
    assessment.notes.extend(cautions::of_preload(spudcan));
    gather(&mut assessment, evidence);
    assessment
}

fn check_leg_length(assessment: &mut Assessment, spudcan: &Spudcan) {
    let Some((reach, deepest)) = spudcan.reach().zip(assessment.penetration_range.1) else {
        return;
    };
    let reserve = reach.reserve(spudcan.tip_depth(deepest));
    assessment.leg_reserve = Some(reserve);
    if reserve < LEAST_RESERVE {
        let note = if reserve < 0.0 {
            LEG_TOO_SHORT.note().with("lack", Detail::Length(-reserve))
        } else {
            let note = SHORT_LEG.note().with("reserve", Detail::Length(reserve));
            note.with("least", Detail::Length(LEAST_RESERVE))
        };
        assessment.notes.push(note.clone());
        assessment.doubt(note);
    }
}

/// Moves in the outcomes, and keeps one of each kind of note: the seabeds mostly say the same.
fn gather(assessment: &mut Assessment, evidence: Vec<Evidence>) {
    for mut evidence in evidence {
        if let Some((worst, _)) = evidence.worst() {
            evidence.outcomes[worst].governs_seabed = true;
        }
        let Evidence { outcomes, declined, notes, .. } = evidence;
        assessment.outcomes.extend(outcomes);
        assessment.notes.extend(notes);
        for (method, why) in declined {
            match assessment.declined.iter_mut().find(|(known, _)| *known == method) {
                // Another seabed may have the sand, and so the reason that the user can act on.
                Some((_, known)) if known.is(&NO_SAND_ON_CLAY) => *known = why,
                Some(_) => {}
                None => assessment.declined.push((method, why)),
            }
        }
    }
    let outcomes = &assessment.outcomes;
    assessment.declined.retain(|(method, _)| outcomes.iter().all(|it| it.method != *method));
    for note in gathered(std::mem::take(&mut assessment.notes)) {
        if !assessment.notes.iter().any(|known| known.is(note.kind())) {
            assessment.notes.push(note);
        }
    }
}

impl Evidence<'_> {
    /// The worst outcome, with its position. A method that stops early has not failed to reach the
    /// preload.
    fn worst(&self) -> Option<(usize, &MethodOutcome)> {
        let counts =
            |it: &MethodOutcome| it.finding != Some(Finding::NotReached) || self.is_whole(it);
        let outcomes = self.outcomes.iter().enumerate().filter(|(_, it)| counts(it));
        outcomes.max_by(|(_, a), (_, b)| {
            a.finding.cmp(&b.finding).then(a.gravity().total_cmp(&b.gravity()))
        })
    }

    /// Whether a curve goes through all the known ground.
    fn is_whole(&self, outcome: &MethodOutcome) -> bool {
        self.seabed.ground.as_ref().is_some_and(|it| outcome.curve_depth >= it.depth() - 1e-6)
    }

    /// The greatest penetration, unless by some method the leg passes through all the known ground.
    fn deepest(&self) -> Option<f64> {
        let passes = self.outcomes.iter().any(|it| it.penetration.is_none() && self.is_whole(it));
        self.outcomes.iter().filter_map(|it| it.penetration).reduce(f64::max).filter(|_| !passes)
    }

    fn verdict(&self, spudcan: &Spudcan, margin: f64) -> (Verdict, Note) {
        let (Some(ground), Some((_, worst))) = (&self.seabed.ground, self.worst()) else {
            let why = self.seabed.unknown.as_ref().or(self.declined.last().map(|(_, why)| why));
            return (Verdict::NotAssessed, no_method(why.cloned().map_or("".into(), Detail::from)));
        };
        let Some(preload) = spudcan.preload() else {
            return (Verdict::NotAssessed, NO_PRELOAD.note());
        };
        let (hazard, shallowness) =
            (worst.hazard(preload, margin), self.shallowness(ground, spudcan));
        let is_reached = self.outcomes.iter().any(|outcome| outcome.penetration.is_some());
        match (hazard, shallowness) {
            (Some(hazard), _) if worst.finding == Some(Finding::PunchThrough) => {
                (Verdict::PunchThrough, hazard)
            }
            (_, Some(shallowness)) if !is_reached => (Verdict::NotAssessed, shallowness),
            (Some(doubt), _) | (None, Some(doubt)) => (Verdict::Marginal, doubt),
            (None, None) if self.has_unchecked_sand(margin * preload) => {
                (Verdict::Marginal, UNCHECKED_SAND.note())
            }
            (None, None) => (Verdict::Safe, self.assurance(preload)),
        }
    }

    fn assurance(&self, preload: f64) -> Note {
        let peaks = self.outcomes.iter().filter_map(|it| Some((it, it.peak?)));
        let drops = peaks.filter(|(_, peak)| peak.grade == FallGrade::Drop);
        match drops.min_by(|(_, a), (_, b)| a.load.total_cmp(&b.load)) {
            Some((outcome, peak)) => {
                let note = CLEAR_PEAK.note().with("method", Detail::Text(outcome.method.clone()));
                note.with("ratio", share_of(preload, peak.load))
            }
            None => NO_HAZARD.note(),
        }
    }

    /// Says so if the known ground does not reach well below where the leg stops.
    fn shallowness(&self, ground: &Ground, spudcan: &Spudcan) -> Option<Note> {
        spudcan.preload()?;
        let cover = if self.seabed.unknown.is_some() { COVER_ABOVE_UNKNOWN } else { COVER };
        let needed = |depth: f64| {
            (depth + cover * spudcan.diameter()).max(LEAST_KNOWN_DEPTH * spudcan.diameter())
        };
        let note = match self.deepest().map(needed) {
            Some(needed) if needed <= ground.depth() => return None,
            Some(needed) => TOO_LITTLE_COVER.note().with("needed", Detail::Length(needed)),
            None => NOT_REACHED.note(),
        };
        Some(note.with("end", Detail::Length(ground.depth())))
    }

    /// Hu's method can find a drop that the code methods miss, so leaving out its input must not
    /// earn a safe verdict for a leg that may pass through the sand.
    fn has_unchecked_sand(&self, safe_load: f64) -> bool {
        let may_pass = |it: &MethodOutcome| it.peak.is_some_and(|peak| peak.load < safe_load);
        self.declined.iter().any(|(_, why)| why.is(&NO_DENSITY))
            && self.outcomes.iter().any(may_pass)
    }

    fn add_cautions(&self, assessment: &mut Assessment, spudcan: &Spudcan) {
        let Some(ground) = &self.seabed.ground else { return };
        assessment.notes.extend(self.shallowness(ground, spudcan));
        let stop = |why: &Note| CURVES_STOP.note().with("reason", why.clone());
        assessment.notes.extend(self.seabed.unknown.as_ref().map(stop));
        let Some(profile) = &self.seabed.profile else { return };
        let reach = self.deepest().map(|depth| depth.max(0.0) + COVER * spudcan.diameter());
        let reach = reach.unwrap_or(ground.depth());
        let felt = &profile.layers()[..=profile.index_at(reach)];
        let cone = self.seabed.sounding.as_ref().and_then(|(source, _)| source.cone());
        assessment.notes.extend(cone.into_iter().flat_map(|cone| cone.seabed_notes()));
        let gap = cone.and_then(|cone| cautions::gap_in_reach(cone.gaps(), reach));
        // The sounding's own notes speak of its gaps.
        gap.into_iter().for_each(|gap| assessment.doubt(gap));
        for doubt in cautions::doubts(felt) {
            assessment.notes.push(doubt.clone());
            assessment.doubt(doubt);
        }
        assessment.notes.extend(cautions::of_soil(profile, felt));
    }
}
