//! What all commands share: workbooks, limits, help, pipes, and files saved by earlier versions.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
mod manners;
mod manual;
mod saved;
mod tables;
mod workbooks;
