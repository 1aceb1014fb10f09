//! Piles through the library, which needs no feature, and through the command.

#[cfg(feature = "cli")]
#[path = "../common/mod.rs"]
mod common;

mod by_hand;
mod design;
mod extension;
mod properties;

#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod faults;
#[cfg(feature = "cli")]
mod measured;
#[cfg(feature = "cli")]
mod readers;
#[cfg(feature = "cli")]
mod reference;
#[cfg(feature = "cli")]
mod reports;
