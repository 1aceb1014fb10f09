//! The command line: arguments and printing, nothing else.

mod cpt;
mod cpt_factor;
mod evaluate;
mod fit;
mod layers;
mod load_test;
mod messages;
mod output;
mod pile;
mod predict;
mod saving;
mod spudcan;
mod training;
mod tune;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use geocapacity::report::table::printable;

/// Axial capacity of driven piles and punch-through resistance of jack-up spudcans.
#[derive(Parser)]
#[command(version)]
enum Command {
    Pile(pile::Args),
    Spudcan(spudcan::Args),
    Layers(layers::Args),
    Cpt(cpt::Args),
    LoadTest(load_test::Args),
    Fit(fit::Args),
    Predict(predict::Args),
    Evaluate(evaluate::Args),
    Tune(tune::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Pile(args) => pile::run(args),
        Command::Spudcan(args) => spudcan::run(args),
        Command::Layers(args) => layers::run(args),
        Command::Cpt(args) => cpt::run(args),
        Command::LoadTest(args) => load_test::run(args),
        Command::Fit(args) => fit::run(args),
        Command::Predict(args) => predict::run(args),
        Command::Evaluate(args) => evaluate::run(args),
        Command::Tune(args) => tune::run(args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // With standard error closed, the exit status is all that is left to say it.
            let _ = writeln!(std::io::stderr(), "error: {}", printable(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}
