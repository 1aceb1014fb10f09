//! The shortest pile that carries a design load, and keeps carrying it if driven deeper.

use std::fmt;

use super::{CapacityCalculator, Direction, Method, PileCase, Settings};
use crate::error::require_within;
use crate::soil::{DEPTH_TOLERANCE, SoilClass};
use crate::{Error, Result};

/// Toe depths are tried, and given, in tenths of a metre.
const STEPS_PER_METRE: f64 = 10.0;

/// How far above a boundary the toe still bears on the upper layer, m.
const JUST_ABOVE: f64 = 10.0 * DEPTH_TOLERANCE;

/// A load with the factor that stands between it and the ultimate capacity.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DesignLoad {
    load: f64,
    factor: Factor,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Factor {
    Safety(f64),
    Resistance(f64),
}

impl DesignLoad {
    /// A working load, kN, and a factor of safety from 1 to 10.
    pub fn with_safety_factor(load: f64, factor: f64) -> Result<Self> {
        require_within("safety factor", factor, 1.0..=10.0, "")?;
        Self::new(load, Factor::Safety(factor))
    }

    /// A factored load, kN, and a resistance factor from 0.1 to 1.
    pub fn with_resistance_factor(load: f64, factor: f64) -> Result<Self> {
        require_within("resistance factor", factor, 0.1..=1.0, "")?;
        Self::new(load, Factor::Resistance(factor))
    }

    fn new(load: f64, factor: Factor) -> Result<Self> {
        require_within("design load", load, 1.0..=1e6, "kN")?;
        Ok(Self { load, factor })
    }

    /// The load, kN.
    pub fn load(&self) -> f64 {
        self.load
    }

    /// The ultimate capacity that it needs, kN.
    pub fn required_capacity(&self) -> f64 {
        match self.factor {
            Factor::Safety(factor) => self.load * factor,
            Factor::Resistance(factor) => self.load / factor,
        }
    }

    /// The factor in words, such as "safety factor 2.5".
    pub fn describe_factor(&self) -> String {
        match self.factor {
            Factor::Safety(factor) => format!("safety factor {factor}"),
            Factor::Resistance(factor) => format!("resistance factor {factor}"),
        }
    }
}

/// What one method asks of the pile. Depths are below the ground, m.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Need {
    /// The load is carried from this toe depth down to where the search ended.
    Depth(f64),
    /// The load is not carried where the search ended, so no shorter pile keeps carrying it.
    NotReached,
    /// The method lacks an input, and takes no part.
    Skipped(String),
}

/// The toe depth that a design load needs in one profile.
///
/// The search runs to the bottom of the log, or to the first rock, where driving stops. In peat,
/// made ground or an untested layer the shaft alone must carry the load, and the toe never stops
/// there.
#[derive(Debug, Clone, PartialEq)]
pub struct Sizing {
    needs: Vec<(Method, Need)>,
    searched_to: f64,
    /// What lies at that depth.
    obstacle: String,
}

impl Sizing {
    /// Sizes the pile of `case`, whatever its present toe depth, by each of `methods`.
    pub fn new(case: &PileCase, load: DesignLoad, methods: &[Method], settings: &Settings) -> Self {
        let profile = case.profile();
        let below_head = &profile.layers()[profile.index_at(case.shaft_top())..];
        let (mut searched_to, mut obstacle) =
            match below_head.iter().find(|layer| layer.class() == SoilClass::Rock) {
                Some(rock) => (rock.top(), format!("{} begins", rock.soil())),
                None => (profile.depth(), "the log ends".into()),
            };
        let search = |&method: &Method| {
            Search::run(case, method, settings, load.required_capacity(), searched_to)
        };
        let searches: Vec<Search> = methods.iter().map(search).collect();

        // A method that stops for want of an input counts only if it got as deep as the others need.
        let deepest = searches.iter().map(|search| search.end).fold(0.0, f64::max);
        let complete = searches.iter().filter(|search| search.end == deepest);
        let needed = complete.map(|search| search.depth.unwrap_or(deepest)).fold(0.0, f64::max);
        let mut needs = Vec::with_capacity(methods.len());
        for (&method, search) in methods.iter().zip(searches) {
            let idle = search.end < needed || search.end <= case.shaft_top();
            let need = match search.missing {
                Some(reason) if idle => Need::Skipped(reason.to_string()),
                missing => {
                    if let Some(reason) = missing.filter(|_| search.end < searched_to) {
                        (searched_to, obstacle) = (search.end, reason.to_string());
                    }
                    search.depth.map_or(Need::NotReached, Need::Depth)
                }
            };
            needs.push((method, need));
        }
        Self { needs, searched_to, obstacle }
    }

