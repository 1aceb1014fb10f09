//! The layers that stand for a sounding: its strata, or the slices of a seabed.

use super::behaviour::SoilBehaviour;
use super::interpretation::Interpretation;
use super::nkt::StrengthBound;
use super::sounding::Gap;
use super::strata::{self, ConeBed, Draining};
use crate::note::{Detail, Note, NoteKind};
use crate::soil::{DEPTH_TOLERANCE, Layer, Property, Rule, Soil, correlations};

const NKT_RANGE: NoteKind = NoteKind::info(
    "cone-nkt-range",
    "su is (qt − σv)/Nkt, with Nkt {best}; {greatest} gives the lower bound and {least} the upper",
);
const UNTESTED_SEABED: NoteKind = NoteKind::warning(
    "cone-untested-seabed",
    "nothing was measured above {depth}, so that ground is given no strength; the leg may stop \
     in it, or punch through it",
);
const BRIDGED_GAPS: NoteKind = NoteKind::warning(
    "cone-bridged-gaps",
    "each gap of up to {longest} in the readings is taken to be like the weaker ground beside it",
);

/// A seabed has this many slices to the metre, so that its strength follows the trace.
const SLICES_PER_METRE: f64 = 4.0;

/// A seabed is carried across gaps up to this long, m.
const LONGEST_BRIDGED_GAP: f64 = 2.0;

/// The first reading speaks for the seabed above it if it is no deeper than this, m.
const DEEPEST_START: f64 = 0.5;

/// The strength of a seabed that was not tested: as good as none, kPa.
const UNTESTED_SU: f64 = 1.0;

/// Ground whose Ic is this much below that of its stratum is wholly a stringer.
const STRINGER_IC: f64 = 0.3;

/// Less net resistance than this is within the drift of a cone's zero, kPa.
const LEAST_NET: f64 = 5.0;

/// The greatest su that a layer may have, kPa.
const HARDEST_CLAY: f64 = 5000.0;

impl Interpretation {
    /// The strata, with a layer of unknown ground in each gap.
    pub(in crate::soil) fn layers(&self) -> Vec<Layer> {
        let mut layers: Vec<Layer> = Vec::new();
        for mut stratum in strata::strata(&strata::blocks(self)) {
            let reached = layers.last().map_or(0.0, Layer::bottom);
            if stratum.top - reached > Gap::NEGLIGIBLE {
                layers.push(self.untested(reached, stratum.top));
            } else {
                stratum.top = reached;
            }
            layers.push(
                self.layer(&stratum, soil(&stratum), StrengthBound::Best)
                    .with_remark("cone: qc is the mean qt"),
            );
        }
        layers
    }

    /// Thin slices of the strata, carried across short gaps.
    pub(in crate::soil) fn seabed_layers(&self, bound: StrengthBound) -> Vec<Layer> {
        let blocks = strata::blocks(self);
        let layer = |bed: ConeBed| {
            let su = bed.net.max(LEAST_NET) / self.sounding().nkt().at(bound);
            let with_su = |soil| {
                self.layer(&bed, soil, bound).with_derived(
                    Property::Su,
                    su.min(HARDEST_CLAY),
                    Rule::SuFromQc,
                )
            };
            match soil(&bed) {
                Soil::Sand => self.layer(&bed, Soil::Sand, bound),
                // Under a quick load it is one more soft clay.
                Soil::Peat => with_su(Soil::Clay),
                soil => with_su(soil),
            }
        };
        let (mut layers, mut above) = (Vec::<Layer>::new(), None::<ConeBed>);
        for stratum in strata::strata(&blocks) {
            let (top, bottom) = (above.map_or(0.0, |above| above.bottom), stratum.top);
            let like = |bed: ConeBed| {
                let layer = layer(ConeBed { top, bottom, ..bed });
                let qc = layer.qc().unwrap_or_default();
                layer.with_assumed(Property::Qc, qc)
            };
            layers.extend(match above {
                _ if bottom - top < DEPTH_TOLERANCE => None,
                None if bottom <= DEEPEST_START => Some(like(stratum)),
                None => {
                    let mud = self.weighed(Layer::new(top, bottom, Soil::Clay));
                    Some(mud.with_assumed(Property::Su, UNTESTED_SU))
                }
                Some(_) if bottom - top > LONGEST_BRIDGED_GAP => Some(self.untested(top, bottom)),
                Some(above) => Some(like(if above.net < stratum.net { above } else { stratum })),
            });
            layers.extend(slices(&stratum, &blocks).map(layer));
            above = Some(stratum);
        }
        layers
    }

