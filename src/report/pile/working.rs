//! The ground and each method's steps, laid out for a checker.

use std::borrow::Cow;

use super::amount;
use crate::note::Detail;
use crate::pile::{Method, PileCase, Plug, Settings, Working};
use crate::report::page::Page;
use crate::report::table::{Cell, Heading, Results};
use crate::soil::{Layer, Origin, Profile, Property};
use crate::units::{Unit, UnitSystem};

pub(super) const CORRELATIONS: &str = "Missing soil values come from the SPT count: corrected N \
    by Peck, Hanson and Thornburn (1974) at the middle of the stratum, su = 6 N60 kPa and the \
    weight of clay within NAVFAC DM 7.01, and phi and the weight of sand from the middle of \
    Bowles's (1977) ranges. They scatter widely, and are no substitute for tests.";

/// The columns of the ground, each with its unit if it has one.
const SHOWN: [(Property, Option<Unit>); 9] = [
    (Property::UnitWeight, Some(Unit::KN_M3)),
    (Property::N, None),
    (Property::EnergyRatio, Some(Unit::PERCENT)),
    (Property::NCorrected, None),
    (Property::Su, Some(Unit::KPA)),
    (Property::SuGradient, Some(Unit::KPA_M)),
    (Property::Phi, Some(Unit::DEG)),
    (Property::ToePhi, Some(Unit::DEG)),
    (Property::Delta, Some(Unit::DEG)),
];

fn depth(name: &str) -> Heading {
    Heading::quantity(name, Unit::M).decimals(2)
}

pub(super) fn ground(page: &mut Page, profile: &Profile, system: UnitSystem) {
    let heading = |(property, unit): (Property, Option<Unit>)| match unit {
        Some(unit) => Heading::quantity(property.name(), unit).decimals(1),
        None => Heading::new(property.name()).decimals(0),
    };
    let headings = [depth("top"), depth("bottom"), Heading::new("soil")].into_iter();
    let mut table =
        Results::new(headings.chain(SHOWN.map(heading)).chain([Heading::new("origin")]));
    let mut rules: Vec<String> = Vec::new();
    for layer in profile.layers() {
        let place = [layer.top().into(), layer.bottom().into(), Cell::word(layer.soil().name())];
        let values = SHOWN.map(|(property, _)| layer.value(property).into());
        table.push(place.into_iter().chain(values).chain([origins(layer).into()]));
        for (property, _) in SHOWN {
            if let Some(Origin::Derived(rule)) = layer.get(property).map(|known| known.origin) {
                let rule = format!("{} ({rule})", property.name());
                rules.extend((!rules.contains(&rule)).then_some(rule));
            }
        }
    }
    page.table(&table.without_empty(&SHOWN.map(|(property, _)| property.name())).in_system(system));
    let water =
        profile.water().map_or("Buoyant unit weights are given throughout.".into(), |water| {
            let weight = amount(water.unit_weight(), Unit::KN_M3, system);
            format!(
                "Water table at {}; water weighs {weight}.",
                amount(water.depth(), Unit::M, system)
            )
        });
    let derived = match rules.is_empty() {
        true => String::new(),
        false => format!(" Every other value is derived: {}.", rules.join(", ")),
    };
    page.remark(water + &derived);
}

/// Which of a layer's values were measured or assumed, and where they came from.
fn origins(layer: &Layer) -> String {
    let listed = |origin: Origin| {
        let has_it =
            |property: &Property| layer.get(*property).is_some_and(|it| it.origin == origin);
        let names: Vec<&str> =
            Property::ALL.into_iter().filter(has_it).map(Property::name).collect();
        (!names.is_empty()).then(|| format!("{origin}: {}", names.join(", ")))
    };
    let parts =
        [listed(Origin::Measured), listed(Origin::Assumed), layer.remark().map(String::from)];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

pub(super) fn steps(
    page: &mut Page,
    method: Method,
    case: &PileCase,
    settings: &Settings,
    system: UnitSystem,
) {
    let working = match method.working(case, settings) {
        Ok(working) => working,
        Err(reason) => {
            page.paragraph(format!("Skipped: {reason}."));
            return;
        }
    };
    let show = |value, unit| amount(value, unit, system);
    page.remark(method.equations()).table(&shaft(case, &working, system).in_system(system));

    let (capacity, pile) = (&working.capacity, case.pile());
    let limits = working.toe_steps.limits.iter().map(|limit| format!(" Limit applied: {limit}."));
    let mut lines = vec![format!(
        "Toe in {}, s' = {}: {}. q = {}.{}",
        case.toe_layer().soil(),
        show(working.toe_stress, Unit::KPA),
        factors(&working.toe_steps.factors, system),
        show(working.unit_toe, Unit::KPA),
        limits.collect::<String>(),
    )];
    if !working.shaft_steps.factors.is_empty() {
        lines.push(format!("Whole shaft: {}.", factors(&working.shaft_steps.factors, system)));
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
        lines.push(format!(
            "Ultimate: {}.",
            sum(capacity.shaft(), capacity.toe(), pile.gross_area())
        ));
    }
    page.list(lines);
}

fn shaft(case: &PileCase, working: &Working, system: UnitSystem) -> Results {
    let mut table = Results::new([
        depth("top"),
        depth("bottom"),
        Heading::new("soil"),
        Heading::quantity("mean s'", Unit::KPA).decimals(1),
        Heading::quantity("mean f", Unit::KPA).decimals(1),
        Heading::quantity("shaft", Unit::KN).decimals(1),
        Heading::new("factors"),
        Heading::new("limits"),
    ]);
    for row in &working.layers {
        table.push([
            row.top.into(),
            row.bottom.into(),
            Cell::word(case.profile().layers()[row.layer].soil().name()),
            row.stress.into(),
            row.unit_friction.into(),
            row.shaft.into(),
            factors(&row.steps.factors, system).into(),
            (!row.steps.limits.is_empty()).then(|| row.steps.limits.join(", ")).into(),
        ]);
    }
    table.without_empty(&["limits"])
}

fn factors(factors: &[(Cow<str>, Detail)], system: UnitSystem) -> String {
    let show = |(name, value): &(Cow<str>, Detail)| format!("{name} = {}", value.worded(system));
    factors.iter().map(show).collect::<Vec<_>>().join(", ")
}
