use geocapacity::tune::{Search, Trial, TrialOutcome};

use crate::{objective, on_threads, space};

#[test]
fn the_estimator_beats_random_trials_and_avoids_failures() {
    let (mut wins, mut failures) = (0, [0, 0]);
    for seed in 0..10 {
        let [guided, random] = [10, 100].map(|random| {
            let search = Search::new(100).random_trials(random).seed(seed);
            search.run(&space(), objective, |_| {}).unwrap()
        });
        wins += usize::from(guided.best_score() > random.best_score());
        failures = [failures[0] + guided.failed(), failures[1] + random.failed()];
        assert_eq!(random.pruned(), 0);
    }
    assert!(wins >= 8 && 2 * failures[0] < failures[1], "{wins} wins, {failures:?} failures");
}

#[test]
fn trials_do_not_depend_on_threads_or_timing() {
    let uneven = |trial: &mut Trial| {
        let pause = trial.point().integer("depth")?.pow(3);
        std::thread::sleep(std::time::Duration::from_micros(pause as u64));
        objective(trial)
    };
    let [one, seven] = [1, 7].map(|threads| {
        on_threads(threads, || Search::new(150).run(&space(), uneven, |_| {}).unwrap())
    });
    assert_eq!(one, seven);
    assert_ne!(one, Search::new(150).seed(1).run(&space(), objective, |_| {}).unwrap());
}

#[test]
fn outcomes_conditions_and_progress_are_recorded() {
    let mut seen = Vec::new();
    let summary = Search::new(80).run(&space(), objective, |progress| seen.push(progress)).unwrap();
    assert!(seen.iter().map(|progress| progress.done).eq(0..=80));
    assert_eq!(seen[80].best, Some(summary.best_score()));
    assert!(summary.pruned() > 0 && summary.failed() > 0);
    for trial in summary.trials() {
        let kind = trial.point.choice("kind").unwrap();
        assert_eq!(trial.point.number("shift").is_ok(), kind == "shifted");
        assert_eq!(trial.outcome == TrialOutcome::Failed("it is broken".into()), kind == "broken");
    }
}

/// The first six scores have a median of 2.
#[test]
fn a_trial_below_the_median_is_pruned() {
    let mut scores = [0.0, 1.0, 2.0, 3.0, 4.0, 2.0, 1.9, 2.1].into_iter();
    let next = std::sync::Mutex::new(move || scores.next().unwrap());
    let scripted = |trial: &mut Trial| {
        let score = next.lock().unwrap()();
        let _ = trial.report(1, score);
        Ok(score)
    };
    let search = Search::new(8).random_trials(6);
    let summary = on_threads(1, || search.run(&space(), scripted, |_| {}).unwrap());
    assert_eq!(summary.trials()[6].outcome, TrialOutcome::Pruned(1.9));
    assert_eq!(summary.trials()[7].outcome, TrialOutcome::Complete(2.1));
}

#[test]
fn a_search_that_cannot_succeed_says_why() {
    for (trials, words) in [(0, "at least 1"), (usize::MAX, "limit"), (30, "the score was NaN")] {
        let error = Search::new(trials).run(&space(), |_| Ok(f64::NAN), |_| {}).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
