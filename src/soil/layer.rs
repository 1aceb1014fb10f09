//! One layer of ground.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::description::Description;
use super::{Drainage, Origin, Property, Rule, Soil, SoilClass, Value};
use crate::error::require_within;
use crate::note::{Detail, Note};
use crate::{Error, Result};

/// Silt is weak, and may not drain, up to the top of the loose band of blow counts.
const WEAK_SILT_COUNT: f64 = 10.5;

/// The same by cone resistance, kPa.
const WEAK_SILT_QC: f64 = 3000.0;

/// Depths closer than this are one depth, m. It absorbs the rounding of converted units.
pub(crate) const DEPTH_TOLERANCE: f64 = 1e-6;

/// No site investigation reaches this depth, m.
const DEEPEST: f64 = 2000.0;
/// That of the densest till, kN/m³. More is a total weight in the wrong column, which adds capacity.
const HEAVIEST_BUOYANT_SOIL: f64 = 14.5;

/// A layer with the values known for it. [`Profile::new`](super::Profile::new) checks them and
/// fills the gaps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    pub(super) top: f64,
    pub(super) bottom: f64,
    soil: Soil,
    #[serde(with = "by_property")]
    pub(super) values: [Option<Value>; Property::ALL.len()],
    friction: bool,
    settles: bool,
    /// As stated, or as one reading of an uncertain layer takes it.
    pub(super) drainage: Option<Drainage>,
    /// Stated to be uncertain. With `drainage` it marks one reading of such a layer.
    pub(super) uncertain: bool,
    pub(super) description: Option<Description>,
    remark: Option<Arc<str>>,
}

/// A chained setter and a getter for each of the usual properties.
macro_rules! properties {
    ($($property:ident, $getter:ident, $setter:ident, $what:literal;)*) => {$(
        #[doc = concat!("Sets the ", $what, ".")]
        #[must_use]
        pub fn $setter(self, value: f64) -> Self {
            self.with(Property::$property, value)
        }

        #[doc = concat!("The ", $what, ".")]
        pub fn $getter(&self) -> Option<f64> {
            self.value(Property::$property)
        }
    )*};
}

impl Layer {
    /// A layer between two depths below the ground or seabed, m.
    pub fn new(top: f64, bottom: f64, soil: Soil) -> Self {
        Self {
            top,
            bottom,
            soil,
            values: Default::default(),
            friction: true,
            settles: false,
            drainage: None,
            uncertain: false,
            description: None,
            remark: None,
        }
    }

    /// A layer of the soil that a logger's words name, [with](Self::with_description) those words;
    /// `None` if they name none. See [`Soil::from_description`].
    pub fn described(top: f64, bottom: f64, description: &str) -> Option<Self> {
        let description = Description::from(description);
        let soil = description.soils().next()?;
        Some(Self { description: Some(description), ..Self::new(top, bottom, soil) })
    }

    properties! {
        UnitWeight, unit_weight, with_unit_weight, "total unit weight, kN/m³";
        BuoyantUnitWeight, buoyant_unit_weight, with_buoyant_unit_weight, "buoyant unit weight, kN/m³";
        N, n, with_n, "SPT blow count as taken in the field";
        N60, n60, with_n60, "SPT blow count at 60% energy";
        NCorrected, n_corrected, with_n_corrected, "SPT count corrected for energy and overburden";
        Su, su, with_su, "undrained strength at the top of the layer, kPa";
        SuGradient, su_gradient, with_su_gradient, "rise of undrained strength with depth, kPa/m";
        Phi, phi, with_phi, "friction angle, degrees";
        Delta, delta, with_delta, "API friction angle between soil and pile, degrees";
        RelativeDensity, relative_density, with_relative_density, "relative density, a fraction";
        ShaftFriction, shaft_friction, with_shaft_friction, "engineer's own unit shaft friction, kPa";
        ToeResistance, toe_resistance, with_toe_resistance, "engineer's own unit toe resistance, kPa";
    }

    /// Sets a measured value, in the property's unit.
    #[must_use]
    pub fn with(self, property: Property, value: f64) -> Self {
        self.giving(property, value, Origin::Measured)
    }

    /// Sets a value that no test in this layer supports.
    #[must_use]
    pub fn with_assumed(self, property: Property, value: f64) -> Self {
        self.giving(property, value, Origin::Assumed)
    }

    /// Sets a value that the caller has derived by `rule`. Gap filling keeps it.
    #[must_use]
    pub fn with_derived(self, property: Property, value: f64, rule: Rule) -> Self {
        self.giving(property, value, Origin::Derived(rule))
    }

    fn giving(mut self, property: Property, value: f64, origin: Origin) -> Self {
        self.values[property as usize] = Some(Value { value, origin, given: true });
        self
    }

    /// Leaves the layer's weight, but lets it give a pile no friction.
    #[must_use]
    pub fn without_friction(self) -> Self {
        Self { friction: false, ..self }
    }

    /// Marks the layer as settling around a pile, which it then drags down.
    #[must_use]
    pub fn settling(self) -> Self {
        Self { settles: true, ..self }
    }

