//! A pile's cross-section and material.

use std::f64::consts::{FRAC_PI_4, PI, SQRT_2};

use serde::{Deserialize, Serialize};

use crate::error::require_within;
use crate::{Error, Result};

const INCH: f64 = 0.0254;

/// Name, metric name, and flange width, depth and area in inches, of the AISC bearing piles.
const HP_SECTIONS: [(&str, &str, f64, f64, f64); 11] = [
    ("HP8x36", "HP200x53", 8.155, 8.02, 10.6),
    ("HP10x42", "HP250x62", 10.075, 9.70, 12.4),
    ("HP10x57", "HP250x85", 10.225, 9.99, 16.8),
    ("HP12x53", "HP310x79", 12.045, 11.78, 15.5),
    ("HP12x63", "HP310x93", 12.125, 11.94, 18.4),
    ("HP12x74", "HP310x110", 12.215, 12.13, 21.8),
    ("HP12x84", "HP310x125", 12.295, 12.28, 24.6),
    ("HP14x73", "HP360x108", 14.585, 13.61, 21.4),
    ("HP14x89", "HP360x132", 14.695, 13.83, 26.1),
    ("HP14x102", "HP360x152", 14.785, 14.01, 30.0),
    ("HP14x117", "HP360x174", 14.885, 14.21, 34.4),
];

/// The kinds of driven pile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PileType {
    /// A pipe with a plate or shoe.
    ClosedPipe,
    /// A pipe that soil can enter.
    OpenPipe,
    /// A rolled H section.
    H,
    /// Precast concrete.
    Precast,
    /// Round timber.
    Timber,
}

impl PileType {
    pub(crate) const ALL: [Self; 5] =
        [Self::ClosedPipe, Self::OpenPipe, Self::H, Self::Precast, Self::Timber];

    /// The words that the Piles table uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClosedPipe => "closed pipe",
            Self::OpenPipe => "open pipe",
            Self::H => "h",
            Self::Precast => "precast",
            Self::Timber => "timber",
        }
    }
}

/// What a pile is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Material {
    /// Steel.
    Steel,
    /// Concrete.
    Concrete,
    /// Timber.
    Timber,
    /// A steel pipe filled with concrete. Its area and modulus are those of the steel.
    Composite,
}

impl Material {
    pub(crate) const ALL: [Self; 4] = [Self::Steel, Self::Concrete, Self::Timber, Self::Composite];

    /// The word that the Piles table uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Steel => "steel",
            Self::Concrete => "concrete",
            Self::Timber => "timber",
            Self::Composite => "composite",
        }
    }

    /// kPa.
    fn usual_modulus(self) -> f64 {
        match self {
            Self::Steel | Self::Composite => 200e6,
            Self::Concrete => 30e6,
            Self::Timber => 10e6,
        }
    }
}

/// The outline of a solid pile. Its width is measured across the flats.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// A circle.
    Round,
    /// A square.
    Square,
    /// A regular hexagon.
    Hexagonal,
    /// A regular octagon.
    Octagonal,
}

impl Shape {
    /// The word that the Piles table uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Round => "round",
            Self::Square => "square",
            Self::Hexagonal => "hexagonal",
            Self::Octagonal => "octagonal",
        }
    }

    fn perimeter_per_width(self) -> f64 {
        match self {
            Self::Round => PI,
            Self::Square => 4.0,
            Self::Hexagonal => 2.0 * 3f64.sqrt(),
            Self::Octagonal => 8.0 * (SQRT_2 - 1.0),
        }
    }
}

/// A cross-section that can exist, with its material. Lengths are in m and areas in m².
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "SavedPile")]
pub struct Pile {
    kind: PileType,
    material: Material,
    width: f64,
    perimeter: f64,
    gross_area: f64,
    material_area: Option<f64>,
    modulus: Option<f64>,
}

#[derive(Deserialize)]
struct SavedPile {
    kind: PileType,
    material: Material,
    width: f64,
    perimeter: f64,
    gross_area: f64,
    material_area: Option<f64>,
    modulus: Option<f64>,
}

impl TryFrom<SavedPile> for Pile {
    type Error = Error;

    fn try_from(saved: SavedPile) -> Result<Self> {
        let SavedPile { kind, width, perimeter, gross_area, .. } = saved;
        let outline = Self::outline(kind, Shape::Round, width)?;
        // From a circle to the box around the deepest H section.
        require_within("perimeter over width", perimeter / width, 2.99..=10.01, "")?;
        require_within(
            "gross area over width squared",
            gross_area / width.powi(2),
            0.49..=4.01,
            "",
        )?;
        let mut pile = Self { perimeter, gross_area, ..outline }.with_material(saved.material)?;
        match saved.material_area {
            Some(area) => pile = pile.with_material_area(area)?,
            None if kind == PileType::ClosedPipe => {}
            None => return Err(Error::invalid("area", "is needed for this type of pile")),
        }
        saved.modulus.map_or(Ok(pile), |modulus| pile.with_modulus(modulus))
    }
}

