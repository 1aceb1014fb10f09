//! The `tune` command.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use geocapacity::io::model::{Tabular, write_model};
use geocapacity::multiview::Training;
use geocapacity::note::Note;
use geocapacity::tune::{Family, Progress, Search};
use geocapacity::{Result, report};

use crate::output::{self, Output};
use crate::saving::check_outputs;
use crate::training::{Job, Records, Shown, describe};

/// Search a learner's settings on validation rows split by site, and save the best model
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geocapacity tune examples/data/simulated-summaries.csv --target capacity --trials 200 --out model.json"
)]
pub struct Args {
    #[command(flatten)]
    records: Records,
    /// Trials in all, those in the journal included
    #[arg(long, value_name = "N", default_value_t = 500)]
    trials: usize,
    /// Where to save the model
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
    /// Record the trials here in Optuna's format, and resume from them
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
    /// Whose settings to search
    #[arg(long, value_name = "NAME", default_value = "mlp",
        value_parser = PossibleValuesParser::new(Family::ALL.iter().map(|it| it.name())).try_map(family))]
    learner: Family,
    #[command(flatten)]
    output: Output,
}

fn family(name: String) -> Result<Family, &'static str> {
    Family::ALL.iter().copied().find(|family| family.name() == name).ok_or("cannot be tuned")
}

pub fn run(args: Args) -> Result<()> {
    check_outputs([&args.out].into_iter().chain(&args.journal), args.records.inputs())?;
    args.records.run(&args)
}

impl Job for Args {
    fn run<C: Tabular>(
        &self,
        training: &Training<C>,
        shown: &Shown,
        mut notes: Vec<Note>,
    ) -> Result<()> {
        let search = Search::new(self.trials).seed(self.records.seed);
        let search = self.journal.iter().fold(search, Search::journal);
        let bar = output::progress("trials", self.trials);
        let found = self.learner.tune_model(training, &search, |progress: Progress| {
            bar.set_position(progress.done as u64);
            bar.set_message(
                progress.best.map(|best| format!("best R² {best:.3}")).unwrap_or_default(),
            );
        })?;
        drop(bar);
        write_model(&found.model, &self.out)?;
        notes.extend(found.notes);
        notes.extend(describe(&found.model, training.dataset().len()));
        self.output.messages(notes, shown.system);
        self.output.print(&report::model::settings(&found.tuned))
    }
}
