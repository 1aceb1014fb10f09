//! Flat tables, with one test and its soil in each row.

use crate::io::table::{Quantity, Table};
use crate::spudcan::{SandOverClay, SpudcanCase, ThreeLayerClay};
use crate::units::Dimension;
use crate::{Error, Result};

/// Each field of the records: its name, then the other names that its column may have.
const FIELDS: [(&[&str], Dimension); 14] = [
    (&["diameter", "d"], Dimension::Length),
    (&["hs", "sand thickness"], Dimension::Length),
    (&["su", "sum", "su0", "clay su"], Dimension::Pressure),
    (&["k", "su gradient"], Dimension::Gradient),
    (
        &["gamma s", "γs", "gamma sand", "sand unit weight", "sand buoyant unit weight"],
        Dimension::UnitWeight,
    ),
    (
        &["gamma c", "γc", "gamma clay", "clay unit weight", "clay buoyant unit weight"],
        Dimension::UnitWeight,
    ),
    (&["relative density", "dr"], Dimension::Ratio),
    (&["su1"], Dimension::Pressure),
    (&["su2"], Dimension::Pressure),
    (&["su3"], Dimension::Pressure),
    (&["t1", "thickness 1"], Dimension::Length),
    (&["t2", "thickness 2"], Dimension::Length),
    (&["t3", "thickness 3"], Dimension::Length),
    (&["buoyant unit weight"], Dimension::UnitWeight),
];

/// No seabed soil weighs more than this under water, and none less with the water, kN/m³.
const HEAVIEST_BUOYANT: f64 = 13.5;

pub(super) fn columns() -> Vec<&'static str> {
    FIELDS.iter().flat_map(|(names, _)| names.iter().copied()).collect()
}

pub(super) struct Flat<'a> {
    table: &'a Table,
    /// For each of [`FIELDS`], the name that the table uses and the column.
    columns: Vec<(&'static str, Quantity<'a>)>,
    rows_without_gradient: usize,
    rows_without_weights: usize,
}

impl<'a> Flat<'a> {
    pub(super) fn of(table: &'a Table) -> Result<Self> {
        let find = |&(names, dimension): &(&[&'static str], Dimension)| {
            let has = |name: &&str| !matches!(table.column(name), Ok(None));
            let mut present = names.iter().copied().filter(has);
            let name = present.next().unwrap_or(names[0]);
            match present.next() {
                Some(other) => Err(table.error(None, Some(other), format!("repeats \"{name}\""))),
                None => Ok((name, table.quantity(name, dimension)?)),
            }
        };
        let columns = FIELDS.iter().map(find).collect::<Result<_>>()?;
        let flat = Self { table, columns, rows_without_gradient: 0, rows_without_weights: 0 };
        if flat.field("hs").is_present() || flat.field("su1").is_present() {
            return Ok(flat);
        }
        let cause = "has no soil: give the profiles that its rows name with --layers, or the \
                     columns hs and su (sand over clay) or su1 to su3 and t1 to t3 (three clays)";
        Err(table.error(None, None, cause))
    }

    /// A fault names the column as the table does.
    pub(super) fn case(&mut self, row: usize) -> Result<SpudcanCase> {
        let is_sand = self.field("hs").get(row)?.is_some() || !self.field("su1").is_present();
        let case = if is_sand { self.sand_over_clay(row) } else { self.three_layers(row) };
        case.map_err(|error| match error {
            Error::Invalid { field, cause } => {
                Error::invalid(self.find(&field).map_or(field.as_str(), |(name, _)| name), cause)
            }
            error => error,
        })
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        let assumed = [
            (self.rows_without_gradient, "k is taken as zero"),
            (self.rows_without_weights, "unit weights are estimated"),
        ];
        assumed.into_iter().filter(|&(rows, _)| rows > 0).map(|(rows, what)| {
            format!(
                "{}: {what} where not given, in {rows} of {} rows",
                self.table.file(),
                self.table.rows()
            )
        })
    }

    fn sand_over_clay(&mut self, row: usize) -> Result<SpudcanCase> {
        let required = |name| self.field(name).require(row);
        let mut record = SandOverClay::new(required("diameter")?, required("hs")?, required("su")?);
        if let Some(density) = self.field("relative density").get(row)? {
            record = record.with_relative_density(density);
        }
        match (self.weight("gamma s", row)?, self.weight("gamma c", row)?) {
            (None, None) => self.rows_without_weights += 1,
            _ => record = record.with_unit_weights(required("gamma s")?, required("gamma c")?),
        }
        match self.field("k").get(row)? {
            Some(gradient) => record = record.with_su_gradient(gradient),
            None => self.rows_without_gradient += 1,
        }
        record.try_into()
    }

    fn three_layers(&mut self, row: usize) -> Result<SpudcanCase> {
        let three = |names: [&str; 3]| -> Result<[f64; 3]> {
            let [top, middle, bottom] = names.map(|name| self.field(name).require(row));
            Ok([top?, middle?, bottom?])
        };
        let mut record =
            ThreeLayerClay::new(three(["su1", "su2", "su3"])?, three(["t1", "t2", "t3"])?);
        if let Some(diameter) = self.field("diameter").get(row)? {
            record = record.with_diameter(diameter);
        }
        match self.weight("buoyant unit weight", row)? {
            Some(weight) => record = record.with_unit_weight(weight),
            None => self.rows_without_weights += 1,
        }
        record.try_into()
    }

    /// A total unit weight in a column of buoyant ones would raise the peak.
    fn weight(&self, field: &str, row: usize) -> Result<Option<f64>> {
        match self.field(field).get(row)? {
            Some(weight) if weight > HEAVIEST_BUOYANT => {
                let cause =
                    format!("{weight:.1} kN/m3 looks like a total weight; give the buoyant one");
                Err(Error::invalid(field, cause))
            }
            weight => Ok(weight),
        }
    }

    fn find(&self, field: &str) -> Option<(&'static str, Quantity<'a>)> {
        FIELDS.iter().position(|(names, _)| names[0] == field).map(|at| self.columns[at])
    }

    fn field(&self, field: &str) -> Quantity<'a> {
        self.find(field).expect("the code names only listed fields").1
    }
}
