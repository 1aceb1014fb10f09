//! The net capacity of a round footing in any profile of clay.
//!
//! With m(a, b) the mean su between two depths, D the diameter and d the footing's depth:
//!
//! ```text
//! own(d) = least over 0 < H <= D/2 of  max(6, 5 + 0.33 D/H) m(d, d + H)
//!                                      + min(3, 1.2 d/D) min(m(d, d + H), m(d - D, d))
//! net(d) = least over P >= 0 of        3 (P/D) m(d, d + P) + own(d + P)
//! ```
//!
//! That is Skempton's value in uniform clay, Meyerhof and Chaplin's squeezing on a strong base, and
//! Brown and Meyerhof's punching of strong clay into weak. It depends on su(z) alone, and never
//! falls when any su rises.

use super::strength::{Step, StrengthProfile, sharpest};

/// Skempton's Nc at the surface.
const SURFACE_NC: f64 = 6.0;
/// Skempton's Nc gains this much for each diameter of depth, up to `GREATEST_DEPTH_TERM`.
const DEPTH_TERM: f64 = 1.2;
const GREATEST_DEPTH_TERM: f64 = 3.0;
/// Squeezing has the factor `SQUEEZING_BASE + SQUEEZING_SLOPE D/H`.
const SQUEEZING_BASE: f64 = 5.0;
const SQUEEZING_SLOPE: f64 = 0.33;
/// Brown and Meyerhof: three quarters of su acts on the side of the punched cylinder.
const SIDE_SHEAR: f64 = 3.0;

/// Under sand, the factor on the mean su gains this much for each diameter by which H is short of
/// D/2. The standards' mean over D/2 then governs while kD/su is under about 1.4.
const THINNESS_CREDIT: f64 = 4.0;

/// The values of H/D that are tried besides those that end on a stronger bed.
const HEIGHTS: [f64; 11] = [0.5, 0.42, 0.33, 0.27, 0.22, 0.17, 0.13, 0.09, 0.06, 0.035, 0.015];
/// The least H, m.
const THINNEST: f64 = 1e-6;
/// Between boundaries, d + P is tried at this spacing, in diameters.
const SPACING: f64 = 0.05;
/// A very small footing on a very deep log is tried at no more depths than this.
const MOST_SPACINGS: f64 = 4000.0;
/// Of the boundaries within this many diameters, only the sharpest rise and fall are tried.
const BOUNDARY_CELL: f64 = 0.025;

/// The net capacity at one depth, and how it comes about.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct ClayCapacity {
    /// net(d), kPa.
    pub(crate) net: f64,
    /// own(d), kPa: the capacity if nothing were punched through.
    pub(crate) own: f64,
    /// The H that gives own(d), m.
    pub(crate) height: f64,
    /// The P that gives net(d), m.
    pub(crate) punched: f64,
}

/// A depth at which the punched cylinder may end.
#[derive(Debug, Clone, Copy)]
struct Node {
    depth: f64,
    /// The least of `side shear from the seabed + own` at this node or below, and where it is.
    least: f64,
    least_at: f64,
}

/// One footing in one profile. Making it takes one pass over the profile, after which any depth
/// takes a fraction of a microsecond.
#[derive(Debug, Clone)]
pub(crate) struct ClayBearing {
    su: StrengthProfile,
    diameter: f64,
    /// The depth of each bed that clay may be squeezed on, and the integral of su down to it.
    bases: Vec<(f64, f64)>,
    /// The top of each bed that is weaker than the one above.
    weak_beds: Vec<f64>,
    nodes: Vec<Node>,
}

impl ClayBearing {
    pub(crate) fn new(su: StrengthProfile, diameter: f64) -> Self {
        let cell = BOUNDARY_CELL * diameter;
        let rises = sharpest(su.steps().filter(Step::rises), cell);
        let falls = sharpest(su.steps().filter(|step| !step.rises()), cell);
        let spacing = (SPACING * diameter).max(su.depth() / MOST_SPACINGS);
        let even = (0..(su.depth() / spacing).ceil() as usize).map(|at| at as f64 * spacing);
        let weak_beds: Vec<f64> = falls.iter().map(|step| step.depth).collect();
        let mut depths: Vec<f64> = even.chain(weak_beds.clone()).chain([su.depth()]).collect();
        depths.sort_by(f64::total_cmp);

        let bases = rises.iter().map(|step| (step.depth, su.integral(step.depth))).collect();
        let mut this = Self { su, diameter, bases, weak_beds, nodes: Vec::new() };
        let (mut least, mut least_at) = (f64::INFINITY, 0.0);
        let nodes = depths.iter().rev().map(|&depth| {
            let here = this.side_shear(depth) + this.own(depth).0;
            if here < least {
                (least, least_at) = (here, depth);
            }
            Node { depth, least, least_at }
        });
        let mut nodes: Vec<Node> = nodes.collect();
        nodes.reverse();
        this.nodes = nodes;
        this
    }

    pub(crate) fn su(&self) -> &StrengthProfile {
        &self.su
    }

    pub(crate) fn diameter(&self) -> f64 {
        self.diameter
    }

