//! What the library has to tell an engineer beside a result.
//!
//! A [`Note`] is a [`NoteKind`] with its details. Code tests the kind and reads the details; the
//! words and their units are put together only when the note is printed.
//!
//! ```
//! use geocapacity::note::{Detail, NoteKind, Severity};
//! use geocapacity::units::UnitSystem;
//!
//! const LOG_ENDS: NoteKind = NoteKind::warning("log-ends", "the log ends {gap} below the toe");
//!
//! let note = LOG_ENDS.note().with("gap", Detail::Length(3.048)).about("BH1");
//! assert!(note.is(&LOG_ENDS) && note.severity() == Severity::Warning);
//! assert_eq!(note.to_string(), "BH1: the log ends 3.05 m below the toe");
//! assert_eq!(note.worded(UnitSystem::Us), "BH1: the log ends 10 ft below the toe");
//! ```

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::units::{Unit, UnitSystem};

/// A note names this many of its subjects, and counts the rest.
const NAMED_SUBJECTS: usize = 6;

/// How much a note matters, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Severity {
    /// It explains a result, or says how a file was read.
    Info,
    /// Something was assumed, repaired or left out, on the safe side.
    Caution,
    /// It could change a decision.
    Warning,
}

/// One thing that can be said. Declare it as a constant beside the code that says it.
///
/// `name` identifies the kind, and stays the same between releases. In `wording`, `{gap}` stands
/// for the note's detail of that name.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NoteKind {
    name: Cow<'static, str>,
    severity: Severity,
    wording: Cow<'static, str>,
}

impl NoteKind {
    /// A kind of [`Severity::Warning`].
    pub const fn warning(name: &'static str, wording: &'static str) -> Self {
        Self::new(Severity::Warning, name, wording)
    }

    /// A kind of [`Severity::Caution`].
    pub const fn caution(name: &'static str, wording: &'static str) -> Self {
        Self::new(Severity::Caution, name, wording)
    }

    /// A kind of [`Severity::Info`].
    pub const fn info(name: &'static str, wording: &'static str) -> Self {
        Self::new(Severity::Info, name, wording)
    }

    const fn new(severity: Severity, name: &'static str, wording: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), severity, wording: Cow::Borrowed(wording) }
    }

    /// What identifies it, such as `log-ends`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A note of this kind, as yet without details or subjects.
    pub fn note(&self) -> Note {
        Note { kind: self.clone(), details: Vec::new(), subjects: Vec::new() }
    }
}

/// A quantity or a name in a note. Quantities are in m, kN, kPa and degrees.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Detail {
    /// A depth, level or length, shown in m or ft.
    Length(f64),
    /// A settlement or the size of a section, shown in mm or in.
    SmallLength(f64),
    /// A load, shown in kN or kips.
    Force(f64),
    /// A load on a jack-up leg, shown in MN or kips.
    LargeForce(f64),
    /// A soil's strength or a pressure, shown in kPa or ksf.
    Pressure(f64),
    /// A cone resistance, shown in MPa or tsf.
    ConeResistance(f64),
    /// A stress in a pile, shown in MPa or ksi.
    Stress(f64),
    /// Shown in kN/m³ or pcf.
    UnitWeight(f64),
    /// In degrees.
    Angle(f64),
    /// Any other quantity, shown in this unit or its counterpart.
    Quantity(f64, Unit),
    /// A fraction, shown as a percentage.
    Share(f64),
    /// A number without a unit.
    Number(f64),
    /// A count, or a row's number.
    Count(usize),
    /// A name, or the user's own words.
    Text(Cow<'static, str>),
    /// Another note that gives the cause, shown without its subjects.
    Reason(Box<Note>),
}

