//! Simulated tests of the paper's shape: a computed peak times log-normal scatter.

use std::ops::Range;

use rand::Rng;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use super::data::Tests;
use super::design::SAND_TESTS;
use crate::Result;
use crate::io::table::Table;
use crate::random::{Generator, generator};
use crate::report::table::{Cell, Format, Heading, Results};
use crate::spudcan::limit_analysis::LimitAnalysis;
use crate::spudcan::{
    Assessor, ClayBed, Method, SandOverClay, SpudcanCase, StrengthProfile, ThreeLayerClay,
};
use crate::study::SIMULATED;

/// The standard deviation of the logarithm of the scatter.
const SCATTER: f64 = 0.1;

/// Each series of tests has streams of the seed to itself.
const STREAMS_PER_SERIES: u64 = 1 << 40;
const SAND_SERIES: u64 = 1;
const CLAY_SERIES: u64 = 2;

/// One spudcan stands on all the three-layer seabeds, since the paper's features leave its
/// diameter out. In m, kN/m³ and kPa.
const DIAMETER: f64 = 12.0;
const UNIT_WEIGHT: f64 = 7.5;
const SOFT: Range<f64> = 8.0..25.0;
const STIFF: Range<f64> = 35.0..90.0;
const THICKNESSES: [Range<f64>; 3] = [3.0..9.0, 4.0..9.0, 15.0..25.0];

/// The mesh's error, about 1%, is then small beside the scatter.
const TRIANGLES: usize = 700;
/// The peak is sought at these shares of the way through the upper stiff layer.
const TRIED_SHARES: [f64; 5] = [0.0, 0.12, 0.25, 0.4, 0.55];

impl Tests {
    /// 56 simulated tests in sand over clay, from Hu's peak. The relative density varies, and is
    /// hidden from the six features.
    ///
    /// # Errors
    /// None is expected.
    pub fn simulated_sand_over_clay(seed: u64) -> Result<Self> {
        let random = &mut generator(seed, SAND_SERIES * STREAMS_PER_SERIES);
        let mut rows = Vec::new();
        while rows.len() < SAND_TESTS {
            let diameter = between(random, 3.0..20.0);
            // A centimetre inside Hu's range, which the rounding must not leave.
            let hs = between(random, 0.16 * diameter + 0.01..diameter - 0.01);
            let ranges = [7.0..26.0, 9.0..11.0, 6.0..8.0, 1.0..2.5, 0.3..0.95];
            let [su, gamma_s, gamma_c, k, density] = ranges.map(|range| between(random, range));
            let record = SandOverClay::new(diameter, hs, su).with_su_gradient(k);
            let record = record.with_unit_weights(gamma_s, gamma_c).with_relative_density(density);
            if let Some(peak) = Assessor::new().peak_pressure(&record.try_into()?, Method::Hu)? {
                let peak = scattered(peak, random);
                rows.push(vec![su, hs, diameter, gamma_s, gamma_c, k, density, peak]);
            }
        }
        let headers = "id,su [kPa],hs [m],diameter [m],gamma s [kN/m3],gamma c [kN/m3],k [kPa/m],\
                       relative density,peak [kPa]";
        through_a_file(headers, rows, Self::sand_over_clay)
    }

    /// Four simulated tests in each kind of three-layer clay, with peaks from limit analysis.
    ///
    /// # Errors
    /// If an analysis fails.
    pub fn simulated_three_layer(seed: u64) -> Result<Self> {
        Ok(ClaySeries::solve(seed, CLAY_SERIES, 8, &|| {})?.tests)
    }
}

/// Simulated tests in three-layer clay: four soft-stiff-soft, four stiff-soft-stiff, and so on.
pub(super) struct ClaySeries {
    pub(super) tests: Tests,
    /// Their peaks before the scatter, kPa.
    pub(super) solved: Vec<f64>,
}

