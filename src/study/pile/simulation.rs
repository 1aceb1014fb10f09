//! Simulated load tests of the paper's shape, for want of its database.

use rand::Rng;
use rand::seq::SliceRandom;

use super::database::Database;
use super::ground::{TrueGround, scatter};
use crate::Result;
use crate::error::require_at_most;
use crate::io::soil::Profiles;
use crate::io::table::Table;
use crate::pile::{Pile, PileType, Shape};
use crate::random::{Generator, generator};
use crate::report::table::{Cell, Format, Heading, Results};
use crate::soil::Soil;
use crate::study::SIMULATED;
use crate::units::Unit;

const MOST_PILES: usize = 20_000;

/// The paper's counts of pipe, H, precast and timber piles, with a longest length for each, m.
const KINDS: [(PileType, usize, f64); 4] = [
    (PileType::ClosedPipe, 145, 100.0),
    (PileType::H, 165, 60.0),
    (PileType::Precast, 193, 50.0),
    (PileType::Timber, 43, 22.0),
];

/// Standard deviations of the logarithm of capacity, between sites and within one.
const SITE_SCATTER: f64 = 0.3;
const PILE_SCATTER: f64 = 0.18;

/// A Piles table and a Layers table of made-up load tests. They show that the tools work, and are
/// no evidence of accuracy.
///
/// One to six piles share a site, with its profile and its bias. The Layers table holds what an
/// investigation would record of the true ground: values with errors, and many missing.
#[derive(Debug, Clone, PartialEq)]
pub struct Simulation {
    piles: Results,
    layers: Results,
}

impl Simulation {
    /// The number of piles in the paper.
    pub const PAPER_PILES: usize = 546;

    /// Up to 20,000 `piles`, of the four kinds in the paper's proportions.
    ///
    /// # Errors
    /// If there are more.
    pub fn new(piles: usize, seed: u64) -> Result<Self> {
        require_at_most("simulated piles", piles, MOST_PILES)?;
        let random = &mut generator(seed, 0);
        let (mut sites, mut counted, mut placed) = (Vec::new(), 0, 0);
        for (kind, count, longest) in KINDS {
            counted += count;
            let until = piles * counted / Self::PAPER_PILES;
            while placed < until {
                let size = (random.gen_range(1..=6u32) as usize).min(until - placed);
                sites.push((kind, longest, size));
                placed += size;
            }
        }
        sites.shuffle(random);
        let mut simulation = Self::empty();
        for (number, (kind, longest, size)) in (1..).zip(sites) {
            simulation.add_site(
                &format!("{SIMULATED}-{number:03}"),
                kind,
                longest,
                size,
                random,
            )?;
        }
        Ok(simulation)
    }

    /// The Piles table, with `site` and `capacity`.
    pub fn piles(&self) -> &Results {
        &self.piles
    }

    /// The Layers table.
    pub fn layers(&self) -> &Results {
        &self.layers
    }

    /// The two tables, read as a user's would be.
    ///
    /// # Errors
    /// If there are fewer than the 60 piles that the study needs.
    pub fn database(&self) -> Result<Database> {
        let [piles, layers] = [&self.piles, &self.layers].map(|table| table.render(Format::Csv));
        let profiles = Profiles::from_bytes("simulated layers", layers.as_bytes())?;
        Database::read(&Table::from_bytes("simulated piles", piles.as_bytes())?, &profiles)
    }

    fn empty() -> Self {
        let piles = ["id", "site", "profile", "type", "section", "shape"].map(Heading::new);
        let piles = piles.into_iter().chain([
            Heading::quantity("width", Unit::MM),
            Heading::quantity("wall", Unit::MM),
            Heading::quantity("toe depth", Unit::M),
            Heading::quantity("water table", Unit::M),
            Heading::quantity("capacity", Unit::KN),
        ]);
        let layers = [
            Heading::new("profile"),
            Heading::quantity("top", Unit::M),
            Heading::quantity("bottom", Unit::M),
            Heading::new("soil"),
            Heading::quantity("unit weight", Unit::KN_M3),
            Heading::new("n"),
            Heading::quantity("su", Unit::KPA),
            Heading::quantity("phi", Unit::DEG),
        ];
        Self { piles: Results::new(piles), layers: Results::new(layers) }
    }

