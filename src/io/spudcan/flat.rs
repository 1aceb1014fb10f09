//! Flat tables, with one test and its soil in each row.

use crate::io::table::{Quantity, Table};
use crate::note::{Note, NoteKind};
use crate::spudcan::{SandOverClay, SpudcanCase, ThreeLayerClay};
use crate::units::Dimension::{self, Gradient, Length, Pressure, Ratio, UnitWeight};
use crate::{Error, Result};

const NO_GRADIENT: NoteKind = NoteKind::caution("no-k", "k is taken as zero where not given");
const NO_WEIGHTS: NoteKind =
    NoteKind::caution("no-unit-weights", "unit weights are estimated where not given");

/// Each field of the records: its name, then the other names that its column may have.
pub(super) const FIELDS: [(&[&str], Dimension); 14] = [
    (&["diameter", "d"], Length),
    (&["hs", "sand thickness"], Length),
    (&["su", "sum", "su0", "clay su"], Pressure),
    (&["k", "su gradient"], Gradient),
    (&["gamma s", "γs", "gamma sand", "sand unit weight", "sand buoyant unit weight"], UnitWeight),
    (&["gamma c", "γc", "gamma clay", "clay unit weight", "clay buoyant unit weight"], UnitWeight),
    (&["relative density", "dr"], Ratio),
    (&["su1"], Pressure),
    (&["su2"], Pressure),
    (&["su3"], Pressure),
    (&["t1", "thickness 1"], Length),
    (&["t2", "thickness 2"], Length),
    (&["t3", "thickness 3"], Length),
    (&["buoyant unit weight"], UnitWeight),
];

/// For each of [`FIELDS`], the name that the table uses and the column.
pub(super) struct Flat<'a>(Vec<(&'static str, Quantity<'a>)>);

impl<'a> Flat<'a> {
    pub(super) fn of(table: &'a Table) -> Result<Self> {
        let find = |&(names, dimension): &(&[&'static str], Dimension)| {
            let mut present = names.iter().filter(|name| !matches!(table.column(name), Ok(None)));
            let name = *present.next().unwrap_or(&names[0]);
            match present.next() {
                Some(other) => Err(table.error(None, Some(other), format!("repeats \"{name}\""))),
                None => Ok((name, table.quantity(name, dimension)?)),
            }
        };
        let flat = Self(FIELDS.iter().map(find).collect::<Result<_>>()?);
        if flat.field("hs").is_present() || flat.field("su1").is_present() {
            return Ok(flat);
        }
        let cause = "has no soil: give the layers of the profiles that its rows name, or the \
                     columns hs and su (sand over clay) or su1 to su3 and t1 to t3 (three clays)";
        Err(table.error(None, None, cause))
    }

    /// A fault names the column as the table does.
    pub(super) fn case(&self, row: usize, notes: &mut Vec<Note>) -> Result<SpudcanCase> {
        let is_sand = self.field("hs").get(row)?.is_some() || !self.field("su1").is_present();
        let case = if is_sand { self.sand_on_clay(row, notes) } else { self.clays(row, notes) };
        case.map_err(|error| match error {
            Error::Invalid { field, cause } => {
                Error::invalid(self.find(&field).map_or(field.as_str(), |(name, _)| name), cause)
            }
            error => error,
        })
    }

    fn sand_on_clay(&self, row: usize, notes: &mut Vec<Note>) -> Result<SpudcanCase> {
        let (get, need) = (|name| self.field(name).get(row), |name| self.field(name).require(row));
        let mut record = SandOverClay::new(need("diameter")?, need("hs")?, need("su")?);
        record = get("relative density")?.map_or(record, |it| record.with_relative_density(it));
        match get("gamma s")?.or(get("gamma c")?) {
            Some(_) => record = record.with_unit_weights(need("gamma s")?, need("gamma c")?),
            None => notes.push(NO_WEIGHTS.note()),
        }
        notes.extend(get("k")?.is_none().then(|| NO_GRADIENT.note()));
        record.with_su_gradient(get("k")?.unwrap_or(0.0)).try_into()
    }

    fn clays(&self, row: usize, notes: &mut Vec<Note>) -> Result<SpudcanCase> {
        let (get, need) = (|name| self.field(name).get(row), |name| self.field(name).require(row));
        let strengths = [need("su1")?, need("su2")?, need("su3")?];
        let record = ThreeLayerClay::new(strengths, [need("t1")?, need("t2")?, need("t3")?]);
        let record = get("diameter")?.map_or(record, |it| record.with_diameter(it));
        let weight = get("buoyant unit weight")?;
        notes.extend(weight.is_none().then(|| NO_WEIGHTS.note()));
        weight.map_or(record, |it| record.with_unit_weight(it)).try_into()
    }

    fn find(&self, field: &str) -> Option<(&'static str, Quantity<'a>)> {
        FIELDS.iter().position(|(names, _)| names[0] == field).map(|at| self.0[at])
    }

    fn field(&self, field: &str) -> Quantity<'a> {
        self.find(field).expect("the code names only listed fields").1
    }
}
