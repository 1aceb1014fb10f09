//! A cautious strength for a stratum that holds no test.

use std::collections::HashMap;

use super::layering::{REACH, TestedBed};
use super::strata::Bed;
use crate::note::{Detail, Note, NoteKind};
use crate::soil::correlations::SU_PER_BLOW;
use crate::soil::description::Description;
use crate::soil::{Layer, Property, Soil};

/// Soil stiffens with depth, so a test this much deeper says nothing of undescribed soil, m.
const MUCH_DEEPER: f64 = 5.0;

const FROM_NEARBY: NoteKind = NoteKind::caution(
    "assumed-from-nearby",
    "the {soil} at {top} to {bottom} holds no test; N = {count} is assumed from the SPT at {depth}",
);
const FROM_OTHER_HOLES: NoteKind = NoteKind::caution(
    "assumed-from-other-holes",
    "the {soil} at {top} to {bottom} holds no test; {property} = {value} is assumed, no more \
     than the weakest test in the same unit in other holes",
);
const UNTESTED: NoteKind = NoteKind::caution(
    "untested",
    "the {soil} at {top} to {bottom} holds no test, so it gives no friction and takes no toe",
);

/// What makes two strata the same: their soil and their geological unit or, where the log names no
/// unit, their consistency or density.
#[derive(Debug, PartialEq, Eq, Hash)]
struct UnitKey {
    soil: Soil,
    name: String,
    is_organic: bool,
}

impl UnitKey {
    fn of(Bed { layer, unit }: &Bed) -> Self {
        let words = layer.description.as_ref();
        let term =
            words.and_then(|words| words.weakest_term(layer.soil())).map_or("", |it| it.name);
        let name = if unit.is_empty() { term.into() } else { unit.to_lowercase() };
        Self { soil: layer.soil(), name, is_organic: words.is_some_and(|words| words.is_organic) }
    }
}

/// A test's result: su in clay, kPa, and otherwise N60.
#[derive(Debug)]
struct TestResult {
    hole: usize,
    depth: f64,
    value: f64,
}

/// The tests of a whole site by unit, weakest first.
#[derive(Debug)]
pub(super) struct SiteTests(HashMap<UnitKey, Vec<TestResult>>);

impl SiteTests {
    pub(super) fn of<'a>(holes: impl Iterator<Item = &'a [TestedBed<'a>]>) -> Self {
        let mut units: HashMap<UnitKey, Vec<TestResult>> = HashMap::new();
        for (hole, beds) in holes.enumerate() {
            for tested in beds.iter().filter(|tested| tested.bed.layer.soil().is_mineral_soil()) {
                let per_blow =
                    if tested.bed.layer.soil() == Soil::Clay { SU_PER_BLOW } else { 1.0 };
                let words = tested.bed.layer.description.clone().unwrap_or_default();
                let believed = |n60: f64| match tested.bed.layer.soil() {
                    Soil::Clay => words.allowed_su(n60 * per_blow),
                    _ => words.allowed_count(n60),
                };
                // One refusal may be a cobble.
                let counts = tested.counts.iter().filter(|count| !count.is_refusal());
                let counts = counts.map(|count| (count.depth, believed(count.n60())));
                let strengths = tested.strengths.iter();
                let strengths = strengths.map(|su| (su.depth, su.value / SU_PER_BLOW * per_blow));
                let results =
                    counts.chain(strengths).map(|(depth, value)| TestResult { hole, depth, value });
                units.entry(UnitKey::of(&tested.bed)).or_default().extend(results);
            }
        }
        for results in units.values_mut() {
            results.sort_by(|a, b| a.value.total_cmp(&b.value));
        }
        Self(units)
    }

    /// The stratum `untested` of hole number `hole`, which has these `beds`, as a layer.
    pub(super) fn lend_to(
        &self,
        untested: &TestedBed,
        (hole, beds): (usize, &[TestedBed]),
        notes: &mut Vec<Note>,
    ) -> Layer {
        let layer = untested.weighed();
        if !layer.soil().is_mineral_soil() {
            return layer;
        }
        let borrowed = from_nearby(&layer, beds);
        let borrowed = borrowed.or_else(|| self.weakest_elsewhere(&layer, &untested.bed, hole));
        let (layer, note) = borrowed.unwrap_or_else(|| {
            let remark = "no test; give n or a strength, and clear friction";
            (layer.without_friction().with_remark(remark), UNTESTED.note())
        });
        notes.push(layer.name_in(note));
        layer
    }

    /// No more than the weakest test of the unit in other holes, nor than the description suggests.
    fn weakest_elsewhere(&self, layer: &Layer, bed: &Bed, hole: usize) -> Option<(Layer, Note)> {
        let term = layer.description.as_ref().and_then(|words| words.weakest_term(layer.soil()));
        let applies =
            |test: &&TestResult| term.is_some() || test.depth <= layer.bottom + MUCH_DEEPER;
        let mut tests = self.0.get(&UnitKey::of(bed))?.iter().filter(|test| test.hole != hole);
        let weakest = tests.find(applies)?.value;
        let value = (weakest.min(term.map_or(weakest, |it| it.cautious())) * 10.0).floor() / 10.0;
        let (property, detail) = match layer.soil() {
            Soil::Clay => (Property::Su, Detail::Pressure(value)),
            _ => (Property::N, Detail::Number(value)),
        };
        let layer = layer.clone().with_assumed(property, value);
        let note = FROM_OTHER_HOLES.note().with("property", property.name()).with("value", detail);
        Some((layer.with_remark("no test; from the same unit in other holes"), note))
    }
}

/// The weakest SPT in the same soil within reach of the whole stratum, unless the logger calls the
/// stratum soft, loose or organic.
fn from_nearby(layer: &Layer, beds: &[TestedBed]) -> Option<(Layer, Note)> {
    if layer.description.as_ref().is_some_and(Description::sounds_weak) {
        return None;
    }
    let alike = beds.iter().filter(|tested| tested.bed.layer.soil() == layer.soil());
    let near = alike.flat_map(|tested| &tested.counts).filter(|count| {
        !count.is_refusal() && (layer.bottom - REACH..=layer.top + REACH).contains(&count.depth)
    });
    let weakest = near.min_by(|a, b| a.n60().total_cmp(&b.n60()))?;
    let count = weakest.blows.count();
    let layer = weakest.give_energy_to(layer.clone().with_assumed(Property::N, count));
    let note = FROM_NEARBY.note().with("count", Detail::Number(count));
    let note = note.with("depth", Detail::Length(weakest.top));
    Some((layer.with_remark(&format!("no test; N from the {}", weakest.source())), note))
}
