//! The `cpt` command.

use std::path::PathBuf;

use geocapacity::io::soil::read_all_profiles;
use geocapacity::soil::Water;
use geocapacity::units::Dimension;
use geocapacity::{Error, Result, report};

use crate::cpt_factor::ConeFactor;
use crate::layers::measure;
use crate::output::{Output, Units};
use crate::saving::Report;

/// Interpret cone penetration tests: soil type and strength at every reading
///
/// The same files can be given to `layers`, which prints their strata, and to --layers.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    geocapacity cpt examples/data/sounding.gef --water-table 1.2m --report cpt.html")]
pub struct Args {
    /// Soundings in GEF, BRO XML, AGS4, CSV or xlsx, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Water table for every sounding, with its unit; 0m for a seabed
    #[arg(long, value_name = "DEPTH", allow_hyphen_values = true, value_parser = measure(Dimension::Length))]
    water_table: Option<f64>,
    #[command(flatten)]
    cone_factor: ConeFactor,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    units: Units,
    #[command(flatten)]
    report: Report,
}

pub fn run(args: Args) -> Result<()> {
    args.report.check_path(&args.files)?;
    let mut profiles = args.cone_factor.apply(read_all_profiles(&args.files)?)?;
    if let Some(depth) = args.water_table {
        profiles = profiles.with_water(Water::at(depth))?;
    }
    let soundings = || {
        let all = profiles.iter().map(|(name, profile)| (name, &**profile));
        all.filter(|(_, profile)| profile.cone().is_some())
    };
    if soundings().next().is_none() {
        args.output.messages(profiles.all_notes(), args.units.system);
        return Err(Error::invalid(profiles.file(), "holds no usable cone sounding"));
    }
    let without_water =
        soundings().filter_map(|(name, profile)| Some(profile.cone()?.water_note()?.about(name)));
    let notes: Vec<_> = without_water.chain(profiles.notes_on_soundings()).collect();
    args.report.save(|| Ok(report::cone::page(soundings(), &notes, args.units.system)))?;
    args.output.print(&report::cone::readings(soundings()).in_system(args.units.system))?;
    args.output.messages(notes, args.units.system);
    Ok(())
}
