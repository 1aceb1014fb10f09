//! The code methods, for any stack of clay and sand. They differ only in how sand bears on clay.
//!
//! The work goes up from the deepest body of soil: the net capacity at the top of one is `qL` for
//! the one above. `d` is the footing's depth and `h` the distance from there down to a boundary.

use crate::note::Detail;
use crate::spudcan::clay::{ClayBearing, ClayCapacity, skempton_factor};
use crate::spudcan::footing::Footing;
use crate::spudcan::ground::Body;
use crate::spudcan::method::{Bearing, Mechanism, Resistance};
use crate::spudcan::sand::Sand;

/// Sand bears with its mean friction angle over this many diameters.
const SAND_WINDOW: f64 = 0.1;
/// Sand spreads its load to looser sand at 1 in this...
const SPREAD_IN_SAND: f64 = 5.0;
/// ...down to this many diameters.
const SAND_REACH: f64 = 4.0;
/// Sand of this many diameters is a veneer, which neither spreads the load nor confines the clay...
const UNCONFINING: f64 = 0.04;
/// ...and at this many, the least in Hu's tests, it does both in full. In between, the curve passes
/// smoothly from sand into clay.
const CONFINING: f64 = 0.16;
/// su at the top of a clay is the mean over this many diameters.
const INTERFACE: f64 = 0.025;
/// Clay is said to be squeezed on a bed that is this many times as strong.
const MARKEDLY_STRONGER: f64 = 1.5;

/// How a footing in sand bears on the clay below.
#[derive(Debug, Clone, Copy)]
pub(super) enum SandOnClay {
    /// At 1 in n.
    LoadSpread(f64),
    PunchingShear,
}

/// What a body of soil lies on.
#[derive(Debug, Clone, Copy)]
struct Support {
    /// The net capacity at the top of the next body, kPa.
    net: f64,
    /// For sand, the same under its confinement.
    confined: f64,
    /// For clay, how fully that sand acts as a base, from 0 for a seam to 1.
    rigidity: f64,
}

/// A depth, in clay that lies on sand, at which a punched cylinder may end.
#[derive(Debug, Clone, Copy)]
struct PunchingEnd {
    depth: f64,
    own: Bearing,
    /// The least `side shear from the seabed + own capacity` from here down to the sand, kPa.
    least: f64,
}

/// One of the code methods, applied to one footing.
pub(super) struct CodeMethod<'a> {
    footing: &'a Footing<'a>,
    clay: &'a ClayBearing,
    sand_on_clay: SandOnClay,
    /// One for each body but the last.
    bases: Vec<Option<Support>>,
    /// From the bottom up.
    punching: Vec<PunchingEnd>,
    /// From the top down, depths in sand at which it is looser than just above.
    loose_sands: Vec<(f64, Sand)>,
}

impl<'a> CodeMethod<'a> {
    pub(super) fn new(footing: &'a Footing, sand_on_clay: SandOnClay) -> Self {
        let bodies = &footing.ground.bodies;
        let (clay, bases) = (footing.clay(), vec![None; bodies.len()]);
        let (punching, loose_sands) = (Vec::new(), Vec::new());
        let mut this = Self { footing, clay, sand_on_clay, bases, punching, loose_sands };
        for body in bodies.iter().filter(|body| body.is_sand) {
            this.find_loose_sands(body);
        }
        for (index, body) in bodies.iter().enumerate().rev().skip(1) {
            let net = this.in_body(index + 1, body.bottom).net_pressure;
            let confines = body.is_sand && this.confinement(body.bottom - body.top) > 0.0;
            let confined =
                if confines { this.confined(body, footing.diameter(), net) } else { net };
            let next = &bodies[index + 1];
            let is_last = index + 2 == bodies.len();
            let rigidity = if is_last { 1.0 } else { this.confinement(next.bottom - next.top) };
            let base = Support { net, confined, rigidity };
            this.bases[index] = Some(base);
            if !body.is_sand {
                this.prepare_punching(body, base);
            }
        }
        this
    }

