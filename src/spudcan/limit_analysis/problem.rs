//! The problem in the solver's own units.
//!
//! Lengths are in diameters, `r` is the radius and `z` the depth below the disc, so that the
//! disc's edge is at (1/2, 0). Strengths are multiples of the mean su in the diameter below it.

use crate::spudcan::strength::{Step, StrengthProfile};

pub(super) const DISC_RADIUS: f64 = 0.5;

/// A boundary nearer than this to the disc, or to a joint, is taken to lie on it.
const THINNEST_LAYER: f64 = 1e-3;

/// Clay without strength would have no stiffness either, and the system would be singular.
const LEAST_STRENGTH: f64 = 1e-4;

/// In kPa.
const LEAST_UNIT_STRENGTH: f64 = 1e-6;

/// A jump in strength is judged on the means over this height above and below it.
const JUMP_WINDOW: f64 = 0.02;

/// The logarithm of the least ratio of strengths that is worth a joint beside the disc, and how
/// fast that grows with the distance from the disc.
const LEAST_JUMP: f64 = 0.12;
const LEAST_JUMP_PER_DIAMETER: f64 = 0.25;

/// Each joint costs a row of triangles.
const MOST_JOINTS: usize = 8;

/// No joint lies further than this below the disc.
const DEEPEST_JOINT: f64 = 3.0;

pub(super) struct ScaledProblem<'a> {
    clay: &'a StrengthProfile,
    /// In m.
    pub(super) diameter: f64,
    /// Of the disc below the seabed, in m.
    pub(super) depth: f64,
    /// The unit of strength, in kPa.
    pub(super) unit_strength: f64,
    pub(super) roughness: f64,
    /// The planes on which the clay may slide, from the top down. The disc's is one of them.
    pub(super) joints: Vec<Joint>,
}

/// A level plane on which the radial velocity may jump.
#[derive(Debug, Clone, Copy)]
pub(super) struct Joint {
    pub(super) z: f64,
    pub(super) su_above: f64,
    pub(super) su_below: f64,
}

impl<'a> ScaledProblem<'a> {
    pub(super) fn new(
        clay: &'a StrengthProfile,
        diameter: f64,
        depth: f64,
        roughness: f64,
    ) -> Self {
        let seabed = Step { depth: 0.0, above: 0.0, below: clay.at(0.0) };
        let is_near = |step: &Step| (step.depth - depth).abs() < THINNEST_LAYER * diameter;
        let su = clay.at(depth);
        let near = std::iter::once(seabed).chain(clay.steps()).find(is_near);
        let at_disc = near.unwrap_or(Step { depth, above: su, below: su });
        let depth = at_disc.depth;
        let unit_strength = clay.mean(depth, depth + diameter).max(LEAST_UNIT_STRENGTH);
        let mut problem =
            Self { clay, diameter, depth, unit_strength, roughness, joints: Vec::new() };
        problem.joints = problem.largest_jumps();
        problem.joints.push(problem.joint_on(at_disc));
        problem.joints.sort_by(|a, b| a.z.total_cmp(&b.z));
        problem
    }

    /// The `z` of the seabed, which is zero or less.
    pub(super) fn seabed(&self) -> f64 {
        -self.depth / self.diameter
    }

    /// The mean strength between two levels.
    pub(super) fn mean_strength(&self, top: f64, bottom: f64) -> f64 {
        let depth = |z: f64| (self.depth + z * self.diameter).max(0.0);
        self.scaled(self.clay.mean(depth(top), depth(bottom)))
    }

    fn scaled(&self, su: f64) -> f64 {
        (su / self.unit_strength).max(LEAST_STRENGTH)
    }

    fn joint_on(&self, step: Step) -> Joint {
        let z = (step.depth - self.depth) / self.diameter;
        Joint { z, su_above: self.scaled(step.above), su_below: self.scaled(step.below) }
    }

    /// The boundaries that matter most. The mesh crosses the others, and averages over them.
    fn largest_jumps(&self) -> Vec<Joint> {
        let mut jumps = Vec::new();
        for joint in self.clay.steps().map(|step| self.joint_on(step)) {
            let Joint { z, su_above, su_below } = joint;
            if z > DEEPEST_JOINT {
                break;
            }
            let above = self.mean_strength(z - JUMP_WINDOW, z);
            let jump = (self.mean_strength(z, z + JUMP_WINDOW) / above).ln();
            // Of the boundaries in one window, the sharpest should be chosen.
            let size = jump.abs().max((0.75 * jump + 0.25 * (su_below / su_above).ln()).abs());
            let importance = size / (LEAST_JUMP + LEAST_JUMP_PER_DIAMETER * z.abs());
            if importance > 1.0 && z.abs().min(z - self.seabed()) >= THINNEST_LAYER {
                jumps.push(Jump { joint, rises: jump > 0.0, importance });
            }
        }
        jumps.sort_by(|a, b| b.importance.total_cmp(&a.importance));
        let mut chosen: Vec<Jump> = Vec::new();
        for jump in jumps {
            if chosen.len() < MOST_JOINTS && chosen.iter().all(|other| jump.is_apart_from(other)) {
                chosen.push(jump);
            }
        }
        chosen.into_iter().map(|jump| jump.joint).collect()
    }
}

struct Jump {
    joint: Joint,
    rises: bool,
    importance: f64,
}

impl Jump {
    /// Two steps of one ramp are one jump, but the two faces of a thin bed are two.
    fn is_apart_from(&self, other: &Self) -> bool {
        let least = if self.rises == other.rises { JUMP_WINDOW } else { THINNEST_LAYER };
        (self.joint.z - other.joint.z).abs() >= least
    }
}

/// The distance from the disc's edge, where the strain is concentrated.
pub(super) fn distance_from_edge([r, z]: [f64; 2]) -> f64 {
    ((r - DISC_RADIUS).powi(2) + z * z).sqrt()
}
