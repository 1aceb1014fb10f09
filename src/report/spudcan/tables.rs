//! The assessments of some legs, as tables.

use crate::Result;
use crate::error::require_at_most;
use crate::report::table::{Cell, Heading, Results};
use crate::spudcan::{
    Assessment, Finding, ForecastBand, LearnedPeak, Leg, Method, MethodOutcome, SiteAssessment,
    Spudcan, UpdatedForecast,
};
use crate::units::{Unit, UnitSystem};

const MOST_CURVE_POINTS: usize = 1_000_000;
/// The name under which the forecast from a penetration record stands among the methods.
const UPDATED: &str = "updated";

fn length(name: &str) -> Heading {
    Heading::quantity(name, Unit::M).decimals(2)
}

fn pressure(name: &str) -> Heading {
    Heading::quantity(name, Unit::KPA).decimals(1)
}

fn load(name: &str) -> Heading {
    Heading::quantity(name, Unit::MN).decimals(2)
}

fn unless_empty(text: &str) -> Cell {
    Some(text).filter(|text| !text.is_empty()).into()
}

/// The names of a leg's profiles, as its table gave them.
pub(super) fn profile_names(leg: &Leg) -> String {
    let profiles = leg.case.iter().flat_map(|case| case.profiles());
    profiles.map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(";")
}

/// One row for each leg: its verdict, its greatest penetration, the method that governs with its
/// plunge, and why.
pub fn summary(site: &SiteAssessment, system: UnitSystem) -> Results {
    let mut summary = Results::new([
        Heading::new("id"),
        Heading::new("profile"),
        Heading::quantity("diameter", Unit::M),
        Heading::quantity("preload", Unit::MN),
        Heading::new("verdict"),
        Heading::new("method"),
        length("penetration"),
        length("tip penetration"),
        length("plunge"),
        length("least penetration"),
        length("leg reserve"),
        Heading::new("probability").decimals(3),
        Heading::new("updated probability").decimals(3),
        Heading::new("reason"),
    ]);
    for (leg, assessment) in site.legs() {
        let (spudcan, governing) = (leg.spudcan(), assessment.governing());
        let (least, penetration) = assessment.penetration_range;
        let has_bounds = governing.is_some_and(|outcome| !outcome.seabed.is_empty());
        summary.push([
            leg.id.as_str().into(),
            unless_empty(&profile_names(leg)),
            spudcan.map(Spudcan::diameter).into(),
            spudcan.and_then(Spudcan::preload).into(),
            Cell::word(assessment.verdict.name()),
            governing.map(|outcome| Cell::Text(outcome.method.clone())).into(),
            penetration.into(),
            penetration.zip(spudcan).map(|(depth, spudcan)| spudcan.tip_depth(depth)).into(),
            governing.and_then(MethodOutcome::plunge).into(),
            least.filter(|_| has_bounds).into(),
            assessment.leg_reserve.into(),
            assessment.probability.into(),
            assessment.updated.as_ref().and_then(|forecast| forecast.probability).into(),
            assessment.reason.worded(system).into(),
        ]);
    }
    let optional = ["least penetration", "leg reserve"];
    let summary = summary.without_empty(&optional);
    summary.without_empty(&["profile", "probability", "updated probability"]).in_system(system)
}

/// One row for each leg, seabed and method, with the method's own finding beside the leg's verdict.
pub fn results(site: &SiteAssessment, system: UnitSystem) -> Results {
    results_of(site.legs()).in_system(system)
}

pub(super) fn results_of<'a>(legs: impl Iterator<Item = (&'a Leg, &'a Assessment)>) -> Results {
    let mut results = Results::new([
        Heading::new("id"),
        Heading::new("seabed"),
        Heading::new("method"),
        pressure("peak"),
        load("peak"),
        length("peak depth"),
        Heading::new("verdict"),
        Heading::new("finding"),
        Heading::new("peak/preload").decimals(2),
        Heading::new("after peak"),
        length("plunge"),
        length("penetration"),
        length("tip penetration"),
        Heading::new("probability").decimals(3),
        pressure("lower"),
        pressure("upper"),
    ]);
    for (leg, assessment) in legs {
        let spudcan = leg.spudcan();
        let mut rows: Vec<Row> = assessment.outcomes.iter().map(Row::of).collect();
        if rows.is_empty() {
            // The verdict needs a row to stand in.
            rows.push(Row { method: Method::Layered.name(), ..Row::default() });
        }
        rows.extend(assessment.learned.as_ref().map(Row::learned));
        rows.extend(assessment.updated.as_ref().zip(spudcan).map(Row::updated));
        for row in rows {
            let load = row.pressure.zip(spudcan).map(|(pressure, it)| pressure * it.area());
            let tip = row.penetration.zip(spudcan.and_then(Spudcan::tip_height));
            results.push([
                leg.id.as_str().into(),
                unless_empty(row.seabed),
                row.method.into(),
                row.pressure.into(),
                load.into(),
                row.depth.into(),
                Cell::word(assessment.verdict.name()),
                row.finding.map(Cell::word).into(),
                load.zip(spudcan.and_then(Spudcan::preload)).map(|(peak, it)| peak / it).into(),
                row.after_peak.map(Cell::word).into(),
                row.plunge.into(),
                row.penetration.into(),
                tip.map(|(penetration, height)| penetration + height).into(),
                row.probability.or(assessment.probability).into(),
                row.interval.0.into(),
                row.interval.1.into(),
            ]);
        }
    }
    results.without_empty(&["seabed", "tip penetration", "probability", "lower", "upper"])
}

