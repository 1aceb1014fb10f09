//! The study as one HTML page: the paper's claims, and then its tables and Figures 2 to 10.

use super::contender::{ContenderPeaks, SETTINGS, WILD_ERROR};
use super::design::Group;
use super::findings::{Findings, OVER_SEEDS, numbered};
use super::growth::LearningCurves;
use super::paper::Rows;
use super::score::{Replication, median};
use crate::Result;
use crate::report::page::{Page, Tone};
use crate::report::plot::{self, Axis, Plot};
use crate::report::table::{Cell, Heading, Results};
use crate::units::{Unit, UnitSystem};

/// A cubic through two rows can miss a hundredfold, which would flatten all the rest. So the axes
/// end at this error, in per cent, and at this many times the greatest measured peak.
const LARGEST_SHOWN_ERROR: f64 = 100.0 * WILD_ERROR;
const LARGEST_SHOWN_PEAK: f64 = 1.5;

impl Findings {
    /// A self-contained page with every table and figure.
    ///
    /// # Errors
    /// If a figure cannot be drawn.
    pub fn report(&self) -> Result<String> {
        let kinds = [("sand-over-clay", &self.sand), ("three-layer", &self.clay)];
        let simulated: Vec<_> =
            kinds.iter().filter(|it| it.1.are_simulated()).map(|it| it.0).collect();
        let label = ["", " (partly simulated data)", " (simulated data)"][simulated.len()];
        let mut page = Page::new(format!("Learning the peak resistance of spudcans{label}"));
        if !simulated.is_empty() {
            let text = format!(
                "The {} tests are simulated. They show that the protocol runs. They are no evidence \
                 of accuracy, and neither confirm nor refute the paper.",
                simulated.join(" and ")
            );
            page.banner(Tone::Caution, text);
        }
        page.section(format!("The paper's claims, on these data{label}"))
            .table(&self.claims().without(&["data"]))
            .remark(
                "A claim holds where the first figure is below the second. Both are medians over \
                 the seeds: of the mean relative error (MRE) in per cent, or where it is named of \
                 the RMSE in kPa. In sand over clay each seed is another split. The three-layer \
                 groups are fixed, so there a seed moves only the forest and the network, and the \
                 finding rests on eight tests.",
            );
        page.section("The data").paragraph(
            "The experiments are those of \"Comparative Analysis of Machine Learning and Multi-View \
             Learning for Predicting Peak Penetration Resistance of Spudcans\" \
             (doi:10.3390/jmse14010062), under its table and figure numbers. Its own results come \
             from centrifuge tests that are not included here, so they cannot be compared with these.",
        );
        let counts = kinds.map(|(kind, it)| {
            (format!("Tests, {kind}"), format!("{}, {}", it.cases.len(), it.source()))
        });
        page.facts(counts.into_iter().chain([("Seed".into(), self.seed.to_string())]));
        page.notes(self.sand.notes.iter().chain(&self.clay.notes).cloned(), UnitSystem::Si);
        for replication in &self.replications {
            Chapter { findings: self, replication }.write(&mut page);
        }
        if let Some(curves) = &self.curves {
            curves.write(&mut page);
        }
        page.section("Settings").paragraph("The paper gives none; these are ordinary ones.");
        page.list(SETTINGS).render()
    }
}

/// The part of the page on one experiment.
struct Chapter<'a> {
    findings: &'a Findings,
    replication: &'a Replication,
}

