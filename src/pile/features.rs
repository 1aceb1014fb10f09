//! The pile paper's twelve feature sets, and a thirteenth that follows the true layer boundaries.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::{Material, PileCase, PileType};
use crate::soil::{Layer, Property, Soil, SoilClass, chart};
use crate::units::Unit;
use crate::{Error, Feature, Result, SavedView, View};

/// The shares of the embedded length at which a layered set reads the soil.
const STATIONS: [(&str, f64); 6] =
    [("top", 0.0), ("20%", 0.2), ("40%", 0.4), ("60%", 0.6), ("80%", 0.8), ("toe", 1.0)];

/// The toe zone reaches this many widths above and below the toe.
const TOE_ZONE: f64 = 4.0;

/// The count of untested rock, and the most that any layer shows: higher ones are refusals.
const REFUSAL: f64 = 100.0;

/// A description of a pile case as a fixed row of numbers, in m, kN, kPa and degrees.
///
/// Every set starts with the core: width, length, area, perimeter, modulus, and one column for
/// each type and material. A layered set adds the soil at the top, at 20, 40, 60 and 80% of the
/// embedded length, and at the toe. Class is 1 for clay and peat, 2 for sand and fill, and 3 for
/// rock. Sand has `su` 0 and clay has `phi` 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FeatureSet {
    /// Set 1: the core alone.
    Core,
    /// Set 2: thickness-weighted means of all six soil variables.
    Means,
    /// Set 3: layered class.
    Class,
    /// Set 4: layered unit weight.
    UnitWeight,
    /// Set 5: layered corrected N.
    N,
    /// Set 6: layered su.
    Su,
    /// Set 7: layered phi.
    Phi,
    /// Set 8: layered qc.
    Qc,
    /// Set 9: all six, layered.
    AllLayered,
    /// Set 10: layered class, su and phi.
    ClassSuPhi,
    /// Set 11: layered unit weight, su and phi.
    WeightSuPhi,
    /// Set 12: layered class, unit weight and N.
    ClassWeightN,
    /// Set 13: means of all six along the shaft, weighted by effective stress; their means within
    /// four widths of the toe; and the mean and toe stresses. No stratum is missed, however thin.
    Strata,
}

#[derive(Debug, Clone, Copy)]
enum Variable {
    Class,
    UnitWeight,
    N,
    Su,
    Phi,
    Qc,
}

impl FeatureSet {
    /// Its kind in a model file.
    pub(super) const KIND: &str = "pile-features";
    /// The columns that flag the pile's type and material.
    pub(super) const FLAGS: std::ops::Range<usize> =
        5..5 + PileType::ALL.len() + Material::ALL.len();

    /// The sets in the paper's order, then [`Strata`](Self::Strata).
    pub const ALL: &[Self] = &[
        Self::Core,
        Self::Means,
        Self::Class,
        Self::UnitWeight,
        Self::N,
        Self::Su,
        Self::Phi,
        Self::Qc,
        Self::AllLayered,
        Self::ClassSuPhi,
        Self::WeightSuPhi,
        Self::ClassWeightN,
        Self::Strata,
    ];

    /// The set with this number.
    ///
    /// # Errors
    /// If the number is not from 1 to 13.
    pub fn from_number(number: usize) -> Result<Self> {
        let set = number.checked_sub(1).and_then(|index| Self::ALL.get(index));
        set.copied()
            .ok_or_else(|| Error::invalid("feature set", format!("{number} is not 1 to 13")))
    }

    /// Its number, from 1 to 13.
    pub fn number(self) -> usize {
        self as usize + 1
    }

