//! Spudcan cases as features.

use std::str::FromStr;

use ndarray::{Array2, ArrayView1};
use serde::{Deserialize, Serialize};

use super::SpudcanCase;
use super::ground::{Ground, Stratum, Strength};
use super::settings::PHI_CV;
use crate::learn::monotonic::Trend;
use crate::soil::{Layer, SoilClass};
use crate::units::Unit;
use crate::{Error, Feature, Result, SavedView, View};

/// A strength is taken as at least this in a ratio, kPa.
const LEAST_SU: f64 = 0.1;

/// The paper's feature sets, and dimensionless ones. A case of another kind is an
/// [`Error::Item`] that holds [`Error::Declined`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SpudcanView {
    /// Sand over clay: su at the interface, Hs, D, both buoyant unit weights, and k.
    SixFeatures,
    /// Sand over clay: su at the interface, Hs and D.
    ThreeFeatures,
    /// Sand over clay: Hs/D, su/(gamma D) with the sand's weight, and kD/su.
    SandRatios,
    /// Three-layer clay: each layer's strength at its top, and its thickness.
    ThreeLayers,
    /// Three-layer clay: su1/su2, su3/su2, t1/D, t2/D and su2/(gamma D).
    ClayRatios,
    /// Any seabed: D, the share of sand and the mean buoyant unit weight down to one diameter, and
    /// the mean su in four bands down to two. Sand counts as the clay that it lies on.
    Bands,
}

/// The edges of the bands, in diameters.
const BANDS: [f64; 5] = [0.0, 0.25, 0.5, 1.0, 2.0];

impl SpudcanView {
    /// Its kind in a model file.
    pub(super) const KIND: &str = "spudcan-features";

    /// Every view.
    pub const ALL: &[Self] = &[
        Self::SixFeatures,
        Self::ThreeFeatures,
        Self::SandRatios,
        Self::ThreeLayers,
        Self::ClayRatios,
        Self::Bands,
    ];

    /// Its name, which `parse` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::SixFeatures => "six-features",
            Self::ThreeFeatures => "three-features",
            Self::SandRatios => "sand-ratios",
            Self::ThreeLayers => "three-layers",
            Self::ClayRatios => "clay-ratios",
            Self::Bands => "bands",
        }
    }

    /// Each column's name and unit, and how a peak may depend on it if it is never to fall as the
    /// clay gets stronger.
    fn columns(self) -> &'static [(&'static str, Option<Unit>, Trend)] {
        use Trend::{Free, Rising, Unused};
        const KPA: Option<Unit> = Some(Unit::KPA);
        const M: Option<Unit> = Some(Unit::M);
        const KN_M3: Option<Unit> = Some(Unit::KN_M3);
        const SIX: [(&str, Option<Unit>, Trend); 6] = [
            ("su", KPA, Rising),
            ("hs", M, Free),
            ("diameter", M, Free),
            ("gamma s", KN_M3, Rising),
            ("gamma c", KN_M3, Rising),
            ("k", Some(Unit::KPA_M), Rising),
        ];
        match self {
            Self::SixFeatures => &SIX,
            Self::ThreeFeatures => &SIX[..3],
            Self::SandRatios => {
                &[("hs/d", None, Free), ("su/(gamma d)", None, Rising), ("kd/su", None, Unused)]
            }
            Self::ThreeLayers => &[
                ("su1", KPA, Rising),
                ("su2", KPA, Rising),
                ("su3", KPA, Rising),
                ("t1", M, Free),
                ("t2", M, Free),
                ("t3", M, Free),
            ],
            Self::ClayRatios => &[
                ("su1/su2", None, Unused),
                ("su3/su2", None, Unused),
                ("t1/d", None, Free),
                ("t2/d", None, Free),
                ("su2/(gamma d)", None, Rising),
            ],
            Self::Bands => &[
                ("diameter", M, Free),
                ("sand share", None, Free),
                // An unstated unit weight follows the strength.
                ("gamma", KN_M3, Rising),
                ("su to d/4", KPA, Rising),
                ("su to d/2", KPA, Rising),
                ("su to d", KPA, Rising),
                ("su to 2d", KPA, Rising),
            ],
        }
    }

    pub(super) fn trends(self) -> impl Iterator<Item = Trend> {
        self.columns().iter().map(|column| column.2)
    }

    fn row(self, case: &SpudcanCase) -> Result<Vec<f64>> {
        let ground = Ground::of(case.profile(), PHI_CV)?;
        Ok(match self {
            Self::SixFeatures => sand_over_clay(case, &ground)?.to_vec(),
            Self::ThreeFeatures => sand_over_clay(case, &ground)?[..3].to_vec(),
            Self::SandRatios => {
                let [su, hs, diameter, gamma_s, _, k] = sand_over_clay(case, &ground)?;
                vec![hs / diameter, su / (gamma_s * diameter), k * diameter / su.max(LEAST_SU)]
            }
            Self::ThreeLayers => three_layers(case, &ground)?.to_vec(),
            Self::ClayRatios => {
                let [su1, su2, su3, t1, t2, _] = three_layers(case, &ground)?;
                let (diameter, su2) = (case.known_spudcan()?.diameter(), su2.max(LEAST_SU));
                let stability = su2 / (ground.weight(0.0, t1 + t2) * diameter);
                vec![su1 / su2, su3 / su2, t1 / diameter, t2 / diameter, stability]
            }
            Self::Bands => bands(case.known_spudcan()?.diameter(), &ground),
        })
    }
}

