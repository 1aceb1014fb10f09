//! Hu et al. (2015) and Lee et al. (2013): a frustum of dilating sand pushed into the clay.

use std::ops::RangeInclusive;

use crate::note::{Detail, Note, NoteKind};
use crate::spudcan::clay::confined_strength;
use crate::spudcan::footing::Footing;
use crate::spudcan::method::{Bearing, Mechanism, Resistance};

const BURIED_SAND: NoteKind = NoteKind::info("buried-sand", "the sand is not at the seabed");
const SAND_OUT_OF_RANGE: NoteKind = NoteKind::info(
    "sand-thickness-out-of-range",
    "Hs/D is {ratio}, outside the range of {least} to {most}",
);
const THIN_CLAY: NoteKind =
    NoteKind::info("thin-clay", "less than half a diameter of clay lies under the sand");
pub(in crate::spudcan) const NO_DENSITY: NoteKind =
    NoteKind::caution("no-relative-density", "the sand has no relative density");
const NO_DILATANCY: NoteKind =
    NoteKind::caution("no-dilatancy", "the sand's dilatancy does not converge");
const UNCALIBRATED: NoteKind = NoteKind::caution(
    "uncalibrated-su",
    "su under the sand is outside the {least} to {most} on which hu and lee were calibrated; they \
     overpredict on stiff clay",
);

/// The clay strengths in the tests behind Hu's model, kPa.
const CALIBRATED_SU: RangeInclusive<f64> = 7.0..=26.0;
/// Bolton's Q for silica sand: the logarithm of the grains' crushing strength in kPa.
const Q: f64 = 10.0;
/// `phi - phi_cv` for each unit of Bolton's dilatancy index, degrees.
const PHI_PER_INDEX: f64 = 2.65;
/// Bolton's `(phi - phi_cv) / psi`.
const DILATION_SHARE: f64 = 0.8;
/// Houlsby and Martin's `Nc0 = 6.34 + 0.56 k D / su`.
const NC0: f64 = 6.34;
const NC0_PER_GRADIENT: f64 = 0.56;
/// Below the sand, Hu's `Nc = 11 Hs/D + 10.5`, with a plug 0.9 Hs high.
const PLUG_NC_PER_THICKNESS: f64 = 11.0;
const PLUG_NC: f64 = 10.5;
const PLUG_HEIGHT: f64 = 0.9;
/// A steeper rise in su is a stronger bed and not a gradient, kPa/m.
const STEEPEST_GRADIENT: f64 = 5.0;

/// What differs between the two papers.
#[derive(Debug, Clone)]
pub(super) struct Paper {
    /// Of Hs/D.
    range: RangeInclusive<f64>,
    /// DF, from Hs/D.
    distribution_factor: fn(f64) -> f64,
    /// The share of the sand that is under the spudcan at the peak.
    share: f64,
}

pub(super) const HU: Paper = Paper {
    range: 0.16..=1.0,
    distribution_factor: |thickness| 0.642 * thickness.powf(-0.576),
    share: 0.88,
};

pub(super) const LEE: Paper = Paper {
    range: 0.0..=0.9,
    distribution_factor: |thickness| 1.333 - 0.889 * thickness,
    share: 1.0,
};

/// The inputs of the closed form, under the papers' names.
#[derive(Debug, Clone, Copy)]
struct Inputs {
    diameter: f64,
    hs: f64,
    su: f64,
    k: f64,
    gamma_s: f64,
    relative_density: f64,
    phi_cv: f64,
    /// The distribution factor DF.
    df: f64,
    /// The share of the sand that is under the spudcan at the peak.
    share: f64,
}

impl Inputs {
    /// `tan(phi*)` and `tan(psi)` at Bolton's dilatancy index `ir`.
    fn tangents(&self, ir: f64) -> (f64, f64) {
        let phi = self.phi_cv + PHI_PER_INDEX * ir;
        let (sin_psi, cos_psi) = ((phi - self.phi_cv) / DILATION_SHARE).to_radians().sin_cos();
        let sin_phi = phi.to_radians().sin();
        (sin_phi * cos_psi / (1.0 - sin_phi * sin_psi), sin_psi / cos_psi)
    }

    /// `Nc0 su`: the clay's net capacity under the frustum.
    fn clay_capacity(&self, tan_psi: f64) -> f64 {
        let base = self.diameter + 2.0 * self.share * self.hs * tan_psi;
        NC0 * self.su + NC0_PER_GRADIENT * self.k * base
    }

    /// The closed form. E grows without bound as psi goes to zero, so it is carried as
    /// `E tan(psi)`, and one expression serves for dilating and for loose sand.
    fn pressure(&self, ir: f64) -> f64 {
        let (tan_phi_star, tan_psi) = self.tangents(ir);
        let e_tan_psi = 2.0 * (tan_psi + self.df * (tan_phi_star - tan_psi));
        let slenderness = 2.0 * self.share * self.hs / self.diameter;
        let (a, e_a) = (slenderness * tan_psi, slenderness * e_tan_psi);
        // (1 + a)^E
        let growth = (e_a * if a > 0.0 { a.ln_1p() / a } else { 1.0 }).exp();
        let surcharge = (1.0 - self.share) * self.gamma_s * self.hs;
        let weight_term = self.gamma_s * self.diameter / (2.0 * (e_tan_psi + tan_psi));
        (self.clay_capacity(tan_psi) + surcharge) * growth
            + weight_term * (1.0 - (1.0 - e_a) * growth)
    }

