//! Whole files in and out.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::{Error, Result};

const MAX_FILE_MEGABYTES: u64 = 128;

/// The content of a file or pipe, refused past the size limit.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let limit = MAX_FILE_MEGABYTES << 20;
    let read = || -> io::Result<Option<Vec<u8>>> {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        if size > limit {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        Ok((file.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit).then_some(bytes))
    };
    read().map_err(|cause| Error::io(path, cause))?.ok_or_else(|| {
        let cause = format!("larger than {MAX_FILE_MEGABYTES} MB, which is the limit");
        Error::in_file(&path.display().to_string(), None, cause)
    })
}

/// Text from UTF-8, UTF-16 with its byte-order mark, or a legacy encoding.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // Without the Western hint, Windows-1252 "kN/m³" is read as "kN/mł".
    detector.guess(Some(b"uk"), Utf8Detection::Allow).decode(bytes).0
}

/// Writes `content` to `path`. On any failure an existing file stays as it was.
///
/// # Errors
/// [`Error::Io`] if the file cannot be written.
pub fn write_atomically(path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path.as_ref(), content.as_ref()).map_err(|cause| Error::io(path.as_ref(), cause))
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|file| !file.is_file()) {
        // A device or pipe is written to, never replaced.
        return fs::write(path, content);
    }
    if existing.as_ref().is_some_and(|file| file.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(Path::new("."));
    // Created as any other file is: the library's own default hides it from colleagues.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(content)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(target).map(drop).map_err(|failure| failure.error)
}
