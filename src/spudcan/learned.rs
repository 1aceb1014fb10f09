//! Learned spudcan peaks: the classical methods as the starting point of
//! [`Auto`]. No model of measured peaks ships, as none were to be had.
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

use ndarray::{Array2, aview1, s};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::views::first_of_three_layers;
use super::{Assessor, Method, SpudcanCase, SpudcanView};
use crate::learn::monotonic::Trend;
use crate::learn::power_law::Factor;
use crate::model::{Case, Dataset};
use crate::multiview::{Auto, Start, Training};
use crate::note::{Note, NoteKind};
use crate::soil::DEPTH_TOLERANCE;
use crate::units::Unit;
use crate::{Feature, Result, SavedView, View};

const KIND: &str = "spudcan-physics";
/// Raise this whenever a method that a saved model may correct gives other numbers.
const REVISION: u32 = 2;
/// On sand, `layered` is punching shear, which is therefore not named again.
const CODE_METHODS: [Method; 3] = [Method::LoadSpread3, Method::LoadSpread5, Method::Layered];
const FRUSTUM_METHODS: [Method; 2] = [Method::Hu, Method::Lee];
/// A peak of zero has no logarithm, kPa.
const LEAST_PEAK: f64 = 1.0;
/// Where the priors are centred, kPa.
const TYPICAL_PEAK: f64 = 300.0;

const NO_DIAMETER: NoteKind = NoteKind::caution(
    "no-diameter-for-physics",
    "without each record's diameter, the classical methods cannot help",
);
const METHODS_CHANGED: NoteKind = NoteKind::warning(
    "spudcan-methods-changed",
    "the model corrects spudcan methods that have changed since it was fitted, so its predictions \
     may have moved; fit it again",
);

/// A view, after two classical peaks in kPa: the geometric mean of the code methods, and that of
/// Hu's and Lee's.
///
/// Where those two do not apply the code peak stands in, and a third column says so. Where the
/// code methods find no peak, the layered method's greatest pressure within one diameter stands in.
/// In the views of three clays, the code peak is its greatest pressure down to the second.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SpudcanPhysics(pub SpudcanView);

impl SpudcanPhysics {
    /// [`Auto`] for this view's columns and peaks in kPa. It starts from a product of the two
    /// classical peaks, which have equal say at first. Its peak never falls as the clay gets
    /// stronger, unless theirs do.
    pub fn auto(&self) -> Auto {
        let peak = vec![
            Factor::constant(TYPICAL_PEAK, 0.4),
            Factor::power(0, TYPICAL_PEAK, 0.5, 0.15),
            Factor::power(1, TYPICAL_PEAK, 0.5, 0.15),
            Factor::share(2, 1.0, 0.2),
        ];
        let trends =
            [Trend::Rising, Trend::Rising, Trend::Unused].into_iter().chain(self.0.trends());
        Auto::monotonic(vec![Start::new("physics", vec![peak])], trends.collect())
    }

    fn recorded(&self) -> Recorded {
        let (code, frustum) = (CODE_METHODS.into(), FRUSTUM_METHODS.into());
        let in_first_layer = matches!(self.0, SpudcanView::ThreeLayers | SpudcanView::ClayRatios);
        Recorded { features: self.0, code, frustum, in_first_layer, revision: REVISION }
    }
}

impl View<SpudcanCase> for SpudcanPhysics {
    fn feature_names(&self) -> Vec<String> {
        self.recorded().feature_names()
    }

    fn encode(&self, cases: &[SpudcanCase]) -> Result<Array2<f64>> {
        self.recorded().encode(cases)
    }

    fn features(&self) -> Vec<Feature> {
        self.recorded().features()
    }

    fn saved(&self) -> Option<SavedView> {
        self.recorded().saved()
    }
}

/// Spudcan tests, with peak pressures in kPa, screened and ready to fit.
///
/// Without a `view`, the paper's features are taken if all the tests are of one of its two kinds,
/// and otherwise [`SpudcanView::Bands`]. The classical methods help if every test has a diameter.
///
/// # Errors
/// If there are fewer than two peaks, or the view cannot describe a case.
pub fn training(
    tests: Dataset<SpudcanCase>,
    view: Option<SpudcanView>,
) -> Result<Training<SpudcanCase>> {
    let papers = [SpudcanView::SixFeatures, SpudcanView::ThreeLayers];
    let of_paper = || papers.into_iter().find(|view| view.encode(tests.cases()).is_ok());
    let view = view.or_else(of_paper).unwrap_or(SpudcanView::Bands);
    let has_diameters = tests.cases().iter().all(|case| case.spudcan().is_some());
    let training = Training::of_capacities(tests, view, &Feature::new("peak").in_unit(Unit::KPA))?;
    let training = if has_diameters {
        training.with_physics(SpudcanPhysics(view), SpudcanPhysics(view).auto())?
    } else {
        training.with_physics(view, by_strength_alone(view))?.with_notes([NO_DIAMETER.note()])
    };
    Ok(Method::CLASSICAL.iter().fold(training, |training, &method| {
        training.with_classical(method.name(), |case| {
            Assessor::new().peak_pressure(case, method).ok()?
        })
    }))
}

