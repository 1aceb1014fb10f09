//! Predictions, with what makes each of them doubtful and what the site's tests did to it.

use std::collections::BTreeMap;

use ndarray::{ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::calibration::percent;
use super::{Dataset, Model, Outside};
use crate::feature::column_owners;
use crate::note::{Detail, Note, NoteKind};
use crate::samples::require_one_each;
use crate::{Estimate, Feature, Result};

const SIMILAR_RECORDS: usize = 3;
/// A case far out of range is so in many features; the rest are only listed.
const MOST_DOUBTS_TOLD: usize = 3;

const OUT_OF_RANGE: NoteKind = NoteKind::warning(
    "outside-training-range",
    "{feature} is {value}, outside the training range of {least} to {most}",
);
const UNUSUAL: NoteKind = NoteKind::warning(
    "unusual-combination",
    "{feature} is {value}, which no training record has beside such values of the other inputs",
);
const NEGATIVE: NoteKind = NoteKind::warning("negative-prediction", "the prediction is negative");
const BOUNDS: NoteKind = NoteKind::info(
    "meaning-of-bounds",
    "the measured value lies between lower and upper in {level}% of cases, and above design in {level}%",
);
const SITE_SCATTER: NoteKind = NoteKind::info(
    "site-tests-used",
    "site tests used: {tests}. The model's scatter is {total} without a test, of which {within} \
     lies within a site; {left} is left",
);
const NO_TESTS: NoteKind = NoteKind::caution("no-test-at-site", "no test is at its site");
const TESTS_UNUSED: NoteKind =
    NoteKind::warning("test-at-no-site", "the test is at a site where nothing is predicted");

/// An estimate, with what stands behind it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Prediction {
    /// After the site's tests, if there are any.
    pub estimate: Estimate,
    /// What the tests did; `None` unless tests were given.
    pub site: Option<SiteGain>,
    /// The headings of the inputs that lie outside the training data, or were guessed at.
    pub outside: Vec<String>,
    /// The ids of the most similar training records, nearest first.
    pub similar: Vec<String>,
    /// What is doubtful about this case. The notes have no subject.
    pub notes: Vec<Note>,
}

/// What a site's tests did to one prediction.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SiteGain {
    /// The number of tests that were used.
    pub tests: usize,
    /// The estimate without them.
    pub before: Estimate,
    /// The design value if one more test to failure comes out as now expected.
    pub design_after_one_more: Option<f64>,
}

impl<C> Model<C> {
    /// A prediction for each case, and the notes that hold for them all.
    ///
    /// # Errors
    /// As [`estimate`](Self::estimate).
    pub fn predictions(&self, cases: &[C], level: f64) -> Result<(Vec<Prediction>, Vec<Note>)> {
        self.explained(cases, self.views.encode(cases)?.view(), level)
    }

    fn explained(
        &self,
        cases: &[C],
        x: ArrayView2<'_, f64>,
        level: f64,
    ) -> Result<(Vec<Prediction>, Vec<Note>)> {
        let guesses: Vec<_> = cases.iter().map(|case| self.views.guesses(case)).collect();
        let estimates =
            self.ensemble.estimate_at(x, &|row| !guesses[row].is_empty(), None, level)?;
        let has_bounds = estimates.iter().any(|estimate| estimate.lower.is_some());
        let bounds = has_bounds.then(|| BOUNDS.note().with("level", percent(level).to_string()));
        let notes = self.notes.iter().cloned().chain(self.interval_caveat(level)).chain(bounds);

        let features = self.features();
        let owners = column_owners(&features);
        let (outside, similar) =
            (self.ensemble.outside(x)?, self.ensemble.similar(x, SIMILAR_RECORDS)?);
        let prediction = |(row, (estimate, guesses)): (usize, (Estimate, Vec<(usize, Note)>))| {
            // A guess makes its own odd combinations.
            let is_told = |it: &&Outside| {
                owners[it.feature].1.is_none() && (guesses.is_empty() || !it.in_combination)
            };
            let outside = outside[row].iter().filter(is_told);
            let outside = outside.map(|it| (owners[it.feature].0, doubt(owners[it.feature].0, it)));
            let guessed =
                guesses.iter().filter_map(|(at, why)| Some((features.get(*at)?, why.clone())));
            let (outside, mut notes): (Vec<String>, Vec<Note>) =
                guessed.chain(outside).map(|(feature, why)| (feature.heading.clone(), why)).unzip();
            notes.truncate(MOST_DOUBTS_TOLD);
            notes.extend((estimate.value < 0.0).then(|| NEGATIVE.note()));
            let similar = similar[row].iter().filter_map(|&at| self.ids.get(at).cloned()).collect();
            Prediction { estimate, site: None, outside, similar, notes }
        };
        let predictions = estimates.into_iter().zip(guesses).enumerate().map(prediction).collect();
        Ok((predictions, notes.collect()))
    }
}

