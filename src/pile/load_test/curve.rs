//! A static load test, and the criteria that read a capacity from its curve.

use serde::{Deserialize, Serialize};

use super::extrapolation::{self, Extrapolation};
use crate::error::require_within;
use crate::note::{Detail, Note, NoteKind};
use crate::soil::chart;
use crate::{Error, Result};

/// A load that has fallen to this share of its greatest, while the pile went on down, has peaked.
const PAST_THE_PEAK: f64 = 0.95;

/// An extrapolation to more than this multiple of the greatest load means little.
const FAR_BEYOND: f64 = 1.5;

const NOT_ZEROED: NoteKind =
    NoteKind::caution("gauge-not-zeroed", "the gauge starts at {start}, which is not taken off");
const NOT_REACHED: NoteKind = NoteKind::warning(
    "davisson-not-reached",
    "not reached; the capacity lies above the greatest load",
);
const FAR_EXTRAPOLATION: NoteKind = NoteKind::caution(
    "far-extrapolation",
    "the test stopped far short of its extrapolated loads, which therefore mean little",
);

/// Davisson's offset holds up to 24 in, and the large-diameter one from 36 in, m.
const WIDTHS: [f64; 2] = [0.6096, 0.9144];

/// One reading at the pile's head.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HeadReading {
    /// Compression, kN.
    pub load: f64,
    /// Downward movement, m.
    pub settlement: f64,
}

/// The outcome of Davisson's criterion.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Davisson {
    /// The curve first crosses the line here.
    Reached(HeadReading),
    /// It never does. The capacity is above the greatest load, which must not stand in for it.
    NotReached,
}

impl Davisson {
    /// The capacity, kN, if it was reached.
    pub fn capacity(self) -> Option<f64> {
        match self {
            Self::Reached(crossing) => Some(crossing.load),
            Self::NotReached => None,
        }
    }
}

/// A static compression test.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedTest")]
pub struct LoadTest {
    width: f64,
    length: f64,
    axial_stiffness: f64,
    standard_offset: bool,
    readings: Vec<HeadReading>,
}

#[derive(Deserialize)]
struct UncheckedTest {
    width: f64,
    length: f64,
    axial_stiffness: f64,
    standard_offset: bool,
    readings: Vec<HeadReading>,
}

impl TryFrom<UncheckedTest> for LoadTest {
    type Error = Error;

    fn try_from(saved: UncheckedTest) -> Result<Self> {
        let UncheckedTest { width, length, axial_stiffness, standard_offset, readings } = saved;
        Self { width, length, axial_stiffness, standard_offset, readings }.checked()
    }
}

impl LoadTest {
    /// A test of a pile of this `width` and full `length`, m, and `axial_stiffness` A E, kN.
    ///
    /// `readings` are pairs of load (kN) and settlement (m) in time order, unloading included.
    ///
    /// # Errors
    ///
    /// If the pile or the readings are impossible. A fault in one reading is an [`Error::Item`].
    pub fn new(
        width: f64,
        length: f64,
        axial_stiffness: f64,
        readings: impl IntoIterator<Item = (f64, f64)>,
    ) -> Result<Self> {
        let readings =
            readings.into_iter().map(|(load, settlement)| HeadReading { load, settlement });
        let readings = readings.collect();
        Self { width, length, axial_stiffness, standard_offset: false, readings }.checked()
    }

    /// Uses 3.81 mm + width/120 at any width, without the large-diameter form.
    ///
    /// # Errors
    ///
    /// If the first reading is then past the line.
    pub fn with_standard_offset(self) -> Result<Self> {
        Self { standard_offset: true, ..self }.checked()
    }

    fn checked(self) -> Result<Self> {
        require_within("width", self.width, 0.05..=12.0, "m")?;
        require_within("length", self.length, 0.5..=500.0, "m")?;
        require_within("axial stiffness", self.axial_stiffness / 1e3, 10.0..=1e7, "MN")?;
        for (index, reading) in self.readings.iter().enumerate() {
            check(reading).map_err(|fault| fault.at_item(index))?;
        }
        if self.readings.len() < 2 || self.max_load() <= 0.0 {
            return Err(Error::invalid(
                "load",
                "a test needs two readings or more, one under load",
            ));
        }
        if self.envelope().last().is_some_and(|last| last.settlement <= 0.0) {
            let cause = "is not above zero under the greatest load; downward must be positive";
            return Err(Error::invalid("settlement", cause));
        }
        if self.excess(self.readings[0]) >= 0.0 {
            let cause = "the first reading is already past Davisson's line; \
                         give the readings in time order, from a zeroed gauge";
            return Err(Error::invalid("settlement", cause).at_item(0));
        }
        Ok(self)
    }

