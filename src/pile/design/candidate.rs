//! A pile to be designed, and the profiles that it must suit.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::load::DesignLoad;
use crate::Result;
use crate::note::{Detail, Note, NoteKind};
use crate::pile::case::PileCase;
use crate::pile::section::Pile;
use crate::soil::{DEPTH_TOLERANCE, Profile};

const ENDS_ABOVE_TOE: NoteKind = NoteKind::caution(
    "profile-ends-above-toe",
    "the toe at {toe} is below the profile, which ends at {end}",
);
const TOE_ABOVE_SHAFT: NoteKind = NoteKind::warning(
    "toe-above-shaft",
    "the toe, at a depth of {toe}, is not below {top}, where the shaft starts",
);
const NO_GROUND_LEVEL: NoteKind =
    NoteKind::warning("no-ground-level", "a toe level needs the profile's ground level");

/// Where a pile's toe is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Toe {
    /// At this depth below the ground of each profile, m.
    Depth(f64),
    /// At this level in every profile, m.
    Level(f64),
    /// Wherever the design load needs it.
    ToBeFound,
}

impl Toe {
    /// `case` with its toe here.
    pub(crate) fn place(self, case: &PileCase) -> Result<PileCase, Note> {
        let profile = case.profile();
        let depth = match self {
            Self::Depth(depth) => depth,
            Self::Level(level) => profile.depth_at(level).ok_or_else(|| NO_GROUND_LEVEL.note())?,
            Self::ToBeFound => case.toe_depth(),
        };
        case.at_toe_depth(depth).map_err(|_| {
            let note = match depth > profile.depth() + DEPTH_TOLERANCE {
                true => ENDS_ABOVE_TOE.note().with("end", Detail::Length(profile.depth())),
                false => TOE_ABOVE_SHAFT.note().with("top", Detail::Length(case.shaft_top())),
            };
            note.with("toe", Detail::Length(depth))
        })
    }
}

/// A pile, its toe and its load, in one or more named profiles.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub(super) id: String,
    pub(super) pile: Pile,
    pub(super) toe: Toe,
    pub(super) load: Option<DesignLoad>,
    pub(super) site: Option<String>,
    /// Each case is at any toe depth. An `Err` says why a profile cannot be used.
    pub(super) profiles: Vec<(String, Result<PileCase, Note>)>,
}

impl Candidate {
    /// A pile that is as yet in no profile.
    pub fn new(id: impl Into<String>, pile: Pile, toe: Toe) -> Self {
        Self { id: id.into(), pile, toe, load: None, site: None, profiles: Vec::new() }
    }

    /// Sets what it must carry.
    #[must_use]
    pub fn with_load(self, load: DesignLoad) -> Self {
        Self { load: Some(load), ..self }
    }

    /// Names its site, so that only the load tests of that site calibrate it.
    #[must_use]
    pub fn at_site(self, site: impl Into<String>) -> Self {
        Self { site: Some(site.into()), ..self }
    }

    /// Adds a profile, with the pile's head at the ground.
    ///
    /// # Errors
    ///
    /// A profile that has neither a water table nor buoyant unit weights throughout.
    pub fn in_profile(
        self,
        name: impl Into<String>,
        profile: impl Into<Arc<Profile>>,
    ) -> Result<Self> {
        let profile = profile.into();
        let case = PileCase::new(self.pile, Arc::clone(&profile), profile.depth())?;
        Ok(self.with_case(name, case))
    }

    /// Adds the profile of `case`, with its head, scour and surcharge. The pile and the toe stay
    /// those of the candidate.
    #[must_use]
    pub fn with_case(mut self, name: impl Into<String>, case: PileCase) -> Self {
        // Most piles have one profile, and a schedule may have very many piles.
        self.profiles.reserve_exact(usize::from(self.profiles.is_empty()));
        self.profiles.push((name.into(), Ok(case.with_pile(self.pile))));
        self
    }

    /// Adds a profile that cannot be used, so that the design names it with the reason.
    #[must_use]
    pub fn with_unusable_profile(mut self, name: impl Into<String>, reason: Note) -> Self {
        self.profiles.push((name.into(), Err(reason)));
        self
    }

    pub(super) fn surcharged_case(&self) -> Option<&PileCase> {
        self.profiles().filter_map(|(_, case)| case.ok()).find(|case| case.surcharge() > 0.0)
    }

    /// What a load is designed on where there is a surcharge: the ground may not yet have
    /// consolidated under it, or it may be taken away.
    pub(super) fn without_surcharge(&self) -> Option<Self> {
        self.load.and(self.surcharged_case())?;
        let mut bare = self.clone();
        for case in bare.profiles.iter_mut().filter_map(|(_, case)| case.as_mut().ok()) {
            *case = case.clone().with_surcharge(0.0).ok()?;
        }
        Some(bare)
    }

    /// Its name.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its section and material.
    pub fn pile(&self) -> &Pile {
        &self.pile
    }

    /// What it must carry.
    pub fn load(&self) -> Option<&DesignLoad> {
        self.load.as_ref()
    }

    /// The name of each profile, with the pile in it at any toe depth, or why it cannot be used.
    pub fn profiles(&self) -> impl ExactSizeIterator<Item = (&str, Result<&PileCase, &Note>)> {
        self.profiles.iter().map(|(name, case)| (name.as_str(), case.as_ref()))
    }

    /// The pile at its given toe, if it has one and is in one profile, as a test pile is.
    pub fn only_case(&self) -> Option<PileCase> {
        let [(_, Ok(case))] = &self.profiles[..] else { return None };
        self.toe.place(case).ok().filter(|_| self.toe != Toe::ToBeFound)
    }
}
