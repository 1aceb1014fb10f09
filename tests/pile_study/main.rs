//! The pile study, on simulated piles.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

use std::fs;

use common::{Row, Scratch, browser, csv_rows, number};
use geocapacity::Result;
use geocapacity::io::soil::Profiles;
use geocapacity::io::table::Table;
use geocapacity::report::table::Format;
use geocapacity::study::pile::{Database, Findings, Selection, Simulation, Study};

const PILES: &str = include_str!("../../examples/data/simulated-load-tests.csv");
const LAYERS: &str = include_str!("../../examples/data/simulated-load-test-layers.csv");

fn read(piles: &str, layers: &str) -> Result<Database> {
    let profiles = Profiles::from_bytes("layers.csv", layers.as_bytes())?;
    Database::read(&Table::from_bytes("piles.csv", piles.as_bytes())?, &profiles)
}

fn run(study: Study, piles: &str) -> Result<Findings> {
    study.trials(2).run(&read(piles, LAYERS)?, |_, _| {})
}

fn rows(findings: &Findings) -> Vec<Row> {
    csv_rows(&findings.results().render(Format::Csv))
}

/// The sample with the capacity in the given rows, counted from zero, replaced.
fn with_capacity(replace: impl Fn(usize) -> bool, capacity: &str) -> String {
    let line = |(at, line): (usize, &str)| match line.rsplit_once(',') {
        Some((start, _)) if at > 0 && replace(at - 1) => format!("{start},{capacity}\n"),
        _ => format!("{line}\n"),
    };
    PILES.lines().enumerate().map(line).collect()
}

#[test]
fn the_sample_files_are_the_simulators() {
    let simulation = Simulation::new(60, 0).unwrap();
    assert!(simulation.piles().render(Format::Csv).lines().eq(PILES.lines()));
    assert!(simulation.layers().render(Format::Csv).lines().eq(LAYERS.lines()));
}

#[test]
fn every_simulation_has_the_papers_shape_and_can_be_read() {
    for seed in 0..20 {
        let simulation = Simulation::new(Simulation::PAPER_PILES, seed).unwrap();
        assert_eq!(simulation.database().unwrap().notes(), [""; 0]);
        let piles = csv_rows(&simulation.piles().render(Format::Csv));
        let count = |kind| {
            piles.iter().filter(|row| row["type"].split(' ').any(|word| word == kind)).count()
        };
        assert_eq!(["pipe", "h", "precast", "timber"].map(count), [145, 165, 193, 43]);
        assert!(piles.iter().all(|row| (2.5..=100.0).contains(&number(row, "toe depth [m]"))));
    }
}

#[test]
fn results_cover_every_cell_and_rival() {
    let mut last = (0, 0);
    let study = Study::new().trials(2);
    let rows =
        rows(&study.run(&read(PILES, LAYERS).unwrap(), |done, all| last = (done, all)).unwrap());
    assert_eq!(last, (76, 76));
    assert!(rows.iter().all(|row| row["data"] == "simulated" && number(row, "mape") > 0.0));
    let of = |subset: &'static str| rows.iter().filter(move |row| row["subset"] == subset);
    assert_eq!(["train", "test", "unused"].map(|subset| of(subset).count()), [38, 38, 24]);
    assert!(of("test").all(|row| row["piles"] == "18"));
    assert!(of("unused").all(|row| number(row, "piles") + number(row, "training piles") == 42.0));
    let rivals = ["fhwa", "usace", "api", "lambda", "mlp", "svr", "boosting"];
    assert!(of("common test").map(|row| &row["model"]).eq(rivals));
}

