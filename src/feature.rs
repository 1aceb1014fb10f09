//! How a view describes its inputs, and itself.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::note::Detail;
use crate::units::Unit;
use crate::{Error, Result};

/// One input of a [`View`](crate::View): a number in one column, or a category with a column for
/// each of its words.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Feature {
    /// Its name in results; for a table, the column's whole header.
    pub heading: String,
    /// Its name in notes, without a unit.
    pub name: String,
    /// The unit of its numbers.
    pub unit: Option<Unit>,
    /// Its words; none for a number.
    pub categories: Vec<String>,
}

impl Feature {
    /// A number without a unit.
    pub fn new(name: impl Into<String>) -> Self {
        let name = name.into();
        Self { heading: name.clone(), name, unit: None, categories: Vec::new() }
    }

    /// Gives the unit of its numbers.
    #[must_use]
    pub fn in_unit(self, unit: impl Into<Option<Unit>>) -> Self {
        Self { unit: unit.into(), ..self }
    }

    /// One of its values, for a note.
    pub(crate) fn detail(&self, value: f64) -> Detail {
        match self.unit {
            None | Some(Unit::ONE | Unit::BLOWS) => Detail::Number(value),
            Some(unit) => Detail::Quantity(unit.to_api(value), unit),
        }
    }
}

/// The columns of each feature.
pub(crate) fn column_spans(features: &[Feature]) -> Vec<Range<usize>> {
    let mut end = 0;
    let next = |feature: &Feature| {
        let start = end;
        end += feature.categories.len().max(1);
        start..end
    };
    features.iter().map(next).collect()
}

/// For each column, its feature and, if it stands for one, its category.
pub(crate) fn column_owners(features: &[Feature]) -> Vec<(&Feature, Option<&str>)> {
    let mut owners = Vec::new();
    for feature in features {
        owners.extend(feature.categories.is_empty().then_some((feature, None)));
        owners.extend(feature.categories.iter().map(|word| (feature, Some(word.as_str()))));
    }
    owners
}

/// A view as a model file keeps it: a name for its kind, and its settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SavedView {
    kind: String,
    settings: serde_json::Value,
}

impl SavedView {
    /// `None` if the settings cannot be written as JSON.
    pub fn new(kind: &str, settings: &impl Serialize) -> Option<Self> {
        Some(Self { kind: kind.into(), settings: serde_json::to_value(settings).ok()? })
    }

    /// The name of its kind.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The settings of a view of this `kind`.
    ///
    /// # Errors
    /// If the view is of another kind, or its settings are damaged.
    pub fn read<T: DeserializeOwned>(&self, kind: &str) -> Result<T> {
        if self.kind != kind {
            let cause = format!(
                "was trained on other cases: its view is \"{}\", not \"{kind}\"",
                self.kind
            );
            return Err(Error::invalid("model", cause));
        }
        T::deserialize(&self.settings)
            .map_err(|cause| Error::invalid("model", format!("its view is damaged: {cause}")))
    }
}
