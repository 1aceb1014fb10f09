//! The HTML reports.

use crate::common::{Scratch, browser, run};

const SITE: [&str; 4] =
    ["pile", "examples/data/sections.csv", "--layers", "examples/data/site.ags"];

#[test]
fn an_id_stays_text_and_a_failed_run_leaves_the_report_alone() {
    let scratch = Scratch::new();
    let (report, layers) = (scratch.path("piles.html"), "examples/data/layers.csv");
    let assess = |toe| {
        let piles = format!(
            "id,profile,section,toe depth [m]\n<script>,B1,HP12x74,9\n=1+1,B1,HP12x74,{toe}"
        );
        let piles = scratch.file("piles.csv", piles);
        run(&["pile", &piles, "--layers", layers, "--report", &report, "--format", "csv"])
    };
    assert!(assess(12).ok().stdout.contains("\n'=1+1,"));
    let html = std::fs::read_to_string(&report).unwrap();
    assert!(html.contains("script") && !html.contains("<script"));
    run(&["pile", &report, "--layers", layers, "--report", &report]).refused(&["overwritten"]);
    assess(99).refused(&["below the profile"]);
    assert_eq!(std::fs::read_to_string(&report).unwrap(), html);
}

#[test]
#[ignore = "needs Chromium"]
fn the_pile_report_shows_in_a_browser() {
    let scratch = Scratch::new();
    let report = scratch.path("piles.html");
    for (units, depth) in [("si", "Depth [m]"), ("us", "Depth [ft]")] {
        run(&[&SITE[..], &["--report", &report, "--units", units]].concat()).ok();
        let page = browser::open(&report);
        let charts: Vec<_> = page.figures.iter().filter(|it| it.contains("required")).collect();
        assert_eq!(charts.len(), 2);
        assert!(charts.iter().all(|chart| chart.contains(depth) && chart.contains("clay")));
        assert!(charts[0].contains("90% interval"));
        for words in ["Carried.", "api in BH3", "What was not checked", "SPT refusal", "GEC-12"] {
            assert!(page.text.contains(words), "{words}");
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_load_test_report_shows_in_a_browser() {
    let scratch = Scratch::new();
    let report = scratch.path("tests.html");
    run(&["load-test", "examples/data/load-test.csv", "--report", &report]).ok();
    let page = browser::open(&report);
    assert_eq!(page.figures.len(), 2);
    assert!(page.figures.iter().all(|it| it.contains("Davisson's line") && it.contains("[mm]")));
    assert!(page.text.contains("Not reached") && page.text.contains("1357 kN"));
}
