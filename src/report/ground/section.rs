//! The ground, laid out for a checker.

use super::table::{drainage, shown};
use crate::io::soil::Profiles;
use crate::io::soil::columns::PROPERTIES;
use crate::note::Detail;
use crate::report::page::Page;
use crate::report::plot::{self, Axis, Plot};
use crate::report::table::{Cell, Heading, Results};
use crate::soil::{Layer, Origin, Profile, Property, SoilClass};
use crate::units::{Unit, UnitSystem};

/// More lines than this cannot be told apart in one figure.
const PROFILES_IN_A_FIGURE: usize = 6;

/// The report of the ground alone shows this many profiles.
const MOST_PROFILES: usize = 60;

const WORDS: [&str; 2] = ["given", "remarks"];

const FIGURE_HEIGHT: u32 = 340;

/// The report of the ground alone: every note, then each profile.
pub fn page(profiles: &Profiles, system: UnitSystem) -> Page {
    let mut page = Page::new("Ground profiles");
    page.facts([("Ground", profiles.file())]).notes(profiles.all_notes(), system);
    let usable: Vec<_> = profiles.iter().map(|(name, profile)| (name, &**profile)).collect();
    section(&mut page, &usable[..usable.len().min(MOST_PROFILES)], system);
    if usable.len() > MOST_PROFILES {
        page.remark(format!("Only the first {MOST_PROFILES} profiles are shown."));
    }
    page
}

/// The section "Ground": the strengths of the named profiles, against level where all have one and
/// otherwise against depth, then a table of each.
pub(crate) fn section(page: &mut Page, profiles: &[(&str, &Profile)], system: UnitSystem) {
    let mut groups = profiles.chunks(PROFILES_IN_A_FIGURE).map(|group| figures(group, system));
    page.together(|page| {
        page.section("Ground").figures(groups.next().unwrap_or_default());
    });
    for figures in groups {
        page.figures(figures);
    }
    for (name, profile) in profiles {
        page.together(|page| {
            page.subsection(*name).remark(conditions(profile, system));
            page.table(&values(profile).in_system(system));
        });
    }
    let layers = || profiles.iter().flat_map(|(_, profile)| profile.layers());
    let mut rules: Vec<String> = Vec::new();
    for (property, _) in PROPERTIES {
        for known in layers().filter_map(|layer| tabled(layer, property)) {
            let Origin::Derived(rule) = known.origin else { continue };
            let rule = format!("{} ({rule})", property.name());
            rules.extend((!rules.contains(&rule)).then_some(rule));
        }
    }
    if !rules.is_empty() {
        page.remark(format!(
            "A value that is neither given nor assumed is derived: {}. Correlations scatter widely, \
             and are no substitute for tests.",
            rules.join(", ")
        ));
    }
}

/// No method uses a cone resistance that was derived from a blow count.
fn tabled(layer: &Layer, property: Property) -> Option<crate::soil::Value> {
    shown(layer, property).filter(|known| known.given || property != Property::Qc)
}

fn conditions(profile: &Profile, system: UnitSystem) -> String {
    let length = |metres| Detail::Length(metres).worded(system);
    let ground = profile.ground_level().map(|level| format!("Ground level {}. ", length(level)));
    let water = match profile.water() {
        Some(water) => {
            let level =
                profile.level_at(water.depth()).map(|it| format!(" (level {})", length(it)));
            let weight = Detail::UnitWeight(water.unit_weight()).worded(system);
            let (depth, level) = (length(water.depth()), level.unwrap_or_default());
            format!("Water table at a depth of {depth}{level}; water weighs {weight}.")
        }
        None if profile.effective_stress(0.0).is_some() => "The ground is under water.".into(),
        None => "No water table is given.".into(),
    };
    let energy = one_energy_ratio(profile)
        .map(|ratio| format!(" SPT energy ratio {}.", Detail::Share(ratio).worded(system)));
    ground.unwrap_or_default() + &water + &energy.unwrap_or_default()
}

/// The energy ratio, if every SPT has the same. It then needs no column.
fn one_energy_ratio(profile: &Profile) -> Option<f64> {
    let tested = profile.layers().iter().filter(|layer| layer.n().is_some());
    let mut ratios = tested.map(|layer| layer.value(Property::EnergyRatio));
    let first = ratios.next()??;
    ratios.all(|ratio| ratio == Some(first)).then_some(first)
}