    fn add_site(
        &mut self,
        site: &str,
        kind: PileType,
        longest: f64,
        size: usize,
        random: &mut Generator,
    ) -> Result<()> {
        let usual_length = 0.32 * longest.min(55.0) * scatter(0.5, random) + 2.0;
        let length = |_| tenths((usual_length * scatter(0.2, random)).clamp(2.5, longest));
        let mut toe_depths: Vec<f64> = (0..size).map(length).collect();
        let deepest = toe_depths.iter().copied().fold(0.0, f64::max);
        // Where there is rock, it stops the longest pile.
        let over_rock = kind == PileType::H && random.gen_bool(0.3);
        let soil_depth = if over_rock { deepest } else { (deepest + 6.0).ceil() };
        let ground = TrueGround::draw(soil_depth, over_rock, random);
        self.add_log(site, &ground, random);

        toe_depths.sort_by(f64::total_cmp);
        let (bias, usual_size) = (scatter(SITE_SCATTER, random), random.r#gen::<f64>());
        for (number, toe_depth) in (1..).zip(toe_depths) {
            // From 0 to 1 over the kind's widths; small piles are commoner, and long ones wider.
            let size = (usual_size.powi(2) * 0.7 + toe_depth / 120.0) * scatter(0.2, random);
            let (pile, section) = section(kind, size.min(0.999))?;
            let capacity = ground.capacity(&pile, toe_depth) * bias * scatter(PILE_SCATTER, random);
            let names = [&format!("{site}-{number}"), site, site, pile.pile_type().name()];
            let numbers = [toe_depth, ground.water_table, capacity.ceil()];
            self.piles.push(
                names.map(Cell::from).into_iter().chain(section).chain(numbers.map(Cell::from)),
            );
        }
        Ok(())
    }

    fn add_log(&mut self, site: &str, ground: &TrueGround, random: &mut Generator) {
        for layer in &ground.strata {
            let mut recorded = |value: f64, chance: f64, error: f64| {
                random.gen_bool(chance).then(|| value * scatter(error, random))
            };
            let su = recorded(layer.strength, 0.55, 0.2).filter(|_| layer.soil == Soil::Clay);
            let phi = recorded(layer.strength, 0.3, 0.04).filter(|_| layer.soil == Soil::Sand);
            let unit_weight = recorded(layer.unit_weight, 0.65, 0.03);
            let n = recorded(layer.n, if su.or(phi).is_some() { 0.7 } else { 1.0 }, 0.25);
            self.layers.push([
                site.into(),
                layer.top.into(),
                tenths(layer.bottom).into(),
                layer.soil.name().into(),
                unit_weight.map(tenths).into(),
                n.map(|n| n.ceil().min(100.0)).into(),
                su.map(f64::round).into(),
                phi.map(f64::round).into(),
            ]);
        }
    }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// A pile, with its cells under section, shape, width and wall.
fn section(kind: PileType, size: f64) -> Result<(Pile, [Cell; 4])> {
    fn pick<T: Copy>(options: &[T], size: f64) -> T {
        options[(size * options.len() as f64) as usize]
    }
    let cells = |shape: Option<&str>, width: f64, wall: Option<f64>| {
        [Cell::Empty, shape.into(), width.into(), wall.into()]
    };
    Ok(match kind {
        PileType::H => {
            let name = pick(&["HP10x42", "HP12x53", "HP12x74", "HP14x73", "HP14x117"], size);
            (Pile::hp(name)?, [name.into(), Cell::Empty, Cell::Empty, Cell::Empty])
        }
        PileType::Precast => {
            let width = pick(&[0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.75], size);
            (Pile::precast(Shape::Square, width)?, cells(Some(Shape::Square.name()), width, None))
        }
        PileType::Timber => {
            let width = pick(&[0.25, 0.3, 0.35, 0.4], size);
            (Pile::timber(width)?, cells(None, width, None))
        }
        _ => {
            let width = pick(&[0.273, 0.324, 0.356, 0.406, 0.457, 0.61, 0.762, 1.0], size);
            let wall = if width > 0.5 { 0.016 } else { 0.01 };
            let pipe = if width > 0.5 { Pile::open_pipe } else { Pile::closed_pipe };
            (pipe(width, wall)?, cells(None, width, Some(wall)))
        }
    })
}
