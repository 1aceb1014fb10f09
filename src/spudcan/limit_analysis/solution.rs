//! The field of least power on one mesh, by the alternating direction method of multipliers.
//!
//! Each point gets an artificial elasticity. An iteration returns the trial stresses to the yield
//! surface, and solves the elastic equations for the forces that are then out of balance. The
//! stiffness never changes, so it is factorised once.

use fearless_simd::{Level, dispatch};

use super::continuum::{Coarser, Continuum, Motion};
use super::factor::{CholeskyFactor, UpperTriangle};
use super::mesh::Mesh;
use super::problem::ScaledProblem;
use super::sliding::Sliding;
use super::unknowns::Unknowns;
use crate::Result;

/// Over-relaxation, which must be under two.
const RELAXATION: f64 = 1.7;

const LEAST_ITERATIONS: usize = 5;
const MOST_ITERATIONS: usize = 300;

/// A triangle's stiffness has this many terms on or above its diagonal.
const TERMS_PER_TRIANGLE: usize = 78;

pub(super) struct Solution {
    pub(super) mesh: Mesh,
    continuum: Continuum,
    sliding: Sliding,
    field: Vec<f64>,
}

impl Solution {
    /// Solves on the first mesh, from rest.
    pub(super) fn first(problem: &ScaledProblem<'_>, tolerance: f64) -> Result<Self> {
        Self::solve(problem, Mesh::first(problem), None, tolerance)
    }

    /// Refines the mesh to `triangles` where this solution is worst, and solves again from it.
    pub(super) fn refined(
        &self,
        problem: &ScaledProblem<'_>,
        triangles: usize,
        tolerance: f64,
    ) -> Result<Self> {
        let deformations =
            dispatch!(Level::new(), simd => self.continuum.deformations(simd, &self.field));
        let errors: Vec<f64> = deformations.iter().map(|found| found.error).collect();
        let (mesh, parents) = self.mesh.refined(&errors, triangles);
        let coarser = Coarser { mesh: &self.mesh, deformations: &deformations, parents: &parents };
        Self::solve(problem, mesh, Some((coarser, &self.sliding)), tolerance)
    }

    fn solve(
        problem: &ScaledProblem<'_>,
        mesh: Mesh,
        start: Option<(Coarser<'_>, &Sliding)>,
        tolerance: f64,
    ) -> Result<Self> {
        let (level, (coarser, coarser_sliding)) = (Level::new(), start.unzip());
        let unknowns = Unknowns::of(&mesh, problem)?;
        let mut continuum = Continuum::new(problem, &mesh, &unknowns, coarser);
        let mut sliding = Sliding::new(problem, &mesh, &unknowns, coarser_sliding);
        let Unknowns { free, start: mut field, .. } = unknowns;

        let mut terms = Vec::with_capacity((TERMS_PER_TRIANGLE + 10) * mesh.triangles.len());
        dispatch!(level, simd => continuum.add_stiffness(simd, free, &mut terms));
        sliding.add_stiffness(free, &mut terms);
        let factor = CholeskyFactor::of(&UpperTriangle::summing(free, &terms), level)?;

        let (mut loads, mut change) = (vec![0.0; field.len()], vec![0.0; field.len()]);
        for iteration in 0..MOST_ITERATIONS {
            // The starting field is no solution, so the trial stresses learn nothing from it.
            let relaxation = if iteration == 0 { 0.0 } else { RELAXATION };
            loads.fill(0.0);
            let power =
                dispatch!(level, simd => continuum.iterate(simd, &field, relaxation, &mut loads));
            sliding.iterate(&field, relaxation, &mut loads);
            change.copy_from_slice(&loads);
            dispatch!(level, simd => factor.solve(simd, &mut change));
            let mut imbalance = 0.0;
            for ((velocity, change), load) in field[..free].iter_mut().zip(&change).zip(&loads) {
                *velocity += change;
                imbalance += change * load;
            }
            if iteration >= LEAST_ITERATIONS && imbalance < tolerance * power {
                break;
            }
        }
        Ok(Self { mesh, continuum, sliding, field })
    }

    /// The motion of each triangle, and the power that is dissipated by sliding.
    pub(super) fn motions(&self, problem: &ScaledProblem<'_>) -> (Vec<Motion>, f64) {
        let Self { mesh, continuum, sliding, field } = self;
        let motions =
            dispatch!(Level::new(), simd => continuum.motions(simd, problem, mesh, field));
        (motions, sliding.power(field))
    }
}
