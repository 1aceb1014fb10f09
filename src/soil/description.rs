//! A logger's description, read as BS 5930 and ASTM D2488 mean it.
//!
//! The main noun of the first sentence decides. Later sentences, "with ..." phrases, brackets and
//! the names of formations do not, and letter case and hyphens change nothing.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::grammar::{
    is_change, is_fill_label, is_mark, is_minor, is_principal, is_term, main_noun, noun_runs,
    outside_brackets, role_at, soil_of, words,
};
use super::vocabulary::{CONSISTENCIES, DENSITIES, Role, Term, noun, role, symbol};
use super::{Soil, chart};

/// A test is believed up to the first of these multiples of the described band's top, and not at
/// all from the second.
const FAR_ABOVE: [f64; 2] = [1.5, 2.0];

/// The weakest and the strongest term used, as in "soft to firm".
type TermRange = [&'static Term; 2];

/// The logger's words, and what they say.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(super) struct Description {
    text: Arc<str>,
    /// The principal soil, and a second one that behaves otherwise, as in "SAND and CLAY".
    soils: [Option<Soil>; 2],
    consistency: Option<TermRange>,
    density: Option<TermRange>,
    is_plastic_silt: bool,
    pub is_organic: bool,
    pub is_carbonate: bool,
    pub is_cemented: bool,
}

impl Soil {
    /// The soil that a name, a USCS symbol or a logger's description stands for.
    ///
    /// The main noun of the first sentence decides, as in "Stiff sandy CLAY with gravel". A silt
    /// that is described both as plastic and by its consistency, as in "Soft clayey SILT", is clay.
    pub fn from_description(description: &str) -> Option<Self> {
        noun(description).or_else(|| Description::from(description).soils[0])
    }
}

impl Description {
    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn soils(&self) -> impl Iterator<Item = Soil> {
        self.soils.into_iter().flatten()
    }

    /// Whether it has the words of a soil that holds its water. Gravel may be called hard.
    pub(super) fn sounds_cohesive(&self) -> bool {
        self.is_plastic_silt || self.consistency.is_some_and(|[weakest, _]| weakest.name != "hard")
    }

    pub(super) fn sounds_granular(&self) -> bool {
        self.density.is_some() && self.consistency.is_none()
    }

    /// Whether it is called soft, loose or organic.
    pub(super) fn sounds_weak(&self) -> bool {
        let is_weak = |[weakest, _]: TermRange| {
            weakest.name.ends_with("soft") || weakest.name.ends_with("loose")
        };
        self.is_organic || self.consistency.into_iter().chain(self.density).any(is_weak)
    }

