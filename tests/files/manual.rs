//! The commands that the help and the manual show.
//!
//! In a `console` block, what follows a line `$ geocapacity ...` must be its standard output, and a
//! line `...` stands for any lines. Lines of `note:` or `warning:` must be among its messages.

use std::fs;
use std::path::PathBuf;

use crate::common::{Run, Scratch, command, run};

/// Learned figures differ a little between processors.
const TOLERANCE: f64 = 0.02;

/// A command in a text, and the output shown under it.
struct Example<'a> {
    call: &'a str,
    shown: Vec<&'a str>,
}

fn examples(text: &str) -> Vec<Example<'_>> {
    let mut examples: Vec<Example<'_>> = Vec::new();
    let mut is_output = false;
    for line in text.lines().map(str::trim) {
        let prompts = ["$ geocapacity ", "geocapacity ", "cargo run --release -- "];
        if let Some(call) = prompts.iter().find_map(|prompt| line.strip_prefix(prompt)) {
            is_output = line.starts_with('$');
            examples.push(Example { call, shown: Vec::new() });
        } else if line.starts_with("```") {
            is_output = false;
        } else if let Some(example) = examples.last_mut().filter(|_| is_output) {
            example.shown.push(line);
        }
    }
    examples
}

/// Runs the examples of `text` in order, in a folder of their own, and gives what differs.
fn differences(text: &str) -> Vec<String> {
    let (scratch, samples) = (Scratch::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/examples/"));
    let difference = |Example { call, shown }| {
        let (call, output) = call.split_once(" > ").unwrap_or((call, "printed.txt"));
        let words = arguments(call).into_iter().map(|word| word.replace("examples/", samples));
        let run = Run::of(command(&[]).args(words).current_dir(scratch.path(""))).ok();
        assert!(run.stdout.lines().count() > 1, "{call}");
        scratch.file(output, &run.stdout);
        let messages = run.stderr.replace(samples, "examples/");
        let (said, results): (Vec<&str>, Vec<&str>) =
            shown.iter().partition(|it| it.starts_with("note: ") || it.starts_with("warning: "));
        let printed: Vec<&str> = run.stdout.lines().filter(|it| !it.is_empty()).collect();
        let results: Vec<&str> = results.into_iter().filter(|it| !it.is_empty()).collect();
        let agrees = (results.is_empty() || is_excerpt(&results, &printed))
            && said.iter().all(|line| messages.lines().any(|it| is_alike(line, it)));
        (!agrees).then(|| format!("$ geocapacity {call}\n{}{messages}", run.stdout))
    };
    examples(text).into_iter().filter_map(difference).collect()
}

/// Words, or phrases in double quotation marks.
fn arguments(call: &str) -> Vec<&str> {
    let pieces = call.split('"').enumerate();
    pieces
        .flat_map(|(at, it)| if at % 2 == 1 { vec![it] } else { it.split_whitespace().collect() })
        .collect()
}

fn is_excerpt(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([], _) => printed.is_empty(),
        (["...", rest @ ..], _) => {
            (0..=printed.len()).any(|skip| is_excerpt(rest, &printed[skip..]))
        }
        ([line, rest @ ..], [first, others @ ..]) => {
            is_alike(line, first) && is_excerpt(rest, others)
        }
        (_, []) => false,
    }
}

fn is_alike(shown: &str, printed: &str) -> bool {
    let words =
        |line| str::split(line, [' ', ',']).filter(|word| !word.chars().all(|it| it == '-'));
    let is_near =
        |(shown, printed): (&str, &str)| match (shown.parse::<f64>(), printed.parse::<f64>()) {
            (Ok(shown), Ok(printed)) => (shown - printed).abs() <= TOLERANCE * printed.abs(),
            _ => shown == printed,
        };
    words(shown).count() == words(printed).count() && words(shown).zip(words(printed)).all(is_near)
}

#[test]
fn each_command_has_an_example_in_its_help_that_runs() {
    let overview = run(&["--help"]).ok().stdout;
    let listed = overview.lines().skip_while(|it| *it != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next()).filter(|it| *it != "help");
    let help = |name| {
        let help = run(&[name, "--help"]).ok().stdout;
        assert!(help.contains(&format!("\n  geocapacity {name} ")), "{help}");
        help
    };
    let helps: Vec<String> = names.map(help).collect();
    assert!(helps.len() >= 8 && differences(&helps.concat()).is_empty());
}

#[test]
fn every_command_in_the_manual_prints_what_is_shown() {
    let folders = ["docs", "docs/guides"].into_iter().flat_map(fs::read_dir).flatten();
    let pages = folders.map(|entry| entry.unwrap().path()).chain([PathBuf::from("README.md")]);
    let pages = pages.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let texts: Vec<String> = pages.map(|path| fs::read_to_string(path).unwrap()).collect();
    assert!(texts.iter().map(|text| examples(text).len()).sum::<usize>() > 8);
    let differences: Vec<String> = texts.iter().flat_map(|text| differences(text)).collect();
    assert!(differences.is_empty(), "these now print otherwise:\n{}", differences.join("\n"));
}
