//! Simulated soundings.

use geocapacity::soil::cone::{ConeReading, Sounding};
use geocapacity::soil::{Profile, Water};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{Rng, SeedableRng};

/// A bed's bottom (m), its cone resistance (kPa) and its friction ratio (%).
pub type Bed = (f64, f64, f64);

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(2009);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// A reading every 2 cm through `beds`, each off by up to the share `noise`.
pub fn readings(beds: &[Bed], noise: f64) -> Vec<ConeReading> {
    let mut random = rand::rngs::StdRng::seed_from_u64(1);
    let mut noisy = |value: f64| value * (1.0 + noise * random.gen_range(-1.0..1.0));
    let depths = (0..).map(|step| f64::from(step) / 50.0);
    let in_beds = depths.map_while(|depth| Some((depth, beds.iter().find(|bed| depth < bed.0)?)));
    let reading = |(depth, &(_, qc, ratio)): (f64, &Bed)| {
        ConeReading::new(depth).with_qc(noisy(qc)).with_fs(noisy(qc * ratio / 100.0))
    };
    in_beds.map(reading).collect()
}

/// The same trace with a reading midway between each pair.
pub fn twice_as_fine(readings: &[ConeReading]) -> Vec<ConeReading> {
    let midway = readings.windows(2).map(|pair| {
        let mean = |value: fn(&ConeReading) -> Option<f64>| {
            Some((value(&pair[0])? + value(&pair[1])?) / 2.0)
        };
        let reading = ConeReading::new((pair[0].depth() + pair[1].depth()) / 2.0);
        let reading = reading.with_qc(mean(ConeReading::qc)).with_qt(mean(ConeReading::qt));
        reading.with_fs(mean(ConeReading::fs))
    });
    readings.iter().copied().chain(midway).collect()
}

pub fn profile(readings: impl IntoIterator<Item = ConeReading>) -> Profile {
    let profile = Profile::from_sounding(Sounding::new(readings).unwrap()).unwrap();
    profile.with_water(Water::at(0.0)).unwrap()
}

/// Three to seven beds of clay, silt or sand, and then 12 m of sand.
pub fn any_beds() -> impl Strategy<Value = Vec<Bed>> {
    let clay = (400.0..2500.0, 2.5..5.0);
    let soil = prop_oneof![clay, (1500.0..5000.0, 1.2..2.2), (5e3..30e3, 0.4..1.0)];
    prop::collection::vec((0.3..4.0, soil), 3..8).prop_map(|mut beds| {
        beds.push((12.0, (20e3, 0.6)));
        let stack = |depth: &mut f64, (thickness, (qc, ratio))| {
            *depth += thickness;
            Some((*depth, qc, ratio))
        };
        beds.into_iter().scan(0.0, stack).collect()
    })
}
