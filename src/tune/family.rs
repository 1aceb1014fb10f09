//! The search spaces of the built-in learners.

use super::{Point, Space};
use crate::learn::mlp::{Activation, Initializer, Loss, Mlp, Optimizer};
use crate::learn::{Boosting, Learner, Svr};
use crate::{Error, Result};

/// The share of the rows that trials are scored on.
pub(crate) const VALIDATION_SHARE: f64 = 0.2;

/// A kind of learner whose settings can be searched.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Family {
    /// The multilayer perceptron, over the pile paper's whole space.
    Mlp,
    /// Support vector regression with the Gaussian kernel.
    Svr,
    /// Boosted trees.
    Boosting,
}

const MOST_LAYERS: i32 = 5;
const ACTIVATIONS: [(&str, Activation); 16] = [
    ("relu", Activation::Relu),
    ("sigmoid", Activation::Sigmoid),
    ("tanh", Activation::Tanh),
    ("softplus", Activation::Softplus),
    ("softsign", Activation::Softsign),
    ("selu", Activation::Selu),
    ("elu", Activation::Elu),
    ("exponential", Activation::Exponential),
    ("linear", Activation::Linear),
    ("hard_sigmoid", Activation::HardSigmoid),
    ("silu", Activation::Silu),
    ("gelu", Activation::Gelu),
    ("softmax", Activation::Softmax),
    ("log_softmax", Activation::LogSoftmax),
    ("hard_silu", Activation::HardSilu),
    ("relu6", Activation::Relu6),
];
const INITIALIZERS: [(&str, Initializer); 3] = [
    ("glorot_uniform", Initializer::GlorotUniform),
    ("he_normal", Initializer::HeNormal),
    ("lecun_normal", Initializer::LecunNormal),
];
const OPTIMIZERS: [(&str, Optimizer); 8] = [
    ("adam", Optimizer::Adam),
    ("sgd", Optimizer::Sgd),
    ("rmsprop", Optimizer::RmsProp),
    ("adagrad", Optimizer::Adagrad),
    ("adadelta", Optimizer::Adadelta),
    ("adamax", Optimizer::Adamax),
    ("nadam", Optimizer::Nadam),
    ("ftrl", Optimizer::Ftrl),
];
const LOSSES: [(&str, Loss); 4] =
    [("mape", Loss::Mape), ("mae", Loss::Mae), ("huber", Loss::Huber), ("log_cosh", Loss::LogCosh)];
const NORMALIZATIONS: [(&str, bool); 2] = [("none", false), ("batch", true)];
/// Whether the L1 and the L2 penalty apply.
const PENALTIES: [(&str, [bool; 2]); 3] =
    [("l1", [true, false]), ("l2", [false, true]), ("l1+l2", [true, true])];
const BATCH_SIZES: [(&str, usize); 10] = [
    ("48", 48),
    ("72", 72),
    ("96", 96),
    ("120", 120),
    ("144", 144),
    ("168", 168),
    ("192", 192),
    ("216", 216),
    ("240", 240),
    ("256", 256),
];

impl Family {
    /// Every family.
    pub const ALL: &[Self] = &[Self::Mlp, Self::Svr, Self::Boosting];

