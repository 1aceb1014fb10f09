//! A screened dataset with its views, on which recipes are fitted and compared.

use std::fmt::{self, Debug};
use std::sync::Arc;

use ndarray::{Array2, Axis};
use rayon::prelude::*;

use super::leaks::choose_columns;
use super::observed::Observed;
use super::outliers::Screen;
use super::plan::in_row_order;
use super::{Auto, Recipe};
use crate::model::{Dataset, Ensemble, Model, TableRow, TableView, Views, pick};
use crate::note::{Note, NoteKind};
use crate::split::{Groups, Split};
use crate::{Error, Feature, Result, View};

/// Below this many records, each fold of a comparison is a whole fit with folds of its own.
const ROWS_FOR_SHARED_FOLDS: usize = 60;

const NO_SITES: NoteKind = NoteKind::warning(
    "no-sites",
    "the records name {sites}, so they are split at random, in {groups} groups that keep like \
     records together: errors and bounds may be too small for a new site",
);
const LOWER_BOUNDS: NoteKind = NoteKind::info(
    "tests-did-not-fail",
    "{count} of {records} tests did not fail, and count as lower bounds",
);
const NO_LOGARITHMS: NoteKind = NoteKind::caution(
    "no-logarithms",
    "the target is not above zero here and in {others} more, so logarithms and ratios are not used",
);

/// Records that have been screened for slips, with the views to learn them through.
///
/// [`pile::learned`](crate::pile::learned) and [`spudcan::learned`](crate::spudcan::learned) make
/// one with the classical methods.
pub struct Training<C> {
    /// Before screening, with the view that then applied.
    given: (Dataset<C>, Arc<dyn View<C>>),
    /// The position in `given` of each record of `dataset`.
    kept: Vec<usize>,
    dataset: Dataset<C>,
    features: Encoded<C>,
    /// With the [`Auto`] that reads it.
    physics: Option<(Encoded<C>, Auto)>,
    classical: Vec<(String, Vec<Option<f64>>)>,
    notes: Vec<Note>,
}

/// The records as a view gives them.
struct Encoded<C> {
    /// As it was given, if it learns from the training cases and so must do so in each fold.
    unfitted: Option<Arc<dyn View<C>>>,
    view: Arc<dyn View<C>>,
    rows: Observed,
}

/// What [`Training::cross_fit`] gives for one split.
pub(crate) struct Fold {
    pub(crate) ensemble: Ensemble,
    pub(crate) features: Vec<Feature>,
    /// The rows that it did not see.
    pub(crate) test: Observed,
}

impl<C: Clone + Sync> Training<C> {
    /// Records to be learned through `view`. `target` names what was measured and gives its unit,
    /// for the notes. A record with a gross outlier is left out, and named in the
    /// [`notes`](Self::notes).
    ///
    /// # Errors
    /// If fewer than two tests that failed are left, or the view cannot describe a case.
    pub fn new(
        dataset: Dataset<C>,
        view: impl View<C> + 'static,
        target: &Feature,
    ) -> Result<Self> {
        Self::screened(dataset, Arc::new(view), target, false)
    }

    /// As [`new`](Self::new), for a target that cannot be zero or less.
    pub(crate) fn of_capacities(
        dataset: Dataset<C>,
        view: impl View<C> + 'static,
        target: &Feature,
    ) -> Result<Self> {
        Self::screened(dataset, Arc::new(view), target, true)
    }

    fn screened(
        given: Dataset<C>,
        view: Arc<dyn View<C>>,
        target: &Feature,
        is_capacity: bool,
    ) -> Result<Self> {
        require_failures(&given)?;
        let (fitted, x) = fit_and_encode(&view, given.cases(), given.cases())?;
        let (features, y) = (&fitted.as_ref().unwrap_or(&view).features(), given.observations());
        let mut outliers = Screen { x: x.view(), y, features, target, is_capacity }.outliers()?;
        outliers.sort_by_key(|(record, _)| *record);
        let is_kept = |record: &usize| outliers.binary_search_by_key(record, |it| it.0).is_err();
        let kept: Vec<usize> = (0..given.len()).filter(is_kept).collect();
        let dataset = given.select(&kept);
        require_failures(&dataset)?;

        let (refitted, x) = match fitted {
            Some(_) if kept.len() < given.len() => {
                fit_and_encode(&view, dataset.cases(), dataset.cases())?
            }
            fitted => (fitted, x.select(Axis(0), &kept)),
        };
        let rows = Observed::new(x, dataset.observations().to_vec(), dataset.site_groups())?;
        let named = outliers.into_iter().map(|(record, note)| note.about(given.describe(record)));
        let notes = named.chain(remarks(&dataset, &rows)).collect();
        let features = Encoded::new(view.clone(), refitted, rows);
        Ok(Self {
            given: (given, view),
            kept,
            dataset,
            features,
            physics: None,
            classical: Vec::new(),
            notes,
        })
    }

