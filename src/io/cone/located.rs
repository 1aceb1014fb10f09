//! A sounding with what its file says of its place.

use std::path::Path;

use crate::note::Note;
use crate::soil::cone::{FieldRecord, Sounding};
use crate::soil::{Profile, Water};
use crate::{Error, Result};

/// Numbers that programs write for "no value", and that no cone measures in any unit.
const VOID_MARKERS: [f64; 7] = [-999.0, -999.25, -999.99, -9999.0, -32768.0, -99999.0, -999_999.0];

/// A sounding with what its file says of it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LocatedSounding {
    /// The name in the file's `profile` column or `LOCA_ID`, or else that of the file.
    pub name: String,
    /// The readings.
    pub sounding: Sounding,
    /// The water table, which only a table gives.
    pub water: Option<Water>,
    /// The level of the ground, m.
    pub ground_level: Option<f64>,
    /// What was left out in reading it.
    pub notes: Vec<Note>,
}

/// What a rig's file gives beside its readings.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Setup {
    pub area_ratio: Option<f64>,
    pub pre_excavation: Option<f64>,
    pub ground_level: Option<f64>,
}

impl Setup {
    /// Headers hold 0 or a void marker for what was not recorded.
    pub(super) fn without_placeholders(self) -> Self {
        Self {
            area_ratio: self.area_ratio.filter(|ratio| (0.3..=1.0).contains(ratio)),
            pre_excavation: self.pre_excavation.map(f64::abs).filter(|&depth| depth < 999.0),
            ground_level: self.ground_level.filter(|level| level.abs() < 999.0),
        }
    }
}

impl LocatedSounding {
    pub(super) fn from_rig(
        file: &str,
        name: &str,
        record: FieldRecord,
        setup: Setup,
    ) -> Result<Self> {
        let record = record.with_pre_excavation(setup.pre_excavation.unwrap_or(0.0));
        let (sounding, notes) =
            record.sounding().map_err(|fault| Error::in_file(file, None, fault))?;
        let (sounding, notes) = (sounding.with_source(file), placed(notes, file, name));
        Ok(Self {
            name: name.into(),
            sounding,
            water: None,
            ground_level: setup.ground_level,
            notes,
        })
    }

    /// The sounding as a profile, with its water table and ground level.
    ///
    /// # Errors
    /// If either is impossible.
    pub fn profile(&self) -> Result<Profile> {
        let profile = match self.water {
            Some(water) => Profile::from_sounding_with_water(self.sounding.clone(), water)?,
            None => Profile::from_sounding(self.sounding.clone())?,
        };
        match self.ground_level {
            Some(level) => profile.with_ground_level(level),
            None => Ok(profile),
        }
    }
}

/// Makes notes name the file, and the sounding if the file's name does not.
pub(super) fn placed(notes: Vec<Note>, file: &str, name: &str) -> Vec<Note> {
    let place = if name == named_after(file) { file.into() } else { format!("{name} in {file}") };
    notes.into_iter().map(|note| note.about(&place)).collect()
}

/// The name of a sounding whose file gives it none: that of the file, or of the sheet.
pub(super) fn named_after(file: &str) -> &str {
    match file.to_ascii_lowercase().rfind(".xlsx#") {
        Some(at) => &file[at + ".xlsx#".len()..],
        None => Path::new(file).file_stem().and_then(|stem| stem.to_str()).unwrap_or(file),
    }
}

pub(super) fn is_void_marker(written: f64) -> bool {
    written < 0.0 && VOID_MARKERS.contains(&written)
}

/// A number with a decimal point or comma.
pub(super) fn number(text: &str) -> Option<f64> {
    let text = text.trim_ascii();
    text.parse().or_else(|_| text.replace(',', ".").parse()).ok()
}
