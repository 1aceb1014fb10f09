//! The Unified CPT method: Lehane et al. (2020) in sand, and Lehane et al. (2022) in silt and clay.
//!
//! D is the outer diameter or the side of a square, Di the inner diameter, and h the height above
//! the toe.

use super::cone_koppejan::Koppejan;
use super::cone_log::{ConeLog, RunningSums, Slice};
use crate::note::{Detail, Note, NoteKind};
use crate::pile::case::PileCase;
use crate::pile::method::{Direction, Plugging, Springs, UnitResistance};
use crate::pile::section::PileType;
use crate::pile::segment::{Segment, SoilPoint};
use crate::pile::settings::Settings;
use crate::pile::trace::Trace;

const H_SECTION: NoteKind =
    NoteKind::caution("unified-h-section", "the Unified method does not cover H sections");
const SENSITIVE_CLAY: NoteKind = NoteKind::warning(
    "unified-sensitive-clay",
    "the shaft passes sensitive clay, where the Unified method takes {factor} of the usual \
     friction; load tests have given 0.3 to 0.7",
);
const WIDER_THAN_TESTS: NoteKind = NoteKind::warning(
    "unified-wider-than-tests",
    "no pile behind the Unified method was wider than {width}",
);
const MEANS_A_TENTH: NoteKind = NoteKind::info(
    "unified-basis",
    "the Unified method gives the load at a settlement of D/10 on an impact-driven pile, which is \
     about 1.4 times the Davisson load",
);

/// The diameter of the standard cone, m.
const CONE_DIAMETER: f64 = 0.0357;

/// Soil is silt above the first Ic, and clay above the second.
const SILT_IC: f64 = 2.05;
const CLAY_IC: f64 = 2.5;

/// tan 29°, the friction coefficient between sand and any pile.
const TAN_DELTA: f64 = 0.554_309_051_452_769;

/// Friction in sand and silt in tension, over that in compression.
const TENSION_RATIO: f64 = 0.75;

/// Friction falls as h/D to the first power in sand, and as h/D* to the second in clay.
const SAND_FATIGUE: f64 = -0.4;
const CLAY_FATIGUE: f64 = -0.25;

/// The widest pile in the method's database, m.
const WIDEST_TESTED: f64 = 3.0;

/// A pipe wider than this cores through clay, and bears on the soil just under its wall, m.
const LARGE_PIPE: f64 = 2.0;

/// Less sensitive clay than this along the shaft is not worth a warning, m.
const NOTABLE_SENSITIVE_LENGTH: f64 = 0.5;

/// Each band of the shaft ends this many times as far above the toe as it starts.
const BAND_GROWTH: f64 = 1.08;

pub(super) struct Unified {
    log: ConeLog,
    koppejan: Koppejan,
    section: Section,
    sensitive_factor: f64,
    /// Of the three [`Section::frictions`].
    sums: RunningSums<3>,
    bands: Vec<ShaftBand>,
    embedded_top: f64,
    shaft_top: f64,
}

/// What the method takes from the pile.
#[derive(Clone, Copy)]
struct Section {
    width: f64,
    /// D* = √(D² − Di²).
    equivalent_width: f64,
    /// `None` if the end is closed.
    wall: Option<f64>,
    plug_length_ratio: f64,
    /// Are = 1 − PLR (Di/D)².
    area_ratio: f64,
    /// Are^0.3.
    displacement_factor: f64,
}

/// A length of shaft, with the mean over it of each factor that depends on h.
///
/// Bands move with the toe and widen away from it, so a shaft of any length is a few dozen
/// look-ups, within 0.1% of the full integral.
struct ShaftBand {
    /// h at its top.
    height: f64,
    sand_factor: f64,
    clay_factor: f64,
}

impl Section {
    fn of(case: &PileCase, settings: &Settings) -> Self {
        let (width, inner) = (case.pile().width(), case.pile().inner_diameter());
        let bore = inner.unwrap_or(0.0);
        let estimated = (0.3 * (bore / CONE_DIAMETER).sqrt()).tanh();
        let plug_length_ratio = settings.plug_length_ratio.unwrap_or(estimated);
        let area_ratio = 1.0 - plug_length_ratio * (bore / width).powi(2);
        Self {
            width,
            equivalent_width: (width * width - bore * bore).sqrt(),
            wall: inner.map(|inner| (width - inner) / 2.0),
            plug_length_ratio,
            area_ratio,
            displacement_factor: area_ratio.powf(0.3),
        }
    }

