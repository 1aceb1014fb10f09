//! The chance of punch-through, from the uncertainty of the soil.

use rayon::prelude::*;

use super::assessor::Assessor;
use super::case::{Spudcan, SpudcanCase};
use super::curve::{Curve, FallGrade};
use super::footing::Footing;
use super::ground::Ground;
use super::method::SpudcanMethod;
use super::methods::Method;
use super::seabeds::Seabed;
use super::trace::{Extent, Tracer};
use super::uncertainty::{MeanGround, SoilUncertainty};
use crate::{Error, Result};

/// No method is so far below `layered` that it is still short of the preload where `layered`
/// carries this many times as much.
const SURELY_CARRIED: f64 = 1.2;

impl Assessor {
    /// The share of seabeds drawn from `uncertainty` on which some method predicts punch-through;
    /// `None` without a preload or a method. Of several bounds or readings it is the highest. The
    /// error of the methods themselves is not in it, and slow methods take no part.
    ///
    /// # Errors
    /// If a setting is out of its range.
    pub fn probability(
        &self,
        case: &SpudcanCase,
        uncertainty: &SoilUncertainty,
    ) -> Result<Option<f64>> {
        uncertainty.check()?;
        let (spudcan, seabeds) = match self.prepare(case) {
            Err(Error::Declined(_)) => return Ok(None),
            prepared => prepared?,
        };
        let Some(preload) = spudcan.preload() else { return Ok(None) };
        let chance = |ground: &Ground| {
            let ground = MeanGround::of(ground, spudcan.diameter());
            let punches = |&sample: &usize| {
                self.punches_through(spudcan, preload, &uncertainty.draw(&ground, sample))
            };
            let count = (0..uncertainty.samples).into_par_iter().filter(punches).count();
            count as f64 / uncertainty.samples as f64
        };
        Ok(seabeds.iter().filter_map(Seabed::central_ground).map(chance).reduce(f64::max))
    }

    /// The quick methods. Wherever punching shear applies, `layered` is the same curve.
    pub(super) fn distinct_quick_methods(&self) -> impl Iterator<Item = &dyn SpudcanMethod> {
        self.methods().filter(|it| !it.is_slow() && it.name() != Method::PunchingShear.name())
    }

    fn punches_through(&self, spudcan: &Spudcan, preload: f64, ground: &Ground) -> bool {
        let curve = |method: &dyn SpudcanMethod, footing: &Footing| {
            Tracer::new(method, footing).and_then(|tracer| tracer.curve(Extent::Peaks)).ok()
        };
        let mut footing = self.footing(spudcan, ground);
        if let Some(layered) = curve(&Method::Layered, &footing) {
            if drops_under(&layered, preload) {
                return true;
            }
            let carried = layered.envelope().depth_at(SURELY_CARRIED * preload);
            footing
                .stop_at(carried.map_or(f64::INFINITY, |depth| depth + spudcan.diameter() / 4.0));
        }
        let others = self.distinct_quick_methods().filter(|it| it.name() != Method::Layered.name());
        others.filter_map(|method| curve(method, &footing)).any(|it| drops_under(&it, preload))
    }
}

pub(super) fn drops_under(curve: &Curve, load: f64) -> bool {
    curve.lowest_peak(FallGrade::Drop).is_some_and(|peak| peak.load <= load)
}
