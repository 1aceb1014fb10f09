//! Cases that are the rows of any table, and their view.

use std::collections::BTreeSet;
use std::sync::Arc;

use ndarray::{Array2, s};
use serde::{Deserialize, Serialize};

use super::Case;
use crate::error::require_at_most;
use crate::feature::{column_owners, column_spans};
use crate::learn::scale::median;
use crate::note::{Note, NoteKind};
use crate::samples::require_one_each;
use crate::{Error, Feature, Result, SavedView, View};

const KIND: &str = "table";
/// Rows times columns, once categories are spread out.
const MOST_VALUES: usize = 20_000_000;

const EMPTY: NoteKind = NoteKind::warning(
    "input-empty",
    "{feature} is empty, so the training median {median} stands in",
);
const UNSEEN: NoteKind =
    NoteKind::warning("category-unseen", "{feature} \"{word}\" was not seen in training");

/// One cell of a [`TableRow`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    /// A number in its column's unit. An empty one takes the median of the training rows.
    Number(Option<f64>),
    /// A category.
    Word(String),
}

/// A case that is a row of numbers and words under named columns.
#[derive(Debug, Clone, PartialEq)]
pub struct TableRow {
    columns: Arc<[Feature]>,
    entries: Arc<[Entry]>,
}

impl TableRow {
    /// A model finds its columns by their headings, and takes the units to be those of training.
    ///
    /// # Errors
    /// Unless there is one entry for each column.
    pub fn new(columns: Arc<[Feature]>, entries: Vec<Entry>) -> Result<Self> {
        require_one_each("entries", entries.len(), columns.len())?;
        Ok(Self { columns, entries: entries.into() })
    }

    /// Its columns.
    pub fn columns(&self) -> &[Feature] {
        &self.columns
    }

    /// An entry for each column.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entry under `heading`, which is looked for at `guess` first.
    fn entry(&self, heading: &str, guess: usize) -> Option<&Entry> {
        let mut positions = (guess..self.columns.len()).chain(0..guess.min(self.columns.len()));
        positions.find(|&at| self.columns[at].heading == heading).map(|at| &self.entries[at])
    }
}

impl Case for TableRow {
    fn view(saved: &SavedView) -> Result<Box<dyn View<Self>>> {
        Ok(Box::new(saved.read::<TableView>(KIND)?))
    }
}

/// The columns of a table, with the fill values and categories of the training rows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct TableView(pub(super) Vec<TableColumn>);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct TableColumn {
    pub(super) feature: Feature,
    /// What an empty number takes.
    pub(super) fill: f64,
}

impl TableView {
    /// A view that has yet to be [`fitted`](View::fitted).
    pub(crate) fn new(columns: impl IntoIterator<Item = Feature>) -> Self {
        Self(columns.into_iter().map(|feature| TableColumn { feature, fill: 0.0 }).collect())
    }
}

impl View<TableRow> for TableView {
    fn feature_names(&self) -> Vec<String> {
        let name = |(feature, word): (&Feature, Option<&str>)| match word {
            Some(word) => format!("{} {word}", feature.heading),
            None => feature.heading.clone(),
        };
        column_owners(&self.features()).into_iter().map(name).collect()
    }

    fn encode(&self, cases: &[TableRow]) -> Result<Array2<f64>> {
        let spans = column_spans(&self.features());
        let width = spans.last().map_or(0, |columns| columns.end);
        require_at_most("values (rows times features)", cases.len() * width, MOST_VALUES)?;
        let mut x = Array2::zeros((cases.len(), width));
        for (row, case) in cases.iter().enumerate() {
            for (at, (TableColumn { feature, fill }, columns)) in
                self.0.iter().zip(&spans).enumerate()
            {
                let known = &feature.categories;
                match case.entry(&feature.heading, at) {
                    Some(Entry::Number(number)) if known.is_empty() => {
                        x[[row, columns.start]] = number.unwrap_or(*fill);
                    }
                    Some(Entry::Word(word)) if !known.is_empty() => match known.binary_search(word)
                    {
                        Ok(category) => x[[row, columns.start + category]] = 1.0,
                        // An even share of each is the least that can be assumed.
                        Err(_) => {
                            x.slice_mut(s![row, columns.clone()]).fill(1.0 / known.len() as f64)
                        }
                    },
                    _ => {
                        let wanted =
                            if known.is_empty() { "needs a number" } else { "needs a word" };
                        return Err(Error::invalid(&feature.heading, wanted).at_item(row));
                    }
                }
            }
        }
        Ok(x)
    }

    fn fitted(&self, training: &[TableRow]) -> Result<Option<Box<dyn View<TableRow>>>> {
        let column = |(at, TableColumn { feature, .. }): (usize, &TableColumn)| {
            let (mut numbers, mut words) = (Vec::new(), BTreeSet::new());
            for entry in training.iter().filter_map(|row| row.entry(&feature.heading, at)) {
                match entry {
                    Entry::Number(number) => numbers.extend(number),
                    Entry::Word(word) => drop(words.insert(word)),
                }
            }
            let categories = words.into_iter().cloned().collect();
            // Without any number the column is constant, and has no effect.
            let fill = median(numbers).unwrap_or(0.0);
            TableColumn { feature: Feature { categories, ..feature.clone() }, fill }
        };
        Ok(Some(Box::new(Self(self.0.iter().enumerate().map(column).collect()))))
    }

    fn features(&self) -> Vec<Feature> {
        self.0.iter().map(|column| column.feature.clone()).collect()
    }

    fn guesses(&self, case: &TableRow) -> Vec<(usize, Note)> {
        let guess = |(at, TableColumn { feature, fill }): (usize, &TableColumn)| {
            let why = match case.entry(&feature.heading, at)? {
                Entry::Number(None) => EMPTY.note().with("median", feature.detail(*fill)),
                Entry::Word(word) if !feature.categories.contains(word) => {
                    UNSEEN.note().with("word", word)
                }
                Entry::Number(Some(_)) | Entry::Word(_) => return None,
            };
            Some((at, why.with("feature", &feature.name)))
        };
        self.0.iter().enumerate().filter_map(guess).collect()
    }

    fn saved(&self) -> Option<SavedView> {
        SavedView::new(KIND, self)
    }
}