    /// The friction in compression just above the toe, kPa, in three parts: from the stationary
    /// radial stress in sand, from dilation in sand, and in clay.
    fn frictions(&self, slice: &Slice, sensitive_factor: f64) -> [f64; 3] {
        if slice.is_sensitive {
            return [0.0, 0.0, sensitive_factor * 0.07 * slice.qt];
        }
        if slice.ic > CLAY_IC {
            return [0.0, 0.0, 0.07 * slice.qt];
        }
        let q = drained_resistance(slice);
        let stationary = q / 44.0 * self.displacement_factor;
        let dilation = match q > 0.0 {
            true => q / 10.0 * (q / slice.stress).powf(-0.33) * CONE_DIAMETER / self.width,
            false => 0.0,
        };
        [stationary * TAN_DELTA, dilation * TAN_DELTA, 0.0]
    }

    fn bands(&self, longest: f64) -> Vec<ShaftBand> {
        // The integral of max(1, h/width)^power from the toe up.
        let integral = |height: f64, width: f64, power: f64| match height / width {
            ..=1.0 => height,
            ratio => width * (1.0 + (ratio.powf(1.0 + power) - 1.0) / (1.0 + power)),
        };
        let integrals = |height| {
            let sand = integral(height, self.width, SAND_FATIGUE);
            (height, sand, integral(height, self.equivalent_width, CLAY_FATIGUE))
        };
        let (mut bands, mut foot) = (Vec::new(), integrals(0.0));
        while foot.0 < longest {
            let top = integrals((foot.0 * BAND_GROWTH).max(self.equivalent_width));
            let mean = |upper: f64, lower: f64| (upper - lower) / (top.0 - foot.0);
            let (sand_factor, clay_factor) = (mean(top.1, foot.1), mean(top.2, foot.2));
            bands.push(ShaftBand { height: top.0, sand_factor, clay_factor });
            foot = top;
        }
        bands
    }
}

/// qt, raised in silt to what a clean sand of the same density would give.
fn drained_resistance(slice: &Slice) -> f64 {
    let is_silt = slice.ic > SILT_IC && slice.ic <= CLAY_IC && !slice.is_sensitive;
    let factor = if is_silt { 3.93 * slice.ic.powi(2) - 14.78 * slice.ic + 14.78 } else { 1.0 };
    factor * slice.qt
}

fn sand_share(direction: Direction) -> f64 {
    match direction {
        Direction::Compression => 1.0,
        Direction::Tension => TENSION_RATIO,
    }
}

impl Unified {
    pub(super) fn new(case: &PileCase, settings: &Settings) -> Result<Self, Note> {
        if case.pile().pile_type() == PileType::H {
            return Err(H_SECTION.note());
        }
        let (log, section) = (ConeLog::new(case)?, Section::of(case, settings));
        let sensitive_factor = settings.sensitive_factor;
        Ok(Self {
            sums: RunningSums::new(&log, |slice| section.frictions(slice, sensitive_factor)),
            koppejan: Koppejan::new(&log, section.width, drained_resistance),
            bands: section.bands(case.profile().depth()),
            embedded_top: case.embedded_top(),
            shaft_top: case.shaft_top(),
            log,
            section,
            sensitive_factor,
        })
    }

    fn is_clay_below(&self, toe: f64) -> bool {
        self.log.mean(toe, toe + self.section.width, |slice| slice.ic) > CLAY_IC
    }

    /// qp, and the share of it that the gross area bears at a settlement of D/10.
    fn toe_terms(&self, toe: f64, trace: &mut Trace) -> Result<(f64, f64), Note> {
        let Section { width, wall, area_ratio, .. } = self.section;
        self.log.require_toe_zone(toe, toe + width)?;
        if self.is_clay_below(toe) {
            let mean_over = |depth: f64| self.log.mean(toe, toe + depth, |slice| slice.qt);
            let under_wall =
                wall.filter(|_| width > LARGE_PIPE).map(|wall| (20.0 * wall).min(width));
            let qp = mean_over(width).min(under_wall.map_or(f64::INFINITY, mean_over));
            return Ok((
                trace.quantity("qp in clay", Detail::ConeResistance, qp),
                0.2 + 0.6 * area_ratio,
            ));
        }
        self.log.require_toe_zone(toe, toe + 1.5 * width)?;
        let qp = self.log.mean(toe - 1.5 * width, toe + 1.5 * width, drained_resistance);
        trace.quantity("qp in sand", Detail::ConeResistance, qp);
        let is_short_and_open = wall.is_some() && toe - self.embedded_top <= 5.0 * width;
        let limit = if is_short_and_open { area_ratio } else { f64::INFINITY };
        Ok((qp, trace.limited(0.12 + 0.38 * area_ratio, limit, "L/D of 5 or less: Are qp")))
    }
}

