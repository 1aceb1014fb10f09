//! The built-in methods. Each has a file of its equations.

mod api;
mod cone_koppejan;
mod cone_log;
mod fhwa;
mod fhwa_charts;
mod lambda;
mod layered;
mod lcpc;
mod unified;
mod usace;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::calculator::CapacityCalculator;
use super::capacity::{Capacity, Working};
use super::case::PileCase;
use super::method::{Basis, PileMethod, PreparedMethod};
use super::section::PileType;
use super::settings::Settings;
use crate::note::Note;
use crate::{Error, Result};

/// A built-in [`PileMethod`].
///
/// The four for boreholes take 9 su under a toe in clay. Rock, chalk, peat and made ground give no friction
/// unless their layer has `su`, `phi` or `delta`, and a toe in them is declined.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// FHWA GEC-12: Nordlund in sand, Tomlinson's 1979 adhesion in clay.
    ///
    /// Checked against the manual's worked example, which is one H section. Other pile types and
    /// open pipes have no independent check.
    Fhwa,
    /// USACE EM 1110-2-2906.
    ///
    /// No result has an independent check, nor have the values of K, delta/phi and the critical
    /// depth. Nq is Reissner's expression, a substitute for the manual's chart.
    Usace,
    /// API RP 2A, 1993.
    ///
    /// Checked against openpile and edafos. Choosing the soil class from N or phi is no part of
    /// the standard, and has no independent check.
    Api,
    /// Revised Lambda (Kraft, Focht and Amerasinghe, 1981) in clay, and [`Api`](Self::Api) in sand.
    ///
    /// No result has an independent check, nor have the two lines that give lambda.
    Lambda,
    /// The Unified CPT method (Lehane et al. 2020 and 2022), which gives the load at a settlement of
    /// a tenth of the width. It needs a sounding, or layers with `qc`, and declines an H section.
    ///
    /// Checked against the UWA CPT calculator.
    Unified,
    /// The LCPC method (Bustamante and Gianeselli 1982). It needs a sounding, or layers with `qc`.
    ///
    /// Checked against groundhog for closed piles.
    Lcpc,
}

impl Method {
    /// The methods that work from a borehole's strengths or blow counts.
    pub const BOREHOLE: &[Self] = &[Self::Fhwa, Self::Usace, Self::Api, Self::Lambda];

    /// Every method. Later versions may add more.
    pub const ALL: &[Self] =
        &[Self::Fhwa, Self::Usace, Self::Api, Self::Lambda, Self::Unified, Self::Lcpc];

    /// The methods that work from cone resistance.
    pub const CONE: &[Self] = &[Self::Unified, Self::Lcpc];

