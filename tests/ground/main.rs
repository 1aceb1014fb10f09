//! The ground: descriptions, profiles and their readers, load tests and settlement.

#[cfg(feature = "cli")]
#[path = "../common/mod.rs"]
mod common;

#[cfg(feature = "cli")]
mod ags;
mod descriptions;
#[cfg(feature = "cli")]
mod faults;
#[cfg(feature = "cli")]
mod layers;
#[cfg(feature = "cli")]
mod load_tests;
#[cfg(feature = "cli")]
mod measured;
#[cfg(feature = "cli")]
mod readers;
mod settlement;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5930), failure_persistence: None, ..Config::default() }
}
