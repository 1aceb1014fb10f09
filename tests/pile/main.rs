//! Soil and piles, through the library and through the commands.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod by_hand;
mod commands;
mod measured;
mod properties;
mod readers;
mod reference;
mod reports;
