//! FHWA GEC-12: Nordlund in sand and Tomlinson in clay. Results are kPa; the charts are in US units.
//! Friction is the same in tension as in compression.

use super::fhwa_charts as charts;
use super::layered::Equations;
use crate::note::{Detail, Note, NoteKind};
use crate::pile::case::PileCase;
use crate::pile::method::{Direction, Plugging};
use crate::pile::section::{Material, Pile, PileType};
use crate::pile::segment::{Kink, Segment, SoilPoint, friction_class};
use crate::pile::settings::Settings;
use crate::pile::trace::Trace;
use crate::soil::{Layer, Property, SoilClass, chart};

const SHAFT_PHI_OFF_CHART: NoteKind = NoteKind::caution(
    "fhwa-shaft-phi-off-chart",
    "phi on the shaft is outside the K_delta table (25 to 40 degrees); its end value is held",
);
const VOLUME_OFF_CHART: NoteKind = NoteKind::caution(
    "fhwa-volume-off-chart",
    "the displaced volume is outside the delta/phi chart; its end value is held",
);
const TOO_WIDE: NoteKind =
    NoteKind::warning("fhwa-wide-pile", "Nordlund overpredicts for piles wider than {width}");
const TAPER_IGNORED: NoteKind = NoteKind::info(
    "fhwa-taper-ignored",
    "taper is ignored, which underestimates the friction on a tapered timber pile",
);
const TOE_PHI_BELOW_CHART: NoteKind = NoteKind::warning(
    "fhwa-toe-phi-below-chart",
    "phi at the toe is below the q_L chart (30 degrees); the true limit is lower than the one used",
);
const TOE_PHI_ABOVE_CHART: NoteKind = NoteKind::caution(
    "fhwa-toe-phi-above-chart",
    "phi at the toe is above the q_L chart; its end value is held",
);
const SU_OFF_CHART: NoteKind = NoteKind::caution(
    "fhwa-su-off-chart",
    "su is past the end of the adhesion chart; its last value is held",
);

const KSF: f64 = 47.880_259;
const TSF: f64 = 2.0 * KSF;
const SQUARE_FOOT: f64 = 0.092_903_04;

/// The manual's limits on the effective stress at the toe, and on q under an open pipe in sand.
const TOE_STRESS_LIMIT: f64 = 3.0 * KSF;
const OPEN_PIPE_TOE_LIMIT: f64 = 105.0 * KSF;

/// The widest pile for which the manual trusts Nordlund's method, m.
const WIDEST: f64 = 0.61;

/// The friction inside an open pipe is a third to a half of that outside; this is the safe end.
const INSIDE_FRICTION: f64 = 1.0 / 3.0;

/// Two rows are one clay where su changes between them by up to the first factor, and two clays
/// from the second. In between D passes from one reading to the other, so that no result jumps.
const CHANGE_OF_CLAY: [f64; 2] = [1.25, 1.5];

pub(super) struct Fhwa {
    caps_toe_stress: bool,
    is_rough: bool,
    /// The displaced volume V in ft³/ft, and what the charts give for it.
    volume: f64,
    volume_is_charted: bool,
    delta_ratio: f64,
    k_delta: [f64; charts::K_DELTA_PHI.len()],
    /// For each layer, the depth of the bottom of the clay that it belongs to, m.
    clay_bottoms: Vec<f64>,
}

impl Fhwa {
    pub fn new(case: &PileCase, settings: &Settings) -> Self {
        let pile = case.pile();
        let (area, volumes, ratios) = displacement_chart(pile);
        let volume = area / SQUARE_FOOT;
        let log_volume = volume.log10();
        Self {
            caps_toe_stress: settings.toe_stress_cap,
            is_rough: matches!(pile.material(), Material::Concrete | Material::Timber)
                || (pile.pile_type() == PileType::H && settings.rough_h_piles),
            volume,
            volume_is_charted: (volumes[0]..=volumes[volumes.len() - 1]).contains(&volume),
            delta_ratio: chart::read(volumes, ratios, volume),
            k_delta: charts::K_DELTA
                .map(|row| chart::read(&charts::K_DELTA_LOG_VOLUME, &row, log_volume)),
            clay_bottoms: clay_bottoms(case.profile().layers()),
        }
    }
}

