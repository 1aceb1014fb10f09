//! Weighs drawn seabeds by how well they explain penetration records.
//!
//! Each method on each bound is a rival account of the ground. Its curve on a drawn seabed may be
//! out by one factor at all depths, which is the method's own error, and each reading by a little
//! more. The accounts that explain the records then forecast the rest of the curve.

use rand::Rng;
use rand_distr::StandardNormal;
use rayon::prelude::*;

use super::assessor::Assessor;
use super::case::{Spudcan, SpudcanCase};
use super::curve::Curve;
use super::forecast::{ForecastBand, UpdatedForecast};
use super::method::SpudcanMethod;
use super::penetration_record::{LoadReading, PenetrationRecord};
use super::probability::drops_under;
use super::seabeds::Seabed;
use super::trace::{Extent, Tracer};
use super::uncertainty::{MeanGround, SoilUncertainty};
use crate::Result;
use crate::error::require_at_most;
use crate::random::generator;

// These errors are standard deviations of a logarithm. They are round figures, not measured ones.
/// A method's error at all depths.
const METHOD_ERROR: f64 = 0.15;
/// Its further error at one depth, with that of the measured load.
const LOCAL_ERROR: f64 = 0.04;
/// The difference between the ground under two legs on one profile.
const BETWEEN_LEGS: f64 = 0.08;
/// A measured penetration may be out by this much, m.
const DEPTH_ERROR: f64 = 0.1;
/// The method's error is tried at this many values...
const FACTORS: usize = 31;
/// ...out to this many standard deviations.
const WIDEST_FACTOR: f64 = 2.5;
/// A seabed explains a record if it misses the readings by no more than this many local errors,
/// as a root mean square.
const WORST_FIT: f64 = 2.0;
/// An account whose evidence is under this share of the best one's is dropped.
const LEAST_CREDIBLE: f64 = 0.05;
/// Each account forecasts from at least this many seabeds.
const LEAST_FORECASTS: usize = 200;
/// Every drawn seabed is kept until the forecasts are made.
const MOST_SEABEDS: usize = 50_000;
/// The spacing of the forecast's points, in diameters, and the most of them.
const SPACING: f64 = 0.04;
const MOST_POINTS: f64 = 300.0;

/// One method on one bound.
struct Account<'a> {
    ground: &'a MeanGround,
    method: &'a dyn SpudcanMethod,
}

/// The logarithm of the factor on a curve that meets one reading.
#[derive(Debug, Clone, Copy)]
struct Match {
    log_factor: f64,
    /// How much less and how much more would do within the error of the penetration. It is infinite
    /// at the seabed, where a footing rests under any load that the soil can carry.
    slack: (f64, f64),
}

/// One for each reading.
type Misfit = Vec<Match>;

/// How well each drawn seabed explains one record.
pub(super) struct RecordFit {
    /// By sample, then by account; `None` where the method does not cover that seabed.
    misfits: Vec<Vec<Option<Misfit>>>,
}

/// The seabeds that are drawn about one profile, for all the legs on it.
pub(super) struct DrawnSeabeds<'a> {
    assessor: &'a Assessor,
    uncertainty: &'a SoilUncertainty,
    grounds: Vec<MeanGround>,
}

/// One plausible curve for a leg.
struct Forecast {
    curve: Curve,
    factor: f64,
    weight: f64,
}

impl<'a> DrawnSeabeds<'a> {
    /// `None` if no strength is known.
    pub(super) fn about(
        case: &SpudcanCase,
        assessor: &'a Assessor,
        uncertainty: &'a SoilUncertainty,
    ) -> Result<Option<Self>> {
        uncertainty.check()?;
        require_at_most("drawn seabeds with a record", uncertainty.samples, MOST_SEABEDS)?;
        let (spudcan, seabeds) = assessor.prepare(case)?;
        let known = seabeds.iter().filter_map(Seabed::central_ground);
        let grounds: Vec<_> = known.map(|it| MeanGround::of(it, spudcan.diameter())).collect();
        Ok((!grounds.is_empty()).then_some(Self { assessor, uncertainty, grounds }))
    }

