//! The `fit` command.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use geocapacity::io::model::{Tabular, write_model};
use geocapacity::multiview::{Recipe, Training};
use geocapacity::note::Note;
use geocapacity::{Result, report};

use crate::output::Output;
use crate::saving::check_outputs;
use crate::training::{Job, Records, Shown, describe};

/// Train a model on measured records and save it
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geocapacity fit examples/data/simulated-summaries.csv --target capacity --kind pile --out model.json"
)]
pub struct Args {
    #[command(flatten)]
    records: Records,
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
    check_outputs([&args.out], args.records.inputs())?;
    args.records.run(&args)
}

impl Job for Args {
    fn run<C: Tabular>(
        &self,
        training: &Training<C>,
        shown: &Shown,
        mut notes: Vec<Note>,
    ) -> Result<()> {
        let model = training.fit(&Recipe::named(&self.learner, self.records.seed)?);
        let model = model.map_err(|error| training.dataset().locate(error))?;
        write_model(&model, &self.out)?;
        notes.extend(describe(&model, training.dataset().len()));
        self.output.messages(notes, shown.system);
        self.output.print(&report::model::weights(model.ensemble()))
    }
}
