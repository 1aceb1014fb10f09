//! Descriptions in the styles of BS 5930, ASTM D2488 and AS 1726. All are made up; each expected
//! soil is the principal one by the rules of its standard.

use geocapacity::soil::Soil::{Chalk, Clay, Gravel, MadeGround, Peat, Rock, Sand, Silt, Void};
use geocapacity::soil::{Layer, Origin, Profile, Property, Rule, Soil, Water};

const CERTAIN: &[(&str, Soil)] = &[
    ("Stiff silty sandy CLAY with a little gravel", Clay),
    ("Soft clay with SAND lenses", Clay),
    ("Soft grey sandy CLAY. SAND is fine.", Clay),
    ("Firm brown and occasional grey gravelly clay. Gravel is fine flint.", Clay),
    ("Firm to stiff brown with light grey mottling gravelly CLAY. Gravel is angular.", Clay),
    ("Very stiff reddish brown with occasional grey veining silty CLAY", Clay),
    ("Stiff blue CLAY. A few brick chips carried down from the MADE GROUND", Clay),
    ("Stiff CLAY with occasional lenses of fine sand and gravel", Clay),
    ("Firm, thinly laminated, grey, silty CLAY; partings of dense sand", Clay),
    ("Stiff BOULDER CLAY", Clay),
    ("LONDON CLAY", Clay),
    ("Weathered London Clay Formation", Clay),
    ("THANET SAND FORMATION: Stiff grey sandy CLAY", Clay),
    ("Mercia Mudstone Group - firm red CLAY", Clay),
    ("Pockets of sand in soft CLAY", Clay),
    ("Gravel-sized lithorelicts in stiff CLAY", Clay),
    ("Sandy LEAN CLAY with gravel (CL), stiff, moist, brown", Clay),
    ("FAT CLAY (CH): gray, medium stiff, trace fine sand", Clay),
    ("CLAY: high plasticity, grey, fine to medium sand", Clay),
    ("Silty CLAY, trace sand and gravel", Clay),
    ("ELASTIC SILT (MH)", Clay),
    ("SILT: olive, wet, soft, clayey", Clay),
    ("Firm to stiff reddish brown slightly sandy clayey SILT. Limited recovery.", Clay),
    ("Firm CLAY becoming sandy below 4.5 m", Clay),
    ("Sand-streaked soft CLAY", Clay),
    ("Rock-hard CLAY", Clay),
    ("Soft grey clay sand is fine", Clay),
    ("V.SOFT SILTY CLAY", Clay),
    ("CL-ML", Clay),
    ("cohesive", Clay),
    ("Non plastic SILT", Silt),
    ("Medium dense sandy SILT with soft pockets", Silt),
    ("SILT with sand (ML), nonplastic, wet", Silt),
    ("Dense SAND and SILT", Silt),
    ("Dense SAND and GRAVEL", Sand),
    ("dense sand with clay lenses", Sand),
    ("SAND, dense, soft clay lenses", Sand),
    ("SILTY SAND WITH CLAY", Sand),
    ("Dense green sand (LONDON CLAY FORMATION)", Sand),
    ("LONDON CLAY FORMATION. Dense grey silty fine SAND.", Sand),
    ("Ringstead Clay: dense grey SAND", Sand),
    ("Medium dense clayey fine to coarse SAND. Clay is soft.", Sand),
    ("POORLY GRADED SAND WITH SILT AND GRAVEL (SP-SM), dense, wet", Sand),
    ("Clayey SAND (SC), medium dense, low plasticity fines", Sand),
    ("Dense clay-bound SAND", Sand),
    ("Dense SAND becoming weak SANDSTONE", Sand),
    ("SP-SM", Sand),
    ("non-cohesive", Sand),
    ("(Medium dense) brown GRAVEL of sandstone", Gravel),
    ("Dense sandy GRAVEL of flint and chalk with low cobble content", Gravel),
    ("Reddish brown clayey angular mudstone and sandstone GRAVEL.", Gravel),
    ("Well-graded GRAVEL with sand (GW), hard angular particles", Gravel),
    ("COBBLES and BOULDERS", Gravel),
    ("Spongy dark brown fibrous PEAT with clay bands", Peat),
    ("Very soft CLAY and PEAT", Peat),
    ("Medium dense SAND, grey, and PEAT", Peat),
    ("Stiff CLAY with gravel, cobbles, and sand", Clay),
    ("Structureless CHALK composed of silty GRAVEL", Chalk),
    ("Weak MUDSTONE, joints with clay fill", Rock),
    ("Extremely weak MUDSTONE recovered as a stiff gravelly CLAY", Rock),
    ("Weak interbedded SILTSTONE recovered as clayey gravel", Rock),
    ("Strong LIMESTONE with small voids", Rock),
    (" Rock ", Rock),
    ("Soft CLAY with brick (MADE GROUND)", MadeGround),
    ("Stiff brown CLAY. (Possible Made Ground)", MadeGround),
    ("Firm brown CLAY. FILL", MadeGround),
    ("MADE GROUND: Dense sandy GRAVEL", MadeGround),
    ("Made-ground - loose SAND", MadeGround),
    ("Grass over firm sandy clay TOPSOIL with roots", MadeGround),
    ("sand fill", MadeGround),
    ("Asphalt.", MadeGround),
    ("Cavity, rods dropped. Traces of SAND.", Void),
];

