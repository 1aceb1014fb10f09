//! A hole's strata from the ground down, with neither gap nor overlap.

use super::records::Stratum;
use crate::note::{Note, NoteKind};
use crate::soil::description::Description;
use crate::soil::{Layer, Soil};

const NOT_LOGGED: NoteKind = NoteKind::caution(
    "not-logged",
    "no soil is logged at {top} to {bottom}, so it gives no friction and takes no toe",
);
const OVERLAP: NoteKind = NoteKind::caution(
    "strata-overlap",
    "strata overlap at {top} to {bottom}; the {soil}, which starts deeper, is kept",
);
const VOID: NoteKind = NoteKind::warning(
    "void",
    "a void is logged at {top} to {bottom}; no method allows for the ground above it collapsing",
);

/// A stratum as a layer that has no values yet.
#[derive(Debug, Clone)]
pub(super) struct Bed<'a> {
    pub layer: Layer,
    pub unit: &'a str,
}

pub(super) fn beds<'a>(strata: &'a [Stratum], notes: &mut Vec<Note>) -> Vec<Bed<'a>> {
    let mut logged: Vec<&Stratum> = strata.iter().filter(|it| it.bottom > it.top).collect();
    logged.sort_by(|a, b| a.top.total_cmp(&b.top).then(b.bottom.total_cmp(&a.bottom)));
    let mut depths: Vec<f64> =
        logged.iter().flat_map(|it| [it.top, it.bottom]).chain([0.0]).collect();
    depths.sort_by(f64::total_cmp);
    depths.dedup_by(|below, above| *below - *above < 1e-4);

    let (mut beds, mut previous) = (Vec::<Bed>::new(), None);
    for pair in depths.windows(2) {
        let (top, bottom, middle) = (pair[0], pair[1], pair[0].midpoint(pair[1]));
        // The stratum that starts deepest is the more particular record.
        let started = logged.partition_point(|stratum| stratum.top < middle);
        let mut covering = (0..started).rev().filter(|&at| logged[at].bottom > middle);
        let chosen = covering.next();
        let bed = match chosen.map(|chosen| logged[chosen]) {
            Some(stratum) => Bed { layer: layer(stratum, top, bottom), unit: &stratum.unit },
            None => Bed { layer: Layer::new(top, bottom, Soil::Unknown), unit: "" },
        };
        if covering.next().is_some() {
            notes.push(bed.layer.name_in(OVERLAP.note()));
        }
        match beds.last_mut() {
            Some(last) if chosen == previous => last.layer.bottom = bottom,
            _ => beds.push(bed),
        }
        previous = chosen;
    }
    notes.extend(beds.iter().filter_map(|Bed { layer, .. }| match layer.soil() {
        Soil::Unknown => Some(layer.name_in(NOT_LOGGED.note())),
        Soil::Void => Some(layer.name_in(VOID.note())),
        _ => None,
    }));
    beds
}

/// The description decides, and the legend stands in for it. But loggers often describe fill, chalk
/// and broken rock just as they would a soil, so a legend for one of those prevails. Where one says
/// clay and the other sand, the drainage is uncertain.
fn layer(stratum: &Stratum, top: f64, bottom: f64) -> Layer {
    let words = Description::from(stratum.description.as_str());
    let (described, legend) = (words.soils().next(), &stratum.legend);
    let shown = |soil: &Soil| described == Some(*soil) || legend.contains(soil);
    let weakest = [Soil::MadeGround, Soil::Void, Soil::Peat].into_iter().find(shown);
    let mineral = legend.iter().copied().find(|soil| soil.is_mineral_soil());
    let rock = legend.iter().copied().find(|soil| matches!(soil, Soil::Rock | Soil::Chalk));
    let soil = match (described, mineral) {
        (Some(soil), None) if soil.is_mineral_soil() => rock.or(described),
        _ => described.or(mineral).or(rock),
    };
    let soil = weakest.or(soil).unwrap_or(Soil::Unknown);
    let mut layer = Layer::new(top, bottom, soil);
    layer.description = Some(words).filter(|words| !words.text().is_empty());
    let conflicts = match soil {
        Soil::Clay => legend.iter().any(|shown| shown.is_coarse()),
        _ => soil.is_mineral_soil() && legend.contains(&Soil::Clay),
    };
    if conflicts { layer.with_uncertain_drainage() } else { layer }
}
