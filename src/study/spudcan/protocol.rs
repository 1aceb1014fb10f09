//! Runs the experiments.

use ndarray::{Array1, ArrayView1};
use rayon::prelude::*;

use super::Tests;
use super::data::pick;
use super::design::{Group, random_group};
use super::findings::{Findings, Outcome, Run, Series};
use super::paper::{EXPERIMENTS, Experiment, Rows};
use super::simulation::{CLAY_METHOD, SAND_METHOD};
use crate::error::require_within;
use crate::learn::mlp::Mlp;
use crate::learn::{Forest, Learner, Linear, Svr};
use crate::multiview::{MultiView, Records};
use crate::spudcan::{Assessor, Method, SpudcanView};
use crate::{Error, Predictor, Regressor, Result, Samples, View};

/// The paper's three best learners, which its multi-view model blends.
const MEMBERS: [&str; 3] = ["svr-2", "svr-3", "mlp"];
const SAND_METHODS: [Method; 4] =
    [Method::LoadSpread3, Method::LoadSpread5, Method::PunchingShear, SAND_METHOD];

/// The paper gives no settings. These are ordinary ones, chosen before any run.
pub(super) const SETTINGS: [&str; 5] = [
    "forest: 100 trees, grown in full on bootstrap samples.",
    "svr-rbf, svr-2, svr-3: C 1, epsilon 0.1 and gamma one over the number of features, on \
     standardised features and target. The polynomial kernels have a constant term of 1.",
    "linear: least squares; the solution of least norm where there are too few rows.",
    "mlp: two hidden layers of 32 ReLU units on standardised features and target; Adam at 0.01 \
     for 300 epochs, with L2 0.001.",
    "multi-view: svr-2, svr-3 and mlp, blended by ridge regression (lambda 0.05 on their unscaled \
     predictions, intercept not penalised) that is fitted to rows which the members never saw.",
];

fn learners(seed: u64) -> [(&'static str, Learner); 6] {
    [
        ("forest", Forest::new().seed(seed).into()),
        ("svr-rbf", Svr::rbf().into()),
        ("svr-2", Svr::polynomial(2).into()),
        ("svr-3", Svr::polynomial(3).into()),
        ("linear", Linear::new().into()),
        ("mlp", Mlp::spudcan_paper(seed).into()),
    ]
}

/// The settings of the study.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Study {
    pub(super) seeds: usize,
    pub(super) seed: u64,
}

impl Default for Study {
    fn default() -> Self {
        Self { seeds: 100, seed: 0 }
    }
}

impl Study {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how often each random experiment is repeated, up to 10,000; by default 100.
    #[must_use]
    pub fn seeds(self, seeds: usize) -> Self {
        Self { seeds, ..self }
    }

    /// Sets the seed from which all splits and learners draw; by default 0.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The number of times that [`run`](Self::run) calls `on_step`.
    pub fn steps(&self) -> usize {
        EXPERIMENTS.iter().map(|experiment| self.repeats(experiment).max(1)).sum()
    }

    /// Runs every experiment, in parallel.
    pub fn run(
        &self,
        sand_over_clay: &Tests,
        three_layer: &Tests,
        on_step: impl Fn() + Sync,
    ) -> Result<Findings> {
        require_within("seeds", self.seeds as f64, 1.0..=10_000.0, "")?;
        sand_over_clay.require_sand_count()?;
        if three_layer.cases.len() != 8 {
            return Err(Error::invalid("three-layer tests", "must be four of each kind"));
        }
        let (sand, clay) =
            (Bench::new(sand_over_clay, &SAND_METHODS), Bench::new(three_layer, &[CLAY_METHOD]));
        let outcome = |experiment: &'static Experiment| {
            let (bench, shown) = match experiment.rows {
                Rows::Random(_, repeat) => (&sand, repeat),
                Rows::Listed(..) => (&clay, 0),
            };
            let run = |repeat| bench.run(experiment, self.seed, repeat).inspect(|_| on_step());
            let repeats = (0..self.repeats(experiment) as u64).into_par_iter().map(run);
            let repeats: Vec<Run> = repeats.collect::<Result<_>>()?;
            let run = repeats.first().cloned().map_or_else(|| run(shown), Ok)?;
            Ok(Outcome::new(experiment, bench.tests, run, &repeats))
        };
        let outcomes = EXPERIMENTS.par_iter().map(outcome).collect::<Result<_>>()?;
        Ok(Findings {
            study: *self,
            sand: sand_over_clay.clone(),
            clay: three_layer.clone(),
            outcomes,
        })
    }

    /// Table 1's second split is one of the repeats of its first, and listed groups have none.
    fn repeats(&self, experiment: &Experiment) -> usize {
        if matches!(experiment.rows, Rows::Random(_, 0)) { self.seeds } else { 0 }
    }
}

