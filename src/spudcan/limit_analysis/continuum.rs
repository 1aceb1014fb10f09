//! The clay between the joints: its stiffness, its part of each iteration, and its power.
#![allow(clippy::needless_range_loop, reason = "constant ranges unroll into registers")]

use fearless_simd::prelude::*;

use super::element::{Elements, POINTS, Shape, VELOCITIES, at_rest};
use super::factor::Term;
use super::lanes::{LANES, Lanes, Vector};
use super::mesh::Mesh;
use super::problem::{ScaledProblem, distance_from_edge};
use super::tresca::{COMPONENTS, STIFFNESS, Tensor, VOLUME, dissipation, plastic_return};
use super::unknowns::Unknowns;

/// The power is integrated at the centres of this many, squared, equal parts of each triangle.
const FINE_DIVISIONS: usize = 4;

/// A triangle's modulus is this times its strength over its parent's strain rate. Rigid clay is
/// given a share of the rate that is typical at its distance from the disc's edge.
const MODULUS_SCALE: f64 = 1.3;
const LEAST_RATE_SHARE: f64 = 0.1;

/// One point of eight triangles.
#[derive(Debug, Clone, Default)]
struct Points {
    su: Lanes,
    /// The stress that the clay bears.
    stress: [Lanes; COMPONENTS],
    /// The trial stress less that: the stiffness times the plastic strain rate.
    excess: [Lanes; COMPONENTS],
}

#[derive(Debug, Clone, Default)]
struct Batch {
    elements: Elements,
    /// The artificial shear modulus, which decides how fast the iteration converges.
    modulus: Lanes,
    points: [Points; 3],
}

/// What a solution found in one triangle.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Deformation {
    stress: [[f64; COMPONENTS]; 3],
    strain_rate: [[f64; COMPONENTS]; 3],
    /// The mean power in a unit volume of unit strength.
    intensity: f64,
    /// The power of the strain rate's variation, which a finer mesh could save.
    pub(super) error: f64,
}

/// A solved mesh, from which the next one starts.
pub(super) struct Coarser<'a> {
    pub(super) mesh: &'a Mesh,
    pub(super) deformations: &'a [Deformation],
    /// For each triangle of the finer mesh.
    pub(super) parents: &'a [usize],
}

/// The motion of one triangle of the last mesh.
pub(super) struct Motion {
    pub(super) power: f64,
    pub(super) volume: f64,
    /// At the centre.
    pub(super) velocity: [f64; 2],
}

pub(super) struct Continuum {
    batches: Vec<Batch>,
    triangles: usize,
}

impl Continuum {
    pub(super) fn new(
        problem: &ScaledProblem<'_>,
        mesh: &Mesh,
        unknowns: &Unknowns,
        coarser: Option<Coarser<'_>>,
    ) -> Self {
        let triangles = mesh.triangles.len();
        let mut batches = vec![Batch::default(); triangles.div_ceil(LANES)];
        for triangle in 0..triangles {
            let (batch, lane) = (&mut batches[triangle / LANES], triangle % LANES);
            let corners = mesh.corners(triangle);
            batch.elements.set(lane, corners, unknowns.of_triangle(mesh, triangle));
            let places = POINTS.map(|point| point.within(corners));
            let su = places.map(|[_, z]| strength_around(problem, corners, z, 1.0));
            (0..3).for_each(|point| batch.points[point].su.0[lane] = su[point]);

            // The best modulus is the strength over the strain rate, which at first is a guess.
            let mean_su = su.iter().sum::<f64>() / 3.0;
            let distance = distance_from_edge(CENTRE.within(corners));
            let typical_rate = (distance * (1.0 + distance)).recip();
            let Some(coarser) = &coarser else {
                batch.modulus.0[lane] = mean_su / typical_rate;
                continue;
            };
            let parent = coarser.parents[triangle];
            let (known, parent_corners) =
                (&coarser.deformations[parent], coarser.mesh.corners(parent));
            let modulus =
                MODULUS_SCALE * mean_su / (known.intensity + LEAST_RATE_SHARE * typical_rate);
            batch.modulus.0[lane] = modulus;
            for (point, place) in batch.points.iter_mut().zip(places) {
                let nearest = nearest_corner(parent_corners, place);
                for k in 0..COMPONENTS {
                    point.stress[k].0[lane] = known.stress[nearest][k];
                }
                for k in 0..VOLUME {
                    point.excess[k].0[lane] =
                        STIFFNESS[k] * modulus * known.strain_rate[nearest][k];
                }
            }
        }
        if let Some(last) = batches.last_mut() {
            last.elements.pad((triangles - 1) % LANES + 1);
        }
        Self { batches, triangles }
    }

