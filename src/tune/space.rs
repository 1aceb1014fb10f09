//! What a search may try.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The parameters of a search, in order. Mistakes in it are reported when the search runs.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Space {
    pub(super) parameters: Vec<Parameter>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Parameter {
    pub(super) name: String,
    pub(super) domain: Domain,
    conditions: Vec<(String, Condition)>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) enum Domain {
    Choices(Vec<String>),
    Integers { low: i32, high: i32, step: u32 },
    Numbers { low: f64, high: f64, log: bool },
}

#[derive(Debug, Clone, PartialEq, Serialize)]
enum Condition {
    OneOf(Vec<String>),
    AtLeast(f64),
}

/// For each parameter its value, or the index of its choice; `None` where it does not apply.
pub(super) type Coordinates = Vec<Option<f64>>;

fn strings(items: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    items.into_iter().map(Into::into).collect()
}

impl Space {
    /// A space without parameters.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a choice among names that have no order.
    pub fn categorical(
        self,
        name: impl Into<String>,
        choices: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.with(name.into(), Domain::Choices(strings(choices)))
    }

    /// Adds a whole number that runs over `range` in steps of `step`.
    pub fn integer(self, name: impl Into<String>, range: RangeInclusive<i32>, step: u32) -> Self {
        self.with(name.into(), Domain::Integers { low: *range.start(), high: *range.end(), step })
    }

    /// Adds a number that is searched evenly.
    pub fn uniform(self, name: impl Into<String>, range: RangeInclusive<f64>) -> Self {
        let (low, high) = range.into_inner();
        self.with(name.into(), Domain::Numbers { low, high, log: false })
    }

    /// Adds a positive number whose logarithm is searched evenly.
    pub fn log_uniform(self, name: impl Into<String>, range: RangeInclusive<f64>) -> Self {
        let (low, high) = range.into_inner();
        self.with(name.into(), Domain::Numbers { low, high, log: true })
    }

    /// The parameter added last applies only when the earlier `parent` takes one of `choices`.
    pub fn if_one_of(
        self,
        parent: impl Into<String>,
        choices: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.only_if(parent.into(), Condition::OneOf(strings(choices)))
    }

    /// The parameter added last applies only when the earlier `parent` is at least `least`.
    pub fn if_at_least(self, parent: impl Into<String>, least: impl Into<f64>) -> Self {
        self.only_if(parent.into(), Condition::AtLeast(least.into()))
    }

    fn with(mut self, name: String, domain: Domain) -> Self {
        self.parameters.push(Parameter { name, domain, conditions: Vec::new() });
        self
    }

    fn only_if(mut self, parent: String, condition: Condition) -> Self {
        if let Some(last) = self.parameters.last_mut() {
            last.conditions.push((parent, condition));
        }
        self
    }

    pub(super) fn validate(&self) -> Result<()> {
        if self.parameters.is_empty() {
            return Err(Error::invalid("search space", "has no parameters"));
        }
        for (index, Parameter { name, domain, conditions }) in self.parameters.iter().enumerate() {
            let earlier = |name: &str| self.parameters[..index].iter().find(|p| p.name == name);
            if earlier(name).is_some() {
                return Err(Error::invalid(name, "is in the search space twice"));
            }
            domain.check().map_err(|cause| Error::invalid(name, cause))?;
            for (parent, condition) in conditions {
                if !earlier(parent).is_some_and(|parent| condition.suits(&parent.domain)) {
                    let cause = format!("its condition fits no earlier parameter \"{parent}\"");
                    return Err(Error::invalid(name, cause));
                }
            }
        }
        Ok(())
    }

    /// Takes a value from `pick` for each parameter that applies, given those before it.
    pub(super) fn fill(&self, mut pick: impl FnMut(usize, &Domain) -> f64) -> Coordinates {
        let mut values = Coordinates::with_capacity(self.parameters.len());
        for (index, parameter) in self.parameters.iter().enumerate() {
            let applies = parameter.conditions.iter().all(|(name, condition)| {
                self.parameters.iter().zip(&values).any(|(parent, value)| {
                    parent.name == *name
                        && value.is_some_and(|v| condition.holds(&parent.domain, v))
                })
            });
            values.push(applies.then(|| pick(index, &parameter.domain)));
        }
        values
    }

    pub(super) fn point(&self, coordinates: &Coordinates) -> Point {
        let named = self.parameters.iter().zip(coordinates).filter_map(|(parameter, value)| {
            Some((parameter.name.clone(), parameter.domain.value((*value)?)))
        });
        Point(named.collect())
    }
}

impl Condition {
    fn suits(&self, parent: &Domain) -> bool {
        match (self, parent) {
            (Self::OneOf(wanted), Domain::Choices(all)) => wanted.iter().all(|c| all.contains(c)),
            (Self::AtLeast(_), Domain::Integers { .. } | Domain::Numbers { .. }) => true,
            _ => false,
        }
    }

    fn holds(&self, parent: &Domain, value: f64) -> bool {
        match (self, parent) {
            (Self::OneOf(wanted), Domain::Choices(all)) => wanted.contains(&all[value as usize]),
            (Self::AtLeast(least), _) => value >= *least,
            _ => false,
        }
    }
}

