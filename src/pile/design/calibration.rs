//! What a site's load tests show of each method.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::model::{Dataset, Observation, SiteEffect, SiteScatter};
use crate::note::{Detail, Note, NoteKind};
use crate::pile::calculator::CapacityCalculator;
use crate::pile::case::PileCase;
use crate::pile::method::{Basis, PileMethod};
use crate::pile::reading::TestedSoils;
use crate::pile::settings::Settings;
use crate::pile::settlement::LoadSettlement;
use crate::soil::SoilClass;

const CALIBRATED: NoteKind = NoteKind::caution(
    "method-calibrated",
    "{tests} site test(s) multiply it by {factor}, to give {basis}. Its log scatter is taken \
     as {total}, {within} of it within a site, and is now {left}; one more test would be likely \
     to raise its 90% lower bound by {gain}",
);

/// The probability at which the gain from one more test is stated.
const LEVEL: f64 = 0.9;

/// A test speaks for a soil that makes up this share of its shaft.
const TESTED_SHARE: f64 = 0.25;

/// One load test beside one method's prediction of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestComparison {
    /// The test's name.
    pub id: String,
    /// What was measured, kN.
    pub measured: Observation,
    /// What the method gives for the same criterion, kN.
    pub predicted: f64,
}

/// How a site's load tests calibrate one method.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SiteFactor {
    /// The method's name.
    pub method: Cow<'static, str>,
    /// The criterion that was measured, which the calibrated capacity then means.
    pub basis: Basis,
    /// The tests that the method could predict.
    pub tests: Vec<TestComparison>,
    /// How the site departs from those predictions.
    pub effect: SiteEffect,
    /// The load by that criterion over the method's own capacity, on the test piles' predicted
    /// load-settlement curves.
    pub conversion: f64,
    pub(super) tested: TestedSoils,
}

impl SiteFactor {
    /// `None` if the method can predict none of the tests.
    pub(super) fn new(
        method: &dyn PileMethod,
        tests: &Dataset<PileCase>,
        basis: Basis,
        settings: &Settings,
    ) -> Option<Self> {
        let (mut compared, mut log_conversions) = (Vec::new(), 0.0);
        for ((case, &measured), id) in
            tests.cases().iter().zip(tests.observations()).zip(tests.ids())
        {
            if let Some((capacity, predicted)) = predict(method, case, basis, settings) {
                compared.push(TestComparison { id: id.clone(), measured, predicted });
                log_conversions += (predicted / capacity).ln();
            }
        }
        let scatter =
            if method.uses_cone() { SiteScatter::CONE_METHODS } else { SiteScatter::SPT_METHODS };
        let effect = scatter.update(compared.iter().map(|it| it.measured.log_ratio(it.predicted)));
        let is_tested = |class| {
            let bears =
                |case: &PileCase| class == SoilClass::Sand && case.toe_layer().class() == class;
            tests.cases().iter().any(|case| case.shaft_share(class) >= TESTED_SHARE || bears(case))
        };
        (!compared.is_empty()).then(|| Self {
            tested: TestedSoils {
                clay: is_tested(SoilClass::Clay),
                sand: is_tested(SoilClass::Sand),
            },
            method: method.name().into(),
            basis,
            effect,
            conversion: (log_conversions / compared.len() as f64).exp(),
            tests: compared,
        })
    }

    /// What the method's capacity is multiplied by.
    pub fn factor(&self) -> f64 {
        self.conversion * self.effect.factor()
    }

    /// The share by which one more test to failure is likely to raise the 90% lower bound.
    pub fn gain_from_one_more_test(&self) -> f64 {
        self.effect.likely_gain(LEVEL).unwrap_or(0.0)
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = Note> {
        let scatter = self.effect.scatter();
        let calibrated = CALIBRATED
            .note()
            .with("tests", self.effect.tests())
            .with("factor", Detail::Number(self.factor()))
            .with("basis", self.basis.phrase())
            .with("total", Detail::Number(scatter.total()))
            .with("within", Detail::Number(scatter.within()))
            .with("left", Detail::Number(self.effect.deviation()))
            .with("gain", Detail::Share(self.gain_from_one_more_test()));
        [calibrated].into_iter().chain(self.effect.notes()).map(|it| it.about(&*self.method))
    }
}

/// The method's own capacity, and its load by the criterion `basis`, kN. A borehole method's
/// failure load names no settlement, so it stands for any criterion as it is.
fn predict(
    method: &dyn PileMethod,
    case: &PileCase,
    basis: Basis,
    settings: &Settings,
) -> Option<(f64, f64)> {
    let calculator = CapacityCalculator::new(method, case, settings).ok()?;
    let capacity = calculator.total_at(case.toe_depth())?;
    if method.basis() == basis || (method.basis() == Basis::Ultimate && !method.uses_cone()) {
        return Some((capacity, capacity));
    }
    Some((capacity, LoadSettlement::new(&calculator).ok()?.load_on(basis)))
}