    /// The weakest consistency in it if `soil` is clay, and otherwise the weakest density.
    pub(super) fn weakest_term(&self, soil: Soil) -> Option<&'static Term> {
        if soil == Soil::Clay { self.consistency } else { self.density }.map(|[weakest, _]| weakest)
    }

    /// The strongest term of consistency or density in it.
    pub(super) fn term(&self) -> Option<&'static str> {
        self.consistency.or(self.density).map(|[_, strongest]| strongest.name)
    }

    /// As much of a derived su as the consistency allows, kPa.
    pub(super) fn allowed_su(&self, su: f64) -> f64 {
        allowed(su, self.consistency)
    }

    /// Whether the consistency rules out an su altogether, kPa.
    pub(super) fn is_far_below(&self, su: f64) -> bool {
        self.consistency.is_some_and(|[_, strongest]| su > FAR_ABOVE[1] * strongest.most)
    }

    /// As much of a blow count as the density allows.
    pub(super) fn allowed_count(&self, count: f64) -> f64 {
        allowed(count, self.density)
    }

    fn read_soils(&mut self, main: &[&str], joined: &[JoinedSoil<'_>]) {
        let first = soil_of(main);
        let mut others: Vec<Soil> = joined.iter().map(|it| it.soil).collect();
        others.extend(main.iter().filter_map(|word| noun(word)).filter(|soil| {
            // "Sand-clay" is both, but "sandstone gravel" is gravel.
            soil.is_mineral_soil() && first.is_some_and(Soil::is_mineral_soil)
        }));
        let Some(first) = first else { return };
        let principal = others.iter().copied().fold(first, weaker_kind);
        let behaves_otherwise = |soil: &Soil| {
            soil.is_mineral_soil() && (*soil == Soil::Clay) != (principal == Soil::Clay)
        };
        let second = others.into_iter().filter(behaves_otherwise).max_by_key(|it| it.is_coarse());
        self.soils = [Some(principal), second];
    }

    /// A joined soil gives the scale that the principal one lacks: the consistency, in "Dense SAND
    /// and soft CLAY".
    fn read_adjectives(&mut self, adjectives: &[&str], joined: &[JoinedSoil<'_>]) {
        let of_joined: Vec<&str> = joined.iter().flat_map(|it| it.adjectives).copied().collect();
        let band = |terms: &'static [Term]| {
            [adjectives, &of_joined].into_iter().find_map(|words| {
                let mut used = terms.iter().filter(|term| words.contains(&term.name));
                let weakest = used.next()?;
                Some([weakest, used.next_back().unwrap_or(weakest)])
            })
        };
        let has = |wanted| adjectives.iter().any(|word| role(word) == Some(wanted));
        (self.consistency, self.density) = (band(&CONSISTENCIES), band(&DENSITIES));
        (self.is_organic, self.is_carbonate) = (has(Role::Organic), has(Role::Carbonate));
        self.is_cemented = has(Role::Cemented);
        if self.soils[0] == Some(Soil::Silt) && !adjectives.contains(&"nonplastic") {
            self.is_plastic_silt = has(Role::Plastic) || self.is_organic;
            if self.is_plastic_silt && self.consistency.is_some() && self.soils[1].is_none() {
                self.soils[0] = Some(Soil::Clay);
            }
        }
    }
}

impl From<&str> for Description {
    fn from(text: &str) -> Self {
        let lower = text.to_lowercase();
        let words = words(&lower);
        let open = outside_brackets(&words);
        let mut description = Self { text: text.into(), ..Self::default() };

        let mut start = 0;
        let found = open.split(|word| *word == ".").find_map(|sentence| {
            start += sentence.len() + 1;
            Some((sentence, main_noun(sentence)?))
        });
        match found {
            Some((sentence, main)) => {
                let later = open.get(start..).unwrap_or_default();
                let mut joined = joined_soils(sentence, main.end);
                let changes = later.split(|word| *word == ".");
                let changes = changes.filter(|it| it.first().is_some_and(|word| is_change(word)));
                joined.extend(changes.flat_map(|sentence| joined_soils(sentence, 0)));
                description.read_soils(&sentence[main.clone()], &joined);
                description.read_adjectives(&adjectives(sentence, main.end, later), &joined);
            }
            None => {
                description.soils = lesser_evidence(&words);
                description.read_adjectives(&open, &[]);
            }
        }
        if words.split(|word| is_mark(word)).any(is_fill_label) {
            description.soils = [Some(Soil::MadeGround), None];
        }
        description
    }
}

impl From<String> for Description {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Description> for String {
    fn from(description: Description) -> Self {
        description.text().into()
    }
}

/// The value itself unless it is far above the band, and then the top of the band. Between the two
/// it falls evenly, so that a small change in a test makes no jump.
fn allowed(value: f64, band: Option<TermRange>) -> f64 {
    match band.map(|[_, strongest]| strongest.most) {
        Some(most) if value > FAR_ABOVE[0] * most => {
            most * chart::read(&FAR_ABOVE, &[FAR_ABOVE[0], 1.0], value / most)
        }
        _ => value,
    }
}

/// A principal soil after the first, with the words that stand before it.
struct JoinedSoil<'a> {
    soil: Soil,
    adjectives: &'a [&'a str],
}