impl FromStr for SpudcanView {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|view| view.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                let names: Vec<_> = Self::ALL.iter().map(|view| view.name()).collect();
                Error::invalid("view", format!("\"{name}\" is not one of {}", names.join(", ")))
            },
        )
    }
}

impl View<SpudcanCase> for SpudcanView {
    fn feature_names(&self) -> Vec<String> {
        self.columns().iter().map(|column| column.0.into()).collect()
    }

    fn features(&self) -> Vec<Feature> {
        self.columns().iter().map(|&(name, unit, _)| Feature::new(name).in_unit(unit)).collect()
    }

    fn saved(&self) -> Option<SavedView> {
        SavedView::new(Self::KIND, self)
    }

    fn encode(&self, cases: &[SpudcanCase]) -> Result<Array2<f64>> {
        let mut features = Array2::zeros((cases.len(), self.columns().len()));
        for (index, case) in cases.iter().enumerate() {
            let row = self.row(case).map_err(|error| error.at_item(index))?;
            features.row_mut(index).assign(&ArrayView1::from(&row));
        }
        Ok(features)
    }
}

fn sand_over_clay(case: &SpudcanCase, ground: &Ground) -> Result<[f64; 6]> {
    if let Some((0, clay)) = ground.sand_on_clay()
        && let Strength::Clay { su, gradient } = ground.strata[clay].strength
    {
        let (hs, diameter) = (ground.strata[clay].top, case.known_spudcan()?.diameter());
        return Ok([su, hs, diameter, ground.weight(0.0, hs), ground.weight(hs, hs), gradient]);
    }
    Err(Error::Declined("the seabed is not sand over clay".into()))
}

/// The thickness of the first of three clays, m.
pub(super) fn first_of_three_layers(case: &SpudcanCase) -> Result<f64> {
    let [_, _, _, first, _, _] = three_layers(case, &Ground::of(case.profile(), PHI_CV)?)?;
    Ok(first)
}

fn three_layers(case: &SpudcanCase, ground: &Ground) -> Result<[f64; 6]> {
    let as_logged = |layer: &Layer| {
        Some((layer.su().filter(|_| layer.class() == SoilClass::Clay)?, layer.thickness()))
    };
    // Three layers as logged, even if two are alike; otherwise three strata.
    let layers: Option<Vec<(f64, f64)>> = match case.profile().layers() {
        layers @ [_, _, _] => layers.iter().map(as_logged).collect(),
        _ => (ground.strata.iter())
            .map(|it| (!it.is_sand()).then(|| (it.su_at(it.top), it.bottom - it.top)))
            .collect(),
    };
    match layers.as_deref() {
        Some(&[(su1, t1), (su2, t2), (su3, t3)]) => Ok([su1, su2, su3, t1, t2, t3]),
        _ => Err(Error::Declined("the seabed is not three layers of clay".into())),
    }
}

fn bands(diameter: f64, ground: &Ground) -> Vec<f64> {
    // The last stratum is taken to go on down.
    let mean = |from: f64, to: f64, value: &dyn Fn(&Stratum, f64) -> f64| {
        let share = |stratum: &Stratum| {
            let end = if stratum.bottom < ground.depth() { stratum.bottom.min(to) } else { to };
            let start = stratum.top.max(from);
            (end - start).max(0.0) * value(stratum, (start + end) / 2.0)
        };
        ground.strata.iter().map(share).sum::<f64>() / (to - from)
    };
    let su = |stratum: &Stratum, depth: f64| match stratum.is_sand() {
        true => ground.strata.get(stratum.run_end).map_or(0.0, |clay| clay.su_at(clay.top)),
        false => stratum.su_at(depth),
    };
    let sand = mean(0.0, diameter, &|stratum, _| f64::from(stratum.is_sand()));
    let strengths = BANDS.windows(2).map(|band| mean(band[0] * diameter, band[1] * diameter, &su));
    [diameter, sand, ground.weight(0.0, diameter)].into_iter().chain(strengths).collect()
}
