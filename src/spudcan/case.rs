//! A spudcan, and the seabed that it stands on.

use std::f64::consts::FRAC_PI_4;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{require_at_most, require_positive, require_within};
use crate::soil::{Layer, Profile, Water};
use crate::{Error, Result};

/// The most profiles that one leg may stand on.
const MOST_PROFILES: usize = 12;

/// How far a leg can reach, m.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LegReach {
    /// The length that can be lowered below the hull, down to the spudcan's tip.
    pub leg_length: f64,
    /// From the sea's surface down to the seabed.
    pub water_depth: f64,
    /// From the sea's surface up to the hull.
    pub air_gap: f64,
}

impl LegReach {
    /// The length that is left when the tip is this far below the seabed.
    pub fn reserve(&self, tip_penetration: f64) -> f64 {
        self.leg_length - self.water_depth - self.air_gap - tip_penetration
    }

    fn check(&self) -> Result<()> {
        require_within("leg length", self.leg_length, 1.0..=300.0, "m")?;
        require_within("water depth", self.water_depth, 0.0..=300.0, "m")?;
        require_within("air gap", self.air_gap, 0.0..=100.0, "m")
    }
}

/// The footing of one leg. [`SpudcanCase::new`] checks it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Spudcan {
    diameter: f64,
    preload: Option<f64>,
    volume: Option<f64>,
    tip_height: Option<f64>,
    reach: Option<LegReach>,
}

impl Spudcan {
    /// A spudcan with this diameter at its widest section, m.
    pub fn new(diameter: f64) -> Self {
        Self { diameter, preload: None, volume: None, tip_height: None, reach: None }
    }

    /// Sets the greatest load on the leg during preloading, kN. A verdict needs it.
    #[must_use]
    pub fn with_preload(self, preload: f64) -> Self {
        Self { preload: Some(preload), ..self }
    }

    /// Sets the whole volume, m³. Without it, the spudcan displaces no backfill.
    #[must_use]
    pub fn with_volume(self, volume: f64) -> Self {
        Self { volume: Some(volume), ..self }
    }

    /// Sets the height from the tip up to the widest section, m. That part is taken as a cone.
    #[must_use]
    pub fn with_tip_height(self, tip_height: f64) -> Self {
        Self { tip_height: Some(tip_height), ..self }
    }

    /// Sets how far its leg can reach, so that the reserve of leg is checked.
    #[must_use]
    pub fn with_reach(self, reach: LegReach) -> Self {
        Self { reach: Some(reach), ..self }
    }

    /// Diameter at the widest section, m.
    pub fn diameter(&self) -> f64 {
        self.diameter
    }

    /// Area of the widest section, m².
    pub fn area(&self) -> f64 {
        FRAC_PI_4 * self.diameter * self.diameter
    }

    /// Preload, kN.
    pub fn preload(&self) -> Option<f64> {
        self.preload
    }

    /// Whole volume, m³.
    pub fn volume(&self) -> Option<f64> {
        self.volume
    }

    /// Height from the tip up to the widest section, m.
    pub fn tip_height(&self) -> Option<f64> {
        self.tip_height
    }

    /// How far its leg can reach.
    pub fn reach(&self) -> Option<LegReach> {
        self.reach
    }

    /// The depth of the tip when the widest section is at `depth`, m.
    pub fn tip_depth(&self, depth: f64) -> f64 {
        depth + self.tip_height.unwrap_or(0.0)
    }

    /// The volumes below and above the widest section, m³.
    pub(super) fn volumes(&self) -> (f64, f64) {
        let cone = self.area() * self.tip_height.unwrap_or(0.0) / 3.0;
        let whole = self.volume.unwrap_or(cone);
        (cone.min(whole), (whole - cone).max(0.0))
    }

    pub(super) fn check(&self) -> Result<()> {
        require_within("diameter", self.diameter, 0.5..=60.0, "m")?;
        if let Some(preload) = self.preload {
            require_positive("preload", preload)?;
            require_within("preload", preload, 0.0..=1e7, "kN")?;
        }
        self.reach.as_ref().map_or(Ok(()), LegReach::check)?;
        // No spudcan is taller than it is wide.
        let cylinder = (self.area() * self.diameter).ceil();
        require_within("volume", self.volume.unwrap_or(0.0), 0.0..=cylinder, "m3")?;
        require_within("tip height", self.tip_height.unwrap_or(0.0), 0.0..=self.diameter, "m")
    }
}