/// The displaced area, and the chart of delta/phi against volume for this kind of pile.
fn displacement_chart(pile: &Pile) -> (f64, &'static [f64], &'static [f64]) {
    let (gross, steel) = (pile.gross_area(), pile.material_area());
    match (pile.pile_type(), pile.material()) {
        (PileType::H, _) => (steel.unwrap_or(gross), &charts::H_VOLUME, &charts::H_DELTA_RATIO),
        (_, Material::Concrete) => (gross, &charts::VOLUME, &charts::PRECAST_DELTA_RATIO),
        (_, Material::Timber) => (gross, &charts::VOLUME, &charts::TIMBER_DELTA_RATIO),
        (_, Material::Steel | Material::Composite) => {
            (gross, &charts::VOLUME, &charts::PIPE_DELTA_RATIO)
        }
    }
}

fn clay_bottoms(layers: &[Layer]) -> Vec<f64> {
    let su = |layer: &Layer, depth| {
        layer.su_at(depth).filter(|_| friction_class(layer) == Some(SoilClass::Clay))
    };
    let mut bottoms: Vec<f64> = layers.iter().map(Layer::bottom).collect();
    for below in (1..layers.len()).rev() {
        let joint = layers[below].top();
        if let Some((upper, lower)) = su(&layers[below - 1], joint).zip(su(&layers[below], joint)) {
            let change = upper.max(lower) / upper.min(lower).max(f64::MIN_POSITIVE);
            bottoms[below - 1] = chart::read(&CHANGE_OF_CLAY, &[bottoms[below], joint], change);
        }
    }
    bottoms
}

impl Equations for Fhwa {
    /// Tomlinson (1979): f = c_a, read for su and for D/b, and at most su. D is the length in the
    /// ground down to the bottom of the clay, or to the toe if that is higher.
    fn clay_friction(
        &self,
        case: &PileCase,
        segment: &Segment,
        toe: f64,
        trace: &mut Trace,
    ) -> f64 {
        let (strengths, curves): (&[f64], [&[f64]; 2]) = if self.is_rough {
            (&charts::ROUGH_SU, [&charts::ROUGH_ADHESION[0], &charts::ROUGH_ADHESION[1]])
        } else {
            (&charts::SMOOTH_SU, [&charts::SMOOTH_ADHESION[0], &charts::SMOOTH_ADHESION[1]])
        };
        let embedment = self.clay_bottoms[segment.index].min(toe) - case.embedded_top();
        let slenderness = trace.factor("D/b", embedment / case.pile().width());
        let adhesion = |su: f64| {
            if su < strengths[0] * KSF {
                return su;
            }
            let on_curve = |row: usize| chart::read(strengths, curves[row], su / KSF);
            (KSF * chart::read_with(&charts::ADHESION_SLENDERNESS, slenderness, on_curve)).min(su)
        };

        let [upper, lower] =
            [segment.top(), segment.bottom()].map(|it| segment.layer().su_at(it).unwrap_or(0.0));
        let at_bottom = adhesion(lower);
        trace.note_if(upper.max(lower) > strengths[strengths.len() - 1] * KSF, &SU_OFF_CHART);
        trace.limit_if(lower > 0.0 && at_bottom == lower, "adhesion at most su");
        if upper == lower {
            return at_bottom;
        }
        let within = |su: &f64| (upper.min(lower)..upper.max(lower)).contains(su);
        let kinks: Vec<Kink> =
            strengths.iter().map(|su| su * KSF).filter(within).map(Kink::Su).collect();
        segment.mean(&kinks, |at| adhesion(at.su))
    }

