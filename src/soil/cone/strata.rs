//! Cuts a sounding into a few strata, without losing a thin weak bed.
//!
//! The boundaries are those that best fit steps to the logarithm of the net cone resistance and to
//! Ic, with a price on each stratum (Killick, Fearnhead and Eckley 2012). A thin stratum then stays
//! only if it is weaker than both its neighbours.

use std::ops::Range;

use super::behaviour;
use super::interpretation::{ConeSample, Interpretation};
use crate::soil::DEPTH_TOLERANCE;

/// Boundaries fall on a grid of this many blocks to the metre.
const BLOCKS_PER_METRE: f64 = 20.0;

/// The misfit that a further stratum must remove, m. At this price a bed is kept if it has half
/// the resistance of the ground around it over 0.35 m, or a third over 0.15 m.
const PRICE_OF_A_STRATUM: f64 = 0.08;

/// Added to the net resistance before its logarithm, so that noise in mud makes no strata, kPa.
const NOISE_FLOOR: f64 = 50.0;

/// Ic outside this range is plainly sand or plainly clay, and makes no boundary.
const TELLING_IC: (f64, f64) = (2.05, 2.95);

/// Soil in this range of Ic may be drained or undrained. It is wider below Robertson's boundary of
/// 2.6 than above it, because a footing drains more slowly than a cone.
pub(super) const UNCERTAIN_IC: (f64, f64) = (2.3, 2.7);

/// Over this range of the friction ratio Fr, a shallow soil goes from a sand to a clay, per cent.
const CLAYEY_FR: (f64, f64) = (0.7, 1.4);

/// Over this range of Bq, excess pore pressure over net resistance, a silt becomes undrained.
const UNDRAINED_BQ: (f64, f64) = (0.1, 0.3);

/// The misfit of Ic counts this many times that of the resistance.
const IC_WEIGHT: f64 = 2.0;

/// Thinner strata are stringers or the cone's passage between two soils, unless they are weak, m.
const THIN: f64 = 0.4;

/// A push reads too low over this length, until the cone is buried, m.
const START_OF_A_PUSH: f64 = 0.25;

/// Neighbours of one kind whose resistances differ by less than this factor are one stratum.
const ALIKE: f64 = 1.2;

/// No block counts for more than this many times the geometric mean of its stratum.
const HIGHEST_SPIKE: f64 = 1.5;

/// How a stratum drains under a foundation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Draining {
    Drained,
    Uncertain,
    Undrained,
}

impl Draining {
    pub(super) fn of(ic: f64) -> Self {
        match ic {
            _ if ic < UNCERTAIN_IC.0 => Self::Drained,
            _ if ic < UNCERTAIN_IC.1 => Self::Uncertain,
            _ => Self::Undrained,
        }
    }
}

/// The mean values of some ground, in m and kPa.
#[derive(Debug, Clone, Copy)]
pub(super) struct ConeBed {
    pub top: f64,
    pub bottom: f64,
    /// qt − σv.
    pub net: f64,
    /// The [`drainage_index`].
    pub ic: f64,
}

impl ConeBed {
    pub(super) fn thickness(&self) -> f64 {
        self.bottom - self.top
    }

    pub(super) fn kind(&self) -> Draining {
        Draining::of(self.ic)
    }

    /// The mean of `beds` by thickness, which follow one another. `beds` must not be empty.
    pub(super) fn joining(beds: impl IntoIterator<Item = Self>) -> Self {
        let add = |above: Self, below: Self| {
            let share = below.thickness() / (above.thickness() + below.thickness());
            let mean = |upper: f64, lower: f64| upper + share * (lower - upper);
            let (net, ic) = (mean(above.net, below.net), mean(above.ic, below.ic));
            Self { top: above.top, bottom: below.bottom, net, ic }
        };
        beds.into_iter().reduce(add).expect("a bed is made of at least one other")
    }

    /// The cell that holds it, on a grid of this many to the metre.
    pub(super) fn cell(&self, per_metre: f64) -> usize {
        ((self.top + self.bottom) / 2.0 * per_metre) as usize
    }

