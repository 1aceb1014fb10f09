//! The soil log beside a plot against depth.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::Axis;
use super::canvas::{Drawn, FRAME, PIXEL, write};
use super::marks::Frame;
use crate::soil::{Profile, Soil};

pub(super) const WIDTH: i32 = 94 * PIXEL;
const GAP: i32 = 6 * PIXEL;
/// A profile with more layers, such as one from a cone test, shows only its changes of soil.
const MOST_BOUNDARIES: usize = 60;

/// Top and bottom are positions on the depth axis.
#[derive(Debug, Clone)]
pub(super) struct LogBand {
    top: f64,
    bottom: f64,
    soil: Soil,
}

pub(super) fn strata(profile: &Profile, depth: &Axis) -> Vec<LogBand> {
    let is_crowded = profile.layers().len() > MOST_BOUNDARIES;
    let runs = profile.layers().chunk_by(|above, below| is_crowded && above.soil() == below.soil());
    runs.map(|run| LogBand {
        top: depth.shown(run[0].top()),
        bottom: depth.shown(run[run.len() - 1].bottom()),
        soil: run[0].soil(),
    })
    .collect()
}

/// Draws the strip to the right of `frame`, and each boundary across the plot.
pub(super) fn draw(frame: &Frame<'_, '_>, strata: &[LogBand]) -> Drawn {
    let (canvas, x) = (frame.canvas, &frame.x().range);
    for stratum in strata {
        let (start, top) = frame.spot((x.start, stratum.top));
        let (end, bottom) = frame.spot((x.end, stratum.bottom));
        if top == bottom {
            continue;
        }
        let (corners, shade) = ([(end + GAP, top), (end + WIDTH, bottom)], shade(stratum.soil));
        canvas.draw(&Rectangle::new([(start, top), (end, bottom)], shade.mix(0.13).filled()))?;
        canvas
            .draw(&PathElement::new([(start, top), (end, top)], FRAME.mix(0.6).stroke_width(3)))?;
        canvas.draw(&Rectangle::new(corners, shade.filled()))?;
        canvas.draw(&Rectangle::new(corners, FRAME.stroke_width(3)))?;
        if (bottom - top).abs() >= 12 * PIXEL {
            let middle = (end + (GAP + WIDTH) / 2, (top + bottom) / 2);
            write(canvas, stratum.soil.name(), middle, HPos::Center)?;
        }
    }
    Ok(())
}

fn shade(soil: Soil) -> RGBColor {
    match soil {
        Soil::Clay => RGBColor(0xb7, 0xc6, 0xd3),
        Soil::Silt => RGBColor(0xcd, 0xd6, 0xb4),
        Soil::Sand => RGBColor(0xf2, 0xdf, 0xa0),
        Soil::Gravel => RGBColor(0xe6, 0xbb, 0x84),
        Soil::Peat => RGBColor(0xb3, 0x9a, 0x84),
        Soil::Chalk => RGBColor(0xf1, 0xf1, 0xe8),
        Soil::Rock => RGBColor(0xb4, 0xae, 0xb8),
        Soil::MadeGround => RGBColor(0xdd, 0xc4, 0xc0),
        Soil::Void | Soil::Unknown => WHITE,
    }
}
