//! The load tests that `pile --tests` calibrates its methods on.

use std::path::PathBuf;

use geocapacity::Result;
use geocapacity::io::model::{read_observations, read_pile_tests, read_sites};
use geocapacity::io::soil::Profiles;
use geocapacity::io::table::Table;
use geocapacity::model::Dataset;
use geocapacity::note::Note;
use geocapacity::pile::{Basis, Candidate, Designer, PileCase};

// (A doc comment would replace the command's own help.)
#[derive(clap::Args)]
pub struct SiteTests {
    /// Load tests at the site, which calibrate each method: a Piles table with `capacity` or
    /// `max load`, or the CSV of `load-test` for piles that are in the Piles table
    #[arg(long = "tests", id = "tests", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// How those tests' capacities were read from their curves
    #[arg(long, value_enum, ignore_case = true, default_value = "davisson", requires = "tests")]
    criterion: Criterion,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Criterion {
    /// Davisson's offset line
    Davisson,
    /// A settlement of a tenth of the width
    D10,
    /// Plunging failure
    Ultimate,
}

impl SiteTests {
    /// Gives `designer` the tests, if there are any, and each candidate of `piles` its site.
    pub fn apply(
        &self,
        designer: Designer,
        piles: &Table,
        candidates: &mut Vec<Candidate>,
        profiles: &Profiles,
        notes: &mut Vec<Note>,
    ) -> Result<Designer> {
        let Some(file) = &self.file else { return Ok(designer) };
        let table = Table::read(file)?;
        let (tests, sites) = if table.column("type")?.or(table.column("section")?).is_some() {
            let (tests, on_tests) = read_pile_tests(&table, profiles)?;
            notes.extend(on_tests);
            let sites = read_sites(piles, &tests)?;
            (tests, sites)
        } else {
            let column = piles.text("site")?;
            let site = |row| Some(column.get(row).unwrap_or_default().to_lowercase());
            let sites: Vec<_> = (0..piles.rows()).map(site).collect();
            (of_scheduled_piles(&table, piles, candidates, &sites)?, sites)
        };
        let at_site = |(candidate, site): (Candidate, Option<String>)| match site {
            Some(site) => candidate.at_site(site),
            None => candidate,
        };
        *candidates = candidates.drain(..).zip(sites).map(at_site).collect();
        let basis = match self.criterion {
            Criterion::Davisson => Basis::Davisson,
            Criterion::D10 => Basis::TenthOfWidth,
            Criterion::Ultimate => Basis::Ultimate,
        };
        Ok(designer.site_tests(tests, basis))
    }
}

/// Tests that do not describe their piles: each is of the pile of the same id.
fn of_scheduled_piles(
    tests: &Table,
    piles: &Table,
    candidates: &[Candidate],
    sites: &[Option<String>],
) -> Result<Dataset<PileCase>> {
    let (ids, mut rows, mut cases) = (tests.required_text("id")?, Vec::new(), Vec::new());
    for test in 0..tests.rows() {
        let id = ids.require(test)?;
        let row = candidates.iter().position(|candidate| candidate.id() == id);
        let found = row.and_then(|row| Some((row, candidates[row].only_case()?)));
        let (row, case) = found.ok_or_else(|| {
            let cause = format!(
                "without a \"type\" column, {} must have a pile \"{id}\" with its toe, in one profile",
                piles.file()
            );
            tests.error(Some(test), Some("id"), cause)
        })?;
        rows.push(row);
        cases.push(case);
    }
    let ids = rows.iter().map(|&row| candidates[row].id());
    let tests = Dataset::new(cases, read_observations(tests)?)?.with_ids(ids)?;
    tests.with_sites(rows.iter().filter_map(|&row| sites[row].as_ref()))
}