impl Detail {
    /// The number, in the API's unit; `None` for text.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Length(value)
            | Self::SmallLength(value)
            | Self::Force(value)
            | Self::LargeForce(value)
            | Self::Pressure(value)
            | Self::ConeResistance(value)
            | Self::Stress(value)
            | Self::UnitWeight(value)
            | Self::Angle(value)
            | Self::Quantity(value, _)
            | Self::Share(value)
            | Self::Number(value) => Some(value),
            Self::Count(count) => Some(count as f64),
            Self::Text(_) | Self::Reason(_) => None,
        }
    }

    /// The detail as a note shows it, with its unit.
    pub fn worded(&self, system: UnitSystem) -> String {
        let quantity = |value: f64, unit: Unit| {
            let unit = unit.in_system(system);
            format!("{} {unit}", three_figures(unit.express(value)))
        };
        match *self {
            Self::Length(value) => {
                let unit = Unit::M.in_system(system);
                format!("{} {unit}", to_decimals(unit.express(value), 2))
            }
            Self::SmallLength(value) => quantity(value, Unit::MM),
            Self::Force(value) => quantity(value, Unit::KN),
            Self::LargeForce(value) => quantity(value, Unit::MN),
            Self::Pressure(value) => quantity(value, Unit::KPA),
            Self::Stress(value) if system == UnitSystem::Us => quantity(value, Unit::KSI),
            Self::ConeResistance(value) | Self::Stress(value) => quantity(value, Unit::MPA),
            Self::UnitWeight(value) => quantity(value, Unit::KN_M3),
            Self::Angle(value) => format!("{}°", three_figures(value)),
            Self::Quantity(value, unit) => quantity(value, unit),
            Self::Share(value) => format!("{}%", to_decimals(100.0 * value, 0)),
            Self::Number(value) => three_figures(value).to_string(),
            Self::Count(count) => count.to_string(),
            Self::Text(ref text) => text.to_string(),
            Self::Reason(ref note) => note.sentence(system),
        }
    }
}

fn to_decimals(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    // Adding zero turns -0 into 0.
    (value * scale).round() / scale + 0.0
}

/// Three significant figures, or all the whole digits if there are more.
fn three_figures(value: f64) -> f64 {
    to_decimals(value, (2.0 - value.abs().log10().floor()).clamp(0.0, 9.0) as i32)
}

impl From<&str> for Detail {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Detail {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<String> for Detail {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<Note> for Detail {
    fn from(reason: Note) -> Self {
        Self::Reason(Box::new(reason))
    }
}

impl From<usize> for Detail {
    fn from(count: usize) -> Self {
        Self::Count(count)
    }
}

/// Something said of a file, a profile, a pile or a leg. It is displayed in SI.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    kind: NoteKind,
    details: Vec<(Cow<'static, str>, Detail)>,
    subjects: Vec<String>,
}

impl Note {
    /// Gives the detail that the wording calls `{name}`.
    #[must_use]
    pub fn with(mut self, name: &'static str, detail: impl Into<Detail>) -> Self {
        self.details.push((name.into(), detail.into()));
        self
    }

    /// Adds to what the note concerns.
    #[must_use]
    pub fn about(mut self, subject: impl Into<String>) -> Self {
        self.subjects.push(subject.into());
        self
    }

    /// Its kind.
    pub fn kind(&self) -> &NoteKind {
        &self.kind
    }

    /// Whether it is of `kind`.
    pub fn is(&self, kind: &NoteKind) -> bool {
        self.kind.name == kind.name
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.kind.severity
    }

    /// The detail of this name.
    pub fn detail(&self, name: &str) -> Option<&Detail> {
        self.details.iter().find(|(known, _)| known == name).map(|(_, detail)| detail)
    }

    /// The files, profiles, piles or legs that it concerns.
    pub fn subjects(&self) -> &[String] {
        &self.subjects
    }

