//! A checked stack of layers, with its water and its stresses.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::cone::{Interpretation, Nkt, Sounding, StrengthBound};
use super::fill::Overburden;
use super::layer::DEPTH_TOLERANCE;
use super::water::WATER_UNIT_WEIGHT;
use super::{Drainage, Layer, Property, Water};
use crate::error::{require_at_most, require_within};
use crate::{Error, Result};

/// The most layers in one profile: a cone test read every centimetre to 100 m.
pub const MAX_LAYERS: usize = 10_000;

/// From the floor of a deep sea to the highest works, m.
const GROUND_LEVELS: RangeInclusive<f64> = -4000.0..=6000.0;

/// Layers from the ground down, with no gap or overlap, and with their missing values filled.
///
/// Every layer of a profile has both a total and a buoyant unit weight.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "SavedProfile")]
pub struct Profile {
    layers: Vec<Layer>,
    water: Option<Water>,
    ground_level: Option<f64>,
    #[serde(rename = "sounding", skip_serializing_if = "Option::is_none")]
    cone: Option<Arc<Interpretation>>,
    /// Effective stress at the top of each layer, kPa; empty where it cannot be known.
    #[serde(skip)]
    stresses: Vec<f64>,
    #[serde(skip)]
    readings: OnceLock<Vec<(Drainage, Arc<Profile>)>>,
}

#[derive(Deserialize)]
struct SavedProfile {
    layers: Vec<Layer>,
    water: Option<Water>,
    ground_level: Option<f64>,
    sounding: Option<Sounding>,
}

impl TryFrom<SavedProfile> for Profile {
    type Error = Error;

    fn try_from(
        SavedProfile { layers, water, ground_level, sounding }: SavedProfile,
    ) -> Result<Self> {
        let mut profile = Self::with_levels(layers, water, ground_level)?;
        profile.cone = sounding.map(|sounding| Arc::new(Interpretation::new(sounding, water)));
        if profile.cone.as_ref().is_some_and(|it| (it.tested_to() - profile.depth()).abs() > 1e-3) {
            return Err(Error::invalid("sounding", "does not end where the layers do"));
        }
        Ok(profile)
    }
}

impl PartialEq for Profile {
    fn eq(&self, other: &Self) -> bool {
        (&self.layers, self.water, self.ground_level, &self.cone)
            == (&other.layers, other.water, other.ground_level, &other.cone)
    }
}

impl Profile {
    /// Checks the layers, given from the top down, and fills their gaps.
    ///
    /// # Errors
    ///
    /// A fault in a layer is an [`Error::Item`] with that layer's position.
    pub fn new(layers: impl IntoIterator<Item = Layer>) -> Result<Self> {
        Self::with_levels(layers, None, None)
    }

    /// As [`new`](Self::new), [`with_water`](Self::with_water) and
    /// [`with_ground_level`](Self::with_ground_level) together, which fills the gaps only once.
    pub(crate) fn with_levels(
        layers: impl IntoIterator<Item = Layer>,
        water: Option<Water>,
        ground_level: Option<f64>,
    ) -> Result<Self> {
        let layers = checked(layers)?;
        water.as_ref().map_or(Ok(()), Water::check)?;
        ground_level.map_or(Ok(()), check_ground_level)?;
        Ok(Self::filled(layers, water, ground_level))
    }

    /// The strata of a cone sounding, which keep its readings. It has no water table yet, and until
    /// it does its soil is classified as if under water.
    ///
    /// # Errors
    ///
    /// If it has more strata than [`MAX_LAYERS`].
    pub fn from_sounding(sounding: Sounding) -> Result<Self> {
        Self::interpreting(sounding, None, None)
    }

    /// As [`from_sounding`](Self::from_sounding) and then [`with_water`](Self::with_water), in half
    /// the time.
    ///
    /// # Errors
    ///
    /// As those two.
    pub fn from_sounding_with_water(sounding: Sounding, water: Water) -> Result<Self> {
        water.check()?;
        Self::interpreting(sounding, Some(water), None)
    }

    fn interpreting(sounding: Sounding, water: Option<Water>, level: Option<f64>) -> Result<Self> {
        let cone = Interpretation::new(sounding, water);
        let profile = Self::filled(checked(cone.layers())?, water, level);
        Ok(Self { cone: Some(Arc::new(cone)), ..profile })
    }

    /// The interpreted readings, if this is a cone sounding.
    pub fn cone(&self) -> Option<&Interpretation> {
        self.cone.as_deref()
    }

    /// The same sounding with another cone factor. A profile that is no sounding stays as it is.
    ///
    /// # Errors
    ///
    /// As [`from_sounding`](Self::from_sounding).
    pub fn with_nkt(self, nkt: Nkt) -> Result<Self> {
        let Some(cone) = &self.cone else { return Ok(self) };
        Self::interpreting(cone.sounding().clone().with_nkt(nkt), self.water, self.ground_level)
    }

