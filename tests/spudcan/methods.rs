//! The field sites are those of Hossain et al. (2019). Only Hu's 46.6 MN and the punch-through at
//! Site 2 are published; the other expected values were worked from the equations, outside this
//! crate.

use approx::assert_relative_eq;
use geocapacity::View;
use geocapacity::spudcan::*;

use crate::seabeds::Bed::{self, Clay, Sand};
use crate::seabeds::{case, layered, leg, site};

fn working(curve: &Curve, symbol: &str) -> f64 {
    curve.working.iter().find(|(name, _)| name == symbol).unwrap().1.number().unwrap()
}

#[test]
fn the_field_sites_give_their_peaks() {
    let sites = [
        (site(3), [264.6, 220.1, 183.6, 405.06, 409.4, 183.6], 196.7),
        (site(2), [278.7, 220.4, 176.4, 417.93, 433.6, 176.4], 200.2),
    ];
    for (site, peaks, insafe) in sites {
        let outcomes = Assessor::new().assess(&site).unwrap().outcomes;
        assert_eq!(outcomes.len(), peaks.len());
        for (outcome, expected) in outcomes.iter().zip(peaks) {
            assert_relative_eq!(outcome.peak.unwrap().pressure, expected, max_relative = 5e-3);
        }
        let assessor = Assessor::new().shear_coefficient(ShearCoefficient::InSafeJip);
        let peak = assessor.peak_pressure(&site, Method::PunchingShear).unwrap().unwrap();
        assert_relative_eq!(peak, insafe, max_relative = 5e-3);
    }
}

#[test]
fn hu_gives_the_published_load_and_its_working() {
    let sites = [
        (site(3), 46_600.0, [1.5454, 35.095, 5.119, 0.6036, 1.0806, 14.401, 6.6429], 363.1, 7.91),
        (site(2), 60_000.0, [1.5731, 35.169, 5.211, 0.6053, 0.9372, 12.566, 6.9403], 331.8, 11.06),
    ];
    for (site, load, values, on_clay, recovery) in sites {
        let curve = Assessor::new().curve(&site, Method::Hu).unwrap();
        let peak = curve.peaks[0];
        assert_relative_eq!(peak.load, load, max_relative = 5e-3);
        assert_relative_eq!(peak.depth + peak.plunge().unwrap(), recovery, max_relative = 1e-3);
        for (symbol, expected) in
            ["IR", "φ", "ψ", "tan φ*", "DF", "E", "Nc0"].into_iter().zip(values)
        {
            assert_relative_eq!(working(&curve, symbol), expected, max_relative = 2e-4);
        }
        let plug = curve.points.iter().find(|it| it.mechanism == Mechanism::SandPlug).unwrap();
        assert_relative_eq!(
            plug.load / site.spudcan().unwrap().area(),
            on_clay,
            max_relative = 5e-4
        );
    }
}

#[test]
fn the_worked_examples_in_clay_are_met() {
    let strong_on_weak = layered(leg(1.0), &[Clay(5.0, 40.0, 0.0), Clay(40.0, 10.0, 0.0)]);
    assert_relative_eq!(strong_on_weak.points[0].load / leg(1.0).area(), 126.0, epsilon = 1e-9);
    assert_eq!(strong_on_weak.points[0].mechanism, Mechanism::ClayPunching);

    // 10 (5 + 0.33 * 10/2)
    let squeezed = layered(leg(1.0), &[Clay(2.0, 10.0, 0.0), Sand(40.0, 30.0)]);
    assert_relative_eq!(squeezed.points[0].load / leg(1.0).area(), 66.5, epsilon = 1e-9);

    let spudcan = Spudcan::new(12.0).with_volume(300.0).with_tip_height(1.0);
    let uniform = layered(spudcan, &[Clay(60.0, 10.0, 0.0)]);
    assert_relative_eq!(working(&uniform, "Hcav"), 3.37, epsilon = 0.006);
    // Deep down V = A (9 su + gamma Hcav) + gamma Vspud.
    let deep = spudcan.area() * (90.0 + 7.0 * 3.365) + 7.0 * 300.0;
    assert_relative_eq!(uniform.points.last().unwrap().load, deep, max_relative = 1e-3);
    assert!(uniform.peaks.is_empty());
}

#[test]
fn soft_clay_logged_in_slices_gains_no_strength() {
    let load = |beds: &[Bed]| layered(leg(1.0), beds).points[0].load;
    let slices = |count: usize, su: fn(f64) -> f64| -> Vec<Bed> {
        (0..count).map(|slice| Clay(0.1, su(slice as f64), 0.0)).collect()
    };
    assert!(load(&slices(400, |n| 5.0 + 0.15 * n)) <= 1.01 * load(&[Clay(40.0, 5.0, 1.5)]));
    assert!(
        load(&slices(400, |n| 10.0 + 10.0 * (n % 2.0))) <= 1.01 * load(&[Clay(40.0, 15.0, 0.0)])
    );
    let on_stiff = [slices(20, |n| 10.0 + 0.02 * n), vec![Clay(30.0, 100.0, 0.0)]].concat();
    assert!(load(&on_stiff) <= 1.01 * load(&[Clay(2.0, 10.2, 0.0), Clay(30.0, 100.0, 0.0)]));
}

