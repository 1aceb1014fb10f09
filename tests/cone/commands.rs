//! Soundings through the commands.

use approx::assert_relative_eq;

use crate::common::{Row, Scratch, number, run};

const SOUNDING: &str = "examples/data/sounding.gef";
const PILES: &str = "examples/data/sounding-piles.csv";

fn csv(arguments: &[&str]) -> Vec<Row> {
    run(&[arguments, &["--format", "csv"]].concat()).rows()
}

fn column<'a>(rows: &'a [Row], header: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[header].as_str()).collect()
}

#[test]
fn cpt_prints_every_reading_by_the_chosen_nkt() {
    let cpt = |more: &[&str]| run(&[&["cpt", SOUNDING, "--format", "csv"], more].concat());
    let usual = cpt(&["--water-table", "1.2m"]);
    let header = "profile,depth [m],qc [MPa],qt [MPa],fs [kPa],ic,soil,su [kPa],phi [deg]\n";
    assert!(usual.stdout.starts_with(header) && !usual.stderr.contains("water table"));
    let (usual, cautious) = (usual.rows(), cpt(&["--water-table", "1.2m", "--nkt", "21"]).rows());
    assert_eq!(usual.len(), 501);
    let su = |rows: &[Row]| number(&rows[160], "su [kPa]");
    assert_relative_eq!(su(&usual) / su(&cautious), 1.5, max_relative = 1e-6);

    assert!(cpt(&[]).ok().stderr.contains("warning: sounding: no water table"));
    cpt(&["--nkt", "22", "--nkt-range", "10,20"]).refused(&["leaves out the best estimate"]);
    run(&["cpt", "examples/data/layers.csv"]).refused(&["layers.csv", "no usable cone sounding"]);
}

#[test]
fn the_report_keeps_a_name_as_text() {
    let scratch = Scratch::new();
    let table = "profile,depth [m],qc [MPa],fs [kPa],u2 [kPa]\n<b>,0,5,30,0\n<b>,9,8,50,90\n";
    let report = scratch.path("cpt.html");
    run(&["cpt", &scratch.file("a.csv", table), SOUNDING, "--units", "us", "--report", &report])
        .ok();
    let page = std::fs::read_to_string(report).unwrap();
    assert!(
        page.matches("<svg").count() == 14 && page.contains("qt [tsf]") && !page.contains("<b>")
    );
}

#[test]
fn a_pile_takes_the_cone_methods_and_needs_a_water_table() {
    let rows = csv(&["pile", PILES, "--layers", SOUNDING]);
    assert_eq!(column(&rows, "method")[..2], ["unified", "lcpc"]);
    assert_eq!(column(&rows, "basis")[..2], ["load at D/10", "ultimate"]);
    // Both piles pass the lens of clay that ends at 16.8 m.
    assert!(rows.iter().all(|row| number(row, "toe depth [m]") > 17.3));

    let scratch = Scratch::new();
    let pile = |name, columns, values| {
        let table = format!(
            "id,profile,type,shape,width [m],{columns}\nP,all,precast,square,0.4,{values}\n"
        );
        run(&["pile", &scratch.file(name, table), "--layers", SOUNDING])
    };
    pile("dry.csv", "toe depth [m]", "18").refused(&["water table"]);
    let deep = pile("deep.csv", "toe depth [m],water table [m]", "25.8,1");
    assert!(
        deep.stderr.contains("sounding.gef ends at 26 m, above the bottom of the toe zone"),
        "{deep:?}"
    );
}

#[test]
fn the_written_strata_give_what_the_sounding_gives() {
    let scratch = Scratch::new();
    let strata = run(&["layers", SOUNDING, "--water-table", "1.2m", "--format", "csv"]).ok().stdout;
    let [from_strata, from_sounding] = [scratch.file("strata.csv", strata).as_str(), SOUNDING]
        .map(|ground| csv(&["pile", PILES, "--layers", ground, "--methods", "api,usace"]));
    for (one, other) in from_strata.iter().zip(&from_sounding) {
        assert_relative_eq!(
            number(one, "total [kN]"),
            number(other, "total [kN]"),
            max_relative = 1e-6
        );
    }
}

#[test]
fn a_leg_gets_its_bounds_from_the_range_of_nkt() {
    let leg = ["spudcan", "examples/data/sounding-legs.csv", "--summary", "--layers"];
    let summary = |more: &[&str]| {
        csv(&[&leg[..], &["examples/data/sounding-seabed.csv"], more].concat()).remove(0)
    };
    let (usual, narrow) = (summary(&[]), summary(&["--nkt", "14", "--nkt-range", "13,15"]));
    assert_eq!(usual["verdict"], "punch-through");
    assert!(number(&narrow, "penetration [m]") < number(&usual, "penetration [m]"));
}
