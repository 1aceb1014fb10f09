//! A sounding under a water table: the stresses and the soil at every depth.

use serde::{Deserialize, Serialize};

use super::behaviour::{self, Classification, SoilBehaviour, UNDRAINED_IC};
use super::nkt::StrengthBound;
use super::reading::ConeReading;
use super::sounding::{Gap, LONGEST_BRIDGE, Sounding};
use crate::note::{Detail, Note, NoteKind};
use crate::soil::{DEPTH_TOLERANCE, Soil, Water, correlations};

const NO_WATER_TABLE: NoteKind = NoteKind::warning(
    "cone-no-water-table",
    "no water table is given, so the soil is classified as if it were all under water; on land \
     that understates Ic and overstates phi",
);
const STARTS_BELOW_GROUND: NoteKind = NoteKind::caution(
    "cone-starts-below-ground",
    "the readings start at {depth}; the ground above is untested, and gives a pile no friction",
);
const GAP: NoteKind = NoteKind::warning(
    "cone-gap",
    "there is a gap in the readings from {top} to {bottom}; it gives a pile no friction, and may \
     hide a weak bed",
);
const GAPS: NoteKind = NoteKind::warning(
    "cone-gaps",
    "the readings have {count} gaps, {length} in all and the longest from {top} to {bottom}; they \
     give a pile no friction, and may hide a weak bed",
);
const UNCORRECTED: NoteKind = NoteKind::caution(
    "cone-uncorrected",
    "qt is taken as qc in clay, for want of u2 or the area ratio; this understates soft clay",
);
const UNCLASSIFIED: NoteKind = NoteKind::caution(
    "cone-unclassified",
    "{length} has no sleeve friction or no net cone resistance, and takes the soil type nearest \
     to it",
);
const SENSITIVE: NoteKind =
    NoteKind::caution("cone-sensitive", "{length} is sensitive clay, which weakens when disturbed");

/// No clay gives more than this, so such a reading never borrows the class of one, kPa.
const HARDEST_CLAY_QT: f64 = 20_000.0;

/// Less than this of any kind of ground is not worth a note, m.
const NOTABLE_LENGTH: f64 = 0.25;

/// What the readings of a [`Sounding`] say of the ground, given its water table.
///
/// It is saved as its sounding alone.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Interpretation {
    sounding: Sounding,
    #[serde(skip)]
    water: Option<Water>,
    /// One for each reading.
    #[serde(skip)]
    states: Vec<State>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct State {
    unit_weight: f64,
    total_stress: f64,
    class: Classification,
    is_classified: bool,
}

/// One reading with what follows from it, in m, kN, kPa and degrees.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct InterpretedReading {
    /// As it was measured.
    pub measured: ConeReading,
    /// The corrected cone resistance.
    pub qt: f64,
    /// Total unit weight: as given, or else by Robertson and Cabal (2010).
    pub unit_weight: f64,
    /// Vertical total stress, without any water above the ground.
    pub total_stress: f64,
    /// Vertical effective stress.
    pub effective_stress: f64,
    /// The soil behaviour type index of Robertson (2009).
    pub ic: f64,
    /// False where the reading gives no Ic of its own, and takes that of the nearest.
    pub is_classified: bool,
    /// The zone of Robertson's chart.
    pub behaviour: SoilBehaviour,
    /// Undrained strength, (qt − σv)/Nkt, where Ic is 2.6 or more.
    pub su: Option<f64>,
    /// Friction angle by Kulhawy and Mayne (1990), where Ic is under 2.6.
    pub phi: Option<f64>,
    /// Relative density by Baldi et al. (1986), a fraction, where Ic is under 2.6.
    pub relative_density: Option<f64>,
}

/// The ground at the middle of a thin slice.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ConeSample {
    pub top: f64,
    pub bottom: f64,
    pub qc: f64,
    pub qt: f64,
    pub fs: Option<f64>,
    /// u2 less the hydrostatic pressure.
    pub excess_pore_pressure: Option<f64>,
    pub total_stress: f64,
    pub ic: f64,
    pub is_sensitive: bool,
}

