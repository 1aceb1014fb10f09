//! Records that are almost surely slips, and would steer a fit.
//!
//! The limits are wide, since real load tests scatter much: they catch a lost decimal mark or a
//! wrong unit, and leave a merely poor pile in.

use ndarray::{Array1, ArrayView1, ArrayView2, Axis};

use super::observed::values;
use crate::feature::column_owners;
use crate::learn::leave_one_out::Components;
use crate::learn::scale::median;
use crate::model::log_transform::standardised;
use crate::model::{Observation, pick};
use crate::note::{Detail, Note, NoteKind};
use crate::{Feature, Result};

/// With fewer records, none can be called odd.
const FEWEST_ROWS: usize = 8;
/// Odd records are few: at most one in this many.
const ONE_IN: usize = 10;
/// A slip lies this many robust standard deviations out, and differs by this factor.
const FAR: f64 = 5.0;
const LEAST_FACTOR: f64 = 4.0;
/// Without logarithms there is no factor to go by, so it must lie further out.
const FAR_IN_PLAIN_VALUES: f64 = 12.0;
/// A feature this many times its neighbour is a slip even if the target is extreme too.
const ABSURD_FACTOR: f64 = 30.0;
/// A target is clearly beyond the others past this share of the nearest.
const CLEARLY: f64 = 0.3;
/// The median size of a standard normal value.
const MEDIAN_SIZE: f64 = 0.6745;

const NOT_POSITIVE: NoteKind = NoteKind::warning(
    "target-not-positive",
    "{target} is {value}, which is not above zero, so the record was left out",
);
const ODD_FEATURE: NoteKind = NoteKind::warning(
    "feature-outlier",
    "{feature} is {value}, where the nearest of the others is {nearest}; the record was left out, so check it",
);
const ODD_TARGET: NoteKind = NoteKind::warning(
    "target-outlier",
    "{target} is {value}, where the other records point to about {expected}; the record was left out, so check it",
);

/// What the search for odd records looks at.
pub(super) struct Screen<'a> {
    pub(super) x: ArrayView2<'a, f64>,
    pub(super) y: &'a [Observation],
    pub(super) features: &'a [Feature],
    pub(super) target: &'a Feature,
    /// Whether the target cannot be zero or less, however many records say so.
    pub(super) is_capacity: bool,
}

