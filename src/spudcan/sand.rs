//! Bearing capacity of a round footing on one sand.

/// Half of the shape factor 0.6 on N_gamma.
const WEIGHT_TERM: f64 = 0.3;

/// Vesic's bearing factors of one sand.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sand {
    pub(super) tan_phi: f64,
    pub(super) nq: f64,
    pub(super) n_gamma: f64,
    /// The factor on `atan(d/D)` in dq.
    depth_term: f64,
    weight: f64,
}

impl Sand {
    /// `phi` in degrees, and the buoyant unit weight.
    pub(super) fn new(phi: f64, weight: f64) -> Self {
        let (sin_phi, cos_phi) = phi.to_radians().sin_cos();
        let tan_phi = sin_phi / cos_phi;
        // tan²(45° + phi/2)
        let passive = (1.0 + sin_phi) / (1.0 - sin_phi);
        let nq = (std::f64::consts::PI * tan_phi).exp() * passive;
        let depth_term = 2.0 * tan_phi * (1.0 - sin_phi).powi(2);
        Self { tan_phi, nq, n_gamma: 2.0 * (nq + 1.0) * tan_phi, depth_term, weight }
    }

    /// The capacity at `depth`, net of the overburden `p0` there, kPa.
    pub(super) fn net(&self, depth: f64, diameter: f64, p0: f64) -> f64 {
        let dq = 1.0 + self.depth_term * (depth / diameter).atan();
        let from_weight = WEIGHT_TERM * self.weight * diameter * self.n_gamma;
        from_weight + p0 * self.nq * (1.0 + self.tan_phi) * dq - p0
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn sand_factors_match_vesics_table() {
        for (phi, nq, n_gamma) in [(30.0, 18.40, 22.40), (35.0, 33.30, 48.03)] {
            let sand = Sand::new(phi, 9.0);
            assert_relative_eq!(sand.nq, nq, max_relative = 1e-3);
            assert_relative_eq!(sand.n_gamma, n_gamma, max_relative = 1e-3);
        }
    }
}
