//! The study as one HTML page, with the equivalents of the paper's Figures 2 to 10.

use super::design::Group;
use super::findings::{Findings, OVER_SEEDS, Outcome, Series, numbered, scores};
use super::paper::{Rows, TABLE_5_REMARK};
use super::protocol::SETTINGS;
use crate::Result;
use crate::report::page::{Page, Tone};
use crate::report::plot::{self, Axis, Plot};
use crate::report::table::{Heading, Results};
use crate::units::Unit;

impl Findings {
    /// A self-contained page with every table and figure.
    pub fn report(&self) -> Result<String> {
        let kinds = [("sand-over-clay", &self.sand), ("three-layer", &self.clay)];
        let simulated: Vec<_> =
            kinds.iter().filter(|it| it.1.are_simulated()).map(|it| it.0).collect();
        let label = ["", " (partly simulated data)", " (simulated data)"][simulated.len()];
        let mut page = Page::new(format!("Learning the peak resistance of spudcans{label}"));
        if !simulated.is_empty() {
            let text = format!(
                "The {} tests are simulated. They show that the protocol runs, and are no evidence \
                 of accuracy.",
                simulated.join(" and ")
            );
            page.banner(Tone::Caution, text);
        }
        page.paragraph(
            "The experiments of \"Comparative Analysis of Machine Learning and Multi-View Learning \
             for Predicting Peak Penetration Resistance of Spudcans\" (doi:10.3390/jmse14010062), \
             under its table and figure numbers. Its own results come from centrifuge tests that \
             are not included here, so they cannot be compared with these. MRE is the mean \
             relative error.",
        );
        page.facts(kinds.map(|(kind, it)| {
            (format!("Tests, {kind}"), format!("{}, {}", it.cases.len(), it.source()))
        }));
        page.facts([
            ("Repeats of each random experiment", self.study.seeds as u64),
            ("Seed", self.study.seed),
        ]);
        page.list(self.sand.notes.iter().chain(&self.clay.notes));
        for outcome in &self.outcomes {
            outcome.write(&mut page);
        }
        page.section("Settings").paragraph("The paper gives none; these are ordinary ones.");
        page.list(SETTINGS).render()
    }
}

impl Outcome {
    fn write(&self, page: &mut Page) {
        let experiment = self.experiment;
        page.section(self.titled(format!("Table {}: {}", experiment.table, experiment.name)));
        if let [Group { train, ridge, test }] = &self.run.groups[..] {
            let (train, ridge, test) = (train.len(), ridge.len(), test.len());
            let sizes = if experiment.table > 6 { " (Table 6)" } else { "" };
            page.paragraph(match ridge {
                0 => format!("{train} tests train and {test} test."),
                _ => format!(
                    "{train} tests train the members, {ridge} the ridge, and {test} test{sizes}."
                ),
            });
        }
        let is_table_5 = experiment.table == 5;
        let table = scores([self]).without(&["table", "experiment", "data"]);
        let table =
            if is_table_5 { table.without(&["note"]) } else { table.without_empty(&["note"]) };
        page.table(&table.without_empty(&OVER_SEEDS));
        if is_table_5 {
            page.remark(TABLE_5_REMARK);
        }
        match experiment.rows {
            Rows::Random(..) => {
                page.figures([self.agreement(), self.errors("Test", plot::HALF, 454)])
                    .figures(self.spread());
            }
            Rows::Listed(number, _) => {
                page.figure(self.errors("Group", plot::FULL, 320));
                page.subsection(self.titled(format!("Table {number}: the groups")))
                    .table(&self.groups());
            }
        }
    }

    fn titled(&self, title: String) -> String {
        if self.is_simulated { format!("{title} (simulated)") } else { title }
    }

    fn caption(&self, what: &str) -> String {
        self.titled(format!("Figure {}: {what}", self.experiment.figure))
    }

    fn learners(&self) -> impl Iterator<Item = &Series> {
        self.run.series.iter().filter(|series| series.method.is_none())
    }

    fn agreement(&self) -> Plot {
        let series = self.learners().map(|series| (series.name, self.run.pairs(series)));
        let axis = Axis::quantity("peak", Unit::KPA);
        Plot::predicted_against_measured(self.caption("predicted against measured"), axis, series)
    }

    fn errors(&self, each: &str, width: u32, height: u32) -> Plot {
        // A cubic through two rows can miss a hundredfold, which would flatten all the rest.
        const LARGEST: f64 = 200.0;
        let what = format!("error of each {}, cut at ±{LARGEST}%", each.to_lowercase());
        let title = self.caption(&what);
        let x = Axis::categories(each, 1..=self.run.measured.len());
        let plot = Plot::new(title, x, Axis::new("Predicted over measured, less one [%]"));
        let plot = plot.size(width, height).horizontal("", plot::INK, 0.0);
        self.learners().enumerate().fold(plot, |plot, (colour, series)| {
            let errors = self.run.pairs(series).into_iter().map(|(m, p)| 100.0 * (p / m - 1.0));
            let errors = errors.map(|error| error.clamp(-LARGEST, LARGEST));
            plot.points(series.name, colour, (0..).map(f64::from).zip(errors))
        })
    }

    fn spread(&self) -> Option<Plot> {
        let seeds = Some(self.repeats[0].len()).filter(|&seeds| seeds > 1)?;
        let title = self.caption(&format!("MRE over {seeds} seeds; quartiles, and 5% to 95%"));
        let models = Axis::categories("", self.run.series.iter().map(|series| series.name));
        let errors =
            self.repeats.iter().map(|scores| scores.iter().map(|score| score.mre).collect());
        let plot = Plot::new(title, Axis::new("MRE [%]").with_zero(), models);
        Some(plot.size(plot::FULL, 70 + 24 * self.repeats.len() as u32).boxes("", 0, errors))
    }

    /// One row for the groups that share their training rows.
    fn groups(&self) -> Results {
        let names = ["groups", "training samples", "ridge samples", "test sample of each group"];
        let (mut table, mut first) = (Results::new(names.map(Heading::new)), 0);
        for alike in self.run.groups.chunk_by(Group::trains_like) {
            let numbers: Vec<usize> = (first..first + alike.len()).collect();
            let tests: Vec<usize> = alike.iter().map(|group| group.test[0]).collect();
            let rows = [&numbers, &alike[0].train, &alike[0].ridge, &tests];
            table.push(rows.map(|rows| (!rows.is_empty()).then(|| numbered(rows)).into()));
            first += alike.len();
        }
        table.without_empty(&["ridge samples"])
    }
}
