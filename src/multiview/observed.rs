//! Encoded records, and the filling in of tests that did not fail.

use ndarray::{Array1, Array2, ArrayView1, Axis};

use super::stand_in_sites::stand_in_sites;
use crate::learn::leave_one_out::Components;
use crate::model::log_transform::standardised;
use crate::model::members::require_logarithms;
use crate::model::normal::{self, Draw};
use crate::model::{Observation, pick};
use crate::split::Groups;
use crate::{Result, Samples};

/// The completion of lower bounds settles in far fewer rounds unless nearly all tests are such.
const MOST_ROUNDS: usize = 40;

/// Features and observations, in the groups that no split parts.
#[derive(Debug, Clone)]
pub(crate) struct Observed {
    pub(crate) x: Array2<f64>,
    pub(crate) y: Vec<Observation>,
    pub(crate) groups: Groups,
    /// Whether the groups are real sites rather than stand-ins.
    pub(crate) are_sites: bool,
}

impl Observed {
    /// Without two `sites`, stand-ins are found.
    pub(super) fn new(x: Array2<f64>, y: Vec<Observation>, sites: Option<Groups>) -> Result<Self> {
        let (values, sites) = (values(&y), sites.filter(|sites| sites.count() > 1));
        let samples = Samples::new(x.view(), values.view())?;
        let are_sites = sites.is_some();
        let groups = sites.map_or_else(|| stand_in_sites(samples), Ok)?;
        Ok(Self { x, y, groups, are_sites })
    }

    pub(super) fn of(samples: Samples<'_>) -> Result<Self> {
        let y = samples.y().iter().map(|&value| value.into()).collect();
        Self::new(samples.x().to_owned(), y, samples.sites().map(Groups::by_site))
    }

    /// Some of the rows. Those of a single group are parted, so that they can still be split.
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        let groups = Some(self.groups.select(rows)).filter(|groups| groups.count() > 1);
        Self {
            x: self.x.select(Axis(0), rows),
            y: pick(&self.y, rows),
            are_sites: self.are_sites && groups.is_some(),
            groups: groups.unwrap_or_else(|| Groups::single_rows(rows.len())),
        }
    }

    pub(crate) fn is_positive(&self) -> bool {
        self.y.iter().all(|observation| observation.value() > 0.0)
    }

    pub(super) fn has_lower_bounds(&self) -> bool {
        self.y.iter().any(|observation| observation.is_lower_bound())
    }

    /// The observations in the scale that a blend works in.
    pub(crate) fn working(&self, in_logs: bool) -> Result<Vec<Observation>> {
        if !in_logs {
            return Ok(self.y.clone());
        }
        require_logarithms("target", self.y.iter().map(|observation| observation.value()))?;
        Ok(self.y.iter().map(|observation| observation.map(f64::ln)).collect())
    }

    /// The `working` observations as numbers. Each lower bound becomes the value to be expected of
    /// a test that got that far, by a regression on the other rows that starts from `guide`.
    pub(crate) fn completed(
        &self,
        working: &[Observation],
        guide: Option<ArrayView1<'_, f64>>,
    ) -> Result<Array1<f64>> {
        let mut completed = values(working);
        if !self.has_lower_bounds() {
            return Ok(completed);
        }
        let guide = guide.map_or_else(|| Array1::zeros(working.len()), |guide| guide.to_owned());
        let components = Components::of(standardised(self.x.view()).view())?;
        let mut regression = components.regression((&completed - &guide).view());
        for round in 1..=MOST_ROUNDS {
            let remainder = &completed - &guide;
            // The bounds themselves would pass for noise, so the penalty is chosen again without them.
            if round == 3 {
                regression = components.regression(remainder.view());
            }
            let expected = &completed - regression.residuals(remainder.view());
            // A half step, since rows that predict each other would otherwise overshoot in turn.
            let step = (completed_near(working, expected.view()) - &completed) / 2.0;
            completed += &step;
            if round > 3 && step.abs().sum() < 1e-4 * completed.std(0.0) * step.len() as f64 {
                break;
            }
        }
        Ok(completed)
    }
}

/// The observations as numbers, where they scatter normally about `expected`.
pub(super) fn completed_near(known: &[Observation], expected: ArrayView1<'_, f64>) -> Array1<f64> {
    let errors = known.iter().zip(expected).map(|(it, at)| Draw::from(it.map(|value| value - at)));
    let (_, deviation) = normal::fit(&errors.collect::<Vec<_>>(), Some(0.0));
    let complete = |(&known, &expected): (&Observation, &f64)| match known {
        Observation::Exact(value) => value,
        Observation::AtLeast(_) => expected + normal::moments(known, expected, deviation).0,
    };
    known.iter().zip(expected).map(complete).collect()
}

pub(super) fn values(observations: &[Observation]) -> Array1<f64> {
    observations.iter().map(|observation| observation.value()).collect()
}
