//! A spudcan in one seabed, with what all methods share worked out once.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::backflow::Backfill;
use super::case::Spudcan;
use super::clay::{ClayBearing, skempton_factor};
use super::ground::Ground;
use super::sand::Sand;
use super::settings::SandSettings;
use super::strength::{ClayBed, Step, StrengthProfile, sharpest};

/// The spacing of a curve's points, in diameters. Each such cell also gets its sharpest boundaries.
const SPACING: f64 = 0.05;
/// A very small footing on a very deep log gets no more spacings than this.
const MOST_SPACINGS: f64 = 2000.0;
/// Resistance climbs steeply towards a bed of this contrast, half as strong again...
const MARKED_CONTRAST: f64 = 0.2;
/// ...so the curve gets points at these distances above it, and below the seabed, in diameters.
const APPROACH: [f64; 3] = [0.012, 0.03, 0.065];
/// A cone that is partly in is worked out at this many contact diameters, less the full one.
const CONTACT_STEPS: usize = 8;
/// A footing on the seabed feels nothing below this many diameters.
const SURFACE_REACH: f64 = 6.0;

/// What a [`SpudcanMethod`](super::SpudcanMethod) works on: a spudcan, and ground of known strength.
#[derive(Debug)]
pub struct Footing<'a> {
    pub(super) spudcan: Spudcan,
    pub(super) ground: Cow<'a, Ground>,
    pub(super) settings: SandSettings,
    deepest: f64,
    clay: OnceCell<ClayBearing>,
    backfill: OnceCell<Backfill>,
    grid: OnceCell<Vec<f64>>,
    contacts: OnceCell<Vec<Footing<'static>>>,
}

impl<'a> Footing<'a> {
    pub(super) fn new(spudcan: Spudcan, ground: Cow<'a, Ground>, settings: SandSettings) -> Self {
        let deepest = ground.depth();
        let (clay, backfill, grid, contacts) = Default::default();
        Self { spudcan, ground, settings, deepest, clay, backfill, grid, contacts }
    }

    /// Diameter at the widest section, m.
    pub fn diameter(&self) -> f64 {
        self.spudcan.diameter()
    }

    /// su(z), which is zero in sand.
    pub fn su(&self) -> &StrengthProfile {
        &self.ground.su
    }

    /// The friction angle at `depth`, degrees; `None` in clay.
    pub fn phi(&self, depth: f64) -> Option<f64> {
        Some(self.ground.phi(depth, depth)).filter(|&phi| phi > 0.0)
    }

    /// The top of the first sand, m.
    pub fn sand_depth(&self) -> Option<f64> {
        self.ground.bodies.iter().find(|body| body.is_sand).map(|body| body.top)
    }

    /// The effective overburden at `depth`, kPa.
    pub fn overburden(&self, depth: f64) -> f64 {
        self.ground.stress(depth)
    }

    /// The depths at which a resistance is wanted, from the seabed down, m.
    pub fn depths(&self) -> &[f64] {
        if self.deepest == 0.0 {
            return &[0.0];
        }
        let grid = self.grid();
        &grid[..grid.partition_point(|&depth| depth <= self.deepest)]
    }

    /// Wants no resistance below `depth`, though the ground there is still felt.
    pub(super) fn stop_at(&mut self, depth: f64) {
        self.deepest = depth.max(0.0);
    }

    /// Evenly spaced depths through all the ground, with those at which its strength changes.
    pub(super) fn grid(&self) -> &[f64] {
        self.grid.get_or_init(|| {
            let (ground, diameter) = (&self.ground, self.diameter());
            let spacing = (SPACING * diameter).max(ground.depth() / MOST_SPACINGS);
            let rises = sharpest(ground.steps().filter(Step::rises), spacing);
            let falls = sharpest(ground.steps().filter(|step| !step.rises()), spacing);
            let marked = rises.iter().copied().filter(|step| step.contrast() >= MARKED_CONTRAST);
            let approaches = (sharpest(marked, 4.0 * spacing).into_iter())
                .flat_map(|step| APPROACH.map(|height| step.depth - height * diameter));
            let even =
                (0..(ground.depth() / spacing).ceil() as usize).map(|it| it as f64 * spacing);
            let mut depths: Vec<f64> = (even.chain([ground.depth()]))
                .chain(rises.iter().chain(&falls).map(|step| step.depth))
                .chain(
                    approaches
                        .chain(APPROACH.map(|it| it * diameter))
                        .filter(|it| (0.0..ground.depth()).contains(it)),
                )
                .collect();
            depths.sort_by(f64::total_cmp);
            // Of two that differ by rounding, the deeper lies in the bed below a boundary.
            depths.dedup_by(|deeper, kept| {
                let is_same = *deeper - *kept < 1e-9;
                *kept = if is_same { *deeper } else { *kept };
                is_same
            });
            depths
        })
    }

    /// The formula for clay, with each sand taken as a clay that it is at least as strong as.
    pub(super) fn clay(&self) -> &ClayBearing {
        self.clay.get_or_init(|| {
            let beds = (0..self.ground.bodies.len()).flat_map(|index| {
                let body = &self.ground.bodies[index];
                let slabs = if body.is_sand { &[] } else { &self.ground.slabs[body.slabs.clone()] };
                let sand = body.is_sand.then(|| self.sand_as_clay(index));
                slabs.iter().map(|slab| slab.bed()).chain(sand)
            });
            ClayBearing::new(StrengthProfile::of_checked(beds.collect()), self.diameter())
        })
    }

    fn sand_as_clay(&self, index: usize) -> ClayBed {
        let (ground, diameter) = (&self.ground, self.diameter());
        let body = &ground.bodies[index];
        let (top, bottom) = (body.top, body.bottom);
        let sand = Sand::new(ground.phi(top, bottom), ground.weight(top, bottom));
        let own = sand.net(top, diameter, ground.stress(top)) / skempton_factor(f64::MAX, diameter);
        let su = ground.su_beside(body).map_or(own, |su| su.min(own));
        ClayBed { thickness: bottom - top, su, gradient: 0.0 }
    }

    pub(super) fn backfill(&self) -> &Backfill {
        self.backfill.get_or_init(|| Backfill::new(&self.ground, &self.spudcan))
    }

    /// The cone on its way in, as flat footings on the seabed, from the narrowest up.
    pub(super) fn contacts(&self) -> &[Footing<'static>] {
        self.contacts.get_or_init(|| {
            let contact = |step: usize| {
                let diameter = self.diameter() * step as f64 / CONTACT_STEPS as f64;
                let felt =
                    Ground::new(self.ground.between(0.0, SURFACE_REACH * diameter).collect());
                let mut footing =
                    Footing::new(Spudcan::new(diameter), Cow::Owned(felt), self.settings);
                footing.stop_at(0.0);
                footing
            };
            (1..CONTACT_STEPS).map(contact).collect()
        })
    }
}
