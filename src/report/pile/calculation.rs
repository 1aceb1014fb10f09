//! The calculation report: the conclusion on one page, the ground, then each pile.

use super::charts;
use super::tables::Tables;
use super::working::{self, amount};
use crate::note::{Detail, Note, Severity, gathered};
use crate::pile::{Design, Direction, Method, NotChecked, Outcome, PileCase, ProfileResult};
use crate::report::ground;
use crate::report::page::{Page, Tone};
use crate::soil::Profile;
use crate::units::{Unit, UnitSystem};

/// Piles past this many are in the summary alone.
const MOST_PILES: usize = 25;

/// The most profiles whose ground is shown; those that govern come first.
const MOST_PROFILES: usize = 12;

/// The first page has room for this many verdicts in words, and this many warnings.
const VERDICTS_ON_FIRST_PAGE: usize = 6;
const WARNINGS_ON_FIRST_PAGE: usize = 8;

/// The widths of a pile's two charts, which share a row, and their height, in pixels.
const CAPACITY_CHART: u32 = 580;
const SETTLEMENT_CHART: u32 = 368;
const CHART_HEIGHT: u32 = 440;

/// What a pile report is made from.
#[derive(Debug, Clone, Copy)]
pub struct Calculation<'a> {
    /// The designs, or the first of them.
    pub designs: &'a [Design],
    /// How many piles there are in all.
    pub piles: usize,
    /// Where the piles came from.
    pub piles_file: &'a str,
    /// Where the profiles came from.
    pub ground_file: &'a str,
    /// Every note of the run: those of reading, and those of each design.
    pub notes: &'a [Note],
}

impl Calculation<'_> {
    /// The report, in the units of `tables`.
    pub fn page(&self, tables: &Tables) -> Page {
        let mut page = Page::new("Axial capacity of driven piles");
        let notes = gathered(self.notes.iter().cloned());
        let warnings = notes.partition_point(|note| note.severity() == Severity::Warning);
        let (first, others) = notes.split_at(warnings.min(WARNINGS_ON_FIRST_PAGE));
        self.conclusion(&mut page, tables, first, warnings - first.len());

        let worked = &self.designs[..self.designs.len().min(MOST_PILES)];
        page.page_break();
        profiles(&mut page, worked, tables.system);
        site_tests(&mut page, worked, tables);
        for design in worked {
            pile(&mut page, design, tables);
        }
        let assumed: Vec<&Note> = self.designs.iter().flat_map(Design::assumptions).collect();
        let others: Vec<Note> = others.iter().filter(|it| !assumed.contains(it)).cloned().collect();
        if !others.is_empty() {
            page.section("Further notes").notes(others, tables.system);
        }
        let methods: Vec<Method> =
            Method::ALL.iter().copied().filter(|it| self.ran(it.name())).collect();
        page.section("Methods")
            .list(methods.iter().map(|method| format!("{method}: {}", method.reference())))
            .subsection("Choices within the methods")
            .list(
                tables
                    .designer
                    .settings()
                    .describe()
                    .into_iter()
                    .filter(|(method, _)| self.ran(method))
                    .map(|(method, choice)| format!("{method}: {choice}")),
            );
        page
    }

    fn ran(&self, method: &str) -> bool {
        let mut profiles = self.designs.iter().flat_map(|design| &design.profiles);
        profiles.any(|profile| profile.methods.iter().any(|result| result.method == method))
    }

    fn conclusion(&self, page: &mut Page, tables: &Tables, warnings: &[Note], more: usize) {
        let system = tables.system;
        page.facts([("Piles", self.piles_file), ("Ground", self.ground_file)])
            .section("Conclusion");
        if self.piles <= VERDICTS_ON_FIRST_PAGE {
            for design in self.designs {
                let (tone, verdict) = verdict(design, system);
                page.banner(tone, format!("{}: {verdict}", design.id));
            }
        } else if self.piles > MOST_PILES {
            let (listed, piles) = (self.designs.len(), self.piles);
            let text =
                format!("Of {piles} piles, {listed} are listed and {MOST_PILES} worked through.");
            page.banner(Tone::Caution, text);
        }
        let summary = tables.summary_in_parts(self.designs);
        let show_summary = |page: &mut Page| {
            for (title, table) in summary.iter().rev() {
                page.subsection(*title).table(&table.clone().without(&["not checked"]));
            }
        };
        // A long summary would push what is not checked off the first page.
        let is_short = 3 * self.piles + warnings.len() <= 2 * VERDICTS_ON_FIRST_PAGE;
        if is_short {
            show_summary(page);
        }
        page.warnings(
            warnings.iter().map(|note| note.worded(system)).chain(
                (more > 0).then(|| format!("{more} more warnings are under Further notes.")),
            ),
        );
        page.subsection("What was assumed").list(self.assumptions(system));
        page.subsection("What was not checked").list(self.not_checked());
        if !is_short {
            show_summary(page);
        }
    }

    fn assumptions(&self, system: UnitSystem) -> Vec<String> {
        let mut assumed = vec![
            "Each pile is single, vertical, driven and loaded along its axis. Its weight is not \
             deducted in compression. Depths are below the ground at each profile."
                .to_owned(),
            "Soil values that were not given come from correlations, which scatter widely; the \
             section on the ground marks each. The method and profile that resist least govern."
                .to_owned(),
        ];
        if self.designs.iter().any(|design| design.load.is_some()) {
            let tolerance = Detail::Length(0.25).worded(system);
            assumed.push(format!(
                "The design capacity has a toe resistance that builds up over 3 widths of embedment \
                 and falls over the 8 widths above a weaker layer. With a boundary {tolerance} out \
                 of place, a pile keeps 85% of what it needs."
            ));
            assumed.push("Predicted settlements are good to about a factor of two.".into());
        }
        let factors = gathered(self.designs.iter().flat_map(Design::assumptions).cloned());
        assumed.extend(factors.iter().map(|note| sentence(&note.worded(system))));
        assumed
    }

    fn not_checked(&self) -> Vec<String> {
        let mut lines = vec![
            "Group effects, drivability and driving stresses, lateral load, bending and buckling."
                .to_owned(),
        ];
        for design in self.designs.iter().take(MOST_PILES) {
            let own = design.not_checked.iter().filter(|it| !NotChecked::ALWAYS.contains(it));
            let own: Vec<&str> = own.map(|unchecked| unchecked.name()).collect();
            lines.extend((!own.is_empty()).then(|| format!("{}: {}.", design.id, own.join(", "))));
        }
        if self.designs.iter().any(|design| design.load.is_none()) {
            lines.push("Length, stress and settlement of a pile that has no design load.".into());
        }
        if self.designs.iter().all(|design| design.downdrag().is_none()) {
            lines.push("Downdrag, which needs a design load and layers marked as settling.".into());
        }
        lines
    }
}

fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

fn placed(profile: &ProfileResult) -> Option<(&ProfileResult, &PileCase)> {
    Some((profile, profile.case.as_ref().ok()?))
}

/// Each profile once for each water table.
fn profiles(page: &mut Page, designs: &[Design], system: UnitSystem) {
    let governing = designs.iter().filter_map(|design| Some(design.governing_result()?.0));
    let all = governing.chain(designs.iter().flat_map(Design::judged)).filter_map(placed);
    let mut distinct = Vec::new();
    for (profile, case) in all {
        let is_same = |&(name, known): &(&str, &Profile)| {
            name == profile.name && known.water() == case.profile().water()
        };
        if distinct.len() <= MOST_PROFILES && !distinct.iter().any(is_same) {
            distinct.push((profile.name.as_str(), case.profile()));
        }
    }
    ground::section(page, &distinct[..distinct.len().min(MOST_PROFILES)], system);
    if distinct.len() > MOST_PROFILES {
        page.remark(format!("Only {MOST_PROFILES} profiles are shown, those that govern first."));
    }
}

fn site_tests(page: &mut Page, designs: &[Design], tables: &Tables) {
    let parts = tables.site_tests(designs);
    if parts.is_empty() {
        return;
    }
    page.section("The site's load tests").remark(
        "The scatter is the standard deviation of ln(measured/predicted). The factor stops short \
         of the tests' own ratio, since piles differ within a site. The gain is the likely rise in \
         the 90% lower bound from one more test to failure. The safety factor stays as it was given.",
    );
    for (title, table) in &parts {
        page.subsection(*title).table(table);
    }
}

