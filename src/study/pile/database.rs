//! The load tests that the study runs on.

use ndarray::{Array1, Array2};

use crate::error::require_positive;
use crate::io::pile::read_cases;
use crate::io::soil::Profiles;
use crate::io::table::Table;
use crate::pile::{FeatureSet, Method, PileCase, Settings};
use crate::split::Groups;
use crate::study::SIMULATED;
use crate::units::Dimension;
use crate::{Result, View};

/// The smallest training size, under a quarter of the piles, must leave rows to validate on.
pub(super) const FEWEST_PILES: usize = 60;

/// The paper's feature sets, without this crate's thirteenth.
const SETS: usize = 12;
const PAPERS_METHODS: [Method; 4] = [Method::Fhwa, Method::Usace, Method::Api, Method::Lambda];

/// Piles in their profiles, each with a site and a measured capacity.
#[derive(Debug, Clone)]
pub struct Database {
    pub(super) ids: Vec<String>,
    pub(super) cases: Vec<PileCase>,
    /// In kN.
    pub(super) capacities: Array1<f64>,
    pub(super) sites: Vec<usize>,
    pub(super) features: Vec<(FeatureSet, Array2<f64>)>,
    /// Each pile's capacity in kN, where the method gives one.
    pub(super) classical: Vec<(Method, Vec<Option<f64>>)>,
    pub(super) simulated: bool,
    notes: Vec<String>,
}

impl Database {
    /// Reads a Piles table of at least 60 rows, each with its `capacity`. Without a `site`, a pile's
    /// profile is its site. If any id starts with "simulated", all output is labelled so.
    ///
    /// # Errors
    /// If there are too few piles, or one is faulty or lacks a value that the features need.
    pub fn read(piles: &Table, profiles: &Profiles) -> Result<Self> {
        let read = read_cases(piles, profiles, &[])?;
        let column = piles.required_quantity("capacity", Dimension::Force)?;
        let capacity = |row| {
            let value = column.require(row)?;
            require_positive("capacity", value).map_err(|fault| piles.locate_at(row, fault))?;
            Ok(value)
        };
        let capacities: Array1<f64> = (0..piles.rows()).map(capacity).collect::<Result<_>>()?;
        if piles.rows() < FEWEST_PILES {
            let cause = format!("the study needs {FEWEST_PILES} piles, not {}", piles.rows());
            return Err(piles.error(None, None, cause));
        }
        let (site, profile) = (piles.text("site")?, piles.text("profile")?);
        let place = |row| site.get(row).ok_or_else(|| profile.get(row));
        let encode = |&set: &FeatureSet| {
            Ok((set, set.encode(&read.cases).map_err(|fault| piles.locate(fault))?))
        };
        let by_method = |method: Method| {
            let total = |case| Some(method.capacity(case, &Settings::new()).ok()?.total());
            (method, read.cases.iter().map(total).collect())
        };
        Ok(Self {
            classical: PAPERS_METHODS.map(by_method).into(),
            features: FeatureSet::ALL[..SETS].iter().map(encode).collect::<Result<_>>()?,
            capacities,
            sites: Groups::by_site((0..piles.rows()).map(place)).labels().to_vec(),
            simulated: read.ids.iter().any(|id| id.starts_with(SIMULATED)),
            notes: profiles
                .all_notes()
                .iter()
                .chain(&read.notes)
                .map(ToString::to_string)
                .collect(),
            ids: read.ids,
            cases: read.cases,
        })
    }

    /// What was skipped or assumed in reading, for the user to see.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