impl Chapter<'_> {
    fn write(&self, page: &mut Page) {
        let Replication { experiment, shown, .. } = self.replication;
        page.section(self.titled(format!("Table {}: {}", experiment.table, experiment.name)));
        if let [Group { train, ridge, test }] = &shown.groups[..] {
            let (train, ridge, test) = (train.len(), ridge.len(), test.len());
            let sizes = if experiment.table > 6 { " (Table 6)" } else { "" };
            page.paragraph(match ridge {
                0 => format!("{train} tests train and {test} test."),
                _ => format!(
                    "{train} tests train the members, {ridge} the ridge, and {test} test{sizes}."
                ),
            });
        }
        let scores = self.findings.scores([self.replication]);
        page.table(
            &scores.without(&["table", "experiment", "data", "note"]).without_empty(&OVER_SEEDS),
        );
        for (index, series) in shown.series.iter().enumerate() {
            if let Some(remark) = self.findings.remark(self.replication, index) {
                page.remark(format!("{}: {remark}.", series.contender.name()));
            }
        }
        if let Some(remark) = experiment.remark {
            page.remark(remark);
        }
        match experiment.rows {
            Rows::Random(..) => {
                page.figures([self.agreement(), self.errors("Test", plot::HALF, 454)])
                    .figures(self.spread());
            }
            Rows::Listed(number, _) => {
                if !experiment.parts.is_empty() {
                    let title = "MRE by what the models had seen, as the median over the seeds";
                    page.subsection(self.titled(title.into())).table(&self.parts());
                }
                page.figure(self.errors("Group", plot::FULL, 320));
                page.subsection(self.titled(format!("Table {number}: the groups")))
                    .table(&self.groups());
            }
        }
    }

    fn titled(&self, title: String) -> String {
        let is_simulated = self.findings.tests_of(self.replication).are_simulated();
        if is_simulated { format!("{title} (simulated)") } else { title }
    }

    fn caption(&self, what: &str) -> String {
        self.titled(format!("Figure {}: {what}", self.replication.experiment.figure))
    }

    /// The name and the `(measured, predicted)` pairs of each model that learns.
    fn learned(&self) -> impl Iterator<Item = (&'static str, Vec<(f64, f64)>)> {
        let run = &self.replication.shown;
        let named = |series: &ContenderPeaks| (series.contender.name(), run.pairs(series));
        run.series.iter().filter(|series| series.contender.learns()).map(named)
    }

    fn agreement(&self) -> Plot {
        let greatest = self.replication.shown.measured.iter().copied().fold(0.0, f64::max);
        let axis = Axis::quantity("peak", Unit::KPA).range(0.0, LARGEST_SHOWN_PEAK * greatest);
        Plot::predicted_against_measured(
            self.caption("predicted against measured"),
            axis,
            self.learned(),
        )
        .with_clipped_points()
    }

    fn errors(&self, each: &str, width: u32, height: u32) -> Plot {
        let error = |(measured, predicted): (f64, f64)| 100.0 * (predicted / measured - 1.0);
        let mut y = Axis::new("Predicted over measured, less one [%]");
        if self
            .learned()
            .flat_map(|(_, pairs)| pairs)
            .any(|it| error(it).abs() > LARGEST_SHOWN_ERROR)
        {
            y = y.range(-LARGEST_SHOWN_ERROR, LARGEST_SHOWN_ERROR);
        }
        let x = Axis::categories(each, 1..=self.replication.shown.measured.len());
        let mut plot =
            Plot::new(self.caption(&format!("error of each {}", each.to_lowercase())), x, y)
                .size(width, height)
                .horizontal("", plot::INK, 0.0);
        for &(first, _, _) in self.replication.experiment.parts.iter().skip(1) {
            plot = plot.vertical("", plot::INK, first as f64 - 1.5);
        }
        for (colour, (name, pairs)) in self.learned().enumerate() {
            plot =
                plot.points(name, colour, (0..).map(f64::from).zip(pairs.into_iter().map(error)));
        }
        plot.with_clipped_points()
    }

    fn spread(&self) -> Option<Plot> {
        let Replication { shown, seeds, .. } = self.replication;
        let count = Some(seeds.len()).filter(|&count| count > 1)?;
        let title =
            self.caption(&format!("MRE over {count} seeds; quartiles, geometric mean, 5% to 95%"));
        let models = Axis::categories("", shown.series.iter().map(|it| it.contender.name()));
        let errors = (0..shown.series.len())
            .map(|index| self.replication.over_seeds(index).map(|score| score.mre).collect());
        let plot = Plot::new(title, Axis::new("MRE [%]").log(), models);
        Some(plot.size(plot::FULL, 70 + 24 * shown.series.len() as u32).boxes("", 0, errors))
    }

    /// The errors in the parts of the groups that the paper sets against each other.
    fn parts(&self) -> Results {
        let Replication { experiment, shown, .. } = self.replication;
        let models = shown.series.iter().map(|it| format!("{} [%]", it.contender.name()));
        let names = ["groups", "trained on"].map(String::from).into_iter().chain(models);
        let mut table = Results::new(names.map(|name| Heading::new(name).decimals(1)));
        for (part, &(first, last, seen)) in experiment.parts.iter().enumerate() {
            let error = |index| median(self.replication.over_seeds(index).map(|it| it.parts[part]));
            let words = [format!("{first} to {last}").into(), Cell::word(seen)];
            table.push(words.into_iter().chain((0..shown.series.len()).map(|it| error(it).into())));
        }
        table
    }

    /// One row for the groups that share their training rows.
    fn groups(&self) -> Results {
        let names = ["groups", "training samples", "ridge samples", "test sample of each group"];
        let (mut table, mut first) = (Results::new(names.map(Heading::new)), 0);
        for alike in self.replication.shown.groups.chunk_by(Group::trains_like) {
            let numbers: Vec<usize> = (first..first + alike.len()).collect();
            let tests: Vec<usize> = alike.iter().map(|group| group.test[0]).collect();
            let rows = [&numbers, &alike[0].train, &alike[0].ridge, &tests];
            table.push(rows.map(|rows| (!rows.is_empty()).then(|| numbered(rows)).into()));
            first += alike.len();
        }
        table.without_empty(&["ridge samples"])
    }
}

