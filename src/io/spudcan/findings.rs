//! The assessments of a table's spudcans, as results and messages.

use rayon::prelude::*;

use super::{Leg, Legs};
use crate::error::require_at_most;
use crate::io::model::Model;
use crate::multiview::calibration::{percent, require_level};
use crate::report::table::{Cell, Heading, Results};
use crate::spudcan::{Assessment, Assessor, Method, Outcome, Scatter, Spudcan};
use crate::units::Unit;
use crate::{Estimate, Result};

/// An assessment for each of some [`Legs`].
#[derive(Debug, Clone)]
pub struct Findings {
    pub(crate) legs: Legs,
    pub(crate) assessor: Assessor,
    pub(crate) scatter: Option<Scatter>,
    /// What the learned rows are, if there are any.
    pub(crate) model_note: Option<String>,
    assessments: Vec<Assessment>,
}

impl Findings {
    /// Assesses every leg, in parallel.
    pub fn new(legs: Legs, assessor: Assessor) -> Result<Self> {
        let assess = |leg: &Leg| match &leg.case {
            Ok(case) => assessor.assess(case),
            Err(why) => Ok(Assessment::without_methods(why)),
        };
        let assessments = legs.all().par_iter().map(assess).collect::<Result<_>>()?;
        Ok(Self { legs, assessor, scatter: None, model_note: None, assessments })
    }

    /// Adds each leg's chance of punch-through. `on_leg` is called as each is done.
    pub fn with_probabilities(mut self, scatter: Scatter, on_leg: impl Fn()) -> Result<Self> {
        for (leg, case) in self.legs.usable() {
            self.assessments[leg.row].probability = self.assessor.probability(case, &scatter)?;
            on_leg();
        }
        Ok(Self { scatter: Some(scatter), ..self })
    }

    /// Adds the peaks that `model` has learned, with their intervals at `level`, such as 0.9. A case
    /// that it cannot take gets a warning instead.
    pub fn with_learned(mut self, model: &Model, level: f64) -> Result<Self> {
        require_level(level)?;
        let (rows, cases): (Vec<_>, Vec<_>) =
            self.legs.usable().map(|(leg, case)| (leg.row, case.clone())).unzip();
        for (row, outcome) in rows.into_iter().zip(model.estimate_spudcans(&cases, level)?) {
            let assessment = &mut self.assessments[row];
            match outcome {
                Ok(estimate) => assessment.add_learned(estimate),
                Err(why) => assessment.warnings.push(format!("there is no learned peak: {why}")),
            }
        }
        let bounds = model
            .ensemble()
            .interval_caveat(level)
            .unwrap_or_else(|| format!("lower and upper bound its {}% interval", percent(level)));
        self.model_note = Some(format!(
            "learned: the given model's peak can turn safe into marginal, and changes no other \
             verdict; {bounds}"
        ));
        Ok(self)
    }

    /// One for each leg, in the table's order.
    pub fn assessments(&self) -> &[Assessment] {
        &self.assessments
    }

    /// One row for each leg and method, with the leg's verdict on each.
    pub fn results(&self) -> Results {
        results(self.pairs())
    }

    /// One row for each leg: its verdict, and why.
    pub fn summary(&self) -> Results {
        let mut summary = Results::new([
            Heading::new("id"),
            Heading::new("profile"),
            Heading::quantity("diameter", Unit::M),
            Heading::quantity("preload", Unit::MN),
            Heading::new("verdict"),
            Heading::new("probability").decimals(3),
            Heading::new("reason"),
        ]);
        for (leg, assessment) in self.pairs() {
            summary.push([
                leg.id.as_str().into(),
                leg.profile.as_deref().into(),
                spudcan(leg).map(Spudcan::diameter).into(),
                spudcan(leg).and_then(Spudcan::preload).into(),
                Cell::word(assessment.verdict.name()),
                assessment.probability.into(),
                assessment.reason.as_str().into(),
            ]);
        }
        summary.without_empty(&["profile", "probability"])
    }

    /// One row for each point of each method's curve, up to a million.
    pub fn curves(&self) -> Result<Results> {
        let mut curves = Results::new([
            Heading::new("id"),
            Heading::new("method"),
            Heading::quantity("depth", Unit::M).decimals(3),
            Heading::quantity("load", Unit::MN).decimals(2),
            Heading::new("mechanism"),
        ]);
        for (leg, case) in self.legs.usable() {
            for &Outcome { method, .. } in &self.assessments[leg.row].outcomes {
                for point in self.assessor.curve(case, method)?.points {
                    let (id, mechanism) = (leg.id.as_str(), Cell::word(point.mechanism.name()));
                    let (depth, load) = (point.depth.into(), point.load.into());
                    curves.push([id.into(), Cell::word(method.name()), depth, load, mechanism]);
                }
            }
            require_at_most("points of curves", curves.rows().len(), 1_000_000)?;
        }
        Ok(curves)
    }

