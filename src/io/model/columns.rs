//! The columns of a plain table, as numbers and words.

use unicode_normalization::UnicodeNormalization;

use crate::io::table::{Column, Header, Values};
use crate::model::Entry;
use crate::{Feature, Result};

pub(super) fn feature_of(header: &Header) -> Feature {
    Feature { heading: header.text().into(), ..Feature::new(header.name()).in_unit(header.unit()) }
}

/// Letter case, spacing, a closing full stop and the encoding of accents make no new category or site.
pub(super) fn plain(text: &str) -> String {
    let text: String = text.nfkc().collect();
    text.trim_end_matches('.').split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Numbers or words: as the model's `feature` has them, or else as the column's content decides.
pub(super) fn entries(
    column: Column<'_>,
    rows: usize,
    feature: Option<&Feature>,
) -> Result<Vec<Entry>> {
    let (numbers, factor) = match feature {
        Some(feature) if feature.categories.is_empty() => {
            let factor = conversion(column.header(), &Header::parse(&feature.heading));
            (
                Values::Numbers(column.numbers()?),
                factor.map_err(|cause| column.header_error(cause))?,
            )
        }
        Some(_) => (Values::Text, 1.0),
        None => (column.values()?, 1.0),
    };
    let Values::Numbers(numbers) = numbers else {
        return Ok((0..rows).map(|row| Entry::Word(plain(column.text(row)))).collect());
    };
    require_usable(column, &numbers)?;
    Ok(numbers.into_iter().map(|number| Entry::Number(number.map(|it| it * factor))).collect())
}

/// What turns a number under the header `from` into one under `to`.
pub(super) fn conversion(from: &Header, to: &Header) -> Result<f64, String> {
    let same_words = from.unit_text().map(plain) == to.unit_text().map(plain);
    let known = from.unit().zip(to.unit()).and_then(|(from, to)| from.convert(1.0, to));
    known.or(same_words.then_some(1.0)).ok_or_else(|| {
        let unit = |of: &Header| {
            of.unit_text().map_or("no unit".into(), |unit| format!("the unit {unit}"))
        };
        format!("has {}, but \"{}\" has {}", unit(from), to.name(), unit(to))
    })
}

/// Refuses the codes that databases write for a missing value, and absurd sizes.
pub(super) fn require_usable(column: Column<'_>, numbers: &[Option<f64>]) -> Result<()> {
    let is_code = |value: f64| [-999.0, -999.25, -9999.0, -99999.0].contains(&value);
    let has_negatives = numbers.iter().flatten().any(|&value| value < 0.0 && !is_code(value));
    for (row, value) in numbers.iter().enumerate().filter_map(|(row, value)| Some((row, (*value)?)))
    {
        if is_code(value) && !has_negatives {
            return Err(column.error(
                row,
                format!("{value} looks like a code for no value; leave the cell empty"),
            ));
        } else if value.abs() > 1e30 {
            return Err(column.error(row, "is too large a number"));
        }
    }
    Ok(())
}
