//! The words and phrases of a description, and which of its nouns is the main one.

use std::ops::Range;

use super::Soil;
use super::vocabulary::{COMPOUNDS, CONSISTENCIES, DENSITIES, Role, is_fill, noun, role};

/// Words that lead from a soil or a rock to what it is made of.
const LINKS: [&str; 5] = ["as", "of", "in", "with", "comprising"];

/// No description needs more words, and reading stops there.
const MOST_WORDS: usize = 400;

/// Words and marks, with each compound as one word. Every end of a sentence becomes ".".
pub(super) fn words(lower: &str) -> Vec<&str> {
    let mut plain = Vec::new();
    for piece in lower.split_inclusive(|letter: char| !letter.is_alphabetic()) {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphabetic());
        plain.extend(Some(word).filter(|word| !word.is_empty()));
        let end = piece.as_ptr() as usize - lower.as_ptr() as usize + piece.len();
        let before_digit = lower[end..].starts_with(|next: char| next.is_ascii_digit());
        plain.extend(match &piece[word.len()..] {
            "." if before_digit || matches!(word, "v" | "occ" | "sl" | "med" | "approx") => None,
            "." | ";" | "\n" => Some("."),
            "(" | "[" => Some("("),
            ")" | "]" => Some(")"),
            "-" | "–" | "—" if word.is_empty() && lower[end..].starts_with(' ') => Some(":"),
            mark @ ("," | ":" | "/" | "&" | "+") => Some(mark),
            _ => None,
        });
        if plain.len() > MOST_WORDS {
            break;
        }
    }
    for word in &mut plain {
        *word = match *word {
            "v" => "very",
            "med" | "moderately" => "medium",
            word => word,
        };
    }
    let (mut words, mut rest) = (Vec::<&str>::with_capacity(plain.len()), &plain[..]);
    while let [first, ..] = rest {
        let compound = COMPOUNDS.iter().find(|(parts, _)| {
            // The first letter spares most comparisons.
            parts[0].bytes().next() == first.bytes().next() && rest.starts_with(parts)
        });
        let (length, word) = compound.map_or((1, *first), |(parts, word)| (parts.len(), word));
        // "Soft clay sand is fine" has lost a full stop.
        if matches!(rest, [_, "is" | "are", ..])
            && words.last().is_some_and(|it| noun(it).is_some())
        {
            words.push(".");
        }
        words.push(word);
        rest = &rest[length..];
    }
    words
}

pub(super) fn is_mark(word: &str) -> bool {
    matches!(word, "." | "," | ":" | "(" | ")")
}

pub(super) fn is_change(word: &str) -> bool {
    matches!(role(word), Some(Role::Becoming | Role::Interbedded))
}

/// Brackets that name a soil hold the formation, as in "Dense sand (LONDON CLAY)", and are left
/// out. Others hold adjectives, as in "(Medium dense) GRAVEL".
pub(super) fn outside_brackets<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let mut open = Vec::with_capacity(words.len());
    for (index, part) in words.split(|word| *word == "(").enumerate() {
        let close = part.iter().position(|word| *word == ")").unwrap_or(part.len());
        let is_name = index > 0
            && part[..close].iter().any(|word| noun(word).is_some())
            && !is_change(part[0]);
        open.extend(part[if is_name { close } else { 0 }..].iter().filter(|word| **word != ")"));
    }
    open
}

/// Fill stays fill whatever it is made of: "Soft CLAY (possible MADE GROUND)".
pub(super) fn is_fill_label(phrase: &[&str]) -> bool {
    let is_hedge = |word: &&&str| role(word) == Some(Role::Hedge) || **word == "cohesive";
    phrase.iter().find(|word| !is_hedge(word)).is_some_and(|word| is_fill(word))
}

/// Each run of neighbouring nouns, such as "sandstone gravel".
pub(super) fn noun_runs<'a>(words: &'a [&str]) -> impl Iterator<Item = Range<usize>> + 'a {
    let is_noun = |at: usize| words.get(at).is_some_and(|word| noun(word).is_some());
    let starts = (0..words.len()).filter(move |&at| is_noun(at) && (at == 0 || !is_noun(at - 1)));
    starts.map(move |start| start..(start..).find(|&at| !is_noun(at)).unwrap_or(start))
}

/// The last noun of a run, unless it holds fill: "sandstone gravel", "concrete gravel".
pub(super) fn soil_of(run: &[&str]) -> Option<Soil> {
    let soils = || run.iter().filter_map(|word| noun(word));
    soils().find(|soil| *soil == Soil::MadeGround).or(soils().next_back())
}

pub(super) fn role_at(words: &[&str], at: usize) -> Option<Role> {
    role(words.get(at)?)
}

/// Whether the word at `at` lies in a phrase about a minor constituent.
pub(super) fn is_minor(words: &[&str], at: usize) -> bool {
    for before in (0..at).rev() {
        let opens_phrase = before == 0 || is_mark(words[before - 1]);
        match role(words[before]) {
            _ if is_mark(words[before]) || words[before] == "in" => return false,
            Some(Role::With) => return before == 0 || !is_change(words[before - 1]),
            // In "brown and occasional grey CLAY" it is the colour that is occasional.
            Some(Role::Amount) if opens_phrase || before + 1 == at => return true,
            Some(Role::Feature) => return words[before + 1] == "of",
            Some(Role::Becoming) => return false,
            _ => {}
        }
    }
    false
}

fn is_formation(words: &[&str], run: &Range<usize>) -> bool {
    role_at(words, run.end) == Some(Role::Rank)
        || (run.start > 0 && role(words[run.start - 1]) == Some(Role::Place))
}

pub(super) fn is_principal(words: &[&str], run: &Range<usize>) -> bool {
    !is_minor(words, run.start)
        && role_at(words, run.end) != Some(Role::Feature)
        && !is_formation(words, run)
}

pub(super) fn is_term(word: &str) -> bool {
    CONSISTENCIES.iter().chain(&DENSITIES).any(|term| term.name == word)
}

/// Where the principal soil of a sentence is named.
pub(super) fn main_noun(sentence: &[&str]) -> Option<Range<usize>> {
    let mut runs = noun_runs(sentence).filter(|run| is_principal(sentence, run));
    let first = runs.next()?;
    let Some(next) = runs.next() else { return Some(first) };
    let between = &sentence[first.end..next.start];
    // "Ampthill Clay: dense grey sand" opens with a name, but "CLAY: grey, fine sand" does not.
    // Likewise "rock-hard clay" opens with no more than an adjective.
    let is_link = |word: &&str| {
        is_mark(word) || role(word) == Some(Role::And) || is_change(word) || LINKS.contains(word)
    };
    let phrase = between.strip_prefix(&[":"]).unwrap_or(between);
    let is_name = phrase.iter().any(|word| is_term(word))
        && !phrase.iter().any(is_link)
        && !sentence[..first.start].iter().any(|word| is_term(word));
    // "Mudstone and sandstone GRAVEL" is gravel.
    let is_rock =
        |run: &Range<usize>| matches!(noun(sentence[run.start]), Some(Soil::Rock | Soil::Chalk));
    let is_source = between == ["and"] && is_rock(&first) && is_rock(&next) && next.len() > 1;
    let is_fill = soil_of(&sentence[first.clone()]) == Some(Soil::MadeGround);
    Some(if (is_name || is_source) && !is_fill { next } else { first })
}