/// The other principal soils of a sentence, from `from` on.
fn joined_soils<'a>(sentence: &'a [&'a str], from: usize) -> Vec<JoinedSoil<'a>> {
    let is_interbedded = sentence.iter().any(|word| role(word) == Some(Role::Interbedded));
    let (mut soils, mut reached) = (Vec::new(), from);
    for run in noun_runs(sentence).filter(|run| run.start >= from) {
        let lead = &sentence[reached..run.start];
        let phrase = lead.rsplit(|word| is_mark(word)).next().unwrap_or_default();
        // A symbol may come between, as in "SAND (SP) and CLAY (CL)".
        let opening = phrase.iter().find(|word| symbol(word).is_none());
        let is_listed = opening.is_some_and(|word| role(word) == Some(Role::And))
            && !lead.iter().any(|word| matches!(role(word), Some(Role::With | Role::Amount)));
        let is_joined = is_listed || lead == [","] || phrase.iter().any(|word| is_change(word));
        let soil = soil_of(&sentence[run.clone()]);
        let is_bed =
            is_interbedded && soil.is_some_and(|it| it.is_mineral_soil() || it == Soil::Peat);
        // The rocks in "GRAVEL of flint and chalk" are what it is made of.
        let is_made_of = lead.contains(&"of") || lead.contains(&"as");
        if (is_bed && !lead.contains(&"as"))
            || (is_joined && !is_made_of && is_principal(sentence, &run))
        {
            soils.extend(soil.map(|soil| JoinedSoil { soil, adjectives: phrase }));
            reached = run.end;
        }
    }
    soils
}

/// Of two principal soils, the one that names the layer: the first, unless the other is of a
/// weaker kind.
fn weaker_kind(first: Soil, other: Soil) -> Soil {
    match (first, other) {
        (Soil::MadeGround | Soil::Void, _) => first,
        (_, Soil::Peat | Soil::MadeGround | Soil::Void) => other,
        (Soil::Rock | Soil::Chalk, _) if other.is_mineral_soil() => other,
        (Soil::Sand | Soil::Gravel, Soil::Silt) => other,
        _ => first,
    }
}

/// The words that describe the principal soil, whose noun ends at `main_end`.
fn adjectives<'a>(sentence: &[&'a str], main_end: usize, later: &[&'a str]) -> Vec<&'a str> {
    let before = (0..main_end).filter(|&at| !is_minor(sentence, at));
    let mut adjectives: Vec<&str> = before.map(|at| sentence[at]).collect();
    let later = later.split(|word| *word == ".").filter(|sentence| {
        // "SILT. Soft, wet." and "CLAY. Becoming stiff below 4 m." go on about the same soil.
        sentence.first().is_some_and(|word| is_change(word) || is_term(word))
            || sentence.iter().all(|word| noun(word).is_none()) && sentence.contains(&",")
    });
    let sentences = std::iter::once(&sentence[main_end..]).chain(later);
    for phrase in sentences.flat_map(|words| words.split(|word| is_mark(word))) {
        let own = phrase.split(|word| role(word) == Some(Role::With)).next().unwrap_or_default();
        let is_aside = |word: &&str| noun(word).is_some() || role(word) == Some(Role::Feature);
        if !own.iter().any(is_aside) {
            adjectives.extend(own);
        }
        // "With sand lenses becoming stiff" is still about the principal soil.
        let changed = phrase.iter().skip_while(|word| role(word) != Some(Role::Becoming));
        adjectives.extend(changed.filter(|word| is_term(word)));
    }
    adjectives
}

/// Without a main noun: USCS symbols, or else a soil in brackets or in a formation's name.
fn lesser_evidence(words: &[&str]) -> [Option<Soil>; 2] {
    let mut symbols =
        (0..words.len()).filter(|&at| !is_minor(words, at)).map(|at| symbol(words[at]));
    if let Some(first) = symbols.find_map(|soil| soil) {
        // CL-ML is a silty clay, but SC/CL lies on the border of sand and clay.
        let is_across = |soil: &Soil| {
            soil.is_coarse() != first.is_coarse() && [*soil, first].contains(&Soil::Clay)
        };
        return [Some(first), symbols.flatten().find(is_across)];
    }
    let is_named = |run: &Range<usize>| {
        !is_minor(words, run.start) && role_at(words, run.end) != Some(Role::Feature)
    };
    [noun_runs(words).find(is_named).and_then(|run| soil_of(&words[run])), None]
}
