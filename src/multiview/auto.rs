//! The default blend.

use std::sync::Arc;

use super::multi_view::{Planned, StartFrom};
use super::{MultiView, ShrunkAverage};
use crate::error::require_at_most;
use crate::learn::monotonic::{ExtendedLaw, Trend};
use crate::learn::power_law::{Factor, PowerLaw};
use crate::learn::{Boosting, Forest, GaussianProcess};
use crate::{Error, Result, View};

const MOST_ROWS: usize = 100_000;
/// From this many rows, the Gaussian process no longer chooses its length scales on all of them,
/// and boosted trees have enough to find what it misses.
const ROWS_FOR_BOOSTING: usize = 500;
/// From this many rows, members join that doubt the shape of the physics or, without physics, the
/// logarithms. They help where those are wrong, but need the data to find what is right.
const ROWS_FOR_SECOND_OPINIONS: usize = 100;

/// A blend that needs no settings, from a handful of rows to 100,000.
///
/// Its members are a linear mixed model, a Gaussian process, and trees that correct the linear
/// model. They work in logarithms where the values are positive, and are weighed by
/// [`ShrunkAverage`] on their errors at unseen sites, which also give the intervals. It predicts
/// no negative value unless it was trained on one.
///
/// ```
/// use geocapacity::multiview::Auto;
/// use geocapacity::ndarray::{Array2, array};
/// use geocapacity::{Predictor, Regressor, Samples};
///
/// // Simulated: capacity is 50 times the length, give or take a tenth.
/// let x = Array2::from_shape_fn((40, 1), |(row, _)| 5.0 + row as f64);
/// let y = x.column(0).mapv(|length| 50.0 * length * (1.0 + 0.1 * (7.0 * length).sin()));
/// let model = Auto::new().fit(Samples::new(x.view(), y.view())?)?;
/// let estimate = &model.estimate(array![[20.0]].view(), 0.9)?[0];
/// assert!(estimate.lower < Some(1000.0) && Some(1000.0) < estimate.upper);
/// # Ok::<(), geocapacity::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Auto {
    physics: Physics,
    pub(super) seed: u64,
}

#[derive(Debug, Clone, Default, PartialEq)]
enum Physics {
    #[default]
    None,
    /// Columns that each predict the target.
    Own(Vec<usize>),
    Monotonic {
        starts: Vec<Start>,
        trends: Vec<Trend>,
    },
}

/// A physical law that members start from.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Start {
    pub(crate) name: String,
    pub(crate) law: PowerLaw,
    /// Its say before the data are seen, beside the others.
    pub(crate) weight: f64,
}

impl Start {
    pub(crate) fn new(name: impl Into<String>, terms: Vec<Vec<Factor>>) -> Self {
        Self { name: name.into(), law: PowerLaw(terms), weight: 1.0 }
    }
}

impl Auto {
    /// For any table of numbers. [`pile::learned`](crate::pile::learned) and
    /// [`spudcan::learned`](crate::spudcan::learned) give versions that start from mechanics.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts from physics of your own: each of these feature `columns` is a positive prediction of
    /// the target, in its unit. The members become corrections to their geometric mean.
    #[must_use]
    pub fn correcting(self, columns: impl IntoIterator<Item = usize>) -> Self {
        let columns: Vec<usize> = columns.into_iter().collect();
        Self {
            physics: if columns.is_empty() { Physics::None } else { Physics::Own(columns) },
            ..self
        }
    }

    /// A blend of `starts` and their corrections that keeps to the `trends`, one for each column.
    pub(crate) fn monotonic(starts: Vec<Start>, trends: Vec<Trend>) -> Self {
        Self { physics: Physics::Monotonic { starts, trends }, seed: 0 }
    }

