//! The look that all figures share: sizes, type and colours.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::UnicodeWidthStr;

use crate::report::table::printable;

pub(super) type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// The library places everything on whole units, so a pixel is made of several.
pub(super) const PIXEL: i32 = 4;
/// The mean width of a letter of [`font`].
pub(super) const LETTER: i32 = 27;

/// The colour of reference lines; the numbers from zero up give the others.
pub(crate) const INK: usize = usize::MAX;

pub(super) const DARK: RGBColor = RGBColor(0x2b, 0x35, 0x40);
pub(super) const FRAME: RGBColor = RGBColor(0x8a, 0x95, 0xa1);
pub(super) const GRID: RGBColor = RGBColor(0xe4, 0xe8, 0xec);

/// Okabe and Ito's colours, which colour-blind readers can tell apart, without their yellow, and
/// three darker ones.
const PALETTE: [RGBColor; 9] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x5e, 0x3c, 0x99),
    RGBColor(0x8c, 0x56, 0x2b),
    RGBColor(0x7f, 0x7f, 0x7f),
];

pub(super) fn colour(number: usize) -> RGBColor {
    if number == INK { DARK } else { PALETTE[number % PALETTE.len()] }
}

pub(super) fn font() -> TextStyle<'static> {
    // The library divides the size by 1.24, which leaves 12 pixels.
    ("system-ui, Helvetica, Arial, sans-serif", 12.0 * 1.24 * f64::from(PIXEL))
        .into_font()
        .color(&DARK)
}

/// Writes `text` with its middle at the height of `at`.
pub(super) fn write(canvas: &Canvas<'_>, text: &str, at: (i32, i32), align: HPos) -> Drawn {
    canvas.draw_text(&printable(text), &font().pos(Pos::new(align, VPos::Center)), at)
}

pub(super) fn text_width(text: &str) -> i32 {
    text.width() as i32 * LETTER
}

pub(super) fn shortened(text: &str, letters: usize) -> String {
    match text.chars().count() > letters {
        true => format!("{:.*}…", letters - 1, printable(text)),
        false => printable(text).into_owned(),
    }
}
