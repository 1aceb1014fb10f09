//! When to slow down and when to stop: Keras's `ReduceLROnPlateau` and `EarlyStopping`.

/// A fall in the loss smaller than this does not put off halving the learning rate.
const LEAST_PROGRESS: f64 = 1e-4;

/// What an epoch's loss calls for.
pub(super) struct EpochOutcome {
    pub(super) best: bool,
    pub(super) halve_rate: bool,
    pub(super) stop: bool,
}

pub(super) struct Stopping {
    patience: usize,
    early_stop: Stall,
    plateau: Stall,
}

impl Stopping {
    pub(super) fn new(patience: usize) -> Self {
        let fresh = Stall { best: f64::INFINITY, epochs: 0 };
        Self { patience, early_stop: fresh, plateau: fresh }
    }

    pub(super) fn judge(&mut self, loss: f64) -> EpochOutcome {
        let stalled = self.early_stop.count(loss, 0.0);
        let level = self.plateau.count(loss, LEAST_PROGRESS);
        EpochOutcome {
            best: stalled == 0,
            halve_rate: level > 0 && level.is_multiple_of(self.patience.div_ceil(2)),
            stop: stalled >= self.patience,
        }
    }
}

#[derive(Clone, Copy)]
struct Stall {
    best: f64,
    epochs: usize,
}

impl Stall {
    /// The epochs since the loss last fell by more than `least_progress`.
    fn count(&mut self, loss: f64, least_progress: f64) -> usize {
        self.epochs += 1;
        if loss < self.best - least_progress {
            *self = Self { best: loss, epochs: 0 };
        }
        self.epochs
    }
}
