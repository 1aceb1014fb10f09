//! Files that a command writes.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use geocapacity::io::table::write_atomically;
use geocapacity::report::{Page, TitleBlock};
use geocapacity::{Error, Result};

// `--report`, and the entries of its title block. (A doc comment would replace the command's own help.)
#[derive(clap::Args)]
pub struct Report {
    /// Also write a printable HTML report
    #[arg(long, value_name = "FILE.html", help_heading = "Report")]
    report: Option<PathBuf>,
    /// The project, for the title block
    #[arg(long, value_name = "NAME", requires = "report", help_heading = "Report")]
    project: Option<String>,
    /// Who made the calculation
    #[arg(long, value_name = "NAME", requires = "report", help_heading = "Report")]
    author: Option<String>,
    /// Who checked it
    #[arg(long, value_name = "NAME", requires = "report", help_heading = "Report")]
    checker: Option<String>,
    /// Its revision
    #[arg(long, value_name = "TEXT", requires = "report", help_heading = "Report")]
    revision: Option<String>,
    /// Its date
    #[arg(long, value_name = "TEXT", requires = "report", help_heading = "Report")]
    date: Option<String>,
}

impl Report {
    /// [`check_outputs`] for the report, if one was asked for.
    pub fn check_path<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        check_outputs(&self.report, inputs)
    }

    /// Saves `page` under its title block, if a report was asked for.
    pub fn save(&self, page: impl FnOnce() -> Result<Page>) -> Result<()> {
        let Some(path) = &self.report else { return Ok(()) };
        let title_block = TitleBlock {
            project: self.project.clone(),
            author: self.author.clone(),
            checker: self.checker.clone(),
            revision: self.revision.clone(),
            date: self.date.clone(),
        };
        write_atomically(path, page()?.with_title_block(title_block).render()?)
    }
}

/// Refuses, before any work is done, an output that cannot be written or that is the same file as
/// an input or another output.
pub fn check_outputs<'a, 'b>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: impl IntoIterator<Item = &'b PathBuf>,
) -> Result<()> {
    let inputs: Vec<PathBuf> = inputs.into_iter().flat_map(|input| files_read(input)).collect();
    let mut claims: Vec<Claim> = Vec::new();
    for path in outputs {
        let refuse = |cause| Err(Error::invalid(path.display().to_string(), cause));
        if path.canonicalize().is_ok_and(|file| inputs.contains(&file)) {
            return refuse("is an input, and would be overwritten");
        }
        let claim = Claim::on(path).map_err(|cause| Error::Io { path: path.clone(), cause })?;
        if claim.iter().any(|claim| claims.iter().any(|other| other.file == claim.file)) {
            return refuse("is given for two outputs, and one would overwrite the other");
        }
        claims.extend(claim);
    }
    Ok(())
}

/// The files behind an argument: itself, those in a folder, or the book of `book.xlsx#Piles`.
fn files_read(input: &Path) -> Vec<PathBuf> {
    let name = input.to_string_lossy();
    let paths = match (fs::read_dir(input), name.rsplit_once('#')) {
        (Ok(folder), _) => folder.flatten().map(|entry| entry.path()).collect(),
        (_, Some((book, _))) if !input.exists() => vec![book.into()],
        _ => vec![input.to_owned()],
    };
    paths.iter().filter_map(|path| path.canonicalize().ok()).collect()
}

/// An output file that exists for as long as this does, since only files that exist can be
/// compared whatever their spelling, links and letter case.
struct Claim {
    file: PathBuf,
    is_new: bool,
}

impl Claim {
    /// `None` for a device or pipe, which is written to and never replaced.
    fn on(path: &Path) -> io::Result<Option<Self>> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|it| !it.is_file() && !it.is_dir()) {
            return Ok(None);
        }
        if existing.as_ref().is_some_and(|it| it.permissions().readonly()) {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        File::options().append(true).create(true).open(path)?;
        let claim = Self { file: path.canonicalize()?, is_new: existing.is_none() };
        // The content is drafted beside the file.
        claim.file.parent().map(tempfile::tempfile_in).transpose()?;
        Ok(Some(claim))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if self.is_new {
            // At worst an empty file stays where the output is about to go.
            let _ = fs::remove_file(&self.file);
        }
    }
}
