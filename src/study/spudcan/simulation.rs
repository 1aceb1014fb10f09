//! Simulated tests of the paper's shape: a classical method's peak times log-normal scatter.

use rand::Rng;
use rand_distr::StandardNormal;

use super::Tests;
use crate::Result;
use crate::io::table::Table;
use crate::random::{Generator, generator};
use crate::report::table::{Cell, Format, Heading, Results};
use crate::spudcan::{Assessor, Method, SandOverClay, ThreeLayerClay};
use crate::study::SIMULATED;

/// The standard deviation of the logarithm of the scatter.
const SCATTER: f64 = 0.1;
/// As in the paper's splits.
pub(super) const SAND_TESTS: usize = 56;
/// The methods that the peaks come from.
pub(super) const SAND_METHOD: Method = Method::Hu;
pub(super) const CLAY_METHOD: Method = Method::Layered;

impl Tests {
    /// 56 simulated tests in sand over clay, from Hu's peak. The relative density varies, and is
    /// hidden from the six features.
    pub fn simulated_sand_over_clay(seed: u64) -> Result<Self> {
        Ok(Self { file: None, ..Self::sand_over_clay(&reread(&sand_table(seed)?)?)? })
    }

    /// Four simulated tests in each kind of three-layer clay, from the layered method's peak.
    pub fn simulated_three_layer(seed: u64) -> Result<Self> {
        Ok(Self { file: None, ..Self::three_layer(&reread(&clay_table(seed)?)?)? })
    }

    /// The simulated tests of `seed`, in sand over clay and in three-layer clay, as flat tables
    /// that can be read again.
    pub fn simulated_tables(seed: u64) -> Result<[Results; 2]> {
        Ok([sand_table(seed)?, clay_table(seed)?])
    }
}

/// The study takes simulated tests by the same road as anyone's file.
fn reread(table: &Results) -> Result<Table> {
    Table::from_bytes("simulated", table.render(Format::Csv).as_bytes())
}

/// To two decimals, as a laboratory would report it.
fn between(random: &mut Generator, low: f64, high: f64) -> f64 {
    (100.0 * random.gen_range(low..high)).round() / 100.0
}

fn add_row(table: &mut Results, inputs: &[f64], peak: f64, random: &mut Generator) {
    let id = format!("{SIMULATED}-{}", table.rows().len() + 1);
    let scattered = peak * (SCATTER * random.sample::<f64, _>(StandardNormal)).exp();
    let numbers = inputs.iter().copied().chain([(10.0 * scattered).round() / 10.0]);
    table.push([id.into()].into_iter().chain(numbers.map(Cell::from)));
}

fn sand_table(seed: u64) -> Result<Results> {
    let headers = "id,su [kPa],hs [m],diameter [m],gamma s [kN/m3],gamma c [kN/m3],k [kPa/m],\
                   relative density,peak [kPa]";
    let (mut table, random) =
        (Results::new(headers.split(',').map(Heading::new)), &mut generator(seed, 1 << 40));
    while table.rows().len() < SAND_TESTS {
        let diameter = between(random, 3.0, 20.0);
        // A centimetre inside Hu's range, which the rounding must not leave.
        let hs = between(random, 0.16 * diameter + 0.01, diameter - 0.01);
        let ranges = [(7.0, 26.0), (9.0, 11.0), (6.0, 8.0), (1.0, 2.5), (0.3, 0.95)];
        let [su, gamma_s, gamma_c, k, density] =
            ranges.map(|(low, high)| between(random, low, high));
        let record = SandOverClay::new(diameter, hs, su).with_su_gradient(k);
        let case =
            record.with_unit_weights(gamma_s, gamma_c).with_relative_density(density).try_into()?;
        if let Some(peak) = Assessor::new().peak_pressure(&case, SAND_METHOD)? {
            add_row(&mut table, &[su, hs, diameter, gamma_s, gamma_c, k, density], peak, random);
        }
    }
    Ok(table)
}

fn clay_table(seed: u64) -> Result<Results> {
    const SOFT: (f64, f64) = (8.0, 25.0);
    const STIFF: (f64, f64) = (35.0, 90.0);
    let headers = "id,su1 [kPa],su2 [kPa],su3 [kPa],t1 [m],t2 [m],t3 [m],diameter [m],\
                   buoyant unit weight [kN/m3],peak [kPa]";
    let (mut table, random) =
        (Results::new(headers.split(',').map(Heading::new)), &mut generator(seed, 2 << 40));
    while table.rows().len() < 8 {
        let kind = if table.rows().len() < 4 { [SOFT, STIFF, SOFT] } else { [STIFF, SOFT, STIFF] };
        let strengths = kind.map(|(low, high)| between(random, low, high));
        let thicknesses =
            [(3.0, 9.0), (4.0, 9.0), (15.0, 25.0)].map(|(low, high)| between(random, low, high));
        // One spudcan for all, since the paper's features leave its diameter out.
        let (diameter, weight) = (12.0, 7.5);
        let record = ThreeLayerClay::new(strengths, thicknesses).with_diameter(diameter);
        let case = record.with_unit_weight(weight).try_into()?;
        if let Some(peak) = Assessor::new().peak_pressure(&case, CLAY_METHOD)? {
            add_row(
                &mut table,
                &[&strengths[..], &thicknesses, &[diameter, weight]].concat(),
                peak,
                random,
            );
        }
    }
    Ok(table)
}
