//! The report on static load tests.

use super::page::{Page, Tone};
use super::plot::{self, Axis, Plot};
use crate::io::pile::LoadTests;
use crate::note::Detail;
use crate::pile::{Davisson, Extrapolation, HeadReading, LoadTest};
use crate::report::table::{Cell, Heading, Results};
use crate::units::{Unit, UnitSystem};

/// Tests past this many are in the table of results alone.
const MOST_SECTIONS: usize = 50;

/// A data logger's readings would fill many pages, and the figure shows them all.
const MOST_READINGS: usize = 120;

/// One row for each test. The Davisson load is empty where it was not reached.
pub fn results(tests: &LoadTests) -> Results {
    let mut table = Results::new(headings());
    tests.iter().for_each(|(id, test)| table.push(cells(id, test)));
    table
}

/// As [`results`], with the columns that make it a table of tests to learn from: `capacity`, which
/// is the Davisson load, the pile's size, and whatever else the readings' table says of each test.
pub fn training_table(tests: &LoadTests) -> Results {
    let own = [
        Heading::quantity("capacity", Unit::KN).decimals(1),
        Heading::quantity("width", Unit::MM).exact(),
        Heading::quantity("length", Unit::M).exact(),
    ];
    let carried = tests.carried.iter().map(|(header, _)| Heading::new(header.as_str()).exact());
    let mut table = Results::new(headings().into_iter().chain(own).chain(carried));
    for (index, (id, test)) in tests.iter().enumerate() {
        let own = [test.davisson().capacity().into(), test.width().into(), test.length().into()];
        let carried = tests.carried.iter().map(|(_, values)| {
            let value = &values[index];
            value.number.map_or_else(|| value.text.as_str().into(), Cell::from)
        });
        table.push(cells(id, test).into_iter().chain(own).chain(carried));
    }
    table
}

fn headings() -> [Heading; 9] {
    let force = |name| Heading::quantity(name, Unit::KN).decimals(1);
    let movement = |name| Heading::quantity(name, Unit::MM).decimals(2);
    let [davisson, max_load, settlement, offset, result, tenth, chin, hansen] = LoadTests::RESULTS;
    [
        Heading::new("id"),
        force(davisson),
        force(max_load),
        movement(settlement),
        movement(offset),
        Heading::new(result),
        force(tenth),
        force(chin),
        force(hansen),
    ]
}

fn cells(id: &str, test: &LoadTest) -> [Cell; 9] {
    let capacity = test.davisson().capacity();
    [
        id.into(),
        capacity.into(),
        test.max_load().into(),
        capacity.map(|load| test.line(load)).into(),
        test.offset().into(),
        Cell::word(if capacity.is_some() { "reached" } else { "not reached" }),
        test.load_at_tenth_of_width().into(),
        test.chin().map(|chin| chin.load).into(),
        test.hansen().map(|hansen| hansen.load).into(),
    ]
}

/// Each test's inputs, its curve with Davisson's line, and its readings.
pub fn page(tests: &LoadTests, system: UnitSystem) -> Page {
    let mut page = Page::new("Static load tests");
    page.facts([("Readings", &tests.file)]);
    page.table(&results(tests).in_system(system)).notes(tests.notes().to_vec(), system);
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
        "The load at D/10 is that at a settlement of a tenth of the width, or an earlier peak.",
        "Chin and Kondner: w/Q = c1 w + c2 is fitted to the later half of the envelope, and the limit is 1/c1.",
        "Brinch Hansen's 80% criterion: √w/Q = c1 w + c2 is fitted likewise, and the peak is 1/(2 √(c1 c2)).",
        "The last two are extrapolations. Neither was measured, and neither stands in for a capacity that was not reached.",
    ]);
    page
}

fn section(page: &mut Page, id: &str, test: &LoadTest, system: UnitSystem) {
    let (force, small) = (Detail::Force, Detail::SmallLength);
    let show = |detail: Detail| detail.worded(system);
    let (tone, finding) = match test.davisson() {
        Davisson::Reached(HeadReading { load, settlement }) => {
            let (load, settlement) = (show(force(load)), show(small(settlement)));
            (Tone::Neutral, format!("Davisson capacity {load}, at a settlement of {settlement}"))
        }
        Davisson::NotReached => {
            let greatest = show(force(test.max_load()));
            (Tone::Caution, format!("Not reached: the capacity lies above {greatest}"))
        }
    };
    let extrapolated = |found: Option<Extrapolation>| {
        found.map_or("none".into(), |Extrapolation { load, readings, fitted, .. }| {
            let ([from, to], load) = (fitted.map(|it| show(small(it))), show(force(load)));
            format!("{load}, from {readings} readings at {from} to {to}")
        })
    };
    let tenth = test.load_at_tenth_of_width();
    page.together(|page| {
        page.section(id).banner(tone, finding).facts([
            ("Width", show(small(test.width()))),
            ("Length L", show(Detail::Length(test.length()))),
            ("Axial stiffness A E", show(Detail::LargeForce(test.axial_stiffness()))),
            ("Offset", show(small(test.offset()))),
            ("Load at D/10", tenth.map_or("not reached".into(), |load| show(force(load)))),
            ("Chin, extrapolated", extrapolated(test.chin())),
            ("Hansen, extrapolated", extrapolated(test.hansen())),
        ]);
        page.figure(curve(test, system));
    });
    if test.readings().len() <= MOST_READINGS {
        page.table(&readings(test).in_system(system));
    }
}

fn curve(test: &LoadTest, system: UnitSystem) -> Plot {
    let points = |readings: &[HeadReading]| -> Vec<_> {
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
