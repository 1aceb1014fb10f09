//! Six-node triangles in which `U = r u` and `W = r w` are quadratic, eight at a time.
//!
//! The rate of volume change is then `(dU/dr + dW/dz) / r`. Its numerator is linear, so a field
//! that is incompressible at the three points of a triangle is incompressible all over it.
#![allow(clippy::needless_range_loop, reason = "constant ranges unroll into registers")]

use fearless_simd::prelude::*;

use super::lanes::{LANES, Lanes, Vector, gather, scatter};
use super::tresca::Tensor;

/// Three corners, then the middles of the sides that start at them.
const NODES: usize = 6;
pub(super) const VELOCITIES: usize = 2 * NODES;

/// A full turn, 2π, over the disc's area, π/4. With it, a power becomes a pressure on the disc.
pub(super) const TURN_PER_AREA: f64 = 8.0;

/// The three points at which the flow rule is imposed.
pub(super) const POINTS: [Shape; 3] = [
    Shape::at(1.0 / 6.0, 1.0 / 6.0),
    Shape::at(2.0 / 3.0, 1.0 / 6.0),
    Shape::at(1.0 / 6.0, 2.0 / 3.0),
];

/// The shape functions at one point of a triangle.
#[derive(Debug, Clone, Copy)]
pub(super) struct Shape {
    /// The area coordinates of the second and third corners.
    place: [f64; 2],
    values: [f64; NODES],
    /// The derivatives by those two coordinates.
    slopes: [[f64; NODES]; 2],
}

impl Shape {
    pub(super) const fn at(b: f64, c: f64) -> Self {
        let a = 1.0 - b - c;
        Self {
            place: [b, c],
            values: [
                a * (2.0 * a - 1.0),
                b * (2.0 * b - 1.0),
                c * (2.0 * c - 1.0),
                4.0 * a * b,
                4.0 * b * c,
                4.0 * c * a,
            ],
            slopes: [
                [1.0 - 4.0 * a, 4.0 * b - 1.0, 0.0, 4.0 * (a - b), 4.0 * c, -4.0 * c],
                [1.0 - 4.0 * a, 0.0, 4.0 * c - 1.0, -4.0 * b, 4.0 * b, 4.0 * (a - c)],
            ],
        }
    }

    /// Where it lies in a triangle with these corners.
    pub(super) fn within(&self, [first, second, third]: [[f64; 2]; 3]) -> [f64; 2] {
        let [b, c] = self.place;
        [0, 1].map(|axis| (1.0 - b - c) * first[axis] + b * second[axis] + c * third[axis])
    }

    /// `U` and `W` here, from their values at the nodes.
    #[inline(always)]
    pub(super) fn interpolate<S: Simd>(&self, nodal: &Nodal<S>) -> [Vector<S>; 2] {
        [combine(&self.values, &nodal[0]), combine(&self.values, &nodal[1])]
    }
}

/// `U` at each node and `W` at each node, or the forces that work on them.
pub(super) type Nodal<S> = [[Vector<S>; NODES]; 2];

#[inline(always)]
fn combine<S: Simd>(factors: &[f64; NODES], values: &[Vector<S>; NODES]) -> Vector<S> {
    let mut sum = values[0] * factors[0];
    for node in 1..NODES {
        sum = values[node].mul_add(factors[node], sum);
    }
    sum
}

/// The shapes of eight triangles, and where their velocities lie in a field.
#[derive(Debug, Clone, Default)]
pub(super) struct Elements {
    pub(super) positions: [[u32; LANES]; VELOCITIES],
    corner_radii: [Lanes; 3],
    /// The derivatives of the two area coordinates by `r`, and by `z`.
    by_r: [Lanes; 2],
    by_z: [Lanes; 2],
    area: Lanes,
}

impl Elements {
    pub(super) fn set(
        &mut self,
        lane: usize,
        corners: [[f64; 2]; 3],
        positions: [u32; VELOCITIES],
    ) {
        let [[r0, z0], [r1, z1], [r2, z2]] = corners;
        let twice_area = (r1 - r0) * (z2 - z0) - (r2 - r0) * (z1 - z0);
        self.by_r[0].0[lane] = (z2 - z0) / twice_area;
        self.by_r[1].0[lane] = (z0 - z1) / twice_area;
        self.by_z[0].0[lane] = (r0 - r2) / twice_area;
        self.by_z[1].0[lane] = (r1 - r0) / twice_area;
        self.area.0[lane] = twice_area.abs() / 2.0;
        (0..3).for_each(|corner| self.corner_radii[corner].0[lane] = corners[corner][0]);
        (0..VELOCITIES).for_each(|slot| self.positions[slot][lane] = positions[slot]);
    }

