//! The options that choose how a pile is designed, and those within the methods.

use geocapacity::Result;
use geocapacity::pile::{Code, Consolidation, Designer, Settings};
use geocapacity::units::{Dimension, Unit, UnitSystem};

use crate::layers::measure;

#[derive(Clone, Copy, clap::ValueEnum)]
enum CodeName {
    /// Eurocode 7: correlation factors over the profiles, and partial factors
    Ec7,
    /// AASHTO LRFD: each method's own resistance factor
    Aashto,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Design")]
pub struct DesignChoices {
    /// Take the factors on resistance from this code, for factored design loads
    #[arg(long, value_enum, ignore_case = true)]
    code: Option<CodeName>,
    /// Replace or add a factor of the code, such as gamma-t=1.3 or unified=0.5; may be repeated
    #[arg(long, value_name = "NAME=VALUE", requires = "code", value_delimiter = ',', value_parser = named_factor)]
    factor: Vec<(String, f64)>,
    /// The step between trial toes, with its unit [default: 0.1m, or 1ft with --units us]
    #[arg(long, value_name = "LENGTH", value_parser = measure(Dimension::Length))]
    step: Option<f64>,
    /// Find one toe depth for all profiles, though they have ground levels
    #[arg(long)]
    by_depth: bool,
    /// The share of the toe resistance that is mobilised under downdrag
    #[arg(long, value_name = "SHARE", default_value_t = 1.0)]
    toe_mobilised: f64,
}

fn named_factor(text: &str) -> Result<(String, f64), &'static str> {
    let named =
        text.split_once('=').and_then(|(name, it)| Some((name.into(), it.trim().parse().ok()?)));
    named.ok_or("give a name and a number, such as gamma-t=1.3")
}

impl DesignChoices {
    pub fn apply(&self, mut designer: Designer, system: UnitSystem) -> Result<Designer> {
        if let Some(name) = self.code {
            let code = match name {
                CodeName::Ec7 => Code::eurocode_7(),
                CodeName::Aashto => Code::aashto(),
            };
            let replace =
                |code: Code, (name, value): &(String, f64)| code.with_factor(name, *value);
            designer = designer.code(self.factor.iter().try_fold(code, replace)?);
        }
        if let Some(step) = self.step.or((system == UnitSystem::Us).then(|| Unit::FT.to_api(1.0))) {
            designer = designer.step(step)?;
        }
        if self.by_depth {
            designer = designer.by_depth();
        }
        designer.toe_mobilised(self.toe_mobilised)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum History {
    Normal,
    Over,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Choices within the methods")]
pub struct MethodChoices {
    /// FHWA: do not cap the effective stress at the toe at 143.6 kPa
    #[arg(long)]
    no_toe_stress_cap: bool,
    /// FHWA: give H sections the rough adhesion curves
    #[arg(long)]
    rough_h_piles: bool,
    /// USACE: earth pressure coefficient in sand [default: 2, or 1.5 for H and open pipe]
    #[arg(long, value_name = "K")]
    usace_k: Option<f64>,
    /// USACE: use the adhesion for very long piles in clay
    #[arg(long)]
    usace_long_piles: bool,
    /// Lambda: the clay's consolidation [default: judged from su and stress]
    #[arg(long, value_enum)]
    consolidation: Option<History>,
    /// Unified: the share of the friction that sensitive clay takes [default: 0.5]
    #[arg(long, value_name = "SHARE")]
    sensitive_factor: Option<f64>,
    /// Unified: the measured length of an open pipe's plug over its embedment
    #[arg(long, value_name = "RATIO")]
    plug_length_ratio: Option<f64>,
}

impl MethodChoices {
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::new()
            .toe_stress_cap(!self.no_toe_stress_cap)
            .rough_h_piles(self.rough_h_piles)
            .usace_long_piles(self.usace_long_piles);
        if let Some(history) = self.consolidation {
            settings = settings.consolidation(match history {
                History::Normal => Consolidation::Normal,
                History::Over => Consolidation::Over,
            });
        }
        if let Some(k) = self.usace_k {
            settings = settings.usace_k(k)?;
        }
        if let Some(factor) = self.sensitive_factor {
            settings = settings.sensitive_factor(factor)?;
        }
        if let Some(ratio) = self.plug_length_ratio {
            settings = settings.plug_length_ratio(ratio)?;
        }
        Ok(settings)
    }
}
