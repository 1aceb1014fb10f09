//! The parts that a page is made of.

use crate::report::plot::Plot;

/// The colour of a banner.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tone {
    Neutral,
    Good,
    Caution,
    Danger,
}

impl Tone {
    pub(super) fn class(&self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Good => "good",
            Self::Caution => "caution",
            Self::Danger => "danger",
        }
    }
}

#[derive(Debug)]
pub(super) enum Block {
    Section(String),
    Subsection(String),
    Paragraph(String),
    Remark(String),
    Banner(Tone, String),
    List(Vec<String>),
    Warnings(Vec<String>),
    Facts(Vec<(String, String)>),
    Table(ShownTable),
    Figures(Vec<Plot>),
    PageBreak,
    /// Up to the next `GroupEnd`, blocks are printed on one sheet if they fit.
    GroupStart,
    GroupEnd,
}

#[derive(Debug)]
pub(super) struct ShownTable {
    pub(super) labels: Vec<String>,
    pub(super) is_numeric: Vec<bool>,
    pub(super) rows: Vec<Vec<String>>,
    pub(super) left_out: usize,
}
