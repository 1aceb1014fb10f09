//! One blow count from the several results that an SPT's record may hold.

use super::blows::{Blows, Drive, REFUSAL};
use super::records::Spt;
use crate::note::{Detail, Note, NoteKind};
use crate::soil::{Layer, Property};

/// The middle of the test drive lies this far below the top of an SPT, m.
const MIDDLE_OF_DRIVE: f64 = 0.3;

/// The seating and the test drive together, m.
const WHOLE_DRIVE: f64 = 0.45;

/// The energy ratio that N60 is for.
const STANDARD_ENERGY: f64 = 0.6;

/// Larger numbers stand for "no value".
const PLACEHOLDER: f64 = 999.0;

const UNREADABLE: NoteKind = NoteKind::caution(
    "spt-unreadable",
    "the SPT at {depth} (\"{report}\") has no count and was skipped",
);
const REFUSALS: NoteKind = NoteKind::info(
    "spt-refusal",
    "an SPT refusal is taken as the blows counted, at least 50 and at most 100",
);
const IMPOSSIBLE_ENERGY: NoteKind =
    NoteKind::caution("impossible-energy-ratio", "an impossible energy ratio was ignored");
const ENERGY_SHARED: NoteKind = NoteKind::info(
    "energy-ratio-shared",
    "the hole's lowest energy ratio, {ratio}, is assumed for its SPTs that have none",
);
const NO_ENERGY: NoteKind =
    NoteKind::info("no-energy-ratio", "no energy ratio is given, so N is taken as N60");

/// A test that gave a count.
#[derive(Debug, Clone, Copy)]
pub(super) struct Count {
    /// As logged, m.
    pub top: f64,
    /// Where the blows were counted, m.
    pub depth: f64,
    pub blows: Blows,
    energy_ratio: Option<f64>,
    energy_is_assumed: bool,
}

impl Count {
    pub(super) fn n60(&self) -> f64 {
        self.blows.count() * self.energy_ratio.map_or(1.0, |ratio| ratio / STANDARD_ENERGY)
    }

    pub(super) fn is_refusal(&self) -> bool {
        matches!(self.blows, Blows::Refusal(_))
    }

    pub(super) fn give_energy_to(&self, layer: Layer) -> Layer {
        match self.energy_ratio {
            Some(ratio) if self.energy_is_assumed => {
                layer.with_assumed(Property::EnergyRatio, ratio)
            }
            Some(ratio) => layer.with(Property::EnergyRatio, ratio),
            None => layer,
        }
    }

    pub(super) fn source(&self) -> String {
        format!("SPT{} at {:.2} m", if self.is_refusal() { " refusal" } else { "" }, self.top)
    }
}

/// The counts of a hole, in order of depth.
pub(super) fn counts(spts: &[Spt], notes: &mut Vec<Note>) -> Vec<Count> {
    let is_possible = |ratio: &f64| Property::EnergyRatio.check(*ratio).is_ok();
    let mut counts = Vec::new();
    for spt in spts {
        let n60 = spt.n60.filter(|n60| (0.0..PLACEHOLDER).contains(n60));
        let read = match (blows(spt), n60) {
            _ if !(0.0..PLACEHOLDER).contains(&spt.top) => None,
            (Some(blows), n60) => {
                let implied = n60.map(|n60| STANDARD_ENERGY * n60 / blows.count());
                let implied = implied.filter(|_| matches!(blows, Blows::Count(_)));
                Some((blows, spt.energy_ratio.filter(is_possible).or(implied.filter(is_possible))))
            }
            (None, n60) => n60.map(|n60| (Blows::Count(n60), Some(STANDARD_ENERGY))),
        };
        let Some((blows, energy_ratio)) = read else {
            let report =
                format!("{:.40}", if spt.report.is_empty() { &spt.n } else { &spt.report });
            notes.push(
                UNREADABLE.note().with("depth", Detail::Length(spt.top)).with("report", report),
            );
            continue;
        };
        let driven = spt.penetration.filter(|driven| *driven >= 0.0);
        let depth = spt.top + driven.map_or(MIDDLE_OF_DRIVE, |driven| driven.min(MIDDLE_OF_DRIVE));
        counts.push(Count { top: spt.top, depth, blows, energy_ratio, energy_is_assumed: false });
    }
    counts.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    if counts.iter().any(Count::is_refusal) {
        notes.push(REFUSALS.note());
    }
    if !spts.iter().filter_map(|spt| spt.energy_ratio.as_ref()).all(is_possible) {
        notes.push(IMPOSSIBLE_ENERGY.note());
    }
    // Loggers often give the hammer's energy ratio on a hole's first test alone.
    let lowest = counts.iter().filter_map(|count| count.energy_ratio).reduce(f64::min);
    if counts.iter().any(|count| count.energy_ratio.is_none()) {
        let shared = |ratio| ENERGY_SHARED.note().with("ratio", Detail::Share(ratio));
        notes.push(lowest.map_or(NO_ENERGY.note(), shared));
    }
    for count in counts.iter_mut().filter(|count| count.energy_ratio.is_none()) {
        (count.energy_ratio, count.energy_is_assumed) = (lowest, true);
    }
    counts
}

