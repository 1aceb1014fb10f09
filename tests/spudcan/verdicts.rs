//! Verdicts, through the library alone.

use approx::assert_relative_eq;
use geocapacity::Estimate;
use geocapacity::note::Note;
use geocapacity::soil::{Layer, Profile, Soil};
use geocapacity::spudcan::*;
use rand::{Rng, SeedableRng};
use rand_distr::StandardNormal;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::seabeds::Bed::{self, Clay, Sand, Unknown};
use crate::seabeds::{assess, case, leg, profile, verdict};

#[test]
fn each_verdict_is_reached_in_both_kinds_of_seabed() {
    let sand_over_clay = [Sand(6.0, 34.0), Clay(54.0, 20.0, 1.0)];
    let three_layers = [Clay(3.0, 10.0, 0.0), Clay(6.0, 70.0, 0.0), Clay(51.0, 12.0, 0.5)];
    for beds in [&sand_over_clay[..], &three_layers] {
        assert_eq!(verdict(100.0, beds), Verdict::Safe);
        assert_eq!(verdict(170.0, beds), Verdict::Marginal);
        assert_eq!(verdict(300.0, beds), Verdict::PunchThrough);
        let unloaded = Assessor::new().assess(&case(Spudcan::new(10.0), beds)).unwrap();
        assert_eq!(unloaded.verdict, Verdict::NotAssessed);
        assert!(unloaded.outcomes.iter().all(|outcome| outcome.peak.is_some()));
        let lenient = Assessor::new().margin(1.05).assess(&case(leg(170.0), beds)).unwrap();
        assert_eq!(lenient.verdict, Verdict::Safe);
    }
}

#[test]
fn odd_profiles_are_never_called_safe() {
    // The sand carries the load, but nothing is known of what lies under it.
    assert_eq!(verdict(200.0, &[Sand(6.0, 35.0)]), Verdict::Marginal);
    assert_eq!(verdict(200.0, &[Sand(15.0, 35.0), Unknown(20.0)]), Verdict::Marginal);
    assert_eq!(verdict(200.0, &[Unknown(1.0), Sand(50.0, 35.0)]), Verdict::NotAssessed);
    assert_eq!(verdict(900.0, &[Clay(30.0, 10.0, 1.0)]), Verdict::NotAssessed);
    // Buried sand; a thin stiff skin under sand; a soft seam in stiff clay.
    let buried = [Clay(4.0, 8.0, 0.0), Sand(5.0, 35.0), Clay(50.0, 15.0, 1.0)];
    let skin = [Sand(6.0, 35.0), Clay(0.2, 200.0, 0.0), Clay(50.0, 15.0, 1.0)];
    let seam = [Clay(4.0, 80.0, 0.0), Clay(6.0, 15.0, 0.0), Clay(50.0, 90.0, 0.0)];
    for beds in [buried, skin, seam] {
        assert_eq!(verdict(300.0, &beds), Verdict::PunchThrough, "{beds:?}");
    }
}

#[test]
fn a_short_log_or_a_guessed_strength_earns_no_safe_verdict() {
    assert_eq!(verdict(300.0, &[Sand(12.0, 35.0)]), Verdict::Marginal);
    assert_eq!(verdict(300.0, &[Sand(21.0, 35.0)]), Verdict::Safe);

    let silt = |top, bottom| Layer::new(top, bottom, Soil::Silt).with_buoyant_unit_weight(8.5);
    let judge = |layers: [Layer; 2]| {
        let case = SpudcanCase::new(leg(300.0), Profile::new(layers).unwrap()).unwrap();
        Assessor::new().assess(&case).unwrap().verdict
    };
    for phi in [30.0, 30.6, 30.9, 33.0] {
        assert_eq!(
            judge([silt(0.0, 4.0).with_phi(30.0), silt(4.0, 60.0).with_phi(phi)]),
            Verdict::Marginal
        );
    }
    let tested =
        |text| [silt(0.0, 4.0), silt(4.0, 60.0)].map(|it| it.with_su(80.0).with_description(text));
    assert_eq!(judge(tested("SILT")), Verdict::Safe);
    assert_eq!(judge(tested("Carbonate SILT")), Verdict::Marginal);
    assert!(Profile::new([silt(0.0, 9.0).with_buoyant_unit_weight(17.0)]).is_err());
}

