//! Cone soundings as a table of readings, and as a report.

use super::page::Page;
use super::plot::{self, Axis, Plot};
use super::table::{Cell, Heading, Results};
use crate::note::{Detail, Note};
use crate::soil::cone::{Interpretation, InterpretedReading, SoilBehaviour, StrengthBound};
use crate::soil::{Layer, Profile};
use crate::units::{Unit, UnitSystem};

/// Soundings past this many are in the first table alone.
const MOST_SECTIONS: usize = 50;

/// A trace is thinned to about this many points, which is more than a page can show.
const MOST_POINTS: usize = 1500;

// With these heights in pixels, a sounding of ten strata fills one printed sheet.
const TRACE_HEIGHT: u32 = 500;
const STRENGTH_HEIGHT: u32 = 380;

/// One row for each reading of each profile that is a sounding.
pub fn readings<'a>(profiles: impl IntoIterator<Item = (&'a str, &'a Profile)>) -> Results {
    let mut table = Results::new([
        Heading::new("profile"),
        Heading::quantity("depth", Unit::M).decimals(3),
        Heading::quantity("qc", Unit::MPA).decimals(3),
        Heading::quantity("qt", Unit::MPA).decimals(3),
        Heading::quantity("fs", Unit::KPA),
        Heading::new("ic").decimals(2),
        Heading::new("soil"),
        Heading::quantity("su", Unit::KPA).decimals(1),
        Heading::quantity("phi", Unit::DEG).decimals(1),
    ]);
    for (name, _, cone) in soundings(profiles) {
        for reading in cone.readings() {
            table.push([
                name.into(),
                reading.measured.depth().into(),
                reading.measured.qc().into(),
                reading.qt.into(),
                reading.measured.fs().into(),
                reading.ic.into(),
                Cell::word(reading.behaviour.name()),
                reading.su.into(),
                reading.phi.into(),
            ]);
        }
    }
    table
}

/// Each sounding's traces beside its soil column, its strengths and its strata.
pub fn page<'a>(
    profiles: impl IntoIterator<Item = (&'a str, &'a Profile)>,
    notes: &[Note],
    system: UnitSystem,
) -> Page {
    let soundings: Vec<_> = soundings(profiles).collect();
    let mut page = Page::new("Cone penetration tests");
    page.table(&overview(&soundings).in_system(system)).notes(notes.iter().cloned(), system);
    page.section("Where the values come from").list(ORIGINS);
    if soundings.len() > MOST_SECTIONS {
        page.remark(format!("Only the first {MOST_SECTIONS} soundings are drawn."));
    }
    for &(name, profile, cone) in soundings.iter().take(MOST_SECTIONS) {
        let traces = Traces::of(cone, system);
        page.together(|page| {
            page.section(name).figures(traces.measured(profile)).figures(traces.derived(profile));
        });
        page.subsection(format!("Strata of {name}")).table(&strata(profile).in_system(system));
    }
    page
}

const ORIGINS: [&str; 6] = [
    "qt is as given, or else qc + (1 − a) u2.",
    "Ic and the soil follow Robertson (2009), with no cap on the stress factor.",
    "The unit weight is as given, or else by Robertson and Cabal (2010).",
    "Where Ic is 2.6 or more, su is (qt − σv)/Nkt.",
    "Elsewhere φ′ is by Kulhawy and Mayne (1990), and the relative density by Baldi et al. (1986).",
    "A stratum is sand up to Ic 2.3 and clay from 2.7; the silt between is assessed both ways. A \
     high friction ratio near the surface, or a high pore pressure, also shows a clay.",
];

type Named<'a> = (&'a str, &'a Profile, &'a Interpretation);

fn soundings<'a>(
    profiles: impl IntoIterator<Item = (&'a str, &'a Profile)>,
) -> impl Iterator<Item = Named<'a>> {
    profiles.into_iter().filter_map(|(name, profile)| Some((name, profile, profile.cone()?)))
}

fn overview(soundings: &[Named]) -> Results {
    let depth = |name| Heading::quantity(name, Unit::M).decimals(2);
    let mut table = Results::new([
        Heading::new("profile"),
        depth("ground level"),
        depth("water table"),
        Heading::new("readings").decimals(0),
        depth("first"),
        depth("last"),
        depth("untested"),
        Heading::quantity("greatest qt", Unit::MPA).decimals(1),
        Heading::new("Nkt").decimals(1),
    ]);
    for &(name, profile, cone) in soundings {
        let sounding = cone.sounding();
        table.push([
            name.into(),
            profile.ground_level().into(),
            profile.water().map(|water| water.depth()).into(),
            (sounding.readings().len() as f64).into(),
            sounding.readings()[0].depth().into(),
            sounding.depth().into(),
            cone.gaps().iter().fold(0.0, |sum, gap| sum + gap.thickness()).into(),
            sounding.readings().iter().filter_map(|it| it.qt()).fold(0.0, f64::max).into(),
            sounding.nkt().at(StrengthBound::Best).into(),
        ]);
    }
    table.without_empty(&["ground level", "water table"])
}

fn strata(profile: &Profile) -> Results {
    let depth = |name| Heading::quantity(name, Unit::M).decimals(2);
    let mut table = Results::new([
        depth("top"),
        depth("bottom"),
        Heading::new("soil"),
        Heading::quantity("mean qt", Unit::MPA).decimals(2),
        Heading::quantity("unit weight", Unit::KN_M3).decimals(1),
        Heading::quantity("su", Unit::KPA).decimals(1),
        Heading::quantity("φ′", Unit::DEG).decimals(1),
        Heading::quantity("relative density", Unit::PERCENT).decimals(0),
    ]);
    for layer in profile.layers() {
        table.push([
            layer.top().into(),
            layer.bottom().into(),
            Cell::word(soil_of(layer)),
            layer.qc().into(),
            layer.unit_weight().into(),
            layer.su_at((layer.top() + layer.bottom()) / 2.0).into(),
            layer.phi().into(),
            layer.relative_density().into(),
        ]);
    }
    table
}

