//! Correlations with the SPT blow count and the cone resistance.

use super::{Soil, chart};

/// One pound per cubic foot, kN/m³.
const PCF: f64 = 0.157_087_46;

/// Undrained strength for each blow of N60, kPa: within NAVFAC DM 7.01's bands.
pub(super) const SU_PER_BLOW: f64 = 6.0;

/// Higher counts are refusals, which say nothing more of the strength.
pub(super) const HIGHEST_COUNT: f64 = 100.0;

/// Robertson (2009): the usual cone factor, within a range of 10 to 20.
pub(super) const USUAL_NKT: f64 = 14.0;

/// Mesri (1975): su over effective stress in a normally consolidated soil.
pub(super) const NORMALLY_CONSOLIDATED: f64 = 0.22;

/// Very loose silt in Bowles's table, degrees.
pub(super) const LEAST_PHI: f64 = 25.0;

/// API RP 2A takes delta this far below phi, degrees.
pub(super) const DELTA_BELOW_PHI: f64 = 5.0;

/// The reference pressure of the cone correlations, kPa.
const ATMOSPHERE: f64 = 100.0;

/// Bowles (1977): the middle of each range, against corrected N.
const BOWLES_N: [f64; 5] = [0.0, 4.0, 10.0, 30.0, 50.0];
const BOWLES_PHI: [f64; 5] = [27.5, 29.5, 32.5, 37.5, 40.5];
const BOWLES_PCF: [f64; 5] = [85.0, 102.5, 120.0, 125.0, 140.0];

/// NAVFAC DM 7.01: saturated clay at the ends of each band of N.
const NAVFAC_N: [f64; 6] = [0.0, 2.0, 4.0, 8.0, 15.0, 30.0];
const NAVFAC_PCF: [f64; 6] = [90.0, 100.0, 110.0, 120.0, 130.0, 140.0];

/// Peck et al. (1974): Cn for an effective stress in kPa. The constant is 20 tsf.
pub(super) fn overburden_factor(stress: f64) -> f64 {
    (0.77 * (1915.2 / stress.max(f64::MIN_POSITIVE)).log10()).clamp(0.4, 2.0)
}

/// Silt takes the low end of each of Bowles's ranges, which are for sand.
fn silt_allowance(soil: Soil) -> f64 {
    if soil == Soil::Silt { 2.5 } else { 0.0 }
}

pub(super) fn phi_from_n(soil: Soil, n_corrected: f64) -> f64 {
    chart::read(&BOWLES_N, &BOWLES_PHI, n_corrected) - silt_allowance(soil)
}

pub(super) fn n_from_phi(soil: Soil, phi: f64) -> f64 {
    chart::read(&BOWLES_PHI, &BOWLES_N, phi + silt_allowance(soil))
}

pub(super) fn sand_unit_weight(n: f64) -> f64 {
    chart::read(&BOWLES_N, &BOWLES_PCF, n) * PCF
}

pub(super) fn clay_unit_weight(n: f64) -> f64 {
    chart::read(&NAVFAC_N, &NAVFAC_PCF, n) * PCF
}

/// For a layer with nothing to derive a weight from, kN/m³. Light, since weight adds capacity.
pub(super) fn assumed_unit_weight(soil: Soil) -> f64 {
    match soil {
        Soil::Void => 10.0,
        Soil::Peat => 11.0,
        Soil::Clay | Soil::Silt | Soil::MadeGround | Soil::Unknown => 17.0,
        Soil::Sand | Soil::Gravel => 18.0,
        Soil::Chalk => 19.0,
        Soil::Rock => 22.0,
    }
}

impl Soil {
    /// Robertson's cone resistance for each blow of N60, kPa, by soil behaviour zone.
    pub(crate) fn qc_per_blow(self) -> f64 {
        match self {
            Self::Peat | Self::Void => 100.0,
            Self::Clay => 150.0,
            Self::Silt => 200.0,
            Self::MadeGround | Self::Unknown => 300.0,
            Self::Sand | Self::Chalk | Self::Rock => 500.0,
            Self::Gravel => 600.0,
        }
    }
}

/// The delta of the API RP 2A soil class. Silt lies two classes below sand of the same density.
pub(super) fn delta_from_n(soil: Soil, n_corrected: f64) -> f64 {
    const CLASS_LIMITS: [f64; 4] = [4.5, 10.5, 30.5, 50.5];
    // A class is reached this far past its limit: a step would add half to the capacity at once.
    const RAMP: f64 = 0.1;
    let reached = |limit: f64| ((n_corrected / limit - 1.0) / RAMP).clamp(0.0, 1.0);
    delta_of_class(soil, CLASS_LIMITS.map(reached).iter().sum())
}

/// As [`delta_from_n`], by relative density: straight lines between the middles of API's classes.
pub(super) fn delta_from_density(soil: Soil, relative_density: f64) -> f64 {
    const CLASS_MIDDLES: [f64; 5] = [0.075, 0.25, 0.5, 0.75, 0.925];
    let class = chart::read(&CLASS_MIDDLES, &[0.0, 1.0, 2.0, 3.0, 4.0], relative_density);
    delta_of_class(soil, class)
}

fn delta_of_class(soil: Soil, class: f64) -> f64 {
    let class = if soil == Soil::Silt { (class - 2.0).max(0.0) } else { class };
    15.0 + 5.0 * class
}

/// su = (qt - total stress) / Nkt (Robertson 2009), and never below zero. All in kPa.
pub(super) fn su_from_cone(qt: f64, total_stress: f64, nkt: f64) -> f64 {
    (qt - total_stress).max(0.0) / nkt
}

/// phi = 17.6 + 11 log10((qt/pa) / sqrt(s'/pa)) degrees (Kulhawy and Mayne 1990), for clean quartz
/// sand. Stresses are in kPa.
pub(super) fn phi_from_cone(qt: f64, effective_stress: f64) -> f64 {
    17.6 + 11.0 * (qt / (effective_stress * ATMOSPHERE).sqrt()).log10()
}

/// Dr = ln(qc / (157 s'^0.55)) / 2.41 (Baldi et al. 1986), for normally consolidated sand, held
/// within 0 to 1. Stresses are in kPa.
pub(super) fn density_from_cone(qc: f64, effective_stress: f64) -> f64 {
    ((qc / (157.0 * effective_stress.powf(0.55))).ln() / 2.41).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overburden_factor_matches_gec12_table_d4() {
        let stresses = [5.03, 30.16, 55.3, 98.54, 190.99, 295.9];
        for (stress, factor) in stresses.into_iter().zip([1.99, 1.39, 1.19, 0.99, 0.77, 0.62]) {
            assert!((overburden_factor(stress) - factor).abs() < 0.006, "{stress}");
        }
        assert_eq!([0.0, 1e4].map(overburden_factor), [2.0, 0.4]);
    }

    #[test]
    fn api_classes_change_after_each_band_without_a_step() {
        let delta = |step: i32| delta_from_n(Soil::Sand, 1.01f64.powi(step));
        assert!((0..500).all(|step| (0.0..0.6).contains(&(delta(step + 1) - delta(step)))));
        let deltas = [4.0, 5.0, 10.0, 12.0, 30.0, 34.0, 50.0, 56.0];
        let deltas = deltas.map(|n| delta_from_n(Soil::Sand, n));
        assert_eq!(deltas, [15.0, 20.0, 20.0, 25.0, 25.0, 30.0, 30.0, 35.0]);
    }
}
