//! Who made a calculation, and for what.

/// The box at the head of a report. An entry that is not given is left blank, to be filled in by
/// hand.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TitleBlock {
    /// The project's name or number.
    pub project: Option<String>,
    /// Who made the calculation.
    pub author: Option<String>,
    /// Who checked it.
    pub checker: Option<String>,
    /// The revision's letter or number.
    pub revision: Option<String>,
    /// The date, as it is to be shown.
    pub date: Option<String>,
}

impl TitleBlock {
    pub(super) fn entries(&self) -> [(&'static str, &str); 5] {
        [
            ("Project", &self.project),
            ("Author", &self.author),
            ("Checker", &self.checker),
            ("Revision", &self.revision),
            ("Date", &self.date),
        ]
        .map(|(name, entry)| (name, entry.as_deref().unwrap_or_default()))
    }
}
