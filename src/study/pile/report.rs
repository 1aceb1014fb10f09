//! The study's report: the paper's claims, then its Table 1 and Figures 1 to 7 for these data.

use ndarray::Axis as ArrayAxis;
use statrs::statistics::Statistics;

use super::claims::{CLAIMS, PUBLISHED, test_r2};
use super::database::Database;
use super::findings::{Findings, Selection};
use super::pairs::Pairs;
use super::partition::{FULL_SIZE, SIZES};
use super::repeat::{COMPARISON_SET, Repeat, Searched};
use crate::Result;
use crate::pile::{PileCase, PileType};
use crate::report::page::{Page, Tone};
use crate::report::plot::{Axis, FULL, HALF, Plot, THIRD};
use crate::report::table::{Cell, Heading, Results};
use crate::units::Unit;

/// Lower scores are drawn at this one, so that a runaway network does not flatten a figure.
const LOWEST_R2: f64 = -0.5;

impl Findings {
    /// A self-contained HTML page.
    ///
    /// # Errors
    /// If a figure cannot be drawn.
    pub fn report(&self) -> Result<String> {
        let mut page = Page::new(self.titled("Pile capacity from layered feature sets"));
        self.caution(&mut page);
        self.show_claims(&mut page);
        self.show_protocol(&mut page);
        self.show_feature_sets(&mut page);
        self.show_piles(&mut page);
        self.show_comparison(&mut page);
        self.show_trials(&mut page);
        self.show_best(&mut page);
        for (figure, thirds) in (5..).zip(SIZES.into_iter().rev()) {
            self.show_winners(&mut page, figure, thirds);
        }
        self.show_settings(&mut page);
        page.render()
    }

    /// The repeat whose networks are plotted one by one.
    fn first(&self) -> &Repeat {
        &self.repeats[0]
    }

    fn database(&self) -> &Database {
        &self.first().database
    }

    fn titled(&self, title: impl Into<String>) -> String {
        title.into() + if self.database().simulated { " (simulated)" } else { "" }
    }

    fn caution(&self, page: &mut Page) {
        if self.database().simulated {
            page.banner(
                Tone::Caution,
                "The data is simulated. This run shows that the protocol works. It is no evidence \
                 of accuracy on real piles, nor for or against the paper.",
            );
        }
        if self.selection == Selection::Test {
            page.banner(
                Tone::Caution,
                "Models were selected on the test piles, as in the paper. That leaks: the test \
                 scores are better than new piles would give.",
            );
        }
    }

    fn show_claims(&self, page: &mut Page) {
        let figure = |name| Heading::new(name).decimals(2);
        let words = ["the paper's claim", "held", "what was compared"].map(Heading::new);
        let mut claims = Results::new(words.into_iter().chain(["first", "second"].map(figure)));
        for claim in &CLAIMS {
            let figures = self.repeats.iter().map(claim.figures);
            let figures: Vec<_> =
                figures.filter(|pair| pair.iter().all(|it| it.is_finite())).collect();
            let held = match (
                figures.iter().filter(|[first, second]| first > second).count(),
                figures.len(),
            ) {
                (_, 0) => "cannot tell".to_owned(),
                (held, 1) => (if held == 1 { "yes" } else { "no" }).to_owned(),
                (held, seeds) => format!("with {held} of {seeds} seeds"),
            };
            let means = [0, 1].map(|side| figures.iter().map(|pair| pair[side]).mean().into());
            let words = [Cell::word(claim.statement), held.into(), Cell::word(claim.comparison)];
            claims.push(words.into_iter().chain(means));
        }
        let numbers = ["paper", "here", "least", "most"].map(figure);
        let mut published = Results::new([Heading::new("figure")].into_iter().chain(numbers));
        for figure in &PUBLISHED {
            let ours = || self.repeats.iter().map(figure.ours);
            let range = [Statistics::min(ours()), Statistics::max(ours())];
            let range = range.map(|end| (self.repeats.len() > 1).then_some(end).into());
            let cells = [Cell::word(figure.name), figure.published.into(), ours().mean().into()];
            published.push(cells.into_iter().chain(range));
        }
        let seeds = match self.repeats.len() {
            1 => {
                "This is one seed. The effect of size changes with the seed, so repeat the study \
                  before you rely on a claim."
            }
            _ => "The figures are means over the seeds.",
        };
        page.section(self.titled("The paper's claims, on these data"))
            .table(&claims)
            .remark(format!(
                "A claim holds where the first figure is above the second. Scores are those of the \
                 best networks on the test piles, at the full size unless another is named. {seeds}"
            ))
            .table(&published.without_empty(&["least", "most"]))
            .remark("The paper's figures are from its own 546 tests, with networks chosen on the test piles.");
    }