    /// A sounding as the ground under a spudcan: under water, in slices of 0.25 m, and with `su`
    /// from one end or the middle of the range of Nkt. [`Interpretation::seabed_notes`] says what
    /// stands in for its gaps. A profile that is no sounding stays as it is.
    ///
    /// # Errors
    ///
    /// As [`from_sounding`](Self::from_sounding).
    pub fn seabed(&self, bound: StrengthBound) -> Result<Self> {
        let Some(cone) = &self.cone else { return Ok(self.clone()) };
        let water = self.water.filter(|water| water.depth() <= 0.0).unwrap_or(Water::at(0.0));
        let layers = Interpretation::new(cone.sounding().clone(), Some(water)).seabed_layers(bound);
        Ok(Self::filled(checked(layers)?, Some(water), self.ground_level))
    }

    /// The same ground with this water table, and its gaps filled again to suit. A sounding is
    /// interpreted again.
    ///
    /// # Errors
    ///
    /// If the water's depth or unit weight is impossible.
    pub fn with_water(self, water: Water) -> Result<Self> {
        water.check()?;
        match &self.cone {
            None => Ok(Self::filled(self.layers, Some(water), self.ground_level)),
            Some(_) if self.water == Some(water) => Ok(self),
            Some(cone) => {
                Self::interpreting(cone.sounding().clone(), Some(water), self.ground_level)
            }
        }
    }

    /// Sets the level of the ground above the site's datum, m.
    ///
    /// # Errors
    ///
    /// If no ground has such a level.
    pub fn with_ground_level(self, level: f64) -> Result<Self> {
        check_ground_level(level)?;
        Ok(Self { ground_level: Some(level), readings: OnceLock::new(), ..self })
    }

