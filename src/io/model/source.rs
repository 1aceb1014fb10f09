//! A table of cases, and what is needed to read it.

use super::columns::feature_of;
use crate::io::pile::LoadTests;
use crate::io::soil::Profiles;
use crate::io::table::{Header, Table};
use crate::model::Model;
use crate::{Feature, Result};

/// The greatest load of a test, which is its lower bound if it did not fail.
pub(super) const MAX_LOAD: &str = "max load";

/// A table of cases, with the profiles that its rows name and the name of its target.
#[derive(Debug, Clone)]
pub struct Source<'a> {
    pub(super) table: &'a Table,
    pub(super) profiles: Option<&'a Profiles>,
    pub(super) target: &'a str,
    /// Those of the model that the cases are for.
    pub(super) features: Option<Vec<Feature>>,
}

impl<'a> Source<'a> {
    /// Records to learn `target` from.
    pub fn new(table: &'a Table, profiles: Option<&'a Profiles>, target: &'a str) -> Self {
        Self { table, profiles, target, features: None }
    }

    /// Cases or site tests for `model`, whose columns may be in any order and unit.
    pub fn for_model<C>(
        table: &'a Table,
        profiles: Option<&'a Profiles>,
        model: &'a Model<C>,
    ) -> Self {
        Self { table, profiles, target: model.target(), features: Some(model.features()) }
    }

    /// The target's name and unit, as the table gives them.
    ///
    /// # Errors
    /// If the table has no such column.
    pub fn target(&self) -> Result<Feature> {
        Ok(feature_of(self.table.required_column(self.target)?.header()))
    }

    /// Each row's id, or its number where it has none.
    ///
    /// # Errors
    /// If two columns are called `id`.
    pub fn ids(&self) -> Result<Vec<String>> {
        let (table, ids) = (self.table, self.table.text("id")?);
        let id = |row| {
            ids.get(row).map_or_else(|| format!("row {}", table.row_number(row)), String::from)
        };
        Ok((0..table.rows()).map(id).collect())
    }

    /// The columns that are no part of a case. Those that a load test gave would leak its result.
    pub(super) fn other_columns(&self) -> Vec<String> {
        let target = Header::parse(self.target);
        let own = ["id", "site", MAX_LOAD, target.name()];
        own.into_iter().chain(LoadTests::RESULTS).map(String::from).collect()
    }
}
