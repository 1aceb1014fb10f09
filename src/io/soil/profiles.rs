//! The named profiles of a site, and the choice among them.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use crate::note::{Detail, Note, NoteKind};
use crate::soil::cone::Nkt;
use crate::soil::{Profile, Water};
use crate::{Error, Result};

const WATER_REPLACED: NoteKind =
    NoteKind::caution("water-replaced", "its own water table at {depth} is replaced");
const NAME_SHARED: NoteKind = NoteKind::caution(
    "name-shared",
    "several files have a profile of this name, so each is named after its file, as {example}",
);

/// The named profiles of one or more files, in their order.
#[derive(Debug, Clone)]
pub struct Profiles {
    file: String,
    is_ags: bool,
    holes: Vec<Hole>,
    positions: HashMap<String, usize>,
    /// On the files as a whole.
    notes: Vec<Note>,
}

#[derive(Debug, Clone)]
pub(crate) struct Hole {
    pub name: String,
    /// The profile, or why an AGS4 hole gives none.
    pub profile: Result<Arc<Profile>, Note>,
    /// False for a trial pit or probe without a test, which "all" leaves out.
    pub tested: bool,
    /// The shallowest water in the records, m. It is never used as the water table.
    pub water_seen: Option<f64>,
    /// What was repaired or assumed in reading it.
    pub notes: Vec<Note>,
}

impl Profiles {
    pub(super) fn new(file: &str, is_ags: bool, holes: Vec<Hole>, notes: Vec<Note>) -> Self {
        let positions = holes.iter().zip(0..).map(|(hole, at)| (hole.name.clone(), at)).collect();
        Self { file: file.into(), is_ags, holes, positions, notes }
    }

    /// The profiles of several files, under the name `file`.
    pub(super) fn joined(file: &str, parts: Vec<Self>) -> Self {
        let mut seen = HashSet::new();
        let names = parts.iter().flat_map(|part| &part.holes).map(|hole| hole.name.as_str());
        let shared: HashSet<String> =
            names.filter(|name| !seen.insert(*name)).map(String::from).collect();
        let is_ags = parts.iter().any(|part| part.is_ags);
        let (mut holes, mut notes) = (Vec::<Hole>::new(), Vec::new());
        for part in parts {
            let own = Path::new(&part.file).file_name().unwrap_or_default().to_string_lossy();
            for mut hole in part.holes {
                if shared.contains(&hole.name) {
                    let name = format!("{own}:{}", hole.name);
                    // Files in different folders may share their name too.
                    let name = match holes.iter().any(|known| known.name == name) {
                        true => format!("{}:{}", part.file, hole.name),
                        false => name,
                    };
                    notes.push(NAME_SHARED.note().with("example", &name).about(hole.name));
                    hole.name = name;
                }
                holes.push(hole);
            }
            notes.extend(part.notes);
        }
        Self::new(file, is_ags, holes, notes)
    }

    /// Gives every profile this water table, in place of any that it had.
    ///
    /// # Errors
    ///
    /// If the water's depth or unit weight is impossible.
    pub fn with_water(mut self, water: Water) -> Result<Self> {
        self.holes.par_iter_mut().try_for_each(|Hole { profile, notes, .. }| {
            let Ok(profile) = profile else { return Ok(()) };
            if let Some(own) = profile.water().filter(|own| own.depth() != water.depth()) {
                notes.push(WATER_REPLACED.note().with("depth", Detail::Length(own.depth())));
            }
            Profile::clone(profile).with_water(water).map(|wet| *profile = Arc::new(wet))
        })?;
        Ok(self)
    }

    /// Gives every sounding this cone factor.
    ///
    /// # Errors
    ///
    /// As [`Profile::with_nkt`].
    pub fn with_nkt(mut self, nkt: Nkt) -> Result<Self> {
        let profiles = self.holes.par_iter_mut().filter_map(|hole| hole.profile.as_mut().ok());
        profiles
            .try_for_each(|it| Profile::clone(it).with_nkt(nkt).map(|new| *it = Arc::new(new)))?;
        Ok(self)
    }

    /// The file or files, as the user named them.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Every repair, assumption, ignored column and unusable hole, and each profile's own
    /// [`notes`](Profile::notes).
    pub fn all_notes(&self) -> Vec<Note> {
        self.notes.iter().cloned().chain(self.holes.iter().flat_map(Hole::all_notes)).collect()
    }

    /// As [`all_notes`](Self::all_notes), without those on holes that are not named.
    pub fn notes_on<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Vec<Note> {
        let names: HashSet<&str> = names.into_iter().collect();
        let named = self.holes.iter().filter(|hole| names.contains(hole.name.as_str()));
        self.notes.iter().cloned().chain(named.flat_map(Hole::all_notes)).collect()
    }