impl LearningCurves {
    fn write(&self, page: &mut Page) {
        let Self { seabeds, test_rows, floor, sizes } = self;
        let contenders = || sizes[0].errors.iter().map(|&(contender, _)| contender);
        let medians: Vec<Vec<f64>> = sizes
            .iter()
            .map(|size| {
                size.errors.iter().map(|(_, draws)| median(draws.iter().copied())).collect()
            })
            .collect();

        let models = contenders().map(|contender| format!("{} [%]", contender.name()));
        let names = ["training rows", "draws"].map(String::from).into_iter().chain(models);
        let mut table = Results::new(names.map(|name| Heading::new(name).decimals(1)));
        for (size, medians) in sizes.iter().zip(&medians) {
            let counts = [size.training_rows, size.errors[0].1.len()].map(Cell::from);
            table.push(counts.into_iter().chain(medians.iter().map(|&error| error.into())));
        }

        let y = Axis::new("MRE [%]").log();
        let title = "MRE against the size of the training set (simulated)";
        let mut plot = Plot::new(title, Axis::new("Training rows").log(), y).size(plot::FULL, 420);
        for (index, contender) in contenders().enumerate() {
            let points =
                sizes.iter().zip(&medians).map(|(size, it)| (size.training_rows as f64, it[index]));
            let colour = if contender.learns() { index } else { plot::INK };
            plot = plot.line(contender.name(), colour, points);
        }

        page.section("Beyond the paper: a growing training set (simulated)")
            .paragraph(format!(
                "The peaks of {seabeds} three-layer seabeds of both kinds come from limit analysis, \
                 times log-normal scatter. The same {test_rows} test every model, and each figure \
                 is the median MRE over draws of the training rows. The scatter alone gives \
                 {floor:.1}%, which no model can beat but by chance."
            ))
            .table(&table)
            .remark(
                "auto is this crate's default blend on the paper's six features; \"auto on layered\" \
                 also starts from the formula's peak. The multi-view model gives a third of its \
                 rows, and at least two, to the ridge. A real spudcan meets softening, \
                 rate effects and a trapped plug, and these peaks have none of them.",
            )
            .figure(plot.horizontal("scatter alone", plot::INK, *floor));
    }
}
