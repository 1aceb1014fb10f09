//! The `layers` command.

use std::path::PathBuf;

use geocapacity::Result;
use geocapacity::io::soil::read_all_profiles;
use geocapacity::report::ground::{layers_table, page, water_notes};
use geocapacity::soil::Water;
use geocapacity::units::{Dimension, Unit};

use crate::cpt_factor::ConeFactor;
use crate::output::{Output, Units};
use crate::saving::Report;

/// Print soil layers with their gaps filled and each value's origin
///
/// The CSV can be edited and given to --layers: a derived value that you leave alone is derived
/// again, and one that you change is kept.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    geocapacity layers examples/data/site.ags --water-table 2m --format csv > layers.csv")]
pub(crate) struct Args {
    /// Layers tables (CSV or xlsx), AGS4 files, soundings, or folders of them
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Water table for every profile, with its unit; negative is above the ground
    #[arg(long, value_name = "DEPTH", allow_hyphen_values = true, value_parser = measure(Dimension::Length))]
    water_table: Option<f64>,
    #[command(flatten)]
    cone_factor: ConeFactor,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    units: Units,
}

pub(crate) fn run(args: Args) -> Result<()> {
    args.report.check_path(&args.files)?;
    let mut profiles = args.cone_factor.apply(read_all_profiles(&args.files)?)?;
    if let Some(depth) = args.water_table {
        profiles = profiles.with_water(Water::at(depth))?;
    }
    let system = args.units.system;
    args.report.save(|| Ok(page(&profiles, system)))?;
    args.output.messages([profiles.all_notes(), water_notes(&profiles)].concat(), system);
    args.output.print(&layers_table(&profiles, system))
}

/// Parses an option such as `355.6mm` into the API's unit. The unit is never assumed.
pub(crate) fn measure(dimension: Dimension) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim_end_matches(char::is_alphabetic);
        let unit = Unit::parse(&text[number.len()..]).filter(|unit| unit.dimension() == dimension);
        let value = unit.zip(number.trim().parse().ok()).map(|(unit, number)| unit.to_api(number));
        value
            .ok_or_else(|| format!("give a number and its unit, such as 2{}", dimension.api_unit()))
    }
}
