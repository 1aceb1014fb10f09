//! From readings to strata and seabeds.

use approx::assert_relative_eq;
use geocapacity::soil::cone::{ConeReading, FieldRecord, Nkt, Sounding, StrengthBound};
use geocapacity::soil::{Layer, Profile, Soil};
use proptest::prelude::*;

use crate::made_up::{any_beds, profile, readings, seeded};

fn layer_at(profile: &Profile, depth: f64) -> &Layer {
    &profile.layers()[profile.index_at(depth)]
}

fn without(readings: &[ConeReading], top: f64, bottom: f64) -> Vec<ConeReading> {
    readings.iter().copied().filter(|it| !(top < it.depth() && it.depth() < bottom)).collect()
}

#[test]
fn a_thin_weak_bed_is_kept_and_a_thin_strong_one_is_not() {
    let lens = profile(readings(&[(8.0, 15e3, 0.6), (8.15, 900.0, 4.0), (16.0, 15e3, 0.6)], 0.2));
    assert!(lens.layers().len() <= 4, "{:?}", lens.layers());
    assert_eq!(layer_at(&lens, 8.07).soil(), Soil::Clay);
    assert!(layer_at(&lens, 8.07).qc() < Some(1500.0));

    let stringer =
        profile(readings(&[(8.0, 900.0, 4.0), (8.2, 15e3, 0.6), (16.0, 900.0, 4.0)], 0.2));
    for ground in [stringer.seabed(StrengthBound::Best).unwrap(), stringer] {
        assert_eq!(layer_at(&ground, 8.1).soil(), Soil::Clay);
        assert!(layer_at(&ground, 8.1).qc() < Some(1100.0));
    }
}

#[test]
fn soil_near_the_boundary_has_both_strengths() {
    let ground = profile(readings(&[(5.0, 500.0, 4.0), (12.0, 1900.0, 1.6)], 0.05));
    assert!(layer_at(&ground, 9.0).has_uncertain_drainage());
    let [(_, drained), (_, undrained)] = ground.readings() else { panic!("read one way only") };
    assert!(
        layer_at(drained, 9.0).phi() > Some(28.0) && layer_at(undrained, 9.0).su() > Some(100.0)
    );
}

#[test]
fn a_firm_clay_at_the_seabed_is_no_crust_of_sand() {
    let clay = profile(readings(&[(10.0, 700.0, 2.0)], 0.1));
    let shallow = clay.cone().unwrap().readings().nth(15).unwrap();
    assert!(shallow.ic < 2.3 && clay.layers().iter().all(|layer| layer.soil() == Soil::Clay));
    let crust = profile(readings(&[(2.0, 2500.0, 0.8), (10.0, 400.0, 3.0)], 0.1));
    assert_eq!(layer_at(&crust, 1.0).soil(), Soil::Sand);
}

#[test]
fn excess_pore_pressure_makes_a_silt_undrained() {
    let silt = readings(&[(5.0, 500.0, 4.0), (12.0, 1900.0, 1.6)], 0.05);
    let ground = profile(silt.into_iter().map(|it| it.with_u2(9.81 * it.depth() + 700.0)));
    assert!(!ground.has_uncertain_drainage() && layer_at(&ground, 9.0).soil() == Soil::Clay);
}

#[test]
fn the_range_of_nkt_bounds_a_seabed() {
    let clay = readings(&[(12.0, 800.0, 4.0)], 0.0).into_iter().map(|it| it.with_unit_weight(16.0));
    let nkt = Nkt::new(15.0).unwrap().with_range(12.0, 18.0).unwrap();
    let ground = profile(clay).with_nkt(nkt).unwrap();
    for (bound, nkt) in StrengthBound::ALL.into_iter().zip([18.0, 15.0, 12.0]) {
        let su = layer_at(&ground.seabed(bound).unwrap(), 10.125).su_at(10.125).unwrap();
        assert_relative_eq!(su, (800.0 - 16.0 * 10.125) / nkt, max_relative = 0.01);
    }
    assert!(Nkt::new(22.0).unwrap().with_range(10.0, 20.0).is_err());
}

