//! Sliding on the joints and under the disc, at the cost of the weaker side's strength.

use super::element::TURN_PER_AREA;
use super::factor::Term;
use super::mesh::Mesh;
use super::problem::{DISC_RADIUS, ScaledProblem};
use super::unknowns::Unknowns;

/// Three-point Gauss quadrature along an edge: each point's place and weight.
const GAUSS: [(f64, f64); 3] = [
    (0.112_701_665_379_258_3, 5.0 / 18.0),
    (0.5, 8.0 / 18.0),
    (0.887_298_334_620_741_7, 5.0 / 18.0),
];

/// The power is integrated at the middles of this many equal parts of each edge.
const FINE_DIVISIONS: usize = 12;

/// A point's artificial stiffness is this times its strength over its slip on the last mesh.
const STIFFNESS_SCALE: f64 = 2.0;
const LEAST_SLIP: f64 = 0.1;

/// An edge of the mesh on which the clay may slide.
struct Slide {
    z: f64,
    /// Of its inner and outer ends.
    radii: [f64; 2],
    strength: f64,
    /// The positions of `U` at the inner end, the middle and the outer end, on each side.
    above: [u32; 3],
    below: [u32; 3],
    points: [SlidingPoint; 3],
}

#[derive(Debug, Clone, Copy, Default)]
struct SlidingPoint {
    /// The slip is these factors times the jumps of `U` at the nodes.
    factors: [f64; 3],
    area: f64,
    stiffness: f64,
    traction: f64,
    /// The trial traction less that: the stiffness times the plastic slip.
    excess: f64,
}

impl Slide {
    fn radius(&self, along: f64) -> f64 {
        self.radii[0] + along * (self.radii[1] - self.radii[0])
    }

    fn factors(&self, t: f64) -> [f64; 3] {
        [(1.0 - t) * (1.0 - 2.0 * t), 4.0 * t * (1.0 - t), t * (2.0 * t - 1.0)]
            .map(|shape| shape / self.radius(t))
    }

    /// The area, over the disc's, of a ring as wide as the edge.
    fn area(&self, along: f64) -> f64 {
        TURN_PER_AREA * self.radius(along) * (self.radii[1] - self.radii[0])
    }

    fn jumps(&self, field: &[f64]) -> [f64; 3] {
        [0, 1, 2].map(|node| field[self.below[node] as usize] - field[self.above[node] as usize])
    }
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Every sliding edge, from the top down and then outward.
pub(super) struct Sliding(Vec<Slide>);

impl Sliding {
    pub(super) fn new(
        problem: &ScaledProblem<'_>,
        mesh: &Mesh,
        unknowns: &Unknowns,
        coarser: Option<&Self>,
    ) -> Self {
        let mut slides = Vec::new();
        for (edge, &middle) in mesh.edges.iter().zip(&unknowns.middles) {
            let mut ends = edge.ends;
            ends.sort_by(|&a, &b| mesh.vertices[a][0].total_cmp(&mesh.vertices[b][0]));
            let [[inner, z], [outer, outer_z]] = ends.map(|end| mesh.vertices[end]);
            let is_joined = middle.radial_above == middle.radial_below;
            if is_joined || z != outer_z {
                continue;
            }
            let Some(joint) = problem.joints.iter().find(|joint| joint.z == z) else { continue };
            let strength = match outer <= DISC_RADIUS && z == 0.0 {
                true => problem.roughness * joint.su_below,
                false => joint.su_above.min(joint.su_below),
            };
            let nodes = [unknowns.vertices[ends[0]], middle, unknowns.vertices[ends[1]]];
            let (above, below) = (nodes.map(|it| it.radial_above), nodes.map(|it| it.radial_below));
            let points = Default::default();
            if strength > 0.0 {
                slides.push(Slide { z, radii: [inner, outer], strength, above, below, points });
            }
        }
        slides.sort_by(|a, b| a.z.total_cmp(&b.z).then(a.radii[0].total_cmp(&b.radii[0])));
        for slide in &mut slides {
            slide.points = GAUSS.map(|(along, weight)| {
                let known = coarser.map(|coarser| coarser.nearest(slide.z, slide.radius(along)));
                let (traction, slip) =
                    known.map_or((0.0, 0.0), |it| (it.traction, it.excess / it.stiffness));
                let stiffness = STIFFNESS_SCALE * slide.strength / (slip.abs() + LEAST_SLIP);
                let (factors, area) = (slide.factors(along), weight * slide.area(along));
                SlidingPoint { factors, area, stiffness, traction, excess: stiffness * slip }
            });
        }
        Self(slides)
    }

    /// The point nearest to `radius` on the joint at `z`.
    fn nearest(&self, z: f64, radius: f64) -> &SlidingPoint {
        let slide = &self.0[self.0.partition_point(|it| (it.z, it.radii[1]) < (z, radius))];
        let along = (radius - slide.radii[0]) / (slide.radii[1] - slide.radii[0]);
        &slide.points[((3.0 * along) as usize).min(2)]
    }

    /// Adds the terms of the stiffness matrix among the first `free` velocities.
    pub(super) fn add_stiffness(&self, free: usize, terms: &mut Vec<Term>) {
        for slide in &self.0 {
            let sides = (0..3)
                .flat_map(|node| [(node, slide.below[node], 1.0), (node, slide.above[node], -1.0)]);
            let sides = sides.filter(|&(_, position, _)| (position as usize) < free);
            for (i, row, row_sign) in sides.clone() {
                for (j, column, column_sign) in
                    sides.clone().filter(|&(_, column, _)| row <= column)
                {
                    let term =
                        |it: &SlidingPoint| it.area * it.stiffness * it.factors[i] * it.factors[j];
                    let entry: f64 = slide.points.iter().map(term).sum();
                    terms.push((row, column, row_sign * column_sign * entry));
                }
            }
        }
    }

    /// The same step as [`Continuum::iterate`](super::continuum::Continuum::iterate).
    pub(super) fn iterate(&mut self, field: &[f64], relaxation: f64, loads: &mut [f64]) {
        for slide in &mut self.0 {
            let (jumps, mut forces) = (slide.jumps(field), [0.0; 3]);
            for point in &mut slide.points {
                let elastic = point.stiffness * dot(point.factors, jumps);
                let trial = point.traction + point.excess + relaxation * (elastic - point.excess);
                point.traction = trial.clamp(-slide.strength, slide.strength);
                point.excess = trial - point.traction;
                let unbalanced = point.area * (point.excess - point.traction - elastic);
                (0..3).for_each(|node| forces[node] += unbalanced * point.factors[node]);
            }
            for (node, force) in forces.into_iter().enumerate() {
                loads[slide.below[node] as usize] += force;
                loads[slide.above[node] as usize] -= force;
            }
        }
    }

    /// The power that `field` dissipates by sliding, integrated finely.
    pub(super) fn power(&self, field: &[f64]) -> f64 {
        let parts = FINE_DIVISIONS as f64;
        let on_edge = |slide: &Slide| {
            let jumps = slide.jumps(field);
            let slip = |along| slide.area(along) * dot(slide.factors(along), jumps).abs();
            let middles = (0..FINE_DIVISIONS).map(|part| (part as f64 + 0.5) / parts);
            slide.strength * middles.map(slip).sum::<f64>() / parts
        };
        self.0.iter().map(on_edge).sum()
    }
}
