//! What a design comes to.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::calibration::SiteFactor;
use super::load::DesignLoad;
use super::sizing::Sizing;
use super::structure::{Downdrag, StressCheck};
use crate::Estimate;
use crate::note::Note;
use crate::pile::capacity::Capacity;
use crate::pile::case::PileCase;
use crate::pile::method::{Basis, Direction};
use crate::pile::section::Pile;

/// How a pile stands to its design load.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Outcome {
    /// Every check passes in every profile.
    Carried,
    /// Every check passes where it could be made, but some profile cannot judge the toe.
    NotCheckedInEveryProfile,
    /// The given toe fails, and a deeper one is the shallowest that works.
    TooShort,
    /// The given toe fails though a shallower one works: it is near or in weaker ground.
    TooDeep,
    /// No toe within the logs works.
    NotReached,
    /// The stress in the pile is over its limit, whatever the ground gives.
    Overstressed,
    /// The load is carried, with more settlement than is allowed.
    SettlesTooMuch,
    /// No method has the inputs to judge it.
    NotAssessed,
}

impl Outcome {
    /// The words that tables use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Carried => "carried",
            Self::NotCheckedInEveryProfile => "not checked in every profile",
            Self::TooShort => "too short",
            Self::TooDeep => "too deep",
            Self::NotReached => "not reached",
            Self::Overstressed => "overstressed",
            Self::SettlesTooMuch => "settles too much",
            Self::NotAssessed => "not assessed",
        }
    }
}

/// Something that an outcome does not cover.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NotChecked {
    /// The capacity and settlement of piles in a group.
    Groups,
    /// Whether the pile can be driven to its toe undamaged.
    Drivability,
    /// Lateral load, bending and buckling.
    LateralLoad,
    /// The stress in a pipe whose wall is not known.
    Stress,
    /// The reinforcement of a concrete pile in tension.
    Reinforcement,
    /// A limit on the settlement of a pile whose stiffness is not known.
    Settlement,
}

impl NotChecked {
    /// What no design checks.
    pub(crate) const ALWAYS: &[Self] = &[Self::Groups, Self::Drivability, Self::LateralLoad];

    /// The words that tables use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Groups => "groups",
            Self::Drivability => "drivability",
            Self::LateralLoad => "lateral load",
            Self::Stress => "stress",
            Self::Reinforcement => "reinforcement",
            Self::Settlement => "settlement",
        }
    }
}

/// One pile by one method in one profile.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MethodResult {
    /// The method's name.
    pub method: Cow<'static, str>,
    /// Which capacity it means: the method's own, or what the site's tests measured.
    pub basis: Basis,
    /// What the site's tests multiplied it by.
    pub site_factor: Option<f64>,
    /// The capacity in compression, or why there is none.
    pub capacity: Result<Capacity, Note>,
    /// The shaft's resistance to uplift, without the pile's weight, kN.
    pub tension: Option<f64>,
    /// The capacity with the design toe resistance, before any factor, kN.
    pub design_capacity: Option<f64>,
    /// The shallowest toe that works by this method in this profile, m.
    pub required_toe_depth: Option<f64>,
}

impl MethodResult {
    /// The capacity in compression, kN.
    pub fn total(&self) -> Option<f64> {
        self.capacity.as_ref().ok().map(Capacity::total)
    }
}

/// One pile in one profile.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProfileResult {
    /// The profile's name.
    pub name: String,
    /// The pile at the toe that was given or found, or why the profile cannot take it.
    pub case: Result<PileCase, Note>,
    /// Whether it cannot judge the toe, and so has no part in the outcome. Where the toe was to be
    /// found, its results are then for the toe that it needs itself, or the deepest that it judges.
    pub is_set_aside: bool,
    /// Each method's result.
    pub methods: Vec<MethodResult>,
    /// The learned estimate in kN, if one was asked for, or why there is none.
    pub learned: Option<Result<Estimate, Note>>,
    /// The greatest drag by any method, where layers settle and there is a design load.
    pub downdrag: Option<Downdrag>,
    /// The settlement under the design load by the method that gives least capacity, m.
    pub settlement: Option<f64>,
}

impl ProfileResult {
    /// The result with the least capacity.
    pub fn least(&self) -> Option<&MethodResult> {
        let totals = self.methods.iter().filter_map(|result| Some((result, result.total()?)));
        totals.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(result, _)| result)
    }
}

/// A method in a profile.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Governing {
    /// The position of the profile in [`Design::profiles`].
    pub profile: usize,
    /// The method's name.
    pub method: Cow<'static, str>,
}

/// The governing resistance at the toe, against the load.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LoadCheck {
    /// The load over the factored resistance; the load is carried up to 1.
    pub utilisation: f64,
    /// The direction of the load that governs.
    pub direction: Direction,
    /// The capacity in compression with the design toe resistance, before any factor, kN.
    pub design_capacity: f64,
}

/// One pile in all its profiles. [`notes`](Self::notes) has what an engineer should know of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Design {
    /// The pile's name.
    pub id: String,
    /// Its section and material.
    pub pile: Pile,
    /// What it must carry.
    pub load: Option<DesignLoad>,
    /// Its results in each profile.
    pub profiles: Vec<ProfileResult>,
    /// What resists least at the toe: against the design load or, without one, in capacity. The
    /// learned estimate never governs.
    pub governing: Option<Governing>,
    /// The design capacity that the load in compression needs of the governing method, kN.
    pub required_capacity: Option<f64>,
    /// The governing resistance against the load.
    pub check: Option<LoadCheck>,
    /// Where the toe may be.
    pub sizing: Option<Sizing>,
    /// The stress in the pile.
    pub stress: Option<StressCheck>,
    /// How the pile stands to its design load, if it has one.
    pub outcome: Option<Outcome>,
    /// What that outcome does not cover.
    pub not_checked: Vec<NotChecked>,
    /// How the site's tests calibrated each method.
    pub site_factors: Vec<SiteFactor>,
    /// The design without them, where there were any.
    pub before_tests: Option<Box<Design>>,
    /// The factors and limits that were taken without being given.
    pub(super) assumptions: Vec<Note>,
    /// On the pile as a whole.
    pub(super) notes: Vec<Note>,
}

impl Design {
    /// The profiles that have a part in the outcome.
    pub(crate) fn judged(&self) -> impl Iterator<Item = &ProfileResult> {
        self.profiles.iter().filter(|profile| !profile.is_set_aside)
    }

    /// The governing profile, and the governing method's result in it.
    pub fn governing_result(&self) -> Option<(&ProfileResult, &MethodResult)> {
        let governing = self.governing.as_ref()?;
        let profile = self.profiles.get(governing.profile)?;
        Some((profile, profile.methods.iter().find(|result| result.method == governing.method)?))
    }

    /// Where the capacity in compression is least.
    pub fn least(&self) -> Option<(&ProfileResult, &MethodResult)> {
        let least = self.judged().filter_map(|profile| Some((profile, profile.least()?)));
        least.reduce(|least, next| if next.1.total() < least.1.total() { next } else { least })
    }

    /// The greatest settlement under the design load in any profile, m.
    pub fn settlement(&self) -> Option<f64> {
        self.judged().filter_map(|profile| profile.settlement).reduce(f64::max)
    }

    /// The greatest drag in any profile.
    pub fn downdrag(&self) -> Option<Downdrag> {
        self.judged().filter_map(|it| it.downdrag).max_by(|a, b| a.force.total_cmp(&b.force))
    }
}