    /// Adds the terms of the stiffness matrix among the first `free` velocities.
    #[inline(always)]
    pub(super) fn add_stiffness<S: Simd>(&self, simd: S, free: usize, terms: &mut Vec<Term>) {
        for (index, batch) in self.batches.iter().enumerate() {
            let mut columns = [at_rest(simd); VELOCITIES];
            for shape in &POINTS {
                let station = batch.elements.at(simd, shape);
                for (slot, column) in columns.iter_mut().enumerate() {
                    let mut unit = at_rest(simd);
                    unit.as_flattened_mut()[slot] = Vector::splat(simd, 1.0);
                    let stress = elastic(station.strain_rate(&unit), batch.modulus.load(simd));
                    station.add_forces(stress, station.volume * (1.0 / 3.0), column);
                }
            }
            let positions = &batch.elements.positions;
            for lane in 0..LANES.min(self.triangles - index * LANES) {
                for (j, column) in columns.iter().enumerate() {
                    for (i, entry) in column.as_flattened()[..=j].iter().enumerate() {
                        let (a, b) = (positions[i][lane], positions[j][lane]);
                        if (a.max(b) as usize) < free {
                            terms.push((a.min(b), a.max(b), entry[lane]));
                        }
                    }
                }
            }
        }
    }

    /// Moves each trial stress by `relaxation` toward the strain rate of `field`, returns it to
    /// the yield surface, and adds the forces that are then out of balance to `loads`. Gives the
    /// power of the stresses.
    #[inline(always)]
    pub(super) fn iterate<S: Simd>(
        &mut self,
        simd: S,
        field: &[f64],
        relaxation: f64,
        loads: &mut [f64],
    ) -> f64 {
        let mut power = Vector::splat(simd, 0.0);
        // The mean stress is a multiplier, whose best step is one.
        let steps = [relaxation, relaxation, relaxation, relaxation.min(1.0)];
        for batch in &mut self.batches {
            let (nodal, mut forces) = (batch.elements.velocities(simd, field), at_rest(simd));
            for (shape, point) in POINTS.iter().zip(&mut batch.points) {
                let station = batch.elements.at(simd, shape);
                let (rate, volume) = (station.strain_rate(&nodal), station.volume * (1.0 / 3.0));
                let elastic = elastic(rate, batch.modulus.load(simd));
                let mut trial = elastic;
                for k in 0..COMPONENTS {
                    let excess = point.excess[k].load(simd);
                    trial[k] =
                        point.stress[k].load(simd) + excess + (elastic[k] - excess) * steps[k];
                }
                let stress = plastic_return(trial, point.su.load(simd));
                let mut unbalanced = stress;
                for k in 0..COMPONENTS {
                    let excess = trial[k] - stress[k];
                    (point.stress[k], point.excess[k]) = (Lanes::of(stress[k]), Lanes::of(excess));
                    unbalanced[k] = excess - stress[k] - elastic[k];
                }
                station.add_forces(unbalanced, volume, &mut forces);
                power += volume * (stress[0] * rate[0] + stress[1] * rate[1] + stress[2] * rate[2]);
            }
            batch.elements.add_to(loads, &forces);
        }
        power.reduce_sum()
    }

    /// The state of each triangle under `field`.
    #[inline(always)]
    pub(super) fn deformations<S: Simd>(&self, simd: S, field: &[f64]) -> Vec<Deformation> {
        let mut found = vec![Deformation::default(); self.triangles];
        for (batch, found) in self.batches.iter().zip(found.chunks_mut(LANES)) {
            let (nodal, zero) = (batch.elements.velocities(simd, field), Vector::splat(simd, 0.0));
            let (mut rates, mut volumes) = ([[zero; COMPONENTS]; 3], [zero; 3]);
            for point in 0..3 {
                let station = batch.elements.at(simd, &POINTS[point]);
                (rates[point], volumes[point]) = (station.strain_rate(&nodal), station.volume);
            }
            let (mut intensity, mut error) = (zero, zero);
            for point in 0..3 {
                let mut variation = rates[point];
                for k in 0..COMPONENTS {
                    variation[k] -= (rates[0][k] + rates[1][k] + rates[2][k]) * (1.0 / 3.0);
                }
                intensity += dissipation(rates[point]) * (1.0 / 3.0);
                error +=
                    volumes[point] * batch.points[point].su.load(simd) * dissipation(variation);
            }
            for (lane, found) in found.iter_mut().enumerate() {
                (found.intensity, found.error) = (intensity[lane], error[lane]);
                for point in 0..3 {
                    for k in 0..COMPONENTS {
                        found.stress[point][k] = batch.points[point].stress[k].0[lane];
                        found.strain_rate[point][k] = rates[point][k][lane];
                    }
                }
            }
        }
        found
    }

