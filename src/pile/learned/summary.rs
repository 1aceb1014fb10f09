//! Piles known by a few numbers, without a soil profile.

use std::f64::consts::PI;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use crate::error::require_within;
use crate::learn::monotonic::Trend;
use crate::learn::power_law::Factor;
use crate::model::{Case, Dataset};
use crate::multiview::{Auto, Start, Training};
use crate::note::{Note, NoteKind};
use crate::pile::{Material, PileCase, PileType};
use crate::soil::{Layer, SoilClass};
use crate::units::Unit;
use crate::{Error, Feature, Result, SavedView, View};

/// Meyerhof's rule for driven piles, in kPa a blow: `Q = 2 N A_shaft + 400 N A_toe`.
pub(super) const SHAFT_PER_BLOW: f64 = 2.0;
pub(super) const TOE_PER_BLOW: f64 = 400.0;
/// Perimeter squared over area, between a circle's 12.6 and a square's 16.
const SHAPE: f64 = 14.0;
/// Higher counts are refusals, which say nothing more about strength.
pub(super) const MOST_BLOWS: f64 = 100.0;
/// The kind of [`SummaryPhysics`] in a model file.
pub(super) const KIND: &str = "pile-summary";

const TOE_NOT_IN_SOIL: NoteKind = NoteKind::info(
    "summary-toe",
    "the toe is in the {soil} at {top} to {bottom}, not sand or clay",
);
const NO_BLOW_COUNT: NoteKind =
    NoteKind::info("summary-no-n", "the {soil} at {top} to {bottom} has no N");
const NO_FRICTION: NoteKind =
    NoteKind::info("summary-no-friction", "no sand or clay gives the shaft friction");
const NO_AREA: NoteKind = NoteKind::info("summary-no-area", "it needs the pile's wall or area");
const BEYOND_SUMMARY: NoteKind = NoteKind::info("summary-invalid", "{cause}");

/// A pile as load-test databases summarise it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unvalidated")]
pub struct PileSummary {
    pub(super) material: Material,
    pub(super) perimeter: f64,
    pub(super) area: f64,
    pub(super) length: f64,
    pub(super) mean_n: f64,
    pub(super) open_ended: bool,
    clay_share: f64,
}

#[derive(Deserialize)]
struct Unvalidated {
    material: Material,
    perimeter: f64,
    area: f64,
    length: f64,
    mean_n: f64,
    open_ended: bool,
    clay_share: f64,
}

impl TryFrom<Unvalidated> for PileSummary {
    type Error = Error;

    fn try_from(read: Unvalidated) -> Result<Self> {
        let pile = Self::new(read.material, read.perimeter, read.area, read.length, read.mean_n)?;
        pile.open_ended(read.open_ended).clay_share(read.clay_share)
    }
}

impl PileSummary {
    /// A closed-ended pile in mixed soil. `perimeter` and the embedded `length` are in m. `area`
    /// is the material's, in m², and the steel's alone for a filled pipe. `mean_n` is the mean SPT
    /// count along the shaft.
    ///
    /// # Errors
    /// If a value is beyond any pile's, or the perimeter could not enclose the area.
    pub fn new(
        material: Material,
        perimeter: f64,
        area: f64,
        length: f64,
        mean_n: f64,
    ) -> Result<Self> {
        require_within("perimeter", perimeter, 0.1..=50.0, "m")?;
        require_within("length", length, 0.1..=300.0, "m")?;
        require_within("mean n", mean_n, 0.0..=500.0, "")?;
        // No outline holds more than a circle does; the slack is for records that round their shape.
        require_within("area", area, 1e-4..=1.5 * perimeter * perimeter / (4.0 * PI), "m2")?;
        Ok(Self { material, perimeter, area, length, mean_n, open_ended: false, clay_share: 0.5 })
    }

    /// Whether soil can enter the toe.
    pub fn open_ended(self, open_ended: bool) -> Self {
        Self { open_ended, ..self }
    }

