//! A self-contained, printable HTML page. All text given to it is escaped.

mod html;

use askama::Template;
use html::Html;

use super::plot::Plot;
use crate::report::table::Results;
use crate::{Error, Result};

/// A browser labours over more, and nobody reads them; CSV has every row.
const MAX_TABLE_ROWS: usize = 2_000;
const MAX_LIST_ITEMS: usize = 300;
/// A page with more sections than this opens with links to them.
const SECTIONS_WITHOUT_CONTENTS: usize = 4;

/// The colour of a [`Page::banner`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tone {
    Neutral,
    Good,
    Caution,
    Danger,
}

/// A page, built from the top down.
#[derive(Debug)]
pub(crate) struct Page {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Debug)]
enum Block {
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
}

#[derive(Debug)]
struct ShownTable {
    labels: Vec<String>,
    is_numeric: Vec<bool>,
    rows: Vec<Vec<String>>,
    left_out: usize,
}

impl Page {
    /// An empty page. It will name the program and its version under the title.
    pub(crate) fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    pub(crate) fn section(&mut self, heading: impl Into<String>) -> &mut Self {
        self.add(Block::Section(heading.into()))
    }

    pub(crate) fn subsection(&mut self, heading: impl Into<String>) -> &mut Self {
        self.add(Block::Subsection(heading.into()))
    }

    pub(crate) fn paragraph(&mut self, text: impl Into<String>) -> &mut Self {
        self.add(Block::Paragraph(text.into()))
    }

    /// Small print, such as a note under a table or figure.
    pub(crate) fn remark(&mut self, text: impl Into<String>) -> &mut Self {
        self.add(Block::Remark(text.into()))
    }

    /// A statement that must not be missed: a verdict, or that the data is simulated.
    pub(crate) fn banner(&mut self, tone: Tone, text: impl Into<String>) -> &mut Self {
        self.add(Block::Banner(tone, text.into()))
    }

    /// Bullet points; nothing if there are none.
    pub(crate) fn list(&mut self, items: impl IntoIterator<Item = impl ToString>) -> &mut Self {
        self.add(Block::List(shortened(items)))
    }

    /// Bullet points in a box headed "Warnings"; nothing if there are none.
    pub(crate) fn warnings(&mut self, items: impl IntoIterator<Item = impl ToString>) -> &mut Self {
        self.add(Block::Warnings(shortened(items)))
    }

    /// Names with their values, such as the inputs of a case.
    pub(crate) fn facts(
        &mut self,
        facts: impl IntoIterator<Item = (impl ToString, impl ToString)>,
    ) -> &mut Self {
        let facts = facts.into_iter().map(|(name, value)| (name.to_string(), value.to_string()));
        self.add(Block::Facts(facts.collect()))
    }

    pub(crate) fn table(&mut self, results: &Results) -> &mut Self {
        let styles = results.styles();
        let rows = results.rows().take(MAX_TABLE_ROWS).map(|row| {
            let texts = row.iter().zip(&styles).map(|(cell, style)| {
                let mut text = String::new();
                style.show(cell, &mut text);
                text
            });
            texts.collect()
        });
        self.add(Block::Table(ShownTable {
            labels: results.headings().iter().map(|heading| heading.label()).collect(),
            is_numeric: styles.iter().map(|style| style.is_numeric).collect(),
            rows: rows.collect(),
            left_out: results.rows().len().saturating_sub(MAX_TABLE_ROWS),
        }))
    }

    pub(crate) fn figure(&mut self, plot: Plot) -> &mut Self {
        self.figures([plot])
    }

    /// Figures side by side, as many to a row as their widths allow.
    pub(crate) fn figures(&mut self, plots: impl IntoIterator<Item = Plot>) -> &mut Self {
        self.add(Block::Figures(plots.into_iter().collect()))
    }

    /// The whole HTML document.
    pub(crate) fn render(&self) -> Result<String> {
        let sections = self.blocks.iter().enumerate().filter_map(|(index, block)| match block {
            Block::Section(heading) => Some((index, heading.as_str())),
            _ => None,
        });
        let mut contents: Vec<_> = sections.collect();
        if contents.len() <= SECTIONS_WITHOUT_CONTENTS {
            contents.clear();
        }
        Html::new(self, contents)
            .render()
            .map_err(|cause| Error::Numerical(format!("the report could not be drawn: {cause}")))
    }

    fn add(&mut self, block: Block) -> &mut Self {
        let is_empty = match &block {
            Block::List(items) | Block::Warnings(items) => items.is_empty(),
            Block::Figures(plots) => plots.is_empty(),
            _ => false,
        };
        if !is_empty {
            self.blocks.push(block);
        }
        self
    }
}

impl Tone {
    fn class(&self) -> &'static str {
        match self {
            Self::Neutral => "neutral",
            Self::Good => "good",
            Self::Caution => "caution",
            Self::Danger => "danger",
        }
    }
}

fn shortened(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(MAX_LIST_ITEMS).map(|it| it.to_string()).collect();
    let rest = items.count();
    shown.extend((rest > 0).then(|| format!("... and {rest} more")));
    shown
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::plot::Axis;
    use crate::report::table::Heading;

    #[test]
    fn text_stays_text_in_every_block() {
        let text = "<script>alert(1)</script>";
        let mut results = Results::new([Heading::new(text)]);
        results.push([text.into()]);
        let plot = Plot::new(text, Axis::categories(text, [text]), Axis::new(text));
        let mut page = Page::new(text);
        for _ in 0..=SECTIONS_WITHOUT_CONTENTS {
            page.section(text);
        }
        page.subsection(text).paragraph(text).remark(text).banner(Tone::Danger, text);
        page.list([text]).warnings([text]).facts([(text, text)]).table(&results);
        let html = page.figure(plot.bars(text, 0, [1.0])).render().unwrap();
        assert!(!html.contains("<script"));
        assert!(html.matches("alert(1)").count() >= 26);
    }
}