    /// What it holds, in a few words.
    pub fn name(self) -> &'static str {
        self.contents().0
    }

    fn contents(self) -> (&'static str, &'static [Variable]) {
        use Variable::{Class, N, Phi, Qc, Su, UnitWeight};
        const SIX: &[Variable] = &[Class, UnitWeight, N, Su, Phi, Qc];
        match self {
            Self::Core => ("core", &[]),
            Self::Means => ("core + means", SIX),
            Self::Class => ("core + class", &[Class]),
            Self::UnitWeight => ("core + unit weight", &[UnitWeight]),
            Self::N => ("core + N", &[N]),
            Self::Su => ("core + su", &[Su]),
            Self::Phi => ("core + phi", &[Phi]),
            Self::Qc => ("core + qc", &[Qc]),
            Self::AllLayered => ("core + all layered", SIX),
            Self::ClassSuPhi => ("core + class, su, phi", &[Class, Su, Phi]),
            Self::WeightSuPhi => ("core + unit weight, su, phi", &[UnitWeight, Su, Phi]),
            Self::ClassWeightN => ("core + class, unit weight, N", &[Class, UnitWeight, N]),
            Self::Strata => ("core + strata", SIX),
        }
    }

    fn push_row(self, case: &PileCase, row: &mut Vec<f64>) -> Result<()> {
        let (pile, profile) = (case.pile(), case.profile());
        let area = pile.material_area().ok_or_else(|| {
            Error::invalid("wall", "the features hold the pile's area: give its wall or its area")
        })?;
        row.extend([pile.width(), case.length(), area, pile.perimeter(), pile.modulus()]);
        row.extend(PileType::ALL.map(|kind| f64::from(kind == pile.pile_type())));
        row.extend(Material::ALL.map(|material| f64::from(material == pile.material())));

        let (top, toe) = (case.embedded_top(), case.toe_depth());
        let zone = TOE_ZONE * pile.width();
        for &variable in self.contents().1 {
            match self {
                Self::Means => row.push(variable.mean(case, top, toe, false)?),
                Self::Strata => row.extend([
                    variable.mean(case, case.shaft_top(), toe, true)?,
                    variable.mean(case, (toe - zone).max(top), toe + zone, false)?,
                ]),
                _ => {
                    for (_, share) in STATIONS {
                        let depth = top + share * (toe - top);
                        row.push(variable.at(&profile.layers()[profile.index_at(depth)], depth)?);
                    }
                }
            }
        }
        if self == Self::Strata {
            let spans = profile.spans(case.shaft_top(), toe);
            let integral: f64 = spans
                .map(|(at, top, end)| (end - top) * profile.mean_stress_in(at, top, end))
                .sum();
            row.push(integral / (toe - case.shaft_top()));
            row.push(profile.stress_in(profile.index_at(toe), toe));
        }
        Ok(())
    }
}

impl View<PileCase> for FeatureSet {
    fn feature_names(&self) -> Vec<String> {
        self.features().into_iter().map(|feature| feature.name).collect()
    }

    fn features(&self) -> Vec<Feature> {
        let core = [
            ("width", Unit::M),
            ("length", Unit::M),
            ("area", Unit::M2),
            ("perimeter", Unit::M),
            ("modulus", Unit::KPA),
        ];
        let mut features = core.map(|(name, unit)| Feature::new(name).in_unit(unit)).to_vec();
        features.extend(PileType::ALL.map(|kind| Feature::new(format!("type {}", kind.name()))));
        features.extend(Material::ALL.map(|it| Feature::new(format!("material {}", it.name()))));
        for variable in self.contents().1 {
            let name = variable.name();
            let names = match self {
                Self::Means => vec![format!("mean {name}")],
                Self::Strata => vec![format!("shaft {name}"), format!("toe {name}")],
                _ => STATIONS.map(|(station, _)| format!("{name} at {station}")).to_vec(),
            };
            features
                .extend(names.into_iter().map(|name| Feature::new(name).in_unit(variable.unit())));
        }
        if *self == Self::Strata {
            features.extend(
                ["shaft stress", "toe stress"].map(|it| Feature::new(it).in_unit(Unit::KPA)),
            );
        }
        features
    }