    /// The methods to use unless others are chosen: those for the cone on a sounding, every one on
    /// layers whose clay and sand all have `qc`, and otherwise those for a borehole.
    pub fn suited_to(case: &PileCase) -> &'static [Self] {
        let layers = case.profile().layers().iter();
        let mut soil = layers.filter(|layer| layer.soil().is_mineral_soil()).peekable();
        let has_qc = soil.peek().is_some() && soil.all(|layer| layer.qc().is_some());
        // The Unified method declines an H section, and LCPC alone would go unchecked.
        let is_h = case.pile().pile_type() == PileType::H;
        match (case.profile().cone().is_some(), is_h) {
            (true, false) => Self::CONE,
            (true, true) => &[Self::Fhwa, Self::Usace, Self::Api, Self::Lambda, Self::Lcpc],
            (false, false) if has_qc => Self::ALL,
            (false, _) => Self::BOREHOLE,
        }
    }

    /// The name that tables use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fhwa => "fhwa",
            Self::Usace => "usace",
            Self::Api => "api",
            Self::Lambda => "lambda",
            Self::Unified => "unified",
            Self::Lcpc => "lcpc",
        }
    }

    /// Its source, and how far it has been checked.
    pub fn reference(self) -> &'static str {
        match self {
            Self::Fhwa => {
                "Hannigan et al. (2016), FHWA GEC-12; Nordlund in sand, Tomlinson (1979) in clay. \
                 Checked against the manual's worked example for one H section; other types are not."
            }
            Self::Usace => {
                "EM 1110-2-2906 (1991). Nq is a substitute for the manual's chart. Neither the \
                 results nor K, δ and the critical depth have an independent check."
            }
            Self::Api => {
                "API RP 2A (1993). Checked against openpile and edafos. Choosing δ from N or φ is \
                 no part of the standard."
            }
            Self::Lambda => {
                "Kraft, Focht and Amerasinghe (1981) in clay, and API in sand. Neither the results \
                 nor the lines that give λ have an independent check."
            }
            Self::Unified => {
                "Lehane et al. (2020) in sand, and Lehane et al. (2022) in silt and clay. Checked \
                 against the UWA CPT calculator."
            }
            Self::Lcpc => {
                "Bustamante and Gianeselli (1982). Checked against groundhog for closed piles. \
                 Choosing the soil from Ic is no part of the method."
            }
        }
    }

    /// Its equations in a line or two, with f the unit friction and q the unit toe resistance.
    pub fn equations(self) -> &'static str {
        match self {
            Self::Fhwa => {
                "Sand: f = Kδ CF σ′ sin δ; q = min(αt N′q σ′, qL). Clay: f is the adhesion for su \
                 and D/b; q = 9 su."
            }
            Self::Usace => {
                "Sand: f = K σ′ tan δ; q = Nq σ′; σ′ is constant below the critical depth. Clay: \
                 f = α su; q = 9 su."
            }
            Self::Api => {
                "Sand: f = min(K σ′ tan δ, f limit); q = min(Nq σ′, q limit). Clay: f = α su; \
                 q = 9 su."
            }
            Self::Lambda => "Clay: f = λ (σ′ + 2 su); q = 9 su. Sand: as API.",
            Self::Unified => {
                "Sand: f = [qt/44 Are^0.3 max(1, h/D)^−0.4 + qt/10 (qt/σ′)^−0.33 dCPT/D] tan 29°; \
                 q = (0.12 + 0.38 Are) qp. Clay: f = 0.07 qt max(1, h/D*)^−0.25; \
                 q = (0.2 + 0.6 Are) qp."
            }
            Self::Lcpc => "f = min(qc/α, f limit); q = kc qca.",
        }
    }

    /// The capacity in compression.
    ///
    /// # Errors
    ///
    /// [`Error::Declined`] where the method lacks an input or does not cover the ground.
    pub fn capacity(self, case: &PileCase, settings: &Settings) -> Result<Capacity> {
        Ok(CapacityCalculator::new(&self, case, settings)?.capacity()?)
    }

    /// As [`capacity`](Self::capacity), with every step.
    ///
    /// # Errors
    ///
    /// As `capacity`.
    pub fn working(self, case: &PileCase, settings: &Settings) -> Result<Working> {
        Ok(CapacityCalculator::new(&self, case, settings)?.working()?)
    }

    /// The capacity (kN) with the toe at each of `depths` (m), or `None` where the method gives
    /// none. The work grows with depths plus layers, not with their product.
    pub fn capacity_against_depth(
        self,
        case: &PileCase,
        depths: &[f64],
        settings: &Settings,
    ) -> Vec<Option<f64>> {
        let calculator = CapacityCalculator::new(&self, case, settings).ok();
        depths.iter().map(|&depth| calculator.as_ref()?.total_at(depth)).collect()
    }
}

impl PileMethod for Method {
    fn name(&self) -> &'static str {
        Self::name(*self)
    }

    fn basis(&self) -> Basis {
        match self {
            Self::Fhwa | Self::Usace | Self::Api | Self::Lambda | Self::Lcpc => Basis::Ultimate,
            Self::Unified => Basis::TenthOfWidth,
        }
    }

    fn prepare(&self, case: &PileCase, settings: &Settings) -> Result<PreparedMethod<'_>, Note> {
        Ok(match self {
            Self::Fhwa => layered::prepared(fhwa::Fhwa::new(case, settings), case),
            Self::Usace => layered::prepared(usace::Usace::new(settings), case),
            Self::Api => layered::prepared(api::Api, case),
            Self::Lambda => layered::prepared(lambda::Lambda::new(case, settings), case),
            Self::Unified => Box::new(unified::Unified::new(case, settings)?),
            Self::Lcpc => Box::new(lcpc::Lcpc::new(case)?),
        })
    }

    fn uses_cone(&self) -> bool {
        Self::CONE.contains(self)
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let method =
            Self::ALL.iter().copied().find(|method| method.name().eq_ignore_ascii_case(name));
        method.ok_or_else(|| {
            let names: Vec<&str> = Self::ALL.iter().map(|&method| method.name()).collect();
            Error::invalid("method", format!("must be one of {}", names.join(", ")))
        })
    }
}
