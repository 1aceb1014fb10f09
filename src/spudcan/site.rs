//! The legs at one site, assessed together.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::assessment::{Assessment, Verdict};
use super::assessor::Assessor;
use super::case::{Spudcan, SpudcanCase};
use super::penetration_record::PenetrationRecord;
use super::uncertainty::SoilUncertainty;
use super::update::{DrawnSeabeds, RecordFit};
use crate::note::{Detail, Note, NoteKind};
use crate::{Error, Estimate, Result};

const SKIPPED: NoteKind = NoteKind::info("methods-skipped", "skipped {methods}: {reason}");
const NO_LEARNED_PEAK: NoteKind =
    NoteKind::warning("no-learned-peak", "there is no learned peak: {reason}");
const RECORDED_PLUNGE: NoteKind = NoteKind::warning(
    "recorded-plunge",
    "the record of {leg} shows a punch-through: after a peak of {peak} the leg went down {plunge} \
     under less load",
);
const UNEXPLAINED: NoteKind = NoteKind::warning(
    "record-unexplained",
    "no plausible seabed explains the record of {leg}, so it updates nothing; check its units and \
     its zero, and otherwise doubt the profile",
);
const FEW_SEABEDS: NoteKind = NoteKind::warning(
    "few-seabeds-explain",
    "few of the drawn seabeds explain the records, so the updated band may be too narrow; draw more",
);

/// An update from fewer seabeds than this is rough.
const FEWEST_SEABEDS: f64 = 10.0;

/// One leg of a rig.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Leg {
    /// Its name.
    pub id: String,
    /// The case, or why its ground cannot be used.
    pub case: Result<SpudcanCase, String>,
    /// What was measured as it was preloaded.
    pub record: Option<PenetrationRecord>,
}

impl Leg {
    /// A leg without a record.
    pub fn new(id: impl Into<String>, case: SpudcanCase) -> Self {
        Self { id: id.into(), case: Ok(case), record: None }
    }

    /// A leg whose ground cannot be used, and why.
    pub fn without_case(id: impl Into<String>, why: impl Into<String>) -> Self {
        Self { id: id.into(), case: Err(why.into()), record: None }
    }

    /// Its spudcan, if that is known.
    pub fn spudcan(&self) -> Option<&Spudcan> {
        self.case.as_ref().ok()?.spudcan()
    }

    /// Sets what was measured as it was preloaded.
    #[must_use]
    pub fn with_record(self, record: PenetrationRecord) -> Self {
        Self { record: Some(record), ..self }
    }
}

/// An assessment for each of some legs.
#[derive(Debug, Clone)]
pub struct SiteAssessment {
    assessor: Assessor,
    uncertainty: Option<SoilUncertainty>,
    legs: Vec<Leg>,
    assessments: Vec<Assessment>,
}

impl SiteAssessment {
    /// Assesses every leg, in parallel.
    ///
    /// # Errors
    /// If a setting is out of its range.
    pub fn new(legs: Vec<Leg>, assessor: Assessor) -> Result<Self> {
        let assess = |leg: &Leg| match &leg.case {
            Ok(case) => assessor.assess(case),
            Err(why) => Ok(Assessment::without_methods(why)),
        };
        let assessments = legs.par_iter().map(assess).collect::<Result<_>>()?;
        Ok(Self { assessor, uncertainty: None, legs, assessments })
    }

    /// Adds each leg's chance of punch-through and, for the legs on a profile that has a record, the
    /// updated forecast. `on_leg` is called as each leg's chance is found.
    ///
    /// # Errors
    /// If a value of `uncertainty` is out of its range, or with a record it draws over 50,000 seabeds.
    pub fn with_uncertainty(
        mut self,
        uncertainty: SoilUncertainty,
        on_leg: impl Fn(),
    ) -> Result<Self> {
        for group in self.groups_with_records() {
            self.heed_plunges(&group);
            self.update(&group, &uncertainty)?;
        }
        for (leg, assessment) in self.legs.iter().zip(&mut self.assessments) {
            if let Ok(case) = &leg.case
                && let Some(chance) = self.assessor.probability(case, &uncertainty)?
            {
                assessment.add_probability(chance);
            }
            on_leg();
        }
        Ok(Self { uncertainty: Some(uncertainty), ..self })
    }

    /// Adds learned peaks in kPa, which `estimate` gives for the legs' cases in order. A case that it
    /// cannot take gets a warning instead.
    ///
    /// # Errors
    /// Those of `estimate`.
    pub fn with_learned(
        mut self,
        estimate: impl FnOnce(&[SpudcanCase]) -> Result<Vec<Result<Estimate>>>,
    ) -> Result<Self> {
        let legs = self.legs.iter().zip(&mut self.assessments);
        let (cases, assessments): (Vec<_>, Vec<_>) =
            legs.filter_map(|(leg, assessment)| Some((leg.case.clone().ok()?, assessment))).unzip();
        for (assessment, estimate) in assessments.into_iter().zip(estimate(&cases)?) {
            match estimate {
                Ok(estimate) => assessment.add_learned(estimate),
                Err(why) => {
                    assessment.notes.push(NO_LEARNED_PEAK.note().with("reason", why.to_string()))
                }
            }
        }
        Ok(self)
    }

