//! The classical methods' resistances, as a learned model takes them.

use super::summary::{SHAFT_PER_BLOW, TOE_PER_BLOW};
use crate::pile::{Basis, CapacityCalculator, LoadSettlement, Method, PileCase, Settings};
use crate::soil::{Drainage, Layer, SoilClass};

/// A resistance of zero has no logarithm, and one kN is no capacity.
const LEAST_RESISTANCE: f64 = 1.0;

/// A capacity in the parts that a method can be wrong about separately, kN.
#[derive(Debug, Clone, Copy)]
pub(super) struct Parts {
    pub(super) sand_shaft: f64,
    pub(super) clay_shaft: f64,
    pub(super) toe: f64,
}

impl Parts {
    /// `None` where the method declines. A cone method's parts are scaled to the Davisson load of
    /// its own load-settlement curve, since its capacity needs a settlement that few tests reach.
    pub(super) fn by(method: Method, case: &PileCase) -> Option<Self> {
        let calculator = CapacityCalculator::new(&method, case, &Settings::new()).ok()?;
        let working = calculator.working().ok()?;
        let (mut in_clay, mut outside) = (0.0, 0.0);
        for part in &working.layers {
            let is_clay = case.profile().layers()[part.layer].class() == SoilClass::Clay;
            in_clay += part.shaft
                * f64::from(part.drainage.map_or(is_clay, |it| it == Drainage::Undrained));
            outside += part.shaft;
        }
        let clay_share = if outside > 0.0 { in_clay / outside } else { 0.0 };
        let capacity = &working.capacity;
        let mobilised = match Method::CONE.contains(&method) && capacity.total() > 0.0 {
            true => {
                LoadSettlement::new(&calculator).ok()?.load_on(Basis::Davisson) / capacity.total()
            }
            false => 1.0,
        };
        let (shaft, toe) = (mobilised * capacity.shaft(), mobilised * capacity.toe());
        Some(Self { sand_shaft: shaft * (1.0 - clay_share), clay_shaft: shaft * clay_share, toe })
    }

    /// Meyerhof's SPT rule, which stands in where every method declines.
    pub(super) fn by_blow_counts(case: &PileCase) -> Self {
        // The rule was made for counts up to about 50, which untested rock is taken to have.
        const MOST_BLOWS: f64 = 50.0;
        let count = |layer: &Layer| {
            let untested = if layer.class() == SoilClass::Rock { MOST_BLOWS } else { 0.0 };
            layer.n60().unwrap_or(untested).min(MOST_BLOWS)
        };
        let shaft = |in_clay: bool| {
            let rubbing = case.shaft_layers().filter(|(layer, _)| {
                layer.gives_friction() && (layer.class() == SoilClass::Clay) == in_clay
            });
            let blows: f64 = rubbing.map(|(layer, thickness)| thickness * count(layer)).sum();
            SHAFT_PER_BLOW * blows * case.pile().perimeter()
        };
        let toe = TOE_PER_BLOW * count(case.toe_layer()) * case.pile().gross_area();
        Self { sand_shaft: shaft(false), clay_shaft: shaft(true), toe }
    }

    pub(super) fn shaft(&self) -> f64 {
        self.sand_shaft + self.clay_shaft
    }
}

/// The geometric mean of one `part` of several methods' resistances.
pub(super) fn mean(methods: &[Parts], part: fn(&Parts) -> f64) -> f64 {
    let logs = methods.iter().map(|parts| part(parts).max(LEAST_RESISTANCE).ln());
    (logs.sum::<f64>() / methods.len() as f64).exp()
}
