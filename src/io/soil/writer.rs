//! The Layers table with its gaps filled.

use super::Profiles;
use super::columns::{PROPERTIES, origin_entry};
use crate::report::table::{Cell, Heading, Results};
use crate::soil::{Layer, Property, Value};
use crate::units::{Unit, UnitSystem};

/// Columns that are left out when no layer needs them.
const OPTIONAL: [&str; 9] = [
    "buoyant unit weight",
    "energy ratio",
    "su gradient",
    "toe phi",
    "relative density",
    "friction",
    "water seen",
    "source",
    "description",
];

impl Profiles {
    /// The Layers table, gaps filled, with each value's origin. Reading it again changes no result.
    ///
    /// A derived value that is left as written is derived again, so it follows an edit of the value
    /// it came from. One that is edited counts as measured.
    pub fn table(&self, system: UnitSystem) -> Results {
        let depth = |name| Heading::quantity(name, Unit::M).exact();
        let value =
            |(property, unit): (Property, Unit)| match unit == Unit::BLOWS || unit == Unit::ONE {
                true => Heading::new(property.name()).exact(),
                false => Heading::quantity(property.name(), unit).exact(),
            };
        let headings =
            [Heading::new("profile"), depth("top"), depth("bottom"), Heading::new("soil")]
                .into_iter()
                .chain(PROPERTIES.map(value))
                .chain([depth("water table"), depth("water seen")])
                .chain(["friction", "origin", "source", "description"].map(Heading::new));
        let mut table = Results::new(headings);

        for hole in self.holes() {
            let Ok(profile) = &hole.profile else { continue };
            for layer in profile.layers() {
                let place = [
                    hole.name.as_str().into(),
                    layer.top().into(),
                    layer.bottom().into(),
                    Cell::word(layer.soil().name()),
                ];
                let values =
                    PROPERTIES.map(|(property, _)| shown(layer, property).map(tidied).into());
                let rest = [
                    profile.water().map(|water| water.depth()).into(),
                    hole.water_seen.into(),
                    (!layer.gives_friction()).then_some("no").into(),
                    origins(layer, system).into(),
                    layer.remark().into(),
                    layer.description().into(),
                ];
                table.push(place.into_iter().chain(values).chain(rest));
            }
        }
        table.without_empty(&OPTIONAL).in_system(system)
    }

    /// A note for each profile whose table has empty cells for want of a water table.
    pub fn water_notes(&self) -> Vec<String> {
        let dry = self.iter().filter(|(_, profile)| profile.effective_stress(0.0).is_none());
        let note = |(name, _)| {
            format!(
                "{name}: no water table is given, so corrected N and what follows from it stay empty"
            )
        };
        dry.map(note).collect()
    }
}

/// The origin of each value that the table shows for a layer.
fn origins(layer: &Layer, system: UnitSystem) -> String {
    let entry = |&(property, unit): &(Property, Unit)| {
        Some(origin_entry(property, shown(layer, property)?, unit.in_system(system)))
    };
    PROPERTIES.iter().filter_map(entry).collect::<Vec<_>>().join("; ")
}

/// A buoyant weight that only repeats the total is left out.
fn shown(layer: &Layer, property: Property) -> Option<Value> {
    layer.get(property).filter(|known| known.given || property != Property::BuoyantUnitWeight)
}

/// Six figures are plenty for a value that will be derived again.
fn tidied(known: Value) -> f64 {
    let rounded = || format!("{:.5e}", known.value).parse().ok();
    if known.given { known.value } else { rounded().unwrap_or(known.value) }
}
