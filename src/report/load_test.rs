//! The report on static load tests.

use super::page::{Page, Tone};
use super::pile::amount;
use super::plot::{self, Axis, Plot};
use crate::Result;
use crate::io::pile::LoadTests;
use crate::pile::{Davisson, LoadTest, Reading};
use crate::report::table::{Heading, Results};
use crate::units::{Unit, UnitSystem};

/// Tests past this many are in the table of results alone.
const MOST_SECTIONS: usize = 50;

/// A data logger's readings would fill many pages, and the figure shows them all.
const MOST_READINGS: usize = 120;

/// One self-contained page: each test's inputs, its curve with Davisson's line, and its readings.
pub fn html(tests: &LoadTests, system: UnitSystem) -> Result<String> {
    let mut page = Page::new("Static load tests");
    page.facts([("Readings", &tests.file)]);
    page.table(&tests.results().in_system(system)).list(tests.notes());
    if tests.iter().len() > MOST_SECTIONS {
        page.remark(format!("Only the first {MOST_SECTIONS} tests are drawn."));
    }
    for (id, test) in tests.iter().take(MOST_SECTIONS) {
        section(&mut page, id, test, system);
    }
    page.section("Method and references").paragraph(
        "The capacity is the load Q at which the curve first crosses the line s = Q L / (A E) + \
         offset. The curve is the envelope of the readings in time order: each new greatest load, \
         creep under it, and any plunge, joined by straight lines. Unloading is left out.",
    );
    page.list([
        "Davisson (1972): the offset is 3.81 mm + width/120, for widths up to 610 mm. Checked against geoeq 0.1.3.",
        "From 914 mm the offset is width/30, and it is interpolated between. This form has no independent check.",
    ]);
    page.render()
}

fn section(page: &mut Page, id: &str, test: &LoadTest, system: UnitSystem) {
    let show = |value, unit| amount(value, unit, system);
    page.section(id);
    match test.davisson() {
        Davisson::Reached(Reading { load, settlement }) => {
            let (load, settlement) = (show(load, Unit::KN), show(settlement, Unit::MM));
            page.banner(
                Tone::Neutral,
                format!("Davisson capacity {load}, at a settlement of {settlement}"),
            )
        }
        Davisson::NotReached => {
            let greatest = show(test.max_load(), Unit::KN);
            page.banner(Tone::Caution, format!("Not reached: the capacity lies above {greatest}"))
        }
    };
    page.facts([
        ("Width", show(test.width(), Unit::MM)),
        ("Length L", show(test.length(), Unit::M)),
        ("Axial stiffness A E", show(test.axial_stiffness(), Unit::MN)),
        ("Offset", show(test.offset(), Unit::MM)),
    ]);
    page.figure(curve(test, system));
    if test.readings().len() <= MOST_READINGS {
        page.table(&readings(test).in_system(system));
    }
}

fn curve(test: &LoadTest, system: UnitSystem) -> Plot {
    let points = |readings: &[Reading]| -> Vec<_> {
        readings.iter().map(|reading| (reading.load, reading.settlement)).collect()
    };
    let ends = [0.0, 1.05 * test.max_load()];
    let load = Axis::quantity("load", Unit::KN.in_system(system)).with_zero();
    let settlement =
        Axis::quantity("settlement", Unit::MM.in_system(system)).downward().with_zero();
    let plot = Plot::new("Load against settlement", load, settlement)
        .size(plot::FULL, 440)
        .dashed("readings in time order", 0, points(test.readings()))
        .line("envelope", 0, points(&test.envelope()))
        .dashed(
            "elastic shortening",
            plot::INK,
            ends.map(|load| (load, test.line(load) - test.offset())),
        )
        .line("Davisson's line", 1, ends.map(|load| (load, test.line(load))));
    match test.davisson() {
        Davisson::Reached(crossing) => plot.points("Davisson capacity", 1, points(&[crossing])),
        Davisson::NotReached => plot,
    }
}

fn readings(test: &LoadTest) -> Results {
    let movement = |name| Heading::quantity(name, Unit::MM).decimals(2);
    let mut table = Results::new([
        Heading::quantity("load", Unit::KN),
        movement("settlement"),
        movement("Davisson's line"),
        Heading::new("on the envelope"),
    ]);
    let envelope = test.envelope();
    let mut envelope = envelope.iter().peekable();
    for reading in test.readings() {
        let is_kept = envelope.next_if_eq(&reading).is_some();
        table.push([
            reading.load.into(),
            reading.settlement.into(),
            test.line(reading.load).into(),
            is_kept.into(),
        ]);
    }
    table
}
