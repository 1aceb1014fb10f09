//! The built-in blends, by name.

use std::sync::Arc;

use super::multi_view::Planned;
use super::observed::Observed;
use super::plan::folds_for;
use super::{Auto, Columns, MultiView, ShrunkAverage};
use crate::learn::mlp::Mlp;
use crate::learn::{Boosting, Forest, GaussianProcess, Learner, Linear, Ridge, Svr};
use crate::model::Ensemble;
use crate::{Error, Regressor, Result, Samples, View};

/// The share of the rows on which the spudcan paper fits its ridge.
const PAPER_HOLDOUT: f64 = 1.0 / 3.0;
const FOLDS_OF_A_SINGLE_LEARNER: usize = 5;

/// A built-in [`MultiView`]. Each works in logarithms where the target is positive, and predicts no
/// negative value unless it was trained on one.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Recipe {
    /// The default.
    Auto(Auto),
    /// [`MultiView::spudcan_paper`], with its members on two thirds of the rows and its ridge on
    /// the other third.
    MultiView {
        /// The seed of the split and the network.
        seed: u64,
    },
    /// One learner, with intervals from five folds by site.
    Single {
        /// The learner.
        learner: Learner,
        /// The seed of the folds.
        seed: u64,
    },
}

impl Default for Recipe {
    fn default() -> Self {
        Self::Auto(Auto::new())
    }
}

impl Recipe {
    /// The names that [`named`](Self::named) takes.
    pub const NAMES: &[&str] = &[
        "auto",
        "multi-view",
        "linear",
        "ridge",
        "svr-rbf",
        "svr-2",
        "svr-3",
        "forest",
        "boosting",
        "mlp",
        "gp",
    ];

    /// The recipe of this name, with its defaults.
    ///
    /// # Errors
    /// If the name is not among [`NAMES`](Self::NAMES).
    pub fn named(name: &str, seed: u64) -> Result<Self> {
        let learner: Learner = match name {
            "auto" => return Ok(Self::Auto(Auto::new().seed(seed))),
            "multi-view" => return Ok(Self::MultiView { seed }),
            "linear" => Linear::new().into(),
            "ridge" => Ridge::default().into(),
            "svr-rbf" => Svr::rbf().into(),
            "svr-2" => Svr::polynomial(2).into(),
            "svr-3" => Svr::polynomial(3).into(),
            "forest" => Forest::new().seed(seed).into(),
            "boosting" => Boosting::new().seed(seed).into(),
            "mlp" => Mlp::default().seed(seed).into(),
            "gp" => GaussianProcess::new().into(),
            _ => {
                let cause = format!("\"{name}\" is not one of {}", Self::NAMES.join(", "));
                return Err(Error::invalid("learner", cause));
            }
        };
        Ok(Self::Single { learner, seed })
    }

    /// Refuses a table that is too long, before any work is done.
    pub(crate) fn require_room_for(&self, rows: usize) -> Result<()> {
        match self {
            Self::Auto(_) => Auto::require_room_for(rows),
            Self::MultiView { .. } => Svr::require_room_for(rows),
            Self::Single { learner, .. } => learner.require_room_for(rows),
        }
    }

    /// The blend for `rows`, which a fitted `view` gave.
    pub(super) fn blend<C>(&self, view: Arc<dyn View<C>>, rows: &Observed) -> Result<MultiView<C>> {
        self.require_room_for(rows.y.len())?;
        let mut blend = match self {
            Self::Auto(auto) => auto.blend(view, rows.y.len(), rows.is_positive())?,
            Self::MultiView { seed } => MultiView::spudcan_paper_on(view, *seed),
            Self::Single { learner, .. } => {
                let mut blend = MultiView::on(view, ShrunkAverage::new(0.0));
                blend.add(Planned::new("learner", learner.clone()));
                blend
            }
        };
        blend.options.in_logs |= rows.is_positive();
        blend.options.is_recipe = true;
        Ok(blend)
    }

    pub(super) fn fit_rows<C>(&self, view: Arc<dyn View<C>>, rows: &Observed) -> Result<Ensemble> {
        let blend = self.blend(view, rows)?;
        let plan = blend.plan(&[rows.x.ncols()])?;
        match self {
            Self::Auto(auto) => plan.fit_out_of_fold(rows, folds_for(rows.y.len()), auto.seed),
            Self::MultiView { seed } => {
                plan.fit_holdout(rows, &rows.groups.holdout(PAPER_HOLDOUT, *seed)?)
            }
            Self::Single { seed, .. } => {
                plan.fit_out_of_fold(rows, FOLDS_OF_A_SINGLE_LEARNER, *seed)
            }
        }
    }
}

impl Regressor for Recipe {
    type Model = Ensemble;

    fn fit(&self, samples: Samples<'_>) -> Result<Ensemble> {
        self.require_room_for(samples.rows())?;
        let view = Columns::new((1..=samples.width()).map(|column| column.to_string()));
        self.fit_rows::<Vec<f64>>(Arc::new(view), &Observed::of(samples)?)
    }
}

impl Regressor for Auto {
    type Model = Ensemble;

    fn fit(&self, samples: Samples<'_>) -> Result<Ensemble> {
        Recipe::Auto(self.clone()).fit(samples)
    }
}
