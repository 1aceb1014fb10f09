#!/usr/bin/env python3
"""The limit analysis beside Clarabel, a general conic solver, on the same meshes and one core.

    cargo bench --bench limit_analysis -- meshes > MESHES
    limit_analysis.py MESHES [TOLERANCE]

The bench prints a curve's time and the last mesh of each depth. Our time covers every mesh of the
refinement, with meshing and assembly. Clarabel's covers only its set-up and solution of the last
mesh, with the faster of its two factorisations and no iterative refinement. The default tolerance,
1e-5, is the loosest power of ten that brings it within 1% of its converged answer.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import clarabel
import numpy as np
from scipy import sparse

Array = np.ndarray
TURN_PER_AREA = 8.0
POINTS = np.array([[4, 1, 1], [1, 4, 1], [1, 1, 4]]) / 6
GAUSS = [(0.5 - 0.15**0.5, 5 / 18), (0.5, 8 / 18), (0.5 + 0.15**0.5, 5 / 18)]


class Problem:
    """One mesh, in diameters from the disc, with U = r u and W = r w at the nodes."""

    def __init__(self, beds: list[dict[str, float]], collapse: dict[str, Any]) -> None:
        self.beds, self.diameter, self.depth = beds, collapse["diameter"], collapse["depth"]
        vertices = (np.array(collapse["vertices"]) - [0, self.depth]) / self.diameter
        corners = np.array([triangle["corners"] for triangle in collapse["triangles"]])
        sides = np.sort(np.stack([corners, np.roll(corners, -1, axis=1)], axis=2), axis=2)
        self.edges, side_edges = np.unique(sides.reshape(-1, 2), axis=0, return_inverse=True)
        self.places = np.vstack([vertices, vertices[self.edges].mean(axis=1)])
        self.middles = len(vertices) + np.arange(len(self.edges))
        self.nodes = np.hstack([corners, self.middles[side_edges.reshape(-1, 3)]])

        r, z = self.places.T
        count = len(r)
        joints = (np.array(collapse["joints"]) - self.depth) / self.diameter
        fixed = (r == 0) | (r == r.max()) | (z == z.max())
        self.on_disc = np.isclose(z, 0) & (r <= 0.5)
        on_wall = (r == 0.5) & (z < 0)
        self.on_joint = self.on_disc | (np.isclose(z[:, None], joints).any(axis=1) & (z > z.min()))
        # A field holds U below each node, then U above it, then W.
        self.above = np.arange(count) + count * self.on_joint
        held_above = fixed | on_wall | self.on_disc | ~self.on_joint
        self.free = ~np.concatenate([fixed | on_wall, held_above, fixed | self.on_disc])
        self.prescribed = np.concatenate([np.zeros(2 * count), r * self.on_disc])

    def strength(self, z: Array) -> Array:
        depth = self.depth + z * self.diameter
        tops = np.cumsum([0] + [bed["thickness"] for bed in self.beds[:-1]])
        index = np.searchsorted(tops, depth, side="right") - 1
        su, gradient = (np.array([bed[key] for bed in self.beds])[index] for key in ("su", "gradient"))
        return su + gradient * (depth - tops[index])

    def rows(self, values: Array, columns: Array) -> Any:
        rows = np.repeat(np.arange(len(values)), values.shape[1])
        return sparse.csr_array((values.ravel(), (rows, columns.ravel())), shape=(len(values), len(self.free)))

    def strain_rates(self) -> tuple[list[Any], Array]:
        """The rows of e_rr, e_zz, e_tt and g at every point, each times the root of its area, and their costs."""
        corners = self.places[self.nodes[:, :3]]
        frame = np.concatenate([np.ones((len(corners), 3, 1)), corners], axis=2)
        gradients, area = np.linalg.inv(frame)[:, 1:], np.abs(np.linalg.det(frame)) / 2
        is_above = corners[:, :, 1].mean(axis=1, keepdims=True) < self.places[self.nodes, 1]
        u, w = np.where(is_above, self.above[self.nodes], self.nodes), 2 * len(self.places) + self.nodes
        blocks, costs = [], []
        for point in POINTS:
            following, unit = np.roll(point, -1), np.eye(3)
            shape = np.concatenate([point * (2 * point - 1), 4 * point * following])
            slopes = np.hstack([np.diag(4 * point - 1), 4 * (unit * following + np.roll(unit, 1, axis=0) * point)])
            r, z = (point @ corners).T
            scale = (np.sqrt(area) / r)[:, None]
            by_r, by_z = (scale * (gradients[:, axis] @ slopes) for axis in (0, 1))
            hoop = scale * shape / r[:, None]
            shear = self.rows(by_z, u) + self.rows(by_r - hoop, w)
            blocks.append([self.rows(by_r - hoop, u), self.rows(by_z, w), self.rows(hoop, u), shear])
            costs.append(TURN_PER_AREA * r * np.sqrt(area) / 3 * self.strength(z))
        return [sparse.vstack(component) for component in zip(*blocks, strict=True)], np.concatenate(costs)

    def slips(self) -> tuple[Any, Array]:
        """The rows of the slip at every point of the joints and of the rough disc, and their costs."""
        (r0, z0), (r1, z1) = self.places[self.edges[:, 0]].T, self.places[self.edges[:, 1]].T
        slides = self.on_joint[self.middles] & np.isclose(z0, z1)
        nodes = np.column_stack([self.edges[:, 0], self.middles, self.edges[:, 1]])[slides]
        r0, r1, z = r0[slides], r1[slides], z0[slides]
        over = np.where(self.on_disc[nodes[:, 1]], z + 1e-9, z - 1e-9)
        strength = np.minimum(self.strength(z + 1e-9), self.strength(over))
        blocks, costs = [], []
        for t, weight in GAUSS:
            r = r0 + t * (r1 - r0)
            factors = np.array([(1 - t) * (1 - 2 * t), 4 * t * (1 - t), t * (2 * t - 1)]) / r[:, None]
            blocks.append(self.rows(factors, nodes) - self.rows(factors, self.above[nodes]))
            costs.append(TURN_PER_AREA * r * np.abs(r1 - r0) * weight * strength)
        return sparse.vstack(blocks), np.concatenate(costs)

    def solve(self, factorisation: str, tolerance: float) -> tuple[float, float]:
        """The net pressure in kPa, and Clarabel's seconds.

        Each point has a bound h on its hoop strain rate and a bound t on its power, with t >= 2 h and
        t - h >= hypot(e_rr - e_zz, g). Each sliding point has a bound on its slip.
        """
        (rr, zz, tt, shear), costs = self.strain_rates()
        slip, slip_costs = self.slips()
        points, one, sliding = len(costs), sparse.eye_array(len(costs)), sparse.eye_array(len(slip_costs))
        volume = [[rr + zz + tt, None, None, None]]
        bounds = [[tt, one, None, None], [-tt, one, None, None], [None, -2 * one, one, None]]
        bounds += [[slip, None, None, sliding], [-slip, None, None, sliding]]
        cones = [[None, -one, one, None], [rr - zz, None, None, None], [shear, None, None, None]]
        matrix = sparse.block_array(volume + bounds + cones, format="csr")
        linear = matrix.shape[0] - 3 * points
        matrix = matrix[np.concatenate([np.arange(linear), linear + np.arange(3 * points).reshape(3, -1).T.ravel()])]
        velocities, others = matrix[:, : len(self.free)], matrix[:, len(self.free) :]
        # In u and w the columns are better scaled than in U and W.
        scaled = velocities @ sparse.diags_array(np.tile(self.places[:, 0], 3))
        constraints = sparse.csc_matrix(-sparse.hstack([scaled[:, self.free], others]))
        constraints.eliminate_zeros()
        unit = self.strength(np.array([0.25]))[0]
        cost = np.concatenate([np.zeros(self.free.sum() + points), costs, slip_costs]) / unit
        kinds = [clarabel.ZeroConeT(points), clarabel.NonnegativeConeT(linear - points)]
        kinds += [clarabel.SecondOrderConeT(3)] * points

        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads, settings.direct_solve_method = False, 1, factorisation
        settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = tolerance
        settings.iterative_refinement_enable = False
        quadratic, constants = sparse.csc_matrix((len(cost), len(cost))), velocities @ self.prescribed
        begun = time.perf_counter()
        solution = clarabel.DefaultSolver(quadratic, cost, constraints, constants, kinds, settings).solve()
        seconds = time.perf_counter() - begun
        if "Solved" not in str(solution.status):
            sys.exit(f"Clarabel ended with {solution.status} at {self.depth} m")
        return unit * solution.obj_val, seconds


def main(meshes: str, tolerance: str = "1e-5") -> None:
    ours = json.loads(Path(meshes).read_text())
    problems = [Problem(ours["beds"], collapse) for collapse in ours["curve"]]
    runs = {name: np.array([it.solve(name, float(tolerance)) for it in problems]) for name in ("qdldl", "faer")}
    name, best = min(runs.items(), key=lambda run: run[1][:, 1].sum())
    differences = np.array([collapse["net_pressure"] for collapse in ours["curve"]]) / best[:, 0] - 1
    theirs = best[:, 1].sum()
    result = {"ours": ours["seconds"], "peer": f"Clarabel with {name}", "theirs": theirs}
    result |= {"ratio": theirs / ours["seconds"], "ours over theirs": [differences.min(), differences.max()]}
    print(json.dumps(result))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
