//! Other people's measurements, which are not part of the project.

use approx::assert_relative_eq;

use crate::common::{Scratch, csv_rows, data, number, run};

#[test]
#[ignore = "needs GEOCAPACITY_DATA"]
fn curves_give_their_listed_capacities() {
    let olson = run(&["load-test", &data("olson-curve.csv"), "--format", "csv"]).rows();
    assert_relative_eq!(number(&olson[0], "davisson [kN]"), 1943.8, epsilon = 0.05);

    let curves = data("cpt-pile-curves.csv");
    let standard = run(&["load-test", &curves, "--standard-offset", "--format", "csv"]).rows();
    let default = run(&["load-test", &curves, "--format", "csv"]).rows();
    let listed = csv_rows(&std::fs::read_to_string(data("cpt-piles.csv")).unwrap());
    for (standard, default) in standard.iter().zip(&default) {
        let Some(pile) = listed.iter().find(|pile| pile["id"] == standard["id"]) else {
            assert_eq!(standard["result"], "not reached");
            continue;
        };
        let capacity = number(standard, "davisson [kN]");
        assert_relative_eq!(
            capacity,
            number(pile, "capacity [kN]"),
            epsilon = 0.1,
            max_relative = 1e-3
        );
        assert_eq!(standard == default, number(pile, "width [mm]") < 609.6, "{}", pile["id"]);
    }
}

#[test]
#[ignore = "needs GEOCAPACITY_DATA"]
fn every_real_hole_with_spts_gives_a_capacity_or_a_reason() {
    let scratch = Scratch::new();
    let piles = "id,profile,section,toe depth [m],water table [m]\nP,all,HP12x74,5,1\n";
    let piles = scratch.file("piles.csv", piles);
    for (file, holes) in [("44315.ags", 2), ("2370644.ags", 8), ("M621-widening.ags", 24)] {
        let assess =
            |layers: &str| run(&["pile", &piles, "--layers", layers, "--format", "csv"]).rows();
        let file = data(&format!("ags/{file}"));
        let rows = assess(&file);
        let api: Vec<_> = rows.iter().filter(|row| row["method"] == "api").collect();
        assert_eq!(api.len(), holes, "{file}");
        assert!(api.iter().any(|row| !row["total [kN]"].is_empty()));
        for row in api {
            assert!(row["notes"].starts_with("skipped: ") || number(row, "total [kN]") > 0.0);
        }
        let table = run(&["layers", &file, "--format", "csv"]).ok().stdout;
        assert_eq!(assess(&scratch.file("layers.csv", table)), rows);
    }
}

#[test]
#[ignore = "needs GEOCAPACITY_DATA"]
fn each_real_site_gives_a_length_or_says_what_to_supply_in_few_lines() {
    let scratch = Scratch::new();
    let piles = "type,shape,width [mm],design load [kN],safety factor\nprecast,square,350,400,2.5";
    let piles = scratch.file("piles.csv", piles);
    for file in ["44315.ags", "2370644.ags", "M621-widening.ags"] {
        let site = data(&format!("ags/{file}"));
        let options = ["--water-table", "2m", "--summary", "--format", "csv"];
        let run = run(&[&["pile", &piles, "--layers", &site], &options[..]].concat()).ok();
        let says_what = run.stderr.lines().next().unwrap().contains("give that layer");
        assert!(run.stderr.lines().count() <= 15, "{file}");
        assert!(says_what || number(&run.rows()[0], "required length [m]") > 5.0, "{file}");
    }
}
