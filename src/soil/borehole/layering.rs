//! A stratum and its tests give layers: one for each test, so that no weak one is averaged away.

use super::records::Sample;
use super::spt::Count;
use super::strata::Bed;
use crate::note::{Detail, Note, NoteKind};
use crate::soil::correlations::SU_PER_BLOW;
use crate::soil::{Layer, Soil};

/// How far a test speaks for the same soil, m.
pub(super) const REACH: f64 = 3.0;

/// Tests of one kind this close together are repeats, of which the weakest is kept, m.
const SAME_DEPTH: f64 = 0.1;

/// An SPT this close to a strength test is of the same soil, m.
const SAME_SAMPLE: f64 = 0.5;

const FAR_FROM_TEST: NoteKind = NoteKind::caution(
    "far-from-test",
    "the {soil} at {top} to {bottom} reaches over {reach} from its test",
);
const STRENGTH_UNUSED: NoteKind = NoteKind::caution(
    "strength-unused",
    "undrained strengths in the {soil} at {top} to {bottom} are not used; give it its own shaft \
     friction to count on it",
);
const SPT_SUPERSEDED: NoteKind = NoteKind::info(
    "spt-superseded",
    "strength tests prevail over the SPTs near them that are no weaker",
);

/// A stratum with the tests that were made in it, each in order of depth.
#[derive(Debug)]
pub(super) struct TestedBed<'a> {
    pub bed: Bed<'a>,
    pub counts: Vec<Count>,
    pub strengths: Vec<Sample>,
    pub unit_weights: Vec<Sample>,
}

/// The tests that one layer is made from.
struct TestedDepth {
    depth: f64,
    count: Option<Count>,
    strength: Option<Sample>,
}

impl TestedBed<'_> {
    /// The stratum with its mean unit weight, to two decimals, which is finer than the tests.
    pub(super) fn weighed(&self) -> Layer {
        let sum: f64 = self.unit_weights.iter().map(|sample| sample.value).sum();
        match self.unit_weights.len() {
            0 => self.bed.layer.clone(),
            count => self.bed.layer.clone().with_unit_weight(to_hundredths(sum / count as f64)),
        }
    }

    /// Cuts the stratum halfway between its tests; empty if it has none.
    pub(super) fn layers(&self, notes: &mut Vec<Note>) -> Vec<Layer> {
        let (whole, tested_depths) = (self.weighed(), self.tested_depths(notes));
        let (mut layers, mut top) = (Vec::new(), whole.top);
        for (index, tested) in tested_depths.iter().enumerate() {
            let halfway =
                tested_depths.get(index + 1).map(|next| tested.depth.midpoint(next.depth));
            let (mut layer, mut sources) = (whole.clone(), Vec::new());
            (layer.top, layer.bottom) = (top, halfway.map_or(whole.bottom, to_hundredths));
            if let Some(count) = tested.count {
                layer = count.give_energy_to(layer.with_n(count.blows.count()));
                sources.push(count.source());
            }
            if let Some(Sample { depth, value }) = tested.strength {
                layer = layer.with_su(value);
                sources.push(format!("strength test at {depth:.2} m"));
            }
            let reach = (tested.depth - layer.top).max(layer.bottom - tested.depth);
            if whole.soil().is_mineral_soil() && reach > REACH {
                notes
                    .push(layer.name_in(FAR_FROM_TEST.note()).with("reach", Detail::Length(REACH)));
            }
            top = layer.bottom;
            layers.push(layer.with_remark(&sources.join("; ")));
        }
        layers
    }

    fn tested_depths(&self, notes: &mut Vec<Note>) -> Vec<TestedDepth> {
        let layer = &self.bed.layer;
        // A test below the end of the log stands at its end.
        let inside = |depth: f64| depth.clamp(layer.top, layer.bottom);
        let counts = weakest_repeats(&self.counts, |count| (inside(count.depth), count.n60()));
        let mut strengths = weakest_repeats(&self.strengths, |it| (inside(it.depth), it.value));
        if !layer.soil().is_mineral_soil() && !strengths.is_empty() {
            notes.push(layer.name_in(STRENGTH_UNUSED.note()));
            strengths.clear();
        }
        let is_clay = layer.soil() == Soil::Clay && !layer.has_uncertain_drainage();

        let mut tested_depths = Vec::new();
        for &strength in &strengths {
            let away = |count: &Count| (inside(count.depth) - inside(strength.depth)).abs();
            let beside = counts.iter().filter(|count| away(count) <= SAME_SAMPLE);
            let beside = beside.min_by(|a, b| a.n60().total_cmp(&b.n60()));
            // Soil that may be granular needs a count for its drained reading.
            let nearest = || counts.iter().min_by(|a, b| away(a).total_cmp(&away(b)));
            let count = beside.or_else(|| nearest().filter(|_| !is_clay)).copied();
            tested_depths.push(TestedDepth {
                depth: inside(strength.depth),
                count,
                strength: Some(strength),
            });
        }
        for &count in &counts {
            let depth = inside(count.depth);
            let below = strengths.partition_point(|strength| strength.depth < depth);
            let around = &strengths[below.saturating_sub(1)..strengths.len().min(below + 1)];
            let within =
                |reach| around.iter().filter(move |it| (inside(it.depth) - depth).abs() <= reach);
            if within(SAME_SAMPLE).next().is_some() {
                continue;
            }
            if is_clay && within(REACH).any(|strength| strength.value <= SU_PER_BLOW * count.n60())
            {
                notes.push(SPT_SUPERSEDED.note());
            } else {
                tested_depths.push(TestedDepth { depth, count: Some(count), strength: None });
            }
        }
        tested_depths.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        tested_depths
    }
}

/// `place` gives a test's depth and its result.
fn weakest_repeats<T: Copy>(tests: &[T], place: impl Fn(&T) -> (f64, f64)) -> Vec<T> {
    let mut kept: Vec<T> = Vec::new();
    for test in tests {
        match kept.last_mut() {
            Some(last) if place(test).0 - place(last).0 <= SAME_DEPTH => {
                if place(test).1 < place(last).1 {
                    *last = *test;
                }
            }
            _ => kept.push(*test),
        }
    }
    kept
}

fn to_hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
