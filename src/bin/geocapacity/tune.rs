//! The `tune` command.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use geocapacity::Result;
use geocapacity::multiview::Recipe;
use geocapacity::report::table::{Heading, Results};
use geocapacity::tune::{Family, Progress, Search, Tuned};

use crate::output::{self, Output};
use crate::saving::check_outputs;
use crate::training::{Training, tell};

/// Search a learner's settings on validation rows split by site, and save the best model
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geocapacity tune examples/data/simulated-summaries.csv --target capacity --trials 200 --out model.json"
)]
pub struct Args {
    #[command(flatten)]
    training: Training,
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
    check_outputs([&args.out].into_iter().chain(&args.journal), args.training.inputs())?;
    let (dataset, seed) = (args.training.read()?, args.training.seed);
    tell(dataset.messages());
    let search = args.journal.iter().fold(Search::new(args.trials).seed(seed), Search::journal);
    let bar = output::progress("trials", args.trials);
    let show = |progress: Progress| {
        bar.set_position(progress.done as u64);
        bar.set_message(progress.best.map(|best| format!("best R2 {best:.3}")).unwrap_or_default());
    };
    let Tuned { learner, summary, validation_rows, .. } =
        dataset.with_samples(|samples| args.learner.tune(samples, &search, show))?;
    drop(bar);
    let model = dataset.fit(&Recipe::Single { learner, seed })?;
    model.save(&args.out)?;

    let (trials, best) = (summary.trials().len(), summary.best_score());
    let (pruned, failed, resumed) = (summary.pruned(), summary.failed(), summary.resumed());
    output::notes([
        format!("{trials} trials: {pruned} pruned, {failed} failed, {resumed} from the journal"),
        format!(
            "best R2 {best:.3} on {validation_rows} validation rows; being the best of many, it flatters the model"
        ),
        model.summary(),
    ]);
    let mut settings = Results::new([Heading::new("setting"), Heading::new("value")]);
    summary
        .best()
        .point
        .entries()
        .for_each(|(name, value)| settings.push([name.into(), value.into()]));
    args.output.print(&settings)
}