/// Where the results disagree, the weaker is taken.
fn blows(spt: &Spt) -> Option<Blows> {
    if spt.self_weight_penetration >= Some(WHOLE_DRIVE - 1e-6) {
        return Some(Blows::Count(0.0));
    }
    let is_possible = |count: &f64| (0.0..PLACEHOLDER).contains(count);
    let read = |text: &str| {
        let blows = text.parse().ok().map(Blows::Count).or_else(|| Blows::parse(text));
        blows.filter(|(Blows::Count(count) | Blows::Refusal(count))| is_possible(count))
    };
    let (written, test_blows) =
        ([read(&spt.n), read(&spt.report)], spt.test_blows.filter(is_possible));
    let (mut finished, mut refused) = (Vec::from_iter(test_blows), Vec::new());
    for blows in written.into_iter().flatten() {
        match blows {
            Blows::Count(count) => finished.push(count),
            Blows::Refusal(counted) => refused.push(counted),
        }
    }
    // Programs write 0 for the N of a refusal, so a zero counts only where nothing else does.
    let least = finished.iter().copied().filter(|count| *count > 0.0).reduce(f64::min);
    let stopped = stopped_short(spt, test_blows, least);
    match (least, refused.into_iter().chain(stopped).reduce(f64::min)) {
        (Some(count), Some(counted)) if count < counted.min(REFUSAL) && stopped.is_none() => {
            Some(Blows::Count(count))
        }
        (count, Some(counted)) => Some(Blows::Refusal(count.map_or(counted, |it| it.min(counted)))),
        (Some(count), None) => Some(Blows::Count(count)),
        (None, None) => {
            let sank = spt.self_weight_penetration > Some(0.0);
            (sank || !finished.is_empty()).then_some(Blows::Count(0.0))
        }
    }
}

/// The blows of a refusal that shows only as many blows over a short penetration.
fn stopped_short(spt: &Spt, test_blows: Option<f64>, n: Option<f64>) -> Option<f64> {
    let blows = spt.seating_blows.unwrap_or(0.0) + test_blows.unwrap_or(0.0);
    let Some(penetration) = spt.penetration else {
        // The seating drive ends at 25 blows.
        return (n.is_none() && blows >= REFUSAL / 2.0).then_some(REFUSAL);
    };
    // Some give the penetration of the test drive alone.
    let is_short = penetration < WHOLE_DRIVE - 0.01 && (penetration - 0.3).abs() > 0.006;
    let refuses = blows >= 20.0 && Drive { blows, millimetres: penetration * 1e3 }.refuses();
    (refuses || (is_short && n >= Some(REFUSAL))).then(|| test_blows.unwrap_or(REFUSAL))
}
