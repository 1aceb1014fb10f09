//! Training records, read from a table.

use std::path::PathBuf;

use ndarray::{Array1, Array2};

use super::cases::{Cases, Encoding, Kind};
use super::frame::{Cells, Input, plain, usable};
use super::schema::Schema;
use super::{Messages, Model};
use crate::error::require_at_most;
use crate::io::table::{Column, Table};
use crate::multiview::{Ensemble, Recipe};
use crate::split::Groups;
use crate::{Regressor, Result, Samples};

const MOST_CATEGORIES: usize = 100;
/// Rows times columns, once categories are spread out.
const MOST_VALUES: usize = 20_000_000;

/// How to read a table of training records.
#[derive(Debug, Clone, Default)]
pub struct Reading {
    kind: Kind,
    layers: Option<PathBuf>,
    features: Option<String>,
}

impl Reading {
    /// A plain table, in which every column but `id`, `site` and the target is a feature.
    pub fn new() -> Self {
        Self::default()
    }

    /// What the rows are.
    pub fn kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// The file of soil profiles that the rows name.
    pub fn layers(self, layers: Option<PathBuf>) -> Self {
        Self { layers, ..self }
    }

    /// The view of piles with profiles (1 to 13) or of spudcans (by name), if not the default.
    pub fn features(self, features: Option<String>) -> Self {
        Self { features, ..self }
    }
}

/// Records with a measured target, ready to fit, tune or evaluate on.
#[derive(Debug)]
pub struct Dataset {
    pub(super) file: String,
    pub(super) target: String,
    pub(super) encoding: Encoding,
    pub(super) cases: Cases,
    pub(super) inputs: Vec<Input>,
    /// The table's rows that have a target. The fields below have one entry for each.
    pub(super) rows: Vec<usize>,
    pub(super) ids: Vec<String>,
    /// In the target's own unit.
    pub(super) measured: Array1<f64>,
    /// The target's unit for one of the unit that the model works in.
    pub(super) scales: Array1<f64>,
    /// Present where there are at least two sites.
    pub(super) sites: Option<Groups>,
    pub(super) messages: Messages,
}

/// Some of the records as numbers.
pub(super) struct Matrix {
    pub(super) x: Array2<f64>,
    y: Array1<f64>,
    sites: Option<Vec<usize>>,
}

impl Matrix {
    pub(super) fn without_sites(self) -> Self {
        Self { sites: None, ..self }
    }

    pub(super) fn samples(&self) -> Result<Samples<'_>> {
        let samples = Samples::new(self.x.view(), self.y.view())?;
        self.sites.as_ref().map_or(Ok(samples), |sites| samples.with_sites(sites))
    }
}

impl Dataset {
    /// Rows with an empty target are left out. An empty number takes the median of the training
    /// rows, and an empty word is a category of its own. [`messages`](Self::messages) reports each.
    pub fn read(table: &Table, target: &str, reading: &Reading) -> Result<Self> {
        let mut messages = Messages {
            notes: table.notes().iter().map(ToString::to_string).collect::<Vec<_>>(),
            warnings: Vec::new(),
        };
        let column = table.required_column(target)?;
        let values = usable(column, column.numbers()?)?;
        let (rows, measured): (Vec<usize>, Vec<f64>) =
            values.iter().enumerate().filter_map(|(row, value)| Some((row, (*value)?))).unzip();
        if rows.len() < 2 {
            return Err(column.header_error("learning needs at least two rows with a value"));
        }
        if let Some(first) = values.iter().position(Option::is_none) {
            let cause = format!("is empty; rows left out for that: {}", values.len() - rows.len());
            messages.warnings.push(column.error(first, cause).to_string());
        }
        if let Some(first) = measured.iter().position(|&value| value <= 0.0) {
            if reading.kind != Kind::Table {
                return Err(column.error(rows[first], "must be above zero"));
            }
            let cause = "is not above zero, so logarithms and ratios cannot be used";
            messages.warnings.push(column.error(rows[first], cause).to_string());
        }

        let (layers, header) = (reading.layers.as_deref(), column.header());
        let mut encoding =
            Encoding::choose(reading.kind, table, layers, reading.features.as_deref())?;
        let mut cases = encoding.read_cases(table, layers, header.name(), &mut messages)?;
        cases.settle(&mut encoding, reading.features.is_some(), &mut messages);
        let inputs = match &cases {
            Cases::Plain => plain_inputs(table, column, &rows, &mut messages)?,
            cases => cases.inputs().map_err(|error| table.locate(error))?,
        };
        let scales = cases
            .target_scales(header, table.rows())
            .map_err(|error| column.header_error(error.to_string()))?;
        let ids = ids(table)?;
        let dataset = Self {
            file: table.file().into(),
            target: header.text().into(),
            ids: rows.iter().map(|&row| ids[row].clone()).collect(),
            measured: measured.into(),
            scales: rows.iter().map(|&row| scales[row]).collect(),
            sites: sites(table, &rows, &mut messages)?,
            encoding,
            cases,
            inputs,
            rows,
            messages,
        };
        let size = dataset.schema(&dataset.all(), true).width() * dataset.rows.len();
        require_at_most("values (rows times features)", size, MOST_VALUES)
            .map_err(|error| table.locate(error))?;
        Ok(dataset)
    }

    /// What was left out, filled or assumed in reading.
    pub fn messages(&self) -> &Messages {
        &self.messages
    }

