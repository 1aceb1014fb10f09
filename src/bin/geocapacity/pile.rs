//! The `pile` command.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use geocapacity::io::model::Model;
use geocapacity::io::pile::{Assessor, Schedule};
use geocapacity::io::soil::read_profiles;
use geocapacity::io::table::Table;
use geocapacity::pile::{Consolidation, Method, Settings};
use geocapacity::report::table::Format;
use geocapacity::soil::Water;
use geocapacity::units::Dimension;
use geocapacity::{Result, report};

use crate::layers::measure;
use crate::output::{self, Output, Units};
use crate::saving::Report;

/// Ultimate axial capacity of driven piles, and the length that a design load needs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    geocapacity pile examples/data/piles.csv --layers examples/data/layers.csv\n  \
    geocapacity pile examples/data/sections.csv --layers examples/data/site.ags --report piles.html")]
pub struct Args {
    /// The Piles table (CSV or xlsx)
    piles: PathBuf,
    /// A Layers table (CSV or xlsx) or an AGS4 file
    #[arg(long, value_name = "FILE")]
    layers: PathBuf,
    /// Water table for every profile, with its unit, such as 2m; a pile's own prevails
    #[arg(long, value_name = "DEPTH", allow_hyphen_values = true, value_parser = measure(Dimension::Length))]
    water_table: Option<f64>,
    /// The classical methods to run and size by
    #[arg(long, value_delimiter = ',', default_value = "fhwa,usace,api,lambda", ignore_case = true,
        value_parser = PossibleValuesParser::new(Method::ALL.iter().map(|it| it.name())).try_map(|name| name.parse::<Method>()))]
    methods: Vec<Method>,
    /// A model from `fit --kind pile` for the learned row, in place of the built-in one
    #[arg(long)]
    model: Option<PathBuf>,
    /// The probability that the learned row's interval holds the capacity
    #[arg(long, default_value_t = 0.9)]
    level: f64,
    /// Print only one row for each pile: what governs, and the length needed
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    units: Units,
    #[command(flatten)]
    choices: Choices,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Choices within the methods")]
struct Choices {
    /// FHWA: do not cap the effective stress at the toe at 143.6 kPa
    #[arg(long)]
    no_toe_stress_cap: bool,
    /// FHWA: give H sections the rough adhesion curves
    #[arg(long)]
    rough_h_piles: bool,
    /// USACE: earth pressure coefficient in sand [default: 2, or 1.5 for H and open pipe]
    #[arg(long, value_name = "K")]
    usace_k: Option<f64>,
    /// USACE: use the adhesion for very long piles in clay
    #[arg(long)]
    usace_long_piles: bool,
    /// Lambda: the clay's consolidation [default: judged from su and stress]
    #[arg(long, value_parser = ["normal", "over"])]
    consolidation: Option<String>,
}

impl Choices {
    fn settings(&self) -> Result<Settings> {
        let settings = Settings::new()
            .toe_stress_cap(!self.no_toe_stress_cap)
            .rough_h_piles(self.rough_h_piles)
            .usace_long_piles(self.usace_long_piles);
        let settings = match self.consolidation.as_deref() {
            Some("normal") => settings.consolidation(Consolidation::Normal),
            Some(_) => settings.consolidation(Consolidation::Over),
            None => settings,
        };
        match self.usace_k {
            Some(k) => settings.usace_k(k),
            None => Ok(settings),
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    args.report.check_path([&args.piles, &args.layers].into_iter().chain(&args.model))?;
    let model = args.model.as_ref().map(Model::load).transpose()?;
    let assessor = Assessor::new(args.choices.settings()?)
        .methods(&args.methods)
        .cross_check(model, args.level)?;
    let mut profiles = read_profiles(&args.layers)?;
    if let Some(depth) = args.water_table {
        profiles = profiles.with_water(Water::at(depth))?;
    }
    let schedule = Schedule::read(&Table::read(&args.piles)?, &profiles);
    // A misspelt column in the layers may be what the error comes of.
    let assessment =
        assessor.assess(schedule.inspect_err(|_| output::warnings(profiles.notes()))?)?;
    let system = args.units.system;
    args.report.write(|| report::pile::html(&assessment, system))?;
    output::warnings(assessment.warnings());
    output::notes(assessment.notes());

    if args.summary {
        return args.output.print(&assessment.summary().in_system(system));
    }
    if args.output.format != Format::Table {
        return args.output.print(&assessment.results().in_system(system));
    }
    output::caption("Ultimate capacities in compression\n");
    args.output.print(&assessment.brief_results().in_system(system))?;
    output::caption("\nWhat governs\n");
    args.output.print(&assessment.summary().in_system(system))
}
