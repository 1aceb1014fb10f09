//! How piles are to be designed: the methods, the code, the site's tests and the cross-check.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::calibration::SiteFactor;
use super::candidate::{Candidate, Toe};
use super::code::Code;
use super::cross_check::CrossCheck;
use super::job::DesignJob;
use super::methods::{Calibrated, MethodChoice};
use super::result::Design;
use super::sizing::USUAL_STEP;
use crate::error::{require_level, require_within};
use crate::model::{Dataset, Model};
use crate::note::Note;
use crate::pile::calculator::CapacityCalculator;
use crate::pile::case::PileCase;
use crate::pile::method::{Basis, PileMethod};
use crate::pile::methods::Method;
use crate::pile::settings::Settings;
use crate::pile::settlement::LoadSettlement;
use crate::{Error, Result};

/// How piles are to be designed.
///
/// ```
/// use geocapacity::pile::{Candidate, DesignLoad, Designer, Outcome, Pile, Settings, Toe};
/// use geocapacity::soil::{Layer, Profile, Soil, Water};
///
/// let sand = |n| Profile::new([Layer::new(0.0, 30.0, Soil::Sand).with_n(n)])?.with_water(Water::at(2.0));
/// let candidate = Candidate::new("P1", Pile::hp("HP12x74")?, Toe::ToBeFound)
///     .with_load(DesignLoad::with_safety_factor(300.0, 2.5)?)
///     .in_profile("B1", sand(25.0)?)?
///     .in_profile("B2", sand(12.0)?)?;
///
/// let design = Designer::new(Settings::new()).design(&candidate)?;
/// assert_eq!(design.outcome, Some(Outcome::Carried));
/// assert_eq!(design.governing_result().unwrap().0.name, "B2");
/// # Ok::<(), geocapacity::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Designer {
    settings: Settings,
    methods: MethodChoice,
    code: Option<Code>,
    step: f64,
    compares_by_level: bool,
    toe_share: f64,
    cross_check: Option<CrossCheck>,
    tests: Option<(Dataset<PileCase>, Basis)>,
    /// What the tests show at each site, and under `None` at all of them together.
    sites: OnceLock<BTreeMap<Option<String>, Site>>,
}

#[derive(Debug, Clone)]
struct Site {
    tests: Dataset<PileCase>,
    factors: Vec<SiteFactor>,
}

