//! What the experiments gave, and its tables.

use statrs::statistics::Statistics;

use super::claims::{CLAIMS, Seed};
use super::contender::{Contender, WILD_ERROR};
use super::data::Tests;
use super::growth::LearningCurves;
use super::paper::Rows;
use super::score::{ContenderErrors, Replication, median};
use crate::note::{Detail, Note, NoteKind};
use crate::report::table::{Cell, Heading, Results};
use crate::spudcan::Method;
use crate::study::SIMULATED;

const MADE_THE_PEAKS: NoteKind = NoteKind::info(
    "made-the-peaks",
    "it made these simulated peaks, so its error is only the added scatter",
);
const PARTLY_COVERED: NoteKind = NoteKind::info("partly-covered", "it does not cover every test");
const WILD: NoteKind = NoteKind::info(
    "wild-predictions",
    "{count} of its {all} predictions, over all the seeds, are negative or more than {limit} too \
     high; the worst is",
);

/// The results of a [`Study`](super::Study).
#[derive(Debug, Clone)]
pub struct Findings {
    pub(super) seed: u64,
    pub(super) sand: Tests,
    pub(super) clay: Tests,
    pub(super) replications: Vec<Replication>,
    pub(super) curves: Option<LearningCurves>,
}

/// The columns of [`Findings::results`] that only a repeated experiment fills.
pub(super) const OVER_SEEDS: [&str; 6] =
    ["seeds", "mean mre [%]", "sd mre [%]", "median mre [%]", "mean rmse [kPa]", "sd rmse [kPa]"];

impl Findings {
    /// One row for each experiment and model, under the number of the paper's table. The paper's
    /// own figures, which come from other data, stand beside ours.
    pub fn results(&self) -> Results {
        self.scores(&self.replications)
    }

    /// Each of the paper's claims, and with how many seeds it held on these data. A claim holds
    /// where its first figure is below its second; the table gives their medians over the seeds.
    pub fn claims(&self) -> Results {
        let names = ["the paper's claim", "held", "what was compared", "first", "second", "data"];
        let mut table = Results::new(names.map(|name| Heading::new(name).decimals(1)));
        let seeds = self.replications.iter().map(|it| it.seeds.len()).max().unwrap_or(0);
        let (replications, is_hu_the_source) =
            (&self.replications[..], self.sand.made_here.is_some());
        let mut sources = vec![self.sand.source(), self.clay.source()];
        sources.dedup();
        for claim in &CLAIMS {
            let figures = (0..seeds)
                .map(|repeat| (claim.figures)(&Seed { replications, repeat, is_hu_the_source }));
            let figures: Vec<_> =
                figures.filter(|pair| pair.iter().all(|it| it.is_finite())).collect();
            let held = match (figures.iter().filter(|[a, b]| a < b).count(), figures.len()) {
                (_, 0) => "cannot tell".to_owned(),
                (held, 1) => (if held == 1 { "yes" } else { "no" }).to_owned(),
                (held, seeds) => format!("with {held} of {seeds} seeds"),
            };
            let [first, second] =
                [0, 1].map(|side| median(figures.iter().map(|pair| pair[side])).into());
            let (statement, comparison) =
                (Cell::word(claim.statement), Cell::word(claim.comparison));
            table.push([
                statement,
                held.into(),
                comparison,
                first,
                second,
                sources.join(" and ").into(),
            ]);
        }
        table
    }

    /// Every prediction of the first seed, with the rows that trained for it. Rows are numbered
    /// from one, and `table` is the paper's table that lays the groups out.
    pub fn predictions(&self) -> Results {
        let names = "table,experiment,data,group,training rows,ridge rows,test row,id,model,\
                     measured [kPa],predicted [kPa],note";
        let mut table = Results::new(names.split(',').map(Heading::new));
        for replication @ Replication { experiment, shown, .. } in &self.replications {
            let tests = self.tests_of(replication);
            let number = match experiment.rows {
                Rows::Listed(number, _) => number,
                Rows::Random(..) => experiment.table.min(6),
            };
            let groups = shown.groups.iter().enumerate();
            let tested =
                groups.flat_map(|(at, group)| group.test.iter().map(move |&row| (at, group, row)));
            for (index, (at, group, row)) in tested.enumerate() {
                for series in &shown.series {
                    let prediction = &series.predictions[index];
                    table.push([
                        number.into(),
                        Cell::word(experiment.name),
                        tests.source().into(),
                        (at + 1).into(),
                        numbered(&group.train).into(),
                        numbered(&group.ridge).into(),
                        (row + 1).into(),
                        tests.ids[row].as_str().into(),
                        Cell::word(series.contender.name()),
                        shown.measured[index].into(),
                        prediction.peak.into(),
                        prediction.reason.as_ref().map(Note::to_string).into(),
                    ]);
                }
            }
        }
        table
    }

