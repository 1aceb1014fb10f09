//! A profile as the spudcan methods see it: strata of clay and sand, all under water.

use std::ops::Range;

use super::strength::{ClayBed, Step, StrengthProfile, sharpest};
use crate::note::{Note, NoteKind};
use crate::soil::{Layer, Profile, SoilClass};
use crate::{Error, Result};

const NO_STRENGTH: NoteKind =
    NoteKind::caution("no-strength", "the {soil} from {top} to {bottom} has no {needed}");

/// Buried sand thinner than this many diameters is a seam.
const SEAM: f64 = 0.025;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Strength {
    /// `su` at the top in kPa, and its gradient in kPa/m.
    Clay { su: f64, gradient: f64 },
    /// The friction angle in degrees.
    Sand { phi: f64 },
}

/// What the methods take from one layer of the profile.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Slab {
    pub(super) thickness: f64,
    pub(super) weight: f64,
    pub(super) strength: Strength,
    pub(super) relative_density: Option<f64>,
}

impl Slab {
    /// `None` for a layer whose strength is unknown. Sand with only a relative density gets no
    /// credit for dilation: its friction angle is `phi_cv`.
    fn of(layer: &Layer, phi_cv: f64) -> Option<Self> {
        let gradient = layer.su_gradient().unwrap_or(0.0);
        let clay = layer.su().map(|su| Strength::Clay { su, gradient });
        let phi = layer.phi().or(layer.relative_density().map(|_| phi_cv));
        let sand = phi.map(|phi| Strength::Sand { phi });
        let strength = match layer.class() {
            SoilClass::Clay => clay,
            SoilClass::Sand => sand,
            // A drained angle would flatter peat or fill under a quick load.
            SoilClass::Other => clay,
            SoilClass::Rock => clay.or(sand),
        }?;
        Some(Self {
            thickness: layer.thickness(),
            // The methods divide by it.
            weight: layer.buoyant_unit_weight()?.max(0.1),
            strength,
            relative_density: layer.relative_density(),
        })
    }

    pub(super) fn is_sand(&self) -> bool {
        matches!(self.strength, Strength::Sand { .. })
    }

    /// Sand has no undrained strength.
    pub(super) fn bed(&self) -> ClayBed {
        let (su, gradient) = match self.strength {
            Strength::Clay { su, gradient } => (su, gradient),
            Strength::Sand { .. } => (0.0, 0.0),
        };
        ClayBed { thickness: self.thickness, su, gradient }
    }

    /// Clay has no friction angle.
    fn phi(&self) -> f64 {
        match self.strength {
            Strength::Clay { .. } => 0.0,
            Strength::Sand { phi } => phi,
        }
    }

    /// The part between two distances from its top.
    fn part(&self, from: f64, to: f64) -> Self {
        let strength = match self.strength {
            Strength::Clay { su, gradient } => {
                Strength::Clay { su: (su + gradient * from).max(0.0), gradient }
            }
            sand => sand,
        };
        Self { thickness: to - from, strength, ..*self }
    }

    /// One uniform slab with the means of `slabs`, which are all clay or all sand.
    fn merged(slabs: &[Self]) -> Self {
        let thickness: f64 = slabs.iter().map(|slab| slab.thickness).sum();
        let mean = |value: fn(&Self) -> f64| {
            slabs.iter().map(|slab| value(slab) * slab.thickness).sum::<f64>() / thickness
        };
        let su = mean(|slab| (slab.bed().su + slab.bed().su_at_bottom()) / 2.0);
        let strength = match slabs[0].strength {
            Strength::Clay { .. } => Strength::Clay { su, gradient: 0.0 },
            Strength::Sand { .. } => Strength::Sand { phi: mean(Self::phi) },
        };
        let densities =
            slabs.iter().map(|it| Some(it.relative_density? * it.thickness / thickness));
        Self {
            thickness,
            weight: mean(|it| it.weight),
            strength,
            relative_density: densities.sum(),
        }
    }
}

/// One or more layers that continue each other's strength, so that splitting changes nothing.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stratum {
    pub(super) top: f64,
    pub(super) bottom: f64,
    pub(super) strength: Strength,
    /// The next stratum of the other kind, or one past the last.
    pub(super) run_end: usize,
}

impl Stratum {
    pub(super) fn is_sand(&self) -> bool {
        matches!(self.strength, Strength::Sand { .. })
    }

    /// Zero in sand.
    pub(super) fn su_at(&self, depth: f64) -> f64 {
        match self.strength {
            Strength::Clay { su, gradient } => (su + gradient * (depth - self.top)).max(0.0),
            Strength::Sand { .. } => 0.0,
        }
    }

