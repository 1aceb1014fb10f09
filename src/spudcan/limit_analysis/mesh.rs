//! Triangles in the (r, z) plane, and their refinement by longest-edge bisection.

use super::problem::{DISC_RADIUS, ScaledProblem};

/// The first mesh has cells of this size at the disc, each further one larger by [`GRADING`].
const FIRST_STEP: f64 = 0.25;
const GRADING: f64 = 1.6;

/// Beside a thin bed, each cell toward the disc's edge is this many times narrower.
const EDGE_GRADING: f64 = 4.0;

/// The least extent of the mesh: its radius for a disc on the seabed, what each diameter of
/// embedment adds to that, and its depth below the disc.
const LEAST_RADIUS: f64 = 5.0;
const RADIUS_PER_DEPTH: f64 = 1.2;
const LEAST_DEPTH: f64 = 4.0;

/// The triangles at the disc's edge are bisected this often before the first solution.
const EDGE_BISECTIONS: usize = 16;

/// A triangle's shorter sides compete for bisection with this share of its error.
const SHORTER_SIDE_SHARE: f64 = 0.4;

pub(super) struct Mesh {
    pub(super) vertices: Vec<[f64; 2]>,
    pub(super) triangles: Vec<[usize; 3]>,
    pub(super) edges: Vec<Edge>,
    /// The edges of each triangle. Side `k` runs from its corner `k` to the next.
    pub(super) sides: Vec<[usize; 3]>,
}

pub(super) struct Edge {
    pub(super) ends: [usize; 2],
    triangle: usize,
    /// `None` on the boundary.
    other_triangle: Option<usize>,
}

impl Mesh {
    /// A graded grid with a line on each joint, whose cells are cut in four about their centres.
    pub(super) fn first(problem: &ScaledProblem<'_>) -> Self {
        let (radii, levels) = (radii(problem), levels(problem));
        let in_hole = |r: f64, z: f64| r < DISC_RADIUS && z < 0.0;
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        let mut grid = vec![vec![0; radii.len()]; levels.len()];
        for (row, &z) in levels.iter().enumerate() {
            for (column, &r) in radii.iter().enumerate().filter(|&(_, &r)| !in_hole(r, z)) {
                grid[row][column] = vertices.len();
                vertices.push([r, z]);
            }
        }
        for (row, z) in levels.windows(2).enumerate() {
            for (column, r) in radii.windows(2).enumerate().filter(|(_, r)| !in_hole(r[0], z[0])) {
                let (top, bottom, centre) = (&grid[row], &grid[row + 1], vertices.len());
                let ring = [top[column], top[column + 1], bottom[column + 1], bottom[column]];
                vertices.push([r[0].midpoint(r[1]), z[0].midpoint(z[1])]);
                triangles.extend((0..4).map(|k| [ring[k], ring[(k + 1) % 4], centre]));
            }
        }

        let mut mesh = Self::new(vertices, triangles);
        for _ in 0..EDGE_BISECTIONS {
            let mut marks = MarkedEdges::on(&mesh);
            for triangle in 0..mesh.triangles.len() {
                if mesh.corners(triangle).contains(&[DISC_RADIUS, 0.0]) {
                    marks.mark(mesh.sides[triangle][0]);
                }
            }
            mesh = marks.split().0;
        }
        mesh
    }

    /// Finds the edges, and turns each triangle so that its first side is its longest.
    fn new(vertices: Vec<[f64; 2]>, mut triangles: Vec<[usize; 3]>) -> Self {
        let mut edges: Vec<Edge> = Vec::with_capacity(2 * triangles.len());
        let mut sides = Vec::with_capacity(triangles.len());
        // The edges from each vertex to higher ones, as linked lists.
        let mut latest: Vec<Option<usize>> = vec![None; vertices.len()];
        let mut earlier: Vec<Option<usize>> = Vec::with_capacity(edges.capacity());
        for (triangle, corners) in triangles.iter_mut().enumerate() {
            let squared = [0, 1, 2].map(|k| {
                let (a, b) = (vertices[corners[k]], vertices[corners[(k + 1) % 3]]);
                (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)
            });
            // Rounding must not choose between equal sides.
            let longer = |best: usize, k: usize| {
                if squared[k] > squared[best] * (1.0 + 1e-9) { k } else { best }
            };
            corners.rotate_left(longer(longer(0, 1), 2));
            sides.push([0, 1, 2].map(|k| {
                let (a, b) = (corners[k], corners[(k + 1) % 3]);
                let ends = [a.min(b), a.max(b)];
                let known = std::iter::successors(latest[ends[0]], |&edge| earlier[edge])
                    .find(|&edge| edges[edge].ends == ends);
                if let Some(edge) = known {
                    edges[edge].other_triangle = Some(triangle);
                    return edge;
                }
                earlier.push(latest[ends[0]].replace(edges.len()));
                edges.push(Edge { ends, triangle, other_triangle: None });
                edges.len() - 1
            }));
        }
        Self { vertices, triangles, edges, sides }
    }

    pub(super) fn corners(&self, triangle: usize) -> [[f64; 2]; 3] {
        self.triangles[triangle].map(|vertex| self.vertices[vertex])
    }

