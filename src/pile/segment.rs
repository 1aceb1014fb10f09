//! The soil at a point beside the pile, part of a layer, and integration over it.

use super::case::PileCase;
use crate::note::{Note, NoteKind};
use crate::soil::{Layer, Property, SoilClass};

const MISSING_VALUE: NoteKind = NoteKind::caution(
    "missing-soil-value",
    "the {soil} from {top} to {bottom} has no {value}, and nothing to derive it from",
);

/// Gauss-Legendre points and weights on -1..1; each stands for itself and its mirror image.
const GAUSS: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_3),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_5),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_3),
];

/// A friction whose kinks are not known is integrated in pieces no longer than this, m.
const LONGEST_PIECE: f64 = 1.0;

/// The soil at one depth.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct SoilPoint<'a> {
    /// Depth below the ground, m.
    pub depth: f64,
    /// The layer there.
    pub layer: &'a Layer,
    /// Position of that layer in the profile.
    pub index: usize,
    /// Vertical effective stress, after scour and surcharge, kPa.
    pub stress: f64,
    /// Undrained strength, kPa; zero where the layer has none.
    pub su: f64,
}

impl<'a> SoilPoint<'a> {
    /// The soil at `depth`: that of the lower layer on a boundary.
    pub(super) fn at(case: &'a PileCase, depth: f64) -> Self {
        Self::in_layer(case, case.profile().index_at(depth), depth)
    }

    pub(super) fn in_layer(case: &'a PileCase, index: usize, depth: f64) -> Self {
        let layer = &case.profile().layers()[index];
        let su = layer.su_at(depth).unwrap_or(0.0);
        Self { depth, layer, index, stress: case.stress_in(index, depth), su }
    }

    /// A value of the layer that a method cannot do without.
    ///
    /// # Errors
    ///
    /// A note that names the layer and the value, if it is neither given nor derived.
    pub fn require(&self, property: Property) -> Result<f64, Note> {
        require(self.layer, property)
    }

    /// The friction angle under a toe here.
    pub(super) fn toe_phi(&self) -> Result<f64, Note> {
        self.layer.value(Property::ToePhi).map_or_else(|| self.require(Property::Phi), Ok)
    }

    pub(super) fn is_undrained(&self) -> bool {
        friction_class(self.layer) == Some(SoilClass::Clay)
    }
}

fn require(layer: &Layer, property: Property) -> Result<f64, Note> {
    let missing = || layer.name_in(MISSING_VALUE.note()).with("value", property.name());
    layer.value(property).ok_or_else(missing)
}

/// Whether a layer takes the friction equations of clay or of sand, if either.
pub(super) fn friction_class(layer: &Layer) -> Option<SoilClass> {
    match layer.class() {
        class @ (SoilClass::Clay | SoilClass::Sand) => Some(class),
        _ if layer.is_given_cohesion() => Some(SoilClass::Clay),
        _ => layer.phi().or(layer.delta()).map(|_| SoilClass::Sand),
    }
}

/// Where a unit friction changes from one expression to another.
#[derive(Debug, Clone, Copy)]
pub(super) enum Kink {
    Stress(f64),
    Su(f64),
    /// At this value of su over effective stress.
    Ratio(f64),
}

impl Kink {
    /// Zero at the kink, and linear in depth on either side of the water table.
    fn distance(self, at: &SoilPoint) -> f64 {
        match self {
            Self::Stress(stress) => at.stress - stress,
            Self::Su(su) => at.su - su,
            Self::Ratio(ratio) => at.su - ratio * at.stress,
        }
    }
}

/// The part of one layer between two depths.
#[derive(Debug, Clone, Copy)]
pub struct Segment<'a> {
    case: &'a PileCase,
    pub(super) index: usize,
    top: f64,
    bottom: f64,
}

impl<'a> Segment<'a> {
    pub(super) fn new(case: &'a PileCase, index: usize, top: f64, bottom: f64) -> Self {
        Self { case, index, top, bottom }
    }

    /// Each layer's part between two depths.
    pub(super) fn between(case: &'a PileCase, top: f64, bottom: f64) -> impl Iterator<Item = Self> {
        let spans = case.profile().spans(top, bottom);
        spans.map(move |(index, top, bottom)| Self { case, index, top, bottom })
    }

