//! Robertson's (2009) normalised soil behaviour type, and his unit weight.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Atmospheric pressure, kPa.
const PA: f64 = 100.0;

/// From this Ic up the cone is undrained, and gives su.
pub(super) const UNDRAINED_IC: f64 = 2.6;

/// Below this effective stress, a few centimetres down, the exponent n has no single value, kPa.
const LEAST_STRESS: f64 = 0.25;

/// How the soil behaves around the cone: Robertson's zones 1 to 7.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SoilBehaviour {
    /// Zone 1, sensitive fine-grained soil: Qtn < 12 exp(−1.4 Fr).
    SensitiveClay,
    /// Zone 2: Ic from 3.60.
    Organic,
    /// Zone 3, silty clay to clay: Ic from 2.95.
    Clay,
    /// Zone 4, clayey silt to silty clay: Ic from 2.60.
    ClayeySilt,
    /// Zone 5, silty sand to sandy silt: Ic from 2.05.
    SiltySand,
    /// Zone 6, clean to silty sand: Ic from 1.31.
    Sand,
    /// Zone 7, gravelly or dense sand.
    GravellySand,
}

impl SoilBehaviour {
    /// The values of Ic at which zones 7 to 3 end.
    pub(crate) const BOUNDARIES: [f64; 5] = [1.31, 2.05, UNDRAINED_IC, 2.95, 3.6];

    /// The zone, from 7 to 2, of this Ic.
    pub(super) fn of(ic: f64) -> Self {
        use SoilBehaviour::{Clay, ClayeySilt, GravellySand, Organic, Sand, SiltySand};
        let zones = [GravellySand, Sand, SiltySand, ClayeySilt, Clay, Organic];
        zones[Self::BOUNDARIES.partition_point(|&boundary| boundary <= ic)]
    }

    /// The words that tables use.
    pub fn name(self) -> &'static str {
        match self {
            Self::SensitiveClay => "sensitive clay",
            Self::Organic => "organic soil",
            Self::Clay => "clay",
            Self::ClayeySilt => "clayey silt",
            Self::SiltySand => "silty sand",
            Self::Sand => "sand",
            Self::GravellySand => "gravelly sand",
        }
    }
}

impl fmt::Display for SoilBehaviour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// A place on Robertson's chart.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Classification {
    pub ic: f64,
    pub is_sensitive: bool,
}

impl Classification {
    /// For ground that is too weak to give the cone any net resistance.
    pub(super) const CLAY: Self = Self { ic: 3.3, is_sensitive: false };

    /// For ground that is too strong to be anything else.
    pub(super) const SAND: Self = Self { ic: 2.0, is_sensitive: false };

    /// From the net cone resistance qt − σv, the sleeve friction and the effective stress, in kPa.
    /// `None` unless all are above zero.
    ///
    /// ```text
    /// Fr  = 100 fs / (qt − σv)
    /// Qtn = ((qt − σv) / pa) (pa / σ′v)^n          without a cap on the second factor
    /// Ic  = √((3.47 − log Qtn)² + (log Fr + 1.22)²)
    /// n   = min(1, 0.381 Ic + 0.05 σ′v / pa − 0.15)
    /// ```
    pub(super) fn new(net: f64, fs: f64, stress: f64) -> Option<Self> {
        if !(net > 0.0 && fs > 0.0 && stress >= LEAST_STRESS) {
            return None;
        }
        let fr = 100.0 * fs / net;
        let (log_net, log_stress) = (log(net / PA), log(PA / stress));
        let friction_term = (log(fr) + 1.22).powi(2);
        let n_without_ic = 0.05 * stress / PA - 0.15;

        // log Qtn is linear in n, and n in Ic, so Ic² = (x − b Ic)² + the friction term: a
        // quadratic with one positive root, which needs no iteration.
        let (x, b) = (3.47 - log_net - n_without_ic * log_stress, 0.381 * log_stress);
        let root =
            (x * x + friction_term) / (x * b + (x * x + (1.0 - b * b) * friction_term).sqrt());
        let n = (0.381 * root + n_without_ic).min(1.0);

        let log_qtn = log_net + n * log_stress;
        let ic = ((3.47 - log_qtn).powi(2) + friction_term).sqrt();
        let is_sensitive = log_qtn < log(12.0) - 1.4 * fr * std::f64::consts::LOG10_E;
        Some(Self { ic, is_sensitive }).filter(|_| ic.is_finite())
    }

    pub(super) fn behaviour(self) -> SoilBehaviour {
        if self.is_sensitive { SoilBehaviour::SensitiveClay } else { SoilBehaviour::of(self.ic) }
    }
}

/// Ic with the stress factor (pa/σ′v)^n at 1.7, its usual cap.
pub(super) fn capped_ic(net: f64, fr: f64) -> f64 {
    ((3.47 - log(1.7 * net / PA)).powi(2) + (log(fr) + 1.22).powi(2)).sqrt()
}

/// Robertson and Cabal (2010): γ/γw = 0.27 log Rf + 0.36 log(qt/pa) + 1.236, with Rf = 100 fs/qt.
/// It is kept between the weights of peat and of dense gravel, kN/m³.
pub(super) fn unit_weight(qt: f64, fs: f64, water_unit_weight: f64) -> Option<f64> {
    (qt > 0.0 && fs > 0.0).then(|| {
        let ratio = 0.27 * log(100.0 * fs / qt) + 0.36 * log(qt / PA) + 1.236;
        (ratio * water_unit_weight).clamp(11.0, 22.5)
    })
}

/// Base 10, by way of the faster natural logarithm.
fn log(value: f64) -> f64 {
    value.ln() * std::f64::consts::LOG10_E
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn the_closed_form_agrees_with_bisection(
            log_net in 0.0..5.2_f64, log_fr in -2.0..1.5_f64, log_stress in -0.6..3.7_f64,
        ) {
            let [net, fr, stress] = [log_net, log_fr, log_stress].map(|it| 10_f64.powf(it));
            let ic = |n: f64| (3.47 - (net / PA * (PA / stress).powf(n)).log10()).hypot(log_fr + 1.22);
            let (mut low, mut high) = (-0.15, 1.0);
            for _ in 0..60 {
                let n = (low + high) / 2.0;
                if n < 0.381 * ic(n) + 0.05 * stress / PA - 0.15 { low = n } else { high = n }
            }
            let found = Classification::new(net, fr * net / 100.0, stress).unwrap();
            prop_assert!((found.ic - ic(low)).abs() < 1e-8);
        }
    }
}
