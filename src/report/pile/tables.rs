//! Designs as tables.

use super::headings::{force, length};
use super::site_tests;
use crate::note::Note;
use crate::pile::{
    Basis, Candidate, Capacity, Design, Designer, MethodResult, Plug, ProfileResult, Sizing,
    ToePosition,
};
use crate::report::settlement;
use crate::report::table::{Cell, Heading, Results};
use crate::units::{Unit, UnitSystem};

/// The tables of one run. Their columns are settled by the piles and not by the results, so that a
/// long run can be designed and printed in parts.
///
/// ```
/// use geocapacity::io::pile::Schedule;
/// use geocapacity::io::soil::Profiles;
/// use geocapacity::io::table::Table;
/// use geocapacity::pile::{Designer, Settings};
/// use geocapacity::report::pile::Tables;
/// use geocapacity::report::table::Format;
/// use geocapacity::units::UnitSystem;
///
/// let layers = b"profile,top [m],bottom [m],soil,n\nB1,0,30,sand,25\nB2,0,30,sand,12\n";
/// let piles = b"id,profile,section,water table [m],design load [kN],safety factor\n\
///               P1,all,HP12x74,2,300,2.5\n";
/// let profiles = Profiles::from_bytes("layers.csv", layers)?;
/// let schedule = Schedule::read(&Table::from_bytes("piles.csv", piles)?, &profiles)?;
///
/// let designer = Designer::new(Settings::new());
/// let designs = designer.design_each(&schedule.candidates)?;
/// let tables = Tables::new(&designer, &schedule.candidates, UnitSystem::Si);
/// assert!(tables.summary(&designs).render(Format::Csv).contains("P1,B2"));
/// # Ok::<(), geocapacity::Error>(())
/// ```
#[derive(Debug)]
pub struct Tables<'a> {
    pub(super) designer: &'a Designer,
    pub(super) system: UnitSystem,
    methods: Vec<&'static str>,
    has_load: bool,
    has_tension: bool,
    has_open_pile: bool,
    has_levels: bool,
    has_drag: bool,
}

/// A column: its heading, and its cell in each row.
struct TableColumn<R> {
    heading: Heading,
    cell: Box<dyn Fn(R) -> Cell>,
}

fn column<R, C: Into<Cell>>(heading: Heading, cell: impl Fn(R) -> C + 'static) -> TableColumn<R> {
    TableColumn { heading, cell: Box::new(move |row| cell(row).into()) }
}

fn stress(name: &str, system: UnitSystem) -> Heading {
    Heading::quantity(name, if system == UnitSystem::Us { Unit::KSI } else { Unit::MPA })
        .decimals(1)
}

/// One method in one profile, or the learned estimate there.
#[derive(Clone, Copy)]
struct MethodRow<'a> {
    design: &'a Design,
    profile: &'a ProfileResult,
    result: Option<&'a MethodResult>,
}

impl<'a> MethodRow<'a> {
    fn all(designs: &'a [Design]) -> impl Iterator<Item = Self> {
        let profiles =
            designs.iter().flat_map(|it| it.profiles.iter().map(move |in_it| (it, in_it)));
        profiles.flat_map(|(design, profile)| {
            let learned = profile.learned.is_some().then_some(None);
            let results = profile.methods.iter().map(Some).chain(learned);
            results.map(move |result| Self { design, profile, result })
        })
    }

    fn method(self) -> Cell {
        self.result.map_or(Cell::word("learned"), |result| Cell::Text(result.method.clone()))
    }

    fn capacity(self) -> Option<&'a Capacity> {
        self.result?.capacity.as_ref().ok()
    }

    fn learned(self) -> Option<&'a crate::Estimate> {
        self.profile.learned.as_ref().filter(|_| self.result.is_none())?.as_ref().ok()
    }

    fn total(self) -> Option<f64> {
        self.capacity().map(Capacity::total).or(self.learned().map(|it| it.value))
    }

    fn toe_depth(self) -> Option<f64> {
        self.profile.case.as_ref().ok().map(|case| case.toe_depth())
    }

    fn notes(self, system: UnitSystem) -> String {
        let words = |notes: &[Note]| {
            notes.iter().map(|note| note.sentence(system)).collect::<Vec<_>>().join(". ")
        };
        match (self.capacity(), self.result) {
            (Some(capacity), _) => words(capacity.notes()),
            (None, Some(result)) => words(&result.notes()),
            (None, None) => words(&self.profile.learned_notes()),
        }
    }
}

