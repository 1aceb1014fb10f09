//! The `evaluate` command.

use clap::builder::PossibleValuesParser;
use geocapacity::evaluate::Comparison;
use geocapacity::io::model::Tabular;
use geocapacity::multiview::{Recipe, Training};
use geocapacity::note::Note;
use geocapacity::{Result, report};

use crate::output::{self, Output};
use crate::saving::Report;
use crate::training::{Job, Records, Shown};

/// Compare learners and classical methods on sites that they have not seen
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geocapacity evaluate examples/data/simulated-summaries.csv --target capacity --kind pile"
)]
pub struct Args {
    #[command(flatten)]
    records: Records,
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
    args.report.check_path(args.records.inputs())?;
    args.records.run(&args)
}

impl Job for Args {
    fn run<C: Tabular>(
        &self,
        training: &Training<C>,
        shown: &Shown,
        mut notes: Vec<Note>,
    ) -> Result<()> {
        let comparison = Comparison::new().learners(&self.learner).level(self.level);
        let comparison =
            comparison.seed(self.records.seed).scaled(shown.scales(training.dataset().cases())?);
        let bar = output::progress("learners", Recipe::NAMES.len());
        let evaluation = comparison.run(training, |done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        });
        drop(bar);
        let evaluation = evaluation.map_err(|error| training.dataset().locate(error))?;
        notes.extend(evaluation.notes.iter().cloned());
        let (file, target) = (self.records.table.display().to_string(), &shown.target);
        self.report.save(|| {
            Ok(report::evaluation::page(&evaluation, &file, target, &notes, shown.system))
        })?;
        self.output.messages(notes, shown.system);
        self.output.print(&report::evaluation::results(&evaluation, target))
    }
}