    /// Width of the pile, m.
    pub fn width(&self) -> f64 {
        self.width
    }

    /// Full length of the pile, m.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// A E, kN.
    pub fn axial_stiffness(&self) -> f64 {
        self.axial_stiffness
    }

    /// The readings in time order.
    pub fn readings(&self) -> &[HeadReading] {
        &self.readings
    }

    /// The greatest load, kN.
    pub fn max_load(&self) -> f64 {
        self.readings.iter().map(|reading| reading.load).fold(0.0, f64::max)
    }

    /// The line's offset, m: 3.81 mm + width/120 up to 610 mm, width/30 from 914 mm, and linear
    /// between. The form above 610 mm has no independent check.
    pub fn offset(&self) -> f64 {
        if self.standard_offset { standard_offset(self.width) } else { davisson_offset(self.width) }
    }

    /// The settlement of Davisson's line at `load` (kN), m.
    pub fn line(&self, load: f64) -> f64 {
        self.shortening(load) + self.offset()
    }

    fn shortening(&self, load: f64) -> f64 {
        load * self.length / self.axial_stiffness
    }

    fn excess(&self, reading: HeadReading) -> f64 {
        reading.settlement - self.line(reading.load)
    }

    /// The curve without its unloading: each new greatest load, creep under it, and any plunge.
    pub fn envelope(&self) -> Vec<HeadReading> {
        let mut envelope = vec![self.readings[0]];
        let mut greatest = self.readings[0].load;
        for &reading in &self.readings[1..] {
            let last = envelope[envelope.len() - 1];
            // Unloading can show a little late creep. A plunge outruns the rebound of the load shed.
            let rebound = self.shortening((last.load - reading.load).max(0.0));
            let plunges = reading.settlement - last.settlement > rebound / 2.0;
            if reading.load > greatest || plunges {
                envelope.push(reading);
                greatest = greatest.max(reading.load);
            }
        }
        envelope
    }

    /// Where the envelope first crosses the line, by linear interpolation.
    pub fn davisson(&self) -> Davisson {
        let envelope = self.envelope();
        let Some(pair) = envelope.windows(2).find(|pair| self.excess(pair[1]) >= 0.0) else {
            return Davisson::NotReached;
        };
        let share = self.excess(pair[0]) / (self.excess(pair[0]) - self.excess(pair[1]));
        let load = pair[0].load + share * (pair[1].load - pair[0].load);
        Davisson::Reached(HeadReading { load, settlement: self.line(load) })
    }

    /// The load at a settlement of a tenth of the width, or an earlier peak, kN; `None` if the test
    /// reached neither.
    pub fn load_at_tenth_of_width(&self) -> Option<f64> {
        let (envelope, tenth) = (self.envelope(), self.width / 10.0);
        let past = envelope.iter().position(|reading| reading.settlement >= tenth);
        let before = &envelope[..past.unwrap_or(envelope.len())];
        let (peak, last) = (before.iter().map(|it| it.load).fold(0.0, f64::max), before.last()?);
        let Some(next) = past.map(|past| envelope[past]) else {
            let has_failed = self.davisson() != Davisson::NotReached;
            return (has_failed && last.load < PAST_THE_PEAK * peak).then_some(peak);
        };
        Some(peak.max(chart::read(
            &[last.settlement, next.settlement],
            &[last.load, next.load],
            tenth,
        )))
    }

    /// Chin and Kondner's asymptote, from the later half of the envelope; `None` if the curve does
    /// not bend towards one.
    pub fn chin(&self) -> Option<Extrapolation> {
        extrapolation::chin(&self.loading())
    }

    /// Brinch Hansen's 80% load, from the later half of the envelope; `None` if the curve does not
    /// bend towards a peak.
    pub fn hansen(&self) -> Option<Extrapolation> {
        extrapolation::hansen(&self.loading())
    }