fn values(profile: &Profile) -> Results {
    let length = |name| Heading::quantity(name, Unit::M).decimals(2);
    let heading = |(property, unit): (Property, Unit)| match property {
        Property::RelativeDensity => Heading::new(property.name()).decimals(2),
        _ if unit == Unit::BLOWS || unit == Unit::ONE => Heading::new(property.name()).decimals(0),
        _ if unit == Unit::PERCENT => Heading::quantity(property.name(), unit).decimals(0),
        _ => Heading::quantity(property.name(), unit).decimals(1),
    };
    let place = [length("top"), length("bottom"), length("top level"), Heading::new("soil")];
    let headings = place.into_iter().chain(PROPERTIES.map(heading)).chain(WORDS.map(Heading::new));
    let mut table = Results::new(headings);
    let said_above = one_energy_ratio(profile).map(|_| Property::EnergyRatio);
    for layer in profile.layers() {
        let (top, soil) = (layer.top(), Cell::word(layer.soil().name()));
        let place = [top.into(), layer.bottom().into(), profile.level_at(top).into(), soil];
        let values = PROPERTIES.map(|(it, _)| {
            tabled(layer, it).filter(|_| Some(it) != said_above).map(|known| known.value).into()
        });
        table.push(place.into_iter().chain(values).chain(words(layer).map(Cell::from)));
    }
    table
        .without_empty(&[&PROPERTIES.map(|(it, _)| it.name())[..], &["top level"], &WORDS].concat())
}

/// Which of a layer's values were given or assumed, and what else the methods take from it.
fn words(layer: &Layer) -> [Option<String>; 2] {
    let joined = |parts: Vec<&str>| (!parts.is_empty()).then(|| parts.join(", "));
    // Short names keep each layer to one line.
    let name = |property: Property| match property {
        Property::UnitWeight | Property::BuoyantUnitWeight => "weight",
        Property::ShaftFriction => "shaft",
        Property::ToeResistance => "toe",
        _ => property.name(),
    };
    let listed = |origin: Origin| {
        let has_it = |property: &Property| {
            *property != Property::EnergyRatio
                && layer.get(*property).is_some_and(|it| it.origin == origin)
        };
        joined(Property::ALL.into_iter().filter(has_it).map(name).collect())
    };
    let assumed = listed(Origin::Assumed).map(|names| format!("{names} assumed"));
    let remarks = [
        assumed.as_deref(),
        if layer.has_uncertain_drainage() { Some("both ways") } else { drainage(layer) },
        (!layer.gives_friction()).then_some("no friction"),
        layer.settles().then_some("settles"),
    ];
    [listed(Origin::Measured), joined(remarks.into_iter().flatten().collect())]
}

/// The tests that the profiles hold, and the strengths that the methods take from them.
fn figures(profiles: &[(&str, &Profile)], system: UnitSystem) -> Vec<Plot> {
    let layers = || profiles.iter().flat_map(|(_, profile)| profile.layers());
    let by_level = profiles.len() > 1 && profiles.iter().all(|(_, it)| it.ground_level().is_some());
    let quantity = |name, unit: Unit| Axis::quantity(name, unit.in_system(system)).with_zero();
    let test = match layers().any(|layer| layer.qc().is_some()) {
        true => (Property::Qc, "Cone resistance", quantity("qc", Unit::MPA)),
        false => (Property::N, "SPT blow count", Axis::new("N [blows]").with_zero()),
    };
    let su = (Property::Su, "Undrained strength", quantity("su", Unit::KPA));
    let phi = (Property::Phi, "Friction angle", Axis::quantity("phi", Unit::DEG).range(20.0, 50.0));
    let is_known = |property| layers().any(|layer| plotted(layer, property, layer.top()).is_some());
    let drawn: Vec<_> = [test, su, phi].into_iter().filter(|(it, ..)| is_known(*it)).collect();

    let place =
        |profile: &Profile, depth| profile.level_at(depth).filter(|_| by_level).unwrap_or(depth);
    let ends = profiles.iter().flat_map(|(_, it)| [place(it, 0.0), place(it, it.depth())]);
    let (low, high) =
        ends.fold((f64::MAX, f64::MIN), |(low, high), end| (low.min(end), high.max(end)));
    let unit = Unit::M.in_system(system);
    let axis =
        if by_level { Axis::quantity("Level", unit) } else { Axis::depth(unit) }.range(low, high);
    let (count, mut plots) = (drawn.len(), Vec::new());
    for (property, title, values) in drawn {
        let width = if count == 3 { plot::THIRD } else { plot::HALF };
        let mut plot = Plot::new(title, values, axis.clone()).size(width, FIGURE_HEIGHT);
        for (colour, (name, profile)) in profiles.iter().enumerate() {
            let steps = profile.layers().iter().flat_map(|layer| {
                [layer.top(), layer.bottom()].map(|depth| {
                    (plotted(layer, property, depth).unwrap_or(f64::NAN), place(profile, depth))
                })
            });
            plot = plot.line(name, colour, steps);
        }
        plots.push(match profiles {
            [(_, only)] if plots.len() + 1 == count => plot.soil_log(only),
            _ => plot,
        });
    }
    plots
}

fn plotted(layer: &Layer, property: Property, depth: f64) -> Option<f64> {
    let is_used = |unless| layer.class() != unless || layer.has_uncertain_drainage();
    match property {
        Property::Su => layer.su_at(depth).filter(|_| is_used(SoilClass::Sand)),
        Property::Phi => layer.phi().filter(|_| is_used(SoilClass::Clay)),
        _ => layer.given(property),
    }
}
