//! The settings of an assessment, and the calls that make one.

use std::borrow::Cow;
use std::sync::Arc;

use super::assessment::Assessment;
use super::case::{Spudcan, SpudcanCase};
use super::curve::Curve;
use super::footing::Footing;
use super::ground::Ground;
use super::limit_analysis::{Collapse, LimitAnalysis};
use super::method::SpudcanMethod;
use super::methods::{Method, SolverProgress, WatchedLimitAnalysis};
use super::outcome::MethodOutcome;
use super::seabeds::{Seabed, seabeds};
use super::settings::{SandSettings, ShearCoefficient};
use super::trace::{Extent, Tracer};
use super::verdict::{Evidence, judge};
use crate::error::require_within;
use crate::note::Note;
use crate::{Error, Result};

/// Runs the methods. Its settings are checked when it is used.
#[derive(Debug, Clone)]
pub struct Assessor {
    pub(crate) margin: f64,
    pub(crate) sand: SandSettings,
    added: Vec<Arc<dyn SpudcanMethod>>,
}

impl Default for Assessor {
    fn default() -> Self {
        Self { margin: 1.5, sand: SandSettings::default(), added: Vec::new() }
    }
}

impl Assessor {
    /// The default settings, with the methods of [`Method::DEFAULT`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the least peak/preload that counts as safe; by default 1.5.
    #[must_use]
    pub fn margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// Sets the coefficient of punching shear; by default SNAME's.
    #[must_use]
    pub fn shear_coefficient(self, shear: ShearCoefficient) -> Self {
        Self { sand: SandSettings { shear, ..self.sand }, ..self }
    }

    /// Sets the sand's critical-state friction angle, degrees; by default 31.
    #[must_use]
    pub fn phi_cv(self, phi_cv: f64) -> Self {
        Self { sand: SandSettings { phi_cv, ..self.sand }, ..self }
    }

    /// Adds a method, such as [`Method::LimitAnalysis`] or one of your own. The verdict is the
    /// worst of all.
    #[must_use]
    pub fn with_method(mut self, method: impl SpudcanMethod + 'static) -> Self {
        self.added.push(Arc::new(method));
        self
    }

    /// Adds [`Method::LimitAnalysis`], and tells `progress` how it is getting on.
    #[must_use]
    pub fn with_limit_analysis(
        self,
        progress: impl Fn(SolverProgress) + Send + Sync + 'static,
    ) -> Self {
        let name = Method::LimitAnalysis.name();
        self.with_method(WatchedLimitAnalysis { name, progress: Box::new(progress) })
    }

    /// Every method's outcome on every seabed of the case, and the verdict. A method that does not
    /// cover the case is listed with its reason, and is no error.
    ///
    /// # Errors
    /// If a setting is out of its range.
    pub fn assess(&self, case: &SpudcanCase) -> Result<Assessment> {
        let (spudcan, seabeds) = match self.prepare(case) {
            Err(Error::Declined(why)) => return Ok(Assessment::without_methods(why)),
            prepared => prepared?,
        };
        let evidence = seabeds.iter().map(|seabed| self.evidence(spudcan, seabed)).collect();
        Ok(judge(evidence, spudcan, self.margin))
    }

    /// The whole curve by one method. Of several seabeds it takes the first, read as undrained.
    ///
    /// # Errors
    /// [`Error::Declined`] if the method does not cover the case, or if a setting is out of range.
    pub fn curve(&self, case: &SpudcanCase, method: impl SpudcanMethod) -> Result<Curve> {
        let (spudcan, seabeds) = self.prepare(case)?;
        let footing = self.footing(spudcan, known_ground(&seabeds[0])?);
        Tracer::new(&method, &footing).and_then(|tracer| tracer.worked_curve()).map_err(declined)
    }

    /// One method's peak as a pressure, kPa, whatever the preload: what a test would measure. It is
    /// `None` if the curve has no peak. Of several seabeds it takes the lowest.
    ///
    /// # Errors
    /// As [`curve`](Self::curve).
    pub fn peak_pressure(
        &self,
        case: &SpudcanCase,
        method: impl SpudcanMethod,
    ) -> Result<Option<f64>> {
        let (spudcan, seabeds) = self.prepare(case)?;
        let on_seabed = |seabed: &Seabed| {
            let footing = self.footing(spudcan, known_ground(seabed)?);
            let tracer = Tracer::new(&method, &footing).map_err(declined)?;
            if let Some(depth) = tracer.resistance.peak_depth() {
                return Ok(Some(tracer.point(depth).load / spudcan.area()));
            }
            let curve = tracer.curve(Extent::Peaks).map_err(declined)?;
            Ok(curve.governing_peak(None).or(curve.peaks.first().copied()).map(|it| it.pressure))
        };
        let either = |one: Result<Option<f64>>, other: Result<Option<f64>>| match (one, other) {
            (Ok(one), Ok(other)) => Ok(one.into_iter().chain(other).reduce(f64::min)),
            (one, other) => one.or(other),
        };
        seabeds.iter().map(on_seabed).reduce(either).unwrap_or(Ok(None))
    }

