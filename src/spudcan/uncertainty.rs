//! How far the real soil may be from the log, and seabeds drawn to suit.

use rand::Rng;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::ground::{Ground, Slab, Strength};
use crate::Result;
use crate::error::require_within;
use crate::random::{Generator, generator};

/// Neighbouring clays vary together if their strengths differ by less than this ratio...
const SAME_CLAY_RATIO: f64 = 1.25;
/// ...or by less than this, kPa.
const SAME_CLAY_DIFFERENCE: f64 = 2.0;
/// A fine log is first merged into beds of about this many diameters.
const BED_THICKNESS: f64 = 0.1;
/// No sand has a greater friction angle, degrees.
const GREATEST_PHI: f64 = 55.0;

/// Coefficients of variation of the soil's values. Each value is log-normal about the one given.
///
/// The defaults are round figures for a first look, not properties of any site.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct SoilUncertainty {
    su: f64,
    phi: f64,
    relative_density: f64,
    thickness: f64,
    unit_weight: f64,
    pub(super) samples: usize,
    pub(super) seed: u64,
}

impl Default for SoilUncertainty {
    fn default() -> Self {
        Self {
            su: 0.2,
            phi: 0.05,
            relative_density: 0.15,
            thickness: 0.1,
            unit_weight: 0.05,
            samples: 2000,
            seed: 0,
        }
    }
}

impl SoilUncertainty {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets that of the undrained strength; by default 0.2.
    #[must_use]
    pub fn su(self, su: f64) -> Self {
        Self { su, ..self }
    }

    /// Sets that of the friction angle; by default 0.05.
    #[must_use]
    pub fn phi(self, phi: f64) -> Self {
        Self { phi, ..self }
    }

    /// Sets that of the relative density; by default 0.15.
    #[must_use]
    pub fn relative_density(self, relative_density: f64) -> Self {
        Self { relative_density, ..self }
    }

    /// Sets that of the thickness of each soil but the deepest; by default 0.1.
    #[must_use]
    pub fn thickness(self, thickness: f64) -> Self {
        Self { thickness, ..self }
    }

    /// Sets that of the buoyant unit weight; by default 0.05.
    #[must_use]
    pub fn unit_weight(self, unit_weight: f64) -> Self {
        Self { unit_weight, ..self }
    }

    /// Sets the number of seabeds drawn, up to a million; by default 2,000.
    #[must_use]
    pub fn samples(self, samples: usize) -> Self {
        Self { samples, ..self }
    }

    /// Sets the seed; by default 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    fn named(&self) -> [(&'static str, f64); 5] {
        [
            ("su", self.su),
            ("phi", self.phi),
            ("relative density", self.relative_density),
            ("thickness", self.thickness),
            ("unit weight", self.unit_weight),
        ]
    }

    pub(super) fn check(&self) -> Result<()> {
        require_within("samples", self.samples as f64, 1.0..=1e6, "")?;
        self.named().into_iter().try_for_each(|(name, variation)| {
            require_within(&format!("coefficient of variation of {name}"), variation, 0.0..=1.0, "")
        })
    }

    /// The seabed numbered `sample`.
    pub(super) fn draw(&self, mean: &MeanGround, sample: usize) -> Ground {
        let random = &mut generator(self.seed, sample as u64);
        let spreads = self.named().map(|(_, variation)| (variation * variation).ln_1p().sqrt());
        let mut slabs = Vec::new();
        for (index, soil) in mean.soils.iter().enumerate() {
            let [su_factor, phi_factor, density, stretch, weight] =
                spreads.map(|it| factor(it, random));
            let stretch = if index + 1 < mean.soils.len() { stretch } else { 1.0 };
            slabs.extend(soil.iter().map(|slab| Slab {
                thickness: slab.thickness * stretch,
                weight: slab.weight * weight,
                relative_density: slab.relative_density.map(|it| (it * density).min(1.0)),
                strength: match slab.strength {
                    Strength::Clay { su, gradient } => Strength::Clay {
                        su: su * su_factor,
                        gradient: gradient * su_factor / stretch,
                    },
                    Strength::Sand { phi } => {
                        Strength::Sand { phi: (phi * phi_factor).min(GREATEST_PHI) }
                    }
                },
            }));
        }
        Ground::new(slabs)
    }
}

/// The ground that seabeds are drawn about. The beds of one soil share their factors: on their own,
/// thin beds would average out, and make drops where there are none.
pub(super) struct MeanGround {
    soils: Vec<Vec<Slab>>,
}

impl MeanGround {
    pub(super) fn of(ground: &Ground, diameter: f64) -> Self {
        let ground = ground.without_seams(diameter).coarsened(BED_THICKNESS * diameter);
        let soils = ground.slabs.chunk_by(is_same_soil).map(<[Slab]>::to_vec);
        Self { soils: soils.collect() }
    }
}

impl std::fmt::Display for SoilUncertainty {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let variations = self.named().map(|(name, variation)| format!("{name} {variation}"));
        let (samples, seed, variations) = (self.samples, self.seed, variations.join(", "));
        write!(
            formatter,
            "{samples} seabeds from seed {seed}; coefficients of variation: {variations}"
        )
    }
}

/// A log-normal factor with mean one, whose logarithm has the standard deviation `spread`.
fn factor(spread: f64, random: &mut Generator) -> f64 {
    (spread * random.sample::<f64, _>(StandardNormal) - spread * spread / 2.0).exp()
}

fn is_same_soil(above: &Slab, below: &Slab) -> bool {
    match (above.strength, below.strength) {
        (Strength::Clay { su, gradient }, Strength::Clay { su: lower, .. }) => {
            let upper = su + gradient * above.thickness;
            let least = upper.min(lower);
            upper.max(lower) <= (SAME_CLAY_RATIO * least).max(least + SAME_CLAY_DIFFERENCE)
        }
        (Strength::Sand { .. }, Strength::Sand { .. }) => true,
        _ => false,
    }
}
