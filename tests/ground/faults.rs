//! Made-up files that were once read as stronger ground than they describe. `right/` holds the same
//! ground written plainly, and the figures are the API capacities of those plain files.

use geocapacity::io::soil::{Profiles, read_profiles};
use geocapacity::note::Severity;
use geocapacity::pile::{Method, Pile, PileCase, Settings, Shape};
use geocapacity::soil::{SoilClass, Water};

use crate::common::{number, run};

const FOLDER: &str = "tests/fixtures/faults/reading";

fn read(name: &str) -> geocapacity::Result<Profiles> {
    read_profiles(format!("{FOLDER}/{name}"))
}

/// The pile of `pile.csv`.
fn total(name: &str, method: Method) -> Option<f64> {
    let profiles = read(name).unwrap().with_water(Water::at(1.0)).unwrap();
    let pile = Pile::precast(Shape::Square, 0.35).unwrap();
    let case = PileCase::new(pile, profiles.get("B").unwrap().clone(), 8.0).unwrap();
    method.capacity(&case, &Settings::new()).ok().map(|capacity| capacity.total())
}

fn warns_of(name: &str, kind: &str) -> bool {
    let notes = read(name).unwrap().all_notes();
    notes.iter().any(|note| note.kind().name() == kind && note.severity() == Severity::Warning)
}

#[test]
fn each_file_gives_the_capacities_of_its_plain_form() {
    for (name, api) in [
        ("next-sentence.ags", None),
        ("lower-case.ags", None),
        ("mentions-made-ground.ags", None),
        ("non-plastic.csv", Some(221.0)),
        ("noun-first.csv", None),
        ("joined-legend.ags", Some(194.0)),
        ("blows-in-metres.ags", Some(254.0)),
        ("no-refusal.ags", Some(108.0)),
        ("extrapolated-n.ags", Some(1404.0)),
        ("self-weight.ags", Some(303.0)),
        ("n60-alone.ags", Some(441.0)),
        ("deviator-stress.ags", Some(330.0)),
        ("averaged-strengths.ags", None),
        ("remoulded.ags", Some(378.0)),
        ("less-than.ags", Some(111.0)),
        ("inch-mark.ags", Some(155.0)),
    ] {
        for &method in Method::BOREHOLE {
            let plain = total(&format!("right/{name}"), method);
            assert!(plain.is_some() && total(name, method) == plain, "{name} by {method:?}");
        }
        let read = total(name, Method::Api).unwrap();
        assert!(api.is_none_or(|api: f64| (read - api).abs() < 1.0), "{name}: {read}");
    }
}

#[test]
fn clay_is_clay_and_each_strength_keeps_its_depth() {
    for name in
        ["next-sentence.ags", "lower-case.ags", "mentions-made-ground.ags", "noun-first.csv"]
    {
        let profiles = read(name).unwrap();
        let profile = profiles.get("B").unwrap();
        assert!(profile.layers()[0].class() == SoilClass::Clay && profile.readings().is_empty());
    }
    let profiles = read("averaged-strengths.ags").unwrap();
    let layers = profiles.get("B").unwrap().layers();
    let layers: Vec<_> = layers.iter().map(|layer| (layer.bottom(), layer.su())).collect();
    assert_eq!(layers, [(5.5, Some(120.0)), (12.0, Some(20.0))]);
}

#[test]
fn clay_or_silt_gives_no_more_than_clay() {
    for &method in Method::BOREHOLE {
        let either = total("clay-or-silt.csv", method).unwrap();
        assert!(either <= total("right/clay-or-silt.csv", method).unwrap());
    }
}

#[test]
fn a_high_count_in_very_soft_clay_is_named_and_not_believed() {
    assert!(warns_of("soft-clay-high-n.ags", "test-above-description"));
    let profiles = read("soft-clay-high-n.ags").unwrap();
    assert_eq!(profiles.get("B").unwrap().layers()[0].su(), Some(20.0));
}

#[test]
fn a_toe_in_a_void_is_declined() {
    assert!(Method::BOREHOLE.iter().all(|&method| total("void.ags", method).is_none()));
    assert!(warns_of("void.ags", "void"));
}

#[test]
fn what_cannot_be_read_is_named() {
    let fault = |name| read(name).unwrap_err().to_string();
    assert!(fault("duplicate-heading.ags").contains("row 7: ISPT_NVAL: heads two columns"));
    assert!(fault("near-horizontal.ags").contains("inclined at 5°"));
    assert!(warns_of("strength-below-log.ags", "test-below-log"));
    assert!(warns_of("water-as-level.csv", "water-below-log"));
}

#[test]
fn a_dead_gauge_is_left_out_with_a_warning() {
    let file = format!("{FOLDER}/dead-gauge.csv");
    let pile = ["--width", "355mm", "--length", "13m", "--axial-stiffness", "3780MN"];
    let run = run(&[&["load-test", &file, "--format", "csv"][..], &pile].concat());
    assert!(run.stderr.starts_with("warning: T: \"dial 2\" reads 0 mm"), "{}", run.stderr);
    assert_eq!(number(&run.rows()[0], "davisson [kN]").round(), 1357.0);
}
