//! The true ground of a simulated site, and what it carries.
//!
//! The rule for capacity is a plain alpha and beta rule made up for the simulation. It is none of
//! the four methods that the study scores, and is not for design.

use rand::Rng;
use rand_distr::StandardNormal;

use crate::pile::{Pile, PileType};
use crate::random::Generator;
use crate::soil::Soil;

const WATER_UNIT_WEIGHT: f64 = 9.81;

/// A factor with median one, whose logarithm has this standard deviation.
pub(super) fn scatter(deviation: f64, random: &mut Generator) -> f64 {
    (deviation * random.sample::<f64, _>(StandardNormal)).exp()
}

/// One uniform layer, in m, kN, kPa and degrees.
pub(super) struct TrueLayer {
    pub(super) top: f64,
    pub(super) bottom: f64,
    pub(super) soil: Soil,
    pub(super) unit_weight: f64,
    pub(super) n: f64,
    /// `su` in clay and `phi` in sand.
    pub(super) strength: f64,
}

pub(super) struct TrueGround {
    pub(super) strata: Vec<TrueLayer>,
    pub(super) water_table: f64,
}

impl TrueGround {
    /// Soil down to `soil_depth` or, over rock, exactly to it. Depths are whole decimetres.
    pub(super) fn draw(soil_depth: f64, over_rock: bool, random: &mut Generator) -> Self {
        let (clay_share, firmness) = (random.r#gen::<f64>(), scatter(0.35, random));
        let (mut strata, mut top) = (Vec::new(), 0.0);
        while top < soil_depth {
            let thickness = random.gen_range(1.0..7.0) * (1.0 + top / 30.0);
            let bottom = (((top + thickness) * 10.0).round() / 10.0).min(soil_depth);
            let middle = (top + bottom) / 2.0;
            let state = firmness * scatter(0.35, random);
            let (soil, n, strength) = if random.gen_bool(clay_share) {
                let su = ((30.0 + 1.5 * middle) * state).clamp(10.0, 300.0);
                (Soil::Clay, su / 6.0, su)
            } else {
                let n = ((12.0 + 0.5 * middle) * state).clamp(3.0, 70.0);
                (Soil::Sand, n, 26.0 + 1.7 * n.sqrt())
            };
            let unit_weight = 16.0 + 0.6 * n.sqrt();
            strata.push(TrueLayer { top, bottom, soil, unit_weight, n, strength });
            top = bottom;
        }
        if over_rock {
            let (bottom, soil) = (top + 6.0, Soil::Rock);
            strata.push(TrueLayer {
                top,
                bottom,
                soil,
                unit_weight: 23.0,
                n: 100.0,
                strength: 0.0,
            });
        }
        Self { strata, water_table: f64::from(random.gen_range(0..60)) / 10.0 }
    }

    fn effective_stress(&self, depth: f64) -> f64 {
        let weight =
            |layer: &TrueLayer| layer.unit_weight * (depth.min(layer.bottom) - layer.top).max(0.0);
        self.strata.iter().map(weight).sum::<f64>()
            - WATER_UNIT_WEIGHT * (depth - self.water_table).max(0.0)
    }

    /// In kN, before any scatter.
    pub(super) fn capacity(&self, pile: &Pile, toe_depth: f64) -> f64 {
        // A pile that displaces little soil gains less friction in sand and plugs only in part.
        let slender = matches!(pile.pile_type(), PileType::H | PileType::OpenPipe);
        let (earth_pressure, bearing_share) = if slender { (0.7, 0.6) } else { (1.0, 1.0) };
        let (mut shaft, mut toe) = (0.0, 0.0);
        for layer in self.strata.iter().take_while(|layer| layer.top <= toe_depth) {
            let bottom = layer.bottom.min(toe_depth);
            let stress = self.effective_stress((layer.top + bottom) / 2.0);
            let (friction, bearing) = match layer.soil {
                Soil::Clay => {
                    let alpha = (0.6 * (stress / layer.strength).powf(0.3)).min(1.0);
                    (alpha * layer.strength, 9.0 * layer.strength)
                }
                Soil::Sand => {
                    let beta = earth_pressure * (0.75 * layer.strength).to_radians().tan();
                    (beta * 100.0 * (stress / 100.0).powf(0.6), 200.0 * layer.n)
                }
                _ => (0.0, 25_000.0),
            };
            shaft += friction * (bottom - layer.top);
            toe = bearing;
        }
        shaft * pile.perimeter() + toe * bearing_share * pile.gross_area()
    }
}