    /// The dilatancy index under the peak pressure, which itself depends on the index.
    fn dilatancy(&self) -> Result<f64, Note> {
        let mut ir = 1.0;
        for _ in 0..200 {
            let next = (self.relative_density * (Q - self.pressure(ir).ln()) - 1.0).clamp(0.0, 4.0);
            if (next - ir).abs() < 1e-10 {
                return Ok(next);
            }
            ir = next;
        }
        Err(NO_DILATANCY.note())
    }
}

/// Hu's or Lee's method, applied to one footing.
pub(super) struct Frustum<'a> {
    footing: &'a Footing<'a>,
    inputs: Inputs,
    /// Where the clay under the sand ends, m.
    clay_bottom: f64,
    ir: f64,
    /// kPa.
    peak: f64,
}

impl<'a> Frustum<'a> {
    /// For ground in which sand lies on clay.
    pub(super) fn new(footing: &'a Footing, paper: Paper) -> Result<Self, Note> {
        let (ground, diameter) = (&footing.ground, footing.diameter());
        let (clay, deeper) = match &ground.bodies[..] {
            [sand, clay, deeper @ ..] if sand.is_sand => (clay, deeper),
            _ => return Err(BURIED_SAND.note()),
        };
        let Paper { range, distribution_factor, share } = paper;
        let (hs, ratio) = (clay.top, clay.top / diameter);
        if !(range.start() - 1e-9..=range.end() + 1e-9).contains(&ratio) {
            let note = SAND_OUT_OF_RANGE.note().with("ratio", Detail::Number(ratio));
            let note = note.with("least", Detail::Number(*range.start()));
            return Err(note.with("most", Detail::Number(*range.end())));
        }
        let window = (clay.bottom - hs).min(diameter / 2.0);
        if window < diameter / 2.0 && !deeper.is_empty() {
            return Err(THIN_CLAY.note());
        }
        let relative_density = ground.seabed_density().ok_or_else(|| NO_DENSITY.note())?;
        let (su, k) = strength_line(footing, hs, window);
        let (gamma_s, phi_cv) = (ground.weight(0.0, hs), footing.settings.phi_cv);
        let df = distribution_factor(ratio);
        let inputs = Inputs { diameter, hs, su, k, gamma_s, relative_density, phi_cv, df, share };
        let ir = inputs.dilatancy()?;
        Ok(Self { footing, inputs, clay_bottom: clay.bottom, ir, peak: inputs.pressure(ir) })
    }

    fn depth_of_peak(&self) -> f64 {
        (1.0 - self.inputs.share) * self.inputs.hs
    }

    /// Below the sand, with a plug of it trapped: `q = Nc su + 0.9 Hs gamma_c`, with su the mean
    /// over half a diameter around the footing.
    fn with_plug(&self, depth: f64) -> f64 {
        let Inputs { hs, diameter, su: interface, .. } = self.inputs;
        let (reach, ground) = (diameter / 4.0, &self.footing.ground);
        let mean_around = |depth: f64| {
            let reach = reach.min(self.clay_bottom - depth).max(reach / 4.0);
            ground.su.mean((depth - reach).max(hs), (depth + reach).min(self.clay_bottom))
        };
        let su = match (depth - hs) / reach {
            share if share < 1.0 && hs + reach < self.clay_bottom => {
                interface + share * (mean_around(hs + reach) - interface)
            }
            _ => mean_around(depth),
        };
        let gamma_c = ground.weight(hs, (hs + reach).min(self.clay_bottom));
        (PLUG_NC_PER_THICKNESS * hs / diameter + PLUG_NC) * su + PLUG_HEIGHT * hs * gamma_c
    }
}

/// su at the top of the clay and its gradient k, from the means over the two halves of `window`
/// below it. Weaker clay lower down takes su down to the mean, and a stronger bed earns little.
fn strength_line(footing: &Footing, top: f64, window: f64) -> (f64, f64) {
    let (su, half) = (footing.su(), window / 2.0);
    let (upper, lower) = (su.mean(top, top + half), su.mean(top + half, top + window));
    let k = ((lower - upper) / half).clamp(0.0, STEEPEST_GRADIENT.min(2.0 * upper / half));
    let at_top = (upper - k * half / 2.0).min((upper + lower) / 2.0);
    (at_top.min(confined_strength(|share| su.mean(top, top + 2.0 * share * window))), k)
}

