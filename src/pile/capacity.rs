//! What a method gives: resistances, notes and the working behind them.

use serde::{Deserialize, Serialize};

use super::method::Springs;
use super::trace::Steps;
use crate::note::Note;
use crate::soil::Drainage;

/// Ultimate resistances in compression, kN. The pile's weight is not deducted.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShaftAndToe {
    /// Friction on the shaft, kN; inside and outside for an unplugged pile.
    pub shaft: f64,
    /// End bearing, kN.
    pub toe: f64,
}

impl ShaftAndToe {
    /// Shaft plus toe, kN.
    pub fn total(&self) -> f64 {
        self.shaft + self.toe
    }
}

/// Whether the soil in an open pipe, or between the flanges of an H section, moves with the pile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Plug {
    /// It does: outside friction, and bearing on the gross area.
    Plugged,
    /// It stays behind: friction on every face, and bearing on the material alone.
    Unplugged,
}

impl Plug {
    /// "plugged" or "unplugged".
    pub fn name(self) -> &'static str {
        match self {
            Self::Plugged => "plugged",
            Self::Unplugged => "unplugged",
        }
    }
}

/// The capacity of one pile in compression, on its method's [`Basis`](super::Basis).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Capacity {
    pub(super) plugged: ShaftAndToe,
    pub(super) unplugged: Option<ShaftAndToe>,
    pub(super) plug: Option<Plug>,
    pub(super) notes: Vec<Note>,
}

impl Capacity {
    pub(super) fn governing(&self) -> ShaftAndToe {
        self.plug.and_then(|plug| self.in_mode(plug)).unwrap_or(self.plugged)
    }

    /// Ultimate shaft resistance in the governing mode, kN.
    pub fn shaft(&self) -> f64 {
        self.governing().shaft
    }

    /// Ultimate toe resistance in the governing mode, kN.
    pub fn toe(&self) -> f64 {
        self.governing().toe
    }

    /// Ultimate capacity, kN.
    pub fn total(&self) -> f64 {
        self.governing().total()
    }

    /// The governing mode; `None` for a pile that soil cannot enter.
    pub fn plug(&self) -> Option<Plug> {
        self.plug
    }

    /// The resistances in one mode; `None` for a pile that soil cannot enter.
    pub fn in_mode(&self, plug: Plug) -> Option<ShaftAndToe> {
        self.unplugged.map(|unplugged| if plug == Plug::Plugged { self.plugged } else { unplugged })
    }

    /// What the engineer should know before using the result.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

/// The steps from layers to capacity, for a checker.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Working {
    /// The result.
    pub capacity: Capacity,
    /// The layers along the shaft, from the top down.
    pub layers: Vec<LayerWorking>,
    /// Effective stress at the toe, kPa.
    pub toe_stress: f64,
    /// Unit toe resistance, kPa.
    pub unit_toe: f64,
    /// What lies behind it.
    pub toe_steps: Steps,
    /// What holds for the whole shaft.
    pub shaft_steps: Steps,
}

/// The friction on the part of the shaft in one layer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LayerWorking {
    /// Position of the layer in the profile.
    pub layer: usize,
    /// Depth of the top of the part, m.
    pub top: f64,
    /// Depth of its bottom, m.
    pub bottom: f64,
    /// The reading that governs, where the layer may be drained or undrained.
    pub drainage: Option<Drainage>,
    /// Mean effective stress, kPa.
    pub stress: f64,
    /// Mean unit friction, kPa.
    pub unit_friction: f64,
    /// Resistance on the outside perimeter, kN.
    pub shaft: f64,
    /// What lies behind it.
    pub steps: Steps,
}

/// A short length of the shaft, as a load-transfer analysis needs it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShaftElement {
    /// Depth of its top, m.
    pub top: f64,
    /// Depth of its bottom, m.
    pub bottom: f64,
    /// Its peak resistance, kN.
    pub resistance: f64,
    /// Effective stress at its middle, kPa.
    pub stress: f64,
    /// Its load-transfer curves.
    pub springs: Springs,
}
