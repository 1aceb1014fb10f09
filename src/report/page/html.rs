//! The template of every page.

use askama::Template;

use super::block::Block;
use super::title_block::TitleBlock;

/// A page with more sections than this opens with links to them.
const SECTIONS_WITHOUT_CONTENTS: usize = 4;

#[derive(Template)]
#[template(
    ext = "html",
    source = r##"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{ title }}</title>
<link rel="icon" href="data:,">
<style>{{ style|safe }}</style>
</head>
<body>
<header>
<h1>{{ title }}</h1>
<p>geocapacity {{ version }}</p>
</header>
{%- if let Some(title_block) = title_block %}
<dl class="title-block">{% for (name, entry) in title_block.entries() %}<div><dt>{{ name }}</dt><dd>{{ entry }}</dd></div>{% endfor %}</dl>
{%- endif %}
{%- if !contents.is_empty() %}
<nav>{% for (index, heading) in contents %}<a href="#section-{{ index }}">{{ heading }}</a> {% endfor %}</nav>
{%- endif %}
<main>
{%- for part in blocks %}
{%- match part %}
{%- when Block::Section(heading) %}
<h2 id="section-{{ loop.index0 }}">{{ heading }}</h2>
{%- when Block::Subsection(heading) %}
<h3>{{ heading }}</h3>
{%- when Block::Paragraph(text) %}
<p>{{ text }}</p>
{%- when Block::Remark(text) %}
<p class="remark">{{ text }}</p>
{%- when Block::Banner(tone, text) %}
<p class="banner {{ tone.class() }}">{{ text }}</p>
{%- when Block::List(items) %}
<ul>{% for item in items %}<li>{{ item }}</li>{% endfor %}</ul>
{%- when Block::Warnings(items) %}
<div class="warnings caution"><strong>Warnings</strong>
<ul>{% for item in items %}<li>{{ item }}</li>{% endfor %}</ul></div>
{%- when Block::Facts(facts) %}
<dl>{% for (name, value) in facts %}<div><dt>{{ name }}</dt><dd>{{ value }}</dd></div>{% endfor %}</dl>
{%- when Block::Table(table) %}
<div class="table"><table>
<thead><tr>{% for label in table.labels %}<th{% if table.is_numeric[loop.index0] %} class="number"{% endif %}>{{ label }}</th>{% endfor %}</tr></thead>
<tbody>
{%- for row in table.rows %}
<tr>{% for cell in row %}<td{% if table.is_numeric[loop.index0] %} class="number"{% else if cell.len() > 24 %} class="prose"{% endif %}>{{ cell }}</td>{% endfor %}</tr>
{%- endfor %}
</tbody></table></div>
{%- if table.left_out > 0 %}
<p class="remark">{{ table.left_out }} more rows are left out here; the CSV output has them all.</p>
{%- endif %}
{%- when Block::Figures(plots) %}
<div class="figures">
{%- for plot in plots %}
<figure style="width: {{ plot.width() }}px"><figcaption>{{ plot.title() }}</figcaption>
{{ plot.svg()?|safe }}</figure>
{%- endfor %}
</div>
{%- when Block::PageBreak %}
<div class="page-break"></div>
{%- when Block::GroupStart %}
<div class="together">
{%- when Block::GroupEnd %}
</div>
{%- endmatch %}
{%- endfor %}
</main>
</body>
</html>
"##
)]
pub(super) struct Html<'a> {
    title: &'a str,
    title_block: Option<&'a TitleBlock>,
    blocks: &'a [Block],
    /// The position and heading of each section to link to.
    contents: Vec<(usize, &'a str)>,
    style: &'static str,
    version: &'static str,
}

impl<'a> Html<'a> {
    pub(super) fn new(
        title: &'a str,
        title_block: Option<&'a TitleBlock>,
        blocks: &'a [Block],
    ) -> Self {
        let sections = blocks.iter().enumerate().filter_map(|(index, block)| match block {
            Block::Section(heading) => Some((index, heading.as_str())),
            _ => None,
        });
        let mut contents: Vec<_> = sections.collect();
        if contents.len() <= SECTIONS_WITHOUT_CONTENTS {
            contents.clear();
        }
        let (style, version) = (include_str!("page.css"), env!("CARGO_PKG_VERSION"));
        Self { title, title_block, blocks, contents, style, version }
    }
}
