//! Upper-bound finite-element limit analysis of a spudcan in any profile of clay.
//!
//! A flat, rigid disc lies at the bottom of a hole with a smooth wall, in level layers of
//! weightless Tresca clay. Its net pressure at collapse is the least power that any incompressible,
//! axisymmetric flow dissipates as the disc moves down. The analysis finds the best such flow on a
//! mesh of six-node triangles, which it refines where the flow needs it. The clay may slide under
//! the disc and on the larger jumps in strength.
//!
//! ```
//! use geocapacity::spudcan::limit_analysis::LimitAnalysis;
//! use geocapacity::spudcan::{ClayBed, StrengthProfile};
//!
//! let crust = ClayBed { thickness: 5.0, su: 40.0, gradient: 0.0 };
//! let base = ClayBed { thickness: 60.0, su: 10.0, gradient: 0.0 };
//! let seabed = StrengthProfile::new([crust, base])?;
//!
//! // A spudcan of 10 m, on the seabed.
//! let collapse = LimitAnalysis::new().collapse(&seabed, 10.0, 0.0)?;
//! assert!((174.0..176.0).contains(&collapse.net_pressure));
//! # Ok::<(), geocapacity::Error>(())
//! ```
//!
//! This is the answer to an idealised problem, and no measured peak has checked it. It leaves out
//! strain softening, the rate of loading, the plug of soil that is trapped under a spudcan, and
//! the bending of the layers. Softening and rate can take away as much as the analysis gains over
//! the `layered` formula, so **its lead over that formula is not spare capacity**.

mod continuum;
mod element;
mod factor;
mod lanes;
mod mesh;
mod problem;
mod sliding;
mod solution;
mod tresca;
mod unknowns;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::problem::ScaledProblem;
use self::solution::Solution;
use super::strength::{StrengthProfile, sharpest};
use crate::error::{require_positive, require_within};
use crate::{Error, Result};

/// The range of the number of triangles in the last mesh.
const TRIANGLES: std::ops::RangeInclusive<f64> = 300.0..=50_000.0;

/// The greatest depth of the disc, in diameters.
const DEEPEST: f64 = 200.0;

/// Each mesh has at most this many times the triangles of the one before.
const GROWTH: f64 = 1.55;

/// However large the first mesh, this share of the triangles asked for is placed by refinement.
const LEAST_ADAPTED_SHARE: f64 = 0.55;

/// Iteration stops when the energy of the unbalanced forces is this share of the power: on a mesh
/// that only guides the next, and on the last.
const GUIDING_TOLERANCE: f64 = 1e-3;
const LAST_TOLERANCE: f64 = 2e-5;

/// The settings of a limit analysis.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LimitAnalysis {
    roughness: f64,
    triangles: usize,
}

impl Default for LimitAnalysis {
    fn default() -> Self {
        Self { roughness: 1.0, triangles: 1500 }
    }
}

impl LimitAnalysis {
    /// A rough disc, and 1,500 triangles.
    pub fn new() -> Self {
        Self::default()
    }

    /// The adhesion of the disc's underside as a share of su, from 0 (smooth) to 1 (rough).
    #[must_use]
    pub fn roughness(self, roughness: f64) -> Self {
        Self { roughness, ..self }
    }

    /// The triangles in the last mesh, from 300 to 50,000. A seabed with many large jumps in
    /// strength gets more, since each jump takes a row of them.
    #[must_use]
    pub fn triangles(self, triangles: usize) -> Self {
        Self { triangles, ..self }
    }

    /// The collapse of a disc of `diameter` at `depth` below the seabed, both in m.
    ///
    /// # Errors
    /// If a setting is out of its range, the diameter is not positive, or the depth is negative or
    /// over 200 diameters.
    pub fn collapse(&self, su: &StrengthProfile, diameter: f64, depth: f64) -> Result<Collapse> {
        let problem = self.problem(su, diameter, depth)?;
        Collapse::of(&problem, &self.solve(&problem)?)
    }

    /// The collapse at each of `depths`, found in parallel. `progress` is called after each.
    ///
    /// # Errors
    /// As [`collapse`](Self::collapse).
    pub fn curve(
        &self,
        su: &StrengthProfile,
        diameter: f64,
        depths: &[f64],
        progress: impl Fn() + Sync,
    ) -> Result<Vec<Collapse>> {
        let solve = |&depth: &f64| self.collapse(su, diameter, depth).inspect(|_| progress());
        depths.par_iter().with_max_len(1).map(solve).collect()
    }