impl Designer {
    /// The methods that [suit](Method::suited_to) each profile, and no learned estimate.
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            methods: MethodChoice::default(),
            code: None,
            step: USUAL_STEP,
            compares_by_level: true,
            toe_share: 1.0,
            cross_check: None,
            tests: None,
            sites: OnceLock::new(),
        }
    }

    /// Runs these of the built-in methods, in every profile.
    #[must_use]
    pub fn methods(mut self, methods: &[Method]) -> Self {
        let chosen = Method::ALL.iter().copied().filter(|method| methods.contains(method));
        self.methods.built_in = Some(chosen.collect());
        Self { sites: OnceLock::new(), ..self }
    }

    /// Runs a method of your own as well.
    ///
    /// # Errors
    ///
    /// A name that another method has.
    pub fn with_method(mut self, method: impl PileMethod + 'static) -> Result<Self> {
        if self.method(method.name()).is_some() {
            return Err(Error::invalid("method", format!("two are named {}", method.name())));
        }
        self.methods.added.push(Arc::new(method));
        Ok(Self { sites: OnceLock::new(), ..self })
    }

    /// Takes the factors on resistance from `code`. A load's own resistance factor replaces them,
    /// and a working load, which has a safety factor, is first multiplied by 1.35.
    #[must_use]
    pub fn code(self, code: Code) -> Self {
        Self { code: Some(code), ..self }
    }

    /// Tries toes this far apart, m; the default is 0.1.
    ///
    /// # Errors
    ///
    /// A step outside 0.01 to 2 m.
    pub fn step(self, step: f64) -> Result<Self> {
        require_within("step", step, 0.01..=2.0, "m")?;
        Ok(Self { step, ..self })
    }

    /// Finds one toe depth for all profiles, as for piles that follow sloping ground. By default
    /// profiles that all have a ground level get one toe level.
    #[must_use]
    pub fn by_depth(self) -> Self {
        Self { compares_by_level: false, ..self }
    }

    /// The share of the toe resistance that is mobilised under downdrag. The default is all of it,
    /// which gives the greatest drag.
    ///
    /// # Errors
    ///
    /// A share outside 0 to 1.
    pub fn toe_mobilised(self, toe_share: f64) -> Result<Self> {
        require_within("toe mobilised", toe_share, 0.0..=1.0, "")?;
        Ok(Self { toe_share, ..self })
    }

    /// Adds a learned estimate with its interval at `level`, such as 0.9: from `model`, or else
    /// from the built-in one. It is a cross-check, and never governs.
    ///
    /// # Errors
    ///
    /// A level outside 0.5 to 0.9999.
    pub fn cross_check(self, model: Option<Model<PileCase>>, level: f64) -> Result<Self> {
        require_level(level)?;
        Ok(Self { cross_check: Some(CrossCheck { model, level }), ..self })
    }

    /// Calibrates each method, and the learned estimate, on load tests in compression (kN) that
    /// were read by the criterion `basis`. Capacities, sizing and settlement then follow them.
    #[must_use]
    pub fn site_tests(self, tests: Dataset<PileCase>, basis: Basis) -> Self {
        Self { tests: Some((tests, basis)), sites: OnceLock::new(), ..self }
    }

    /// The settings of the methods.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    #[cfg(feature = "cli")]
    pub(crate) fn has_site_tests(&self) -> bool {
        self.tests.is_some()
    }

    /// The methods that run in any of `cases`, in their usual order.
    #[cfg(feature = "cli")]
    pub(crate) fn method_names<'a>(
        &self,
        cases: impl Iterator<Item = &'a PileCase>,
    ) -> Vec<&'static str> {
        let used: std::collections::BTreeSet<_> =
            cases.flat_map(|it| self.methods.in_profile(it)).map(|it| it.name()).collect();
        let names = self.methods.in_any_profile().into_iter().map(|method| method.name());
        names.filter(|name| used.contains(name)).collect()
    }

    /// What holds for every design.
    pub fn notes(&self) -> Vec<Note> {
        self.cross_check.iter().flat_map(CrossCheck::notes).collect()
    }

    /// Designs one pile. A method that cannot run gives its reason, and the others still do.
    ///
    /// # Errors
    ///
    /// A candidate without a profile, with a toe to be found and no load, or with a load that has
    /// no factor and no code to give one; a code's factor that is named after no method; a fault
    /// of the learned model.
    pub fn design(&self, candidate: &Candidate) -> Result<Design> {
        self.check(candidate)?;
        let site = self.site(candidate);
        let bare = candidate.without_surcharge();
        let job = DesignJob {
            candidate: bare.as_ref().unwrap_or(candidate),
            surcharged: candidate,
            methods: &self.methods,
            calibrated: self.calibrated(site.map_or(&[], |site| &site.factors)),
            code: self.code.as_ref(),
            step: self.step,
            compares_by_level: self.compares_by_level,
            toe_share: self.toe_share,
        };
        let mut design = job.run();
        if self.tests.is_some() {
            design.note_calibration(site.map_or(&[], |site| site.tests.cases()));
            design.before_tests =
                Some(Box::new(DesignJob { calibrated: self.calibrated(&[]), ..job }.run()));
        }
        if let Some(cross_check) = &self.cross_check {
            let cases: Vec<_> =
                design.profiles.iter().filter_map(|it| it.case.clone().ok()).collect();
            let estimates =
                cross_check.estimates(&cases, site.map(|site| &site.tests), &mut design.notes)?;
            let mut estimates = estimates.into_iter();
            for profile in &mut design.profiles {
                let unplaced = |reason: &Note| Some(Err(reason.clone()));
                profile.learned = profile.case.as_ref().map_or_else(unplaced, |_| estimates.next());
            }
        }
        Ok(design)
    }

    /// Designs many piles, on every core.
    ///
    /// # Errors
    ///
    /// As [`design`](Self::design), as an [`Error::Item`] with the candidate's position.
    pub fn design_each(&self, candidates: &[Candidate]) -> Result<Vec<Design>> {
        let designs: Vec<_> = candidates.par_iter().map(|it| self.design(it)).collect();
        designs.into_iter().enumerate().map(|(at, it)| it.map_err(|it| it.at_item(at))).collect()
    }

    /// The calculation behind a method's result in `design`, for `case` in one of its profiles.
    ///
    /// # Errors
    ///
    /// [`Error::Declined`] if the method does not cover the case, and [`Error::Invalid`] if no
    /// method has this name.
    pub fn calculator<'a>(
        &'a self,
        design: &Design,
        case: &'a PileCase,
        method: &str,
    ) -> Result<CapacityCalculator<'a>> {
        Ok(self.calibrated(&design.site_factors).calculator(self.named(method)?, case)?)
    }

    /// The load-settlement curve that goes with that result.
    ///
    /// # Errors
    ///
    /// As [`calculator`](Self::calculator), or a pile whose stiffness is not known.
    pub fn load_settlement(
        &self,
        design: &Design,
        case: &PileCase,
        method: &str,
    ) -> Result<LoadSettlement> {
        let calibrated = self.calibrated(&design.site_factors);
        Ok(LoadSettlement::new(&calibrated.springs(self.named(method)?, case)?)?)
    }

    /// The learned estimate of each case before any site test, with the level of its interval.
    #[cfg(feature = "cli")]
    pub(crate) fn learned(
        &self,
        cases: &[PileCase],
    ) -> Option<(Vec<Option<crate::Estimate>>, f64)> {
        let cross_check = self.cross_check.as_ref()?;
        let estimates = cross_check.estimates(cases, None, &mut Vec::new()).ok()?;
        Some((estimates.into_iter().map(Result::ok).collect(), cross_check.level))
    }

    fn method(&self, name: &str) -> Option<&dyn PileMethod> {
        self.methods.in_any_profile().into_iter().find(|method| method.name() == name)
    }

    fn named(&self, name: &str) -> Result<&dyn PileMethod> {
        self.method(name).ok_or_else(|| Error::invalid("method", format!("none is named {name}")))
    }

    fn calibrated<'a>(&'a self, site_factors: &'a [SiteFactor]) -> Calibrated<'a> {
        Calibrated { settings: &self.settings, site_factors }
    }

    /// Refuses what [`design`](Self::design) would, but for a fault of the learned model, without
    /// any calculation.
    ///
    /// # Errors
    ///
    /// As `design`.
    pub fn check(&self, candidate: &Candidate) -> Result<()> {
        if let Some(code) = &self.code {
            let added = self.methods.added.iter().map(|method| method.name());
            let names: Vec<_> = Method::ALL.iter().map(|&it| it.name()).chain(added).collect();
            if let Some(stray) = code.stray_factor(&names) {
                return Err(Error::invalid(stray, "is a factor that is named after no method"));
            }
        }
        let (field, cause) = match candidate.load {
            _ if candidate.profiles.is_empty() => ("profile", "a design needs at least one"),
            None if candidate.toe == Toe::ToBeFound => {
                ("toe depth", "is needed unless there is a design load")
            }
            Some(load) if load.load() + load.tension() == 0.0 => {
                ("design load", "is zero, and there is no tension load")
            }
            Some(load) if load.own_factor().is_none() && self.code.is_none() => (
                "design load",
                "needs a safety factor, a resistance factor or a code; none is assumed",
            ),
            Some(_) | None => return Ok(()),
        };
        Err(Error::invalid(field, cause))
    }

    fn site(&self, candidate: &Candidate) -> Option<&Site> {
        let (tests, basis) = self.tests.as_ref()?;
        let calibrate = |name: Option<&String>| {
            let tests = tests.at_site(name.map(String::as_str));
            let factor = |method| SiteFactor::new(method, &tests, *basis, &self.settings);
            let factors = self.methods.in_any_profile().into_iter().filter_map(factor).collect();
            Site { tests, factors }
        };
        let sites = self.sites.get_or_init(|| {
            let mut sites = BTreeMap::new();
            for name in tests.sites().into_iter().flatten().map(Some).chain([None]) {
                sites.entry(name.cloned()).or_insert_with(|| calibrate(name));
            }
            sites
        });
        sites.get(&candidate.site.clone().filter(|_| tests.sites().is_some()))
    }
}