/// What differs between the rows of one leg.
#[derive(Default)]
struct Row<'a> {
    seabed: &'a str,
    method: &'a str,
    pressure: Option<f64>,
    depth: Option<f64>,
    finding: Option<&'static str>,
    after_peak: Option<&'static str>,
    plunge: Option<f64>,
    penetration: Option<f64>,
    probability: Option<f64>,
    interval: (Option<f64>, Option<f64>),
}

impl<'a> Row<'a> {
    fn of(outcome: &'a MethodOutcome) -> Self {
        Self {
            seabed: &outcome.seabed,
            method: &outcome.method,
            pressure: outcome.peak.map(|peak| peak.pressure),
            depth: outcome.peak.map(|peak| peak.depth),
            finding: outcome.finding.map(Finding::name),
            after_peak: Some(outcome.peak.map_or("no peak", |peak| peak.recovery.name())),
            plunge: outcome.plunge().or(outcome.peak.and_then(|peak| peak.plunge())),
            penetration: outcome.penetration,
            ..Self::default()
        }
    }

    fn learned(learned: &LearnedPeak) -> Self {
        let finding = learned.finding.map(Finding::name);
        Self {
            method: "learned",
            pressure: Some(learned.pressure),
            finding: if learned.is_out_of_range { Some("out of range") } else { finding },
            interval: learned.interval.unzip(),
            ..Self::default()
        }
    }

    fn updated((forecast, spudcan): (&UpdatedForecast, &Spudcan)) -> Self {
        let pressure =
            |part: fn(ForecastBand) -> f64| forecast.peak.map(|peak| part(peak) / spudcan.area());
        Self {
            method: UPDATED,
            pressure: pressure(|band| band.median),
            after_peak: forecast.peak.is_none().then_some("no peak"),
            penetration: forecast.penetration.map(|band| band.median),
            probability: forecast.probability,
            interval: (pressure(|band| band.lower), pressure(|band| band.upper)),
            ..Self::default()
        }
    }
}

/// One row for each point of each method's curve, and of any updated forecast.
///
/// # Errors
/// If there are more than a million.
pub fn curves(site: &SiteAssessment, system: UnitSystem) -> Result<Results> {
    let mut table = Results::new([
        Heading::new("id"),
        Heading::new("seabed"),
        Heading::new("method"),
        length("depth").decimals(3),
        load("load"),
        Heading::new("mechanism"),
        pressure("net pressure"),
        load("lower"),
        load("upper"),
    ]);
    for (leg, assessment) in site.legs() {
        let Ok(case) = &leg.case else { continue };
        let id = || Cell::from(leg.id.as_str());
        for (outcome, curve) in
            assessment.outcomes.iter().zip(site.assessor().curves(case, assessment)?)
        {
            for point in curve.points {
                let names =
                    [id(), unless_empty(&outcome.seabed), Cell::Text(outcome.method.clone())];
                let mechanism = Cell::word(point.mechanism.name());
                let values =
                    [point.depth.into(), point.load.into(), mechanism, point.net_pressure.into()];
                table.push(names.into_iter().chain(values));
            }
        }
        for &(depth, band) in assessment.updated.iter().flat_map(|forecast| &forecast.curve) {
            let names = [id(), Cell::Empty, Cell::word(UPDATED)];
            let values =
                [Some(depth), Some(band.median), None, None, Some(band.lower), Some(band.upper)];
            table.push(names.into_iter().chain(values.map(Cell::from)));
        }
        require_at_most("points of curves", table.rows().len(), MOST_CURVE_POINTS)?;
    }
    Ok(table.without_empty(&["seabed", "lower", "upper"]).in_system(system))
}
