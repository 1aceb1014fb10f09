//! The `pile` command.

mod choices;
mod site_tests;

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use geocapacity::Result;
use geocapacity::io::model::read_model;
use geocapacity::io::pile::Schedule;
use geocapacity::io::soil::{Profiles, read_all_profiles};
use geocapacity::io::table::Table;
use geocapacity::note::{Note, gathered};
use geocapacity::pile::{Candidate, Design, Designer, Method};
use geocapacity::report::pile::{Calculation, Tables};
use geocapacity::report::table::{Format, Part};
use geocapacity::soil::Water;
use geocapacity::units::Dimension;
use rayon::prelude::*;

use self::choices::{DesignChoices, MethodChoices};
use self::site_tests::SiteTests;
use crate::cpt_factor::ConeFactor;
use crate::layers::measure;
use crate::output::{Output, Units};
use crate::saving::Report;

/// Piles are designed and printed in batches of about this many pairs of a pile and a profile, so
/// that a long run needs little memory. Aligned text repeats its headings for each, so it has fewer.
const PAIRS_IN_A_BATCH: usize = 125;
const PAIRS_IN_AN_ALIGNED_BATCH: usize = 1_000;
const BATCHES_AT_ONCE: usize = 16;

/// Designs are kept for the report until they hold this many pairs, and this many piles.
const REPORTED_PAIRS: usize = 1_000;
const REPORTED_PILES: usize = 25;

/// Axial capacity of driven piles, and the length that a design load needs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    geocapacity pile examples/data/piles.csv --layers examples/data/layers.csv\n  \
    geocapacity pile examples/data/sections.csv --layers examples/data/site.ags --report piles.html")]
pub struct Args {
    /// The Piles table (CSV or xlsx)
    piles: PathBuf,
    /// Layers or soundings: a table, AGS4, GEF or BRO XML, or a folder of them; may be repeated
    #[arg(long, value_name = "FILE", required = true)]
    layers: Vec<PathBuf>,
    /// Water table for every profile, with its unit, such as 2m; a pile's own prevails
    #[arg(long, value_name = "DEPTH", allow_hyphen_values = true, value_parser = measure(Dimension::Length))]
    water_table: Option<f64>,
    /// The methods to run and design by, in place of the default: unified and lcpc on a sounding;
    /// fhwa, usace, api and lambda on layers, with the other two if the layers have qc
    #[arg(long, value_delimiter = ',', ignore_case = true,
        value_parser = PossibleValuesParser::new(Method::ALL.iter().map(|it| it.name()).chain(["all"])))]
    methods: Vec<String>,
    #[command(flatten)]
    tests: SiteTests,
    /// A model from `fit --kind pile` for the learned row, in place of the built-in one
    #[arg(long)]
    model: Option<PathBuf>,
    /// The probability that the learned row's interval holds the capacity
    #[arg(long, default_value_t = 0.9)]
    level: f64,
    /// Print only one row for each pile: what governs, the length needed and the outcome
    #[arg(long)]
    summary: bool,
    /// Print the predicted load-settlement curves
    #[arg(long, conflicts_with = "summary")]
    settlement: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    units: Units,
    #[command(flatten)]
    report: Report,
    #[command(flatten)]
    cone_factor: ConeFactor,
    #[command(flatten)]
    design: DesignChoices,
    #[command(flatten)]
    choices: MethodChoices,
}

