//! What the experiments gave, and its tables.

use ndarray::Array1;

use super::design::Group;
use super::paper::{Experiment, Rows, TABLE_5_REMARK};
use super::simulation::{CLAY_METHOD, SAND_METHOD};
use super::{Study, Tests};
use crate::evaluate::Metrics;
use crate::report::table::{Cell, Heading, Results};
use crate::spudcan::Method;

/// One model's predictions for every test row of a [`Run`].
#[derive(Debug, Clone)]
pub(super) struct Series {
    pub(super) name: &'static str,
    /// `None` for a learner.
    pub(super) method: Option<Method>,
    /// `None` where a classical method does not cover the test.
    pub(super) predicted: Vec<Option<f64>>,
}

/// One experiment with one seed.
#[derive(Debug, Clone)]
pub(super) struct Run {
    pub(super) groups: Vec<Group>,
    /// The peaks of the groups' test rows, in turn.
    pub(super) measured: Vec<f64>,
    pub(super) series: Vec<Series>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Score {
    rows: usize,
    /// Mean relative error, per cent.
    pub(super) mre: f64,
    rmse: f64,
}

impl Run {
    /// `(measured, predicted)` for the rows that `series` covers.
    pub(super) fn pairs(&self, series: &Series) -> Vec<(f64, f64)> {
        self.measured.iter().zip(&series.predicted).filter_map(|(&m, &p)| Some((m, p?))).collect()
    }

    fn score(&self, series: &Series) -> Option<Score> {
        let (measured, predicted): (Vec<_>, Vec<_>) = self.pairs(series).into_iter().unzip();
        let metrics = Metrics::new(measured.as_slice().into(), predicted.as_slice().into()).ok()?;
        Some(Score { rows: metrics.rows, mre: 100.0 * metrics.ratios?.mape, rmse: metrics.rmse })
    }
}

/// One experiment: the run that stands beside the paper's, and the scores over all seeds.
#[derive(Debug, Clone)]
pub(super) struct Outcome {
    pub(super) experiment: &'static Experiment,
    pub(super) run: Run,
    /// For each series, its score in each repeat.
    pub(super) repeats: Vec<Vec<Score>>,
    pub(super) is_simulated: bool,
    /// Whether the study made the peaks, and so knows their method.
    is_made_here: bool,
    source: String,
}

impl Outcome {
    pub(super) fn new(
        experiment: &'static Experiment,
        tests: &Tests,
        run: Run,
        repeats: &[Run],
    ) -> Self {
        let scores =
            |index: usize| repeats.iter().filter_map(|it| it.score(&it.series[index])).collect();
        let repeats = (0..run.series.len()).map(scores).collect();
        Self {
            experiment,
            run,
            repeats,
            is_simulated: tests.are_simulated(),
            is_made_here: tests.file.is_none(),
            source: tests.source().into(),
        }
    }

    fn note(&self, series: &Series) -> Option<&'static str> {
        match series.method {
            Some(SAND_METHOD | CLAY_METHOD) if self.is_made_here => {
                Some("made these simulated peaks: its error is only the added scatter")
            }
            Some(_) if series.predicted.contains(&None) => Some("does not cover every test"),
            _ => (self.experiment.table == 5).then_some(TABLE_5_REMARK),
        }
    }
}

/// The results of a [`Study`].
#[derive(Debug, Clone)]
pub struct Findings {
    pub(super) study: Study,
    pub(super) sand: Tests,
    pub(super) clay: Tests,
    pub(super) outcomes: Vec<Outcome>,
}

impl Findings {
    /// One row for each experiment and model, under the number of the paper's table. The paper's
    /// own figures, which come from other data, stand beside ours.
    pub fn results(&self) -> Results {
        scores(&self.outcomes)
    }

    /// Every prediction of the first seed, with the rows that trained for it. Rows are numbered
    /// from one, and `table` is the paper's table that lays the groups out.
    pub fn predictions(&self) -> Results {
        let names = "table,experiment,data,group,training rows,ridge rows,test row,id,model,\
                     measured [kPa],predicted [kPa]";
        let mut table = Results::new(names.split(',').map(Heading::new));
        for Outcome { experiment, run, source, .. } in &self.outcomes {
            let (number, tests) = match experiment.rows {
                Rows::Listed(number, _) => (number, &self.clay),
                Rows::Random(..) if experiment.table > 6 => (6, &self.sand),
                Rows::Random(..) => (experiment.table, &self.sand),
            };
            let groups = run.groups.iter().enumerate();
            let tested =
                groups.flat_map(|(at, group)| group.test.iter().map(move |&row| (at, group, row)));
            for (index, (at, group, row)) in tested.enumerate() {
                for series in &run.series {
                    table.push([
                        number.into(),
                        Cell::word(experiment.name),
                        source.as_str().into(),
                        (at + 1).into(),
                        numbered(&group.train).into(),
                        numbered(&group.ridge).into(),
                        (row + 1).into(),
                        tests.ids[row].as_str().into(),
                        Cell::word(series.name),
                        run.measured[index].into(),
                        series.predicted[index].into(),
                    ]);
                }
            }
        }
        table
    }
}

/// Positions as the paper numbers its samples.
pub(super) fn numbered(rows: &[usize]) -> String {
    rows.iter().map(|row| (row + 1).to_string()).collect::<Vec<_>>().join(" ")
}

/// The columns of [`scores`] that only a repeated experiment fills.
pub(super) const OVER_SEEDS: [&str; 5] =
    ["seeds", "mean mre [%]", "sd mre [%]", "mean rmse [kPa]", "sd rmse [kPa]"];

pub(super) fn scores<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Results {
    let names = ["table", "experiment", "data", "model", "test rows", "mre [%]", "rmse [kPa]"];
    let paper = ["paper mre on other data [%]", "paper rmse on other data [kPa]", "note"];
    let names = names.into_iter().chain(OVER_SEEDS).chain(paper);
    let mut table = Results::new(names.map(|name| Heading::new(name).decimals(1)));
    for outcome in outcomes {
        let Outcome { experiment, run, .. } = outcome;
        for (index, (series, repeats)) in run.series.iter().zip(&outcome.repeats).enumerate() {
            let score = run.score(series);
            let spread = |part: fn(&Score) -> f64| {
                let values: Array1<f64> = repeats.iter().map(part).collect();
                [values.mean().into(), (values.len() > 1).then(|| values.std(1.0)).into()]
            };
            let ours = [
                experiment.table.into(),
                Cell::word(experiment.name),
                outcome.source.as_str().into(),
                Cell::word(series.name),
                score.map_or(0, |score| score.rows).into(),
                score.map(|score| score.mre).into(),
                score.map(|score| score.rmse).into(),
                (!repeats.is_empty()).then_some(repeats.len()).into(),
            ];
            let paper = [experiment.mre, experiment.rmse].map(|row| row.get(index).copied().into());
            let rest = [spread(|score| score.mre), spread(|score| score.rmse), paper].concat();
            table.push(ours.into_iter().chain(rest).chain([outcome.note(series).into()]));
        }
    }
    table
}