    fn depths_in(&self, body: &Body) -> &'a [f64] {
        let grid = self.footing.grid();
        let [from, to] = [body.top, body.bottom].map(|end| grid.partition_point(|&it| it < end));
        &grid[from..to]
    }

    fn find_loose_sands(&mut self, body: &Body) {
        let mut above = self.sand_at(body, body.top).tan_phi;
        for &depth in self.depths_in(body).iter().filter(|_| body.slabs.len() > 1) {
            let sand = self.sand_at(body, depth);
            if sand.tan_phi < above - 1e-9 {
                self.loose_sands.push((depth, sand));
            }
            above = sand.tan_phi;
        }
    }

    fn prepare_punching(&mut self, body: &Body, base: Support) {
        let own = Bearing::new(base.net, Mechanism::ClayPunching);
        let mut least = self.clay.side_shear(body.bottom) + base.net;
        self.punching.push(PunchingEnd { depth: body.bottom, own, least });
        for &depth in self.depths_in(body).iter().rev() {
            let own = self.on_sand(body, depth, base);
            least = least.min(self.clay.side_shear(depth) + own.net_pressure);
            self.punching.push(PunchingEnd { depth, own, least });
        }
    }

    fn in_body(&self, index: usize, d: f64) -> Bearing {
        let body = &self.footing.ground.bodies[index];
        match (body.is_sand, self.bases[index]) {
            (false, None) => in_clay(self.clay, d),
            (false, Some(base)) => {
                let deeper = self.punching.partition_point(|end| end.depth > d);
                let punching = self.punching[deeper - 1].least - self.clay.side_shear(d);
                let known = self.punching.get(deeper).filter(|end| end.depth == d);
                let own = known.map_or_else(|| self.on_sand(body, d, base), |end| end.own);
                own.or_less(Bearing::new(punching, Mechanism::ClayPunching))
            }
            (true, None) => self.in_sand(body, d),
            (true, Some(base)) => self.in_sand(body, d).or_less(self.on_clay(body, d, base)),
        }
    }

    /// Clay is squeezed on sand, but carries no more for it than the sand does.
    fn on_sand(&self, body: &Body, d: f64, base: Support) -> Bearing {
        let (own, height) = self.clay.own(d);
        let unsqueezed = |own| Bearing::new(own, unpunched(self.clay, d, height));
        if body.bottom - d >= self.footing.diameter() / 2.0 {
            return unsqueezed(own);
        }
        let on_rigid_base = self.clay.own_above(d, body.bottom).0;
        let own = own.max(self.clay.own_if_continued(d, body.bottom).min(on_rigid_base));
        match base.rigidity * (on_rigid_base.min(base.net) - own) {
            gain if gain > 0.0 => Bearing::new(own + gain, Mechanism::Squeezing),
            _ => unsqueezed(own),
        }
    }

    fn sand_at(&self, body: &Body, d: f64) -> Sand {
        let bottom = (d + SAND_WINDOW * self.footing.diameter()).min(body.bottom);
        let ground = &self.footing.ground;
        Sand::new(ground.phi(d, bottom), ground.weight(d, bottom))
    }

    /// The sand's own capacity, or that of a looser sand under it.
    fn in_sand(&self, body: &Body, d: f64) -> Bearing {
        let (diameter, p0) = (self.footing.diameter(), self.footing.overburden(d));
        let own = Bearing::new(self.sand_at(body, d).net(d, diameter, p0), Mechanism::SandBearing);
        let deeper = &self.loose_sands[self.loose_sands.partition_point(|it| it.0 <= d)..];
        let felt = deeper.iter().take_while(|it| it.0 < body.bottom.min(d + SAND_REACH * diameter));
        let spread = felt.map(|&(top, sand)| {
            let imagined = self.imagined_diameter(top - d, SPREAD_IN_SAND);
            self.spread(d, imagined, sand.net(top, imagined, self.footing.overburden(top)))
        });
        spread.fold(own, Bearing::or_less)
    }

    fn on_clay(&self, body: &Body, d: f64, base: Support) -> Bearing {
        let (h, q_l) = (body.bottom - d, self.clay_under(body, d, base));
        match self.sand_on_clay {
            SandOnClay::LoadSpread(n) => self.spread(d, self.diameter_on_clay(h, n), q_l),
            // q = qb(D) - gamma h + 2 (h/D) (gamma h + 2 p0) Ks tan(phi), in which gamma h + 2 p0
            // is the sum of the overburdens at the footing and at the clay.
            SandOnClay::PunchingShear => {
                let stresses = self.footing.overburden(d) + self.footing.overburden(body.bottom);
                let shear = 2.0 * h / self.footing.diameter() * stresses;
                Bearing::new(q_l + shear * self.ks_tan_phi(body, base), Mechanism::PunchingShear)
            }
        }
    }

    /// `Db = D + 2h/n`.
    fn imagined_diameter(&self, h: f64, n: f64) -> f64 {
        self.footing.diameter() + 2.0 * h / n
    }

    fn diameter_on_clay(&self, h: f64, n: f64) -> f64 {
        self.imagined_diameter(self.confinement(h) * h, n)
    }

    /// `q = (Db/D)^2 (qb(Db) - gamma h)`.
    fn spread(&self, d: f64, imagined: f64, q_l: f64) -> Bearing {
        let (widening, p0) = (imagined / self.footing.diameter(), self.footing.overburden(d));
        Bearing::new(widening * widening * (q_l + p0) - p0, Mechanism::LoadSpread)
    }

    /// `qL`: the net capacity of the imagined footing on the clay under the sand.
    fn clay_under(&self, body: &Body, d: f64, base: Support) -> f64 {
        let confinement = self.confinement(body.bottom - d);
        let confined = match self.sand_on_clay {
            SandOnClay::LoadSpread(n) if confinement > 0.0 => {
                self.confined(body, self.diameter_on_clay(body.bottom - d, n), base.net)
            }
            SandOnClay::LoadSpread(_) | SandOnClay::PunchingShear => base.confined,
        };
        base.net + confinement * (confined - base.net)
    }

    fn confinement(&self, h: f64) -> f64 {
        ((h / self.footing.diameter() - UNCONFINING) / (CONFINING - UNCONFINING)).clamp(0.0, 1.0)
    }

    /// `net` is what the real footing finds there, with the help of any deeper sand. A wider one
    /// finds at least as much for each metre of its edge.
    fn confined(&self, sand: &Body, imagined: f64, net: f64) -> f64 {
        self.clay.under_sand(sand.bottom, imagined).max(net * self.footing.diameter() / imagined)
    }

    fn ks_tan_phi(&self, sand: &Body, base: Support) -> f64 {
        let (ground, diameter) = (&self.footing.ground, self.footing.diameter());
        let interface = self.clay.su().mean(sand.bottom, sand.bottom + INTERFACE * diameter);
        // A stiff skin on soft clay must not set the coefficient.
        let su = interface.min(base.confined / skempton_factor(sand.bottom, diameter));
        let ratio = su / (ground.weight(sand.top, sand.bottom) * diameter);
        let tan_phi = ground.phi(sand.top, sand.bottom).to_radians().tan();
        self.footing.settings.shear.times_tan_phi(ratio, tan_phi)
    }
}

