//! The section of one leg: its verdict with its chart, then its inputs and working.

use super::chart::Chart;
use super::tables::{profile_names, results_of};
use crate::Result;
use crate::note::Detail;
use crate::report::mechanism;
use crate::report::page::{Page, Tone};
use crate::report::table::{Cell, Heading, Results};
use crate::spudcan::{Assessment, Assessor, Curve, ForecastBand, Leg, Spudcan, Verdict};
use crate::units::{Unit, UnitSystem};

/// A mechanism that governs over less than this many diameters is not listed.
const SHORTEST_MECHANISM: f64 = 0.04;

pub(super) struct Sheet<'a> {
    pub(super) assessor: &'a Assessor,
    pub(super) leg: &'a Leg,
    pub(super) assessment: &'a Assessment,
    pub(super) system: UnitSystem,
}

impl Sheet<'_> {
    pub(super) fn write(&self, page: &mut Page) -> Result<()> {
        let (leg, assessment) = (self.leg, self.assessment);
        let (Ok(case), Some(spudcan)) = (&leg.case, leg.spudcan()) else {
            page.together(|page| self.verdict(page));
            return Ok(());
        };
        let curves = self.assessor.curves(case, assessment)?;
        let (profile, margin) = (case.profile(), self.assessor.margin);
        let chart = Chart { leg, spudcan, profile, assessment, curves: &curves, margin };
        page.page_break().together(|page| {
            self.verdict(page);
            page.figures((!curves.is_empty()).then(|| chart.plot(self.system)));
        });
        page.facts(self.facts(spudcan));
        let unwanted = ["id", "verdict", "probability", "tip penetration"];
        let results = results_of([(leg, assessment)].into_iter()).without(&unwanted);
        let results = results.without_empty(&["peak", "peak depth", "peak/preload", "plunge"]);
        page.table(&results.in_system(self.system));
        self.working(page, &curves, chart.depth_shown(), spudcan);
        if let Some(collapse) = self.assessor.collapse(case, assessment)? {
            page.together(|page| {
                page.subsection("Limit analysis");
                page.figure(mechanism::figure(&collapse, self.system)).remark(
                    "Shading shows where the clay dissipates power, on a logarithmic scale; arrows \
                     show its flow.",
                );
            });
        }
        Ok(())
    }

    fn verdict(&self, page: &mut Page) {
        let (tone, verdict) = verdict(self.assessment, self.system);
        page.section(&self.leg.id).banner(tone, verdict);
    }

    fn facts(&self, spudcan: &Spudcan) -> Vec<(&'static str, String)> {
        let (assessment, system) = (self.assessment, self.system);
        let show = |value: Option<f64>, kind: fn(f64) -> Detail| Some(kind(value?).worded(system));
        let length = |value| show(value, Detail::Length);
        let band = |band: Option<ForecastBand>, kind: fn(f64) -> Detail| {
            let ForecastBand { lower, median, upper } = band?;
            let [lower, median, upper] = [lower, median, upper].map(|it| kind(it).worded(system));
            Some(format!("{median} (90% band: {lower} to {upper})"))
        };
        let chance = |chance: Option<f64>| Some(format!("{:.1}%", 100.0 * chance?));
        let volume = Unit::M3.in_system(system);
        let (least, greatest) = assessment.penetration_range;
        let greatest = length(greatest).unwrap_or_else(|| "beyond the known ground".into());
        let (reach, updated) = (spudcan.reach(), assessment.updated.as_ref());
        let facts = [
            ("Profile", Some(profile_names(self.leg)).filter(|names| !names.is_empty())),
            ("Diameter", length(Some(spudcan.diameter()))),
            ("Volume", spudcan.volume().map(|it| format!("{:.0} {volume}", volume.express(it)))),
            ("Tip height", length(spudcan.tip_height())),
            ("Preload", show(spudcan.preload(), Detail::LargeForce)),
            (
                "Preload pressure",
                show(spudcan.preload().map(|it| it / spudcan.area()), Detail::Pressure),
            ),
            (
                "Penetration, by all methods",
                length(least).map(|least| {
                    if least == greatest { least } else { format!("{least} to {greatest}") }
                }),
            ),
            ("Leg length", length(reach.map(|it| it.leg_length))),
            ("Water depth", length(reach.map(|it| it.water_depth))),
            ("Air gap", length(reach.map(|it| it.air_gap))),
            ("Reserve of leg", length(assessment.leg_reserve)),
            ("Chance of punch-through", chance(assessment.probability)),
            ("Updated chance", chance(updated.and_then(|it| it.probability))),
            ("Updated peak", band(updated.and_then(|it| it.peak), Detail::LargeForce)),
            ("Updated penetration", band(updated.and_then(|it| it.penetration), Detail::Length)),
        ];
        facts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// For the seabed that governs.
    fn working(&self, page: &mut Page, curves: &[Curve], deepest: f64, spudcan: &Spudcan) {
        let outcomes = &self.assessment.outcomes;
        let Some(governing) = self.assessment.governing().or(outcomes.first()) else { return };
        let on_seabed = outcomes.iter().zip(curves).filter(|(it, _)| it.seabed == governing.seabed);
        let worded = |curve: &Curve| {
            let values = curve.working.iter();
            let values =
                values.map(|(name, value)| format!("{name} = {}", value.worded(self.system)));
            values.collect::<Vec<_>>().join("; ")
        };
        let on = if governing.seabed.is_empty() {
            String::new()
        } else {
            format!(" on {}", governing.seabed)
        };
        page.subsection(format!("Working{on}, at the peak or else at the final penetration"));
        page.list(
            on_seabed
                .clone()
                .map(|(outcome, curve)| format!("{}: {}", outcome.method, worded(curve))),
        );
        for (_, curve) in on_seabed.filter(|(outcome, _)| outcome.method == governing.method) {
            page.subsection(format!("Mechanism against depth, by {}", governing.method));
            page.table(&mechanisms(curve, deepest, spudcan.diameter()).in_system(self.system));
        }
    }
}