    fn show_protocol(&self, page: &mut Page) {
        let searches = || self.repeats.iter().flat_map(|repeat| &repeat.searches);
        let total = |count: fn(&Searched) -> usize| -> usize { searches().map(count).sum() };
        let (pruned, failed) = (total(|search| search.pruned), total(|search| search.failed));
        let sites = self.database().sites.iter().max().map_or(0, |last| last + 1);
        let selection = match self.selection {
            Selection::Validation => "a fifth of the training piles, by site",
            Selection::Test => "the test piles",
        };
        let seeds: Vec<String> = self.repeats.iter().map(|it| it.seed.to_string()).collect();
        let sizes = SIZES.map(|size| self.first().training_piles(size).to_string());
        page.section(self.titled("The protocol"))
            .paragraph(
                "The protocol is that of \"Lessons learned from training an MLP model using layered \
                 feature sets for estimating pile bearing capacity\". A network is tuned for R² on \
                 each of twelve feature sets at three training sizes. As in the paper, the test \
                 piles are drawn at random, so many share a site with training piles; a new site is \
                 harder. Figures 3 and 4 hold every seed, and the others the first.",
            )
            .facts([
                ("Piles", format!("{} at {sites} sites", self.database().cases.len())),
                ("Test piles", self.first().partition.test.len().to_string()),
                ("Training piles", sizes.join(", ")),
                ("Selected on", selection.to_owned()),
                ("Searches", searches().count().to_string()),
                ("Trials", format!("{}: {pruned} pruned, {failed} failed", total(|it| it.trials))),
                ("Seeds", seeds.join(", ")),
            ])
            .warnings(self.database().notes());
    }

    fn show_feature_sets(&self, page: &mut Page) {
        let names = ["set", "features", "inputs", "inputs that vary in these data"];
        let mut table = Results::new(names.map(Heading::new));
        for (set, x) in &self.database().features {
            let varying =
                x.axis_iter(ArrayAxis(1)).filter(|it| it.iter().any(|&value| value != it[0]));
            table.push([
                set.number().into(),
                Cell::word(set.name()),
                x.ncols().into(),
                varying.count().into(),
            ]);
        }
        page.section(self.titled("Table 1. The feature sets")).table(&table).remark(
            "The core is the width, length, area, perimeter and modulus, with one input for each \
             type and material. Set 2 adds the means of six soil variables over the embedded length. \
             The others add their variables at the top, at 20, 40, 60 and 80%, and at the toe.",
        );
    }

    fn show_piles(&self, page: &mut Page) {
        let of_type =
            |kind| self.database().cases.iter().filter(move |case| case.pile().pile_type() == kind);
        let kinds: Vec<PileType> =
            PileType::ALL.into_iter().filter(|&kind| of_type(kind).next().is_some()).collect();
        let spread = |name: &str, value: fn(&PileCase) -> f64| {
            let names =
                kinds.iter().map(|&kind| format!("{} ({})", kind.name(), of_type(kind).count()));
            let title = self.titled(format!("{name} by pile type"));
            Plot::new(title, Axis::quantity(name, Unit::M).with_zero(), Axis::categories("", names))
                .size(HALF, 260)
                .boxes("", 0, kinds.iter().map(|&kind| of_type(kind).map(value).collect()))
        };
        page.section(self.titled("Figure 1. The piles"))
            .figures([
                spread("Width", |case| case.pile().width()),
                spread("Length", PileCase::length),
            ])
            .remark(
                "Boxes span the quartiles, and whiskers the 5th to the 95th percentile. The dark dot \
                 is the mean. The paper has 145 pipe, 165 H, 193 precast and 43 timber piles, 0.25 \
                 to 1 m wide and 2.5 to 100 m long.",
            );
    }

    fn show_comparison(&self, page: &mut Page) {
        let repeat = self.first();
        let rivals = repeat.comparison();
        let mut table = Results::new([Heading::new("model")].into_iter().chain(Pairs::headings()));
        for rival in &rivals {
            table.push([Cell::word(rival.name)].into_iter().chain(rival.pairs.cells()));
        }
        let scored = rivals.into_iter().filter(|rival| !rival.pairs.0.is_empty());
        page.section(self.titled("Figure 2. Classical methods and learners"))
            .paragraph(format!(
                "All are scored on the {} of {} test piles that the classical methods cover. The \
                 learners are tuned on {} training piles with feature set {}, {}. The ratio is \
                 predicted over measured, with mean μ and standard deviation σ, and a poor one is \
                 outside 0.5 to 2.",
                repeat.common_test().len(),
                repeat.partition.test.len(),
                repeat.training_piles(FULL_SIZE),
                COMPARISON_SET.number(),
                COMPARISON_SET.name(),
            ))
            .table(&table)
            .figures(scored.map(|rival| self.panel(rival.name, vec![("test", rival.pairs)])));
    }

