//! Ridge regression that predicts each row from the others, for a first look at a table.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, s};

use crate::Result;
use crate::algebra::{Svd, product};

/// More columns would cost more than a first look is worth.
const MOST_COLUMNS: usize = 300;
const PENALTIES: [f64; 6] = [0.03, 0.3, 1.5, 8.0, 40.0, 400.0];

/// The principal components of some features, on which any target can be regressed.
pub(crate) struct Components {
    scores: Array2<f64>,
    variances: Array1<f64>,
}

/// The regression at one penalty.
pub(crate) struct LeaveOneOut<'a> {
    scores: &'a Array2<f64>,
    shrinkage: Array1<f64>,
    /// How much each row's own target draws its fitted value.
    pub(crate) leverages: Array1<f64>,
}

impl Components {
    /// `z` must be standardised.
    pub(crate) fn of(z: ArrayView2<'_, f64>) -> Result<Self> {
        let z = z.slice(s![.., ..z.ncols().min(MOST_COLUMNS)]);
        let svd = Svd::new(product(z.t(), z).view())?;
        Ok(Self { scores: product(z, svd.v.view()) / svd.values.sqrt(), variances: svd.values })
    }

    /// The regression whose penalty predicts `y` best.
    pub(crate) fn regression(&self, y: ArrayView1<'_, f64>) -> LeaveOneOut<'_> {
        let squares = self.scores.pow2();
        let tried = PENALTIES.map(|penalty| {
            let shrinkage = self.variances.mapv(|variance| variance / (variance + penalty));
            let leverages = (squares.dot(&shrinkage) + 1.0 / y.len() as f64).clamp(0.0, 1.0 - 1e-9);
            let regression = LeaveOneOut { scores: &self.scores, shrinkage, leverages };
            (regression.residuals(y).abs().sum(), regression)
        });
        let [first, others @ ..] = tried;
        others.into_iter().fold(first, |best, it| if it.0 < best.0 { it } else { best }).1
    }
}

impl LeaveOneOut<'_> {
    /// Each row's target less its prediction from the other rows.
    pub(crate) fn residuals(&self, y: ArrayView1<'_, f64>) -> Array1<f64> {
        let centred = &y - y.mean().unwrap_or(0.0);
        let fitted = self.scores.dot(&(centred.dot(self.scores) * &self.shrinkage));
        (centred - fitted) / (1.0 - &self.leverages)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    /// By hand: the line through the other four points is y = x, which misses the middle one by 5.
    #[test]
    fn a_row_does_not_predict_itself() {
        let (x, y) =
            (array![[-2.0], [-1.0], [0.0], [1.0], [2.0]], array![-2.0, -1.0, 5.0, 1.0, 2.0]);
        let components = Components::of(x.view()).unwrap();
        assert!((components.regression(y.view()).residuals(y.view())[2] - 5.0).abs() < 1e-9);
    }
}
