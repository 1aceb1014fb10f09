//! Blends of several models, with prediction intervals.
//!
//! A [`MultiView`] takes any views, regressors and combiner, and fits a
//! [`Model`](crate::model::Model). A [`Recipe`] is a built-in choice of one; [`Auto`] needs no
//! settings and is the place to start. [`Training`] screens a dataset and fits recipes to it.
//!
//! ```
//! use geocapacity::learn::{Linear, Ridge, Svr};
//! use geocapacity::multiview::{Columns, MultiView, Records};
//!
//! // Simulated: the target is the product of the two columns.
//! let cases: Vec<[f64; 2]> = (0..30).map(|i| [f64::from(i % 5), f64::from(i % 7)]).collect();
//! let targets: Vec<f64> = cases.iter().map(|[a, b]| a * b).collect();
//! let view = Columns::new(["a", "b"]);
//! let model = MultiView::new(Ridge::new(0.05))
//!     .member(view.clone(), Linear::new())
//!     .member(view, Svr::polynomial(2))
//!     .fit(Records::new(&cases[..20], &targets[..20])?, Records::new(&cases[20..], &targets[20..])?)?;
//! assert!(model.weights().coefficients[1] > model.weights().coefficients[0]);
//! assert!((model.predict(&[[2.0, 3.0]])?[0] - 6.0).abs() < 0.5);
//! # Ok::<(), geocapacity::Error>(())
//! ```

mod auto;
mod average;
mod leaks;
mod multi_view;
mod observed;
mod outliers;
mod plan;
mod recipe;
mod records;
mod stand_in_sites;
mod training;

pub use auto::Auto;
pub(crate) use auto::Start;
pub use average::ShrunkAverage;
pub use multi_view::MultiView;
pub use recipe::Recipe;
pub use records::{Columns, Records};
pub use training::Training;
pub(crate) use {observed::Observed, training::Fold};
