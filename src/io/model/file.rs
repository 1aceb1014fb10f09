//! Model files.

use std::path::Path;

use crate::error::require_at_most;
use crate::io::table::{read_bytes, write_atomically};
use crate::model::{Case, Model, ModelFile, TableRow};
use crate::pile::PileCase;
use crate::pile::learned::PileSummary;
use crate::spudcan::SpudcanCase;
use crate::{Error, Result};

/// A larger file could not be read again.
const MOST_MEGABYTES: usize = 128;

/// A model of whichever built-in type of case its file holds.
#[derive(Debug, Clone)]
pub enum AnyModel {
    /// Of any table.
    Table(Model<TableRow>),
    /// Of piles without a profile.
    Summaries(Model<PileSummary>),
    /// Of piles with a profile.
    Piles(Model<PileCase>),
    /// Of spudcans.
    Spudcans(Model<SpudcanCase>),
}

impl AnyModel {
    /// Reads and validates a model file of this or an earlier format.
    ///
    /// # Errors
    /// If the file cannot be read, is no model, or is damaged or of a later format.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        with_file(path.as_ref(), |file| match file {
            file if file.suits::<PileSummary>() => file.into_model().map(Self::Summaries),
            file if file.suits::<PileCase>() => file.into_model().map(Self::Piles),
            file if file.suits::<SpudcanCase>() => file.into_model().map(Self::Spudcans),
            file if file.suits::<TableRow>() => file.into_model().map(Self::Table),
            _ => {
                Err(Error::invalid("model", "has a view that is damaged, or is another program's"))
            }
        })
    }
}

/// As [`AnyModel::read`], for a model of cases `C`.
///
/// # Errors
/// As [`AnyModel::read`], or if it was trained on other cases.
pub fn read_model<C: Case>(path: impl AsRef<Path>) -> Result<Model<C>> {
    with_file(path.as_ref(), |file| file.into_model())
}

/// Writes `model`. On failure an existing file stays as it was.
///
/// # Errors
/// If the model cannot be saved or is over 128 MB, or the file cannot be written.
pub fn write_model<C>(model: &Model<C>, path: impl AsRef<Path>) -> Result<()> {
    let json = model.to_json()? + "\n";
    require_at_most("megabytes in a model file", json.len().div_ceil(1 << 20), MOST_MEGABYTES)?;
    write_atomically(path.as_ref(), json)
}

fn with_file<T>(path: &Path, load: impl FnOnce(ModelFile<'_>) -> Result<T>) -> Result<T> {
    ModelFile::parse(&read_bytes(path)?).and_then(load).map_err(|error| match error {
        Error::Invalid { cause, .. } => Error::in_file(&path.display().to_string(), None, cause),
        error => error,
    })
}