    /// The envelope with the last reading alone of each held load, so that the fit does not depend
    /// on how often the gauges were read.
    fn loading(&self) -> Vec<(f64, f64)> {
        let envelope = self.envelope();
        let holds = envelope.chunk_by(|a, b| a.load == b.load).filter_map(|hold| hold.last());
        holds.map(|reading| (reading.load, reading.settlement)).collect()
    }

    /// What an engineer should know of its readings and results.
    pub fn notes(&self) -> Vec<Note> {
        let first = self.readings[0];
        let not_zeroed = (first.load == 0.0 && first.settlement.abs() > 1e-4)
            .then(|| NOT_ZEROED.note().with("start", Detail::SmallLength(first.settlement)));
        let not_reached = (self.davisson() == Davisson::NotReached).then(|| NOT_REACHED.note());
        let mut extrapolations = self.chin().into_iter().chain(self.hansen());
        let is_far = extrapolations.any(|it| it.load > FAR_BEYOND * self.max_load());
        [not_zeroed, not_reached, is_far.then(|| FAR_EXTRAPOLATION.note())]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// The offset of Davisson's line for a pile of this width, m.
pub(in crate::pile) fn davisson_offset(width: f64) -> f64 {
    let ends = [standard_offset(width.min(WIDTHS[0])), width.max(WIDTHS[1]) / 30.0];
    chart::read(&WIDTHS, &ends, width)
}

fn standard_offset(width: f64) -> f64 {
    0.003_81 + width / 120.0
}

/// A gauge or load cell may read a little below zero.
fn check(reading: &HeadReading) -> Result<()> {
    require_within("load", reading.load, -20.0..=1e6, "kN")?;
    let millimetres = reading.settlement * 1e3;
    if millimetres < -2.0 {
        return Err(Error::invalid(
            "settlement",
            format!("is {millimetres:.1} mm; downward must be positive"),
        ));
    }
    require_within("settlement", millimetres, -2.0..=2000.0, "mm")
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    /// The line is 6.31 mm + 0.005 mm for each kN.
    fn capacity(readings: &[(f64, f64)]) -> Option<f64> {
        let readings = readings.iter().map(|&(load, mm)| (load, mm / 1e3));
        LoadTest::new(0.3, 10.0, 2e6, readings).unwrap().davisson().capacity()
    }

    #[test]
    fn an_unload_cycle_changes_nothing() {
        let plain = capacity(&[(0.0, 0.0), (800.0, 9.0), (1000.0, 15.0)]).unwrap();
        assert_relative_eq!(plain, 800.0 + 200.0 * 1.31 / 5.0, epsilon = 1e-9);
        let cycled = [(0.0, 0.0), (800.0, 9.0), (0.0, 7.0), (400.0, 8.5), (1000.0, 15.0)];
        assert_eq!(capacity(&cycled), Some(plain));
    }

    #[test]
    fn creep_and_a_plunge_cross_the_line_but_unloading_does_not() {
        assert_eq!(capacity(&[(0.0, 0.0), (800.0, 9.0), (800.0, 12.0)]), Some(800.0));
        let plunged = capacity(&[(0.0, 0.0), (800.0, 9.0), (700.0, 30.0)]).unwrap();
        assert_relative_eq!(plunged, 800.0 - 100.0 * 1.31 / 21.5, epsilon = 1e-9);
        assert_eq!(capacity(&[(0.0, 0.0), (800.0, 9.0), (400.0, 9.05), (0.0, 7.0)]), None);
    }

    #[test]
    fn the_offset_grows_to_a_thirtieth_of_a_large_width() {
        let test = |width| LoadTest::new(width, 20.0, 1e7, [(0.0, 0.0), (1.0, 1e-3)]).unwrap();
        for (width, millimetres) in [(0.6096, 8.89), (0.762, 19.685), (0.9144, 30.48), (1.5, 50.0)]
        {
            assert_relative_eq!(test(width).offset() * 1e3, millimetres, epsilon = 1e-9);
        }
        assert_relative_eq!(test(1.2).with_standard_offset().unwrap().offset(), 0.013_81);
    }

    #[test]
    fn upward_settlements_are_refused() {
        let fault = LoadTest::new(0.3, 10.0, 2e6, [(0.0, 0.0), (500.0, -0.02)]).unwrap_err();
        assert!(fault.to_string().contains("downward must be positive"));
    }
}
