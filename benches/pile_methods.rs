//! The four pile methods, sizing and the feature sets, on made-up ground of 10 and 1,000 layers.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use geocapacity::View;
use geocapacity::pile::{DesignLoad, FeatureSet, Method, Pile, PileCase, Settings, Sizing};
use geocapacity::soil::{Layer, Profile, Soil, Water};

/// Clay and sand in turn down to 40 m, with an open pipe driven to 30 m.
fn case(layers: u32) -> geocapacity::Result<PileCase> {
    let depth = |index| 40.0 * f64::from(index) / f64::from(layers);
    let layer = |index| {
        let soil = if index % 2 == 0 { Soil::Clay } else { Soil::Sand };
        Layer::new(depth(index), depth(index + 1), soil).with_n(5.0 + depth(index))
    };
    let profile = Profile::new((0..layers).map(layer))?.with_water(Water::at(2.0))?;
    PileCase::new(Pile::open_pipe(0.5, 0.012)?, profile, 30.0)
}

fn piles(criterion: &mut Criterion) {
    let (settings, load) = (Settings::new(), DesignLoad::with_safety_factor(600.0, 2.5).unwrap());
    let mut group = criterion.benchmark_group("pile");
    for layers in [10, 1000] {
        let id = |name: &str| BenchmarkId::new(name, format!("{layers} layers"));
        group.bench_function(id("gap filling"), |bench| bench.iter(|| case(black_box(layers))));
        let case = case(layers).unwrap();
        for &method in Method::BOREHOLE {
            group.bench_function(id(method.name()), |bench| {
                bench.iter(|| method.capacity(black_box(&case), &settings).unwrap())
            });
        }
        group.bench_function(id("sizing"), |bench| {
            bench.iter(|| Sizing::new(black_box(&case), load, Method::BOREHOLE, &settings))
        });
        for set in [FeatureSet::AllLayered, FeatureSet::Strata] {
            group.bench_function(id(&format!("feature set {}", set.number())), |bench| {
                bench.iter(|| set.encode(std::slice::from_ref(black_box(&case))).unwrap())
            });
        }
    }
}

criterion_group!(benches, piles);
criterion_main!(benches);
