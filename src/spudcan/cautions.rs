//! What an engineer should know of the inputs, within the ground that a leg feels.

use super::case::Spudcan;
use crate::note::{Detail, Note, NoteKind};
use crate::soil::cone::Gap;
use crate::soil::{Layer, Origin, Profile, Property, Rule, Soil, SoilClass};

const CARBONATE: NoteKind = NoteKind::warning(
    "carbonate",
    "the {soil} from {top} to {bottom} is carbonate; it may crush or soften, and bear far less than \
     these methods give",
);
const CEMENTED: NoteKind = NoteKind::warning(
    "cemented",
    "the {soil} from {top} to {bottom} is cemented; it may break suddenly, which no method here \
     allows for",
);
const GAP: NoteKind = NoteKind::warning(
    "gap-in-reach",
    "the sounding has no readings from {top} to {bottom}, within the ground that the leg feels",
);
const ASSUMED_SU: NoteKind = NoteKind::warning(
    "su-assumed",
    "the {soil} from {top} to {bottom} may not drain, and has no su; that of a normally \
     consolidated soil was assumed",
);
const UNTESTED: NoteKind = NoteKind::caution(
    "strength-not-given",
    "the strength of the {soil} from {top} to {bottom} was not given, but derived or assumed",
);
const UNWEIGHED: NoteKind = NoteKind::caution(
    "weight-not-given",
    "the unit weight of the {soil} from {top} to {bottom} was estimated",
);
const WATER_IGNORED: NoteKind = NoteKind::caution(
    "water-table-ignored",
    "the water table is ignored: a seabed is under water throughout",
);
const LIGHT_PRELOAD: NoteKind =
    NoteKind::warning("light-preload", "the preload bears only {pressure}; check its unit");

/// A longer gap in a sounding could hide a bed that matters, m.
const LONGEST_SAFE_GAP: f64 = 0.5;
/// Real preloads bear far harder than this, kPa.
const LIGHTEST_PRELOAD: f64 = 10.0;

/// Soil that the methods do not cover or whose strength is a guess, on which no leg is safe.
pub(super) fn doubts(felt: &[Layer]) -> impl Iterator<Item = Note> {
    let is_brittle = |layer: &Layer| layer.is_cemented() || layer.class() == SoilClass::Rock;
    // Rock that goes on down is a base, and no crust.
    let above_soil =
        &felt[..felt.iter().rposition(|it| it.class() != SoilClass::Rock).map_or(0, |it| it + 1)];
    [
        first(felt, &CARBONATE, crushes),
        first(above_soil, &CEMENTED, is_brittle),
        first(felt, &ASSUMED_SU, has_assumed_su),
    ]
    .into_iter()
    .flatten()
}

fn crushes(layer: &Layer) -> bool {
    layer.is_carbonate() && (layer.class() == SoilClass::Sand || layer.soil() == Soil::Silt)
}

fn has_assumed_su(layer: &Layer) -> bool {
    let origin = layer.get(Property::Su).map(|su| su.origin);
    origin == Some(Origin::Derived(Rule::NormallyConsolidated))
}

/// No leg is safe on ground that was not tested.
pub(super) fn gap_in_reach(gaps: &[Gap], reach: f64) -> Option<Note> {
    let gap = gaps.iter().find(|gap| gap.top < reach && gap.thickness() > LONGEST_SAFE_GAP)?;
    Some(GAP.note().with("top", Detail::Length(gap.top)).with("bottom", Detail::Length(gap.bottom)))
}

pub(super) fn of_soil(profile: &Profile, felt: &[Layer]) -> impl Iterator<Item = Note> {
    let is_untested = |layer: &Layer| {
        let strength = if layer.class() == SoilClass::Sand { Property::Phi } else { Property::Su };
        layer.qc().is_none() && layer.get(strength).is_some_and(|it| it.origin != Origin::Measured)
    };
    let is_unweighed = |layer: &Layer| {
        [Property::UnitWeight, Property::BuoyantUnitWeight]
            .iter()
            .all(|&it| layer.given(it).is_none())
    };
    let is_dry = profile.water().is_some_and(|water| water.depth() > 0.0);
    [
        first(felt, &CARBONATE, |it| it.is_carbonate() && !crushes(it)),
        first(felt, &UNTESTED, |it| is_untested(it) && !has_assumed_su(it)),
        first(felt, &UNWEIGHED, is_unweighed),
        is_dry.then(|| WATER_IGNORED.note()),
    ]
    .into_iter()
    .flatten()
}

pub(super) fn of_preload(spudcan: &Spudcan) -> Option<Note> {
    let pressure = spudcan.preload()? / spudcan.area();
    (pressure < LIGHTEST_PRELOAD)
        .then(|| LIGHT_PRELOAD.note().with("pressure", Detail::Pressure(pressure)))
}

fn first(layers: &[Layer], kind: &NoteKind, is: impl Fn(&Layer) -> bool) -> Option<Note> {
    layers.iter().find(|layer| is(layer)).map(|layer| layer.name_in(kind.note()))
}
