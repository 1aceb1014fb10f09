//! The loop over epochs, with early stopping and a falling learning rate.

use std::ops::ControlFlow;

use fearless_simd::Level;
use rand::RngCore;

use super::loss::Errors;
use super::matrix::Matrix;
use super::network::standardise;
use super::optimizer::Descent;
use super::stack::{Rows, Stack};
use super::stopping::Stopping;
use super::tensor::{Penalty, Tensor};
use super::{Loss, Mlp, Network};
use crate::learn::scale::{Scale, Scaler};
use crate::random::{Generator, generator};
use crate::split::Groups;
use crate::{Error, Result, Samples};

/// A mean square error, in variances of the target, that only a runaway network reaches.
const RUNAWAY_ERROR: f64 = 1e6;

/// Training and validation rows, scaled once for any number of networks.
pub(crate) struct ScaledRows {
    features: Scaler,
    target: Scale,
    training: Rows,
    validation: Option<Rows>,
    has_zero_target: bool,
}

impl ScaledRows {
    pub(crate) fn new(training: Samples<'_>, validation: Option<Samples<'_>>) -> Self {
        let (features, target) = (Scaler::of(training.x()), Scale::of(training.y()));
        let scale = |samples: Samples<'_>| {
            let mut x = Matrix::new(samples.rows(), samples.width());
            standardise(&features, samples.x(), &mut x);
            let y = samples.y().iter().map(|&value| target.apply(value) as f32).collect();
            Rows { x, y, origin: -target.apply(0.0) as f32 }
        };
        let has_zero = |samples: Samples<'_>| samples.y().iter().any(|&value| value == 0.0);
        let has_zero_target = has_zero(training) || validation.is_some_and(has_zero);
        let (training, validation) = (scale(training), validation.map(scale));
        Self { features, target, training, validation, has_zero_target }
    }
}

impl Mlp {
    /// Validates the settings, holds out rows to stop on, and trains.
    pub(crate) fn train(&self, samples: Samples<'_>) -> Result<Network> {
        self.validate()?;
        let share = self.held_out_share(samples.rows());
        let split = (share > 0.0 && samples.rows() > 1)
            .then(|| Groups::of(samples).holdout(share, self.seed))
            .transpose()?
            // With a few large sites, holding one out would cost more than stopping early gains.
            .filter(|split| split.test.len() as f64 <= 2.5 * share * samples.rows() as f64);
        let data = match split {
            Some(split) => ScaledRows::new(
                samples.select(&split.train).samples(),
                Some(samples.select(&split.test).samples()),
            ),
            None => ScaledRows::new(samples, None),
        };
        self.train_watched(&data, |_, _| ControlFlow::Continue(()))
    }

    /// After each epoch, `watch` is given the epochs so far and the mean square error of the best
    /// weights, in the target's unit. It may end the training.
    pub(crate) fn train_watched(
        &self,
        data: &ScaledRows,
        mut watch: impl FnMut(usize, f64) -> ControlFlow<()>,
    ) -> Result<Network> {
        self.validate()?;
        if self.loss == Loss::Mape && data.has_zero_target {
            return Err(Error::invalid("loss", "a percentage error needs targets other than zero"));
        }
        let (rows, width) = (data.training.y.len(), data.features.width());
        let schedule = self.schedule(rows);
        let random = &mut generator(self.seed, 1);
        let penalty = Penalty { l1: schedule.l1 as f32, l2: schedule.l2 as f32 };
        let batch_size = schedule.batch_size;
        let mut stack = Stack::new(Level::new(), self, penalty, (batch_size, width), random);
        let clip_norm = self.clip_norm.map(|norm| norm as f32);
        let mut descent = Descent::new(self.optimizer, schedule.learning_rate as f32, clip_norm);
        let mut order: Vec<usize> = (0..rows).collect();
        let held_out: Vec<usize> =
            data.validation.iter().flat_map(|rows| 0..rows.y.len()).collect();
        let mut stopping = Stopping::new(schedule.patience);
        let mut best_error = f64::INFINITY;

        for epoch in 1..=schedule.max_epochs {
            shuffle(&mut order, random);
            let trained = mean_errors(&order, batch_size, |batch| {
                let errors = stack.forward(&data.training, batch, Some(random));
                stack.backward(batch.len());
                stack.descend(&mut descent);
                errors
            });
            let watched = data.validation.as_ref().map_or(trained, |rows| {
                mean_errors(&held_out, batch_size, |batch| stack.forward(rows, batch, None))
            });
            let loss = watched.loss + stack.penalty_loss();
            if !(loss + trained.loss).is_finite() {
                return Err(diverged(&format!("its loss overflowed in epoch {epoch}")));
            }
            let verdict = stopping.judge(loss);
            if verdict.best {
                stack.for_each_tensor(Tensor::keep_as_best);
                best_error = watched.squares;
            }
            if verdict.halve_rate {
                descent.rate = (descent.rate / 2.0).max(1e-12);
            }
            if watch(epoch, best_error * data.target.spread.powi(2)).is_break() || verdict.stop {
                break;
            }
        }

        stack.for_each_tensor(Tensor::restore_best);
        let network = Network {
            features: data.features.clone(),
            layers: stack.export(),
            target: data.target,
        };
        // The clamps inside some activations hide NaN from the loss.
        if !network.is_sound(width) {
            return Err(diverged("its weights overflowed"));
        }
        if best_error > RUNAWAY_ERROR {
            return Err(diverged("its errors stayed over 1,000 times the target's spread"));
        }
        Ok(network)
    }
}

fn diverged(reason: &str) -> Error {
    Error::Numerical(format!("the network diverged: {reason}"))
}

fn mean_errors(rows: &[usize], batch_size: usize, score: impl FnMut(&[usize]) -> Errors) -> Errors {
    let share = (rows.len() as f64).recip();
    rows.chunks(batch_size).map(score).fold(Errors::default(), |mean, batch| Errors {
        loss: mean.loss + batch.loss * share,
        squares: mean.squares + batch.squares * share,
    })
}

/// Fisher and Yates's shuffle. That of `rand` rejects up to half of its draws, and the
/// mispredicted branches would take a quarter of a small network's epoch.
fn shuffle(order: &mut [usize], random: &mut Generator) {
    for last in 1..order.len() {
        let other = (u128::from(random.next_u64()) * (last as u128 + 1)) >> 64;
        order.swap(last, other as usize);
    }
}