#[test]
fn gaps_are_unknown_ground_and_a_seabed_crosses_only_short_ones() {
    let whole = readings(&[(6.0, 600.0, 4.0), (20.0, 15e3, 0.6)], 0.0);
    let ground = profile(without(&without(&without(&whole, -1.0, 1.0), 5.5, 6.5), 12.0, 16.0));
    let gaps: Vec<_> = ground.cone().unwrap().gaps().iter().map(|it| (it.top, it.bottom)).collect();
    assert_eq!(gaps, [(0.0, 1.0), (5.5, 6.5), (12.0, 16.0)]);
    for depth in [0.5, 6.0, 14.0] {
        assert!(
            layer_at(&ground, depth).soil() == Soil::Unknown
                && !layer_at(&ground, depth).gives_friction()
        );
    }
    let seabed = ground.seabed(StrengthBound::Best).unwrap();
    assert_eq!(layer_at(&seabed, 0.5).su(), Some(1.0));
    assert_eq!(
        [6.4, 14.0].map(|depth| layer_at(&seabed, depth).soil()),
        [Soil::Clay, Soil::Unknown]
    );
}

#[test]
fn an_idealised_profile_has_no_gaps_but_its_voids() {
    let row = |depth| ConeReading::new(depth).with_qc(9e3).with_fs(60.0);
    let rows = [0.0, 1.4, 1.41, 2.8, 2.81, 4.2, 4.21, 25.0].map(row);
    assert!(Sounding::new(rows).unwrap().gaps().is_empty());
    let holed = Sounding::new(rows.into_iter().chain([ConeReading::new(9.0)])).unwrap();
    assert_eq!((holed.gaps()[0].top, holed.gaps()[0].bottom), (4.21, 25.0));
}

#[test]
fn clay_without_sleeve_friction_does_not_pass_for_the_sand_above_it() {
    let mut trace = readings(&[(4.0, 10e3, 0.6), (12.0, 400.0, 3.0)], 0.0);
    trace[195..].iter_mut().for_each(|reading| *reading = reading.with_fs(0.0));
    assert!(layer_at(&profile(trace), 9.0).su().is_some_and(|su| su < 30.0));
}

#[test]
fn a_field_record_keeps_the_weaker_of_two_readings_and_the_earlier_push() {
    let push = |readings: &[(f64, f64)]| {
        readings
            .iter()
            .map(|&(depth, qc)| ConeReading::new(depth).with_qc(qc).with_fs(40.0))
            .collect()
    };
    let first = push(&[(0.9, 1e3), (1.0, 5e3), (1.1, 6e3), (1.1, 4e3), (1.2, 7e3)]);
    let second = push(&[(1.15, 1e3), (1.3, 8e3)]);
    let (sounding, notes) =
        FieldRecord::new([second, first]).with_pre_excavation(1.0).sounding().unwrap();
    let kept: Vec<f64> = sounding.readings().iter().filter_map(ConeReading::qc).collect();
    assert_eq!((kept, notes.len()), (vec![5e3, 4e3, 7e3, 8e3], 3));
}

#[test]
fn the_start_of_a_downhole_push_is_no_weak_bed() {
    let push = |top: f64| -> Vec<ConeReading> {
        let reading = |step: u32| {
            let qc = (500.0 + 4000.0 * f64::from(step)).min(30e3);
            ConeReading::new(top + f64::from(step) / 50.0).with_qc(qc).with_fs(200.0)
        };
        (0..99).map(reading).collect()
    };
    let (sounding, _) = FieldRecord::new([push(10.0), push(12.0)]).sounding().unwrap();
    let ground = Profile::from_sounding(sounding).unwrap();
    assert!(ground.layers().len() == 2 && layer_at(&ground, 12.0).qc() > Some(28e3));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn strata_are_few_and_no_stronger_than_their_beds(beds in any_beds()) {
        let ground = profile(readings(&beds, 0.15));
        prop_assert!(ground.layers().len() <= beds.len() + 4);
        let tops = [0.0].into_iter().chain(beds.iter().map(|bed| bed.0));
        for (top, &(bottom, qc, _)) in tops.zip(&beds) {
            let found = layer_at(&ground, (top + bottom) / 2.0).qc().unwrap();
            prop_assert!(found < 2.2 * qc, "{found} for {qc} at {top}");
        }
    }

    #[test]
    fn a_sounding_survives_saving(beds in any_beds(), top in 0.0..8.0, length in 0.0..2.0) {
        let ground = profile(without(&readings(&beds, 0.1), top, top + length));
        let saved: Profile = serde_json::from_str(&serde_json::to_string(&ground).unwrap()).unwrap();
        prop_assert!(saved.cone().is_some() && saved == ground);
    }
}
