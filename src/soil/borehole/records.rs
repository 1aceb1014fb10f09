//! What a site investigation records of one hole. Depths are below its ground, m.

use serde::{Deserialize, Serialize};

use crate::soil::Soil;

/// One hole's records, in any order, and with the gaps and overlaps that real ones have.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Borehole {
    /// The geology.
    pub strata: Vec<Stratum>,
    /// Standard penetration tests.
    pub spts: Vec<Spt>,
    /// Undrained strengths of undisturbed soil, kPa.
    pub strengths: Vec<Sample>,
    /// Total unit weights, kN/m³.
    pub unit_weights: Vec<Sample>,
    /// Above the site's datum, m.
    pub ground_level: Option<f64>,
    /// The angle of each length of the hole from the horizontal, degrees.
    pub inclinations: Vec<f64>,
}

/// A stratum as it was logged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stratum {
    /// Depth of its top, m.
    pub top: f64,
    /// Depth of its base, m.
    pub bottom: f64,
    /// The logger's words.
    pub description: String,
    /// What its legend codes show.
    pub legend: Vec<Soil>,
    /// The geological unit, if the log names one.
    pub unit: String,
}

impl Stratum {
    /// A stratum without a legend or a unit.
    pub fn new(top: f64, bottom: f64, description: &str) -> Self {
        Self {
            top,
            bottom,
            description: description.into(),
            legend: Vec::new(),
            unit: String::new(),
        }
    }
}

/// A standard penetration test. Any one of its results is enough.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spt {
    /// Depth at which the sampler started, m.
    pub top: f64,
    /// N as it was written.
    pub n: String,
    /// The driller's report, such as `N=50 (6,13/50 for 210mm)`.
    pub report: String,
    /// N at 60% energy.
    pub n60: Option<f64>,
    /// Blows of the seating drive.
    pub seating_blows: Option<f64>,
    /// Blows of the test drive.
    pub test_blows: Option<f64>,
    /// Of both drives together, m.
    pub penetration: Option<f64>,
    /// How far the sampler sank under its own weight, m.
    pub self_weight_penetration: Option<f64>,
    /// Of the hammer, a fraction.
    pub energy_ratio: Option<f64>,
}

impl Spt {
    /// A test with the driller's report alone.
    pub fn new(top: f64, report: &str) -> Self {
        Self { top, report: report.into(), ..Self::default() }
    }
}

/// A value that was measured at one depth.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// m.
    pub depth: f64,
    /// In the unit that [`Borehole`] gives for it.
    pub value: f64,
}
