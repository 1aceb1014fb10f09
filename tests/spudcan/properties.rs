//! Seeded properties over random stacks of sand and clay.

use geocapacity::spudcan::{Assessor, FallGrade, Method, Verdict};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::seabeds::Bed::{self, Clay, Sand, Unknown};
use crate::seabeds::{assess, case, leg, verdict};

const CODE_METHODS: [Method; 4] =
    [Method::LoadSpread3, Method::LoadSpread5, Method::PunchingShear, Method::Layered];

fn beds() -> impl Strategy<Value = Vec<Bed>> {
    let clay = (0.3..12.0, 2.0..120.0, 0.0..3.0).prop_map(|(t, su, k)| Clay(t, su, k));
    let sand = (0.3..12.0, 25.0..42.0).prop_map(|(t, phi)| Sand(t, phi));
    (prop::collection::vec(prop_oneof![3 => clay, 1 => sand], 0..5), 5.0..60.0)
        .prop_map(|(beds, su)| [beds, vec![Clay(50.0, su, 1.0)]].concat())
}

/// With the su of one bed, if it is clay, times `factor`.
fn strengthened(beds: &[Bed], which: prop::sample::Index, factor: f64) -> Vec<Bed> {
    let mut beds = beds.to_vec();
    if let Clay(_, su, gradient) = which.get_mut(&mut beds) {
        (*su, *gradient) = (*su * factor, *gradient * factor);
    }
    beds
}

/// Each bed in `rows` rows, whose strengths differ by 0.2%.
fn finer(beds: &[Bed], rows: usize) -> Vec<Bed> {
    let row = |bed: Bed, index: usize| {
        let (share, wobble) =
            (1.0 / rows as f64, if index.is_multiple_of(2) { 0.999 } else { 1.001 });
        match bed {
            Clay(t, su, k) => Clay(t * share, wobble * (su + k * t * share * index as f64), k),
            Sand(t, phi) => Sand(t * share, phi),
            Unknown(t) => Unknown(t * share),
        }
    };
    beds.iter().flat_map(|&bed| (0..rows).map(move |index| row(bed, index))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn one_percent_of_su_never_turns_safe_into_punch_through(
        beds in beds(), which: prop::sample::Index, pressure in 50.0..700.0,
    ) {
        let verdicts = [0.99, 1.0, 1.01].map(|it| verdict(pressure, &strengthened(&beds, which, it)));
        let jumps = |pair: &[Verdict]| pair.contains(&Verdict::Safe) && pair.contains(&Verdict::PunchThrough);
        prop_assert!(!verdicts.windows(2).any(jumps), "{verdicts:?}");
    }

    #[test]
    fn finer_rows_move_no_peak(beds in beds(), rows in 2..40usize) {
        for &method in Method::DEFAULT {
            let curve = |beds: &[Bed]| Assessor::new().curve(&case(leg(1.0), beds), method).ok();
            let Some((whole, cut)) = curve(&beds).zip(curve(&finer(&beds, rows))) else { continue };
            for peak in whole.peaks.iter().filter(|peak| peak.grade == FallGrade::Drop) {
                let moves = cut.peaks.iter().map(|it| (it.load / peak.load - 1.0).abs());
                prop_assert!(moves.reduce(f64::min).is_some_and(|it| it < 0.01), "{method} {peak:?} {:?}", cut.peaks);
            }
        }
    }

    #[test]
    fn stronger_clay_never_lowers_a_code_methods_pressure(
        beds in beds(), which: prop::sample::Index, factor in 1.01..3.0,
    ) {
        for method in CODE_METHODS {
            let points = |beds: &[Bed]| Assessor::new().curve(&case(leg(1.0), beds), method).map(|it| it.points);
            let (Ok(weak), Ok(strong)) = (points(&beds), points(&strengthened(&beds, which, factor))) else { continue };
            for weak in weak {
                let Ok(at) = strong.binary_search_by(|it| it.depth.total_cmp(&weak.depth)) else { continue };
                prop_assert!(strong[at].net_pressure >= weak.net_pressure * (1.0 - 1e-9), "{method} {weak:?} {:?}", strong[at]);
                prop_assert!(strong[at].load >= weak.load * (1.0 - 1e-6), "{method} {weak:?} {:?}", strong[at]);
            }
        }
    }

    #[test]
    fn a_heavier_preload_still_punches_through(beds in beds(), pressure in 30.0..600.0) {
        let assessment = assess(pressure, &beds);
        let loads = assessment.outcomes.iter().filter_map(|it| it.peak).map(|peak| peak.load);
        prop_assert!(loads.chain(assessment.penetration_range.1).all(|it| it.is_finite() && it >= 0.0));
        let heavier = verdict(1.3 * pressure, &beds);
        prop_assert!(assessment.verdict != Verdict::PunchThrough || heavier == Verdict::PunchThrough);
    }
}
