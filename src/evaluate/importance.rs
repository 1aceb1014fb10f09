//! Which inputs a model leans on.

use std::ops::Range;

use ndarray::{Array1, ArrayView2, Axis, s};
use rand::seq::SliceRandom;

use crate::random::generator;
use crate::samples::require_one_each;
use crate::{Error, Predictor, Result, Samples};

/// Small test sets are shuffled again until about this many rows have been scored.
const ROWS_SCORED: usize = 200;

/// For each range of columns, the rise in mean squared error on `test` when those columns are
/// shuffled together among its rows. Errors are of logarithms where all targets are positive.
///
/// Features that carry the same information share their importance.
///
/// # Errors
/// If a range is not among the columns, or the model cannot predict the rows.
pub fn permutation_importance(
    model: &impl Predictor,
    test: Samples<'_>,
    features: &[Range<usize>],
    seed: u64,
) -> Result<Vec<f64>> {
    let in_logs = test.y().iter().all(|&target| target > 0.0);
    let error = |x: ArrayView2<'_, f64>| -> Result<f64> {
        let predicted = model.predict(x)?;
        require_one_each("predictions", predicted.len(), test.rows())?;
        let errors: Array1<f64> = match in_logs {
            true => (predicted / test.y()).mapv(|ratio| ratio.max(0.01).ln()),
            false => predicted - test.y(),
        };
        Ok(errors.dot(&errors) / errors.len() as f64)
    };
    let (unshuffled, repeats) = (error(test.x())?, ROWS_SCORED.div_ceil(test.rows()).min(10));
    let rise = |columns: &Range<usize>| {
        if columns.is_empty() || columns.end > test.width() {
            return Err(Error::invalid(
                "features",
                format!("{columns:?} are not columns of the test rows"),
            ));
        }
        let (mut random, mut x, mut sum) = (generator(seed, 0), test.x().to_owned(), 0.0);
        let mut order: Vec<usize> = (0..test.rows()).collect();
        for _ in 0..repeats {
            order.shuffle(&mut random);
            let shuffled = test.x().slice(s![.., columns.clone()]).select(Axis(0), &order);
            x.slice_mut(s![.., columns.clone()]).assign(&shuffled);
            sum += error(x.view())?;
        }
        Ok(sum / repeats as f64 - unshuffled)
    };
    features.iter().map(rise).collect()
}
