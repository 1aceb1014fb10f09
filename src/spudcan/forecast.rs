//! A leg's curve, peak and chance of punch-through, in the light of penetration records.

use serde::{Deserialize, Serialize};

/// The band holds this share of the plausible values.
const LEVEL: f64 = 0.9;

/// A median with its 90% band.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ForecastBand {
    /// The 5th percentile.
    pub lower: f64,
    /// The 50th.
    pub median: f64,
    /// The 95th.
    pub upper: f64,
}

impl ForecastBand {
    /// From values with their weights; `None` if there are none.
    pub(super) fn of(weighted: impl Iterator<Item = (f64, f64)>) -> Option<Self> {
        let mut weighted: Vec<(f64, f64)> = weighted.collect();
        weighted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let total = weighted.iter_mut().fold(0.0, |below, (_, weight)| {
            *weight += below;
            *weight
        });
        let quantile = |share: f64| {
            let index = weighted.partition_point(|&(_, below)| below < share * total);
            weighted.get(index).map(|&(value, _)| value)
        };
        let tail = (1.0 - LEVEL) / 2.0;
        Some(Self { lower: quantile(tail)?, median: quantile(0.5)?, upper: quantile(1.0 - tail)? })
    }
}

/// The forecast for one leg from the seabeds that explain the records on its profile.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UpdatedForecast {
    /// The leg load in kN at each depth in m, from the first touch of the tip down.
    pub curve: Vec<(f64, ForecastBand)>,
    /// The peak load, kN, if most of those seabeds have a peak.
    pub peak: Option<ForecastBand>,
    /// The penetration under the preload, m, if the leg stops within the known ground throughout
    /// the band.
    pub penetration: Option<ForecastBand>,
    /// The chance of punch-through, by the worst of the methods that explain the records; `None`
    /// without a preload.
    pub probability: Option<f64>,
    /// How many of the drawn seabeds it rests on, in effect.
    pub effective_seabeds: f64,
}
