//! Slips are caught in any row, and sound records are left alone.

use geocapacity::model::{Dataset, Observation};

use crate::{Simulated, training};

fn left_out(data: &Simulated) -> Vec<String> {
    let screened = training(data.dataset(|&y| y.into()));
    let ids = (1..=data.y.len()).map(|id| id.to_string());
    ids.filter(|id| !screened.dataset().ids().contains(id)).collect()
}

#[test]
fn sound_tables_of_any_size_lose_no_record() {
    for seed in 0..200 {
        let data =
            Simulated::new([8, 15, 40, 300][seed as usize % 4], 1, 2 + seed as usize % 7, seed);
        assert_eq!(left_out(&data), [""; 0], "{seed}");
    }
}

#[test]
fn a_lost_decimal_mark_is_found_in_the_target_or_a_feature() {
    for (seed, factor) in (0..60).zip([1e3, 100.0, 0.01, 1e-3].into_iter().cycle()) {
        let (mut data, row) = (Simulated::new(20, 2, 4, seed), seed as usize % 40);
        match seed as usize % 5 {
            4 => data.y[row] *= factor,
            column => data.x[[row, column]] *= factor,
        }
        assert_eq!(left_out(&data), [(row + 1).to_string()], "{seed}");
    }
}

#[test]
fn several_slips_do_not_hide_each_other() {
    let mut data = Simulated::new(30, 2, 3, 0);
    for (row, factor) in [(3, 1e3), (4, 1e3), (20, 30.0), (41, 1e-3), (50, 0.0)] {
        data.y[row] *= factor;
    }
    assert_eq!(left_out(&data), ["4", "5", "21", "42", "51"]);
}

#[test]
fn a_test_that_stopped_very_early_is_no_slip() {
    let data = Simulated::new(40, 1, 3, 0);
    let early = |(row, &y): (usize, &f64)| {
        if row % 9 == 0 { Observation::AtLeast(y / 50.0) } else { y.into() }
    };
    let tests = Dataset::new(data.cases(), data.y.iter().enumerate().map(early)).unwrap();
    assert_eq!(training(tests).dataset().len(), 40);
}
