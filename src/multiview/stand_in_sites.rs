//! Groups that stand in for sites where the records name none.
//!
//! A record that is repeated, or nearly so, would otherwise be predicted from its own twin, and
//! the errors would look too small. So would records that share a soil value and its error.

use ndarray::{Array1, Array2, ArrayView1};

use crate::learn::leave_one_out::Components;
use crate::model::log_transform::standardised;
use crate::split::Groups;
use crate::{Result, Samples};

/// Two values within this many standard deviations are near.
const NEAR: f64 = 0.1;
/// Nearness is tightened until at most this share of rows would find a twin by chance.
const CHANCE_OF_A_TWIN: f64 = 0.05;
/// Twins are chained into groups of at most this size.
const MOST_TWINS: usize = 12;
/// Each row is compared with this many neighbours in an order that keeps twins close.
const NEIGHBOURS: usize = 50;
/// A column can mark sites if it has this many values, and if their shared errors are this many
/// standard errors beyond chance.
const FEWEST_VALUES: usize = 8;
const CONVINCING: f64 = 3.5;

/// At least two groups, if there are two rows.
pub(super) fn stand_in_sites(samples: Samples<'_>) -> Result<Groups> {
    let z = standardised(samples.x());
    let by_value =
        |column: ArrayView1<'_, f64>| Groups::by_site(column.iter().map(|it| it.to_bits()));
    let columns: Vec<Groups> = z.columns().into_iter().map(by_value).collect();
    let mut sets = DisjointSets::new(samples.rows());
    sets.join_within(&Groups::of(samples));
    join_twins(&mut sets, &z, samples.y(), &columns);
    let twins = sets.groups();
    if let Some(column) = column_that_shares_errors(&z, samples.y(), &columns)? {
        sets.join_within(column);
    }
    let is_usable = |groups: &Groups| groups.sizes().iter().all(|&size| 2 * size <= samples.rows());
    Ok([sets.groups(), twins].into_iter().find(is_usable).unwrap_or_else(|| Groups::of(samples)))
}

/// Joins rows that are near in every feature, or have the same target and differ in only one.
fn join_twins(
    sets: &mut DisjointSets,
    z: &Array2<f64>,
    y: ArrayView1<'_, f64>,
    columns: &[Groups],
) {
    let is_flag: Vec<bool> = columns.iter().map(|values| values.count() <= 2).collect();
    let quantities = is_flag.iter().filter(|&&is_flag| !is_flag).count();
    // Two standard normal values lie within `t` of each other with a chance of t/sqrt(pi).
    let by_chance = (CHANCE_OF_A_TWIN / z.nrows() as f64).powf(1.0 / quantities.max(1) as f64);
    let tight = NEAR.min(by_chance * std::f64::consts::PI.sqrt());
    // Another category changes two flags, so a quantity counts as two.
    let differ_by_at_most = |a: usize, b: usize, tolerance: f64, allowed: usize| {
        let differing = (0..z.ncols()).filter(|&at| (z[[a, at]] - z[[b, at]]).abs() > tolerance);
        differing.take(allowed + 1).map(|at| if is_flag[at] { 1 } else { 2 }).sum::<usize>()
            <= allowed
    };
    let sums: Array1<f64> = z.sum_axis(ndarray::Axis(1));
    for key in [y.view(), sums.view()] {
        let mut order: Vec<usize> = (0..z.nrows()).collect();
        order.sort_by(|&a, &b| key[a].total_cmp(&key[b]));
        for (position, &a) in order.iter().enumerate() {
            for &b in order[position + 1..].iter().take(NEIGHBOURS) {
                let is_repeat = quantities > 2 && y[a] == y[b] && differ_by_at_most(a, b, NEAR, 4);
                if is_repeat || differ_by_at_most(a, b, tight, 0) {
                    sets.join(a, b, MOST_TWINS);
                }
            }
        }
    }
}

/// The column whose equal values most clearly go with equal errors, by analysis of variance.
fn column_that_shares_errors<'a>(
    z: &Array2<f64>,
    y: ArrayView1<'_, f64>,
    columns: &'a [Groups],
) -> Result<Option<&'a Groups>> {
    let rows = z.nrows();
    let has_ties = |values: &&Groups| (FEWEST_VALUES..=rows * 3 / 4).contains(&values.count());
    let candidates: Vec<&Groups> = columns.iter().filter(has_ties).collect();
    if candidates.is_empty() {
        return Ok(None);
    }
    let y = if y.iter().all(|&value| value > 0.0) { y.ln() } else { y.to_owned() };
    let errors = Components::of(z.view())?.regression(y.view()).residuals(y.view());
    let (total, errors) = (errors.var(0.0) * rows as f64, errors.to_vec());
    let evidence = |values: &'a Groups| {
        let ((within, freedom), between) =
            (values.squares_within(&errors), values.count() as f64 - 1.0);
        let ratio = (total - within) / between / (within / freedom);
        (ratio.ln() / (2.0 / between + 2.0 / freedom).sqrt(), values)
    };
    let convincing = candidates.into_iter().map(evidence).filter(|(score, _)| *score > CONVINCING);
    Ok(convincing.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, values)| values))
}

/// Rows that have been joined.
struct DisjointSets {
    parents: Vec<usize>,
    sizes: Vec<usize>,
}

impl DisjointSets {
    fn new(rows: usize) -> Self {
        Self { parents: (0..rows).collect(), sizes: vec![1; rows] }
    }

    fn root(&self, mut row: usize) -> usize {
        while self.parents[row] != row {
            row = self.parents[row];
        }
        row
    }

    /// Joins two rows' sets, unless that would make one of more than `most` rows.
    fn join(&mut self, a: usize, b: usize, most: usize) {
        let mut roots = [self.root(a), self.root(b)];
        roots.sort_by_key(|&root| self.sizes[root]);
        let [small, large] = roots;
        if small != large && self.sizes[small] + self.sizes[large] <= most {
            self.parents[small] = large;
            self.sizes[large] += self.sizes[small];
        }
    }

    fn join_within(&mut self, groups: &Groups) {
        let mut first = vec![None; groups.count()];
        for (row, &group) in groups.labels().iter().enumerate() {
            self.join(*first[group].get_or_insert(row), row, usize::MAX);
        }
    }

    fn groups(&self) -> Groups {
        Groups::by_site((0..self.parents.len()).map(|row| self.root(row)))
    }
}
