//! The pile paper's study, on your load tests or on simulated ones.
//!
//! `cargo run --release --example pile_study -- --out pile-study`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use geocapacity::Result;
use geocapacity::io::soil::read_profiles;
use geocapacity::io::table::{Table, write_atomically};
use geocapacity::report::table::{Format, printable};
use geocapacity::study::pile::{Database, Selection, Simulation, Study};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Tunes a network for 12 feature sets at 3 training sizes, and compares it with the classical
/// methods, SVR and boosting. Run it again to resume after a kill.
#[derive(Parser)]
struct Arguments {
    /// Folder for results.csv, predictions.csv, report.html and the journals
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Piles table with a capacity column; without it, piles are simulated
    #[arg(long, value_name = "FILE", requires = "layers")]
    piles: Option<PathBuf>,
    /// Layers table or AGS4 file with the piles' profiles
    #[arg(long, value_name = "FILE", requires = "piles")]
    layers: Option<PathBuf>,
    /// Number of piles to simulate
    #[arg(long, value_name = "N", default_value_t = Simulation::PAPER_PILES, conflicts_with = "piles")]
    simulate: usize,
    /// Trials in each search
    #[arg(long, value_name = "N", default_value_t = 500)]
    trials: usize,
    /// Piles that choose the best trial
    #[arg(long, value_enum, default_value_t = SelectOn::Validation)]
    select_on: SelectOn,
    /// Seed of the simulation, the splits and the searches
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Times to split the piles and search, each with the next seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    repeats: usize,
}

#[derive(Clone, Copy, ValueEnum)]
enum SelectOn {
    /// A fifth of the training piles
    Validation,
    /// The test piles, as in the paper; this leaks
    Test,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", printable(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<()> {
    let mut files = Vec::new();
    let database = if let (Some(piles), Some(layers)) = (&arguments.piles, &arguments.layers) {
        Database::read(&Table::read(piles)?, &read_profiles(layers)?)?
    } else {
        eprintln!("note: the piles are simulated, so the results are no evidence of accuracy");
        let simulation = Simulation::new(arguments.simulate, arguments.seed)?;
        files.push(("simulated-load-tests.csv", simulation.piles().render(Format::Csv)));
        files.push(("simulated-load-test-layers.csv", simulation.layers().render(Format::Csv)));
        simulation.database()?
    };
    database.notes().iter().for_each(|note| eprintln!("note: {}", printable(note)));

    let study = Study::new()
        .trials(arguments.trials)
        .select_on(match arguments.select_on {
            SelectOn::Validation => Selection::Validation,
            SelectOn::Test => Selection::Test,
        })
        .seed(arguments.seed)
        .repeats(arguments.repeats)
        .journals(arguments.out.join("journals"));
    let style = ProgressStyle::with_template("trials {bar:30} {pos}/{len} {eta}");
    let bar = ProgressBar::no_length()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear);
    let findings = study.run(&database, move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    })?;

    files.push(("results.csv", findings.results().render(Format::Csv)));
    files.push(("predictions.csv", findings.predictions().render(Format::Csv)));
    files.push(("report.html", findings.report()?));
    for (name, content) in files {
        let path = arguments.out.join(name);
        write_atomically(&path, content)?;
        eprintln!("wrote {}", path.display());
    }
    Ok(())
}
