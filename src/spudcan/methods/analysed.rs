//! Limit analysis and its surrogate, as methods. Both give a pressure at a list of depths in clay.

use std::fmt;

use super::code::in_clay;
use crate::note::{Detail, Note, NoteKind};
use crate::spudcan::clay::ClayBearing;
use crate::spudcan::footing::Footing;
use crate::spudcan::limit_analysis::{LimitAnalysis, curve_depths};
use crate::spudcan::method::{Bearing, Resistance, SpudcanMethod};
use crate::spudcan::search::interpolated;
use crate::spudcan::surrogate;

const SAND_IN_REACH: NoteKind = NoteKind::info(
    "sand-in-reach",
    "it is for clay, and sand lies within a diameter of the seabed",
);
const OUT_OF_RANGE: NoteKind =
    NoteKind::caution("surrogate-out-of-range", "the seabed lies outside its training range");
const LEAVES_RANGE: NoteKind = NoteKind::caution(
    "surrogate-leaves-range",
    "the surrogate's curve stops at {depth}, where the seabed leaves its training range",
);
const FAILED: NoteKind = NoteKind::warning("analysis-failed", "{cause}");

/// A curve for clay stops this many diameters above the first sand.
const SAND_REACH: f64 = 1.0;
/// Where the formula gives this many times the preload, the end of a curve is of no concern.
const OUT_OF_REACH: f64 = 2.0;

/// How a limit analysis is getting on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SolverProgress {
    /// This many more depths are to be solved.
    Planned(usize),
    /// One has been.
    Solved,
}

/// Limit analysis that tells someone how it is getting on.
pub(in crate::spudcan) struct WatchedLimitAnalysis {
    pub(in crate::spudcan) name: &'static str,
    pub(in crate::spudcan) progress: Box<dyn Fn(SolverProgress) + Send + Sync>,
}

impl fmt::Debug for WatchedLimitAnalysis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

impl SpudcanMethod for WatchedLimitAnalysis {
    fn name(&self) -> &'static str {
        self.name
    }

    fn resistance<'a>(&self, footing: &'a Footing) -> Result<Box<dyn Resistance + 'a>, Note> {
        Ok(Box::new(by_limit_analysis(footing, &self.progress)?))
    }

    fn is_slow(&self) -> bool {
        true
    }
}

/// Net pressures at some depths, joined by straight lines.
pub(super) struct Tabulated<'a> {
    /// The formula, which names the mechanism.
    clay: &'a ClayBearing,
    /// Depths and pressures, from the seabed down.
    points: Vec<(f64, f64)>,
    notes: Vec<Note>,
}

pub(super) fn by_surrogate<'a>(footing: &'a Footing) -> Result<Tabulated<'a>, Note> {
    let (clay, deepest) = (footing.clay(), deepest_in_clay(footing)?);
    let depths = &footing.depths()[..footing.depths().partition_point(|&depth| depth <= deepest)];
    let at = |depths: &[f64]| -> Vec<(f64, f64)> {
        let pressures = surrogate::net_pressures(clay, depths).into_iter().map_while(|it| it);
        depths.iter().copied().zip(pressures).collect()
    };
    let mut points = at(depths);
    let is_cut_short = points.len() < depths.len();
    points.extend(at(&around_summits(&points)));
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let &(end, _) = points.last().ok_or_else(|| OUT_OF_RANGE.note())?;
    let load = clay.at(end).net * footing.spudcan.area();
    let matters = footing.spudcan.preload().is_none_or(|preload| load < OUT_OF_REACH * preload);
    let left = (is_cut_short && matters).then(|| LEAVES_RANGE.note());
    let notes = Vec::from_iter(left.map(|note| note.with("depth", Detail::Length(end))));
    Ok(Tabulated { clay, points, notes })
}

/// More depths on each side of each highest point so far that a fall follows: a sharp peak may lie
/// between two points.
fn around_summits(points: &[(f64, f64)]) -> Vec<f64> {
    let (mut depths, mut highest) = (Vec::new(), 0.0_f64);
    for three in points.windows(3) {
        let [(top, before), (depth, here), (bottom, after)] = [three[0], three[1], three[2]];
        highest = highest.max(before);
        if here >= highest.max(after) {
            let between =
                |end: f64| [0.2, 0.4, 0.6, 0.8].map(|share| depth + share * (end - depth));
            depths.extend([top, bottom].into_iter().flat_map(between));
        }
    }
    depths
}

pub(super) fn by_limit_analysis<'a>(
    footing: &'a Footing,
    progress: &(dyn Fn(SolverProgress) + Sync),
) -> Result<Tabulated<'a>, Note> {
    let (clay, diameter) = (footing.clay(), footing.diameter());
    let depths = curve_depths(clay.su(), diameter, deepest_in_clay(footing)?);
    progress(SolverProgress::Planned(depths.len()));
    let collapses = LimitAnalysis::new()
        .curve(clay.su(), diameter, &depths, || progress(SolverProgress::Solved))
        .map_err(|error| FAILED.note().with("cause", error.to_string()))?;
    let points = depths.into_iter().zip(collapses.iter().map(|it| it.net_pressure)).collect();
    Ok(Tabulated { clay, points, notes: Vec::new() })
}

/// The deepest that is wanted, with no sand in reach.
fn deepest_in_clay(footing: &Footing) -> Result<f64, Note> {
    let wanted = footing.depths().last().copied().unwrap_or(0.0);
    match footing.sand_depth().map(|sand| sand - SAND_REACH * footing.diameter()) {
        Some(clear) if clear < 0.0 => Err(SAND_IN_REACH.note()),
        clear => Ok(clear.map_or(wanted, |clear| clear.min(wanted))),
    }
}

impl Resistance for Tabulated<'_> {
    fn at(&self, depth: f64) -> Bearing {
        let pressure =
            interpolated(&self.points, depth, |&point| point).unwrap_or(self.points[0].1);
        Bearing::new(pressure, in_clay(self.clay, depth).mechanism)
    }

    fn deepest(&self) -> f64 {
        self.points[self.points.len() - 1].0
    }

    fn working(&self, depth: f64) -> Vec<(&'static str, Detail)> {
        vec![
            ("d", Detail::Length(depth)),
            ("net q", Detail::Pressure(self.at(depth).net_pressure)),
            ("net q by layered", Detail::Pressure(self.clay.at(depth).net)),
        ]
    }

    fn notes(&self) -> Vec<Note> {
        self.notes.clone()
    }
}
