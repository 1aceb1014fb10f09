//! Figures for the reports and studies, as SVG.
//!
//! A [`Plot`] lists what to show, and is drawn when its page is. Series take a colour by number.
//! One with an empty label stays out of the legend, and points that are not finite are left out.

mod axis;
mod canvas;
mod draw;
mod inset;
mod legend;
mod marks;
mod soil_log;

pub(crate) use axis::Axis;
pub(crate) use canvas::INK;
use marks::{Mark, Point, Series};
use soil_log::LogBand;

use crate::soil::Profile;

/// Widths in pixels at which one, two or three figures fill a row of the page.
pub(crate) const FULL: u32 = 960;
pub(crate) const HALF: u32 = 474;
pub(crate) const THIRD: u32 = 312;

/// One figure.
#[derive(Debug, Clone)]
pub(crate) struct Plot {
    title: String,
    x: Axis,
    y: Axis,
    size: (u32, u32),
    series: Vec<Series>,
    strata: Vec<LogBand>,
    inset: Vec<Vec<String>>,
}

impl Plot {
    /// An empty figure, half a page wide.
    pub(crate) fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        let (series, strata) = (Vec::new(), Vec::new());
        Self { title: title.into(), x, y, size: (HALF, 340), series, strata, inset: Vec::new() }
    }

    /// `(measured, predicted)` points of each named series, on equal axes with the 1:1 line and
    /// the lines of half and double. `axis` names the quantity, as in "capacity"; it stays linear
    /// if it is logarithmic and some value is not above zero.
    pub(crate) fn predicted_against_measured<L: AsRef<str>>(
        title: impl Into<String>,
        axis: Axis,
        series: impl IntoIterator<Item = (L, Vec<Point>)>,
    ) -> Self {
        let series: Vec<_> = series.into_iter().collect();
        let values = series.iter().flat_map(|(_, points)| points).flat_map(|&(x, y)| [x, y]);
        let (axis, low, high) = axis.spanning(values);
        let ray = |slope: f64| [(low, slope * low), (high, slope * high)];
        let plot = Self::new(title, axis.prefixed("Measured"), axis.prefixed("Predicted"))
            .size(HALF, HALF - 20)
            .line("1:1", INK, ray(1.0))
            .dashed("0.5 and 2", INK, ray(0.5))
            .dashed("", INK, ray(2.0));
        (series.into_iter().enumerate()).fold(plot, |plot, (colour, (label, points))| {
            plot.points(label.as_ref(), colour, points)
        })
    }

    /// A small table in the lower right corner of the axes, with a row for each item of `rows`.
    pub(crate) fn inset(self, rows: Vec<Vec<String>>) -> Self {
        Self { inset: rows, ..self }
    }

    /// Width and height in pixels, without the legend.
    pub(crate) fn size(self, width: u32, height: u32) -> Self {
        Self { size: (width.max(200), height.max(150)), ..self }
    }

    /// A line through `points`, broken wherever one is not finite.
    pub(crate) fn line(
        self,
        label: &str,
        colour: usize,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        let points = self.shown(points);
        self.with(label, colour, Mark::Line { points, dashed: false })
    }

    pub(crate) fn dashed(
        self,
        label: &str,
        colour: usize,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        let points = self.shown(points);
        self.with(label, colour, Mark::Line { points, dashed: true })
    }

    /// Markers, whose shape changes with the colour so that they differ in grey print too.
    pub(crate) fn points(
        self,
        label: &str,
        colour: usize,
        points: impl IntoIterator<Item = Point>,
    ) -> Self {
        let points = self.shown(points);
        self.with(label, colour, Mark::Points(points))
    }

    /// Draws each marker so far that a fixed range cuts off as a hollow arrowhead on the edge.
    pub(crate) fn with_clipped_points(mut self) -> Self {
        let is_clipped = |&(x, y): &Point| self.x.excludes(x) || self.y.excludes(y);
        let clipped = self.series.iter().filter_map(|series| {
            let Mark::Points(points) = &series.mark else { return None };
            let points: Vec<Point> = points.iter().copied().filter(is_clipped).collect();
            (!points.is_empty()).then_some((series.colour, points))
        });
        let clipped: Vec<_> = clipped.collect();
        if !clipped.is_empty() {
            self = self.with("beyond the axes", INK, Mark::Clipped(Vec::new()));
        }
        clipped
            .into_iter()
            .fold(self, |plot, (colour, it)| plot.with("", colour, Mark::Clipped(it)))
    }

    /// The shaded area between two lines that run the same way.
    pub(crate) fn band(
        self,
        label: &str,
        colour: usize,
        one_edge: impl IntoIterator<Item = Point>,
        other_edge: impl IntoIterator<Item = Point>,
    ) -> Self {
        let mut outline = self.shown(one_edge);
        outline.extend(self.shown(other_edge).into_iter().rev());
        self.with(label, colour, Mark::Band(outline))
    }

    /// Filled polygons, each with a darkness from 0 to 1.
    pub(crate) fn shading(
        self,
        label: &str,
        colour: usize,
        cells: impl IntoIterator<Item = (Vec<Point>, f64)>,
    ) -> Self {
        let shown = |(outline, darkness)| (self.shown(outline), darkness);
        let cells = cells.into_iter().map(shown).collect();
        self.with(label, colour, Mark::Shading(cells))
    }

    /// A dashed reference line from top to bottom.
    pub(crate) fn vertical(self, label: &str, colour: usize, x: f64) -> Self {
        let x = self.x.shown(x);
        self.with(label, colour, Mark::Vertical(x))
    }

    /// A dashed reference line from side to side.
    pub(crate) fn horizontal(self, label: &str, colour: usize, y: f64) -> Self {
        let y = self.y.shown(y);
        self.with(label, colour, Mark::Horizontal(y))
    }

    /// One bar for each of the [`Axis::categories`], which may be either axis. Several series of
    /// bars or boxes stand side by side.
    pub(crate) fn bars(
        self,
        label: &str,
        colour: usize,
        values: impl IntoIterator<Item = f64>,
    ) -> Self {
        let values = values.into_iter().map(|value| self.value_axis().shown(value)).collect();
        self.with(label, colour, Mark::Bars(values))
    }

    /// One distribution for each of the [`Axis::categories`]: a box over the quartiles with the
    /// median, a dark dot at the mean, whiskers to the 5th and 95th percentiles, and the values
    /// themselves if few.
    pub(crate) fn boxes(
        self,
        label: &str,
        colour: usize,
        samples: impl IntoIterator<Item = Vec<f64>>,
    ) -> Self {
        let shown = |sample: Vec<f64>| {
            let shown = sample.into_iter().map(|value| self.value_axis().shown(value));
            shown.filter(|value| value.is_finite()).collect()
        };
        let samples = samples.into_iter().map(shown).collect();
        self.with(label, colour, Mark::Boxes(samples))
    }

    /// The soil log in a strip beside a plot whose y axis is [`Axis::depth`].
    pub(crate) fn soil_log(self, profile: &Profile) -> Self {
        Self { strata: soil_log::strata(profile, &self.y), ..self }
    }

    pub(crate) fn title(&self) -> &str {
        &self.title
    }

    pub(crate) fn width(&self) -> u32 {
        self.size.0
    }

    fn is_sideways(&self) -> bool {
        self.y.has_categories()
    }

    fn value_axis(&self) -> &Axis {
        if self.is_sideways() { &self.x } else { &self.y }
    }

    fn shown(&self, points: impl IntoIterator<Item = Point>) -> Vec<Point> {
        points.into_iter().map(|(x, y)| (self.x.shown(x), self.y.shown(y))).collect()
    }

    fn with(mut self, label: &str, colour: usize, mark: Mark) -> Self {
        self.series.push(Series { label: label.into(), colour, mark });
        self
    }
}

#[cfg(test)]
mod tests;
