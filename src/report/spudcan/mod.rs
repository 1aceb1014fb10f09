//! The tables and the calculation report for spudcans.

mod chart;
mod sheet;
mod tables;

use std::cmp::Reverse;

use sheet::Sheet;
pub use tables::{curves, results, summary};

use super::ground;
use super::page::Page;
use crate::Result;
use crate::note::{Note, Severity};
use crate::soil::Profile;
use crate::spudcan::{Leg, Method, SiteAssessment};
use crate::units::UnitSystem;

/// Spudcans past this many are in the summary alone.
const MOST_LEGS: usize = 24;

const NOT_CHECKED: &str = "Not checked: sliding and storm loads, the strength of the legs, scour, \
    old footprints, consolidation and cyclic softening, extraction, and any change in the ground \
    between the legs. No method's accuracy has been measured against tests here, and no result \
    claims to comply with a standard.";

const VERDICT: &str = "A drop is a fall of 5% or more over which the leg plunges D/10 or more. The \
    verdict is punch-through if, by any method on any seabed, a drop follows a peak at or below the \
    preload. It is safe only if every such peak clears the preload by the margin, the curve has no \
    dip or flat stretch under the loads of preloading, and the preload is reached at least a \
    diameter above the end of the known ground and within the length of the leg.";

const UPDATED: &str = "updated: the drawn seabeds, by each method and with an allowance for its own \
    error, are weighed by how well they explain the penetration records on their profile.";

const LEARNED: &str = "learned: the given model's peak can turn safe into marginal, and changes no \
    other verdict. Lower and upper bound its prediction interval.";

/// Where the legs came from.
#[derive(Debug, Clone, Default)]
pub struct InputFiles {
    /// What each file holds, and its name.
    pub files: Vec<(String, String)>,
    /// What was met in reading them.
    pub notes: Vec<Note>,
}

/// The report: a first page with the verdicts, the warnings and what was not checked; then the
/// ground; then each leg's chart, inputs and working; then the methods and the other notes.
///
/// # Errors
/// If a limit analysis fails.
pub fn page(site: &SiteAssessment, inputs: &InputFiles, system: UnitSystem) -> Result<Page> {
    let notes = inputs.notes.iter().cloned().chain(site.notes());
    let (warnings, others): (Vec<_>, Vec<_>) =
        notes.partition(|it| it.severity() == Severity::Warning);
    let mut page = Page::new("Spudcan penetration and punch-through");
    page.facts(inputs.files.iter().cloned()).section("Conclusion");
    page.table(&summary(site, system).without(&["diameter", "tip penetration", "reason"]));
    page.remark(
        "The penetration is the greatest by any method, of the widest section below the seabed; it is \
         negative where only the cone is in. The plunge is by the method that governs.",
    );
    let mut legs: Vec<_> = site.legs().collect();
    if legs.len() > MOST_LEGS {
        legs.sort_by_key(|(_, assessment)| Reverse(assessment.verdict));
        legs.truncate(MOST_LEGS);
        page.paragraph(format!(
            "Only the {MOST_LEGS} legs with the worst verdicts are worked through."
        ));
    }
    for (leg, assessment) in &legs {
        let (tone, verdict) = sheet::verdict(assessment, system);
        page.banner(tone, format!("{}: {verdict}", leg.id));
    }
    page.notes(warnings, system).paragraph(NOT_CHECKED);
    choices(&mut page, site);

    ground::section(&mut page, &profiles(legs.iter().map(|&(leg, _)| leg)), system);
    for (leg, assessment) in legs {
        Sheet { assessor: site.assessor(), leg, assessment, system }.write(&mut page)?;
    }
    page.section("Methods").list(methods_used(site));
    if !others.is_empty() {
        page.section("Notes").notes(others, system);
    }
    Ok(page)
}

/// Each profile once. One without a name goes by that of its leg.
fn profiles<'a>(legs: impl Iterator<Item = &'a Leg>) -> Vec<(&'a str, &'a Profile)> {
    let mut profiles: Vec<(&str, &Profile)> = Vec::new();
    for leg in legs {
        for (name, profile) in leg.case.iter().flat_map(|case| case.profiles()) {
            let named = (if name.is_empty() { &leg.id } else { name }.as_str(), &**profile);
            profiles.extend((!profiles.contains(&named)).then_some(named));
        }
    }
    profiles
}

fn choices(page: &mut Page, site: &SiteAssessment) {
    let assessor = site.assessor();
    page.subsection("What was assumed").paragraph(VERDICT).facts([
        ("Margin for a safe verdict", assessor.margin.to_string()),
        ("Punching shear coefficient", assessor.sand.shear.to_string()),
        ("Critical-state angle of sand", format!("{}°", assessor.sand.phi_cv)),
    ]);
    page.remark("Sand with a relative density but no φ bears with the critical-state angle.");
    if let Some(uncertainty) = site.uncertainty() {
        page.remark(format!("Probability: {uncertainty}. It leaves out the error of the methods."));
    }
}

fn methods_used(site: &SiteAssessment) -> impl Iterator<Item = String> {
    let assessments = || site.assessments().iter();
    let is_used = move |method: &&Method| {
        assessments().flat_map(|it| &it.outcomes).any(|outcome| outcome.method == method.name())
    };
    let described =
        Method::ALL.iter().filter(is_used).map(|&it| format!("{it}: {}", description(it)));
    described
        .chain(assessments().any(|it| it.learned.is_some()).then(|| LEARNED.into()))
        .chain(assessments().any(|it| it.updated.is_some()).then(|| UPDATED.into()))
}

fn description(method: Method) -> &'static str {
    match method {
        Method::LoadSpread3 => {
            "q = (Db/D)² (qb(Db) − γH), with Db = D + 2H/3 and qb the capacity of an imagined \
             footing on the clay; qL is that capacity net of the overburden."
        }
        Method::LoadSpread5 => "the same, with Db = D + 2H/5.",
        Method::PunchingShear => "q = qb(D) − γH + 2 (H/D) (γH + 2 p0) Ks tan φ.",
        Method::Hu => {
            "Hu et al. (2015), for 0.16 ≤ Hs/D ≤ 1; checked against one published prediction. Only \
             its peak and its resistance in the clay are the paper's; the lines that join them are not."
        }
        Method::Lee => {
            "Lee et al. (2013), for Hs/D ≤ 0.9, with Hu's resistance in the clay; no independent check."
        }
        Method::Layered => {
            "in clay, the least over P of 3 su P/D plus the own capacity at d + P, which is the least \
             over H ≤ D/2 of Skempton's or the squeezing formula on the mean su over H. In sand, \
             0.3 γ D Nγ + p0 Nq (1 + tan φ) dq, or punching shear if less. These follow open accounts \
             of ISO 19905-1 and SNAME 5-5A. The leg load allows for backfill below the depth Hcav, \
             which has no independent check."
        }
        Method::Surrogate => {
            "layered, corrected by a model that was learned from limit analysis and never from tests."
        }
        Method::LimitAnalysis => {
            "finite-element upper-bound limit analysis of a rough, flat disc. It leaves out softening, \
             rate effects and any trapped plug, so its lead over layered is no spare capacity."
        }
    }
}
