//! A small table inside a plot's axes.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Canvas, Drawn, PIXEL, font, text_width};
use crate::report::table::printable;

/// The size of its type, as a share of the plot's.
const TYPE_SHARE: f64 = 0.8;
const ROW_HEIGHT: i32 = 11 * PIXEL;
const GAP: i32 = 5 * PIXEL;

/// Draws `rows`, aligned to the right, above and to the left of `corner`.
pub(super) fn draw(canvas: &Canvas<'_>, rows: &[Vec<String>], corner: (i32, i32)) -> Drawn {
    let Some(header) = rows.first() else { return Ok(()) };
    let width = |column: usize| {
        let widest = rows.iter().filter_map(|row| row.get(column)).map(|it| text_width(it)).max();
        (f64::from(widest.unwrap_or(0)) * TYPE_SHARE) as i32 + GAP
    };
    let (right, bottom) = (corner.0 - PIXEL, corner.1 - PIXEL);
    let mut edge = right - GAP - (0..header.len()).map(width).sum::<i32>();
    let top = bottom - ROW_HEIGHT * rows.len() as i32 - GAP;
    canvas.draw(&Rectangle::new([(edge, top), (right, bottom)], WHITE.mix(0.8).filled()))?;
    let mut style = font().pos(Pos::new(HPos::Right, VPos::Center));
    style.font = style.font.resize(style.font.get_size() * TYPE_SHARE);
    for column in 0..header.len() {
        edge += width(column);
        for (row, cells) in (0..).zip(rows) {
            let at = (edge, top + (GAP + ROW_HEIGHT) / 2 + row * ROW_HEIGHT);
            canvas.draw_text(
                &printable(cells.get(column).map_or("", String::as_str)),
                &style,
                at,
            )?;
        }
    }
    Ok(())
}