    /// A figure with a row for each feature set, and in it a series for each size.
    fn by_set_and_size(
        &self,
        title: &str,
        score: Axis,
        add: impl Fn(Plot, &str, usize, Vec<Vec<(&Repeat, &Searched)>>) -> Plot,
    ) -> Plot {
        let sets = || self.database().features.iter().map(|(set, _)| *set);
        let names = sets().map(|set| format!("{}. {}", set.number(), set.name()));
        let plot =
            Plot::new(self.titled(title), score, Axis::categories("", names)).size(FULL, 620);
        SIZES.into_iter().enumerate().fold(plot, |plot, (colour, thirds)| {
            let over_seeds = |set| {
                let searches = self
                    .repeats
                    .iter()
                    .flat_map(|it| std::iter::repeat(it).zip(it.networks(thirds)));
                searches.filter(|(_, search)| search.set == set).collect()
            };
            let label = format!("{} training piles", self.first().training_piles(thirds));
            add(plot, &label, colour, sets().map(over_seeds).collect())
        })
    }

    fn show_trials(&self, page: &mut Page) {
        let score = Axis::new("R² on the test piles [-]").range(LOWEST_R2, 1.0);
        let trials =
            self.by_set_and_size("R² of all trials", score, |plot, label, colour, sets| {
                let scores = sets.into_iter().map(|searches| {
                    let scores = searches.into_iter().flat_map(|(_, search)| &search.test_scores);
                    scores.map(|score| score.max(LOWEST_R2)).collect()
                });
                plot.boxes(label, colour, scores)
            });
        page.section(self.titled("Figure 3. The trials")).figure(trials).remark(format!(
            "Every size is scored on the same test piles, and the dark dot is the mean. A pruned \
             trial counts as it was when stopped; one that failed, or whose journal has no test \
             score, is left out. Here and in Figure 4, a score below {LOWEST_R2} counts as {LOWEST_R2}."
        ));
    }

    fn show_best(&self, page: &mut Page) {
        let score = Axis::new("R² on the test piles [-]").with_zero();
        let best =
            self.by_set_and_size("R² of the best trial", score, |plot, label, colour, sets| {
                let scores = sets.into_iter().map(|searches| {
                    let scores =
                        searches.into_iter().map(|(repeat, search)| test_r2(repeat, search));
                    scores.map(|score| score.max(LOWEST_R2)).collect::<Vec<_>>()
                });
                match self.repeats.len() {
                    1 => plot.bars(label, colour, scores.map(Statistics::mean)),
                    _ => plot.boxes(label, colour, scores),
                }
            });
        let piles = match self.selection {
            Selection::Validation => "validation",
            Selection::Test => "test",
        };
        page.section(self.titled("Figure 4. The best network by feature set and size"))
            .figure(best)
            .remark(format!("The best trial is the one with the highest R² on the {piles} piles."));
    }

    fn show_winners(&self, page: &mut Page, figure: usize, thirds: usize) {
        let repeat = self.first();
        let panels = repeat.networks(thirds).map(|search| {
            let subsets = repeat.subsets(thirds);
            let series = subsets.map(|(name, piles)| (name, repeat.predictions(search, piles)));
            self.panel(&format!("Set {}", search.set.number()), series.collect())
        });
        let piles = repeat.training_piles(thirds);
        page.section(self.titled(format!("Figure {figure}. The best networks from {piles} piles")))
            .figures(panels);
    }

    fn show_settings(&self, page: &mut Page) {
        let mut table = Results::new(["model", "set", "piles", "settings"].map(Heading::new));
        for search in &self.first().searches {
            table.push([
                Cell::word(search.family.name()),
                search.set.number().into(),
                self.first().training_piles(search.thirds).into(),
                search.settings().into(),
            ]);
        }
        page.section(self.titled("The best settings")).table(&table);
    }

    /// Predicted against measured. All panels share their axes, which a wild prediction must not
    /// stretch.
    fn panel(&self, name: &str, series: Vec<(&str, Pairs)>) -> Plot {
        let measured = &self.database().capacities;
        let (low, high) = (Statistics::min(measured) / 2.0, Statistics::max(measured) * 2.0);
        let header = ["", "R²", "MAPE", "μ", "σ", "poor"].map(String::from).into();
        let inset = series.iter().map(|(label, pairs)| pairs.in_brief(label));
        let inset = [header].into_iter().chain(inset).collect();
        // A prediction of zero or less has no logarithm, and belongs below the axis.
        let series = series.into_iter().map(|(label, Pairs(pairs))| {
            (label, pairs.into_iter().map(|(x, y)| (x, y.max(low / 2.0))).collect())
        });
        let axis = Axis::quantity("capacity", Unit::KN).log().range(low, high);
        Plot::predicted_against_measured(self.titled(name), axis, series)
            .size(THIRD, THIRD)
            .inset(inset)
    }
}
