//! A column's header, split into a name and a unit.

use crate::Error;
use crate::units::Unit;

/// A header such as `width [mm]`, `Width (mm)` or `width_mm`.
#[derive(Debug, Clone, PartialEq)]
pub struct Header {
    text: String,
    name: String,
    unit_text: Option<String>,
    unit: Option<Unit>,
}

impl Header {
    /// Splits `text`. Whatever stands in closing brackets is the unit, known or not; without
    /// brackets only a known unit is split off.
    pub fn parse(text: &str) -> Self {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (name, unit_text) = bracketed(&text).or_else(|| suffixed(&text)).unzip();
        let unit_text = unit_text.filter(|unit| !unit.is_empty());
        Self {
            name: normalised(name.unwrap_or(&text)),
            unit: unit_text.as_deref().and_then(Unit::parse),
            unit_text,
            text,
        }
    }

    /// The header as the file has it.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The name without the unit, in lower case with single spaces between its words.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The unit, if there is one and it is known.
    pub fn unit(&self) -> Option<Unit> {
        self.unit
    }

    /// The unit as written, known or not.
    pub fn unit_text(&self) -> Option<&str> {
        self.unit_text.as_deref()
    }

    /// Whether this is the column `name`, whatever the letter case and spacing.
    pub fn is_named(&self, name: &str) -> bool {
        key(&self.name) == key(name)
    }

    /// An error in this column of `file`, at the row that a spreadsheet numbers so.
    pub(super) fn error(&self, file: &str, row_number: usize, cause: impl Into<String>) -> Error {
        let column = Some(self.text.clone());
        Error::File { file: file.into(), row: Some(row_number), column, cause: cause.into() }
    }

    pub(super) fn has_unit_of(&self, other: &Self) -> bool {
        self.unit == other.unit && (self.unit.is_some() || self.unit_text == other.unit_text)
    }
}

fn bracketed(text: &str) -> Option<(&str, String)> {
    let (open, rest) = [('[', ']'), ('(', ')')]
        .into_iter()
        .find_map(|(open, close)| Some((open, text.strip_suffix(close)?)))?;
    let (name, unit) = rest.rsplit_once(open)?;
    (!name.trim().is_empty()).then(|| (name, unit.trim().to_owned()))
}

/// The longest ending that is a unit, so that `su_gradient_kPa_m` is not a length.
fn suffixed(text: &str) -> Option<(&str, String)> {
    const LONGEST_UNIT: usize = 16;
    let breaks = text.match_indices(['_', ' ']).map(|(at, _)| at);
    breaks.filter(|&at| at > 0 && text.len() - at <= LONGEST_UNIT).find_map(|at| {
        let ending = &text[at + 1..];
        // `mean_n` is a blow count and `wall_t` a thickness, not newtons and tonnes.
        let is_name = ["n", "t", "te", "tf", "pa", "bar", "blows", "fraction", "degree"]
            .contains(&ending.to_lowercase().as_str());
        let unit = Unit::parse(ending).or_else(|| Unit::parse(&ending.replace('_', "/")))?;
        (!is_name).then(|| (&text[..at], unit.symbol().to_owned()))
    })
}

fn normalised(name: &str) -> String {
    let name = name.to_lowercase().replace(['φ', 'ϕ'], "phi").replace('δ', "delta");
    let words = name.split([' ', '_', '-', '.', ',', ':']).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// What two names must share to be the same.
pub(super) fn key(name: &str) -> String {
    normalised(name).replace(' ', "")
}

/// The candidate that `name` is most likely a misspelling of, and how alike they are, from 0 to 1.
pub(super) fn nearest<T>(
    name: &str,
    candidates: impl IntoIterator<Item = T>,
    name_of: impl Fn(&T) -> &str,
) -> Option<(T, f64)> {
    let short = |name: &str| key(name).chars().take(64).collect::<String>();
    let name = short(name);
    let scored = candidates.into_iter().map(|candidate| {
        let other = short(name_of(&candidate));
        let edits = strsim::normalized_damerau_levenshtein(&name, &other);
        (candidate, (edits + strsim::jaro_winkler(&name, &other)) / 2.0)
    });
    scored.max_by(|a, b| a.1.total_cmp(&b.1))
}
