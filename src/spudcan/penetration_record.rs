//! The load and penetration measured while a leg is preloaded.

use serde::{Deserialize, Serialize};

use super::curve::DROP;
use crate::error::{require_at_most, require_within};
use crate::{Error, Result};

/// A reading every second for over a day.
const MOST_READINGS: usize = 100_000;
/// A forecast is compared with no more readings than this, since their errors are much alike...
const MOST_COMPARED: usize = 6;
/// ...and with none closer than this many diameters.
const CLOSEST: f64 = 0.03;
/// Below this share of the greatest load, the seabed's own unevenness decides the penetration.
const LIGHTEST: f64 = 0.1;
/// A load within this share of the greatest so far is still pushing the leg down.
const STILL_LOADED: f64 = 0.97;

/// One reading of a [`PenetrationRecord`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LoadReading {
    /// Depth of the widest section, m; negative while only the cone is in the seabed.
    pub penetration: f64,
    /// The load on the seabed, kN.
    pub load: f64,
}

impl LoadReading {
    /// A penetration in m under a load in kN.
    ///
    /// # Errors
    /// If either cannot be right.
    pub fn new(penetration: f64, load: f64) -> Result<Self> {
        require_within("penetration", penetration, -60.0..=300.0, "m")?;
        require_within("load", load, 0.0..=1e7, "kN")?;
        Ok(Self { penetration, load })
    }
}

/// The readings of one leg, in time order. They may include unloading.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<LoadReading>", into = "Vec<LoadReading>")]
pub struct PenetrationRecord(Vec<LoadReading>);

impl PenetrationRecord {
    /// Checks the readings.
    ///
    /// # Errors
    /// If there are more than 100,000, none has a load, or a value cannot be right, which is an
    /// [`Error::Item`].
    pub fn new(readings: impl IntoIterator<Item = LoadReading>) -> Result<Self> {
        let readings: Vec<LoadReading> = readings.into_iter().take(MOST_READINGS + 1).collect();
        require_at_most("readings in one record", readings.len(), MOST_READINGS)?;
        for (index, reading) in readings.iter().enumerate() {
            LoadReading::new(reading.penetration, reading.load).map_err(|it| it.at_item(index))?;
        }
        if readings.iter().all(|reading| reading.load == 0.0) {
            return Err(Error::invalid("load", "a record needs a load above zero"));
        }
        Ok(Self(readings))
    }

    /// The readings, in time order.
    pub fn readings(&self) -> &[LoadReading] {
        &self.0
    }

    /// Each reading, with the last one at which the load was near its greatest so far.
    fn since_full_load(&self) -> impl Iterator<Item = (LoadReading, LoadReading)> {
        let greatest = self.0.iter().map(|reading| reading.load).fold(0.0, f64::max);
        let lightest = LIGHTEST * greatest;
        let telling = self.0.iter().skip_while(move |reading| reading.load < lightest);
        telling.scan((0.0_f64, None), |(highest, full), &reading| {
            *highest = highest.max(reading.load);
            if reading.load >= STILL_LOADED * *highest {
                *full = Some(reading);
            }
            Some((reading, (*full)?))
        })
    }

    /// The peak and the deepest reading after it, if the leg went on down under a falling load.
    pub(super) fn plunge(&self, diameter: f64) -> Option<(LoadReading, LoadReading)> {
        let drops = self.since_full_load().filter(|(reading, peak)| {
            reading.load <= (1.0 - DROP.size) * peak.load
                && reading.penetration >= peak.penetration + DROP.length * diameter
        });
        let deepest = drops.max_by(|a, b| a.0.penetration.total_cmp(&b.0.penetration));
        deepest.map(|(reading, peak)| (peak, reading))
    }

    /// A few readings, spread over the depth, at which the soil was giving way. After unloading, a
    /// leg says nothing new until it is back at its greatest load, or sinks further without it.
    pub(super) fn at_failure(&self, diameter: f64) -> Vec<LoadReading> {
        let (mut failing, mut deepest) = (Vec::new(), f64::MIN);
        for (reading, full) in self.since_full_load() {
            let sinks = reading.penetration > deepest + CLOSEST * diameter;
            if reading == full || (sinks && reading.load > 0.0) {
                failing.push(reading);
                deepest = deepest.max(reading.penetration);
            }
        }
        let depths = || failing.iter().map(|reading| reading.penetration);
        let range = depths().fold(f64::MIN, f64::max) - depths().fold(f64::MAX, f64::min);
        let spacing = (range / (MOST_COMPARED - 1) as f64).max(CLOSEST * diameter);
        failing.reverse();
        failing.dedup_by(|earlier, kept| kept.penetration - earlier.penetration < 0.999 * spacing);
        failing
    }
}

impl TryFrom<Vec<LoadReading>> for PenetrationRecord {
    type Error = Error;

    fn try_from(readings: Vec<LoadReading>) -> Result<Self> {
        Self::new(readings)
    }
}

impl From<PenetrationRecord> for Vec<LoadReading> {
    fn from(record: PenetrationRecord) -> Self {
        record.0
    }
}
