//! The learned estimate that stands beside the classical methods.

use crate::model::{Dataset, Model};
use crate::note::{Detail, Note, NoteKind};
use crate::pile::case::PileCase;
use crate::pile::learned;
use crate::{Error, Estimate, Result};

const BUILT_IN: NoteKind = NoteKind::info(
    "learned-built-in",
    "learned: the built-in model of the Davisson loads of FHWA tests (compiled by Machairas and Iskander, 2018), \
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

#[derive(Debug, Clone)]
pub(super) struct CrossCheck {
    /// `None` for the built-in model.
    pub model: Option<Model<PileCase>>,
    pub level: f64,
}

impl CrossCheck {
    /// An estimate in kN for each case, or why there is none. Only a fault of the model itself is
    /// an error. Doubts about the tests are added to `notes`.
    pub fn estimates(
        &self,
        cases: &[PileCase],
        tests: Option<&Dataset<PileCase>>,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Result<Estimate, Note>>> {
        let declined = |reason: Error| DECLINED.note().with("reason", reason.to_string());
        let Some(model) = &self.model else {
            let built_in = |case| {
                let estimate = match tests {
                    Some(tests) => learned::built_in_at_site(case, tests, self.level),
                    None => learned::built_in(case, self.level),
                };
                estimate.map_err(|it| {
                    learned::why_built_in_declines(case).unwrap_or_else(|| declined(it))
                })
            };
            return Ok(cases.iter().map(built_in).collect());
        };
        let estimates = match tests {
            None => model.estimate_each(cases, self.level)?,
            Some(tests) => {
                let update = model.site_update(tests)?;
                notes.extend(update.notes().iter().map(|note| note.clone().about("learned")));
                model.estimate_each_at_site(cases, &update, self.level)?
            }
        };
        Ok(estimates.into_iter().map(|estimate| estimate.map_err(declined)).collect())
    }

    /// What the learned row is.
    pub fn notes(&self) -> Vec<Note> {
        let (kind, own) = self.model.as_ref().map_or((BUILT_IN, &[][..]), |it| (GIVEN, it.notes()));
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
