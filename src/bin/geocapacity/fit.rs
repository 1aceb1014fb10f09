//! The `fit` command.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use geocapacity::Result;
use geocapacity::multiview::Recipe;

use crate::output::{self, Output};
use crate::saving::check_outputs;
use crate::training::{Training, tell};

/// Train a model on measured records and save it
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geocapacity fit examples/data/simulated-summaries.csv --target capacity --kind pile --out model.json"
)]
pub struct Args {
    #[command(flatten)]
    training: Training,
    /// Where to save the model
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
    /// What to fit
    #[arg(long, value_name = "NAME", default_value = "auto", value_parser = PossibleValuesParser::new(Recipe::NAMES))]
    learner: String,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    check_outputs([&args.out], args.training.inputs())?;
    let dataset = args.training.read()?;
    tell(dataset.messages());
    let model = dataset.fit(&Recipe::named(&args.learner, args.training.seed)?)?;
    model.save(&args.out)?;
    output::notes([model.summary()].into_iter().chain(model.ensemble().interval_caveat(0.9)));
    args.output.print(&model.weights())
}
