//! The factors that design codes put on a calculated resistance.

use std::collections::BTreeMap;

use super::load::DesignLoad;
use crate::error::require_within;
use crate::note::{Detail, Note, NoteKind};
use crate::soil::chart;
use crate::{Error, Result};

const NO_FACTOR: NoteKind = NoteKind::caution(
    "no-resistance-factor",
    "AASHTO has no resistance factor for this method; give one under the name {name}",
);
const NO_CODE: NoteKind = NoteKind::warning(
    "load-without-factor",
    "the design load needs a safety factor, a resistance factor or a code; none is assumed",
);
const EUROCODE_FACTORS: NoteKind = NoteKind::caution(
    "eurocode-factors",
    "Eurocode 7 for {profiles} profile(s): xi3 = {xi3}, xi4 = {xi4}, gamma-t = {gamma-t}, \
     gamma-st = {gamma-st}, model = {model}. The load is taken as factored by set A1. National \
     annexes differ, and no compliance is claimed",
);
const AASHTO_FACTORS: NoteKind = NoteKind::caution(
    "aashto-factors",
    "AASHTO resistance factors: {factors}. The load is taken as factored, and no compliance is \
     claimed",
);

/// EN 1997-1 (2004): the correlation factors on the mean and on the least of so many profiles.
const PROFILES: [f64; 7] = [1.0, 2.0, 3.0, 4.0, 5.0, 7.0, 10.0];
const XI3: [f64; 7] = [1.40, 1.35, 1.33, 1.31, 1.29, 1.27, 1.25];
const XI4: [f64; 7] = [1.40, 1.27, 1.23, 1.20, 1.15, 1.12, 1.08];

/// Its partial factors of set R2 for driven piles, and no model factor.
const EUROCODE: [(&str, f64); 3] = [("gamma-t", 1.1), ("gamma-st", 1.15), ("model", 1.0)];

/// AASHTO (2014): Nordlund in sand, the alpha method in clay, and the lambda method.
const AASHTO: [(&str, f64); 6] = [
    ("fhwa-sand", 0.45),
    ("fhwa-clay", 0.35),
    ("fhwa-sand-tension", 0.35),
    ("fhwa-clay-tension", 0.25),
    ("lambda", 0.40),
    ("lambda-tension", 0.30),
];

/// A code's factors on resistance. Using them is no claim of compliance with that code.
///
/// ```
/// use geocapacity::pile::Code;
///
/// let national_annex = Code::eurocode_7().with_factor("gamma-t", 1.3)?.with_factor("model", 1.4)?;
/// let with_unified = Code::aashto().with_factor("unified", 0.5)?;
/// # Ok::<(), geocapacity::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Code {
    standard: Standard,
    factors: BTreeMap<String, f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Standard {
    Eurocode7,
    Aashto,
}

/// What one method's resistance is multiplied by.
#[derive(Debug, Clone, Copy)]
pub(super) struct Factors {
    pub compression: BySoil,
    pub tension: BySoil,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct BySoil {
    pub sand: f64,
    pub clay: f64,
}

impl BySoil {
    fn both(factor: f64) -> Self {
        Self { sand: factor, clay: factor }
    }

    /// The factor on a resistance of which this share comes from clay.
    pub fn mixed(self, clay_share: f64) -> f64 {
        self.sand + (self.clay - self.sand) * clay_share
    }
}

impl Factors {
    /// A load's own resistance factor prevails over the code's.
    pub fn new(load: &DesignLoad, code: Option<&Code>, method: &str) -> Result<Self, Note> {
        match (load.own_factor().map(BySoil::both), code) {
            (Some(own), _) => Ok(Self { compression: own, tension: own }),
            (None, Some(code)) => code.factors_on(method, load),
            (None, None) => Err(NO_CODE.note()),
        }
    }
}

/// What the mean and the least of the profiles' resistances are divided by.
#[derive(Debug, Clone, Copy)]
pub(super) struct Correlation {
    pub mean: f64,
    pub least: f64,
}

impl Correlation {
    pub fn new(code: Option<&Code>, profiles: usize) -> Self {
        let Some(code) = code.filter(|code| code.standard == Standard::Eurocode7) else {
            return Self { mean: 1.0, least: 1.0 };
        };
        let factor = |name, table: [f64; 7]| {
            code.get(name).unwrap_or_else(|| chart::read(&PROFILES, &table, profiles as f64))
        };
        Self { mean: factor("xi3", XI3), least: factor("xi4", XI4) }
    }
}

impl Code {
    /// EN 1997-1 (2004), with its recommended values. The characteristic resistance is the lesser
    /// of the profiles' mean over `xi3` and their least over `xi4`. It is divided by `model` (1),
    /// and by `gamma-t` (1.1) in compression or `gamma-st` (1.15) in tension.
    pub fn eurocode_7() -> Self {
        Self::new(Standard::Eurocode7, &EUROCODE)
    }

