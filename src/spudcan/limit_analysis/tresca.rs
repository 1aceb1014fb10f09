//! Tresca clay under axial symmetry.
//!
//! Stress and strain rate each have four components, chosen so that the power is their plain
//! product and the elasticity is diagonal. Tension is positive.
//!
//! | Component | Strain rate | Stress | Stiffness |
//! |---|---|---|---|
//! | Stretch | `e_rr - e_zz` | `(s_rr - s_zz) / 2` | `G` |
//! | Shear | `g_rz` | `s_rz` | `G` |
//! | Hoop | `e_tt - volume / 3` | `s_tt - (s_rr + s_zz) / 2` | `3 G` |
//! | Volume | `e_rr + e_zz + e_tt` | The mean stress | [`BULK_OVER_SHEAR`] `G` |

use fearless_simd::prelude::*;

use super::lanes::Vector;

pub(super) const COMPONENTS: usize = 4;
pub(super) const VOLUME: usize = 3;

/// High enough that each iteration all but removes the change of volume, even in a thin bed
/// that is squeezed by hundreds of times its strength.
const BULK_OVER_SHEAR: f64 = 1e4;

/// The stiffness of each component, for a shear modulus of one.
pub(super) const STIFFNESS: [f64; COMPONENTS] = [1.0, 1.0, 3.0, BULK_OVER_SHEAR];

pub(super) type Tensor<S> = [Vector<S>; COMPONENTS];

/// The power that a strain rate dissipates in a unit volume of unit strength.
#[inline(always)]
pub(super) fn dissipation<S: Simd>([stretch, shear, hoop, _]: Tensor<S>) -> Vector<S> {
    (stretch * stretch + shear * shear).sqrt().max(hoop.abs()) + hoop.abs()
}

/// The nearest stress, in elastic energy, that clay of strength `su` can bear.
///
/// With `R` the radius of Mohr's circle in the (r, z) plane, yield is `R = su` or
/// `R + |hoop| = 2 su`, and the energy is proportional to `3 R² + hoop²`.
#[inline(always)]
pub(super) fn plastic_return<S: Simd>(trial: Tensor<S>, su: Vector<S>) -> Tensor<S> {
    let [stretch, shear, hoop, mean] = trial;
    let radius = (stretch * stretch + shear * shear + f64::MIN_POSITIVE).sqrt();
    let excess = (radius + hoop.abs() - su * 2.0).max(0.0);
    let borne = (radius - excess * 0.25).max(0.0).min(su);
    let (scale, hoop_limit) = (borne / radius, su * 2.0 - borne);
    [stretch * scale, shear * scale, hoop.min(hoop_limit).max(-hoop_limit), mean]
}
