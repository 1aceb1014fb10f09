//! What the paper concludes, each put as a comparison of two figures.

use statrs::statistics::{Data, Median, OrderStatistics, Statistics};

use super::partition::{FULL_SIZE, SIZES};
use super::repeat::{Repeat, Searched};
use crate::evaluate::{Metrics, Ratios};
use crate::pile::{FeatureSet, Method};

/// It holds where its first figure is above its second.
pub(super) struct Claim {
    pub(super) statement: &'static str,
    /// What the two figures are.
    pub(super) comparison: &'static str,
    /// NaN for a figure that the data cannot give.
    pub(super) figures: fn(&Repeat) -> [f64; 2],
}

pub(super) const CLAIMS: [Claim; 11] = [
    Claim {
        statement: "Layered soil improves on geometry alone",
        comparison: "Median R² of sets 3 to 12, against that of set 1",
        figures: |repeat| [layered_r2(repeat), r2_of(repeat, &[FeatureSet::Core])],
    },
    Claim {
        statement: "Mean soil values do better than most layered sets",
        comparison: "R² of set 2, against the median of sets 3 to 12",
        figures: |repeat| [r2_of(repeat, &[FeatureSet::Means]), layered_r2(repeat)],
    },
    Claim {
        statement: "Strength tells more than soil class or unit weight",
        comparison: "Median R² of sets 5 to 8, against that of sets 3 and 4",
        figures: |repeat| {
            use FeatureSet::{Class, N, Phi, Qc, Su, UnitWeight};
            [r2_of(repeat, &[N, Su, Phi, Qc]), r2_of(repeat, &[Class, UnitWeight])]
        },
    },
    Claim {
        statement: "Set 12 has the lowest MAPE",
        comparison: "Lowest MAPE of the other sets, against that of set 12",
        figures: |repeat| {
            let mapes = |is_twelfth| {
                let searches = repeat.networks(FULL_SIZE);
                let searches = searches.filter(move |it| (it.set == PAPERS_BEST_SET) == is_twelfth);
                searches.map(|search| ratio(repeat, search, |it| it.mape))
            };
            [mapes(false), mapes(true)].map(Statistics::min)
        },
    },
    Claim {
        statement: "More piles give a better network",
        comparison: "The lesser gain in median R² from adding a third of the piles, against none",
        figures: |repeat| [Statistics::min(gains_from_size(repeat)), 0.0],
    },
    Claim {
        statement: "The second third of the piles gains more than the last",
        comparison: "The two gains in median R²",
        figures: gains_from_size,
    },
    Claim {
        statement: "The number of piles matters more than the features",
        comparison: "Gain from the second third of the piles, against that of sets 3 to 12 over set 1",
        figures: |repeat| {
            [gains_from_size(repeat)[0], layered_r2(repeat) - r2_of(repeat, &[FeatureSet::Core])]
        },
    },
    Claim {
        statement: "Tuning matters more than the features",
        comparison: "Median span of R² over a search's trials, from the 5th to the 95th percentile, \
                     against its span over the winners of the twelve sets",
        figures: |repeat| {
            let spans = repeat.networks(FULL_SIZE).map(|search| span(search.test_scores.clone()));
            let winners = repeat.networks(FULL_SIZE).map(|search| test_r2(repeat, search));
            [median(spans), span(winners.collect())]
        },
    },
    Claim {
        statement: "Every network overpredicts on average",
        comparison: "Lowest mean of predicted/measured, against one",
        figures: |repeat| {
            let means =
                repeat.networks(FULL_SIZE).map(|it| ratio(repeat, it, |ratios| ratios.mean));
            [Statistics::min(means), 1.0]
        },
    },
    Claim {
        statement: "Unused piles fare worse than test piles, if those choose the network",
        comparison: "Median R² on the test piles, against the unused, with two thirds in training",
        figures: |repeat| {
            let (_, unused) = repeat.partition.at_size(2);
            [&repeat.partition.test[..], unused].map(|piles| {
                median(repeat.networks(2).map(|it| r2(repeat.predictions(it, piles).metrics())))
            })
        },
    },
    Claim {
        statement: "API is the best of the classical methods",
        comparison: "Its R², against the highest of the other three",
        figures: |repeat| {
            let rivals = repeat.comparison();
            [true, false].map(|is_api| {
                let chosen = rivals
                    .iter()
                    .filter(|it| it.method.is_some_and(|method| (method == Method::Api) == is_api));
                chosen.map(|rival| r2(rival.pairs.metrics())).fold(f64::NAN, f64::max)
            })
        },
    },
];

const PAPERS_BEST_SET: FeatureSet = FeatureSet::ClassWeightN;

/// A figure that the paper states in its text.
pub(super) struct PublishedFigure {
    pub(super) name: &'static str,
    pub(super) published: f64,
    pub(super) ours: fn(&Repeat) -> f64,
}

pub(super) const PUBLISHED: [PublishedFigure; 3] = [
    PublishedFigure {
        name: "R² of set 12",
        published: 0.64,
        ours: |repeat| r2_of(repeat, &[PAPERS_BEST_SET]),
    },
    PublishedFigure {
        name: "MAPE of set 12",
        published: 0.43,
        ours: |repeat| {
            let best = repeat.networks(FULL_SIZE).find(|it| it.set == PAPERS_BEST_SET);
            best.map_or(f64::NAN, |search| ratio(repeat, search, |ratios| ratios.mape))
        },
    },
    PublishedFigure {
        name: "Sets with a higher R² from two thirds of the piles than from all",
        published: 3.0,
        ours: |repeat| {
            let pairs = repeat.networks(2).zip(repeat.networks(FULL_SIZE));
            pairs.filter(|(fewer, all)| test_r2(repeat, fewer) > test_r2(repeat, all)).count()
                as f64
        },
    },
];

pub(super) fn test_r2(repeat: &Repeat, search: &Searched) -> f64 {
    r2(repeat.on_test(search))
}

fn r2(metrics: Option<Metrics>) -> f64 {
    metrics.and_then(|metrics| metrics.r2).unwrap_or(f64::NAN)
}

fn ratio(repeat: &Repeat, search: &Searched, measure: fn(Ratios) -> f64) -> f64 {
    repeat.on_test(search).and_then(|metrics| metrics.ratios).map_or(f64::NAN, measure)
}

/// The median over `sets`, at the full size.
fn r2_of(repeat: &Repeat, sets: &[FeatureSet]) -> f64 {
    let searches = repeat.networks(FULL_SIZE).filter(|search| sets.contains(&search.set));
    median(searches.map(|search| test_r2(repeat, search)))
}

fn layered_r2(repeat: &Repeat) -> f64 {
    r2_of(repeat, &FeatureSet::ALL[2..12])
}

/// In the median R² of the twelve sets, from each size to the next.
fn gains_from_size(repeat: &Repeat) -> [f64; 2] {
    let [third, two_thirds, full] =
        SIZES.map(|thirds| median(repeat.networks(thirds).map(|search| test_r2(repeat, search))));
    [two_thirds - third, full - two_thirds]
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    Data::new(values.filter(|value| value.is_finite()).collect::<Vec<_>>()).median()
}

fn span(mut values: Vec<f64>) -> f64 {
    values.retain(|value| value.is_finite());
    let mut values = Data::new(values);
    values.percentile(95) - values.percentile(5)
}