    pub(super) fn touches(&self, below: &Self) -> bool {
        below.top - self.bottom < DEPTH_TOLERANCE
    }

    fn log_net(&self) -> f64 {
        (self.net + NOISE_FLOOR).ln()
    }
}

/// The tested ground in blocks of 5 cm.
pub(super) fn blocks(cone: &Interpretation) -> Vec<ConeBed> {
    let bed = |sample: ConeSample| {
        let net = (sample.qt - sample.total_stress).max(0.0);
        ConeBed { top: sample.top, bottom: sample.bottom, net, ic: drainage_index(&sample, net) }
    };
    let slices: Vec<ConeBed> = cone.samples().map(bed).collect();
    let together = |a: &ConeBed, b: &ConeBed| {
        a.touches(b) && a.cell(BLOCKS_PER_METRE) == b.cell(BLOCKS_PER_METRE)
    };
    let blocks = slices.chunk_by(together).map(|block| ConeBed::joining(block.iter().copied()));
    let mut blocks: Vec<ConeBed> = blocks.collect();
    for &start in &cone.sounding().push_starts {
        let first = blocks.partition_point(|block| block.bottom <= start + DEPTH_TOLERANCE);
        let end = blocks.partition_point(|block| block.top < start + START_OF_A_PUSH);
        mend_false_start(&mut blocks[first..end.max(first)]);
    }
    blocks
}

/// At the bottom of a borehole the cone reads too low until it is buried, which would pass for a
/// weak bed. So the opening blocks of a push are no weaker than the last of them.
fn mend_false_start(opening: &mut [ConeBed]) {
    let Some(opening) = opening.chunk_by_mut(ConeBed::touches).next() else { return };
    let buried = opening[opening.len() - 1];
    for block in opening.iter_mut().filter(|block| block.net < buried.net) {
        (block.net, block.ic) = (buried.net, buried.ic);
    }
}

/// Ic, raised where the other readings show that the soil is a clay.
///
/// Near the surface the effective stress is so low that any firm clay has the Ic of a silt or a
/// sand, and would pass for a crust. Its friction ratio gives it away; so, at any depth, does a
/// pore pressure that the cone cannot shed.
fn drainage_index(sample: &ConeSample, net: f64) -> f64 {
    let (mut ic, clay) = (sample.ic, TELLING_IC.1);
    if ic >= clay || net <= 0.0 {
        return ic;
    }
    let fr = 100.0 * sample.fs.unwrap_or(0.0) / net;
    if fr > CLAYEY_FR.0 {
        let capped = behaviour::capped_ic(net, fr).clamp(ic, clay);
        ic += rise(fr, CLAYEY_FR) * (capped - ic);
    }
    let bq = sample.excess_pore_pressure.unwrap_or(0.0) / net;
    ic + rise(bq, UNDRAINED_BQ) * rise(ic, (TELLING_IC.0, UNCERTAIN_IC.0)) * (clay - ic)
}

/// From 0 at the start of a range to 1 at its end.
pub(super) fn rise(value: f64, (start, end): (f64, f64)) -> f64 {
    ((value - start) / (end - start)).clamp(0.0, 1.0)
}

/// The strata of those blocks, from the top down.
pub(super) fn strata(blocks: &[ConeBed]) -> Vec<ConeBed> {
    let of_a_stretch = |blocks: &[ConeBed]| {
        let steps: Vec<ConeBed> =
            best_steps(blocks).map(|step| without_spikes(&blocks[step])).collect();
        join_alike(absorb_thin(&steps))
    };
    blocks.chunk_by(ConeBed::touches).flat_map(of_a_stretch).collect()
}

/// Sums from the top of a stretch, from which the misfit of any step follows.
#[derive(Debug, Clone, Copy, Default)]
struct Moments {
    length: f64,
    resistance: f64,
    ic: f64,
    squares: f64,
}

impl Moments {
    fn adding(self, block: &ConeBed) -> Self {
        let (length, resistance) = (block.thickness(), block.log_net());
        let ic = block.ic.clamp(TELLING_IC.0, TELLING_IC.1);
        Self {
            length: self.length + length,
            resistance: self.resistance + length * resistance,
            ic: self.ic + length * ic,
            squares: self.squares + length * (resistance * resistance + IC_WEIGHT * ic * ic),
        }
    }

