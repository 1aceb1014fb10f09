//! A built-in model that corrects the `layered` formula toward the [limit analysis], thousands of
//! times faster than the analysis itself.
//!
//! **It was learned from limit analysis of simulated seabeds, never from tests**, and so leaves
//! out all that the analysis leaves out. It stands for a rough, flat disc.
//!
//! ```
//! use geocapacity::spudcan::surrogate::Surrogate;
//! use geocapacity::spudcan::{ClayBed, StrengthProfile};
//!
//! let crust = ClayBed { thickness: 5.0, su: 40.0, gradient: 0.0 };
//! let base = ClayBed { thickness: 60.0, su: 10.0, gradient: 0.0 };
//! let seabed = StrengthProfile::new([crust, base])?;
//!
//! // The analysis gives 174 kPa on the seabed. The model was not trained as deep as 200 m.
//! let pressures = Surrogate::built_in().net_pressures(&seabed, 10.0, &[0.0, 200.0])?;
//! assert!(pressures[0].is_some_and(|pressure| (170.0..180.0).contains(&pressure)));
//! assert_eq!(pressures[1], None);
//! # Ok::<(), geocapacity::Error>(())
//! ```
//!
//! `examples/train_surrogate.rs` rebuilds it from a seed.
//!
//! [limit analysis]: super::limit_analysis

mod seabeds;
mod surroundings;

use std::sync::LazyLock;

use serde_json::Value;

use self::surroundings::{Bands, Surroundings};
use super::clay::ClayBearing;
use super::limit_analysis::LimitAnalysis;
use super::strength::StrengthProfile;
use crate::error::require_positive;
use crate::learn::mlp::{Activation, Loss, Mlp};
use crate::model::Model;
use crate::multiview::{MultiView, Records, ShrunkAverage};
use crate::{Error, Result};

/// The triangles of each analysis that it learns from.
const TRAINING_TRIANGLES: usize = 1000;

/// One case in this many weighs the networks instead of training them.
const HOLDOUT_EVERY: usize = 40;
const FEWEST_CASES: usize = 5 * HOLDOUT_EVERY;

const NETWORKS: u64 = 2;

/// Two small networks, blended by a [`MultiView`], that give a factor on the formula's pressure.
#[derive(Debug)]
pub struct Surrogate(Model<Surroundings>);

static BUILT_IN: LazyLock<Surrogate> = LazyLock::new(|| {
    Surrogate(Model::from_json(include_str!("model.json")).expect("the built-in model is sound"))
});

