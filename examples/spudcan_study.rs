//! The spudcan paper's study, on your centrifuge tests or on simulated ones.
//!
//! `cargo run --release --example spudcan_study -- --out spudcan-study`

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use geocapacity::io::table::{Table, write_atomically};
use geocapacity::report::table::{Format, printable};
use geocapacity::study::spudcan::{Study, Tests};
use geocapacity::{Error, Result};
use indicatif::{ProgressBar, ProgressFinish};

/// Compares six learners, a multi-view blend and the classical methods on spudcan peaks.
#[derive(Parser)]
struct Arguments {
    /// Folder for results.csv, predictions.csv and report.html
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Flat table of tests in sand over clay; without it, they are simulated
    #[arg(long, value_name = "FILE")]
    sand_over_clay: Option<PathBuf>,
    /// Flat table of tests in three-layer clay; without it, they are simulated
    #[arg(long, value_name = "FILE")]
    three_layer: Option<PathBuf>,
    /// Repeats of each random experiment
    #[arg(long, value_name = "N", default_value_t = 100)]
    seeds: usize,
    /// Seed of the simulation, the splits and the learners
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", printable(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { out, sand_over_clay, three_layer, seeds, seed }: Arguments) -> Result<()> {
    let [sand_table, clay_table] = Tests::simulated_tables(seed)?.map(|it| it.render(Format::Csv));
    let mut files = Vec::new();
    let sand = if let Some(path) = sand_over_clay {
        Tests::sand_over_clay(&Table::read(path)?)?
    } else {
        files.push(("simulated-sand-over-clay.csv", sand_table));
        Tests::simulated_sand_over_clay(seed)?
    };
    let clay = if let Some(path) = three_layer {
        Tests::three_layer(&Table::read(path)?)?
    } else {
        files.push(("simulated-three-layer.csv", clay_table));
        Tests::simulated_three_layer(seed)?
    };
    if !files.is_empty() {
        eprintln!("note: results on simulated tests are no evidence of accuracy");
    }
    sand.notes().iter().chain(clay.notes()).for_each(|note| eprintln!("note: {}", printable(note)));

    let study = Study::new().seeds(seeds).seed(seed);
    let bar = ProgressBar::new(study.steps() as u64).with_finish(ProgressFinish::AndClear);
    let findings = study.run(&sand, &clay, move || bar.inc(1))?;

    files.push(("results.csv", findings.results().render(Format::Csv)));
    files.push(("predictions.csv", findings.predictions().render(Format::Csv)));
    files.push(("report.html", findings.report()?));
    std::fs::create_dir_all(&out).map_err(|cause| Error::Io { path: out.clone(), cause })?;
    for (name, content) in files {
        write_atomically(out.join(name), content)?;
        eprintln!("wrote {}", out.join(name).display());
    }
    Ok(())
}
