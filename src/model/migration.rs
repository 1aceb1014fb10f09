//! Model files of format 1, which named an encoding where format 2 saves the views.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Ensemble;
use super::table::{TableColumn, TableView};
use crate::{Feature, SavedView, View};

#[derive(Deserialize)]
pub(super) struct Format1 {
    pub(super) target: String,
    encoding: Encoding,
    features: Vec<Input>,
    pub(super) ids: Vec<String>,
    pub(super) ensemble: Ensemble,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Encoding {
    Table,
    PileSummary,
    /// With the feature set.
    Pile(Value),
    Spudcan {
        view: Value,
    },
}

#[derive(Deserialize)]
struct Input {
    name: String,
    coding: Coding,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Coding {
    Number { fill: f64 },
    Categories(Vec<String>),
}

impl Format1 {
    /// The view that the encoding stood for. Format 1 averaged over every method that there was.
    pub(super) fn view(&self) -> Option<SavedView> {
        // Only `auto` took the classical methods' columns, and they came first.
        let first = self.features.first()?.name.as_str();
        match &self.encoding {
            Encoding::Table => TableView(self.features.iter().map(Input::column).collect()).saved(),
            Encoding::PileSummary => SavedView::new("pile-summary", &()),
            Encoding::Pile(features) if first == "classical shaft" => {
                let pooled = ["fhwa", "usace", "api", "lambda"];
                let view =
                    json!({"features": features, "pooled": pooled, "separate": [], "revision": 1});
                SavedView::new("pile-physics", &view)
            }
            Encoding::Pile(features) => SavedView::new("pile-features", features),
            Encoding::Spudcan { view } if first == "code peak" => {
                let code = ["load-spread3", "load-spread5", "punching-shear", "layered"];
                let view = json!({"features": view, "code": code, "frustum": ["hu", "lee"], "revision": 1});
                SavedView::new("spudcan-physics", &view)
            }
            Encoding::Spudcan { view } => SavedView::new("spudcan-features", view),
        }
    }
}

impl Input {
    fn column(&self) -> TableColumn {
        let feature = Feature::new(&self.name);
        match &self.coding {
            &Coding::Number { fill } => TableColumn { feature, fill },
            Coding::Categories(words) => {
                TableColumn { feature: Feature { categories: words.clone(), ..feature }, fill: 0.0 }
            }
        }
    }
}
