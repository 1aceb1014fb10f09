//! Seeded splits of rows, at random or by site.
//!
//! ```
//! use geocapacity::split::Groups;
//!
//! let groups = Groups::by_site(["north", "north", "south", "east"]);
//! for split in groups.folds(3, 0)? {
//!     assert_eq!(split.test.contains(&0), split.test.contains(&1));
//! }
//! # Ok::<(), geocapacity::Error>(())
//! ```

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use rand::seq::SliceRandom;

use crate::error::require_within;
use crate::random::generator;
use crate::{Error, Result, Samples};

/// Row numbers on the two sides of a split, each in rising order and neither empty.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Split {
    /// Rows to fit on.
    pub train: Vec<usize>,
    /// Rows held out.
    pub test: Vec<usize>,
}

impl Split {
    /// A split of your own making.
    ///
    /// # Errors
    /// If a side is empty, or a row is given twice.
    pub fn new(mut train: Vec<usize>, mut test: Vec<usize>) -> Result<Self> {
        train.sort_unstable();
        test.sort_unstable();
        let split = Self { train, test };
        split.validate().map(|()| split)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        if self.train.is_empty() || self.test.is_empty() {
            return Err(Error::invalid("split", "needs rows on both sides"));
        }
        let mut seen = HashSet::new();
        match self.train.iter().chain(&self.test).find(|&&row| !seen.insert(row)) {
            Some(row) => Err(Error::invalid("split", format!("holds row {row} twice"))),
            None => Ok(()),
        }
    }
}

/// Rows in groups that no split separates.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Groups {
    labels: Vec<usize>,
    sizes: Vec<usize>,
}

impl Groups {
    /// Each of `rows` rows alone, which gives plain random splits.
    pub fn single_rows(rows: usize) -> Self {
        Self { labels: (0..rows).collect(), sizes: vec![1; rows] }
    }

    /// Rows with equal labels together.
    pub fn by_site<L: Hash + Eq>(labels: impl IntoIterator<Item = L>) -> Self {
        let (mut numbers, mut sizes) = (HashMap::new(), Vec::new());
        let number = |label| {
            let group = *numbers.entry(label).or_insert(sizes.len());
            sizes.resize(numbers.len(), 0);
            sizes[group] += 1;
            group
        };
        Self { labels: labels.into_iter().map(number).collect(), sizes }
    }

    /// By site where the samples have at least two sites. Otherwise rows with identical features
    /// go together, so that a repeated record cannot stand on both sides, unless all are identical.
    pub fn of(samples: Samples<'_>) -> Self {
        let can_split = |groups: &Self| groups.count() > 1;
        let repeats = || {
            let x = samples.x();
            Some(Self::by_site(x.rows().into_iter().map(|row| row.mapv(f64::to_bits))))
        };
        (samples.sites().map(Self::by_site).filter(can_split))
            .or_else(|| repeats().filter(can_split))
            .unwrap_or_else(|| Self::single_rows(samples.rows()))
    }

    /// The group of each row, numbered from zero in order of appearance, as
    /// [`Samples::with_sites`] takes them.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// The number of groups.
    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The number of rows in each group.
    pub(crate) fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The sum of the squares of `values` about the means of their groups, and its degrees of
    /// freedom.
    pub(crate) fn squares_within(&self, values: &[f64]) -> (f64, f64) {
        let mut means = vec![0.0; self.count()];
        for (value, &group) in values.iter().zip(&self.labels) {
            means[group] += value / self.sizes[group] as f64;
        }
        let squares =
            values.iter().zip(&self.labels).map(|(it, &group)| (it - means[group]).powi(2));
        (squares.sum(), (values.len() - self.count()) as f64)
    }

    /// The groups of some of the rows.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self::by_site(rows.iter().map(|&row| self.labels[row]))
    }

    /// Holds out whole groups that make up about `test_share` of the rows.
    ///
    /// # Errors
    /// If there is only one group, or the share is not from 0 to 1.
    pub fn holdout(&self, test_share: f64, seed: u64) -> Result<Split> {
        require_within("test share", test_share, 0.0..=1.0, "")?;
        let order = self.shuffled(seed)?;
        let wanted = (test_share * self.labels.len() as f64).round() as usize;
        let (mut held, mut taken, mut rows) = (vec![false; self.count()], 0, 0usize);
        for &group in &order {
            let nearer = (rows + self.sizes[group]).abs_diff(wanted) < rows.abs_diff(wanted);
            if nearer && taken + 1 < self.count() {
                held[group] = true;
                taken += 1;
                rows += self.sizes[group];
            }
        }
        if let Some(&smallest) = order.iter().min_by_key(|&&group| self.sizes[group]) {
            held[smallest] |= taken == 0;
        }
        Ok(self.split_off(|group| held[group]))
    }

    /// `folds` splits of near-equal size whose test rows cover every row once. With fewer groups
    /// than folds, each group is a fold.
    ///
    /// # Errors
    /// If there is only one group or fold.
    pub fn folds(&self, folds: usize, seed: u64) -> Result<Vec<Split>> {
        if folds < 2 {
            return Err(Error::invalid("folds", "must be at least 2"));
        }
        let mut order = self.shuffled(seed)?;
        let folds = folds.min(self.count());
        // A large group placed last would leave one fold with most of the rows.
        order.sort_by_key(|&group| Reverse(2 * folds * self.sizes[group] / self.labels.len()));
        let (mut loads, mut fold_of) = (vec![0; folds], vec![0; self.count()]);
        for group in order {
            fold_of[group] = (0..folds).min_by_key(|&fold| loads[fold]).unwrap_or(0);
            loads[fold_of[group]] += self.sizes[group];
        }
        Ok((0..folds).map(|fold| self.split_off(|group| fold_of[group] == fold)).collect())
    }

    fn shuffled(&self, seed: u64) -> Result<Vec<usize>> {
        if self.count() < 2 {
            return Err(Error::invalid("rows", "a split needs at least two rows or sites"));
        }
        let mut order: Vec<usize> = (0..self.count()).collect();
        order.shuffle(&mut generator(seed, 0));
        Ok(order)
    }

    fn split_off(&self, is_held: impl Fn(usize) -> bool) -> Split {
        let (test, train) = (0..self.labels.len()).partition(|&row| is_held(self.labels[row]));
        Split { train, test }
    }
}
