//! Cone resistance down a pile, from a sounding or from layers that have `qc`.

use std::ops::Range;

use crate::note::{Detail, Note, NoteKind};
use crate::pile::case::PileCase;
use crate::pile::segment::friction_class;
use crate::soil::cone::ConeSample;
use crate::soil::{DEPTH_TOLERANCE, Layer, Soil, SoilClass};

const NO_CONE: NoteKind =
    NoteKind::caution("no-cone-resistance", "the method needs a sounding, or layers with qc");
const LAYER_WITHOUT_QC: NoteKind =
    NoteKind::caution("layer-without-qc", "the {soil} from {top} to {bottom} has no qc");
const TOE_NOT_COVERED: NoteKind = NoteKind::caution(
    "cone-toe-not-covered",
    "the toe bears on the {soil} from {top} to {bottom}, which the method does not cover",
);
const TOE_ZONE_IN_A_GAP: NoteKind = NoteKind::caution(
    "cone-toe-zone-in-a-gap",
    "the toe zone reaches a gap in the readings, from {top} to {bottom}",
);
const ENDS_ABOVE_TOE_ZONE: NoteKind = NoteKind::caution(
    "cone-ends-above-toe-zone",
    "the {log} ends at {end}, above the bottom of the toe zone at {needed}",
);

// Layers have no Ic, so each takes one that is typical of its soil.
const IC_OF_SAND: f64 = 1.8;
const IC_OF_CLAY: f64 = 3.0;

/// Layers are cut into slices no thicker than this, to follow the stress, m.
const LAYER_SLICE: f64 = 0.1;

/// A thin slice of ground, in m and kPa. Untested ground has no resistance.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Slice {
    pub top: f64,
    pub bottom: f64,
    pub qc: f64,
    pub qt: f64,
    pub ic: f64,
    /// Vertical effective stress.
    pub stress: f64,
    pub is_sensitive: bool,
    /// Whether a layer names it a silt. A sounding shows that by `ic`.
    pub is_named_silt: bool,
}

/// Ground without a cone resistance that the methods can use.
#[derive(Debug)]
struct Untested {
    top: f64,
    bottom: f64,
    /// Why no toe can bear on it.
    reason: Note,
    /// Whether the shaft cannot pass it either. Otherwise it gives no friction.
    stops_shaft: bool,
}

/// Slices from the ground to the end of the log, with no space between them.
#[derive(Debug)]
pub(super) struct ConeLog {
    slices: Vec<Slice>,
    /// For each centimetre of depth, the first slice that reaches below it.
    index: Vec<u32>,
    untested: Vec<Untested>,
    /// The ground surface after scour.
    surface: f64,
    is_sounding: bool,
    /// What a message calls it.
    name: String,
}

impl ConeLog {
    pub(super) fn new(case: &PileCase) -> Result<Self, Note> {
        let (profile, surface) = (case.profile(), case.scour_depth());
        let (slices, index, untested) = Default::default();
        let name = match profile.cone().map(|cone| cone.sounding().source()) {
            Some(Some(source)) => format!("sounding in {source}"),
            Some(None) => "sounding".into(),
            None => "log".into(),
        };
        let mut log =
            Self { slices, index, untested, surface, name, is_sounding: profile.cone().is_some() };
        if let Some(cone) = profile.cone() {
            log.slices.reserve((profile.depth() * ConeSample::PER_METRE) as usize + 2);
            cone.samples().for_each(|sample| log.add_sample(sample));
        } else if profile.layers().iter().any(|layer| layer.qc().is_some()) {
            profile.layers().iter().for_each(|layer| log.add_layer(layer));
        } else {
            return Err(NO_CONE.note());
        }
        let mut layer = 0;
        for (position, slice) in log.slices.iter_mut().enumerate() {
            let depth = (slice.top + slice.bottom) / 2.0;
            while profile.layers()[layer].bottom() < depth && layer + 1 < profile.layers().len() {
                layer += 1;
            }
            slice.set_stress(profile.stress_in(layer, depth), case.stress_in(layer, depth));
            let reach = (slice.bottom * ConeSample::PER_METRE).ceil() as usize;
            log.index.resize(reach.max(log.index.len()), position as u32);
        }
        Ok(log)
    }

    fn add_sample(&mut self, sample: ConeSample) {
        let ConeSample { top, bottom, qc, qt, ic, is_sensitive, .. } = sample;
        let reached = self.end();
        if top > reached + DEPTH_TOLERANCE {
            let reason = TOE_ZONE_IN_A_GAP.note().with("top", Detail::Length(reached));
            self.add_untested(reached, top, reason.with("bottom", Detail::Length(top)), false);
        }
        self.slices.push(Slice { top, bottom, qc, qt, ic, is_sensitive, ..Slice::default() });
    }

    fn add_layer(&mut self, layer: &Layer) {
        let (top, bottom) = (layer.top(), layer.bottom());
        let is_covered = matches!(layer.class(), SoilClass::Clay | SoilClass::Sand);
        let Some(qc) = layer.qc().filter(|_| is_covered) else {
            let reason = if is_covered { LAYER_WITHOUT_QC } else { TOE_NOT_COVERED };
            return self.add_untested(top, bottom, layer.name_in(reason.note()), is_covered);
        };
        let is_clay = friction_class(layer) == Some(SoilClass::Clay);
        let ic = if is_clay { IC_OF_CLAY } else { IC_OF_SAND };
        let whole =
            Slice { qc, qt: qc, ic, is_named_silt: layer.soil() == Soil::Silt, ..Slice::default() };
        let count = (layer.thickness() / LAYER_SLICE).ceil();
        let edge = |cut: u32| top + layer.thickness() * f64::from(cut) / count;
        let slice = |cut| Slice { top: edge(cut), bottom: edge(cut + 1), ..whole };
        self.slices.extend((0..count as u32).map(slice));
    }

