//! The classical methods as the starting points of a model for piles with a soil profile.

use ndarray::{Array2, aview1, s};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::classical::{Parts, mean};
use super::summary::{self, Summarised};
use crate::learn::monotonic::Trend;
use crate::learn::power_law::Factor;
use crate::model::{Case, Dataset, SiteScatter};
use crate::multiview::{Auto, Start, Training};
use crate::note::{Note, NoteKind};
use crate::pile::{FeatureSet, Method, PileCase, Settings};
use crate::units::Unit;
use crate::{Feature, Result, SavedView, View};

const KIND: &str = "pile-physics";
/// Raise this whenever a method that a saved model may correct gives other numbers.
const REVISION: u32 = 2;
/// A method is learned from if it answers this share of the tests.
const LEAST_SHARE_ANSWERED: f64 = 0.5;
/// The columns of the methods' mean, and those of each method.
const POOLED_COLUMNS: usize = 3;
const METHOD_COLUMNS: usize = 4;

const METHODS_CHANGED: NoteKind = NoteKind::warning(
    "pile-methods-changed",
    "the model corrects pile methods that have changed since it was fitted, so its predictions may \
     have moved; fit it again",
);

/// A feature set, after the resistances of the classical methods that it names, in kN.
///
/// First come the geometric means of their shafts and toes, for which Meyerhof's SPT rule stands in
/// where all decline, as with a toe in rock. Then come each method's shaft in sand, shaft in clay
/// and toe, for which the others stand in where it declines. A column flags each such case.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProfilePhysics {
    features: FeatureSet,
    #[serde(with = "by_name")]
    pooled: Vec<Method>,
    #[serde(with = "by_name")]
    separate: Vec<Method>,
    revision: u32,
}

impl ProfilePhysics {
    /// The view of these `methods` and `features`.
    pub fn new(methods: &[Method], features: FeatureSet) -> Self {
        // Lambda is API in sand, which would otherwise count twice.
        let is_copy = |method: &Method| *method == Method::Lambda && methods.contains(&Method::Api);
        let pooled = methods.iter().copied().filter(|method| !is_copy(method)).collect();
        Self { features, pooled, separate: methods.to_vec(), revision: REVISION }
    }

    /// [`Auto`] for this view's columns and capacities in kN. Each method is a start of its own,
    /// whose parts are expected to hold within a factor of about 1.5; a cone method has the more
    /// say that its smaller scatter earns. Capacity never falls as any of those parts rises.
    pub fn auto(&self) -> Auto {
        let term = |column, typical| {
            vec![Factor::constant(typical, 0.4), Factor::power(column, typical, 1.0, 0.15)]
        };
        let or_meyerhof = |term: Vec<Factor>| [term, vec![Factor::share(2, 1.0, 0.7)]].concat();
        let pooled = vec![or_meyerhof(term(0, 1000.0)), or_meyerhof(term(1, 500.0))];
        let mut starts = vec![Start::new("mean of methods", pooled)];
        for (index, method) in self.separate.iter().enumerate() {
            let first = POOLED_COLUMNS + METHOD_COLUMNS * index;
            let terms = (first..first + 3).map(|column| or_meyerhof(term(column, 500.0)));
            let scatter = match Method::CONE.contains(method) {
                true => SiteScatter::CONE_METHODS,
                false => SiteScatter::SPT_METHODS,
            };
            let weight = (SiteScatter::SPT_METHODS.total() / scatter.total()).powi(2);
            starts.push(Start { weight, ..Start::new(method.name(), terms.collect()) });
        }
        // The soil's means move with the length, so a factor on them could make a longer pile weaker.
        let mut trends = vec![Trend::Unused; self.feature_names().len()];
        trends[self.classical_columns()..][FeatureSet::FLAGS].fill(Trend::Free);
        Auto::monotonic(starts, trends)
    }

    fn classical_columns(&self) -> usize {
        POOLED_COLUMNS + METHOD_COLUMNS * self.separate.len()
    }