    /// Makes [`Recipe::Auto`] start from physics: `auto` reads the columns of `view`.
    ///
    /// # Errors
    /// If the view cannot describe a case.
    pub fn with_physics(self, view: impl View<C> + 'static, auto: Auto) -> Result<Self> {
        let (view, cases): (Arc<dyn View<C>>, _) = (Arc::new(view), self.dataset.cases());
        let (fitted, x) = fit_and_encode(&view, cases, cases).map_err(|error| match error {
            Error::Item { index, cause } => Error::Item { index: self.kept[index], cause },
            error => error,
        })?;
        let rows = Observed { x, ..self.features.rows.clone() };
        Ok(Self { physics: Some((Encoded::new(view, fitted, rows), auto)), ..self })
    }

    /// Adds a classical method for an [`Evaluation`](crate::evaluate::Evaluation) to score on the
    /// cases that it answers.
    #[must_use]
    pub fn with_classical(mut self, name: &str, method: impl Fn(&C) -> Option<f64> + Sync) -> Self {
        self.classical.push((name.into(), self.dataset.cases().par_iter().map(&method).collect()));
        self
    }

    pub(crate) fn with_notes(mut self, notes: impl IntoIterator<Item = Note>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// The records that passed the screening.
    pub fn dataset(&self) -> &Dataset<C> {
        &self.dataset
    }

    /// What was left out or assumed.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Fits `recipe` on all the records.
    ///
    /// # Errors
    /// If there are more records than the recipe takes, or a learner fails on them.
    pub fn fit(&self, recipe: &Recipe) -> Result<Model<C>> {
        let (encoded, recipe) = self.resolve(recipe);
        let ensemble = recipe.fit_rows(encoded.view.clone(), &encoded.rows)?;
        let (target, ids) = (self.dataset.target(), self.dataset.ids().to_vec());
        Model::new(Views(vec![encoded.view.clone()]), ensemble, target, ids)
    }

    /// The records as a lone learner sees them.
    pub(crate) fn rows(&self) -> &Observed {
        &self.features.rows
    }

    pub(crate) fn features(&self) -> Vec<Feature> {
        self.features.view.features()
    }

    pub(crate) fn classical(&self) -> &[(String, Vec<Option<f64>>)] {
        &self.classical
    }

    /// The tests that failed, unscreened, and their features.
    pub(crate) fn unscreened(&self) -> Result<(Dataset<C>, Array2<f64>)> {
        let (given, view) = &self.given;
        let has_failed = |&record: &usize| !given.observations()[record].is_lower_bound();
        let failed = given.select(&(0..given.len()).filter(has_failed).collect::<Vec<_>>());
        let (_, x) = fit_and_encode(view, failed.cases(), failed.cases())?;
        Ok((failed, x))
    }

    fn resolve(&self, recipe: &Recipe) -> (&Encoded<C>, Recipe) {
        match (recipe, &self.physics) {
            (Recipe::Auto(auto), Some((encoded, physics))) if !auto.has_physics() => {
                (encoded, Recipe::Auto(physics.clone().seed(auto.seed)))
            }
            _ => (&self.features, recipe.clone()),
        }
    }

    /// `recipe` fitted on the training rows of each split. With `by_site` false, sites are ignored.
    ///
    /// On all but small tables the splits serve each other as inner folds: a split's weights and
    /// intervals come from the other splits' predictions for its training rows.
    pub(crate) fn cross_fit(
        &self,
        recipe: &Recipe,
        splits: &[Split],
        by_site: bool,
    ) -> Result<Vec<Fold>> {
        let (encoded, recipe) = self.resolve(recipe);
        let prepare = |split: &Split| {
            let (view, mut rows) = encoded.fitted_on(self.dataset.cases(), &split.train)?;
            if !by_site {
                (rows.groups, rows.are_sites) = (Groups::single_rows(rows.y.len()), false);
            }
            Ok((view, rows.select(&split.train), rows.select(&split.test)))
        };
        let parts = splits.par_iter().map(prepare).collect::<Result<Vec<_>>>()?;
        let each = || parts.par_iter().with_max_len(1);
        let is_small = self.dataset.len() < ROWS_FOR_SHARED_FOLDS;
        let ensembles: Vec<Ensemble> = if is_small || matches!(recipe, Recipe::MultiView { .. }) {
            each()
                .map(|(view, train, _)| recipe.fit_rows(view.clone(), train))
                .collect::<Result<_>>()?
        } else {
            // All the records choose the members, so that every split has the same.
            let blend = recipe.blend(encoded.view.clone(), &encoded.rows)?;
            let plan = |train: &Observed| blend.plan(&[train.x.ncols()]);
            let fitted = each().map(|(_, train, test)| {
                let members = plan(train)?.fit_members(train)?;
                Ok((members.predict(test.x.view())?, members))
            });
            let (unseen, members): (Vec<_>, Vec<_>) = fitted.collect::<Result<_>>()?;
            let unseen = in_row_order(splits, &unseen);
            let blended =
                each().zip(members).zip(splits).map(|(((_, train, _), members), split)| {
                    plan(train)?.blend(
                        members,
                        train,
                        train,
                        unseen.select(Axis(0), &split.train).view(),
                    )
                });
            blended.collect::<Result<_>>()?
        };
        let fold = |((view, _, test), ensemble): ((Arc<dyn View<C>>, _, _), _)| Fold {
            ensemble,
            features: view.features(),
            test,
        };
        Ok(parts.into_iter().zip(ensembles).map(fold).collect())
    }
}

impl Training<TableRow> {
    /// As [`new`](Self::new), for any table. A column is left out, with a note, if it is empty, is
    /// a label, copies the target or counts the rows.
    ///
    /// # Errors
    /// As [`new`](Self::new), or if no column is left.
    pub fn of_table(dataset: Dataset<TableRow>, target: &Feature) -> Result<Self> {
        require_failures(&dataset)?;
        let choice = choose_columns(&dataset, target);
        if choice.features.is_empty() {
            return Err(Error::Declined("has no column to learn from".into()));
        }
        let mut training = Self::new(dataset, TableView::new(choice.features), target)?;
        training.given.1 = Arc::new(TableView::new(choice.with_leaks));
        Ok(training.with_notes(choice.notes))
    }
}

impl<C: Clone> Encoded<C> {
    fn new(given: Arc<dyn View<C>>, fitted: Option<Arc<dyn View<C>>>, rows: Observed) -> Self {
        Self {
            unfitted: fitted.is_some().then(|| given.clone()),
            view: fitted.unwrap_or(given),
            rows,
        }
    }

