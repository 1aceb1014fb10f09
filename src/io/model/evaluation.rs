//! Comparing learners and classical methods on rows that they have not seen.

use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::{Array1, ArrayView1};
use rayon::prelude::*;

use super::findings::Findings;
use super::{Dataset, Messages, with_unit_of};
use crate::evaluate::{Metrics, Reliability, coverage, out_of_fold};
use crate::io::table::Header;
use crate::multiview::Recipe;
use crate::multiview::calibration::require_level;
use crate::report::table::{Cell, Heading, Results};
use crate::split::{Groups, Split};
use crate::{Error, Estimate, Predictor, Regressor, Result};

const FOLDS: usize = 5;
/// Past this many rows a comparison of all learners leaves out those that would take minutes.
const MOST_ROWS_FOR_ALL: usize = 1_500;
const SLOW: [&str; 4] = ["svr-rbf", "svr-2", "svr-3", "multi-view"];

/// What [`Dataset::evaluate`] gives.
#[derive(Debug, Clone)]
pub struct Evaluation {
    pub(crate) file: String,
    pub(crate) target: Header,
    pub(crate) level: f64,
    pub(crate) measured: Array1<f64>,
    pub(crate) scores: Vec<Score>,
    pub(crate) findings: Findings,
    messages: Messages,
}

/// One learner's or method's predictions for unseen rows, in the target's unit.
#[derive(Debug, Clone)]
pub(crate) struct Score {
    pub(crate) name: String,
    /// Measured and predicted, for the rows that it covers.
    pub(crate) pairs: Vec<(f64, f64)>,
    pub(crate) metrics: Metrics,
    /// The same learner on random folds, where the others are by site.
    pub(crate) at_random: Option<Metrics>,
    coverage: Option<f64>,
    reliability: Option<Reliability>,
}

impl Score {
    fn new(name: &str, pairs: Vec<(f64, f64)>) -> Result<Self> {
        let (measured, predicted): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
        let (measured, predicted) = (ArrayView1::from(&measured), ArrayView1::from(&predicted));
        let (metrics, reliability) =
            (Metrics::new(measured, predicted)?, Reliability::new(measured, predicted).ok());
        Ok(Self { name: name.into(), pairs, metrics, at_random: None, coverage: None, reliability })
    }
}

impl Dataset {
    /// Scores the `learners` of these names, or all if none is given, in five folds: by site where
    /// there are sites. The first is also examined for what it leans on and where it errs.
    /// `progress` gets the number of learners done and their total.
    pub fn evaluate(
        &self,
        learners: &[&str],
        level: f64,
        seed: u64,
        progress: impl Fn(usize, usize) + Sync,
    ) -> Result<Evaluation> {
        require_level(level)?;
        let (records, mut messages) = (self.rows.len(), self.messages.clone());
        let mut names = if learners.is_empty() { Recipe::NAMES } else { learners }.to_vec();
        if learners.is_empty() && records > MOST_ROWS_FOR_ALL {
            names.retain(|name| !SLOW.contains(name));
            messages.notes.push(format!(
                "past {MOST_ROWS_FOR_ALL} rows, {} run only if named",
                SLOW.join(", ")
            ));
        }
        let recipes =
            names.iter().map(|name| Recipe::named(name, seed)).collect::<Result<Vec<_>>>()?;
        let at_random = Groups::single_rows(records).folds(FOLDS, seed)?;
        let splits =
            self.sites.as_ref().map_or(Ok(at_random.clone()), |sites| sites.folds(FOLDS, seed))?;
        if splits.iter().any(|split| split.train.len() < 2) {
            return Err(Error::invalid(
                &self.file,
                "has too few rows to leave a site out and learn from the rest",
            ));
        }
        let how = self
            .sites
            .as_ref()
            .map_or("at random".into(), |sites| format!("by site ({} sites)", sites.count()));
        messages.notes.push(format!(
            "{}: {records} records in {} folds {how}",
            self.file,
            splits.len()
        ));

        let done = AtomicUsize::new(0);
        let score = |(name, recipe): (&&str, &Recipe)| {
            let score = self.score(name, recipe, &splits, &at_random, level);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, names.len());
            score
        };
        let outcomes: Vec<_> = names.par_iter().zip(&recipes).with_max_len(1).map(score).collect();
        let (mut scores, mut findings) = (Vec::new(), None);
        for ((name, recipe), outcome) in names.iter().zip(&recipes).zip(outcomes) {
            match outcome {
                Ok(score) if findings.is_none() => {
                    findings = Some(Findings::new(self, recipe, &splits, &score, seed)?);
                    scores.push(score);
                }
                Ok(score) => scores.push(score),
                Err(error) => messages.warnings.push(format!("{name} is left out: {error}")),
            }
        }
        let findings = findings.ok_or_else(|| Error::Declined(messages.warnings.join("; ")))?;
        scores.extend(self.classical_scores()?);
        messages.notes.extend(findings.notes(&scores[0]));
        let (file, target) = (self.file.clone(), Header::parse(&self.target));
        Ok(Evaluation {
            file,
            target,
            level,
            measured: self.measured.clone(),
            scores,
            findings,
            messages,
        })
    }

    fn score(
        &self,
        name: &str,
        recipe: &Recipe,
        splits: &[Split],
        at_random: &[Split],
        level: f64,
    ) -> Result<Score> {
        let mut estimates: Vec<Estimate> = out_of_fold(self.rows.len(), splits, |split| {
            let (schema, model) = self.fit_on(recipe, &split.train, true)?;
            model.estimate(self.matrix(&schema, &split.test)?.x.view(), level)
        })?;
        estimates.iter_mut().zip(&self.scales).for_each(|(estimate, &scale)| estimate.scale(scale));
        let pairs = self
            .measured
            .iter()
            .zip(&estimates)
            .map(|(&measured, estimate)| (measured, estimate.value));
        let mut score = Score::new(name, pairs.collect())?;
        score.coverage = coverage(self.measured.view(), &estimates);
        if self.sites.is_some() {
            let predicted = out_of_fold(self.rows.len(), at_random, |split| {
                self.predict_without_sites(recipe, split)
            })?;
            score.at_random = Some(Metrics::new(
                self.measured.view(),
                (Array1::from(predicted) * &self.scales).view(),
            )?);
        }
        Ok(score)
    }

    fn predict_without_sites(&self, recipe: &Recipe, split: &Split) -> Result<Vec<f64>> {
        let (schema, model): (_, Box<dyn Predictor>) = match recipe {
            // No bounds are wanted, which spares a lone learner its inner folds.
            Recipe::Single { learner, .. } => {
                let schema = self.schema(&split.train, false);
                let model =
                    learner.fit(self.matrix(&schema, &split.train)?.without_sites().samples()?)?;
                (schema, Box::new(model))
            }
            blend => self
                .fit_on(blend, &split.train, false)
                .map(|(schema, model)| (schema, Box::new(model) as _))?,
        };
        Ok(model.predict(self.matrix(&schema, &split.test)?.x.view())?.to_vec())
    }

    /// Each classical method, on the rows that it covers.
    fn classical_scores(&self) -> Result<Vec<Score>> {
        let mut scores = Vec::new();
        for (name, predicted) in self.cases.classical() {
            let pair = |(record, &row): (usize, &usize)| {
                Some((self.measured[record], predicted[row]? * self.scales[record]))
            };
            let pairs: Vec<_> = self.rows.iter().enumerate().filter_map(pair).collect();
            if !pairs.is_empty() {
                scores.push(Score::new(name, pairs)?);
            }
        }
        Ok(scores)
    }
}

