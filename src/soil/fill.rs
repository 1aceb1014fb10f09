//! Gap filling. Each step reads only what earlier steps left, so no value comes from its own
//! descendant.

use super::Property::{
    BuoyantUnitWeight, Delta, EnergyRatio, N60, NCorrected, Nkt, Phi, Qc, RelativeDensity, Su,
    SuGradient, ToePhi, UnitWeight,
};
use super::correlations::{
    self, DELTA_BELOW_PHI, HIGHEST_COUNT, LEAST_PHI, NORMALLY_CONSOLIDATED, SU_PER_BLOW, USUAL_NKT,
};
use super::{Drainage, Layer, Origin, Property, Rule, Soil, SoilClass, Value};

/// FHWA limits the shaft friction angle in hard angular gravel, degrees.
const GRAVEL_SHAFT_PHI: f64 = 36.0;

/// The cone's correlation for phi is held within these, degrees. It runs away near the surface.
const CONE_PHI: (f64, f64) = (20.0, 45.0);

/// Where the overburden is more than qc, this share of qc is still taken as net resistance.
const LEAST_NET_SHARE: f64 = 0.05;

/// Vertical stresses for one layer, kPa. The effective ones need a water table.
#[derive(Debug, Clone, Copy)]
pub(super) struct Overburden {
    /// At the middle of the stratum.
    pub total: f64,
    /// At the middle of the stratum.
    pub effective: Option<f64>,
    /// Effective, at the top and the bottom of the layer.
    pub at_ends: Option<[f64; 2]>,
}

/// A value, and the rule that gave it.
type Derived = (f64, Rule);

fn weaker(one: Option<Derived>, other: Option<Derived>) -> Option<Derived> {
    one.into_iter().chain(other).min_by(|a, b| a.0.total_cmp(&b.0))
}

impl Layer {
    fn derive(&mut self, property: Property, rule: Rule, value: Option<f64>) {
        self.fill(property, Origin::Derived(rule), value);
    }

    fn fill(&mut self, property: Property, origin: Origin, value: Option<f64>) {
        let slot = &mut self.values[property as usize];
        *slot = slot.or(value.map(|value| Value { value, origin, given: false }));
    }

    /// Forgets earlier filling, then finds what needs no stress: a count and both unit weights.
    pub(super) fn fill_weights(&mut self, middle: f64, water_unit_weight: f64) {
        self.values = self.values.map(|slot| slot.filter(|value| value.given));
        self.fill_count(middle);

        let buoyant = self.buoyant_unit_weight();
        self.derive(UnitWeight, Rule::Buoyancy, buoyant.map(|it| it + water_unit_weight));
        // Bowles tabulates corrected N, but the correction needs this weight: N60 stands in.
        let (n60, corrected) = (self.n60(), self.n_corrected());
        let weight = match self.class() {
            SoilClass::Clay => n60.or(corrected).map(correlations::clay_unit_weight),
            SoilClass::Sand => corrected.or(n60).map(correlations::sand_unit_weight),
            SoilClass::Rock | SoilClass::Other => None,
        };
        self.derive(UnitWeight, Rule::WeightFromN, weight);
        self.fill(
            UnitWeight,
            Origin::Assumed,
            Some(correlations::assumed_unit_weight(self.soil())),
        );
        let buoyant = self.unit_weight().map(|total| (total - water_unit_weight).max(0.0));
        self.derive(BuoyantUnitWeight, Rule::Buoyancy, buoyant);
    }

    /// A blow count from the best evidence that the layer has. One that no SPT gave serves for
    /// weights, density classes and learned features, but never for a strength.
    fn fill_count(&mut self, middle: f64) {
        let energy = self.value(EnergyRatio).map_or(60.0, |ratio| ratio * 100.0);
        if let Some(n60) = self.n().map(|n| n * energy / 60.0) {
            let believed = self.believed_count(n60);
            let rule = if believed < n60 { Rule::Description } else { Rule::Energy };
            self.derive(N60, rule, Some(believed));
        }
        if self.given_count().is_some() {
            return;
        }
        if self.is_read_as(Drainage::Drained) && self.is_given_cohesion() && self.qc().is_none() {
            self.fill(Phi, Origin::Assumed, Some(LEAST_PHI));
        }
        if self.class() == SoilClass::Clay
            || (self.class() != SoilClass::Sand && self.is_given_cohesion())
        {
            self.derive(N60, Rule::NFromSu, self.su_at(middle).map(|su| su / SU_PER_BLOW));
        }
        if self.class() != SoilClass::Clay && self.n60().is_none() {
            let count = self.phi().map(|phi| correlations::n_from_phi(self.granular_soil(), phi));
            self.derive(NCorrected, Rule::NFromPhi, count);
            if self.qc().is_none() {
                self.derive(Delta, Rule::DeltaFromPhi, self.phi().map(|phi| phi - DELTA_BELOW_PHI));
            }
        }
        if self.n_corrected().is_none() {
            self.derive(N60, Rule::NFromQc, self.qc().map(|qc| qc / self.soil().qc_per_blow()));
        }
    }

    /// As much of a count as the description allows, so that no weight or density class follows a
    /// test that the strength does not.
    fn believed_count(&self, n60: f64) -> f64 {
        match (&self.description, self.class()) {
            (Some(words), SoilClass::Sand) => words.allowed_count(n60),
            (Some(words), SoilClass::Clay) if !self.is_given_cohesion() => {
                let su = n60 * SU_PER_BLOW;
                if words.allowed_su(su) < su { words.allowed_su(su) / SU_PER_BLOW } else { n60 }
            }
            _ => n60,
        }
    }

