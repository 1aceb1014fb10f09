//! What the borehole methods share: one set of equations in clay and another in sand, 9 su under
//! a toe in clay, and running sums down the shaft.

use std::cell::{Cell, OnceCell};

use crate::note::{Detail, Note, NoteKind};
use crate::pile::case::PileCase;
use crate::pile::method::{Direction, Plugging, PreparedMethod, UnitResistance};
use crate::pile::segment::{Segment, SoilPoint, friction_class};
use crate::pile::trace::Trace;
use crate::soil::{Property, SoilClass};

const TOE_NOT_COVERED: NoteKind = NoteKind::caution(
    "toe-not-covered",
    "the toe is in the {soil} from {top} to {bottom}, which the method does not cover; give that \
     layer a toe resistance",
);

/// The bearing capacity factor of a deep foundation in clay (Skempton).
const NC: f64 = 9.0;

/// The equations of one method. Frictions are means over the segment, and all results are kPa.
pub(super) trait Equations {
    const IS_ALIKE_IN_TENSION: bool = true;

    /// Before [`clay_factor`](Self::clay_factor).
    fn clay_friction(&self, case: &PileCase, segment: &Segment, toe: f64, trace: &mut Trace)
    -> f64;

    fn sand_friction(
        &self,
        case: &PileCase,
        segment: &Segment,
        direction: Direction,
        trace: &mut Trace,
    ) -> Result<f64, Note>;

    fn sand_toe(&self, case: &PileCase, toe: &SoilPoint, trace: &mut Trace) -> Result<f64, Note>;

    /// The factor on all friction in clay that depends on the length of the pile.
    fn clay_factor(&self, _: &PileCase, _toe: f64, _: &mut Trace) -> Result<f64, Note> {
        Ok(1.0)
    }

    /// The depth above which [`clay_friction`](Self::clay_friction) is that of a very long pile.
    fn final_above(&self, _: &PileCase, toe: f64) -> f64 {
        toe
    }

    fn plugging(&self, _: &PileCase) -> Plugging {
        Plugging::LesserMode
    }

    fn remarks(&self, _: &PileCase, _toe: &SoilPoint, _: &mut Trace) {}
}

pub(super) fn prepared(
    equations: impl Equations + 'static,
    case: &PileCase,
) -> PreparedMethod<'static> {
    let (case, last_clay_factor) = (case.clone(), Cell::new((f64::NAN, 1.0)));
    Box::new(Layered { equations, case, sums: Default::default(), last_clay_factor })
}

struct Layered<E> {
    equations: E,
    case: PileCase,
    /// For each direction and each layer, the friction on a very long pile above that layer.
    sums: [OnceCell<Vec<Sums>>; 2],
    /// A toe depth and its factor, which every clay on the shaft asks for in turn.
    last_clay_factor: Cell<(f64, f64)>,
}

/// Friction in kN per m of perimeter.
#[derive(Debug, Clone, Copy, Default)]
struct Sums {
    sand: f64,
    /// Before the factor on clay.
    clay: f64,
    /// The layers that lack an input, and so add nothing.
    declined: u32,
}

impl<E: Equations> Layered<E> {
    /// Adds a segment to the sums.
    fn add(&self, mut sums: Sums, segment: &Segment, toe: f64, direction: Direction) -> Sums {
        if segment.length() > 0.0 {
            match self.unfactored(segment, toe, direction, &mut Trace::silent()) {
                Ok((Some(SoilClass::Clay), friction)) => sums.clay += friction * segment.length(),
                Ok((_, friction)) => sums.sand += friction * segment.length(),
                Err(_) => sums.declined += 1,
            }
        }
        sums
    }

    fn unfactored(
        &self,
        segment: &Segment,
        toe: f64,
        direction: Direction,
        trace: &mut Trace,
    ) -> Result<(Option<SoilClass>, f64), Note> {
        let class = friction_class(segment.layer());
        let friction = match class {
            Some(SoilClass::Clay) => {
                segment.require(Property::Su)?;
                trace.quantity("su", Detail::Pressure, segment.mean_su());
                self.equations.clay_friction(&self.case, segment, toe, trace)
            }
            Some(_) => self.equations.sand_friction(&self.case, segment, direction, trace)?,
            None => {
                trace.limit_if(true, "gives no friction");
                0.0
            }
        };
        Ok((class, friction))
    }

