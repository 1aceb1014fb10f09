//! Results to standard output, notes to standard error.

use std::io::{self, BufWriter, ErrorKind, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use geocapacity::note::Note;
use geocapacity::report::table::{Format, Results, printable};
use geocapacity::units::UnitSystem;
use geocapacity::{Error, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::messages;

// The arguments of every command. (A doc comment would replace the command's own help.)
#[derive(clap::Args)]
pub struct Output {
    /// How to print the results
    #[arg(long, default_value = "table", ignore_case = true,
        value_parser = PossibleValuesParser::new(["table", "csv", "json"]).try_map(|name| name.parse::<Format>()))]
    pub format: Format,
    /// Print every note, not only those that matter most
    #[arg(long)]
    verbose: bool,
}

impl Output {
    /// Prints a run's notes to standard error, worst first. Call it once, with all of them.
    pub fn messages(&self, notes: impl IntoIterator<Item = Note>, system: UnitSystem) {
        let choose = if self.verbose { messages::in_full } else { messages::in_brief };
        let mut out = BufWriter::new(io::stderr().lock());
        for line in choose(notes.into_iter().collect(), system) {
            // With standard error closed, there is nobody to tell.
            let _ = writeln!(out, "{}", printable(&line));
        }
    }

    /// Prints to standard output. A reader that stops early, such as `head`, is no error.
    pub fn print(&self, results: &Results) -> Result<()> {
        printed(results.write(self.format, BufWriter::with_capacity(1 << 16, io::stdout().lock())))
    }

    /// As [`print`](Self::print), for results that are already in their format.
    pub fn print_text(&self, text: &str) -> Result<()> {
        printed(io::stdout().lock().write_all(text.as_bytes()))
    }
}

fn printed(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::Io { path: "standard output".into(), cause })
        }
        _ => Ok(()),
    }
}

// The `--units` argument.
#[derive(clap::Args)]
pub struct Units {
    /// Units of the results; the input may mix both
    #[arg(long = "units", value_name = "UNITS", default_value = "si", ignore_case = true,
        value_parser = PossibleValuesParser::new(["si", "us"]).try_map(|name| name.parse::<UnitSystem>()))]
    pub system: UnitSystem,
}

/// Prints a line of text between tables.
pub fn caption(text: &str) {
    // The table that follows reports any failure to write.
    let _ = writeln!(io::stdout(), "{}", printable(text));
}

/// A bar on standard error that is hidden unless that is a terminal, and is wiped when dropped.
pub fn progress(label: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:30} {pos}/{len} {eta} {msg}");
    ProgressBar::new(steps as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_prefix(label)
        .with_finish(ProgressFinish::AndClear)
}