    /// The seed of the folds and the trees.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(super) fn has_physics(&self) -> bool {
        self.physics != Physics::None
    }

    pub(super) fn require_room_for(rows: usize) -> Result<()> {
        require_at_most("rows for auto", rows, MOST_ROWS)
    }

    /// The blend for this many `rows` of a fitted `view`.
    pub(super) fn blend<C>(
        &self,
        view: Arc<dyn View<C>>,
        rows: usize,
        is_positive: bool,
    ) -> Result<MultiView<C>> {
        let width = view.feature_names().len();
        let mut blend = MultiView::on(view, ShrunkAverage::default());
        blend.options.in_logs = is_positive || self.has_physics();
        blend.options.starts_with_physics = self.has_physics();
        let has_second_opinions = rows >= ROWS_FOR_SECOND_OPINIONS;
        match &self.physics {
            Physics::None => {
                self.add_learners(&mut blend, "", StartFrom::Nothing, rows);
                if is_positive && has_second_opinions {
                    let name = "gaussian process on plain features";
                    blend.add(Planned::new(name, GaussianProcess::new()).raw());
                }
            }
            Physics::Own(columns) => {
                if let Some(column) = columns.iter().find(|&&column| column >= width) {
                    let cause = format!("column {column} is not among the {width} features");
                    return Err(Error::invalid("physics", cause));
                }
                let physics = blend.add(Planned::new("physics", geometric_mean(columns)).raw());
                self.add_learners(&mut blend, "physics + ", physics, rows);
                if has_second_opinions {
                    self.add_learners(&mut blend, "", StartFrom::Nothing, rows);
                }
            }
            Physics::Monotonic { trends, .. } if trends.len() != width => {
                return Err(Error::Width { expected: trends.len(), found: width });
            }
            Physics::Monotonic { starts, trends } => {
                add_monotonic(&mut blend, starts, trends, has_second_opinions);
            }
        }
        Ok(blend)
    }

    fn add_learners<C>(
        &self,
        blend: &mut MultiView<C>,
        prefix: &str,
        start: StartFrom,
        rows: usize,
    ) {
        let named = |name: &str| format!("{prefix}{name}");
        let linear = blend
            .add(Planned::new(named("linear"), GaussianProcess::trend_only()).correcting(start));
        blend
            .add(Planned::new(named("gaussian process"), GaussianProcess::new()).correcting(start));
        // Leaves grow with the table, which bounds the model's size.
        let forest = Forest::extremely_randomised().min_leaf(3.max(rows / 500));
        let forest = forest.feature_share(0.5).seed(self.seed);
        blend.add(Planned::new(named("linear + randomised trees"), forest).correcting(linear));
        if rows >= ROWS_FOR_BOOSTING {
            let boosting = Boosting::new().trees(200).learning_rate(0.08).max_depth(5).min_leaf(10);
            let boosting = boosting.seed(self.seed);
            blend.add(Planned::new(named("linear + boosted trees"), boosting).correcting(linear));
        }
    }
}

/// A fixed law: the learners that correct it can find any bias or exponent.
fn geometric_mean(columns: &[usize]) -> PowerLaw {
    const AS_GOOD_AS_FIXED: f64 = 1e-4;
    let power =
        |&column: &usize| Factor::power(column, 1.0, 1.0 / columns.len() as f64, AS_GOOD_AS_FIXED);
    PowerLaw(vec![columns.iter().map(power).chain([Factor::constant(1.0, 0.4)]).collect()])
}

/// Every member keeps to the trends, and weights that are not negative keep the blend to them. A
/// Gaussian process could not, so it sees only the features that are free.
fn add_monotonic<C>(
    blend: &mut MultiView<C>,
    starts: &[Start],
    trends: &[Trend],
    has_second_opinions: bool,
) {
    let free: Vec<usize> =
        (0..trends.len()).filter(|&column| trends[column] == Trend::Free).collect();
    let mut prior = Vec::new();
    for (index, Start { name, law, weight }) in starts.iter().enumerate() {
        let extended = |curved| ExtendedLaw { start: law.clone(), trends: trends.to_vec(), curved };
        blend.add(Planned::new(name, law.clone()).raw());
        let full = blend.add(Planned::new(format!("{name} + features"), extended(false)).raw());
        prior.extend([*weight; 2]);
        if index == 0 && has_second_opinions {
            blend.add(Planned::new(format!("{name} + curves"), extended(true)).raw());
            prior.push(*weight);
            if !free.is_empty() {
                let smooth =
                    Planned::new(format!("{name} + gaussian process"), GaussianProcess::new());
                blend.add(smooth.reading(free.clone()).correcting(full));
                prior.push(*weight);
            }
        }
    }
    blend.combiner = Box::new(ShrunkAverage::default().near(prior));
}
