//! The random seabeds on which the surrogate is trained.
//!
//! The ratio that it learns depends on neither the unit of length nor that of strength, so every
//! seabed lies under a disc of 1 m and has strengths of the order of 1 kPa.

use rand::Rng;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;

use crate::random::{Generator, generator};
use crate::spudcan::strength::{ClayBed, StrengthProfile};

/// The greatest depth of a disc, in diameters.
pub(super) const DEEPEST: f64 = 12.0;

/// Each seabed is drawn to this far below its disc, in diameters.
const DRAWN_BELOW: f64 = 5.0;

/// The strengths of a layered seabed stay within this factor of their middle.
const WIDEST_SPREAD: f64 = 10.0;

/// The seabed and depth of case `index` of the series that `seed` begins.
pub(super) fn draw(seed: u64, index: u64) -> (StrengthProfile, f64) {
    let random = &mut generator(seed, index);
    let rough_depth = match random.gen_range(0..100) {
        0..10 => 0.0,
        10..62 => random.gen_range(0.0..1.0),
        62..92 => random.gen_range(0.6..3.0),
        _ => log_uniform(random, 2.5, DEEPEST),
    };
    let bottom = rough_depth + DRAWN_BELOW;
    let mut su = StrengthProfile::of_checked(match random.gen_range(0..100) {
        0..48 => layered(random, rough_depth, bottom),
        48..82 => interbedded(random, rough_depth, bottom),
        _ => strengthening(random, rough_depth, bottom),
    });
    let depth = near_a_boundary(random, &su, rough_depth).clamp(0.0, DEEPEST);
    if random.gen_bool(0.25) {
        su = finely_logged(random, &su);
    }
    (su, depth)
}

fn log_uniform(random: &mut Generator, low: f64, high: f64) -> f64 {
    random.gen_range(low.ln()..high.ln()).exp()
}

fn normal(random: &mut Generator) -> f64 {
    random.sample(StandardNormal)
}

/// The thicknesses of beds down to `bottom`, with most of their boundaries near `depth`.
fn thicknesses(random: &mut Generator, depth: f64, bottom: f64) -> Vec<f64> {
    let mut top = (depth - random.gen_range(0.8..2.0)).max(0.0);
    let mut beds = Vec::from_iter((top > 0.0).then_some(top));
    for _ in 0..random.gen_range(1..=6) + if depth > 0.8 { 2 } else { 0 } {
        let thickness = match random.gen_bool(0.35) {
            true => log_uniform(random, 0.015, 0.25),
            false => random.gen_range(0.08..1.1),
        };
        if top + thickness < bottom - 1.0 {
            beds.push(thickness);
            top += thickness;
        }
    }
    beds.push(bottom - top);
    beds
}

/// Beds whose strengths have little to do with each other.
fn layered(random: &mut Generator, depth: f64, bottom: f64) -> Vec<ClayBed> {
    let spread = random.gen_range(0.25..1.4);
    let beds = thicknesses(random, depth, bottom);
    let bed = |(index, thickness): (usize, f64)| {
        let su = (spread * normal(random)).exp().clamp(WIDEST_SPREAD.recip(), WIDEST_SPREAD);
        match random.gen_range(0..100) {
            0..15 if index == 0 => ClayBed { thickness, su: 0.1 * su, gradient: su },
            0..45 => ClayBed { thickness, su, gradient: 0.0 },
            45..92 => {
                ClayBed { thickness, su, gradient: su.sqrt() * log_uniform(random, 0.1, 2.0) }
            }
            _ => ClayBed { thickness, su, gradient: -su * random.gen_range(0.0..0.8) / thickness },
        }
    };
    beds.into_iter().enumerate().map(bed).collect()
}

/// The strength at the seabed of clay that gains 1 kPa in each diameter.
fn seabed_strength(random: &mut Generator) -> f64 {
    if random.gen_bool(0.15) { 0.0 } else { log_uniform(random, 0.04, 4.0) }
}