    /// The note in English, after its subjects.
    pub fn worded(&self, system: UnitSystem) -> String {
        let (named, others) = self.subjects.split_at(self.subjects.len().min(NAMED_SUBJECTS));
        let sentence = self.sentence(system);
        match (named, others.len()) {
            ([], _) => sentence,
            (_, 0) => format!("{}: {sentence}", named.join(", ")),
            (_, others) => format!("{} and {others} more: {sentence}", named.join(", ")),
        }
    }

    /// The note in English, without its subjects.
    pub fn sentence(&self, system: UnitSystem) -> String {
        let mut pieces = self.kind.wording.split('{');
        let mut sentence = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, after) = piece.split_once('}').unwrap_or(("", piece));
            let detail = self.detail(name).map(|detail| detail.worded(system));
            sentence.push_str(&detail.unwrap_or_else(|| format!("{{{name}}}")));
            sentence.push_str(after);
        }
        sentence
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(UnitSystem::Si))
    }
}

/// Each thing once, worst first: notes of one kind with the same details become one note about
/// all their subjects.
pub fn gathered(notes: impl IntoIterator<Item = Note>) -> Vec<Note> {
    let mut said: HashMap<Statement, (usize, Vec<String>)> = HashMap::new();
    for Note { kind, details, subjects } in notes {
        let order = said.len();
        let (_, known) = said.entry(Statement { kind, details }).or_insert((order, Vec::new()));
        known.extend(subjects);
    }
    let mut said: Vec<_> = said.into_iter().collect();
    said.sort_by_key(|(statement, (order, _))| (Reverse(statement.kind.severity), *order));
    let note = |(Statement { kind, details }, (_, mut subjects)): (_, (_, Vec<String>))| {
        let mut seen = std::collections::HashSet::new();
        subjects.retain(|subject| seen.insert(subject.clone()));
        Note { kind, details, subjects }
    };
    said.into_iter().map(note).collect()
}

/// A note without its subjects, as a key.
#[derive(PartialEq)]
struct Statement {
    kind: NoteKind,
    details: Vec<(Cow<'static, str>, Detail)>,
}

impl Eq for Statement {}

impl Hash for Statement {
    fn hash<H: Hasher>(&self, state: &mut H) {
        hash_statement(&self.kind, &self.details, state);
    }
}

fn hash_statement(
    kind: &NoteKind,
    details: &[(Cow<'static, str>, Detail)],
    state: &mut impl Hasher,
) {
    kind.name.hash(state);
    for (_, detail) in details {
        match detail {
            Detail::Text(text) => text.hash(state),
            Detail::Reason(note) => hash_statement(&note.kind, &note.details, state),
            quantity => quantity.number().map(|it| (it + 0.0).to_bits()).hash(state),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const READ: NoteKind = NoteKind::info("read", "read {name} to {depth}");
    const WEAK: NoteKind = NoteKind::warning("weak", "it carries {load}");

    #[test]
    fn like_notes_are_said_once_and_the_worst_first() {
        let weak = |load, pile: usize| {
            WEAK.note().with("load", Detail::Force(load)).about(format!("P{pile}"))
        };
        let read = READ.note().with("name", "{depth}").with("depth", Detail::Length(-0.001));
        let notes = [read, weak(1234.4, 0), weak(7.126, 0)].into_iter();
        let notes = gathered(notes.chain((0..8).map(|pile| weak(1234.4, pile))));
        assert_eq!(
            notes.iter().map(Note::to_string).collect::<Vec<_>>(),
            [
                "P0, P1, P2, P3, P4, P5 and 2 more: it carries 1234 kN",
                "P0: it carries 7.13 kN",
                "read {depth} to 0 m"
            ]
        );
    }

    #[test]
    fn a_note_survives_saving() {
        let note = WEAK.note().with("load", Detail::Force(444.822)).about("P1");
        let saved: Note = serde_json::from_str(&serde_json::to_string(&note).unwrap()).unwrap();
        assert_eq!(saved.worded(UnitSystem::Us), "P1: it carries 100 kip");
    }
}