impl Domain {
    fn check(&self) -> Result<(), &'static str> {
        match *self {
            Self::Choices(ref all) if all.is_empty() => Err("has no choices"),
            Self::Integers { low, high, step }
                if low > high || step == 0 || !high.abs_diff(low).is_multiple_of(step) =>
            {
                Err("its range must be a whole number of steps, from low to high")
            }
            Self::Numbers { low, high, .. } if !(low < high && (high - low).is_finite()) => {
                Err("its range must be finite and rise")
            }
            Self::Numbers { low, log: true, .. } if low <= 0.0 => Err("must stay above zero"),
            _ => Ok(()),
        }
    }

    /// The number of values, unless the domain is continuous.
    pub(super) fn count(&self) -> Option<f64> {
        match *self {
            Self::Choices(ref all) => Some(all.len() as f64),
            Self::Integers { low, high, step } => Some(f64::from(high.abs_diff(low) / step) + 1.0),
            Self::Numbers { .. } => None,
        }
    }

    /// The value at `share` of the way through the domain. Discrete values have equal cells.
    pub(super) fn at_share(&self, share: f64) -> f64 {
        let cell = self.count().map_or(0.0, |count| (share * count).floor().min(count - 1.0));
        match *self {
            Self::Choices(_) => cell,
            Self::Integers { low, step, .. } => f64::from(low) + f64::from(step) * cell,
            Self::Numbers { low, high, log: false } => (low + share * (high - low)).min(high),
            Self::Numbers { low, high, log: true } => {
                (low.ln() + share * (high.ln() - low.ln())).exp().clamp(low, high)
            }
        }
    }

    /// The inverse of [`at_share`](Self::at_share); a discrete value gives the middle of its cell.
    pub(super) fn share_of(&self, value: f64) -> f64 {
        let middle = |cell: f64| (cell + 0.5) / self.count().unwrap_or(1.0);
        match *self {
            Self::Choices(_) => middle(value),
            Self::Integers { low, step, .. } => middle((value - f64::from(low)) / f64::from(step)),
            Self::Numbers { low, high, log: false } => (value - low) / (high - low),
            Self::Numbers { low, high, log: true } => {
                (value.ln() - low.ln()) / (high.ln() - low.ln())
            }
        }
    }

    pub(super) fn contains(&self, value: f64) -> bool {
        let share = self.share_of(value);
        (0.0..=1.0).contains(&share) && (self.count().is_none() || self.at_share(share) == value)
    }

    fn value(&self, coordinate: f64) -> Value {
        match self {
            Self::Choices(all) => Value::Choice(all[coordinate as usize].clone()),
            Self::Integers { .. } => Value::Integer(coordinate as i32),
            Self::Numbers { .. } => Value::Number(coordinate),
        }
    }
}

/// A value for each parameter that applies. It serialises as Optuna's `params` do, by name.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Point(BTreeMap<String, Value>);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Value {
    Choice(String),
    Integer(i32),
    Number(f64),
}

impl Point {
    /// The value of a categorical parameter.
    ///
    /// # Errors
    /// If the trial has none of this name.
    pub fn choice(&self, name: &str) -> Result<&str> {
        match self.0.get(name) {
            Some(Value::Choice(choice)) => Ok(choice),
            _ => Err(Error::invalid(name, "is not a choice in this trial")),
        }
    }

    /// The value of an integer parameter.
    ///
    /// # Errors
    /// If the trial has none of this name.
    pub fn integer(&self, name: &str) -> Result<i32> {
        match self.0.get(name) {
            Some(&Value::Integer(value)) => Ok(value),
            _ => Err(Error::invalid(name, "is not an integer in this trial")),
        }
    }

    /// The value of a numerical parameter.
    ///
    /// # Errors
    /// If the trial has none of this name.
    pub fn number(&self, name: &str) -> Result<f64> {
        match self.0.get(name) {
            Some(&Value::Number(value)) => Ok(value),
            Some(&Value::Integer(value)) => Ok(value.into()),
            _ => Err(Error::invalid(name, "is not a number in this trial")),
        }
    }

    /// Each parameter's name and its value as text, numbers to three digits, in order of name.
    pub fn entries(&self) -> impl Iterator<Item = (&str, String)> {
        self.0.iter().map(|(name, value)| {
            let text = match value {
                Value::Choice(choice) => choice.clone(),
                Value::Integer(value) => value.to_string(),
                Value::Number(value) if (0.1..1e3).contains(&value.abs()) => {
                    format!("{value:.*}", (2.0 - value.abs().log10().floor()) as usize)
                }
                Value::Number(value) => format!("{value:.2e}"),
            };
            (name.as_str(), text)
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn a_faulty_space_names_its_parameter() {
        let base = || Space::new().categorical("kind", ["a", "b"]);
        for space in [
            base().uniform("bad", 0.0..=1.0).uniform("bad", 0.0..=1.0),
            base().categorical("bad", [""; 0]),
            base().integer("bad", 0..=5, 2),
            base().integer("bad", 0..=0, 0),
            base().uniform("bad", 0.0..=f64::NAN),
            base().log_uniform("bad", 0.0..=1.0),
            base().uniform("bad", 0.0..=1.0).if_one_of("kind", ["c"]),
            base().uniform("bad", 0.0..=1.0).if_at_least("kind", 1),
            base().uniform("bad", 0.0..=1.0).if_at_least("bad", 1),
        ] {
            assert!(space.validate().unwrap_err().to_string().starts_with("bad:"), "{space:?}");
        }
    }

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
        })]

        #[test]
        fn shares_and_values_are_inverse(
            share in prop_oneof![Just(0.0), Just(1.0), 0.0..1.0],
            low in -99..99i32, steps in 0..30i32, step in 1..9i32, size in 1e-9..1e9f64,
        ) {
            for domain in [
                Domain::Integers { low, high: low + steps * step, step: step as u32 },
                Domain::Numbers { low: -size, high: size / 3.0, log: false },
                Domain::Numbers { low: size, high: size * 70.0, log: true },
            ] {
                let value = domain.at_share(share);
                prop_assert!(domain.contains(value));
                let half_cell = domain.count().map_or(0.0, |count| 0.5 / count);
                prop_assert!((domain.share_of(value) - share).abs() <= half_cell + 1e-9);
            }
        }
    }
}
