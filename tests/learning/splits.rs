//! Splits and metrics.

use geocapacity::evaluate::{Metrics, coverage, cross_validate};
use geocapacity::learn::Linear;
use geocapacity::ndarray::array;
use geocapacity::split::{Groups, Split};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn splits_keep_sites_whole_and_lose_no_row(
        sites in prop::collection::vec(0..12u8, 2..60), folds in 2..8usize, share in 0.0..=1.0, seed: u64,
    ) {
        let groups = Groups::by_site(&sites);
        prop_assume!(groups.count() > 1);
        let mut splits = groups.folds(folds, seed).unwrap();
        let mut tested: Vec<usize> = splits.iter().flat_map(|split| split.test.clone()).collect();
        tested.sort_unstable();
        prop_assert!(tested.into_iter().eq(0..sites.len()));
        splits.push(groups.holdout(share, seed).unwrap());
        for split in splits {
            prop_assert!(!split.train.is_empty() && !split.test.is_empty());
            prop_assert_eq!(split.train.len() + split.test.len(), sites.len());
            prop_assert!(split.test.iter().all(|&a| split.train.iter().all(|&b| sites[a] != sites[b])));
        }
    }
}

#[test]
fn a_random_holdout_has_the_papers_size_and_follows_its_seed() {
    let holdout = |seed| Groups::single_rows(546).holdout(0.3, seed).unwrap();
    assert_eq!(holdout(1).test.len(), 164);
    assert!(holdout(1) == holdout(1) && holdout(1) != holdout(2));
}

/// By hand: the ratios are 0.4, 1 and 2.5, the errors -6, 0 and 45, and the variance 200/3.
#[test]
fn metrics_of_three_rows() {
    let metrics =
        Metrics::new(array![10.0, 20.0, 30.0].view(), array![4.0, 20.0, 75.0].view()).unwrap();
    let ratios = metrics.ratios.unwrap();
    let found = array![
        metrics.rmse,
        metrics.r2.unwrap(),
        ratios.mape,
        ratios.mean,
        ratios.deviation,
        ratios.log_rmse
    ];
    let expected = array![
        687f64.sqrt(),
        -9.305,
        0.7,
        1.3,
        1.17f64.sqrt(),
        2.5f64.ln() * (2.0f64 / 3.0).sqrt()
    ];
    assert!((found - expected).abs().sum() < 1e-12);
    assert_eq!(ratios.poor, 2);
    let flat = Metrics::new(array![0.0, 0.0].view(), array![1.0, 1.0].view()).unwrap();
    assert!(flat.r2.is_none() && flat.ratios.is_none());
}

#[test]
fn a_row_on_both_sides_and_unequal_lengths_are_refused() {
    assert!(Split::new(vec![0, 1], vec![1]).is_err() && Split::new(vec![], vec![1]).is_err());
    let data = crate::Simulated::new(6, 1, 2, 0);
    let mut splits = Groups::single_rows(6).folds(2, 0).unwrap();
    let estimates = cross_validate(&Linear::new(), data.samples(), &splits, 0.9).unwrap();
    assert!(coverage(data.y.view(), &estimates[1..]).is_err());
    splits[0].train = (0..6).collect();
    assert!(cross_validate(&Linear::new(), data.samples(), &splits, 0.9).is_err());
}
