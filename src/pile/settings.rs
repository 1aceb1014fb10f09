//! The choices that the methods leave to the engineer.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::require_within;

/// The stress history of the clay, which selects the line that gives lambda.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Consolidation {
    /// Normally consolidated.
    Normal,
    /// Overconsolidated.
    Over,
}

/// The choices that the methods leave to the engineer.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub(super) toe_stress_cap: bool,
    pub(super) rough_h_piles: bool,
    pub(super) usace_long_piles: bool,
    pub(super) usace_k: Option<f64>,
    pub(super) consolidation: Option<Consolidation>,
    pub(super) sensitive_factor: f64,
    pub(super) plug_length_ratio: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            toe_stress_cap: true,
            rough_h_piles: false,
            usace_long_piles: false,
            usace_k: None,
            consolidation: None,
            sensitive_factor: 0.5,
            plug_length_ratio: None,
        }
    }
}

impl Settings {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// FHWA: whether effective stress at the toe is capped at 143.6 kPa, as the manual says and
    /// as is the default. The DrivenPiles program omits the cap.
    #[must_use]
    pub fn toe_stress_cap(self, toe_stress_cap: bool) -> Self {
        Self { toe_stress_cap, ..self }
    }

    /// FHWA: whether H sections take the rough adhesion curves. The default is smooth, which
    /// matches the manual's example and gives less.
    #[must_use]
    pub fn rough_h_piles(self, rough_h_piles: bool) -> Self {
        Self { rough_h_piles, ..self }
    }

    /// USACE: whether clay takes the adhesion for very long piles. Off by default.
    #[must_use]
    pub fn usace_long_piles(self, usace_long_piles: bool) -> Self {
        Self { usace_long_piles, ..self }
    }

    /// USACE: the earth pressure coefficient in sand, from 0.5 to 2. The default is 2 for a
    /// displacement pile and 1.5 for an H section or open pipe.
    ///
    /// # Errors
    ///
    /// A value outside that range.
    pub fn usace_k(self, k: f64) -> Result<Self> {
        require_within("usace k", k, 0.5..=2.0, "")?;
        Ok(Self { usace_k: Some(k), ..self })
    }

    /// Lambda: states the consolidation. By default the clay is overconsolidated where its mean
    /// su is at least 0.4 of its mean effective stress.
    #[must_use]
    pub fn consolidation(self, consolidation: Consolidation) -> Self {
        Self { consolidation: Some(consolidation), ..self }
    }

    /// Unified: the friction in sensitive clay, as a share of that in other clay. The default is
    /// 0.5; load tests have given 0.3 to 0.7.
    ///
    /// # Errors
    ///
    /// A value outside 0.1 to 1.
    pub fn sensitive_factor(self, sensitive_factor: f64) -> Result<Self> {
        require_within("sensitive factor", sensitive_factor, 0.1..=1.0, "")?;
        Ok(Self { sensitive_factor, ..self })
    }

    /// Unified: the measured length of the plug in an open pipe, over the embedded length. By
    /// default it is estimated from the inner diameter.
    ///
    /// # Errors
    ///
    /// A value outside 0 to 1.
    pub fn plug_length_ratio(self, ratio: f64) -> Result<Self> {
        require_within("plug length ratio", ratio, 0.0..=1.0, "")?;
        Ok(Self { plug_length_ratio: Some(ratio), ..self })
    }

    /// Each choice in words, after the name of the method that it belongs to.
    pub fn describe(&self) -> Vec<(&'static str, String)> {
        let pick = |on: bool, yes: &str, no: &str| if on { yes } else { no }.to_owned();
        let consolidation = match self.consolidation {
            Some(Consolidation::Normal) => "the clay is stated to be normally consolidated",
            Some(Consolidation::Over) => "the clay is stated to be overconsolidated",
            None => "clay is overconsolidated where mean su / mean σ′ is 0.4 or more",
        };
        let k = self.usace_k.map(|k| format!("K = {k} in sand"));
        let plug = self.plug_length_ratio.map(|ratio| format!("the plug length ratio is {ratio}"));
        vec![
            (
                "fhwa",
                pick(self.toe_stress_cap, "σ′ at the toe is capped", "σ′ at the toe is not capped"),
            ),
            ("fhwa", pick(self.rough_h_piles, "H sections are rough", "H sections are smooth")),
            (
                "usace",
                pick(self.usace_long_piles, "adhesion for very long piles", "ordinary adhesion"),
            ),
            ("usace", k.unwrap_or("K is from the manual's common values".into())),
            ("lambda", consolidation.into()),
            ("unified", format!("sensitive clay takes {} of the friction", self.sensitive_factor)),
            ("unified", plug.unwrap_or("the plug's length follows the inner diameter".into())),
        ]
    }
}