    /// The notes on the files and on the soundings' readings, without those on strata or boreholes.
    pub fn notes_on_soundings(&self) -> Vec<Note> {
        let mut notes = self.notes.clone();
        for hole in &self.holes {
            let of_ground = match hole.profile.as_ref().map(|it| (it.cone(), it.water_note())) {
                Ok((Some(cone), water)) => cone.notes().into_iter().chain(water).collect(),
                Ok((None, _)) => continue,
                Err(reason) => vec![reason.clone()],
            };
            notes
                .extend(hole.notes.iter().cloned().chain(of_ground).map(|it| it.about(&hole.name)));
        }
        notes
    }

    pub(crate) fn holes(&self) -> &[Hole] {
        &self.holes
    }

    /// The usable profiles with their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Arc<Profile>)> {
        self.holes.iter().filter_map(|hole| Some((hole.name.as_str(), hole.profile.as_ref().ok()?)))
    }

    /// The profile of this name.
    ///
    /// # Errors
    ///
    /// If there is none. An AGS4 hole that cannot be used is [`Error::Declined`], with the reason.
    pub fn get(&self, name: &str) -> Result<&Arc<Profile>> {
        self.find(name).ok_or_else(|| self.unknown(name))?.usable()
    }

    /// The profiles that a cell names: one, several parted by `;`, `,` or `|`, or `all` or `*`.
    ///
    /// `all` passes over holes that cannot be used; [`all_notes`](Self::all_notes) names them.
    ///
    /// # Errors
    ///
    /// As [`get`](Self::get), for each name.
    pub fn select(&self, names: &str) -> Result<Vec<(&str, &Arc<Profile>)>> {
        let all = self.means_all(names);
        let holes = self.holes_in(names)?.into_iter().filter(|hole| !all || hole.profile.is_ok());
        holes.map(|hole| Ok((hole.name.as_str(), hole.usable()?))).collect()
    }

    /// As [`select`](Self::select), with the holes that cannot be used.
    pub(crate) fn holes_in(&self, names: &str) -> Result<Vec<&Hole>> {
        if self.means_all(names) {
            return Ok(self.holes.iter().filter(|hole| hole.tested).collect());
        }
        if let Some(&position) = self.positions.get(names) {
            return Ok(vec![&self.holes[position]]);
        }
        let mut holes: Vec<&Hole> = Vec::new();
        for name in names.split([';', ',', '|']).map(str::trim).filter(|name| !name.is_empty()) {
            let spaced = || name.split_whitespace().map(|name| self.find(name)).collect();
            let found: Option<Vec<_>> = self.find(name).map(|hole| vec![hole]).or_else(spaced);
            for hole in found.ok_or_else(|| self.unknown(name))? {
                if !holes.iter().any(|known| std::ptr::eq(*known, hole)) {
                    holes.push(hole);
                }
            }
        }
        if holes.is_empty() { Err(self.unknown(names)) } else { Ok(holes) }
    }

    /// Whether the holes are a site's records as they came, rather than a table that someone made.
    pub(crate) fn is_ags(&self) -> bool {
        self.is_ags
    }

    fn means_all(&self, names: &str) -> bool {
        (names == "*" || names.eq_ignore_ascii_case("all")) && !self.positions.contains_key(names)
    }

    fn find(&self, name: &str) -> Option<&Hole> {
        if let Some(&position) = self.positions.get(name) {
            return Some(&self.holes[position]);
        }
        let mut alike = self.holes.iter().filter(|hole| hole.name.eq_ignore_ascii_case(name));
        alike.next().filter(|_| alike.next().is_none())
    }

    fn unknown(&self, name: &str) -> Error {
        let known: Vec<&str> = self.holes.iter().take(12).map(|hole| hole.name.as_str()).collect();
        let more = if self.holes.len() > known.len() { ", ..." } else { "" };
        let cause =
            format!("\"{name:.60}\" is not in {}, which has {}{more}", self.file, known.join(", "));
        Error::invalid("profile", cause)
    }
}

impl Hole {
    /// A usable hole, as yet without notes.
    pub(crate) fn new(name: impl Into<String>, profile: Profile) -> Self {
        let (name, profile) = (name.into(), Ok(Arc::new(profile)));
        Self { name, profile, tested: true, water_seen: None, notes: Vec::new() }
    }

    fn all_notes(&self) -> impl Iterator<Item = Note> {
        let of_ground = match &self.profile {
            Ok(profile) => profile.notes(),
            Err(reason) => vec![reason.clone()],
        };
        self.notes.iter().cloned().chain(of_ground).map(|note| note.about(&self.name))
    }

    pub(crate) fn lacks_water(&self) -> Error {
        let seen = self.water_seen.map(|depth| format!(" (water was seen at {depth:.2} m)"));
        let (name, seen) = (&self.name, seen.unwrap_or_default());
        let cause = format!(
            "{name} has none, and none is assumed{seen}; give it in the Piles or the Layers table"
        );
        Error::invalid("water table", cause)
    }

    pub(crate) fn usable(&self) -> Result<&Arc<Profile>> {
        self.profile.as_ref().map_err(|reason| Error::Declined(format!("{} {reason}", self.name)))
    }
}