    /// `mlp`, `svr` or `boosting`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mlp => "mlp",
            Self::Svr => "svr",
            Self::Boosting => "boosting",
        }
    }

    /// The settings that [`tune`](Self::tune) searches.
    pub fn space(self) -> Space {
        match self {
            Self::Mlp => mlp_space(),
            Self::Svr => Space::new()
                .log_uniform("c", 0.1..=100.0)
                .log_uniform("epsilon", 0.01..=0.5)
                .log_uniform("gamma", 1e-4..=1.0),
            Self::Boosting => Space::new()
                .integer("trees", 50..=500, 50)
                .log_uniform("learning_rate", 0.01..=0.3)
                .integer("max_depth", 2..=8, 1)
                .integer("min_leaf", 1..=10, 1)
                .uniform("subsample", 0.5..=1.0)
                .uniform("feature_share", 0.3..=1.0)
                .log_uniform("l2", 0.1..=30.0),
        }
    }

    /// The learner that a point of this family's [`space`](Self::space) stands for.
    ///
    /// # Errors
    /// If the point is of another space.
    pub fn learner(self, point: &Point, seed: u64) -> Result<Learner> {
        Ok(match self {
            Self::Mlp => mlp(point)?.seed(seed).into(),
            Self::Svr => Svr::rbf()
                .c(point.number("c")?)
                .epsilon(point.number("epsilon")?)
                .gamma(point.number("gamma")?)
                .into(),
            Self::Boosting => Boosting::new()
                .trees(count(point, "trees")?)
                .learning_rate(point.number("learning_rate")?)
                .max_depth(count(point, "max_depth")?)
                .min_leaf(count(point, "min_leaf")?)
                .subsample(point.number("subsample")?)
                .feature_share(point.number("feature_share")?)
                .l2(point.number("l2")?)
                .seed(seed)
                .into(),
        })
    }
}

/// The list at the end of the pile paper, in its order.
fn mlp_space() -> Space {
    let mut space = Space::new().integer("layers", 1..=MOST_LAYERS, 1);
    for layer in 1..=MOST_LAYERS {
        space = space
            .integer(format!("width_{layer}"), 16..=64, 16)
            .if_at_least("layers", layer)
            .categorical(format!("activation_{layer}"), names(ACTIVATIONS))
            .if_at_least("layers", layer);
    }
    space
        .integer("dropout_percent", 10..=50, 10)
        .categorical("normalization", names(NORMALIZATIONS))
        .categorical("penalty", names(PENALTIES))
        .log_uniform("l1", 1e-6..=1e-2)
        .if_one_of("penalty", ["l1", "l1+l2"])
        .log_uniform("l2", 1e-6..=1e-2)
        .if_one_of("penalty", ["l2", "l1+l2"])
        .categorical("initializer", names(INITIALIZERS))
        .categorical("optimizer", names(OPTIMIZERS))
        .log_uniform("learning_rate", 1e-4..=1e-2)
        .categorical("batch_size", names(BATCH_SIZES))
        .categorical("loss", names(LOSSES))
        .uniform("clip_norm", 0.1..=1.0)
}

fn mlp(point: &Point) -> Result<Mlp> {
    let layer = |layer| {
        let activation = chosen(point, &format!("activation_{layer}"), ACTIVATIONS)?;
        Ok((count(point, &format!("width_{layer}"))?, activation))
    };
    let [has_l1, has_l2] = chosen(point, "penalty", PENALTIES)?;
    Ok(Mlp::new()
        .hidden((1..=point.integer("layers")?).map(layer).collect::<Result<Vec<_>>>()?)
        .dropout(point.number("dropout_percent")? / 100.0)
        .batch_norm(chosen(point, "normalization", NORMALIZATIONS)?)
        .l1(if has_l1 { point.number("l1")? } else { 0.0 })
        .l2(if has_l2 { point.number("l2")? } else { 0.0 })
        .initializer(chosen(point, "initializer", INITIALIZERS)?)
        .optimizer(chosen(point, "optimizer", OPTIMIZERS)?)
        .learning_rate(point.number("learning_rate")?)
        .batch_size(chosen(point, "batch_size", BATCH_SIZES)?)
        .loss(chosen(point, "loss", LOSSES)?)
        .clip_norm(point.number("clip_norm")?)
        .max_epochs(3000)
        .patience(30)
        .validation_share(VALIDATION_SHARE))
}

fn names<T, const N: usize>(table: [(&str, T); N]) -> [&str; N] {
    table.map(|(name, _)| name)
}

fn chosen<T, const N: usize>(point: &Point, name: &str, table: [(&str, T); N]) -> Result<T> {
    let choice = point.choice(name)?;
    let found = table.into_iter().find_map(|(name, value)| (name == choice).then_some(value));
    found.ok_or_else(|| Error::invalid(name, format!("\"{choice}\" is not one of its choices")))
}

fn count(point: &Point, name: &str) -> Result<usize> {
    point.integer(name)?.try_into().map_err(|_| Error::invalid(name, "must not be negative"))
}
