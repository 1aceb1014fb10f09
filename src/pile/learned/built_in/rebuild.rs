//! Fits the built-in model. The test checks `model.json` against the data, and rewrites it when
//! `GEOCAPACITY_REBUILD` is set.

use std::collections::HashMap;
use std::env;
use std::path::Path;

use ndarray::{Array1, Array2, Axis};

use super::{BuiltIn, MODEL, inputs, is_steel};
use crate::evaluate::{Metrics, cross_validate};
use crate::learn::power_law::{Factor, PowerLaw};
use crate::model::{Dataset, calibration};
use crate::pile::Material;
use crate::pile::learned::PileSummary;
use crate::units::Unit;
use crate::{Result, Samples};

const SOURCE: &str = "Fitted to 207 records of FHWA's Deep Foundation Load Test Database v2, as compiled by \
    Machairas and Iskander (2018), An Investigation of Pile Design Utilizing Advanced Data Analytics, IFCEE";

/// Wide priors around capacity in proportion to perimeter times length.
fn prior() -> PowerLaw {
    PowerLaw(vec![vec![
        Factor::constant(1500.0, 1.0),
        Factor::power(0, 1.5, 1.0, 0.5),
        Factor::power(1, 3000.0, 0.0, 0.5),
        Factor::power(2, 15.0, 0.5, 0.5),
        Factor::power(4, 300.0, 0.5, 0.5),
        Factor::share(5, 1.0, 0.5),
        Factor::share(6, 1.0, 0.5),
    ]])
}

/// The table is in US units.
fn read(path: &Path) -> Result<Dataset<PileSummary>> {
    let rows = csv::Reader::from_path(path).unwrap().into_deserialize().map(Result::unwrap);
    let rows: Vec<HashMap<String, String>> = rows.collect();
    let value = |row: &HashMap<String, String>, name: &str, unit: Unit| {
        unit.to_api(row[&format!("{name} [{unit}]")].parse().unwrap())
    };
    let pile = |row: &HashMap<String, String>| {
        let material = Material::ALL.into_iter().find(|it| it.name() == row["material"]).unwrap();
        let (perimeter, area) = (value(row, "perimeter", Unit::IN), value(row, "area", Unit::IN2));
        let (length, mean_n) = (value(row, "length", Unit::FT), row["mean n"].parse().unwrap());
        let pile = PileSummary::new(material, perimeter, area, length, mean_n)?;
        Ok(pile.open_ended(row["open ended"] == "yes"))
    };
    let capacities = rows.iter().map(|row| value(row, "capacity", Unit::KIP));
    Dataset::new(rows.iter().map(pile).collect::<Result<_>>()?, capacities)?
        .with_sites(rows.iter().map(|row| &row["site"]))
}

fn fit(tests: &Dataset<PileSummary>) -> Result<(BuiltIn, Metrics)> {
    let (piles, groups) = (tests.cases(), tests.site_groups().unwrap());
    let measured: Array1<f64> = tests.observations().iter().map(|test| test.value()).collect();
    let (x, y) = (Array2::from(piles.iter().map(inputs).collect::<Vec<_>>()), measured.ln());
    let samples = Samples::new(x.view(), y.view())?.with_sites(groups.labels())?;

    let unseen = cross_validate(&prior(), samples, &groups.folds(groups.count(), 0)?, 0.9)?;
    let unseen: Array1<f64> = unseen.iter().map(|estimate| estimate.value).collect();
    let errors: Vec<_> = (&y - &unseen).into_iter().map(Into::into).collect();
    let calibration = calibration::of_errors(&errors, tests.observations(), &groups);
    let mut margins = Vec::new();
    for level in [0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.975] {
        margins.extend(calibration.margins(level)?.map(|of| (level, of)));
    }
    let ranges = [false, true].map(|steel| {
        let rows: Vec<usize> =
            (0..piles.len()).filter(|&row| is_steel(&piles[row]) == steel).collect();
        let x = x.select(Axis(0), &rows);
        // Rounded outward, so that they are a summary and no record's own numbers.
        std::array::from_fn(|column| {
            let (least, most) =
                x.column(column).fold((f64::MAX, 0.0f64), |(a, b), &v| (a.min(v), b.max(v)));
            ((least * 10.0).floor() / 10.0, (most * 10.0).ceil() / 10.0)
        })
    });
    let (mean_error, ratio_bias) = (calibration.mean(), calibration.ratio_bias());
    let model = BuiltIn {
        source: SOURCE.into(),
        law: prior().train(samples)?,
        mean_error,
        ratio_bias,
        scatter: calibration.site_scatter(1.0).unwrap(),
        margins,
        ranges,
    };
    Ok((model, Metrics::new(measured.view(), (unseen + mean_error - ratio_bias).exp().view())?))
}

#[test]
#[ignore = "needs fhwa-piles.csv in the folder GEOCAPACITY_DATA"]
fn the_shipped_model_is_the_one_that_the_measured_data_give() -> Result<()> {
    let tests = read(&Path::new(&env::var("GEOCAPACITY_DATA").unwrap()).join("fhwa-piles.csv"))?;
    let (model, left_out) = fit(&tests)?;
    println!("leaving out one site at a time: {left_out:?}");
    if env::var_os("GEOCAPACITY_REBUILD").is_some() {
        let text = serde_json::to_string_pretty(&model).unwrap() + "\n";
        std::fs::write("src/pile/learned/built_in/model.json", text).unwrap();
        return Ok(());
    }
    for pile in tests.cases() {
        let estimate = |of: &BuiltIn| of.estimate(of.median(pile), &of.scatter.update([]), 0.9);
        let (shipped, rebuilt) = (estimate(&MODEL), estimate(&model));
        assert!((shipped.value / rebuilt.value - 1.0).abs() < 1e-6);
        assert!((shipped.lower.unwrap() / rebuilt.lower.unwrap() - 1.0).abs() < 1e-6);
    }
    Ok(())
}
