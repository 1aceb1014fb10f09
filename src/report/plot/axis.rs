//! Axes: their labels, ranges and ticks.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use crate::units::Unit;

/// Values beyond these cannot be physical, and would overflow the arithmetic of ticks.
const LARGEST: f64 = 1e100;
const SMALLEST: f64 = 1e-100;

/// What an axis shows. Unless given a range, it fits its data.
#[derive(Debug, Clone)]
pub(crate) struct Axis {
    pub(super) label: String,
    unit: Option<Unit>,
    is_log: bool,
    is_downward: bool,
    has_zero: bool,
    range: Option<(f64, f64)>,
    pub(super) names: Vec<String>,
}

impl Axis {
    /// Values shown as given. `label` ends in the unit, as in "Error [%]" or "R2 [-]".
    pub(crate) fn new(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            unit: None,
            is_log: false,
            is_downward: false,
            has_zero: false,
            range: None,
            names: Vec::new(),
        }
    }

    /// Values given in the API's unit and shown in `unit`.
    pub(crate) fn quantity(name: &str, unit: Unit) -> Self {
        Self { unit: Some(unit), ..Self::new(format!("{name} [{unit}]")) }
    }

    /// Depth, given in m, running downward from zero.
    pub(crate) fn depth(unit: Unit) -> Self {
        Self::quantity("Depth", unit).with_zero().downward()
    }

    /// Named positions 0, 1, 2 and so on, from the left or from the top.
    pub(crate) fn categories(label: &str, names: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { names: names.into_iter().map(|name| name.to_string()).collect(), ..Self::new(label) }
    }

    pub(crate) fn log(self) -> Self {
        Self { is_log: true, ..self }
    }

    /// For a y axis: values grow down the page, and the x axis moves to the top.
    pub(crate) fn downward(self) -> Self {
        Self { is_downward: true, ..self }
    }

    /// Includes zero, whatever the data.
    pub(crate) fn with_zero(self) -> Self {
        Self { has_zero: true, ..self }
    }

    /// A fixed range, in the unit that the values are given in. What lies outside is cut off.
    pub(crate) fn range(self, low: f64, high: f64) -> Self {
        Self { range: Some((low, high)), ..self }
    }

    /// Whether a fixed range cuts `position` off.
    pub(super) fn excludes(&self, position: f64) -> bool {
        self.range
            .is_some_and(|(low, high)| position < self.shown(low) || position > self.shown(high))
    }

    pub(super) fn has_categories(&self) -> bool {
        !self.names.is_empty()
    }

    pub(super) fn is_downward(&self) -> bool {
        self.is_downward
    }

    pub(super) fn prefixed(&self, word: &str) -> Self {
        Self { label: format!("{word} {}", self.label), ..self.clone() }
    }

    /// This axis with a range that holds `values`, and the ends of that range.
    pub(super) fn spanning(
        mut self,
        values: impl Iterator<Item = f64> + Clone,
    ) -> (Self, f64, f64) {
        self.is_log &= !values.clone().any(|value| value <= 0.0);
        self.has_zero = true;
        let Range { start, end } = self.scale(values.map(|value| self.shown(value)), false).range;
        let given = |position: f64| {
            let value = if self.is_log { 10f64.powf(position) } else { position };
            self.unit.map_or(value, |unit| unit.to_api(value))
        };
        let (low, high) = (given(start), given(end));
        (self.range(low, high), low, high)
    }

    /// The position of `value`: in the unit shown, or the logarithm of that. NaN if it has none.
    pub(super) fn shown(&self, value: f64) -> f64 {
        match self.unit.map_or(value, |unit| unit.express(value)) {
            value if value.abs() > LARGEST || (self.is_log && value < SMALLEST) => f64::NAN,
            value if self.is_log => value.log10(),
            value => value,
        }
    }

    /// Fits the axis to the `positions` of its data; `has_bars` brings in their base.
    pub(super) fn scale(&self, positions: impl Iterator<Item = f64>, has_bars: bool) -> Scale {
        let fixed = self.range.map(|(low, high)| self.shown(low)..self.shown(high));
        let range = match fixed.filter(|range| range.end - range.start > least_span(range.end)) {
            Some(range) => range,
            None if self.has_categories() => -0.5..self.names.len() as f64 - 0.5,
            None => self.fitted(positions, has_bars),
        };
        Scale { range, axis: self.clone(), is_reversed: false }
    }

    fn fitted(&self, positions: impl Iterator<Item = f64>, has_bars: bool) -> Range<f64> {
        let has_zero = (self.has_zero || has_bars) && !self.is_log;
        let (low, high) = (positions.chain(has_zero.then_some(0.0)))
            .fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)));
        if low > high {
            return 0.0..1.0;
        }
        let room = match high - low {
            span if span > least_span(high) => 0.05 * span,
            _ if high.abs() > SMALLEST => 0.1 * high.abs(),
            _ => 1.0,
        };
        (if has_zero && low == 0.0 { 0.0 } else { low - room })..high + room
    }
}