    /// Makes the lanes from `used` on into copies of the first that have no area.
    pub(super) fn pad(&mut self, used: usize) {
        for radii in &mut self.corner_radii {
            let first = radii.0[0];
            radii.0[used..].fill(first);
        }
    }

    #[inline(always)]
    pub(super) fn velocities<S: Simd>(&self, simd: S, field: &[f64]) -> Nodal<S> {
        let mut nodal = at_rest(simd);
        for slot in 0..VELOCITIES {
            nodal[slot / NODES][slot % NODES] = gather(simd, field, &self.positions[slot]);
        }
        nodal
    }

    #[inline(always)]
    pub(super) fn add_to<S: Simd>(&self, loads: &mut [f64], forces: &Nodal<S>) {
        for slot in 0..VELOCITIES {
            scatter(forces[slot / NODES][slot % NODES], loads, &self.positions[slot]);
        }
    }

    #[inline(always)]
    pub(super) fn at<'a, S: Simd>(&self, simd: S, shape: &'a Shape) -> Station<'a, S> {
        let ([b, c], [first, second, third]) = (shape.place, &self.corner_radii);
        let radius =
            first.load(simd) * (1.0 - b - c) + second.load(simd) * b + third.load(simd) * c;
        Station {
            shape,
            per_radius: radius.recip(),
            volume: radius * self.area.load(simd) * TURN_PER_AREA,
            by_r: [self.by_r[0].load(simd), self.by_r[1].load(simd)],
            by_z: [self.by_z[0].load(simd), self.by_z[1].load(simd)],
        }
    }
}

#[inline(always)]
pub(super) fn at_rest<S: Simd>(simd: S) -> Nodal<S> {
    [[Vector::splat(simd, 0.0); NODES]; 2]
}

/// The same point of eight triangles.
pub(super) struct Station<'a, S: Simd> {
    shape: &'a Shape,
    pub(super) per_radius: Vector<S>,
    /// The volume, over the disc's area, of a ring of the whole triangle's section at this radius.
    pub(super) volume: Vector<S>,
    by_r: [Vector<S>; 2],
    by_z: [Vector<S>; 2],
}

impl<S: Simd> Station<'_, S> {
    #[inline(always)]
    pub(super) fn strain_rate(&self, nodal: &Nodal<S>) -> Tensor<S> {
        let [u, w] = self.shape.interpolate(nodal);
        let ([u_r, u_z], [w_r, w_z]) = (self.gradient(&nodal[0]), self.gradient(&nodal[1]));
        let (u, w) = (u * self.per_radius, w * self.per_radius);
        [
            (u_r - u - w_z) * self.per_radius,
            (u_z + w_r - w) * self.per_radius,
            (u - (u_r + w_z) * (1.0 / 3.0)) * self.per_radius,
            (u_r + w_z) * self.per_radius,
        ]
    }

    #[inline(always)]
    fn gradient(&self, values: &[Vector<S>; NODES]) -> [Vector<S>; 2] {
        let (b, c) =
            (combine(&self.shape.slopes[0], values), combine(&self.shape.slopes[1], values));
        [self.by_r[0] * b + self.by_r[1] * c, self.by_z[0] * b + self.by_z[1] * c]
    }

    /// Adds the nodal forces of `stress` in `volume`: the transpose of [`Self::strain_rate`].
    #[inline(always)]
    pub(super) fn add_forces(&self, stress: Tensor<S>, volume: Vector<S>, forces: &mut Nodal<S>) {
        let scale = volume * self.per_radius;
        let (stretch, shear, hoop) = (stress[0] * scale, stress[1] * scale, stress[2] * scale);
        let in_plane = stress[3] * scale - hoop * (1.0 / 3.0);
        // What works on the value, on its derivative by r, and on its derivative by z.
        let on_u = [(hoop - stretch) * self.per_radius, in_plane + stretch, shear];
        let on_w = [-shear * self.per_radius, shear, in_plane - stretch];
        for direction in 0..2 {
            let [on_value, on_r, on_z] = [on_u, on_w][direction];
            let on_b = self.by_r[0] * on_r + self.by_z[0] * on_z;
            let on_c = self.by_r[1] * on_r + self.by_z[1] * on_z;
            for node in 0..NODES {
                let force = on_value.mul_add(self.shape.values[node], forces[direction][node]);
                let force = on_b.mul_add(self.shape.slopes[0][node], force);
                forces[direction][node] = on_c.mul_add(self.shape.slopes[1][node], force);
            }
        }
    }
}