    /// The same place with each layer changed by `change`, and the gaps filled again.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn map_layers(&self, change: impl FnMut(Layer) -> Layer) -> Result<Self> {
        Ok(self.with_layers(checked(self.layers.iter().cloned().map(change))?))
    }

    fn with_layers(&self, layers: Vec<Layer>) -> Self {
        Self { cone: self.cone.clone(), ..Self::filled(layers, self.water, self.ground_level) }
    }

    fn filled(mut layers: Vec<Layer>, water: Option<Water>, ground_level: Option<f64>) -> Self {
        let middles = stratum_middles(&layers);
        let water_unit_weight = water.map_or(WATER_UNIT_WEIGHT, |water| water.unit_weight());
        for (layer, &middle) in layers.iter_mut().zip(&middles) {
            layer.fill_weights(middle, water_unit_weight);
        }
        let (stresses, readings) = Default::default();
        let mut profile = Self { layers, water, ground_level, cone: None, stresses, readings };
        let submerged = |layer: &Layer| layer.given(Property::BuoyantUnitWeight).is_some();
        if water.is_some() || profile.layers.iter().all(submerged) {
            profile.stresses = profile.at_tops(|layer| profile.weight_down_to(layer, layer.bottom));
        }
        let weight = |layer: &Layer, to: f64| layer.unit_weight().unwrap_or(0.0) * (to - layer.top);
        let totals = profile.at_tops(|layer| weight(layer, layer.bottom));
        for (index, &middle) in middles.iter().enumerate() {
            let (layer, at) = (&profile.layers[index], profile.index_at(middle));
            let known = !profile.stresses.is_empty();
            let overburden = Overburden {
                total: totals[at] + weight(&profile.layers[at], middle),
                effective: known.then(|| profile.stress_in(at, middle)),
                at_ends: known
                    .then(|| [layer.top, layer.bottom].map(|end| profile.stress_in(index, end))),
            };
            profile.layers[index].fill_strengths(overburden);
        }
        profile
    }

    /// The sum of `weight` over the layers above each one.
    fn at_tops(&self, weight: impl Fn(&Layer) -> f64) -> Vec<f64> {
        let mut sum = 0.0;
        let above = |layer| {
            let below = sum + weight(layer);
            std::mem::replace(&mut sum, below)
        };
        self.layers.iter().map(above).collect()
    }

    /// Whether any layer may be either drained or undrained.
    pub fn has_uncertain_drainage(&self) -> bool {
        !self.readings().is_empty()
    }

    /// The profile with every uncertain layer drained, and with every one undrained; empty if no
    /// layer is uncertain. Assess both, and let the worse govern.
    ///
    /// Where the layer's values serve only one reading, the other takes the least strength that a
    /// soil has: a phi of 25°, or an su of 0.22 times the effective stress.
    pub fn readings(&self) -> &[(Drainage, Arc<Self>)] {
        self.readings.get_or_init(|| {
            if !self.layers.iter().any(Layer::has_uncertain_drainage) {
                return Vec::new();
            }
            let reading = |drainage| (drainage, Arc::new(self.read_with(|_, _| drainage)));
            [Drainage::Drained, Drainage::Undrained].map(reading).into()
        })
    }

    /// One reading, in which `choose` decides each uncertain layer from its position.
    pub fn read_with(&self, mut choose: impl FnMut(usize, &Layer) -> Drainage) -> Self {
        let mut layers = self.layers.clone();
        for (index, layer) in layers.iter_mut().enumerate() {
            if layer.has_uncertain_drainage() {
                (layer.drainage, layer.uncertain) = (Some(choose(index, layer)), true);
            }
        }
        self.with_layers(layers)
    }

    /// The level of the ground above the site's datum, m, if it was given.
    pub fn ground_level(&self) -> Option<f64> {
        self.ground_level
    }

    /// The level at `depth`, m, if the ground level is known.
    pub fn level_at(&self, depth: f64) -> Option<f64> {
        Some(self.ground_level? - depth)
    }

    /// The depth of `level`, m, if the ground level is known.
    pub fn depth_at(&self, level: f64) -> Option<f64> {
        Some(self.ground_level? - level)
    }

    /// The layers, from the top down.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The water table, if one was given.
    pub fn water(&self) -> Option<Water> {
        self.water
    }

    /// Depth of the bottom of the last layer, m.
    pub fn depth(&self) -> f64 {
        self.layers[self.layers.len() - 1].bottom
    }

    /// Position of the layer at `depth`, m. A boundary belongs to the layer below it, and any
    /// depth past the profile to the last.
    pub fn index_at(&self, depth: f64) -> usize {
        let above = self.layers.partition_point(|layer| layer.bottom <= depth + DEPTH_TOLERANCE);
        above.min(self.layers.len() - 1)
    }

    /// The position, top and bottom of each layer's part between two depths.
    pub(crate) fn spans(&self, top: f64, bottom: f64) -> impl Iterator<Item = (usize, f64, f64)> {
        (self.index_at(top)..self.layers.len())
            .map(move |at| (at, self.layers[at].top.max(top), self.layers[at].bottom.min(bottom)))
            .take_while(|(_, top, bottom)| bottom > top)
    }

    /// Vertical effective stress at `depth` (m) within the profile, kPa.
    ///
    /// It needs a water table, or else a buoyant unit weight given for every layer, as on a seabed.
    pub fn effective_stress(&self, depth: f64) -> Option<f64> {
        let inside = (0.0..=self.depth() + DEPTH_TOLERANCE).contains(&depth);
        (inside && !self.stresses.is_empty()).then(|| self.stress_in(self.index_at(depth), depth))
    }

    /// Effective stress at a depth in layer `index`, for a profile whose stresses are known.
    pub(crate) fn stress_in(&self, index: usize, depth: f64) -> f64 {
        self.stresses[index] + self.weight_down_to(&self.layers[index], depth)
    }

    /// As [`stress_in`](Self::stress_in), averaged between two different depths.
    pub(crate) fn mean_stress_in(&self, index: usize, top: f64, bottom: f64) -> f64 {
        let water = self.water_within(top, bottom);
        let [upper, kink, lower] = [top, water, bottom].map(|depth| self.stress_in(index, depth));
        ((upper + kink) * (water - top) + (kink + lower) * (bottom - water))
            / (2.0 * (bottom - top))
    }

    /// The depth between two others that is nearest the water table. Stress is linear on either
    /// side of it.
    pub(crate) fn water_within(&self, top: f64, bottom: f64) -> f64 {
        self.water.map_or(top, |water| water.depth().clamp(top, bottom))
    }

    /// Effective weight of a layer between its top and `depth`, kPa.
    fn weight_down_to(&self, layer: &Layer, depth: f64) -> f64 {
        let height = (depth - layer.top).max(0.0);
        let dry = self.water.map_or(0.0, |water| (water.depth() - layer.top).clamp(0.0, height));
        dry * layer.unit_weight().unwrap_or(0.0)
            + (height - dry) * layer.buoyant_unit_weight().unwrap_or(0.0)
    }
}

fn check_ground_level(level: f64) -> Result<()> {
    require_within("ground level", level, GROUND_LEVELS, "m")
}

