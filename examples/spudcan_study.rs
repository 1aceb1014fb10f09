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
    /// Folder for report.html and the CSV files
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
    /// Simulated seabeds for the run with a growing training set; 0 leaves it out
    #[arg(long, value_name = "N", default_value_t = 1200)]
    seabeds: usize,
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

fn run(arguments: Arguments) -> Result<()> {
    let Arguments { out, sand_over_clay, three_layer, seeds, seabeds, seed } = arguments;
    let sand = match sand_over_clay {
        Some(path) => Tests::sand_over_clay(&Table::read(path)?)?,
        None => Tests::simulated_sand_over_clay(seed)?,
    };
    let clay = match three_layer {
        Some(path) => Tests::three_layer(&Table::read(path)?)?,
        None => Tests::simulated_three_layer(seed)?,
    };
    std::fs::create_dir_all(&out).map_err(|cause| Error::Io { path: out.clone(), cause })?;
    let mut files = Vec::new();
    for (name, tests) in
        [("simulated-sand-over-clay.csv", &sand), ("simulated-three-layer.csv", &clay)]
    {
        files.extend(tests.simulated_table().map(|csv| (name, csv.to_owned())));
        tests.notes().iter().for_each(|note| eprintln!("note: {}", printable(&note.to_string())));
    }
    if !files.is_empty() || seabeds > 0 {
        eprintln!("note: results on simulated tests are no evidence of accuracy");
    }

    let study = Study::new().seeds(seeds).seabeds(seabeds).seed(seed);
    let bar = ProgressBar::new(study.steps() as u64).with_finish(ProgressFinish::AndClear);
    let findings = study.run(&sand, &clay, move || bar.inc(1))?;

    files.push(("claims.csv", findings.claims().render(Format::Csv)));
    files.extend(
        findings.learning_curves().map(|it| ("learning-curves.csv", it.render(Format::Csv))),
    );
    files.push(("results.csv", findings.results().render(Format::Csv)));
    files.push(("predictions.csv", findings.predictions().render(Format::Csv)));
    files.push(("report.html", findings.report()?));
    for (name, content) in files {
        write_atomically(out.join(name), content)?;
        eprintln!("wrote {}", out.join(name).display());
    }
    Ok(())
}
