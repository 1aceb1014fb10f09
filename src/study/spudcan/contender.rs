//! The models that are compared, and their predictions for one group of tests.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2};

use super::data::Tests;
use super::design::Group;
use crate::learn::mlp::Mlp;
use crate::learn::{Forest, Learner, Linear, Svr};
use crate::model::pick;
use crate::multiview::{MultiView, Records};
use crate::note::{Detail, Note, NoteKind};
use crate::spudcan::{Method, SpudcanView};
use crate::{Predictor, Regressor, Result, Samples, View};

/// The paper gives no settings. These are ordinary ones, chosen before any run.
pub(super) const SETTINGS: [&str; 5] = [
    "forest: 100 trees, grown in full on bootstrap samples.",
    "svr-rbf, svr-2, svr-3: C 1, ε 0.1 and γ one over the number of features, on standardised \
     features and target. The polynomial kernels have a constant term of 1.",
    "linear: least squares; the solution of least norm where there are too few rows.",
    "mlp: two hidden layers of 32 ReLU units on standardised features and target; Adam at 0.01 \
     for 300 epochs, with L2 0.001.",
    "multi-view: svr-2, svr-3 and mlp, blended by ridge regression (λ 0.05 on their unscaled \
     predictions, intercept not penalised) that is fitted to rows which the members never saw.",
];

/// A prediction is wild if it is negative, or out by more than this many times the peak.
pub(super) const WILD_ERROR: f64 = 2.0;

const EXTRAPOLATED: NoteKind = NoteKind::info(
    "extrapolated",
    "{predicted} for a peak of {measured}: {rows} training rows cannot pin the model down in \
     {features} features, and this test's {feature} lies {distance} of their standard deviations \
     from their mean",
);
const MAGNIFIED: NoteKind = NoteKind::info(
    "magnified",
    "{predicted} for a peak of {measured}: the ridge, fitted to only {rows} rows, gives weights as \
     large as {weight} to members that predict from {least} to {most} here",
);

/// A way to predict a peak.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Contender {
    Forest,
    GaussianSvr,
    QuadraticSvr,
    CubicSvr,
    Linear,
    Network,
    MultiView,
    Auto,
    /// `Auto`, as a correction to the layered formula.
    AutoOnFormula,
    Classical(Method),
}

impl Contender {
    /// In the paper's order.
    pub(super) const LEARNERS: [Self; 6] = [
        Self::Forest,
        Self::GaussianSvr,
        Self::QuadraticSvr,
        Self::CubicSvr,
        Self::Linear,
        Self::Network,
    ];
    /// The paper's three best learners, which its multi-view model blends.
    pub(super) const MEMBERS: [Self; 3] = [Self::QuadraticSvr, Self::CubicSvr, Self::Network];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Forest => "forest",
            Self::GaussianSvr => "svr-rbf",
            Self::QuadraticSvr => "svr-2",
            Self::CubicSvr => "svr-3",
            Self::Linear => "linear",
            Self::Network => "mlp",
            Self::MultiView => "multi-view",
            Self::Auto => "auto",
            Self::AutoOnFormula => "auto on layered",
            Self::Classical(method) => method.name(),
        }
    }

    pub(super) fn learns(self) -> bool {
        !matches!(self, Self::Classical(_))
    }
}

/// One model's predictions for some test rows.
#[derive(Debug, Clone)]
pub(super) struct ContenderPeaks {
    pub(super) contender: Contender,
    pub(super) predictions: Vec<PredictedPeak>,
}

#[derive(Debug, Clone)]
pub(super) struct PredictedPeak {
    /// In kPa; `None` where a classical method does not cover the test.
    pub(super) peak: Option<f64>,
    /// Why it is wild, if it is.
    pub(super) reason: Option<Note>,
}

impl ContenderPeaks {
    pub(super) fn unexplained(
        contender: Contender,
        peaks: impl IntoIterator<Item = Option<f64>>,
    ) -> Self {
        let predictions =
            peaks.into_iter().map(|peak| PredictedPeak { peak, reason: None }).collect();
        Self { contender, predictions }
    }

