//! The words of BS 5930 and ASTM D2488 descriptions, in lower case.

use super::Soil;

/// The soil or rock that a noun names.
pub(super) fn noun(word: &str) -> Option<Soil> {
    Some(match word.strip_suffix('s').unwrap_or(word) {
        "clay" | "mud" | "ooze" => Soil::Clay,
        "silt" | "loes" | "loam" => Soil::Silt,
        "sand" => Soil::Sand,
        "gravel" | "cobble" | "boulder" | "shingle" => Soil::Gravel,
        "peat" | "muck" | "muskeg" | "gyttja" => Soil::Peat,
        "chalk" => Soil::Chalk,
        "rock" | "bedrock" | "sandstone" | "mudstone" | "siltstone" | "claystone" | "limestone"
        | "ironstone" | "gritstone" | "dolostone" | "dolomite" | "shale" | "slate" | "coal"
        | "marl" | "granite" | "basalt" | "dolerite" | "gabbro" | "andesite" | "rhyolite"
        | "tuff" | "schist" | "gneis" | "quartzite" | "conglomerate" | "breccia" | "greywacke"
        | "psammite" | "pelite" | "phyllite" | "gypsum" | "halite" | "seatearth" | "diorite"
        | "calcarenite" | "calcisiltite" | "calcilutite" | "caprock" => Soil::Rock,
        "concrete" | "tarmac" | "tarmacadam" | "macadam" | "bitmac" | "asphalt" | "paving"
        | "pavement" | "hardcore" | "ballast" | "rubble" | "turf" => Soil::MadeGround,
        _ if is_fill(word) => Soil::MadeGround,
        "void" | "cavity" | "cavitie" => Soil::Void,
        "unknown" => Soil::Unknown,
        _ => return None,
    })
}

/// A word that labels a whole stratum as placed by people, whatever it is made of.
pub(super) fn is_fill(word: &str) -> bool {
    matches!(word, "fill" | "backfill" | "landfill" | "topsoil" | "madeground")
}

/// A symbol of the Unified Soil Classification System, or a class that stands for a soil.
pub(super) fn symbol(word: &str) -> Option<Soil> {
    Some(match word {
        "cl" | "ci" | "ch" | "mh" | "ol" | "oh" | "cohesive" => Soil::Clay,
        "ml" => Soil::Silt,
        "sw" | "sp" | "sm" | "sc" | "cohesionless" | "noncohesive" => Soil::Sand,
        "gw" | "gp" | "gm" | "gc" => Soil::Gravel,
        "pt" => Soil::Peat,
        _ => return None,
    })
}

/// Phrases that are read as one word. Hyphens have become spaces by then.
pub(super) const COMPOUNDS: [(&[&str], &str); 27] = [
    (&["made", "up", "ground"], "madeground"),
    (&["made", "ground"], "madeground"),
    (&["top", "soil"], "topsoil"),
    (&["boulder", "clay"], "clay"),
    (&["elastic", "silt"], "clay"),
    (&["rock", "flour"], "silt"),
    (&["non", "plastic"], "nonplastic"),
    (&["not", "plastic"], "nonplastic"),
    (&["no", "plasticity"], "nonplastic"),
    (&["non", "cohesive"], "noncohesive"),
    (&["non", "calcareous"], "noncalcareous"),
    (&["non", "cemented"], "uncemented"),
    (&["not", "cemented"], "uncemented"),
    (&["no", "cementation"], "uncemented"),
    (&["inter", "bedded"], "interbedded"),
    (&["extremely", "low", "strength"], "very soft"),
    (&["very", "low", "strength"], "very soft"),
    (&["low", "strength"], "soft"),
    (&["medium", "strength"], "firm"),
    (&["very", "high", "strength"], "very stiff"),
    (&["high", "strength"], "stiff"),
    (&["very", "soft"], "very soft"),
    (&["medium", "stiff"], "firm"),
    (&["very", "stiff"], "very stiff"),
    (&["very", "loose"], "very loose"),
    (&["medium", "dense"], "medium dense"),
    (&["very", "dense"], "very dense"),
];

/// A term of consistency or density, and the band of su (kPa) or of N that it stands for.
#[derive(Debug, PartialEq)]
pub(super) struct Term {
    pub name: &'static str,
    pub least: f64,
    pub most: f64,
}

impl Term {
    /// The bottom of the band or, where that is zero, its middle.
    pub(super) fn cautious(&self) -> f64 {
        if self.least > 0.0 { self.least } else { self.most / 2.0 }
    }
}

