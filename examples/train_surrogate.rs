//! Rebuilds the built-in surrogate of the limit analysis from a seed.
//!
//! `cargo run --release --example train_surrogate -- --out src/spudcan/surrogate/model.json`

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use geocapacity::io::table::write_atomically;
use geocapacity::report::table::printable;
use geocapacity::spudcan::surrogate::{Surrogate, TrainingCase};
use geocapacity::{Error, Result};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

/// One case in this many is kept from the training, to measure the error.
const TEST_EVERY: u64 = 25;

/// Solves simulated seabeds by limit analysis, and trains the surrogate on them.
#[derive(Parser)]
struct Arguments {
    /// The model file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Keeps each solution, so that a run that was stopped goes on where it was
    #[arg(long, value_name = "FILE", default_value = "target/surrogate-solutions.csv")]
    solutions: PathBuf,
    /// The number of seabeds, each of which takes about 10 ms of one core
    #[arg(long, value_name = "N", default_value_t = 120_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(250..=5_000_000))]
    seabeds: u64,
    /// Seed of the seabeds and the networks
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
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
    let pressures = solve_all(arguments)?;
    let solved = |index| (TrainingCase::draw(arguments.seed, index), pressures[index as usize]);
    let (test, train): (Vec<u64>, _) =
        (0..arguments.seabeds).partition(|index| index % TEST_EVERY == 0);

    eprintln!("training on {} seabeds", train.len());
    let surrogate = Surrogate::fit(train.into_iter().map(solved), arguments.seed)?;
    write_atomically(&arguments.out, surrogate.to_json()?)?;
    eprintln!("wrote {}", arguments.out.display());

    let mut errors = Vec::new();
    for (case, pressure) in test.iter().copied().map(solved) {
        let found = surrogate.net_pressures(&case.su, TrainingCase::DIAMETER, &[case.depth])?[0];
        errors.extend(found.map(|found| 100.0 * (found / pressure - 1.0).abs()));
    }
    errors.sort_by(f64::total_cmp);
    let within = |percent: usize| errors[(errors.len() - 1) * percent / 100];
    println!(
        "Of {} other simulated seabeds it declines {}. Against the analysis, its error averages \
         {:.2}%; 95% are within {:.1}%, 99% within {:.1}%, and all within {:.0}%.",
        test.len(),
        test.len() - errors.len(),
        errors.iter().sum::<f64>() / errors.len() as f64,
        within(95),
        within(99),
        within(100),
    );
    Ok(())
}

/// The net pressure of each case, from the file of solutions or else solved and added to it.
fn solve_all(&Arguments { ref solutions, seabeds, seed, .. }: &Arguments) -> Result<Vec<f64>> {
    let in_file = |cause| Error::Io { path: solutions.clone(), cause };
    let mut file =
        File::options().read(true).append(true).create(true).open(solutions).map_err(in_file)?;
    let mut text = String::new();
    file.read_to_string(&mut text).map_err(in_file)?;
    // A run that was stopped may have left part of a line.
    let whole_lines = &text[..text.rfind('\n').map_or(0, |end| end + 1)];
    let known = read_solutions(whole_lines, solutions, seed)?;
    if !known.is_empty() {
        file.set_len(whole_lines.len() as u64).map_err(in_file)?;
    } else if !text.is_empty() {
        return Err(foreign(solutions, 1));
    }

    let missing = (0..seabeds).filter(|index| !known.contains_key(index)).count();
    let style = ProgressStyle::with_template("solving {wide_bar} {pos}/{len}, {eta} left");
    let bar = ProgressBar::new(missing as u64).with_style(style.expect("the template is valid"));
    let solve = |index: u64| {
        if let Some(&pressure) = known.get(&index) {
            return Ok(pressure);
        }
        let case = TrainingCase::draw(seed, index);
        let pressure = case.solve()?;
        let line = format!("{seed},{index},{pressure}\n");
        (&file).write_all(line.as_bytes()).map_err(in_file)?;
        bar.inc(1);
        Ok(pressure)
    };
    let pressures = (0..seabeds).into_par_iter().map(solve).collect();
    bar.finish_and_clear();
    pressures
}

/// Each line has a seed, the index of a case and its net pressure.
fn read_solutions(text: &str, path: &Path, seed: u64) -> Result<HashMap<u64, f64>> {
    let parse = |line: &str| {
        let (index, pressure) = line.strip_prefix(&format!("{seed},"))?.split_once(',')?;
        Some((index.parse().ok()?, pressure.parse().ok()?))
    };
    let rows = text.lines().zip(1..);
    rows.map(|(line, row)| parse(line).ok_or_else(|| foreign(path, row))).collect()
}

fn foreign(path: &Path, row: usize) -> Error {
    let cause = "this is not a solution of this seed; name another file with --solutions".into();
    Error::File { file: path.display().to_string(), row: Some(row), column: None, cause }
}