impl ConeSample {
    /// Slices lie on a grid of this many to the metre, so that no result depends on how often the
    /// cone was read.
    pub(crate) const PER_METRE: f64 = 100.0;

    /// From this Ic up the cone is undrained.
    pub(crate) const UNDRAINED_IC: f64 = UNDRAINED_IC;

    /// The slices of that grid between two depths, with the first and last cut to fit.
    fn slices(top: f64, bottom: f64) -> impl Iterator<Item = (f64, f64)> {
        let first = ((top + DEPTH_TOLERANCE) * Self::PER_METRE) as usize;
        let end = ((bottom - DEPTH_TOLERANCE) * Self::PER_METRE).ceil() as usize;
        let edge = move |index| match index {
            _ if index == first => top,
            _ if index == end => bottom,
            _ => index as f64 / Self::PER_METRE,
        };
        (first..end).map(move |index| (edge(index), edge(index + 1))).filter(|(a, b)| b > a)
    }
}

impl Interpretation {
    /// Without a water table, all the ground is taken to be under water.
    pub(in crate::soil) fn new(sounding: Sounding, water: Option<Water>) -> Self {
        let mut interpretation = Self { sounding, water, states: Vec::new() };
        interpretation.states = interpretation.weighed_and_classified();
        interpretation.lend_classes();
        interpretation
    }

    /// The sounding.
    pub fn sounding(&self) -> &Sounding {
        &self.sounding
    }

    /// The ground without readings, from the top down.
    pub fn gaps(&self) -> &[Gap] {
        self.sounding.gaps()
    }

    /// Every reading, from the top down.
    pub fn readings(&self) -> impl ExactSizeIterator<Item = InterpretedReading> {
        let nkt = self.sounding.nkt().at(StrengthBound::Best);
        self.sounding.readings().iter().zip(&self.states).map(move |(&measured, state)| {
            let State { unit_weight, total_stress, class, is_classified } = *state;
            let (qc, qt) = measured.resistances();
            let effective_stress = self.effective_stress(total_stress, measured.depth());
            let is_undrained = class.ic >= UNDRAINED_IC;
            let is_drained = !is_undrained && effective_stress > 0.0 && qc.min(qt) > 0.0;
            InterpretedReading {
                measured,
                qt,
                unit_weight,
                total_stress,
                effective_stress,
                ic: class.ic,
                is_classified,
                behaviour: class.behaviour(),
                su: is_undrained.then(|| correlations::su_from_cone(qt, total_stress, nkt)),
                phi: is_drained.then(|| correlations::phi_from_cone(qt, effective_stress)),
                relative_density: is_drained
                    .then(|| correlations::density_from_cone(qc, effective_stress)),
            }
        })
    }

