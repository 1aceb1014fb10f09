//! Pipes, progress bars, and the files that a command must not overwrite.

use std::process::Stdio;

use crate::common::{Run, Scratch, command, run};

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut layers = command(&["layers", "examples/data/seabed.csv"]);
    let outcome = Run::of(layers.stdout(Stdio::from(writer))).ok();
    assert!(!outcome.stderr.contains("error") && !outcome.stderr.contains("panic"));
}

#[test]
fn no_progress_bar_is_drawn_off_a_terminal() {
    let (legs, seabed) = ("examples/data/spudcans.csv", "examples/data/seabed.csv");
    let messages = run(&["spudcan", legs, "--layers", seabed, "--samples", "50"]).ok().stderr;
    assert!(messages.lines().all(|it| it.starts_with("note: ") || it.starts_with("warning: ")));
    assert!(!messages.contains(['\r', '\u{1b}']));
}

#[test]
fn two_outputs_are_never_one_file_however_it_is_spelt() {
    let scratch = Scratch::new();
    let table = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/simulated-summaries.csv");
    let journal = scratch.file("s.json", "kept");
    let tune = |out| {
        let mut tune = command(&["tune", table, "--target", "capacity", "--journal", "s.json"]);
        Run::of(tune.args(["--out", out]).current_dir(scratch.path("")))
    };
    tune("./s.json").refused(&["two outputs"]);
    tune("absent/model.json").refused(&["absent/model.json"]);
    assert_eq!(std::fs::read_to_string(journal).unwrap(), "kept");
}