impl Resistance for Frustum<'_> {
    /// The papers give the peak and the resistance in the clay. A straight line joins them, and
    /// above the peak the load grows with the area in contact, or for a flat base with depth.
    fn at(&self, depth: f64) -> Bearing {
        let (peak_depth, hs) = (self.depth_of_peak(), self.inputs.hs);
        if depth >= hs {
            return Bearing::new(self.with_plug(depth), Mechanism::SandPlug);
        }
        let spudcan = &self.footing.spudcan;
        let pressure = if depth < peak_depth {
            let share = spudcan.tip_depth(depth) / spudcan.tip_depth(peak_depth);
            self.peak * if spudcan.tip_depth(0.0) > 0.0 { share * share } else { share }
        } else {
            let share = (depth - peak_depth) / (hs - peak_depth);
            self.peak + share * (self.with_plug(hs) - self.peak)
        };
        Bearing::new(pressure, Mechanism::SandFrustum)
    }

    fn deepest(&self) -> f64 {
        self.clay_bottom
    }

    /// Hu fitted the model to measured resistances.
    fn gives_leg_load(&self) -> bool {
        true
    }

    fn peak_depth(&self) -> Option<f64> {
        Some(self.depth_of_peak())
    }

    fn working(&self, _depth: f64) -> Vec<(&'static str, Detail)> {
        let Inputs { hs, diameter, df, su, phi_cv, .. } = self.inputs;
        let (tan_phi_star, tan_psi) = self.inputs.tangents(self.ir);
        let mut values = vec![
            ("Hs/D", Detail::Number(hs / diameter)),
            ("su", Detail::Pressure(su)),
            ("IR", Detail::Number(self.ir)),
            ("φ", Detail::Angle(phi_cv + PHI_PER_INDEX * self.ir)),
            ("ψ", Detail::Angle(tan_psi.atan().to_degrees())),
            ("tan φ*", Detail::Number(tan_phi_star)),
            ("DF", Detail::Number(df)),
            ("E", Detail::Number(2.0 * (1.0 + df * (tan_phi_star / tan_psi - 1.0)))),
            ("Nc0", Detail::Number(self.inputs.clay_capacity(tan_psi) / su)),
        ];
        // E has no value in sand that does not dilate.
        values.retain(|(_, value)| value.number().is_some_and(f64::is_finite));
        values
    }

    fn notes(&self) -> Vec<Note> {
        if CALIBRATED_SU.contains(&self.inputs.su) {
            return Vec::new();
        }
        let note = UNCALIBRATED.note().with("least", Detail::Pressure(*CALIBRATED_SU.start()));
        vec![note.with("most", Detail::Pressure(*CALIBRATED_SU.end()))]
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    fn hu(hs: f64) -> Inputs {
        Inputs {
            diameter: 12.0,
            hs,
            su: 15.0,
            k: 1.5,
            gamma_s: 10.0,
            relative_density: 0.7,
            phi_cv: 31.0,
            df: 0.642 * (hs / 12.0).powf(-0.576),
            share: 0.88,
        }
    }

    /// Runge-Kutta integration of the equilibrium of a slice, from the clay up to the spudcan.
    fn integrated(it: &Inputs, ir: f64) -> f64 {
        let (tan_phi_star, tan_psi) = it.tangents(ir);
        let slope = |z: f64, s: f64| {
            let friction = tan_psi + it.df * (tan_phi_star - tan_psi);
            it.gamma_s - 4.0 * s * friction / (it.diameter + 2.0 * z * tan_psi)
        };
        let nc0 = 6.34 + 0.56 * it.k * (it.diameter + 1.76 * it.hs * tan_psi) / it.su;
        let (mut z, mut s, step) =
            (0.88 * it.hs, nc0 * it.su + it.gamma_s * it.hs, -0.88e-3 * it.hs);
        for _ in 0..1000 {
            let k1 = slope(z, s);
            let k2 = slope(z + step / 2.0, s + step / 2.0 * k1);
            let k3 = slope(z + step / 2.0, s + step / 2.0 * k2);
            s += step / 6.0 * (k1 + 2.0 * k2 + 2.0 * k3 + slope(z + step, s + step * k3));
            z += step;
        }
        s
    }

    #[test]
    fn the_closed_form_equals_the_integrated_slice_equation() {
        for inputs in [2.0, 6.0, 12.0].map(hu) {
            for ir in [0.0, 1e-7, 0.5, 2.0, 4.0] {
                assert_relative_eq!(
                    inputs.pressure(ir),
                    integrated(&inputs, ir),
                    max_relative = 1e-9
                );
            }
        }
    }

    #[test]
    fn the_peak_tends_to_hus_form_for_no_dilation() {
        let it = hu(6.0);
        let e0 = 3.52 * it.df * 31f64.to_radians().sin() * 0.5;
        let limit = (6.34 * 15.0 + 0.56 * 1.5 * 12.0 + 0.12 * 60.0) * e0.exp()
            + 0.88 * 60.0 * (e0.exp() * (1.0 - 1.0 / e0) + 1.0 / e0);
        for ir in [1e-6, 1e-12, 1e-300, 0.0] {
            assert_relative_eq!(it.pressure(ir), limit, max_relative = 1e-12 + ir);
        }
    }
}
