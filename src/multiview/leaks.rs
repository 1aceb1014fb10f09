//! Columns of a table that must not be learned from.

use std::collections::HashSet;

use crate::Feature;
use crate::learn::scale::median;
use crate::model::{Dataset, Entry, TableRow};
use crate::note::{Note, NoteKind};

const MOST_CATEGORIES: usize = 100;
/// With fewer values, a pattern could be chance.
const FEWEST_VALUES: usize = 8;
/// A copy keeps one ratio to the target, within rounding, in this share of the rows; or it ranks
/// them as the target does, to this rank correlation.
const ROUNDING: f64 = 0.01;
const SHARE_IN_PROPORTION: f64 = 0.6;
const SAME_RANKING: f64 = 0.998;

const EMPTY_COLUMN: NoteKind =
    NoteKind::caution("column-empty", "column \"{column}\" is no feature, as it is empty");
const LABELS: NoteKind = NoteKind::caution(
    "column-of-labels",
    "column \"{column}\" is no feature, as its words are too many to be categories",
);
const COPY: NoteKind = NoteKind::warning(
    "copy-of-target",
    "column \"{column}\" is no feature, as it repeats the target",
);
const REMARKS: NoteKind = NoteKind::caution(
    "column-of-remarks",
    "column \"{column}\" is no feature, as it holds remarks",
);
const COUNTER: NoteKind =
    NoteKind::warning("row-counter", "column \"{column}\" is no feature, as it counts the rows");
const NUMBERS_FILLED: NoteKind = NoteKind::caution(
    "numbers-filled",
    "column \"{column}\" is empty here; such cells ({empty} of {rows}) take the median of the training rows",
);
const WORDS_EMPTY: NoteKind = NoteKind::caution(
    "words-empty",
    "column \"{column}\" is empty here; such cells ({empty} of {rows}) form a category of their own",
);

/// A table's columns, sorted by whether they are fit to learn from.
pub(super) struct ColumnChoice {
    pub(super) features: Vec<Feature>,
    /// With those that leak the target, as searches were run before leaks were looked for.
    pub(super) with_leaks: Vec<Feature>,
    pub(super) notes: Vec<Note>,
}

pub(super) fn choose_columns(dataset: &Dataset<TableRow>, target: &Feature) -> ColumnChoice {
    let (rows, mut notes) = (dataset.cases(), Vec::new());
    let mut candidates = Vec::new();
    let about_file = |note: Note| dataset.file().into_iter().fold(note, Note::about);
    for (at, column) in rows.first().map_or(&[][..], TableRow::columns).iter().enumerate() {
        let entries: Vec<&Entry> = rows.iter().filter_map(|row| row.entries().get(at)).collect();
        let note = |kind: &NoteKind| kind.note().with("column", &column.heading);
        let is_empty = |entry: &Entry| match entry {
            Entry::Number(number) => number.is_none(),
            Entry::Word(word) => word.is_empty(),
        };
        let empty: Vec<usize> = (0..entries.len()).filter(|&row| is_empty(entries[row])).collect();
        if empty.len() == entries.len() {
            notes.push(about_file(note(&EMPTY_COLUMN)));
        } else if are_labels(&entries) {
            notes.push(about_file(note(&LABELS)));
        } else if column.name == target.name {
            notes.push(about_file(note(&COPY)));
        } else {
            notes.extend(empty.first().map(|&first| {
                let kind =
                    if let Entry::Word(_) = entries[first] { WORDS_EMPTY } else { NUMBERS_FILLED };
                note(&kind)
                    .with("empty", empty.len())
                    .with("rows", rows.len())
                    .about(dataset.describe(first))
            }));
            let leak = leak(column, &entries, dataset, target).map(|kind| about_file(note(&kind)));
            candidates.push((column.clone(), leak));
        }
    }
    let with_leaks: Vec<Feature> = candidates.iter().map(|(column, _)| column.clone()).collect();
    // With nothing else to learn from, an exact relation is what the table is about.
    if candidates.iter().all(|(_, leak)| leak.is_some()) {
        return ColumnChoice { features: with_leaks.clone(), with_leaks, notes };
    }
    notes.extend(candidates.iter().filter_map(|(_, leak)| leak.clone()));
    let features = candidates.into_iter().filter(|(_, leak)| leak.is_none());
    ColumnChoice { features: features.map(|(column, _)| column).collect(), with_leaks, notes }
}