#[test]
fn a_learned_peak_never_makes_a_verdict_safer() {
    let beds = [Sand(6.0, 34.0), Clay(54.0, 20.0, 1.0)];
    let with = |pressure, peak| {
        let mut assessment = Assessor::new().assess(&case(leg(pressure), &beds)).unwrap();
        assessment.add_learned(Estimate::new(peak));
        assessment.verdict
    };
    assert_eq!(with(300.0, 9000.0), Verdict::PunchThrough);
    assert_eq!(with(170.0, 9000.0), Verdict::Marginal);
    assert_eq!(with(100.0, 120.0), Verdict::Marginal);
    assert_eq!(with(100.0, 9000.0), Verdict::Safe);
}

#[test]
fn the_probability_follows_the_log_normal_distribution() {
    // With su alone varied, the lowest peak, by punching shear, is in proportion to it.
    let beds = [Sand(8.0, 38.0), Clay(50.0, 20.0, 0.0)];
    let peak = Assessor::new().peak_pressure(&case(leg(1.0), &beds), Method::PunchingShear);
    let sigma = 1.04_f64.ln().sqrt();
    let one_sigma_down = peak.unwrap().unwrap() * (-sigma - sigma * sigma / 2.0).exp();
    let uncertainty =
        SoilUncertainty::new().phi(0.0).relative_density(0.0).thickness(0.0).unit_weight(0.0);
    let chance = |seed| {
        let case = case(leg(one_sigma_down), &beds);
        Assessor::new().probability(&case, &uncertainty.seed(seed)).unwrap().unwrap()
    };
    assert_relative_eq!(chance(1), 0.1587, epsilon = 0.025);
    assert!(chance(1) == chance(1) && chance(1) != chance(2));
}

#[test]
fn a_likely_punch_through_is_never_safe() {
    let case = case(leg(100.0), &[Sand(6.0, 34.0), Clay(54.0, 20.0, 1.0)]);
    let verdict = |su_variation| {
        let site = SiteAssessment::new(vec![Leg::new("bow", case.clone())], Assessor::new());
        let uncertainty = SoilUncertainty::new().su(su_variation).samples(200);
        site.unwrap().with_uncertainty(uncertainty, || {}).unwrap().assessments()[0].verdict
    };
    assert_eq!([verdict(0.1), verdict(1.0)], [Verdict::Safe, Verdict::Marginal]);
}

#[test]
fn strengthening_clay_is_safe_through_the_noise_of_its_log() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(14);
    let mut verdicts = Vec::new();
    for slice in [0.1, 0.25, 0.5, 1.0, 2.0].into_iter().cycle().take(100) {
        let (mudline, gradient) = (random.gen_range(2.0..20.0), random.gen_range(1.0..2.5));
        let bed = |index: usize| {
            let noise: f64 = random.sample(StandardNormal);
            Clay(
                slice,
                (mudline + gradient * slice * (index as f64 + 0.5)) * (1.0 + 0.05 * noise),
                0.0,
            )
        };
        let beds: Vec<Bed> = (0..(60.0 / slice) as usize).map(bed).collect();
        verdicts.push(verdict(random.gen_range(200.0..400.0), &beds));
    }
    assert!(verdicts.iter().filter(|&&it| it == Verdict::Safe).count() >= 97, "{verdicts:?}");
    assert!(!verdicts.contains(&Verdict::PunchThrough));
}

#[test]
fn a_flat_curve_is_a_leg_run() {
    // Below the open hole, uniform clay gains only Skempton's 1.2 su for each diameter.
    let assessment = assess(180.0, &[Clay(60.0, 20.0, 0.0)]);
    assert_eq!(assessment.verdict, Verdict::Marginal);
    assert_eq!(assessment.governing().unwrap().finding, Some(Finding::LegRun));
}

#[test]
fn the_upper_bounds_crust_is_tried_on_the_lower_bounds_base() {
    let lower = [Clay(6.0, 22.0, 0.0), Clay(60.0, 20.0, 2.0)];
    let upper = [Clay(6.0, 60.0, 0.0), Clay(60.0, 48.0, 2.0)];
    assert!([lower, upper].iter().all(|beds| verdict(330.0, beds) != Verdict::PunchThrough));
    let bounds = [("LB", profile(&lower)), ("UB", profile(&upper))];
    let both =
        Assessor::new().assess(&SpudcanCase::on_any_of(leg(330.0), bounds).unwrap()).unwrap();
    assert_eq!(both.verdict, Verdict::PunchThrough);
    assert_eq!(both.governing().unwrap().seabed, "UB crust on LB");
    let ends =
        (assess(330.0, &upper).penetration_range.0, assess(330.0, &lower).penetration_range.1);
    assert_eq!(both.penetration_range, ends);
}

