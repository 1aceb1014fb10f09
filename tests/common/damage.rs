//! Files with faulty cells, for property tests of the readers.

use proptest::prelude::*;
use proptest::sample::{Index, select};

const CELLS: [&str; 20] = [
    "", "0", "-1", "-9999", "1e308", "1e-300", "NaN", "inf", "0.001", "30", "1999", "50/0", ">é",
    "1 for 0", "\"", "\n", "rock", "PEAT", "all", "GROUP",
];

/// The text with some of its cells replaced.
pub fn damaged(text: &'static str, most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec((any::<Index>(), select(&CELLS[..])), 0..most).prop_map(move |edits| {
        let mut cells: Vec<String> = text.split_inclusive([',', '\n']).map(String::from).collect();
        for (index, content) in edits {
            let cell = index.get_mut(&mut cells);
            *cell = format!("{content}{}", &cell[cell.len() - 1..]);
        }
        cells.concat()
    })
}