fn are_labels(entries: &[&Entry]) -> bool {
    let word =
        |entry: &&Entry| if let Entry::Word(word) = entry { Some(word.clone()) } else { None };
    let distinct = entries.iter().filter_map(word).collect::<HashSet<_>>().len();
    distinct > MOST_CATEGORIES || (distinct == entries.len() && distinct > 5)
}

fn leak(
    column: &Feature,
    entries: &[&Entry],
    dataset: &Dataset<TableRow>,
    target: &Feature,
) -> Option<NoteKind> {
    let number = |entry: &Entry| if let Entry::Number(number) = entry { *number } else { None };
    let numbers: Vec<f64> = entries.iter().filter_map(|entry| number(entry)).collect();
    let failed = entries.iter().zip(dataset.observations()).filter(|(_, it)| !it.is_lower_bound());
    let pairs: Vec<_> =
        failed.filter_map(|(entry, it)| Some((number(entry)?, it.value()))).collect();
    let is_other_quantity =
        column.unit.zip(target.unit).is_some_and(|(a, b)| a.dimension() != b.dimension());
    // They are written after the test, and so may tell its result.
    if ["remark", "remarks", "comment", "comments", "note", "notes"].contains(&column.name.as_str())
    {
        return Some(REMARKS);
    }
    if column.unit.is_none() && counts_rows(&numbers) {
        return Some(COUNTER);
    }
    (!is_other_quantity && follows_target(&pairs)).then_some(COPY)
}

/// Whole numbers, all different and with few gaps, that run in order or start near one.
fn counts_rows(numbers: &[f64]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let [least, .., most] = sorted[..] else { return false };
    let are_distinct =
        sorted.is_sorted_by(|a, b| a < b) && sorted.iter().all(|it| it.fract() == 0.0);
    let in_order = numbers.is_sorted() || numbers.iter().rev().is_sorted();
    let shuffled = numbers.len() >= 2 * FEWEST_VALUES && least <= 0.1 * most + 1.0;
    numbers.len() >= FEWEST_VALUES
        && are_distinct
        && most - least < 2.0 * numbers.len() as f64
        && (in_order || shuffled)
}

fn follows_target(pairs: &[(f64, f64)]) -> bool {
    let distinct: HashSet<u64> = pairs.iter().map(|pair| pair.0.to_bits()).collect();
    if distinct.len() < FEWEST_VALUES {
        return false;
    }
    let (count, ratios) = (pairs.len() as f64, pairs.iter().map(|(value, target)| value / target));
    let usual = median(ratios.clone()).unwrap_or(0.0);
    let in_proportion = ratios.filter(|ratio| (ratio / usual - 1.0).abs() <= ROUNDING).count();
    let (own, target) = (ranks(pairs, |pair| pair.0), ranks(pairs, |pair| pair.1));
    let squares: f64 = own.iter().zip(target).map(|(a, b)| (a - b).powi(2)).sum();
    let spearman = 1.0 - 6.0 * squares / (count * (count * count - 1.0));
    in_proportion as f64 >= SHARE_IN_PROPORTION * count
        || (spearman.abs() >= SAME_RANKING && distinct.len() >= 2 * FEWEST_VALUES)
}

/// Equal values share their mean rank.
fn ranks(pairs: &[(f64, f64)], key: fn(&(f64, f64)) -> f64) -> Vec<f64> {
    let mut sorted: Vec<f64> = pairs.iter().map(key).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let rank = |value: f64| {
        sorted.partition_point(|&it| it < value) + sorted.partition_point(|&it| it <= value)
    };
    pairs.iter().map(|pair| rank(key(pair)) as f64 / 2.0).collect()
}
