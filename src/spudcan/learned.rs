//! Learned spudcan peaks: the classical methods as the starting point of
//! [`Auto`]. No fitted model ships, as no measured peaks were to be had.
//!
//! ```
//! use geocapacity::View;
//! use geocapacity::spudcan::SpudcanView;
//! use geocapacity::spudcan::learned::SpudcanPhysics;
//!
//! let view = SpudcanPhysics(SpudcanView::SixFeatures);
//! assert_eq!(view.feature_names()[..4], ["code peak", "frustum peak", "frustum applies", "su"]);
//! let regressor = view.auto(); // Fit it to `view.encode(&cases)?` and the peaks in kPa.
//! ```

use ndarray::{Array2, s};
use rayon::prelude::*;

use super::{Assessor, Method, SpudcanCase, SpudcanView};
use crate::learn::power_law::{Factor, PowerLaw};
use crate::multiview::Auto;
use crate::{Result, View};

const NAMES: [&str; 3] = ["code peak", "frustum peak", "frustum applies"];
/// Named here, so that a new method changes no saved model.
const CODE_METHODS: &[Method] =
    &[Method::LoadSpread3, Method::LoadSpread5, Method::PunchingShear, Method::Layered];
const FRUSTUM_METHODS: &[Method] = &[Method::Hu, Method::Lee];
/// A peak of zero has no logarithm, kPa.
const LEAST_PEAK: f64 = 1.0;

/// A view, after two classical peaks in kPa: the geometric mean of the code methods, and that of
/// Hu's and Lee's.
///
/// Where those two do not apply the code peak stands in, and a third column says so. Where the
/// code methods find no peak, the layered method's greatest pressure within one diameter stands in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SpudcanPhysics(pub SpudcanView);

impl SpudcanPhysics {
    /// [`Auto`] for this view's columns and peaks in kPa. Its members correct a product of the two
    /// classical peaks, which start with equal say.
    pub fn auto(&self) -> Auto {
        let typical = 300.0;
        let peak = vec![
            Factor::constant(typical, 0.4),
            Factor::power(0, typical, 0.5, 0.15),
            Factor::power(1, typical, 0.5, 0.15),
            Factor::share(2, 1.0, 0.2),
        ];
        Auto::correcting(PowerLaw(vec![peak]), self.feature_names().len())
    }
}

impl View<SpudcanCase> for SpudcanPhysics {
    fn feature_names(&self) -> Vec<String> {
        NAMES.map(String::from).into_iter().chain(self.0.feature_names()).collect()
    }

    fn encode(&self, cases: &[SpudcanCase]) -> Result<Array2<f64>> {
        let mut x = Array2::zeros((cases.len(), self.feature_names().len()));
        x.slice_mut(s![.., NAMES.len()..]).assign(&self.0.encode(cases)?);
        let classical: Vec<_> = cases.par_iter().map(classical).collect();
        for (index, peaks) in classical.into_iter().enumerate() {
            let peaks = peaks.map_err(|error| error.at_item(index))?;
            x.slice_mut(s![index, ..NAMES.len()]).assign(&ndarray::aview1(&peaks));
        }
        Ok(x)
    }
}

fn classical(case: &SpudcanCase) -> Result<[f64; 3]> {
    let (assessor, spudcan) = (Assessor::new(), case.known_spudcan()?);
    let mean = |methods: &[Method]| {
        let peaks =
            methods.iter().filter_map(|&method| assessor.peak_pressure(case, method).ok()?);
        let logs: Vec<f64> = peaks.map(|peak| peak.max(LEAST_PEAK).ln()).collect();
        (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
    };
    let code = match mean(CODE_METHODS) {
        Some(peak) => peak,
        None => {
            let points = assessor.curve(case, Method::Layered)?.points;
            let shallow = points.iter().filter(|point| point.depth <= spudcan.diameter());
            shallow.map(|point| point.load / spudcan.area()).fold(LEAST_PEAK, f64::max)
        }
    };
    let frustum = mean(FRUSTUM_METHODS);
    Ok([code, frustum.unwrap_or(code), f64::from(frustum.is_some())])
}
