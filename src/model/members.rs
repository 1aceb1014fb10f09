//! The fitted members of a blend, at the level of matrix columns.

use std::any::Any;
use std::sync::Arc;

use ndarray::{Array1, Array2, ArrayView2, Axis, CowArray, Ix2, s};
use serde::{Deserialize, Serialize};

use super::log_transform::LogTransform;
use crate::learn::Fitted;
use crate::samples::require_one_each;
use crate::{Error, Predictor, Result};

/// What a member's own prediction is added to. In logarithms, that makes it a factor.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Baseline {
    None,
    /// A column of the input, in the target's unit.
    Column(usize),
    /// An earlier member's prediction.
    Member(usize),
}

/// The columns that a member reads.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum ColumnSet {
    Span { start: usize, end: usize },
    Listed(Vec<usize>),
}

/// A regressor before fitting, and its model after.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Member<T> {
    pub(crate) name: String,
    pub(crate) columns: ColumnSet,
    /// Whether it sees the features as given even where the blend works in logarithms.
    pub(crate) raw: bool,
    pub(crate) baseline: Baseline,
    pub(crate) model: T,
}

/// Only the built-in learners' models can be saved.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "Fitted", untagged)]
pub(crate) enum MemberModel {
    BuiltIn(Arc<Fitted>),
    #[serde(skip_serializing)]
    Foreign(Arc<dyn Predictor>),
}

impl From<Fitted> for MemberModel {
    fn from(model: Fitted) -> Self {
        Self::BuiltIn(Arc::new(model))
    }
}

impl MemberModel {
    pub(crate) fn new(model: impl Predictor + 'static) -> Self {
        let model = Arc::new(model);
        let any: Arc<dyn Any + Send + Sync> = model.clone();
        any.downcast().map_or(Self::Foreign(model), Self::BuiltIn)
    }

    fn predictor(&self) -> &dyn Predictor {
        match self {
            Self::BuiltIn(model) => model.as_ref(),
            Self::Foreign(model) => model.as_ref(),
        }
    }
}

/// Fitted members, with the transform that they share.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct FittedMembers {
    /// Present where the members work in logarithms.
    pub(crate) logs: Option<LogTransform>,
    pub(crate) members: Vec<Member<MemberModel>>,
}

impl FittedMembers {
    /// One column for each member, in logarithms where they work in them.
    pub(crate) fn predict(&self, x: ArrayView2<'_, f64>) -> Result<Array2<f64>> {
        let mut inputs = MemberInputs::new(x, self.logs.as_ref(), self.members.len());
        for (index, member) in self.members.iter().enumerate() {
            inputs.predict(index, member)?;
        }
        Ok(inputs.predictions)
    }

    /// Whether a member is a physical law.
    pub(super) fn have_physics(&self) -> bool {
        self.members
            .iter()
            .any(|it| matches!(&it.model, MemberModel::BuiltIn(it) if it.is_power_law()))
    }

    pub(super) fn can_be_saved(&self) -> bool {
        self.members.iter().all(|member| matches!(member.model, MemberModel::BuiltIn(_)))
    }

    pub(super) fn is_sound(&self, width: usize) -> bool {
        let sound = |(index, member): (usize, &Member<MemberModel>)| {
            let has_baseline = match member.baseline {
                Baseline::None => true,
                Baseline::Column(column) => column < width,
                Baseline::Member(earlier) => earlier < index,
            };
            let has_columns = match &member.columns {
                &ColumnSet::Span { start, end } => start < end && end <= width,
                ColumnSet::Listed(columns) => columns.iter().all(|&column| column < width),
            };
            has_baseline && has_columns
        };
        self.logs.as_ref().is_none_or(|logs| logs.width() == width)
            && self.members.iter().enumerate().all(sound)
    }
}

/// What a member may draw on: the features, their logarithms, and the members before it.
pub(crate) struct MemberInputs<'a> {
    raw: ArrayView2<'a, f64>,
    logs: Option<Array2<f64>>,
    predictions: Array2<f64>,
}

impl<'a> MemberInputs<'a> {
    pub(crate) fn new(
        raw: ArrayView2<'a, f64>,
        logs: Option<&LogTransform>,
        members: usize,
    ) -> Self {
        let predictions = Array2::zeros((raw.nrows(), members));
        Self { raw, logs: logs.map(|logs| logs.apply(raw)), predictions }
    }

    pub(crate) fn features_of<T>(&self, member: &Member<T>) -> CowArray<'_, f64, Ix2> {
        let all = match &self.logs {
            Some(logs) if !member.raw => logs.view(),
            _ => self.raw.view(),
        };
        match &member.columns {
            &ColumnSet::Span { start, end } => all.slice_move(s![.., start..end]).into(),
            ColumnSet::Listed(columns) => all.select(Axis(1), columns).into(),
        }
    }

    pub(crate) fn baseline(&self, baseline: Baseline) -> Result<Array1<f64>> {
        match baseline {
            Baseline::None => Ok(Array1::zeros(self.raw.nrows())),
            Baseline::Member(earlier) => Ok(self.predictions.column(earlier).to_owned()),
            Baseline::Column(column) if self.logs.is_none() => {
                Ok(self.raw.column(column).to_owned())
            }
            Baseline::Column(column) => {
                require_logarithms("baseline", self.raw.column(column).iter().copied())?;
                Ok(self.raw.column(column).ln())
            }
        }
    }

    /// Keeps the predictions of the member at `index`, for later members to start from.
    pub(crate) fn predict(&mut self, index: usize, member: &Member<MemberModel>) -> Result<()> {
        let own = member.model.predictor().predict(self.features_of(member).view())?;
        require_one_each("predictions", own.len(), self.raw.nrows())?;
        let whole = own + self.baseline(member.baseline)?;
        self.predictions.column_mut(index).assign(&whole);
        Ok(())
    }
}

/// Refuses the first value that has no logarithm.
pub(crate) fn require_logarithms(field: &str, mut values: impl Iterator<Item = f64>) -> Result<()> {
    match values.position(|value| value <= 0.0) {
        None => Ok(()),
        Some(row) => Err(Error::invalid(field, "must be above zero").at_item(row)),
    }
}
