//! The checked readings of one location.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::nkt::Nkt;
use super::reading::ConeReading;
use crate::error::require_at_most;
use crate::{Error, Result};

/// The most readings in one sounding: one every millimetre to 100 m.
pub const MAX_READINGS: usize = 100_000;

/// Readings this close are always joined, as across a change of rods, m.
pub(super) const LONGEST_BRIDGE: f64 = 0.2;

/// A step this many times the usual one is a gap.
const GAP_IN_STEPS: f64 = 5.0;

/// Rows that are usually further apart than this draw an idealised profile, which has no gaps, m.
const WIDEST_FIELD_STEP: f64 = 0.35;

/// The median fs/qt of real ground lies well within these.
const FRICTION_RATIOS: std::ops::RangeInclusive<f64> = 2e-4..=0.4;

/// Ground without readings: above the first, or between two. Depths are in m.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Gap {
    /// The last reading above it, or zero.
    pub top: f64,
    /// The first reading below it.
    pub bottom: f64,
}

impl Gap {
    /// A cone takes its first reading about this far down, m.
    pub(super) const NEGLIGIBLE: f64 = 0.05;

    /// Its thickness.
    pub fn thickness(&self) -> f64 {
        self.bottom - self.top
    }
}

/// One cone penetration test, or the joined pushes of one borehole. Clones share the readings.
///
/// Values vary linearly between readings, except across a [`Gap`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "SavedSounding", into = "SavedSounding")]
pub struct Sounding {
    readings: Arc<[ConeReading]>,
    gaps: Vec<Gap>,
    /// The depth of the first reading of each downhole push, from the top down.
    pub(super) push_starts: Vec<f64>,
    source: Option<Box<str>>,
    nkt: Nkt,
}

impl Sounding {
    /// Checks readings that are in any order.
    ///
    /// Those without a cone resistance are left out, and leave a gap if that parts their
    /// neighbours by over 0.2 m. So does any step of over 0.2 m and five times the usual one.
    ///
    /// # Errors
    /// An [`Error::Item`] for a value that no cone gives or a depth that repeats. Also if there are
    /// under two readings or over [`MAX_READINGS`], or the sleeve friction is missing or absurd.
    pub fn new(readings: impl IntoIterator<Item = ConeReading>) -> Result<Self> {
        let given: Vec<_> = readings.into_iter().take(MAX_READINGS + 1).collect();
        require_at_most("readings in one sounding", given.len(), MAX_READINGS)?;
        for (index, reading) in given.iter().enumerate() {
            reading.check().map_err(|fault| fault.at_item(index))?;
        }
        let mut order: Vec<usize> = (0..given.len()).collect();
        order.sort_by(|&a, &b| given[a].depth().total_cmp(&given[b].depth()));

        let mut readings: Vec<ConeReading> = Vec::with_capacity(given.len());
        let (mut follows_void, mut after_void) = (Vec::with_capacity(given.len()), false);
        for index in order {
            let reading = given[index];
            if reading.is_void() {
                after_void = true;
            } else if readings.last().is_some_and(|above| above.depth() == reading.depth()) {
                let cause = format!(
                    "the depth {} m repeats; a sounding has one reading at each depth",
                    (reading.depth() * 1e4).round() / 1e4
                );
                return Err(Error::invalid("depth", cause).at_item(index));
            } else {
                readings.push(reading);
                follows_void.push(std::mem::take(&mut after_void));
            }
        }
        if readings.len() < 2 {
            return Err(Error::invalid("qc", "a sounding needs a cone resistance at two depths"));
        }
        check_friction(&readings)?;
        let gaps = gaps(&readings, &follows_void);
        let sounding = Self {
            readings: readings.into(),
            gaps,
            push_starts: Vec::new(),
            source: None,
            nkt: Nkt::default(),
        };
        if sounding.stretches().all(|stretch| stretch.len() < 2) {
            return Err(Error::invalid("qc", "every reading stands alone between voids"));
        }
        Ok(sounding)
    }

    /// Sets the cone factor.
    #[must_use]
    pub fn with_nkt(self, nkt: Nkt) -> Self {
        Self { nkt, ..self }
    }