/// A checked spudcan on its seabed. Cloning it shares the profiles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedCase")]
pub struct SpudcanCase {
    spudcan: Option<Spudcan>,
    profiles: Vec<(String, Arc<Profile>)>,
}

#[derive(Deserialize)]
struct UncheckedCase {
    spudcan: Option<Spudcan>,
    profiles: Vec<(String, Arc<Profile>)>,
}

impl TryFrom<UncheckedCase> for SpudcanCase {
    type Error = Error;

    fn try_from(UncheckedCase { spudcan, profiles }: UncheckedCase) -> Result<Self> {
        spudcan.as_ref().map_or(Ok(()), Spudcan::check)?;
        require_at_most("profiles for one leg", profiles.len(), MOST_PROFILES)?;
        if profiles.is_empty() {
            return Err(Error::invalid("profile", "a leg needs at least one"));
        }
        Ok(Self { spudcan, profiles })
    }
}

impl SpudcanCase {
    /// A spudcan on one profile, all of which is taken to be under water.
    ///
    /// # Errors
    /// If a value of the spudcan cannot be right, or the profile ends within half a diameter.
    pub fn new(spudcan: Spudcan, profile: impl Into<Arc<Profile>>) -> Result<Self> {
        Self::on_any_of(spudcan, [("", profile.into())])
    }

    /// A spudcan on ground that may be as any of several named profiles, such as a lower and an
    /// upper bound. The worst governs.
    ///
    /// # Errors
    /// As [`new`](Self::new), or if there is no profile or more than 12.
    pub fn on_any_of(
        spudcan: Spudcan,
        profiles: impl IntoIterator<Item = (impl Into<String>, impl Into<Arc<Profile>>)>,
    ) -> Result<Self> {
        spudcan.check()?;
        let seabeds = profiles.into_iter().map(|(name, profile)| {
            let profile = profile.into();
            require_cover(&profile, spudcan.diameter)?;
            Ok((name.into(), submerged(profile)?))
        });
        UncheckedCase { spudcan: Some(spudcan), profiles: seabeds.collect::<Result<_>>()? }
            .try_into()
    }

    /// A test record, whose profile may be shallow and whose spudcan may be unknown.
    pub(super) fn of_record(spudcan: Option<Spudcan>, profile: Profile) -> Self {
        Self { spudcan, profiles: vec![(String::new(), profile.into())] }
    }

    /// The spudcan; `None` only for a [`ThreeLayerClay`](super::ThreeLayerClay) record without a
    /// diameter, which can be learned from but not calculated.
    pub fn spudcan(&self) -> Option<&Spudcan> {
        self.spudcan.as_ref()
    }

    /// The seabed; of several, the first.
    pub fn profile(&self) -> &Profile {
        &self.profiles[0].1
    }

    /// Each profile with its name.
    pub fn profiles(&self) -> &[(String, Arc<Profile>)] {
        &self.profiles
    }

    /// The same seabed under a spudcan that is changed by `change`, if there is one.
    ///
    /// # Errors
    /// If a value of the changed spudcan cannot be right.
    pub fn refitted(self, change: impl FnOnce(Spudcan) -> Spudcan) -> Result<Self> {
        UncheckedCase { spudcan: self.spudcan.map(change), profiles: self.profiles }.try_into()
    }

    pub(super) fn known_spudcan(&self) -> Result<&Spudcan> {
        self.spudcan().ok_or_else(|| Error::Declined("the record gives no diameter".into()))
    }
}

fn require_cover(profile: &Profile, diameter: f64) -> Result<()> {
    if profile.depth() >= diameter / 2.0 {
        return Ok(());
    }
    let cause = format!(
        "too shallow for the spudcan: it ends at {:.2} m, but the soil down to at least half a \
         diameter, {:.2} m, carries the load",
        profile.depth(),
        diameter / 2.0
    );
    Err(Error::invalid("profile", cause))
}

/// A strength comes from a blow count or a cone resistance only once the stresses are known.
fn submerged(profile: Arc<Profile>) -> Result<Arc<Profile>> {
    let awaits_water =
        |layer: &Layer| layer.has_uncertain_drainage() || layer.su().or(layer.phi()).is_none();
    if profile.effective_stress(0.0).is_none() && profile.layers().iter().any(awaits_water) {
        return Ok(Arc::new(Profile::clone(&profile).with_water(Water::at(0.0))?));
    }
    Ok(profile)
}
