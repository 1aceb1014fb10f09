//! Lines, markers, bands, bars and boxes.

use std::collections::HashSet;

use plotters::element::DashedPathElement;
use plotters::prelude::*;
use statrs::statistics::{Data, OrderStatistics, Statistics};

use super::axis::Scale;
use super::canvas::{Canvas, Drawn, INK, PIXEL, colour};

/// `(x, y)`.
pub(super) type Point = (f64, f64);
type Spot = (i32, i32);

/// A distribution of more values than this shows only its box.
const MOST_STRIP_VALUES: usize = 30;

#[derive(Debug, Clone)]
pub(super) struct Series {
    pub(super) label: String,
    pub(super) colour: usize,
    pub(super) mark: Mark,
}

/// What a series draws, in positions along the axes.
#[derive(Debug, Clone)]
pub(super) enum Mark {
    Line {
        points: Vec<Point>,
        dashed: bool,
    },
    Points(Vec<Point>),
    /// Points beyond the axes.
    Clipped(Vec<Point>),
    Band(Vec<Point>),
    /// Outlines, each with its darkness.
    Shading(Vec<(Vec<Point>, f64)>),
    Vertical(f64),
    Horizontal(f64),
    Bars(Vec<f64>),
    Boxes(Vec<Vec<f64>>),
}

impl Mark {
    /// Points that the axes must hold; NaN in a direction where the mark asks for nothing.
    pub(super) fn extent(&self, is_sideways: bool) -> Vec<Point> {
        let value = |value: f64| if is_sideways { (value, f64::NAN) } else { (f64::NAN, value) };
        match self {
            Self::Line { points, .. } | Self::Points(points) | Self::Band(points) => {
                points.iter().copied().filter(is_finite).collect()
            }
            Self::Shading(cells) => cells.iter().flat_map(|cell| &cell.0).copied().collect(),
            Self::Clipped(_) => Vec::new(),
            Self::Vertical(x) => vec![(*x, f64::NAN)],
            Self::Horizontal(y) => vec![(f64::NAN, *y)],
            Self::Bars(values) => values.iter().copied().map(value).collect(),
            Self::Boxes(samples) => (samples.iter().filter(|sample| !sample.is_empty()))
                .flat_map(|sample| {
                    let tail = if sample.len() > MOST_STRIP_VALUES { 0.05 } else { 0.0 };
                    [tail, 1.0 - tail].map(|share| value(quantile(sample, share)))
                })
                .collect(),
        }
    }

    pub(super) fn is_by_category(&self) -> bool {
        matches!(self, Self::Bars(_) | Self::Boxes(_))
    }
}

fn is_finite(point: &Point) -> bool {
    point.0.is_finite() && point.1.is_finite()
}

fn quantile(sample: &[f64], share: f64) -> f64 {
    Data::new(sample.to_vec()).quantile(share)
}

/// The inside of the axes.
pub(super) struct Frame<'a, 'b> {
    pub(super) canvas: &'a Canvas<'b>,
    pub(super) coordinates: &'a Cartesian2d<Scale, Scale>,
    pub(super) is_sideways: bool,
}

