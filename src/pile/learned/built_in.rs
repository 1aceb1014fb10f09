//! A pile model that ships with the crate: one power law, and the scatter of its errors.

use std::sync::LazyLock;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::PileSummary;
use super::summary::MOST_BLOWS;
use crate::error::require_level;
use crate::learn::power_law::PowerLaw;
use crate::model::calibration::Margins;
use crate::model::{Dataset, SiteEffect, SiteScatter};
use crate::note::{Detail, Note, NoteKind};
use crate::pile::{Material, PileCase, PileType};
use crate::soil::SoilClass;
use crate::{Estimate, Result};

#[cfg(test)]
mod rebuild;

static MODEL: LazyLock<BuiltIn> = LazyLock::new(|| {
    serde_json::from_str(include_str!("built_in/model.json")).expect("a test reads this file")
});

type Shown = fn(f64) -> Detail;
/// The quantities whose range in the data bounds the model, and how a note shows them.
const BOUNDED: [(&str, Shown); 4] = [
    ("perimeter", Detail::Length),
    ("axial stiffness", |stiffness| Detail::LargeForce(1e3 * stiffness)),
    ("length in sand and clay", Detail::Length),
    ("mean N", Detail::Number),
];

/// The toe bears on the ground down to this many widths below it.
const TOE_ZONE: f64 = 3.0;
/// The mean N hides a weak toe where that zone has under this share of it.
const WEAK_TOE: f64 = 0.4;
/// It hides a weak shaft where the mean weighted by depth, as friction is, has under this share.
const WEAK_AT_DEPTH: f64 = 0.6;
/// So it does where over half of the shaft has under this share, unless the toe has twice the mean
/// and so makes up for it.
const WEAK_FOR_THE_MOST_PART: f64 = 0.25;

const NO_SUCH_PILES: NoteKind = NoteKind::info("built-in-pile", "its load tests hold no {piles}");
const OUTSIDE: NoteKind = NoteKind::info(
    "built-in-range",
    "{quantity} {value} is outside the {least} to {most} of its {material} load tests",
);
const HIDDEN: NoteKind = NoteKind::info(
    "built-in-hidden-weakness",
    "it knows only the mean N of {mean}, which hides a weak {part} with N of {count}",
);

#[derive(Debug, Serialize, Deserialize)]
struct BuiltIn {
    source: String,
    law: PowerLaw,
    /// The mean error in logarithms at unseen sites, which the law is raised by to give the median.
    mean_error: f64,
    /// The logarithm of the mean of median/measured, which the estimate is lowered by.
    ratio_bias: f64,
    scatter: SiteScatter,
    /// For each of some levels, the margins in logarithms.
    margins: Vec<(f64, Margins)>,
    /// The least and greatest value of each of `BOUNDED`: for concrete, then for steel.
    ranges: [[(f64, f64); 4]; 2],
}

/// The Davisson capacity in kN, with bounds at `level`, from a model that needs no training.
///
/// It is a cross-check, and no substitute for design or a load test. It is one power law, fitted
/// to 207 records of FHWA's Deep Foundation Load Test Database as compiled by Machairas and
/// Iskander (2018); `docs/learning.md` gives its error at unseen sites. It knows the mean blow
/// count along the shaft, and nothing of the soil at the toe. Capacity never falls as the pile gets
/// longer or wider or the blow counts higher.
///
/// # Errors
/// [`Error::Declined`](crate::Error::Declined) outside those records: timber and H sections, a toe
/// that is not in sand or clay, sizes or blow counts beyond theirs, and a mean blow count that
/// hides a weak shaft or toe.
pub fn built_in(case: &PileCase, level: f64) -> Result<Estimate> {
    require_level(level)?;
    Ok(MODEL.estimate(MODEL.median(&covered(case)?), &MODEL.scatter.update([]), level))
}

/// As [`built_in`], shifted and narrowed by the `tests` of the pile's own site, in kN. A test on a
/// pile that the model declines is passed over.
///
/// # Errors
/// As [`built_in`].
pub fn built_in_at_site(
    case: &PileCase,
    tests: &Dataset<PileCase>,
    level: f64,
) -> Result<Estimate> {
    require_level(level)?;
    let errors = tests.cases().iter().zip(tests.observations()).filter_map(|(pile, measured)| {
        Some(measured.log_ratio(MODEL.median(&covered(pile).ok()?)))
    });
    Ok(MODEL.estimate(MODEL.median(&covered(case)?), &MODEL.scatter.update(errors), level))
}

/// Why [`built_in`] declines `case`, if it does, as a note that can be worded in any units.
pub fn why_built_in_declines(case: &PileCase) -> Option<Note> {
    covered(case).err()
}