    /// What each method asks.
    pub fn needs(&self) -> &[(Method, Need)] {
        &self.needs
    }

    /// The method that asks most; `None` if all were skipped.
    pub fn governing(&self) -> Option<Method> {
        self.worst().map(|(method, _)| method)
    }

    /// The toe depth that satisfies every method that ran, m; `None` if there is none.
    pub fn toe_depth(&self) -> Option<f64> {
        self.worst().map(|(_, depth)| depth).filter(|depth| depth.is_finite())
    }

    /// The depth down to which the load was checked, m.
    pub fn searched_to(&self) -> f64 {
        self.searched_to
    }

    fn worst(&self) -> Option<(Method, f64)> {
        let depths = self.needs.iter().filter_map(|(method, need)| match need {
            Need::Depth(depth) => Some((*method, *depth)),
            Need::NotReached => Some((*method, f64::INFINITY)),
            Need::Skipped(_) => None,
        });
        depths.reduce(|worst, next| if next.1 > worst.1 { next } else { worst })
    }
}

impl fmt::Display for Sizing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { searched_to, obstacle, .. } = self;
        match (self.governing(), self.toe_depth()) {
            (None, _) => return f.write_str("no method has the inputs to size the pile"),
            (Some(method), Some(depth)) => write!(f, "{method} needs the toe at {depth:.1} m")?,
            (Some(method), None) => write!(f, "by {method} no depth keeps carrying the load")?,
        }
        write!(f, " (checked to {searched_to:.2} m, where {obstacle})")
    }
}

/// One method's search, from the bottom up to the deepest toe that fails.
struct Search {
    depth: Option<f64>,
    end: f64,
    /// The missing input that ended the search early.
    missing: Option<Error>,
}

impl Search {
    fn run(
        case: &PileCase,
        method: Method,
        settings: &Settings,
        required: f64,
        limit: f64,
    ) -> Self {
        let (profile, top) = (case.profile(), case.shaft_top());
        let calculator = match CapacityCalculator::new(&method, case, settings) {
            Ok(calculator) => calculator,
            Err(reason) => return Self { depth: None, end: top, missing: Some(reason.into()) },
        };
        let friction = |depth| calculator.friction(depth, Direction::Compression);
        let mut spans = profile.spans(top, limit);
        let stopped = spans.find_map(|(_, top, bottom)| Some((top, friction(bottom).err()?)));
        let (end, missing) = stopped.map_or((limit, None), |(top, why)| (top, Some(why.into())));
        let fails = |&depth: &f64| {
            let unit_toe = calculator.unit_toe_at(depth).unwrap_or(0.0);
            let total = |friction| calculator.resistance(friction, unit_toe, depth).total();
            depth <= top || !friction(depth).is_ok_and(|friction| total(friction) >= required)
        };
        let steps = |from: f64| {
            let step = |depth: f64| ((depth + DEPTH_TOLERANCE) * STEPS_PER_METRE) as u32;
            let last = if end == profile.depth() { end } else { end - JUST_ABOVE };
            (step(from) + 1..=step(last)).map(|step| f64::from(step) / STEPS_PER_METRE)
        };

        // A dip can be thinner than a step, so both sides of every boundary are tried too.
        let on_a_step = steps(top).rev().find(fails).unwrap_or(top);
        let at_a_boundary = profile.spans(on_a_step, end).flat_map(|(_, upper, lower)| {
            [(upper, fails(&upper)), (lower, fails(&(lower - JUST_ABOVE)))]
        });
        let failed = at_a_boundary.filter(|(_, fails)| *fails).last().map_or(on_a_step, |it| it.0);
        let bears = |depth: &f64| calculator.total_at(*depth).is_some();
        Self { depth: steps(failed).find(bears), end, missing }
    }
}
