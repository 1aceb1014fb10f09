//! The limit analysis and its surrogate, on made-up seabeds.
//!
//! With the argument `meshes`, it prints this crate's side of `peers/limit_analysis.py` instead.

use std::hint::black_box;
use std::time::Instant;

use criterion::{BenchmarkId, Criterion};
use geocapacity::spudcan::limit_analysis::{Collapse, LimitAnalysis};
use geocapacity::spudcan::surrogate::Surrogate;
use geocapacity::spudcan::{ClayBed, StrengthProfile};

const DIAMETER: f64 = 10.0;

/// Soft clay, a stiff bed, and firm clay below it.
fn layered() -> StrengthProfile {
    let beds = [(3.0, 6.0, 1.0), (7.0, 95.0, 0.0), (80.0, 38.0, 1.5)];
    let bed = |(thickness, su, gradient)| ClayBed { thickness, su, gradient };
    StrengthProfile::new(beds.map(bed)).unwrap()
}

/// Its top 50 m in `rows` slices, with a scatter of a tenth.
fn sliced(rows: usize) -> StrengthProfile {
    let (whole, thickness) = (layered(), 50.0 / rows as f64);
    let slice = |row: usize| {
        let scatter = 0.9 + 0.2 * (row as f64 * 0.618).fract();
        ClayBed { thickness, su: scatter * whole.at((row as f64 + 0.5) * thickness), gradient: 0.0 }
    };
    StrengthProfile::new((0..rows).map(slice)).unwrap()
}

fn depths() -> Vec<f64> {
    (0..20).map(|index| 0.75 * f64::from(index)).collect()
}

fn curve(su: &StrengthProfile) -> Vec<Collapse> {
    LimitAnalysis::new().triangles(1000).curve(su, DIAMETER, &depths(), || {}).unwrap()
}

fn on_one_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(work)
}

fn time(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("limit analysis");
    group.sample_size(10);
    let su = layered();
    group.bench_function("20 depths at 1000 triangles, one thread", |bencher| {
        bencher.iter(|| on_one_thread(|| curve(&su)));
    });
    for triangles in [1500, 15_000] {
        group.bench_function(BenchmarkId::new("one depth by triangles", triangles), |bencher| {
            bencher.iter(|| LimitAnalysis::new().triangles(triangles).collapse(&su, DIAMETER, 3.0));
        });
    }
    for su in [su, sliced(2500)] {
        let (rows, depths) = (su.beds().len(), depths());
        group.bench_function(
            BenchmarkId::new("20 depths at 1000 triangles by rows", rows),
            |bencher| {
                bencher.iter(|| curve(&su));
            },
        );
        group.bench_function(
            BenchmarkId::new("20 depths of the surrogate by rows", rows),
            |bencher| {
                bencher.iter(|| {
                    Surrogate::built_in().net_pressures(black_box(&su), DIAMETER, &depths)
                });
            },
        );
    }
}

fn print_meshes() {
    let su = layered();
    let timed = |_| {
        let begun = Instant::now();
        (on_one_thread(|| curve(&su)), begun.elapsed())
    };
    let (curve, fastest) = (0..3).map(timed).min_by_key(|(_, time)| *time).unwrap();
    println!(
        "{}",
        serde_json::json!({ "seconds": fastest.as_secs_f64(), "beds": su, "curve": curve })
    );
}

fn main() {
    if std::env::args().any(|word| word == "meshes") {
        return print_meshes();
    }
    let mut criterion = Criterion::default().configure_from_args();
    time(&mut criterion);
    criterion.final_summary();
}
