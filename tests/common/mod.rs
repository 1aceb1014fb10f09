//! Helpers for the integration tests: running the command, and opening a report in a browser.
//!
//! Include with `#[path = "../common/mod.rs"] mod common;`.

// Each test binary uses its own part of these.
#![allow(dead_code)]

pub mod browser;
pub mod damage;

use std::collections::HashMap;
use std::process::Command;

use tempfile::TempDir;

/// One row of CSV output, by header.
pub type Row = HashMap<String, String>;

/// How a run of the command ended.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The command, set to start in the project's root so that `examples/data/...` is found.
pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_geocapacity"));
    command.args(arguments).current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

/// Runs the command to its end.
pub fn run(arguments: &[&str]) -> Run {
    Run::of(&mut command(arguments))
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the command starts");
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Asserts success.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self
    }

    /// Asserts an orderly refusal, with no results, whose message holds all of `words`.
    #[track_caller]
    pub fn refused(self, words: &[&str]) -> Self {
        assert!(matches!(self.code, Some(1 | 2)) && self.stdout.is_empty(), "{self:?}");
        assert!(words.iter().all(|word| self.stderr.contains(word)), "{words:?}: {}", self.stderr);
        self
    }

    /// Asserts success, and reads the output as CSV.
    #[track_caller]
    pub fn rows(self) -> Vec<Row> {
        csv_rows(&self.ok().stdout)
    }
}

pub fn csv_rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(|row| row.unwrap()).collect()
}

#[track_caller]
pub fn number(row: &Row, header: &str) -> f64 {
    let number = row.get(header).and_then(|cell| cell.parse().ok());
    number.unwrap_or_else(|| panic!("no number under {header} in {row:?}"))
}

/// A folder that is removed when the test ends.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The path of `name` in it, as an argument.
    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// Writes a file, and gives its path.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }
}

/// The path of a file in the folder of measured data, for tests that are `#[ignore]`d.
pub fn data(name: &str) -> String {
    format!(
        "{}/{name}",
        std::env::var("GEOCAPACITY_DATA").expect("GEOCAPACITY_DATA names a folder")
    )
}

/// The interpreter that has the Python peers, for tests that are `#[ignore]`d.
pub fn python() -> Command {
    Command::new(std::env::var("GEOCAPACITY_PYTHON").expect("GEOCAPACITY_PYTHON names a Python"))
}