    /// The view and all the rows, where it has learned from the `train` rows alone.
    fn fitted_on(&self, cases: &[C], train: &[usize]) -> Result<(Arc<dyn View<C>>, Observed)> {
        let Some(unfitted) = &self.unfitted else {
            return Ok((self.view.clone(), self.rows.clone()));
        };
        let (fitted, x) = fit_and_encode(unfitted, &pick(cases, train), cases)?;
        Ok((fitted.unwrap_or_else(|| unfitted.clone()), Observed { x, ..self.rows.clone() }))
    }
}

/// The view once it has learned from `training`, if it learns at all.
type FittedView<C> = Option<Arc<dyn View<C>>>;

fn fit_and_encode<C>(
    view: &Arc<dyn View<C>>,
    training: &[C],
    cases: &[C],
) -> Result<(FittedView<C>, Array2<f64>)> {
    let fitted: FittedView<C> = view.fitted(training)?.map(Arc::from);
    let views = Views(vec![fitted.clone().unwrap_or_else(|| view.clone())]);
    let x = views.encode(cases)?;
    if !views.have_width(x.ncols()) {
        return Err(Error::Width { expected: views.widths()[0], found: x.ncols() });
    }
    crate::samples::require_features(x.view(), x.ncols())?;
    Ok((fitted, x))
}

fn require_failures<C>(dataset: &Dataset<C>) -> Result<()> {
    match dataset.observations().iter().filter(|it| !it.is_lower_bound()).nth(1) {
        Some(_) => Ok(()),
        None => Err(Error::Declined(format!(
            "learning needs at least two rows with a measured \"{}\"",
            dataset.target()
        ))),
    }
}

fn remarks<C>(dataset: &Dataset<C>, rows: &Observed) -> Vec<Note> {
    let about_file = |note: Note| dataset.file().into_iter().fold(note, Note::about);
    let no_sites = (!rows.are_sites).then(|| {
        let sites = if dataset.sites().is_some() { "only one site" } else { "no site" };
        about_file(NO_SITES.note().with("sites", sites).with("groups", rows.groups.count()))
    });
    let count = rows.y.iter().filter(|it| it.is_lower_bound()).count();
    let bounds = (count > 0).then(|| {
        about_file(LOWER_BOUNDS.note().with("count", count).with("records", dataset.len()))
    });
    let mut not_positive = (0..dataset.len()).filter(|&record| rows.y[record].value() <= 0.0);
    let plain = not_positive.next().map(|first| {
        NO_LOGARITHMS.note().with("others", not_positive.count()).about(dataset.describe(first))
    });
    [no_sites, bounds, plain].into_iter().flatten().collect()
}

impl<C> Debug for Training<C> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Training");
        fields.field("records", &self.dataset.len()).field("view", &self.features.view);
        fields.finish_non_exhaustive()
    }
}
