//! A self-contained, printable HTML page. All text given to it is escaped.

mod block;
mod html;
mod title_block;

use askama::Template;
pub(crate) use block::Tone;
use block::{Block, ShownTable};
use html::Html;
pub use title_block::TitleBlock;

use super::plot::Plot;
use super::table::Results;
use crate::note::{Note, Severity, gathered};
use crate::units::UnitSystem;
use crate::{Error, Result};

/// A browser labours over more, and nobody reads them; CSV has every row.
const MAX_TABLE_ROWS: usize = 2_000;
const MAX_LIST_ITEMS: usize = 300;

/// A report, ready to be rendered as one HTML file that runs no script and fetches nothing.
#[derive(Debug)]
pub struct Page {
    title: String,
    title_block: Option<TitleBlock>,
    blocks: Vec<Block>,
}

impl Page {
    /// An empty page, to be built from the top down.
    pub(crate) fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), title_block: None, blocks: Vec::new() }
    }

    /// Sets `title_block` under the title.
    #[must_use]
    pub fn with_title_block(self, title_block: TitleBlock) -> Self {
        Self { title_block: Some(title_block), ..self }
    }

    /// What follows is printed on a new sheet.
    pub(crate) fn page_break(&mut self) -> &mut Self {
        self.add(Block::PageBreak)
    }

    /// What `build` adds is printed on one sheet if it fits, as a verdict and its chart must be.
    pub(crate) fn together(&mut self, build: impl FnOnce(&mut Self)) -> &mut Self {
        build(self.add(Block::GroupStart));
        self.add(Block::GroupEnd)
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

    /// Every note once, worst first: the warnings in their box, and the others as bullet points.
    pub(crate) fn notes(
        &mut self,
        notes: impl IntoIterator<Item = Note>,
        system: UnitSystem,
    ) -> &mut Self {
        let notes = gathered(notes);
        let (warnings, others) =
            notes.split_at(notes.partition_point(|note| note.severity() == Severity::Warning));
        self.warnings(warnings.iter().map(|note| note.worded(system)))
            .list(others.iter().map(|note| note.worded(system)))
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
    ///
    /// # Errors
    /// If a figure cannot be drawn.
    pub fn render(&self) -> Result<String> {
        Html::new(&self.title, self.title_block.as_ref(), &self.blocks)
            .render()
            .map_err(|cause| Error::Numerical(format!("the report could not be drawn: {cause}")))
    }

    fn add(&mut self, block: Block) -> &mut Self {
        let is_empty = match &block {
            Block::List(items) | Block::Warnings(items) => items.is_empty(),
            Block::Figures(plots) => plots.is_empty(),
            Block::Facts(facts) => facts.is_empty(),
            _ => false,
        };
        if !is_empty {
            self.blocks.push(block);
        }
        self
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
        let title_block = TitleBlock { project: Some(text.into()), ..TitleBlock::default() };
        let mut page = Page::new(text).with_title_block(title_block);
        for _ in 0..9 {
            page.section(text);
        }
        page.subsection(text).paragraph(text).remark(text).banner(Tone::Danger, text);
        page.list([text]).warnings([text]).facts([(text, text)]).table(&results);
        let html = page.figure(plot.bars(text, 0, [1.0])).render().unwrap();
        assert!(!html.contains("<script"));
        assert!(html.matches("alert(1)").count() >= 35);
    }
}
