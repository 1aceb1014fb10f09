//! An assessment as tables.

use super::{AssessedPile, Assessment, Borehole};
use crate::pile::{Capacity, Method, Need, Plug};
use crate::report::table::{Cell, Heading, Results};
use crate::units::Unit;

/// Columns that are left out when no row needs them.
const OPTIONAL: [&str; 7] = [
    "plug",
    "plugged total",
    "unplugged total",
    "design load",
    "required capacity",
    "required toe depth",
    "required length",
];

fn force(name: &str) -> Heading {
    Heading::quantity(name, Unit::KN).decimals(0)
}

fn depth(name: &str) -> Heading {
    Heading::quantity(name, Unit::M).decimals(2)
}

impl Assessment {
    /// The ultimate capacities: one row for each pile, profile and method.
    ///
    /// Each row also has its pile's governing profile and method, and its own notes.
    pub fn results(&self) -> Results {
        capacities(&self.piles, true)
    }

    /// As [`results`](Self::results), without what [`summary`](Self::summary) and
    /// [`warnings`](Self::warnings) say.
    pub fn brief_results(&self) -> Results {
        capacities(&self.piles, false)
    }

    /// One row for each pile: what governs, and the length that its design load needs.
    pub fn summary(&self) -> Results {
        let mut table = Results::new([
            Heading::new("id"),
            Heading::new("governing profile"),
            Heading::new("governing method"),
            force("least ultimate"),
            force("design load"),
            force("required capacity"),
            depth("required toe depth"),
            depth("required length"),
            Heading::new("outcome"),
        ]);
        for pile in &self.piles {
            let [profile, method] = governing(pile);
            table.push([
                pile.id.as_str().into(),
                profile,
                method,
                pile.least().map(|least| least.2).into(),
                pile.load.map(|load| load.load()).into(),
                pile.load.map(|load| load.required_capacity()).into(),
                pile.required_toe_depth().into(),
                pile.required_length().into(),
                pile.outcome().map_or(Cell::Empty, Cell::word),
            ]);
        }
        table.without_empty(&[&OPTIONAL[..], &["outcome"]].concat())
    }
}

impl AssessedPile {
    pub(crate) fn capacities(&self) -> Results {
        capacities(std::slice::from_ref(self), false)
    }

    /// How the pile stands to its design load.
    pub(crate) fn outcome(&self) -> Option<&'static str> {
        self.load?;
        let Some((borehole, _)) = self.governing() else { return Some("not assessed") };
        let toe_depth = borehole.case.as_ref().ok()?.toe_depth();
        let is_unchecked = |hole: &Borehole, depth: f64| {
            hole.sizing
                .as_ref()
                .is_none_or(|it| it.governing().is_none() || it.searched_to() < depth)
        };
        Some(match self.required_toe_depth() {
            None => "not reached",
            Some(required) if toe_depth < required - 1e-6 => "too short",
            Some(_) if self.boreholes.iter().any(|hole| is_unchecked(hole, toe_depth)) => {
                "not checked in every profile"
            }
            Some(_) => "carried",
        })
    }
}

fn governing(pile: &AssessedPile) -> [Cell; 2] {
    let named = |(borehole, method): (&Borehole, Method)| {
        [borehole.name.as_str().into(), Cell::word(method.name())]
    };
    pile.governing().map(named).unwrap_or_default()
}

fn capacities(piles: &[AssessedPile], in_full: bool) -> Results {
    let mut headings = ["id", "profile", "method"].map(Heading::new).to_vec();
    headings.push(depth("toe depth"));
    headings.extend(["shaft", "toe", "total", "lower", "upper"].map(force));
    headings.extend([Heading::new("plug"), force("plugged total"), force("unplugged total")]);
    headings.push(depth("required toe depth"));
    if in_full {
        headings.extend(["basis", "governing profile", "governing method"].map(Heading::new));
        headings.extend([depth("required length"), Heading::new("notes")]);
    }
    // A row that is longer than the headings is cut, so the brief table needs no other code.
    let mut table = Results::new(headings);
    for pile in piles {
        let ([profile, method], length) = (governing(pile), pile.required_length());
        for borehole in &pile.boreholes {
            let toe_depth = borehole.case.as_ref().ok().map(|case| case.toe_depth());
            let mut push = |name, values: [Cell; 9], notes: String| {
                let key = [
                    pile.id.as_str().into(),
                    borehole.name.as_str().into(),
                    Cell::word(name),
                    toe_depth.into(),
                ];
                let rest = [
                    Cell::word("ultimate"),
                    profile.clone(),
                    method.clone(),
                    length.into(),
                    notes.into(),
                ];
                table.push(key.into_iter().chain(values).chain(rest));
            };
            for (method, capacity) in &borehole.capacities {
                let notes = match capacity {
                    Ok(capacity) => capacity
                        .notes()
                        .iter()
                        .map(ToString::to_string)
                        .collect::<Vec<_>>()
                        .join(". "),
                    Err(reason) => format!("skipped: {reason}"),
                };
                push(
                    method.name(),
                    classical(capacity.as_ref().ok(), need(borehole, *method)),
                    notes,
                );
            }
            if let Some(learned) = &borehole.learned {
                let mut values: [Cell; 9] = Default::default();
                if let Ok(estimate) = learned {
                    [values[2], values[3], values[4]] =
                        [Some(estimate.value), estimate.lower, estimate.upper].map(Cell::from);
                }
                push("learned", values, borehole.learned_note().unwrap_or_default());
            }
        }
    }
    table.without_empty(&OPTIONAL)
}

fn need(borehole: &Borehole, method: Method) -> Option<f64> {
    match borehole.sizing.as_ref()?.needs().iter().find(|need| need.0 == method)? {
        (_, Need::Depth(depth)) => Some(*depth),
        _ => None,
    }
}

fn classical(capacity: Option<&Capacity>, need: Option<f64>) -> [Cell; 9] {
    let in_mode = |plug| capacity?.in_mode(plug).map(|mode| mode.total());
    [
        capacity.map(Capacity::shaft).into(),
        capacity.map(Capacity::toe).into(),
        capacity.map(Capacity::total).into(),
        Cell::Empty,
        Cell::Empty,
        capacity.and_then(Capacity::plug).map_or(Cell::Empty, |plug| Cell::word(plug.name())),
        in_mode(Plug::Plugged).into(),
        in_mode(Plug::Unplugged).into(),
        need.into(),
    ]
}
