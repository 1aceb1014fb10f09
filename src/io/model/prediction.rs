//! Predictions for a table, with what makes each of them doubtful.

use std::path::Path;

use ndarray::Array2;

use super::cases::Cases;
use super::dataset::ids;
use super::frame::Input;
use super::schema::{Guess, brief};
use super::{Messages, Model};
use crate::io::table::{Header, Table};
use crate::multiview::calibration::{percent, require_level};
use crate::report::table::{Cell, Heading, Results};
use crate::{Estimate, Predictor, Result};

const SIMILAR_RECORDS: usize = 3;

/// What [`Model::predict`] gives.
#[derive(Debug, Clone)]
pub struct Predictions {
    estimates: Vec<Estimate>,
    results: Results,
    messages: Messages,
}

impl Predictions {
    /// One for each row, in the target's unit.
    pub fn estimates(&self) -> &[Estimate] {
        &self.estimates
    }

    /// The estimates with ids, the inputs that are out of range, and the most similar records.
    pub fn results(&self) -> &Results {
        &self.results
    }

    /// Notes on the bounds, and a warning for each doubtful row.
    pub fn messages(&self) -> &Messages {
        &self.messages
    }
}

impl Model {
    /// Predicts each row of `table`, whose columns may be in any order and unit. `layers` is the
    /// file of profiles, for a model that was trained with them.
    pub fn predict(&self, table: &Table, layers: Option<&Path>, level: f64) -> Result<Predictions> {
        let (model, target) = (&self.0, Header::parse(&self.0.target));
        let mut messages = Messages {
            notes: table.notes().iter().map(ToString::to_string).collect::<Vec<_>>(),
            warnings: Vec::new(),
        };
        let cases = model.encoding.read_cases(table, layers, target.name(), &mut messages)?;
        let inputs = if let Cases::Plain = cases {
            let headers: Vec<Header> =
                model.features.0.iter().map(|feature| Header::parse(&feature.name)).collect();
            let known: Vec<&str> =
                headers.iter().map(Header::name).chain(["id", "site", target.name()]).collect();
            messages.warnings.extend(table.unknown_columns(&known).iter().map(ToString::to_string));
            model.features.read(table)?
        } else {
            cases.inputs().map_err(|error| table.locate(error))?
        };
        require_level(level)?;
        let (mut estimates, x, guesses) =
            self.estimate(&inputs, table.rows(), level).map_err(|error| table.locate(error))?;
        for (estimate, scale) in
            estimates.iter_mut().zip(cases.target_scales(&target, table.rows())?)
        {
            estimate.scale(scale);
        }

        let (ids, doubts) = (ids(table)?, self.doubts(&x, guesses)?);
        let similar = model.ensemble.similar(x.view(), SIMILAR_RECORDS)?;
        let with_unit = |name: &str| Heading::new(super::with_unit_of(name, &target));
        let mut results = Results::new([
            Heading::new("id"),
            with_unit("prediction"),
            with_unit("lower"),
            with_unit("upper"),
            Heading::new("in range"),
            with_unit("design"),
            Heading::new("outside"),
            Heading::new("similar"),
        ]);
        for (((id, estimate), doubts), similar) in
            ids.into_iter().zip(&estimates).zip(doubts).zip(similar)
        {
            messages
                .warnings
                .extend(doubts.iter().map(|(name, cause)| format!("{id}: {name} {cause}")));
            if estimate.value < 0.0 {
                messages.warnings.push(format!("{id}: the prediction is negative"));
            }
            let outside: Vec<&str> = doubts.iter().map(|(name, _)| *name).collect();
            let similar: Vec<&str> =
                similar.iter().filter_map(|&at| Some(model.ids.get(at)?.as_str())).collect();
            results.push([
                id.into(),
                estimate.value.into(),
                estimate.lower.into(),
                estimate.upper.into(),
                estimate.in_range.into(),
                estimate.design.into(),
                if outside.is_empty() { Cell::Empty } else { outside.join("; ").into() },
                similar.join("; ").into(),
            ]);
        }
        if !matches!(cases, Cases::Plain) && estimates.iter().any(|it| it.in_range == Some(false)) {
            messages.notes.push("the values in the warnings are in m, kN, kPa and degrees".into());
        }
        messages.notes.extend(model.ensemble.interval_caveat(level));
        if estimates.iter().any(|estimate| estimate.lower.is_some()) {
            let percent = percent(level);
            messages.notes.push(format!(
                "the measured value lies between lower and upper in {percent}% of cases, and above design in {percent}%"
            ));
        }
        Ok(Predictions { estimates, results, messages })
    }

    pub(super) fn estimate(
        &self,
        inputs: &[Input],
        rows: usize,
        level: f64,
    ) -> Result<(Vec<Estimate>, Array2<f64>, Vec<Guess>)> {
        let (x, guesses) = self.0.features.encode(inputs, &(0..rows).collect::<Vec<_>>())?;
        let mut estimates = self.0.ensemble.estimate(x.view(), level)?;
        guesses.iter().for_each(|guess| estimates[guess.row].in_range = Some(false));
        Ok((estimates, x, guesses))
    }

    /// For each row, the features that were guessed at or lie outside the training data, and how.
    fn doubts(&self, x: &Array2<f64>, guesses: Vec<Guess>) -> Result<Vec<Vec<(&str, String)>>> {
        let (features, owners) = (&self.0.features.0, self.0.features.owners());
        let mut doubts = vec![Vec::new(); x.nrows()];
        for Guess { row, feature, cause } in guesses {
            doubts[row].push((features[feature].name.as_str(), cause));
        }
        for (doubts, outside) in doubts.iter_mut().zip(self.0.ensemble.outside(x.view())?) {
            for one in outside.into_iter().filter(|one| owners[one.feature].1.is_none()) {
                let [value, least, most] = [one.value, one.least, one.most].map(brief);
                let cause = format!("is {value}, outside the training range of {least} to {most}");
                doubts.push((owners[one.feature].0.name.as_str(), cause));
            }
        }
        Ok(doubts)
    }
}