    /// What [`Profile::seabed`](crate::soil::Profile::seabed) assumes of this sounding.
    pub fn seabed_notes(&self) -> Vec<Note> {
        let nkt = |bound| Detail::Number(self.sounding().nkt().at(bound));
        let mut notes = vec![
            (NKT_RANGE.note().with("best", nkt(StrengthBound::Best)))
                .with("greatest", nkt(StrengthBound::Lower))
                .with("least", nkt(StrengthBound::Upper)),
        ];
        let start = self.sounding().readings()[0].depth();
        if start > DEEPEST_START {
            notes.push(UNTESTED_SEABED.note().with("depth", Detail::Length(start)));
        }
        if self.gaps().iter().any(|gap| gap.top >= start && gap.thickness() <= LONGEST_BRIDGED_GAP)
        {
            notes.push(BRIDGED_GAPS.note().with("longest", Detail::Length(LONGEST_BRIDGED_GAP)));
        }
        notes
    }

    fn layer(&self, bed: &ConeBed, soil: Soil, bound: StrengthBound) -> Layer {
        let stress = (self.total_stress(bed.top) + self.total_stress(bed.bottom)) / 2.0;
        let qt = (bed.net + stress).round().clamp(10.0, 150e3);
        let layer = self.weighed(Layer::new(bed.top, bed.bottom, soil)).with(Property::Qc, qt);
        let nkt = self.sounding().nkt().at(bound);
        match bed.kind() {
            Draining::Drained => layer,
            Draining::Uncertain => layer.with(Property::Nkt, nkt).with_uncertain_drainage(),
            Draining::Undrained => layer.with(Property::Nkt, nkt),
        }
    }

    fn untested(&self, top: f64, bottom: f64) -> Layer {
        let bare = Layer::new(top, bottom, Soil::Unknown);
        let weighed = self.weighed(bare.clone());
        // Left without a weight, it is given this one and marked as assumed.
        let usual = correlations::assumed_unit_weight(Soil::Unknown);
        let layer = if weighed.unit_weight() == Some(usual) { bare } else { weighed };
        layer.without_friction().with_remark("cone: no readings")
    }

    /// Gives a layer the weight that keeps the sounding's stresses.
    fn weighed(&self, layer: Layer) -> Layer {
        let load = self.total_stress(layer.bottom()) - self.total_stress(layer.top());
        let weight = ((1e3 * load / layer.thickness()).round() / 1e3).clamp(10.0, 32.0);
        match self.sounding().readings().iter().all(|reading| reading.unit_weight().is_some()) {
            true => layer.with_unit_weight(weight),
            false => layer.with_derived(Property::UnitWeight, weight, Rule::WeightFromQc),
        }
    }
}

fn soil(bed: &ConeBed) -> Soil {
    match bed.kind() {
        Draining::Drained => Soil::Sand,
        Draining::Uncertain => Soil::Silt,
        Draining::Undrained if SoilBehaviour::of(bed.ic) == SoilBehaviour::Organic => Soil::Peat,
        Draining::Undrained => Soil::Clay,
    }
}

/// A stratum in slices that have its soil and their own resistance.
fn slices(stratum: &ConeBed, blocks: &[ConeBed]) -> impl Iterator<Item = ConeBed> {
    let reaching = |depth: f64| blocks.partition_point(|block| block.top < depth - DEPTH_TOLERANCE);
    let own = &blocks[reaching(stratum.top)..reaching(stratum.bottom)];
    let as_stratum = |block: &ConeBed| {
        // The resistance of a stringer of sand says nothing of the clay's strength.
        let is_sand = stratum.kind() == Draining::Drained;
        let sandiness = if is_sand {
            0.0
        } else {
            strata::rise(stratum.ic.min(strata::UNCERTAIN_IC.1) - block.ic, (0.0, STRINGER_IC))
        };
        let net = block.net - sandiness * (block.net - stratum.net).max(0.0);
        ConeBed { net, ic: stratum.ic, ..*block }
    };
    own.chunk_by(|a, b| a.cell(SLICES_PER_METRE) == b.cell(SLICES_PER_METRE))
        .map(move |slice| ConeBed::joining(slice.iter().map(as_stratum)))
}