impl Pile {
    /// A steel pipe with a closed end.
    ///
    /// # Errors
    ///
    /// A diameter outside 0.05 to 12 m, or a wall that does not fit it.
    pub fn closed_pipe(diameter: f64, wall: f64) -> Result<Self> {
        Self::outline(PileType::ClosedPipe, Shape::Round, diameter)?.with_wall(wall)
    }

    /// A steel pipe with an open end.
    ///
    /// # Errors
    ///
    /// A diameter outside 0.05 to 12 m, or a wall that does not fit it.
    pub fn open_pipe(diameter: f64, wall: f64) -> Result<Self> {
        Self::outline(PileType::OpenPipe, Shape::Round, diameter)?.with_wall(wall)
    }

    /// A steel H section from its dimensions.
    ///
    /// # Errors
    ///
    /// Dimensions that no H section has.
    pub fn h(flange_width: f64, depth: f64, steel_area: f64) -> Result<Self> {
        let square = Self::outline(PileType::H, Shape::Square, flange_width)?;
        require_within("section depth", depth, flange_width / 2.0..=flange_width * 4.0, "m")?;
        let (perimeter, gross_area) = (2.0 * (flange_width + depth), flange_width * depth);
        Self { perimeter, gross_area, ..square }.with_material_area(steel_area)
    }

    /// A steel H section by its name, such as `HP12x74` or `HP310x110`.
    ///
    /// # Errors
    ///
    /// A name that is not in the AISC table of bearing piles.
    pub fn hp(name: &str) -> Result<Self> {
        let key = name.replace([' ', '-'], "").replace(['×', '*'], "x");
        let named =
            |us: &str, si: &str| key.eq_ignore_ascii_case(us) || key.eq_ignore_ascii_case(si);
        let Some((.., flange, depth, area)) = HP_SECTIONS.iter().find(|it| named(it.0, it.1))
        else {
            let known = HP_SECTIONS.map(|section| section.0).join(", ");
            let cause =
                format!("\"{name}\" is not one of {known}; give its width, section depth and area");
            return Err(Error::invalid("section", cause));
        };
        Self::h(flange * INCH, depth * INCH, area * INCH * INCH)
    }

    /// A solid precast concrete pile.
    ///
    /// # Errors
    ///
    /// A width outside 0.05 to 12 m.
    pub fn precast(shape: Shape, width: f64) -> Result<Self> {
        Self::outline(PileType::Precast, shape, width)
    }

    /// A round timber pile, without taper.
    ///
    /// # Errors
    ///
    /// A width outside 0.05 to 12 m.
    pub fn timber(diameter: f64) -> Result<Self> {
        Self::outline(PileType::Timber, Shape::Round, diameter)
    }

    /// A pile of the type's usual material. A pipe or H section has no material area yet.
    pub(crate) fn outline(kind: PileType, shape: Shape, width: f64) -> Result<Self> {
        require_within("width", width, 0.05..=12.0, "m")?;
        let perimeter = shape.perimeter_per_width() * width;
        let gross_area = perimeter * width / 4.0;
        let (material, material_area) = match kind {
            PileType::Precast => (Material::Concrete, Some(gross_area)),
            PileType::Timber => (Material::Timber, Some(gross_area)),
            PileType::ClosedPipe | PileType::OpenPipe | PileType::H => (Material::Steel, None),
        };
        Ok(Self { kind, material, width, perimeter, gross_area, material_area, modulus: None })
    }

    /// Hollows the section, leaving a wall of this thickness.
    pub(crate) fn with_wall(self, wall: f64) -> Result<Self> {
        if !(0.001..self.width / 2.0).contains(&wall) {
            let cause =
                format!("{wall} m is not between 1 mm and half the width, {} m", self.width);
            return Err(Error::invalid("wall", cause));
        }
        let bore = 1.0 - 2.0 * wall / self.width;
        Ok(Self { material_area: Some(self.gross_area * (1.0 - bore * bore)), ..self })
    }

    /// Sets the area of the material in the section, m².
    ///
    /// # Errors
    ///
    /// An area that this type of pile cannot have within its outline.
    pub fn with_material_area(self, area: f64) -> Result<Self> {
        let most = match self.kind {
            PileType::H => 0.6,
            PileType::OpenPipe => 0.95,
            // A tabulated area may be rounded up.
            PileType::ClosedPipe | PileType::Precast | PileType::Timber => 1.03,
        };
        if !(0.003..=most).contains(&(area / self.gross_area)) {
            let (kind, gross) = (self.kind.name(), self.gross_area);
            let cause =
                format!("{area} m2 is impossible for type {kind} in an outline of {gross:.4} m2");
            return Err(Error::invalid("area", cause));
        }
        Ok(Self { material_area: Some(area.min(self.gross_area)), ..self })
    }