    fn accounts(&self) -> impl Iterator<Item = Account<'_>> {
        self.grounds.iter().flat_map(|ground| {
            self.assessor.distinct_quick_methods().map(move |method| Account { ground, method })
        })
    }

    /// `None` if no drawn seabed explains the record.
    pub(super) fn fit(&self, spudcan: &Spudcan, record: &PenetrationRecord) -> Option<RecordFit> {
        let readings = record.at_failure(spudcan.diameter());
        let depths = || readings.iter().map(|reading| reading.penetration);
        let deepest = depths().fold(0.0, f64::max) + DEPTH_ERROR;
        let extent =
            if depths().any(|it| it < DEPTH_ERROR) { Extent::Whole } else { Extent::Peaks };
        let on_sample = |sample: usize| {
            let mut misfits = Vec::new();
            for ground in &self.grounds {
                let drawn = self.uncertainty.draw(ground, sample);
                let mut footing = self.assessor.footing(spudcan, &drawn);
                footing.stop_at(deepest + spudcan.diameter() / 10.0);
                misfits.extend(self.assessor.distinct_quick_methods().map(|method| {
                    let tracer = Tracer::new(method, &footing).ok()?;
                    // A method that stops early could not forecast the rest.
                    let is_whole = tracer.resistance.deepest() >= *footing.depths().last()?;
                    let curve = tracer.curve(extent).ok().filter(|_| is_whole)?;
                    Some(misfit(&curve, &readings))
                }));
            }
            misfits
        };
        let misfits: Vec<_> =
            (0..self.uncertainty.samples).into_par_iter().map(on_sample).collect();
        let explains = |misfit: &Misfit| {
            let worst = WORST_FIT.powi(2) * misfit.len() as f64;
            log_factors().any(|factor| squared_errors(misfit, factor, LOCAL_ERROR) <= worst)
        };
        misfits.iter().flatten().flatten().any(explains).then_some(RecordFit { misfits })
    }

    /// The forecast for a leg from its `own` record, if it has one, and those of `others`.
    pub(super) fn forecast(
        &self,
        spudcan: &Spudcan,
        own: Option<&RecordFit>,
        others: &[&RecordFit],
    ) -> Option<UpdatedForecast> {
        let elsewhere = LOCAL_ERROR.hypot(BETWEEN_LEGS);
        let records: Vec<(&RecordFit, f64)> = own
            .map(|fit| (fit, LOCAL_ERROR))
            .into_iter()
            .chain(others.iter().map(|&fit| (fit, elsewhere)))
            .collect();
        let accounts: Vec<Account> = self.accounts().collect();
        let weights: Vec<Vec<f64>> = (0..accounts.len())
            .into_par_iter()
            .map(|index| self.weights(index, &records))
            .collect();
        let evidence: Vec<f64> = weights.iter().map(|weights| weights.iter().sum()).collect();
        let least = LEAST_CREDIBLE * evidence.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let credible: Vec<usize> =
            (0..accounts.len()).filter(|&it| evidence[it] >= least).collect();

        let count = (self.uncertainty.samples / 2 / credible.len().max(1)).max(LEAST_FORECASTS);
        let scatter = if own.is_some() { LOCAL_ERROR } else { elsewhere };
        let by_account = credible.iter().map(|&index| {
            self.forecasts(spudcan, &accounts[index], &weights[index], count, scatter)
        });
        let by_account: Vec<Vec<Forecast>> = by_account.filter(|it| !it.is_empty()).collect();
        let of_seabed = |sample: usize| -> f64 {
            credible.iter().flat_map(|&it| &weights[it][sample * FACTORS..][..FACTORS]).sum()
        };
        let total: f64 = credible.iter().map(|&index| evidence[index]).sum();
        let shares = (0..self.uncertainty.samples).map(|sample| of_seabed(sample) / total);
        summarise(spudcan, &by_account, 1.0 / shares.map(|share| share * share).sum::<f64>())
    }

    /// For one account, the weight of each sample with each factor in turn.
    fn weights(&self, account: usize, records: &[(&RecordFit, f64)]) -> Vec<f64> {
        let weight = |sample: usize, factor: f64| {
            let errors = records.iter().map(|&(fit, error)| {
                let misfit = fit.misfits[sample][account].as_ref();
                misfit.map_or(f64::INFINITY, |misfit| squared_errors(misfit, factor, error))
            });
            (-0.5 * ((factor / METHOD_ERROR).powi(2) + errors.sum::<f64>())).exp()
        };
        let samples = 0..self.uncertainty.samples;
        samples.flat_map(|sample| log_factors().map(move |factor| weight(sample, factor))).collect()
    }

    /// `count` curves of one account, picked evenly through its weights.
    fn forecasts(
        &self,
        spudcan: &Spudcan,
        account: &Account,
        weights: &[f64],
        count: usize,
        scatter: f64,
    ) -> Vec<Forecast> {
        let running = weights.iter().scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        let running: Vec<f64> = running.collect();
        let weight = running[running.len() - 1] / count as f64;
        let pick =
            |index: usize| running.partition_point(|&sum| sum < (index as f64 + 0.5) * weight);
        let picks: Vec<(usize, usize)> = (0..count).map(|index| (index, pick(index))).collect();
        let factors: Vec<f64> = log_factors().collect();
        let on_seabed = |picks: &[(usize, usize)]| {
            let drawn = self.uncertainty.draw(account.ground, picks[0].1 / FACTORS);
            let footing = self.assessor.footing(spudcan, &drawn);
            let curve =
                Tracer::new(account.method, &footing).and_then(|it| it.curve(Extent::Whole));
            let forecast = |&(index, pick): &(usize, usize)| {
                // The streams below `samples` drew the seabeds.
                let stream = (self.uncertainty.samples + index) as u64;
                let local: f64 = generator(self.uncertainty.seed, stream).sample(StandardNormal);
                let factor = (factors[pick % FACTORS] + scatter * local).exp();
                Some(Forecast { curve: curve.clone().ok()?, factor, weight })
            };
            picks.iter().filter_map(forecast).collect::<Vec<_>>()
        };
        picks.par_chunk_by(|a, b| a.1 / FACTORS == b.1 / FACTORS).flat_map_iter(on_seabed).collect()
    }
}