pub fn run(args: Args) -> Result<()> {
    let inputs = args.layers.iter().chain([&args.piles]).chain(&args.model).chain(&args.tests.file);
    args.report.check_path(inputs)?;
    let system = args.units.system;
    let model = args.model.as_ref().map(read_model).transpose()?;
    let mut designer = Designer::new(args.choices.settings()?).cross_check(model, args.level)?;
    designer = args.design.apply(designer, system)?;
    if !args.methods.is_empty() {
        let is_named = |method: &Method| {
            args.methods.iter().any(|name| ["all", method.name()].contains(&&*name.to_lowercase()))
        };
        designer = designer.methods(&Vec::from_iter(Method::ALL.iter().copied().filter(is_named)));
    }

    let mut profiles = args.cone_factor.apply(read_all_profiles(&args.layers)?)?;
    if let Some(depth) = args.water_table {
        profiles = profiles.with_water(Water::at(depth))?;
    }
    let table = Table::read(&args.piles)?;
    let (mut candidates, mut on_input) = args.read_piles(&table, &designer, &profiles)?;
    let designer = args.tests.apply(designer, &table, &mut candidates, &profiles, &mut on_input)?;
    drop(table);

    let tables = Tables::new(&designer, &candidates, system);
    let (reported, mut notes) = args.design_and_print(&designer, &tables, &candidates)?;
    notes.extend(on_input.into_iter().chain(designer.notes()));
    args.report.save(|| {
        let (piles_file, ground_file) = (&args.piles.to_string_lossy(), profiles.file());
        let piles = candidates.len();
        Ok(Calculation { designs: &reported, piles, piles_file, ground_file, notes: &notes }
            .page(&tables))
    })?;
    args.output.messages(notes, system);
    Ok(())
}

impl Args {
    fn read_piles(
        &self,
        table: &Table,
        designer: &Designer,
        profiles: &Profiles,
    ) -> Result<(Vec<Candidate>, Vec<Note>)> {
        let read = || {
            let schedule = Schedule::read(table, profiles)?;
            for (row, candidate) in schedule.candidates.iter().enumerate() {
                designer.check(candidate).map_err(|fault| table.locate_at(row, fault))?;
            }
            Ok((schedule.candidates, schedule.notes))
        };
        // A misspelt column may be what the error comes of.
        read().inspect_err(|_| {
            let notes = [Schedule::unknown_columns(table), profiles.notes_on([])].concat();
            self.output.messages(notes, self.units.system);
        })
    }

    /// Returns the designs that the report can hold, and the notes of all.
    fn design_and_print(
        &self,
        designer: &Designer,
        tables: &Tables,
        candidates: &[Candidate],
    ) -> Result<(Vec<Design>, Vec<Note>)> {
        let is_aligned = self.output.format == Format::Table;
        let size = if is_aligned { PAIRS_IN_AN_ALIGNED_BATCH } else { PAIRS_IN_A_BATCH };
        let mut pairs = 0;
        let batches = candidates.chunk_by(|candidate, _| {
            pairs += candidate.profiles().len();
            pairs < size || std::mem::take(&mut pairs) == 0
        });
        let batches: Vec<_> = batches.enumerate().collect();
        let is_reported = |index: usize| {
            let mut piles_before = batches[..index].iter().flat_map(|(_, batch)| *batch);
            index * size < REPORTED_PAIRS || piles_before.nth(REPORTED_PILES - 1).is_none()
        };
        let (mut reported, mut notes) = (Vec::new(), Vec::new());
        for at_once in batches.chunks(BATCHES_AT_ONCE) {
            let work = |&(index, batch): &(usize, &[Candidate])| {
                let designs = designer.design_each(batch)?;
                let part = Part { is_first: index == 0, is_last: index + 1 == batches.len() };
                let text = self.render(tables, &designs, part);
                let notes = gathered(designs.iter().flat_map(Design::notes));
                Ok((text, notes, if is_reported(index) { designs } else { Vec::new() }))
            };
            for (text, own, designs) in at_once.par_iter().map(work).collect::<Result<Vec<_>>>()? {
                self.output.print_text(&text)?;
                notes.extend(own);
                reported.extend(designs);
            }
        }
        Ok((reported, notes))
    }

    fn render(&self, tables: &Tables, designs: &[Design], part: Part) -> String {
        let format = self.output.format;
        if self.settlement {
            return tables.load_settlement(designs).render_part(format, part);
        }
        if format != Format::Table {
            let table =
                if self.summary { tables.summary(designs) } else { tables.capacities(designs) };
            return table.render_part(format, part);
        }
        let capacities = (!self.summary).then(|| ("Capacities", tables.brief_capacities(designs)));
        let titled = capacities
            .into_iter()
            .chain(tables.site_tests(designs))
            .chain(tables.summary_in_parts(designs));
        let shown = titled.filter(|(_, table)| table.rows().len() > 0);
        let texts: Vec<_> =
            shown.map(|(title, it)| format!("{title}\n{}", it.render(format))).collect();
        texts.join("\n") + if part.is_last { "" } else { "\n" }
    }
}
