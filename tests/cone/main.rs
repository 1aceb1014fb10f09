//! Cone soundings: their interpretation, their readers, and the methods that use them.

#[allow(dead_code)]
mod made_up;
mod strata;
