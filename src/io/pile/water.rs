//! The columns of the Piles table that give a pile its own water table.

use std::collections::HashMap;
use std::sync::Arc;

use crate::Result;
use crate::error::require_at_most;
use crate::io::soil::Hole;
use crate::io::table::{Quantity, Table};
use crate::note::{Detail, Note, NoteKind};
use crate::soil::{Profile, Water};
use crate::units::Dimension;

const REPLACED: NoteKind = NoteKind::caution(
    "pile-water-table",
    "a pile's water table at {depth} replaces the profile's own at {own}",
);

/// Each different water table needs its own copy of a profile; this is the most layers in them all.
const MAX_COPIED_LAYERS: usize = 2_000_000;

pub(super) struct WaterColumns<'a> {
    depth: Quantity<'a>,
    unit_weight: Quantity<'a>,
    /// Profiles with another water table than their own, by name and the bits of that water.
    copies: HashMap<(&'a str, [u64; 2]), Arc<Profile>>,
    copied_layers: usize,
}

impl<'a> WaterColumns<'a> {
    pub fn of(table: &'a Table) -> Result<Self> {
        Ok(Self {
            depth: table.quantity("water table", Dimension::Length)?,
            unit_weight: table.quantity("water unit weight", Dimension::UnitWeight)?,
            copies: HashMap::new(),
            copied_layers: 0,
        })
    }

    /// The hole's profile with the row's water table, which prevails over its own, and any notes
    /// on that which have not yet been made.
    pub fn profile(
        &mut self,
        row: usize,
        hole: &'a Hole,
        profile: &Arc<Profile>,
    ) -> Result<(Arc<Profile>, Vec<Note>)> {
        let (own, as_it_is) = (profile.water(), |profile| Ok((Arc::clone(profile), Vec::new())));
        let Some(depth) = self.depth.get(row)?.or(own.map(|water| water.depth())) else {
            return profile
                .effective_stress(0.0)
                .map_or(Err(hole.lacks_water()), |_| as_it_is(profile));
        };
        let water =
            own.map_or(Water::at(depth), |it| Water::at(depth).with_unit_weight(it.unit_weight()));
        let water = self.unit_weight.get(row)?.map_or(water, |it| water.with_unit_weight(it));
        if own == Some(water) {
            return as_it_is(profile);
        }
        let key = (hole.name.as_str(), [depth, water.unit_weight()].map(f64::to_bits));
        if let Some(copy) = self.copies.get(&key) {
            return Ok((Arc::clone(copy), Vec::new()));
        }
        self.copied_layers += profile.layers().len();
        let what = "layers, counted once for each water table";
        require_at_most(what, self.copied_layers, MAX_COPIED_LAYERS)?;
        let copy = Arc::new(Profile::clone(profile).with_water(water)?);
        self.copies.insert(key, Arc::clone(&copy));

        let replaced = own.filter(|own| (own.depth() - depth).abs() > 1e-3).map(|own| {
            let note = REPLACED.note().with("depth", Detail::Length(depth));
            note.with("own", Detail::Length(own.depth()))
        });
        let notes = replaced.into_iter().chain(copy.notes()).map(|note| note.about(&hole.name));
        let notes = notes.collect();
        Ok((copy, notes))
    }
}