    /// Each model's error at each size of the training set, if the study was given
    /// [`seabeds`](super::Study::seabeds).
    pub fn learning_curves(&self) -> Option<Results> {
        let curves = self.curves.as_ref()?;
        let names =
            "data,training rows,test rows,model,draws,median mre [%],least mre [%],most mre [%]";
        let mut table = Results::new(names.split(',').map(|name| Heading::new(name).decimals(1)));
        for size in &curves.sizes {
            for (contender, errors) in &size.errors {
                table.push([
                    Cell::word(SIMULATED),
                    size.training_rows.into(),
                    curves.test_rows.into(),
                    Cell::word(contender.name()),
                    errors.len().into(),
                    median(errors.iter().copied()).into(),
                    Statistics::min(errors).into(),
                    Statistics::max(errors).into(),
                ]);
            }
        }
        Some(table)
    }

    pub(super) fn tests_of(&self, replication: &Replication) -> &Tests {
        if replication.is_on_sand() { &self.sand } else { &self.clay }
    }

    pub(super) fn scores<'a>(
        &self,
        replications: impl IntoIterator<Item = &'a Replication>,
    ) -> Results {
        let names = ["table", "experiment", "data", "model", "test rows", "mre [%]", "rmse [kPa]"];
        let paper = ["paper mre on other data [%]", "paper rmse on other data [kPa]", "note"];
        let names = names.into_iter().chain(OVER_SEEDS).chain(paper);
        let mut table = Results::new(names.map(|name| Heading::new(name).decimals(1)));
        for replication @ Replication { experiment, seeds, .. } in replications {
            for (index, score) in seeds[0].iter().enumerate() {
                let each = |figure: fn(&ContenderErrors) -> f64| {
                    replication.over_seeds(index).map(figure).filter(|it| it.is_finite())
                };
                let (mres, rmses) = (each(|score| score.mre), each(|score| score.rmse));
                let ours = [
                    experiment.table.into(),
                    Cell::word(experiment.name),
                    self.tests_of(replication).source().into(),
                    Cell::word(score.contender.name()),
                    score.rows.into(),
                    score.mre.into(),
                    score.rmse.into(),
                ];
                let spreads = [
                    mres.clone().mean(),
                    mres.clone().std_dev(),
                    median(mres),
                    rmses.clone().mean(),
                    rmses.std_dev(),
                ];
                let over_seeds = [seeds.len().into()].into_iter().chain(spreads.map(Cell::from));
                let over_seeds = over_seeds.map(|cell| (seeds.len() > 1).then_some(cell).into());
                let paper =
                    [experiment.mre, experiment.rmse].map(|row| row.get(index).copied().into());
                let remarks = self
                    .remark(replication, index)
                    .into_iter()
                    .chain(experiment.remark.map(String::from));
                let note = remarks.reduce(|first, second| format!("{first}. {second}"));
                table.push(ours.into_iter().chain(over_seeds).chain(paper).chain([note.into()]));
            }
        }
        table
    }

    /// What a reader of the errors of series `index` must know.
    pub(super) fn remark(&self, replication: &Replication, index: usize) -> Option<String> {
        let (scores, first) = (replication.over_seeds(index), &replication.seeds[0][index]);
        if first.contender == Contender::Classical(Method::Hu) && self.sand.made_here.is_some() {
            return Some(MADE_THE_PEAKS.note().to_string());
        }
        if first.rows < replication.shown.measured.len() {
            return Some(PARTLY_COVERED.note().to_string());
        }
        let wildest = scores.clone().filter_map(|score| score.wildest.as_ref());
        let (_, reason) = wildest.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let wild = WILD.note().with("count", scores.clone().map(|score| score.wild).sum::<usize>());
        let wild = wild.with("all", scores.map(|score| score.rows).sum::<usize>());
        Some(format!("{} {reason}", wild.with("limit", Detail::Share(WILD_ERROR))))
    }
}

/// Positions as the paper numbers its samples.
pub(super) fn numbered(rows: &[usize]) -> String {
    rows.iter().map(|row| (row + 1).to_string()).collect::<Vec<_>>().join(" ")
}
