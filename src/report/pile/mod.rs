//! The calculation sheet for piles.

mod working;

use super::page::{Page, Tone};
use super::plot::{self, Axis, Plot};
use crate::io::pile::{AssessedPile, Assessment, Assessor, Borehole};
use crate::multiview::calibration::percent;
use crate::pile::{Method, PileCase};
use crate::units::{Unit, UnitSystem};
use crate::{Estimate, Result};

/// Piles past this many are in the summary alone.
const MOST_PILES: usize = 25;

/// The most figures for one pile.
const MOST_PROFILES: usize = 12;

/// Depths on a curve, besides both sides of each boundary.
const CURVE_STEPS: u32 = 160;

/// One self-contained page: results, curves, inputs with their origins, the working in each
/// governing profile, warnings and references.
pub fn html(assessment: &Assessment, system: UnitSystem) -> Result<String> {
    let mut page = Page::new("Axial capacity of driven piles");
    page.facts([("Piles", &assessment.files[0]), ("Ground", &assessment.files[1])]);
    page.table(&assessment.summary().in_system(system)).remark(
        "Capacities are ultimate, in compression, for a single pile; its weight is not deducted. \
         Depths are below the ground at each profile.",
    );
    if assessment.piles.len() > MOST_PILES {
        page.banner(
            Tone::Caution,
            format!("Only the first {MOST_PILES} piles are worked through here."),
        );
    }
    for pile in assessment.piles.iter().take(MOST_PILES) {
        section(&mut page, pile, &assessment.assessor, system);
    }
    ground(&mut page, assessment, system);
    if !assessment.reading_notes.is_empty() {
        page.section("Repairs and assumptions in the input").list(&assessment.reading_notes);
    }
    page.section("Methods and references");
    let Assessor { methods, cross_check, .. } = &assessment.assessor;
    let references = methods.iter().map(|&method| format!("{method}: {}", method.reference()));
    page.list(references.chain(cross_check.as_ref().map(|it| it.describe())));
    page.paragraph(working::CORRELATIONS)
        .subsection("Choices")
        .list(assessment.assessor.settings.describe());
    page.render()
}

/// A value in the API's unit as text, to four figures, in `unit` or its counterpart in `system`.
pub(super) fn amount(value: f64, unit: Unit, system: UnitSystem) -> String {
    let unit = unit.in_system(system);
    format!("{} {unit}", figures(unit.express(value)))
}

