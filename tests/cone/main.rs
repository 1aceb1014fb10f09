//! Cone soundings: their interpretation, their readers, and the methods that use them.

mod made_up;
mod methods;
mod reference;
mod strata;
