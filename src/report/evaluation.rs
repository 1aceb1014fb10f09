//! The table and the report of an evaluation.

use super::Page;
use super::model::in_unit_of;
use super::plot::{Axis, FULL, Plot, THIRD};
use super::table::{Cell, Heading, Results};
use crate::evaluate::{Evaluation, Score};
use crate::io::table::Header;
use crate::model::calibration::percent;
use crate::note::{Note, Severity};
use crate::units::UnitSystem;

const MOST_FEATURES_SHOWN: usize = 15;
/// More points would only make the page large.
const MOST_POINTS: usize = 1_000;

/// A column of the table: its name, and its cell for a score.
type Measure = (&'static str, fn(&Score) -> Cell);

const RMSE: &str = "rmse";
const ACCURACY: [Measure; 11] = [
    ("mape", |score| score.metrics.ratios.map(|ratios| ratios.mape).into()),
    (RMSE, |score| score.metrics.rmse.into()),
    ("r2", |score| score.metrics.r2.into()),
    ("mean ratio", |score| score.metrics.ratios.map(|ratios| ratios.mean).into()),
    ("poor", |score| score.metrics.ratios.map(|ratios| ratios.poor).into()),
    ("coverage", |score| score.coverage.into()),
    ("sd ratio", |score| score.metrics.ratios.map(|ratios| ratios.deviation).into()),
    ("log rmse", |score| score.metrics.ratios.map(|ratios| ratios.log_rmse).into()),
    ("random mape", |score| score.at_random.and_then(|leaky| Some(leaky.ratios?.mape)).into()),
    ("random r2", |score| score.at_random.and_then(|leaky| leaky.r2).into()),
    ("rows", |score| score.metrics.rows.into()),
];
const DESIGN: [Measure; 6] = [
    ("bias", |score| score.reliability.map(|of| of.bias).into()),
    ("cov", |score| score.reliability.map(|of| of.cov).into()),
    ("phi 2.33", |score| score.resistance_factors.map(|of| of.redundant).into()),
    ("phi 3.0", |score| score.resistance_factors.map(|of| of.not_redundant).into()),
    ("efficiency", |score| score.resistance_factors.map(|of| of.efficiency).into()),
    ("test gain", |score| score.one_test.map(|one_test| one_test.gain()).into()),
];

/// One row for each learner and classical method: its accuracy, then what it means for design.
pub fn results(evaluation: &Evaluation, target: &Header) -> Results {
    table(evaluation, target, &[&ACCURACY[..], &DESIGN].concat())
}

fn table(evaluation: &Evaluation, target: &Header, measures: &[Measure]) -> Results {
    let heading = |&(name, _): &Measure| match name {
        RMSE => in_unit_of(name, target),
        _ => Heading::new(name).decimals(3),
    };
    let mut results =
        Results::new([Heading::new("learner")].into_iter().chain(measures.iter().map(heading)));
    for score in &evaluation.scores {
        let cells = measures.iter().map(|(_, cell)| cell(score));
        results.push([score.name.as_str().into()].into_iter().chain(cells));
    }
    results
}

/// The conclusion, the scores, predicted against measured, and all the `notes` of the run.
pub fn page(
    evaluation: &Evaluation,
    file: &str,
    target: &Header,
    notes: &[Note],
    system: UnitSystem,
) -> Page {
    let Evaluation { records, level, scores, importance, .. } = evaluation;
    let (warnings, others): (Vec<Note>, Vec<Note>) =
        notes.iter().cloned().partition(|note| note.severity() == Severity::Warning);
    let mut page = Page::new(format!("Evaluation on {file}"));
    page.facts([
        ("Table", file.into()),
        ("Target", target.text().into()),
        ("Records", records.to_string()),
        ("Level of the intervals", format!("{}%", percent(*level))),
    ]);
    page.paragraph(conclusion(scores)).notes(warnings, system);

    page.section("Accuracy on unseen sites").table(&table(evaluation, target, &ACCURACY)).remark(
        "The ratio is predicted/measured, so a mean above one is unsafe. Poor counts ratios outside 0.5 to 2. \
         Coverage is the share of intervals that hold the measured value. The random columns repeat the test on \
         folds that ignore sites; what they gain is leakage. Only tests that failed are scored, and a classical \
         method only on those that it covers.",
    );
    page.together(|page| {
        page.section("For design").table(&table(evaluation, target, &DESIGN)).remark(
            "Bias is the mean of measured/predicted and cov its coefficient of variation. Phi is the resistance \
             factor for a reliability index of 2.33 (five or more piles in a cap) or 3.0, and efficiency is the \
             first over the bias. They come from the first-order second-moment formula, with dead load twice the \
             live load. The formula has not been checked against NCHRP Report 507, and the factors replace no \
             code's. Test gain is the share by which one test at a site lowers the log RMSE of its other tests.",
        );
    });

    let unit = target.unit_text().unwrap_or("-");
    page.section("Predicted against measured").figures(scores.iter().map(|score| {
        let points =
            score.pairs.iter().copied().step_by(score.pairs.len().div_ceil(MOST_POINTS).max(1));
        let axis = Axis::new(format!("{} [{unit}]", target.name()));
        let axis = if score.metrics.ratios.is_some() { axis.log() } else { axis };
        Plot::predicted_against_measured(&score.name, axis, [("", points.collect::<Vec<_>>())])
            .size(THIRD, THIRD)
    }));

    let leading = &importance[..importance.len().min(MOST_FEATURES_SHOWN)];
    if let Some(examined) = scores.first().filter(|_| !leading.is_empty()) {
        let features = Axis::categories("", leading.iter().map(|(name, _)| name));
        let bars = Plot::new(
            "Rise in error when a feature is shuffled",
            Axis::new("Share of the rise [%]"),
            features,
        )
        .bars("", 0, leading.iter().map(|(_, share)| 100.0 * share));
        page.together(|page| {
            page.section(format!("What {} leans on", examined.name))
                .figure(bars.size(FULL, 110 + 24 * leading.len() as u32));
        });
    }
    page.section("Notes and findings").notes(others, system);
    page.section("References").list([
        "Metrics: Lessons learned from training an MLP model using layered feature sets for estimating pile bearing capacity.",
        "Multi-view recipe: Comparative Analysis of Machine Learning and Multi-View Learning for Predicting Peak Penetration Resistance of Spudcans, doi:10.3390/jmse14010062.",
    ]);
    page
}

/// The order of the three best among those that were scored on every test.
fn conclusion(scores: &[Score]) -> String {
    let most = scores.iter().map(|score| score.metrics.rows).max();
    let mut complete: Vec<&Score> =
        scores.iter().filter(|score| Some(score.metrics.rows) == most).collect();
    let error =
        |score: &Score| score.metrics.ratios.map_or(score.metrics.rmse, |ratios| ratios.log_rmse);
    complete.sort_by(|a, b| error(a).total_cmp(&error(b)));
    let measure = if complete.iter().all(|score| score.metrics.ratios.is_some()) {
        "log RMSE"
    } else {
        "RMSE"
    };
    let best: Vec<String> =
        complete.iter().take(3).map(|it| format!("{} ({:.3})", it.name, error(it))).collect();
    format!("The least {measure} on unseen sites is that of {}.", best.join(", then "))
}