    pub(super) fn middle(&self, edge: usize) -> [f64; 2] {
        let [a, b] = self.edges[edge].ends.map(|vertex| self.vertices[vertex]);
        [a[0].midpoint(b[0]), a[1].midpoint(b[1])]
    }

    /// Splits the triangles with the greatest `errors` until there are `target` triangles. Gives
    /// the finer mesh, and the parent of each of its triangles.
    pub(super) fn refined(&self, errors: &[f64], target: usize) -> (Self, Vec<usize>) {
        let mut cuts = Vec::with_capacity(3 * errors.len());
        for (&error, sides) in errors.iter().zip(&self.sides) {
            let shorter = SHORTER_SIDE_SHARE * error;
            cuts.extend([(error, sides[0]), (shorter, sides[1]), (shorter, sides[2])]);
        }
        cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut marks = MarkedEdges::on(self);
        for (_, edge) in cuts {
            if marks.triangles >= target {
                break;
            }
            marks.mark(edge);
        }
        marks.split()
    }
}

/// The edges that are to be bisected.
struct MarkedEdges<'a> {
    mesh: &'a Mesh,
    marked: Vec<bool>,
    /// How many triangles there will be.
    triangles: usize,
}

impl<'a> MarkedEdges<'a> {
    fn on(mesh: &'a Mesh) -> Self {
        Self { mesh, marked: vec![false; mesh.edges.len()], triangles: mesh.triangles.len() }
    }

    /// A triangle is always cut on its longest side first, which keeps its children in shape.
    fn mark(&mut self, edge: usize) {
        if std::mem::replace(&mut self.marked[edge], true) {
            return;
        }
        let Edge { triangle, other_triangle, .. } = self.mesh.edges[edge];
        for triangle in std::iter::once(triangle).chain(other_triangle) {
            self.triangles += 1;
            self.mark(self.mesh.sides[triangle][0]);
        }
    }

    fn split(self) -> (Mesh, Vec<usize>) {
        let mut vertices = self.mesh.vertices.clone();
        let mut middles = vec![None; self.marked.len()];
        for edge in (0..self.marked.len()).filter(|&edge| self.marked[edge]) {
            middles[edge] = Some(vertices.len());
            vertices.push(self.mesh.middle(edge));
        }
        let mut triangles = Vec::with_capacity(self.triangles);
        let mut parents = Vec::with_capacity(self.triangles);
        for (parent, &[a, b, c]) in self.mesh.triangles.iter().enumerate() {
            let [ab, bc, ca] = self.mesh.sides[parent].map(|edge| middles[edge]);
            let mut add = |[from, to, apex]: [usize; 3], middle: Option<usize>| match middle {
                Some(middle) => triangles.extend([[from, middle, apex], [middle, to, apex]]),
                None => triangles.push([from, to, apex]),
            };
            match ab {
                Some(ab) => {
                    add([b, c, ab], bc);
                    add([c, a, ab], ca);
                }
                None => add([a, b, c], None),
            }
            parents.resize(triangles.len(), parent);
        }
        (Mesh::new(vertices, triangles), parents)
    }
}

/// Distances from the disc, in growing steps, of which the last is at least `extent`.
fn graded(extent: f64) -> Vec<f64> {
    let (mut offsets, mut offset, mut step) = (Vec::new(), 0.0, FIRST_STEP);
    while offset < extent {
        offset += step;
        step *= GRADING;
        offsets.push(offset);
    }
    offsets
}

/// The radii of the grid. They close in on the disc's edge where a thin bed lies beside it, since
/// bisection alone would spend many triangles on such flat cells.
fn radii(problem: &ScaledProblem<'_>) -> Vec<f64> {
    let outer = LEAST_RADIUS - RADIUS_PER_DEPTH * problem.seabed() - DISC_RADIUS;
    let mut radii = vec![0.0, DISC_RADIUS - FIRST_STEP, DISC_RADIUS];
    radii.extend(graded(outer).into_iter().map(|offset| DISC_RADIUS + offset));
    let distances = problem.joints.iter().map(|joint| joint.z.abs());
    let thinnest = distances.filter(|&distance| distance > 0.0).fold(FIRST_STEP, f64::min);
    let mut offset = FIRST_STEP / EDGE_GRADING;
    while offset > thinnest {
        radii.extend([DISC_RADIUS - offset, DISC_RADIUS + offset]);
        offset /= EDGE_GRADING;
    }
    radii.sort_by(f64::total_cmp);
    radii
}

/// The levels of the grid, from the seabed down. A graded line gives way to a joint near it.
fn levels(problem: &ScaledProblem<'_>) -> Vec<f64> {
    let seabed = problem.seabed();
    let mut levels: Vec<f64> = problem.joints.iter().map(|joint| joint.z).collect();
    if seabed < 0.0 {
        levels.push(seabed);
    }
    let is_clear = |z: &f64| {
        let clearance = 0.35 * FIRST_STEP.max(0.4 * z.abs());
        *z > seabed && levels.iter().all(|fixed| (z - fixed).abs() > clearance)
    };
    let above = graded(-seabed).into_iter().map(|offset| -offset);
    let free: Vec<f64> = above.chain(graded(LEAST_DEPTH)).filter(is_clear).collect();
    levels.extend(free);
    levels.sort_by(f64::total_cmp);
    levels
}