    fn classical(&self, case: &PileCase) -> Vec<f64> {
        let own: Vec<Option<Parts>> = self.separate.iter().map(|&it| Parts::by(it, case)).collect();
        let answer = |&method: &Method| match self.separate.iter().position(|&it| it == method) {
            Some(known) => own[known],
            None => Parts::by(method, case),
        };
        let mut pooled: Vec<Parts> = self.pooled.iter().filter_map(answer).collect();
        let all_decline = pooled.is_empty();
        pooled.extend(all_decline.then(|| Parts::by_blow_counts(case)));

        let mut row =
            vec![mean(&pooled, Parts::shaft), mean(&pooled, |it| it.toe), all_decline.into()];
        for (method, own) in self.separate.iter().zip(&own) {
            let in_clay = if own.is_some() { own.as_slice() } else { &pooled };
            // A method that is not pooled has only its clay to add.
            let elsewhere = if self.pooled.contains(method) { in_clay } else { &pooled };
            row.extend([
                mean(elsewhere, |it| it.sand_shaft),
                mean(in_clay, |it| it.clay_shaft),
                mean(elsewhere, |it| it.toe),
                own.is_none().into(),
            ]);
        }
        row
    }
}

impl View<PileCase> for ProfilePhysics {
    fn feature_names(&self) -> Vec<String> {
        self.features().into_iter().map(|feature| feature.name).collect()
    }

    fn encode(&self, cases: &[PileCase]) -> Result<Array2<f64>> {
        let (features, first) = (self.features.encode(cases)?, self.classical_columns());
        let mut x = Array2::zeros((cases.len(), first + features.ncols()));
        x.slice_mut(s![.., first..]).assign(&features);
        let classical: Vec<_> = cases.par_iter().map(|case| self.classical(case)).collect();
        for (index, row) in classical.iter().enumerate() {
            x.slice_mut(s![index, ..first]).assign(&aview1(row));
        }
        Ok(x)
    }

    fn features(&self) -> Vec<Feature> {
        let force = |name: String| Feature::new(name).in_unit(Unit::KN);
        let mut features = ["shaft", "toe"].map(|part| force(format!("classical {part}"))).to_vec();
        features.push(Feature::new("classical methods decline"));
        for method in &self.separate {
            let parts = ["shaft in sand", "shaft in clay", "toe"];
            features.extend(parts.map(|part| force(format!("{method} {part}"))));
            features.push(Feature::new(format!("{method} declines")));
        }
        [features, self.features.features()].concat()
    }

    fn saved(&self) -> Option<SavedView> {
        SavedView::new(KIND, self)
    }
}

/// Load tests on piles with a profile, with capacities in kN, screened and ready to fit.
/// [`Auto`] weighs each classical method that answers at least half of them.
///
/// # Errors
/// If fewer than two piles failed, or the `features` cannot describe a case.
pub fn training(tests: Dataset<PileCase>, features: FeatureSet) -> Result<Training<PileCase>> {
    let mut training = Training::of_capacities(tests, features, &summary::capacity())?;
    for method in Method::ALL {
        let total = |case: &PileCase| Some(method.capacity(case, &Settings::new()).ok()?.total());
        training = training.with_classical(method.name(), total);
    }
    let answers_enough = |answers: &[Option<f64>]| {
        answers.iter().flatten().count() as f64 >= LEAST_SHARE_ANSWERED * answers.len() as f64
    };
    let methods =
        Method::ALL.iter().zip(training.classical()).filter(|(_, it)| answers_enough(&it.1));
    let methods: Vec<Method> = methods.map(|(&method, _)| method).collect();
    let physics =
        ProfilePhysics::new(if methods.is_empty() { Method::BOREHOLE } else { &methods }, features);
    let auto = physics.auto();
    training.with_physics(physics, auto)
}

/// A model of pile summaries serves too.
impl Case for PileCase {
    fn view(saved: &SavedView) -> Result<Box<dyn View<Self>>> {
        Ok(match saved.kind() {
            summary::KIND => Box::new(Summarised),
            FeatureSet::KIND => Box::new(saved.read::<FeatureSet>(FeatureSet::KIND)?),
            _ => Box::new(saved.read::<ProfilePhysics>(KIND)?),
        })
    }

    fn change_since(saved: &SavedView) -> Option<Note> {
        (saved.read::<ProfilePhysics>(KIND).ok()?.revision != REVISION)
            .then(|| METHODS_CHANGED.note())
    }
}

/// A model file names methods as tables do.
mod by_name {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::pile::Method;

    pub(super) fn serialize<S: Serializer>(methods: &[Method], to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(methods.iter().map(|method| method.name()))
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Vec<Method>, D::Error> {
        let names = Vec::<String>::deserialize(from)?;
        names.iter().map(|name| name.parse().map_err(D::Error::custom)).collect()
    }
}
