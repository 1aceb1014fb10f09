//! Numbers as people write them: decimal points or commas, grouped digits, a unit beside them.

use super::grid::FileKind;
use crate::units::Unit;

/// A cell that holds a number.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Written {
    /// It has one reading, which may show the writer's decimal mark.
    Clear { value: f64, decimal_mark: Option<char> },
    /// Like `1,250`: the mark may be a decimal mark or group the thousands.
    Ambiguous { mark: char, as_decimal: f64, as_grouped: f64 },
}

impl Written {
    pub(super) fn parse(text: &str) -> Option<Self> {
        match text.parse::<f64>() {
            Ok(value) if !value.is_finite() => None,
            Ok(value) if !is_grouped(text.trim_start_matches(['-', '+']), '.') => {
                Some(Self::Clear { value, decimal_mark: text.contains('.').then_some('.') })
            }
            Ok(value) => Some(Self::ambiguous('.', value)),
            Err(_) => Self::parse_local(text),
        }
    }

    /// A number followed by a known unit, such as `7 m` or `65%`.
    pub(super) fn parse_with_unit(text: &str) -> Option<(Self, Unit)> {
        let at = text.find(|letter: char| letter.is_alphabetic() || "%°".contains(letter))?;
        Some((Self::parse(text[..at].trim_end())?, Unit::parse(&text[at..])?))
    }

    fn ambiguous(mark: char, as_decimal: f64) -> Self {
        Self::Ambiguous { mark, as_decimal, as_grouped: (as_decimal * 1000.0).round() }
    }

    fn parse_local(text: &str) -> Option<Self> {
        let digits = text.trim_start_matches(['-', '+', '−']);
        let signs = &text[..text.len() - digits.len()];
        if signs.chars().count() > 1
            || !digits.starts_with(|c: char| c.is_ascii_digit() || c == ',')
        {
            return None;
        }
        let sign = if matches!(signs, "" | "+") { 1.0 } else { -1.0 };
        match (Self::read(digits, '.', ','), Self::read(digits, ',', '.')) {
            (Some(point), Some(comma)) if point != comma => {
                let mark = if digits.contains(',') { ',' } else { '.' };
                Some(Self::ambiguous(mark, sign * point.min(comma)))
            }
            (Some(value), Some(_)) => Some(Self::Clear { value: sign * value, decimal_mark: None }),
            (Some(value), None) => {
                Some(Self::Clear { value: sign * value, decimal_mark: Some('.') })
            }
            (None, value) => Some(Self::Clear { value: sign * value?, decimal_mark: Some(',') }),
        }
    }

    /// The value of unsigned `digits` under one convention, if they follow it.
    fn read(digits: &str, decimal: char, thousands: char) -> Option<f64> {
        let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
        let mut marks = [thousands, ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'].into_iter();
        let mut plain = match marks.find(|&mark| is_grouped(whole, mark)) {
            Some(mark) => whole.replace(mark, ""),
            None if whole.contains('.') => return None,
            None => whole.to_owned(),
        };
        if digits.contains(decimal) {
            plain.push('.');
            plain.push_str(fraction);
        }
        plain.parse().ok().filter(|value: &f64| value.is_finite())
    }
}

/// Whether `digits` are whole thousands such as `12,345,678`.
fn is_grouped(digits: &str, mark: char) -> bool {
    let all_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    digits.split_once(mark).is_some_and(|(first, rest)| {
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && rest.split(mark).all(|group| group.len() == 3 && all_digits(group))
            && all_digits(first)
    })
}

/// Whether a cell was meant as a number, with or without a unit.
pub(super) fn is_numeric(text: &str) -> bool {
    Written::parse(text).is_some() || Written::parse_with_unit(text).is_some()
}

/// Whether a cell says that there is no value.
pub(super) fn is_missing(text: &str) -> bool {
    text.len() <= 4
        && ["", "-", "–", "—", "na", "n/a", "n.a.", "null"]
            .iter()
            .any(|word| text.eq_ignore_ascii_case(word))
}

/// The decimal marks that a file's clear numbers show.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Marks {
    point: bool,
    comma: bool,
}

impl Marks {
    pub(super) fn shown_by<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut marks = Self::default();
        for cell in cells {
            let is_news =
                (!marks.comma && cell.contains(',')) || (!marks.point && cell.contains('.'));
            if is_news && let Some(Written::Clear { decimal_mark, .. }) = Written::parse(cell) {
                marks.point |= decimal_mark == Some('.');
                marks.comma |= decimal_mark == Some(',');
            }
        }
        marks
    }

    /// Whether `mark` is the decimal mark in a number like `1,250`; `None` if the file leaves
    /// it open.
    pub(super) fn is_decimal(self, mark: char, file_kind: FileKind) -> Option<bool> {
        let only_point = (self.point != self.comma).then_some(self.point);
        match (mark, file_kind) {
            ('.', FileKind::Delimited(b',')) => (only_point != Some(false)).then_some(true),
            (',', FileKind::Delimited(b';')) => (only_point == Some(false)).then_some(true),
            _ => only_point.map(|point| point == (mark == '.')),
        }
    }
}