    fn clay_factor(&self, toe: f64) -> Result<f64, Note> {
        if self.last_clay_factor.get().0 != toe {
            let factor = self.equations.clay_factor(&self.case, toe, &mut Trace::silent())?;
            self.last_clay_factor.set((toe, factor));
        }
        Ok(self.last_clay_factor.get().1)
    }

    /// The part of layer `index` that is on the shaft and above `depth`.
    fn part_above(&self, index: usize, depth: f64) -> Segment<'_> {
        let layer = &self.case.profile().layers()[index];
        let top = layer.top().max(self.case.shaft_top());
        Segment::new(&self.case, index, top, depth.min(layer.bottom()))
    }

    /// The friction on a very long pile, from the top of the shaft down to `depth`.
    fn sums_to(&self, depth: f64, direction: Direction) -> Sums {
        if depth <= self.case.shaft_top() {
            return Sums::default();
        }
        let profile = self.case.profile();
        let add = |sums, index, depth| {
            self.add(sums, &self.part_above(index, depth), f64::INFINITY, direction)
        };
        let above = self.sums[if E::IS_ALIKE_IN_TENSION { 0 } else { direction as usize }]
            .get_or_init(|| {
                let before = |sums: &mut Sums, index| {
                    Some(std::mem::replace(sums, add(*sums, index, f64::INFINITY)))
                };
                (0..profile.layers().len()).scan(Sums::default(), before).collect()
            });
        let index = profile.index_at(depth);
        add(above[index], index, depth)
    }
}

impl<E: Equations> UnitResistance for Layered<E> {
    fn shaft(
        &self,
        at: &SoilPoint,
        toe_depth: f64,
        direction: Direction,
        trace: &mut Trace,
    ) -> Result<f64, Note> {
        let point = Segment::new(&self.case, at.index, at.depth, at.depth);
        self.mean_shaft(&point, toe_depth, direction, trace)
    }

    fn toe(&self, at: &SoilPoint, trace: &mut Trace) -> Result<f64, Note> {
        match at.layer.class() {
            SoilClass::Clay => {
                at.require(Property::Su)?;
                Ok(trace.factor("Nc", NC) * trace.quantity("su", Detail::Pressure, at.su))
            }
            SoilClass::Sand => self.equations.sand_toe(&self.case, at, trace),
            SoilClass::Rock | SoilClass::Other => Err(at.layer.name_in(TOE_NOT_COVERED.note())),
        }
    }

    fn mean_shaft(
        &self,
        segment: &Segment,
        toe_depth: f64,
        direction: Direction,
        trace: &mut Trace,
    ) -> Result<f64, Note> {
        match self.unfactored(segment, toe_depth, direction, trace)? {
            (Some(SoilClass::Clay), friction) => Ok(friction * self.clay_factor(toe_depth)?),
            (_, friction) => Ok(friction),
        }
    }

    fn summed_shaft(&self, top: f64, bottom: f64, toe: f64, direction: Direction) -> Option<f64> {
        let split = self.equations.final_above(&self.case, toe).clamp(top, bottom);
        let before = self.sums_to(top, direction);
        let sums = Segment::between(&self.case, split, bottom)
            .fold(self.sums_to(split, direction), |sums, it| self.add(sums, &it, toe, direction));
        // A span that starts inside a declined layer finds it in both sums.
        let starts_declined = before.declined > 0 && {
            let first = self.case.profile().index_at(top);
            self.add(Sums::default(), &self.part_above(first, bottom), toe, direction).declined > 0
        };
        if starts_declined || sums.declined > before.declined {
            return None;
        }
        let clay = sums.clay - before.clay;
        let factor = if clay > 0.0 { self.clay_factor(toe).ok()? } else { 1.0 };
        Some(sums.sand - before.sand + factor * clay)
    }

    fn is_alike_in_tension(&self) -> bool {
        E::IS_ALIKE_IN_TENSION
    }

    fn plugging(&self) -> Plugging {
        self.equations.plugging(&self.case)
    }

    fn remarks(&self, toe: &SoilPoint, trace: &mut Trace) {
        // A factor that cannot be found has already declined any shaft that needs it.
        self.equations.clay_factor(&self.case, toe.depth, trace).ok();
        self.equations.remarks(&self.case, toe, trace);
    }
}