impl ClaySeries {
    pub(super) fn solve(
        seed: u64,
        series: u64,
        count: usize,
        on_step: &(impl Fn() + Sync),
    ) -> Result<Self> {
        let test = |index: usize| {
            let random = &mut generator(seed, series * STREAMS_PER_SERIES + index as u64);
            clay_test(random, (index / 4).is_multiple_of(2)).inspect(|_| on_step())
        };
        let (rows, solved) = (0..count).into_par_iter().map(test).collect::<Result<_>>()?;
        let headers = "id,su1 [kPa],su2 [kPa],su3 [kPa],t1 [m],t2 [m],t3 [m],diameter [m],\
                       buoyant unit weight [kN/m3],peak [kPa]";
        let read = |table: &Table| Tests::read(table, crate::spudcan::SpudcanView::ThreeLayers);
        Ok(Self { tests: through_a_file(headers, rows, read)?, solved })
    }
}

/// A row of the table, and its peak before the scatter. Seabeds are drawn until the layered
/// formula finds a peak in one, so that it can be scored on every test.
fn clay_test(random: &mut Generator, is_soft_on_top: bool) -> Result<(Vec<f64>, f64)> {
    loop {
        let kind = if is_soft_on_top { [SOFT, STIFF, SOFT] } else { [STIFF, SOFT, STIFF] };
        let strengths = kind.map(|range| between(random, range));
        let thicknesses = THICKNESSES.map(|range| between(random, range));
        let record = ThreeLayerClay::new(strengths, thicknesses).with_diameter(DIAMETER);
        let case = record.with_unit_weight(UNIT_WEIGHT).try_into()?;
        if Assessor::new().peak_pressure(&case, Method::Layered)?.is_none() {
            continue;
        }
        let bed = |layer: usize| ClayBed {
            thickness: thicknesses[layer],
            su: strengths[layer],
            gradient: 0.0,
        };
        let [first, second, _] = thicknesses;
        let stiff = if is_soft_on_top { first..first + second } else { 0.0..first };
        let peak = solved_peak(&case, &StrengthProfile::new([0, 1, 2].map(bed))?, stiff)?;
        let rest = [DIAMETER, UNIT_WEIGHT, scattered(peak, random)];
        return Ok(([strengths, thicknesses, rest].concat(), peak));
    }
}

/// The greatest leg load over area between the depths of the `stiff` layer, kPa. The net pressure
/// is the limit analysis's; overburden and backfill are as on the formula's curve.
fn solved_peak(case: &SpudcanCase, su: &StrengthProfile, stiff: Range<f64>) -> Result<f64> {
    let points = Assessor::new().curve(case, Method::Layered)?.points;
    let (analysis, area) =
        (LimitAnalysis::new().triangles(TRIANGLES), std::f64::consts::FRAC_PI_4 * DIAMETER.powi(2));
    let mut tried: Vec<_> = TRIED_SHARES
        .iter()
        .map(|share| stiff.start + share * (stiff.end - stiff.start))
        .filter_map(|depth| {
            points.iter().min_by(|a, b| (a.depth - depth).abs().total_cmp(&(b.depth - depth).abs()))
        })
        .collect();
    tried.dedup_by_key(|point| point.depth);
    let mut peak = 0.0;
    for point in tried {
        let net = analysis.collapse(su, DIAMETER, point.depth)?.net_pressure;
        let pressure = net + point.load / area - point.net_pressure;
        if pressure < peak {
            break;
        }
        peak = pressure;
    }
    Ok(peak)
}

/// To two decimals, as a laboratory would report it.
fn between(random: &mut Generator, range: Range<f64>) -> f64 {
    (100.0 * random.gen_range(range)).round() / 100.0
}

fn scattered(peak: f64, random: &mut Generator) -> f64 {
    (10.0 * peak * (SCATTER * random.sample::<f64, _>(StandardNormal)).exp()).round() / 10.0
}

/// The study takes simulated tests by the same road as anyone's file.
fn through_a_file(
    headers: &str,
    rows: Vec<Vec<f64>>,
    read: impl Fn(&Table) -> Result<Tests>,
) -> Result<Tests> {
    let mut table = Results::new(headers.split(',').map(Heading::new));
    for (number, row) in (1..).zip(rows) {
        let id = Cell::from(format!("{SIMULATED}-{number}"));
        table.push([id].into_iter().chain(row.into_iter().map(Cell::from)));
    }
    let csv = table.render(Format::Csv);
    let tests = read(&Table::from_bytes(SIMULATED, csv.as_bytes())?)?;
    Ok(Tests { made_here: Some(csv), ..tests })
}
