//! The paper's measures of a set of predictions.

use crate::evaluate::Metrics;
use crate::report::table::{Cell, Heading};

/// Measured and predicted capacities of some piles, in kN.
pub(super) struct Pairs(pub(super) Vec<(f64, f64)>);

impl Pairs {
    pub(super) fn headings() -> [Heading; 6] {
        let measure = |name| Heading::new(name).decimals(2);
        let [r2, mape, mean, deviation] = ["r2", "mape", "mean ratio", "sd ratio"].map(measure);
        [Heading::new("piles"), r2, mape, mean, deviation, Heading::new("poor")]
    }

    /// `None` without piles, or where a prediction overflowed.
    pub(super) fn metrics(&self) -> Option<Metrics> {
        let (measured, predicted): (Vec<f64>, Vec<f64>) = self.0.iter().copied().unzip();
        Metrics::new(measured.as_slice().into(), predicted.as_slice().into()).ok()
    }

    /// `label`, then R², MAPE, the mean and deviation of the ratio and the poor ones, as text.
    pub(super) fn in_brief(&self, label: &str) -> Vec<String> {
        let text = |cell: &Cell| match cell {
            Cell::Number(number) if number.abs() < 100.0 => format!("{number:.2}"),
            Cell::Number(number) => format!("{number:.0e}"),
            Cell::Count(count) => count.to_string(),
            _ => String::new(),
        };
        [label.to_owned()].into_iter().chain(self.cells()[1..].iter().map(text)).collect()
    }

    /// The values under [`headings`](Self::headings).
    pub(super) fn cells(&self) -> [Cell; 6] {
        let metrics = self.metrics();
        let ratios = metrics.and_then(|metrics| metrics.ratios);
        [
            self.0.len().into(),
            metrics.and_then(|metrics| metrics.r2).into(),
            ratios.map(|ratios| ratios.mape).into(),
            ratios.map(|ratios| ratios.mean).into(),
            ratios.map(|ratios| ratios.deviation).into(),
            ratios.map(|ratios| ratios.poor).into(),
        ]
    }
}
