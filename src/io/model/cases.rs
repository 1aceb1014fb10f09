//! What the rows of a table are, and the inputs that follow from that.

use std::path::Path;
use std::str::FromStr;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Messages;
use super::frame::Input;
use super::summaries::read_summaries;
use crate::io::pile;
use crate::io::soil::read_profiles;
use crate::io::spudcan::Legs;
use crate::io::table::{Header, Table};
use crate::multiview::Auto;
use crate::pile::learned::{PileSummary, ProfilePhysics, SummaryPhysics};
use crate::pile::{FeatureSet, Method, PileCase, Settings};
use crate::spudcan::learned::SpudcanPhysics;
use crate::spudcan::{self, Assessor, Leg, SpudcanCase, SpudcanView};
use crate::units::Dimension;
use crate::{Error, Result, View};

/// What the rows of a training table are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Any table: each column is a feature.
    #[default]
    Table,
    /// Piles with soil profiles, or pile summaries without.
    Pile,
    /// Spudcans with soil profiles, or a flat table of tests.
    Spudcan,
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "table" => Ok(Self::Table),
            "pile" => Ok(Self::Pile),
            "spudcan" => Ok(Self::Spudcan),
            _ => Err(Error::invalid("kind", "must be table, pile or spudcan")),
        }
    }
}

/// How rows become inputs. A model keeps it.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Encoding {
    Table,
    PileSummary,
    Pile(FeatureSet),
    /// Without `physics` where the records lack a diameter.
    Spudcan {
        view: SpudcanView,
        physics: bool,
    },
}

/// The rows as the library's own types.
#[derive(Debug)]
pub(super) enum Cases {
    Plain,
    Summaries(Vec<PileSummary>),
    Piles(Vec<PileCase>, FeatureSet),
    Spudcans { cases: Vec<SpudcanCase>, view: SpudcanView, physics: bool },
}

impl Encoding {
    pub(super) fn choose(
        kind: Kind,
        table: &Table,
        layers: Option<&Path>,
        features: Option<&str>,
    ) -> Result<Self> {
        let has_profiles = layers.is_some() || table.column("profile")?.is_some();
        match (kind, features) {
            (Kind::Spudcan, name) => {
                let view = name.map_or(Ok(SpudcanView::Bands), str::parse)?;
                Ok(Self::Spudcan { view, physics: true })
            }
            (Kind::Pile, None) if has_profiles => Ok(Self::Pile(FeatureSet::Strata)),
            (Kind::Pile, Some(number)) if has_profiles => {
                let number = number
                    .parse()
                    .map_err(|_| Error::invalid("features", "must be a number from 1 to 13"))?;
                FeatureSet::from_number(number).map(Self::Pile)
            }
            (_, Some(_)) => Err(Error::invalid(
                "features",
                "apply only to spudcans, and to piles with --layers",
            )),
            (Kind::Pile, None) => Ok(Self::PileSummary),
            (Kind::Table, None) => Ok(Self::Table),
        }
    }

    /// One case for each row. The column `target` draws no warning.
    pub(super) fn read_cases(
        self,
        table: &Table,
        layers: Option<&Path>,
        target: &str,
        messages: &mut Messages,
    ) -> Result<Cases> {
        match (self, layers) {
            (Self::Table, None) => Ok(Cases::Plain),
            (Self::PileSummary, None) => {
                read_summaries(table, &[target], &mut messages.warnings).map(Cases::Summaries)
            }
            (Self::Pile(set), Some(layers)) => {
                let profiles = read_profiles(layers)?;
                let read = pile::read_cases(table, &profiles, &[target])?;
                messages.notes.extend(profiles.notes().iter().cloned());
                messages.notes.extend(read.notes.iter().map(ToString::to_string));
                Ok(Cases::Piles(read.cases, set))
            }
            (Self::Spudcan { view, physics }, layers) => {
                let profiles = layers.map(read_profiles).transpose()?;
                let legs = Legs::read(table, profiles.as_ref(), &[target])?;
                messages.notes.extend(legs.notes.iter().map(ToString::to_string));
                let case = |(row, leg): (usize, &Leg)| {
                    leg.case
                        .clone()
                        .map_err(|reason| table.error(Some(row), Some("profile"), reason))
                };
                Ok(Cases::Spudcans {
                    cases: legs.legs.iter().enumerate().map(case).collect::<Result<_>>()?,
                    view,
                    physics,
                })
            }
            (Self::Pile(_), None) => {
                Err(Error::invalid("layers", "piles with profiles need --layers"))
            }
            (Self::Table | Self::PileSummary, Some(_)) => Err(Error::invalid(
                "layers",
                "are used only by a model of piles or spudcans with profiles; see --kind",
            )),
        }
    }

    pub(super) fn of_spudcans(self, spudcans: &[SpudcanCase]) -> Result<Cases> {
        match self {
            Self::Spudcan { view, physics } => {
                Ok(Cases::Spudcans { cases: spudcans.to_vec(), view, physics })
            }
            _ => Err(Error::invalid(
                "model",
                "was not trained on spudcans; fit it with --kind spudcan",
            )),
        }
    }

