//! The text of a saved model.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::migration::Format1;
use super::{Case, Ensemble, Model, Views};
use crate::{Error, Result, SavedView, View};

const FORMAT: &str = "geocapacity model";
/// Raise this, and migrate the older form, whenever a saved type changes.
const VERSION: u64 = 2;

/// A model whose views are not yet known to suit any type of case.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ModelFile<'a> {
    format: String,
    version: u64,
    target: String,
    views: Vec<SavedView>,
    ids: Cow<'a, [String]>,
    ensemble: Cow<'a, Ensemble>,
}

/// What every version starts with.
#[derive(Deserialize)]
struct Label {
    format: String,
    version: u64,
}

impl ModelFile<'_> {
    pub(crate) fn parse(json: &[u8]) -> Result<Self> {
        let refuse = |cause: String| Error::invalid("model", cause);
        let damaged = |cause| refuse(format!("is not a geocapacity model, or is damaged: {cause}"));
        let Label { format, version } = serde_json::from_slice(json).map_err(damaged)?;
        match (format.as_str(), version) {
            (FORMAT, VERSION) => serde_json::from_slice(json).map_err(damaged),
            (FORMAT, 1) => {
                let old: Format1 = serde_json::from_slice(json).map_err(damaged)?;
                let views = vec![old.view().ok_or_else(Error::damaged_model)?];
                let (ids, ensemble) = (old.ids.into(), Cow::Owned(old.ensemble));
                Ok(Self { format, version: VERSION, target: old.target, views, ids, ensemble })
            }
            (FORMAT, _) => Err(refuse(format!(
                "has format version {version}, and this geocapacity reads up to version {VERSION}"
            ))),
            _ => Err(refuse("is not a geocapacity model".into())),
        }
    }

    /// Whether it is a model of cases `C`.
    #[cfg(feature = "cli")]
    pub(crate) fn suits<C: Case>(&self) -> bool {
        self.views.iter().all(|saved| C::view(saved).is_ok())
    }

    pub(crate) fn into_model<C: Case>(self) -> Result<Model<C>> {
        let notes = self.views.iter().filter_map(C::change_since).collect();
        Ok(Model { notes, ..self.with_views(C::view)? })
    }

    fn with_views<C>(
        self,
        view: impl Fn(&SavedView) -> Result<Box<dyn View<C>>>,
    ) -> Result<Model<C>> {
        let views = self.views.iter().map(|saved| view(saved).map(Arc::from));
        let views = Views(views.collect::<Result<_>>()?);
        Model::new(views, self.ensemble.into_owned(), &self.target, self.ids.into_owned())
    }
}

impl<C> Model<C> {
    /// The model as JSON, which predicts the same bits when it is loaded on the same machine. It
    /// holds up to 10,000 training rows, so share it only as you would the data.
    ///
    /// # Errors
    /// If a member is not a built-in learner, or a view has no [`View::saved`].
    pub fn to_json(&self) -> Result<String> {
        let refuse = |cause: &str| Error::invalid("model", format!("cannot be saved: {cause}"));
        if !self.ensemble.members.can_be_saved() {
            return Err(refuse("a member is not one of the built-in learners"));
        }
        let views: Option<_> = self.views.0.iter().map(|view| view.saved()).collect();
        let file = ModelFile {
            format: FORMAT.into(),
            version: VERSION,
            target: self.target.clone(),
            views: views.ok_or_else(|| refuse("a view does not say what to keep of it"))?,
            ids: Cow::Borrowed(&self.ids),
            ensemble: Cow::Borrowed(&self.ensemble),
        };
        serde_json::to_string(&file).map_err(|cause| refuse(&cause.to_string()))
    }

    /// Loads and validates a model of this or an earlier format. See its [`notes`](Self::notes).
    ///
    /// # Errors
    /// If the text is no model, is damaged or of a later format, or is a model of other cases.
    pub fn from_json(json: &str) -> Result<Self>
    where
        C: Case,
    {
        ModelFile::parse(json.as_bytes())?.into_model()
    }

    /// As [`from_json`](Self::from_json), for views of your own: `view` makes each of them again.
    ///
    /// # Errors
    /// As [`from_json`](Self::from_json), or those of `view`.
    pub fn from_json_with(
        json: &str,
        view: impl Fn(&SavedView) -> Result<Box<dyn View<C>>>,
    ) -> Result<Self> {
        ModelFile::parse(json.as_bytes())?.with_views(view)
    }
}