    /// Decides how clay, silt, sand or gravel behaves, whatever the other evidence says.
    #[must_use]
    pub fn with_drainage(self, drainage: Drainage) -> Self {
        Self { drainage: Some(drainage), uncertain: false, ..self }
    }

    /// Has the layer assessed both as drained and as undrained.
    #[must_use]
    pub fn with_uncertain_drainage(self) -> Self {
        Self { drainage: None, uncertain: true, ..self }
    }

    /// Gives the logger's words. They are evidence: they can put the drainage in doubt, and they
    /// limit a derived strength that is far above the consistency or density that they name.
    #[must_use]
    pub fn with_description(self, description: &str) -> Self {
        Self { description: (!description.is_empty()).then(|| description.into()), ..self }
    }

    /// Keeps a remark on where the given values came from. It changes no result.
    #[must_use]
    pub fn with_remark(self, remark: &str) -> Self {
        Self { remark: Some(remark.into()), ..self }
    }

    /// Depth of the top, m.
    pub fn top(&self) -> f64 {
        self.top
    }

    /// Depth of the bottom, m.
    pub fn bottom(&self) -> f64 {
        self.bottom
    }

    /// Thickness, m.
    pub fn thickness(&self) -> f64 {
        self.bottom - self.top
    }

    /// What the layer is made of.
    pub fn soil(&self) -> Soil {
        self.soil
    }

    /// How the layer behaves. Unless its drainage is stated, any soil that was given `su` is
    /// clay, and silt is otherwise sand. Where the drainage is uncertain, use
    /// [`Profile::readings`](super::Profile::readings).
    pub fn class(&self) -> SoilClass {
        match (self.soil, self.drainage) {
            (Soil::Chalk | Soil::Rock, _) => SoilClass::Rock,
            (Soil::Peat | Soil::MadeGround | Soil::Void | Soil::Unknown, _) => SoilClass::Other,
            (_, Some(Drainage::Drained)) => SoilClass::Sand,
            (_, Some(Drainage::Undrained)) | (Soil::Clay, None) => SoilClass::Clay,
            _ if self.is_given_cohesion() => SoilClass::Clay,
            _ => SoilClass::Sand,
        }
    }

    /// The drainage that was stated, or that a reading of the profile takes.
    pub fn drainage(&self) -> Option<Drainage> {
        self.drainage
    }

    /// Whether the layer may be either drained or undrained: it was marked so, or its soil, its
    /// description and its values give evidence for both.
    pub fn has_uncertain_drainage(&self) -> bool {
        self.soil.is_mineral_soil()
            && self.drainage.is_none()
            && (self.uncertain || (self.may_be_undrained() && self.may_be_drained()))
    }

    fn holds(&self, is: impl Fn(Soil) -> bool) -> bool {
        is(self.soil) || self.description.iter().flat_map(Description::soils).any(is)
    }

    fn may_be_undrained(&self) -> bool {
        let is_weak = || {
            self.given_count().is_some_and(|count| count < WEAK_SILT_COUNT)
                || self.qc().is_some_and(|qc| qc < WEAK_SILT_QC)
        };
        self.holds(|soil| soil == Soil::Clay)
            || self.is_given_cohesion()
            || self.description.as_ref().is_some_and(Description::sounds_cohesive)
            || (self.soil == Soil::Silt && is_weak())
    }

    fn may_be_drained(&self) -> bool {
        let (is_silty, has_phi) = (self.holds(|it| it == Soil::Silt), self.given(Property::Phi));
        if self.holds(Soil::is_coarse) {
            true
        } else if self.is_given_cohesion() {
            // Beside su, a clay's phi is its effective angle, which does not make it drain.
            is_silty && has_phi.is_some()
        } else {
            is_silty
                || has_phi.and(self.given_count().or(self.qc())).is_some()
                || self.description.as_ref().is_some_and(Description::sounds_granular)
        }
    }

    /// Whichever blow count came with the layer.
    pub(super) fn given_count(&self) -> Option<f64> {
        [Property::N, Property::N60, Property::NCorrected].into_iter().find_map(|it| self.given(it))
    }

    /// The cone resistance that was given, kPa; never one derived from a blow count.
    pub fn qc(&self) -> Option<f64> {
        self.given(Property::Qc)
    }

    /// Whether the description calls it calcareous or carbonate. The methods are for silica soils.
    pub fn is_carbonate(&self) -> bool {
        self.description.as_ref().is_some_and(|description| description.is_carbonate)
    }

    /// Whether the description calls it cemented.
    pub fn is_cemented(&self) -> bool {
        self.description.as_ref().is_some_and(|description| description.is_cemented)
    }

    /// True after [`settling`](Self::settling).
    pub fn settles(&self) -> bool {
        self.settles
    }

    /// Whether `below` is this layer carried on: the same soil, with given values within 2%. Such
    /// rows are one stratum, so that cutting a log finer changes nothing.
    pub fn continues(&self, below: &Self) -> bool {
        self.resembles(below)
            && are_alike(
                self.given(Property::Su).and(self.su_at(below.top)),
                below.given(Property::Su),
            )
    }