    /// What is missing from the readings, and what was assumed in its place.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::from_iter(self.gap_notes());
        let is_uncorrected = |reading: &ConeReading, state: &State| {
            state.class.ic >= UNDRAINED_IC && !reading.is_corrected()
        };
        if self.length_where(is_uncorrected) >= NOTABLE_LENGTH {
            notes.push(UNCORRECTED.note());
        }
        let unclassified = self.length_where(|it, state| !state.is_classified && it.depth() > 0.0);
        let sensitive = self.length_where(|_, state| state.class.is_sensitive);
        for (kind, length) in [(UNCLASSIFIED, unclassified), (SENSITIVE, sensitive)] {
            if length >= NOTABLE_LENGTH {
                notes.push(kind.note().with("length", Detail::Length(length)));
            }
        }
        notes
    }

    /// A warning if no water table was given. A seabed needs none.
    pub fn water_note(&self) -> Option<Note> {
        self.water.is_none().then(|| NO_WATER_TABLE.note())
    }

    fn gap_notes(&self) -> impl Iterator<Item = Note> {
        let start = self.sounding.readings()[0].depth();
        let above = STARTS_BELOW_GROUND.note().with("depth", Detail::Length(start));
        let between = &self.gaps()[usize::from(start > 0.0)..];
        let longest = between.iter().max_by(|a, b| a.thickness().total_cmp(&b.thickness()));
        let between = longest.map(|longest| {
            let length = Detail::Length(between.iter().map(Gap::thickness).sum());
            let note = match between.len() {
                1 => GAP.note(),
                count => GAPS.note().with("count", count).with("length", length),
            };
            note.with("top", Detail::Length(longest.top))
                .with("bottom", Detail::Length(longest.bottom))
        });
        (start > Gap::NEGLIGIBLE).then_some(above).into_iter().chain(between)
    }

    /// The length of ground that the chosen readings stand for, m.
    fn length_where(&self, is_chosen: impl Fn(&ConeReading, &State) -> bool) -> f64 {
        let steps = self.stretches().flat_map(|(it, states)| it.windows(2).zip(states.windows(2)));
        let chosen_part = |(pair, states): (&[ConeReading], &[State])| {
            let ends = (0..2).filter(|&end| is_chosen(&pair[end], &states[end])).count();
            (pair[1].depth() - pair[0].depth()) * ends as f64 / 2.0
        };
        steps.map(chosen_part).sum()
    }

    /// The tested ground in slices of a centimetre, from the top down.
    pub(crate) fn samples(&self) -> impl Iterator<Item = ConeSample> {
        self.stretches().flat_map(move |(readings, states)| {
            let mut below = 1;
            let slices =
                ConeSample::slices(readings[0].depth(), readings[readings.len() - 1].depth());
            slices.map(move |(top, bottom)| {
                while readings[below].depth() < (top + bottom) / 2.0 {
                    below += 1;
                }
                self.sample(top, bottom, &readings[below - 1..=below], &states[below - 1..=below])
            })
        })
    }

    /// A slice whose middle lies between a pair of readings.
    fn sample(&self, top: f64, bottom: f64, pair: &[ConeReading], states: &[State]) -> ConeSample {
        let depth = (top + bottom) / 2.0;
        let share = (depth - pair[0].depth()) / (pair[1].depth() - pair[0].depth());
        let between = |upper: f64, lower: f64| upper + share * (lower - upper);
        let (upper, lower) = (pair[0].resistances(), pair[1].resistances());
        let (qc, qt) = (between(upper.0, lower.0), between(upper.1, lower.1));
        let total_stress = between(states[0].total_stress, states[1].total_stress);
        let stress = self.effective_stress(total_stress, depth);
        let gauge =
            |of: fn(&ConeReading) -> Option<f64>| Some(between(of(&pair[0])?, of(&pair[1])?));
        let fs = gauge(ConeReading::fs);
        let excess_pore_pressure = gauge(ConeReading::u2).map(|u2| u2 - (total_stress - stress));
        let own_class = fs.and_then(|fs| Classification::new(qt - total_stress, fs, stress));
        let Classification { ic, is_sensitive } =
            own_class.unwrap_or(states[usize::from(share > 0.5)].class);
        ConeSample { top, bottom, qc, qt, fs, excess_pore_pressure, total_stress, ic, is_sensitive }
    }

    /// The bottom of the tested ground, m. A last reading that stands alone tests none.
    pub(in crate::soil) fn tested_to(&self) -> f64 {
        let tested = self.sounding.stretches().filter(|stretch| stretch.len() > 1);
        tested.last().and_then(<[_]>::last).map_or(0.0, ConeReading::depth)
    }

    /// Vertical total stress at any depth down to the last reading, kPa.
    pub(super) fn total_stress(&self, depth: f64) -> f64 {
        let readings = self.sounding.readings();
        let below = readings.partition_point(|it| it.depth() < depth).min(readings.len() - 1);
        let point = |index: usize| (readings[index].depth(), self.states[index].total_stress);
        let (upper, lower) = (below.checked_sub(1).map_or((0.0, 0.0), point), point(below));
        if depth <= upper.0 {
            return upper.1;
        }
        upper.1 + (lower.1 - upper.1) * (depth - upper.0) / (lower.0 - upper.0)
    }

    fn stretches(&self) -> impl Iterator<Item = (&[ConeReading], &[State])> {
        let mut start = 0;
        self.sounding.stretches().map(move |readings| {
            start += readings.len();
            (readings, &self.states[start - readings.len()..start])
        })
    }

    fn water(&self) -> Water {
        self.water.unwrap_or(Water::at(0.0))
    }

    fn effective_stress(&self, total_stress: f64, depth: f64) -> f64 {
        let water = self.water();
        (total_stress - water.unit_weight() * (depth - water.depth().max(0.0)).max(0.0)).max(0.0)
    }

    fn weighed_and_classified(&self) -> Vec<State> {
        let untested_weight = correlations::assumed_unit_weight(Soil::Unknown);
        let own_weight = |reading: &ConeReading| {
            let water = self.water().unit_weight();
            let derived = || behaviour::unit_weight(reading.resistances().1, reading.fs()?, water);
            reading.unit_weight().or_else(derived)
        };
        let mut states: Vec<State> = Vec::with_capacity(self.sounding.readings().len());
        let (mut reached, mut total_stress) = (0.0, 0.0);
        for stretch in self.sounding.stretches() {
            let weight_above = states.last().map_or(untested_weight, |state| state.unit_weight);
            let mut weight = stretch.iter().find_map(own_weight).unwrap_or(weight_above);
            // Weight adds capacity, so a gap is no heavier than the ground over it.
            let gap_weight = stretch[0].unit_weight().unwrap_or(weight_above.min(untested_weight));
            total_stress += gap_weight * (stretch[0].depth() - reached);
            reached = stretch[0].depth();
            for reading in stretch {
                let unit_weight = own_weight(reading).unwrap_or(weight);
                total_stress += (weight + unit_weight) / 2.0 * (reading.depth() - reached);
                (reached, weight) = (reading.depth(), unit_weight);
                let class = reading.fs().and_then(|fs| {
                    let stress = self.effective_stress(total_stress, reached);
                    Classification::new(reading.resistances().1 - total_stress, fs, stress)
                });
                let (is_classified, class) =
                    (class.is_some(), class.unwrap_or(Classification::CLAY));
                states.push(State { unit_weight, total_stress, class, is_classified });
            }
        }
        states
    }

    /// Gives each reading without an Ic that of the nearest reading with one.
    fn lend_classes(&mut self) {
        let readings = self.sounding.readings();
        let lenders: Vec<usize> =
            (0..readings.len()).filter(|&index| self.states[index].is_classified).collect();
        for (index, reading) in readings.iter().enumerate() {
            if self.states[index].is_classified {
                continue;
            }
            let distance = |lender: usize| (readings[lender].depth() - reading.depth()).abs();
            let below = lenders.partition_point(|&lender| lender < index);
            let either_side = lenders[below.saturating_sub(1)..].iter().copied().take(2);
            let Some(lender) = either_side.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
            else {
                return;
            };
            let mut class = self.states[lender].class;
            if distance(lender) > LONGEST_BRIDGE && reading.depth() > 0.0 {
                // This far off the soil may have changed, and a low qt still shows a clay.
                let net = |at: usize| readings[at].resistances().1 - self.states[at].total_stress;
                let fs = readings[lender].fs().unwrap_or(0.0) * net(index) / net(lender);
                let stress =
                    self.effective_stress(self.states[index].total_stress, reading.depth());
                let own =
                    Classification::new(net(index), fs, stress).unwrap_or(Classification::CLAY);
                class = if own.ic > class.ic { own } else { class };
            }
            if reading.resistances().1 > HARDEST_CLAY_QT && class.ic > Classification::SAND.ic {
                class = Classification::SAND;
            }
            self.states[index].class = class;
        }
    }
}
