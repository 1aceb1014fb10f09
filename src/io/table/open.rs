//! From a file to a table.

use std::path::Path;

use super::file::{decode, read_bytes};
use super::source::Table;
use super::{delimited, layout, workbook};
use crate::{Error, Result};

impl Table {
    /// Reads a CSV or xlsx file, told apart by content. `book.xlsx#Layers` names a sheet.
    ///
    /// # Errors
    /// If the file cannot be read, is past a limit of size, or holds no table.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (path, file) = (path.as_ref(), path.as_ref().display().to_string());
        match file.rsplit_once('#') {
            Some((book, sheet)) if !path.exists() && Path::new(book).is_file() => {
                Self::parse(&file, &read_bytes(book.as_ref())?, Some(sheet))
            }
            _ => Self::from_bytes(&file, &read_bytes(path)?),
        }
    }

    /// Reads the content of a CSV or xlsx file; `file` is its name in messages.
    ///
    /// # Errors
    /// If the content is past a limit of size, or holds no table.
    pub fn from_bytes(file: &str, bytes: &[u8]) -> Result<Self> {
        Self::parse(file, bytes, None)
    }

    fn parse(file: &str, bytes: &[u8], sheet: Option<&str>) -> Result<Self> {
        if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            let cause = "is an old .xls or a password-protected workbook; save it as xlsx or CSV";
            return Err(Error::in_file(file, None, cause));
        }
        layout::table(match bytes.starts_with(b"PK\x03\x04") || sheet.is_some() {
            true => workbook::read(file, bytes, sheet)?,
            false => delimited::read(file, &decode(bytes))?,
        })
    }
}
