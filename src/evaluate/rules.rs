//! Plain rules for where a model predicts too much.

use linfa::DatasetBase;
use linfa::traits::Fit;
use linfa_trees::{DecisionTree, TreeNode};
use ndarray::{Array1, ArrayView1};

use crate::learn::scale::Scaler;
use crate::samples::require_one_each;
use crate::{Error, Result, Samples};

const DEPTH: usize = 2;

/// One side of a threshold on one feature.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Condition {
    /// The feature's column.
    pub feature: usize,
    /// Whether the feature is above the threshold, rather than at or below it.
    pub above: bool,
    /// In the feature's unit.
    pub threshold: f64,
}

/// A region in which overprediction is common.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct OverpredictionRule {
    /// All of these hold in the region.
    pub conditions: Vec<Condition>,
    /// The rows in the region.
    pub rows: usize,
    /// Those of them that are overpredicted.
    pub overpredicted: usize,
}

/// Up to four regions where predictions exceed the measured value by more than `excess` (0.2 for
/// a fifth) at least half again as often as overall, worst first.
///
/// The rules describe these rows; they are leads to look into, not tested findings.
///
/// # Errors
/// Unless there is one prediction for each row.
pub fn overprediction_rules(
    samples: Samples<'_>,
    predicted: ArrayView1<'_, f64>,
    excess: f64,
) -> Result<Vec<OverpredictionRule>> {
    require_one_each("predictions", predicted.len(), samples.rows())?;
    let too_high =
        |(predicted, measured): (&f64, &f64)| predicted - measured > excess * measured.abs();
    let over: Array1<bool> = predicted.iter().zip(samples.y()).map(too_high).collect();
    // linfa-trees takes values within 1e-5 as equal, whatever their unit.
    let scaler = Scaler::of(samples.x());
    let scaled = scaler.apply(samples.x());
    // It also labels a tied leaf in hash order, and then merges siblings with equal labels. This
    // weight leaves a tie only at 1024 to 1025 rows, and its sums are exact.
    let weights = over.mapv(|over| if over { 2.0 + 1.0 / 512.0 } else { 1.0 });
    let fewest = 8.max(samples.rows() / 20);
    let tree = DecisionTree::params()
        .max_depth(Some(DEPTH))
        .min_weight_leaf(2.0 * fewest as f32)
        .fit(&DatasetBase::new(scaled.view(), over.view()).with_weights(weights))
        .map_err(|cause: linfa::Error| Error::Numerical(cause.to_string()))?;

    let mut regions = Vec::new();
    collect_leaves(tree.root_node(), &scaler, Vec::new(), &mut regions);
    let count = |conditions: Vec<Condition>| {
        let holds = |row: usize, one: &Condition| {
            (samples.x()[[row, one.feature]] > one.threshold) == one.above
        };
        let inside =
            (0..samples.rows()).filter(|&row| conditions.iter().all(|one| holds(row, one)));
        let (rows, overpredicted) =
            inside.fold((0, 0), |(all, bad), row| (all + 1, bad + usize::from(over[row])));
        OverpredictionRule { conditions, rows, overpredicted }
    };
    let share = |rule: &OverpredictionRule| rule.overpredicted as f64 / rule.rows as f64;
    let overall = share(&count(Vec::new()));
    let stands_out = |rule: &OverpredictionRule| {
        rule.rows >= fewest && overall > 0.0 && share(rule) >= 1.5 * overall
    };
    let mut rules: Vec<OverpredictionRule> =
        regions.into_iter().map(count).filter(stands_out).collect();
    rules.sort_by(|a, b| share(b).total_cmp(&share(a)));
    Ok(rules)
}

fn collect_leaves(
    node: &TreeNode<f64, bool>,
    scaler: &Scaler,
    path: Vec<Condition>,
    regions: &mut Vec<Vec<Condition>>,
) {
    if node.is_leaf() {
        return regions.push(path);
    }
    let (feature, threshold, _) = node.split();
    for (child, above) in node.children().into_iter().zip([false, true]) {
        let mut path = path.clone();
        path.retain(|earlier| (earlier.feature, earlier.above) != (feature, above));
        path.push(Condition { feature, above, threshold: scaler.0[feature].undo(threshold) });
        if let Some(child) = child {
            collect_leaves(child, scaler, path, regions);
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::*;

    #[test]
    fn finds_the_planted_region_in_any_unit() {
        let x =
            Array2::from_shape_fn((100, 2), |(row, column)| [row % 7, row][column] as f64 * 1e-7);
        let y = Array1::ones(100);
        let predicted = Array1::from_shape_fn(100, |row| if row >= 75 { 2.0 } else { 1.0 });
        let samples = Samples::new(x.view(), y.view()).unwrap();
        let rules = overprediction_rules(samples, predicted.view(), 0.2).unwrap();
        assert_eq!((rules.len(), rules[0].rows, rules[0].overpredicted), (1, 25, 25));
        let Condition { feature, above, threshold } = rules[0].conditions[0];
        assert!(feature == 1 && above && (threshold - 74.5e-7).abs() < 1e-12);
        assert!(overprediction_rules(samples, y.view(), 0.2).unwrap().is_empty());
    }

    /// Repeated columns and balanced leaves are where linfa-trees' ties arise.
    #[test]
    fn every_run_gives_the_same_rules() {
        let x = Array2::from_shape_fn((96, 4), |(row, column)| {
            (row / [12, 12, 24, 1][column] % 4) as f64
        });
        let y = Array1::ones(96);
        let predicted =
            Array1::from_shape_fn(96, |row| 1.0 + f64::from(row % [2, 3, 12, 12][row / 24] == 0));
        let samples = Samples::new(x.view(), y.view()).unwrap();
        let rules = || overprediction_rules(samples, predicted.view(), 0.2).unwrap();
        assert!(!rules().is_empty());
        assert!((0..50).all(|_| rules() == rules()));
    }
}
