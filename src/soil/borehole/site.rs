//! The profiles of a site, whose holes inform each other.

use rayon::prelude::*;

use super::borrowing::SiteTests;
use super::layering::TestedBed;
use super::records::{Borehole, Sample};
use super::{spt, strata};
use crate::note::{Detail, Note, NoteKind};
use crate::soil::Profile;

/// A test may start at the logged bottom of the hole, and so end this far below it, m.
const BELOW_THE_LOG: f64 = 0.5;

/// Depths along a hole that leans further from the vertical are over 1.5% too long, degrees.
const GREATEST_LEAN: f64 = 10.0;

const NO_GEOLOGY: NoteKind =
    NoteKind::caution("no-geology", "cannot be used: it has no geology with depths");
const NO_TESTS: NoteKind =
    NoteKind::caution("no-tests", "cannot be used: it has no readable SPT or strength test");
const INCLINED: NoteKind = NoteKind::warning(
    "inclined-hole",
    "cannot be used: it is inclined at {angle} to the horizontal, so its depths are not vertical",
);
const IMPOSSIBLE: NoteKind = NoteKind::warning("impossible-log", "cannot be used: {cause}");
const INCLINATION_OF_ZERO: NoteKind = NoteKind::warning(
    "inclination-of-zero",
    "an inclination of 0° means a horizontal hole, but is often written for a vertical one, as \
     this is taken to be",
);
const TEST_BELOW_LOG: NoteKind = NoteKind::warning(
    "test-below-log",
    "the {test} at {depth} is below the logged strata and is not used",
);

/// What one borehole gives.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct InterpretedHole {
    /// The profile, as yet without a water table, or why the hole gives none.
    pub profile: Result<Profile, Note>,
    /// Every repair and assumption behind the profile.
    pub notes: Vec<Note>,
}

/// The profile of each hole of one site, in their order.
///
/// Each test has a layer of its own. A stratum without a test takes a cautious value, marked as
/// assumed, from the same soil nearby or from the same unit in the other holes.
pub fn interpret(holes: &[Borehole]) -> Vec<InterpretedHole> {
    let mut notes = vec![Vec::new(); holes.len()];
    let tested = holes.par_iter().zip(&mut notes).map(|(hole, notes)| tested_beds(hole, notes));
    let tested: Vec<_> = tested.collect();
    let site = SiteTests::of(tested.iter().map(|beds| beds.as_deref().unwrap_or_default()));
    let hole = |(index, mut notes): (usize, Vec<Note>)| {
        let profile = tested[index].as_ref().map_err(Note::clone).and_then(|beds| {
            let mut layers = Vec::new();
            for bed in beds {
                let cut = bed.layers(&mut notes);
                layers.extend(cut.is_empty().then(|| site.lend_to(bed, (index, beds), &mut notes)));
                layers.extend(cut);
            }
            let profile = Profile::with_levels(layers, None, holes[index].ground_level);
            profile.map_err(|fault| IMPOSSIBLE.note().with("cause", fault.to_string()))
        });
        if profile.is_err() {
            // What was repaired in a hole that is not used would only bury the reason.
            notes.clear();
        }
        InterpretedHole { profile, notes }
    };
    notes.into_par_iter().enumerate().map(hole).collect()
}

fn tested_beds<'a>(hole: &'a Borehole, notes: &mut Vec<Note>) -> Result<Vec<TestedBed<'a>>, Note> {
    let leans = |angle: &&f64| **angle != 0.0 && (angle.abs() - 90.0).abs() > GREATEST_LEAN;
    if let Some(&angle) = hole.inclinations.iter().find(leans) {
        return Err(INCLINED.note().with("angle", Detail::Angle(angle)));
    }
    notes.extend(hole.inclinations.contains(&0.0).then(|| INCLINATION_OF_ZERO.note()));
    let counts = spt::counts(&hole.spts, notes);
    if counts.is_empty() && hole.strengths.is_empty() {
        return Err(NO_TESTS.note());
    }
    let untested = |bed| TestedBed { bed, counts: vec![], strengths: vec![], unit_weights: vec![] };
    let mut beds: Vec<_> = strata::beds(&hole.strata, notes).into_iter().map(untested).collect();
    let bottoms: Vec<f64> = beds.iter().map(|tested| tested.bed.layer.bottom).collect();
    let end = *bottoms.last().ok_or_else(|| NO_GEOLOGY.note())?;

    let mut bed_of = |test: &str, depth: f64| {
        if depth < end + BELOW_THE_LOG {
            return Some(bottoms[..bottoms.len() - 1].partition_point(|it| *it <= depth + 1e-9));
        }
        notes.push(TEST_BELOW_LOG.note().with("test", test).with("depth", Detail::Length(depth)));
        None
    };
    for count in counts {
        if let Some(at) = bed_of("SPT", count.depth) {
            beds[at].counts.push(count);
        }
    }
    for sample in by_depth(&hole.strengths) {
        if let Some(at) = bed_of("strength test", sample.depth) {
            beds[at].strengths.push(sample);
        }
    }
    for &sample in &hole.unit_weights {
        if let Some(at) = bed_of("density test", sample.depth) {
            beds[at].unit_weights.push(sample);
        }
    }
    Ok(beds)
}

fn by_depth(samples: &[Sample]) -> Vec<Sample> {
    let mut samples = samples.to_vec();
    samples.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    samples
}
