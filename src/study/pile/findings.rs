//! What the study found, and its table of results.

use ndarray::Array1;

use super::partition::Partition;
use super::protocol::COMPARISON_SET;
use super::{Database, Selection, Study};
use crate::evaluate::Metrics;
use crate::pile::{FeatureSet, Method};
use crate::report::table::{Cell, Heading, Results};
use crate::tune::{Family, Point};

/// The outcome of a [`Study`].
#[derive(Debug, Clone)]
pub struct Findings {
    pub(super) study: Study,
    pub(super) database: Database,
    pub(super) partition: Partition,
    /// In order of feature set, then size.
    pub(super) searches: Vec<Searched>,
    /// Each pile's capacity in kN, where the method gives one.
    pub(super) methods: Vec<(Method, Vec<Option<f64>>)>,
}

/// One search and its winner.
#[derive(Debug, Clone)]
pub(super) struct Searched {
    pub(super) family: Family,
    pub(super) set: FeatureSet,
    pub(super) thirds: usize,
    /// For every pile of the database, in kN.
    pub(super) predicted: Array1<f64>,
    /// The R² on the selection rows of each trial that did not fail.
    pub(super) scores: Vec<f64>,
    pub(super) best_score: f64,
    pub(super) best: Point,
    pub(super) pruned: usize,
    pub(super) failed: usize,
}

impl Searched {
    pub(super) fn settings(&self) -> String {
        let settings = self.best.entries().map(|(name, value)| format!("{name}={value}"));
        settings.collect::<Vec<_>>().join(" ")
    }
}

/// Measured and predicted capacities of some piles, in kN.
pub(super) struct Pairs(pub(super) Vec<(f64, f64)>);

impl Pairs {
    pub(super) fn headings() -> [Heading; 6] {
        let measure = |name| Heading::new(name).decimals(2);
        let [r2, mape, mean, deviation] = ["r2", "mape", "mean ratio", "sd ratio"].map(measure);
        [Heading::new("piles"), r2, mape, mean, deviation, Heading::new("poor")]
    }

    /// `None` without piles, or where a prediction overflowed.
    pub(super) fn metrics(&self) -> Option<Metrics> {
        let (measured, predicted): (Vec<f64>, Vec<f64>) = self.0.iter().copied().unzip();
        Metrics::new(measured.as_slice().into(), predicted.as_slice().into()).ok()
    }

    /// The values under [`headings`](Self::headings).
    pub(super) fn cells(&self) -> [Cell; 6] {
        let metrics = self.metrics();
        let ratios = metrics.and_then(|metrics| metrics.ratios);
        [
            self.0.len().into(),
            metrics.and_then(|metrics| metrics.r2).into(),
            ratios.map(|ratios| ratios.mape).into(),
            ratios.map(|ratios| ratios.mean).into(),
            ratios.map(|ratios| ratios.deviation).into(),
            ratios.map(|ratios| ratios.poor).into(),
        ]
    }
}

/// One entry in the comparison of methods and learners.
pub(super) struct Rival<'a> {
    pub(super) name: &'static str,
    pub(super) search: Option<&'a Searched>,
    pub(super) pairs: Pairs,
}

impl Findings {
    /// A row for each search and subset (train, test, unused), then one for each entry of the
    /// comparison, on the `common test` piles: those that the classical methods cover.
    pub fn results(&self) -> Results {
        let before = ["data", "model", "feature set", "features", "training piles", "subset"];
        let after = ["selected on", "selection r2", "trials", "pruned", "failed", "settings"];
        let headings = before.map(Heading::new).into_iter().chain(Pairs::headings());
        let mut results = Results::new(headings.chain(after.map(Heading::new)));
        let data = if self.database.simulated { "simulated" } else { "measured" };
        let selection = match self.study.selection {
            Selection::Validation => "validation",
            Selection::Test => "test (leaks)",
        };
        let mut push = |model, search: Option<&Searched>, subset, pairs: &Pairs| {
            let before = [
                Cell::word(data),
                Cell::word(model),
                search.map(|search| search.set.number()).into(),
                search.map(|search| search.set.name()).into(),
                search.map(|search| self.training_piles(search.thirds)).into(),
                Cell::word(subset),
            ];
            let after = search.into_iter().flat_map(|search| {
                let counts = [search.scores.len() + search.failed, search.pruned, search.failed];
                let choice = [Cell::word(selection), search.best_score.into()];
                choice.into_iter().chain(counts.map(Cell::from)).chain([search.settings().into()])
            });
            results.push(before.into_iter().chain(pairs.cells()).chain(after));
        };
        for search in &self.searches {
            for (subset, pairs) in self.subsets(search) {
                push(search.family.name(), Some(search), subset, &pairs);
            }
        }
        for rival in self.comparison() {
            push(rival.name, rival.search, "common test", &rival.pairs);
        }
        results
    }

    pub(super) fn training_piles(&self, thirds: usize) -> usize {
        self.partition.at_size(thirds).0.len()
    }

    /// The searches of networks at one size, in order of feature set.
    pub(super) fn networks(&self, thirds: usize) -> impl Iterator<Item = &Searched> {
        self.searches.iter().filter(move |it| it.family == Family::Mlp && it.thirds == thirds)
    }

    /// The winner's predictions for the train, test and, if there are any, unused piles.
    pub(super) fn subsets(&self, search: &Searched) -> Vec<(&'static str, Pairs)> {
        let (training, unused) = self.partition.at_size(search.thirds);
        [("train", training), ("test", &self.partition.test), ("unused", unused)]
            .into_iter()
            .filter(|(_, piles)| !piles.is_empty())
            .map(|(name, piles)| (name, self.pairs(piles, |pile| Some(search.predicted[pile]))))
            .collect()
    }

    pub(super) fn test_r2(&self, search: &Searched) -> Option<f64> {
        self.pairs(&self.partition.test, |pile| Some(search.predicted[pile])).metrics()?.r2
    }

    /// The test piles covered by every method that covers any, so that all are scored alike.
    pub(super) fn common_test(&self) -> Vec<usize> {
        let mut common = self.partition.test.clone();
        for (_, totals) in &self.methods {
            if common.iter().any(|&pile| totals[pile].is_some()) {
                common.retain(|&pile| totals[pile].is_some());
            }
        }
        common
    }

    /// The methods, then each kind of learner at the full size on the same features.
    pub(super) fn comparison(&self) -> Vec<Rival<'_>> {
        let piles = self.common_test();
        let methods = self.methods.iter().map(|(method, totals)| Rival {
            name: method.name(),
            search: None,
            pairs: self.pairs(&piles, |pile| totals[pile]),
        });
        let learners = self.searches.iter().filter(|it| it.set == COMPARISON_SET && it.thirds == 3);
        let learners = learners.map(|search| Rival {
            name: search.family.name(),
            search: Some(search),
            pairs: self.pairs(&piles, |pile| Some(search.predicted[pile])),
        });
        methods.chain(learners).collect()
    }

    fn pairs(&self, piles: &[usize], predicted: impl Fn(usize) -> Option<f64>) -> Pairs {
        let pair = |&pile: &usize| Some((self.database.capacities[pile], predicted(pile)?));
        Pairs(piles.iter().filter_map(pair).collect())
    }
}