    pub(super) fn of_piles(self, piles: &[PileCase]) -> Result<Cases> {
        match self {
            Self::Pile(set) => Ok(Cases::Piles(piles.to_vec(), set)),
            Self::PileSummary => {
                let summary =
                    |(index, pile)| PileSummary::of(pile).map_err(|error| error.at_item(index));
                piles.iter().enumerate().map(summary).collect::<Result<_>>().map(Cases::Summaries)
            }
            _ => Err(Error::invalid("model", "was not trained on piles; fit it with --kind pile")),
        }
    }
}

impl Cases {
    /// Fits the encoding to training spudcans: the paper's features if all are of one of its kinds
    /// and no view was named, and physics if all have a diameter.
    pub(super) fn settle(
        &mut self,
        encoding: &mut Encoding,
        is_named: bool,
        messages: &mut Messages,
    ) {
        let Self::Spudcans { cases, view, physics } = self else { return };
        let papers = [SpudcanView::SixFeatures, SpudcanView::ThreeLayers];
        *view = papers
            .into_iter()
            .find(|view| !is_named && view.encode(cases).is_ok())
            .unwrap_or(*view);
        *physics = cases.iter().all(|case| case.spudcan().is_some());
        if !*physics {
            messages
                .warnings
                .push("without each record's diameter, the classical methods cannot help".into());
        }
        *encoding = Encoding::Spudcan { view: *view, physics: *physics };
    }

    /// The columns of the cases' view; none for a plain table, whose columns are its own.
    pub(super) fn inputs(&self) -> Result<Vec<Input>> {
        match self {
            Self::Plain => Ok(Vec::new()),
            Self::Summaries(piles) => inputs_of(piles, &SummaryPhysics, &SummaryPhysics),
            Self::Piles(piles, set) => inputs_of(piles, &ProfilePhysics(*set), set),
            Self::Spudcans { cases, view, physics: true } => {
                inputs_of(cases, &SpudcanPhysics(*view), view)
            }
            Self::Spudcans { cases, view, physics: false } => inputs_of(cases, view, view),
        }
    }

    /// The `auto` that starts from mechanics, for all of [`inputs`](Self::inputs).
    pub(super) fn physics(&self) -> Option<Auto> {
        match self {
            Self::Plain => None,
            Self::Summaries(_) => Some(SummaryPhysics.auto()),
            Self::Piles(_, set) => Some(ProfilePhysics(*set).auto()),
            Self::Spudcans { view, physics, .. } => physics.then(|| SpudcanPhysics(*view).auto()),
        }
    }

    /// For each row, what turns the model's own unit into that of `target`. The physics works in
    /// kN for piles and kPa for spudcans.
    pub(super) fn target_scales(&self, target: &Header, rows: usize) -> Result<Vec<f64>> {
        let unit = target.unit().map(|unit| (unit.dimension(), unit.express(1.0)));
        match (self, unit) {
            (Self::Plain, _) => Ok(vec![1.0; rows]),
            (Self::Summaries(_) | Self::Piles(..), Some((Dimension::Force, scale))) => {
                Ok(vec![scale; rows])
            }
            (Self::Spudcans { .. }, Some((Dimension::Pressure, scale))) => Ok(vec![scale; rows]),
            (Self::Spudcans { cases, .. }, Some((Dimension::Force, scale))) => {
                let areas: Option<_> =
                    cases.iter().map(|case| Some(scale * case.spudcan()?.area())).collect();
                areas.ok_or_else(|| {
                    Error::invalid("target", "is a force, so each record needs a diameter")
                })
            }
            (Self::Spudcans { .. }, _) => Err(Error::invalid(
                "target",
                "needs a unit of pressure or force, as in \"peak [kPa]\"",
            )),
            _ => Err(Error::invalid("target", "needs a unit of force, as in \"capacity [kN]\"")),
        }
    }

    /// Each classical method's answer for each case that it covers, in the model's own unit.
    pub(super) fn classical(&self) -> Vec<(&'static str, Vec<Option<f64>>)> {
        match self {
            Self::Plain => Vec::new(),
            Self::Summaries(piles) => {
                vec![("meyerhof", piles.iter().map(|pile| Some(pile.meyerhof())).collect())]
            }
            Self::Piles(piles, _) => {
                let totals = |&method: &Method| {
                    let total = |pile| Some(method.capacity(pile, &Settings::new()).ok()?.total());
                    (method.name(), piles.par_iter().map(total).collect())
                };
                Method::ALL.iter().map(totals).collect()
            }
            Self::Spudcans { cases, .. } => {
                let peaks = |&method: &spudcan::Method| {
                    let peak = |case| Assessor::new().peak_pressure(case, method).ok()?;
                    (method.name(), cases.par_iter().map(peak).collect())
                };
                spudcan::Method::CLASSICAL.iter().map(peaks).collect()
            }
        }
    }
}

/// `whole` is `plain` with the classical methods' columns before it.
fn inputs_of<C>(cases: &[C], whole: &impl View<C>, plain: &impl View<C>) -> Result<Vec<Input>> {
    let names = whole.feature_names();
    let physics = names.len() - plain.feature_names().len();
    Ok(Input::of_view(names, &whole.encode(cases)?, physics))
}
