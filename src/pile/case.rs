//! A pile in the ground.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::section::Pile;
use crate::error::require_within;
use crate::soil::{DEPTH_TOLERANCE, Layer, Profile, SoilClass};
use crate::{Error, Result};

/// A pile driven to a depth in a profile. Depths are below the ground, m.
///
/// Clones share the profile, so they are cheap.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "SavedCase")]
pub struct PileCase {
    pile: Pile,
    profile: Arc<Profile>,
    head_depth: f64,
    toe_depth: f64,
    no_friction_depth: f64,
    scour_depth: f64,
    surcharge: f64,
    /// Length beyond that between head and toe.
    spare_length: f64,
    /// What scour and surcharge add to the profile's effective stress, kPa.
    #[serde(skip)]
    stress_change: f64,
}

#[derive(Deserialize)]
struct SavedCase {
    pile: Pile,
    profile: Profile,
    head_depth: f64,
    toe_depth: f64,
    no_friction_depth: f64,
    scour_depth: f64,
    surcharge: f64,
    spare_length: f64,
}

impl TryFrom<SavedCase> for PileCase {
    type Error = Error;

    fn try_from(saved: SavedCase) -> Result<Self> {
        require_within("spare length", saved.spare_length, 0.0..=500.0, "m")?;
        let case = Self::new(saved.pile, saved.profile, saved.toe_depth)?
            .with_head_depth(saved.head_depth)?
            .with_no_friction_depth(saved.no_friction_depth)?
            .with_scour_depth(saved.scour_depth)?
            .with_surcharge(saved.surcharge)?;
        Ok(Self { spare_length: saved.spare_length, ..case })
    }
}

impl PileCase {
    /// A pile with its head at the ground.
    ///
    /// # Errors
    ///
    /// A profile that does not reach the toe, or has neither a water table nor buoyant unit
    /// weights throughout.
    pub fn new(pile: Pile, profile: impl Into<Arc<Profile>>, toe_depth: f64) -> Result<Self> {
        let profile = profile.into();
        if profile.effective_stress(0.0).is_none() {
            return Err(Error::invalid("water table", "is needed, and is never assumed"));
        }
        let case = Self {
            pile,
            profile,
            head_depth: 0.0,
            toe_depth,
            no_friction_depth: 0.0,
            scour_depth: 0.0,
            surcharge: 0.0,
            spare_length: 0.0,
            stress_change: 0.0,
        };
        case.checked()
    }

    /// The same pile driven to another depth.
    ///
    /// # Errors
    ///
    /// A depth below the profile, or not below the top of the shaft.
    pub fn at_toe_depth(&self, toe_depth: f64) -> Result<Self> {
        Self { toe_depth, ..self.clone() }.checked()
    }

    /// Sets the depth of the head; negative is above the ground. Soil above a buried head gives
    /// overburden but no friction.
    ///
    /// # Errors
    ///
    /// A head that is not above the toe, or is over 200 m from the ground.
    pub fn with_head_depth(self, head_depth: f64) -> Result<Self> {
        require_within("head depth", head_depth, -200.0..=200.0, "m")?;
        Self { head_depth, ..self }.checked()
    }

    /// Switches friction off down to a depth, for fill or local scour. The overburden stays.
    ///
    /// # Errors
    ///
    /// A depth that is negative, or not above the toe.
    pub fn with_no_friction_depth(self, no_friction_depth: f64) -> Result<Self> {
        require_within("no friction depth", no_friction_depth, 0.0..=200.0, "m")?;
        Self { no_friction_depth, ..self }.checked()
    }

    /// Removes the soil down to a depth, as general scour does: both its friction and its weight.
    /// The soil below keeps its strength.
    ///
    /// # Errors
    ///
    /// A depth that is negative, or not above the toe.
    pub fn with_scour_depth(self, scour_depth: f64) -> Result<Self> {
        require_within("scour depth", scour_depth, 0.0..=200.0, "m")?;
        Ok(Self { scour_depth, ..self }.checked()?.restressed())
    }

    /// Adds the weight of a wide fill, kPa, to the effective stress at every depth.
    ///
    /// # Errors
    ///
    /// A surcharge outside 0 to 1,000 kPa.
    pub fn with_surcharge(self, surcharge: f64) -> Result<Self> {
        require_within("surcharge", surcharge, 0.0..=1000.0, "kPa")?;
        Ok(Self { surcharge, ..self }.restressed())
    }

    fn restressed(self) -> Self {
        let removed = self.profile.effective_stress(self.scour_depth).unwrap_or(0.0);
        Self { stress_change: self.surcharge - removed, ..self }
    }

    pub(super) fn with_pile(self, pile: Pile) -> Self {
        Self { pile, ..self }
    }

    /// The same pile in another reading of the same ground.
    pub(super) fn in_profile(&self, profile: &Arc<Profile>) -> Self {
        Self { profile: Arc::clone(profile), ..*self }.restressed()
    }

