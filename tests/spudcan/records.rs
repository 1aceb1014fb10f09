//! Penetration records, on simulated seabeds whose truth is known.

use geocapacity::spudcan::*;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::seabeds::Bed::{self, Clay};
use crate::seabeds::{case, layered, leg};

/// A crust on a weak base. The cone feels both as it goes in.
const LOGGED: [Bed; 2] = [Clay(4.0, 60.0, 0.0), Clay(20.0, 18.0, 1.0)];

fn coned(preload: f64) -> Spudcan {
    Spudcan::new(10.0).with_tip_height(2.5).with_preload(preload)
}

/// Ten readings on the way up to `greatest`, of a leg whose soil carries `factor` times `curve`.
/// They scatter by 5 cm and 4%.
fn record(
    curve: &Curve,
    factor: f64,
    greatest: f64,
    mut noise: impl FnMut() -> f64,
) -> PenetrationRecord {
    let readings = (1..=10).map(|step| {
        let load = greatest * f64::from(step) / 10.0;
        let depths = (0..).map(|index| curve.points[0].depth + f64::from(index) * 0.01);
        let carries = |&depth: &f64| curve.load_at(depth).is_none_or(|it| factor * it >= load);
        let penetration = depths.into_iter().find(carries).unwrap();
        let penetration = penetration + 0.05 * noise();
        LoadReading { penetration, load: load * (0.04 * noise()).exp() }
    });
    PenetrationRecord::new(readings).unwrap()
}

fn updated(legs: Vec<Leg>, samples: usize) -> Vec<Assessment> {
    let site = SiteAssessment::new(legs, Assessor::new()).unwrap();
    let uncertainty = SoilUncertainty::new().samples(samples);
    site.with_uncertainty(uncertainty, || {}).unwrap().assessments().to_vec()
}

#[test]
fn a_record_halves_the_error_of_the_peak_and_its_band_holds() {
    const SEABEDS: usize = 100;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(14);
    let mut normal = || random.sample::<f64, _>(StandardNormal);
    let forecast = layered(coned(1.0), &LOGGED).peaks[0].load;
    let (mut before, mut after, mut held, mut count) = (0.0, 0.0, 0, 0);
    while count < SEABEDS {
        let truth = LOGGED.map(|bed| {
            let Clay(thickness, su, k) = bed else { unreachable!() };
            let (strength, stretch) = ((0.2 * normal()).exp(), (0.1 * normal()).exp());
            Clay(thickness * stretch, su * strength, k * strength / stretch)
        });
        // The real ground follows either method, and differs from it as much as methods do.
        let method = [Method::Layered, Method::Surrogate][count % 2];
        let curve = Assessor::new().curve(&case(coned(1.0), &truth), method).unwrap();
        let factor = (0.15 * normal()).exp();
        let Some(peak) = curve.peaks.iter().find(|it| it.grade == FallGrade::Drop) else {
            continue;
        };
        let peak = factor * peak.load * (0.04 * normal()).exp();
        let preload = 1.2 * forecast;
        let bow = Leg::new("bow", case(coned(preload), &LOGGED));
        let bow = bow.with_record(record(&curve, factor, 0.6 * preload, &mut normal));
        let band = updated(vec![bow], 300)[0].updated.as_ref().and_then(|it| it.peak);
        before += (forecast / peak).ln().abs();
        after += (band.map_or(forecast, |band| band.median) / peak).ln().abs();
        held += usize::from(band.is_some_and(|band| (band.lower..=band.upper).contains(&peak)));
        count += 1;
    }
    println!("mean error {:.3} before and {:.3} after; {held} held", before / 100.0, after / 100.0);
    assert!(after <= before / 2.0 && (85..=95).contains(&held));
}

#[test]
fn a_record_updates_the_other_legs_on_its_profile_and_no_others() {
    let (logged, curve) = (case(coned(20e3), &LOGGED), layered(coned(1.0), &LOGGED));
    let weaker = record(&curve, 0.7, 0.6 * curve.peaks[0].load, || 0.0);
    let elsewhere = case(leg(300.0), &[Clay(40.0, 10.0, 1.5)]);
    let legs = [("bow", &logged), ("port", &logged), ("starboard", &elsewhere)];
    let mut legs = legs.map(|(id, case)| Leg::new(id, case.clone())).to_vec();
    legs[0].record = Some(weaker);
    let found = updated(legs, 300);
    let [bow, port] = [0, 1].map(|index| found[index].updated.as_ref().unwrap().peak.unwrap());
    assert!(bow.median < 0.85 * curve.peaks[0].load && port.median < 0.9 * curve.peaks[0].load);
    assert!(port.upper / port.lower > bow.upper / bow.lower);
    assert!(found[2].updated.is_none());
}

#[test]
fn a_record_that_no_seabed_explains_takes_away_a_safe_verdict() {
    let beds = [Clay(60.0, 10.0, 1.5)];
    let far_weaker = record(&layered(leg(1.0), &beds), 0.2, 4e3, || 0.0);
    let bow = Leg::new("bow", case(leg(250.0), &beds));
    let [plain, recorded] =
        [bow.clone(), bow.with_record(far_weaker)].map(|it| updated(vec![it], 300).remove(0));
    assert_eq!([plain.verdict, recorded.verdict], [Verdict::Safe, Verdict::Marginal]);
    assert!(recorded.updated.is_none() && recorded.reason.kind().name() == "record-unexplained");
}

#[test]
fn a_plunge_under_a_falling_load_is_a_punch_through_and_unloading_is_not() {
    let verdicts = |last: (f64, f64)| {
        let benign = case(leg(300.0), &[Clay(60.0, 30.0, 2.0)]);
        let load = |depth| {
            let curve = layered(leg(300.0), &[Clay(60.0, 30.0, 2.0)]);
            curve.points.iter().find(|point| point.depth >= depth).unwrap().load
        };
        let readings = [(0.5, load(0.5)), (2.0, load(2.0)), (last.0, last.1 * load(2.0))];
        let readings = readings.map(|(depth, load)| LoadReading::new(depth, load).unwrap());
        let recorded =
            Leg::new("bow", benign.clone()).with_record(PenetrationRecord::new(readings).unwrap());
        let assessments = updated(vec![recorded, Leg::new("port", benign)], 200);
        [assessments[0].verdict, assessments[1].verdict]
    };
    assert_eq!(verdicts((8.0, 0.8)), [Verdict::PunchThrough, Verdict::Marginal]);
    assert_eq!(verdicts((2.05, 0.5)), [Verdict::Safe; 2]);
}
