//! One method's steps, laid out for a checker.

use super::headings::length;
use super::tables::Tables;
use crate::note::Detail;
use crate::pile::{Basis, Design, Direction, Method, MethodResult, PileCase, Plug, Steps, Working};
use crate::report::page::Page;
use crate::report::table::{Cell, Heading, Results};
use crate::soil::Drainage;
use crate::units::{Unit, UnitSystem};

/// A value in the API's unit as text, to four figures, in `unit` or its counterpart in `system`.
pub(super) fn amount(value: f64, unit: Unit, system: UnitSystem) -> String {
    let unit = unit.in_system(system);
    let value = unit.express(value);
    format!("{} {unit}", format!("{value:.3e}").parse().unwrap_or(value))
}

pub(super) fn steps(
    page: &mut Page,
    design: &Design,
    case: &PileCase,
    result: &MethodResult,
    tables: &Tables,
) {
    let system = tables.system;
    let calculator = tables.designer.calculator(design, case, &result.method);
    let Some(working) = calculator.ok().and_then(|it| it.working().ok()) else { return };
    if let Some(method) = Method::ALL.iter().find(|it| it.name() == result.method) {
        page.remark(method.equations());
    }
    let curve = tables.designer.load_settlement(design, case, &result.method).ok().map(|curve| {
        let load = |basis| amount(curve.load_on(basis), Unit::KN, system);
        let (davisson, tenth) = (load(Basis::Davisson), load(Basis::TenthOfWidth));
        format!("Its predicted curve has a Davisson load of {davisson}, and {tenth} at D/10.")
    });
    // A calibrated capacity is itself the load by the criterion that was measured.
    let curve = curve.filter(|_| result.site_factor.is_none());
    page.table(&shaft(case, &working, system).in_system(system));
    page.list(
        capacity(case, &working, result, system)
            .into_iter()
            .chain(curve)
            .chain(checks(design, result, system)),
    );
}

fn capacity(
    case: &PileCase,
    working: &Working,
    result: &MethodResult,
    system: UnitSystem,
) -> Vec<String> {
    let show = |value, unit| amount(value, unit, system);
    let (capacity, pile) = (&working.capacity, case.pile());
    let limits = working.toe_steps.limits.iter().map(|limit| format!(" Limit applied: {limit}."));
    let mut lines = vec![format!(
        "Toe in {}, σ′ = {}: {}. q = {}.{}",
        case.toe_layer().soil(),
        show(working.toe_stress, Unit::KPA),
        factors(&working.toe_steps, system),
        show(working.unit_toe, Unit::KPA),
        limits.collect::<String>(),
    )];
    if !working.shaft_steps.factors.is_empty() {
        lines.push(format!("Whole shaft: {}.", factors(&working.shaft_steps, system)));
    }
    if let Some(factor) = result.site_factor {
        lines.push(format!("f and q include the factor of {factor:.2} from the site's tests."));
    }
    let sum = |shaft: f64, toe: f64, area: f64| {
        let [shaft, toe, total] = [shaft, toe, shaft + toe].map(|force| show(force, Unit::KN));
        format!("shaft {shaft} + toe {toe} (on {}) = {total}", show(area, Unit::M2))
    };
    let steel = pile.material_area().unwrap_or_default();
    for (plug, area) in [(Plug::Plugged, pile.gross_area()), (Plug::Unplugged, steel)] {
        let Some(mode) = capacity.in_mode(plug) else { continue };
        let used = if capacity.plug() == Some(plug) { ", which is used" } else { "" };
        lines.push(format!("If {}: {}{used}.", plug.name(), sum(mode.shaft, mode.toe, area)));
    }
    if capacity.plug().is_none() {
        let sum = sum(capacity.shaft(), capacity.toe(), pile.gross_area());
        lines.push(format!("Capacity ({}): {sum}.", result.basis.name()));
    }
    lines
}

fn checks(design: &Design, result: &MethodResult, system: UnitSystem) -> Vec<String> {
    let (Some(load), Some(check)) = (design.load, design.check) else { return Vec::new() };
    let force = |force| amount(force, Unit::KN, system);
    let compression = design.required_capacity.map(|required| {
        let (has, needs) = (force(check.design_capacity), force(required));
        let load = force(load.load());
        format!("With the design toe resistance it has {has}; the load of {load} needs {needs}.")
    });
    let tension = result.tension.filter(|_| load.tension() > 0.0).map(|shaft| {
        let governs = if check.direction == Direction::Tension { ", which governs" } else { "" };
        let (shaft, load) = (force(shaft), force(load.tension()));
        format!(
            "In tension the shaft gives {shaft}. With the pile's buoyant weight, and the factor on \
             both, it meets the load of {load}{governs}."
        )
    });
    let drag = design.downdrag().map(|drag| {
        let plane = amount(drag.neutral_plane, Unit::M, system);
        format!("The greatest drag by any method is {}, at a depth of {plane}.", force(drag.force))
    });
    let stress = design.stress.map(|check| {
        let [stress, allowable] =
            [check.stress, check.allowable].map(|it| Detail::Stress(it).worded(system));
        format!(
            "The greatest force, {}, is a stress of {stress}; {allowable} is allowed.",
            force(check.force)
        )
    });
    [compression, tension, drag, stress].into_iter().flatten().collect()
}

fn shaft(case: &PileCase, working: &Working, system: UnitSystem) -> Results {
    let mut table = Results::new([
        length("top"),
        length("bottom"),
        Heading::new("soil"),
        Heading::new("read as"),
        Heading::quantity("mean σ′", Unit::KPA).decimals(1),
        Heading::quantity("mean f", Unit::KPA).decimals(1),
        Heading::quantity("shaft", Unit::KN).decimals(1),
        Heading::new("factors"),
        Heading::new("limits"),
    ]);
    for row in &working.layers {
        let drainage = row.drainage.map(|drainage| match drainage {
            Drainage::Drained => "drained",
            Drainage::Undrained => "undrained",
        });
        table.push([
            row.top.into(),
            row.bottom.into(),
            Cell::word(case.profile().layers()[row.layer].soil().name()),
            drainage.into(),
            row.stress.into(),
            row.unit_friction.into(),
            row.shaft.into(),
            factors(&row.steps, system).into(),
            (!row.steps.limits.is_empty()).then(|| row.steps.limits.join(", ")).into(),
        ]);
    }
    table.without_empty(&["read as", "limits"])
}

fn factors(steps: &Steps, system: UnitSystem) -> String {
    let shown =
        steps.factors.iter().map(|(name, value)| format!("{name} = {}", value.worded(system)));
    shown.collect::<Vec<_>>().join(", ")
}
