use std::fs;

use geocapacity::Result;
use geocapacity::tune::{Search, Summary, TrialOutcome};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::common::{Run, Scratch, python};
use crate::{objective, space};

fn run(path: &str, trials: usize) -> Result<Summary> {
    Search::new(trials).journal(path).run(&space(), objective, |_| {})
}

proptest! {
    #![proptest_config(Config {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn a_journal_cut_anywhere_resumes_to_the_same_trials(share in 0.0..1f64, power in 1..5) {
        let scratch = Scratch::new();
        let path = scratch.path("journal");
        let whole = run(&path, 40).unwrap();
        let bytes = fs::read(&path).unwrap();
        let kept = &bytes[..(share.powi(power) * bytes.len() as f64) as usize];
        fs::write(&path, kept).unwrap();
        let resumed = run(&path, 40).unwrap();
        prop_assert_eq!(resumed.trials(), whole.trials());
        let lines = kept.iter().filter(|&&byte| byte == b'\n').count();
        prop_assert_eq!(resumed.resumed(), lines.saturating_sub(2));
        prop_assert_eq!(run(&path, 10).unwrap().resumed(), 40);
    }

    #[test]
    fn a_changed_byte_never_panics(share in 0.0..1f64, byte in b'0'..=b'9') {
        let scratch = Scratch::new();
        let path = scratch.path("journal");
        run(&path, 12).unwrap();
        let mut bytes = fs::read(&path).unwrap();
        let at = (share * bytes.len() as f64) as usize;
        bytes[at] = byte;
        fs::write(&path, &bytes).unwrap();
        match run(&path, 14) {
            Ok(summary) => prop_assert_eq!(summary.trials().len(), 14),
            Err(_) => prop_assert_eq!(fs::read(&path).unwrap(), bytes),
        }
    }
}

#[test]
fn another_search_or_file_is_refused_and_left_alone() {
    let scratch = Scratch::new();
    let (path, search) = (scratch.path("journal"), Search::new(20));
    run(&path, 12).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    let outside =
        scratch.file("outside", text.replace(r#""params":{"depth":"#, r#""params":{"depth":9"#));
    let added = scratch.file("added", text.clone() + "{\"op_code\":4,\"worker_id\":\"a-1\"}\n");
    for (path, search, space, words) in [
        (&added, search.clone(), space(), "row 15: another program, such as Optuna, added"),
        (&path, search.clone().seed(1), space(), "seed differs"),
        (&path, search.clone().subject("other"), space(), "data differs"),
        (&path, search.clone(), space().uniform("more", 0.0..=1.0), "search space differs"),
        (&outside, search.clone(), space(), "row 3: this line of the journal is damaged"),
        (&scratch.file("table.csv", "a,b\n1,2"), search.clone(), space(), "not a journal"),
        (&scratch.file("note.txt", "one line"), search.clone(), space(), "not a journal"),
    ] {
        let before = fs::read(path).unwrap();
        let error = search.journal(path).run(&space, objective, |_| {}).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(fs::read(path).unwrap(), before);
    }
}

#[test]
fn two_searches_cannot_share_a_journal() {
    let scratch = Scratch::new();
    let path = scratch.path("journal");
    let second = |_| assert!(run(&path, 9).unwrap_err().to_string().contains("another search"));
    Search::new(9).journal(&path).run(&space(), objective, second).unwrap();
}

/// Copying the study makes Optuna validate each trial. The note is what optuna-dashboard adds.
const LOAD: &str = r#"
import json, sys, optuna
from optuna.storages.journal import JournalFileBackend, JournalStorage
study = optuna.load_study(study_name=None, storage=JournalStorage(JournalFileBackend(sys.argv[1])))
optuna.create_study().add_trials(study.trials)
study.set_user_attr("note", "seen")
trials = [[t.params, t.value, t.state.name, list(t.intermediate_values.items())] for t in study.trials]
print(json.dumps({"best": study.best_params, "trials": trials}))
"#;

#[test]
#[ignore = "needs Optuna, through GEOCAPACITY_PYTHON"]
fn optuna_reads_the_same_trials() {
    let scratch = Scratch::new();
    let path = scratch.path("journal");
    let summary = run(&path, 60).unwrap();
    let printed = Run::of(python().args(["-c", LOAD, &path])).ok().stdout;
    let trials = summary.trials().iter().map(|trial| {
        let state = match trial.outcome {
            TrialOutcome::Complete(_) => "COMPLETE",
            TrialOutcome::Pruned(_) => "PRUNED",
            _ => "FAIL",
        };
        json!([trial.point, trial.outcome.score(), state, trial.reports])
    });
    let expected = json!({"best": summary.best().point, "trials": Vec::from_iter(trials)});
    assert_eq!(serde_json::from_str::<Value>(&printed).unwrap(), expected);
    assert_eq!(run(&path, 70).unwrap().resumed(), 60);

    Run::of(python().args(["-c", &format!("{LOAD}study.ask()"), &path])).ok();
    assert!(run(&path, 80).unwrap_err().to_string().contains("such as Optuna, added this trial"));
}
