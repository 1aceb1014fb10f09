//! Which rows train and which test, in each of the paper's experiments.

use rand::seq::SliceRandom;

use crate::random::generator;

/// The tests that the paper's splits add up to.
pub(super) const SAND_TESTS: usize = 56;

/// Positions of tests, from zero.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Group {
    /// For the learners, or a multi-view model's members.
    pub(super) train: Vec<usize>,
    /// For the ridge; empty where there is no multi-view model.
    pub(super) ridge: Vec<usize>,
    pub(super) test: Vec<usize>,
}

impl Group {
    /// Whether the two differ only in their test rows, and so share their models.
    pub(super) fn trains_like(&self, other: &Self) -> bool {
        (&self.train, &self.ridge) == (&other.train, &other.ridge)
    }
}

/// Rows for the members and for the ridge, out of 56; the rest are for testing.
pub(super) type Sizes = (usize, usize);

pub(super) const TABLE_1: Sizes = (39, 0);
pub(super) const TABLE_4: Sizes = (26, 13);
pub(super) const TABLE_6: [Sizes; 3] = [(12, 6), (6, 12), (12, 12)];

/// A random split, with `sizes` scaled to `count` tests. One `repeat` has one order of the tests,
/// so Table 4 divides Table 1's training rows and keeps its test rows.
pub(super) fn random_group(count: usize, sizes: Sizes, seed: u64, repeat: u64) -> Group {
    let mut order: Vec<usize> = (0..count).collect();
    order.shuffle(&mut generator(seed, repeat));
    let scaled = |rows: usize| (rows * count + SAND_TESTS / 2) / SAND_TESTS;
    let test = order.split_off(scaled(sizes.0 + sizes.1));
    // The smaller part is the one rounded, so that it keeps its two rows.
    let first = if sizes.0 < sizes.1 { scaled(sizes.0) } else { order.len() - scaled(sizes.1) };
    let ridge = order.split_off(first);
    Group { train: order, ridge, test }
}

/// Table 2, for the four samples from `first` on: each three, then each two, train.
pub(super) fn table_2(first: usize) -> Vec<Group> {
    let samples = [0, 1, 2, 3].map(|sample| first + sample);
    let threes = samples.into_iter().rev().map(|left_out| without(&samples, &[left_out]));
    threes.chain(pairs(&samples)).flat_map(|train| each_alone(&train, &[], &samples)).collect()
}

const ALL: [usize; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

/// Table 10: four samples train, and each of the others is a group.
pub(super) fn table_10() -> Vec<Group> {
    let trains =
        [[1, 2, 3, 4], [5, 6, 7, 8], [1, 3, 5, 7], [2, 4, 6, 8], [1, 2, 5, 6], [3, 4, 7, 8]];
    trains.iter().flat_map(|train| each_alone(&train.map(|n| n - 1), &[], &ALL)).collect()
}

/// Table 12: four samples train the members, and each two of the others the ridge.
pub(super) fn table_12() -> Vec<Group> {
    let mut groups = Vec::new();
    for train in [[5, 6, 7, 8], [2, 4, 6, 8]].map(|train| train.map(|n| n - 1)) {
        groups.extend(
            pairs(&without(&ALL, &train)).flat_map(|ridge| each_alone(&train, &ridge, &ALL)),
        );
    }
    groups
}

fn without(samples: &[usize], taken: &[usize]) -> Vec<usize> {
    samples.iter().copied().filter(|sample| !taken.contains(sample)).collect()
}

fn pairs(samples: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let after =
        move |at: usize| samples[at + 1..].iter().map(move |&second| vec![samples[at], second]);
    (0..samples.len()).flat_map(after)
}

/// One group for each of `samples` that does not train.
fn each_alone(train: &[usize], ridge: &[usize], samples: &[usize]) -> Vec<Group> {
    let group = |test| Group { train: train.to_vec(), ridge: ridge.to_vec(), test: vec![test] };
    without(samples, &[train, ridge].concat()).into_iter().map(group).collect()
}
