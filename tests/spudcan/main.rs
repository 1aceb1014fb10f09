//! Spudcans through the library, which needs no default feature, and through the command.

#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
#[path = "../common/mod.rs"]
mod common;
#[cfg(feature = "cli")]
mod faults;
mod methods;
mod properties;
mod records;
mod seabeds;
mod verdicts;