    fn is_continued_by(&self, below: Strength) -> bool {
        match (self.strength, below) {
            (Strength::Clay { gradient: above, .. }, Strength::Clay { su, gradient }) => {
                // Wide enough for a strength that was rounded when the layer was split.
                (above - gradient).abs() < 1e-6 && (self.su_at(self.bottom) - su).abs() <= 1e-3 * su
            }
            (above, below) => above == below,
        }
    }
}

/// Unbroken clay or unbroken sand.
#[derive(Debug, Clone)]
pub(super) struct Body {
    pub(super) top: f64,
    pub(super) bottom: f64,
    pub(super) is_sand: bool,
    pub(super) slabs: Range<usize>,
}

impl Body {
    /// Whether it is buried sand that is too thin to bear a footing or to fill its hole.
    pub(super) fn is_seam(&self, diameter: f64) -> bool {
        self.is_sand && self.top > 0.0 && self.bottom - self.top < SEAM * diameter
    }
}

/// The top of a slab, and what has built up above it.
#[derive(Debug, Clone, Copy, Default)]
struct SlabTop {
    depth: f64,
    stress: f64,
    phi_integral: f64,
}

/// The seabed, down to the end of the profile or to the first layer of unknown strength.
#[derive(Debug, Clone)]
pub(super) struct Ground {
    /// One for each layer used.
    pub(super) slabs: Vec<Slab>,
    pub(super) strata: Vec<Stratum>,
    pub(super) bodies: Vec<Body>,
    /// Zero in sand.
    pub(super) su: StrengthProfile,
    tops: Vec<SlabTop>,
}

impl Ground {
    pub(super) fn of(profile: &Profile, phi_cv: f64) -> Result<Self> {
        Self::known(profile, phi_cv)
            .ok_or_else(|| Error::Declined(lacks_strength(&profile.layers()[0]).to_string()))
    }

    /// `None` if the first layer has no strength.
    pub(super) fn known(profile: &Profile, phi_cv: f64) -> Option<Self> {
        let slabs: Vec<Slab> = profile.layers().iter().map_while(|l| Slab::of(l, phi_cv)).collect();
        (!slabs.is_empty()).then(|| Self::new(slabs))
    }

    /// `slabs` must not be empty.
    pub(super) fn new(slabs: Vec<Slab>) -> Self {
        let (mut strata, mut bodies) = (Vec::<Stratum>::new(), Vec::<Body>::new());
        let (mut tops, mut reached) = (Vec::with_capacity(slabs.len()), SlabTop::default());
        for (index, slab) in slabs.iter().enumerate() {
            let (top, bottom) = (reached.depth, reached.depth + slab.thickness);
            match strata.last_mut() {
                Some(above) if above.is_continued_by(slab.strength) => above.bottom = bottom,
                _ => strata.push(Stratum { top, bottom, strength: slab.strength, run_end: 0 }),
            }
            let is_sand = slab.is_sand();
            match bodies.last_mut().filter(|above| above.is_sand == is_sand) {
                Some(above) => (above.bottom, above.slabs.end) = (bottom, index + 1),
                None => bodies.push(Body { top, bottom, is_sand, slabs: index..index + 1 }),
            }
            tops.push(reached);
            reached = SlabTop {
                depth: bottom,
                stress: reached.stress + slab.weight * slab.thickness,
                phi_integral: reached.phi_integral + slab.phi() * slab.thickness,
            };
        }
        let mut end = 0;
        for run in strata.chunk_by_mut(|above, below| above.is_sand() == below.is_sand()) {
            end += run.len();
            run.iter_mut().for_each(|stratum| stratum.run_end = end);
        }
        let su = StrengthProfile::of_checked(slabs.iter().map(Slab::bed).collect());
        Self { slabs, strata, bodies, su, tops }
    }

    pub(super) fn depth(&self) -> f64 {
        self.su.depth()
    }

    /// The effective overburden p0, kPa.
    pub(super) fn stress(&self, depth: f64) -> f64 {
        let index = self.slab_at(depth);
        self.tops[index].stress + self.slabs[index].weight * (depth - self.tops[index].depth)
    }

    /// The mean buoyant unit weight between two depths, kN/m³.
    pub(super) fn weight(&self, top: f64, bottom: f64) -> f64 {
        match bottom - top {
            height if height > 1e-6 => (self.stress(bottom) - self.stress(top)) / height,
            _ => self.slabs[self.slab_at(top)].weight,
        }
    }

