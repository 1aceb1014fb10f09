//! The built-in learners as one type, and their common way of fitting.

use super::fitted::{Fitted, Form};
use super::mlp::Mlp;
use super::monotonic::ExtendedLaw;
use super::power_law::PowerLaw;
use super::{Boosting, Forest, GaussianProcess, Linear, Ridge, Svr};
use crate::error::require_at_most;
use crate::{Regressor, Result, Samples};

const MOST_FEATURES: usize = 2_000;
const MOST_ROWS: usize = 1_000_000;

/// Any built-in learner, for a choice made at run time.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Learner {
    /// Least squares.
    Linear(Linear),
    /// Ridge regression.
    Ridge(Ridge),
    /// Support vector regression.
    Svr(Svr),
    /// A forest of trees.
    Forest(Forest),
    /// Boosted trees.
    Boosting(Boosting),
    /// A multilayer perceptron.
    Mlp(Mlp),
    /// A Gaussian process.
    GaussianProcess(GaussianProcess),
}

impl Learner {
    /// Refuses more `rows` than this learner can fit and save, before any work is done.
    pub(crate) fn require_room_for(&self, rows: usize) -> Result<()> {
        match self {
            Self::Svr(_) => Svr::require_room_for(rows),
            Self::Forest(forest) => forest.require_room_for(rows),
            Self::Linear(_)
            | Self::Ridge(_)
            | Self::Boosting(_)
            | Self::Mlp(_)
            | Self::GaussianProcess(_) => require_at_most("training rows", rows, MOST_ROWS),
        }
    }
}

macro_rules! regressor {
    ($settings:ident => $form:ident) => {
        impl Regressor for $settings {
            type Model = Fitted;

            fn fit(&self, samples: Samples<'_>) -> Result<Fitted> {
                require_at_most("features", samples.width(), MOST_FEATURES)?;
                require_at_most("training rows", samples.rows(), MOST_ROWS)?;
                Fitted::new(samples.width(), Form::$form(self.train(samples)?))
            }
        }
    };
}

macro_rules! learners {
    ($($settings:ident => $form:ident),*) => {
        $(
            regressor!($settings => $form);

            impl From<$settings> for Learner {
                fn from(settings: $settings) -> Self {
                    Self::$settings(settings)
                }
            }
        )*

        impl Regressor for Learner {
            type Model = Fitted;

            fn fit(&self, samples: Samples<'_>) -> Result<Fitted> {
                match self {
                    $(Self::$settings(settings) => settings.fit(samples),)*
                }
            }
        }
    };
}

regressor!(PowerLaw => PowerLaw);
regressor!(ExtendedLaw => PowerLaw);
learners!(
    Linear => Linear,
    Ridge => Linear,
    Svr => Kernels,
    Forest => Trees,
    Boosting => Trees,
    Mlp => Network,
    GaussianProcess => Kernels
);