const UNCERTAIN: &[(&str, Soil)] = &[
    ("Grey slightly sandy CLAY/SILT", Clay),
    ("SILT / CLAY", Silt),
    ("Interbedded dense SAND and soft CLAY", Sand),
    ("Dense SAND interbedded with firm CLAY", Sand),
    ("SAND with interbedded clay layers", Sand),
    ("Alternating beds of clay, silt and sand", Clay),
    ("Medium dense SAND becoming soft CLAY with depth", Sand),
    ("Dense SAND. Becoming firm sandy CLAY below 6.5 m.", Sand),
    ("Silty SAND grading to CLAY", Sand),
    ("Clayey SAND to sandy CLAY", Sand),
    ("Angular GRAVEL in a soft clay matrix", Gravel),
    ("Soft very clayey SAND", Sand),
    ("Soft grey SILT", Silt),
    ("Clayey SILT", Silt),
    ("SILT (ML), low plasticity", Silt),
    ("Organic SILT", Silt),
    ("Brown SAND, and clay", Sand),
    ("Loose SAND, and soft CLAY", Sand),
    ("Medium dense SAND (SP) and soft lean CLAY (CL)", Sand),
    ("Gravel, sand, silt and clay", Silt),
    ("SAND (becoming soft CLAY)", Sand),
    ("SC/CL", Sand),
];

fn layer(description: &str) -> Layer {
    let soil = Soil::from_description(description).unwrap();
    Layer::new(0.0, 10.0, soil).with_description(description)
}

fn filled(layer: Layer) -> Profile {
    Profile::new([layer]).unwrap().with_water(Water::at(1.0)).unwrap()
}

