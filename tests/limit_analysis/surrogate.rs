//! The built-in surrogate, on seabeds that it was not trained on.

use std::collections::HashMap;

use geocapacity::spudcan::StrengthProfile;
use geocapacity::spudcan::surrogate::{Surrogate, TrainingCase};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{DIAMETER, assert_within, seabed};

fn pressures(su: &StrengthProfile, depths: &[f64]) -> Vec<Option<f64>> {
    Surrogate::built_in().net_pressures(su, DIAMETER, depths).unwrap()
}

/// The first cell of each row, and the others that are numbers.
fn rows(table: &str) -> impl Iterator<Item = (&str, Vec<f64>)> {
    table.lines().skip(1).map(|line| {
        let (id, rest) = line.split_once(',').unwrap();
        (id, rest.split(',').filter_map(|cell| cell.parse().ok()).collect())
    })
}

/// The pressures come from a separate program, and are themselves up to 2% high.
#[test]
fn it_is_close_to_another_programs_limit_analysis() {
    let mut beds: HashMap<&str, Vec<_>> = HashMap::new();
    for (id, row) in rows(include_str!("../fixtures/clay-seabeds/clay-layers.csv")) {
        beds.entry(id).or_default().push((row[1] - row[0], row[3], row[4]));
    }
    let error = |(id, row): (&str, Vec<f64>)| {
        (pressures(&seabed(&beds[id]), &[row[0]])[0].expect(id) / row[1] - 1.0).abs()
    };
    let table = include_str!("../fixtures/clay-seabeds/clay-pressures.csv");
    let mut errors: Vec<f64> = rows(table).map(error).collect();
    errors.sort_by(f64::total_cmp);
    let mean = errors.iter().sum::<f64>() / errors.len() as f64;
    let (most, worst) = (errors[errors.len() * 95 / 100], errors[errors.len() - 1]);
    println!("mean {mean:.4}, 95% within {most:.4}, all within {worst:.4}");
    assert!(mean <= 0.01 && most <= 0.03, "{mean} on average, and 95% within {most}");
}

/// Up to eight beds, with steps of up to thirtyfold, and sometimes no strength at the seabed.
fn strengthening(random: &mut impl Rng) -> Vec<(f64, f64, f64)> {
    let mut su = if random.gen_bool(0.2) { 0.0 } else { random.gen_range(0.0..4.0_f64).exp() };
    let (count, greatest_step) = (random.gen_range(1..=8), random.gen_range(0.1..3.4));
    let bed = |index| {
        let thickness = if index == count { 80.0 } else { random.gen_range(-2.0..2.7_f64).exp() };
        let is_uniform = su > 0.0 && random.gen_bool(0.4);
        let bed = (thickness, su, if is_uniform { 0.0 } else { random.gen_range(0.2..4.0) });
        let step = f64::max(random.gen_range(-0.5..greatest_step), 0.0).exp();
        su += bed.2 * thickness;
        su = su.max((step * su).min(1000.0));
        bed
    };
    (1..=count).map(bed).collect()
}

#[test]
fn it_invents_no_drop_where_the_strength_never_falls() {
    let (random, mut worst) = (&mut Xoshiro256PlusPlus::seed_from_u64(3), 0.0_f64);
    for _ in 0..400 {
        let beds = strengthening(random);
        let (mut depths, mut top) = (Vec::from_iter((0..=200).map(|at| 0.25 * f64::from(at))), 0.0);
        for (thickness, ..) in &beds[..beds.len() - 1] {
            top += thickness;
            depths.extend([0.0, 0.02, 0.05, 0.1].map(|above| top - above));
        }
        depths.sort_by(f64::total_cmp);
        let mut highest = 0.0_f64;
        for (pressure, depth) in pressures(&seabed(&beds), &depths).into_iter().zip(depths) {
            let pressure = pressure.unwrap_or_else(|| panic!("declined {beds:?} at {depth} m"));
            highest = highest.max(pressure);
            worst = worst.max(1.0 - pressure / highest);
            assert!(worst < 0.05, "a fall of {worst} at {depth} m in {beds:?}");
        }
    }
    println!("the greatest fall is {worst:.4}");
}

#[test]
fn it_moves_little_with_su_and_with_the_rows_of_the_log() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(4);
    let depths: Vec<f64> = (0..30).map(|at| 0.7 * f64::from(at)).collect();
    for _ in 0..100 {
        let mut bed =
            |thickness| (thickness, random.gen_range(8.0..90.0), random.gen_range(0.0..2.0));
        let beds = [bed(3.0), bed(0.5), bed(4.0), bed(60.0)];
        let mut stronger = beds;
        stronger[random.gen_range(0..4)].1 *= 1.01;
        let cut = |&(thickness, su, gradient): &(f64, f64, f64)| {
            let slice = thickness / 7.0;
            (0..7).map(move |at| (slice, su + gradient * slice * f64::from(at), gradient))
        };
        let sliced: Vec<_> = beds.iter().flat_map(cut).collect();
        let [before, stronger, sliced] =
            [&beds[..], &stronger, &sliced].map(|it| pressures(&seabed(it), &depths));
        for (index, before) in before.into_iter().enumerate() {
            let case = format!("{beds:?} at {} m", depths[index]);
            assert_within(stronger[index].unwrap(), before.unwrap(), -0.3..=1.4, &case);
            assert_within(sliced[index].unwrap(), before.unwrap(), -0.5..=0.5, &case);
        }
    }
}

#[test]
fn it_declines_outside_its_training_range() {
    let uniform = pressures(&seabed(&[(50.0, 20.0, 0.0)]), &[-1.0, f64::NAN, 119.0, 121.0]);
    assert!(matches!(uniform[..], [None, None, Some(_), None]), "{uniform:?}");
    for (beds, depth) in [
        (&[(50.0, 0.0, 0.0)][..], 1.0),
        (&[(5.0, 100.0, 0.0), (50.0, 0.1, 0.0)], 0.0),
        (&[(20.0, 500.0, 0.0), (50.0, 3.0, 0.0)], 21.0),
    ] {
        assert_eq!(pressures(&seabed(beds), &[depth]), [None], "{beds:?}");
    }
}

#[test]
fn training_learns_the_pressures_that_it_is_given() {
    let built_in = |model: &Surrogate, case: &TrainingCase| {
        model.net_pressures(&case.su, TrainingCase::DIAMETER, &[case.depth]).unwrap()[0]
    };
    let doubled = |index| {
        let case = TrainingCase::draw(9, index);
        built_in(Surrogate::built_in(), &case).map(|pressure| (case, 2.0 * pressure))
    };
    let model = Surrogate::fit((0..300).filter_map(doubled), 0).unwrap();
    let errors = (300..400)
        .filter_map(doubled)
        .map(|(case, it)| (built_in(&model, &case).unwrap() / it).ln().abs());
    assert!(errors.sum::<f64>() / 100.0 < 0.12);
    assert!(Surrogate::fit((0..100).filter_map(doubled), 0).is_err());
    assert!(Surrogate::built_in().to_json().unwrap().len() < 300_000);
}
