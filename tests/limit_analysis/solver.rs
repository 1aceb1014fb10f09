//! Published values, and what must hold of any upper bound.

use std::sync::atomic::{AtomicUsize, Ordering};

use geocapacity::spudcan::StrengthProfile;
use geocapacity::spudcan::limit_analysis::{LimitAnalysis, curve_depths};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{DIAMETER, assert_within, seabed};

fn pressure(su: &StrengthProfile, depth: f64) -> f64 {
    LimitAnalysis::new().triangles(900).collapse(su, DIAMETER, depth).unwrap().net_pressure
}

fn random_beds(random: &mut impl Rng) -> Vec<(f64, f64, f64)> {
    let mut bed = |_| {
        (
            random.gen_range(0.3..6.0),
            random.gen_range(1.0..4.6_f64).exp(),
            random.gen_range(0.0..2.0),
        )
    };
    (0..4).map(&mut bed).collect()
}

/// Houlsby and Martin (2003), as tabulated in SNAME 5-5A: Nc of a flat disc on the surface, for
/// kD/su from 0 to 5.
#[test]
fn a_disc_on_the_surface_has_houlsby_and_martins_factors() {
    for (roughness, factors) in [
        (0.2, [5.86, 6.47, 6.98, 7.45, 7.87, 8.27]),
        (0.6, [6.03, 6.79, 7.39, 7.91, 8.38, 8.83]),
        (1.0, [6.05, 6.95, 7.63, 8.21, 8.73, 9.23]),
    ] {
        for (gradient, factor) in (0..).zip(factors) {
            let su = seabed(&[(80.0, 10.0, f64::from(gradient))]);
            let found = LimitAnalysis::new().roughness(roughness).collapse(&su, DIAMETER, 0.0);
            let case = format!("roughness {roughness}, kD/su {gradient}");
            assert_within(found.unwrap().net_pressure, 10.0 * factor, -0.1..=0.5, &case);
        }
    }
}

/// Shield (1955) found 5.69.
#[test]
fn a_smooth_disc_has_shields_factor() {
    let su = seabed(&[(80.0, 10.0, 0.0)]);
    let found = LimitAnalysis::new().roughness(0.0).collapse(&su, DIAMETER, 0.0).unwrap();
    assert_within(found.net_pressure, 56.9, -0.1..=0.3, "smooth");
}

/// The values come from a separate program, on over 10,000 triangles.
#[test]
fn layered_clay_agrees_with_a_much_finer_analysis() {
    let table = include_str!("../fixtures/limit_analysis/layered.csv");
    for line in table.lines().skip(1) {
        let cells: Vec<&str> = line.split(',').collect();
        let bed = |text: &str| {
            let parts = text.split(['m', '+', 'z']).filter_map(|part| part.trim().parse().ok());
            let parts: Vec<f64> = parts.collect();
            (parts[0], parts[1], parts[2])
        };
        let su = seabed(&cells[0].split(" / ").map(bed).collect::<Vec<_>>());
        let found = LimitAnalysis::new().collapse(&su, DIAMETER, cells[1].parse().unwrap());
        assert_within(found.unwrap().net_pressure, cells[2].parse().unwrap(), -0.1..=1.0, line);
    }
}

#[test]
fn the_pressure_scales_with_su_and_never_falls_as_su_rises() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..10 {
        let (mut beds, depth) = (random_beds(random), random.gen_range(0.0..8.0));
        let (before, case) = (pressure(&seabed(&beds), depth), format!("{beds:?} at {depth}"));
        let scaled: Vec<_> = beds.iter().map(|&(t, su, k)| (t, 3.7 * su, 3.7 * k)).collect();
        assert_within(pressure(&seabed(&scaled), depth), 3.7 * before, -0.02..=0.02, &case);

        // The mesh follows the strengths, and so brings a little noise.
        beds[random.gen_range(0..4)].1 *= 1.3;
        assert_within(pressure(&seabed(&beds), depth), before, -0.3..=30.3, &case);
    }
}