fn sized(design: &Design, pick: fn(&Sizing) -> Option<ToePosition>) -> Option<ToePosition> {
    pick(design.sizing.as_ref()?)
}

fn required(design: &Design) -> Option<ToePosition> {
    sized(design, |sizing| sizing.required)
}

fn governing_profile(design: &Design) -> Option<&str> {
    design.governing_result().map(|(profile, _)| profile.name.as_str())
}

fn governing_method(design: &Design) -> Cell {
    design.governing.as_ref().map_or(Cell::Empty, |it| Cell::Text(it.method.clone()))
}

impl<'a> Tables<'a> {
    /// For the designs that `designer` makes of any of `candidates`.
    pub fn new(designer: &'a Designer, candidates: &[Candidate], system: UnitSystem) -> Self {
        let loads = || candidates.iter().filter_map(Candidate::load);
        let cases = || candidates.iter().flat_map(Candidate::profiles).filter_map(|it| it.1.ok());
        let has_load = loads().next().is_some();
        Self {
            designer,
            system,
            methods: if has_load { designer.method_names(cases()) } else { Vec::new() },
            has_load,
            has_tension: loads().any(|load| load.tension() > 0.0),
            has_open_pile: candidates.iter().any(|candidate| !candidate.pile().displaces()),
            has_levels: cases().any(|case| case.profile().ground_level().is_some()),
            has_drag: has_load
                && cases().any(|case| case.profile().layers().iter().any(|layer| layer.settles())),
        }
    }

    /// One row for each pile, profile and method, with its notes and what governs its pile.
    pub fn capacities(&self, designs: &[Design]) -> Results {
        self.table(self.capacity_columns(), MethodRow::all(designs), &[])
    }

    /// As [`capacities`](Self::capacities), narrow enough to read.
    pub fn brief_capacities(&self, designs: &[Design]) -> Results {
        let rows = MethodRow::all(designs).filter(|row| row.total().is_some());
        let mut left_out = vec![
            "governing profile",
            "governing method",
            "required length",
            "notes",
            "plugged total",
            "unplugged total",
        ];
        let is_ultimate = |row: MethodRow| row.result.is_none_or(|it| it.basis == Basis::Ultimate);
        left_out.extend(MethodRow::all(designs).all(is_ultimate).then_some("basis"));
        self.table(self.capacity_columns(), rows, &left_out).without_empty(&[
            "lower",
            "upper",
            "plug",
            "required toe depth",
            "design capacity",
        ])
    }

    /// One row for each pile: what governs, the length that it needs, and its outcome.
    pub fn summary(&self, designs: &[Design]) -> Results {
        self.table(self.summary_columns(), designs.iter(), &[])
    }

    /// The [`summary`](Self::summary) in parts that are narrow enough to read, each with its title.
    pub fn summary_in_parts(&self, designs: &[Design]) -> Vec<(&'static str, Results)> {
        let part = |names: &[&str], rows: &mut dyn Iterator<Item = &Design>| {
            let mut columns = self.summary_columns();
            columns.retain(|column| names.contains(&column.heading.name()));
            columns.sort_by_key(|column| names.iter().position(|&it| it == column.heading.name()));
            self.table(columns, rows, &[]).without_empty(names)
        };
        let governs = ["id", "governing profile", "governing method"];
        if !self.has_load {
            let names = [&governs[..], &["least ultimate"]].concat();
            return vec![("What governs", part(&names, &mut designs.iter()))];
        }
        let loaded = || designs.iter().filter(|design| design.load.is_some());
        let own_lengths: Vec<String> =
            self.methods.iter().map(|it| format!("{it} length")).collect();
        let mut lengths = vec!["id", "required toe depth", "required toe level", "required length"];
        lengths.extend(["works down to", "not to pass"]);
        lengths.extend(own_lengths.iter().map(String::as_str));
        let checks = ["id", "design load", "tension load", "required capacity", "design capacity"];
        let structure = ["drag", "neutral plane", "stress", "allowable stress", "settlement"];
        let outcome = ["utilisation", "required length", "outcome", "not checked"];
        let unloaded = designs.iter().any(|design| design.load.is_none());
        let least = if unloaded { &["least ultimate", "least by"][..] } else { &[] };
        let mut parts = vec![
            ("Where the toe may be", part(&lengths, &mut loaded())),
            ("Checks at the toe", part(&[&checks[..], &structure].concat(), &mut loaded())),
            ("What governs", part(&[&governs[..], least, &outcome].concat(), &mut designs.iter())),
        ];
        parts.retain(|(_, table)| table.headings().len() > 1);
        parts
    }