    /// Says where the readings came from, such as their file, for messages.
    #[must_use]
    pub fn with_source(self, source: &str) -> Self {
        Self { source: Some(source.into()), ..self }
    }

    /// Where the readings came from, if that was said.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// The cone factor.
    pub fn nkt(&self) -> Nkt {
        self.nkt
    }

    /// The readings from the top down. Each has a cone resistance.
    pub fn readings(&self) -> &[ConeReading] {
        &self.readings
    }

    /// The ground without readings, from the top down.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// Depth of the last reading, m.
    pub fn depth(&self) -> f64 {
        self.readings[self.readings.len() - 1].depth()
    }

    /// The runs of readings between the gaps.
    pub(crate) fn stretches(&self) -> impl Iterator<Item = &[ConeReading]> {
        let mut rest = &self.readings[..];
        let ends = self.gaps.iter().map(|gap| gap.bottom).chain([f64::INFINITY]);
        let stretches = ends.map(move |end| {
            let stretch;
            (stretch, rest) = rest.split_at(rest.partition_point(|it| it.depth() < end));
            stretch
        });
        stretches.filter(|stretch| !stretch.is_empty())
    }
}

/// The soil is classified by fs, so a slip in its unit would misname every stratum.
fn check_friction(readings: &[ConeReading]) -> Result<()> {
    let ratio = |reading: &ConeReading| Some(reading.fs()? / reading.qt()?);
    let mut ratios: Vec<f64> =
        readings.iter().filter_map(ratio).filter(|it| *it > 0.0 && it.is_finite()).collect();
    if ratios.is_empty() {
        let cause = "no reading has a sleeve friction, so the soil cannot be classified";
        return Err(Error::invalid("fs", cause));
    }
    let median = quantile(&mut ratios, 0.5);
    if FRICTION_RATIOS.contains(&median) {
        return Ok(());
    }
    let cause = format!(
        "the sleeve friction is typically {:.4}% of the cone resistance, which no soil gives; \
         check the units of both",
        100.0 * median
    );
    Err(Error::invalid("fs", cause))
}

fn gaps(readings: &[ConeReading], follows_void: &[bool]) -> Vec<Gap> {
    let steps = || readings.windows(2).map(|it| Gap { top: it[0].depth(), bottom: it[1].depth() });
    // The upper quartile, since an idealised profile has a short step at each boundary.
    let usual = quantile(&mut steps().map(|step| step.thickness()).collect::<Vec<_>>(), 0.75);
    let is_long = |step: f64| usual <= WIDEST_FIELD_STEP && step > GAP_IN_STEPS * usual;
    let between = steps().zip(&follows_void[1..]).filter(|&(step, &has_void)| {
        step.thickness() > LONGEST_BRIDGE + 1e-6 && (has_void || is_long(step.thickness()))
    });
    let above = Some(Gap { top: 0.0, bottom: readings[0].depth() }).filter(|it| it.bottom > 0.0);
    above.into_iter().chain(between.map(|(gap, _)| gap)).collect()
}

fn quantile(values: &mut [f64], share: f64) -> f64 {
    let rank = (share * values.len() as f64) as usize;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

#[derive(Serialize, Deserialize)]
struct SavedSounding {
    readings: Vec<ConeReading>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    push_starts: Vec<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source: Option<Box<str>>,
    #[serde(default)]
    nkt: Nkt,
}

impl From<Sounding> for SavedSounding {
    fn from(sounding: Sounding) -> Self {
        // A void reading in each gap keeps it one.
        let between = sounding.gaps.iter().filter(|gap| gap.thickness() > LONGEST_BRIDGE);
        let voids = between.map(|gap| ConeReading::new((gap.top + gap.bottom) / 2.0));
        Self {
            readings: sounding.readings.iter().copied().chain(voids).collect(),
            push_starts: sounding.push_starts,
            source: sounding.source,
            nkt: sounding.nkt,
        }
    }
}

impl TryFrom<SavedSounding> for Sounding {
    type Error = Error;

    fn try_from(saved: SavedSounding) -> Result<Self> {
        Ok(Self {
            push_starts: saved.push_starts,
            source: saved.source,
            nkt: saved.nkt,
            ..Self::new(saved.readings)?
        })
    }
}