    /// The share of the shaft in clay: 0 for sand, 0.5 for mixed soil, 1 for clay.
    ///
    /// # Errors
    /// If it is not from 0 to 1.
    pub fn clay_share(self, clay_share: f64) -> Result<Self> {
        require_within("clay share", clay_share, 0.0..=1.0, "")?;
        Ok(Self { clay_share, ..self })
    }

    /// The summary of a case. Only sand and clay that give friction count toward its length, and
    /// their N60 counts as 100 at most.
    ///
    /// # Errors
    /// [`Error::Declined`] if the toe is in other ground, or a blow count or the area is lacking.
    pub fn of(case: &PileCase) -> Result<Self> {
        Ok(Self::of_or_why_not(case)?)
    }

    pub(super) fn of_or_why_not(case: &PileCase) -> Result<Self, Note> {
        if !is_soil(case.toe_layer()) {
            return Err(case.toe_layer().name_in(TOE_NOT_IN_SOIL.note()));
        }
        let (mut length, mut blows, mut clay) = (0.0, 0.0, 0.0);
        for (layer, thickness) in
            case.shaft_layers().filter(|(layer, _)| is_soil(layer) && layer.gives_friction())
        {
            let count = layer.n60().ok_or_else(|| layer.name_in(NO_BLOW_COUNT.note()))?;
            length += thickness;
            blows += thickness * count.min(MOST_BLOWS);
            clay += thickness * f64::from(layer.class() == SoilClass::Clay);
        }
        if length < 0.1 {
            return Err(NO_FRICTION.note());
        }
        let pile = case.pile();
        let area = pile.material_area().ok_or_else(|| NO_AREA.note())?;
        let is_open = matches!(pile.pile_type(), PileType::OpenPipe | PileType::H);
        Self::new(pile.material(), pile.perimeter(), area, length, blows / length)
            .and_then(|summary| summary.open_ended(is_open).clay_share((clay / length).min(1.0)))
            .map_err(|fault| BEYOND_SUMMARY.note().with("cause", fault.to_string()))
    }

    /// Capacity by Meyerhof's SPT rule, kN, with the mean count at the toe too.
    pub fn meyerhof(&self) -> f64 {
        let (shaft, toe) = (self.perimeter * self.length, self.perimeter.powi(2) / SHAPE);
        self.mean_n * (SHAFT_PER_BLOW * shaft + TOE_PER_BLOW * toe)
    }
}

fn is_soil(layer: &Layer) -> bool {
    matches!(layer.class(), SoilClass::Sand | SoilClass::Clay)
}

/// The view of a [`PileSummary`], and the model that goes with it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct SummaryPhysics;

const NAMES: [&str; 12] = [
    "perimeter",
    "length",
    "mean n",
    "area",
    "open ended",
    "soil sand",
    "soil mixed",
    "soil clay",
    "material steel",
    "material concrete",
    "material timber",
    "material composite",
];
const PERIMETER: usize = 0;
const LENGTH: usize = 1;
const MEAN_N: usize = 2;
const AREA: usize = 3;
const OPEN: usize = 4;

impl SummaryPhysics {
    /// [`Auto`] for this view's columns and capacities in kN. It starts from a sum of shaft and toe
    /// power laws, whose priors are centred on Meyerhof's rule, and from one power law with wide
    /// priors. Its capacity never falls as length, perimeter, area or blow count rises.
    pub fn auto(&self) -> Auto {
        let (perimeter, length, count) = (1.5, 15.0, 20.0);
        let shaft = vec![
            Factor::constant(SHAFT_PER_BLOW * count * perimeter * length, 1.0),
            Factor::power(PERIMETER, perimeter, 1.0, 0.2),
            // Friction rises with depth through stress, and falls through wear in driving.
            Factor::power(LENGTH, length, 1.0, 0.3),
            Factor::power(MEAN_N, count, 1.0, 0.25),
        ];
        let toe = vec![
            Factor::constant(TOE_PER_BLOW * count * perimeter * perimeter / SHAPE, 1.0),
            // Toe pressure falls with width (Meyerhof 1983), so the exponent is below the area's 2.
            Factor::power(PERIMETER, perimeter, 1.5, 0.5),
            Factor::power(MEAN_N, count, 1.0, 0.25),
            // An open end bears on anything from its annulus to a full plug.
            Factor::share(OPEN, 0.5, 0.5),
        ];
        // Each exponent lies between the shaft's and the toe's, and may be far from either.
        let whole = vec![
            Factor::constant(1500.0, 1.0),
            Factor::power(PERIMETER, perimeter, 1.25, 0.5),
            Factor::power(LENGTH, length, 0.5, 0.5),
            Factor::power(MEAN_N, count, 0.5, 0.5),
        ];
        let trend = |column| if column <= AREA { Trend::Rising } else { Trend::Free };
        Auto::monotonic(
            vec![
                Start::new("shaft and toe", vec![shaft, toe]),
                Start::new("power law", vec![whole]),
            ],
            (0..NAMES.len()).map(trend).collect(),
        )
    }
}