    pub(crate) fn at(&self, depth: f64) -> ClayCapacity {
        let (own, height) = self.own(depth);
        let below = self.node_below(depth);
        let punching = below.map(|it| (it.least - self.side_shear(depth), it.least_at - depth));
        let (net, punched) = punching.filter(|&(net, _)| net < own).unwrap_or((own, 0.0));
        ClayCapacity { net, own, height, punched }
    }

    /// The net capacity of a footing of any `diameter` on clay that sand confines, kPa. As the
    /// standards have it, that is Skempton's Nc on the mean su over half the diameter, unless thin
    /// soft clay is squeezed or weaker clay lies below.
    pub(super) fn under_sand(&self, depth: f64, diameter: f64) -> f64 {
        let confined = |depth: f64| {
            let capacity = |height, mean| {
                (confined_factor(height / diameter) + depth_term(depth, diameter)) * mean
            };
            self.least_over_heights(depth, diameter, f64::INFINITY, capacity).0
        };
        let shear = |to| (self.side_shear(to) - self.side_shear(depth)) * self.diameter / diameter;
        let weakest = self.node_below(depth).map(|node| node.least_at);
        let deeper = &self.weak_beds[self.weak_beds.partition_point(|&top| top <= depth)..];
        let mut least =
            confined(depth).min(weakest.map_or(f64::MAX, |it| shear(it) + confined(it)));
        for &top in deeper {
            if shear(top) >= least {
                break;
            }
            least = least.min(shear(top) + confined(top));
        }
        least
    }

    /// The pressure that the side of a cylinder from the seabed down to `depth` would carry, kPa.
    pub(super) fn side_shear(&self, depth: f64) -> f64 {
        SIDE_SHEAR * self.su.integral(depth) / self.diameter
    }

    /// own(d), and the H that gives it.
    pub(super) fn own(&self, depth: f64) -> (f64, f64) {
        self.own_above(depth, f64::INFINITY)
    }

    /// As [`own`](Self::own), on a rigid base at the depth `base`.
    pub(super) fn own_above(&self, depth: f64, base: f64) -> (f64, f64) {
        let diameter = self.diameter;
        let overburden = self.overburden_su(depth);
        let depth_term = depth_term(depth, diameter);
        self.least_over_heights(depth, diameter, base, |height, mean| {
            let factor = SURFACE_NC.max(squeezing_factor(height / diameter));
            factor * mean + depth_term * mean.min(overburden)
        })
    }

    /// own(d) if the clay went on below `base` with the mean strength that it has down to there.
    pub(super) fn own_if_continued(&self, depth: f64, base: f64) -> f64 {
        let mean = self.su.mean(depth, base);
        SURFACE_NC * mean + depth_term(depth, self.diameter) * mean.min(self.overburden_su(depth))
    }

    fn overburden_su(&self, depth: f64) -> f64 {
        self.su.mean((depth - self.diameter).max(0.0), depth)
    }

    /// The least `capacity(H, m(d, d + H))` with d + H no deeper than `base`, and that H.
    fn least_over_heights(
        &self,
        depth: f64,
        diameter: f64,
        base: f64,
        capacity: impl Fn(f64, f64) -> f64,
    ) -> (f64, f64) {
        let deepest = (depth + diameter / 2.0).min(base).max(depth + THINNEST);
        let even = HEIGHTS.iter().map(|it| depth + it * diameter).filter(|&end| end < deepest);
        let even = [deepest].into_iter().chain(even).map(|end| (end, self.su.integral(end)));
        let first = self.bases.partition_point(|&(top, _)| top <= depth + THINNEST);
        let bases = self.bases[first..].iter().copied().take_while(|&(top, _)| top < deepest);
        let (start, mut least) = (self.su.integral(depth), (f64::INFINITY, 0.0));
        even.chain(bases).for_each(|(end, integral)| {
            let height = end - depth;
            let found = capacity(height, (integral - start) / height);
            if found < least.0 {
                least = (found, height);
            }
        });
        least
    }

    fn node_below(&self, depth: f64) -> Option<&Node> {
        self.nodes.get(self.nodes.partition_point(|node| node.depth <= depth))
    }
}

/// Skempton's Nc.
pub(super) fn skempton_factor(depth: f64, diameter: f64) -> f64 {
    SURFACE_NC + depth_term(depth, diameter)
}

/// The strength of a uniform clay that would carry as much under sand, kPa, given the mean su over
/// any share of a diameter.
pub(super) fn confined_strength(mean_over: impl Fn(f64) -> f64) -> f64 {
    let capacities = HEIGHTS.iter().map(|&share| confined_factor(share) * mean_over(share));
    capacities.fold(f64::INFINITY, f64::min) / SURFACE_NC
}

fn depth_term(depth: f64, diameter: f64) -> f64 {
    (DEPTH_TERM * depth / diameter).min(GREATEST_DEPTH_TERM)
}

/// `share` is H/D.
fn squeezing_factor(share: f64) -> f64 {
    SQUEEZING_BASE + SQUEEZING_SLOPE / share
}

fn confined_factor(share: f64) -> f64 {
    squeezing_factor(share).max(SURFACE_NC + THINNESS_CREDIT * (0.5 - share))
}