/// Without a diameter, all that is known is that the peak is in proportion to the strengths.
fn by_strength_alone(view: SpudcanView) -> Auto {
    const BEARING_FACTOR: f64 = 7.0;
    let trends: Vec<Trend> = view.trends().collect();
    let rising: Vec<usize> = (0..trends.len()).filter(|&at| trends[at] == Trend::Rising).collect();
    let exponent = 1.0 / rising.len() as f64;
    let powers =
        rising.iter().map(|&at| Factor::power(at, TYPICAL_PEAK / BEARING_FACTOR, exponent, 0.3));
    let law = powers.chain([Factor::constant(TYPICAL_PEAK, 1.0)]).collect();
    Auto::monotonic(vec![Start::new("power law", vec![law])], trends)
}

impl Case for SpudcanCase {
    fn view(saved: &SavedView) -> Result<Box<dyn View<Self>>> {
        Ok(match saved.kind() {
            SpudcanView::KIND => Box::new(saved.read::<SpudcanView>(SpudcanView::KIND)?),
            _ => Box::new(saved.read::<Recorded>(KIND)?),
        })
    }

    fn change_since(saved: &SavedView) -> Option<Note> {
        (saved.read::<Recorded>(KIND).ok()?.revision != REVISION).then(|| METHODS_CHANGED.note())
    }
}

/// [`SpudcanPhysics`] with its methods named, so that a new method changes no saved model.
#[derive(Debug, Serialize, Deserialize)]
struct Recorded {
    features: SpudcanView,
    code: Vec<Method>,
    frustum: Vec<Method>,
    /// Whether the code peak is the greatest pressure down to the second of three clays. That is
    /// where they peak, and unlike a peak it cannot vanish as a clay gets stronger.
    #[serde(default)]
    in_first_layer: bool,
    revision: u32,
}

impl View<SpudcanCase> for Recorded {
    fn feature_names(&self) -> Vec<String> {
        self.features().into_iter().map(|feature| feature.name).collect()
    }

    fn encode(&self, cases: &[SpudcanCase]) -> Result<Array2<f64>> {
        let features = self.features.encode(cases)?;
        let mut x = Array2::zeros((cases.len(), 3 + features.ncols()));
        x.slice_mut(s![.., 3..]).assign(&features);
        let classical: Vec<_> = cases.par_iter().map(|case| self.classical(case)).collect();
        for (index, peaks) in classical.into_iter().enumerate() {
            x.slice_mut(s![index, ..3])
                .assign(&aview1(&peaks.map_err(|error| error.at_item(index))?));
        }
        Ok(x)
    }

    fn features(&self) -> Vec<Feature> {
        let peaks = ["code peak", "frustum peak"].map(|name| Feature::new(name).in_unit(Unit::KPA));
        let flag = Feature::new("frustum applies");
        peaks.into_iter().chain([flag]).chain(self.features.features()).collect()
    }

    fn saved(&self) -> Option<SavedView> {
        SavedView::new(KIND, self)
    }
}

impl Recorded {
    fn classical(&self, case: &SpudcanCase) -> Result<[f64; 3]> {
        let (assessor, spudcan) = (Assessor::new(), case.known_spudcan()?);
        let mean = |methods: &[Method]| {
            let peaks = methods.iter().filter_map(|&it| assessor.peak_pressure(case, it).ok()?);
            let logs: Vec<f64> = peaks.map(|peak| peak.max(LEAST_PEAK).ln()).collect();
            aview1(&logs).mean().map(f64::exp)
        };
        let greatest_to = |depth: f64| -> Result<f64> {
            let points = assessor.curve(case, Method::Layered)?.points;
            let shallow = points.iter().filter(|point| point.depth <= depth + DEPTH_TOLERANCE);
            Ok(shallow.map(|point| point.load / spudcan.area()).fold(LEAST_PEAK, f64::max))
        };
        let code = match self.in_first_layer {
            true => greatest_to(first_of_three_layers(case)?)?,
            false => mean(&self.code).map_or_else(|| greatest_to(spudcan.diameter()), Ok)?,
        };
        let frustum = mean(&self.frustum);
        Ok([code, frustum.unwrap_or(code), f64::from(frustum.is_some())])
    }
}
