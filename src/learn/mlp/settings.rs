//! The network's settings and their defaults.

use super::{Activation, Initializer, Loss, Optimizer};
use crate::error::{require_at_most, require_positive, require_within};
use crate::{Error, Result};

const MOST_LAYERS: usize = 32;
const MOST_UNITS: usize = 2048;

/// Settings of a multilayer perceptron, which standardises its own features and target.
///
/// Training watches the loss on held-out rows. It halves the learning rate when that stalls, stops
/// when it no longer falls, and keeps the best weights. A network that diverges is an error.
#[derive(Debug, Clone, PartialEq)]
pub struct Mlp {
    pub(super) hidden: Vec<(usize, Activation)>,
    pub(super) dropout: f64,
    pub(super) batch_norm: bool,
    pub(super) initializer: Initializer,
    pub(super) optimizer: Optimizer,
    pub(super) loss: Loss,
    pub(super) clip_norm: Option<f64>,
    pub(super) seed: u64,
    // Unless set, the rest follow the number of rows.
    l1: Option<f64>,
    l2: Option<f64>,
    learning_rate: Option<f64>,
    batch_size: Option<usize>,
    max_epochs: Option<usize>,
    patience: Option<usize>,
    validation_share: Option<f64>,
}

/// The settings whose defaults follow the number of training rows.
pub(super) struct TrainingSchedule {
    pub(super) l1: f64,
    pub(super) l2: f64,
    pub(super) learning_rate: f64,
    pub(super) batch_size: usize,
    pub(super) max_epochs: usize,
    pub(super) patience: usize,
}

impl Default for Mlp {
    fn default() -> Self {
        Self {
            hidden: vec![(32, Activation::Silu); 2],
            dropout: 0.1,
            batch_norm: false,
            initializer: Initializer::GlorotUniform,
            optimizer: Optimizer::Adam,
            loss: Loss::Mse,
            clip_norm: None,
            seed: 0,
            l1: None,
            l2: None,
            learning_rate: None,
            batch_size: None,
            max_epochs: None,
            patience: None,
            validation_share: None,
        }
    }
}

impl Mlp {
    /// The network of the spudcan paper's recipe. The paper gives no settings; these are ordinary
    /// ones: two layers of 32 ReLU units, Adam at 0.01 for 300 epochs, and L2 0.001.
    pub fn spudcan_paper(seed: u64) -> Self {
        const EPOCHS: usize = 300;
        let network = Self::new().hidden([(32, Activation::Relu); 2]).dropout(0.0).l1(0.0).l2(1e-3);
        let network = network.learning_rate(0.01).batch_size(200).validation_share(0.0);
        // With this patience it neither stops early nor slows down.
        network.max_epochs(EPOCHS).patience(2 * EPOCHS).seed(seed)
    }

    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The units and activation of each hidden layer: 1 to 32 layers of 1 to 2,048 units.
    /// Default: two layers of 32 SiLU units.
    pub fn hidden(self, layers: impl IntoIterator<Item = (usize, Activation)>) -> Self {
        Self { hidden: layers.into_iter().collect(), ..self }
    }

    /// The share of each hidden layer's outputs dropped in training, 0 to 0.95. Default: 0.1.
    pub fn dropout(self, dropout: f64) -> Self {
        Self { dropout, ..self }
    }

    /// Whether each hidden layer's activations are batch normalised. Default: no.
    pub fn batch_norm(self, batch_norm: bool) -> Self {
        Self { batch_norm, ..self }
    }

    /// The penalty on the sizes of the hidden layers' weights. Default: 0.02 / sqrt(rows).
    pub fn l1(self, l1: f64) -> Self {
        Self { l1: Some(l1), ..self }
    }

    /// The penalty on the squares of the hidden layers' weights. Default: 0.1 / rows.
    pub fn l2(self, l2: f64) -> Self {
        Self { l2: Some(l2), ..self }
    }