    fn problem<'a>(
        &self,
        su: &'a StrengthProfile,
        diameter: f64,
        depth: f64,
    ) -> Result<ScaledProblem<'a>> {
        require_within("roughness", self.roughness, 0.0..=1.0, "")?;
        require_within("triangles", self.triangles as f64, TRIANGLES, "")?;
        require_positive("diameter", diameter)?;
        require_within("depth", depth, 0.0..=DEEPEST * diameter, "m")?;
        Ok(ScaledProblem::new(su, diameter, depth, self.roughness))
    }

    fn solve(&self, problem: &ScaledProblem<'_>) -> Result<Solution> {
        let mut solution = Solution::first(problem, GUIDING_TOLERANCE)?;
        let first = solution.mesh.triangles.len() as f64;
        let last = (self.triangles as f64).max(first + LEAST_ADAPTED_SHARE * self.triangles as f64);
        let rounds = (last / first).log(GROWTH).ceil();
        for round in 1..=rounds as usize {
            let triangles = first * (last / first).powf(round as f64 / rounds);
            let tolerance =
                if round < rounds as usize { GUIDING_TOLERANCE } else { LAST_TOLERANCE };
            solution = solution.refined(problem, triangles.round() as usize, tolerance)?;
        }
        Ok(solution)
    }
}

/// The depths at which to solve for a curve from the seabed to `deepest`, in m.
///
/// The pressure carries a little noise from the mesh, so interpolate between these depths instead
/// of searching between them. They lie an eighth of a diameter apart, on each large jump in
/// strength, and just above each rise, where the softer clay is squeezed.
pub fn curve_depths(su: &StrengthProfile, diameter: f64, deepest: f64) -> Vec<f64> {
    const SPACING: f64 = 1.0 / 8.0;
    const SQUEEZED: [f64; 2] = [1.0 / 16.0, 1.0 / 40.0];
    const CLOSEST: f64 = 1.0 / 100.0;
    const LEAST_CONTRAST: f64 = 0.1;

    let (deepest, spacing) = (deepest.min(DEEPEST * diameter), SPACING * diameter);
    let large = su.steps().filter(|step| step.contrast() > LEAST_CONTRAST);
    let steps = sharpest(large.take_while(|step| step.depth < deepest), spacing / 2.0);
    let rises = steps.iter().filter(|step| step.rises());
    let squeezed = rises.flat_map(|step| SQUEEZED.map(|height| step.depth - height * diameter));
    let regular = (1..(deepest / spacing).ceil() as usize).map(|index| index as f64 * spacing);

    let mut depths = vec![0.0];
    let wanted = [deepest].into_iter().chain(steps.iter().map(|step| step.depth));
    for depth in wanted.chain(squeezed).chain(regular).filter(|&depth| depth > 0.0) {
        if depths.iter().all(|known: &f64| (known - depth).abs() > CLOSEST * diameter) {
            depths.push(depth);
        }
    }
    depths.sort_by(f64::total_cmp);
    depths
}

/// The load at which the clay fails, and how it then flows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Collapse {
    /// The disc's diameter, m.
    pub diameter: f64,
    /// The disc's depth, m. Within a thousandth of a diameter of a boundary, it is the boundary's.
    pub depth: f64,
    /// The bearing pressure without overburden, backfill or buoyancy, kPa. It is an upper bound.
    pub net_pressure: f64,
    /// The depths of the planes on which the clay was free to slide, m.
    pub joints: Vec<f64>,
    /// The radius and depth of each vertex of the last mesh, m.
    pub vertices: Vec<[f64; 2]>,
    /// The triangles of that mesh.
    pub triangles: Vec<FlowTriangle>,
}

/// One triangle of a failure mechanism, for a disc that moves down at unit speed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FlowTriangle {
    /// Its positions in [`Collapse::vertices`].
    pub corners: [usize; 3],
    /// The outward and downward velocities at its centre.
    pub velocity: [f64; 2],
    /// The power that it dissipates in a unit volume, kPa/m.
    pub dissipation: f64,
}

impl Collapse {
    fn of(problem: &ScaledProblem<'_>, solution: &Solution) -> Result<Self> {
        let ScaledProblem { diameter, depth, unit_strength, .. } = *problem;
        let (motions, sliding) = solution.motions(problem);
        let power = sliding + motions.iter().map(|motion| motion.power).sum::<f64>();
        if !power.is_finite() {
            return Err(Error::Numerical("the limit analysis did not converge".into()));
        }
        let mesh = &solution.mesh;
        let triangles = mesh.triangles.iter().zip(motions).map(|(&corners, motion)| FlowTriangle {
            corners,
            velocity: motion.velocity,
            dissipation: unit_strength * motion.power / (motion.volume * diameter),
        });
        Ok(Self {
            diameter,
            depth,
            net_pressure: unit_strength * power,
            joints: problem.joints.iter().map(|joint| depth + joint.z * diameter).collect(),
            vertices: mesh
                .vertices
                .iter()
                .map(|[r, z]| [r * diameter, depth + z * diameter])
                .collect(),
            triangles: triangles.collect(),
        })
    }
}
