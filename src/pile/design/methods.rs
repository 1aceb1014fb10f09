//! Which methods run in a profile, and with what settings and calibration.

use std::fmt;
use std::sync::Arc;

use super::calibration::SiteFactor;
use crate::note::Note;
use crate::pile::calculator::CapacityCalculator;
use crate::pile::case::PileCase;
use crate::pile::method::PileMethod;
use crate::pile::methods::Method;
use crate::pile::reading::TestedSoils;
use crate::pile::settings::Settings;

/// The methods that were asked for.
#[derive(Clone, Default)]
pub(super) struct MethodChoice {
    /// `None` for those that suit each profile.
    pub built_in: Option<Vec<Method>>,
    pub added: Vec<Arc<dyn PileMethod>>,
}

impl MethodChoice {
    pub fn in_profile(&self, case: &PileCase) -> Vec<&dyn PileMethod> {
        self.with_added(self.built_in.as_deref().unwrap_or_else(|| Method::suited_to(case)))
    }

    pub fn in_unusable_profile(&self) -> Vec<&dyn PileMethod> {
        self.with_added(self.built_in.as_deref().unwrap_or(Method::BOREHOLE))
    }

    /// Every method that can run in some profile.
    pub fn in_any_profile(&self) -> Vec<&dyn PileMethod> {
        self.with_added(self.built_in.as_deref().unwrap_or(Method::ALL))
    }

    fn with_added<'a>(&'a self, built_in: &'a [Method]) -> Vec<&'a dyn PileMethod> {
        let built_in = built_in.iter().map(|method| method as &dyn PileMethod);
        built_in.chain(self.added.iter().map(|method| &**method)).collect()
    }
}

impl fmt::Debug for MethodChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.in_any_profile().iter().map(|method| method.name())).finish()
    }
}

/// The settings of the methods, with what one site's tests showed of them.
#[derive(Clone, Copy)]
pub(super) struct Calibrated<'a> {
    pub settings: &'a Settings,
    pub site_factors: &'a [SiteFactor],
}

impl<'a> Calibrated<'a> {
    pub fn site_factor(&self, method: &dyn PileMethod) -> Option<&'a SiteFactor> {
        self.site_factors.iter().find(|factor| factor.method == method.name())
    }

    fn tested(&self, method: &dyn PileMethod) -> TestedSoils {
        self.site_factor(method).map(|factor| factor.tested).unwrap_or_default()
    }

    /// Gives the capacity by the criterion that the site's tests measured.
    pub fn calculator<'c>(
        &self,
        method: &'c dyn PileMethod,
        case: &'c PileCase,
    ) -> Result<CapacityCalculator<'c>, Note> {
        let factor = self.site_factor(method).map_or(1.0, SiteFactor::factor);
        Ok(CapacityCalculator::new(method, case, self.settings)?
            .scaled(factor, self.tested(method)))
    }

    /// Gives the peak resistances of the load-settlement curve, on the method's own basis.
    pub fn springs<'c>(
        &self,
        method: &'c dyn PileMethod,
        case: &'c PileCase,
    ) -> Result<CapacityCalculator<'c>, Note> {
        let factor = self.site_factor(method).map_or(1.0, |it| it.effect.factor());
        Ok(CapacityCalculator::new(method, case, self.settings)?
            .scaled(factor, self.tested(method)))
    }
}