#[test]
fn bounds_without_a_crust_are_given_none() {
    let bounds = [("LB", 1.2), ("UB", 2.0)]
        .map(|(name, k)| (name, profile(&[Clay(10.0, 5.0, k), Clay(60.0, 5.0 + 9.8 * k, k)])));
    let case = SpudcanCase::on_any_of(leg(250.0), bounds).unwrap();
    assert_eq!(Assessor::new().assess(&case).unwrap().verdict, Verdict::Safe);
}

#[test]
fn a_leg_that_is_too_short_is_not_safe() {
    let with_leg = |leg_length| {
        let reach = LegReach { leg_length, water_depth: 80.0, air_gap: 15.0 };
        let spudcan = leg(250.0).with_tip_height(1.5).with_reach(reach);
        Assessor::new().assess(&case(spudcan, &[Clay(60.0, 5.0, 1.5)])).unwrap()
    };
    let (long, short) = (with_leg(130.0), with_leg(105.0));
    let deepest = long.penetration_range.1.unwrap();
    assert_relative_eq!(long.leg_reserve.unwrap(), 130.0 - 95.0 - 1.5 - deepest, epsilon = 1e-9);
    assert!(short.leg_reserve < Some(0.0));
    assert_eq!([long.verdict, short.verdict], [Verdict::Safe, Verdict::Marginal]);
}

#[test]
fn silt_is_assessed_undrained_too() {
    let sand = Layer::new(0.0, 6.0, Soil::Sand).with_phi(35.0).with_buoyant_unit_weight(10.0);
    let silt = Layer::new(6.0, 70.0, Soil::Silt).with_phi(34.0).with_buoyant_unit_weight(8.0);
    let case = SpudcanCase::new(leg(400.0), Profile::new([sand, silt]).unwrap()).unwrap();
    let assessment = Assessor::new().assess(&case).unwrap();
    assert_eq!(assessment.verdict, Verdict::PunchThrough);
    assert_eq!(assessment.governing().unwrap().seabed, "undrained");
    assert!(assessment.outcomes.iter().any(|outcome| outcome.seabed == "drained"));
}

/// A crust that breaks at a depth of 2 m.
#[derive(Debug)]
struct BrittleCrust;

impl SpudcanMethod for BrittleCrust {
    fn name(&self) -> &'static str {
        "brittle-crust"
    }

    fn resistance<'a>(&self, footing: &'a Footing) -> Result<Box<dyn Resistance + 'a>, Note> {
        let factor = |depth| if depth < 2.0 { 12.0 } else { 6.0 };
        let su = footing.su();
        Ok(Box::new(move |depth| {
            Bearing::new(factor(depth) * su.at(depth), Mechanism::ClayBearing)
        }))
    }
}

#[test]
fn a_method_of_ones_own_joins_the_verdict() {
    let case = case(leg(300.0), &[Clay(60.0, 10.0, 1.5)]);
    assert_eq!(Assessor::new().assess(&case).unwrap().verdict, Verdict::Safe);
    let assessment = Assessor::new().with_method(BrittleCrust).assess(&case).unwrap();
    let governing = assessment.governing().unwrap();
    assert_eq!((assessment.verdict, &*governing.method), (Verdict::PunchThrough, "brittle-crust"));
    // 12 su, and the overburden beside an open hole.
    assert_relative_eq!(governing.peak.unwrap().pressure, 12.0 * 13.0 + 14.0, max_relative = 2e-3);
}

#[test]
fn a_case_and_its_assessment_survive_saving() {
    let case = case(leg(300.0).with_tip_height(1.0), &[Sand(6.0, 34.0), Clay(54.0, 20.0, 1.0)]);
    let text = serde_json::to_string(&case).unwrap();
    let assessment = Assessor::new().assess(&serde_json::from_str(&text).unwrap()).unwrap();
    assert_eq!(assessment, Assessor::new().assess(&case).unwrap());
    let saved = serde_json::to_string(&assessment).unwrap();
    assert_eq!(serde_json::from_str::<Assessment>(&saved).unwrap(), assessment);
    let damaged = text.replace("\"diameter\":10.0", "\"diameter\":-10.0");
    assert!(serde_json::from_str::<SpudcanCase>(&damaged).is_err());
}
