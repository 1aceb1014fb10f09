//! The columns of the Piles table that describe the pile itself.

use crate::io::table::{Quantity, Table, Text};
use crate::note::NoteKind;
use crate::pile::{Material, Pile, PileType, Shape};
use crate::units::Dimension;
use crate::{Error, Result};

pub(super) const COLUMNS: [&str; 9] =
    ["type", "width", "section", "shape", "material", "wall", "section depth", "area", "modulus"];

const NO_SECTION_DEPTH: NoteKind =
    NoteKind::caution("no-section-depth", "no section depth is given; it is taken as the width");
const NO_SHAPE: NoteKind = NoteKind::caution(
    "no-shape",
    "no shape is given; it is taken as round, which gives the least capacity for its width",
);

/// Two statements of one dimension may differ by this share, as rounding makes them.
const AGREEMENT: f64 = 0.05;

const TYPES: [(PileType, &[&str]); 5] = [
    (
        PileType::ClosedPipe,
        &["closedpipe", "pipeclosed", "closedendpipe", "closedendedpipe", "closedsteelpipe", "cep"],
    ),
    (
        PileType::OpenPipe,
        &["openpipe", "pipeopen", "openendpipe", "openendedpipe", "opensteelpipe", "oep"],
    ),
    (PileType::H, &["h", "hp", "hsection", "steelh"]),
    (PileType::Precast, &["precast", "precastconcrete", "prestressedconcrete", "prestressed"]),
    (PileType::Timber, &["timber", "wood"]),
];

const SHAPES: [(Shape, &[&str]); 4] = [
    (Shape::Round, &["round", "circle", "circular"]),
    (Shape::Square, &["square"]),
    (Shape::Hexagonal, &["hexagonal", "hexagon"]),
    (Shape::Octagonal, &["octagonal", "octagon"]),
];

const MATERIALS: [(Material, &[&str]); 4] = [
    (Material::Steel, &["steel"]),
    (Material::Concrete, &["concrete"]),
    (Material::Timber, &["timber", "wood"]),
    (Material::Composite, &["composite"]),
];

pub(super) struct SectionColumns<'a> {
    kind: Text<'a>,
    name: Text<'a>,
    shape: Text<'a>,
    material: Text<'a>,
    width: Quantity<'a>,
    wall: Quantity<'a>,
    depth: Quantity<'a>,
    area: Quantity<'a>,
    modulus: Quantity<'a>,
}

impl<'a> SectionColumns<'a> {
    pub fn of(table: &'a Table) -> Result<Self> {
        Ok(Self {
            kind: table.text("type")?,
            name: table.text("section")?,
            shape: table.text("shape")?,
            material: table.text("material")?,
            width: table.quantity("width", Dimension::Length)?,
            wall: table.quantity("wall", Dimension::Length)?,
            depth: table.quantity("section depth", Dimension::Length)?,
            area: table.quantity("area", Dimension::Area)?,
            modulus: table.quantity("modulus", Dimension::Pressure)?,
        })
    }

    /// The pile, and what had to be assumed about it.
    pub fn pile(&self, row: usize) -> Result<(Pile, Option<NoteKind>)> {
        let kind = match (word(self.kind, row), word(self.name, row)) {
            (None, Some(_)) => PileType::H,
            _ => choose("type", self.kind.require(row)?, &TYPES, PileType::name)?,
        };
        let (mut pile, assumed) = match (kind, word(self.name, row)) {
            (PileType::H, Some(name)) => (self.named(row, name)?, None),
            (PileType::H, None) => self.h(row)?,
            (_, Some(_)) => {
                return Err(Error::invalid("section", "only type h has named sections"));
            }
            (_, None) => self.hollow_or_solid(row, kind)?,
        };
        if let Some(material) = word(self.material, row) {
            pile = pile.with_material(choose("material", material, &MATERIALS, Material::name)?)?;
        }
        if let Some(modulus) = self.modulus.get(row)? {
            pile = pile.with_modulus(modulus)?;
        }
        Ok((pile, assumed))
    }

