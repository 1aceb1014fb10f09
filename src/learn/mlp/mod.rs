//! A multilayer perceptron, trained in `f32` by vector kernels chosen at run time.
//!
//! Every activation, loss, optimiser and initialiser follows the Keras 3 definition of the same
//! name, with Keras's default constants. A hidden layer is a dense layer with its activation, then
//! batch normalisation, then dropout.
//!
//! ```
//! use geocapacity::learn::mlp::{Activation, Loss, Mlp};
//!
//! let settings = Mlp::new().hidden([(32, Activation::Tanh)]).loss(Loss::Huber).seed(7);
//! assert_ne!(settings, Mlp::default());
//! ```

mod activation;
mod dropout;
mod functions;
mod initializer;
mod layer;
mod loss;
mod matrix;
mod network;
mod norm;
mod optimizer;
mod product;
mod settings;
mod stack;
mod stopping;
mod tensor;
#[cfg(test)]
mod tests;
mod training;

pub use activation::Activation;
pub use initializer::Initializer;
pub use loss::Loss;
pub(crate) use network::Network;
pub use optimizer::Optimizer;
pub use settings::Mlp;
pub(crate) use training::ScaledRows;
