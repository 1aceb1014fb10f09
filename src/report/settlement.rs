//! Predicted load-settlement curves, as a table and as a figure.

use super::plot::{self, Axis, Plot};
use super::table::{Cell, Heading, Results};
use crate::pile::{Basis, LoadSettlement};
use crate::units::{Unit, UnitSystem};

/// The figure runs to this multiple of the latest settlement at which a curve nears its peak.
const MARGIN: f64 = 1.15;
const NEAR_THE_PEAK: f64 = 0.97;

/// A table, as yet empty, for the points of curves and the loads that two criteria read on each.
pub fn table() -> Results {
    let force = |name| Heading::quantity(name, Unit::KN).decimals(1);
    let settlement = Heading::quantity("settlement", Unit::MM).decimals(2);
    let values = [force("load"), settlement, force("davisson"), force("load at d/10")];
    Results::new(["id", "profile", "method"].map(Heading::new).into_iter().chain(values))
}

/// Adds to a [`table`] the curve of the pile, profile and method that `names` gives.
pub fn push(table: &mut Results, names: [&str; 3], curve: &LoadSettlement) {
    let [davisson, tenth] = [Basis::Davisson, Basis::TenthOfWidth].map(|it| curve.load_on(it));
    for head in curve.points() {
        let values = [head.load, head.settlement, davisson, tenth].map(Cell::from);
        table.push(names.map(Cell::from).into_iter().chain(values));
    }
}

/// The curves of one pile, each with its label and its colour, and the design load, kN.
pub(crate) fn figure(
    curves: &[(&str, usize, LoadSettlement)],
    design_load: Option<f64>,
    system: UnitSystem,
) -> Plot {
    let near_peak = |curve: &LoadSettlement| {
        curve.settlement_at(NEAR_THE_PEAK * curve.load_on(Basis::Ultimate))
    };
    let end =
        MARGIN * curves.iter().filter_map(|(.., curve)| near_peak(curve)).fold(0.001, f64::max);
    let load = Axis::quantity("load", Unit::KN.in_system(system)).with_zero();
    let settlement =
        Axis::quantity("settlement", Unit::MM.in_system(system)).downward().range(0.0, end);
    let mut plot = Plot::new("Predicted load against settlement", load, settlement);
    for (label, colour, curve) in curves {
        let within = curve.points().filter(|head| head.settlement < end);
        let points = within.map(|head| (head.load, head.settlement));
        plot = plot.line(label, *colour, points.chain([(curve.load_at(end), end)]));
    }
    match design_load {
        Some(load) => plot.vertical("design load", plot::INK, load),
        None => plot,
    }
}