/// Load tests on pile summaries, with capacities in kN, screened and ready to fit.
///
/// # Errors
/// If fewer than two piles failed.
pub fn summary_training(tests: Dataset<PileSummary>) -> Result<Training<PileSummary>> {
    let training = Training::of_capacities(tests, SummaryPhysics, &capacity())?;
    let training = training.with_physics(SummaryPhysics, SummaryPhysics.auto())?;
    Ok(training.with_classical("meyerhof", |pile| Some(pile.meyerhof())))
}

pub(super) fn capacity() -> Feature {
    Feature::new("capacity").in_unit(Unit::KN)
}

impl Case for PileSummary {
    fn view(saved: &SavedView) -> Result<Box<dyn View<Self>>> {
        saved.read::<()>(KIND)?;
        Ok(Box::new(SummaryPhysics))
    }
}

/// [`SummaryPhysics`] for piles with a profile, by way of their summaries.
#[derive(Debug)]
pub(super) struct Summarised;

impl View<PileCase> for Summarised {
    fn feature_names(&self) -> Vec<String> {
        SummaryPhysics.feature_names()
    }

    fn encode(&self, cases: &[PileCase]) -> Result<Array2<f64>> {
        let summary = |(index, case)| PileSummary::of(case).map_err(|error| error.at_item(index));
        SummaryPhysics.encode(&cases.iter().enumerate().map(summary).collect::<Result<Vec<_>>>()?)
    }

    fn features(&self) -> Vec<Feature> {
        SummaryPhysics.features()
    }

    fn saved(&self) -> Option<SavedView> {
        SummaryPhysics.saved()
    }
}

impl View<PileSummary> for SummaryPhysics {
    fn feature_names(&self) -> Vec<String> {
        NAMES.map(String::from).to_vec()
    }

    fn features(&self) -> Vec<Feature> {
        let unit = |column| match column {
            PERIMETER | LENGTH => Some(Unit::M),
            AREA => Some(Unit::M2),
            _ => None,
        };
        (0..NAMES.len()).map(|column| Feature::new(NAMES[column]).in_unit(unit(column))).collect()
    }

    fn saved(&self) -> Option<SavedView> {
        SavedView::new(KIND, &())
    }

    fn encode(&self, cases: &[PileSummary]) -> Result<Array2<f64>> {
        let row = |pile: &PileSummary| {
            let [steel, concrete, timber, composite] =
                Material::ALL.map(|one| f64::from(one == pile.material));
            let PileSummary { perimeter, length, mean_n, area, clay_share, .. } = *pile;
            let open = f64::from(pile.open_ended);
            // Mixed ground need not behave as the midpoint of sand and clay.
            let [sand, mixed, clay] =
                [0.0, 0.5, 1.0].map(|share: f64| (1.0 - 2.0 * (clay_share - share).abs()).max(0.0));
            [
                perimeter, length, mean_n, area, open, sand, mixed, clay, steel, concrete, timber,
                composite,
            ]
        };
        Ok(cases.iter().map(row).collect::<Vec<_>>().into())
    }
}
