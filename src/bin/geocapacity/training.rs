//! The arguments that `fit`, `evaluate`, `tune` and `predict` share.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use geocapacity::io::model::{Source, Tabular};
use geocapacity::io::soil::{Profiles, read_all_profiles};
use geocapacity::io::table::{Header, Table};
use geocapacity::model::{Dataset, Model};
use geocapacity::multiview::Training;
use geocapacity::note::{Note, NoteKind};
use geocapacity::pile::{self, FeatureSet};
use geocapacity::soil::Water;
use geocapacity::units::{Dimension, UnitSystem};
use geocapacity::{Error, Result, spudcan};

use crate::cpt_factor::ConeFactor;
use crate::layers::measure;

const LEARNED: NoteKind =
    NoteKind::info("learned", "learned {target} from {records} records of {features}");
const MOST_FEATURES_NAMED: usize = 12;

// (A doc comment would replace the command's own help.)
#[derive(clap::Args)]
pub struct Ground {
    /// Profiles that the rows name: a table of layers, AGS4, soundings, or a folder of them
    #[arg(long, value_name = "FILE")]
    pub layers: Vec<PathBuf>,
    /// Depth of the water table in every profile, such as 2m or 6ft
    #[arg(long, value_name = "DEPTH", requires = "layers", allow_hyphen_values = true,
        value_parser = measure(Dimension::Length))]
    water_table: Option<f64>,
    #[command(flatten)]
    cone_factor: ConeFactor,
}

impl Ground {
    pub fn read(&self) -> Result<Option<Profiles>> {
        if self.layers.is_empty() {
            return Ok(None);
        }
        let profiles = self.cone_factor.apply(read_all_profiles(&self.layers)?)?;
        match self.water_table {
            Some(depth) => profiles.with_water(Water::at(depth)).map(Some),
            None => Ok(Some(profiles)),
        }
    }
}

#[derive(clap::Args)]
pub struct TargetUnits {
    /// Units of the results and messages [default: those of the target's column]
    #[arg(long, value_name = "UNITS", ignore_case = true,
        value_parser = PossibleValuesParser::new(["si", "us"]).try_map(|name| name.parse::<UnitSystem>()))]
    units: Option<UnitSystem>,
}

/// How a run shows its target.
pub struct Shown {
    trained: Header,
    pub target: Header,
    pub system: UnitSystem,
}

impl TargetUnits {
    pub fn of(&self, target: &str) -> Shown {
        let trained = Header::parse(target);
        let is_us = trained.unit().is_some_and(|unit| unit.in_system(UnitSystem::Si) != unit);
        let system = self.units.unwrap_or(if is_us { UnitSystem::Us } else { UnitSystem::Si });
        let target = match self.units.and(trained.unit()) {
            Some(unit) => {
                Header::parse(&format!("{} [{}]", trained.name(), unit.in_system(system)))
            }
            None => trained.clone(),
        };
        Shown { trained, target, system }
    }
}

impl Shown {
    /// For each case, what turns a model's value into the one that is shown.
    pub fn scales<C: Tabular>(&self, cases: &[C]) -> Result<Vec<f64>> {
        let scale = |case: &C| case.target_scale(&self.trained, &self.target);
        cases
            .iter()
            .map(scale)
            .collect::<Result<_, _>>()
            .map_err(|cause| Error::invalid(self.target.text(), cause))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Table,
    Pile,
    Spudcan,
}

#[derive(clap::Args)]
pub struct Records {
    /// Measured records, as CSV or xlsx
    pub table: PathBuf,
    /// The column to predict
    #[arg(long, value_name = "COLUMN")]
    target: String,
    /// What the rows are; in a plain table every column but id, site and max load is a feature
    #[arg(long, value_enum, default_value = "table", ignore_case = true)]
    kind: Kind,
    #[command(flatten)]
    ground: Ground,
    /// The view: 1 to 13 for piles with profiles (default 13), or a name for spudcans
    #[arg(long, value_name = "SET")]
    features: Option<String>,
    /// Seed of all random draws
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    units: TargetUnits,
}

/// What a command does with the records, whatever their type.
pub trait Job {
    /// `notes` are those of reading and screening them.
    fn run<C: Tabular>(
        &self,
        training: &Training<C>,
        shown: &Shown,
        notes: Vec<Note>,
    ) -> Result<()>;
}

impl Records {
    /// The files that are read, which no output may replace.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.table].into_iter().chain(&self.ground.layers)
    }

    pub fn run(&self, job: &impl Job) -> Result<()> {
        let (table, profiles) = (Table::read(&self.table)?, self.ground.read()?);
        let source = Source::new(&table, profiles.as_ref(), &self.target);
        let has_profiles = profiles.is_some() || table.column("profile")?.is_some();
        let refuse = |option, cause| Err(Error::invalid(option, cause));
        match (self.kind, self.features.as_deref()) {
            (Kind::Spudcan, name) => {
                let view = name.map(str::parse).transpose()?;
                self.run_on(&source, job, |tests| spudcan::learned::training(tests, view))
            }
            (Kind::Pile, _) if has_profiles && profiles.is_none() => {
                refuse("--layers", "is needed for piles that name their profiles")
            }
            (Kind::Pile, number) if has_profiles => {
                let Ok(number) = number.map_or(Ok(FeatureSet::Strata.number()), str::parse) else {
                    return refuse("--features", "must be a number from 1 to 13");
                };
                let set = FeatureSet::from_number(number)?;
                self.run_on(&source, job, |tests| pile::learned::training(tests, set))
            }
            (_, Some(_)) => {
                refuse("--features", "applies only to spudcans, and to piles with --layers")
            }
            (Kind::Pile, None) => self.run_on(&source, job, pile::learned::summary_training),
            (Kind::Table, None) if profiles.is_some() => {
                refuse("--layers", "needs --kind pile or --kind spudcan")
            }
            (Kind::Table, None) => {
                self.run_on(&source, job, |rows| Training::of_table(rows, &source.target()?))
            }
        }
    }

    fn run_on<C: Tabular>(
        &self,
        source: &Source<'_>,
        job: &impl Job,
        screen: impl FnOnce(Dataset<C>) -> Result<Training<C>>,
    ) -> Result<()> {
        let mut notes = Vec::new();
        let dataset: Dataset<C> = source.dataset(&mut notes)?;
        let training = screen(dataset.clone()).map_err(|error| dataset.locate(error))?;
        notes.extend(training.notes().iter().cloned());
        job.run(&training, &self.units.of(dataset.target()), notes)
    }
}

/// What was learned from what, and whether it has bounds.
pub fn describe<C>(model: &Model<C>, records: usize) -> impl Iterator<Item = Note> {
    let features: Vec<String> =
        model.features().into_iter().map(|feature| feature.heading).collect();
    let features = match features.len() {
        ..=MOST_FEATURES_NAMED => features.join(", "),
        count => format!("{count} features"),
    };
    let learned = LEARNED.note().with("target", model.target()).with("records", records);
    [learned.with("features", features)].into_iter().chain(model.interval_caveat(0.9))
}