impl UnitResistance for Unified {
    fn shaft(
        &self,
        at: &SoilPoint,
        toe: f64,
        direction: Direction,
        _: &mut Trace,
    ) -> Result<f64, Note> {
        let slice = self.log.at(at.depth);
        self.log.require_shaft(slice.top, slice.bottom)?;
        let [stationary, dilation, clay] = self.section.frictions(slice, self.sensitive_factor);
        let fatigue = |width: f64, power| ((toe - at.depth) / width).max(1.0).powf(power);
        let sand = stationary * fatigue(self.section.width, SAND_FATIGUE) + dilation;
        Ok(sand_share(direction) * sand
            + clay * fatigue(self.section.equivalent_width, CLAY_FATIGUE))
    }

    fn summed_shaft(&self, top: f64, bottom: f64, toe: f64, direction: Direction) -> Option<f64> {
        self.log.require_shaft(top, bottom).ok()?;
        let first = self.bands.partition_point(|band| band.height <= toe - bottom);
        let (mut below, mut sand, mut clay) = (self.sums.down_to(&self.log, bottom), 0.0, 0.0);
        for band in &self.bands[first..] {
            let above = self.sums.down_to(&self.log, (toe - band.height).max(top));
            sand += band.sand_factor * (below[0] - above[0]) + (below[1] - above[1]);
            clay += band.clay_factor * (below[2] - above[2]);
            if toe - band.height <= top {
                break;
            }
            below = above;
        }
        Some((sand_share(direction) * sand + clay).max(0.0))
    }

    fn mean_shaft(
        &self,
        segment: &Segment,
        toe: f64,
        direction: Direction,
        trace: &mut Trace,
    ) -> Result<f64, Note> {
        let (top, bottom) = (segment.top(), segment.bottom());
        self.log.require_shaft(top, bottom)?;
        if trace.keeps_steps() {
            trace.quantity("qt", Detail::ConeResistance, self.log.mean(top, bottom, |it| it.qt));
            if self.log.is_sounding() {
                trace.factor("Ic", self.log.mean(top, bottom, |slice| slice.ic));
            }
            trace.quantity("h", Detail::Length, toe - (top + bottom) / 2.0);
            let sensitive = self.log.mean(top, bottom, |slice| f64::from(slice.is_sensitive));
            trace.limit_if(sensitive > 0.1, "sensitive clay");
        }
        Ok(self.summed_shaft(top, bottom, toe, direction).unwrap_or(0.0) / segment.length())
    }

    fn toe(&self, at: &SoilPoint, trace: &mut Trace) -> Result<f64, Note> {
        let (qp, share) = self.toe_terms(at.depth, trace)?;
        if trace.keeps_steps() {
            let average = self.koppejan.average(&self.log, at.depth);
            trace.quantity("Koppejan's average", Detail::ConeResistance, average);
        }
        Ok(trace.factor("toe resistance / qp", share) * qp)
    }

    fn design_toe(&self, at: &SoilPoint) -> Option<f64> {
        self.log.is_sounding().then_some(())?;
        let (qp, share) = self.toe_terms(at.depth, &mut Trace::silent()).ok()?;
        Some(share * self.koppejan.for_design(&self.log, at.depth, qp))
    }

    fn plugging(&self) -> Plugging {
        Plugging::InUnitResistance
    }

    fn springs(&self, at: &SoilPoint) -> Springs {
        match self.log.at(at.depth) {
            slice if slice.is_sensitive || slice.ic > CLAY_IC || slice.qt <= 0.0 => {
                Springs::ApiClay
            }
            slice => Springs::UnifiedSand { cone_resistance: drained_resistance(slice) },
        }
    }

    fn remarks(&self, toe: &SoilPoint, trace: &mut Trace) {
        if self.section.wall.is_some() {
            trace.factor("PLR", self.section.plug_length_ratio);
            trace.factor("Are", self.section.area_ratio);
            trace.quantity("D*", Detail::SmallLength, self.section.equivalent_width);
        }
        let sensitive = self.log.between(self.shaft_top, toe.depth).filter(|it| it.0.is_sensitive);
        if sensitive.map(|(_, length)| length).sum::<f64>() >= NOTABLE_SENSITIVE_LENGTH {
            trace.note(SENSITIVE_CLAY.note().with("factor", Detail::Number(self.sensitive_factor)));
        }
        if self.section.width > WIDEST_TESTED {
            trace.note(WIDER_THAN_TESTS.note().with("width", Detail::Length(WIDEST_TESTED)));
        }
        trace.note_if(true, &MEANS_A_TENTH);
    }
}