fn log_factors() -> impl Iterator<Item = f64> {
    let half = (FACTORS / 2) as f64;
    (0..FACTORS).map(move |index| (index as f64 - half) / half * WIDEST_FACTOR * METHOD_ERROR)
}

fn misfit(curve: &Curve, readings: &[LoadReading]) -> Misfit {
    let envelope = curve.envelope();
    let of = |&LoadReading { penetration, load }: &LoadReading| {
        let factor_at = |depth: f64| (load / envelope.load_at(depth)).ln();
        let [least, exact, most] =
            [DEPTH_ERROR, 0.0, -DEPTH_ERROR].map(|it| factor_at(penetration + it));
        match exact.is_finite() {
            true => Match { log_factor: exact, slack: (exact - least, most - exact) },
            false => Match { log_factor: least, slack: (0.0, f64::INFINITY) },
        }
    };
    readings.iter().map(of).collect()
}

/// The sum of the squared misses, in units of `error`, of a curve that is scaled by `log_factor`.
fn squared_errors(misfit: &Misfit, log_factor: f64, error: f64) -> f64 {
    let squared = |reading: &Match| {
        let miss = log_factor - reading.log_factor;
        let slack = if miss < 0.0 { reading.slack.0 } else { reading.slack.1 };
        // An error that is spread evenly over ±s has the variance s²/3.
        miss * miss / (error * error + slack * slack / 3.0)
    };
    misfit.iter().map(squared).sum()
}

fn summarise(
    spudcan: &Spudcan,
    by_account: &[Vec<Forecast>],
    effective_seabeds: f64,
) -> Option<UpdatedForecast> {
    let all = || by_account.iter().flatten();
    let total: f64 = all().map(|it| it.weight).sum();
    let end = ForecastBand::of(all().map(|it| (it.curve.depth(), it.weight)))?.upper;
    let (tip, spacing) =
        (spudcan.tip_depth(0.0), (SPACING * spudcan.diameter()).max(end / MOST_POINTS));
    let on_cone =
        (0..8).map(|step| tip * (f64::from(step) / 8.0 - 1.0)).filter(|&depth| depth < 0.0);
    let depths: Vec<f64> =
        on_cone.chain((0..=(end / spacing) as usize).map(|it| it as f64 * spacing)).collect();
    let band_at = |&depth: &f64| {
        let loads = all().filter_map(|it| Some((it.factor * it.curve.load_at(depth)?, it.weight)));
        Some((depth, ForecastBand::of(loads)?))
    };
    // Scaling a curve up is the same as scaling the preload down.
    let preload = |it: &Forecast| spudcan.preload().map(|preload| preload / it.factor);
    let peaks = || {
        all().filter_map(|it| {
            Some((it.factor * it.curve.governing_peak(preload(it))?.load, it.weight))
        })
    };
    let has_peak = peaks().map(|(_, weight)| weight).sum::<f64>() > total / 2.0;
    let stops = all().filter_map(|it| {
        let depth = it.curve.envelope().depth_at(preload(it)?);
        // A method that stops early does not say that the leg goes on.
        Some((depth.or((it.curve.depth() >= end * 0.9).then_some(f64::INFINITY))?, it.weight))
    });
    let chance = |forecasts: &Vec<Forecast>| {
        let punches = |it: &&Forecast| preload(it).is_some_and(|load| drops_under(&it.curve, load));
        forecasts.iter().filter(punches).count() as f64 / forecasts.len() as f64
    };
    Some(UpdatedForecast {
        curve: depths.par_iter().filter_map(band_at).collect(),
        peak: ForecastBand::of(peaks()).filter(|_| has_peak),
        penetration: ForecastBand::of(stops).filter(|band| band.upper.is_finite()),
        probability: spudcan.preload().and(by_account.iter().map(chance).reduce(f64::max)),
        effective_seabeds,
    })
}