fn figures(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

fn section(page: &mut Page, pile: &AssessedPile, assessor: &Assessor, system: UnitSystem) {
    let cases = drawn(pile);
    let (tone, verdict) = verdict(pile, system);
    page.section(&pile.id).banner(tone, verdict);
    page.facts(inputs(pile, cases.first().map(|it| it.1), system));
    let width = if cases.len() == 1 { plot::FULL } else { plot::HALF };
    page.figures(cases.iter().take(MOST_PROFILES).enumerate().map(|(rank, &(borehole, case))| {
        let governs = rank == 0 && cases.len() > 1 && pile.governing().is_some();
        let governs = if governs { " (governs)" } else { "" };
        let title = format!("{}{governs}: ultimate capacity against depth", borehole.name);
        curves(title, pile, case, assessor, system).size(width, 420)
    }));
    if cases.len() > MOST_PROFILES {
        page.remark(format!("{} more profiles are not drawn.", cases.len() - MOST_PROFILES));
    }
    page.table(&pile.capacities().in_system(system)).warnings(pile.warnings());

    if let Some(&(borehole, case)) = cases.first() {
        for &method in &assessor.methods {
            page.subsection(format!("Working by {method} in {}", borehole.name));
            working::steps(page, method, case, &assessor.settings, system);
        }
    }
}

/// Each profile of the piles shown, once for each water table.
fn ground(page: &mut Page, assessment: &Assessment, system: UnitSystem) {
    let boreholes = assessment
        .piles
        .iter()
        .take(MOST_PILES)
        .flat_map(|pile| drawn(pile).into_iter().take(MOST_PROFILES));
    let mut shown = Vec::new();
    page.section("Ground");
    for (borehole, case) in boreholes {
        let key = (&borehole.name, case.profile().water());
        if !shown.contains(&key) {
            shown.push(key);
            working::ground(page.subsection(&borehole.name), case.profile(), system);
        }
    }
}

/// The profiles that can take the pile, the governing one first.
fn drawn(pile: &AssessedPile) -> Vec<(&Borehole, &PileCase)> {
    let governing = pile.governing().map(|(borehole, _)| &borehole.name);
    let mut cases: Vec<_> =
        pile.boreholes.iter().filter_map(|it| Some((it, it.case.as_ref().ok()?))).collect();
    cases.sort_by_key(|(borehole, _)| Some(&borehole.name) != governing);
    cases
}

fn verdict(pile: &AssessedPile, system: UnitSystem) -> (Tone, String) {
    let Some((borehole, method)) = pile.governing() else {
        return (Tone::Danger, "No method gives a result; the warnings say why.".into());
    };
    let governs = format!("{} governs, by {method}.", borehole.name);
    let (Some(outcome), Some(sizing)) = (pile.outcome(), &borehole.sizing) else {
        let least = amount(pile.least().map_or(0.0, |least| least.2), Unit::KN, system);
        return (Tone::Neutral, format!("Least ultimate capacity {least}. {governs}"));
    };
    let show = |depth| amount(depth, Unit::M, system);
    let searched = show(sizing.searched_to());
    let Some((depth, length)) = pile.required_toe_depth().zip(pile.required_length()) else {
        return (
            Tone::Danger,
            format!("No depth down to {searched} keeps carrying the design load. {governs}"),
        );
    };
    let needs =
        format!("The design load needs the toe at {}, a length of {}.", show(depth), show(length));
    match outcome {
        "carried" => (Tone::Good, format!("{needs} {governs}")),
        "too short" => (Tone::Danger, format!("Too short. {needs} {governs}")),
        _ => (
            Tone::Caution,
            format!("{needs} {governs} Not every profile could be checked at the toe."),
        ),
    }
}

fn inputs(
    assessed: &AssessedPile,
    case: Option<&PileCase>,
    system: UnitSystem,
) -> Vec<(&'static str, String)> {
    let (pile, show) = (&assessed.pile, |value, unit| amount(value, unit, system));
    let assumed = if pile.modulus_is_assumed() { " (assumed)" } else { "" };
    let mut facts = vec![
        ("Type", format!("{}, {}", pile.pile_type().name(), pile.material().name())),
        ("Width", show(pile.width(), Unit::MM)),
        ("Perimeter", show(pile.perimeter(), Unit::M)),
        ("Gross area", show(pile.gross_area(), Unit::M2)),
        ("Material area", pile.material_area().map_or("not given".into(), |it| show(it, Unit::M2))),
        ("Modulus", show(pile.modulus(), Unit::GPA) + assumed),
    ];
    if let Some(case) = case {
        facts.push(("Head depth", show(case.head_depth(), Unit::M)));
        facts.push(("Friction from", show(case.shaft_top(), Unit::M)));
        facts.push(("Toe depth", show(case.toe_depth(), Unit::M)));
    }
    if let Some(load) = assessed.load {
        facts.push((
            "Design load",
            format!("{}, {}", show(load.load(), Unit::KN), load.describe_factor()),
        ));
        facts.push(("Required ultimate capacity", show(load.required_capacity(), Unit::KN)));
    }
    facts
}

fn curves(
    title: String,
    pile: &AssessedPile,
    case: &PileCase,
    assessor: &Assessor,
    system: UnitSystem,
) -> Plot {
    let profile = case.profile();
    // Far below the toe, capacities grow so large that they would flatten the part that matters.
    let bottom = profile.depth().min(1.5 * case.toe_depth() + 3.0);
    let mut depths: Vec<f64> =
        (1..=CURVE_STEPS).map(|it| bottom * f64::from(it) / f64::from(CURVE_STEPS)).collect();
    depths.extend(profile.layers().iter().flat_map(|layer| [layer.top() - 1e-4, layer.top()]));
    depths.retain(|depth| (0.0..=bottom).contains(depth));
    depths.sort_by(f64::total_cmp);
    let against_depth = |totals: Vec<Option<f64>>| {
        totals.into_iter().map(|total| total.unwrap_or(f64::NAN)).zip(depths.clone())
    };

    let capacity = Axis::quantity("ultimate capacity", Unit::KN.in_system(system)).with_zero();
    let mut plot =
        Plot::new(title, capacity, Axis::depth(Unit::M.in_system(system)).range(0.0, bottom));
    plot = with_learned(plot, case, &depths, assessor);
    for &method in &assessor.methods {
        let colour = Method::ALL.iter().position(|&it| it == method).unwrap_or(0);
        let totals = method.capacity_against_depth(case, &depths, &assessor.settings);
        plot = plot.line(method.name(), colour, against_depth(totals));
    }
    if let Some(load) = pile.load {
        plot = plot.vertical("required", plot::INK, load.required_capacity());
    }
    plot.horizontal("toe", plot::INK, case.toe_depth()).soil_log(profile)
}

/// Adds the learned estimate and its interval, wherever the model gives them.
fn with_learned(mut plot: Plot, case: &PileCase, depths: &[f64], assessor: &Assessor) -> Plot {
    const COLOUR: usize = 6;
    let Some(cross_check) = &assessor.cross_check else { return plot };
    let cases: Vec<PileCase> =
        depths.iter().filter_map(|&depth| case.at_toe_depth(depth).ok()).collect();
    let estimates = cross_check.estimates(&cases).unwrap_or_default();
    let points: Vec<_> = estimates
        .iter()
        .zip(&cases)
        .map(|(it, case)| (it.as_ref().ok(), case.toe_depth()))
        .collect();
    if points.iter().all(|point| point.0.is_none()) {
        return plot;
    }
    let mut label = format!("{}% interval", percent(cross_check.level));
    for run in
        points.split(|point| point.0.is_none_or(|it| it.lower.is_none())).filter(|it| it.len() > 1)
    {
        let edge = |bound: fn(&Estimate) -> Option<f64>| {
            run.iter().filter_map(move |&(estimate, depth)| Some((bound(estimate?)?, depth)))
        };
        // Only the first stretch of the band needs a place in the legend.
        plot = plot.band(
            &std::mem::take(&mut label),
            COLOUR,
            edge(|it| it.lower),
            edge(|it| it.upper),
        );
    }
    let line =
        points.iter().map(|&(estimate, depth)| (estimate.map_or(f64::NAN, |it| it.value), depth));
    plot.dashed("learned", COLOUR, line)
}