    fn explained(
        contender: Contender,
        predicted: ArrayView1<'_, f64>,
        measured: &[f64],
        why: impl Fn(usize) -> Note,
    ) -> Self {
        let forecast = |(row, (&peak, &measured)): (usize, (&f64, &f64))| {
            let is_wild = peak < 0.0 || peak / measured - 1.0 > WILD_ERROR;
            let reason = is_wild.then(|| {
                why(row)
                    .with("predicted", Detail::Pressure(peak))
                    .with("measured", Detail::Pressure(measured))
            });
            PredictedPeak { peak: Some(peak), reason }
        };
        Self {
            contender,
            predictions: predicted.iter().zip(measured).enumerate().map(forecast).collect(),
        }
    }
}

/// The six learners' predictions for the group's test rows or, if the group has rows for the
/// ridge, the three members' and their blend's. Fitting is given no test row.
pub(super) fn predict(
    tests: &Tests,
    view: SpudcanView,
    group: &Group,
    seed: u64,
) -> Result<Vec<ContenderPeaks>> {
    let [train, ridge, test] = [&group.train, &group.ridge, &group.test]
        .map(|rows| (pick(&tests.cases, rows), pick(&tests.peaks, rows)));
    let (x, unseen) = (view.encode(&train.0)?, view.encode(&test.0)?);
    let alone = |contender, predicted: ArrayView1<'_, f64>| {
        ContenderPeaks::explained(contender, predicted, &test.1, |row| {
            extrapolation(view, &x, unseen.row(row))
        })
    };
    if group.ridge.is_empty() {
        let samples = Samples::new(x.view(), ArrayView1::from(&train.1))?;
        let fitted = Contender::LEARNERS.into_iter().zip(learners(seed));
        return fitted
            .map(|(contender, learner)| {
                Ok(alone(contender, learner.fit(samples)?.predict(unseen.view())?.view()))
            })
            .collect();
    }
    let model = MultiView::spudcan_paper(view, seed)
        .fit(Records::new(&train.0, &train.1)?, Records::new(&ridge.0, &ridge.1)?)?;
    let (members, blended) = (model.member_predictions(&test.0)?, model.predict(&test.0)?);
    let why = |row| {
        magnification(&model.weights().coefficients, members.view(), row)
            .with("rows", group.ridge.len())
    };
    let blend = ContenderPeaks::explained(Contender::MultiView, blended.view(), &test.1, why);
    let members = Contender::MEMBERS.into_iter().zip(members.columns());
    Ok(members.map(|(member, predicted)| alone(member, predicted)).chain([blend]).collect())
}

/// In the order of [`Contender::LEARNERS`].
fn learners(seed: u64) -> [Learner; 6] {
    [
        Forest::new().seed(seed).into(),
        Svr::rbf().into(),
        Svr::polynomial(2).into(),
        Svr::polynomial(3).into(),
        Linear::new().into(),
        Mlp::spudcan_paper(seed).into(),
    ]
}

/// Names the feature in which a test lies furthest from the training rows.
fn extrapolation(view: SpudcanView, training: &Array2<f64>, test: ArrayView1<'_, f64>) -> Note {
    let distance = |(column, value): (ArrayView1<'_, f64>, &f64)| match column.std(0.0) {
        0.0 => 0.0,
        spread => (value - column.sum() / column.len() as f64).abs() / spread,
    };
    let distances: Array1<f64> = training.columns().into_iter().zip(test).map(distance).collect();
    let named = view.feature_names().into_iter().zip(distances);
    let (feature, distance) = named.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    (EXTRAPOLATED.note().with("rows", training.nrows()).with("features", training.ncols()))
        .with("feature", feature)
        .with("distance", Detail::Number(distance))
}

fn magnification(weights: &[f64], members: ArrayView2<'_, f64>, row: usize) -> Note {
    let largest = weights.iter().fold(0.0, |largest: f64, weight| largest.max(weight.abs()));
    let least = members.row(row).fold(f64::MAX, |least, &peak| least.min(peak));
    let most = members.row(row).fold(f64::MIN, |most, &peak| most.max(peak));
    (MAGNIFIED.note().with("weight", Detail::Number(largest)))
        .with("least", Detail::Pressure(least))
        .with("most", Detail::Pressure(most))
}
