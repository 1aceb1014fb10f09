//! Every seabed that a case may stand on: its bounds, each read both ways where it may be drained
//! or undrained, and the crust of one bound on the base of another.

use std::sync::Arc;

use super::case::SpudcanCase;
use super::ground::{Ground, lacks_strength};
use super::strength::{Step, sharpest};
use crate::Result;
use crate::note::Note;
use crate::soil::cone::StrengthBound;
use crate::soil::{Drainage, Layer, Profile, Property, Soil, SoilClass};

/// Strengths above and below a boundary are compared over this many diameters.
const CRUST_WINDOW: f64 = 0.25;
/// Clay this many times as strong as that below it is a crust.
const CRUST_RATIO: f64 = 1.15;
/// Of one profile, only this many of the most marked crusts are set on the others.
const MOST_CRUSTS: usize = 3;

/// One account of the ground.
#[derive(Debug, Clone)]
pub(super) struct Seabed {
    /// Empty if the case has no other.
    pub(super) name: String,
    /// `None` for one that is put together from two.
    pub(super) profile: Option<Arc<Profile>>,
    /// `None` if no strength is known at the top.
    pub(super) ground: Option<Ground>,
    /// What the layer lacks at which the ground stops, if it stops before the profile does.
    pub(super) unknown: Option<Note>,
    /// The sounding that it was read from, and with which end of the range of Nkt.
    pub(super) sounding: Option<(Arc<Profile>, StrengthBound)>,
}

impl Seabed {
    fn of(name: String, profile: Arc<Profile>, phi_cv: f64) -> Self {
        let ground = Ground::known(&profile, phi_cv);
        let known = ground.as_ref().map_or(0, |ground| ground.slabs.len());
        let unknown = profile.layers().get(known).map(lacks_strength);
        Self { name, profile: Some(profile), ground, unknown, sounding: None }
    }

    /// The ground to draw seabeds about. The range of Nkt is itself a scatter of su, so its ends
    /// are not scattered again.
    pub(super) fn central_ground(&self) -> Option<&Ground> {
        let is_central = self.sounding.as_ref().is_none_or(|it| it.1 == StrengthBound::Best);
        self.ground.as_ref().filter(|_| is_central)
    }
}

pub(super) fn seabeds(case: &SpudcanCase, diameter: f64, phi_cv: f64) -> Result<Vec<Seabed>> {
    let (mut bounds, mut sounded) = (Vec::<Vec<Seabed>>::new(), Vec::new());
    for (name, profile) in case.profiles() {
        let name = if case.profiles().len() > 1 { name } else { "" };
        if profile.cone().is_some() {
            sounded.extend(of_sounding(name, profile, phi_cv)?);
            continue;
        }
        let named = |(reading, profile)| Seabed::of(joined(name, reading), profile, phi_cv);
        bounds.push(readings(profile)?.into_iter().map(named).collect());
    }
    let mut mixed = Vec::new();
    for (upper, crusts) in bounds.iter().enumerate() {
        let bases = bounds.iter().enumerate().filter(|&(lower, _)| lower != upper);
        // The first reading is the undrained one, and the last the drained.
        let pairs = bases.filter_map(|(_, bases)| crusts.last().zip(bases.first()));
        mixed.extend(pairs.flat_map(|(crust, base)| crusts_on(crust, base, diameter)));
    }
    Ok(bounds.into_iter().flatten().chain(sounded).chain(mixed).collect())
}

/// The best estimate and both bounds of su, each with any uncertain soil undrained and drained.
fn of_sounding(name: &str, source: &Arc<Profile>, phi_cv: f64) -> Result<Vec<Seabed>> {
    let mut seabeds = Vec::new();
    for bound in [StrengthBound::Best, StrengthBound::Lower, StrengthBound::Upper] {
        let name = joined(name, &bound.to_string());
        for (reading, profile) in both_ways(Arc::new(source.seabed(bound)?)) {
            let seabed = Seabed::of(joined(&name, reading), profile, phi_cv);
            seabeds.push(Seabed { sounding: Some((source.clone(), bound)), ..seabed });
        }
    }
    Ok(seabeds)
}

fn joined(name: &str, qualifier: &str) -> String {
    format!("{name} {qualifier}").trim().to_owned()
}

