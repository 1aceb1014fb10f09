//! The calculation sheet for spudcans.

use super::page::{Page, Tone};
use super::pile::amount;
use super::plot::{self, Axis, Plot};
use crate::Result;
use crate::io::spudcan::{Findings, Leg, results};
use crate::report::table::{Cell, Heading, Results};
use crate::soil::{Layer, Profile, Property};
use crate::spudcan::{Assessment, Curve, Method, Recovery, Spudcan, SpudcanCase, Verdict};
use crate::units::{Unit, UnitSystem};

/// Spudcans past this many are in the summary alone.
const MOST_LEGS: usize = 24;

/// In diameters.
const DRAWING_STEP: f64 = 0.005;

const METHODS: [&str; 6] = [
    "load-spread-3, load-spread-5: q = (Db/D)² (qb(Db) − γH), with Db = D + 2H/n and qb the capacity \
     of an imagined footing on the clay; qL is that capacity net of the overburden.",
    "punching-shear: q = qb(D) − γH + 2 (H/D) (γH + 2 p0) Ks tan φ.",
    "layered: from the deepest layer up, q = min(max(Nc su, min(squeezing, qL)), qL + 3 su H/D) + p0 in \
     clay, with Skempton's Nc, and punching shear in sand.",
    "These code methods follow open accounts of ISO 19905-1 and SNAME 5-5A, and claim no compliance \
     with either. Their leg load allows for backfill below the depth Hcav; the iteration for Hcav has \
     no independent check.",
    "hu: Hu et al. (2015), for 0.16 ≤ Hs/D ≤ 1; checked against one published prediction. Straight \
     lines join its peak to the seabed and to its resistance in the clay.",
    "lee: Lee et al. (2013), for Hs/D ≤ 0.9, with Hu's resistance in the clay; no independent check.",
];

/// One self-contained page: the verdicts and, for each spudcan, its curves, its inputs with their
/// origins, the working and the warnings. `seabed_notes` are those from reading the profiles.
pub fn html(findings: &Findings, seabed_notes: &[String], system: UnitSystem) -> Result<String> {
    let mut page = Page::new("Spudcan punch-through assessment");
    page.facts(findings.legs.files.iter().cloned()).table(&findings.summary().in_system(system));
    page.remark("Depths are those of the spudcan's widest section below the seabed.");

    let mut legs: Vec<_> = findings.pairs().collect();
    if legs.len() > MOST_LEGS {
        legs.sort_by_key(|(_, assessment)| urgency(assessment.verdict).0);
        let text =
            format!("Only the {MOST_LEGS} spudcans with the worst verdicts are worked through.");
        page.banner(Tone::Caution, text);
    }
    for (leg, assessment) in legs.into_iter().take(MOST_LEGS) {
        let verdict = assessment.verdict.name().to_uppercase();
        page.section(&leg.id);
        page.banner(urgency(assessment.verdict).1, format!("{verdict}: {}.", assessment.reason));
        if let Ok(case) = &leg.case {
            Sheet { findings, leg, case, assessment, system }.write(&mut page)?;
        }
    }
    let notes: Vec<_> = seabed_notes.iter().chain(findings.legs.notes()).collect();
    if !notes.is_empty() {
        page.section("Repairs and assumptions in the input").list(notes);
    }
    closing(&mut page, findings);
    page.render()
}

fn urgency(verdict: Verdict) -> (u8, Tone) {
    match verdict {
        Verdict::PunchThrough => (0, Tone::Danger),
        Verdict::Marginal => (1, Tone::Caution),
        Verdict::NotAssessed => (2, Tone::Neutral),
        Verdict::Safe => (3, Tone::Good),
    }
}

fn closing(page: &mut Page, findings: &Findings) {
    let assessor = &findings.assessor;
    let methods = METHODS.into_iter().chain(findings.model_note.as_deref());
    page.section("Methods and references").list(methods).paragraph(
        "The verdict is punch-through if any method has a peak below the preload with a drop after \
         it. It is safe only if the preload is reached at least a diameter above the end of the \
         known ground, and every peak that a drop follows clears it by the margin. The methods' \
         accuracy has not been measured against tests here.",
    );
    page.subsection("Choices").facts([
        ("Margin for a safe verdict", assessor.margin.to_string()),
        ("Punching shear coefficient", assessor.shear.to_string()),
        ("Critical-state angle of sand", format!("{}°", assessor.phi_cv)),
    ]);
    page.remark("Sand with a relative density but no phi bears with the critical-state angle.");
    if let Some(scatter) = findings.scatter {
        page.remark(format!("Probability: {scatter}. It leaves out the error of the methods."));
    }
}

