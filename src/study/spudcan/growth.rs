//! Beyond the paper: every model on many simulated seabeds, as the training set grows.

use ndarray::{Array2, ArrayView1, Axis, concatenate};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::contender::{Contender, ContenderPeaks, predict};
use super::data::Tests;
use super::design::Group;
use super::score::errors;
use super::simulation::ClaySeries;
use crate::error::require_within;
use crate::model::pick;
use crate::multiview::Auto;
use crate::random::generator;
use crate::spudcan::{Method, SpudcanView};
use crate::{Error, Predictor, Regressor, Result, Samples, View};

const SEABEDS: std::ops::RangeInclusive<f64> = 16.0..=4000.0;
const FEWEST_TRAINING_ROWS: usize = 4;

/// A size is drawn often enough to train on about this many rows in all, up to [`MOST_DRAWS`].
const ROWS_FOR_EACH_SIZE: usize = 1024;
const MOST_DRAWS: usize = 15;

/// The seabeds' series, apart from that of the paper's eight samples.
const SERIES: u64 = 3;

pub(super) struct GrowingTraining {
    pub(super) seabeds: usize,
    pub(super) seeds: usize,
    pub(super) seed: u64,
}

/// Errors against the size of the training set.
#[derive(Debug, Clone)]
pub(super) struct LearningCurves {
    pub(super) seabeds: usize,
    pub(super) test_rows: usize,
    /// The mean relative error of the solver's own peaks, per cent: the added scatter.
    pub(super) floor: f64,
    pub(super) sizes: Vec<SizeErrors>,
}

#[derive(Debug, Clone)]
pub(super) struct SizeErrors {
    pub(super) training_rows: usize,
    /// Each model's mean relative error, per cent, for each draw of the training rows.
    pub(super) errors: Vec<(Contender, Vec<f64>)>,
}

impl GrowingTraining {
    pub(super) fn steps(&self) -> usize {
        self.sizes()
            .into_iter()
            .map(|size| self.draws(size))
            .fold(self.seabeds, usize::saturating_add)
    }

    /// The last quarter of the seabeds only ever tests.
    fn training_rows(&self) -> usize {
        self.seabeds - self.seabeds / 4
    }

    fn sizes(&self) -> Vec<usize> {
        let doubling =
            std::iter::successors(Some(FEWEST_TRAINING_ROWS), |size| size.checked_mul(2));
        let all = self.training_rows();
        doubling.take_while(|&size| size < all).chain([all]).collect()
    }

    fn draws(&self, size: usize) -> usize {
        (ROWS_FOR_EACH_SIZE / size).min(MOST_DRAWS).min(self.seeds).max(1)
    }

    pub(super) fn run(&self, on_step: &(impl Fn() + Sync)) -> Result<LearningCurves> {
        require_within("seabeds", self.seabeds as f64, SEABEDS, "")?;
        let series = ClaySeries::solve(self.seed, SERIES, self.seabeds, on_step)?;
        let seabeds = Seabeds::new(series.tests, (self.training_rows()..self.seabeds).collect())?;
        let at_size = |training_rows: usize| {
            let one_draw = |draw: usize| {
                let mut rows: Vec<usize> = (0..self.training_rows()).collect();
                rows.shuffle(&mut generator(self.seed, draw as u64));
                rows.truncate(training_rows);
                seabeds.errors(rows, self.seed.wrapping_add(draw as u64)).inspect(|_| on_step())
            };
            let draws = (0..self.draws(training_rows)).into_par_iter().map(one_draw);
            let draws: Vec<Vec<(Contender, f64)>> = draws.collect::<Result<_>>()?;
            let of_model =
                |model: usize| (draws[0][model].0, draws.iter().map(|it| it[model].1).collect());
            Ok(SizeErrors { training_rows, errors: (0..draws[0].len()).map(of_model).collect() })
        };
        let solved = pick(&series.solved, &seabeds.test).into_iter().map(Some);
        Ok(LearningCurves {
            seabeds: self.seabeds,
            test_rows: seabeds.test.len(),
            floor: seabeds.error(solved),
            sizes: self.sizes().into_par_iter().map(at_size).collect::<Result<_>>()?,
        })
    }
}

struct Seabeds {
    tests: Tests,
    test: Vec<usize>,
    /// The paper's six features, and then the layered formula's peak.
    x: Array2<f64>,
}

impl Seabeds {
    const VIEW: SpudcanView = SpudcanView::ThreeLayers;

    fn new(tests: Tests, test: Vec<usize>) -> Result<Self> {
        // Only seabeds on which the formula finds a peak are simulated.
        let formula = tests.peaks_by(Method::Layered).into_iter().flatten().map(|peak| [peak]);
        let (features, formula) =
            (Self::VIEW.encode(&tests.cases)?, Array2::from(formula.collect::<Vec<_>>()));
        let x = concatenate(Axis(1), &[features.view(), formula.view()])
            .map_err(|cause| Error::invalid("seabeds", cause.to_string()))?;
        Ok(Self { tests, test, x })
    }

    fn error(&self, predicted: impl Iterator<Item = Option<f64>>) -> f64 {
        let pairs = self
            .test
            .iter()
            .zip(predicted)
            .filter_map(|(&row, it)| Some((self.tests.peaks[row], it?)));
        errors(&pairs.collect::<Vec<_>>()).0
    }

    /// Each model's mean relative error, after training on `rows`.
    fn errors(&self, rows: Vec<usize>, seed: u64) -> Result<Vec<(Contender, f64)>> {
        let whole = Group { train: rows, ridge: Vec::new(), test: self.test.clone() };
        // As in the paper's Table 4, a third of the rows fit the ridge; it needs two.
        let mut divided = whole.clone();
        divided.ridge = divided.train.split_off(whole.train.len() - (whole.train.len() / 3).max(2));
        let mut series = predict(&self.tests, Self::VIEW, &whole, seed)?;
        series.extend(predict(&self.tests, Self::VIEW, &divided, seed)?.pop());

        let (formula, y) = (self.x.ncols() - 1, pick(&self.tests.peaks, &whole.train));
        for (contender, auto, width) in [
            (Contender::Auto, Auto::new(), formula),
            (Contender::AutoOnFormula, Auto::new().correcting([formula]), formula + 1),
        ] {
            let columns = self.x.slice_axis(Axis(1), (..width).into());
            let [x, unseen] = [&whole.train, &whole.test].map(|rows| columns.select(Axis(0), rows));
            let model = auto.seed(seed).fit(Samples::new(x.view(), ArrayView1::from(&y))?)?;
            series.push(ContenderPeaks::unexplained(
                contender,
                model.predict(unseen.view())?.into_iter().map(Some),
            ));
        }
        let by_formula = self.test.iter().map(|&row| Some(self.x[[row, formula]]));
        series.push(ContenderPeaks::unexplained(Contender::Classical(Method::Layered), by_formula));
        let error = |it: &ContenderPeaks| {
            (it.contender, self.error(it.predictions.iter().map(|it| it.peak)))
        };
        Ok(series.iter().map(error).collect())
    }
}
