//! The study's report, with the equivalents of the paper's Figures 1 to 7.

use super::Selection;
use super::findings::{Findings, Pairs, Searched};
use super::partition::SIZES;
use super::protocol::COMPARISON_SET;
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
    pub fn report(&self) -> Result<String> {
        let mut page = Page::new(self.titled("Pile capacity from layered feature sets"));
        self.introduce(&mut page);
        self.show_piles(&mut page);
        self.show_comparison(&mut page);
        self.show_searches(&mut page);
        for (figure, thirds) in (5..).zip(SIZES.into_iter().rev()) {
            self.show_winners(&mut page, figure, thirds);
        }
        self.show_settings(&mut page);
        page.render()
    }

    fn titled(&self, title: impl Into<String>) -> String {
        title.into() + if self.database.simulated { " (simulated)" } else { "" }
    }

    fn selection_rows(&self) -> &'static str {
        match self.study.selection {
            Selection::Validation => "validation",
            Selection::Test => "test",
        }
    }

    fn introduce(&self, page: &mut Page) {
        if self.database.simulated {
            page.banner(
                Tone::Caution,
                "The data is simulated. This run shows that the protocol works, and is no \
                 evidence of accuracy on real piles.",
            );
        }
        if self.study.selection == Selection::Test {
            page.banner(
                Tone::Caution,
                "Models were selected on the test piles, as in the paper. That leaks: the test \
                 scores are better than new piles would give.",
            );
        }
        page.paragraph(
            "The protocol is that of \"Lessons learned from training an MLP model using layered \
             feature sets for estimating pile bearing capacity\". A network is tuned for R² on each \
             of twelve feature sets at three training sizes. As in the paper, the test piles are \
             drawn at random, so many share a site with training piles; a new site is harder.",
        );
        let total =
            |count: fn(&Searched) -> usize| -> usize { self.searches.iter().map(count).sum() };
        let trials = total(|search| search.scores.len() + search.failed);
        let (pruned, failed) = (total(|search| search.pruned), total(|search| search.failed));
        let sites = self.database.sites.iter().max().map_or(0, |last| last + 1);
        let selection = match self.study.selection {
            Selection::Validation => "a fifth of the training piles, by site",
            Selection::Test => "the test piles",
        };
        page.facts([
            ("Piles", format!("{} at {sites} sites", self.database.cases.len())),
            ("Test piles", self.partition.test.len().to_string()),
            ("Training piles", SIZES.map(|size| self.training_piles(size).to_string()).join(", ")),
            ("Selected on", selection.to_owned()),
            ("Searches", self.searches.len().to_string()),
            ("Trials", format!("{trials}: {pruned} pruned, {failed} failed")),
            ("Seed", self.study.seed.to_string()),
        ]);
        page.warnings(self.database.notes());
    }

    fn show_piles(&self, page: &mut Page) {
        let of_type =
            |kind| self.database.cases.iter().filter(move |case| case.pile().pile_type() == kind);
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
            .remark("Boxes span the quartiles, and whiskers the 5th to the 95th percentile.");
    }

    fn show_comparison(&self, page: &mut Page) {
        let rivals = self.comparison();
        let mut table = Results::new([Heading::new("model")].into_iter().chain(Pairs::headings()));
        for rival in &rivals {
            table.push([Cell::word(rival.name)].into_iter().chain(rival.pairs.cells()));
        }
        let scored = rivals.into_iter().filter(|rival| !rival.pairs.0.is_empty());
        page.section(self.titled("Figure 2. Classical methods and learners"))
            .paragraph(format!(
                "All are scored on the {} of {} test piles that the classical methods cover. The \
                 learners are tuned on {} training piles with feature set {}, {}. The ratio is \
                 predicted over measured, and a poor one is outside 0.5 to 2.",
                self.common_test().len(),
                self.partition.test.len(),
                self.training_piles(3),
                COMPARISON_SET.number(),
                COMPARISON_SET.name(),
            ))
            .table(&table)
            .figures(scored.map(|rival| self.panel(rival.name, vec![("test", rival.pairs)])))
            .remark("A prediction beyond the axes is drawn on their edge.");
    }

    fn show_searches(&self, page: &mut Page) {
        let sets = || {
            let names =
                self.networks(3).map(|it| format!("{}. {}", it.set.number(), it.set.name()));
            Axis::categories("", names)
        };
        let rows = self.selection_rows();
        let score = Axis::new(format!("R² on the {rows} piles [-]")).range(LOWEST_R2, 1.0);
        let mut trials = Plot::new(self.titled("R² of all trials"), score, sets()).size(FULL, 620);
        let score = Axis::new("R² on the test piles [-]").with_zero();
        let mut best =
            Plot::new(self.titled("R² of the best trial"), score, sets()).size(FULL, 620);
        for (colour, thirds) in SIZES.into_iter().enumerate() {
            let label = format!("{} training piles", self.training_piles(thirds));
            let scores = |search: &Searched| {
                search.scores.iter().map(|score| score.max(LOWEST_R2)).collect()
            };
            trials = trials.boxes(&label, colour, self.networks(thirds).map(scores));
            let r2 = |search| self.test_r2(search).map_or(f64::NAN, |r2| r2.max(LOWEST_R2));
            best = best.bars(&label, colour, self.networks(thirds).map(r2));
        }
        page.section(self.titled("Figure 3. The trials"))
            .figure(trials)
            .remark(format!(
                "A pruned trial counts with its score when it was stopped, and failed trials are \
                 left out. Here and in Figure 4, a score below {LOWEST_R2} is drawn at {LOWEST_R2}. \
                 Compare sizes in Figure 4, where all are scored on the same piles."
            ))
            .section(self.titled("Figure 4. The best network by feature set and size"))
            .figure(best)
            .remark(format!("The best trial is the one with the highest R² on the {rows} piles."));
    }

    fn show_winners(&self, page: &mut Page, figure: usize, thirds: usize) {
        let names = ["set", "features", "subset"].map(Heading::new);
        let mut table = Results::new(names.into_iter().chain(Pairs::headings()));
        let mut panels = Vec::new();
        for search in self.networks(thirds) {
            let (set, subsets) = (search.set, self.subsets(search));
            for (subset, pairs) in &subsets {
                let names = [set.number().into(), Cell::word(set.name()), Cell::word(subset)];
                table.push(names.into_iter().chain(pairs.cells()));
            }
            panels.push(self.panel(&format!("Set {}", set.number()), subsets));
        }
        let piles = self.training_piles(thirds);
        page.section(self.titled(format!("Figure {figure}. The best networks from {piles} piles")))
            .figures(panels)
            .table(&table);
    }

    fn show_settings(&self, page: &mut Page) {
        let mut table = Results::new(["model", "set", "piles", "settings"].map(Heading::new));
        for search in &self.searches {
            table.push([
                Cell::word(search.family.name()),
                search.set.number().into(),
                self.training_piles(search.thirds).into(),
                search.settings().into(),
            ]);
        }
        page.section(self.titled("The best settings")).table(&table);
    }

    /// Predicted against measured. All panels share their axes, which a wild prediction must not
    /// stretch.
    fn panel(&self, name: &str, series: Vec<(&str, Pairs)>) -> Plot {
        let measured = self.database.capacities.iter().copied();
        let low = measured.clone().fold(f64::INFINITY, f64::min) / 2.0;
        let high = measured.fold(0.0, f64::max) * 2.0;
        let series = series.into_iter().map(|(label, Pairs(pairs))| {
            (label, pairs.into_iter().map(|(x, y)| (x, y.clamp(low, high))).collect())
        });
        let axis = Axis::quantity("capacity", Unit::KN).log().range(low, high);
        Plot::predicted_against_measured(self.titled(name), axis, series).size(THIRD, THIRD - 20)
    }
}