fn soil_of(layer: &Layer) -> &'static str {
    match layer.qc() {
        None => "no readings",
        Some(_) if layer.has_uncertain_drainage() => "silt, drained or not",
        Some(_) => layer.soil().name(),
    }
}

/// The figures of one sounding, which share their depth axis.
struct Traces<'a> {
    cone: &'a Interpretation,
    readings: Vec<InterpretedReading>,
    system: UnitSystem,
}

impl<'a> Traces<'a> {
    fn of(cone: &'a Interpretation, system: UnitSystem) -> Self {
        Self { cone, readings: cone.readings().collect(), system }
    }

    fn measured(&self, profile: &Profile) -> Vec<Plot> {
        let has_u2 = self.readings.iter().any(|it| it.measured.u2().is_some());
        let width = if has_u2 { 204 } else { 278 };
        let plot = |title, name, unit| self.plot(title, self.axis(name, unit).with_zero(), width);
        let mut plots = vec![
            plot("Cone resistance", "qt", Unit::MPA).line("", 0, self.trace(|it| Some(it.qt))),
            plot("Sleeve friction", "fs", Unit::KPA).line("", 0, self.trace(|it| it.measured.fs())),
        ];
        if has_u2 {
            let still_water = self.trace(|it| Some(it.total_stress - it.effective_stress));
            let u2 = plot("Pore pressure", "u2", Unit::KPA).dashed(
                "hydrostatic",
                plot::INK,
                still_water,
            );
            plots.push(u2.line("", 0, self.trace(|it| it.measured.u2())));
        }
        let chart = self.plot("Soil behaviour type", Axis::new("Ic").range(1.0, 4.0), width + 100);
        let chart = (SoilBehaviour::BOUNDARIES.into_iter())
            .fold(chart, |chart, boundary| chart.vertical("", plot::INK, boundary));
        let ic = self.trace(|it| it.is_classified.then_some(it.ic.clamp(1.0, 4.0)));
        plots.push(chart.line("", 0, ic).soil_log(profile));
        plots
    }

    fn derived(&self, profile: &Profile) -> Vec<Plot> {
        let plot =
            |title, axis| self.plot(title, axis, plot::THIRD).size(plot::THIRD, STRENGTH_HEIGHT);
        let with_strata = |plot: Plot, value: fn(&Layer, f64) -> Option<f64>| {
            let ends = profile.layers().iter().flat_map(|layer| {
                [layer.top(), layer.bottom()]
                    .map(|depth| (value(layer, depth).unwrap_or(f64::NAN), depth))
            });
            plot.line("strata", 1, ends)
        };
        let nkt = Detail::Number(self.cone.sounding().nkt().at(StrengthBound::Best));
        let su = plot("Undrained strength", self.axis("su", Unit::KPA).with_zero());
        let su = su.line(&format!("Nkt {}", nkt.worded(self.system)), 0, self.trace(|it| it.su));
        let phi = plot("Friction angle", self.axis("φ′", Unit::DEG).range(20.0, 50.0));
        let phi = phi.line("readings", 0, self.trace(|it| Some(it.phi?.clamp(20.0, 50.0))));
        let density = plot("Relative density", self.axis("Dr", Unit::PERCENT).range(0.0, 1.0));
        let density = density.line("readings", 0, self.trace(|it| it.relative_density));
        vec![
            with_strata(su, Layer::su_at),
            with_strata(phi, |layer, _| layer.phi()),
            with_strata(density, |layer, _| layer.relative_density()),
        ]
    }

    fn axis(&self, name: &str, unit: Unit) -> Axis {
        Axis::quantity(name, unit.in_system(self.system))
    }

    fn plot(&self, title: &'static str, across: Axis, width: u32) -> Plot {
        let depth =
            Axis::depth(Unit::M.in_system(self.system)).range(0.0, self.cone.sounding().depth());
        Plot::new(title, across, depth).size(width, TRACE_HEIGHT)
    }

    /// A value against depth, broken at each gap. Thinning keeps the least and the greatest of each
    /// run of readings, so that no thin bed is lost.
    fn trace(&self, value: impl Fn(&InterpretedReading) -> Option<f64>) -> Vec<(f64, f64)> {
        let point = |it: &InterpretedReading| (value(it).unwrap_or(f64::NAN), it.measured.depth());
        let run = (2 * self.readings.len()).div_ceil(MOST_POINTS);
        let (mut points, mut rest) = (Vec::new(), &self.readings[..]);
        for stretch in self.cone.sounding().stretches() {
            let readings;
            (readings, rest) = rest.split_at(stretch.len());
            for readings in readings.chunks(run) {
                let run = || readings.iter().map(point);
                let by_value = |a: &(f64, f64), b: &(f64, f64)| a.0.total_cmp(&b.0);
                let mut extremes = Vec::from_iter(
                    run().min_by(by_value).into_iter().chain(run().max_by(by_value)),
                );
                extremes.sort_by(|a, b| a.1.total_cmp(&b.1));
                extremes.dedup();
                points.extend(extremes);
            }
            points.push((f64::NAN, f64::NAN));
        }
        points
    }
}
