//! The `spudcan` command.

use std::path::PathBuf;

use geocapacity::io::model::Model;
use geocapacity::io::soil::read_profiles;
use geocapacity::io::spudcan::{Findings, Legs};
use geocapacity::io::table::Table;
use geocapacity::report::table::Format;
use geocapacity::spudcan::{Assessor, Scatter, ShearCoefficient};
use geocapacity::{Result, report};

use crate::output::{self, Output, Units};
use crate::saving::Report;

/// Whether jack-up spudcans punch through under their preload, and how far
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    geocapacity spudcan examples/data/spudcans.csv --layers examples/data/seabed.csv\n  \
    geocapacity spudcan examples/data/spudcans.csv --layers examples/data/seabed.csv --probability --report legs.html")]
pub struct Args {
    /// The Spudcans table (CSV or xlsx), or a flat table with the soil in each row
    spudcans: PathBuf,
    /// A Layers table (CSV or xlsx) or an AGS4 file
    #[arg(long, value_name = "FILE")]
    layers: Option<PathBuf>,
    /// A model from `fit --kind spudcan`, which adds a learned row
    #[arg(long)]
    model: Option<PathBuf>,
    /// The probability that the learned row's interval holds the peak
    #[arg(long, default_value_t = 0.9, requires = "model")]
    level: f64,
    /// The least peak/preload that counts as safe
    #[arg(long, default_value_t = 1.5)]
    margin: f64,
    /// Punching shear: sname, insafejip, or a value of Ks
    #[arg(long, default_value = "sname", value_parser = shear_coefficient)]
    ks: ShearCoefficient,
    /// The sand's critical-state friction angle, in degrees
    #[arg(long, value_name = "DEGREES", default_value_t = 31.0)]
    phi_cv: f64,
    /// Print only one row for each spudcan: its verdict, and why
    #[arg(long)]
    summary: bool,
    /// Print the load-penetration curves instead
    #[arg(long, conflicts_with = "summary")]
    curves: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    units: Units,
    #[command(flatten)]
    chance: Chance,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Chance of punch-through (any of these turns it on)")]
struct Chance {
    /// Add the share of randomly drawn seabeds that punch through
    #[arg(long)]
    probability: bool,
    /// Coefficient of variation of undrained strength [default: 0.2]
    #[arg(long, value_name = "COV")]
    su_cov: Option<f64>,
    /// ... of friction angle [default: 0.05]
    #[arg(long, value_name = "COV")]
    phi_cov: Option<f64>,
    /// ... of relative density [default: 0.15]
    #[arg(long, value_name = "COV")]
    density_cov: Option<f64>,
    /// ... of thickness [default: 0.1]
    #[arg(long, value_name = "COV")]
    thickness_cov: Option<f64>,
    /// ... of buoyant unit weight [default: 0.05]
    #[arg(long, value_name = "COV")]
    weight_cov: Option<f64>,
    /// Seabeds drawn for each spudcan [default: 2000]
    #[arg(long, value_name = "N")]
    samples: Option<usize>,
    /// Seed of the draws [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Chance {
    fn scatter(&self) -> Option<Scatter> {
        fn set<T>(
            scatter: &mut Option<Scatter>,
            value: Option<T>,
            setter: fn(Scatter, T) -> Scatter,
        ) {
            *scatter = value.map(|value| setter(scatter.unwrap_or_default(), value)).or(*scatter);
        }
        let mut scatter = self.probability.then(Scatter::new);
        set(&mut scatter, self.su_cov, Scatter::su);
        set(&mut scatter, self.phi_cov, Scatter::phi);
        set(&mut scatter, self.density_cov, Scatter::relative_density);
        set(&mut scatter, self.thickness_cov, Scatter::thickness);
        set(&mut scatter, self.weight_cov, Scatter::unit_weight);
        set(&mut scatter, self.samples, Scatter::samples);
        set(&mut scatter, self.seed, Scatter::seed);
        scatter
    }
}

fn shear_coefficient(text: &str) -> Result<ShearCoefficient, &'static str> {
    match text.to_lowercase().as_str() {
        "sname" => Ok(ShearCoefficient::Sname),
        "insafejip" => Ok(ShearCoefficient::InSafeJip),
        ks => ks.parse().map(ShearCoefficient::Ks).or(Err("must be sname, insafejip or a number")),
    }
}

pub fn run(args: Args) -> Result<()> {
    args.report.check_path([&args.spudcans].into_iter().chain(&args.layers).chain(&args.model))?;
    let profiles = args.layers.as_ref().map(read_profiles).transpose()?;
    let seabed_notes = profiles.as_ref().map_or(&[][..], |profiles| profiles.notes());
    output::notes(seabed_notes);
    let legs = Legs::read(&Table::read(&args.spudcans)?, profiles.as_ref(), &[])?;
    let count = legs.all().len();

    let assessor =
        Assessor::new().margin(args.margin).shear_coefficient(args.ks).phi_cv(args.phi_cv);
    let mut findings = Findings::new(legs, assessor)?;
    if let Some(path) = &args.model {
        findings = findings.with_learned(&Model::load(path)?, args.level)?;
    }
    if let Some(scatter) = args.chance.scatter() {
        let bar = output::progress("probability", count);
        findings = findings.with_probabilities(scatter, || bar.inc(1))?;
    }
    let system = args.units.system;
    args.report.write(|| report::spudcan::html(&findings, seabed_notes, system))?;
    output::notes(findings.notes());
    output::warnings(findings.warnings());

    if args.curves {
        return args.output.print(&findings.curves()?.in_system(system));
    }
    if args.summary {
        return args.output.print(&findings.summary().in_system(system));
    }
    args.output.print(&findings.results().in_system(system))?;
    if args.output.format == Format::Table {
        output::caption("");
        args.output.print(&findings.summary().in_system(system))?;
    }
    Ok(())
}
