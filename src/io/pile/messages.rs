//! What an assessment has to say, with each thing said once.

use std::borrow::Cow;
use std::collections::HashMap;

use super::cross_check::CrossCheck;
use super::{AssessedPile, Assessment, Borehole};
use crate::pile::Need;

/// A message names this many of the piles it concerns, and counts the rest.
const NAMED: usize = 6;

impl Assessment {
    /// What governs each sizing, how far down it was checked, and what the learned rows are.
    pub fn notes(&self) -> Vec<String> {
        let sizings = self.piles.iter().filter_map(|pile| {
            let (borehole, _) = pile.governing()?;
            Some(format!("{}: in {}, {}", pile.id, borehole.name, borehole.sizing.as_ref()?))
        });
        sizings.chain(self.assessor.cross_check.as_ref().map(CrossCheck::describe)).collect()
    }

    /// What was repaired or assumed in reading, then every warning and every reason for a missing
    /// result, with the piles and methods concerned.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.reading_notes.clone();
        for pile in &self.piles {
            warnings
                .extend(pile.sizing_warnings().iter().map(|text| format!("{}: {text}", pile.id)));
        }
        let subjects = self.piles.iter().flat_map(|pile| {
            pile.boreholes.iter().map(move |borehole| match pile.boreholes.len() {
                1 => (Cow::from(&pile.id), borehole),
                _ => (format!("{} in {}", pile.id, borehole.name).into(), borehole),
            })
        });
        warnings.extend(gathered(subjects));
        warnings
    }
}

impl AssessedPile {
    /// As [`Assessment::warnings`], for this pile alone.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let subjects = self.boreholes.iter().map(|borehole| (Cow::from(&borehole.name), borehole));
        [self.sizing_warnings(), gathered(subjects)].concat()
    }

    fn sizing_warnings(&self) -> Vec<String> {
        let Some((governing, _)) = self.governing().filter(|_| self.load.is_some()) else {
            return self
                .load
                .map(|_| "no method has the inputs to size it".into())
                .into_iter()
                .collect();
        };
        let sized = || self.boreholes.iter().filter_map(|it| Some((&it.name, it.sizing.as_ref()?)));
        let mut warnings = Vec::new();
        if let Some(required) = self.required_toe_depth() {
            let toe_depth = governing.case.as_ref().map_or(required, |case| case.toe_depth());
            if toe_depth < required - 1e-6 {
                warnings
                    .push(format!("too short: its design load needs the toe at {required:.1} m"));
            }
            for (name, sizing) in
                sized().filter(|(_, it)| it.searched_to() < required.max(toe_depth))
            {
                warnings.push(format!("{name} was not checked as deep as the toe: {sizing}"));
            }
            return warnings;
        }
        let failing =
            sized().filter(|(_, it)| it.governing().is_some() && it.toe_depth().is_none());
        let names: Vec<&str> = failing.map(|(name, _)| name.as_str()).collect();
        warnings.push(format!("no length is found for the design load in {}", names.join(", ")));
        let depths = sized().filter_map(|(name, sizing)| Some((name, sizing, sizing.toe_depth()?)));
        if let Some((name, sizing, _)) = depths.max_by(|a, b| a.2.total_cmp(&b.2)) {
            warnings.push(format!("of the other profiles {name} governs: {sizing}"));
        }
        warnings
    }
}

impl Borehole {
    pub(super) fn learned_note(&self) -> Option<String> {
        match self.learned.as_ref()? {
            Err(reason) => Some(format!("skipped: {reason}")),
            Ok(estimate) if estimate.in_range == Some(false) => {
                Some("the pile lies outside the model's training data".into())
            }
            Ok(estimate) if estimate.lower.is_none() => {
                Some("the model's data cannot support an interval at this level".into())
            }
            Ok(_) => None,
        }
    }

    /// Each text once, with the methods that raise it.
    fn messages(&self) -> Vec<(Cow<'_, str>, Vec<&'static str>)> {
        if let Err(reason) = &self.case {
            return vec![(format!("not assessed: {reason}").into(), Vec::new())];
        }
        let mut said: Vec<(&'static str, Cow<str>)> = Vec::new();
        for (method, capacity) in &self.capacities {
            match capacity {
                Ok(capacity) => said.extend(
                    capacity.notes().iter().map(|it| (method.name(), it.to_string().into())),
                ),
                Err(reason) => said.push((method.name(), format!("skipped: {reason}").into())),
            }
        }
        for (method, need) in self.sizing.iter().flat_map(|sizing| sizing.needs()) {
            if let Need::Skipped(reason) = need {
                said.push((method.name(), format!("takes no part in sizing: {reason}").into()));
            }
        }
        said.extend(self.learned_note().map(|note| ("learned", note.into())));

        let mut messages: Vec<(Cow<str>, Vec<&str>)> = Vec::new();
        for (method, text) in said {
            match messages.iter_mut().find(|(known, _)| *known == text) {
                Some((_, methods)) => methods.push(method),
                None => messages.push((text, vec![method])),
            }
        }
        messages
    }
}

/// One line for each message, in the order of first appearance: `P1, P2 (fhwa, api): text`.
fn gathered<'a>(subjects: impl Iterator<Item = (Cow<'a, str>, &'a Borehole)>) -> Vec<String> {
    let mut concerned: HashMap<_, (usize, Vec<Cow<str>>, usize)> = HashMap::new();
    for (subject, borehole) in subjects {
        for message in borehole.messages() {
            let order = concerned.len();
            let (_, named, count) = concerned.entry(message).or_insert((order, Vec::new(), 0));
            named.extend((*count < NAMED).then(|| subject.clone()));
            *count += 1;
        }
    }
    let mut lines = vec![String::new(); concerned.len()];
    for ((text, methods), (order, named, count)) in concerned {
        let more =
            if count > NAMED { format!(" and {} more", count - NAMED) } else { String::new() };
        let methods =
            if methods.is_empty() { String::new() } else { format!(" ({})", methods.join(", ")) };
        lines[order] = format!("{}{more}{methods}: {text}", named.join(", "));
    }
    lines
}
