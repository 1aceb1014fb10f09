//! The ground, laid out for a checker.

use super::tables::length as depth;
use super::working::amount;
use crate::report::page::Page;
use crate::report::table::{Cell, Heading, Results};
use crate::soil::{Layer, Origin, Profile, Property};
use crate::units::{Unit, UnitSystem};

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
