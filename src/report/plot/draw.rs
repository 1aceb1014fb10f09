//! Lays a plot out and draws it.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Scale;
use super::canvas::{Canvas, Drawn, FRAME, GRID, LETTER, PIXEL, font, text_width, write};
use super::legend::Legend;
use super::marks::{Frame, Mark};
use super::{Plot, inset, soil_log};
use crate::report::table::printable;

const MARGIN: i32 = 10 * PIXEL;
/// Room for one line of text.
const LINE: i32 = 20 * PIXEL;

/// The fitted axes, and the room that their labels need.
struct Layout {
    x: Scale,
    y: Scale,
    x_ticks: usize,
    y_ticks: usize,
    left: i32,
    right: i32,
    /// The height of the x axis's labels.
    foot: i32,
    /// Whether the names along x are too long to lie flat.
    is_upright: bool,
}

impl Plot {
    /// The figure as an SVG element, without its title.
    pub(crate) fn svg(&self) -> Drawn<String> {
        let (width, height) = (self.size.0 as i32 * PIXEL, self.size.1 as i32 * PIXEL);
        let layout = self.layout(width, height);
        let indent = layout.left.min(3 * LINE);
        let legend = Legend::new(&self.series, width - indent);
        let mut svg = String::new();
        {
            let size = (width as u32, (height + legend.height()) as u32);
            let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            self.draw(&canvas, &layout, legend.height())?;
            legend.draw(&canvas, (indent, height))?;
            canvas.present()?;
        }
        Ok(svg)
    }

    fn layout(&self, width: i32, height: i32) -> Layout {
        let is_sideways = self.is_sideways();
        let extent: Vec<_> = self.series.iter().flat_map(|s| s.mark.extent(is_sideways)).collect();
        let has_bars = self.series.iter().any(|series| matches!(series.mark, Mark::Bars(_)));
        let x = self.x.scale(extent.iter().map(|point| point.0), has_bars && is_sideways);
        let mut y = self.y.scale(extent.iter().map(|point| point.1), has_bars && !is_sideways);
        y.is_reversed = self.y.is_downward() || is_sideways;

        let widest = |scale: &Scale, ticks| {
            let labels = scale.ticks(ticks).into_iter().map(|at| text_width(&scale.tick_label(at)));
            labels.max().unwrap_or(0)
        };
        let title_room = |label: &str| if label.is_empty() { 0 } else { LINE };
        let y_ticks = (height / if is_sideways { 14 * PIXEL } else { 42 * PIXEL }) as usize;
        let left = (title_room(&self.y.label) + widest(&y, y_ticks) + 2 * LETTER).min(width / 2);
        let right = if self.strata.is_empty() { 2 * MARGIN } else { soil_log::WIDTH + PIXEL };
        let (inner, names) = (width - left - right, self.x.names.len());
        let label_width = widest(&x, names.max(8));
        let is_upright = label_width > 3 * LETTER && label_width * names as i32 > inner;
        let x_ticks = match (is_upright, names) {
            (true, _) => inner / (14 * PIXEL),
            (false, 0) => inner / (label_width + 4 * LETTER),
            (false, _) => inner / label_width.max(LETTER),
        } as usize;
        let tick_room = if is_upright { (label_width + LETTER).min(height / 2) } else { LINE };
        let foot = title_room(&self.x.label) + tick_room + 2 * PIXEL;
        Layout { x, y, x_ticks, y_ticks, left, right, foot, is_upright }
    }

    fn draw(&self, canvas: &Canvas<'_>, layout: &Layout, legend_height: i32) -> Drawn {
        let is_on_top = self.y.is_downward();
        let (above, below) = if is_on_top { (layout.foot, MARGIN) } else { (MARGIN, layout.foot) };
        let mut chart = ChartBuilder::on(canvas)
            .margin_left(layout.left)
            .margin_right(layout.right)
            .margin_top(above)
            .margin_bottom(below + legend_height)
            .build_cartesian_2d(layout.x.clone(), layout.y.clone())?;
        let mut mesh = chart.configure_mesh();
        if self.x.has_categories() {
            mesh.disable_x_mesh();
        }
        if self.y.has_categories() {
            mesh.disable_y_mesh();
        }
        mesh.x_labels(layout.x_ticks).y_labels(layout.y_ticks).disable_axes();
        mesh.bold_line_style(GRID.stroke_width(PIXEL as u32)).draw()?;
        let frame =
            Frame { canvas, coordinates: chart.as_coord_spec(), is_sideways: self.is_sideways() };
        soil_log::draw(&frame, &self.strata)?;
        self.label_axes(&frame, layout)?;
        let slots = self.series.iter().filter(|series| series.mark.is_by_category()).count();
        let mut slot = 0;
        for series in &self.series {
            frame.draw(series, (slot, slots))?;
            slot += usize::from(series.mark.is_by_category());
        }
        inset::draw(canvas, &self.inset, frame.spot((layout.x.range.end, layout.y.range.start)))
    }

    /// The library's own labels cannot stand upright at their ends, as long names must.
    fn label_axes(&self, frame: &Frame<'_, '_>, layout: &Layout) -> Drawn {
        let (canvas, x, y) = (frame.canvas, &layout.x, &layout.y);
        let (left, start) = frame.spot((x.range.start, y.range.start));
        let (right, end) = frame.spot((x.range.end, y.range.end));
        let (top, bottom) = (start.min(end), start.max(end));
        canvas.draw(&Rectangle::new([(left, top), (right, bottom)], FRAME.stroke_width(4)))?;
        let upright = |text: &str, at, align| {
            let style = font().transform(FontTransform::Rotate270);
            canvas.draw_text(&printable(text), &style.pos(Pos::new(align, VPos::Center)), at)
        };

        for tick in y.ticks(layout.y_ticks) {
            let at = (left - LETTER, frame.spot((x.range.start, tick)).1);
            write(canvas, &y.tick_label(tick), at, HPos::Right)?;
        }
        upright(&self.y.label, (LINE / 2, (top + bottom) / 2), HPos::Center)?;

        let (edge, outward) = if self.y.is_downward() { (top, -1) } else { (bottom, 1) };
        for tick in x.ticks(layout.x_ticks) {
            let (label, across) = (x.tick_label(tick), frame.spot((tick, y.range.start)).0);
            match layout.is_upright {
                true => upright(&label, (across, edge + LETTER), HPos::Right)?,
                false => {
                    write(canvas, &label, (across, edge + outward * 12 * PIXEL), HPos::Center)?
                }
            }
        }
        let title_at = ((left + right) / 2, edge + outward * (layout.foot - LINE / 2));
        write(canvas, &self.x.label, title_at, HPos::Center)
    }
}
