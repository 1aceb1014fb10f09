//! Soil that flows back over the spudcan, and the leg load that is left.

use super::case::Spudcan;
use super::ground::Ground;
use super::search::first_depth_where;

/// Hossain and Randolph's fit is `Hcav/D = S^STABILITY_POWER - S/4`.
const STABILITY_POWER: f64 = 0.55;
/// That fit is greatest at this S; stronger clay does not stand less deep.
const STRONGEST: f64 = 5.77;
/// The hole is tried at this spacing, in diameters.
const SPACING: f64 = 0.025;

/// The depth to which the hole above the spudcan stays open, m: the first at which
/// `Hcav/D = S^0.55 - S/4`, with `S = su/(gamma D)` from the means above it, or the top of the sand.
pub(super) fn cavity_depth(ground: &Ground, diameter: f64) -> f64 {
    let sand = ground.bodies.iter().find(|body| body.is_sand && !body.is_seam(diameter));
    let deepest = sand.map_or(ground.depth(), |sand| sand.top);
    let falls_in = |depth: f64| {
        let stability = ground.su.mean(0.0, depth) / (ground.weight(0.0, depth) * diameter);
        let stability = stability.min(STRONGEST);
        depth / diameter > stability.powf(STABILITY_POWER) - stability / 4.0
    };
    let mut top = 0.0;
    while top < deepest {
        let bottom = (top + SPACING * diameter).min(deepest);
        if falls_in(bottom) {
            return first_depth_where(top, bottom, falls_in);
        }
        top = bottom;
    }
    deepest
}

/// Turns a bearing pressure into a leg load: `V = q A - Wbf + gamma VD`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Backfill {
    area: f64,
    /// Hcav, m.
    pub(super) cavity_depth: f64,
    /// The overburden at the bottom of the open hole, kPa.
    cavity_stress: f64,
    /// The weight of the soil that the spudcan displaces below its widest section, kN.
    pub(super) displaced_below: f64,
    displaced_above: f64,
}

impl Backfill {
    pub(super) fn new(ground: &Ground, spudcan: &Spudcan) -> Self {
        // One weight for all depths, the least: a change between layers would look like a drop.
        let weight = ground.slabs.iter().map(|slab| slab.weight).fold(f64::MAX, f64::min);
        let (below, above) = spudcan.volumes();
        let cavity_depth = cavity_depth(ground, spudcan.diameter());
        Self {
            area: spudcan.area(),
            cavity_depth,
            cavity_stress: ground.stress(cavity_depth),
            displaced_below: weight * below,
            displaced_above: weight * above,
        }
    }

    /// The leg load, kN, from the net capacity and the overburden `p0`, kPa.
    pub(super) fn leg_load(&self, net: f64, p0: f64) -> f64 {
        let backfill = (self.area * (p0 - self.cavity_stress) - self.displaced_above).max(0.0);
        (net + p0) * self.area - backfill + self.displaced_below
    }
}
