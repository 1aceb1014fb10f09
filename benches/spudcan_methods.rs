//! The spudcan methods, on made-up seabeds.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use geocapacity::soil::{Layer, Profile, Soil};
use geocapacity::spudcan::{Assessor, Method, SandOverClay, SoilUncertainty, Spudcan, SpudcanCase};

/// Evenly spread between `low` and `high` as `index` runs, in an order that `stride` sets.
fn spread(index: usize, stride: f64, low: f64, high: f64) -> f64 {
    low + (high - low) * (index as f64 * stride).fract()
}

fn sand_over_clay(index: usize) -> SandOverClay {
    let diameter = spread(index, 0.618, 3.0, 20.0);
    let sand = diameter * spread(index, 0.414, 0.16, 0.9);
    SandOverClay::new(diameter, sand, spread(index, 0.732, 7.0, 26.0))
        .with_su_gradient(1.5)
        .with_unit_weights(10.0, 7.0)
        .with_relative_density(spread(index, 0.236, 0.3, 0.95))
}

/// 60 m of clay in `count` layers, with sand from 6 to 12 m.
fn interbedded(count: usize) -> SpudcanCase {
    let layers = (0..count).map(|index| {
        let [top, bottom] = [index, index + 1].map(|edge| 60.0 * edge as f64 / count as f64);
        let layer = match (6.0..12.0).contains(&top) {
            true => Layer::new(top, bottom, Soil::Sand).with_phi(spread(index, 0.618, 30.0, 36.0)),
            false => {
                Layer::new(top, bottom, Soil::Clay).with_su(top + spread(index, 0.618, 8.0, 14.0))
            }
        };
        layer.with_buoyant_unit_weight(8.0)
    });
    SpudcanCase::new(Spudcan::new(12.0).with_preload(40e3), Profile::new(layers).unwrap()).unwrap()
}

/// 60 m of sand and clay in turn.
fn alternating(count: usize) -> SpudcanCase {
    let layers = (0..count).map(|index| {
        let [top, bottom] = [index, index + 1].map(|edge| 60.0 * edge as f64 / count as f64);
        let layer = match index % 2 {
            0 => Layer::new(top, bottom, Soil::Sand).with_phi(spread(index, 0.618, 30.0, 36.0)),
            _ => Layer::new(top, bottom, Soil::Clay).with_su(top + spread(index, 0.618, 8.0, 14.0)),
        };
        layer.with_buoyant_unit_weight(8.0)
    });
    SpudcanCase::new(Spudcan::new(12.0).with_preload(40e3), Profile::new(layers).unwrap()).unwrap()
}

fn methods(criterion: &mut Criterion) {
    let assessor = Assessor::new();
    let case = SpudcanCase::try_from(sand_over_clay(1)).unwrap();
    for &method in Method::CLASSICAL {
        criterion.bench_function(&format!("spudcan/peak/{method}"), |bencher| {
            bencher.iter(|| assessor.peak_pressure(black_box(&case), method).unwrap());
        });
    }
    let mut group = criterion.benchmark_group("spudcan");
    group.sample_size(10);
    group.bench_function("100000 hu peaks from records", |bencher| {
        let peak = |index| assessor.peak_pressure(&sand_over_clay(index).try_into()?, Method::Hu);
        bencher.iter(|| (0..100_000).map(|index| peak(index).unwrap().unwrap()).sum::<f64>());
    });
    for layers in [10, 1000] {
        let (id, case) = (BenchmarkId::new("assess by layers", layers), interbedded(layers));
        group.bench_function(id, |bencher| bencher.iter(|| assessor.assess(&case).unwrap()));
    }
    for layers in [1000, 10_000] {
        let (id, case) = (BenchmarkId::new("assess alternating", layers), alternating(layers));
        group.bench_function(id, |bencher| bencher.iter(|| assessor.assess(&case).unwrap()));
    }
    for layers in [10, 1000] {
        let (id, case) = (BenchmarkId::new("probability by layers", layers), interbedded(layers));
        let uncertainty = SoilUncertainty::new();
        group.bench_function(id, |bencher| {
            bencher.iter(|| assessor.probability(&case, &uncertainty).unwrap())
        });
    }
}

criterion_group!(benches, methods);
criterion_main!(benches);
