//! The `load-test` command.

use std::path::PathBuf;

use geocapacity::io::pile::{LoadTests, TestedPile};
use geocapacity::io::table::Table;
use geocapacity::report::load_test::{page, results, training_table};
use geocapacity::report::table::Format;
use geocapacity::units::Dimension;
use geocapacity::{Error, Result};

use crate::layers::measure;
use crate::output::{Output, Units};
use crate::saving::Report;

/// Davisson capacity and other criteria from the readings of static load tests
///
/// The CSV can be given to fit or to --tests as it is: it keeps each column that holds one value
/// for a test, such as site, profile, type and toe depth.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    geocapacity load-test examples/data/load-test.csv --report load-test.html")]
pub(crate) struct Args {
    /// Load and settlement in time order, unloading included (CSV or xlsx)
    curves: PathBuf,
    /// Width of the pile with its unit, such as 400mm, in place of the column
    #[arg(long, value_parser = measure(Dimension::Length))]
    width: Option<f64>,
    /// Full length of the pile with its unit, such as 60ft, in place of the column
    #[arg(long, value_parser = measure(Dimension::Length))]
    length: Option<f64>,
    /// Area times modulus with its unit, such as 4800MN, in place of the column
    #[arg(long, value_name = "AE", value_parser = measure(Dimension::Force))]
    axial_stiffness: Option<f64>,
    /// Use the offset 3.81 mm + width/120 even for piles wider than 610 mm
    #[arg(long)]
    standard_offset: bool,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    units: Units,
}

pub(crate) fn run(args: Args) -> Result<()> {
    args.report.check_path([&args.curves])?;
    let mut pile = TestedPile::default();
    (pile.width, pile.length, pile.axial_stiffness) =
        (args.width, args.length, args.axial_stiffness);
    pile.standard_offset = args.standard_offset;
    let tests =
        LoadTests::read(&Table::read(&args.curves)?, pile).map_err(|fault| match fault {
            Error::Invalid { field, cause } => {
                let cause =
                    format!("{cause}; add the column, or give --{}", field.replace(' ', "-"));
                Error::Invalid { field, cause }
            }
            fault => fault,
        })?;
    let system = args.units.system;
    args.report.save(|| Ok(page(&tests, system)))?;
    args.output.messages(tests.notes().to_vec(), system);
    let table = if args.output.format == Format::Table { results } else { training_table };
    args.output.print(&table(&tests).in_system(system))
}