    /// Sets the material, as for a concrete or concrete-filled pipe.
    ///
    /// # Errors
    ///
    /// A material that this type of pile cannot be made of.
    pub fn with_material(self, material: Material) -> Result<Self> {
        let pipe = matches!(self.kind, PileType::ClosedPipe | PileType::OpenPipe);
        if material != self.material && (!pipe || material == Material::Timber) {
            let cause = format!("type {} cannot be {}", self.kind.name(), material.name());
            return Err(Error::invalid("material", cause));
        }
        Ok(Self { material, ..self })
    }

    /// Sets Young's modulus, kPa. The default is 200, 30 or 10 GPa for steel, concrete or timber.
    ///
    /// # Errors
    ///
    /// A modulus outside 1 to 300 GPa.
    pub fn with_modulus(self, modulus: f64) -> Result<Self> {
        require_within("modulus", modulus / 1e6, 1.0..=300.0, "GPa")?;
        Ok(Self { modulus: Some(modulus), ..self })
    }

    /// The kind of pile.
    pub fn pile_type(&self) -> PileType {
        self.kind
    }

    /// The material.
    pub fn material(&self) -> Material {
        self.material
    }

    /// Diameter, side or flange width, m.
    pub fn width(&self) -> f64 {
        self.width
    }

    /// Outside perimeter, m; for an H section, that of the box around it.
    pub fn perimeter(&self) -> f64 {
        self.perimeter
    }

    /// Area within that perimeter, m².
    pub fn gross_area(&self) -> f64 {
        self.gross_area
    }

    /// Area of the material, m². Only a closed pipe read from a table without its wall has none.
    pub fn material_area(&self) -> Option<f64> {
        self.material_area
    }

    /// Young's modulus, kPa.
    pub fn modulus(&self) -> f64 {
        self.modulus.unwrap_or(self.material.usual_modulus())
    }

    /// Whether the modulus is the material's usual one, for want of a given value.
    pub fn modulus_is_assumed(&self) -> bool {
        self.modulus.is_none()
    }

    /// The inner diameter of an open pipe, m.
    pub fn inner_diameter(&self) -> Option<f64> {
        let area = self.material_area.filter(|_| self.kind == PileType::OpenPipe)?;
        Some(((self.gross_area - area) / FRAC_PI_4).sqrt())
    }

    /// Whether it displaces the soil of its whole outline, unlike an open pipe or an H section.
    pub(crate) fn displaces(&self) -> bool {
        !matches!(self.kind, PileType::OpenPipe | PileType::H)
    }

    /// What meets the soil if no plug forms: the perimeter beyond the outside one, and the toe
    /// area. `None` for a pile that soil cannot enter.
    pub(super) fn unplugged(&self) -> Option<(f64, f64)> {
        let area = self.material_area?;
        match self.kind {
            PileType::OpenPipe => Some((PI * self.inner_diameter()?, area)),
            PileType::H => {
                // The plates of a bearing pile are equally thick: area = t (2 b + d - 2 t).
                let plates = self.perimeter / 2.0 + self.width;
                let thickness = (plates - (plates * plates - 8.0 * area).sqrt()) / 4.0;
                Some((2.0 * (self.width - thickness), area))
            }
            PileType::ClosedPipe | PileType::Precast | PileType::Timber => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn hp12x74_has_the_perimeters_tabulated_by_edafos() {
        let pile = Pile::hp("hp 12 X 74").unwrap();
        assert_eq!(pile, Pile::hp("HP310x110").unwrap());
        assert_relative_eq!(pile.perimeter() / INCH, 48.69, max_relative = 1e-3);
        let steel = pile.perimeter() + pile.unplugged().unwrap().0;
        assert_relative_eq!(steel / INCH, 71.91, max_relative = 1e-3);
    }

    #[test]
    fn an_octagon_has_its_textbook_area() {
        let area = Pile::precast(Shape::Octagonal, 1.0).unwrap().gross_area();
        assert_relative_eq!(area, 0.8284, max_relative = 1e-4);
    }

    #[test]
    fn impossible_sections_are_refused() {
        assert!(Pile::open_pipe(0.4, 0.2).is_err());
        assert!(Pile::closed_pipe(400.0, 12.0).is_err());
        assert!(Pile::h(0.3, 0.3, 0.09).is_err());
        assert!(Pile::timber(f64::NAN).is_err());
        assert!(Pile::hp("HP12x75").is_err());
        assert!(Pile::timber(0.3).unwrap().with_material(Material::Steel).is_err());
    }
}
