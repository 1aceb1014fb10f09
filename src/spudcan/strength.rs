//! Undrained strength as a function of depth.

use serde::{Deserialize, Serialize};

use crate::error::{require_positive, require_within};
use crate::{Error, Result};

/// The index of depths has this many cells for each bed.
const CELLS_PER_BED: usize = 4;

/// A bed of clay whose strength is linear in depth.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ClayBed {
    /// m.
    pub thickness: f64,
    /// Undrained strength at its top, kPa.
    pub su: f64,
    /// The rise of that strength with depth, kPa/m.
    pub gradient: f64,
}

impl ClayBed {
    /// Undrained strength at its bottom, kPa.
    pub fn su_at_bottom(&self) -> f64 {
        (self.su + self.gradient * self.thickness).max(0.0)
    }
}

/// su(z) from the seabed down. Below its last bed it keeps the strength at which that bed ends.
///
/// ```
/// use geocapacity::spudcan::{ClayBed, StrengthProfile};
///
/// let crust = ClayBed { thickness: 5.0, su: 40.0, gradient: 0.0 };
/// let base = ClayBed { thickness: 30.0, su: 10.0, gradient: 0.0 };
/// let su = StrengthProfile::new([crust, base])?;
/// assert_eq!((su.at(5.0), su.mean(0.0, 10.0)), (10.0, 25.0));
/// # Ok::<(), geocapacity::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<ClayBed>", into = "Vec<ClayBed>")]
pub struct StrengthProfile {
    /// The beds, then one without end.
    beds: Vec<ClayBed>,
    tops: Vec<f64>,
    /// The integral of su down to each top, kPa·m.
    integrals: Vec<f64>,
    /// The first bed of each of some equal cells of depth, so that a look-up need hardly search.
    first_beds: Vec<usize>,
    cells_per_metre: f64,
}

impl StrengthProfile {
    /// Beds from the seabed down.
    ///
    /// # Errors
    /// If there is no bed, or one has no thickness or a strength that is negative or not finite.
    pub fn new(beds: impl IntoIterator<Item = ClayBed>) -> Result<Self> {
        let beds: Vec<ClayBed> = beds.into_iter().collect();
        if beds.is_empty() {
            return Err(Error::invalid("beds", "a strength profile needs at least one"));
        }
        let check = |bed: &ClayBed| {
            require_positive("thickness", bed.thickness)?;
            require_within("su", bed.su, 0.0..=1e6, "kPa")?;
            let at_bottom = bed.su + bed.gradient * bed.thickness;
            require_within("su at the bottom", at_bottom, -1e-9..=1e6, "kPa")
        };
        for (index, bed) in beds.iter().enumerate() {
            check(bed).map_err(|error| error.at_item(index))?;
        }
        Ok(Self::of_checked(beds))
    }

    /// As [`new`](Self::new), for beds that are known to be sound.
    pub(crate) fn of_checked(mut beds: Vec<ClayBed>) -> Self {
        let su = beds.last().map_or(0.0, ClayBed::su_at_bottom);
        beds.push(ClayBed { thickness: 0.0, su, gradient: 0.0 });
        let (mut top, mut integral) = (0.0, 0.0);
        let starts = beds.iter().map(|bed| {
            let start = (top, integral);
            top += bed.thickness;
            integral += bed.thickness * (bed.su + bed.gradient * bed.thickness / 2.0);
            start
        });
        let (tops, integrals): (Vec<f64>, _) = starts.unzip();
        let cells = CELLS_PER_BED * beds.len();
        let cells_per_metre = cells as f64 / top;
        let mut bed = 0;
        let first_bed = |cell: usize| {
            bed += tops[bed + 1..]
                .iter()
                .take_while(|&&it| it * cells_per_metre < cell as f64)
                .count();
            bed
        };
        let first_beds = (0..=cells).map(first_bed).collect();
        Self { beds, tops, integrals, first_beds, cells_per_metre }
    }

    /// The beds, from the seabed down.
    pub fn beds(&self) -> &[ClayBed] {
        &self.beds[..self.beds.len() - 1]
    }

    /// The depth at which the last bed ends, m.
    pub fn depth(&self) -> f64 {
        self.tops[self.tops.len() - 1]
    }

    /// su at `depth`, kPa. A boundary belongs to the bed below it.
    pub fn at(&self, depth: f64) -> f64 {
        let index = self.index_at(depth);
        let bed = &self.beds[index];
        (bed.su + bed.gradient * (depth - self.tops[index])).max(0.0)
    }

    /// The mean su between two depths, kPa; su at `top` if they coincide.
    pub fn mean(&self, top: f64, bottom: f64) -> f64 {
        match bottom - top {
            height if height > 1e-7 => (self.integral(bottom) - self.integral(top)) / height,
            _ => self.at(top),
        }
    }

    /// The integral of su from the seabed down to `depth`, kPa·m.
    pub(crate) fn integral(&self, depth: f64) -> f64 {
        let index = self.index_at(depth);
        let (bed, height) = (&self.beds[index], depth - self.tops[index]);
        self.integrals[index] + height * (bed.su + bed.gradient * height / 2.0)
    }

    /// Each boundary between beds, from the top down.
    pub(crate) fn steps(&self) -> impl Iterator<Item = Step> {
        self.beds().windows(2).zip(&self.tops[1..]).map(|(pair, &depth)| Step {
            depth,
            above: pair[0].su_at_bottom(),
            below: pair[1].su,
        })
    }

    fn index_at(&self, depth: f64) -> usize {
        let cell = ((depth * self.cells_per_metre) as usize).min(self.first_beds.len() - 1);
        let mut index = self.first_beds[cell];
        while self.tops.get(index + 1).is_some_and(|&top| top <= depth) {
            index += 1;
        }
        index
    }
}

impl TryFrom<Vec<ClayBed>> for StrengthProfile {
    type Error = Error;

    fn try_from(beds: Vec<ClayBed>) -> Result<Self> {
        Self::new(beds)
    }
}

impl From<StrengthProfile> for Vec<ClayBed> {
    fn from(profile: StrengthProfile) -> Self {
        profile.beds().to_vec()
    }
}

/// A boundary, with the strength on each side of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Step {
    pub(crate) depth: f64,
    pub(crate) above: f64,
    pub(crate) below: f64,
}

impl Step {
    pub(crate) fn rises(&self) -> bool {
        self.below >= self.above
    }

    /// The difference over the sum, from 0 to 1.
    pub(crate) fn contrast(&self) -> f64 {
        (self.below - self.above).abs() / (self.below + self.above).max(f64::MIN_POSITIVE)
    }
}

/// The sharpest of `steps` in each `cell` metres of depth. A coarse log keeps every boundary, and
/// a fine one costs no more than its depth warrants.
pub(crate) fn sharpest(steps: impl IntoIterator<Item = Step>, cell: f64) -> Vec<Step> {
    let cell_of = |step: &Step| (step.depth / cell) as u64;
    let mut kept: Vec<Step> = Vec::new();
    for step in steps {
        match kept.last_mut().filter(|last| cell_of(last) == cell_of(&step)) {
            Some(last) if step.contrast() > last.contrast() => *last = step,
            Some(_) => {}
            None => kept.push(step),
        }
    }
    kept
}