#[test]
fn a_fine_log_gives_the_pressure_of_its_layers() {
    let whole = seabed(&[(4.0, 60.0, 0.0), (2.0, 8.0, 1.0), (44.0, 25.0, 1.5)]);
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let slice = |index: u32| {
        let su = whole.at(0.02 * (f64::from(index) + 0.5));
        (0.02, su * random.gen_range(0.97..1.03), 0.0)
    };
    let sliced = seabed(&(0..2500).map(slice).collect::<Vec<_>>());
    for depth in [0.0, 3.0, 5.0] {
        let found = LimitAnalysis::new().triangles(900).collapse(&sliced, DIAMETER, depth).unwrap();
        assert!(found.triangles.len() < 1100 && found.joints.len() <= 4, "{:?}", found.joints);
        assert_within(found.net_pressure, pressure(&whole, depth), -1.0..=1.0, "sliced");
    }
}

#[test]
fn a_curve_does_not_depend_on_the_thread_count() {
    let su = seabed(&[(3.0, 40.0, 0.0), (2.0, 10.0, 0.0), (40.0, 30.0, 1.0)]);
    let (depths, solved) = (curve_depths(&su, DIAMETER, 6.0), AtomicUsize::new(0));
    assert!([0.0, 3.0, 4.75, 5.0, 6.0].iter().all(|depth| depths.contains(depth)), "{depths:?}");
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let count = || _ = solved.fetch_add(1, Ordering::Relaxed);
        pool.install(|| LimitAnalysis::new().triangles(400).curve(&su, DIAMETER, &depths, count))
    });
    assert_eq!(one.unwrap(), three.unwrap());
    assert_eq!(solved.into_inner(), 2 * depths.len());
}

#[test]
fn clay_without_strength_and_very_thin_beds_are_solved() {
    assert!(pressure(&seabed(&[(50.0, 0.0, 0.0)]), 1.0) < 1e-6);
    // Davis and Booker's limit for a disc on clay without strength at its surface is kD/6.
    assert_within(pressure(&seabed(&[(80.0, 0.0, 1.2)]), 0.0), 2.0, 0.0..=25.0, "no crust");
    let uniform = pressure(&seabed(&[(50.0, 20.0, 0.0)]), 0.0);
    for thickness in [1e-9, 0.005, 0.011] {
        let skin = seabed(&[(thickness, 60.0, 0.0), (50.0, 20.0, 0.0)]);
        assert_within(pressure(&skin, 0.0), uniform, -0.3..=2.0, "a skin");
    }
}

/// Between rough plates the pressure tends to su D/3H. The rest, which pushes the clay up to the
/// seabed, grows only slowly as the bed thins.
#[test]
fn a_very_thin_bed_is_squeezed_at_the_pressure_of_lubrication_theory() {
    for thickness in [0.012, 0.04, 0.1] {
        let su = seabed(&[(5.0, 1.0, 0.0), (50.0, 300.0, 0.0)]);
        let rest = pressure(&su, 5.0 - thickness) - DIAMETER / (3.0 * thickness);
        assert!((5.0..22.0).contains(&rest), "{thickness} m leaves {rest} kPa");
    }
}

#[test]
fn bad_settings_are_refused() {
    let (su, analysis) = (seabed(&[(50.0, 20.0, 0.0)]), LimitAnalysis::new());
    for (analysis, diameter, depth, field) in [
        (analysis.roughness(1.1), 10.0, 0.0, "roughness"),
        (analysis.triangles(usize::MAX), 10.0, 0.0, "triangles"),
        (analysis, 0.0, 0.0, "diameter"),
        (analysis, 10.0, -1.0, "depth"),
        (analysis, 10.0, f64::NAN, "depth"),
    ] {
        let error = analysis.collapse(&su, diameter, depth).unwrap_err().to_string();
        assert!(error.starts_with(field), "{error}");
    }
}
