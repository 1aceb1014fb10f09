//! A fitted model with its columns, and the file that holds it.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Dataset;
use super::cases::Encoding;
use super::schema::{Coding, Schema};
use crate::error::require_at_most;
use crate::io::table::{read_bytes, write_atomically};
use crate::multiview::Ensemble;
use crate::report::table::{Heading, Results};
use crate::{Error, Result};

const FORMAT: &str = "geocapacity model";
/// Raise this, and migrate the older form in `from_bytes`, whenever a saved type changes.
const VERSION: u64 = 1;
/// A larger file could not be read again.
const MOST_MEGABYTES: usize = 128;

/// A model of a table: its columns with their units and categories, and what was learned.
///
/// The file is JSON. It holds up to 10,000 training rows, so share it only as you would the data.
#[derive(Debug, Clone)]
pub struct Model(pub(super) Content);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Content {
    format: String,
    version: u64,
    /// The header, with its unit.
    pub(super) target: String,
    pub(super) encoding: Encoding,
    pub(super) features: Schema,
    /// Of the training records.
    pub(super) ids: Vec<String>,
    pub(super) ensemble: Ensemble,
}

/// What every version starts with.
#[derive(Deserialize)]
struct Label {
    format: String,
    version: u64,
}

impl Model {
    pub(super) fn new(dataset: &Dataset, features: Schema, ensemble: Ensemble) -> Self {
        Self(Content {
            format: FORMAT.into(),
            version: VERSION,
            target: dataset.target.clone(),
            encoding: dataset.encoding,
            features,
            ids: dataset.ids.clone(),
            ensemble,
        })
    }

    /// Writes the model. On failure an existing file stays as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let mut bytes =
            serde_json::to_vec(&self.0).map_err(|cause| Error::io(path, cause.into()))?;
        bytes.push(b'\n');
        require_at_most(
            "megabytes in a model file",
            bytes.len().div_ceil(1 << 20),
            MOST_MEGABYTES,
        )?;
        write_atomically(path, bytes)
    }

    /// Reads and validates a model file of this or an earlier version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes(&path.as_ref().display().to_string(), &read_bytes(path.as_ref())?)
    }

    /// As [`load`](Self::load), from a file's content; `file` is its name in messages.
    pub fn from_bytes(file: &str, bytes: &[u8]) -> Result<Self> {
        let refuse = |cause: String| Error::in_file(file, None, cause);
        let check = |format: &str, version: u64| match (format, version) {
            (FORMAT, VERSION) => Ok(()),
            (FORMAT, _) => Err(refuse(format!(
                "has format version {version}, and this geocapacity reads version {VERSION}"
            ))),
            _ => Err(refuse("is not a geocapacity model".into())),
        };
        let content: Content = serde_json::from_slice(bytes).or_else(|cause| {
            if let Ok(Label { format, version }) = serde_json::from_slice(bytes) {
                check(&format, version)?;
            }
            Err(refuse(format!("is not a geocapacity model, or is damaged: {cause}")))
        })?;
        check(&content.format, content.version)?;
        let has_words =
            |coding: &Coding| !matches!(coding, Coding::Categories(words) if words.is_empty());
        if content.features.width() != content.ensemble.width()
            || !content.features.0.iter().all(|one| has_words(&one.coding))
        {
            return Err(refuse(Error::damaged_model().to_string()));
        }
        Ok(Self(content))
    }

    /// The fitted blend.
    pub fn ensemble(&self) -> &Ensemble {
        &self.0.ensemble
    }

    /// A sentence on what was learned from what.
    pub fn summary(&self) -> String {
        let Content { target, features, ids, .. } = &self.0;
        let names: Vec<&str> = features.0.iter().map(|feature| feature.name.as_str()).collect();
        format!("learned {target} from {} records of {}", ids.len(), names.join(", "))
    }

    /// The weight of each member, and the intercept if there is one.
    pub fn weights(&self) -> Results {
        let (names, weights) = (self.0.ensemble.member_names(), self.0.ensemble.weights());
        let mut results =
            Results::new([Heading::new("member"), Heading::new("weight").decimals(3)]);
        let intercept = (weights.intercept != 0.0).then_some(("intercept", &weights.intercept));
        for (name, &weight) in names.into_iter().zip(&weights.coefficients).chain(intercept) {
            results.push([name.into(), weight.into()]);
        }
        results
    }
}
