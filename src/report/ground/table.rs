//! The Layers table with its gaps filled.

use crate::io::soil::Profiles;
use crate::io::soil::columns::PROPERTIES;
use crate::note::{Note, NoteKind};
use crate::report::table::{Cell, Heading, Results};
use crate::soil::{Drainage, Layer, Origin, Property, Rule, Value};
use crate::units::{Unit, UnitSystem};

const NO_WATER: NoteKind = NoteKind::info(
    "no-water-table",
    "no water table is given, so corrected N and what follows from it stay empty",
);

/// Columns that are left out when no layer needs them.
#[rustfmt::skip]
const OPTIONAL: [&str; 15] = [
    "buoyant unit weight", "energy ratio", "su gradient", "toe phi", "relative density", "nkt",
    "shaft friction", "toe resistance", "ground level", "water seen", "friction", "settles",
    "drainage", "source", "description",
];

/// The Layers table, gaps filled, with each value's origin. Reading it again changes no result.
///
/// A derived value that is left as written is derived again, so it follows an edit of the value it
/// came from. One that is edited counts as given.
pub fn layers_table(profiles: &Profiles, system: UnitSystem) -> Results {
    let length = |name| Heading::quantity(name, Unit::M).exact();
    let value = |(property, unit): (Property, Unit)| match unit == Unit::BLOWS || unit == Unit::ONE
    {
        true => Heading::new(property.name()).exact(),
        false => Heading::quantity(property.name(), unit).exact(),
    };
    let words = ["friction", "settles", "drainage", "origin", "source", "description"];
    let headings = [Heading::new("profile"), length("top"), length("bottom"), Heading::new("soil")]
        .into_iter()
        .chain(PROPERTIES.map(value))
        .chain(["ground level", "water table", "water seen"].map(length))
        .chain(words.map(Heading::new));
    let mut table = Results::new(headings);

    for hole in profiles.holes() {
        let Ok(profile) = &hole.profile else { continue };
        for layer in profile.layers() {
            let place = [
                hole.name.as_str().into(),
                layer.top().into(),
                layer.bottom().into(),
                Cell::word(layer.soil().name()),
            ];
            let values = PROPERTIES.map(|(property, _)| shown(layer, property).map(tidied).into());
            let rest = [
                profile.ground_level().into(),
                profile.water().map(|water| water.depth()).into(),
                hole.water_seen.into(),
                (!layer.gives_friction()).then_some("no").into(),
                layer.settles().then_some("yes").into(),
                drainage(layer).into(),
                origins(layer, system).into(),
                layer.remark().into(),
                layer.description().into(),
            ];
            table.push(place.into_iter().chain(values).chain(rest));
        }
    }
    table.without_empty(&OPTIONAL).in_system(system)
}

/// A note for each profile whose rows of [`layers_table`] suffer for want of a water table.
pub fn water_notes(profiles: &Profiles) -> Vec<Note> {
    let notes = profiles.iter().filter_map(|(name, profile)| {
        let dry = || profile.effective_stress(0.0).is_none().then(|| NO_WATER.note());
        Some(profile.cone().map_or_else(dry, |cone| cone.water_note())?.about(name))
    });
    notes.collect()
}

pub(super) fn drainage(layer: &Layer) -> Option<&'static str> {
    layer.drainage().map(Drainage::name).or(layer.has_uncertain_drainage().then_some("uncertain"))
}

/// One value's entry in `origin`, as in `su: derived (6 N60) = 72`.
///
/// The entry repeats a value that was not given, in the column's unit. That is how a later reading
/// tells a cell that the user has edited from one to be derived again.
fn origin_entry(property: Property, known: Value, unit: Unit) -> String {
    let name = property.name();
    let shown: f64 = format!("{:.3e}", unit.express(known.value)).parse().unwrap_or(0.0);
    match known.origin {
        Origin::Measured => format!("{name}: {}", known.origin),
        Origin::Derived(rule) if known.given => format!("{name}: interpreted ({rule}) = {shown}"),
        Origin::Assumed if known.given && property == Property::UnitWeight => {
            format!("{name}: interpreted (no reading) = {shown}")
        }
        origin => format!("{name}: {origin} = {shown}"),
    }
}

/// The origin of each value that the table shows for a layer.
fn origins(layer: &Layer, system: UnitSystem) -> String {
    let entry = |&(property, unit): &(Property, Unit)| {
        Some(origin_entry(property, shown(layer, property)?, unit.in_system(system)))
    };
    PROPERTIES.iter().filter_map(entry).collect::<Vec<_>>().join("; ")
}

/// A buoyant weight that only repeats the total is left out, and so is a count that stands for qc.
pub(super) fn shown(layer: &Layer, property: Property) -> Option<Value> {
    let is_needless = match property {
        Property::BuoyantUnitWeight => true,
        Property::NCorrected => {
            layer.get(Property::N60).is_some_and(|it| it.origin == Origin::Derived(Rule::NFromQc))
        }
        _ => false,
    };
    layer.get(property).filter(|known| known.given || !is_needless)
}

/// Six figures are plenty for a value that will be derived again.
fn tidied(known: Value) -> f64 {
    let rounded = || format!("{:.5e}", known.value).parse().ok();
    if known.given { known.value } else { rounded().unwrap_or(known.value) }
}
