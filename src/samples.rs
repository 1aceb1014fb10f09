//! Training data, validated once.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};

use crate::{Error, Result};

/// Past this size a value's square, summed over many rows, could overflow.
const LARGEST_VALUE: f64 = 1e100;

/// Borrowed training rows: finite, not empty, and with one target for each row.
#[derive(Debug, Clone, Copy)]
pub struct Samples<'a> {
    x: ArrayView2<'a, f64>,
    y: ArrayView1<'a, f64>,
    sites: Option<&'a [usize]>,
}

impl<'a> Samples<'a> {
    /// Features `x`, one row a sample, and their targets `y`.
    ///
    /// # Errors
    /// If `x` is empty, the lengths differ, or a value is not finite.
    pub fn new<'x: 'a, 'y: 'a>(x: ArrayView2<'x, f64>, y: ArrayView1<'y, f64>) -> Result<Self> {
        if x.is_empty() {
            return Err(Error::invalid("features", "need at least one row and one column"));
        }
        require_one_each("target", y.len(), x.nrows())?;
        require_finite("features", x)?;
        require_finite("target", y.insert_axis(Axis(1)))?;
        Ok(Self { x: x.reborrow(), y: y.reborrow(), sites: None })
    }

    /// Labels each row with its site. Every split keeps the rows of one site together.
    ///
    /// # Errors
    /// Unless there is one label for each row.
    pub fn with_sites(self, sites: &'a [usize]) -> Result<Self> {
        require_one_each("site", sites.len(), self.rows())?;
        Ok(Self { sites: Some(sites), ..self })
    }

    /// The features.
    pub fn x(&self) -> ArrayView2<'a, f64> {
        self.x
    }

    /// The targets.
    pub fn y(&self) -> ArrayView1<'a, f64> {
        self.y
    }

    /// The site of each row, if known.
    pub fn sites(&self) -> Option<&'a [usize]> {
        self.sites
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.x.nrows()
    }

    /// The number of features.
    pub fn width(&self) -> usize {
        self.x.ncols()
    }

    /// A copy of some rows; `rows` must not be empty.
    pub(crate) fn select(&self, rows: &[usize]) -> Subset {
        Subset {
            x: self.x.select(Axis(0), rows),
            y: self.y.select(Axis(0), rows),
            sites: self.sites.map(|sites| rows.iter().map(|&row| sites[row]).collect()),
        }
    }
}

/// Rows copied out of validated samples.
#[derive(Debug, Clone)]
pub(crate) struct Subset {
    x: Array2<f64>,
    y: Array1<f64>,
    sites: Option<Vec<usize>>,
}

impl Subset {
    pub(crate) fn samples(&self) -> Samples<'_> {
        Samples { x: self.x.view(), y: self.y.view(), sites: self.sites.as_deref() }
    }
}

pub(crate) fn require_one_each(field: &str, found: usize, rows: usize) -> Result<()> {
    if found == rows {
        return Ok(());
    }
    Err(Error::invalid(field, format!("{found} values were given for {rows} rows")))
}

fn require_finite(field: &str, values: ArrayView2<'_, f64>) -> Result<()> {
    let usable = |value: f64| value.abs() <= LARGEST_VALUE;
    if values.fold(true, |all, &value| all & usable(value)) {
        return Ok(());
    }
    values.indexed_iter().filter(|(_, value)| !usable(**value)).try_for_each(
        |((row, column), value)| {
            let cause = format!("{value:e} in column {} is not a usable number", column + 1);
            Err(Error::invalid(field, cause).at_item(row))
        },
    )
}

/// The check that every model makes before it predicts.
pub(crate) fn require_features(x: ArrayView2<'_, f64>, width: usize) -> Result<()> {
    if x.ncols() != width {
        return Err(Error::Width { expected: width, found: x.ncols() });
    }
    require_finite("features", x)
}

/// The check that every model makes after it predicts.
pub(crate) fn require_finite_predictions(predictions: Array1<f64>) -> Result<Array1<f64>> {
    match predictions.iter().position(|value| !value.is_finite()) {
        None => Ok(predictions),
        Some(row) => {
            let cause = "the case lies too far outside the training data to give a number";
            Err(Error::Numerical(cause.into()).at_item(row))
        }
    }
}
