//! The ground: descriptions, profiles and their readers, load tests and settlement.

mod descriptions;
