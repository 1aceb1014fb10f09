//! `predict --tests`, and tests that did not fail.

use geocapacity::model::{Observation, SiteScatter};

use crate::common::{Row, Run, Scratch, number, run};

const SAMPLE: &str = "examples/data/simulated-summaries.csv";
const COLUMNS: &str = "material,open ended,area [cm2],perimeter [mm],length [m],soil,mean n";
const PILE: &str = "concrete,no,1225,1400,18,sand,22";

struct Site {
    scratch: Scratch,
    model: String,
}

impl Site {
    fn new(kind: &str) -> Self {
        let scratch = Scratch::new();
        let model = scratch.path("model.json");
        run(&["fit", SAMPLE, "--target", "capacity", "--kind", kind, "--out", &model]).ok();
        Self { scratch, model }
    }

    fn predict(&self, piles: &str, tests: &str) -> Run {
        let (piles, tests) =
            (self.scratch.file("piles.csv", piles), self.scratch.file("tests.csv", tests));
        run(&["predict", &self.model, &piles, "--tests", &tests, "--format", "csv"])
    }

    /// The prediction for the pile that was tested.
    fn after(&self, columns: &str, outcome: &str) -> Row {
        let tests = format!("{COLUMNS},{columns}\n{PILE},{outcome}\n");
        self.predict(&format!("{COLUMNS}\n{PILE}\n"), &tests).rows().remove(0)
    }
}

fn width(row: &Row) -> f64 {
    number(row, "upper [kN]") / number(row, "lower [kN]")
}

#[test]
fn a_test_shifts_and_narrows_its_own_site_alone() {
    let site = Site::new("pile");
    let piles = format!("site,{COLUMNS}\nNorth,{PILE}\nSouth,{PILE}\n");
    let outcome = site.predict(
        &piles,
        &format!("site,{COLUMNS},capacity [kN]\nnorth,{PILE},2000\neast,{PILE},1\n"),
    );
    for words in
        ["no test is at its site", "row 3: the test is at a site where nothing is predicted"]
    {
        assert!(outcome.stderr.contains(words), "{}", outcome.stderr);
    }
    let [north, south] = &outcome.rows()[..] else { panic!() };
    let (before, after) =
        (number(north, "prediction before [kN]"), number(north, "prediction [kN]"));
    assert!(1.1 * before < after && after < 2000.0 && width(north) < width(south));
    assert_eq!((number(south, "prediction [kN]"), &*south["tests"]), (before, "0"));
    assert!(number(north, "design after one more [kN]") > number(north, "design [kN]"));
    site.predict(&piles, &format!("{COLUMNS},capacity [kN]\n{PILE},2000\n"))
        .refused(&["tests.csv", "site"]);
}

#[test]
fn a_test_that_held_is_read_in_every_spelling_and_never_lowers_a_prediction() {
    for kind in ["table", "pile"] {
        let site = Site::new(kind);
        let value = |columns, outcome| number(&site.after(columns, outcome), "prediction [kN]");
        let held = value("capacity [kN]", ">1800");
        for (columns, outcome) in [
            ("capacity [kN],max load [kN]", ",1800"),
            ("capacity [kN],max load [MN]", "n/a,1.8"),
            ("max load [kN]", "1800"),
            ("capacity [MN]", "≥ 1.8"),
        ] {
            assert!((value(columns, outcome) / held - 1.0).abs() < 1e-9, "{columns}");
        }
        assert!(held > value("capacity [kN],max load [kN]", "1800,2500"));
        let idle = site.after("capacity [kN]", ">100");
        assert!(
            (number(&idle, "design [kN]") / number(&idle, "design before [kN]") - 1.0).abs() < 1e-3
        );
    }
}

#[test]
fn max_load_is_a_bound_and_never_a_feature() {
    let scratch = Scratch::new();
    let table = "length [m],capacity [kN],max load [kN]\n10,500,600\n20,1000,1200\n30,,1400\n15,>700,700\n25,,\n";
    let (table, model) = (scratch.file("tests.csv", table), scratch.path("model.json"));
    let said = run(&["fit", &table, "--target", "capacity", "--out", &model]).ok().stderr;
    for words in ["2 of 4 tests did not fail", "4 records of length [m]\n", "row 6"] {
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn a_test_that_cannot_be_right_is_named() {
    let (site, piles) = (Site::new("pile"), format!("{COLUMNS}\n{PILE}\n"));
    let predict = |outcome: &str| {
        site.predict(
            &piles,
            &format!("id,{COLUMNS},capacity [kN],max load [MN]\nT7,{PILE},{outcome}\n"),
        )
    };
    predict("1800,0.6").refused(&["tests.csv, row 2", "above the test's max load"]);
    let slip = predict("180000,");
    assert!(slip.stderr.contains("row 2 (T7): the test lies too far above"), "{}", slip.stderr);
    assert_eq!(slip.rows()[0]["tests"], "0");
}

#[test]
fn a_high_test_gains_a_bounded_factor_that_never_jumps() {
    let factor = |step: i32| {
        let test = Observation::Exact(1000.0 * 1.01f64.powi(step));
        SiteScatter::SPT_METHODS.update([test.log_ratio(1000.0)]).factor()
    };
    for step in -300..300 {
        assert!(
            factor(step) < 2.4 && (factor(step + 1) / factor(step) - 1.0).abs() < 0.02,
            "{step}"
        );
    }
}