    /// Integrates the power of `field` finely. The three points alone would give no upper bound.
    #[inline(always)]
    pub(super) fn motions<S: Simd>(
        &self,
        simd: S,
        problem: &ScaledProblem<'_>,
        mesh: &Mesh,
        field: &[f64],
    ) -> Vec<Motion> {
        let rule = fine_rule();
        let (share, size) = ((rule.len() as f64).recip(), (FINE_DIVISIONS as f64).recip());
        let mut motions = Vec::with_capacity(self.triangles);
        for batch in &self.batches {
            let lanes = motions.len()..self.triangles.min(motions.len() + LANES);
            let corners: Vec<_> = lanes.map(|triangle| mesh.corners(triangle)).collect();
            let nodal = batch.elements.velocities(simd, field);
            let mut power = Vector::splat(simd, 0.0);
            for shape in &rule {
                let mut su = Lanes::default();
                for (su, &corners) in su.0.iter_mut().zip(&corners) {
                    *su = strength_around(problem, corners, shape.within(corners)[1], size);
                }
                let station = batch.elements.at(simd, shape);
                power += dissipation(station.strain_rate(&nodal)) * su.load(simd) * station.volume;
            }
            let (centre, [u, w]) = (batch.elements.at(simd, &CENTRE), CENTRE.interpolate(&nodal));
            let (u, w) = (u * centre.per_radius, w * centre.per_radius);
            for lane in 0..corners.len() {
                let (power, volume) = (share * power[lane], centre.volume[lane]);
                motions.push(Motion { power, volume, velocity: [u[lane], w[lane]] });
            }
        }
        motions
    }
}

const CENTRE: Shape = Shape::at(1.0 / 3.0, 1.0 / 3.0);

#[inline(always)]
fn elastic<S: Simd>(mut rate: Tensor<S>, modulus: Vector<S>) -> Tensor<S> {
    for k in 0..COMPONENTS {
        rate[k] *= modulus * STIFFNESS[k];
    }
    rate
}

/// The mean strength in a band about level `z` that stays within a triangle, and within `share` of
/// its height. A single reading of a fine log would be a poor sample.
fn strength_around(problem: &ScaledProblem<'_>, corners: [[f64; 2]; 3], z: f64, share: f64) -> f64 {
    let [a, b, c] = corners.map(|[_, z]| z);
    let (top, bottom) = (a.min(b).min(c), a.max(b).max(c));
    let half = (z - top).min(bottom - z).min(share * (bottom - top) / 2.0);
    problem.mean_strength(z - half, z + half)
}

/// The corner whose area coordinate is greatest at `place`, and so the nearest of the points.
fn nearest_corner(corners: [[f64; 2]; 3], [r, z]: [f64; 2]) -> usize {
    let [a, b, c] = [0, 1, 2].map(|corner| {
        let (from, to) = (corners[(corner + 1) % 3], corners[(corner + 2) % 3]);
        ((from[0] - r) * (to[1] - z) - (to[0] - r) * (from[1] - z)).abs()
    });
    match (a >= b.max(c), b >= c) {
        (true, _) => 0,
        (false, true) => 1,
        (false, false) => 2,
    }
}

fn fine_rule() -> Vec<Shape> {
    let (mut rule, n) = (Vec::new(), FINE_DIVISIONS);
    for i in 0..n {
        for j in 0..n - i {
            let centre = |offset: f64| {
                Shape::at((i as f64 + offset) / n as f64, (j as f64 + offset) / n as f64)
            };
            rule.push(centre(1.0 / 3.0));
            if i + j + 1 < n {
                rule.push(centre(2.0 / 3.0));
            }
        }
    }
    rule
}
