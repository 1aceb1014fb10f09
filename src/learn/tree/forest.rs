//! Random forests and extremely randomised trees.

use rand::Rng;
use rayon::prelude::*;

use super::bins::Binned;
use super::grow::{Grower, Growth};
use super::model::TreeSum;
use crate::error::require_at_most;
use crate::learn::scale::Scale;
use crate::random::generator;
use crate::{Result, Samples};

/// The mean of many deep regression trees.
///
/// The defaults are scikit-learn's: 100 trees on bootstrap samples, grown in full from all features.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Forest {
    trees: usize,
    growth: Growth,
    seed: u64,
}

impl Default for Forest {
    fn default() -> Self {
        let growth = Growth {
            max_depth: Growth::DEEPEST,
            min_leaf: 1,
            feature_share: 1.0,
            l2: 0.0,
            random_cuts: false,
        };
        Self { trees: 100, growth, seed: 0 }
    }
}

impl Forest {
    /// A random forest.
    pub fn new() -> Self {
        Self::default()
    }

    /// Extremely randomised trees: each sees every row, and takes the best of one random cut for
    /// each feature. Their mean is smoother than a random forest's.
    pub fn extremely_randomised() -> Self {
        let mut forest = Self::new();
        forest.growth.random_cuts = true;
        forest
    }

    /// The number of trees.
    pub fn trees(self, trees: usize) -> Self {
        Self { trees, ..self }
    }

    /// The fewest rows in a leaf.
    pub fn min_leaf(self, min_leaf: usize) -> Self {
        Self { growth: Growth { min_leaf, ..self.growth }, ..self }
    }

    /// The share of the features that each split may choose from.
    pub fn feature_share(self, feature_share: f64) -> Self {
        Self { growth: Growth { feature_share, ..self.growth }, ..self }
    }

    /// The seed of all random draws.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(in crate::learn) fn require_room_for(&self, rows: usize) -> Result<()> {
        // Past this, the trees would outgrow the largest model file.
        const MOST_LEAVES: usize = 3_000_000;
        let most_rows =
            (MOST_LEAVES / self.trees.max(1)).saturating_mul(self.growth.min_leaf.max(1));
        require_at_most("rows for a forest of this many trees", rows, most_rows)
    }

    pub(in crate::learn) fn train(&self, samples: Samples<'_>) -> Result<TreeSum> {
        self.growth.validate(self.trees)?;
        let data = Binned::new(samples.x());
        let base = Scale::of(samples.y()).centre;
        let targets: Vec<f64> = samples.y().iter().map(|target| target - base).collect();
        let count = targets.len() as u32;
        let grow = |grower: &mut Grower<'_>, tree: usize| {
            let mut random = generator(self.seed, tree as u64);
            let mut rows: Vec<u32> = (0..count).collect();
            if !self.growth.random_cuts {
                rows.fill_with(|| random.gen_range(0..count));
            }
            grower.grow(&targets, &mut rows, &mut random)
        };
        let grower = || Grower::new(&data, self.growth);
        let trees = (0..self.trees).into_par_iter().map_init(grower, grow).collect();
        Ok(TreeSum { base, weight: 1.0 / self.trees as f64, trees })
    }
}