    fn add_untested(&mut self, top: f64, bottom: f64, reason: Note, stops_shaft: bool) {
        self.slices.push(Slice { top, bottom, ..Slice::default() });
        self.untested.push(Untested { top, bottom, reason, stops_shaft });
    }

    pub(super) fn is_sounding(&self) -> bool {
        self.is_sounding
    }

    pub(super) fn surface(&self) -> f64 {
        self.surface
    }

    fn end(&self) -> f64 {
        self.slices.last().map_or(0.0, |slice| slice.bottom)
    }

    /// The position of the slice at `depth`: the lower one on a boundary.
    #[inline]
    fn position(&self, depth: f64) -> usize {
        let centimetre = ((depth * ConeSample::PER_METRE) as usize).min(self.index.len() - 1);
        let mut position = self.index[centimetre] as usize;
        while self.slices[position].bottom <= depth && position + 1 < self.slices.len() {
            position += 1;
        }
        position
    }

    fn positions(&self, top: f64, bottom: f64) -> Range<usize> {
        self.position(top)..self.position(bottom.max(top)) + 1
    }

    pub(super) fn at(&self, depth: f64) -> &Slice {
        &self.slices[self.position(depth)]
    }

    /// Each slice between two depths, with its thickness there.
    pub(super) fn between(&self, top: f64, bottom: f64) -> impl Iterator<Item = (&Slice, f64)> {
        let top = top.max(self.surface);
        let part = move |slice: &Slice| slice.bottom.min(bottom) - slice.top.max(top);
        let slices = self.slices[self.positions(top, bottom)].iter();
        slices.map(move |slice| (slice, part(slice))).filter(|&(_, part)| part > DEPTH_TOLERANCE)
    }

    /// The mean of a value over the ground between two depths.
    pub(super) fn mean(&self, top: f64, bottom: f64, value: impl Fn(&Slice) -> f64) -> f64 {
        let add = |(sum, length), (slice, part)| (sum + value(slice) * part, length + part);
        let (sum, length) = self.between(top, bottom).fold((0.0, 0.0), add);
        if length > 0.0 { sum / length } else { value(self.at(top)) }
    }

    fn untested_between(&self, top: f64, bottom: f64) -> impl Iterator<Item = &Untested> {
        let first = self.untested.partition_point(|it| it.bottom <= top + DEPTH_TOLERANCE);
        self.untested[first..].iter().take_while(move |it| it.top < bottom - DEPTH_TOLERANCE)
    }

    /// Declines a shaft that passes soil without `qc`.
    pub(super) fn require_shaft(&self, top: f64, bottom: f64) -> Result<(), Note> {
        let obstacle = self.untested_between(top, bottom).find(|it| it.stops_shaft);
        obstacle.map_or(Ok(()), |it| Err(it.reason.clone()))
    }

    /// Declines a toe unless all the ground from it down to `needed` was tested.
    pub(super) fn require_toe_zone(&self, toe: f64, needed: f64) -> Result<(), Note> {
        if let Some(untested) = self.untested_between(toe, needed).next() {
            return Err(untested.reason.clone());
        }
        if needed <= self.end() + DEPTH_TOLERANCE {
            return Ok(());
        }
        let note = ENDS_ABOVE_TOE_ZONE.note().with("log", &self.name);
        Err(note.with("end", Detail::Length(self.end())).with("needed", Detail::Length(needed)))
    }

    /// How far the tested ground runs on below a toe, down to `limit` at most.
    pub(super) fn tested_to(&self, toe: f64, limit: f64) -> f64 {
        self.untested_between(toe, limit).next().map_or(limit.min(self.end()), |it| it.top)
    }
}

impl Slice {
    /// Scour unloads a sand, whose cone resistance is taken to fall in proportion to the effective
    /// stress. Fill is given no credit, since the cone was pushed without it.
    fn set_stress(&mut self, when_tested: f64, in_service: f64) {
        self.stress = in_service.min(when_tested);
        if self.stress < when_tested && self.ic < ConeSample::UNDRAINED_IC {
            let share = self.stress / when_tested;
            (self.qc, self.qt) = (self.qc * share, self.qt * share);
        }
    }
}

/// The integrals of `N` values from the ground down, so that any span takes two look-ups.
#[derive(Debug)]
pub(super) struct RunningSums<const N: usize> {
    /// Down to the top of each slice, and to the end.
    above: Vec<[f64; N]>,
}

impl<const N: usize> RunningSums<N> {
    pub(super) fn new(log: &ConeLog, values: impl Fn(&Slice) -> [f64; N]) -> Self {
        let mut above = Vec::with_capacity(log.slices.len() + 1);
        let mut sums = [0.0; N];
        above.push(sums);
        for slice in &log.slices {
            let values = values(slice);
            sums = std::array::from_fn(|at| sums[at] + values[at] * (slice.bottom - slice.top));
            above.push(sums);
        }
        Self { above }
    }

    #[inline]
    pub(super) fn down_to(&self, log: &ConeLog, depth: f64) -> [f64; N] {
        let position = log.position(depth);
        let (slice, upper, lower) =
            (&log.slices[position], self.above[position], self.above[position + 1]);
        let share = ((depth - slice.top) / (slice.bottom - slice.top)).clamp(0.0, 1.0);
        std::array::from_fn(|at| upper[at] + share * (lower[at] - upper[at]))
    }
}