    /// Past the chart's last curve, adhesion no longer rises with D.
    fn final_above(&self, case: &PileCase, toe: f64) -> f64 {
        let [_, last_curve] = charts::ADHESION_SLENDERNESS;
        if toe - case.embedded_top() >= last_curve * case.pile().width() {
            return toe;
        }
        let first_cut_short = self.clay_bottoms.partition_point(|&bottom| bottom <= toe);
        case.profile().layers().get(first_cut_short).map_or(toe, Layer::top)
    }

    /// Nordlund: f = K_delta C_F s' sin delta, with no limit and no critical depth.
    fn sand_friction(
        &self,
        case: &PileCase,
        segment: &Segment,
        _: Direction,
        trace: &mut Trace,
    ) -> Result<f64, Note> {
        let phi = trace.quantity("φ", Detail::Angle, segment.require(Property::Phi)?);
        trace.factor("V in ft³/ft", self.volume);
        trace.note_if(!self.volume_is_charted, &VOLUME_OFF_CHART);
        if !trace.is_silent() && case.pile().width() > WIDEST {
            trace.note(TOO_WIDE.note().with("width", Detail::SmallLength(WIDEST)));
        }
        trace.note_if(case.pile().pile_type() == PileType::Timber, &TAPER_IGNORED);
        trace.note_if(!(25.0..=40.0).contains(&phi), &SHAFT_PHI_OFF_CHART);

        let delta = trace.quantity("δ", Detail::Angle, self.delta_ratio * phi);
        let k_delta = trace.factor("Kδ", chart::read(&charts::K_DELTA_PHI, &self.k_delta, phi));
        let c_f = chart::read_with(&charts::C_F_DELTA_RATIO, self.delta_ratio, |row| {
            chart::read(&charts::C_F_PHI, &charts::C_F[row], phi)
        });
        Ok(k_delta * trace.factor("CF", c_f) * segment.mean_stress() * delta.to_radians().sin())
    }

    /// Nordlund: q = min(alpha_t N'q min(s', 3 ksf), q_L).
    fn sand_toe(&self, case: &PileCase, toe: &SoilPoint, trace: &mut Trace) -> Result<f64, Note> {
        let phi = trace.quantity("φ", Detail::Angle, toe.toe_phi()?);
        let slenderness = (toe.depth - case.scour_depth()) / case.pile().width();
        let alpha_t = chart::read_with(&charts::ALPHA_T_SLENDERNESS, slenderness, |row| {
            chart::read(&charts::ALPHA_T_PHI, &charts::ALPHA_T[row], phi)
        });
        let nq = chart::read_with(&charts::NQ_PHI, phi, |index| charts::NQ[index].ln()).exp();
        let mut stress = toe.stress;
        if self.caps_toe_stress {
            stress = trace.limited(stress, TOE_STRESS_LIMIT, "the cap on the stress at the toe");
        }
        let q = trace.factor("αt", alpha_t)
            * trace.factor("N′q", nq)
            * trace.quantity("stress used", Detail::Pressure, stress);

        trace.note_if(phi < 30.0, &TOE_PHI_BELOW_CHART);
        trace.note_if(phi > 43.75, &TOE_PHI_ABOVE_CHART);
        let limit = TSF * chart::read(&charts::TOE_LIMIT_PHI, &charts::TOE_LIMIT, phi);
        trace.quantity("qL", Detail::Pressure, limit);
        let q = trace.limited(q, limit, "limiting toe resistance qL");
        if case.pile().pile_type() == PileType::OpenPipe {
            return Ok(trace.limited(q, OPEN_PIPE_TOE_LIMIT, "the limit under an open pipe"));
        }
        Ok(q)
    }

    /// An H section is its box in any soil.
    fn plugging(&self, case: &PileCase) -> Plugging {
        if case.pile().pile_type() == PileType::H {
            Plugging::AlwaysPlugged
        } else {
            Plugging::LesserModeLessPlug { inside_friction: INSIDE_FRICTION }
        }
    }
}
