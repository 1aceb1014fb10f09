//! Sums of power laws with priors, through which mechanics enters a learned model.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};
use serde::{Deserialize, Serialize};

use super::site_effect::whiten;
use crate::algebra::{Cholesky, product};
use crate::split::Groups;
use crate::{Result, Samples};

/// The variance of the log error of a usual static method, a scatter of 0.45. It sets only how
/// soon the data outweigh the priors, and gives way to the residuals as if it came from six rows.
const USUAL_VARIANCE: f64 = 0.2;
const ROWS_BEHIND_USUAL: f64 = 6.0;
/// The share of the variance that a site's rows have in common. It is not fitted, as a test that
/// was entered twice would make the rows of a site look more alike than they are.
const SITE_SHARE: f64 = 0.25;
/// A shaft without friction, or a blow count of zero, is small but has a logarithm.
pub(super) const LEAST_RATIO: f64 = 1e-4;

/// One factor of a term. Its coefficient is a prior mean before fitting and an estimate after.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Factor {
    pub(super) base: Base,
    pub(super) coefficient: f64,
    pub(super) deviation: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Base {
    Constant,
    Power {
        column: usize,
        typical: f64,
    },
    /// A power that acts only while `x` is between two values.
    Segment {
        column: usize,
        typical: f64,
        from: f64,
        to: f64,
    },
    /// A power whose exponent may be negative.
    AnyPower {
        column: usize,
        typical: f64,
    },
    Share {
        column: usize,
    },
}

impl Factor {
    /// A constant near `value`, with this standard deviation of its logarithm.
    pub(crate) fn constant(value: f64, deviation: f64) -> Self {
        Self { base: Base::Constant, coefficient: value.ln(), deviation }
    }

    /// `(x / typical)^exponent`. The exponent never goes below zero, so that the sum never falls
    /// as `x` grows.
    pub(crate) fn power(column: usize, typical: f64, exponent: f64, deviation: f64) -> Self {
        Self { base: Base::Power { column, typical }, coefficient: exponent, deviation }
    }

    /// `multiplier^x`, for an `x` from 0 to 1.
    pub(crate) fn share(column: usize, multiplier: f64, deviation: f64) -> Self {
        Self { base: Base::Share { column }, coefficient: multiplier.ln(), deviation }
    }

    /// The derivative of the term's logarithm by the coefficient.
    fn lever(&self, row: ArrayView1<'_, f64>) -> f64 {
        match self.base {
            Base::Constant => 1.0,
            Base::Power { column, typical } | Base::AnyPower { column, typical } => {
                (row[column] / typical).max(LEAST_RATIO).ln()
            }
            Base::Segment { column, typical, from, to } => {
                (row[column].max(from).min(to) / typical).ln()
            }
            Base::Share { column } => row[column],
        }
    }

    fn least(&self) -> f64 {
        match self.base {
            Base::Power { .. } | Base::Segment { .. } => 0.0,
            Base::Constant | Base::AnyPower { .. } | Base::Share { .. } => f64::NEG_INFINITY,
        }
    }

    pub(super) fn column(&self) -> Option<usize> {
        match self.base {
            Base::Constant => None,
            Base::Power { column, .. }
            | Base::Segment { column, .. }
            | Base::AnyPower { column, .. }
            | Base::Share { column } => Some(column),
        }
    }
}

/// A sum of terms, each a product of factors. It is fitted to, and predicts, *logarithms*.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct PowerLaw(pub(crate) Vec<Vec<Factor>>);

impl PowerLaw {
    /// The most probable coefficients: first for the usual scatter, then for that which is found.
    pub(crate) fn train(&self, samples: Samples<'_>) -> Result<Self> {
        let problem = Problem::new(self, samples);
        let first = problem.solve(problem.prior.clone(), USUAL_VARIANCE)?;
        let squares = problem.linearised(&first).column(first.len()).pow2().sum();
        // The priors bear about half of each coefficient.
        let freedom = samples.rows() as f64 - first.len().min(samples.rows()) as f64 / 2.0;
        let variance =
            (squares + ROWS_BEHIND_USUAL * USUAL_VARIANCE) / (freedom + ROWS_BEHIND_USUAL);
        Ok(self.with(&problem.solve(first, variance)?))
    }

    pub(crate) fn predict(&self, x: ArrayView2<'_, f64>) -> Array1<f64> {
        let sum = |row| self.0.iter().map(|term| term_value(term, row)).sum::<f64>();
        x.rows().into_iter().map(|row| sum(row).ln()).collect()
    }

    pub(crate) fn is_sound(&self, width: usize) -> bool {
        self.0.iter().flatten().filter_map(Factor::column).all(|column| column < width)
    }

    fn each(&self, value: impl Fn(&Factor) -> f64) -> Array1<f64> {
        self.0.iter().flatten().map(value).collect()
    }

    fn with(&self, coefficients: &Array1<f64>) -> Self {
        let mut law = self.clone();
        for (factor, &coefficient) in law.0.iter_mut().flatten().zip(coefficients) {
            factor.coefficient = coefficient;
        }
        law
    }
}

/// A law's priors and its rows, in site order.
struct Problem {
    /// One column for each factor.
    levers: Array2<f64>,
    targets: Vec<f64>,
    sites: Vec<usize>,
    /// The number of factors in each term.
    terms: Vec<usize>,
    prior: Array1<f64>,
    precision: Array1<f64>,
    least: Array1<f64>,
}

