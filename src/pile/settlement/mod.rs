//! The load-settlement curve of a pile, from load-transfer springs. See `docs/settlement.md`.

mod curve;
mod springs;

pub use curve::LoadSettlement;
