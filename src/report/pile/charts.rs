//! Capacity against depth, and load against settlement.

use super::tables::Tables;
use crate::Estimate;
use crate::pile::{Design, Method, PileCase, ProfileResult};
use crate::report::plot::{self, Axis, Plot};
use crate::report::settlement;
use crate::units::Unit;

/// Depths on a curve, besides both sides of each boundary.
const CURVE_STEPS: u32 = 160;

const LEARNED_COLOUR: usize = 6;

/// A built-in method has the same colour in every chart.
fn colour(method: &str) -> usize {
    Method::ALL.iter().position(|it| it.name() == method).unwrap_or(LEARNED_COLOUR + 1)
}

pub(super) fn capacity_against_depth(
    design: &Design,
    profile: &ProfileResult,
    case: &PileCase,
    tables: &Tables,
) -> Plot {
    let (designer, system, ground) = (tables.designer, tables.system, case.profile());
    // Far below the toe, capacities grow so large that they would flatten the part that matters.
    let bottom = ground.depth().min(1.5 * case.toe_depth() + 3.0);
    let mut depths: Vec<f64> =
        (1..=CURVE_STEPS).map(|it| bottom * f64::from(it) / f64::from(CURVE_STEPS)).collect();
    if ground.layers().len() < CURVE_STEPS as usize {
        depths.extend(ground.layers().iter().flat_map(|layer| [layer.top() - 1e-4, layer.top()]));
    }
    depths.retain(|depth| (0.0..=bottom).contains(depth));
    depths.sort_by(f64::total_cmp);
    let against_depth = |capacity: &dyn Fn(f64) -> Option<f64>| -> Vec<(f64, f64)> {
        depths.iter().map(|&depth| (capacity(depth).unwrap_or(f64::NAN), depth)).collect()
    };

    let mut plot = Plot::new(
        format!("Capacity against depth in {}", profile.name),
        Axis::quantity("capacity", Unit::KN.in_system(system)).with_zero(),
        Axis::depth(Unit::M.in_system(system)).range(0.0, bottom),
    );
    if design.site_factors.is_empty() {
        plot = with_learned(plot, case, &depths, tables);
    }
    for result in &profile.methods {
        let Ok(calculator) = designer.calculator(design, case, &result.method) else { continue };
        let line = against_depth(&|depth| calculator.total_at(depth));
        plot = plot.line(&result.method, colour(&result.method), line);
        let governs = design.governing.as_ref().is_some_and(|it| it.method == result.method);
        if governs && design.load.is_some() {
            let capacities = calculator.design_capacities(&depths).into_iter();
            let line = capacities.map(|it| it.unwrap_or(f64::NAN)).zip(depths.iter().copied());
            plot = plot.dashed(&format!("{} design", result.method), colour(&result.method), line);
        }
    }
    if let Some(required) = design.required_capacity {
        plot = plot.vertical("required", plot::INK, required);
    }
    plot.horizontal("toe", plot::INK, case.toe_depth()).soil_log(ground)
}

/// Adds the learned estimate and its interval, wherever the model gives them.
fn with_learned(mut plot: Plot, case: &PileCase, depths: &[f64], tables: &Tables) -> Plot {
    let cases: Vec<PileCase> = depths.iter().filter_map(|&it| case.at_toe_depth(it).ok()).collect();
    let Some((estimates, level)) = tables.designer.learned(&cases) else { return plot };
    if estimates.iter().all(Option::is_none) {
        return plot;
    }
    let points: Vec<_> = estimates.iter().zip(cases.iter().map(PileCase::toe_depth)).collect();
    let mut label = format!("{}% interval", (1e4 * level).round() / 100.0);
    let has_no_interval =
        |point: &(&Option<Estimate>, f64)| point.0.as_ref().is_none_or(|it| it.lower.is_none());
    for run in points.split(has_no_interval).filter(|run| run.len() > 1) {
        let edge = |bound: fn(&Estimate) -> Option<f64>| {
            run.iter()
                .filter_map(move |&(estimate, depth)| Some((bound(estimate.as_ref()?)?, depth)))
        };
        // Only the first stretch of the band needs a place in the legend.
        let label = std::mem::take(&mut label);
        plot = plot.band(&label, LEARNED_COLOUR, edge(|it| it.lower), edge(|it| it.upper));
    }
    let line =
        points.iter().map(|&(it, depth)| (it.as_ref().map_or(f64::NAN, |it| it.value), depth));
    plot.dashed("learned", LEARNED_COLOUR, line)
}

pub(super) fn load_settlement(
    design: &Design,
    profile: &ProfileResult,
    case: &PileCase,
    tables: &Tables,
) -> Option<Plot> {
    let methods = profile.methods.iter().map(|result| &*result.method);
    let curve = |method| {
        Some((method, colour(method), tables.designer.load_settlement(design, case, method).ok()?))
    };
    let curves: Vec<_> = methods.filter_map(curve).collect();
    let load = design.load.map(|load| load.load()).filter(|&load| load > 0.0);
    (!curves.is_empty()).then(|| settlement::figure(&curves, load, tables.system))
}