fn checked(layers: impl IntoIterator<Item = Layer>) -> Result<Vec<Layer>> {
    let mut layers: Vec<Layer> = layers.into_iter().take(MAX_LAYERS + 1).collect();
    require_at_most("layers in one profile", layers.len(), MAX_LAYERS)?;
    if layers.is_empty() {
        return Err(Error::invalid("layers", "a profile needs at least one"));
    }
    let mut reached = 0.0;
    for (index, layer) in layers.iter_mut().enumerate() {
        if (layer.top - reached).abs() <= DEPTH_TOLERANCE {
            layer.top = reached;
        }
        layer.check().and(check_joint(reached, layer.top)).map_err(|it| it.at_item(index))?;
        reached = layer.bottom;
    }
    Ok(layers)
}

/// For each layer, the depth of the middle of the stratum that it is part of.
fn stratum_middles(layers: &[Layer]) -> Vec<f64> {
    let mut middles = Vec::with_capacity(layers.len());
    while let rest @ [first, ..] = &layers[middles.len()..] {
        // Values that drift a little from row to row end the stratum once they have added up.
        let joined = |pair: &&[Layer]| pair[0].continues(&pair[1]) && first.resembles(&pair[1]);
        let last = rest.windows(2).take_while(joined).count();
        middles.extend(std::iter::repeat_n((first.top + rest[last].bottom) / 2.0, last + 1));
    }
    middles
}

/// A layer must start where the ground above it has `reached`.
fn check_joint(reached: f64, top: f64) -> Result<()> {
    let rounded = |depth: f64| (depth * 1e6).round() / 1e6;
    let (end, start) = (rounded(reached), rounded(top));
    let cause = if top == reached {
        return Ok(());
    } else if reached == 0.0 {
        format!("the log starts at {start} m, below the ground; the first layer must start at 0")
    } else if top > reached {
        format!("there is a gap between {end} m, where the layer above ends, and {start} m")
    } else {
        format!("the layer starts at {start} m and overlaps the one above, which ends at {end} m")
    };
    Err(Error::invalid("top", cause))
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;
    use crate::soil::{Origin, Rule, Soil};

    fn sand(top: f64, bottom: f64) -> Layer {
        Layer::new(top, bottom, Soil::Sand)
    }

    #[test]
    fn faults_name_the_layer_and_the_cause() {
        for (second, cause) in [
            (sand(6.0, 9.0), "gap"),
            (sand(4.0, 9.0), "overlaps"),
            (sand(5.0, 3.0), "negative"),
            (sand(5.0, f64::NAN), "NaN"),
            (sand(5.0, 9.0).with_n(-9999.0), "-9999"),
            (sand(5.0, 9.0).with_relative_density(65.0), "percentage"),
            (sand(5.0, 9.0).with_unit_weight(8.0), "buoyant"),
            (sand(5.0, 9.0).with_su(10.0).with_su_gradient(-5.0), "below zero"),
        ] {
            let message = Profile::new([sand(0.0, 5.0), second]).unwrap_err().to_string();
            assert!(message.starts_with("item 2") && message.contains(cause), "{message}");
        }
        assert!(Profile::new([sand(1.0, 5.0)]).unwrap_err().to_string().contains("start at 0"));
    }

    #[test]
    fn stress_needs_water_or_buoyant_weights() {
        let dry = Profile::new([sand(0.0, 10.0).with_unit_weight(20.0).with_n(20.0)]).unwrap();
        assert_eq!((dry.effective_stress(5.0), dry.layers()[0].phi()), (None, None));
        let stress =
            |depth| dry.clone().with_water(Water::at(depth)).unwrap().effective_stress(5.0);
        assert_relative_eq!(stress(2.0).unwrap(), 100.0 - 3.0 * 9.81);
        assert_eq!(stress(-30.0), stress(0.0));
        let seabed = Profile::new([sand(0.0, 10.0).with_buoyant_unit_weight(9.0)]).unwrap();
        assert_eq!(seabed.effective_stress(5.0), Some(45.0));
    }

    #[test]
    fn a_split_layer_is_filled_as_the_whole() {
        let phis = |layers: Vec<Layer>| {
            let layers = layers.into_iter().map(|layer| layer.with_n(18.0));
            let profile = Profile::new(layers).unwrap().with_water(Water::at(3.0)).unwrap();
            profile.layers().iter().map(|layer| layer.phi().unwrap()).collect::<Vec<_>>()
        };
        let whole = phis(vec![sand(0.0, 20.0)])[0];
        for phi in phis(vec![sand(0.0, 4.0), sand(4.0, 20.0)]) {
            assert_relative_eq!(phi, whole, epsilon = 1e-12);
        }
    }

    #[test]
    fn a_count_made_from_phi_does_not_choose_delta() {
        let profile = Profile::new([sand(0.0, 9.0).with_phi(33.0)]).unwrap();
        let delta = profile.layers()[0].get(Property::Delta).unwrap();
        assert_eq!((delta.value, delta.origin), (28.0, Origin::Derived(Rule::DeltaFromPhi)));
    }
}
