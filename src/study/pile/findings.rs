//! What the study found, and its tables of results.

use super::pairs::Pairs;
use super::repeat::{Repeat, Searched};
use crate::report::table::{Cell, Heading, Results};
use crate::units::Unit;

/// The rows that stop a network's training and choose the best trial.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selection {
    /// A fifth of the training piles, held out by site.
    #[default]
    Validation,
    /// The test piles, as in the paper. This leaks, so the test scores flatter.
    Test,
}

/// The outcome of a [`Study`](super::Study).
#[derive(Debug, Clone)]
pub struct Findings {
    pub(super) selection: Selection,
    /// One for each seed, and at least one.
    pub(super) repeats: Vec<Repeat>,
}

impl Findings {
    /// For each seed, a row for each search and subset (train, test, unused), then one for each
    /// entry of the comparison, on the `common test` piles: those that the classical methods cover.
    pub fn results(&self) -> Results {
        let after = ["selected on", "selection r2", "trials", "pruned", "failed", "settings"];
        let headings = label_headings().chain(Pairs::headings()).chain(after.map(Heading::new));
        let mut results = Results::new(headings);
        let selection = match self.selection {
            Selection::Validation => "validation",
            Selection::Test => "test (leaks)",
        };
        for repeat in &self.repeats {
            let mut push = |model, search: Option<&Searched>, subset, pairs: &Pairs| {
                let after = search.into_iter().flat_map(|search| {
                    let counts = [search.trials, search.pruned, search.failed].map(Cell::from);
                    let choice = [Cell::word(selection), search.selection_score.into()];
                    choice.into_iter().chain(counts).chain([search.settings().into()])
                });
                results
                    .push(labels(repeat, model, search, subset).chain(pairs.cells()).chain(after));
            };
            for search in &repeat.searches {
                for (subset, piles) in repeat.subsets(search.thirds) {
                    push(
                        search.family.name(),
                        Some(search),
                        subset,
                        &repeat.predictions(search, piles),
                    );
                }
            }
            for rival in repeat.comparison() {
                push(rival.name, rival.search, "common test", &rival.pairs);
            }
        }
        results
    }

    /// For each seed, every winner's prediction of every pile, then each classical method's of the
    /// test piles.
    pub fn predictions(&self) -> Results {
        let capacities = ["measured", "predicted"].map(|name| Heading::quantity(name, Unit::KN));
        let mut results =
            Results::new(label_headings().chain([Heading::new("id")]).chain(capacities));
        for repeat in &self.repeats {
            let database = &repeat.database;
            let mut push = |model, search, subset, pile: usize, predicted: Option<f64>| {
                let id = database.ids[pile].as_str().into();
                let cells = [id, database.capacities[pile].into(), predicted.into()];
                results.push(labels(repeat, model, search, subset).chain(cells));
            };
            for search in &repeat.searches {
                for (subset, piles) in repeat.subsets(search.thirds) {
                    for &pile in piles {
                        push(
                            search.family.name(),
                            Some(search),
                            subset,
                            pile,
                            Some(search.predicted[pile]),
                        );
                    }
                }
            }
            for (method, totals) in &database.classical {
                for &pile in &repeat.partition.test {
                    push(method.name(), None, "test", pile, totals[pile]);
                }
            }
        }
        results
    }
}

fn label_headings() -> impl Iterator<Item = Heading> {
    let names = ["data", "seed", "model", "feature set", "features", "training piles", "subset"];
    names.into_iter().map(Heading::new)
}

/// The cells under [`label_headings`].
fn labels(
    repeat: &Repeat,
    model: &'static str,
    search: Option<&Searched>,
    subset: &'static str,
) -> impl Iterator<Item = Cell> + use<> {
    let cells = [
        Cell::word(if repeat.database.simulated { "simulated" } else { "measured" }),
        repeat.seed.to_string().into(),
        Cell::word(model),
        search.map(|search| search.set.number()).into(),
        search.map(|search| Cell::word(search.set.name())).into(),
        search.map(|search| repeat.training_piles(search.thirds)).into(),
        Cell::word(subset),
    ];
    cells.into_iter()
}
