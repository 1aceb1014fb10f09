//! The learned estimate that stands beside the classical methods.

use crate::model::Dataset;
use crate::note::{Detail, Note, NoteKind};
use crate::pile::case::PileCase;
use crate::pile::learned;
use crate::{Estimate, Result};

const BUILT_IN: NoteKind = NoteKind::info(
    "learned-built-in",
    "learned: the built-in model of FHWA load tests (compiled by Machairas and Iskander, 2018), \
     with its {level}% interval. It is a cross-check and never governs",
);
const GIVEN: NoteKind = NoteKind::info(
    "learned-given",
    "learned: the given model, with its {level}% interval. It is a cross-check and never governs",
);
const DECLINED: NoteKind = NoteKind::info("learned-declined", "{reason}");
const OUT_OF_RANGE: NoteKind =
    NoteKind::caution("learned-out-of-range", "the pile lies outside the model's training data");
const NO_INTERVAL: NoteKind = NoteKind::caution(
    "learned-no-interval",
    "the model's data cannot support an interval at this level",
);
const DISAGREES: NoteKind = NoteKind::warning(
    "learned-disagrees",
    "the learned interval excludes every classical result; do not rely on it",
);

/// A model's estimate of each case, at a level.
pub type Estimator =
    std::sync::Arc<dyn Fn(&[PileCase], f64) -> Result<Vec<Result<Estimate>>> + Send + Sync>;

impl std::fmt::Debug for CrossCheck {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CrossCheck").finish_non_exhaustive()
    }
}

#[derive(Clone)]
pub(super) struct CrossCheck {
    /// `None` for the built-in model.
    pub model: Option<Estimator>,
    pub level: f64,
}

impl CrossCheck {
    /// An estimate in kN for each case, or why there is none. Only a fault of the model itself is
    /// an error.
    pub fn estimates(
        &self,
        cases: &[PileCase],
        tests: Option<&Dataset<PileCase>>,
    ) -> Result<Vec<Result<Estimate, Note>>> {
        let estimates = match (&self.model, tests) {
            (Some(model), _) => model(cases, self.level)?,
            (None, _) => cases.iter().map(|it| learned::built_in(it, self.level)).collect(),
        };
        let declined = |reason: crate::Error| DECLINED.note().with("reason", reason.to_string());
        Ok(estimates.into_iter().map(|estimate| estimate.map_err(declined)).collect())
    }

    /// What the learned row is.
    pub fn notes(&self) -> Vec<Note> {
        let (kind, own) = self.model.as_ref().map_or((BUILT_IN, &[][..]), |_| (GIVEN, &[][..]));
        [&[kind.note().with("level", Detail::Number(100.0 * self.level))], own].concat()
    }
}

/// What is doubtful about an estimate, beside the classical capacities (kN) of the same case.
pub(super) fn doubts(estimate: &Estimate, classical: impl Iterator<Item = f64>) -> Vec<Note> {
    let mut classical = classical.peekable();
    let doubt = match estimate.lower.zip(estimate.upper) {
        None => Some(NO_INTERVAL),
        Some((lower, upper)) => (classical.peek().is_some()
            && !classical.any(|total| (lower..=upper).contains(&total)))
        .then_some(DISAGREES),
    };
    let out_of_range = (estimate.in_range == Some(false)).then_some(OUT_OF_RANGE);
    out_of_range.iter().chain(&doubt).map(NoteKind::note).collect()
}
