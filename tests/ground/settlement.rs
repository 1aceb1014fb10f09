//! The load-settlement curve.

use geocapacity::pile::{Basis, CapacityCalculator, LoadSettlement, LoadTest};
use geocapacity::pile::{Method, Pile, PileCase, Settings, Shape};
use geocapacity::soil::{Layer, Profile, Soil, Water};
use proptest::prelude::*;

fn curve(case: &PileCase) -> LoadSettlement {
    let calculator = CapacityCalculator::new(&Method::Api, case, &Settings::new()).unwrap();
    LoadSettlement::new(&calculator).unwrap()
}

fn case(pile: Pile, layers: Vec<Layer>, toe_depth: f64) -> PileCase {
    let water = Water::at(0.0).with_unit_weight(10.0);
    PileCase::new(pile, Profile::new(layers).unwrap().with_water(water).unwrap(), toe_depth)
        .unwrap()
}

/// openpile 1.0.3, for a plugged pipe in clay. Past 6.1 mm the top of the shaft softens, there to
/// 0.9 of its peak and here to 0.8.
#[test]
fn the_api_curve_matches_openpile() {
    let clay = Layer::new(0.0, 30.0, Soil::Clay).with_unit_weight(18.0);
    let pile = Pile::closed_pipe(0.61, 0.0127).unwrap().with_modulus(210e6).unwrap();
    let curve = curve(&case(pile, vec![clay.with_su(20.0).with_su_gradient(4.0)], 20.0));
    for line in include_str!("../fixtures/settlement/api-load-settlement.csv").lines().skip(1) {
        let cells: Vec<f64> = line.split(',').map(|cell| cell.parse().unwrap()).collect();
        let error = curve.settlement_at(cells[0]).unwrap() * 1e3 / cells[1] - 1.0;
        assert!(error.abs() < if cells[1] < 6.1 { 0.001 } else { 0.003 }, "{line}: {error}");
    }
}

#[test]
fn a_free_length_adds_its_elastic_shortening() {
    let sand = vec![Layer::new(0.0, 30.0, Soil::Sand).with_n(20.0)];
    let pile = Pile::precast(Shape::Square, 0.4).unwrap().with_modulus(25e6).unwrap();
    let flush = case(pile, sand, 12.0);
    let proud = flush.clone().with_head_depth(-8.0).unwrap();
    let [flush, proud] = [flush, proud].map(|case| curve(&case).settlement_at(500.0).unwrap());
    assert!((proud - flush - 500.0 * 8.0 / (0.16 * 25e6)).abs() < 1e-7);
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    #[test]
    fn the_curve_agrees_with_itself_and_with_a_test_along_it(
        width in 0.25..1.5, toe in 3.0..90.0, boundary in 1.0..95.0, su in 10.0..250.0, n in 2.0..60.0,
    ) {
        let layers = vec![
            Layer::new(0.0, boundary, Soil::Clay).with_su(su),
            Layer::new(boundary, 100.0, Soil::Sand).with_n(n),
        ];
        let pile = Pile::open_pipe(width, width / 40.0).unwrap();
        let case = case(pile, layers, toe);
        let (curve, capacity) = (curve(&case), Method::Api.capacity(&case, &Settings::new()).unwrap());
        let peak = curve.load_on(Basis::Ultimate);
        prop_assert!(peak <= capacity.total() * 1.000_001 && peak >= 0.8 * capacity.total());
        prop_assert!(curve.settlement_at(peak).is_some() && curve.settlement_at(1.001 * peak).is_none());
        let settlement = curve.settlement_at(0.5 * peak).unwrap();
        prop_assert!((curve.load_at(settlement) / (0.5 * peak) - 1.0).abs() < 1e-3);

        let readings = (0..=3000).map(|it| f64::from(it) * 5e-4).map(|it| (curve.load_at(it), it));
        let stiffness = pile.material_area().unwrap() * pile.modulus();
        let test = LoadTest::new(width, toe, stiffness, readings).unwrap();
        let davisson = test.davisson().capacity().unwrap();
        prop_assert!((davisson / curve.load_on(Basis::Davisson) - 1.0).abs() < 0.01);
    }
}
