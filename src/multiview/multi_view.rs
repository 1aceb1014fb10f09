//! Blends of any views and regressors.

use std::fmt::{self, Debug};
use std::sync::Arc;

use ndarray::{Axis, concatenate};

use super::Records;
use super::observed::Observed;
use super::plan::{Options, Plan, Trainer, folds_for};
use crate::learn::mlp::Mlp;
use crate::learn::{Ridge, Svr};
use crate::model::members::{Baseline, ColumnSet, Member};
use crate::model::{Model, Views};
use crate::split::{Groups, Split};
use crate::{Combiner, Error, Regressor, Result, View};

/// The spudcan paper's penalty on the members' weights.
const PAPER_LAMBDA: f64 = 0.05;

/// Members, each a [`View`] of cases `C` and a [`Regressor`], blended by a [`Combiner`].
pub struct MultiView<C> {
    views: Vec<Arc<dyn View<C>>>,
    members: Vec<Planned>,
    pub(super) combiner: Box<dyn Combiner>,
    pub(super) options: Options,
}

/// A member before fitting. Its views are positions in the blend's list.
#[derive(Debug)]
pub(super) struct Planned {
    name: String,
    regressor: Box<dyn Trainer>,
    view: usize,
    /// Some of the view's columns, if not all.
    pub(super) columns: Option<Vec<usize>>,
    /// Whether it sees the features as given even where the blend works in logarithms.
    pub(super) raw: bool,
    pub(super) start: StartFrom,
}

/// What a member corrects.
#[derive(Debug, Clone, Copy)]
pub(super) enum StartFrom {
    Nothing,
    View(usize),
    Member(usize),
}

impl Planned {
    /// A member that learns the target from the blend's first view.
    pub(super) fn new(name: impl Into<String>, regressor: impl Regressor + 'static) -> Self {
        let (name, regressor) = (name.into(), Box::new(regressor));
        Self { name, regressor, view: 0, columns: None, raw: false, start: StartFrom::Nothing }
    }

    pub(super) fn raw(self) -> Self {
        Self { raw: true, ..self }
    }

    pub(super) fn correcting(self, start: StartFrom) -> Self {
        Self { start, ..self }
    }

    pub(super) fn reading(self, columns: Vec<usize>) -> Self {
        Self { columns: Some(columns), ..self }
    }
}

impl<C> MultiView<C> {
    /// A blend with no members yet.
    pub fn new(combiner: impl Combiner + 'static) -> Self {
        let (combiner, options) = (Box::new(combiner), Options::default());
        Self { views: Vec::new(), members: Vec::new(), combiner, options }
    }

    /// The spudcan paper's recipe: quadratic SVR, cubic SVR and a network, blended by ridge
    /// regression. The paper [`fit`](Self::fit)s the ridge to rows that the members did not see.
    pub fn spudcan_paper(view: impl View<C> + 'static, seed: u64) -> Self {
        Self::spudcan_paper_on(Arc::new(view), seed)
    }

    pub(super) fn spudcan_paper_on(view: Arc<dyn View<C>>, seed: u64) -> Self {
        let mut blend = Self::on(view, Ridge::new(PAPER_LAMBDA));
        blend.add(Planned::new("svr-2", Svr::polynomial(2)));
        blend.add(Planned::new("svr-3", Svr::polynomial(3)));
        blend.add(Planned::new("mlp", Mlp::spudcan_paper(seed)));
        blend
    }

    /// A blend whose members will share one view.
    pub(super) fn on(view: Arc<dyn View<C>>, combiner: impl Combiner + 'static) -> Self {
        Self { views: vec![view], ..Self::new(combiner) }
    }

    /// Adds a member, which later ones can start from.
    pub(super) fn add(&mut self, member: Planned) -> StartFrom {
        self.members.push(member);
        StartFrom::Member(self.members.len() - 1)
    }

    /// Adds a member that learns the target from `view`.
    #[must_use]
    pub fn member(
        mut self,
        view: impl View<C> + 'static,
        regressor: impl Regressor + 'static,
    ) -> Self {
        let name = format!("member {}", self.members.len() + 1);
        let view = self.place(view);
        self.add(Planned { view, ..Planned::new(name, regressor) });
        self
    }

    /// Adds a member that learns, from `view`, a correction to `baseline`: a view of one column in
    /// the target's unit, such as a classical method. In logarithms the correction is a factor.
    #[must_use]
    pub fn correction(
        mut self,
        baseline: impl View<C> + 'static,
        view: impl View<C> + 'static,
        regressor: impl Regressor + 'static,
    ) -> Self {
        let (start, added) = (StartFrom::View(self.place(baseline)), self.members.len());
        let mut blend = self.member(view, regressor);
        blend.members[added].start = start;
        blend
    }

    /// The position of `view`. Views that would be saved alike are encoded only once.
    fn place(&mut self, view: impl View<C> + 'static) -> usize {
        let saved = view.saved();
        let known = self.views.iter().position(|other| saved.is_some() && other.saved() == saved);
        known.unwrap_or_else(|| {
            self.views.push(Arc::new(view));
            self.views.len() - 1
        })
    }

