//! Cone soundings from a table, GEF, BRO XML or AGS4.
//!
//! [`read_profiles`](super::soil::read_profiles) takes all four, and gives each sounding as a
//! profile. [`read_soundings`] gives the bare readings of a rig's file.

mod ags;
mod bro;
mod gef;
mod located;
mod table;

use std::path::Path;

pub(super) use ags::from_ags;
pub use located::LocatedSounding;
pub(super) use table::{from_table, is_sounding_table};

use super::table::read_bytes;
use crate::{Error, Result};

/// Reads a GEF or BRO XML file, told apart by content.
///
/// # Errors
/// If it is neither, cannot be read, or has a fault; the error names the file and the cause.
pub fn read_soundings(path: impl AsRef<Path>) -> Result<Vec<LocatedSounding>> {
    let file = path.as_ref().display().to_string();
    let soundings = read(&file, &read_bytes(path.as_ref())?)?;
    soundings.ok_or_else(|| Error::in_file(&file, None, "is neither GEF nor BRO XML"))
}

/// The soundings of a GEF or BRO XML file; `None` if it is neither.
pub(super) fn read(file: &str, bytes: &[u8]) -> Result<Option<Vec<LocatedSounding>>> {
    // Only the ASCII in these formats is used, so any encoding but UTF-16, which has a mark, serves.
    let decoded = |bytes| encoding_rs::WINDOWS_1252.decode(bytes).0;
    let opening = decoded(&bytes[..bytes.len().min(1024)]).trim_start().to_ascii_uppercase();
    if opening.starts_with('#') && ["#GEFID", "#COLUMNINFO"].iter().any(|it| opening.contains(it)) {
        gef::read(file, &decoded(bytes)).map(|sounding| Some(vec![sounding]))
    } else if opening.starts_with('<') {
        bro::read(file, decoded(bytes).trim_start()).map(Some)
    } else {
        Ok(None)
    }
}
