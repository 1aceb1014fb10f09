//! What a comparison finds besides scores: importance, rules and repeated records.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use super::{Condition, OverpredictionRule, overprediction_rules, permutation_importance};
use crate::feature::{column_owners, column_spans};
use crate::multiview::{Fold, Observed};
use crate::note::{Detail, Note, NoteKind};
use crate::split::Groups;
use crate::{Estimate, Feature, Result, Samples};

/// A prediction this far above the measured value counts as too high.
const EXCESS: f64 = 0.2;
/// More test rows in a fold would cost time and change no ranking.
const MOST_ROWS_SHUFFLED: usize = 500;
const MOST_FEATURES_NAMED: usize = 8;
/// Bounds the search for repeats where many records share a target.
const MOST_COMPARED: usize = 200;

const IMPORTANCE: NoteKind =
    NoteKind::info("importance", "feature importance for {learner}: {shares}");
const ONE_CONDITION: NoteKind = NoteKind::info(
    "overprediction",
    "{learner} overpredicts where {first} {first value}: {high} of {rows} rows are more than {excess} too high",
);
const TWO_CONDITIONS: NoteKind = NoteKind::info(
    "overprediction",
    "{learner} overpredicts where {first} {first value} and {second} {second value}: {high} of {rows} \
     rows are more than {excess} too high",
);
const NO_RULE: NoteKind =
    NoteKind::info("no-overprediction", "no plain rule marks where {learner} overpredicts");
const NO_REPEATS: NoteKind = NoteKind::info("no-repeats", "no record is repeated");
const REPEATS: NoteKind = NoteKind::caution(
    "repeated-records",
    "{count} of {records} records repeat another in the target and all features but at most one, such \
     as {first} and {second}",
);
const REPEATS_LEAK: NoteKind = NoteKind::warning(
    "repeats-leak",
    "{count} repeats stand at different sites, such as {first} and {second}, and so leak",
);

/// The features and targets of the tests that failed, and their positions.
fn failures(rows: &Observed, most: usize) -> (Array2<f64>, Array1<f64>, Vec<usize>) {
    let failed = (0..rows.y.len()).filter(|&row| !rows.y[row].is_lower_bound());
    let failed: Vec<usize> = failed.step_by(rows.y.len().div_ceil(most)).collect();
    let y = failed.iter().map(|&row| rows.y[row].value()).collect();
    (rows.x.select(Axis(0), &failed), y, failed)
}

/// Each feature's share of the rise in error when it is shuffled, largest first.
pub(super) fn importance(folds: &[Fold], seed: u64) -> Result<Vec<(String, f64)>> {
    let of_fold = |fold: &Fold| {
        let (x, y, _) = failures(&fold.test, MOST_ROWS_SHUFFLED);
        let Ok(test) = Samples::new(x.view(), y.view()) else { return Ok(Vec::new()) };
        permutation_importance(&fold.ensemble, test, &column_spans(&fold.features), seed)
    };
    let mut rises: BTreeMap<&str, f64> = BTreeMap::new();
    for (fold, of_fold) in
        folds.iter().zip(folds.par_iter().map(of_fold).collect::<Result<Vec<_>>>()?)
    {
        for (feature, rise) in fold.features.iter().zip(of_fold) {
            *rises.entry(&feature.heading).or_default() += rise * fold.test.y.len() as f64;
        }
    }
    // Less than this is the rounding of sums.
    rises.retain(|_, rise| rise.abs() > 1e-12);
    let total = rises.values().map(|rise| rise.max(0.0)).sum::<f64>().max(f64::MIN_POSITIVE);
    let mut shares: Vec<_> =
        rises.into_iter().map(|(name, rise)| (name.into(), rise.max(0.0) / total)).collect();
    shares.sort_by(|a: &(String, f64), b| b.1.total_cmp(&a.1));
    Ok(shares)
}

pub(super) fn leading(learner: &str, importance: &[(String, f64)]) -> Option<Note> {
    let leading = importance.iter().take(MOST_FEATURES_NAMED).filter(|(_, share)| *share >= 0.005);
    let shares: Vec<String> =
        leading.map(|(name, share)| format!("{name} {:.0}%", 100.0 * share)).collect();
    (!shares.is_empty())
        .then(|| IMPORTANCE.note().with("learner", learner).with("shares", shares.join(", ")))
}

pub(super) fn overprediction(
    learner: &str,
    rows: &Observed,
    features: &[Feature],
    estimates: &[Estimate],
) -> Result<Vec<Note>> {
    let (x, y, failed) = failures(rows, usize::MAX);
    let predicted: Array1<f64> = failed.iter().map(|&row| estimates[row].value).collect();
    let rules = overprediction_rules(Samples::new(x.view(), y.view())?, predicted.view(), EXCESS)?;
    let owners = column_owners(features);
    let worded = |&Condition { feature, above, threshold }: &Condition| match owners[feature] {
        (feature, Some(word)) => (
            format!("{} is{}", feature.name, if above { "" } else { " not" }),
            format!("\"{word}\"").into(),
        ),
        (feature, None) => (
            format!("{} {}", feature.name, if above { ">" } else { "≤" }),
            feature.detail(threshold),
        ),
    };
    let note = |rule: &OverpredictionRule| {
        let mut note =
            if rule.conditions.len() > 1 { TWO_CONDITIONS.note() } else { ONE_CONDITION.note() };
        let slots = [("first", "first value"), ("second", "second value")];
        for ((words, value), condition) in slots.into_iter().zip(rule.conditions.iter().map(worded))
        {
            note = note.with(words, condition.0).with(value, condition.1);
        }
        note.with("high", rule.overpredicted)
            .with("rows", rule.rows)
            .with("excess", Detail::Share(EXCESS))
    };
    let notes = rules.iter().map(note).chain(rules.is_empty().then(|| NO_RULE.note()));
    Ok(notes.map(|note| note.with("learner", learner)).collect())
}

/// Records that equal an earlier one in the target, and in all features or all but one: the same
/// test entered again, perhaps with another reading of the soil.
pub(super) fn repeats(rows: &Observed, ids: &[String]) -> Vec<Note> {
    let targets = Groups::by_site(rows.y.iter().map(|it| it.value().to_bits()));
    let (mut distinct, mut pairs) = (vec![Vec::<usize>::new(); targets.count()], Vec::new());
    let allowed = usize::from(rows.x.ncols() > 2);
    for (record, &target) in targets.labels().iter().enumerate() {
        let is_twin = |other: &&usize| {
            rows.x.row(**other).iter().zip(rows.x.row(record)).filter(|(a, b)| a != b).count()
                <= allowed
        };
        match distinct[target].iter().rev().take(MOST_COMPARED).find(is_twin) {
            Some(&earlier) => pairs.push((earlier, record)),
            None => distinct[target].push(record),
        }
    }
    let note = |kind: NoteKind, pairs: &[(usize, usize)]| {
        let &(first, second) = pairs.first()?;
        Some(
            kind.note()
                .with("count", pairs.len())
                .with("first", &ids[first])
                .with("second", &ids[second]),
        )
    };
    let all =
        note(REPEATS, &pairs).map_or(NO_REPEATS.note(), |note| note.with("records", ids.len()));
    pairs.retain(|&(a, b)| rows.are_sites && rows.groups.labels()[a] != rows.groups.labels()[b]);
    [all].into_iter().chain(note(REPEATS_LEAK, &pairs)).collect()
}
