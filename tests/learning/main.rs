//! The learners and blends, through the public API.

#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
#[path = "../common/mod.rs"]
mod common;
mod conformance;
mod extension;
#[cfg(feature = "cli")]
mod faults;
mod intervals;
#[cfg(feature = "cli")]
mod measured;
mod models;
mod monotonic;
mod peers;
mod physics;
mod screening;
#[cfg(feature = "cli")]
mod site_tests;
mod splits;

use geocapacity::Feature;
use geocapacity::model::{Dataset, Observation};
use geocapacity::multiview::{Columns, Training};
use geocapacity::ndarray::{Array1, Array2};
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

/// A simulated power law, with log-normal scatter of each row and each site.
struct Simulated {
    x: Array2<f64>,
    y: Array1<f64>,
    sites: Vec<usize>,
}

impl Simulated {
    fn new(sites: usize, rows_each: usize, width: usize, seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut normal = || random.sample::<f64, _>(StandardNormal);
        let of_site = Array2::from_shape_simple_fn((sites, width + 1), &mut normal);
        let sites: Vec<usize> = (0..sites * rows_each).map(|row| row / rows_each).collect();
        let feature =
            |(row, column)| 10.0 * (0.3 * of_site[[sites[row], column]] + 0.3 * normal()).exp();
        let x = Array2::from_shape_fn((sites.len(), width), feature);
        let y = Array1::from_shape_fn(sites.len(), |row| {
            let scatter = 0.25 * of_site[[sites[row], width]] + 0.2 * normal();
            x[[row, 0]] * x[[row, 1]].sqrt() * scatter.exp()
        });
        Self { x, y, sites }
    }

    fn cases(&self) -> Vec<Vec<f64>> {
        self.x.rows().into_iter().map(|row| row.to_vec()).collect()
    }

    fn dataset(&self, observe: impl FnMut(&f64) -> Observation) -> Dataset<Vec<f64>> {
        Dataset::new(self.cases(), self.y.iter().map(observe))
            .unwrap()
            .with_sites(&self.sites)
            .unwrap()
    }

    fn samples(&self) -> geocapacity::Samples<'_> {
        let samples = geocapacity::Samples::new(self.x.view(), self.y.view()).unwrap();
        samples.with_sites(&self.sites).unwrap()
    }
}

fn training(dataset: Dataset<Vec<f64>>) -> Training<Vec<f64>> {
    let view = Columns::new((0..dataset.cases()[0].len()).map(|column| format!("x{column}")));
    Training::new(dataset, view, &Feature::new("y")).unwrap()
}
