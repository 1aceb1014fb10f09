//! The two kinds of centrifuge test in the spudcan paper, as flat records.

use super::settings::PHI_CV;
use super::{Spudcan, SpudcanCase};
use crate::error::require_positive;
use crate::soil::{Layer, Profile, Property, Soil};
use crate::{Error, Result};

/// No seabed soil weighs more than this under water, and none less with the water, kN/m³.
const HEAVIEST_BUOYANT: f64 = 13.5;

/// A spudcan on sand over deep clay. Converting it to a [`SpudcanCase`] checks it.
///
/// An error names its field as the flat table does: `hs`, `gamma s`, `gamma c`, `k` and so on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SandOverClay {
    diameter: f64,
    sand_thickness: f64,
    su: f64,
    su_gradient: f64,
    unit_weights: Option<(f64, f64)>,
    relative_density: Option<f64>,
}

impl SandOverClay {
    /// Diameter and sand thickness in m, and the clay's strength at its top in kPa.
    pub fn new(diameter: f64, sand_thickness: f64, su: f64) -> Self {
        let (unit_weights, relative_density) = (None, None);
        Self { diameter, sand_thickness, su, su_gradient: 0.0, unit_weights, relative_density }
    }

    /// Sets the rise of the clay's strength with depth, kPa/m; by default zero.
    #[must_use]
    pub fn with_su_gradient(self, su_gradient: f64) -> Self {
        Self { su_gradient, ..self }
    }

    /// Sets the buoyant unit weights, kN/m³; by default the profile fills them in.
    #[must_use]
    pub fn with_unit_weights(self, sand: f64, clay: f64) -> Self {
        Self { unit_weights: Some((sand, clay)), ..self }
    }

    /// Sets the sand's relative density, a fraction. Hu's and Lee's methods need it.
    #[must_use]
    pub fn with_relative_density(self, relative_density: f64) -> Self {
        Self { relative_density: Some(relative_density), ..self }
    }
}

impl TryFrom<SandOverClay> for SpudcanCase {
    type Error = Error;

    fn try_from(record: SandOverClay) -> Result<Self> {
        let spudcan = Spudcan::new(record.diameter);
        spudcan.check()?;
        let interface = thickness("hs", record.sand_thickness)?;
        let sand = Layer::new(0.0, interface, Soil::Sand);
        let sand = match record.relative_density {
            Some(density) => sand.with_relative_density(density),
            None => sand.with_assumed(Property::Phi, PHI_CV),
        };
        let clay = Layer::new(interface, interface + 5.0 * record.diameter, Soil::Clay);
        let clay = clay.with_su(record.su).with_su_gradient(record.su_gradient);
        let (sand_weight, clay_weight) = record.unit_weights.unzip();
        let profile = profile([(sand, sand_weight), (clay, clay_weight)], |index, field| {
            match (index, field) {
                (0, "buoyant unit weight") => "gamma s".into(),
                (_, "buoyant unit weight") => "gamma c".into(),
                (_, "su gradient") => "k".into(),
                _ => field.into(),
            }
        })?;
        Ok(Self::of_record(Some(spudcan), profile))
    }
}

/// A spudcan on three layers of uniform clay. Converting it to a [`SpudcanCase`] checks it.
///
/// An error names its field as the flat table does: `su1` to `su3` and `t1` to `t3`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ThreeLayerClay {
    strengths: [f64; 3],
    thicknesses: [f64; 3],
    diameter: Option<f64>,
    unit_weight: Option<f64>,
}

impl ThreeLayerClay {
    /// Undrained strengths in kPa and thicknesses in m, from the top down.
    pub fn new(strengths: [f64; 3], thicknesses: [f64; 3]) -> Self {
        Self { strengths, thicknesses, diameter: None, unit_weight: None }
    }

    /// Sets the spudcan's diameter, m. The methods need it; the paper's features do not.
    #[must_use]
    pub fn with_diameter(self, diameter: f64) -> Self {
        Self { diameter: Some(diameter), ..self }
    }

    /// Sets the buoyant unit weight of all three layers, kN/m³; by default the profile fills it in.
    #[must_use]
    pub fn with_unit_weight(self, unit_weight: f64) -> Self {
        Self { unit_weight: Some(unit_weight), ..self }
    }
}

impl TryFrom<ThreeLayerClay> for SpudcanCase {
    type Error = Error;

    fn try_from(record: ThreeLayerClay) -> Result<Self> {
        let spudcan = record.diameter.map(Spudcan::new);
        spudcan.as_ref().map_or(Ok(()), Spudcan::check)?;
        let (mut layers, mut top) = (Vec::new(), 0.0);
        for (index, su) in record.strengths.into_iter().enumerate() {
            let bottom = top + thickness(["t1", "t2", "t3"][index], record.thicknesses[index])?;
            layers.push((Layer::new(top, bottom, Soil::Clay).with_su(su), record.unit_weight));
            top = bottom;
        }
        let profile = profile(layers, |index, field| match field {
            "su" => format!("su{}", index + 1),
            _ => field.into(),
        })?;
        Ok(Self::of_record(spudcan, profile))
    }
}

fn thickness(field: &str, value: f64) -> Result<f64> {
    require_positive(field, value).map_err(|_| {
        Error::invalid(field, format!("a thickness must be above zero, not {value} m"))
    })?;
    Ok(value)
}

/// Layers with their buoyant weights. A fault is renamed from a layer's field to the record's.
fn profile(
    layers: impl IntoIterator<Item = (Layer, Option<f64>)>,
    record_field: impl Fn(usize, &str) -> String,
) -> Result<Profile> {
    let weighted = |(index, (layer, weight)): (usize, (Layer, Option<f64>))| match weight {
        // A total unit weight in place of a buoyant one would raise the peak.
        Some(weight) if weight > HEAVIEST_BUOYANT => {
            let cause =
                format!("{weight:.1} kN/m3 looks like a total weight; give the buoyant one");
            Err(Error::invalid(record_field(index, "buoyant unit weight"), cause))
        }
        Some(weight) => Ok(layer.with_buoyant_unit_weight(weight)),
        None => Ok(layer),
    };
    let layers: Vec<Layer> = layers.into_iter().enumerate().map(weighted).collect::<Result<_>>()?;
    Profile::new(layers).map_err(|error| match error {
        Error::Item { index, cause } => match *cause {
            Error::Invalid { field, cause } => Error::invalid(record_field(index, &field), cause),
            cause => cause,
        },
        error => error,
    })
}
