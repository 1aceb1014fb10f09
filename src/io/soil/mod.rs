//! Soil profiles from a Layers table (CSV or xlsx) or an AGS4 file, and back to a table.
//!
//! ```
//! use geocapacity::io::soil::Profiles;
//!
//! let table = b"profile,top [ft],bottom [ft],soil,n\nB-1,0,10,Stiff sandy CLAY,12\n";
//! let profiles = Profiles::from_bytes("layers.csv", table)?;
//! let clay = &profiles.get("B-1")?.layers()[0];
//! assert_eq!((clay.bottom(), clay.su()), (3.048, Some(72.0)));
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod ags;
pub(crate) mod columns;
mod profiles;
mod reader;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::cone::{self, LocatedSounding};
use super::table::{Table, read_bytes};
use crate::error::require_at_most;
use crate::note::Note;
use crate::{Error, Result};

pub(crate) use profiles::Hole;
pub use profiles::Profiles;
pub(crate) use reader::rows_by_name;

/// The files of a folder that are read.
const EXTENSIONS: [&str; 9] = ["csv", "tsv", "txt", "xlsx", "xls", "ods", "ags", "gef", "xml"];

const MAX_FILES: usize = 10_000;

/// Reads a table of layers or soundings, or an AGS4, GEF or BRO XML file, told apart by content;
/// or a folder of them.
///
/// # Errors
///
/// If a file cannot be read, or has a fault; the error names the file, row and column.
pub fn read_profiles(path: impl AsRef<Path>) -> Result<Profiles> {
    read_all_profiles(&[path])
}

/// As [`read_profiles`], for several files or folders. Where two files have a profile of the same
/// name, each is renamed `file:name`.
///
/// # Errors
///
/// As [`read_profiles`].
pub fn read_all_profiles(paths: &[impl AsRef<Path>]) -> Result<Profiles> {
    let mut files = Vec::new();
    for path in paths {
        for file in files_at(path.as_ref())? {
            if !files.contains(&file) {
                files.push(file);
            }
            require_at_most("files of layers", files.len(), MAX_FILES)?;
        }
    }
    // Gathered in order first, so that the fault reported is always the first.
    let parts: Vec<Result<Profiles>> = files.par_iter().map(|file| read_file(file)).collect();
    let names: Vec<_> = paths.iter().map(|path| path.as_ref().display().to_string()).collect();
    Ok(Profiles::joined(&names.join(", "), parts.into_iter().collect::<Result<_>>()?))
}

/// A file itself, or the files of a folder in order of name.
fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let mut files = Vec::new();
    for entry in path.read_dir().map_err(|cause| Error::io(path, cause))? {
        let file = entry.map_err(|cause| Error::io(path, cause))?.path();
        let extension = file.extension().unwrap_or_default();
        // Spreadsheet programs leave lock files such as `~$layers.xlsx`.
        let is_hidden =
            file.file_name().is_some_and(|it| it.to_string_lossy().starts_with(['.', '~']));
        if EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it))
            && !is_hidden
            && file.is_file()
        {
            files.push(file);
        }
    }
    files.sort();
    if files.is_empty() {
        let cause = format!("is a folder with no file that ends in {}", EXTENSIONS.join(", "));
        return Err(Error::in_file(&path.display().to_string(), None, cause));
    }
    Ok(files)
}

fn read_file(path: &Path) -> Result<Profiles> {
    if !path.exists() {
        // It may name a sheet, as in `book.xlsx#Layers`.
        return Profiles::from_table(&Table::read(path)?);
    }
    Profiles::from_bytes(&path.display().to_string(), &read_bytes(path)?)
}

impl Profiles {
    /// Reads the content of any file that [`read_profiles`] takes; `file` is its name in messages.
    ///
    /// # Errors
    ///
    /// If it has a fault; the error names the row.
    pub fn from_bytes(file: &str, bytes: &[u8]) -> Result<Self> {
        if let Some(soundings) = cone::read(file, bytes)? {
            return Self::from_soundings(file, soundings, Vec::new());
        }
        match ags::recognise(file, bytes)? {
            true => ags::read(file, bytes),
            false => Self::from_table(&Table::from_bytes(file, bytes)?),
        }
    }

    /// Reads a Layers table, or a Soundings table if it has `depth` in place of `top` and `bottom`.
    ///
    /// # Errors
    ///
    /// If it has a fault; the error names the row and the column.
    pub fn from_table(table: &Table) -> Result<Self> {
        if !cone::is_sounding_table(table) {
            return reader::read(table);
        }
        let (soundings, notes) = cone::from_table(table)?;
        Self::from_soundings(table.file(), soundings, notes)
    }

    fn from_soundings(
        file: &str,
        soundings: Vec<LocatedSounding>,
        mut notes: Vec<Note>,
    ) -> Result<Self> {
        notes.extend(soundings.iter().flat_map(|located| located.notes.clone()));
        let hole = |located: LocatedSounding| {
            let profile = located.profile().map_err(|fault| Error::in_file(file, None, fault))?;
            Ok(Hole::new(located.name, profile))
        };
        let holes: Vec<Result<Hole>> = soundings.into_par_iter().map(hole).collect();
        Ok(Self::new(file, false, holes.into_iter().collect::<Result<_>>()?, notes))
    }
}