    /// What the site's load tests did to each method and to each pile, each table with its title;
    /// nothing if there were none.
    pub fn site_tests(&self, designs: &[Design]) -> Vec<(&'static str, Results)> {
        let mut factors = Vec::new();
        for factor in designs.iter().flat_map(|design| &design.site_factors) {
            if !factors.contains(&factor) {
                factors.push(factor);
            }
        }
        let tables = [
            ("The tests, measured and predicted", site_tests::comparisons(&factors)),
            ("Calibration", site_tests::calibration(&factors)),
            ("Before and after the tests", site_tests::before_and_after(designs)),
        ];
        let tables = tables.into_iter().filter(|_| !factors.is_empty());
        tables.map(|(title, table)| (title, table.in_system(self.system))).collect()
    }

    /// The predicted load-settlement curve of each pile, profile and method.
    pub fn load_settlement(&self, designs: &[Design]) -> Results {
        let mut table = settlement::table();
        for MethodRow { design, profile, result } in MethodRow::all(designs) {
            let (Ok(case), Some(result)) = (&profile.case, result) else { continue };
            if let Ok(curve) = self.designer.load_settlement(design, case, &result.method) {
                settlement::push(&mut table, [&design.id, &profile.name, &result.method], &curve);
            }
        }
        table.in_system(self.system)
    }

    fn table<R: Copy>(
        &self,
        mut columns: Vec<TableColumn<R>>,
        rows: impl Iterator<Item = R>,
        left_out: &[&str],
    ) -> Results {
        columns.retain(|column| !left_out.contains(&column.heading.name()));
        let mut table = Results::new(columns.iter().map(|column| column.heading.clone()));
        for row in rows {
            table.push(columns.iter().map(|column| (column.cell)(row)));
        }
        table.in_system(self.system)
    }

    fn capacity_columns<'d>(&self) -> Vec<TableColumn<MethodRow<'d>>> {
        let system = self.system;
        let in_mode = |plug| move |row: MethodRow| Some(row.capacity()?.in_mode(plug)?.total());
        let mut columns = vec![
            column(Heading::new("id"), |row: MethodRow| Cell::from(row.design.id.as_str())),
            column(Heading::new("profile"), |row: MethodRow| Cell::from(row.profile.name.as_str())),
            column(Heading::new("method"), |row: MethodRow| row.method()),
            column(length("toe depth"), |row: MethodRow| row.toe_depth()),
            column(force("shaft"), |row: MethodRow| row.capacity().map(Capacity::shaft)),
            column(force("toe"), |row: MethodRow| row.capacity().map(Capacity::toe)),
            column(force("total"), |row: MethodRow| row.total()),
            column(force("lower"), |row: MethodRow| row.learned()?.lower),
            column(force("upper"), |row: MethodRow| row.learned()?.upper),
        ];
        if self.has_open_pile {
            columns.extend([
                column(Heading::new("plug"), |row: MethodRow| {
                    Some(Cell::word(row.capacity()?.plug()?.name()))
                }),
                column(force("plugged total"), in_mode(Plug::Plugged)),
                column(force("unplugged total"), in_mode(Plug::Unplugged)),
            ]);
        }
        let loaded = |column| self.has_load.then_some(column);
        columns.extend(loaded(column(length("required toe depth"), |row: MethodRow| {
            row.result?.required_toe_depth
        })));
        columns.extend([
            column(Heading::new("basis"), |row: MethodRow| {
                Cell::word(row.result.map_or("ultimate", |result| result.basis.name()))
            }),
            column(Heading::new("governing profile"), |row: MethodRow| {
                Cell::from(governing_profile(row.design))
            }),
            column(Heading::new("governing method"), |row: MethodRow| governing_method(row.design)),
        ]);
        columns.extend(loaded(column(length("required length"), |row: MethodRow| {
            Some(required(row.design)?.length)
        })));
        columns.push(column(Heading::new("notes"), move |row: MethodRow| row.notes(system)));
        columns.push(column(force("tension"), |row: MethodRow| row.result?.tension));
        columns.extend(loaded(column(force("design capacity"), |row: MethodRow| {
            row.result?.design_capacity
        })));
        columns.extend(self.has_levels.then(|| {
            column(length("toe level"), |row: MethodRow| {
                row.profile.case.as_ref().ok()?.profile().level_at(row.toe_depth()?)
            })
        }));
        columns.extend(self.designer.has_site_tests().then(|| {
            column(Heading::new("site factor").decimals(2), |row: MethodRow| {
                row.result?.site_factor
            })
        }));
        columns
    }