    /// The squared departures from their means, summed down from `top`.
    fn misfit_since(&self, top: &Self) -> f64 {
        let (resistance, ic) = (self.resistance - top.resistance, self.ic - top.ic);
        let explained =
            (resistance * resistance + IC_WEIGHT * ic * ic) / (self.length - top.length);
        self.squares - top.squares - explained
    }
}

/// The steps with the least misfit and price together, as ranges of `blocks`.
fn best_steps(blocks: &[ConeBed]) -> impl Iterator<Item = Range<usize>> {
    /// A place where the last step could start.
    struct Start {
        block: usize,
        moments: Moments,
        cost_above: f64,
        cost: f64,
    }
    let mut moments = Moments::default();
    let mut starts = vec![Start { block: 0, moments, cost_above: 0.0, cost: 0.0 }];
    let mut last_start = Vec::with_capacity(blocks.len());
    for (index, block) in blocks.iter().enumerate() {
        moments = moments.adding(block);
        let (mut least, mut best) = (f64::INFINITY, 0);
        for start in &mut starts {
            start.cost = start.cost_above + moments.misfit_since(&start.moments);
            if start.cost < least {
                (least, best) = (start.cost, start.block);
            }
        }
        last_start.push(best);
        let cost_above = least + PRICE_OF_A_STRATUM;
        // A start that is already worse than a fresh one can never catch up.
        starts.retain(|start| start.cost <= cost_above);
        starts.push(Start { block: index + 1, moments, cost_above, cost: 0.0 });
    }
    let step_ending = |end: usize| Some(last_start[end.checked_sub(1)?]..end);
    let upward = std::iter::successors(step_ending(blocks.len()), |step| step_ending(step.start));
    upward.collect::<Vec<_>>().into_iter().rev()
}

/// The mean of `blocks`, without what shells, stones and stringers add to it.
fn without_spikes(blocks: &[ConeBed]) -> ConeBed {
    let logs =
        ConeBed::joining(blocks.iter().map(|block| ConeBed { net: block.log_net(), ..*block }));
    let highest = HIGHEST_SPIKE * logs.net.exp();
    ConeBed::joining(blocks.iter().map(|block| ConeBed { net: block.net.min(highest), ..*block }))
}

/// Gives each thin step that is no weak bed to the weaker of the strata beside it, whose values
/// stay as they are.
fn absorb_thin(steps: &[ConeBed]) -> Vec<ConeBed> {
    let (top, bottom) = (steps[0].top, steps[steps.len() - 1].bottom);
    let stays = |&index: &usize| {
        let (step, below) = (&steps[index], steps.get(index + 1));
        let beside = index.checked_sub(1).map(|above| &steps[above]).into_iter().chain(below);
        let is_weak = beside.into_iter().all(|other| step.net < other.net);
        let is_false_start = step.bottom - top < START_OF_A_PUSH + DEPTH_TOLERANCE;
        step.thickness() > THIN - DEPTH_TOLERANCE || (is_weak && !is_false_start)
    };
    let mut strata: Vec<ConeBed> =
        (0..steps.len()).filter(stays).map(|index| steps[index]).collect();
    if strata.is_empty() {
        return vec![ConeBed::joining(steps.iter().copied())];
    }
    for below in 1..strata.len() {
        if strata[below].net < strata[below - 1].net {
            strata[below].top = strata[below - 1].bottom;
        } else {
            strata[below - 1].bottom = strata[below].top;
        }
    }
    let last = strata.len() - 1;
    (strata[0].top, strata[last].bottom) = (top, bottom);
    strata
}

fn join_alike(mut strata: Vec<ConeBed>) -> Vec<ConeBed> {
    strata.dedup_by(|below, above| {
        let is_alike =
            above.kind() == below.kind() && (above.log_net() - below.log_net()).abs() < ALIKE.ln();
        if is_alike {
            *above = ConeBed::joining([*above, *below]);
        }
        is_alike
    });
    strata
}