/// The formula for clay, with the name of what limits it.
pub(super) fn in_clay(clay: &ClayBearing, d: f64) -> Bearing {
    let ClayCapacity { net, height, punched, .. } = clay.at(d);
    Bearing::new(
        net,
        if punched > 0.0 { Mechanism::ClayPunching } else { unpunched(clay, d, height) },
    )
}

fn unpunched(clay: &ClayBearing, d: f64, height: f64) -> Mechanism {
    let (su, base) = (clay.su(), d + height);
    let is_thin = height < clay.diameter() / 3.0;
    match is_thin && su.mean(base, base + height) >= MARKEDLY_STRONGER * su.mean(d, base) {
        true => Mechanism::Squeezing,
        false => Mechanism::ClayBearing,
    }
}

impl Resistance for CodeMethod<'_> {
    fn at(&self, depth: f64) -> Bearing {
        self.in_body(self.footing.ground.body_at(depth), depth)
    }

    fn working(&self, d: f64) -> Vec<(&'static str, Detail)> {
        use Detail::{Length, Number, Pressure};
        let index = self.footing.ground.body_at(d);
        let (body, base) = (&self.footing.ground.bodies[index], self.bases[index]);
        let mut values = vec![("d", Length(d)), ("p0", Pressure(self.footing.overburden(d)))];
        let bearing = self.at(d);
        let h = body.bottom - d;
        match base {
            _ if body.is_sand => {
                let Sand { nq, n_gamma, .. } = self.sand_at(body, d);
                values.extend([("Nq", Number(nq)), ("Nγ", Number(n_gamma))]);
            }
            Some(base) if (bearing.net_pressure - self.clay.at(d).net).abs() > 1e-6 => {
                let su = Pressure(self.clay.su().mean(d, body.bottom));
                values.extend([("H to the sand", Length(h)), ("mean su over H", su)]);
                values.push(("qL", Pressure(base.net)));
            }
            _ => {
                let punched = self.clay.at(d).punched;
                let (own, height) = self.clay.own(d + punched);
                let su = self.clay.su().mean(d + punched, d + punched + height);
                values.extend([("P", Length(punched)), ("H", Length(height))]);
                values.extend([("mean su over H", Pressure(su)), ("own q", Pressure(own))]);
            }
        }
        if let Some(base) = base.filter(|_| body.is_sand) {
            values.extend([("H", Length(h)), ("qL", Pressure(self.clay_under(body, d, base)))]);
            values.push(match self.sand_on_clay {
                SandOnClay::LoadSpread(n) => ("Db", Length(self.diameter_on_clay(h, n))),
                SandOnClay::PunchingShear => ("Ks tan φ", Number(self.ks_tan_phi(body, base))),
            });
        }
        values.push(("net q", Pressure(bearing.net_pressure)));
        values.push(("Hcav", Length(self.footing.backfill().cavity_depth)));
        values
    }
}