fn pile(page: &mut Page, design: &Design, tables: &Tables) {
    let system = tables.system;
    let governing = design.governing_result();
    let shown = governing.and_then(|(profile, _)| placed(profile));
    page.together(|page| {
        let (tone, verdict) = verdict(design, system);
        page.section(&design.id).banner(tone, verdict);
        page.facts(inputs(design, shown.map(|(_, case)| case), system));
        if let Some((profile, case)) = shown {
            let settlement = charts::load_settlement(design, profile, case, tables);
            let capacity = charts::capacity_against_depth(design, profile, case, tables);
            let capacity = capacity.size(CAPACITY_CHART, CHART_HEIGHT);
            page.figures(
                [capacity]
                    .into_iter()
                    .chain(settlement.map(|it| it.size(SETTLEMENT_CHART, CHART_HEIGHT))),
            );
        }
    });
    if let (Some((profile, case)), Some((_, result))) = (shown, governing) {
        page.together(|page| {
            page.subsection(format!(
                "Working of the governing case: {} in {}",
                result.method, profile.name
            ));
            working::steps(page, design, case, result, tables);
        });
    }
    let capacities = tables.brief_capacities(std::slice::from_ref(design));
    if capacities.rows().len() > 0 {
        page.subsection("Every method in every profile").table(&capacities.without(&["id"]));
    }
}

fn verdict(design: &Design, system: UnitSystem) -> (Tone, String) {
    let length = |value| Detail::Length(value).worded(system);
    let governs = design.governing_result();
    let by = governs
        .map_or(String::new(), |(it, result)| format!(", by {} in {}", result.method, it.name));
    let Some(outcome) = design.outcome else {
        return match governs.and_then(|(_, result)| result.total()) {
            Some(total) => {
                let total = Detail::Force(total).worded(system);
                (Tone::Neutral, format!("The least capacity is {total}{by}."))
            }
            None => (Tone::Danger, "No method gives a result; the warnings say why.".into()),
        };
    };
    let tone = match outcome {
        Outcome::Carried => Tone::Good,
        Outcome::NotCheckedInEveryProfile => Tone::Caution,
        Outcome::TooShort
        | Outcome::TooDeep
        | Outcome::NotReached
        | Outcome::Overstressed
        | Outcome::SettlesTooMuch
        | Outcome::NotAssessed => Tone::Danger,
    };
    let mut text = sentence(outcome.name());
    if let Some(check) = design.check.filter(|check| check.utilisation < f64::MAX) {
        let pulled = if check.direction == Direction::Tension { " in tension" } else { "" };
        text += &format!(" The utilisation is {:.2}{pulled}{by}.", check.utilisation);
    }
    let Some(sizing) = &design.sizing else { return (tone, text) };
    if let Some(toe) = sizing.required {
        let level = toe.level.map_or(String::new(), |level| format!(" (level {})", length(level)));
        let (depth, long) = (length(toe.depth), length(toe.length));
        text +=
            &format!(" The shallowest toe that works is at {depth}{level}, a length of {long}.");
    }
    if let Some(deepest) = sizing.deepest.filter(|_| sizing.fails_below) {
        text += &format!(" Do not drive it past {}.", length(deepest.depth));
    }
    (tone, text)
}

fn inputs(
    design: &Design,
    case: Option<&PileCase>,
    system: UnitSystem,
) -> Vec<(&'static str, String)> {
    let (pile, show) = (&design.pile, |value, unit| amount(value, unit, system));
    let assumed = if pile.modulus_is_assumed() { " (assumed)" } else { "" };
    let area = pile.material_area().map_or("not given".into(), |area| show(area, Unit::M2));
    let mut facts = vec![
        ("Type", format!("{}, {}", pile.pile_type().name(), pile.material().name())),
        (
            "Width; perimeter",
            format!("{}; {}", show(pile.width(), Unit::MM), show(pile.perimeter(), Unit::M)),
        ),
        ("Gross area; material area", format!("{}; {area}", show(pile.gross_area(), Unit::M2))),
        ("Modulus", show(pile.modulus(), Unit::GPA) + assumed),
    ];
    let mut if_any =
        |name, value: f64, unit| facts.extend((value != 0.0).then(|| (name, show(value, unit))));
    if let Some(case) = case {
        if_any("Head depth", case.head_depth(), Unit::M);
        if_any("Scour depth", case.scour_depth(), Unit::M);
        if_any("Surcharge", case.surcharge(), Unit::KPA);
        if_any("Friction from", case.shaft_top().max(0.0), Unit::M);
        if_any("Toe depth", case.toe_depth(), Unit::M);
    }
    if let Some(load) = design.load {
        if_any("Design load", load.load(), Unit::KN);
        if_any("Tension load", load.tension(), Unit::KN);
        if_any("Allowable settlement", load.allowable_settlement().unwrap_or(0.0), Unit::MM);
        facts.extend(load.safety_factor().map(|it| ("Safety factor", it.to_string())));
        facts.extend(load.resistance_factor().map(|it| ("Resistance factor", it.to_string())));
    }
    facts
}
