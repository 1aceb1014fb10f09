//! The tables of a fitted model, its predictions and its tuned settings.

use super::table::{Cell, Heading, Results};
use crate::io::table::Header;
use crate::model::{Ensemble, Prediction};
use crate::tune::Tuned;

/// The weight of each member, and the intercept if there is one.
pub fn weights(ensemble: &Ensemble) -> Results {
    let (names, weights) = (ensemble.member_names(), ensemble.weights());
    let mut results = Results::new([Heading::new("member"), Heading::new("weight").decimals(3)]);
    let intercept = (weights.intercept != 0.0).then_some(("intercept", &weights.intercept));
    for (name, &weight) in names.into_iter().zip(&weights.coefficients).chain(intercept) {
        results.push([name.into(), weight.into()]);
    }
    results
}

/// The winning settings of a search.
pub fn settings(tuned: &Tuned) -> Results {
    let mut results = Results::new([Heading::new("setting"), Heading::new("value")]);
    for (name, value) in tuned.summary.best().point.entries() {
        results.push([name.into(), value.into()]);
    }
    results
}

/// One row for each id and prediction. Its scale turns the prediction into the unit of `target`.
pub fn predictions(
    ids: &[String],
    predictions: &[Prediction],
    scales: &[f64],
    target: &Header,
) -> Results {
    let (plain, quantity) = (Heading::new, |name: &str| in_unit_of(name, target));
    let mut headings = vec![plain("id")];
    headings.extend(["prediction", "lower", "upper"].map(quantity));
    headings.extend([plain("in range"), quantity("design"), plain("outside"), plain("similar")]);
    if predictions.iter().any(|prediction| prediction.site.is_some()) {
        headings.push(plain("tests"));
        headings
            .extend(["prediction before", "design before", "design after one more"].map(quantity));
    }
    let mut results = Results::new(headings);
    let listed =
        |names: &[String]| if names.is_empty() { Cell::Empty } else { names.join("; ").into() };
    for ((id, prediction), &scale) in ids.iter().zip(predictions).zip(scales) {
        let estimate = prediction.estimate.scaled(scale);
        let cells = [
            id.as_str().into(),
            estimate.value.into(),
            estimate.lower.into(),
            estimate.upper.into(),
            estimate.in_range.into(),
            estimate.design.into(),
            listed(&prediction.outside),
            listed(&prediction.similar),
        ];
        let of_site = prediction.site.iter().flat_map(|site| {
            let (before, next) =
                (site.before.scaled(scale), site.design_after_one_more.map(|it| it * scale));
            [site.tests.into(), before.value.into(), before.design.into(), next.into()]
        });
        results.push(cells.into_iter().chain(of_site));
    }
    results
}

/// `name [unit]`, in the unit of `target` if it has one.
pub(super) fn in_unit_of(name: &str, target: &Header) -> Heading {
    let unit = target.unit().map(|unit| unit.symbol()).or(target.unit_text());
    Heading::new(unit.map_or_else(|| name.into(), |unit| format!("{name} [{unit}]")))
}