    /// `rule`, unless the description has limited the count that it starts from.
    fn rule_on_count(&self, rule: Rule) -> Rule {
        match self.get(N60).map(|count| count.origin) {
            Some(Origin::Derived(Rule::Description)) => Rule::Description,
            _ => rule,
        }
    }

    /// Whether this is one reading of a layer whose drainage is uncertain.
    fn is_read_as(&self, drainage: Drainage) -> bool {
        self.uncertain && self.drainage == Some(drainage)
    }

    /// Clay that is taken as drained has the correlations of silt.
    fn granular_soil(&self) -> Soil {
        if self.soil() == Soil::Clay { Soil::Silt } else { self.soil() }
    }

    /// The rest, once the stresses are known. Where an SPT and a cone both give a strength, the
    /// weaker is taken.
    pub(super) fn fill_strengths(&mut self, overburden: Overburden) {
        let factor = overburden.effective.map(correlations::overburden_factor);
        let corrected = self.n60().zip(factor).map(|(n60, factor)| n60 * factor);
        self.derive(NCorrected, Rule::Overburden, corrected);
        let n60 = self.n_corrected().zip(factor).map(|(corrected, factor)| corrected / factor);
        self.derive(N60, Rule::Overburden, n60);
        let qc = self.n60().map(|n60| n60.min(HIGHEST_COUNT) * self.soil().qc_per_blow());
        self.derive(Qc, Rule::QcFromN, qc);

        let (class, both) = (self.class(), self.has_uncertain_drainage());
        if class == SoilClass::Clay || both || self.is_sounded_peat() {
            self.fill_su(overburden);
        }
        if class == SoilClass::Sand || both {
            self.fill_angles(overburden.effective);
        }
        if !self.soil().is_mineral_soil() {
            self.derive(Delta, Rule::DeltaFromPhi, self.phi().map(|phi| phi - DELTA_BELOW_PHI));
        }
    }

    fn fill_su(&mut self, overburden: Overburden) {
        let by_spt = self.given_count().and(self.n60());
        let by_spt = by_spt
            .map(|n60| (n60.min(HIGHEST_COUNT) * SU_PER_BLOW, self.rule_on_count(Rule::SuFromN)));
        let by_cone = self.qc().map(|qc| {
            let total = overburden.total.min((1.0 - LEAST_NET_SHARE) * qc);
            (correlations::su_from_cone(qc, total, self.nkt()), Rule::SuFromQc)
        });
        if let Some((su, rule)) = weaker(by_spt, by_cone) {
            let allowed = self.description.as_ref().map_or(su, |it| it.allowed_su(su));
            self.derive(Su, if allowed < su { Rule::Description } else { rule }, Some(allowed));
        }
        let lacks_su = self.is_read_as(Drainage::Undrained) && self.su() <= Some(0.0);
        if let Some(ends) = overburden.at_ends.filter(|_| lacks_su && self.given(Phi).is_some()) {
            let [top, bottom] = ends.map(|stress| NORMALLY_CONSOLIDATED * stress);
            let gradient = (bottom - top) / self.thickness();
            self.derive(Su, Rule::NormallyConsolidated, Some(top));
            self.derive(SuGradient, Rule::NormallyConsolidated, Some(gradient));
        }
    }

    /// A cone gives peat a strength, though an SPT does not.
    fn is_sounded_peat(&self) -> bool {
        self.soil() == Soil::Peat && self.qc().is_some()
    }

    fn nkt(&self) -> f64 {
        self.value(Nkt).unwrap_or(USUAL_NKT)
    }

    /// Whether su is only the floor that a qc below the overburden is given.
    pub(super) fn has_no_net_cone_resistance(&self) -> bool {
        let su =
            self.get(Su).filter(|su| !su.given && su.origin == Origin::Derived(Rule::SuFromQc));
        su.zip(self.qc())
            .is_some_and(|(su, qc)| su.value * self.nkt() < 1.001 * LEAST_NET_SHARE * qc)
    }

    fn fill_angles(&mut self, effective_stress: Option<f64>) {
        let soil = self.granular_soil();
        let (mut phi, mut delta) = (None, None);
        if let Some(count) = self.given_count().and(self.n_corrected()) {
            let described = self.description.as_ref().zip(self.n60().filter(|n60| *n60 > 0.0));
            let share = described.map_or(1.0, |(words, n60)| words.allowed_count(n60) / n60);
            let rule =
                |rule| if share < 1.0 { Rule::Description } else { self.rule_on_count(rule) };
            phi = Some((correlations::phi_from_n(soil, share * count), rule(Rule::PhiFromN)));
            delta = Some((correlations::delta_from_n(soil, share * count), rule(Rule::DeltaFromN)));
        }
        if let Some((qc, stress)) = self.qc().zip(effective_stress) {
            let by_cone = correlations::phi_from_cone(qc, stress).clamp(CONE_PHI.0, CONE_PHI.1);
            phi = weaker(phi, Some((by_cone, Rule::PhiFromQc)));
            let density = correlations::density_from_cone(qc, stress);
            self.derive(RelativeDensity, Rule::DensityFromQc, Some(density));
            let by_density = correlations::delta_from_density(soil, density);
            delta = weaker(delta, Some((by_density, Rule::DeltaFromDensity)));
        }
        let Some((phi, rule)) = phi else { return };
        if soil == Soil::Gravel && phi > GRAVEL_SHAFT_PHI && self.phi().is_none() {
            self.derive(Phi, rule, Some(GRAVEL_SHAFT_PHI));
            self.derive(ToePhi, rule, Some(phi));
        }
        self.derive(Phi, rule, Some(phi));
        let limit = self.given(Phi).map(|phi| (phi - DELTA_BELOW_PHI, Rule::DeltaFromPhi));
        if let Some((delta, rule)) = weaker(delta, limit) {
            self.derive(Delta, rule, Some(delta));
        }
    }
}
