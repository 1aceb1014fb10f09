//! The Layers table: its other names, its levels, and several files at once.

use geocapacity::io::soil::{Profiles, read_all_profiles, read_profiles};
use geocapacity::report::ground::layers_table;
use geocapacity::report::table::Format;
use geocapacity::soil::{Origin, Profile, Property, Rule, SoilClass, Water};
use geocapacity::units::UnitSystem;

use crate::common::{Scratch, run};

fn read(table: &str) -> geocapacity::Result<Profile> {
    Ok(Profile::clone(Profiles::from_bytes("layers.csv", table.as_bytes())?.get("B")?))
}

#[test]
fn levels_and_depths_give_the_same_profile() {
    let by_depth = "profile,Depth From [m],Depth To [m],soil,n,water table [m],ground level [m]\n\
                    B,0,4.2,clay,8,1.5,12.3\nB,4.2,20,sand,25,,\n";
    let by_level = "profile,top level [m],bottom level [m],soil,n,water level [m]\n\
                    B,8.1,-7.7,sand,25,10.8\nB,12.3,8.1,clay,8,\n";
    assert_eq!(read(by_level).unwrap(), read(by_depth).unwrap());
    assert_eq!(read(by_level).unwrap().level_at(2.0), Some(10.3));
}

#[test]
fn a_level_that_cannot_be_placed_is_refused() {
    for (columns, cells, cause) in [
        ("water level [m]", "98", "needs a ground level"),
        ("ground level [m],top level [m]", "10,9", "disagrees"),
        ("depth from [m]", "0", "same quantity"),
        ("drainage", "wet", "not drained, undrained or uncertain"),
    ] {
        let table = format!("profile,top [m],bottom [m],soil,{columns}\nB,0,5,sand,{cells}\n");
        let fault = read(&table).unwrap_err().to_string();
        assert!(fault.contains(cause), "{fault}");
    }
}

#[test]
fn qc_gives_strengths_directly() {
    let table = "profile,top [m],bottom [m],soil,unit weight [kN/m3],qc [MPa],water table [m]\n\
                 B,0,10,clay,18,0.79,0\nB,10,20,sand,20,12,\n";
    let profile = read(table).unwrap();
    let [clay, sand] = profile.layers() else { panic!("two layers") };
    // (790 - 5 x 18) / 14; and 17.6 + 11 log10(120 / sqrt(1.3285)).
    let (su, phi) = (clay.get(Property::Su).unwrap(), sand.get(Property::Phi).unwrap());
    assert_eq!((su.value, su.origin), (50.0, Origin::Derived(Rule::SuFromQc)));
    assert!((phi.value - 39.79).abs() < 0.01 && phi.origin == Origin::Derived(Rule::PhiFromQc));
}

#[test]
fn a_given_phi_limits_delta() {
    let table =
        "profile,top [m],bottom [m],soil,n,phi [deg],water table [m]\nB,0,30,sand,45,26,1\n";
    assert_eq!(read(table).unwrap().layers()[0].delta(), Some(21.0));
}

#[test]
fn the_written_table_gives_the_same_ground() {
    let table = "profile,top [m],bottom [m],soil,n,shaft friction [kPa],toe resistance [MPa],\
                 settles,drainage,ground level [m]\n\
                 B,0,4,Very soft CLAY,14,,,yes,,5\nB,4,6,Soft SILT,9,,,,,\n\
                 B,6,8,silt,4,,,,drained,\nB,8,12,chalk,,30,4,,,\n";
    let own = Profiles::from_bytes("layers.csv", table.as_bytes()).unwrap();
    let chalk = &own.get("B").unwrap().layers()[3];
    assert_eq!((chalk.shaft_friction(), chalk.toe_resistance()), (Some(30.0), Some(4000.0)));
    assert_eq!(own.get("B").unwrap().layers()[2].class(), SoilClass::Sand);

    let samples =
        ["site.ags", "sounding.gef"].map(|it| read_profiles(format!("examples/data/{it}")));
    for profiles in samples.into_iter().map(Result::unwrap).chain([own]) {
        let profiles = profiles.with_water(Water::at(1.2)).unwrap();
        let written = layers_table(&profiles, UnitSystem::Si).render(Format::Csv);
        let again = Profiles::from_bytes("again.csv", written.as_bytes()).unwrap();
        for ((_, first), (_, second)) in profiles.iter().zip(again.iter()) {
            assert_eq!(first.ground_level(), second.ground_level());
            for (a, b) in first.layers().iter().zip(second.layers()) {
                let flags = |it: &geocapacity::soil::Layer| {
                    (it.class(), it.has_uncertain_drainage(), it.settles(), it.gives_friction())
                };
                assert_eq!(flags(a), flags(b));
                for property in [Property::Su, Property::Phi, Property::UnitWeight] {
                    let [a, b] = [a, b].map(|it| it.get(property).map_or(0.0, |it| it.value));
                    assert!((a - b).abs() <= 1e-6 * a, "{property:?}: {a} {b}");
                }
            }
        }
    }
}

#[test]
fn a_folder_is_read_whole_and_shared_names_are_told_apart() {
    let scratch = Scratch::new();
    let table = |names: [&str; 2]| {
        format!("profile,top [m],bottom [m],soil\n{},0,5,sand\n{},0,5,clay\n", names[0], names[1])
    };
    let first = scratch.file("a.csv", table(["B1", "B2"]));
    scratch.file("b.CSV", table(["B2", "B3"]));
    scratch.file("notes.pdf", "not read");
    let profiles = read_all_profiles(&[scratch.path(""), first]).unwrap();
    let names: Vec<&str> = profiles.iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["B1", "a.csv:B2", "b.CSV:B2", "B3"]);
}

#[test]
fn the_written_table_follows_an_edit_and_a_refusal_is_reported() {
    let scratch = Scratch::new();
    let layers =
        |table: &str| run(&["layers", &scratch.file("layers.csv", table), "--format", "csv"]).ok();
    let filled = layers(
        "profile,top [m],bottom [m],soil,unit weight [kN/m3],n\nB,0,5,clay,18,8\nB,5,9,sand,19,50/75mm\n",
    );
    assert!(filled.stderr.contains("no water table") && filled.stderr.contains("taken as 50"));
    let edited = |from, to| layers(&filled.stdout.replace(from, to)).rows().remove(0);
    assert_eq!(edited("clay,18,8,", "clay,18,10,")["su [kPa]"], "60");
    let own = edited(",48,", ",35,");
    assert!(own["su [kPa]"] == "35" && own["origin"].contains("su: given"));
}

#[test]
fn the_report_plots_the_holes_by_level() {
    let scratch = Scratch::new();
    let report = scratch.path("ground.html");
    run(&["layers", "examples/data/site.ags", "--water-table", "1.5m", "--report", &report]).ok();
    let html = std::fs::read_to_string(report).unwrap();
    assert!(["Level [m]", "Undrained strength", "BH5"].iter().all(|words| html.contains(words)));
}