    fn named(&self, row: usize, name: &str) -> Result<Pile> {
        let pile = Pile::hp(name)?;
        if self.width.get(row)?.is_some_and(|width| (width / pile.width() - 1.0).abs() > AGREEMENT)
        {
            let cause =
                format!("disagrees with {name}, which is {:.0} mm wide", pile.width() * 1e3);
            return Err(Error::invalid("width", cause));
        }
        // A smaller area allows for corrosion.
        self.area.get(row)?.map_or(Ok(pile), |area| pile.with_material_area(area))
    }

    fn h(&self, row: usize) -> Result<(Pile, Option<NoteKind>)> {
        let (width, depth) = (self.width.require(row)?, self.depth.get(row)?);
        let area = self.area.get(row)?.ok_or_else(|| {
            Error::invalid("area", "type h needs a section such as HP12x74, or its steel area")
        })?;
        let assumed = depth.is_none().then_some(NO_SECTION_DEPTH);
        Ok((Pile::h(width, depth.unwrap_or(width), area)?, assumed))
    }

    fn hollow_or_solid(&self, row: usize, kind: PileType) -> Result<(Pile, Option<NoteKind>)> {
        let shape = word(self.shape, row).map(|it| choose("shape", it, &SHAPES, Shape::name));
        // An area that is more than a circle's shows the shape.
        let (width, area) = (self.width.require(row)?, self.area.get(row)?);
        let has_area = |&shape: &Shape| {
            let gross = Pile::precast(shape, width).ok().map(|pile| pile.gross_area());
            gross.zip(area).is_some_and(|(gross, area)| area <= 1.03 * gross)
        };
        let by_area = [Shape::Round, Shape::Octagonal, Shape::Hexagonal, Shape::Square];
        let by_area = by_area.into_iter().find(has_area).filter(|&shape| shape != Shape::Round);
        let (shape, assumed) = match (kind, shape.transpose()?) {
            (PileType::Precast, None) => {
                by_area.map_or((Shape::Round, Some(NO_SHAPE)), |shape| (shape, None))
            }
            (_, None | Some(Shape::Round)) => (Shape::Round, None),
            (PileType::Precast | PileType::Timber, Some(shape)) => (shape, None),
            (_, Some(_)) => return Err(Error::invalid("shape", "a pipe is round")),
        };
        let mut pile = Pile::outline(kind, shape, width)?;
        let is_pipe = matches!(kind, PileType::ClosedPipe | PileType::OpenPipe);
        // A solid pile's wall may be written as 0.
        if let Some(wall) = self.wall.get(row)?.filter(|&wall| is_pipe || wall != 0.0) {
            pile = pile.with_wall(wall)?;
        } else if let Some(area) = self.area.get(row)? {
            return Ok((pile.with_material_area(area)?, assumed));
        }
        let areas = self.area.get(row)?.zip(pile.material_area());
        if let Some((_, own)) = areas.filter(|(given, own)| (given / own - 1.0).abs() > AGREEMENT) {
            let cause = format!("is the area of the material, which the wall makes {own:.5} m2");
            return Err(Error::invalid("area", cause));
        }
        if kind == PileType::OpenPipe && pile.material_area().is_none() {
            return Err(Error::invalid("wall", "an open pipe needs its wall or its area"));
        }
        Ok((pile, assumed))
    }
}

/// People fill a cell that does not apply with a dash.
fn word<'a>(column: Text<'a>, row: usize) -> Option<&'a str> {
    column.get(row).filter(|text| !matches!(*text, "-" | "–") && !text.eq_ignore_ascii_case("n/a"))
}

/// The choice that `text` spells, whatever its letter case and punctuation.
fn choose<T: Copy>(
    column: &str,
    text: &str,
    choices: &[(T, &[&str])],
    name: fn(T) -> &'static str,
) -> Result<T> {
    let letters = text.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "");
    let key = letters.strip_suffix("pile").unwrap_or(&letters);
    let found = choices.iter().find(|(_, spellings)| spellings.contains(&key));
    found.map(|choice| choice.0).ok_or_else(|| {
        let names: Vec<&str> = choices.iter().map(|choice| name(choice.0)).collect();
        Error::invalid(column, format!("\"{text:.60}\" is not one of: {}", names.join(", ")))
    })
}