/// The expected MAPE is worked out here from the predictions, by the paper's equation 1.
#[test]
fn repeats_take_the_next_seeds_and_their_predictions_give_their_scores() {
    let findings = run(Study::new().seed(4).repeats(2), PILES).unwrap();
    let second: Vec<Row> = rows(&findings).into_iter().filter(|row| row["seed"] == "5").collect();
    assert_eq!(second, rows(&run(Study::new().seed(5), PILES).unwrap()));

    let scored = second.iter().find(|row| row["subset"] == "unused").unwrap();
    let mut predictions = csv_rows(&findings.predictions().render(Format::Csv));
    let labels = ["seed", "model", "feature set", "training piles", "subset"];
    predictions.retain(|row| labels.iter().all(|&label| row[label] == scored[label]));
    let error =
        |row: &Row| (number(row, "predicted [kN]") / number(row, "measured [kN]") - 1.0).abs();
    let mape = predictions.iter().map(error).sum::<f64>() / predictions.len() as f64;
    assert!((mape / number(scored, "mape") - 1.0).abs() < 1e-6);
    assert!(findings.report().unwrap().contains(" of 2 seeds"));
}

/// Most piles' capacities matter, but those of the 18 test piles must change no model.
#[test]
fn test_piles_choose_nothing_unless_asked_to() {
    let training_rows = |selection, piles: &str| {
        let mut rows = rows(&run(Study::new().select_on(selection), piles).unwrap());
        rows.retain(|row| row["subset"] == "train");
        rows
    };
    let plain = training_rows(Selection::Validation, PILES);
    let changed = |pile| with_capacity(|row| row == pile, "9999");
    let unseen =
        (0..60).map(changed).find(|piles| training_rows(Selection::Validation, piles) == plain);
    let leaking = training_rows(Selection::Test, PILES);
    assert_ne!(training_rows(Selection::Test, &unseen.unwrap()), leaking);
    assert!(leaking.iter().all(|row| row["selected on"] == "test (leaks)"));
}

#[test]
fn a_killed_study_resumes_to_the_same_results() {
    let scratch = Scratch::new();
    let study = Study::new().journals(scratch.path("journals"));
    let whole = run(study.clone(), PILES).unwrap();
    for (at, entry) in fs::read_dir(scratch.path("journals")).unwrap().enumerate() {
        let path = entry.unwrap().path();
        let bytes = fs::read(&path).unwrap();
        fs::write(&path, &bytes[..bytes.len() * at / 37]).unwrap();
    }
    assert_eq!(run(study.clone(), PILES).unwrap().report().unwrap(), whole.report().unwrap());
    let error = run(study.select_on(Selection::Test), PILES).unwrap_err();
    assert!(error.to_string().contains("data differs"), "{error}");
}

#[test]
fn unusable_tables_are_refused_by_row() {
    let short: Vec<&str> = PILES.lines().take(60).collect();
    for (piles, words) in [
        (with_capacity(|row| row == 4, ""), "row 6"),
        (with_capacity(|row| row == 4, "0"), "row 6"),
        (PILES.replace("capacity [kN]", "load [kN]"), "capacity"),
        (short.join("\n"), "needs 60 piles"),
    ] {
        let error = read(&piles, LAYERS).unwrap_err().to_string();
        assert!(error.contains("piles.csv") && error.contains(words), "{error}");
    }
}

#[test]
fn other_ids_are_not_called_simulated() {
    let [piles, layers] = [PILES, LAYERS].map(|table| table.replace("simulated", "P"));
    let findings = Study::new().trials(2).run(&read(&piles, &layers).unwrap(), |_, _| {}).unwrap();
    assert!(!findings.report().unwrap().contains("simulated"));
    assert_eq!(rows(&findings)[0]["data"], "measured");
}

#[test]
#[ignore = "needs Chromium"]
fn the_report_shows_seven_labelled_figures_in_a_browser() {
    let scratch = Scratch::new();
    let report = run(Study::new().select_on(Selection::Test), PILES).unwrap().report().unwrap();
    let page = browser::open(&scratch.file("report.html", report));
    assert!(page.title.contains("simulated") && page.text.contains("That leaks"));
    assert!((1..=7).all(|figure| page.text.contains(&format!("Figure {figure}. "))));
    assert_eq!((page.figures.len(), page.tables), (2 + 7 + 2 + 36, 5));
    assert!(page.figures.iter().all(|figure| figure.contains("simulated")));
}
