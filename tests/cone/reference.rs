//! Against other programs; `tests/fixtures/cone/README.md` names them.

use std::collections::HashMap;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use geocapacity::pile::{CapacityCalculator, Material, Method, Pile, PileCase, Settings, Shape};
use geocapacity::soil::cone::{ConeReading, Sounding};
use geocapacity::soil::{Profile, Water};

struct Row(HashMap<String, String>);

impl Row {
    fn get(&self, header: &str) -> Option<f64> {
        self.0[header].parse().ok()
    }

    fn at(&self, header: &str) -> f64 {
        self.get(header).unwrap()
    }
}

fn rows(name: &str) -> Vec<Row> {
    let path = format!("{}/tests/fixtures/cone/{name}.csv", env!("CARGO_MANIFEST_DIR"));
    csv::Reader::from_path(path).unwrap().deserialize().map(|row| Row(row.unwrap())).collect()
}

fn under_water(readings: impl IntoIterator<Item = ConeReading>, water_table: f64) -> Profile {
    let profile = Profile::from_sounding(Sounding::new(readings).unwrap()).unwrap();
    profile.with_water(Water::at(water_table).with_unit_weight(10.0)).unwrap()
}

fn sounding(name: &str) -> Profile {
    let mut rows = rows("soundings");
    rows.retain(|row| row.0["profile"] == name);
    let reading = |row: &Row| {
        let reading = ConeReading::new(row.at("depth [m]")).with_qt(1e3 * row.at("qt [MPa]"));
        reading.with_fs(row.at("fs [kPa]")).with_unit_weight(row.at("unit weight [kN/m3]"))
    };
    under_water(rows.iter().map(reading), rows[0].at("water table [m]"))
}

#[test]
fn interpretation_matches_groundhog() {
    for row in rows("interpretation") {
        let (depth, total) = (row.at("depth [m]"), row.at("total stress [kPa]"));
        let water_table = depth - (total - row.at("effective stress [kPa]")) / 10.0;
        let last = |unit_weight: Option<f64>| {
            let reading = |depth| {
                let reading = ConeReading::new(depth).with_qc(1e3 * row.at("qc [MPa]"));
                let reading = reading.with_fs(row.at("fs [kPa]")).with_u2(row.at("u2 [kPa]"));
                reading.with_area_ratio(row.at("area ratio")).with_unit_weight(unit_weight)
            };
            let profile = under_water([0.0, depth].map(reading), water_table);
            profile.cone().unwrap().readings().last().unwrap()
        };
        let found = last(Some(total / depth));
        assert_relative_eq!(found.qt, 1e3 * row.at("qt [MPa]"), max_relative = 1e-9);
        assert_abs_diff_eq!(found.ic, row.at("Ic"), epsilon = 1e-4);
        for (found, header) in [
            (found.su, "su, Nkt 14 [kPa]"),
            (found.phi, "phi [deg]"),
            (found.relative_density, "Dr Baldi"),
            (Some(last(None).unit_weight), "spec unit weight Robertson [kN/m3]"),
        ] {
            assert_eq!(found.is_some(), row.get(header).is_some(), "{header}");
            assert_relative_eq!(
                found.unwrap_or(0.0),
                row.get(header).unwrap_or(0.0),
                max_relative = 1e-4
            );
        }
    }
}

#[test]
fn unified_matches_the_uwa_calculator() {
    for (row, expected) in rows("piles").iter().zip(rows("expected")) {
        let pile = match (row.at("width [m]"), row.get("wall [m]")) {
            (width, Some(wall)) => Pile::open_pipe(width, wall),
            (width, None) => Pile::precast(Shape::Round, width),
        };
        let case =
            PileCase::new(pile.unwrap(), sounding(&row.0["profile"]), row.at("toe depth [m]"));
        let case = case.unwrap().with_no_friction_depth(row.at("no friction depth [m]")).unwrap();
        let unified = CapacityCalculator::new(&Method::Unified, &case, &Settings::new()).unwrap();
        let capacity = unified.capacity().unwrap();
        for (found, header, tolerance) in [
            (capacity.shaft(), "shaft [kN]", 0.005),
            (unified.tension().unwrap(), "tension [kN]", 0.005),
            (capacity.toe(), "toe [kN]", 0.015),
        ] {
            let error = found / expected.at(header) - 1.0;
            assert!(error.abs() < tolerance, "{} {header}: {error}", row.0["id"]);
        }
    }
}

#[test]
fn toe_averages_match_groundhog_and_cpyt() {
    for row in rows("koppejan") {
        let pile = Pile::precast(Shape::Round, row.at("width [m]")).unwrap();
        let case = PileCase::new(pile, sounding(&row.0["cpt"]), row.at("toe depth [m]")).unwrap();
        let factor = |method: Method, name: &str| {
            let working = method.working(&case, &Settings::new()).unwrap();
            let factor = working.toe_steps.factors.iter().find(|factor| factor.0 == name);
            factor.unwrap().1.number().unwrap() / 1e3
        };
        // The peers average readings 2 cm apart, which is not quite an integral.
        let koppejan = factor(Method::Lcpc, "Koppejan's average");
        assert_relative_eq!(koppejan, row.at("cpyt koppejan [MPa]"), max_relative = 0.01);
        assert_relative_eq!(
            factor(Method::Lcpc, "qca"),
            row.at("cpyt lcpc qca [MPa]"),
            max_relative = 0.01
        );
    }
}

#[test]
fn lcpc_matches_groundhog() {
    // In the last row groundhog takes firm clay for stiff; the test after this one covers it.
    for row in &rows("lcpc")[..5] {
        let pile = match row.0["category"].as_str() {
            "IIA" => Pile::precast(Shape::Round, 0.4),
            _ => Pile::closed_pipe(0.4, 0.01).unwrap().with_material(Material::Steel),
        };
        let case = PileCase::new(pile.unwrap(), sounding(&row.0["cpt"]), row.at("toe depth [m]"));
        let capacity = Method::Lcpc.capacity(&case.unwrap(), &Settings::new()).unwrap();
        assert_relative_eq!(
            capacity.shaft(),
            row.at("groundhog shaft [kN]"),
            max_relative = 0.0025
        );
        assert_relative_eq!(capacity.toe(), row.at("groundhog toe [kN]"), max_relative = 0.002);
    }
}

#[test]
fn lcpc_in_firm_clay_by_hand() {
    // qc = 300 + 50 z kPa: qc/90 down to 14 m, where it reaches 1 MPa, and qc/40 from there.
    let case = PileCase::new(Pile::precast(Shape::Round, 0.4).unwrap(), sounding("clay"), 22.0);
    let capacity = Method::Lcpc.capacity(&case.unwrap(), &Settings::new()).unwrap();
    let friction = 650.0 * 14.0 / 90.0 + 1200.0 * 8.0 / 40.0;
    let circle = std::f64::consts::PI;
    assert_relative_eq!(capacity.shaft(), friction * circle * 0.4, max_relative = 1e-3);
    assert_relative_eq!(capacity.toe(), 0.45 * 1400.0 * circle * 0.04, max_relative = 1e-3);
}