    /// What was met in reading, and each method that was skipped, with the reason.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let skipped = self.pairs().flat_map(|(leg, assessment)| {
            Self::skipped(assessment).map(|note| format!("{}: {note}", leg.id))
        });
        self.legs.notes().iter().cloned().chain(skipped).chain(self.model_note.clone())
    }

    /// What the engineer should check, each under its leg's id.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.pairs().flat_map(|(leg, assessment)| {
            assessment.warnings.iter().map(|warning| format!("{}: {warning}", leg.id))
        })
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (&Leg, &Assessment)> {
        self.legs.all().iter().zip(&self.assessments)
    }

    /// One sentence for the methods that share a reason.
    pub(crate) fn skipped(assessment: &Assessment) -> impl Iterator<Item = String> {
        assessment.declined.chunk_by(|a, b| a.1 == b.1).map(|alike| {
            let names: Vec<_> = alike.iter().map(|(method, _)| method.name()).collect();
            format!("skipped {}: {}", names.join(", "), alike[0].1)
        })
    }
}

fn spudcan(leg: &Leg) -> Option<&Spudcan> {
    leg.case.as_ref().ok()?.spudcan()
}

/// The rows of some legs.
pub(crate) fn results<'a>(legs: impl IntoIterator<Item = (&'a Leg, &'a Assessment)>) -> Results {
    let length = |name| Heading::quantity(name, Unit::M).decimals(2);
    let pressure = |name| Heading::quantity(name, Unit::KPA).decimals(1);
    let mut results = Results::new([
        Heading::new("id"),
        Heading::new("method"),
        pressure("peak"),
        Heading::quantity("peak", Unit::MN).decimals(2),
        length("peak depth"),
        Heading::new("verdict"),
        Heading::new("peak/preload").decimals(2),
        Heading::new("after peak"),
        length("plunge"),
        length("penetration"),
        length("tip penetration"),
        Heading::new("probability").decimals(3),
        pressure("lower"),
        pressure("upper"),
    ]);
    for (leg, assessment) in legs {
        let spudcan = spudcan(leg);
        let mut rows: Vec<Row> = assessment.outcomes.iter().map(Row::of).collect();
        if rows.is_empty() {
            // The verdict needs a row to stand in.
            rows.push(Row { method: Method::Layered.name(), ..Row::default() });
        }
        rows.extend(assessment.learned.as_ref().map(Row::learned));
        for row in rows {
            let load = row.pressure.zip(spudcan).map(|(pressure, it)| pressure * it.area());
            let tip = row.penetration.zip(spudcan.and_then(Spudcan::tip_height));
            results.push([
                leg.id.as_str().into(),
                Cell::word(row.method),
                row.pressure.into(),
                load.into(),
                row.depth.into(),
                Cell::word(assessment.verdict.name()),
                load.zip(spudcan.and_then(Spudcan::preload)).map(|(peak, it)| peak / it).into(),
                row.sequel.map(Cell::word).into(),
                row.plunge.into(),
                row.penetration.into(),
                tip.map(|(penetration, height)| penetration + height).into(),
                assessment.probability.into(),
                row.bounds.0.into(),
                row.bounds.1.into(),
            ]);
        }
    }
    results.without_empty(&["tip penetration", "probability", "lower", "upper"])
}

/// What differs between the rows of one leg.
#[derive(Default)]
struct Row {
    method: &'static str,
    pressure: Option<f64>,
    depth: Option<f64>,
    sequel: Option<&'static str>,
    plunge: Option<f64>,
    penetration: Option<f64>,
    bounds: (Option<f64>, Option<f64>),
}

impl Row {
    fn of(outcome: &Outcome) -> Self {
        Self {
            method: outcome.method.name(),
            pressure: outcome.peak.map(|peak| peak.pressure),
            depth: outcome.peak.map(|peak| peak.depth),
            sequel: Some(outcome.peak.map_or("no peak", |peak| peak.recovery.name())),
            plunge: outcome.peak.and_then(|peak| peak.plunge()),
            penetration: outcome.penetration,
            bounds: (None, None),
        }
    }

    fn learned(estimate: &Estimate) -> Self {
        let (pressure, bounds) = (Some(estimate.value), (estimate.lower, estimate.upper));
        Self { method: "learned", pressure, bounds, ..Self::default() }
    }
}
