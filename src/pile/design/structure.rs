//! The pile as a structural member: its weight, the drag on it, and its stress.

use serde::{Deserialize, Serialize};

use super::load::DesignLoad;
use crate::note::{Detail, Note, NoteKind};
use crate::pile::calculator::CapacityCalculator;
use crate::pile::case::PileCase;
use crate::pile::method::Direction;
use crate::pile::section::{Material, Pile};
use crate::soil::Water;

const ALLOWABLE_STEEL: NoteKind = NoteKind::caution(
    "allowable-stress-steel",
    "the allowable stress in steel is taken as {stress}: 0.35 fy (Uniform Building Code), with an \
     assumed fy of {strength}",
);
const ALLOWABLE_CONCRETE: NoteKind = NoteKind::caution(
    "allowable-stress-concrete",
    "the allowable stress in concrete is taken as {stress}: 0.33 f'c (Uniform Building Code), with \
     an assumed f'c of {strength}",
);
const ALLOWABLE_TIMBER: NoteKind = NoteKind::caution(
    "allowable-stress-timber",
    "the allowable stress in timber is taken as {stress}, that of southern pine by ASTM D2899",
);
const RAISED_FOR_FACTORED_LOAD: NoteKind = NoteKind::caution(
    "allowable-stress-factored",
    "the load is factored, so any drag and that allowable stress are multiplied by {factor}, \
     to {stress}",
);

/// The strengths that are assumed, and the allowable stresses, kPa.
const STEEL_YIELD: f64 = 345e3;
const CONCRETE_STRENGTH: f64 = 35e3;
const STEEL_STRESS: f64 = 0.35 * STEEL_YIELD;
const CONCRETE_STRESS: f64 = 0.33 * CONCRETE_STRENGTH;
/// 1,200 psi.
const TIMBER_STRESS: f64 = 8274.0;

/// kN/m³.
const STEEL_WEIGHT: f64 = 77.0;
const CONCRETE_WEIGHT: f64 = 24.0;
const TIMBER_WEIGHT: f64 = 6.0;

/// The weight of the pile with its toe at `toe_depth`, less that of the water it displaces, kN.
/// No soil plug is counted.
pub(super) fn buoyant_weight(case: &PileCase, toe_depth: f64) -> f64 {
    let pile = case.pile();
    let area = pile.material_area().unwrap_or(0.0);
    let per_metre = match pile.material() {
        Material::Steel => STEEL_WEIGHT * area,
        Material::Concrete => CONCRETE_WEIGHT * area,
        Material::Timber => TIMBER_WEIGHT * area,
        Material::Composite => STEEL_WEIGHT * area + CONCRETE_WEIGHT * concrete_core(pile),
    };
    let displaced = if pile.displaces() { pile.gross_area() } else { area };
    let water = case.profile().water().unwrap_or(Water::at(case.head_depth()));
    let submerged = (toe_depth - water.depth().max(case.head_depth())).max(0.0);
    per_metre * (toe_depth - case.head_depth()) - water.unit_weight() * displaced * submerged
}

/// The area of concrete in a filled pipe, m². An open pipe is full of soil at depth.
fn concrete_core(pile: &Pile) -> f64 {
    let steel = pile.material_area().filter(|_| pile.material() == Material::Composite);
    steel.filter(|_| pile.displaces()).map_or(0.0, |steel| pile.gross_area() - steel)
}

/// What settling ground hangs on a pile.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Downdrag {
    /// The depth at which the force in the pile is greatest, m.
    pub neutral_plane: f64,
    /// The friction above that depth, kN.
    pub force: f64,
}

impl Downdrag {
    /// The depth down to which the ground settles: all that lies on a settling layer goes with it.
    pub(super) fn settling_depth(case: &PileCase) -> Option<f64> {
        let lowest = case.profile().layers().iter().rfind(|layer| layer.settles())?;
        Some(lowest.bottom().min(case.toe_depth())).filter(|&depth| depth > case.embedded_top())
    }

    /// The neutral plane is where the friction from the top equals half of what the capacity
    /// leaves over the sustained load (kN). `toe_share` of the toe resistance is mobilised.
    pub(super) fn new(
        calculator: &CapacityCalculator,
        sustained: f64,
        toe_share: f64,
    ) -> Option<Self> {
        let (case, toe) = (calculator.case(), calculator.case().toe_depth());
        let (mut above, mut below) = (case.shaft_top(), Self::settling_depth(case)?);
        let friction_to =
            |depth| calculator.friction_between(0.0, depth, toe, Direction::Compression).ok();
        let unit_toe = calculator.unit_toe_at(toe).ok()?;
        let resistance = calculator.resistance(friction_to(toe)?, unit_toe, toe);
        let balance = (toe_share * resistance.toe + resistance.shaft - sustained) / 2.0;
        let force_at = |depth| Some(friction_to(depth)? * case.pile().perimeter());
        while below - above > 1e-4 && force_at(below)? > balance {
            let middle = (above + below) / 2.0;
            *(if force_at(middle)? > balance { &mut below } else { &mut above }) = middle;
        }
        Some(Self { neutral_plane: below, force: force_at(below)? })
    }
}

/// The axial stress in a pile under its design loads, against its limit.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StressCheck {
    /// The greatest force, with drag, kN.
    pub force: f64,
    /// The stress under it, kPa; for a filled pipe, that in the steel.
    pub stress: f64,
    /// The allowable stress, given or usual, kPa.
    pub allowable: f64,
}

impl StressCheck {
    /// `None` for a closed pipe whose wall is not known.
    pub(super) fn new(pile: &Pile, load: &DesignLoad, drag: f64) -> Option<Self> {
        // Steel and concrete each take their allowable stress.
        let area = pile.material_area()? + concrete_core(pile) * CONCRETE_STRESS / STEEL_STRESS;
        let force = (load.load() + load.load_factor() * drag).max(load.tension());
        let usual = load.load_factor() * usual_stress(pile.material()).0;
        Some(Self {
            force,
            stress: force / area,
            allowable: load.allowable_stress().unwrap_or(usual),
        })
    }

    /// Whether the stress is over its limit.
    pub fn is_overstressed(&self) -> bool {
        self.stress > self.allowable
    }

    /// Where a limit that was not given comes from.
    pub(super) fn sources(pile: &Pile, load: &DesignLoad) -> Vec<Note> {
        let mut materials = vec![pile.material()];
        materials.extend((concrete_core(pile) > 0.0).then_some(Material::Concrete));
        let source = |material| {
            let (stress, note) = usual_stress(material);
            note.with("stress", Detail::Stress(stress))
        };
        let factor = Detail::Number(load.load_factor());
        let raised = RAISED_FOR_FACTORED_LOAD
            .note()
            .with("factor", factor)
            .with("stress", Detail::Stress(load.load_factor() * usual_stress(pile.material()).0));
        let notes =
            materials.into_iter().map(source).chain((load.load_factor() > 1.0).then_some(raised));
        notes.filter(|_| load.allowable_stress().is_none()).collect()
    }
}

fn usual_stress(material: Material) -> (f64, Note) {
    let of = |kind: NoteKind, strength| kind.note().with("strength", Detail::Stress(strength));
    match material {
        Material::Steel | Material::Composite => (STEEL_STRESS, of(ALLOWABLE_STEEL, STEEL_YIELD)),
        Material::Concrete => (CONCRETE_STRESS, of(ALLOWABLE_CONCRETE, CONCRETE_STRENGTH)),
        Material::Timber => (TIMBER_STRESS, ALLOWABLE_TIMBER.note()),
    }
}
