//! The failure mechanism that a limit analysis found, as a section from the spudcan's axis.

use super::plot::{self, Axis, Plot};
use crate::note::Detail;
use crate::spudcan::limit_analysis::{Collapse, FlowTriangle};
use crate::units::{Unit, UnitSystem};

type Point = (f64, f64);

/// The figure, and the part of it inside the axes, in pixels.
const SIZE: (u32, u32) = (plot::HALF, 400);
const INSIDE: (f64, f64) = (400.0, 348.0);

/// The section holds all the clay that moves at more than this share of the spudcan's speed.
const LEAST_SPEED: f64 = 0.03;

/// Shading runs from this share of the net pressure over the diameter to this multiple of it.
const SHADED_DISSIPATION: (f64, f64) = (0.01, 4.0);

const ARROWS_ACROSS: usize = 20;
/// A barb's length and half-width, as shares of its arrow.
const BARB: (f64, f64) = (0.35, 0.18);

const SHEARED: usize = 1;
const SPUDCAN: usize = 0;
const BOUNDARY: usize = 8;

/// Where the clay shears and how it moves, to a true scale.
pub(crate) fn figure(collapse: &Collapse, system: UnitSystem) -> Plot {
    let (length, radius, depth) =
        (Unit::M.in_system(system), collapse.diameter / 2.0, collapse.depth);
    let view = CrossSection::around(collapse);
    let title = format!(
        "Failure mechanism at {}, under a net pressure of {}",
        Detail::Length(depth).worded(system),
        Detail::Pressure(collapse.net_pressure).worded(system)
    );
    let x = Axis::quantity("Radius", length).range(0.0, view.width);
    let y = Axis::depth(length).range(view.top, view.bottom);

    let typical = collapse.net_pressure / collapse.diameter;
    let (faintest, darkest) = SHADED_DISSIPATION;
    let shaded = collapse.triangles.iter().map(|triangle| {
        let darkness = (triangle.dissipation / (typical * faintest)).log(darkest / faintest);
        (corners(collapse, triangle).to_vec(), darkness.min(1.0))
    });
    let joints = collapse.joints.iter().filter(|&&joint| joint != depth).flat_map(|&joint| {
        [(if joint < depth { radius } else { 0.0 }, joint), (view.width, joint), (f64::NAN, joint)]
    });
    Plot::new(title, x, y)
        .size(SIZE.0, SIZE.1)
        .shading("Shearing", SHEARED, shaded.filter(|&(_, darkness)| darkness > 0.0))
        .dashed("Jump in su", BOUNDARY, joints)
        .line("Flow", plot::INK, view.arrows(collapse))
        .line("Spudcan and hole", SPUDCAN, [(0.0, depth), (radius, depth), (radius, 0.0)])
}

fn corners(collapse: &Collapse, triangle: &FlowTriangle) -> [Point; 3] {
    triangle.corners.map(|vertex| collapse.vertices[vertex].into())
}

fn speed(triangle: &FlowTriangle) -> f64 {
    triangle.velocity[0].hypot(triangle.velocity[1])
}

/// The part of the ground that is shown, m.
struct CrossSection {
    width: f64,
    top: f64,
    bottom: f64,
}

impl CrossSection {
    fn around(collapse: &Collapse) -> Self {
        let (mut width, mut top, mut bottom) = (collapse.diameter, collapse.depth, collapse.depth);
        for triangle in collapse.triangles.iter().filter(|it| speed(it) > LEAST_SPEED) {
            for (radius, depth) in corners(collapse, triangle) {
                (width, top, bottom) = (width.max(radius), top.min(depth), bottom.max(depth));
            }
        }
        let aspect = INSIDE.1 / INSIDE.0;
        let width = 1.05 * width.max((bottom - top) / aspect);
        let top = (top.midpoint(bottom) - width * aspect / 2.0).max(0.0);
        Self { width, top, bottom: top + width * aspect }
    }

    /// One arrow for each point of a grid, as a single broken line. The length goes with the root
    /// of the speed, so that slow flow far from the spudcan still shows.
    fn arrows(&self, collapse: &Collapse) -> Vec<Point> {
        let spacing = self.width / ARROWS_ACROSS as f64;
        let rows = ((self.bottom - self.top) / spacing) as usize;
        let middle = |cell: usize| (cell as f64 + 0.5) * spacing;
        let mut line = Vec::new();
        for cell in 0..rows * ARROWS_ACROSS {
            let (r, z) = (middle(cell % ARROWS_ACROSS), self.top + middle(cell / ARROWS_ACROSS));
            let around = collapse.triangles.iter().find(|it| holds(corners(collapse, it), (r, z)));
            let Some(triangle) = around.filter(|it| speed(it) > LEAST_SPEED / 2.0) else {
                continue;
            };
            let scale = 0.85 * spacing * speed(triangle).sqrt().min(1.1) / speed(triangle);
            let [u, w] = triangle.velocity.map(|velocity| scale * velocity);
            let tip = (r + u / 2.0, z + w / 2.0);
            let barb = |side: f64| (tip.0 - BARB.0 * u - side * w, tip.1 - BARB.0 * w + side * u);
            let tail = (r - u / 2.0, z - w / 2.0);
            line.extend([tail, tip, barb(BARB.1), barb(-BARB.1), tip, (f64::NAN, z)]);
        }
        line
    }
}

fn holds(corners: [Point; 3], (r, z): Point) -> bool {
    let sides = [0, 1, 2].map(|corner| {
        let (from, to) = (corners[corner], corners[(corner + 1) % 3]);
        (from.0 - r) * (to.1 - z) - (to.0 - r) * (from.1 - z)
    });
    sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spudcan::limit_analysis::LimitAnalysis;
    use crate::spudcan::{ClayBed, StrengthProfile};

    #[test]
    fn a_punched_crust_is_drawn_whole_and_in_the_users_units() {
        let beds = [(5.0, 60.0), (40.0, 10.0)];
        let beds = beds.map(|(thickness, su)| ClayBed { thickness, su, gradient: 0.0 });
        let su = StrengthProfile::new(beds).unwrap();
        let collapse = LimitAnalysis::new().triangles(500).collapse(&su, 10.0, 3.048).unwrap();
        let view = CrossSection::around(&collapse);
        assert!(view.top == 0.0 && view.bottom > 10.0 && view.width < 40.0);
        let plot = figure(&collapse, UnitSystem::Us);
        assert!(plot.title().contains("at 10 ft"), "{}", plot.title());
        assert!(plot.svg().unwrap().matches("<polygon").count() > 100);
    }
}