impl Problem {
    fn new(law: &PowerLaw, samples: Samples<'_>) -> Self {
        let groups = Groups::of(samples);
        let mut order: Vec<usize> = (0..samples.rows()).collect();
        order.sort_by_key(|&row| groups.labels()[row]);
        let factors: Vec<&Factor> = law.0.iter().flatten().collect();
        let lever =
            |(row, factor): (usize, usize)| factors[factor].lever(samples.x().row(order[row]));
        Self {
            levers: Array2::from_shape_fn((order.len(), factors.len()), lever),
            targets: order.iter().map(|&row| samples.y()[row]).collect(),
            sites: order.iter().map(|&row| groups.labels()[row]).collect(),
            terms: law.0.iter().map(Vec::len).collect(),
            prior: law.each(|factor| factor.coefficient),
            precision: law.each(|factor| factor.deviation.powi(-2)),
            least: law.each(Factor::least),
        }
    }

    /// For each row, the slope of the law's logarithm by each coefficient, and then its residual.
    fn linearised(&self, coefficients: &Array1<f64>) -> Array2<f64> {
        let count = coefficients.len();
        let mut rows = Array2::zeros((self.targets.len(), count + 1));
        let (mut sums, mut start) = (Array1::<f64>::zeros(self.targets.len()), 0);
        for factors in &self.terms {
            let term = s![.., start..start + factors];
            let levers = self.levers.slice(term);
            let values = levers.dot(&coefficients.slice(s![start..start + factors])).exp();
            sums += &values;
            rows.slice_mut(term).assign(&(&levers * &values.insert_axis(Axis(1))));
            start += factors;
        }
        rows /= &sums.view().insert_axis(Axis(1));
        rows.column_mut(count).assign(&(&ArrayView1::from(&self.targets) - sums.ln()));
        rows
    }

    /// Gauss-Newton steps from `coefficients`, halved until they help.
    fn solve(&self, mut coefficients: Array1<f64>, variance: f64) -> Result<Array1<f64>> {
        const MOST_STEPS: usize = 50;
        const MOST_HALVINGS: i32 = 5;
        let (count, least) = (self.prior.len(), &self.least);
        // The cost at these coefficients, and the normal equations of a step from them.
        let equations = |coefficients: &Array1<f64>| {
            let mut rows = self.linearised(coefficients);
            whiten(&mut rows, &self.sites, (1.0 - SITE_SHARE) * variance, SITE_SHARE * variance);
            let sums = product(rows.t(), rows.view());
            let departure = coefficients - &self.prior;
            let pull = &departure * &self.precision;
            let cost = sums[[count, count]] + pull.dot(&departure);
            let matrix = &sums.slice(s![..count, ..count]) + Array2::from_diag(&self.precision);
            (cost, matrix, &sums.slice(s![count, ..count]) - pull)
        };
        let mut here = equations(&coefficients);
        for _ in 0..MOST_STEPS {
            let (cost, matrix, descent) = &here;
            let mut free: Vec<usize> = (0..count).collect();
            free.retain(|&index| coefficients[index] > least[index] || descent[index] > 0.0);
            // An exponent at zero that the step would take below it must sit the step out.
            let (step, promise) = loop {
                let reduced = matrix.select(Axis(0), &free).select(Axis(1), &free);
                let descent = descent.select(Axis(0), &free);
                let step = Cholesky::new(reduced.view())?.solve(descent.view())?;
                let mut changes = step.iter();
                free.retain(|&index| {
                    changes.next() >= Some(&0.0) || coefficients[index] > least[index]
                });
                if free.len() == step.len() {
                    let promise = step.dot(&descent);
                    break (step, promise);
                }
            };
            if promise < 1e-3 {
                break;
            }
            let attempt = |halvings: i32| {
                let mut moved = coefficients.clone();
                for (&index, change) in free.iter().zip(&step) {
                    moved[index] = least[index].max(moved[index] + change * 0.5f64.powi(halvings));
                }
                (equations(&moved), moved)
            };
            match (0..MOST_HALVINGS).map(attempt).find(|(there, _)| there.0 < *cost) {
                Some(better) => (here, coefficients) = better,
                None => break,
            }
        }
        Ok(coefficients)
    }
}

fn term_value(term: &[Factor], row: ArrayView1<'_, f64>) -> f64 {
    term.iter().map(|factor| factor.coefficient * factor.lever(row)).sum::<f64>().exp()
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::random::generator;

    fn fitted(truth: impl Fn(f64, f64) -> f64) -> Array1<f64> {
        let term = |column| vec![Factor::constant(1.0, 1.0), Factor::power(column, 1.0, 1.0, 1.0)];
        let mut random = generator(2, 0);
        let x = Array2::from_shape_simple_fn((5000, 2), || random.gen_range(-3.0..3.0f64).exp());
        let y = x.map_axis(Axis(1), |row| truth(row[0], row[1]).ln());
        let law = PowerLaw(vec![term(0), term(1)]).train(Samples::new(x.view(), y.view()).unwrap());
        law.unwrap().each(|factor| factor.coefficient)
    }

    #[test]
    fn recovers_the_law_that_made_the_data() {
        let found = fitted(|a, b| 2.0 * a.sqrt() + 0.5 * b.powf(1.5));
        let expected = ndarray::array![2f64.ln(), 0.5, 0.5f64.ln(), 1.5];
        assert!((&found - expected).iter().all(|error| error.abs() < 0.01), "{found}");
    }

    #[test]
    fn an_exponent_stops_at_zero() {
        assert_eq!(fitted(|a, b| 2.0 / a.sqrt() + b)[1], 0.0);
    }
}