#[test]
fn a_drop_onto_uniform_clay_never_recovers() {
    let uniform = case(leg(400.0), &[Sand(9.0, 35.0), Clay(50.0, 10.0, 0.0)]);
    for outcome in Assessor::new().assess(&uniform).unwrap().outcomes {
        assert_eq!(outcome.peak.unwrap().recovery, Recovery::Never, "{}", outcome.method);
    }
    let short = case(leg(400.0), &[Sand(9.0, 35.0), Clay(6.0, 10.0, 0.1)]);
    let curve = Assessor::new().curve(&short, Method::Hu).unwrap();
    assert_eq!(curve.peaks[0].recovery, Recovery::Beyond(15.0));
}

#[test]
fn methods_say_when_a_case_is_outside_their_range() {
    let thick = case(leg(100.0), &[Sand(12.0, 35.0), Clay(50.0, 20.0, 1.0)]);
    let declined = Assessor::new().assess(&thick).unwrap().declined;
    assert_eq!(declined.iter().map(|it| &it.0).collect::<Vec<_>>(), ["hu", "lee", "surrogate"]);
    assert!(declined[0].1.to_string().contains("Hs/D is 1.2,"));
    let stiff = case(leg(100.0), &[Sand(6.0, 35.0), Clay(50.0, 60.0, 1.0)]);
    assert!(Assessor::new().assess(&stiff).unwrap().notes[0].to_string().contains("calibrated"));
}

#[test]
fn views_give_back_the_records() {
    let row = |view: SpudcanView, case: &SpudcanCase| view.encode(std::slice::from_ref(case));
    let six = row(SpudcanView::SixFeatures, &site(2)).unwrap();
    assert_relative_eq!(
        six.as_slice().unwrap(),
        &[17.87, 7.0, 13.5, 9.4, 6.7, 1.31][..],
        epsilon = 1e-12
    );
    assert_relative_eq!(
        row(SpudcanView::SandRatios, &site(2)).unwrap()[[0, 2]],
        1.31 * 13.5 / 17.87
    );
    let record = ThreeLayerClay::new([10.0, 40.0, 40.0], [2.0, 4.0, 20.0]);
    let clay = record.try_into().unwrap();
    let features = row(SpudcanView::ThreeLayers, &clay).unwrap();
    assert_eq!(features.as_slice().unwrap(), [10.0, 40.0, 40.0, 2.0, 4.0, 20.0]);
    assert!(row(SpudcanView::ClayRatios, &clay).unwrap_err().to_string().contains("diameter"));
    assert!(row(SpudcanView::SixFeatures, &clay).is_err());
    let sized = record.with_diameter(8.0).try_into().unwrap();
    assert_eq!(row(SpudcanView::ClayRatios, &sized).unwrap()[[0, 3]], 0.5);
    let bands = row(SpudcanView::Bands, &case(leg(1.0), &[Sand(5.0, 35.0), Clay(9.0, 20.0, 2.0)]));
    assert_eq!(bands.unwrap().as_slice().unwrap(), [10.0, 0.5, 8.5, 20.0, 20.0, 25.0, 40.0]);
}

#[test]
fn a_cone_that_is_partly_in_bears_on_its_contact_diameter() {
    // 0.3 gamma N_gamma (pi/4) Dc^3 = 20 MN with Vesic's 48.03 gives Dc = 5.613 m.
    let spudcan = Spudcan::new(10.0).with_preload(20e3).with_tip_height(2.0);
    let curve = layered(spudcan, &[Sand(40.0, 35.0)]);
    assert_relative_eq!(spudcan.tip_depth(curve.penetration.unwrap()), 1.1226, max_relative = 5e-3);
    assert_eq!((curve.points[0].depth, curve.points[0].load), (-2.0, 0.0));
}

#[test]
fn a_hair_of_sand_changes_no_capacity() {
    let whole = layered(leg(1.0), &[Clay(8.0, 10.0, 1.0), Clay(40.0, 18.0, 1.0)]);
    let seamed =
        layered(leg(1.0), &[Clay(8.0, 10.0, 1.0), Sand(0.005, 35.0), Clay(40.0, 18.0, 1.0)]);
    for point in whole.points {
        assert_relative_eq!(seamed.load_at(point.depth).unwrap(), point.load, max_relative = 0.01);
    }
}
