//! From readings as a rig logged them to a sounding.

use super::reading::ConeReading;
use super::sounding::{Gap, MAX_READINGS, Sounding};
use crate::error::{require_at_most, require_within};
use crate::note::{Detail, Note, NoteKind};
use crate::{Error, Result};

const PRE_EXCAVATED: NoteKind = NoteKind::info(
    "cone-pre-excavated",
    "{count} readings inside the pre-excavation, to {depth}, are left out",
);
const REPEATED_DEPTHS: NoteKind = NoteKind::warning(
    "cone-repeated-depths",
    "depths repeat, first at {depth} ({count} in all); the weaker reading at each is kept",
);
const OVERLAPPING_PUSHES: NoteKind = NoteKind::caution(
    "cone-overlapping-pushes",
    "pushes overlap, first at {depth}; {count} readings in ground that was already tested are \
     left out",
);

/// The pushes of one location, with the faults that field records have: depths that repeat,
/// pushes that overlap, and readings in a hole that was dug first.
#[derive(Debug, Clone, Default)]
pub struct FieldRecord {
    pushes: Vec<Vec<ConeReading>>,
    pre_excavation: f64,
}

impl FieldRecord {
    /// The readings of each push. Both may be in any order.
    pub fn new(pushes: impl IntoIterator<Item = Vec<ConeReading>>) -> Self {
        Self { pushes: pushes.into_iter().collect(), pre_excavation: 0.0 }
    }

    /// Sets the depth that was dug or drilled before the test, m.
    #[must_use]
    pub fn with_pre_excavation(self, pre_excavation: f64) -> Self {
        Self { pre_excavation, ..self }
    }

    /// The sounding, and a note of everything that was left out of it.
    ///
    /// # Errors
    /// As [`Sounding::new`], but a faulty reading is named by its depth.
    pub fn sounding(self) -> Result<(Sounding, Vec<Note>)> {
        let Self { mut pushes, pre_excavation } = self;
        require_within("pre-excavated depth", pre_excavation, 0.0..=500.0, "m")?;
        let count = pushes.iter().map(Vec::len).sum();
        require_at_most("readings in one sounding", count, MAX_READINGS)?;
        for push in &mut pushes {
            push.iter().try_for_each(check)?;
            push.sort_by(|a, b| a.depth().total_cmp(&b.depth()));
        }
        pushes.retain(|push| !push.is_empty());
        pushes.sort_by(|a, b| a[0].depth().total_cmp(&b[0].depth()));

        let (mut dug, mut repeated, mut overlapped) = (Vec::new(), Vec::new(), Vec::new());
        let mut readings: Vec<ConeReading> = Vec::with_capacity(count);
        let mut voids = Vec::new();
        let (mut push_starts, is_downhole) = (Vec::new(), pushes.len() > 1);
        for push in pushes {
            let reached = readings.last().map_or(f64::NEG_INFINITY, ConeReading::depth);
            let start = push[0].depth();
            push_starts
                .extend((is_downhole && start > reached.max(Gap::NEGLIGIBLE)).then_some(start));
            for reading in push {
                let depth = reading.depth();
                match readings.last_mut() {
                    _ if reading.is_void() => voids.push(reading),
                    _ if depth < pre_excavation - 1e-9 => dug.push(depth),
                    _ if depth <= reached => overlapped.push(depth),
                    Some(above) if above.depth() == depth => {
                        repeated.push(depth);
                        if reading.qt() < above.qt() {
                            *above = reading;
                        }
                    }
                    Some(above) if above.depth() == reached => {
                        // Whatever lies between two pushes was not tested.
                        voids.push(ConeReading::new((reached + depth) / 2.0));
                        readings.push(reading);
                    }
                    _ => readings.push(reading),
                }
            }
        }
        if readings.is_empty() && !dug.is_empty() {
            let cause = format!("{pre_excavation} m is below every reading");
            return Err(Error::invalid("pre-excavated depth", cause));
        }
        let left_out = [
            (PRE_EXCAVATED, dug.first().and(Some(&pre_excavation)), dug.len()),
            (REPEATED_DEPTHS, repeated.first(), repeated.len()),
            (OVERLAPPING_PUSHES, overlapped.first(), overlapped.len()),
        ];
        let notes = left_out.into_iter().filter_map(|(kind, depth, count)| {
            Some(kind.note().with("depth", Detail::Length(*depth?)).with("count", count))
        });
        let mut sounding = Sounding::new(readings.into_iter().chain(voids))?;
        sounding.push_starts = push_starts;
        Ok((sounding, notes.collect()))
    }
}

fn check(reading: &ConeReading) -> Result<()> {
    reading.check().map_err(|fault| match fault {
        Error::Invalid { field, cause } if field != "depth" => {
            Error::invalid(field, format!("{cause}, at a depth of {:.3} m", reading.depth()))
        }
        fault => fault,
    })
}