impl Screen<'_> {
    /// The records to leave out, each with the reason.
    pub(super) fn outliers(&self) -> Result<Vec<(usize, Note)>> {
        let mut found = self.not_positive();
        let others = |found: &[(usize, Note)]| -> Vec<usize> {
            let mut is_kept = vec![true; self.y.len()];
            found.iter().for_each(|&(row, _)| is_kept[row] = false);
            (0..self.y.len()).filter(|&row| is_kept[row]).collect()
        };
        let rows = others(&found);
        if rows.len() < FEWEST_ROWS {
            return Ok(found);
        }
        let most = found.len() + rows.len().div_ceil(ONE_IN);
        for (column, (feature, word)) in column_owners(self.features).into_iter().enumerate() {
            let odd = word.is_none().then(|| self.odd_values(column, feature, &others(&found)));
            found.extend(odd.into_iter().flatten());
        }
        // One slip inflates the scatter that hides a lesser one.
        while found.len() < most {
            let odd = self.odd_targets(&others(&found))?;
            if odd.is_empty() {
                break;
            }
            found.extend(odd.into_iter().take(most - found.len()));
        }
        Ok(found)
    }

    fn about_target(&self, kind: &NoteKind, row: usize) -> Note {
        let value = self.target.detail(self.y[row].value());
        kind.note().with("target", &self.target.name).with("value", value)
    }

    /// A few such targets among positive ones are slips, and must not cost the rest their logarithms.
    fn not_positive(&self) -> Vec<(usize, Note)> {
        let rows: Vec<usize> =
            (0..self.y.len()).filter(|&row| self.y[row].value() <= 0.0).collect();
        let are_few =
            self.y.len() >= FEWEST_ROWS && rows.len() <= self.y.len().div_ceil(2 * ONE_IN);
        let rows = rows.into_iter().filter(|_| self.is_capacity || are_few);
        rows.map(|row| (row, self.about_target(&NOT_POSITIVE, row))).collect()
    }

    /// Values that a wide gap parts from the rest of their column, at either end.
    fn odd_values(&self, column: usize, feature: &Feature, rows: &[usize]) -> Vec<(usize, Note)> {
        let value = |row: usize| self.x[[row, column]];
        let mut order: Vec<usize> = rows.iter().copied().filter(|&row| value(row) != 0.0).collect();
        order.sort_by(|&a, &b| value(a).abs().total_cmp(&value(b).abs()));
        let size = |row: usize| value(row).abs().ln();
        let mut distinct: Vec<f64> = order.iter().map(|&row| size(row)).collect();
        distinct.dedup();
        let Some((centre, spread)) = centre_and_spread(&distinct).filter(|_| distinct.len() > 3)
        else {
            return Vec::new();
        };
        let mut found = Vec::new();
        // A small value is natural in a column that also has zero or both signs.
        let has_low_end = rows.iter().all(|&row| value(row) > 0.0);
        for from_the_top in [true, false].into_iter().filter(|&top| top || has_low_end) {
            let inward =
                |rank: usize| order[if from_the_top { order.len() - 1 - rank } else { rank }];
            let gap = |count: usize| (size(inward(count - 1)) - size(inward(count))).abs().exp();
            let is_parted = |&count: &usize| {
                gap(count) >= LEAST_FACTOR
                    && (size(inward(count - 1)) - centre).abs() > FAR * spread
            };
            let Some(count) = (1..=order.len().div_ceil(2 * ONE_IN)).rev().find(is_parted) else {
                continue;
            };
            let nearest = inward(count);
            // A truly large or small case has a target beyond those of the others as well.
            let targets = (count..order.len()).map(|rank| self.y[inward(rank)].value());
            let least = targets.clone().fold(f64::MAX, f64::min);
            let most = targets.fold(f64::MIN, f64::max);
            let usual = least - CLEARLY * least.abs()..=most + CLEARLY * most.abs();
            let is_slip = |&row: &usize| {
                (size(row) - size(nearest)).abs().exp() >= ABSURD_FACTOR
                    || usual.contains(&self.y[row].value())
            };
            found.extend((0..count).map(inward).filter(is_slip).map(|row| {
                let note = ODD_FEATURE.note().with("feature", &feature.name);
                let note = note.with("value", feature.detail(value(row)));
                (row, note.with("nearest", feature.detail(value(nearest))))
            }));
        }
        found
    }

    /// The targets that lie furthest from a regression on the other rows, worst first.
    fn odd_targets(&self, rows: &[usize]) -> Result<Vec<(usize, Note)>> {
        let measured = values(&pick(self.y, rows));
        let in_logs = measured.iter().all(|&value| value > 0.0);
        let y = if in_logs { measured.ln() } else { measured };
        let components = Components::of(standardised(self.x.select(Axis(0), rows).view()).view())?;
        let regression = components.regression(y.view());
        let residuals = regression.residuals(y.view());
        let scaled: Array1<f64> = &residuals * (1.0 - &regression.leverages).sqrt();
        let (centre, spread) = centre_and_spread(&scaled.to_vec()).unwrap_or_default();
        let distance = |at: usize| (scaled[at] - centre).abs();
        let is_far = |&at: &usize| match in_logs {
            true => distance(at) > FAR * spread && residuals[at].abs() > LEAST_FACTOR.ln(),
            false => distance(at) > FAR_IN_PLAIN_VALUES * spread && is_far_from_all(y.view(), at),
        };
        // A test may stop as early as it likes.
        let could_be_odd = |&at: &usize| residuals[at] > 0.0 || !self.y[rows[at]].is_lower_bound();
        let mut far: Vec<usize> = (0..rows.len()).filter(could_be_odd).filter(is_far).collect();
        far.sort_by(|&a, &b| distance(b).total_cmp(&distance(a)));
        // The worst drags its neighbours' predictions with it, so they wait for the next round.
        let worst = far.first().map_or(0.0, |&at| distance(at));
        let named = |at: usize| {
            let expected = y[at] - residuals[at];
            let expected: Detail =
                self.target.detail(if in_logs { expected.exp() } else { expected });
            (rows[at], self.about_target(&ODD_TARGET, rows[at]).with("expected", expected))
        };
        Ok(far.into_iter().take_while(|&at| distance(at) > 0.8 * worst).map(named).collect())
    }
}

fn is_far_from_all(values: ArrayView1<'_, f64>, at: usize) -> bool {
    centre_and_spread(&values.to_vec()).is_some_and(|(centre, spread)| {
        spread > 0.0 && (values[at] - centre).abs() > FAR_IN_PLAIN_VALUES * spread
    })
}

/// The median, and the standard deviation that the median distance from it implies.
fn centre_and_spread(values: &[f64]) -> Option<(f64, f64)> {
    let centre = median(values.iter().copied())?;
    Some((centre, median(values.iter().map(|value| (value - centre).abs()))? / MEDIAN_SIZE))
}