/// The section of one spudcan.
struct Sheet<'a> {
    findings: &'a Findings,
    leg: &'a Leg,
    case: &'a SpudcanCase,
    assessment: &'a Assessment,
    system: UnitSystem,
}

impl Sheet<'_> {
    fn write(&self, page: &mut Page) -> Result<()> {
        let assessor = self.findings.assessor.step(DRAWING_STEP);
        let curve = |method| Ok((method, assessor.curve(self.case, method)?));
        let curves: Vec<(Method, Curve)> =
            self.assessment.outcomes.iter().map(|it| curve(it.method)).collect::<Result<_>>()?;
        if let Some(spudcan) = self.case.spudcan() {
            page.facts(self.inputs(spudcan));
            if !curves.is_empty() {
                page.figure(self.plot(spudcan, &curves));
            }
        }
        let peaks =
            results([(self.leg, self.assessment)]).without(&["id", "verdict", "probability"]);
        page.table(&peaks.in_system(self.system));
        page.list(Findings::skipped(self.assessment)).warnings(&self.assessment.warnings);
        page.subsection("Seabed").table(&seabed(self.case.profile()).in_system(self.system));
        if !curves.is_empty() {
            page.subsection("Governing mechanism by depth");
            page.table(&mechanisms(&curves).in_system(self.system));
            page.subsection("Working at the peak, or else at the final penetration");
            for family in [false, true] {
                let family: Vec<_> =
                    curves.iter().filter(|it| it.0.is_frustum() == family).collect();
                if !family.is_empty() {
                    page.table(&working(&family));
                }
            }
        }
        Ok(())
    }

    fn inputs(&self, spudcan: &Spudcan) -> Vec<(&'static str, String)> {
        let show = |value: Option<f64>, unit| {
            value.map_or("not given".into(), |value| amount(value, unit, self.system))
        };
        let bearing = spudcan.preload().map(|preload| preload / spudcan.area());
        let mut facts = Vec::from_iter(self.leg.profile.clone().map(|name| ("Profile", name)));
        facts.extend([
            ("Diameter", show(Some(spudcan.diameter()), Unit::M)),
            ("Area", show(Some(spudcan.area()), Unit::M2)),
            ("Volume", show(spudcan.volume(), Unit::M3)),
            ("Tip height", show(spudcan.tip_height(), Unit::M)),
            ("Preload", show(spudcan.preload(), Unit::MN)),
            ("Preload pressure", show(bearing, Unit::KPA)),
        ]);
        let chance = |chance: f64| ("Chance of punch-through", format!("{:.1}%", 100.0 * chance));
        facts.extend(self.assessment.probability.map(chance));
        facts
    }

    fn plot(&self, spudcan: &Spudcan, curves: &[(Method, Curve)]) -> Plot {
        let peaks = || self.assessment.outcomes.iter().filter_map(|outcome| outcome.peak);
        let safe = spudcan.preload().map(|preload| preload * self.findings.assessor.margin);
        let learned = self.assessment.learned.as_ref().map(|it| it.value * spudcan.area());
        // Sand or deep clay can carry a hundred times the preload, which would flatten the rest.
        let greatest = peaks().map(|peak| peak.load).chain(safe).chain(learned).reduce(f64::max);
        let load = Axis::quantity("Leg load", Unit::MN.in_system(self.system)).with_zero();
        let load = greatest.into_iter().fold(load, |axis, most| axis.range(0.0, 1.25 * most));
        let depth =
            Axis::depth(Unit::M.in_system(self.system)).range(0.0, self.depth_shown(spudcan));

        let mut plot = Plot::new("Load against penetration", load, depth);
        plot = plot.size(plot::FULL, 430).soil_log(self.case.profile());
        let has_twin = curves.iter().any(|(method, _)| *method == Method::PunchingShear);
        for (method, curve) in curves {
            let label = match method {
                Method::Layered if has_twin => continue,
                Method::PunchingShear => "punching-shear and layered",
                method => method.name(),
            };
            let colour =
                Method::ALL.iter().position(|it| it == method).filter(|_| has_twin).unwrap_or(0);
            plot = plot.line(label, colour, curve.points.iter().map(|it| (it.load, it.depth)));
            plot = plot.points("", colour, curve.peaks.iter().map(|it| (it.load, it.depth)));
        }
        let marks = [
            ("preload", plot::INK, spudcan.preload()),
            ("preload × margin", 8, safe),
            ("learned peak", 6, learned),
        ];
        marks.into_iter().fold(plot, |plot, (label, colour, load)| match load {
            Some(load) => plot.vertical(label, colour, load),
            None => plot,
        })
    }

    /// A diameter past the last event, or the whole profile if some leg does not come to rest.
    fn depth_shown(&self, spudcan: &Spudcan) -> f64 {
        let whole = self.case.profile().depth();
        let events = self.assessment.outcomes.iter().flat_map(|outcome| {
            let recovery = outcome.peak.map_or(0.0, |peak| match peak.recovery {
                Recovery::At(depth) => depth,
                Recovery::NoDrop => peak.depth,
                Recovery::Beyond(_) | Recovery::Never => whole,
            });
            [recovery, outcome.penetration.unwrap_or(whole)]
        });
        (events.fold(0.0, f64::max) + spudcan.diameter()).min(whole)
    }
}

