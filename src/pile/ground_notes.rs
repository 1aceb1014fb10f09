//! Notes on the ground around the toe and along the shaft, common to the methods.

use super::case::PileCase;
use super::segment::{Segment, SoilPoint, friction_class};
use crate::note::{Detail, Note, NoteKind};
use crate::soil::{DEPTH_TOLERANCE, Layer, Origin, Property, SoilClass};

const WEAK_LAYER: NoteKind = NoteKind::warning(
    "weak-layer-under-toe",
    "weak layer under the toe: the {soil} from {top} to {bottom} starts within {reach} of it",
);
const POSSIBLY_WEAK_LAYER: NoteKind = NoteKind::warning(
    "possibly-weak-layer-under-toe",
    "possibly weak layer under the toe: the {soil} from {top} to {bottom} starts within {reach} \
     of it",
);
const ROCK_UNDER_TOE: NoteKind = NoteKind::warning(
    "rock-under-toe",
    "layer under the toe not assessed: the {soil} from {top} to {bottom} starts within {reach} \
     of it",
);
const ON_A_BOUNDARY: NoteKind = NoteKind::warning(
    "toe-on-boundary",
    "the toe is on a layer boundary and bears on the lower layer, for {lower}; the upper gives \
     {upper}",
);
const BARELY_ENTERED: NoteKind = NoteKind::warning(
    "toe-barely-entered",
    "the toe is less than 3 widths into a stronger layer, and may not develop its full bearing",
);
const LOG_ENDS: NoteKind = NoteKind::warning(
    "log-ends-near-toe",
    "the log ends within {reach} of the toe; weaker ground may lie below",
);
const IDLE_SHAFT: NoteKind =
    NoteKind::info("shaft-without-friction", "part of the shaft takes no friction ({soils})");
const ASSUMED_TOE: NoteKind = NoteKind::warning(
    "assumed-toe-strength",
    "the strength at the toe is assumed: its layer holds no test",
);
const ASSUMED_WEIGHT: NoteKind =
    NoteKind::caution("assumed-unit-weight", "a unit weight along the shaft is assumed");
const CARBONATE: NoteKind = NoteKind::warning(
    "pile-in-carbonate-soil",
    "the {soil} from {top} to {bottom} is described as carbonate, where a driven pile may have a \
     small fraction of the friction in silica sand; give the layer its own shaft friction",
);

/// A layer is weak if it would give the toe less than this share of its resistance.
const WEAK: f64 = 0.75;

/// A toe this many widths into a layer no longer feels the one above (Meyerhof).
const EMBEDMENT_WIDTHS: f64 = 3.0;

/// How far into a layer a toe must be to have all its resistance, m.
pub(super) fn full_embedment(case: &PileCase) -> f64 {
    EMBEDMENT_WIDTHS * case.pile().width()
}

/// How far below it a toe feels the ground, m: 5 ft or 8 widths (EM 1110-2-2906).
pub(super) fn toe_reach(case: &PileCase) -> f64 {
    (8.0 * case.pile().width()).max(1.524)
}

/// Whether the design toe resistance already allows for what a note warns of.
pub(super) fn is_allowed_for_in_design(note: &Note) -> bool {
    [WEAK_LAYER, POSSIBLY_WEAK_LAYER, ON_A_BOUNDARY, BARELY_ENTERED].iter().any(|it| note.is(it))
}

/// Whether a note is on the ground along the shaft, rather than on a method.
pub(super) fn is_on_the_shaft(note: &Note) -> bool {
    note.is(&IDLE_SHAFT) || note.is(&ASSUMED_WEIGHT)
}

/// What a method would give another toe.
pub(super) struct ToeModel<'a> {
    /// The unit resistance, kPa, in the layer of this position at this depth.
    pub unit_toe: &'a dyn Fn(usize, f64) -> Option<f64>,
    /// The pile's capacity, kN, with this unit resistance.
    pub total: &'a dyn Fn(f64) -> f64,
    /// Whether the method averages across boundaries, so that its toe resistance never jumps.
    pub averages: bool,
}

