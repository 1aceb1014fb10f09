//! Cone soundings: their interpretation, their readers, and the methods that use them.

#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
#[path = "../common/mod.rs"]
mod common;
mod made_up;
#[cfg(feature = "cli")]
mod measured;
mod methods;
#[cfg(feature = "cli")]
mod readers;
mod reference;
mod strata;
