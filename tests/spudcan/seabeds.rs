//! Short ways to write a seabed and a leg.

use geocapacity::soil::{Layer, Profile, Soil};
use geocapacity::spudcan::{
    Assessment, Assessor, Curve, Method, SandOverClay, Spudcan, SpudcanCase, Verdict,
};

/// A layer waiting for its depths.
#[derive(Debug, Clone, Copy)]
pub enum Bed {
    /// Thickness, su and its gradient.
    Clay(f64, f64, f64),
    /// Thickness and phi.
    Sand(f64, f64),
    Unknown(f64),
}
use Bed::{Clay, Sand, Unknown};

pub fn profile(beds: &[Bed]) -> Profile {
    let mut top = 0.0;
    let layers = beds.iter().map(|&bed| {
        let (Clay(thickness, ..) | Sand(thickness, _) | Unknown(thickness)) = bed;
        let layer =
            |soil, weight| Layer::new(top, top + thickness, soil).with_buoyant_unit_weight(weight);
        let layer = match bed {
            Clay(_, su, k) => layer(Soil::Clay, 7.0).with_su(su).with_su_gradient(k),
            Sand(_, phi) => layer(Soil::Sand, 10.0).with_phi(phi).with_relative_density(0.6),
            Unknown(_) => layer(Soil::Peat, 2.0),
        };
        top += thickness;
        layer
    });
    Profile::new(layers).unwrap()
}

pub fn case(spudcan: Spudcan, beds: &[Bed]) -> SpudcanCase {
    SpudcanCase::new(spudcan, profile(beds)).unwrap()
}

pub fn assess(pressure: f64, beds: &[Bed]) -> Assessment {
    Assessor::new().assess(&case(leg(pressure), beds)).unwrap()
}

/// A spudcan of 10 m with a preload of `pressure` kPa.
pub fn leg(pressure: f64) -> Spudcan {
    Spudcan::new(10.0).with_preload(pressure * Spudcan::new(10.0).area())
}

pub fn verdict(pressure: f64, beds: &[Bed]) -> Verdict {
    assess(pressure, beds).verdict
}

pub fn layered(spudcan: Spudcan, beds: &[Bed]) -> Curve {
    Assessor::new().curve(&case(spudcan, beds), Method::Layered).unwrap()
}

pub fn site(number: u8) -> SpudcanCase {
    let record = match number {
        2 => SandOverClay::new(13.5, 7.0, 17.87).with_su_gradient(1.31).with_unit_weights(9.4, 6.7),
        _ => SandOverClay::new(12.1, 4.9, 22.13).with_su_gradient(0.93).with_unit_weights(9.4, 7.3),
    };
    record.with_relative_density(if number == 2 { 0.649 } else { 0.637 }).try_into().unwrap()
}
