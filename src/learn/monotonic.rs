//! Power laws that take in further features and still never fall where they must not.

use ndarray::ArrayView1;

use super::power_law::{Base, Factor, LEAST_RATIO, PowerLaw};
use crate::{Result, Samples};

/// The prior standard deviation of what a further feature adds: an exponent, or the logarithm of a
/// category's factor. It is also that of a curve's departure from a straight law.
const DEVIATION: f64 = 0.25;
/// A feature that can be zero counts as at least this share of its typical value.
const FLOOR: f64 = 0.25;

/// How the target may depend on a feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trend {
    /// It never falls as the feature rises.
    Rising,
    /// In any way.
    Free,
    /// Not at all, since the feature moves against something that the target must rise with.
    Unused,
}

/// A law in each of whose terms every usable feature is given a factor.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ExtendedLaw {
    pub(crate) start: PowerLaw,
    /// One for each column.
    pub(crate) trends: Vec<Trend>,
    /// Whether each rising power may change its exponent at the thirds of the data.
    pub(crate) curved: bool,
}

impl ExtendedLaw {
    pub(super) fn train(&self, samples: Samples<'_>) -> Result<PowerLaw> {
        let x = samples.x();
        let further =
            |(column, &trend): (usize, &Trend)| further_factor(column, x.column(column), trend);
        let further: Vec<Factor> = self.trends.iter().enumerate().filter_map(further).collect();
        let mut prior = self.start.clone();
        for term in &mut prior.0 {
            let used: Vec<_> = term.iter().map(Factor::column).collect();
            term.extend(further.iter().filter(|factor| !used.contains(&factor.column())));
        }
        let straight = prior.train(samples)?;
        if !self.curved {
            return Ok(straight);
        }
        let bend = |(prior, fitted): (&Factor, &Factor)| match fitted.base {
            Base::Power { column, typical } => {
                segments(column, typical, x.column(column), fitted.coefficient).to_vec()
            }
            _ => vec![*prior],
        };
        let terms = prior.0.iter().zip(&straight.0);
        PowerLaw(
            terms
                .map(|(prior, fitted)| prior.iter().zip(fitted).flat_map(bend).collect())
                .collect(),
        )
        .train(samples)
    }
}

/// A factor that starts with no effect; `None` where the column can have none.
fn further_factor(column: usize, values: ArrayView1<'_, f64>, trend: Trend) -> Option<Factor> {
    values.iter().find(|&&value| value != values[0])?;
    let logs: Vec<f64> = values.iter().filter(|&&it| it > 0.0).map(|it| it.ln()).collect();
    let typical = ArrayView1::from(&logs).mean()?.exp();
    let is_positive = logs.len() == values.len();
    let base = match trend {
        Trend::Rising if is_positive => Base::Power { column, typical },
        Trend::Rising => Base::Segment { column, typical, from: FLOOR * typical, to: f64::MAX },
        Trend::Free if is_positive => Base::AnyPower { column, typical },
        Trend::Free if values.iter().all(|it| (0.0..=1.0).contains(it)) => Base::Share { column },
        Trend::Free | Trend::Unused => return None,
    };
    Some(Factor { base, coefficient: 0.0, deviation: DEVIATION })
}

/// One power as three, which meet at the thirds of `values`.
fn segments(
    column: usize,
    typical: f64,
    values: ArrayView1<'_, f64>,
    exponent: f64,
) -> [Factor; 3] {
    let least = LEAST_RATIO * typical;
    let mut sorted: Vec<f64> = values.iter().map(|value| value.max(least)).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let knots = [least, sorted[sorted.len() / 3], sorted[2 * sorted.len() / 3], f64::MAX];
    [0, 1, 2].map(|segment| {
        let (from, to) = (knots[segment], knots[segment + 1]);
        let base = Base::Segment { column, typical: typical.clamp(from, to), from, to };
        Factor { base, coefficient: exponent, deviation: DEVIATION }
    })
}
