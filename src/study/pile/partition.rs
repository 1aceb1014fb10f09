//! Which piles train, which test, and which stay unused at each training size.

use rand::seq::SliceRandom;

use crate::random::generator;

const TEST_SHARE: f64 = 0.3;

/// A training size, in thirds of the training part.
pub(super) const SIZES: [usize; 3] = [1, 2, FULL_SIZE];
pub(super) const FULL_SIZE: usize = 3;

/// The paper's split: by pile and at random, whatever the sites.
#[derive(Debug, Clone)]
pub(super) struct Partition {
    pub(super) test: Vec<usize>,
    /// Each size takes a prefix, so a larger size holds the smaller ones.
    training: Vec<usize>,
}

impl Partition {
    pub(super) fn new(piles: usize, seed: u64) -> Self {
        let mut test: Vec<usize> = (0..piles).collect();
        // The simulation draws on the first stream.
        test.shuffle(&mut generator(seed, 1));
        let training = test.split_off((TEST_SHARE * piles as f64).round() as usize);
        Self { test, training }
    }

    /// The training and the unused piles.
    pub(super) fn at_size(&self, thirds: usize) -> (&[usize], &[usize]) {
        self.training.split_at((self.training.len() * thirds + 1) / 3)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_papers_546_piles_split_as_it_reports() {
        let partition = Partition::new(546, 0);
        assert_eq!(partition.test.len(), 164);
        assert_eq!(SIZES.map(|thirds| partition.at_size(thirds).0.len()), [127, 255, 382]);
        let (training, unused) = partition.at_size(1);
        let mut all = [training, unused, &partition.test].concat();
        all.sort_unstable();
        assert!(all.into_iter().eq(0..546));
    }
}
