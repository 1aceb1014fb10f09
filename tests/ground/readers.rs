//! Damaged files give results or an error, never a panic or a number that is not finite.

use geocapacity::io::pile::{LoadTests, TestedPile};
use geocapacity::io::soil::Profiles;
use geocapacity::io::table::Table;
use geocapacity::report::ground::layers_table;
use geocapacity::report::load_test;
use geocapacity::report::table::Format;
use geocapacity::soil::Soil;
use geocapacity::soil::borehole::blow_count;
use geocapacity::units::UnitSystem;
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::damage::damaged;
use crate::seeded;

const SITE: &str = include_str!("../../examples/data/site.ags");
const LAYERS: &str = include_str!("../../examples/data/layers.csv");
const CURVES: &str = include_str!("../../examples/data/load-test.csv");

fn survives_writing(file: &str, text: &str) -> bool {
    let written = |profiles| layers_table(&profiles, UnitSystem::Si).render(Format::Csv);
    let Ok(table) = Profiles::from_bytes(file, text.as_bytes()).map(written) else { return true };
    written(Profiles::from_bytes("again.csv", table.as_bytes()).unwrap()) == table
}

#[rustfmt::skip]
const WORDS: [&str; 30] = [
    "CLAY", "sand", "Silt", "with", "of", "becoming", "interbedded", "and", "/", "(", ")", ".", ",",
    ":", "-", "lenses", "very", "soft", "London", "İ", "50", "for", "0.3", "mm", "=", "\"", "N", ">",
    "some", "0,",
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn ags4(site in damaged(SITE, 25)) {
        prop_assert!(survives_writing("site.ags", &site));
    }

    #[test]
    fn layers(layers in damaged(LAYERS, 3)) {
        prop_assert!(survives_writing("layers.csv", &layers));
    }

    #[test]
    fn any_words(words in prop::collection::vec(select(&WORDS[..]), 0..12)) {
        for text in [words.join(" "), words.concat()] {
            prop_assert_eq!(Soil::from_description(&text), Soil::from_description(&text.to_ascii_uppercase()));
            prop_assert!(blow_count(&text).is_none_or(|count| (0.0..=100.0).contains(&count)));
        }
    }

    #[test]
    fn load_tests(curves in damaged(CURVES, 4)) {
        let table = Table::from_bytes("curves.csv", curves.as_bytes());
        if let Ok(tests) = table.and_then(|table| LoadTests::read(&table, TestedPile::default())) {
            for (_, test) in tests.iter() {
                prop_assert!(test.davisson().capacity().is_none_or(|it| it > 0.0 && it <= test.max_load()));
            }
            load_test::training_table(&tests).render(Format::Csv);
            let _ = load_test::page(&tests, UnitSystem::Si);
        }
    }
}
