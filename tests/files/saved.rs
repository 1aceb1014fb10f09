//! Model files and journals that an earlier version saved. They must open in every later one, so
//! never write them again; `tests/fixtures/saved/make.sh` adds a folder for a new format.

use approx::assert_relative_eq;

use crate::common::{Scratch, csv_rows, run};

/// Each folder, with its models that correct methods which have changed since.
const FOLDERS: [(&str, &[&str]); 2] = [
    ("tests/fixtures/saved/v1", &["/pile.json", "/spudcan.json"]),
    ("tests/fixtures/saved/v2", &[]),
];

/// The expected values are what the version that saved each model predicted with it.
#[test]
fn every_saved_model_predicts_what_it_did_or_says_why_not() {
    for (folder, moved) in FOLDERS {
        let text = std::fs::read_to_string(format!("{folder}/expected.txt")).unwrap();
        let cases: Vec<&str> = text.split("$ ").skip(1).collect();
        assert!(cases.len() >= 18);
        for (call, expected) in cases.iter().map(|case| case.split_once('\n').unwrap()) {
            let outcome = run(&Vec::from_iter(call.split(' ')));
            let has_moved = moved.iter().any(|model| call.contains(model));
            assert_eq!(outcome.stderr.contains("fit it again"), has_moved, "{call}");
            let (found, expected) = (outcome.rows(), csv_rows(expected));
            assert_eq!(found.len(), expected.len(), "{call}");
            // A network sums in f32, in an order that depends on the processor.
            let tolerance = if has_moved { 0.1 } else { 1e-4 };
            for (found, expected) in found.iter().zip(&expected) {
                for (header, cell) in expected {
                    match (found[header].parse::<f64>(), cell.parse::<f64>()) {
                        (Ok(found), Ok(cell)) => {
                            assert_relative_eq!(found, cell, max_relative = tolerance)
                        }
                        _ => assert!(has_moved || &found[header] == cell, "{call}: {header}"),
                    }
                }
            }
        }
    }
}

#[test]
fn every_saved_journal_resumes() {
    let scratch = Scratch::new();
    let learners = |(folder, _)| ["mlp", "svr", "boosting"].map(|learner| (folder, learner));
    for (folder, learner) in FOLDERS.into_iter().flat_map(learners) {
        let (table, model) =
            (format!("{folder}/simulated-summaries.csv"), scratch.path("model.json"));
        let saved = std::fs::read(format!("{folder}/{learner}.jsonl")).unwrap();
        let journal = scratch.file("journal.jsonl", &saved);
        let search = ["--learner", learner, "--trials", "8", "--journal", &journal];
        let arguments = ["tune", &table, "--target", "capacity", "--out", &model];
        let notes = run(&[&arguments[..], &search].concat()).ok().stderr;
        assert!(notes.contains("8 trials") && notes.contains("6 from the journal"), "{notes}");
        assert!(std::fs::read(&journal).unwrap().starts_with(&saved));
    }
}