    /// How the hidden layers' weights start. Default: Glorot uniform.
    pub fn initializer(self, initializer: Initializer) -> Self {
        Self { initializer, ..self }
    }

    /// The rule of descent. Default: Adam.
    pub fn optimizer(self, optimizer: Optimizer) -> Self {
        Self { optimizer, ..self }
    }

    /// The learning rate at the start. Default: 0.01.
    pub fn learning_rate(self, rate: f64) -> Self {
        Self { learning_rate: Some(rate), ..self }
    }

    /// Rows in each step. Default: a sixteenth of the rows, held to 64..=256.
    pub fn batch_size(self, rows: usize) -> Self {
        Self { batch_size: Some(rows), ..self }
    }

    /// What training minimises. Default: the squared error.
    pub fn loss(self, loss: Loss) -> Self {
        Self { loss, ..self }
    }

    /// The greatest norm of the gradient of each array of parameters. Default: no limit.
    pub fn clip_norm(self, norm: f64) -> Self {
        Self { clip_norm: Some(norm), ..self }
    }

    /// The most passes over the rows. Default: 400, falling to 50 for 100,000 rows.
    pub fn max_epochs(self, epochs: usize) -> Self {
        Self { max_epochs: Some(epochs), ..self }
    }

    /// Epochs without improvement before training stops; the learning rate halves after half as
    /// many. Default: 30, falling to 6 for 50,000 rows.
    pub fn patience(self, epochs: usize) -> Self {
        Self { patience: Some(epochs), ..self }
    }

    /// The share of rows, 0 to 0.5, held out by site to decide when to stop. With none, the
    /// training loss decides. Default: 0.15 from 80 rows on, and none below that.
    pub fn validation_share(self, share: f64) -> Self {
        Self { validation_share: Some(share), ..self }
    }

    /// Seeds the starting weights, the held-out rows, the order of rows and the dropout.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    pub(super) fn held_out_share(&self, rows: usize) -> f64 {
        self.validation_share.unwrap_or(if rows < 80 { 0.0 } else { 0.15 })
    }

    pub(super) fn schedule(&self, rows: usize) -> TrainingSchedule {
        TrainingSchedule {
            l1: self.l1.unwrap_or(0.02 / (rows as f64).sqrt()),
            l2: self.l2.unwrap_or(0.1 / rows as f64),
            learning_rate: self.learning_rate.unwrap_or(0.01),
            batch_size: self.batch_size.unwrap_or((rows / 16).clamp(64, 256)).min(rows),
            max_epochs: self.max_epochs.unwrap_or((5_000_000 / rows).clamp(50, 400)),
            patience: self.patience.unwrap_or((300_000 / rows).clamp(6, 30)),
        }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let counts = [
            ("hidden layers", Some(self.hidden.len())),
            ("units", self.hidden.iter().map(|layer| layer.0).min()),
            ("batch size", self.batch_size),
            ("max epochs", self.max_epochs),
            ("patience", self.patience),
        ];
        if let Some((field, _)) = counts.into_iter().find(|(_, count)| *count == Some(0)) {
            return Err(Error::invalid(field, "must be at least 1"));
        }
        require_at_most("hidden layers", self.hidden.len(), MOST_LAYERS)?;
        for &(units, _) in &self.hidden {
            require_at_most("units in a layer", units, MOST_UNITS)?;
        }
        require_within("dropout", self.dropout, 0.0..=0.95, "")?;
        require_within("l1", self.l1.unwrap_or(0.0), 0.0..=1e6, "")?;
        require_within("l2", self.l2.unwrap_or(0.0), 0.0..=1e6, "")?;
        require_within("validation share", self.validation_share.unwrap_or(0.0), 0.0..=0.5, "")?;
        require_positive("learning rate", self.learning_rate.unwrap_or(1.0))?;
        require_positive("clip norm", self.clip_norm.unwrap_or(1.0))
    }
}
