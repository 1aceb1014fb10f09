//! Reading and interpreting a sounding, and the cone methods down its whole depth.
//!
//! It times the made-up sample, or the files in `CONE_FILES`, which are parted as in `PATH`.

use std::hint::black_box;
use std::path::PathBuf;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use geocapacity::io::cone::read_soundings;
use geocapacity::pile::{Method, Pile, PileCase, Settings, Shape};
use geocapacity::soil::{Profile, Water};

fn files() -> Vec<PathBuf> {
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/sounding.gef");
    std::env::split_paths(&std::env::var_os("CONE_FILES").unwrap_or(sample.into())).collect()
}

fn soundings(criterion: &mut Criterion) {
    for path in files() {
        let id = |work| BenchmarkId::new(work, path.file_name().unwrap().display());
        let mut group = criterion.benchmark_group("cone");
        group.bench_function(id("read"), |bench| bench.iter(|| read_soundings(&path).unwrap()));

        let sounding = read_soundings(&path).unwrap().remove(0).sounding;
        let profile =
            || Profile::from_sounding_with_water(sounding.clone(), Water::at(1.0)).unwrap();
        group.bench_function(id("interpret"), |bench| {
            bench.iter(|| profile().cone().unwrap().readings().collect::<Vec<_>>())
        });

        let pile = Pile::precast(Shape::Square, 0.35).unwrap();
        let case = PileCase::new(pile, profile(), sounding.depth() / 2.0).unwrap();
        let depths: Vec<f64> =
            (1..(10.0 * sounding.depth()) as u32).map(|it| f64::from(it) / 10.0).collect();
        for method in [Method::Unified, Method::Lcpc] {
            group.bench_function(id(method.name()), |bench| {
                bench.iter(|| {
                    method.capacity_against_depth(black_box(&case), &depths, &Settings::new())
                })
            });
        }
    }
}

criterion_group!(benches, soundings);
criterion_main!(benches);