    /// AASHTO LRFD (2014): each method's own resistance factor. A factor is named after its
    /// method, with `-sand` or `-clay` and then `-tension` where they apply, as in
    /// `fhwa-clay-tension`. A method without one takes no part in design.
    pub fn aashto() -> Self {
        Self::new(Standard::Aashto, &AASHTO)
    }

    fn new(standard: Standard, factors: &[(&str, f64)]) -> Self {
        Self { standard, factors: factors.iter().map(|&(name, it)| (name.into(), it)).collect() }
    }

    /// Replaces or adds a factor. Under AASHTO, `fhwa` replaces `fhwa-sand` and `fhwa-clay`.
    ///
    /// # Errors
    ///
    /// A name that Eurocode 7 does not have, or a value outside 1 to 5 (Eurocode 7) or 0.1 to 1
    /// (AASHTO).
    pub fn with_factor(mut self, name: &str, value: f64) -> Result<Self> {
        let name = name.trim().to_lowercase().replace(['_', ' '], "-");
        match self.standard {
            Standard::Eurocode7 => {
                if !self.factors.contains_key(&name) && !["xi3", "xi4"].contains(&name.as_str()) {
                    let cause = "is not one of xi3, xi4, gamma-t, gamma-st and model";
                    return Err(Error::invalid(name, cause));
                }
                require_within(&name, value, 1.0..=5.0, "")?;
            }
            Standard::Aashto => {
                require_within(&name, value, 0.1..=1.0, "")?;
                self.factors.retain(|known, _| without_soil(known) != name);
            }
        }
        self.factors.insert(name, value);
        Ok(self)
    }

    /// Whether it takes the mean of the profiles, and so needs each one's resistance exactly.
    pub(super) fn takes_a_mean(&self) -> bool {
        self.standard == Standard::Eurocode7
    }

    /// The first factor that is named after none of `methods`.
    pub(super) fn stray_factor(&self, methods: &[&str]) -> Option<&str> {
        let is_stray = |name: &&str| {
            let name = without_soil(name);
            !methods.contains(&name.trim_end_matches("-tension"))
        };
        let names = self.factors.keys().map(String::as_str);
        names.filter(|_| self.standard == Standard::Aashto).find(is_stray)
    }

    fn get(&self, name: &str) -> Option<f64> {
        self.factors.get(name).copied()
    }

    fn factors_on(&self, method: &str, load: &DesignLoad) -> Result<Factors, Note> {
        let factors = |partial: &str, suffix: &str, acts: bool| match self.standard {
            Standard::Eurocode7 => {
                Ok(BySoil::both(1.0 / (self.factors[partial] * self.factors["model"])))
            }
            Standard::Aashto => {
                let name = format!("{method}{suffix}");
                let by_soil = |soil| {
                    let factor = self.get(&format!("{method}-{soil}{suffix}")).or(self.get(&name));
                    let unused = (!acts).then_some(1.0);
                    factor.or(unused).ok_or_else(|| NO_FACTOR.note().with("name", &name))
                };
                Ok::<_, Note>(BySoil { sand: by_soil("sand")?, clay: by_soil("clay")? })
            }
        };
        Ok(Factors {
            compression: factors("gamma-t", "", load.load() > 0.0)?,
            tension: factors("gamma-st", "-tension", load.tension() > 0.0)?,
        })
    }

    /// Every factor, for a design over so many profiles.
    pub(super) fn note(&self, profiles: usize) -> Note {
        match self.standard {
            Standard::Eurocode7 => {
                let Correlation { mean, least } = Correlation::new(Some(self), profiles);
                let partial = EUROCODE.map(|(name, _)| (name, self.factors[name]));
                let note = EUROCODE_FACTORS.note().with("profiles", profiles);
                let factors = [("xi3", mean), ("xi4", least)].into_iter().chain(partial);
                factors.fold(note, |note, (name, value)| note.with(name, Detail::Number(value)))
            }
            Standard::Aashto => {
                let factors = self.factors.iter().map(|(name, value)| format!("{name} = {value}"));
                AASHTO_FACTORS.note().with("factors", factors.collect::<Vec<_>>().join(", "))
            }
        }
    }
}

fn without_soil(name: &str) -> String {
    name.replace("-sand", "").replace("-clay", "")
}