fn covered(case: &PileCase) -> Result<PileSummary, Note> {
    if case.pile().material() == Material::Timber {
        return Err(NO_SUCH_PILES.note().with("piles", "timber piles"));
    }
    if case.pile().pile_type() == PileType::H {
        return Err(NO_SUCH_PILES.note().with("piles", "H-piles"));
    }
    let pile = PileSummary::of_or_why_not(case)?;
    MODEL.outside(&pile).or_else(|| hidden_weakness(case, pile.mean_n)).map_or(Ok(pile), Err)
}

fn hidden_weakness(case: &PileCase, mean: f64) -> Option<Note> {
    // The mean of `term` of the blow count between two depths, with a weight for each depth.
    let mean_of = |top: f64, bottom: f64, weight: fn(f64) -> f64, term: &dyn Fn(f64) -> f64| {
        let (mut sum, mut total) = (0.0, 0.0);
        for (index, top, bottom) in case.profile().spans(top, bottom) {
            let layer = &case.profile().layers()[index];
            // Peat and other ground without a count is weak under a toe, and is no part of the shaft.
            let count = match top < case.toe_depth() {
                true => layer.n60().filter(|_| layer.gives_friction()),
                false => layer.n60().or((layer.class() == SoilClass::Other).then_some(0.0)),
            };
            let weight = (bottom - top) * weight(top.midpoint(bottom));
            if let Some(count) = count {
                (sum, total) = (sum + weight * term(count.min(MOST_BLOWS)), total + weight);
            }
        }
        (total > 0.0).then(|| sum / total)
    };
    let (top, toe) = (case.shaft_top(), case.toe_depth());
    let at_toe = mean_of(toe, toe + TOE_ZONE * case.pile().width(), |_| 1.0, &|count| count);
    let at_depth = mean_of(top, toe, |depth| depth, &|count| count)?;
    let is_weak = |count: f64| f64::from(count < WEAK_FOR_THE_MOST_PART * mean);
    let weak_share = mean_of(top, toe, |_| 1.0, &is_weak)?;
    let (part, count) = match at_toe {
        Some(count) if count < WEAK_TOE * mean => ("toe", count),
        _ if at_depth < WEAK_AT_DEPTH * mean => ("shaft", at_depth),
        _ if weak_share > 0.5 && at_toe < Some(2.0 * mean) => {
            ("shaft", mean_of(top, toe, |_| 1.0, &|count| count * is_weak(count))? / weak_share)
        }
        _ => return None,
    };
    let note = HIDDEN.note().with("mean", Detail::Number(mean.round())).with("part", part);
    Some(note.with("count", Detail::Number(count.round())))
}

impl BuiltIn {
    fn outside(&self, pile: &PileSummary) -> Option<Note> {
        let ranges = self.ranges[usize::from(is_steel(pile))];
        let mut bounded = BOUNDED.into_iter().zip(ranges).zip(inputs(pile));
        let (((quantity, shown), (least, most)), value) = bounded
            .find(|((_, (least, most)), value)| !(least - 1e-9..=most + 1e-9).contains(value))?;
        let note = OUTSIDE.note().with("quantity", quantity).with("value", shown(value));
        let note = note.with("least", shown(least)).with("most", shown(most));
        Some(note.with("material", if is_steel(pile) { "steel" } else { "concrete" }))
    }

    fn median(&self, pile: &PileSummary) -> f64 {
        (self.law.predict(Array2::from(vec![inputs(pile)]).view())[0] + self.mean_error).exp()
    }

    fn estimate(&self, median: f64, site: &SiteEffect, level: f64) -> Estimate {
        let (median, share_left) =
            (median * site.factor(), site.deviation() / self.scatter.total());
        let value = median * (-self.ratio_bias * share_left.powi(2)).exp();
        // A level between two of the table's takes the higher, and so the wider bounds.
        let margins = self.margins.iter().find(|(known, _)| *known >= level - 1e-9).map(|it| it.1);
        let bound = |margin: f64| median * (margin * share_left).exp();
        Estimate {
            value,
            lower: margins.map(|margins| bound(-margins.two_sided)),
            upper: margins.map(|margins| bound(margins.two_sided)),
            design: margins.map(|margins| bound(-margins.one_sided).min(value)),
            in_range: Some(true),
        }
    }
}

fn is_steel(pile: &PileSummary) -> bool {
    pile.material != Material::Concrete
}

/// `BOUNDED`, then the blows summed along the shaft, and two flags. The law uses the sum and not
/// the mean, which would fall as a pile goes on into softer soil.
fn inputs(pile: &PileSummary) -> [f64; 7] {
    let stiffness = pile.area * if is_steel(pile) { 200e3 } else { 30e3 };
    let (steel, open) = (f64::from(is_steel(pile)), f64::from(pile.open_ended));
    [pile.perimeter, stiffness, pile.length, pile.mean_n, pile.mean_n * pile.length, steel, open]
}
