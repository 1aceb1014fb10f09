//! What a model has seen: the range of each feature, their usual combinations, and the rows.

use fearless_simd::{Level, dispatch};
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, s};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::combinations::Combinations;
use super::log_transform::LogTransform;
use crate::learn::kernel::{as_centres, squared_distances};
use crate::learn::scale::Scaler;

/// Past this many rows, every second (third, ...) is kept for comparison.
const MOST_ROWS: usize = 10_000;
/// How far out an input is taken to be where training shows no spread to measure by, in standard
/// deviations.
pub(super) const UNMEASURED_EXCESS: f64 = 1.0;

/// A feature whose value lies outside the training data.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outside {
    /// The feature's column.
    pub feature: usize,
    /// Its value.
    pub value: f64,
    /// The least value in training.
    pub least: f64,
    /// The greatest value in training.
    pub most: f64,
    /// Whether the value is within that range, but does not go with the other features.
    pub in_combination: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct TrainingDomain {
    ranges: Vec<(f64, f64)>,
    rows: Array2<f64>,
    stride: u32,
    /// Absent from a model of format 1.
    spread: Option<Spread>,
}

/// How the features are standardised, in logarithms where they are positive.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Spread {
    logs: LogTransform,
    scaler: Scaler,
    combinations: Option<Combinations>,
}

impl Spread {
    fn of(x: ArrayView2<'_, f64>) -> Self {
        let logs = LogTransform::of(x);
        Self { scaler: Scaler::of(logs.apply(x).view()), logs, combinations: None }
    }

    fn standardised(&self, x: ArrayView2<'_, f64>) -> Array2<f64> {
        self.scaler.apply(self.logs.apply(x).view())
    }

    fn of_value(&self, feature: usize, value: f64) -> f64 {
        self.scaler.0[feature].apply(self.logs.of_value(feature, value))
    }
}

impl TrainingDomain {
    pub(crate) fn of(x: ArrayView2<'_, f64>) -> Self {
        let mut spread = Spread::of(x);
        spread.combinations = Combinations::of(spread.standardised(x).view());
        let stride = x.nrows().div_ceil(MOST_ROWS);
        let rows = x.slice(s![..;stride, ..]).to_owned();
        Self { ranges: ranges(x.rows()), rows, stride: stride as u32, spread: Some(spread) }
    }

    pub(super) fn forget_rows(&mut self) {
        self.rows = Array2::zeros((0, self.width()));
    }

    pub(super) fn width(&self) -> usize {
        self.ranges.len()
    }

    pub(super) fn is_sound(&self) -> bool {
        let width = self.width();
        let fits = |spread: &Spread| {
            (spread.logs.width(), spread.scaler.width()) == (width, width)
                && spread.combinations.as_ref().is_none_or(|usual| usual.is_sound(width))
        };
        self.rows.ncols() == width && self.spread.as_ref().is_none_or(fits)
    }

