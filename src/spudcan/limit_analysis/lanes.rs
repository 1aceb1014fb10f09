//! Eight numbers that the vector kernels treat as one.

use fearless_simd::{f64x8, prelude::*};

pub(super) const LANES: usize = 8;

/// One vector in registers. Narrower instruction sets take two or four of theirs.
pub(super) type Vector<S> = f64x8<S>;

/// One vector in memory, on a cache line of its own.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Lanes(pub(super) [f64; LANES]);

impl Lanes {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> Vector<S> {
        Vector::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub(super) fn of<S: Simd>(vector: Vector<S>) -> Self {
        Self(vector.to_array())
    }
}

/// The entries of `values` at `positions`.
#[inline(always)]
pub(super) fn gather<S: Simd>(simd: S, values: &[f64], positions: &[u32; LANES]) -> Vector<S> {
    let mut lanes = [0.0; LANES];
    for (lane, &position) in lanes.iter_mut().zip(positions) {
        *lane = values[position as usize];
    }
    Vector::load_array(simd, lanes)
}

/// Adds `terms` to the entries of `values` at `positions`, which may repeat.
#[inline(always)]
pub(super) fn scatter<S: Simd>(terms: Vector<S>, values: &mut [f64], positions: &[u32; LANES]) {
    for (term, &position) in terms.to_array().into_iter().zip(positions) {
        values[position as usize] += term;
    }
}