    /// As [`continues`](Self::continues), but for su, which may change with depth.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        let alike = |property| match (property, self.given(property), other.given(property)) {
            (Property::Su | Property::ShaftFriction | Property::ToeResistance, ..) => true,
            (Property::SuGradient, own, other) => are_alike(own.or(Some(0.0)), other.or(Some(0.0))),
            (_, own, other) => are_alike(own, other),
        };
        self.soil == other.soil && Property::ALL.into_iter().all(alike)
    }

    /// Gives `note` the details `soil`, `top` and `bottom` of this layer.
    pub fn name_in(&self, note: Note) -> Note {
        note.with("soil", self.soil.name())
            .with("top", Detail::Length(self.top))
            .with("bottom", Detail::Length(self.bottom))
    }

    /// False after [`without_friction`](Self::without_friction).
    pub fn gives_friction(&self) -> bool {
        self.friction
    }

    /// The logger's words.
    pub fn description(&self) -> Option<&str> {
        self.description.as_ref().map(Description::text)
    }

    /// Where the given values came from.
    pub fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }

    /// A value with its origin.
    pub fn get(&self, property: Property) -> Option<Value> {
        self.values[property as usize]
    }

    /// Undrained strength at `depth` below the ground, kPa.
    pub fn su_at(&self, depth: f64) -> Option<f64> {
        Some((self.su()? + self.su_gradient().unwrap_or(0.0) * (depth - self.top)).max(0.0))
    }

    pub(crate) fn value(&self, property: Property) -> Option<f64> {
        self.get(property).map(|known| known.value)
    }

    /// A value that came with the layer rather than from gap filling.
    pub(crate) fn given(&self, property: Property) -> Option<f64> {
        self.get(property).filter(|known| known.given).map(|known| known.value)
    }

    /// Tables often give a granular soil an `su` of 0, which does not make it cohesive.
    pub(crate) fn is_given_cohesion(&self) -> bool {
        [Property::Su, Property::SuGradient].into_iter().any(|it| self.given(it) > Some(0.0))
    }

    /// Names the layer in a message.
    pub(crate) fn label(&self) -> String {
        format!("{} at {:.2}-{:.2} m", self.soil, self.top, self.bottom)
    }

    pub(super) fn check(&self) -> Result<()> {
        require_within("top", self.top, 0.0..=DEEPEST, "m")?;
        if self.bottom <= self.top {
            let cause = format!(
                "{} m is not below the top at {} m, so the thickness is zero or negative",
                self.bottom, self.top
            );
            return Err(Error::invalid("bottom", cause));
        }
        require_within("bottom", self.bottom, 0.0..=DEEPEST, "m")?;
        for property in Property::ALL {
            self.given(property).map_or(Ok(()), |value| property.check(value))?;
        }
        self.check_pairs()
    }

    fn check_pairs(&self) -> Result<()> {
        let weights = self.given(Property::UnitWeight).zip(self.given(Property::BuoyantUnitWeight));
        if let Some((total, buoyant)) = weights.filter(|(total, buoyant)| total - buoyant < 4.0) {
            let cause = format!("{buoyant} kN/m3 is too high for a total weight of {total} kN/m3");
            return Err(Error::invalid("buoyant unit weight", cause));
        }
        let is_too_heavy =
            |weight: &f64| self.soil.is_mineral_soil() && *weight > HEAVIEST_BUOYANT_SOIL;
        if let Some(weight) = self.given(Property::BuoyantUnitWeight).filter(is_too_heavy) {
            let cause =
                format!("{weight:.1} kN/m3 looks like a total weight; give the buoyant one");
            return Err(Error::invalid("buoyant unit weight", cause));
        }
        let gradient = self.given(Property::SuGradient).unwrap_or(0.0);
        let cause = match self.given(Property::Su) {
            None if gradient != 0.0 => "needs su at the top of the layer",
            Some(su) if su + gradient * self.thickness() < -1e-9 => {
                "takes su below zero within the layer"
            }
            _ => return Ok(()),
        };
        Err(Error::invalid("su gradient", cause))
    }
}

/// No test tells apart two values that are this close.
fn are_alike(one: Option<f64>, other: Option<f64>) -> bool {
    const SHARE: f64 = 0.02;
    let close = |(a, b): (f64, f64)| (a - b).abs() <= SHARE * a.abs().max(b.abs()) + 1e-6;
    one.zip(other).map_or(one == other, close)
}

/// Saves the values under their properties' names, so that a new property moves none.
mod by_property {
    use std::collections::HashMap;

    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Property, Value};

    type Values = [Option<Value>; Property::ALL.len()];

    pub(super) fn serialize<S: Serializer>(
        values: &Values,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let known = Property::ALL.iter().zip(values).filter(|(_, value)| value.is_some());
        serializer.collect_map(known.collect::<Vec<_>>())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Values, D::Error> {
        let known = HashMap::<Property, Option<Value>>::deserialize(deserializer)?;
        Ok(Property::ALL.map(|property| known.get(&property).copied().flatten()))
    }
}
