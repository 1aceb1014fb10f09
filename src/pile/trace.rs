//! What a method records as it works.

use std::borrow::Cow;
use std::mem::take;

use serde::{Deserialize, Serialize};

use crate::note::{Detail, Note, NoteKind};

/// The factors and limits behind one unit resistance.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Steps {
    /// Each factor with its name.
    pub factors: Vec<(Cow<'static, str>, Detail)>,
    /// The limits that cut it.
    pub limits: Vec<Cow<'static, str>>,
}

/// Where a method records its working and its notes. Sizing keeps neither.
#[derive(Debug, Default)]
pub struct Trace {
    keeps_notes: bool,
    keeps_steps: bool,
    notes: Vec<Note>,
    steps: Steps,
}

impl Trace {
    /// A trace that keeps nothing.
    pub fn silent() -> Self {
        Self::default()
    }

    pub(super) fn of_notes() -> Self {
        Self { keeps_notes: true, ..Self::default() }
    }

    pub(super) fn of_everything() -> Self {
        Self { keeps_steps: true, ..Self::of_notes() }
    }

    /// Whether nothing is kept, so that the work behind a note can be spared.
    pub fn is_silent(&self) -> bool {
        !self.keeps_notes
    }

    pub(super) fn keeps_steps(&self) -> bool {
        self.keeps_steps
    }

    /// Keeps the first note of each kind, however many layers raise it.
    pub fn note(&mut self, note: Note) {
        if self.wants(note.kind()) {
            self.notes.push(note);
        }
    }

    /// As [`note`](Self::note), for a note without details.
    #[inline]
    pub fn note_if(&mut self, applies: bool, kind: &NoteKind) {
        if applies && self.wants(kind) {
            self.notes.push(kind.note());
        }
    }

    #[inline]
    fn wants(&self, kind: &NoteKind) -> bool {
        self.keeps_notes && !self.notes.iter().any(|known| known.is(kind))
    }

    /// Records a factor without a unit and hands it back, so that an equation reads as printed.
    #[inline]
    pub fn factor(&mut self, name: &'static str, value: f64) -> f64 {
        self.quantity(name, Detail::Number, value)
    }

    /// As [`factor`](Self::factor), for a quantity such as [`Detail::Pressure`].
    #[inline]
    pub fn quantity(&mut self, name: &'static str, kind: fn(f64) -> Detail, value: f64) -> f64 {
        if self.keeps_steps {
            self.steps.factors.push((name.into(), kind(value)));
        }
        value
    }

    /// Records a limit where it applies.
    #[inline]
    pub fn limit_if(&mut self, applies: bool, name: &'static str) {
        if applies && self.keeps_steps {
            self.steps.limits.push(name.into());
        }
    }

    /// The lesser of a value and its limit, which is recorded where it applies.
    #[inline]
    pub fn limited(&mut self, value: f64, limit: f64, name: &'static str) -> f64 {
        self.limit_if(value > limit, name);
        value.min(limit)
    }

    pub(super) fn take_steps(&mut self) -> Steps {
        take(&mut self.steps)
    }

    pub(super) fn into_notes(self) -> Vec<Note> {
        self.notes
    }
}
