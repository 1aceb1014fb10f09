//! What a site's load tests changed.

use super::headings::{force, length};
use crate::pile::{Design, SiteFactor};
use crate::report::table::{Cell, Heading, Results};
use crate::units::Unit;

pub(super) fn comparisons(factors: &[&SiteFactor]) -> Results {
    let mut table = Results::new([
        Heading::new("test"),
        Heading::new("failed"),
        force("measured"),
        Heading::new("method"),
        force("predicted"),
        Heading::new("measured / predicted").decimals(2),
    ]);
    for factor in factors {
        for test in &factor.tests {
            table.push([
                test.id.as_str().into(),
                (!test.measured.is_lower_bound()).into(),
                test.measured.value().into(),
                Cell::Text(factor.method.clone()),
                test.predicted.into(),
                (test.measured.value() / test.predicted).into(),
            ]);
        }
    }
    table
}

pub(super) fn calibration(factors: &[&SiteFactor]) -> Results {
    let names = ["method", "criterion", "tests"].map(Heading::new);
    let numbers =
        ["factor", "scatter before", "scatter after"].map(|it| Heading::new(it).decimals(2));
    let gain = Heading::quantity("gain from one more test", Unit::PERCENT).decimals(0);
    let mut table = Results::new(names.into_iter().chain(numbers).chain([gain]));
    for factor in factors {
        table.push([
            Cell::Text(factor.method.clone()),
            Cell::word(factor.basis.name()),
            factor.effect.tests().into(),
            factor.factor().into(),
            factor.effect.scatter().total().into(),
            factor.effect.deviation().into(),
            factor.gain_from_one_more_test().into(),
        ]);
    }
    table
}

pub(super) fn before_and_after(designs: &[Design]) -> Results {
    let headings = [
        Heading::new("id"),
        Heading::new("outcome before"),
        Heading::new("outcome after"),
        length("length before"),
        length("length after"),
        force("least capacity before"),
        force("least capacity after"),
    ];
    let optional = ["outcome before", "outcome after", "length before", "length after"];
    let mut table = Results::new(headings);
    for after in designs {
        let Some(before) = &after.before_tests else { continue };
        let both = |cell: fn(&Design) -> Option<Cell>| [cell(before).into(), cell(after).into()];
        let outcomes: [Cell; 2] = both(|it| Some(Cell::word(it.outcome?.name())));
        let lengths = both(|it| Some(it.sizing.as_ref()?.required?.length.into()));
        let capacities = both(|it| Some(it.least()?.1.total().into()));
        table.push(
            [after.id.as_str().into()].into_iter().chain(outcomes).chain(lengths).chain(capacities),
        );
    }
    table.without_empty(&optional)
}