    fn summary_columns<'d>(&self) -> Vec<TableColumn<&'d Design>> {
        let mut columns = vec![
            column(Heading::new("id"), |it: &Design| Cell::from(it.id.as_str())),
            column(Heading::new("governing profile"), |it: &Design| {
                Cell::from(governing_profile(it))
            }),
            column(Heading::new("governing method"), |it: &Design| governing_method(it)),
            column(force("least ultimate"), |it: &Design| it.least()?.1.total()),
        ];
        if !self.has_load {
            return columns;
        }
        columns.extend([
            column(force("design load"), |it: &Design| {
                Some(it.load?.load()).filter(|&it| it > 0.0)
            }),
            column(force("required capacity"), |it: &Design| it.required_capacity),
            column(length("required toe depth"), |it: &Design| Some(required(it)?.depth)),
            column(length("required length"), |it: &Design| Some(required(it)?.length)),
            column(Heading::new("outcome"), |it: &Design| Some(Cell::word(it.outcome?.name()))),
            column(Heading::new("not checked"), |it: &Design| {
                it.outcome.map(|_| {
                    it.not_checked.iter().map(|it| it.name()).collect::<Vec<_>>().join(", ")
                })
            }),
            column(Heading::new("least by"), |it: &Design| {
                it.least().map(|(profile, result)| format!("{} in {}", result.method, profile.name))
            }),
            column(force("design capacity"), |it: &Design| Some(it.check?.design_capacity)),
            column(Heading::new("utilisation").decimals(2), |it: &Design| {
                Some(it.check?.utilisation).filter(|&it| it < f64::MAX)
            }),
            column(length("works down to"), |it: &Design| Some(sized(it, |it| it.deepest)?.depth)),
            column(length("not to pass"), |it: &Design| {
                Some(sized(it, |it| it.deepest.filter(|_| it.fails_below))?.depth)
            }),
            column(stress("stress", self.system), |it: &Design| Some(it.stress?.stress)),
            column(stress("allowable stress", self.system), |it: &Design| {
                Some(it.stress?.allowable)
            }),
            column(Heading::quantity("settlement", Unit::MM).decimals(1), |it: &Design| {
                it.settlement()
            }),
        ]);
        columns.extend(
            self.has_levels
                .then(|| column(length("required toe level"), |it: &Design| required(it)?.level)),
        );
        columns.extend(self.has_tension.then(|| {
            column(force("tension load"), |it: &Design| {
                Some(it.load?.tension()).filter(|&it| it > 0.0)
            })
        }));
        if self.has_drag {
            columns.extend([
                column(force("drag"), |it: &Design| Some(it.downdrag()?.force)),
                column(length("neutral plane"), |it: &Design| Some(it.downdrag()?.neutral_plane)),
            ]);
        }
        columns.extend(self.methods.iter().map(|&method| {
            column(length(&format!("{method} length")), move |it: &Design| {
                let (_, toe) = it.sizing.as_ref()?.by_method.iter().find(|it| it.0 == method)?;
                Some(toe.as_ref()?.length)
            })
        }));
        columns
    }
}
