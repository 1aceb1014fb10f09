//! Load against penetration for one leg.

use crate::report::plot::{self, Axis, Plot};
use crate::soil::Profile;
use crate::spudcan::{Assessment, Curve, FallGrade, Leg, MethodOutcome, Recovery, Spudcan};
use crate::units::{Unit, UnitSystem};

const UPDATED_COLOUR: usize = 7;
const MARGIN_COLOUR: usize = 8;
const LEARNED_COLOUR: usize = 6;

/// What one chart shows.
pub(super) struct Chart<'a> {
    pub(super) leg: &'a Leg,
    pub(super) spudcan: &'a Spudcan,
    pub(super) profile: &'a Profile,
    pub(super) assessment: &'a Assessment,
    /// One for each outcome.
    pub(super) curves: &'a [Curve],
    pub(super) margin: f64,
}

impl Chart<'_> {
    pub(super) fn plot(&self, system: UnitSystem) -> Plot {
        let spudcan = self.spudcan;
        let safe = spudcan.preload().map(|preload| preload * self.margin);
        let learned = self.assessment.learned.as_ref().map(|it| it.pressure * spudcan.area());
        // Sand or deep clay can carry a hundred times the preload, which would flatten the rest.
        let peaks = self.drawn().filter_map(|(outcome, _)| Some(outcome.peak?.load)).chain(learned);
        let peaks = peaks.map(|load| safe.map_or(load, |safe| load.min(2.0 * safe)));
        let measured = self.measured().map(|(load, _)| load);
        let greatest = peaks.chain(safe).chain(measured).reduce(f64::max);
        let load = Axis::quantity("Leg load", Unit::MN.in_system(system)).with_zero();
        let load = greatest.into_iter().fold(load, |axis, most| axis.range(0.0, 1.25 * most));
        let depth = Axis::depth(Unit::M.in_system(system));
        let depth = depth.range(-spudcan.tip_depth(0.0), self.depth_shown());

        let plot = Plot::new("Load against the penetration of the widest section", load, depth);
        let plot =
            self.with_curves(self.with_forecast(plot.size(plot::FULL, 430).soil_log(self.profile)));
        let plot = match self.leg.record {
            Some(_) => plot.points("measured", plot::INK, self.measured()),
            None => plot,
        };
        let marks = [
            ("preload", plot::INK, spudcan.preload()),
            ("preload × margin", MARGIN_COLOUR, safe),
            ("learned peak", LEARNED_COLOUR, learned),
        ];
        let plot = marks.into_iter().fold(plot, |plot, (label, colour, load)| match load {
            Some(load) => plot.vertical(label, colour, load),
            None => plot,
        });
        let end_of_leg = spudcan.reach().map(|reach| reach.reserve(spudcan.tip_depth(0.0)));
        end_of_leg
            .into_iter()
            .fold(plot, |plot, it| plot.horizontal("end of leg", MARGIN_COLOUR, it))
    }

    /// On one seabed every method; on several, the worst method of each.
    fn drawn(&self) -> impl Iterator<Item = (&MethodOutcome, &Curve)> {
        let outcomes = self.assessment.outcomes.iter().zip(self.curves);
        outcomes.filter(|(outcome, _)| outcome.seabed.is_empty() || outcome.governs_seabed)
    }

    /// At most a few hundred readings, as load and depth.
    fn measured(&self) -> impl Iterator<Item = (f64, f64)> {
        let readings = self.leg.record.as_ref().map_or(&[][..], |record| record.readings());
        readings.iter().step_by(1 + readings.len() / 300).map(|it| (it.load, it.penetration))
    }

    fn with_forecast(&self, plot: Plot) -> Plot {
        let Some(forecast) = &self.assessment.updated else { return plot };
        let points = forecast.curve.iter();
        let lower = points.clone().map(|&(depth, band)| (band.lower, depth));
        let upper = points.clone().map(|&(depth, band)| (band.upper, depth));
        let median = points.map(|&(depth, band)| (band.median, depth));
        plot.band("90% band", UPDATED_COLOUR, lower, upper).dashed(
            "updated",
            UPDATED_COLOUR,
            median,
        )
    }

    /// Methods that give the same curve share a line.
    fn with_curves(&self, plot: Plot) -> Plot {
        let mut lines: Vec<(String, &Curve)> = Vec::new();
        for (outcome, curve) in self.drawn() {
            let name = match outcome.seabed.as_str() {
                "" => outcome.method.to_string(),
                seabed => format!("{seabed}: {}", outcome.method),
            };
            match lines.iter_mut().find(|(_, known)| known.points == curve.points) {
                Some((label, _)) => *label = format!("{label} and {name}"),
                None => lines.push((name, curve)),
            }
        }
        lines.into_iter().enumerate().fold(plot, |plot, (colour, (label, curve))| {
            let peaks = curve.peaks.iter().filter(|peak| peak.grade > FallGrade::Slight);
            plot.line(&label, colour, curve.points.iter().map(|point| (point.load, point.depth)))
                .points("", colour, peaks.map(|peak| (peak.load, peak.depth)))
        })
    }

    /// A diameter past the last event, or the whole profile if some leg does not come to rest.
    pub(super) fn depth_shown(&self) -> f64 {
        let events = self.drawn().flat_map(|(outcome, _)| {
            let recovery = outcome.peak.map_or(0.0, |peak| match peak.recovery {
                Recovery::At(depth) => depth,
                Recovery::NoDrop => peak.depth,
                Recovery::Beyond(_) | Recovery::Never => outcome.curve_depth,
            });
            [recovery, outcome.penetration.unwrap_or(outcome.curve_depth)]
        });
        let last = events.chain(self.measured().map(|(_, depth)| depth)).fold(0.0, f64::max);
        let whole = self.curves.iter().map(Curve::depth).fold(self.profile.depth(), f64::max);
        (last + self.spudcan.diameter()).min(whole)
    }
}