    fn saved(&self) -> Option<SavedView> {
        SavedView::new(Self::KIND, self)
    }

    fn encode(&self, cases: &[PileCase]) -> Result<Array2<f64>> {
        let width = self.feature_names().len();
        let mut values = Vec::with_capacity(cases.len() * width);
        for (index, case) in cases.iter().enumerate() {
            self.push_row(case, &mut values).map_err(|fault| fault.at_item(index))?;
        }
        Array2::from_shape_vec((cases.len(), width), values)
            .map_err(|fault| Error::Numerical(fault.to_string()))
    }
}

impl Variable {
    fn name(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::UnitWeight => "unit weight",
            Self::N => "n",
            Self::Su => "su",
            Self::Phi => "phi",
            Self::Qc => "qc",
        }
    }

    fn unit(self) -> Option<Unit> {
        match self {
            Self::Class | Self::N => None,
            Self::UnitWeight => Some(Unit::KN_M3),
            Self::Su | Self::Qc => Some(Unit::KPA),
            Self::Phi => Some(Unit::DEG),
        }
    }

    fn at(self, layer: &Layer, depth: f64) -> Result<f64> {
        let class = layer.class();
        let known = match self {
            Self::Class => Some(match class {
                SoilClass::Rock => 3.0,
                _ if class == SoilClass::Clay || layer.soil() == Soil::Peat => 1.0,
                _ => 2.0,
            }),
            Self::UnitWeight => layer.unit_weight(),
            Self::N => count(layer),
            Self::Su if class == SoilClass::Clay => layer.su_at(depth),
            Self::Phi if class == SoilClass::Sand => {
                layer.phi().or(layer.delta().map(|it| it + 5.0))
            }
            Self::Su => layer.su_at(depth).filter(|_| class != SoilClass::Sand).or(Some(0.0)),
            Self::Phi => layer.phi().filter(|_| class != SoilClass::Clay).or(Some(0.0)),
            Self::Qc => {
                layer.value(Property::Qc).or(count(layer).map(|n| n * layer.soil().qc_per_blow()))
            }
        };
        known.or((!layer.gives_friction()).then_some(0.0)).ok_or_else(|| {
            let cause = format!("the {} has none, and nothing to derive it from", layer.label());
            Error::invalid(self.name(), cause)
        })
    }

    /// The mean between two depths, weighted by thickness and, if asked, by effective stress.
    fn mean(self, case: &PileCase, top: f64, bottom: f64, by_stress: bool) -> Result<f64> {
        let profile = case.profile();
        let (mut sum, mut weights) = (0.0, 0.0);
        for (index, top, bottom) in profile.spans(top, bottom) {
            let water = profile.water_within(top, bottom);
            for (top, bottom) in [(top, water), (water, bottom)] {
                // Simpson's rule is exact for the product of a linear stress and a linear su.
                for (depth, share) in [(top, 1.0), ((top + bottom) / 2.0, 4.0), (bottom, 1.0)] {
                    let stress =
                        if by_stress { profile.stress_in(index, depth) + 1e-9 } else { 1.0 };
                    let weight = share * (bottom - top) * stress;
                    sum += weight * self.at(&profile.layers()[index], depth)?;
                    weights += weight;
                }
            }
        }
        Ok(sum / weights)
    }
}

/// Corrected N. A sand known only by its API delta takes the middle of that class.
fn count(layer: &Layer) -> Option<f64> {
    let of_class =
        |delta| chart::read(&[15.0, 20.0, 25.0, 30.0, 35.0], &[2.0, 7.0, 20.0, 40.0, 60.0], delta);
    let untested = match layer.class() {
        SoilClass::Rock => Some(REFUSAL),
        SoilClass::Other => Some(0.0),
        SoilClass::Clay | SoilClass::Sand => layer.delta().map(of_class),
    };
    layer.n_corrected().or(untested).map(|count| count.min(REFUSAL))
}
