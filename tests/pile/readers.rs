//! Damaged files give results or an error, never a panic or a number that is not finite.

use geocapacity::io::pile::Schedule;
use geocapacity::io::soil::Profiles;
use geocapacity::io::table::Table;
use geocapacity::pile::{Designer, Settings};
use geocapacity::report::pile::{Calculation, Tables};
use geocapacity::report::table::Format;
use geocapacity::units::UnitSystem;
use proptest::prelude::*;

use crate::common::damage::damaged;
use crate::properties::seeded;

const SITE: &str = include_str!("../../examples/data/site.ags");
const SECTIONS: &str = include_str!("../../examples/data/sections.csv");
const LAYERS: &str = include_str!("../../examples/data/layers.csv");
const PILES: &str = include_str!("../../examples/data/piles.csv");

fn assess(piles: &str, file: &str, layers: &str) -> geocapacity::Result<()> {
    let profiles = Profiles::from_bytes(file, layers.as_bytes())?;
    let schedule = Schedule::read(&Table::from_bytes("piles.csv", piles.as_bytes())?, &profiles)?;
    let designer = Designer::new(Settings::new()).cross_check(None, 0.9)?;
    let designs = &designer.design_each(&schedule.candidates)?;
    let tables = Tables::new(&designer, &schedule.candidates, UnitSystem::Si);
    for row in crate::common::csv_rows(&tables.capacities(designs).render(Format::Csv)) {
        let has_reason = row["notes"].starts_with("skipped");
        assert!(has_reason || crate::common::number(&row, "total [kN]") > 0.0);
    }
    let (piles, notes) = (designs.len(), &schedule.notes);
    let calculation = Calculation { designs, piles, piles_file: "", ground_file: file, notes };
    calculation.page(&tables).render().unwrap();
    Ok(())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn ags4(site in damaged(SITE, 25)) {
        let _ = assess(SECTIONS, "site.ags", &site);
    }

    #[test]
    fn layers_and_piles(layers in damaged(LAYERS, 3), piles in damaged(PILES, 3), sections in damaged(SECTIONS, 3)) {
        let _ = assess(&piles, "layers.csv", &layers);
        let _ = assess(&sections, "layers.csv", &layers);
    }
}