/// The verdict with its reason, and the colour that goes with it.
pub(super) fn verdict(assessment: &Assessment, system: UnitSystem) -> (Tone, String) {
    let Assessment { verdict, reason, .. } = assessment;
    let tone = match verdict {
        Verdict::PunchThrough => Tone::Danger,
        Verdict::Marginal => Tone::Caution,
        Verdict::NotAssessed => Tone::Neutral,
        Verdict::Safe => Tone::Good,
    };
    let seabed: String = reason.subjects().iter().map(|name| format!(" ({name})")).collect();
    (tone, format!("{}{seabed}: {}.", verdict.name().to_uppercase(), reason.sentence(system)))
}

fn mechanisms(curve: &Curve, deepest: f64, diameter: f64) -> Results {
    let depths = ["from", "to"].map(|name| Heading::quantity(name, Unit::M).decimals(2));
    let loads = ["load at top", "load at bottom", "least", "greatest"];
    let loads = loads.map(|name| Heading::quantity(name, Unit::MN).decimals(2));
    let mut table =
        Results::new([Heading::new("mechanism")].into_iter().chain(depths).chain(loads));
    let shown = &curve.points[..curve.points.partition_point(|point| point.depth <= deepest)];
    let mut next = 0;
    for stretch in shown.chunk_by(|above, below| above.mechanism == below.mechanism) {
        // Each stretch runs on to the first point of the next.
        let start = next;
        next += stretch.len();
        let stretch = &shown[start..shown.len().min(next + 1)];
        let (top, bottom) = (stretch[0], stretch[stretch.len() - 1]);
        if bottom.depth - top.depth >= SHORTEST_MECHANISM * diameter {
            let ends = [top.depth, bottom.depth, top.load, bottom.load].map(Cell::from);
            let loads = stretch.iter().map(|point| point.load);
            let extremes = [f64::min, f64::max].map(|pick| loads.clone().reduce(pick).into());
            table.push([Cell::word(top.mechanism.name())].into_iter().chain(ends).chain(extremes));
        }
    }
    table
}