    pub(super) fn rows(&self) -> ArrayView2<'_, f64> {
        self.rows.view()
    }

    /// The features in standard deviations from their means; `None` for a model of format 1.
    pub(super) fn standardised(&self, x: ArrayView2<'_, f64>) -> Option<Array2<f64>> {
        Some(self.spread.as_ref()?.standardised(x))
    }

    /// The features in standard deviations from their means, once brought within their ranges.
    pub(crate) fn standardised_within(&self, x: ArrayView2<'_, f64>) -> Array2<f64> {
        Array2::from_shape_fn(x.dim(), |(row, feature)| {
            let (least, most) = self.ranges[feature];
            let value = x[[row, feature]].max(least).min(most);
            self.spread.as_ref().map_or(0.0, |spread| spread.of_value(feature, value))
        })
    }

    /// The features that are beyond their ranges or, if none is, one that is unusual among them.
    pub(super) fn outside(&self, row: ArrayView1<'_, f64>) -> Vec<Outside> {
        let mut outside: Vec<Outside> = beyond(&self.ranges, row).collect();
        if outside.is_empty()
            && let Some((feature, _)) = self.unusual(row)
        {
            let (least, most) = self.ranges[feature];
            outside.push(Outside {
                feature,
                value: row[feature],
                least,
                most,
                in_combination: true,
            });
        }
        outside
    }

    fn unusual(&self, row: ArrayView1<'_, f64>) -> Option<(usize, f64)> {
        let usual = self.spread.as_ref()?.combinations.as_ref()?;
        usual.unusual(self.standardised_within(row.insert_axis(ndarray::Axis(0))).row(0))
    }

    /// How far each feature lies outside the training data, in standard deviations, with its sign.
    pub(super) fn excesses(&self, row: ArrayView1<'_, f64>) -> Array1<f64> {
        let mut excesses = self.excesses_beyond(&self.ranges, row);
        if let Some((feature, excess)) = self.unusual(row) {
            excesses[feature] += excess;
        }
        excesses
    }

    /// As [`excesses`](Self::excesses), for other ranges of the same features.
    pub(crate) fn excesses_beyond(
        &self,
        ranges: &[(f64, f64)],
        row: ArrayView1<'_, f64>,
    ) -> Array1<f64> {
        let mut excesses = Array1::zeros(row.len());
        let Some(spread) = &self.spread else { return excesses };
        for Outside { feature, value, least, most, .. } in beyond(ranges, row) {
            let edge = value.max(least).min(most);
            excesses[feature] = if least < most {
                spread.of_value(feature, value) - spread.of_value(feature, edge)
            } else {
                UNMEASURED_EXCESS.copysign(value - edge)
            };
        }
        excesses
    }

    /// For each row of `x`, the `count` nearest training rows, by distance between standardised
    /// features.
    pub(super) fn nearest(&self, x: ArrayView2<'_, f64>, count: usize) -> Vec<Vec<usize>> {
        if self.rows.is_empty() {
            return vec![Vec::new(); x.nrows()];
        }
        let spread = Spread::of(self.rows.view());
        let centres = as_centres(spread.standardised(self.rows.view()).view());
        let points = spread.standardised(x);
        let search = |distances: &mut Vec<f64>, row: usize| {
            dispatch!(Level::new(), _ => squared_distances(points.row(row), &centres, distances));
            smallest(distances, count).into_iter().map(|at| at * self.stride as usize).collect()
        };
        (0..x.nrows()).into_par_iter().map_init(|| vec![0.0; self.rows.nrows()], search).collect()
    }
}

/// The scatter that extrapolation adds, over that inside the training data. It follows the worst
/// of the `excesses` at first, and then its logarithm.
pub(crate) fn added_scatter(excesses: &Array1<f64>) -> f64 {
    excesses.fold(0.0, |most: f64, excess| most.max(excess.abs())).min(1e6).asinh()
}

/// The least and greatest value of each column.
pub(crate) fn ranges<'a>(rows: impl IntoIterator<Item = ArrayView1<'a, f64>>) -> Vec<(f64, f64)> {
    let mut ranges = Vec::new();
    for row in rows {
        ranges.resize(row.len(), (f64::MAX, f64::MIN));
        for ((least, most), &value) in ranges.iter_mut().zip(row) {
            (*least, *most) = (least.min(value), most.max(value));
        }
    }
    ranges
}

fn beyond(ranges: &[(f64, f64)], row: ArrayView1<'_, f64>) -> impl Iterator<Item = Outside> {
    row.into_iter().zip(ranges).enumerate().filter_map(|(feature, (&value, &(least, most)))| {
        // A training value written in another unit comes back with rounding.
        let slack = 1e-5 * least.abs().max(most.abs());
        let inside = (least - slack..=most + slack).contains(&value);
        (!inside).then_some(Outside { feature, value, least, most, in_combination: false })
    })
}

/// Positions of the `count` smallest values, smallest first.
fn smallest(values: &[f64], count: usize) -> Vec<usize> {
    let (mut best, mut worst) = (Vec::<usize>::new(), f64::INFINITY);
    for (position, &value) in values.iter().enumerate() {
        if value < worst {
            best.insert(best.partition_point(|&other| values[other] <= value), position);
            best.truncate(count);
            if best.len() == count {
                worst = best.last().map_or(0.0, |&last| values[last]);
            }
        }
    }
    best
}