    /// Calls `action` with the records as numbers, as a lone learner sees them: for tuning.
    pub fn with_samples<T>(&self, action: impl FnOnce(Samples<'_>) -> Result<T>) -> Result<T> {
        let all = self.all();
        action(self.matrix(&self.schema(&all, false), &all)?.samples()?)
    }

    /// Fits on all records. For piles and spudcans, [`Recipe::Auto`] starts from the classical
    /// methods.
    pub fn fit(&self, recipe: &Recipe) -> Result<Model> {
        let (schema, ensemble) = self.fit_on(recipe, &self.all(), true)?;
        Ok(Model::new(self, schema, ensemble))
    }

    pub(super) fn all(&self) -> Vec<usize> {
        (0..self.rows.len()).collect()
    }

    /// Nothing outside `records` reaches the schema or the model.
    pub(super) fn fit_on(
        &self,
        recipe: &Recipe,
        records: &[usize],
        by_site: bool,
    ) -> Result<(Schema, Ensemble)> {
        let physical = match (recipe, self.cases.physics()) {
            (Recipe::Auto(auto), Some(physics)) => {
                Some(Recipe::Auto(auto.with_physics_of(physics)))
            }
            _ => None,
        };
        let schema = self.schema(records, physical.is_some());
        let matrix = self.matrix(&schema, records)?;
        let matrix = if by_site { matrix } else { matrix.without_sites() };
        Ok((schema, physical.as_ref().unwrap_or(recipe).fit(matrix.samples()?)?))
    }

    pub(super) fn schema(&self, records: &[usize], with_physics: bool) -> Schema {
        let inputs = self.inputs.iter().filter(|input| with_physics || !input.is_physics);
        Schema::learn(inputs, &self.table_rows(records))
    }

    pub(super) fn matrix(&self, schema: &Schema, records: &[usize]) -> Result<Matrix> {
        let labels =
            |sites: &Groups| records.iter().map(|&record| sites.labels()[record]).collect();
        Ok(Matrix {
            x: schema.encode(&self.inputs, &self.table_rows(records))?.0,
            y: records.iter().map(|&record| self.measured[record] / self.scales[record]).collect(),
            sites: self.sites.as_ref().map(labels),
        })
    }

    fn table_rows(&self, records: &[usize]) -> Vec<usize> {
        records.iter().map(|&record| self.rows[record]).collect()
    }
}

/// Each row's id, or its number where it has none.
pub(super) fn ids(table: &Table) -> Result<Vec<String>> {
    let ids = table.text("id")?;
    let id =
        |row| ids.get(row).map_or_else(|| format!("row {}", table.row_number(row)), String::from);
    Ok((0..table.rows()).map(id).collect())
}

fn sites(table: &Table, rows: &[usize], messages: &mut Messages) -> Result<Option<Groups>> {
    let column = table.text("site")?;
    let groups = Groups::by_site(rows.iter().map(|&row| column.get(row).map(plain)));
    if groups.count() < 2 {
        let lack = if column.is_present() { "only one site" } else { "no \"site\" column" };
        messages.warnings.push(format!(
            "{} has {lack}, so rows are split at random: errors and bounds may be too small for a new site",
            table.file()
        ));
        return Ok(None);
    }
    if let Some(&row) = rows.iter().find(|&&row| column.get(row).is_none()) {
        let cause = "is empty; all rows without a site count as one site";
        messages.warnings.push(table.error(Some(row), Some("site"), cause).to_string());
    }
    Ok(Some(groups))
}

fn plain_inputs(
    table: &Table,
    target: Column<'_>,
    rows: &[usize],
    messages: &mut Messages,
) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for column in table.columns().filter(|column| column.index() != target.index()) {
        let header = column.header();
        if header.is_named("id") || header.is_named("site") {
            continue;
        }
        let input = Input::of_column(column, table.rows())?;
        let is_empty = |&&row: &&usize| match &input.cells {
            Cells::Numbers(numbers) => numbers[row].is_none(),
            Cells::Words(words) => words[row].is_empty(),
        };
        let empty: Vec<usize> = rows.iter().filter(is_empty).copied().collect();
        let is_label = |words: &[String]| {
            let distinct = Groups::by_site(rows.iter().map(|&row| &words[row])).count();
            distinct > MOST_CATEGORIES || (distinct == rows.len() && distinct > 5)
        };
        let (rule, reason) = match &input.cells {
            _ if empty.len() == rows.len() => ("", Some("it is empty")),
            _ if header.is_named(target.header().name()) => ("", Some("it repeats the target")),
            Cells::Words(words) if is_label(words) => {
                ("", Some("its words are too many to be categories"))
            }
            Cells::Words(_) => ("form a category of their own", None),
            Cells::Numbers(_) => ("take the median of the training rows", None),
        };
        if let Some(reason) = reason {
            messages
                .warnings
                .push(column.header_error(format!("is no feature, as {reason}")).to_string());
            continue;
        }
        if let Some(&first) = empty.first() {
            let cause = format!("is empty; such cells ({} of {}) {rule}", empty.len(), rows.len());
            messages.warnings.push(column.error(first, cause).to_string());
        }
        inputs.push(input);
    }
    if inputs.is_empty() {
        return Err(table.error(None, None, "has no column to learn from"));
    }
    Ok(inputs)
}
