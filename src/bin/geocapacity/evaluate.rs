//! The `evaluate` command.

use clap::builder::PossibleValuesParser;
use geocapacity::multiview::Recipe;
use geocapacity::{Result, report};

use crate::output::{self, Output};
use crate::saving::Report;
use crate::training::{Training, tell};

/// Compare learners and classical methods on sites that they have not seen
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geocapacity evaluate examples/data/simulated-summaries.csv --target capacity --kind pile"
)]
pub struct Args {
    #[command(flatten)]
    training: Training,
    /// Compare only these; the first is examined in depth
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = PossibleValuesParser::new(Recipe::NAMES))]
    learner: Vec<String>,
    /// Probability of the intervals whose coverage is measured
    #[arg(long, default_value_t = 0.9)]
    level: f64,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    args.report.check_path(args.training.inputs())?;
    let dataset = args.training.read()?;
    let learners: Vec<&str> = args.learner.iter().map(String::as_str).collect();
    let bar = output::progress("learners", Recipe::NAMES.len());
    let evaluation =
        dataset.evaluate(&learners, args.level, args.training.seed, |done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        })?;
    drop(bar);
    args.report.write(|| report::evaluation::html(&evaluation))?;
    tell(evaluation.messages());
    args.output.print(&evaluation.results())
}
