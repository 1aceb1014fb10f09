//! One settlement from the several gauges on a pile's head.

use crate::note::{Detail, Note, NoteKind};

/// A head may tilt, so gauges may differ by this much, m, or by this share of the greatest settlement
/// so far.
const AGREEMENT: f64 = 0.002;
const AGREEMENT_SHARE: f64 = 0.3;

const AVERAGED: NoteKind =
    NoteKind::info("gauges-averaged", "the settlement is the mean of {count} gauges");
const DISAGREES: NoteKind = NoteKind::warning(
    "gauge-disagrees",
    "\"{gauge}\" reads {least} where another gauge reads {most}, so it is left out; check them",
);

/// The mean of the named gauges at each reading, m, and notes on it.
///
/// A gauge that lags far behind another, as when it sticks or runs out of travel, would make the
/// pile seem stiffer and stronger. It is left out, with a warning.
pub fn mean_settlements(gauges: &[(&str, Vec<f64>)]) -> (Vec<f64>, Vec<Note>) {
    let readings = gauges.iter().map(|(_, values)| values.len()).min().unwrap_or(0);
    let (mut kept, mut notes) = (Vec::from_iter(gauges), Vec::new());
    loop {
        let so_far = (0..readings).scan(0.0, |greatest: &mut f64, at| {
            *greatest = kept.iter().map(|(_, values)| values[at]).fold(*greatest, f64::max);
            Some(*greatest)
        });
        let so_far: Vec<f64> = so_far.collect();
        let lag = |at: usize| {
            let order = |a: &usize, b: &usize| kept[*a].1[at].total_cmp(&kept[*b].1[at]);
            let (slowest, fastest) =
                ((0..kept.len()).min_by(order)?, (0..kept.len()).max_by(order)?);
            let (least, most) = (kept[slowest].1[at], kept[fastest].1[at]);
            (most - least > AGREEMENT.max(AGREEMENT_SHARE * so_far[at]))
                .then_some((slowest, least, most))
        };
        let Some((slowest, least, most)) = (0..readings).rev().find_map(lag) else { break };
        let note = DISAGREES.note().with("gauge", kept.remove(slowest).0);
        notes.push(
            note.with("least", Detail::SmallLength(least)).with("most", Detail::SmallLength(most)),
        );
    }
    if kept.len() > 1 {
        notes.push(AVERAGED.note().with("count", kept.len()));
    }
    let mean =
        |at: usize| kept.iter().map(|(_, values)| values[at]).sum::<f64>() / kept.len() as f64;
    ((0..readings).map(mean).collect(), notes)
}