pub(super) fn around(
    case: &PileCase,
    toe: &SoilPoint,
    unit_toe: f64,
    model: &ToeModel,
) -> Vec<Note> {
    let reach = toe_reach(case);
    let by_layer = !model.averages;
    [
        weak_layer_below(case, toe, unit_toe, model),
        by_layer.then(|| on_a_boundary(toe, unit_toe, model)).flatten(),
        by_layer.then(|| barely_entered(case, toe, unit_toe, model)).flatten(),
        (toe.depth + reach > case.profile().depth())
            .then(|| LOG_ENDS.note().with("reach", Detail::Length(reach))),
        by_layer.then(|| idle_shaft(case)).flatten(),
        assumed_values(case, toe),
        carbonate_sand(case),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn weak_layer_below(
    case: &PileCase,
    toe: &SoilPoint,
    unit_toe: f64,
    model: &ToeModel,
) -> Option<Note> {
    let reach = toe_reach(case);
    let mut below =
        Segment::between(case, toe.depth, toe.depth + reach).filter(|it| it.index > toe.index);
    below.find_map(|segment| {
        let layer = segment.layer();
        let depth = if model.averages { segment.middle().depth } else { segment.top() };
        let kind = match (model.unit_toe)(segment.index, depth) {
            Some(bearing) if bearing >= WEAK * unit_toe => return None,
            Some(_) => WEAK_LAYER,
            None if layer.class() == SoilClass::Rock => ROCK_UNDER_TOE,
            None => POSSIBLY_WEAK_LAYER,
        };
        Some(layer.name_in(kind.note()).with("reach", Detail::Length(reach)))
    })
}

fn on_a_boundary(toe: &SoilPoint, unit_toe: f64, model: &ToeModel) -> Option<Note> {
    if toe.index == 0 || toe.depth - toe.layer.top() > DEPTH_TOLERANCE {
        return None;
    }
    let upper = (model.unit_toe)(toe.index - 1, toe.depth);
    if upper.is_some_and(|upper| (upper - unit_toe).abs() <= 0.05 * unit_toe) {
        return None;
    }
    let total = |unit_toe| Detail::Force((model.total)(unit_toe));
    let upper = upper.map_or("no result".into(), total);
    Some(ON_A_BOUNDARY.note().with("lower", total(unit_toe)).with("upper", upper))
}

/// The methods give a layer's whole bearing as soon as the toe touches it.
fn barely_entered(
    case: &PileCase,
    toe: &SoilPoint,
    unit_toe: f64,
    model: &ToeModel,
) -> Option<Note> {
    let from = (toe.depth - full_embedment(case)).max(0.0);
    let mut above = Segment::between(case, from, toe.depth).filter(|it| it.index < toe.index);
    let is_weaker = |it: Segment| (model.unit_toe)(it.index, it.bottom()) < Some(WEAK * unit_toe);
    above.any(is_weaker).then(|| BARELY_ENTERED.note())
}

pub(super) fn takes_friction(layer: &Layer) -> bool {
    layer.gives_friction() && (layer.shaft_friction().is_some() || friction_class(layer).is_some())
}

fn idle_shaft(case: &PileCase) -> Option<Note> {
    let mut soils: Vec<&str> = Vec::new();
    for (layer, _) in case.shaft_layers().filter(|(layer, _)| !takes_friction(layer)) {
        if !soils.contains(&layer.soil().name()) {
            soils.push(layer.soil().name());
        }
    }
    (!soils.is_empty()).then(|| IDLE_SHAFT.note().with("soils", soils.join(", ")))
}

fn assumed_values(case: &PileCase, toe: &SoilPoint) -> Option<Note> {
    let is_assumed =
        |layer: &Layer, value| layer.get(value).is_some_and(|it| it.origin == Origin::Assumed);
    let strengths = [Property::N, Property::Su, Property::Phi];
    if toe.layer.toe_resistance().is_none() && strengths.iter().any(|&it| is_assumed(toe.layer, it))
    {
        return Some(ASSUMED_TOE.note());
    }
    case.shaft_layers()
        .any(|(layer, _)| is_assumed(layer, Property::UnitWeight) && takes_friction(layer))
        .then(|| ASSUMED_WEIGHT.note())
}

fn carbonate_sand(case: &PileCase) -> Option<Note> {
    let crushes = |layer: &&Layer| {
        layer.is_carbonate() && layer.class() == SoilClass::Sand && layer.shaft_friction().is_none()
    };
    let layer = case.shaft_layers().map(|(layer, _)| layer).find(crushes)?;
    Some(layer.name_in(CARBONATE.note()))
}
