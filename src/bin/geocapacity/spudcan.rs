//! The `spudcan` command.

use std::path::PathBuf;

use geocapacity::Result;
use geocapacity::io::model::read_model;
use geocapacity::io::soil::read_all_profiles;
use geocapacity::io::spudcan::Legs;
use geocapacity::io::table::Table;
use geocapacity::note::Note;
use geocapacity::report::spudcan::{self as report, InputFiles};
use geocapacity::report::table::Format;
use geocapacity::spudcan::{
    Assessor, Leg, ShearCoefficient, SiteAssessment, SoilUncertainty, SolverProgress, SpudcanCase,
};

use crate::cpt_factor::ConeFactor;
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
    /// A Layers table (CSV or xlsx), an AGS4 file, a cone sounding or a folder; may be repeated
    #[arg(long, value_name = "FILE")]
    layers: Vec<PathBuf>,
    /// Load and penetration measured while preloading, which update the forecast
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Add finite-element limit analysis where the ground is clay (about a second a leg)
    #[arg(long)]
    limit_analysis: bool,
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
    /// Print only one row for each spudcan: its verdict, penetration and plunge, and why
    #[arg(long)]
    summary: bool,
    /// Print the load-penetration curves instead
    #[arg(long, conflicts_with = "summary")]
    curves: bool,
    #[command(flatten)]
    cone_factor: ConeFactor,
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
    fn uncertainty(&self, is_needed: bool) -> Option<SoilUncertainty> {
        fn set<T>(
            uncertainty: &mut Option<SoilUncertainty>,
            value: Option<T>,
            setter: fn(SoilUncertainty, T) -> SoilUncertainty,
        ) {
            *uncertainty =
                value.map(|value| setter(uncertainty.unwrap_or_default(), value)).or(*uncertainty);
        }
        let mut uncertainty = (self.probability || is_needed).then(SoilUncertainty::new);
        set(&mut uncertainty, self.su_cov, SoilUncertainty::su);
        set(&mut uncertainty, self.phi_cov, SoilUncertainty::phi);
        set(&mut uncertainty, self.density_cov, SoilUncertainty::relative_density);
        set(&mut uncertainty, self.thickness_cov, SoilUncertainty::thickness);
        set(&mut uncertainty, self.weight_cov, SoilUncertainty::unit_weight);
        set(&mut uncertainty, self.samples, SoilUncertainty::samples);
        set(&mut uncertainty, self.seed, SoilUncertainty::seed);
        uncertainty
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
    let optional = args.layers.iter().chain(&args.model).chain(&args.record);
    args.report.check_path([&args.spudcans].into_iter().chain(optional))?;
    let profiles =
        (!args.layers.is_empty()).then(|| read_all_profiles(&args.layers)).transpose()?;
    let profiles = profiles.map(|read| args.cone_factor.apply(read)).transpose()?;
    let mut read = Legs::read(&Table::read(&args.spudcans)?, profiles.as_ref(), &[])?;
    if let Some(path) = &args.record {
        read.add_records(&Table::read(path)?)?;
    }
    let model = args.model.as_ref().map(read_model::<SpudcanCase>).transpose()?;
    let Legs { legs, mut notes, .. } = read;
    let count = legs.len();

    let mut site = assess(legs, &args)?;
    if let Some(model) = &model {
        site = site.with_learned(|cases| model.estimate_each(cases, args.level))?;
        notes.extend(model.notes().iter().cloned());
    }
    if let Some(uncertainty) = args.chance.uncertainty(args.record.is_some()) {
        let bar = output::progress("probability", count);
        site = site.with_uncertainty(uncertainty, || bar.inc(1))?;
    }
    let system = args.units.system;
    args.report.save(|| report::page(&site, &inputs(&args, &notes), system))?;
    args.output.messages(notes.into_iter().chain(site.notes()), system);

    if args.curves {
        return args.output.print(&report::curves(&site, system)?);
    }
    if !args.summary {
        args.output.print(&report::results(&site, system))?;
        if args.output.format != Format::Table {
            return Ok(());
        }
        output::caption("");
    }
    args.output.print(&report::summary(&site, system))
}

fn assess(legs: Vec<Leg>, args: &Args) -> Result<SiteAssessment> {
    let assessor =
        Assessor::new().margin(args.margin).shear_coefficient(args.ks).phi_cv(args.phi_cv);
    if !args.limit_analysis {
        return SiteAssessment::new(legs, assessor);
    }
    let bar = output::progress("limit analysis", 0);
    let shown = bar.clone();
    let assessor = assessor.with_limit_analysis(move |progress| match progress {
        SolverProgress::Planned(depths) => shown.inc_length(depths as u64),
        SolverProgress::Solved => shown.inc(1),
    });
    let site = SiteAssessment::new(legs, assessor);
    bar.finish_and_clear();
    site
}

fn inputs(args: &Args, notes: &[Note]) -> InputFiles {
    let named = [("Spudcans", &args.spudcans)].into_iter();
    let named = (named.chain(args.layers.iter().map(|path| ("Seabed", path))))
        .chain(args.record.iter().map(|path| ("Record", path)))
        .chain(args.model.iter().map(|path| ("Model", path)));
    let files = named.map(|(role, path)| (role.into(), path.display().to_string())).collect();
    InputFiles { files, notes: notes.to_vec() }
}