    /// The layer.
    pub fn layer(&self) -> &'a Layer {
        &self.case.profile().layers()[self.index]
    }

    /// Depth of the top, m.
    pub fn top(&self) -> f64 {
        self.top
    }

    /// Depth of the bottom, m.
    pub fn bottom(&self) -> f64 {
        self.bottom
    }

    /// The soil at a depth within it.
    pub fn at(&self, depth: f64) -> SoilPoint<'a> {
        SoilPoint::in_layer(self.case, self.index, depth)
    }

    pub(super) fn length(&self) -> f64 {
        self.bottom - self.top
    }

    pub(super) fn middle(&self) -> SoilPoint<'a> {
        self.at((self.top + self.bottom) / 2.0)
    }

    pub(super) fn at_bottom(&self) -> SoilPoint<'a> {
        self.at(self.bottom)
    }

    pub(super) fn mean_su(&self) -> f64 {
        self.layer().su_at((self.top + self.bottom) / 2.0).unwrap_or(0.0)
    }

    pub(super) fn mean_stress(&self) -> f64 {
        self.case.mean_stress_in(self.index, self.top, self.bottom)
    }

    /// The mean of the effective stress, held at `limit` where it would be more.
    pub(super) fn mean_stress_up_to(&self, limit: f64) -> f64 {
        let stress = |depth| self.case.stress_in(self.index, depth);
        if stress(self.bottom) <= limit {
            self.mean_stress()
        } else if stress(self.top) >= limit {
            limit
        } else {
            self.mean(&[Kink::Stress(limit)], |at| at.stress.min(limit))
        }
    }

    pub(super) fn require(&self, property: Property) -> Result<f64, Note> {
        require(self.layer(), property)
    }

    /// The mean of a unit friction. Cutting at the water table and at each kink leaves smooth
    /// pieces, so the result does not depend on any step.
    pub(super) fn mean(&self, kinks: &[Kink], mut friction: impl FnMut(&SoilPoint) -> f64) -> f64 {
        if self.bottom <= self.top {
            return friction(&self.at_bottom());
        }
        let water = self.case.profile().water_within(self.top, self.bottom);
        let mut integral = 0.0;
        for (top, bottom) in [(self.top, water), (water, self.bottom)] {
            if bottom > top {
                let (start, end) = (self.at(top), self.at(bottom));
                integral += (bottom - top) * mean_between(start, end, kinks, &mut friction);
            }
        }
        integral / self.length()
    }

    /// The mean of any method's unit friction.
    pub(super) fn mean_of(
        &self,
        friction: impl Fn(&SoilPoint) -> Result<f64, Note>,
    ) -> Result<f64, Note> {
        let (mut mean, mut declined) = (0.0, None);
        for piece in self.pieces(LONGEST_PIECE) {
            let mut keep_reason = |at: &SoilPoint| friction(at).map_err(|it| declined = Some(it));
            let in_piece = piece.mean(&[], |at| keep_reason(at).unwrap_or(0.0));
            mean += in_piece * piece.length() / self.length();
        }
        declined.map_or(Ok(mean), Err)
    }

    /// Equal pieces no longer than `longest`, from the top down.
    pub(super) fn pieces(self, longest: f64) -> impl Iterator<Item = Self> {
        let count = (self.length() / longest - 1e-9).ceil().max(1.0);
        let depth = move |cut: u32| self.top + self.length() * f64::from(cut) / count;
        (0..count as u32).map(move |cut| Self { top: depth(cut), bottom: depth(cut + 1), ..self })
    }
}

/// The mean between two points whose values are joined by straight lines.
fn mean_between(
    start: SoilPoint,
    end: SoilPoint,
    kinks: &[Kink],
    mut friction: impl FnMut(&SoilPoint) -> f64,
) -> f64 {
    let at = |share: f64| SoilPoint {
        depth: start.depth + share * (end.depth - start.depth),
        stress: start.stress + share * (end.stress - start.stress),
        su: start.su + share * (end.su - start.su),
        ..start
    };
    let crossing =
        |kink: &Kink| kink.distance(&start) / (kink.distance(&start) - kink.distance(&end));
    let (mut from, mut mean) = (0.0, 0.0);
    while from < 1.0 {
        let to = kinks.iter().map(crossing).filter(|&share| share > from).fold(1.0, f64::min);
        for (node, weight) in GAUSS {
            // Squaring crowds the points upward, where friction rises as a root of the stress.
            for root in [0.5 - node / 2.0, 0.5 + node / 2.0] {
                let point = at(from + root * root * (to - from));
                mean += weight * root * (to - from) * friction(&point);
            }
        }
        from = to;
    }
    mean
}