/// Ticks closer than this could not be told apart.
fn least_span(near: f64) -> f64 {
    (1e-6 * near.abs()).max(SMALLEST)
}

/// An axis fitted to its data, as the plotting library takes it.
#[derive(Debug, Clone)]
pub(super) struct Scale {
    pub(super) range: Range<f64>,
    pub(super) is_reversed: bool,
    axis: Axis,
}

impl Scale {
    pub(super) fn ticks(&self, most: usize) -> Vec<f64> {
        let Range { start, end } = self.range;
        let even = |range: Range<f64>| RangedCoordf64::from(range).key_points(most.max(2));
        if self.axis.has_categories() {
            let count = self.axis.names.len();
            return (0..count).step_by(count.div_ceil(most.max(1))).map(|at| at as f64).collect();
        }
        if !self.axis.is_log {
            return even(start..end);
        }
        if end - start < 0.9 {
            return even(10f64.powf(start)..10f64.powf(end)).into_iter().map(f64::log10).collect();
        }
        let is_roomy = 3.0 * (end - start) <= most as f64 + 2.0 || end - start < 2.0;
        let leads: &[f64] = if is_roomy { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let stride = ((end - start) / most.max(1) as f64).ceil() as usize;
        (start.floor() as i32..=end as i32)
            .step_by(stride)
            .flat_map(|decade| leads.iter().map(move |lead| f64::from(decade) + lead.log10()))
            .filter(|at| (start - 1e-9..=end + 1e-9).contains(at))
            .collect()
    }

    pub(super) fn tick_label(&self, position: f64) -> String {
        if self.axis.has_categories() {
            let name = self.axis.names.get(position as usize).map_or("", String::as_str);
            return super::canvas::shortened(name, 32);
        }
        let is_zero = position.abs() < 1e-9 * (self.range.end - self.range.start);
        // Single precision drops the noise in the last digits of 0.1 + 0.2.
        match if self.axis.is_log { 10f64.powf(position) } else { position } {
            _ if is_zero && !self.axis.is_log => "0".into(),
            value if (1e-4..1e7).contains(&value.abs()) => (value as f32).to_string(),
            value => format!("{:e}", value as f32),
        }
    }

    pub(super) fn clamp(&self, position: f64) -> f64 {
        position.clamp(self.range.start, self.range.end)
    }

    /// Where bars start.
    pub(super) fn base(&self) -> f64 {
        if self.axis.is_log { self.range.start } else { self.clamp(0.0) }
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, position: &f64, (from, to): (i32, i32)) -> i32 {
        let share =
            (self.clamp(*position) - self.range.start) / (self.range.end - self.range.start);
        let share = if self.is_reversed { 1.0 - share } else { share };
        from + (share * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            Vec::new()
        } else {
            self.ticks(hint.max_num_points())
        }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, position: &f64) -> String {
        self.tick_label(*position)
    }
}