/// Clay that strengthens steadily, with crusts, stiff beds and soft seams in it.
fn interbedded(random: &mut Generator, depth: f64, bottom: f64) -> Vec<ClayBed> {
    let (at_seabed, mut top) = (seabed_strength(random), 0.0);
    let beds = thicknesses(random, depth, bottom);
    let bed = |thickness: f64| {
        let trend = at_seabed + top;
        top += thickness;
        let middle = trend + thickness.min(1.0) / 2.0;
        match random.gen_range(0..100) {
            0..55 => ClayBed { thickness, su: trend, gradient: 1.0 },
            55..90 => {
                let su = middle.max(0.2) * log_uniform(random, 1.2, 15.0);
                ClayBed { thickness, su, gradient: random.gen_range(-1.0..1.5_f64).max(0.0) }
            }
            _ => ClayBed { thickness, su: middle * log_uniform(random, 0.1, 0.9), gradient: 0.0 },
        }
    };
    beds.into_iter().map(bed).collect()
}

/// Clay whose strength never falls with depth.
fn strengthening(random: &mut Generator, depth: f64, bottom: f64) -> Vec<ClayBed> {
    let (mut su, mut greatest_step) = (seabed_strength(random), log_uniform(random, 1.2, 100.0));
    if random.gen_bool(0.15) {
        let is_uniform = su > 0.0 && random.gen_bool(0.3);
        return vec![ClayBed {
            thickness: bottom,
            su,
            gradient: if is_uniform { 0.0 } else { 1.0 },
        }];
    }
    let beds = thicknesses(random, depth, bottom);
    let bed = |thickness: f64| {
        let is_uniform = su > 0.0 && random.gen_bool(0.4);
        let gradient = if is_uniform { 0.0 } else { log_uniform(random, 0.3, 3.0) };
        let bed = ClayBed { thickness, su, gradient };
        let step = greatest_step.powf(random.gen_range(-0.3..1.0_f64).max(0.0));
        (su, greatest_step) = (step * bed.su_at_bottom(), greatest_step / step.sqrt());
        bed
    };
    beds.into_iter().map(bed).collect()
}

/// Often moves `depth` onto a boundary or close to one, where the pressure changes fastest.
fn near_a_boundary(random: &mut Generator, su: &StrengthProfile, depth: f64) -> f64 {
    let boundaries = su.steps().map(|step| step.depth);
    let near: Vec<f64> = boundaries.filter(|boundary| (boundary - depth).abs() < 0.5).collect();
    let Some(&boundary) = near.choose(random).filter(|_| depth > 0.0) else { return depth };
    match random.gen_range(0..100) {
        0..22 => boundary,
        22..47 => boundary - log_uniform(random, 0.003, 0.2),
        47..57 => boundary + log_uniform(random, 0.003, 0.1),
        _ => depth,
    }
}

/// The seabed as a fine log would show it: in slices, with scatter, and perhaps with its
/// boundaries blurred, as a cone blurs them.
fn finely_logged(random: &mut Generator, su: &StrengthProfile) -> StrengthProfile {
    let thickness = log_uniform(random, 0.004, 0.2);
    let blur = if random.gen_bool(0.4) { log_uniform(random, 0.01, 0.2) } else { 0.0 };
    let scatter = if random.gen_bool(0.15) { 0.0 } else { log_uniform(random, 0.03, 0.35) };
    let memory: f64 = if random.gen_bool(0.5) { 0.0 } else { random.gen_range(0.3..0.95) };
    let mut deviation = normal(random);
    let slices = (0..(su.depth() / thickness) as usize).map(|index| {
        let middle = (index as f64 + 0.5) * thickness;
        deviation = memory * deviation + (1.0 - memory * memory).sqrt() * normal(random);
        let mean = su.mean((middle - blur).max(0.0), middle + blur);
        ClayBed { thickness, su: mean * (scatter * deviation).exp(), gradient: 0.0 }
    });
    StrengthProfile::of_checked(slices.collect())
}