impl Frame<'_, '_> {
    /// Draws `series`. Bars and boxes take place `slot.0` of `slot.1` in each category.
    pub(super) fn draw(&self, series: &Series, slot: (usize, usize)) -> Drawn {
        let (x, y) = (&self.x().range, &self.y().range);
        let width = 0.8 / slot.1.max(1) as f64;
        let middle = |category: usize| category as f64 - 0.4 + (slot.0 as f64 + 0.5) * width;
        let number = series.colour;
        match &series.mark {
            Mark::Line { points, dashed } => self.line(points, number, *dashed),
            Mark::Vertical(at) => self.line(&[(*at, y.start), (*at, y.end)], number, true),
            Mark::Horizontal(at) => self.line(&[(x.start, *at), (x.end, *at)], number, true),
            Mark::Points(points) => self.points(points, number),
            Mark::Clipped(points) => points.iter().try_for_each(|&(across, up)| {
                let tip = self.spot((across, up));
                let centre = self.spot((x.start.midpoint(x.end), y.start.midpoint(y.end)));
                let inward = match y.contains(&up) {
                    true => ((centre.0 - tip.0).signum(), 0),
                    false => (0, (centre.1 - tip.1).signum()),
                };
                arrowhead(self.canvas, tip, inward, number)
            }),
            Mark::Band(outline) => {
                let spots = outline.iter().filter(|p| is_finite(p)).map(|&p| self.spot(p));
                let shade = colour(number).mix(0.16).filled();
                self.canvas.draw(&Polygon::new(spots.collect::<Vec<_>>(), shade))
            }
            Mark::Shading(cells) => cells.iter().try_for_each(|(outline, darkness)| {
                let mut spots: Vec<Spot> = outline.iter().map(|&point| self.spot(point)).collect();
                spots.dedup();
                let shade = colour(number).mix((100.0 * darkness).round() / 100.0).filled();
                if spots.len() > 2 { self.canvas.draw(&Polygon::new(spots, shade)) } else { Ok(()) }
            }),
            Mark::Bars(values) => (values.iter().enumerate())
                .filter(|(_, value)| value.is_finite())
                .try_for_each(|(at, &value)| self.bar(middle(at), 0.45 * width, value, number)),
            Mark::Boxes(samples) => (samples.iter().enumerate())
                .filter(|(_, sample)| !sample.is_empty())
                .try_for_each(|(at, sample)| self.boxed(middle(at), 0.38 * width, sample, number)),
        }
    }

    pub(super) fn x(&self) -> &Scale {
        self.coordinates.x_spec()
    }

    pub(super) fn y(&self) -> &Scale {
        self.coordinates.y_spec()
    }

    pub(super) fn spot(&self, point: Point) -> Spot {
        self.coordinates.translate(&point)
    }

    fn oriented(&self, category: f64, value: f64) -> Point {
        if self.is_sideways { (value, category) } else { (category, value) }
    }

    fn line(&self, points: &[Point], number: usize, dashed: bool) -> Drawn {
        let mut runs: Vec<Vec<Spot>> = Vec::new();
        for (from, to) in points.windows(2).filter_map(|ends| self.clipped(ends[0], ends[1])) {
            let (from, to) = (self.spot(from), self.spot(to));
            match runs.last_mut().filter(|run| run.last() == Some(&from)) {
                Some(run) => run.extend((to != from).then_some(to)),
                None => runs.push(vec![from, to]),
            }
        }
        runs.into_iter().try_for_each(|run| stroke(self.canvas, run, number, dashed))
    }