/// BS 5930's bands of su, weakest first. They are above those of American practice.
pub(super) static CONSISTENCIES: [Term; 6] = [
    Term { name: "very soft", least: 0.0, most: 20.0 },
    Term { name: "soft", least: 20.0, most: 40.0 },
    Term { name: "firm", least: 40.0, most: 75.0 },
    Term { name: "stiff", least: 75.0, most: 150.0 },
    Term { name: "very stiff", least: 150.0, most: f64::INFINITY },
    Term { name: "hard", least: 300.0, most: f64::INFINITY },
];

/// BS 5930's bands of N, weakest first.
pub(super) static DENSITIES: [Term; 5] = [
    Term { name: "very loose", least: 0.0, most: 4.0 },
    Term { name: "loose", least: 4.0, most: 10.0 },
    Term { name: "medium dense", least: 10.0, most: 30.0 },
    Term { name: "dense", least: 30.0, most: 50.0 },
    Term { name: "very dense", least: 50.0, most: f64::INFINITY },
];

/// What a word does in a description, apart from naming a soil or its strength.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Opens a phrase about a minor constituent: "with".
    With,
    /// Says how much of a minor constituent there is: "occasional".
    Amount,
    /// Makes the noun before it minor, and ends the phrase: "sand lenses", "with grey mottling".
    Feature,
    /// Makes the noun before it the name of a formation: "Thanet Sand Formation".
    Rank,
    /// Makes the noun after it the name of a formation: "London Clay".
    Place,
    /// Joins two principal soils: "and".
    And,
    /// Leads to a second principal soil: "becoming".
    Becoming,
    /// Makes every soil of the sentence a principal one: "interbedded".
    Interbedded,
    /// Hedges a label: "possible".
    Hedge,
    Plastic,
    Organic,
    Carbonate,
    Cemented,
}

pub(super) fn role(word: &str) -> Option<Role> {
    Some(match word {
        "with" | "w" | "containing" | "contains" | "including" | "no" => Role::With,
        "some" | "trace" | "traces" | "little" | "few" | "occasional" | "occ" | "rare"
        | "frequent" | "numerous" | "abundant" | "minor" | "scattered" => Role::Amount,
        "lens" | "lense" | "lenses" | "pocket" | "pockets" | "parting" | "partings" | "band"
        | "bands" | "seam" | "seams" | "laminae" | "laminations" | "stringers" | "inclusions"
        | "nodules" | "fragments" | "clasts" | "lumps" | "content" | "size" | "sized" | "rich"
        | "bound" | "filled" | "infill" | "mottling" | "mottles" | "veining" | "veins"
        | "staining" | "streaks" | "speckling" | "like" | "fines" | "free" | "pocketed"
        | "streaked" | "dusted" | "stained" | "flecked" | "speckled" | "coloured" | "colored"
        | "is" | "are" => Role::Feature,
        "formation" | "fm" | "member" | "group" | "series" | "measures" | "deposit"
        | "deposits" => Role::Rank,
        "london" | "oxford" | "kimmeridge" | "ampthill" | "gault" | "weald" | "wadhurst"
        | "atherfield" | "lias" | "barton" | "thanet" | "bagshot" | "woburn" | "mercia"
        | "sherwood" | "keuper" | "kellaways" | "boom" | "beaumont" | "leda" | "bay" => Role::Place,
        "and" | "&" | "/" | "+" | "or" | "to" => Role::And,
        "becoming" | "becomes" | "grading" | "grades" | "passing" | "changing" | "tending"
        | "over" | "overlying" | "locally" => Role::Becoming,
        "interbedded" | "interbeds" | "interlaminated" | "interlayered" | "interstratified"
        | "intercalated" | "intermixed" | "alternating" | "alternations" | "mixture" | "mixed"
        | "varved" | "matrix" => Role::Interbedded,
        "possible" | "possibly" | "probable" | "probably" | "likely" | "suspected"
        | "engineered" | "reworked" | "granular" | "embankment" | "hydraulic" => Role::Hedge,
        "clayey" | "plastic" | "plasticity" | "cohesive" | "mh" | "mi" => Role::Plastic,
        "organic" | "peaty" => Role::Organic,
        "calcareous" | "carbonate" | "calcarenite" | "calcisiltite" | "calcilutite" | "coral"
        | "coralline" | "bioclastic" | "oolitic" => Role::Carbonate,
        "cemented" | "cementation" | "indurated" | "calcrete" | "caliche" | "caprock" => {
            Role::Cemented
        }
        _ => return None,
    })
}