impl Surrogate {
    /// The model that comes with the crate.
    pub fn built_in() -> &'static Self {
        &BUILT_IN
    }

    /// The net pressure in kPa under a disc of `diameter` at each of `depths`, both in m. It is
    /// `None` outside the training range: below 12 diameters, or among extreme contrasts.
    ///
    /// # Errors
    /// If the diameter is not positive.
    pub fn net_pressures(
        &self,
        su: &StrengthProfile,
        diameter: f64,
        depths: &[f64],
    ) -> Result<Vec<Option<f64>>> {
        require_positive("diameter", diameter)?;
        self.corrected(&ClayBearing::new(su.clone(), diameter), depths)
    }

    fn corrected(&self, bearing: &ClayBearing, depths: &[f64]) -> Result<Vec<Option<f64>>> {
        let (mut cases, mut pressures) = (Vec::with_capacity(depths.len()), Vec::new());
        for &depth in depths {
            let case = Surroundings::of(bearing, depth);
            pressures.push(case.as_ref().map(|case| case.baseline));
            cases.extend(case);
        }
        if !cases.is_empty() {
            for (pressure, logarithm) in pressures.iter_mut().flatten().zip(self.0.predict(&cases)?)
            {
                *pressure *= logarithm.exp();
            }
        }
        Ok(pressures)
    }

    /// Learns from `cases` and the net pressure that [`TrainingCase::solve`] gave for each.
    ///
    /// # Errors
    /// If fewer than 200 cases lie in the training range, or a pressure is not positive.
    pub fn fit(cases: impl IntoIterator<Item = (TrainingCase, f64)>, seed: u64) -> Result<Self> {
        let [mut train, mut holdout] = [(); 2].map(|()| (Vec::new(), Vec::new()));
        for (index, (TrainingCase { su, depth }, pressure)) in cases.into_iter().enumerate() {
            require_positive("net pressure", pressure).map_err(|error| error.at_item(index))?;
            let bearing = ClayBearing::new(su, TrainingCase::DIAMETER);
            let Some(case) = Surroundings::of(&bearing, depth) else { continue };
            let (cases, targets) =
                if index % HOLDOUT_EVERY == 0 { &mut holdout } else { &mut train };
            targets.push((pressure / case.baseline).ln());
            cases.push(case);
        }
        if train.0.len() + holdout.0.len() < FEWEST_CASES {
            return Err(Error::invalid("cases", format!("at least {FEWEST_CASES} are needed")));
        }
        let networks = (0..NETWORKS).map(|member| network(seed.wrapping_add(member)));
        let blend = networks.fold(MultiView::new(ShrunkAverage::default()), |blend, network| {
            blend.member(Bands, network)
        });
        let model =
            blend.fit(Records::new(&train.0, &train.1)?, Records::new(&holdout.0, &holdout.1)?)?;
        Ok(Self(model.without_records()))
    }

    /// The model as a file. Its numbers keep five figures, which is far more than it needs.
    ///
    /// # Errors
    /// If it cannot be written as JSON.
    pub fn to_json(&self) -> Result<String> {
        let mut file: Value =
            serde_json::from_str(&self.0.to_json()?).map_err(|_| Error::damaged_model())?;
        shorten_numbers(&mut file);
        Ok(file.to_string())
    }
}

fn shorten_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(shorten_numbers),
        Value::Object(fields) => fields.values_mut().for_each(shorten_numbers),
        Value::Number(number) if number.is_f64() => {
            let short = number.as_f64().and_then(|it| format!("{it:.4e}").parse::<f64>().ok());
            *value = short.into();
        }
        _ => {}
    }
}

/// [`Surrogate::net_pressures`] of the built-in model, from a formula that is already at hand.
pub(crate) fn net_pressures(bearing: &ClayBearing, depths: &[f64]) -> Vec<Option<f64>> {
    // Its features lie between 0 and 1, so the model has nothing to refuse.
    Surrogate::built_in().corrected(bearing, depths).unwrap_or_else(|_| vec![None; depths.len()])
}

/// SiLU keeps the curve smooth. The absolute error suits targets whose own errors, which come from
/// the mesh, have a long tail.
fn network(seed: u64) -> Mlp {
    let layers = Mlp::new().hidden([(64, Activation::Silu); 3]).dropout(0.0).l1(0.0).l2(1.5e-5);
    let descent = layers.loss(Loss::Mae).learning_rate(0.008).batch_size(256);
    descent.max_epochs(2000).patience(80).validation_share(0.03).seed(seed)
}

/// A simulated seabed, and the depth of a disc in it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TrainingCase {
    /// Its strengths.
    pub su: StrengthProfile,
    /// In m.
    pub depth: f64,
}

impl TrainingCase {
    /// The diameter of every case's disc, m.
    pub const DIAMETER: f64 = 1.0;

    /// Case `index` of the series that `seed` begins. The series has thin beds, contrasts of a
    /// hundredfold, clay without strength at the seabed, and fine logs with scatter.
    pub fn draw(seed: u64, index: u64) -> Self {
        let (su, depth) = seabeds::draw(seed, index);
        Self { su, depth }
    }

    /// Its net pressure by limit analysis, kPa.
    ///
    /// # Errors
    /// If the analysis fails.
    pub fn solve(&self) -> Result<f64> {
        let analysis = LimitAnalysis::new().triangles(TRAINING_TRIANGLES);
        Ok(analysis.collapse(&self.su, Self::DIAMETER, self.depth)?.net_pressure)
    }
}
