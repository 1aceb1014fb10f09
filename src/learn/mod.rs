//! The built-in learners.
//!
//! Each scales its own input, has usable defaults, and takes up to 1,000,000 rows of 2,000
//! features. All give a [`Fitted`] model. For intervals, fit them through
//! [`Recipe`](crate::multiview::Recipe).
//!
//! ```
//! use geocapacity::learn::Linear;
//! use geocapacity::ndarray::array;
//! use geocapacity::{Predictor, Regressor, Samples};
//!
//! let (x, y) = (array![[1.0], [2.0], [3.0]], array![3.0, 5.0, 7.0]);
//! let model = Linear::new().fit(Samples::new(x.view(), y.view())?)?;
//! assert!((model.predict(array![[4.0]].view())?[0] - 9.0).abs() < 1e-9);
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod fitted;
mod gaussian_process;
pub(crate) mod kernel;
mod learner;
pub(crate) mod leave_one_out;
mod linear;
pub mod mlp;
pub(crate) mod monotonic;
pub(crate) mod power_law;
pub(crate) mod scale;
mod site_effect;
mod svr;
mod tree;

pub use fitted::Fitted;
pub use gaussian_process::GaussianProcess;
pub use learner::Learner;
pub use linear::{Linear, Ridge};
pub use svr::Svr;
pub use tree::{Boosting, Forest};
