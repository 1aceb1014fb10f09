//! What a dependent crate can do with the core alone.

use approx::assert_relative_eq;
use geocapacity::note::Note;
use geocapacity::pile::{
    Basis, Candidate, Design, DesignLoad, Designer, Direction, Outcome, Pile, PileCase, PileMethod,
    PreparedMethod, Settings, Shape, SoilPoint, Toe, Trace, UnitResistance,
};
use geocapacity::soil::{Layer, Profile, Property, Soil, Water};

/// A made-up method whose friction is halved at the ground, and whole at the toe.
struct Fatigue;

impl PileMethod for Fatigue {
    fn name(&self) -> &'static str {
        "fatigue"
    }

    fn basis(&self) -> Basis {
        Basis::Ultimate
    }

    fn prepare(&self, _: &PileCase, _: &Settings) -> Result<PreparedMethod<'_>, Note> {
        Ok(Box::new(Self))
    }
}

impl UnitResistance for Fatigue {
    fn shaft(
        &self,
        at: &SoilPoint,
        toe: f64,
        _: Direction,
        trace: &mut Trace,
    ) -> Result<f64, Note> {
        Ok(trace.factor("N60", at.require(Property::N60)?) * (1.0 + at.depth / toe))
    }

    fn toe(&self, at: &SoilPoint, _: &mut Trace) -> Result<f64, Note> {
        Ok(100.0 * at.require(Property::N60)?)
    }
}

fn candidate() -> geocapacity::Result<Candidate> {
    let sand =
        |n| Profile::new([Layer::new(0.0, 30.0, Soil::Sand).with_n(n)])?.with_water(Water::at(2.0));
    Candidate::new("P1", Pile::precast(Shape::Square, 0.5)?, Toe::ToBeFound)
        .with_load(DesignLoad::with_safety_factor(400.0, 2.0)?)
        .in_profile("dense", sand(30.0)?)?
        .in_profile("loose", sand(10.0)?)
}

#[test]
fn a_method_of_ones_own_designs_a_pile_over_two_profiles() -> geocapacity::Result<()> {
    let designer = Designer::new(Settings::new()).methods(&[]).with_method(Fatigue)?;
    let design = designer.design(&candidate()?)?;

    // In the loose sand, 1.5 x 10 kPa on 2 m of perimeter and 250 kN at the toe: 800 kN at 18.33 m.
    let (profile, result) = design.governing_result().unwrap();
    assert_eq!((profile.name.as_str(), &*result.method), ("loose", "fatigue"));
    assert_eq!(design.sizing.as_ref().unwrap().toe_depth(), Some(18.4));
    assert_relative_eq!(result.total().unwrap(), 30.0 * 18.4 + 250.0, max_relative = 1e-9);
    assert_eq!(design.outcome, Some(Outcome::Carried));
    assert!(designer.with_method(Fatigue).is_err());
    Ok(())
}

#[test]
fn a_candidate_and_its_design_survive_saving_and_a_damaged_one_is_refused() {
    let candidate = candidate().unwrap();
    let saved = serde_json::to_string(&candidate).unwrap();
    assert_eq!(serde_json::from_str::<Candidate>(&saved).unwrap(), candidate);
    for (good, bad) in
        [("\"width\":0.5", "\"width\":-0.5"), ("\"safety_factor\":2.0", "\"safety_factor\":0.1")]
    {
        assert!(saved.contains(good));
        assert!(serde_json::from_str::<Candidate>(&saved.replace(good, bad)).is_err());
    }

    let designer = Designer::new(Settings::new()).cross_check(None, 0.9).unwrap();
    let design = designer.design(&candidate).unwrap();
    let again: Design = serde_json::from_str(&serde_json::to_string(&design).unwrap()).unwrap();
    assert_eq!(again, design);
}
