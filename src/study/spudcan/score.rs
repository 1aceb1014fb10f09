//! One experiment's predictions, and its errors over the seeds.

use std::ops::Range;

use statrs::statistics::{Data, Median};

use super::contender::{Contender, ContenderPeaks};
use super::design::Group;
use super::paper::{Experiment, Rows};
use crate::evaluate::Metrics;
use crate::note::Note;

/// One experiment with one seed.
#[derive(Debug, Clone)]
pub(super) struct ExperimentRun {
    pub(super) groups: Vec<Group>,
    /// The peaks of the groups' test rows, in turn.
    pub(super) measured: Vec<f64>,
    pub(super) series: Vec<ContenderPeaks>,
}

/// One model's errors in one run. They are NaN if it covers no test.
#[derive(Debug, Clone)]
pub(super) struct ContenderErrors {
    pub(super) contender: Contender,
    pub(super) rows: usize,
    /// Mean relative error, per cent.
    pub(super) mre: f64,
    /// kPa.
    pub(super) rmse: f64,
    /// The mean relative error in each of the experiment's [`Experiment::parts`].
    pub(super) parts: Vec<f64>,
    pub(super) wild: usize,
    /// The relative error of the wildest prediction, and the reason for it.
    pub(super) wildest: Option<(f64, Note)>,
}

impl ExperimentRun {
    /// `(measured, predicted)` for those of `rows` that `series` covers.
    fn pairs_in(&self, series: &ContenderPeaks, rows: Range<usize>) -> Vec<(f64, f64)> {
        rows.filter_map(|row| Some((self.measured[row], series.predictions[row].peak?))).collect()
    }

    pub(super) fn pairs(&self, series: &ContenderPeaks) -> Vec<(f64, f64)> {
        self.pairs_in(series, 0..self.measured.len())
    }

    pub(super) fn scores(&self, experiment: &Experiment) -> Vec<ContenderErrors> {
        let score = |series: &ContenderPeaks| {
            let pairs = self.pairs(series);
            let (mre, rmse) = errors(&pairs);
            let in_part = |&(first, last, _): &_| errors(&self.pairs_in(series, first - 1..last)).0;
            let wild =
                series.predictions.iter().zip(&self.measured).filter_map(|(it, measured)| {
                    Some(((it.peak? / measured - 1.0).abs(), it.reason.as_ref()?))
                });
            let wildest = wild.clone().max_by(|a, b| a.0.total_cmp(&b.0));
            ContenderErrors {
                contender: series.contender,
                rows: pairs.len(),
                mre,
                rmse,
                parts: experiment.parts.iter().map(in_part).collect(),
                wild: wild.count(),
                wildest: wildest.map(|(error, reason)| (error, reason.clone())),
            }
        };
        self.series.iter().map(score).collect()
    }
}

/// The mean relative error in per cent and the root mean square error of `(measured, predicted)`.
pub(super) fn errors(pairs: &[(f64, f64)]) -> (f64, f64) {
    let (measured, predicted): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
    let metrics = Metrics::new(measured.as_slice().into(), predicted.as_slice().into()).ok();
    let both = metrics.and_then(|it| Some((100.0 * it.ratios?.mape, it.rmse)));
    both.unwrap_or((f64::NAN, f64::NAN))
}

/// Of the values that are numbers; NaN if there are none.
pub(super) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    Data::new(values.into_iter().filter(|value| !value.is_nan()).collect::<Vec<_>>()).median()
}

/// One experiment: the run that stands beside the paper's, and the scores of every seed.
#[derive(Debug, Clone)]
pub(super) struct Replication {
    pub(super) experiment: &'static Experiment,
    pub(super) shown: ExperimentRun,
    /// For each seed, the score of each series. The first is that of the run shown.
    pub(super) seeds: Vec<Vec<ContenderErrors>>,
}

impl Replication {
    /// The scores of series `index`, one for each seed.
    pub(super) fn over_seeds(
        &self,
        index: usize,
    ) -> impl Iterator<Item = &ContenderErrors> + Clone {
        self.seeds.iter().map(move |scores| &scores[index])
    }

    pub(super) fn is_on_sand(&self) -> bool {
        matches!(self.experiment.rows, Rows::Random(..))
    }
}
