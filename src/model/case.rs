//! What a type of case must provide for its models to be loaded.

use crate::note::Note;
use crate::{Result, SavedView, View};

/// A type of case whose models can be loaded.
pub trait Case: Sized {
    /// The view that [`View::saved`] described.
    ///
    /// # Errors
    /// If that is no view of these cases, or is damaged.
    fn view(saved: &SavedView) -> Result<Box<dyn View<Self>>>;

    /// A warning if the view now gives other numbers than when it was saved. By default, none.
    fn change_since(saved: &SavedView) -> Option<Note> {
        let _ = saved;
        None
    }
}
