//! The `predict` command.

use std::path::PathBuf;

use geocapacity::io::model::{AnyModel, Source, Tabular, read_sites};
use geocapacity::io::table::Table;
use geocapacity::model::Model;
use geocapacity::{Error, Result, report};

use crate::output::Output;
use crate::training::{Ground, TargetUnits};

/// Predict new cases with a saved model, with bounds and a check against the training data
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  geocapacity predict model.json examples/data/new-summaries.csv --level 0.9"
)]
pub struct Args {
    /// A model from `fit` or `tune`
    model: PathBuf,
    /// The cases, as CSV or xlsx, in any units and column order
    table: PathBuf,
    #[command(flatten)]
    ground: Ground,
    /// The site's own tests, as a training table; they shift and narrow its predictions
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    /// Probability of the interval and of the one-sided design value
    #[arg(long, default_value_t = 0.9)]
    level: f64,
    #[command(flatten)]
    units: TargetUnits,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    match AnyModel::read(&args.model)? {
        AnyModel::Table(model) => args.predict(&model),
        AnyModel::Summaries(model) => args.predict(&model),
        AnyModel::Piles(model) => args.predict(&model),
        AnyModel::Spudcans(model) => args.predict(&model),
    }
}

impl Args {
    fn predict<C: Tabular>(&self, model: &Model<C>) -> Result<()> {
        let (table, profiles, mut notes) =
            (Table::read(&self.table)?, self.ground.read()?, Vec::new());
        let source = Source::for_model(&table, profiles.as_ref(), model);
        let cases: Vec<C> = source.cases(&mut notes)?;
        let outcome = match self.tests.as_ref().map(Table::read).transpose()? {
            Some(tests) => {
                let tests =
                    Source::for_model(&tests, profiles.as_ref(), model).tests(&mut notes)?;
                // Taken together first, so that a test which the model cannot take is named by its row.
                model.site_update(&tests).map_err(|error| tests.locate(error))?;
                model.predictions_with_tests(
                    &cases,
                    &read_sites(&table, &tests)?,
                    &tests,
                    self.level,
                )
            }
            None => model.predictions(&cases, self.level),
        };
        let (predictions, general) = outcome.map_err(|error| match error {
            Error::Item { .. } => table.locate(error),
            error => error,
        })?;
        let (ids, shown) = (source.ids()?, self.units.of(model.target()));
        let scales = shown.scales(&cases)?;
        notes.extend(general);
        for (id, prediction) in ids.iter().zip(&predictions) {
            notes.extend(prediction.notes.iter().map(|note| note.clone().about(id)));
        }
        self.output.messages(notes, shown.system);
        self.output.print(&report::model::predictions(&ids, &predictions, &scales, &shown.target))
    }
}
