//! Tests with their outcomes and sites: training tables, and a site's own tests.

use super::cases::force_scale;
use super::columns::{conversion, plain, require_usable};
use super::source::MAX_LOAD;
use super::{Source, Tabular};
use crate::io::soil::Profiles;
use crate::io::table::{Column, Header, Table};
use crate::model::{Dataset, Observation, pick};
use crate::note::{Note, NoteKind};
use crate::pile::PileCase;
use crate::split::Groups;
use crate::{Error, Result};

const NO_TARGET: NoteKind = NoteKind::caution(
    "rows-without-target",
    "column \"{column}\" is empty, and no \"max load\" is given; rows left out for that: {count}",
);
const NO_SITE: NoteKind =
    NoteKind::warning("site-empty", "the site is empty; all rows without a site count as one site");
const BY_PROFILE: NoteKind = NoteKind::caution(
    "profiles-as-sites",
    "there is no \"site\" column, so each profile counts as a site: errors and bounds may be too small \
     if several are from one",
);

impl Source<'_> {
    /// The rows that have an outcome, in the unit that models of `C` work in. A target written
    /// `>1200`, or an empty one beside a `max load`, is a test that did not fail.
    ///
    /// # Errors
    /// Names the row and column of a value that is missing or cannot be right.
    pub fn dataset<C: Tabular>(&self, notes: &mut Vec<Note>) -> Result<Dataset<C>> {
        let (table, is_training) = (self.table, self.features.is_none());
        // A site may have proof tests alone, and so no column for failures.
        let max_load = table.column(MAX_LOAD)?;
        let failures = table.column(self.target)?;
        let target = match failures.or(max_load.filter(|_| !is_training)) {
            Some(column) => column,
            None => table.required_column(self.target)?,
        };
        let trained =
            if is_training { target.header().clone() } else { Header::parse(self.target) };
        let cases: Vec<C> = self.cases(notes)?;
        let (mut rows, mut observations) = (Vec::new(), Vec::new());
        for (row, outcome) in outcomes(table.rows(), failures, max_load)?.into_iter().enumerate() {
            let Some((column, observation)) = outcome else { continue };
            let scale = cases[row].target_scale(&trained, column.header());
            let scale = scale.map_err(|cause| column.header_error(cause))?;
            rows.push(row);
            observations.push(observation.map(|value| value / scale));
        }
        let place = |row: usize| format!("{}, row {}", table.file(), table.row_number(row));
        if let Some(first) = (0..table.rows()).find(|&row| rows.get(row) != Some(&row)) {
            let note = NO_TARGET.note().with("column", target.header().text());
            notes.push(note.with("count", table.rows() - rows.len()).about(place(first)));
        }
        let dataset = Dataset::new(pick(&cases, &rows), observations)?
            .with_target(trained.text())
            .with_ids(pick(&self.ids()?, &rows))?
            .with_source(table.file(), rows.iter().map(|&row| table.row_number(row)).collect())?;

        let mut sites = names_in(table, "site")?;
        if sites.is_none() && is_training && self.profiles.is_some() {
            sites = names_in(table, "profile")?;
            notes.push(BY_PROFILE.note().about(table.file()));
        }
        let Some(sites) = sites else { return Ok(dataset) };
        notes.extend(
            rows.iter()
                .find(|&&row| sites[row].is_empty())
                .map(|&row| NO_SITE.note().about(place(row))),
        );
        dataset.with_sites(pick(&sites, &rows))
    }

    /// As [`dataset`](Self::dataset), for a site's own tests.
    ///
    /// # Errors
    /// As [`dataset`](Self::dataset), or if no row has an outcome.
    pub fn tests<C: Tabular>(&self, notes: &mut Vec<Note>) -> Result<Dataset<C>> {
        let tests = self.dataset::<C>(notes)?;
        match tests.is_empty() {
            true => {
                Err(self.table.error(None, Some(self.target), "no test has a value, or a max load"))
            }
            false => Ok(tests),
        }
    }
}

