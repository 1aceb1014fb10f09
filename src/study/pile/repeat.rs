//! One pass through the protocol: a split of the piles, and the searches on it.

use std::sync::Arc;

use ndarray::Array1;

use super::database::Database;
use super::pairs::Pairs;
use super::partition::{FULL_SIZE, Partition};
use crate::evaluate::Metrics;
use crate::pile::{FeatureSet, Method};
use crate::tune::{Family, Point};

/// The features on which the three kinds of learner are compared, as in the paper's Figure 2.
pub(super) const COMPARISON_SET: FeatureSet = FeatureSet::Means;

/// One search and its winner.
#[derive(Debug, Clone)]
pub(super) struct Searched {
    pub(super) family: Family,
    pub(super) set: FeatureSet,
    pub(super) thirds: usize,
    /// For every pile of the database, in kN.
    pub(super) predicted: Array1<f64>,
    /// The R² on the test piles of each trial that did not fail.
    pub(super) test_scores: Vec<f64>,
    pub(super) selection_score: f64,
    pub(super) best: Point,
    pub(super) trials: usize,
    pub(super) pruned: usize,
    pub(super) failed: usize,
}

impl Searched {
    pub(super) fn settings(&self) -> String {
        let settings = self.best.entries().map(|(name, value)| format!("{name}={value}"));
        settings.collect::<Vec<_>>().join(" ")
    }
}

/// One entry in the comparison of methods and learners.
pub(super) struct Rival<'a> {
    pub(super) name: &'static str,
    pub(super) method: Option<Method>,
    pub(super) search: Option<&'a Searched>,
    pub(super) pairs: Pairs,
}

/// What one seed gave.
#[derive(Debug, Clone)]
pub(super) struct Repeat {
    pub(super) seed: u64,
    pub(super) database: Arc<Database>,
    pub(super) partition: Partition,
    /// In order of feature set, then size.
    pub(super) searches: Vec<Searched>,
}

impl Repeat {
    pub(super) fn training_piles(&self, thirds: usize) -> usize {
        self.partition.at_size(thirds).0.len()
    }

    /// The searches of networks at one size, in order of feature set.
    pub(super) fn networks(&self, thirds: usize) -> impl Iterator<Item = &Searched> {
        self.searches.iter().filter(move |it| it.family == Family::Mlp && it.thirds == thirds)
    }

    /// The train, test and, if there are any, unused piles at one size.
    pub(super) fn subsets(&self, thirds: usize) -> impl Iterator<Item = (&'static str, &[usize])> {
        let (training, unused) = self.partition.at_size(thirds);
        let subsets = [("train", training), ("test", &self.partition.test), ("unused", unused)];
        subsets.into_iter().filter(|(_, piles)| !piles.is_empty())
    }

    /// The winner's predictions for `piles`.
    pub(super) fn predictions(&self, search: &Searched, piles: &[usize]) -> Pairs {
        self.pairs(piles, |pile| Some(search.predicted[pile]))
    }

    pub(super) fn on_test(&self, search: &Searched) -> Option<Metrics> {
        self.predictions(search, &self.partition.test).metrics()
    }

    /// The test piles covered by every method that covers any, so that all are scored alike.
    pub(super) fn common_test(&self) -> Vec<usize> {
        let mut common = self.partition.test.clone();
        for (_, totals) in &self.database.classical {
            if common.iter().any(|&pile| totals[pile].is_some()) {
                common.retain(|&pile| totals[pile].is_some());
            }
        }
        common
    }

    /// The methods, then each kind of learner at the full size on the same features.
    pub(super) fn comparison(&self) -> Vec<Rival<'_>> {
        let piles = self.common_test();
        let methods = self.database.classical.iter().map(|(method, totals)| Rival {
            name: method.name(),
            method: Some(*method),
            search: None,
            pairs: self.pairs(&piles, |pile| totals[pile]),
        });
        let is_compared = |it: &&Searched| it.set == COMPARISON_SET && it.thirds == FULL_SIZE;
        let learners = self.searches.iter().filter(is_compared).map(|search| Rival {
            name: search.family.name(),
            method: None,
            search: Some(search),
            pairs: self.predictions(search, &piles),
        });
        methods.chain(learners).collect()
    }

    fn pairs(&self, piles: &[usize], predicted: impl Fn(usize) -> Option<f64>) -> Pairs {
        let pair = |&pile: &usize| Some((self.database.capacities[pile], predicted(pile)?));
        Pairs(piles.iter().filter_map(pair).collect())
    }
}