    /// Each leg with its assessment, in the order given.
    pub fn legs(&self) -> impl ExactSizeIterator<Item = (&Leg, &Assessment)> {
        self.legs.iter().zip(&self.assessments)
    }

    /// One for each leg, in the order given.
    pub fn assessments(&self) -> &[Assessment] {
        &self.assessments
    }

    /// What made the assessments.
    pub fn assessor(&self) -> &Assessor {
        &self.assessor
    }

    /// What the probabilities rest on, if there are any.
    pub fn uncertainty(&self) -> Option<&SoilUncertainty> {
        self.uncertainty.as_ref()
    }

    /// Each leg's notes and skipped methods, under its id.
    pub fn notes(&self) -> impl Iterator<Item = Note> {
        self.legs().flat_map(|(leg, assessment)| {
            let skipped = assessment.declined.chunk_by(|a, b| a.1 == b.1).map(|alike| {
                let names: Vec<&str> = alike.iter().map(|(method, _)| &**method).collect();
                SKIPPED.note().with("methods", names.join(", ")).with("reason", alike[0].1.clone())
            });
            assessment.notes.iter().cloned().chain(skipped).map(|note| note.about(&leg.id))
        })
    }

    fn case(&self, leg: usize) -> Option<&SpudcanCase> {
        self.legs[leg].case.as_ref().ok().filter(|case| case.spudcan().is_some())
    }

    /// For each profile that has a record, the positions of its legs.
    fn groups_with_records(&self) -> Vec<Vec<usize>> {
        let profiles = |leg: usize| self.case(leg).map(SpudcanCase::profiles);
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for recorded in (0..self.legs.len()).filter(|&leg| self.legs[leg].record.is_some()) {
            if profiles(recorded).is_some() && !groups.iter().any(|it| it.contains(&recorded)) {
                groups.push(
                    (0..self.legs.len()).filter(|&it| profiles(it) == profiles(recorded)).collect(),
                );
            }
        }
        groups
    }

    /// A leg that has punched through has that verdict, and no other on its profile is safe.
    fn heed_plunges(&mut self, group: &[usize]) {
        for &recorded in group {
            let leg = &self.legs[recorded];
            let record = leg.record.as_ref().zip(leg.spudcan());
            let Some((peak, end)) = record.and_then(|(it, spudcan)| it.plunge(spudcan.diameter()))
            else {
                continue;
            };
            let note = RECORDED_PLUNGE.note().with("leg", &leg.id);
            let note = note.with("peak", Detail::LargeForce(peak.load));
            let note = note.with("plunge", Detail::Length(end.penetration - peak.penetration));
            for &leg in group {
                self.assessments[leg].notes.push(note.clone());
                self.assessments[leg].doubt(note.clone());
            }
            let own = &mut self.assessments[recorded];
            (own.verdict, own.reason) = (Verdict::PunchThrough, note);
        }
    }

    fn update(&mut self, group: &[usize], uncertainty: &SoilUncertainty) -> Result<()> {
        let spudcan = |leg: usize| self.legs[leg].spudcan().copied();
        let legs: Vec<_> = group.iter().filter_map(|&leg| Some((leg, spudcan(leg)?))).collect();
        let case = self.case(group[0]).ok_or_else(|| Error::invalid("leg", "has no case"))?;
        let Some(drawn) = DrawnSeabeds::about(case, &self.assessor, uncertainty)? else {
            return Ok(());
        };
        let (mut fits, mut doubts) = (Vec::<(usize, RecordFit)>::new(), Vec::new());
        for (leg, spudcan) in &legs {
            let Some(record) = &self.legs[*leg].record else { continue };
            match drawn.fit(spudcan, record) {
                Some(fit) => fits.push((*leg, fit)),
                None => {
                    doubts.push(UNEXPLAINED.note().with("leg", Detail::from(&self.legs[*leg].id)))
                }
            }
        }
        for (leg, spudcan) in legs {
            let own = fits.iter().find(|(recorded, _)| *recorded == leg).map(|(_, fit)| fit);
            let others: Vec<_> = fits.iter().filter(|it| it.0 != leg).map(|(_, fit)| fit).collect();
            let assessment = &mut self.assessments[leg];
            for doubt in &doubts {
                assessment.notes.push(doubt.clone());
                assessment.doubt(doubt.clone());
            }
            let forecast =
                (!fits.is_empty()).then(|| drawn.forecast(&spudcan, own, &others)).flatten();
            if let Some(forecast) = forecast {
                let is_rough = forecast.effective_seabeds < FEWEST_SEABEDS;
                assessment.notes.extend(is_rough.then(|| FEW_SEABEDS.note()));
                assessment.add_updated(forecast);
            }
        }
        Ok(())
    }
}