    /// Works in logarithms of the target, which must be positive, and of each positive feature.
    /// The point estimate is then lowered so that predicted/measured averages one.
    #[must_use]
    pub fn in_logs(mut self) -> Self {
        self.options.in_logs = true;
        self
    }

    /// Fits views and members on `train`, and the weights and intervals on `holdout`.
    ///
    /// # Errors
    /// If there is no member, or a view, a regressor or the combiner refuses the records.
    pub fn fit<'a>(
        &self,
        train: impl Into<Records<'a, C>>,
        holdout: impl Into<Records<'a, C>>,
    ) -> Result<Model<C>>
    where
        C: 'a,
    {
        let parts: [Records<'a, C>; 2] = [train.into(), holdout.into()];
        let views = self.fitted_views(parts[0].cases)?;
        let (train, holdout) = (views.encode(parts[0].cases)?, views.encode(parts[1].cases)?);
        let x = concatenate(Axis(0), &[train.view(), holdout.view()])
            .map_err(|cause| Error::invalid("view", cause.to_string()))?;
        let split = Split::new((0..train.nrows()).collect(), (train.nrows()..x.nrows()).collect())?;
        // The two parts are never split together, so each numbers its own sites, or its rows.
        let labels = parts.iter().enumerate().flat_map(|(part, records)| {
            let sites = records.sites().unwrap_or_else(|| Groups::single_rows(records.cases.len()));
            sites.labels().iter().map(|&site| (part, site)).collect::<Vec<_>>()
        });
        let y = parts.iter().flat_map(Records::observations).collect();
        let mut rows = Observed::new(x, y, Some(Groups::by_site(labels)))?;
        rows.are_sites = parts[1].sites().is_some();
        let ensemble = self.plan(&views.widths())?.fit_holdout(&rows, &split)?;
        let ids = [parts[0].names().1, parts[1].names().1].concat();
        let ids = if ids.len() == rows.y.len() { ids } else { Vec::new() };
        Model::new(views, ensemble, parts[0].names().0, ids)
    }

    /// Fits the members on all `records`, and the weights and intervals on their errors in folds
    /// by site, which wastes no rows. Views learn their state once, from all the cases.
    ///
    /// # Errors
    /// As [`fit`](Self::fit), or if there is only one record.
    pub fn fit_out_of_fold<'a>(
        &self,
        records: impl Into<Records<'a, C>>,
        seed: u64,
    ) -> Result<Model<C>>
    where
        C: 'a,
    {
        let records: Records<'a, C> = records.into();
        let views = self.fitted_views(records.cases)?;
        let rows =
            Observed::new(views.encode(records.cases)?, records.observations(), records.sites())?;
        let ensemble =
            self.plan(&views.widths())?.fit_out_of_fold(&rows, folds_for(rows.y.len()), seed)?;
        let (target, ids) = records.names();
        Model::new(views, ensemble, target, ids.to_vec())
    }

    fn fitted_views(&self, training: &[C]) -> Result<Views<C>> {
        if self.members.is_empty() {
            return Err(Error::invalid("members", "a blend needs at least one"));
        }
        let fit = |view: &Arc<dyn View<C>>| {
            let fitted = view.fitted(training)?.map_or_else(|| view.clone(), Arc::from);
            let (expected, found) = (
                fitted.feature_names().len(),
                fitted.encode(&training[..training.len().min(1)])?.ncols(),
            );
            if expected == found { Ok(fitted) } else { Err(Error::Width { expected, found }) }
        };
        self.views.iter().map(fit).collect::<Result<_>>().map(Views)
    }

    /// Lays views of these `widths` side by side, and gives each member its columns.
    pub(super) fn plan(&self, widths: &[usize]) -> Result<Plan<'_>> {
        let start_of = |view: usize| widths[..view].iter().sum::<usize>();
        let mut members = Vec::new();
        for Planned { name, regressor, view, columns, raw, start } in &self.members {
            let baseline = match *start {
                StartFrom::Nothing => Baseline::None,
                StartFrom::Member(member) => Baseline::Member(member),
                StartFrom::View(view) if widths[view] == 1 => Baseline::Column(start_of(view)),
                StartFrom::View(_) => {
                    return Err(Error::invalid("baseline", "must be a view of one column"));
                }
            };
            let start = start_of(*view);
            let columns = match columns {
                Some(some) => ColumnSet::Listed(some.iter().map(|column| start + column).collect()),
                None => ColumnSet::Span { start, end: start + widths[*view] },
            };
            let (name, model) = (name.clone(), regressor.as_ref());
            members.push(Member { name, columns, raw: *raw, baseline, model });
        }
        Ok(Plan { members, combiner: self.combiner.as_ref(), options: self.options })
    }
}

impl<C> Debug for MultiView<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("MultiView");
        fields.field("views", &self.views).field("members", &self.members);
        fields.field("combiner", &self.combiner).finish_non_exhaustive()
    }
}