    /// The whole curve behind each outcome of this assessor's `assessment` of `case`, in order.
    ///
    /// # Errors
    /// If the assessment is of another case, or by other methods.
    pub fn curves(&self, case: &SpudcanCase, assessment: &Assessment) -> Result<Vec<Curve>> {
        let mut curves = Vec::new();
        let mut outcomes = assessment.outcomes.iter().peekable();
        if outcomes.peek().is_none() {
            return Ok(curves);
        }
        let (spudcan, seabeds) = self.prepare(case)?;
        for seabed in &seabeds {
            let Some(ground) = &seabed.ground else { continue };
            let footing = self.footing(spudcan, ground);
            for method in self.methods() {
                let is_next =
                    |it: &&MethodOutcome| it.seabed == seabed.name && it.method == method.name();
                let Some(outcome) = outcomes.next_if(is_next) else { continue };
                curves.push(match &outcome.kept_curve {
                    Some(curve) => Curve::clone(curve),
                    None => Tracer::new(method, &footing)
                        .and_then(|it| it.worked_curve())
                        .map_err(declined)?,
                });
            }
        }
        match outcomes.next() {
            Some(_) => Err(Error::invalid("assessment", "is not this assessor's, of this case")),
            None => Ok(curves),
        }
    }

    /// How the clay fails by limit analysis, if that is among the outcomes: on its worst seabed, at
    /// the peak or else at the final penetration.
    ///
    /// # Errors
    /// If a setting is out of its range.
    pub fn collapse(
        &self,
        case: &SpudcanCase,
        assessment: &Assessment,
    ) -> Result<Option<Collapse>> {
        let analysed =
            assessment.outcomes.iter().filter(|it| it.method == Method::LimitAnalysis.name());
        let Some(outcome) = analysed.rev().max_by_key(|it| it.finding) else { return Ok(None) };
        let (spudcan, seabeds) = self.prepare(case)?;
        let Some(seabed) = seabeds.iter().find(|it| it.name == outcome.seabed) else {
            return Ok(None);
        };
        let depth = outcome.peak.map(|peak| peak.depth).or(outcome.penetration).unwrap_or(0.0);
        let footing = self.footing(spudcan, known_ground(seabed)?);
        LimitAnalysis::new()
            .collapse(footing.clay().su(), spudcan.diameter(), depth.max(0.0))
            .map(Some)
    }

    /// The spudcan, and at least one seabed.
    pub(super) fn prepare<'a>(&self, case: &'a SpudcanCase) -> Result<(&'a Spudcan, Vec<Seabed>)> {
        require_within("margin", self.margin, 1.0..=100.0, "")?;
        self.sand.check()?;
        let spudcan = case.known_spudcan()?;
        Ok((spudcan, seabeds(case, spudcan.diameter(), self.sand.phi_cv)?))
    }

    pub(super) fn methods(&self) -> impl Iterator<Item = &dyn SpudcanMethod> {
        let built_in = Method::DEFAULT.iter().map(|method| method as &dyn SpudcanMethod);
        built_in.chain(self.added.iter().map(|method| &**method))
    }

    pub(super) fn footing<'a>(&self, spudcan: &Spudcan, ground: &'a Ground) -> Footing<'a> {
        Footing::new(*spudcan, Cow::Borrowed(ground), self.sand)
    }

    fn evidence<'a>(&self, spudcan: &Spudcan, seabed: &'a Seabed) -> Evidence<'a> {
        let (outcomes, declined, notes) = Default::default();
        let mut evidence = Evidence { seabed, outcomes, declined, notes };
        let Some(ground) = &seabed.ground else { return evidence };
        let footing = self.footing(spudcan, ground);
        for method in self.methods() {
            let traced = Tracer::new(method, &footing).and_then(|tracer| {
                let curve = match method.is_slow() {
                    true => tracer.worked_curve(),
                    false => tracer.curve(Extent::Penetration),
                };
                Ok((curve?, tracer.resistance.notes()))
            });
            match traced {
                Ok((curve, notes)) => {
                    let mut outcome =
                        MethodOutcome::of(method.name(), &curve, spudcan, self.margin);
                    outcome.seabed.clone_from(&seabed.name);
                    outcome.kept_curve = method.is_slow().then(|| Box::new(curve));
                    evidence.outcomes.push(outcome);
                    evidence.notes.extend(notes);
                }
                Err(why) => evidence.declined.push((method.name().into(), why)),
            }
        }
        evidence
    }
}

fn known_ground(seabed: &Seabed) -> Result<&Ground> {
    let why = || seabed.unknown.as_ref().map(Note::to_string).unwrap_or_default();
    seabed.ground.as_ref().ok_or_else(|| Error::Declined(why()))
}

fn declined(why: Note) -> Error {
    Error::Declined(why.to_string())
}