impl<C: Clone> Model<C> {
    /// As [`predictions`](Self::predictions), where each case is informed by the `tests` at its
    /// site, as [`Dataset::at_site`] finds them.
    ///
    /// # Errors
    /// As [`estimate`](Self::estimate) and [`site_update`](Self::site_update).
    pub fn predictions_with_tests(
        &self,
        cases: &[C],
        sites: &[Option<String>],
        tests: &Dataset<C>,
        level: f64,
    ) -> Result<(Vec<Prediction>, Vec<Note>)> {
        require_one_each("site", sites.len(), cases.len())?;
        let x = self.views.encode(cases)?;
        let (mut predictions, mut notes) = self.explained(cases, x.view(), level)?;
        let mut by_site: BTreeMap<Option<&str>, Vec<usize>> = BTreeMap::new();
        for (row, site) in sites.iter().enumerate() {
            by_site.entry(site.as_deref()).or_default().push(row);
        }
        for (test, site) in tests.sites().unwrap_or_default().iter().enumerate() {
            if !by_site.contains_key(&Some(site.as_str())) && !by_site.contains_key(&None) {
                notes.push(TESTS_UNUSED.note().about(tests.describe(test)));
            }
        }
        for (site, rows) in by_site {
            let at_site = tests.at_site(site);
            let update = self.site_update(&at_site)?;
            let x = x.select(Axis(0), &rows);
            let is_guessed = |at: usize| !self.views.guesses(&cases[rows[at]]).is_empty();
            let at = |update| self.ensemble.estimate_at(x.view(), &is_guessed, Some(update), level);
            let (next, effect) = (update.after_one_more_test(), update.effect());
            for ((&row, after), next) in rows.iter().zip(at(&update)?).zip(at(&next)?) {
                let prediction = &mut predictions[row];
                let before = std::mem::replace(&mut prediction.estimate, after);
                let design_after_one_more = next.design;
                prediction.site =
                    Some(SiteGain { tests: effect.tests(), before, design_after_one_more });
                prediction.notes.extend(at_site.is_empty().then(|| NO_TESTS.note()));
            }
            let used = (effect.tests() > 0).then(|| {
                (SITE_SCATTER.note().with("tests", effect.tests()))
                    .with("total", Detail::Number(effect.scatter().total()))
                    .with("within", Detail::Number(effect.scatter().within()))
                    .with("left", Detail::Number(effect.deviation()))
            });
            let of_site = |note: Note| {
                site.filter(|_| note.subjects().is_empty()).into_iter().fold(note, Note::about)
            };
            notes.extend(used.into_iter().chain(update.notes()).map(of_site));
        }
        Ok((predictions, notes))
    }
}

fn doubt(feature: &Feature, outside: &Outside) -> Note {
    let note = if outside.in_combination {
        UNUSUAL.note()
    } else {
        let note = OUT_OF_RANGE.note().with("least", feature.detail(outside.least));
        note.with("most", feature.detail(outside.most))
    };
    note.with("feature", &feature.name).with("value", feature.detail(outside.value))
}