fn seabed(profile: &Profile) -> Results {
    const USED: [(Property, Unit); 5] = [
        (Property::BuoyantUnitWeight, Unit::KN_M3),
        (Property::Su, Unit::KPA),
        (Property::SuGradient, Unit::KPA_M),
        (Property::Phi, Unit::DEG),
        (Property::RelativeDensity, Unit::ONE),
    ];
    let place = [
        Heading::quantity("top", Unit::M),
        Heading::quantity("bottom", Unit::M),
        Heading::new("soil"),
    ];
    let values = USED.map(|(property, unit)| Heading::quantity(property.name(), unit));
    let mut table = Results::new(place.into_iter().chain(values).chain([Heading::new("origin")]));
    let origins = |layer: &Layer| {
        let origin =
            |(it, _): (Property, _)| Some(format!("{} {}", it.name(), layer.get(it)?.origin));
        USED.into_iter().filter_map(origin).collect::<Vec<_>>().join("; ")
    };
    for layer in profile.layers() {
        let place = [layer.top().into(), layer.bottom().into(), Cell::word(layer.soil().name())];
        let values = USED.map(|(property, _)| layer.value(property).into());
        table.push(place.into_iter().chain(values).chain([origins(layer).into()]));
    }
    table.without_empty(&USED.map(|(property, _)| property.name()))
}

fn mechanisms(curves: &[(Method, Curve)]) -> Results {
    let depth = |name| Heading::quantity(name, Unit::M).decimals(2);
    let load = |name| Heading::quantity(name, Unit::MN).decimals(2);
    let mut table = Results::new([
        Heading::new("method"),
        Heading::new("mechanism"),
        depth("from"),
        depth("to"),
        load("load at top"),
        load("load at bottom"),
        load("least"),
        load("greatest"),
    ]);
    for (method, curve) in curves {
        for run in curve.points.chunk_by(|above, below| above.mechanism == below.mechanism) {
            let (top, bottom, loads) = (run[0], run[run.len() - 1], run.iter().map(|it| it.load));
            if bottom.depth - top.depth < 0.005 {
                continue;
            }
            let names = [method.name(), top.mechanism.name()].map(Cell::word);
            let ends = [top.depth, bottom.depth, top.load, bottom.load].map(Cell::from);
            let extremes = [f64::min, f64::max].map(|pick| loads.clone().reduce(pick).into());
            table.push(names.into_iter().chain(ends).chain(extremes));
        }
    }
    table
}

fn working(curves: &[&(Method, Curve)]) -> Results {
    let mut names = Vec::new();
    for (name, _) in curves.iter().flat_map(|(_, curve)| &curve.working) {
        names.extend((!names.contains(name)).then_some(*name));
    }
    let mut table = Results::new(["method"].iter().chain(&names).map(|&name| Heading::new(name)));
    for (method, curve) in curves {
        let value =
            |name: &&str| curve.working.iter().find(|it| it.0 == *name).map(|it| it.1).into();
        table.push([Cell::word(method.name())].into_iter().chain(names.iter().map(value)));
    }
    table
}
