//! Runs the experiments.

use rayon::prelude::*;

use super::contender::{Contender, ContenderPeaks, predict};
use super::data::Tests;
use super::design::{Group, random_group};
use super::findings::Findings;
use super::growth::GrowingTraining;
use super::paper::{EXPERIMENTS, Experiment, Rows};
use super::score::{ContenderErrors, ExperimentRun, Replication};
use crate::error::require_within;
use crate::model::pick;
use crate::spudcan::Method;
use crate::{Error, Result};

const SAND_METHODS: [Method; 4] =
    [Method::LoadSpread3, Method::LoadSpread5, Method::PunchingShear, Method::Hu];

/// Listed groups are the same for every seed, which moves only the forest and the network.
const MOST_SEEDS_OF_LISTED_GROUPS: usize = 10;

/// The settings of the study.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Study {
    seeds: usize,
    seed: u64,
    seabeds: usize,
}

impl Default for Study {
    fn default() -> Self {
        Self { seeds: 100, seed: 0, seabeds: 0 }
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

    /// Adds a run on this many simulated three-layer seabeds, from 16 to 4,000, in which the
    /// training set grows from four rows. By default there is none.
    #[must_use]
    pub fn seabeds(self, seabeds: usize) -> Self {
        Self { seabeds, ..self }
    }

    /// The number of times that [`run`](Self::run) calls `on_step`.
    pub fn steps(&self) -> usize {
        let repeats = EXPERIMENTS.iter().map(|experiment| self.repeats(experiment));
        repeats.fold(self.growth().map_or(0, |growth| growth.steps()), usize::saturating_add)
    }

    /// Runs every experiment, in parallel.
    ///
    /// # Errors
    /// If a setting is out of its range, the tests are of the wrong kinds, or a learner fails.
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
        let curves = self.growth().map(|growth| growth.run(&on_step)).transpose()?;
        let sand = TestsWithMethods::new(sand_over_clay, &SAND_METHODS);
        let clay = TestsWithMethods::new(three_layer, &[Method::Layered]);
        let replicate = |experiment: &'static Experiment| {
            let (comparison, first) = match experiment.rows {
                Rows::Random(_, first) => (&sand, first),
                Rows::Listed(..) => (&clay, 0),
            };
            let run = |repeat| comparison.run(experiment, self.seed, repeat).inspect(|_| on_step());
            let others = (1..self.repeats(experiment) as u64).into_par_iter();
            let others = others.map(|repeat| Ok(run(repeat)?.scores(experiment)));
            let (shown, mut seeds) =
                (run(first)?, others.collect::<Result<Vec<Vec<ContenderErrors>>>>()?);
            seeds.insert(0, shown.scores(experiment));
            Ok(Replication { experiment, shown, seeds })
        };
        Ok(Findings {
            seed: self.seed,
            sand: sand_over_clay.clone(),
            clay: three_layer.clone(),
            replications: EXPERIMENTS.par_iter().map(replicate).collect::<Result<_>>()?,
            curves,
        })
    }

    fn growth(&self) -> Option<GrowingTraining> {
        let Self { seeds, seed, seabeds } = *self;
        (seabeds > 0).then_some(GrowingTraining { seabeds, seeds, seed })
    }

    /// Table 1's second split is one of the repeats of its first, and needs none of its own.
    fn repeats(&self, experiment: &Experiment) -> usize {
        match experiment.rows {
            Rows::Random(_, 0) => self.seeds,
            Rows::Random(..) => 1,
            Rows::Listed(..) => self.seeds.min(MOST_SEEDS_OF_LISTED_GROUPS),
        }
    }
}

/// Tests, with each classical method's peak for those that it covers.
struct TestsWithMethods<'a> {
    tests: &'a Tests,
    classical: Vec<(Method, Vec<Option<f64>>)>,
}

impl<'a> TestsWithMethods<'a> {
    fn new(tests: &'a Tests, methods: &[Method]) -> Self {
        let peaks = |&method: &Method| (method, tests.peaks_by(method));
        Self { tests, classical: methods.iter().map(peaks).collect() }
    }

    fn run(&self, experiment: &Experiment, seed: u64, repeat: u64) -> Result<ExperimentRun> {
        let groups = match experiment.rows {
            Rows::Random(sizes, _) => {
                vec![random_group(self.tests.cases.len(), sizes, seed, repeat)]
            }
            Rows::Listed(_, groups) => groups(),
        };
        let tested = |groups: &[Group]| groups.iter().flat_map(|it| it.test.clone()).collect();
        let mut series: Vec<ContenderPeaks> = Vec::new();
        for alike in groups.chunk_by(Group::trains_like) {
            let group = Group { test: tested(alike), ..alike[0].clone() };
            let found = predict(self.tests, experiment.view, &group, seed.wrapping_add(repeat))?;
            for (index, more) in found.into_iter().enumerate() {
                match series.get_mut(index) {
                    Some(known) => known.predictions.extend(more.predictions),
                    None => series.push(more),
                }
            }
        }
        let tested: Vec<usize> = tested(&groups);
        if groups[0].ridge.is_empty() {
            series.extend(self.classical.iter().map(|(method, peaks)| {
                ContenderPeaks::unexplained(Contender::Classical(*method), pick(peaks, &tested))
            }));
        }
        Ok(ExperimentRun { groups, measured: pick(&self.tests.peaks, &tested), series })
    }
}