    /// The mean friction angle between two depths in one sand, degrees.
    pub(super) fn phi(&self, top: f64, bottom: f64) -> f64 {
        let integral = |depth: f64| {
            let index = self.slab_at(depth);
            let SlabTop { depth: top, phi_integral, .. } = self.tops[index];
            phi_integral + self.slabs[index].phi() * (depth - top)
        };
        match bottom - top {
            height if height > 1e-6 => (integral(bottom) - integral(top)) / height,
            _ => self.slabs[self.slab_at(top)].phi(),
        }
    }

    /// The first sand that lies on clay, as the positions of its top stratum and of that clay.
    pub(super) fn sand_on_clay(&self) -> Option<(usize, usize)> {
        let sand = self.strata.iter().position(Stratum::is_sand)?;
        let clay = self.strata[sand].run_end;
        (clay < self.strata.len()).then_some((sand, clay))
    }

    /// The mean relative density of the first body, if all of it has one.
    pub(super) fn seabed_density(&self) -> Option<f64> {
        Slab::merged(&self.slabs[self.bodies[0].slabs.clone()]).relative_density
    }

    /// The position of the body at `depth`; a boundary belongs to the one below it.
    pub(super) fn body_at(&self, depth: f64) -> usize {
        self.bodies.partition_point(|body| body.top <= depth).max(1) - 1
    }

    /// Each boundary between slabs. Sand counts as far stronger than clay.
    pub(super) fn steps(&self) -> impl Iterator<Item = Step> {
        self.slabs.windows(2).zip(&self.tops[1..]).map(|(pair, top)| {
            let (above, below) = match (pair[0].is_sand(), pair[1].is_sand()) {
                (false, false) => (pair[0].bed().su_at_bottom(), pair[1].bed().su),
                _ => (pair[0].phi(), pair[1].phi()),
            };
            Step { depth: top.depth, above, below }
        })
    }

    /// The slabs between two depths, cut to fit.
    pub(super) fn between(&self, top: f64, bottom: f64) -> impl Iterator<Item = Slab> {
        let slabs = self.slabs.iter().zip(&self.tops).skip(self.slab_at(top));
        let parts = slabs.take_while(move |(_, it)| it.depth < bottom).map(move |(slab, it)| {
            slab.part((top - it.depth).max(0.0), (bottom - it.depth).min(slab.thickness))
        });
        parts.filter(|part| part.thickness > 0.0)
    }

    /// The same ground with about one boundary, the sharpest, left in each `cell` metres of clay or
    /// of sand.
    pub(super) fn coarsened(&self, cell: f64) -> Self {
        let kept = sharpest(self.steps(), cell);
        let thick = (0..self.slabs.len()).filter(|&index| self.slabs[index].thickness >= cell);
        let mut cuts: Vec<usize> = (kept.iter().map(|step| self.slab_at(step.depth)))
            .chain(self.bodies.iter().map(|body| body.slabs.start))
            .chain(thick.flat_map(|index| [index, index + 1]))
            .chain([self.slabs.len()])
            .collect();
        cuts.sort_unstable();
        cuts.dedup();
        let slab = |cut: &[usize]| match &self.slabs[cut[0]..cut[1]] {
            [slab] => *slab,
            slabs => Slab::merged(slabs),
        };
        Self::new(cuts.windows(2).map(slab).collect())
    }

    /// The lesser su of the clays that touch a body of sand, kPa.
    pub(super) fn su_beside(&self, sand: &Body) -> Option<f64> {
        let above = sand.slabs.start.checked_sub(1).map(|it| self.slabs[it].bed().su_at_bottom());
        let below = self.slabs.get(sand.slabs.end).map(|slab| slab.bed().su);
        above.into_iter().chain(below).reduce(f64::min)
    }

    /// The same ground with each seam taken as the weaker clay beside it.
    pub(super) fn without_seams(&self, diameter: f64) -> Self {
        let mut slabs = self.slabs.clone();
        for seam in self.bodies.iter().filter(|body| body.is_seam(diameter)) {
            let strength =
                Strength::Clay { su: self.su_beside(seam).unwrap_or(0.0), gradient: 0.0 };
            slabs[seam.slabs.clone()].iter_mut().for_each(|slab| slab.strength = strength);
        }
        Self::new(slabs)
    }

    fn slab_at(&self, depth: f64) -> usize {
        self.tops.partition_point(|top| top.depth <= depth).max(1) - 1
    }
}

/// Says what `layer` needs before the methods can use it.
pub(super) fn lacks_strength(layer: &Layer) -> Note {
    let needed = match layer.class() {
        SoilClass::Clay | SoilClass::Other => "su",
        SoilClass::Sand => "phi, n or relative density",
        SoilClass::Rock => "su or phi",
    };
    layer.name_in(NO_STRENGTH.note()).with("needed", needed)
}