/// Preloading is too quick for a silt to be sure to drain, however it was logged.
fn readings(profile: &Arc<Profile>) -> Result<Vec<(&'static str, Arc<Profile>)>> {
    let is_trusted_silt = |layer: &Layer| {
        let is_drained_silt = layer.soil() == Soil::Silt && layer.class() == SoilClass::Sand;
        is_drained_silt && !layer.has_uncertain_drainage()
    };
    let doubt = |it: Layer| if is_trusted_silt(&it) { it.with_uncertain_drainage() } else { it };
    let profile = match profile.layers().iter().any(is_trusted_silt) {
        true => Arc::new(profile.map_layers(doubt)?),
        false => profile.clone(),
    };
    let mixed = drained_crust(&profile).map(|mixed| ("drained on undrained", Arc::new(mixed)));
    let mut readings = both_ways(profile);
    readings.splice(1..1, mixed);
    Ok(readings)
}

/// Undrained and then drained, or the profile alone if none of it is uncertain.
fn both_ways(profile: Arc<Profile>) -> Vec<(&'static str, Arc<Profile>)> {
    let reading = |wanted| {
        let mut readings = profile.readings().iter();
        readings.find(|(drainage, _)| *drainage == wanted).map(|(_, read)| read.clone())
    };
    match reading(Drainage::Undrained).zip(reading(Drainage::Drained)) {
        Some((undrained, drained)) => vec![("undrained", undrained), ("drained", drained)],
        None => vec![("", profile)],
    }
}

/// The first uncertain stratum drained and the others undrained, if there are others.
fn drained_crust(profile: &Profile) -> Option<Profile> {
    let layers = profile.layers();
    let first = layers.iter().position(Layer::has_uncertain_drainage)?;
    // Without a tested su, nothing says that two rows of one soil drain differently.
    let is_one_stratum = |pair: &&[Layer]| {
        let is_untested =
            |it: &Layer| it.has_uncertain_drainage() && it.given(Property::Su).is_none();
        pair[0].continues(&pair[1])
            || (pair[0].soil() == pair[1].soil() && pair.iter().all(is_untested))
    };
    let last = first + layers[first..].windows(2).take_while(is_one_stratum).count();
    let choose =
        |index, _: &Layer| if index <= last { Drainage::Drained } else { Drainage::Undrained };
    layers[last + 1..].iter().any(Layer::has_uncertain_drainage).then(|| profile.read_with(choose))
}

/// Each crust of `upper` on what `lower` has below it, where that is weaker than its own base.
fn crusts_on(upper: &Seabed, lower: &Seabed, diameter: f64) -> Vec<Seabed> {
    let (Some(crust), Some(base)) = (&upper.ground, &lower.ground) else { return Vec::new() };
    let window = CRUST_WINDOW * diameter;
    let below = |ground: &Ground, depth: f64| ground.su.mean(depth, depth + window);
    let is_weaker = |&depth: &f64| depth < base.depth() && below(base, depth) < below(crust, depth);
    let depths: Vec<f64> = crust_bases(crust, window).into_iter().filter(is_weaker).collect();
    let set_on_base = |(index, &depth): (usize, &f64)| {
        let slabs = crust.between(0.0, depth).chain(base.between(depth, f64::INFINITY));
        let number = if depths.len() > 1 { (index + 1).to_string() } else { String::new() };
        Seabed {
            name: format!(
                "{} on {}",
                joined(&format!("{} crust", upper.name), &number),
                lower.name
            ),
            profile: None,
            ground: Some(Ground::new(slabs.collect())),
            unknown: lower.unknown.clone(),
            sounding: None,
        }
    };
    depths.iter().enumerate().map(set_on_base).collect()
}

/// The depths at which sand or stronger clay lies on clay, from the top down.
fn crust_bases(ground: &Ground, window: f64) -> Vec<f64> {
    let over_window = |Step { depth, .. }| {
        let (top, su) = ((depth - window).max(0.0), &ground.su);
        // A thin crust is judged by its own strength, and not by the mud above it.
        let clay = su.mean(top, depth).max(su.mean((depth - window / 4.0).max(0.0), depth));
        let above = if ground.phi(depth - 1e-3, depth) > 0.0 { f64::MAX } else { clay };
        let below = su.mean(depth, depth + window).min(su.mean(depth, depth + window / 4.0));
        Step { depth, above, below }
    };
    let falls = ground.steps().filter(|step| !step.rises()).map(over_window);
    let is_on_clay = |step: &Step| !ground.bodies[ground.body_at(step.depth)].is_sand;
    let crusts = falls.filter(|step| is_on_clay(step) && step.above >= CRUST_RATIO * step.below);
    let mut crusts = sharpest(crusts, window);
    crusts.sort_by(|a, b| b.contrast().total_cmp(&a.contrast()));
    let mut depths: Vec<f64> = crusts.iter().take(MOST_CRUSTS).map(|step| step.depth).collect();
    depths.sort_by(f64::total_cmp);
    depths
}
