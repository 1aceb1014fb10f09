//! The crate's one error type.

use std::fmt::Display;
use std::path::PathBuf;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value or setting that cannot be right.
    #[error("{field}: {cause}")]
    Invalid {
        /// The quantity, under its column name where it has one.
        field: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A fault in one item of a list, such as a layer or a case.
    #[error("item {}: {cause}", index + 1)]
    Item {
        /// Position in the list, from zero.
        index: usize,
        /// The fault.
        #[source]
        cause: Box<Error>,
    },
    /// A matrix with another number of columns than the model was fitted to.
    #[error("the model takes {expected} columns, but {found} were given")]
    Width {
        /// Columns in training.
        expected: usize,
        /// Columns given.
        found: usize,
    },
    /// Valid input that a method does not cover, or that lacks something the method needs.
    #[error("{0}")]
    Declined(String),
    /// A computation that diverged or did not converge.
    #[error("{0}")]
    Numerical(String),
    /// Input past a stated limit of size.
    #[error("more than {limit} {what}, which is the limit")]
    TooLarge {
        /// What was counted.
        what: String,
        /// The greatest count accepted.
        limit: usize,
    },
    /// A fault in a file's content.
    #[error("{file}{}{}: {cause}", labelled("row", row), labelled("column", &column.as_ref().map(|name| format!("\"{name}\""))))]
    File {
        /// The file, as the user named it.
        file: String,
        /// The row as an editor or spreadsheet numbers it.
        row: Option<usize>,
        /// The column's header.
        column: Option<String>,
        /// What is wrong there.
        cause: String,
    },
    /// A file that could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The operating system's reason.
        #[source]
        cause: std::io::Error,
    },
}

fn labelled(label: &str, value: &Option<impl Display>) -> String {
    value.as_ref().map(|value| format!(", {label} {value}")).unwrap_or_default()
}

impl Error {
    /// An [`Error::Invalid`].
    pub fn invalid(field: impl Into<String>, cause: impl Into<String>) -> Self {
        Self::Invalid { field: field.into(), cause: cause.into() }
    }

    /// This error as the fault of item `index` of a list.
    pub(crate) fn at_item(self, index: usize) -> Self {
        Self::Item { index, cause: Box::new(self) }
    }

    pub(crate) fn damaged_model() -> Self {
        Self::invalid("model", "its parts do not fit together, so it is damaged")
    }

    /// A fault of a whole file or, with `row` as an editor numbers it, of one row.
    pub(crate) fn in_file(file: &str, row: Option<usize>, cause: impl ToString) -> Self {
        Self::File { file: file.into(), row, column: None, cause: cause.to_string() }
    }

    pub(crate) fn io(path: impl Into<PathBuf>, cause: std::io::Error) -> Self {
        Self::Io { path: path.into(), cause }
    }
}

/// Refuses a value outside `range`, NaN included. `unit` may be empty.
pub(crate) fn require_within(
    field: &str,
    value: f64,
    range: std::ops::RangeInclusive<f64>,
    unit: &str,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let cause = format!("{value} is outside {} to {} {unit}", range.start(), range.end());
    Err(Error::invalid(field, cause.trim_end()))
}

/// Refuses a value that is not finite and above zero.
pub(crate) fn require_positive(field: &str, value: f64) -> Result<()> {
    if value > 0.0 && value.is_finite() {
        return Ok(());
    }
    Err(Error::invalid(field, format!("must be above zero, but is {value}")))
}

/// Refuses a count past a stated limit.
pub(crate) fn require_at_most(what: &str, count: usize, limit: usize) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(Error::TooLarge { what: what.into(), limit }) }
}

/// Refuses a probability that no interval is given at.
pub(crate) fn require_level(level: f64) -> Result<()> {
    require_within("level", level, 0.5..=0.9999, "(a fraction, such as 0.9)")
}