/// Each row's outcome, if it has one, and the column in whose unit that is.
fn outcomes<'a>(
    rows: usize,
    failures: Option<Column<'a>>,
    max_load: Option<Column<'a>>,
) -> Result<Vec<Option<(Column<'a>, Observation)>>> {
    let mut outcomes = vec![None; rows];
    // A failure prevails over the greatest load.
    for (column, is_bound) in
        max_load.map(|it| (it, true)).into_iter().chain(failures.map(|it| (it, false)))
    {
        let mut numbers = Vec::new();
        for (row, outcome) in outcomes.iter_mut().enumerate() {
            let found = match column.lower_bound(row)? {
                Some(bound) => Some(Observation::AtLeast(bound)),
                None if is_bound => column.number(row)?.map(Observation::AtLeast),
                None => column.number(row)?.map(Observation::Exact),
            };
            numbers.push(found.map(Observation::value));
            if let (Some(Observation::Exact(capacity)), Some((greatest, load))) = (found, *outcome)
            {
                require_reached(column, row, capacity, (greatest, load))?;
            }
            *outcome = found.map(|found| (column, found)).or(*outcome);
        }
        require_usable(column, &numbers)?;
    }
    Ok(outcomes)
}

/// Refuses a capacity that its test never reached, as a slip or an extrapolation.
fn require_reached(
    column: Column<'_>,
    row: usize,
    capacity: f64,
    (greatest, load): (Column<'_>, Observation),
) -> Result<()> {
    const ROUNDING: f64 = 1.02;
    match conversion(greatest.header(), column.header()) {
        Ok(factor) if capacity > ROUNDING * factor * load.value() => {
            let cause = "is above the test's max load, so it was not measured; correct it, or leave it \
                         empty if the pile did not fail";
            Err(column.error(row, cause))
        }
        _ => Ok(()),
    }
}

fn names_in(table: &Table, column: &str) -> Result<Option<Vec<String>>> {
    Ok(table
        .column(column)?
        .map(|names| (0..table.rows()).map(|row| plain(names.text(row))).collect()))
}

/// A site's load tests in kN, from a Piles table with `capacity` or `max load`.
///
/// # Errors
/// Names the row and column of a value that is missing or cannot be right.
pub fn read_pile_tests(
    table: &Table,
    profiles: &Profiles,
) -> Result<(Dataset<PileCase>, Vec<Note>)> {
    let (source, mut notes) = (Source::new(table, Some(profiles), "capacity"), Vec::new());
    let tests = Source { features: Some(Vec::new()), ..source }.tests::<PileCase>(&mut notes)?;
    match tests.observations().iter().position(|test| test.value() <= 0.0) {
        Some(test) => Err(Error::invalid(tests.describe(test), "its load must be above zero")),
        None => Ok((tests, notes)),
    }
}

/// The outcome of each row in kN, from `capacity` or `davisson`, and `max load`.
///
/// # Errors
/// Names a row that has no outcome above zero, or a column without a unit of force.
pub fn read_observations(table: &Table) -> Result<Vec<Observation>> {
    let failures = table.column("capacity")?.or(table.column("davisson")?);
    let in_kn = |(row, outcome): (usize, Option<(Column<'_>, Observation)>)| {
        let lacking =
            || table.error(Some(row), Some("capacity"), "needs a load above zero, or a max load");
        let (column, observation) = outcome.filter(|it| it.1.value() > 0.0).ok_or_else(lacking)?;
        let scale = force_scale(column.header()).map_err(|cause| column.header_error(cause))?;
        Ok(observation.map(|load| load / scale))
    };
    outcomes(table.rows(), failures, table.column(MAX_LOAD)?)?
        .into_iter()
        .enumerate()
        .map(in_kn)
        .collect()
}

/// The site of each row of `table`, as [`Dataset::at_site`] takes it. Where neither `table` nor the
/// `tests` name more than one site, a missing column means the same site.
///
/// # Errors
/// If one of them names several sites and the other none.
pub fn read_sites<C>(table: &Table, tests: &Dataset<C>) -> Result<Vec<Option<String>>> {
    let (sites, of_tests) =
        (names_in(table, "site")?, tests.file().unwrap_or("the table of tests"));
    let cause = match (&sites, tests.sites()) {
        (Some(sites), None) if Groups::by_site(sites).count() > 1 => {
            format!("names several sites, so {of_tests} needs a \"site\" column too")
        }
        (None, Some(_)) if tests.site_groups().is_some() => {
            format!("needs a \"site\" column, as {of_tests} names several sites")
        }
        (Some(sites), _) => return Ok(sites.iter().cloned().map(Some).collect()),
        (None, _) => return Ok(vec![None; table.rows()]),
    };
    Err(table.error(None, None, cause))
}
