//! The clay around a footing, as the surrogate sees it: a few dozen numbers between 0 and 1.

use ndarray::Array2;

use super::seabeds::DEEPEST;
use crate::model::Case;
use crate::spudcan::clay::ClayBearing;
use crate::spudcan::strength::StrengthProfile;
use crate::{Result, SavedView, View};

/// The edges of the bands below the footing and above it, in diameters from it.
const BELOW: [f64; 24] = [
    0.0, 0.004, 0.009, 0.016, 0.026, 0.04, 0.058, 0.08, 0.11, 0.145, 0.185, 0.23, 0.28, 0.34, 0.41,
    0.49, 0.58, 0.69, 0.82, 0.98, 1.2, 1.5, 1.9, 2.6,
];
const ABOVE: [f64; 17] = [
    0.0, 0.015, 0.04, 0.08, 0.13, 0.2, 0.29, 0.4, 0.54, 0.72, 0.95, 1.25, 1.7, 2.3, 3.3, 5.0,
    DEEPEST,
];

/// The depth enters as d/(d + s) for each of these s, in diameters.
const DEPTH_SCALES: [f64; 2] = [0.1, 1.0];
/// The formula's depth term stops growing here, in diameters, and the model must undo that bend.
const DEPTH_TERM_ENDS: f64 = 2.5;

const GENERAL: [&str; 5] =
    ["shallow depth", "great depth", "depth term", "net over own", "net over baseline"];
const WIDTH: usize = GENERAL.len() + (BELOW.len() - 1) + (ABOVE.len() - 1);

/// Heaved clay spreads out as it rises, so that the weight of its strength in the baseline falls
/// as 1/(1 + this times its height above the footing in diameters).
const HEAVE_SPREAD: f64 = 0.7;

/// A strength enters as su/(su + baseline/this), which levels off where clay is as good as rigid.
const BASELINE_OVER_MIDDLE_STRENGTH: f64 = 12.0;

/// The training range. Each limit leaves out a few in a thousand of the seabeds that are drawn.
/// They stand for soft clay trapped under far stronger clay, a crust on far weaker clay, and a bed
/// with almost no strength.
const LEAST_NET_OVER_BASELINE: f64 = 0.2;
const LEAST_NET_OVER_OWN: f64 = 0.15;
const LEAST_BAND: f64 = 0.015;

/// One footing at one depth.
#[derive(Debug, Clone)]
pub(super) struct Surroundings {
    /// The pressure that the model multiplies, kPa: the formula's, with a rough allowance for
    /// heaving the clay above.
    pub(super) baseline: f64,
    features: [f64; WIDTH],
}

impl Surroundings {
    /// `None` outside the training range.
    pub(super) fn of(bearing: &ClayBearing, depth: f64) -> Option<Self> {
        let (su, diameter) = (bearing.su(), bearing.diameter());
        let embedment = depth / diameter;
        if !(0.0..=DEEPEST).contains(&embedment) {
            return None;
        }
        let formula = bearing.at(depth);
        let baseline = formula.net + heave(su, diameter, depth);
        let (over_own, over_baseline) = (formula.net / formula.own, formula.net / baseline);
        let [shallow, great] = DEPTH_SCALES.map(|scale| embedment / (embedment + scale));
        let depth_term = (embedment / DEPTH_TERM_ENDS).min(1.0);

        let mut features = [0.0; WIDTH];
        let (general, bands) = features.split_at_mut(GENERAL.len());
        general.copy_from_slice(&[shallow, great, depth_term, over_own, over_baseline]);
        let (above, below) = bands.split_at_mut(ABOVE.len() - 1);
        let mut descent = BandWalk::from(su, depth - DEEPEST * diameter, baseline);
        for (band, height) in above.iter_mut().zip(ABOVE.iter().rev().skip(1)) {
            *band = descent.mean_down_to(depth - height * diameter);
        }
        for (band, distance) in below.iter_mut().zip(&BELOW[1..]) {
            *band = descent.mean_down_to(depth + distance * diameter);
        }
        let is_in_range = over_baseline >= LEAST_NET_OVER_BASELINE
            && over_own >= LEAST_NET_OVER_OWN
            && below.iter().all(|&band| band >= LEAST_BAND);
        is_in_range.then_some(Self { baseline, features })
    }
}

/// Roughly the pressure that it takes to push the displaced clay up to the seabed, kPa.
fn heave(su: &StrengthProfile, diameter: f64, depth: f64) -> f64 {
    let (mut lower, mut pressure) = (su.integral(depth), 0.0);
    for band in ABOVE.windows(2).take_while(|band| band[0] * diameter < depth) {
        let upper = su.integral((depth - band[1] * diameter).max(0.0));
        pressure += (lower - upper) / (diameter * (1.0 + HEAVE_SPREAD * band[0].midpoint(band[1])));
        lower = upper;
    }
    pressure
}

/// One pass down a profile, band by band. Each bed's strength is scaled before it is averaged, so
/// that a band tells where in it a boundary lies, and a weak seam is not lost beside a strong bed.
struct BandWalk<'a> {
    su: &'a StrengthProfile,
    middle_strength: f64,
    depth: f64,
    /// The bed at that depth, and the depth of its top.
    bed: usize,
    top: f64,
}

impl<'a> BandWalk<'a> {
    fn from(su: &'a StrengthProfile, depth: f64, baseline: f64) -> Self {
        let middle_strength = baseline / BASELINE_OVER_MIDDLE_STRENGTH;
        Self { su, middle_strength, depth, bed: 0, top: 0.0 }
    }

    /// The mean scaled strength from here to `bottom`. The sea has none.
    fn mean_down_to(&mut self, bottom: f64) -> f64 {
        let (height, mut from, mut sum) = (bottom - self.depth, self.depth.max(0.0), 0.0);
        let (beds, middle_strength) = (self.su.beds(), self.middle_strength);
        let scaled = |su: f64| su / (su + middle_strength);
        while let Some(bed) = beds.get(self.bed)
            && self.top + bed.thickness < bottom
        {
            let to = self.top + bed.thickness;
            sum += (to - from) * scaled(bed.su + bed.gradient * (0.5 * (from + to) - self.top));
            (self.bed, self.top, from) = (self.bed + 1, to, to);
        }
        if from < bottom {
            let middle = from.midpoint(bottom);
            let in_bed = beds.get(self.bed).map(|bed| bed.su + bed.gradient * (middle - self.top));
            sum += (bottom - from) * scaled(in_bed.unwrap_or_else(|| self.su.at(middle)));
        }
        self.depth = bottom;
        sum / height
    }
}

/// The one view of [`Surroundings`].
#[derive(Debug, Clone, Copy)]
pub(super) struct Bands;

const VIEW_NAME: &str = "clay-bands";

impl View<Surroundings> for Bands {
    fn feature_names(&self) -> Vec<String> {
        let above = ABOVE[1..].iter().rev().map(|edge| format!("su to {edge} D above"));
        let below = BELOW[1..].iter().map(|edge| format!("su to {edge} D below"));
        GENERAL.into_iter().map(String::from).chain(above).chain(below).collect()
    }

    fn encode(&self, cases: &[Surroundings]) -> Result<Array2<f64>> {
        Ok(cases.iter().map(|case| case.features).collect::<Vec<_>>().into())
    }

    fn saved(&self) -> Option<SavedView> {
        SavedView::new(VIEW_NAME, &())
    }
}

impl Case for Surroundings {
    fn view(saved: &SavedView) -> Result<Box<dyn View<Self>>> {
        saved.read::<()>(VIEW_NAME)?;
        Ok(Box::new(Bands))
    }
}
