//! Cases with what was measured on them.

use serde::{Deserialize, Serialize};

use crate::samples::require_one_each;
use crate::split::Groups;
use crate::{Error, Result};

/// What a test showed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Observation {
    /// The value was measured.
    Exact(f64),
    /// The test stopped at this value without failure, so the true one is higher.
    AtLeast(f64),
}

impl Observation {
    /// The measured value, or the lower bound.
    pub fn value(self) -> f64 {
        let (Self::Exact(value) | Self::AtLeast(value)) = self;
        value
    }

    /// Whether the test did not fail.
    pub fn is_lower_bound(self) -> bool {
        matches!(self, Self::AtLeast(_))
    }

    /// The same observation on another scale; `scale` must be a rising function.
    #[must_use]
    pub fn map(self, scale: impl FnOnce(f64) -> f64) -> Self {
        match self {
            Self::Exact(value) => Self::Exact(scale(value)),
            Self::AtLeast(value) => Self::AtLeast(scale(value)),
        }
    }

    /// The logarithm of measured/predicted, as [`SiteScatter::update`](super::SiteScatter::update)
    /// takes it.
    #[must_use]
    pub fn log_ratio(self, predicted: f64) -> Self {
        self.map(|measured| (measured / predicted).ln())
    }
}

impl From<f64> for Observation {
    fn from(value: f64) -> Self {
        Self::Exact(value)
    }
}

/// Cases of type `C`, each with an [`Observation`], an id and perhaps a site.
#[derive(Debug, Clone, PartialEq)]
pub struct Dataset<C> {
    cases: Vec<C>,
    observations: Vec<Observation>,
    ids: Vec<String>,
    sites: Option<Vec<String>>,
    target: String,
    /// The file that the records came from, and the row of each.
    source: Option<(String, Vec<usize>)>,
}

impl<C> Dataset<C> {
    /// One observation for each case; a plain number is an exact one. The ids count from 1.
    ///
    /// # Errors
    /// If the counts differ, or a value is not finite.
    pub fn new(
        cases: Vec<C>,
        observations: impl IntoIterator<Item = impl Into<Observation>>,
    ) -> Result<Self> {
        let observations: Vec<Observation> = observations.into_iter().map(Into::into).collect();
        require_one_each("target", observations.len(), cases.len())?;
        if let Some(record) = observations.iter().position(|it| !it.value().is_finite()) {
            return Err(Error::invalid("target", "is not a usable number").at_item(record));
        }
        let ids = (1..=cases.len()).map(|number| number.to_string()).collect();
        Ok(Self { cases, observations, ids, sites: None, target: "target".into(), source: None })
    }

    /// Names each record's site. No split parts the records of a site.
    ///
    /// # Errors
    /// Unless there is one name for each case.
    pub fn with_sites(self, sites: impl IntoIterator<Item = impl ToString>) -> Result<Self> {
        Ok(Self { sites: Some(self.one_each("site", sites)?), ..self })
    }

    /// Names each record.
    ///
    /// # Errors
    /// Unless there is one name for each case.
    pub fn with_ids(self, ids: impl IntoIterator<Item = impl ToString>) -> Result<Self> {
        Ok(Self { ids: self.one_each("id", ids)?, ..self })
    }

    /// Names what was measured, such as `capacity [kN]`.
    #[must_use]
    pub fn with_target(self, target: impl Into<String>) -> Self {
        Self { target: target.into(), ..self }
    }

    /// Says where the records stand, so that a note can point to one.
    ///
    /// # Errors
    /// Unless there is one row number for each case.
    pub fn with_source(self, file: impl Into<String>, rows: Vec<usize>) -> Result<Self> {
        require_one_each("rows", rows.len(), self.len())?;
        Ok(Self { source: Some((file.into(), rows)), ..self })
    }

    fn one_each(
        &self,
        field: &str,
        names: impl IntoIterator<Item = impl ToString>,
    ) -> Result<Vec<String>> {
        let names: Vec<String> = names.into_iter().map(|name| name.to_string()).collect();
        require_one_each(field, names.len(), self.len()).map(|()| names)
    }

    /// The number of records.
    pub fn len(&self) -> usize {
        self.cases.len()
    }

    /// Whether there is no record.
    pub fn is_empty(&self) -> bool {
        self.cases.is_empty()
    }

    /// The cases.
    pub fn cases(&self) -> &[C] {
        &self.cases
    }

    /// What was measured on each case.
    pub fn observations(&self) -> &[Observation] {
        &self.observations
    }

    /// The name of each record.
    pub fn ids(&self) -> &[String] {
        &self.ids
    }

    /// The site of each record, if they were named.
    pub fn sites(&self) -> Option<&[String]> {
        self.sites.as_deref()
    }

    /// The name of what was measured.
    pub fn target(&self) -> &str {
        &self.target
    }

    /// The file that the records came from, if they did.
    pub fn file(&self) -> Option<&str> {
        self.source.as_ref().map(|(file, _)| file.as_str())
    }

    /// How a note names a record: by its file and row where those are known, and by its id.
    pub fn describe(&self, record: usize) -> String {
        let id = &self.ids[record];
        match &self.source {
            Some((file, rows)) if *id == format!("row {}", rows[record]) => format!("{file}, {id}"),
            Some((file, rows)) => format!("{file}, row {} ({id})", rows[record]),
            None => format!("record {id}"),
        }
    }

    /// Places an error about these records in their file: the index of an [`Error::Item`] is taken
    /// as a record, and a refusal as one of them all.
    pub fn locate(&self, error: Error) -> Error {
        match (error, &self.source) {
            (Error::Item { index, cause }, Some((file, rows))) => {
                Error::in_file(file, rows.get(index).copied(), cause)
            }
            (error @ (Error::Declined(_) | Error::TooLarge { .. }), Some((file, _))) => {
                Error::in_file(file, None, error)
            }
            (error, _) => error,
        }
    }

    /// The records by site, where there are at least two sites.
    pub fn site_groups(&self) -> Option<Groups> {
        self.sites.as_ref().map(Groups::by_site).filter(|groups| groups.count() > 1)
    }
}

impl<C: Clone> Dataset<C> {
    /// The records that inform `site`. Without a site, or where the records name none, that is all.
    #[must_use]
    pub fn at_site(&self, site: Option<&str>) -> Self {
        let informs = |&record: &usize| match (site, &self.sites) {
            (Some(site), Some(sites)) => sites[record] == site,
            _ => true,
        };
        self.select(&(0..self.len()).filter(informs).collect::<Vec<_>>())
    }

    pub(crate) fn select(&self, records: &[usize]) -> Self {
        Self {
            cases: pick(&self.cases, records),
            observations: pick(&self.observations, records),
            ids: pick(&self.ids, records),
            sites: self.sites.as_ref().map(|sites| pick(sites, records)),
            target: self.target.clone(),
            source: self.source.as_ref().map(|(file, rows)| (file.clone(), pick(rows, records))),
        }
    }
}

pub(crate) fn pick<T: Clone>(items: &[T], positions: &[usize]) -> Vec<T> {
    positions.iter().map(|&position| items[position].clone()).collect()
}
