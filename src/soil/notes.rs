//! What an engineer should know of a profile.

use super::layer::DEPTH_TOLERANCE;
use super::profile::Profile;
use super::{Layer, Origin, Property, Rule};
use crate::note::{Detail, Note, NoteKind};

const UNCERTAIN_DRAINAGE: NoteKind = NoteKind::caution(
    "uncertain-drainage",
    "the {soil} at {top} to {bottom} may be drained or undrained; it is assessed both \
     ways and the worse governs, unless you state its drainage",
);
const SEVERAL_UNCERTAIN: NoteKind = NoteKind::caution(
    "uncertain-drainage",
    "{count} layers, from the {soil} at {top} to {bottom} down, may be drained or undrained; they \
     are assessed both ways and the worse governs, unless you state their drainage",
);
const ABOVE_DESCRIPTION: NoteKind = NoteKind::warning(
    "test-above-description",
    "the test in the {soil} at {top} to {bottom} conflicts with its description as {term}; \
     the weaker is used",
);
const SU_ABOVE_DESCRIPTION: NoteKind = NoteKind::warning(
    "su-above-description",
    "the su given for the {soil} at {top} to {bottom} is far above its description as {term}, and \
     is used as given; check it",
);
const CONE_BELOW_OVERBURDEN: NoteKind = NoteKind::warning(
    "qc-below-overburden",
    "qc in the {soil} at {top} to {bottom} hardly exceeds the weight of the ground above, so it \
     gives almost no strength; check qc and its unit",
);
const WATER_BELOW_LOG: NoteKind = NoteKind::warning(
    "water-below-log",
    "the water table at a depth of {water} is below the log, which ends at {end}, so the ground \
     is dry and stronger; was a level meant?",
);

impl Profile {
    /// What an engineer should know of this ground: doubts about its drainage, evidence that
    /// conflicts, and the [`water_note`](Self::water_note).
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::from_iter(self.water_note());
        notes.extend(self.cone().iter().flat_map(|cone| cone.notes()));
        let is_same = |a: &Layer, b: &Layer| a.continues(b) && a.description == b.description;
        for layer in self.layers().chunk_by(is_same).map(|stratum| &stratum[0]) {
            let is_limited = |property| {
                layer
                    .get(property)
                    .is_some_and(|it| it.origin == Origin::Derived(Rule::Description))
            };
            let term = layer.description.as_ref().and_then(|description| description.term());
            if let Some(term) = term.filter(|_| {
                [Property::N60, Property::Su, Property::Phi].into_iter().any(is_limited)
            }) {
                notes.push(layer.name_in(ABOVE_DESCRIPTION.note()).with("term", term));
            }
            let given = layer.given(Property::Su).zip(layer.description.as_ref());
            if let Some(term) =
                term.filter(|_| given.is_some_and(|(su, words)| words.is_far_below(su)))
            {
                notes.push(layer.name_in(SU_ABOVE_DESCRIPTION.note()).with("term", term));
            }
            if layer.has_no_net_cone_resistance() {
                notes.push(layer.name_in(CONE_BELOW_OVERBURDEN.note()));
            }
        }
        let mut uncertain = self.layers().iter().filter(|layer| layer.has_uncertain_drainage());
        if let Some(first) = uncertain.next() {
            notes.push(first.name_in(match uncertain.count() {
                0 => UNCERTAIN_DRAINAGE.note(),
                more => SEVERAL_UNCERTAIN.note().with("count", 1 + more),
            }));
        }
        notes
    }

    /// A warning if the water table lies below the log, as when a level is given for a depth.
    pub fn water_note(&self) -> Option<Note> {
        let water = self.water()?.depth();
        let note = || WATER_BELOW_LOG.note().with("water", Detail::Length(water));
        (water > self.depth() + DEPTH_TOLERANCE)
            .then(|| note().with("end", Detail::Length(self.depth())))
    }
}
