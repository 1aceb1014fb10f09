//! From a method's resistance to its curve.
//!
//! Points only bracket the peaks and crossings; each is then found on the method's own function.

use super::curve::{CLEAR_OF_PEAK, Curve, CurvePoint, Envelope, FallGrade, Peak, Recovery};
use super::footing::Footing;
use super::method::{Bearing, Resistance, SpudcanMethod};
use super::search::{depth_of_greatest, first_depth_where};
use crate::note::{Note, NoteKind};

const NO_NUMBER: NoteKind =
    NoteKind::warning("no-number", "it gave a resistance that is negative or not a number");

/// A lesser fall, as a share of the load, makes no peak.
const LEAST_FALL: f64 = 0.01;
/// A summit whose neighbours are within this share of it is known well enough.
const FLAT_SUMMIT: f64 = 1e-3;
/// A summit is placed to within this many diameters.
const SUMMIT_TOLERANCE: f64 = 2e-4;
/// Points of the cone between one contact diameter and the next.
const CONE_POINTS: usize = 4;

/// How much of a curve is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    /// From the widest section down: the load only rises while the cone goes in.
    Peaks,
    /// With the cone too, if the preload is carried on it.
    Penetration,
    /// With the cone.
    Whole,
}

/// One method applied to one footing.
pub(super) struct Tracer<'a> {
    method: &'a dyn SpudcanMethod,
    footing: &'a Footing<'a>,
    pub(super) resistance: Box<dyn Resistance + 'a>,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(method: &'a dyn SpudcanMethod, footing: &'a Footing) -> Result<Self, Note> {
        Ok(Self { method, footing, resistance: method.resistance(footing)? })
    }

    pub(super) fn curve(&self, extent: Extent) -> Result<Curve, Note> {
        let spudcan = &self.footing.spudcan;
        let mut points = self.points();
        let rests_on_cone = spudcan.preload().is_some_and(|preload| points[0].load >= preload);
        let wants_cone =
            extent == Extent::Whole || (extent == Extent::Penetration && rests_on_cone);
        if wants_cone && spudcan.tip_depth(0.0) > 0.0 {
            points.splice(0..0, self.cone(points[0]));
        }
        if !points.iter().all(|point| point.load.is_finite() && point.load >= 0.0) {
            return Err(NO_NUMBER.note());
        }
        let peaks = self.peaks(&points);
        Ok(Curve {
            peak_in_sand: self.peak_in_sand(&points, &peaks),
            penetration: spudcan.preload().and_then(|preload| self.crossing(&points, preload)),
            points,
            peaks,
            working: Vec::new(),
        })
    }

    /// The curve, with the working at its governing peak or else at the final penetration.
    pub(super) fn worked_curve(&self) -> Result<Curve, Note> {
        let mut curve = self.curve(Extent::Whole)?;
        let peak = curve.governing_peak(self.footing.spudcan.preload());
        let depth = peak.map(|peak| peak.depth).or(curve.penetration).unwrap_or(0.0);
        let working = self.resistance.working(depth.max(0.0));
        curve.working = working.into_iter().map(|(name, value)| (name.into(), value)).collect();
        Ok(curve)
    }

    pub(super) fn point(&self, depth: f64) -> CurvePoint {
        let Bearing { net_pressure, mechanism } = self.resistance.at(depth);
        let load = match self.resistance.gives_leg_load() {
            true => net_pressure * self.footing.spudcan.area(),
            false => self.footing.backfill().leg_load(net_pressure, self.footing.overburden(depth)),
        };
        CurvePoint { depth, load, net_pressure, mechanism }
    }

    /// From the widest section on the seabed down, with each summit that sets a record.
    fn points(&self) -> Vec<CurvePoint> {
        let deepest = self.resistance.deepest().max(0.0);
        let wanted = self.footing.depths().iter().take_while(|&&depth| depth <= deepest);
        let mut points: Vec<CurvePoint> = wanted.map(|&depth| self.point(depth)).collect();
        let (mut highest, mut summits) = (0.0_f64, Vec::new());
        for (index, here) in points.iter().enumerate() {
            let before = &points[index.saturating_sub(1)];
            let Some(after) = points.get(index + 1) else { break };
            let rise = here.load - before.load.min(after.load);
            let is_summit =
                here.load >= before.load.max(after.load) && rise > FLAT_SUMMIT * here.load;
            if is_summit && here.load + rise >= highest {
                let tolerance = SUMMIT_TOLERANCE * self.footing.diameter();
                let load = |depth| self.point(depth).load;
                let summit =
                    self.point(depth_of_greatest(before.depth, after.depth, tolerance, load));
                summits.extend((summit.load > here.load).then_some(summit));
            }
            highest = highest.max(here.load);
        }
        summits.extend(self.resistance.peak_depth().map(|depth| self.point(depth)));
        points.append(&mut summits);
        points.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        points.dedup_by_key(|point| point.depth);
        points
    }

    /// From the tip down to just above `whole`, the point at which the widest section touches. A
    /// cone that is partly in bears on the diameter in contact with the seabed.
    fn cone(&self, whole: CurvePoint) -> Vec<CurvePoint> {
        let spudcan = &self.footing.spudcan;
        let depth_at = |share: f64| (share - 1.0) * spudcan.tip_depth(0.0);
        let on_contact = |footing: &Footing| match self.method.resistance(footing) {
            Ok(resistance) => resistance.at(0.0),
            Err(_) => Bearing::new(whole.net_pressure, whole.mechanism),
        };
        let contacts = self.footing.contacts();
        let count = CONE_POINTS * (contacts.len() + 1);
        let shares = (0..count).map(|index| index as f64 / count as f64);
        if self.resistance.gives_leg_load() {
            return shares.map(|share| self.point(depth_at(share))).collect();
        }
        let full = Bearing::new(whole.net_pressure, whole.mechanism);
        let bearings: Vec<Bearing> = contacts.iter().map(on_contact).chain([full]).collect();
        let point = |share: f64| {
            // The pressure is linear in the diameter between two contacts, and level before the first.
            let place = (share * bearings.len() as f64 - 1.0).max(0.0);
            let (narrow, wide) = (bearings[place as usize], bearings[place as usize + 1]);
            let net_pressure =
                narrow.net_pressure + place.fract() * (wide.net_pressure - narrow.net_pressure);
            let displaced = self.footing.backfill().displaced_below * share.powi(3);
            let load = net_pressure * spudcan.area() * share * share + displaced;
            CurvePoint { depth: depth_at(share), load, net_pressure, mechanism: narrow.mechanism }
        };
        let mut points: Vec<CurvePoint> = shares.map(point).collect();
        // A wider contact never carries less.
        points.iter_mut().rfold(whole.load, |wider, point| {
            point.load = point.load.min(wider);
            point.load
        });
        points
    }

    fn peaks(&self, points: &[CurvePoint]) -> Vec<Peak> {
        let (envelope, end) = (Envelope::of(points), points[points.len() - 1].depth);
        let (mut peaks, mut top) = (Vec::new(), 0);
        while top < points.len() {
            let CurvePoint { depth, load, .. } = points[top];
            // A level stretch peaks at its deep end.
            let is_below = |point: &&CurvePoint| point.load < load * (1.0 - 1e-9);
            let trough = points[top + 1..].iter().take_while(is_below);
            let (count, lowest) = trough.fold((0, load), |(n, low), it| (n + 1, low.min(it.load)));
            if lowest < load * (1.0 - LEAST_FALL) {
                let recovered = self.crossing(&points[top + count..], load * (1.0 - 1e-9));
                let clear = envelope.depth_at(CLEAR_OF_PEAK * load);
                let length =
                    |to: Option<f64>| (to.unwrap_or(end) - depth) / self.footing.diameter();
                let fall = 1.0 - lowest / load;
                peaks.push(Peak {
                    fall,
                    grade: FallGrade::of(fall, length(recovered), length(clear)),
                    recovery: recovered.map_or_else(|| self.ending(points), Recovery::At),
                    ..self.without_drop(&points[top])
                });
            }
            top += count + 1;
        }
        peaks
    }

    fn peak_in_sand(&self, points: &[CurvePoint], peaks: &[Peak]) -> Option<Peak> {
        let highest = match self.resistance.peak_depth() {
            Some(depth) => self.point(depth),
            None => {
                let ground = &self.footing.ground;
                let (sand, clay) = ground.sand_on_clay()?;
                let depths = ground.strata[sand].top..=ground.strata[clay].top;
                let inside = points.iter().filter(|point| depths.contains(&point.depth));
                *inside.max_by(|a, b| a.load.total_cmp(&b.load))?
            }
        };
        let falling = peaks.iter().find(|peak| peak.depth == highest.depth);
        Some(falling.copied().unwrap_or_else(|| self.without_drop(&highest)))
    }

    fn without_drop(&self, &CurvePoint { depth, load, .. }: &CurvePoint) -> Peak {
        let (pressure, grade) = (load / self.footing.spudcan.area(), FallGrade::Slight);
        Peak { depth, load, pressure, fall: 0.0, grade, recovery: Recovery::NoDrop }
    }

    fn ending(&self, points: &[CurvePoint]) -> Recovery {
        let last = points[points.len() - 1];
        let earlier = self.point((last.depth - self.footing.diameter() / 4.0).max(0.0));
        let is_growing = last.load > earlier.load * (1.0 + 1e-9);
        match is_growing || last.depth < self.footing.ground.depth() {
            true => Recovery::Beyond(last.depth),
            false => Recovery::Never,
        }
    }

    /// The first depth along `points` at which the soil carries `load`.
    fn crossing(&self, points: &[CurvePoint], load: f64) -> Option<f64> {
        let index = points.iter().position(|point| point.load >= load)?;
        let bracket = &points[index.saturating_sub(1)..=index];
        let (top, bottom) = (bracket[0].depth, points[index].depth);
        if top < 0.0 {
            return Envelope::of(bracket).depth_at(load);
        }
        Some(first_depth_where(top, bottom, |depth| self.point(depth).load >= load))
    }
}
