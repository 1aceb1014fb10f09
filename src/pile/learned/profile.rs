//! The classical methods as the starting point of a model for piles with a soil profile.

use ndarray::{Array2, s};
use rayon::prelude::*;

use super::summary::{SHAFT_PER_BLOW, TOE_PER_BLOW};
use crate::learn::power_law::{Factor, PowerLaw};
use crate::multiview::Auto;
use crate::pile::{FeatureSet, Method, PileCase, Settings};
use crate::soil::{Layer, SoilClass};
use crate::{Result, View};

const NAMES: [&str; 3] = ["classical shaft", "classical toe", "classical methods decline"];
/// Named here, so that a new method changes no saved model.
const CORRECTED: [Method; 4] = [Method::Fhwa, Method::Usace, Method::Api, Method::Lambda];
/// A resistance of zero has no logarithm, and one kN is no capacity.
const LEAST_RESISTANCE: f64 = 1.0;

/// A feature set, after the geometric mean of the classical methods' shaft and toe in kN.
///
/// Where all four methods decline, as with a toe in rock, Meyerhof's SPT rule stands in and a
/// third column says so.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ProfilePhysics(pub FeatureSet);

impl ProfilePhysics {
    /// [`Auto`] for this view's columns and capacities in kN. Its members correct a sum of the
    /// classical shaft and toe, each of which is expected to hold within a factor of about 1.5.
    pub fn auto(&self) -> Auto {
        let term = |column, typical| {
            let stand_in = Factor::share(2, 1.0, 0.7);
            vec![
                Factor::constant(typical, 0.4),
                Factor::power(column, typical, 1.0, 0.15),
                stand_in,
            ]
        };
        Auto::correcting(
            PowerLaw(vec![term(0, 1000.0), term(1, 500.0)]),
            self.feature_names().len(),
        )
    }
}

impl View<PileCase> for ProfilePhysics {
    fn feature_names(&self) -> Vec<String> {
        NAMES.map(String::from).into_iter().chain(self.0.feature_names()).collect()
    }

    fn encode(&self, cases: &[PileCase]) -> Result<Array2<f64>> {
        let features = self.0.encode(cases)?;
        let classical: Vec<[f64; 3]> = cases.par_iter().map(classical).collect();
        let mut x = Array2::zeros((cases.len(), NAMES.len() + features.ncols()));
        x.slice_mut(s![.., ..NAMES.len()]).assign(&Array2::from(classical));
        x.slice_mut(s![.., NAMES.len()..]).assign(&features);
        Ok(x)
    }
}

fn classical(case: &PileCase) -> [f64; 3] {
    let capacity = |method: &Method| method.capacity(case, &Settings::new()).ok();
    let mut parts: Vec<[f64; 2]> =
        CORRECTED.iter().filter_map(capacity).map(|found| [found.shaft(), found.toe()]).collect();
    let declined = parts.is_empty();
    if declined {
        parts.push(by_blow_counts(case));
    }
    let mean = |part: usize| {
        let logs = parts.iter().map(|parts| parts[part].max(LEAST_RESISTANCE).ln());
        (logs.sum::<f64>() / parts.len() as f64).exp()
    };
    [mean(0), mean(1), f64::from(declined)]
}

fn by_blow_counts(case: &PileCase) -> [f64; 2] {
    // The rule was made for counts up to about 50, which untested rock is taken to have.
    let count = |layer: &Layer| {
        let untested = if layer.class() == SoilClass::Rock { 50.0 } else { 0.0 };
        layer.n60().unwrap_or(untested).min(50.0)
    };
    let rubbing = case.shaft_layers().filter(|(layer, _)| layer.gives_friction());
    let blows: f64 = rubbing.map(|(layer, thickness)| thickness * count(layer)).sum();
    let pile = case.pile();
    [
        SHAFT_PER_BLOW * blows * pile.perimeter(),
        TOE_PER_BLOW * count(case.toe_layer()) * pile.gross_area(),
    ]
}