    /// The part of a segment inside the axes. The library would move an outside end to the
    /// nearest edge, which changes the slope.
    fn clipped(&self, from: Point, to: Point) -> Option<(Point, Point)> {
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for (start, end, scale) in [(from.0, to.0, self.x()), (from.1, to.1, self.y())] {
            if start != end {
                let [a, b] =
                    [scale.range.start, scale.range.end].map(|at| (at - start) / (end - start));
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if scale.clamp(start) != start {
                return None;
            }
        }
        let at = |share: f64| (from.0 + share * (to.0 - from.0), from.1 + share * (to.1 - from.1));
        (is_finite(&from) && is_finite(&to) && enter <= leave).then(|| (at(enter), at(leave)))
    }

    fn points(&self, points: &[Point], number: usize) -> Drawn {
        let radius = match points.len() {
            0..=60 => 15,
            61..=600 => 11,
            _ => 7,
        };
        let is_inside = |&&(x, y): &&Point| self.x().clamp(x) == x && self.y().clamp(y) == y;
        // A marker on top of another adds only bytes.
        let mut taken = HashSet::new();
        (points.iter().filter(is_inside).map(|&point| self.spot(point)))
            .filter(|(x, y)| taken.insert((x / (2 * PIXEL), y / (2 * PIXEL))))
            .try_for_each(|spot| marker(self.canvas, spot, radius, number))
    }

    fn bar(&self, middle: f64, half: f64, value: f64, number: usize) -> Drawn {
        let base = if self.is_sideways { self.x().base() } else { self.y().base() };
        let corners = [self.oriented(middle - half, base), self.oriented(middle + half, value)];
        self.canvas.draw(&Rectangle::new(corners.map(|p| self.spot(p)), colour(number).filled()))
    }

    fn boxed(&self, middle: f64, half: f64, sample: &[f64], number: usize) -> Drawn {
        let at =
            |across: f64, share| self.spot(self.oriented(middle + across, quantile(sample, share)));
        let (ink, corners) = (colour(number), [at(-half, 0.25), at(half, 0.75)]);
        self.canvas.draw(&Rectangle::new(corners, ink.mix(0.25).filled()))?;
        self.canvas.draw(&Rectangle::new(corners, ink.stroke_width(4)))?;
        for whisker in [[at(0.0, 0.05), at(0.0, 0.25)], [at(0.0, 0.75), at(0.0, 0.95)]] {
            self.canvas.draw(&PathElement::new(whisker, ink.stroke_width(4)))?;
        }
        self.canvas
            .draw(&PathElement::new([at(-half, 0.5), at(half, 0.5)], ink.stroke_width(9)))?;
        let mean = self.spot(self.oriented(middle, sample.mean()));
        self.canvas.draw(&Circle::new(mean, 11, colour(INK).filled()))?;
        if sample.len() > MOST_STRIP_VALUES {
            return Ok(());
        }
        sample.iter().enumerate().try_for_each(|(index, &value)| {
            // Steps of the golden ratio spread the dots evenly, with no random numbers.
            let across = half * ((index as f64 * 0.618 + 0.5).fract() - 0.5);
            let spot = self.spot(self.oriented(middle + across, value));
            self.canvas.draw(&Circle::new(spot, 7, ink.mix(0.7).filled()))
        })
    }
}

pub(super) fn stroke(canvas: &Canvas<'_>, run: Vec<Spot>, number: usize, dashed: bool) -> Drawn {
    let pen = colour(number).stroke_width(if number == INK { 5 } else { 7 });
    match dashed {
        true => canvas.draw(&DashedPathElement::new(run, 6 * PIXEL, 4 * PIXEL, pen)),
        false => canvas.draw(&PathElement::new(run, pen)),
    }
}

/// A hollow triangle that lies from its `tip` in the direction `inward`, which is along an axis.
pub(super) fn arrowhead(canvas: &Canvas<'_>, tip: Spot, inward: Spot, number: usize) -> Drawn {
    let (right, down) = (4 * PIXEL * inward.0, 4 * PIXEL * inward.1);
    let barb = |side: i32| (tip.0 + 2 * right + side * down, tip.1 + 2 * down + side * right);
    canvas.draw(&PathElement::new([tip, barb(1), barb(-1), tip], colour(number).stroke_width(5)))
}

pub(super) fn marker(canvas: &Canvas<'_>, (x, y): Spot, radius: i32, number: usize) -> Drawn {
    let fill = colour(number).mix(0.75).filled();
    let (short, long) = (radius * 9 / 10, radius * 5 / 4);
    let corners = match number % 4 {
        0 => return canvas.draw(&Circle::new((x, y), radius, fill)),
        1 => vec![(-short, -short), (short, -short), (short, short), (-short, short)],
        2 => vec![(0, -long), (long, short), (-long, short)],
        _ => vec![(0, -long), (long, 0), (0, long), (-long, 0)],
    };
    let corners: Vec<Spot> =
        corners.into_iter().map(|(right, down)| (x + right, y + down)).collect();
    canvas.draw(&Polygon::new(corners, fill))
}
