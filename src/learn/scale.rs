//! Standardisation, learned from training rows alone.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

/// Maps one column to mean zero and unit variance.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scale {
    pub(crate) centre: f64,
    /// Zero for a constant column, which then maps to zero whatever comes later.
    pub(crate) spread: f64,
}

impl Scale {
    pub(crate) fn of(values: ArrayView1<'_, f64>) -> Self {
        Scaler::of(values.insert_axis(Axis(1))).0[0]
    }

    pub(crate) fn apply(self, value: f64) -> f64 {
        if self.spread > 0.0 { (value - self.centre) / self.spread } else { 0.0 }
    }

    pub(crate) fn apply_all(self, values: ArrayView1<'_, f64>) -> Array1<f64> {
        values.iter().map(|&value| self.apply(value)).collect()
    }

    pub(crate) fn undo(self, scaled: f64) -> f64 {
        self.centre + scaled * self.spread
    }
}

/// A [`Scale`] for each column.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scaler(pub(crate) Vec<Scale>);

impl Scaler {
    /// Sums down all columns at once, which vectorises and does not depend on the layout of `x`.
    pub(crate) fn of(x: ArrayView2<'_, f64>) -> Self {
        let (x, count) = (x.as_standard_layout(), x.nrows() as f64);
        let rows = || x.as_slice().unwrap_or_default().chunks_exact(x.ncols().max(1));
        let (mut centres, mut squares) = (vec![0.0; x.ncols()], vec![0.0; x.ncols()]);
        for row in rows() {
            centres.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
        }
        centres.iter_mut().for_each(|sum| *sum /= count);
        for row in rows() {
            for ((sum, value), centre) in squares.iter_mut().zip(row).zip(&centres) {
                *sum += (value - centre).powi(2);
            }
        }
        let scale = |(centre, squares): (f64, f64)| {
            let spread = (squares / count).sqrt();
            // Rounding leaves a constant column with a spread of a few units in the last place.
            let constant = spread <= 1e-10 * centre.abs();
            Scale { centre, spread: if constant { 0.0 } else { spread } }
        };
        Self(centres.into_iter().zip(squares).map(scale).collect())
    }

    pub(crate) fn width(&self) -> usize {
        self.0.len()
    }

    /// The number of columns that are not constant, but at least one.
    pub(crate) fn varying(&self) -> usize {
        self.0.iter().filter(|scale| scale.spread > 0.0).count().max(1)
    }

    /// The result is row-major whatever the layout of `x`.
    pub(crate) fn apply(&self, x: ArrayView2<'_, f64>) -> Array2<f64> {
        let mut scaled = x.as_standard_layout().into_owned();
        for row in scaled.as_slice_mut().unwrap_or_default().chunks_exact_mut(self.width().max(1)) {
            row.iter_mut().zip(&self.0).for_each(|(value, scale)| *value = scale.apply(*value));
        }
        scaled
    }
}

/// `None` for no values.
pub(crate) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_unstable_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some(upper.midpoint(values[(values.len() - 1) / 2]))
}