impl Evaluation {
    /// One row for each learner and classical method: its accuracy, then its resistance factors.
    pub fn results(&self) -> Results {
        self.table(0..usize::MAX)
    }

    /// How the rows were split, and the findings in words.
    pub fn messages(&self) -> &Messages {
        &self.messages
    }

    /// The name and these `columns`, counted from the one after it.
    pub(crate) fn table(&self, columns: std::ops::Range<usize>) -> Results {
        let fraction = |name: &str| Heading::new(name).decimals(3);
        let headings = [
            fraction("mape"),
            Heading::new(with_unit_of("rmse", &self.target)),
            fraction("r2"),
            fraction("mean ratio"),
            Heading::new("poor"),
            fraction("coverage"),
            fraction("sd ratio"),
            fraction("log rmse"),
            fraction("random mape"),
            fraction("random r2"),
            Heading::new("rows"),
            fraction("bias"),
            fraction("cov"),
            fraction("phi 2.33"),
            fraction("phi 3.0"),
            fraction("efficiency"),
        ];
        let chosen = headings.into_iter().take(columns.end).skip(columns.start);
        let mut results = Results::new([Heading::new("learner")].into_iter().chain(chosen));
        for Score { name, metrics, at_random, coverage, reliability, .. } in &self.scores {
            let ratios = metrics.ratios;
            let factor = |beta| reliability.map(|of| of.resistance_factor(beta));
            let cells: [Cell; 16] = [
                ratios.map(|of| of.mape).into(),
                metrics.rmse.into(),
                metrics.r2.into(),
                ratios.map(|of| of.mean).into(),
                ratios.map(|of| of.poor).into(),
                (*coverage).into(),
                ratios.map(|of| of.deviation).into(),
                ratios.map(|of| of.log_rmse).into(),
                at_random.and_then(|of| of.ratios).map(|of| of.mape).into(),
                at_random.and_then(|of| of.r2).into(),
                metrics.rows.into(),
                reliability.map(|of| of.bias).into(),
                reliability.map(|of| of.cov).into(),
                factor(Reliability::REDUNDANT).into(),
                factor(Reliability::NOT_REDUNDANT).into(),
                reliability.map(|of| of.resistance_factor(Reliability::REDUNDANT) / of.bias).into(),
            ];
            results.push(
                [name.as_str().into()].into_iter().chain(cells.into_iter().skip(columns.start)),
            );
        }
        results
    }
}
