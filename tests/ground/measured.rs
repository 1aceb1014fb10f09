//! Predicted settlements against measured ones. `GEOCAPACITY_DATA` names the folder of data.

use geocapacity::io::pile::read_cases;
use geocapacity::io::soil::read_profiles;
use geocapacity::io::table::Table;
use geocapacity::pile::{CapacityCalculator, LoadSettlement, Method, Settings};

use crate::common::{csv_rows, data, number};

/// `y` where `x` first reaches `at`, on a curve of pairs of them.
fn interpolated(curve: impl Iterator<Item = (f64, f64)>, at: f64) -> Option<f64> {
    let points: Vec<_> = [(0.0, 0.0)].into_iter().chain(curve).collect();
    let &[(x0, y0), (x1, y1)] = points.windows(2).find(|pair| pair[1].0 >= at)? else {
        return None;
    };
    Some(y0 + (y1 - y0) * (at - x0) / (x1 - x0))
}

/// Prints the geometric mean of the ratios, and gives their log RMSE.
fn score(what: &str, ratios: &[f64]) -> f64 {
    let mean =
        |power| ratios.iter().map(|it| it.ln().powi(power)).sum::<f64>() / ratios.len() as f64;
    let (count, bias, error) = (ratios.len(), mean(1).exp(), mean(2).sqrt());
    println!("{what}: {count} piles, measured/predicted {bias:.2}, log RMSE {error:.3}");
    error
}

#[test]
#[ignore = "needs GEOCAPACITY_DATA"]
fn the_measured_load_at_10_mm_is_predicted() {
    let profiles = read_profiles(data("cpt-driven-soundings.csv")).unwrap();
    let piles =
        read_cases(&Table::read(data("cpt-driven-piles.csv")).unwrap(), &profiles, &[]).unwrap();
    let readings = csv_rows(&std::fs::read_to_string(data("cpt-driven-curves.csv")).unwrap());
    for &method in Method::ALL.iter() {
        let (mut loads, mut settlements) = (Vec::new(), Vec::new());
        for (id, case) in piles.ids.iter().zip(&piles.cases) {
            let calculator = CapacityCalculator::new(&method, case, &Settings::new());
            let Ok(curve) = calculator.and_then(|it| LoadSettlement::new(&it)) else { continue };
            let own = readings.iter().filter(|row| row["id"] == *id);
            let own =
                own.map(|row| (number(row, "load [kN]"), number(row, "settlement [mm]") / 1e3));
            let at_10_mm =
                interpolated(own.clone().map(|(load, settlement)| (settlement, load)), 0.01);
            loads.extend(at_10_mm.map(|load| load / curve.load_at(0.01)));
            let half = own.clone().map(|(load, _)| load).fold(0.0, f64::max) / 2.0;
            let both = interpolated(own, half).zip(curve.settlement_at(half));
            settlements.extend(both.map(|(measured, predicted)| measured / predicted));
        }
        let error = score(&format!("{method:?}, load at 10 mm"), &loads);
        score(&format!("{method:?}, settlement at half the greatest load"), &settlements);
        assert!(method != Method::Unified || (loads.len() >= 38 && error <= 0.45));
    }
}