#[test]
fn the_main_noun_decides_in_any_letter_case() {
    let mut wrong = Vec::new();
    for (cases, is_uncertain) in [(CERTAIN, false), (UNCERTAIN, true)] {
        for &(text, soil) in cases {
            for text in [text.into(), text.to_lowercase(), text.to_uppercase()] {
                let read = Soil::from_description(&text)
                    .map(|soil| (soil, layer(&text).with_n(20.0).has_uncertain_drainage()));
                if read != Some((soil, is_uncertain)) {
                    wrong.push(format!("{text}: {read:?}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_minor_constituent_alone_names_no_soil() {
    for text in ["No recovery", "Brown, with some gravel", "Traces of SAND.", "", "(", ". ."] {
        assert_eq!(Soil::from_description(text), None, "{text}");
    }
}

#[test]
fn carbonate_and_cement_are_those_of_the_principal_soil() {
    let flags = |text| (layer(text).is_carbonate(), layer(text).is_cemented());
    assert_eq!(flags("Dense calcareous SAND"), (true, false));
    assert_eq!(flags("SAND, carbonate, weakly cemented"), (true, true));
    assert_eq!(flags("Non-calcareous uncemented SAND"), (false, false));
    assert_eq!(flags("Stiff CLAY with calcareous nodules"), (false, false));
}

#[test]
fn measured_values_are_evidence_too() {
    assert!(layer("sand").with_su(18.0).with_n(3.0).has_uncertain_drainage());
    assert!(!layer("sand").with_su(0.0).with_n(3.0).has_uncertain_drainage());
    assert!(layer("silt").with_n(4.0).has_uncertain_drainage());
    assert!(layer("silt").with(Property::Qc, 600.0).has_uncertain_drainage());
    assert!(layer("silt").with_su(35.0).with_phi(28.0).has_uncertain_drainage());
    assert!(!layer("Soft SILT").with_su(35.0).has_uncertain_drainage());
    assert!(!layer("clay").with_su(35.0).with_phi(24.0).has_uncertain_drainage());
}

#[test]
fn each_reading_is_the_plain_soil_and_has_a_strength() {
    let mixed = filled(layer("CLAY/SILT").with_n(14.0));
    let [(_, drained), (_, undrained)] = mixed.readings() else { panic!("two readings") };
    assert_eq!(drained.layers()[0].phi(), filled(layer("silt").with_n(14.0)).layers()[0].phi());
    assert_eq!(undrained.layers()[0].su(), Some(84.0));
    assert!(drained.readings().is_empty());

    // 0.22 x (20 x 10 - 9.81 x 9) kPa at the bottom.
    let sandy = filled(layer("SAND and CLAY").with_phi(32.0).with_unit_weight(20.0));
    assert!((sandy.readings()[1].1.layers()[0].su_at(10.0).unwrap() - 24.58).abs() < 0.01);
    let clayey = filled(layer("SAND and CLAY").with_su(40.0));
    assert_eq!(clayey.readings()[0].1.layers()[0].phi(), Some(25.0));
}

/// BS 5930's soft clay ends at 40 kPa.
#[test]
fn a_second_soil_keeps_its_own_consistency() {
    for text in [
        "Medium dense SAND interbedded with soft CLAY",
        "Medium dense SAND; interbedded with soft CLAY",
        "Medium dense SAND (SP) and soft lean CLAY (CL)",
        "COBBLES and BOULDERS in a soft clay matrix",
    ] {
        let mixed = filled(layer(text).with_n(20.0));
        assert_eq!(mixed.readings()[1].1.layers()[0].su(), Some(40.0), "{text}");
    }
}

#[test]
fn a_test_far_above_the_description_is_limited_without_a_jump() {
    let su = |n| filled(layer("Very soft CLAY").with_n(n)).layers()[0].get(Property::Su).unwrap();
    assert_eq!((su(18.0).value, su(18.0).origin), (20.0, Origin::Derived(Rule::Description)));
    assert_eq!(su(4.0).value, 24.0);
    let weight = |layer| filled(layer).layers()[0].unit_weight();
    assert_eq!(weight(layer("Very soft CLAY").with_n(18.0)), weight(layer("clay").with_su(20.0)));
    for step in 1..200 {
        let n = f64::from(step) / 10.0;
        assert!((su(n * 1.01).value / su(n).value - 1.0).abs() < 0.021, "{n}");
    }
    let loose = filled(layer("Loose SAND").with_n(45.0));
    assert_eq!(loose.layers()[0].delta(), filled(layer("sand").with_n(10.0)).layers()[0].delta());
    assert_eq!(loose.notes()[0].kind().name(), "test-above-description");
    let given = filled(layer("Very soft CLAY").with_su(200.0));
    assert_eq!(given.notes()[0].kind().name(), "su-above-description");
    let range = filled(layer("Soft CLAY, becoming stiff").with_n(25.0));
    assert_eq!(range.layers()[0].su(), Some(150.0));
}

#[test]
fn a_profile_is_checked_when_it_is_loaded() {
    let profile = filled(layer("Soft SILT").with_n(6.0).settling()).with_ground_level(3.0).unwrap();
    let saved = serde_json::to_string(&profile).unwrap();
    assert_eq!(serde_json::from_str::<Profile>(&saved).unwrap(), profile);
    assert!(serde_json::from_str::<Profile>(&saved.replace("10.0", "-1.0")).is_err());
}