/// Tests, with each classical method's peak for those that it covers.
struct Bench<'a> {
    tests: &'a Tests,
    classical: Vec<(Method, Vec<Option<f64>>)>,
}

impl<'a> Bench<'a> {
    fn new(tests: &'a Tests, methods: &[Method]) -> Self {
        let peaks = |&method: &Method| {
            let peak = |case| Assessor::new().peak_pressure(case, method).ok().flatten();
            (method, tests.cases.iter().map(peak).collect())
        };
        Self { tests, classical: methods.iter().map(peaks).collect() }
    }

    fn run(&self, experiment: &Experiment, seed: u64, repeat: u64) -> Result<Run> {
        let groups = match experiment.rows {
            Rows::Random(sizes, _) => {
                vec![random_group(self.tests.cases.len(), sizes, seed, repeat)]
            }
            Rows::Listed(_, groups) => groups(),
        };
        let mut series: Vec<Series> = Vec::new();
        for alike in groups.chunk_by(Group::trains_like) {
            let test = alike.iter().flat_map(|group| group.test.clone()).collect();
            let group = Group { test, ..alike[0].clone() };
            let predictions =
                predict(self.tests, experiment.view, &group, seed.wrapping_add(repeat))?;
            for (index, (name, predicted)) in predictions.into_iter().enumerate() {
                if index == series.len() {
                    series.push(Series { name, method: None, predicted: Vec::new() });
                }
                series[index].predicted.extend(predicted.into_iter().map(Some));
            }
        }
        let tested: Vec<usize> = groups.iter().flat_map(|group| group.test.clone()).collect();
        if groups[0].ridge.is_empty() {
            series.extend(self.classical.iter().map(|&(method, ref peaks)| Series {
                name: method.name(),
                method: Some(method),
                predicted: pick(peaks, &tested),
            }));
        }
        Ok(Run { groups, measured: pick(&self.tests.peaks, &tested), series })
    }
}

/// Each model's predictions for the group's test rows: the six learners' or, if the group has rows
/// for the ridge, the three members' and their blend's. Fitting is given no test row.
pub(super) fn predict(
    tests: &Tests,
    view: SpudcanView,
    group: &Group,
    seed: u64,
) -> Result<Vec<(&'static str, Array1<f64>)>> {
    let part = |rows: &[usize]| (pick(&tests.cases, rows), pick(&tests.peaks, rows));
    let (train, unseen) = (part(&group.train), pick(&tests.cases, &group.test));
    if group.ridge.is_empty() {
        let (x, unseen) = (view.encode(&train.0)?, view.encode(&unseen)?);
        let samples = Samples::new(x.view(), ArrayView1::from(&train.1))?;
        let alone = |(name, learner): (_, Learner)| {
            Ok((name, learner.fit(samples)?.predict(unseen.view())?))
        };
        return learners(seed).into_iter().map(alone).collect();
    }
    let ridge = part(&group.ridge);
    let model = MultiView::spudcan_paper(view, seed)
        .fit(Records::new(&train.0, &train.1)?, Records::new(&ridge.0, &ridge.1)?)?;
    let members = model.member_predictions(&unseen)?;
    let members = MEMBERS.into_iter().zip(members.columns().into_iter().map(|it| it.to_owned()));
    Ok(members.chain([("multi-view", model.predict(&unseen)?)]).collect())
}
