//! Numbers the velocities of a mesh in an order that keeps the factor sparse.
//!
//! Each node has `U = r u` and `W = r w`, where `u` is the radial and `w` the downward velocity.
//! A node on a joint has one `U` for each side.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::linalg::amd;

use super::factor::{UpperTriangle, failed};
use super::mesh::Mesh;
use super::problem::{DISC_RADIUS, ScaledProblem};
use crate::Result;

/// The positions of one node's velocities in a velocity field.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct NodeVelocities {
    pub(super) radial_above: u32,
    pub(super) radial_below: u32,
    pub(super) downward: u32,
}

/// A velocity field holds the free velocities, then a zero, then those that the disc prescribes.
pub(super) struct Unknowns {
    /// The number of free velocities, and so the position of the zero.
    pub(super) free: usize,
    /// The field in which only the disc moves.
    pub(super) start: Vec<f64>,
    pub(super) vertices: Vec<NodeVelocities>,
    /// The node in the middle of each edge.
    pub(super) middles: Vec<NodeVelocities>,
}

/// What holds a node.
#[derive(Clone, Copy, PartialEq)]
enum Support {
    /// On the axis, the far side or the bottom.
    Fixed,
    /// Under the disc, or at its edge.
    Disc,
    /// On the smooth wall of the hole.
    Wall,
    Joint,
    Free,
}

impl Support {
    fn free_velocities(self) -> usize {
        match self {
            Self::Fixed => 0,
            Self::Disc | Self::Wall => 1,
            Self::Free => 2,
            Self::Joint => 3,
        }
    }
}

impl Unknowns {
    pub(super) fn of(mesh: &Mesh, problem: &ScaledProblem<'_>) -> Result<Self> {
        let middles = (0..mesh.edges.len()).map(|edge| mesh.middle(edge));
        let places: Vec<[f64; 2]> = mesh.vertices.iter().copied().chain(middles).collect();
        let [far, bottom] =
            places.iter().fold([0.0, 0.0], |[r, z], at| [at[0].max(r), at[1].max(z)]);
        // Bisection keeps the coordinates of the grid's lines exactly.
        let support = |&[r, z]: &[f64; 2]| match () {
            () if r == 0.0 || r == far || z == bottom => Support::Fixed,
            () if z == 0.0 && r <= DISC_RADIUS => Support::Disc,
            () if z < 0.0 && r == DISC_RADIUS => Support::Wall,
            () if z > problem.seabed() && problem.joints.iter().any(|it| it.z == z) => {
                Support::Joint
            }
            () => Support::Free,
        };
        let supports: Vec<Support> = places.iter().map(support).collect();
        let free: usize = supports.iter().map(|support| support.free_velocities()).sum();

        let mut start = vec![0.0; free + 1];
        let mut nodes = vec![NodeVelocities::default(); places.len()];
        let (zero, mut next) = (free as u32, 0);
        for node in elimination_order(mesh)? {
            let [radial_above, radial_below, downward] = match supports[node] {
                Support::Fixed => [zero; 3],
                Support::Disc => {
                    start.push(places[node][0]);
                    [zero, next, start.len() as u32 - 1]
                }
                Support::Wall => [zero, zero, next],
                Support::Joint => [next, next + 1, next + 2],
                Support::Free => [next, next, next + 1],
            };
            nodes[node] = NodeVelocities { radial_above, radial_below, downward };
            next += supports[node].free_velocities() as u32;
        }
        let middles = nodes.split_off(mesh.vertices.len());
        Ok(Self { free, start, vertices: nodes, middles })
    }

    /// The positions of `U` at a triangle's corners and mid-sides, and then those of `W`.
    pub(super) fn of_triangle(&self, mesh: &Mesh, triangle: usize) -> [u32; 12] {
        let levels = mesh.corners(triangle).map(|[_, z]| z);
        let centre = levels.iter().sum::<f64>() / 3.0;
        let mut positions = [0; 12];
        for k in 0..3 {
            let corner = (k, self.vertices[mesh.triangles[triangle][k]], levels[k]);
            let side_level = levels[k].midpoint(levels[(k + 1) % 3]);
            let side = (3 + k, self.middles[mesh.sides[triangle][k]], side_level);
            for (slot, node, z) in [corner, side] {
                positions[slot] = if centre < z { node.radial_above } else { node.radial_below };
                positions[6 + slot] = node.downward;
            }
        }
        positions
    }
}

/// Orders the vertices by approximate minimum degree, and eliminates each mid-side node with the
/// earlier of its two ends. That graph is a tenth the size of the nodes' own.
fn elimination_order(mesh: &Mesh) -> Result<Vec<usize>> {
    let count = mesh.vertices.len();
    let links: Vec<_> =
        mesh.edges.iter().map(|it| (it.ends[0] as u32, it.ends[1] as u32, 1.0)).collect();
    let graph = UpperTriangle::summing(count, &links);
    let (mut order, mut rank) = (vec![0u32; count], vec![0u32; count]);
    let mut memory = MemBuffer::new(amd::order_maybe_unsorted_scratch::<u32>(count, links.len()));
    let (control, stack) = (amd::Control::default(), MemStack::new(&mut memory));
    amd::order_maybe_unsorted(&mut order, &mut rank, graph.pattern(), control, stack)
        .map_err(failed)?;

    let vertices = (0..count).map(|vertex| (rank[vertex], u32::MAX, vertex));
    let middles = mesh.edges.iter().enumerate().map(|(index, edge)| {
        let [a, b] = edge.ends.map(|end| rank[end]);
        (a.min(b), a.max(b), count + index)
    });
    let mut nodes: Vec<_> = vertices.chain(middles).collect();
    nodes.sort_unstable();
    Ok(nodes.into_iter().map(|(_, _, node)| node).collect())
}