    /// Sets the full length, where it is more than that from head to toe. Set the head first.
    ///
    /// # Errors
    ///
    /// A length that is less than that from head to toe, or over 500 m.
    pub fn with_length(self, length: f64) -> Result<Self> {
        require_within("length", length, 0.0..=500.0, "m")?;
        let spare_length = length - (self.toe_depth - self.head_depth);
        // Records round their lengths.
        if spare_length < -0.05 {
            let between = self.toe_depth - self.head_depth;
            let cause = format!("{length} m is less than the {between:.2} m from head to toe");
            return Err(Error::invalid("length", cause));
        }
        Ok(Self { spare_length: spare_length.max(0.0), ..self })
    }

    fn checked(self) -> Result<Self> {
        self.check_toe_depth(self.toe_depth).map(|()| self)
    }

    pub(super) fn check_toe_depth(&self, toe: f64) -> Result<()> {
        let bottom = self.profile.depth();
        let cause = if toe > bottom + DEPTH_TOLERANCE {
            format!("{toe:.2} m is below the profile, which ends at {bottom:.2} m")
        } else if toe > self.shaft_top() + DEPTH_TOLERANCE {
            return Ok(());
        } else if toe > DEPTH_TOLERANCE {
            format!("{toe:.2} m is not below {:.2} m, where the shaft starts", self.shaft_top())
        } else {
            format!("must be a depth below the ground, but is {toe} m")
        };
        Err(Error::invalid("toe depth", cause))
    }

    /// The section and material.
    pub fn pile(&self) -> &Pile {
        &self.pile
    }

    /// The ground, with its water table.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Depth of the head, m.
    pub fn head_depth(&self) -> f64 {
        self.head_depth
    }

    /// Depth of the toe, m.
    pub fn toe_depth(&self) -> f64 {
        self.toe_depth
    }

    /// Depth of general scour, m.
    pub fn scour_depth(&self) -> f64 {
        self.scour_depth
    }

    /// The weight of fill on the ground, kPa.
    pub fn surcharge(&self) -> f64 {
        self.surcharge
    }

    /// Vertical effective stress at a depth within the profile, after scour and surcharge, kPa.
    pub fn effective_stress(&self, depth: f64) -> Option<f64> {
        Some((self.profile.effective_stress(depth)? + self.stress_change).max(0.0))
    }

    pub(super) fn stress_in(&self, index: usize, depth: f64) -> f64 {
        (self.profile.stress_in(index, depth) + self.stress_change).max(0.0)
    }

    pub(super) fn mean_stress_in(&self, index: usize, top: f64, bottom: f64) -> f64 {
        if bottom <= top {
            return self.stress_in(index, top);
        }
        (self.profile.mean_stress_in(index, top, bottom) + self.stress_change).max(0.0)
    }

    /// Full length, m.
    pub fn length(&self) -> f64 {
        self.length_to(self.toe_depth)
    }

    pub(super) fn length_to(&self, toe_depth: f64) -> f64 {
        toe_depth - self.head_depth + self.spare_length
    }

    /// Length in the ground, m.
    pub fn embedded_length(&self) -> f64 {
        self.toe_depth - self.embedded_top()
    }

    pub(super) fn embedded_top(&self) -> f64 {
        self.head_depth.max(self.scour_depth)
    }

    /// Depth from which the shaft can take friction, m.
    pub fn shaft_top(&self) -> f64 {
        self.embedded_top().max(self.no_friction_depth)
    }

    /// Each layer between [`shaft_top`](Self::shaft_top) and the toe, with the length of shaft
    /// in it, m.
    pub fn shaft_layers(&self) -> impl Iterator<Item = (&Layer, f64)> {
        let spans = self.profile.spans(self.shaft_top(), self.toe_depth);
        spans.map(|(index, top, bottom)| (&self.profile.layers()[index], bottom - top))
    }

    /// The layer that the toe bears on: the lower one at a boundary.
    pub fn toe_layer(&self) -> &Layer {
        &self.profile.layers()[self.profile.index_at(self.toe_depth)]
    }

    /// The share of the shaft, from 0 to 1, that lies in this class of soil.
    pub fn shaft_share(&self, class: SoilClass) -> f64 {
        self.shaft_mean(|layer| Some(f64::from(layer.class() == class))).unwrap_or(0.0)
    }

    /// The thickness-weighted mean along the shaft, over the layers that have the value.
    ///
    /// `case.shaft_mean(Layer::n60)` is the mean blow count.
    pub fn shaft_mean(&self, value: impl Fn(&Layer) -> Option<f64>) -> Option<f64> {
        let (sum, length) = self
            .shaft_layers()
            .filter_map(|(layer, length)| Some((value(layer)? * length, length)))
            .fold((0.0, 0.0), |(sum, total), (term, length)| (sum + term, total + length));
        (length > 0.0).then(|| sum / length)
    }
}
