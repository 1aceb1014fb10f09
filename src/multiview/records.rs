//! Cases with their measured values, and the plainest view.

use ndarray::Array2;

use crate::model::{Case, Dataset, Observation};
use crate::samples::require_one_each;
use crate::split::Groups;
use crate::{Error, Result, SavedView, View};

const KIND: &str = "columns";

/// Borrowed cases to fit a [`MultiView`](super::MultiView) on: slices of your own, or a whole
/// [`Dataset`], which also brings ids and lower bounds.
#[derive(Debug)]
pub struct Records<'a, C> {
    pub(super) cases: &'a [C],
    given: Targets<'a, C>,
}

#[derive(Debug)]
enum Targets<'a, C> {
    Slices { targets: &'a [f64], sites: Option<&'a [usize]> },
    Dataset(&'a Dataset<C>),
}

impl<C> Clone for Records<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Records<'_, C> {}

impl<C> Clone for Targets<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Targets<'_, C> {}

impl<'a, C> From<&'a Dataset<C>> for Records<'a, C> {
    fn from(dataset: &'a Dataset<C>) -> Self {
        Self { cases: dataset.cases(), given: Targets::Dataset(dataset) }
    }
}

impl<'a, C> Records<'a, C> {
    /// Cases with a measured value for each.
    ///
    /// # Errors
    /// If there is no case, or the counts differ.
    pub fn new(cases: &'a [C], targets: &'a [f64]) -> Result<Self> {
        if cases.is_empty() {
            return Err(Error::invalid("cases", "need at least one"));
        }
        require_one_each("target", targets.len(), cases.len())?;
        Ok(Self { cases, given: Targets::Slices { targets, sites: None } })
    }

    /// Labels each case with its site.
    ///
    /// # Errors
    /// Unless there is one label for each case. A dataset has its own sites.
    pub fn with_sites(self, sites: &'a [usize]) -> Result<Self> {
        require_one_each("site", sites.len(), self.cases.len())?;
        let Targets::Slices { targets, .. } = self.given else {
            return Err(Error::invalid("site", "give it to the dataset"));
        };
        Ok(Self { given: Targets::Slices { targets, sites: Some(sites) }, ..self })
    }

    pub(super) fn observations(&self) -> Vec<Observation> {
        match self.given {
            Targets::Slices { targets, .. } => targets.iter().map(|&it| it.into()).collect(),
            Targets::Dataset(dataset) => dataset.observations().to_vec(),
        }
    }

    pub(super) fn sites(&self) -> Option<Groups> {
        match self.given {
            Targets::Slices { sites, .. } => sites.map(Groups::by_site),
            Targets::Dataset(dataset) => dataset.site_groups(),
        }
    }

    /// The target's name, and the records' ids if they have any.
    pub(super) fn names(&self) -> (&'a str, &'a [String]) {
        match self.given {
            Targets::Slices { .. } => ("target", &[]),
            Targets::Dataset(dataset) => (dataset.target(), dataset.ids()),
        }
    }
}

/// The view of cases that are rows of numbers already.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Columns(Vec<String>);

impl Columns {
    /// A name for each number of a case.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(names.into_iter().map(Into::into).collect())
    }
}

impl<C: AsRef<[f64]>> View<C> for Columns {
    fn feature_names(&self) -> Vec<String> {
        self.0.clone()
    }

    fn encode(&self, cases: &[C]) -> Result<Array2<f64>> {
        let expected = self.0.len();
        for (index, found) in cases.iter().map(|case| case.as_ref().len()).enumerate() {
            if found != expected {
                return Err(Error::Width { expected, found }.at_item(index));
            }
        }
        Ok(Array2::from_shape_fn((cases.len(), expected), |(row, at)| cases[row].as_ref()[at]))
    }

    fn saved(&self) -> Option<SavedView> {
        SavedView::new(KIND, &self.0)
    }
}

impl Case for Vec<f64> {
    fn view(saved: &SavedView) -> Result<Box<dyn View<Self>>> {
        Ok(Box::new(Columns(saved.read(KIND)?)))
    }
}

impl<const WIDTH: usize> Case for [f64; WIDTH] {
    fn view(saved: &SavedView) -> Result<Box<dyn View<Self>>> {
        Ok(Box::new(Columns(saved.read(KIND)?)))
    }
}
