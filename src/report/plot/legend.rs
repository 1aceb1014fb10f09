//! The legend, set under the plot so that it hides no data.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawn, LETTER, PIXEL, colour, shortened, text_width, write};
use super::marks::{Mark, Series, arrowhead, marker, stroke};

const LINE_HEIGHT: i32 = 18 * PIXEL;
const SWATCH: i32 = 22 * PIXEL;
const GAP: i32 = 6 * PIXEL;

/// Entries, each with its place from the legend's top left corner.
pub(super) struct Legend<'a>(Vec<(&'a Series, String, (i32, i32))>);

impl<'a> Legend<'a> {
    pub(super) fn new(series: &'a [Series], width: i32) -> Self {
        let (mut x, mut y) = (0, LINE_HEIGHT / 2);
        let place = |series: &'a Series| {
            let label = shortened(&series.label, ((width - SWATCH) / LETTER).max(8) as usize);
            let needed = SWATCH + GAP + text_width(&label);
            if x > 0 && x + needed > width {
                (x, y) = (0, y + LINE_HEIGHT);
            }
            let at = (x, y);
            x += needed + 2 * GAP;
            (series, label, at)
        };
        Self(series.iter().filter(|series| !series.label.is_empty()).map(place).collect())
    }

    pub(super) fn height(&self) -> i32 {
        self.0.last().map_or(0, |(_, _, (_, y))| y + LINE_HEIGHT / 2)
    }

    pub(super) fn draw(&self, canvas: &Canvas<'_>, (left, top): (i32, i32)) -> Drawn {
        for (series, label, (x, y)) in &self.0 {
            let (x, y, number) = (left + x, top + y, series.colour);
            let line = vec![(x, y), (x + SWATCH, y)];
            let patch = |opacity| {
                let corners = [(x + GAP, y - 5 * PIXEL), (x + SWATCH, y + 5 * PIXEL)];
                canvas.draw(&Rectangle::new(corners, colour(number).mix(opacity).filled()))
            };
            match series.mark {
                Mark::Line { dashed, .. } => stroke(canvas, line, number, dashed),
                Mark::Vertical(_) | Mark::Horizontal(_) => stroke(canvas, line, number, true),
                Mark::Points(_) => marker(canvas, (x + SWATCH - GAP, y), 15, number),
                Mark::Clipped(_) => {
                    arrowhead(canvas, (x + SWATCH - GAP, y - 4 * PIXEL), (0, 1), number)
                }
                Mark::Band(_) => patch(0.2),
                Mark::Boxes(_) | Mark::Shading(_) => patch(0.6),
                Mark::Bars(_) => patch(1.0),
            }?;
            write(canvas, label, (x + SWATCH + GAP, y), HPos::Left)?;
        }
        Ok(())
    }
}
