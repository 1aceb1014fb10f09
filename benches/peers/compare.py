#!/usr/bin/env python3
"""Time geocapacity beside scikit-learn, XGBoost, LightGBM, JAX and Keras with Optuna, and print the ratios.

    python benches/peers/compare.py [--table FILE --target COLUMN] [learners|network|search|auto|study|solver ...]

Run it from the project's root, on Linux. Each line sets us against the fastest peer on the same work
and the same cores; a ratio above one is in our favour. All data is simulated, unless `search` and
`auto` are given a table with `id` and `site` columns.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

Lines = list[dict[str, Any]]
LEARNERS = ["linear", "ridge", "svr-rbf", "svr-2", "svr-3", "forest", "boosting", "gp"]
CORES = sorted(os.sched_getaffinity(0))


class Race(NamedTuple):
    """Times in seconds."""

    work: str
    ours: float
    peer: str
    theirs: float
    remark: str = ""


def build() -> dict[str, str]:
    """The path of each program, by name."""
    targets = "--bin geocapacity --example spudcan_study --bench timed_fit --bench mlp_epoch --bench search"
    targets += " --bench limit_analysis"
    built = run("cargo", "build", "--release", "--message-format=json", *targets.split())
    return {line["target"]["name"]: line["executable"] for line in built if line.get("executable")}


def run(*command: object, cores: int = len(CORES)) -> Lines:
    """The JSON lines that a program prints."""
    pinned = ["taskset", "-c", ",".join(map(str, CORES[:cores])), *map(str, command)]
    done = subprocess.run(pinned, env=os.environ | {"OMP_NUM_THREADS": str(cores)}, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(pinned)} failed:\n{done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]


def script(name: str, *arguments: object, cores: int = len(CORES)) -> Lines:
    return run(sys.executable, Path(__file__).with_name(name), *arguments, cores=cores)


def friedman(rows: int, width: int) -> np.ndarray:
    """Friedman's first function of five of the columns, with noise, in the last column."""
    random = np.random.default_rng(0)
    x = random.uniform(size=(rows, width))
    signal = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]
    return np.column_stack([x, 5 + signal + random.normal(size=rows)])


class Comparison:
    def __init__(self, folder: Path, table: str | None, target: str) -> None:
        self.programs, self.folder, self.target = build(), folder, target
        self.table = table or folder / "simulated.csv"
        if not table:
            simulated = pd.DataFrame(friedman(250, 10), columns=[*"abcdefghij", target])
            simulated.assign(site=simulated.index // 4).to_csv(self.table, index_label="id")

    def learners(self) -> Iterator[Race]:
        for rows in (400, 5000):
            table = self.folder / "numbers.csv"
            np.savetxt(table, friedman(rows + 2000, 48), delimiter=",")
            # scikit-learn's exact Gaussian process needs tens of gigabytes for the larger table.
            names = [name for name in LEARNERS if name != "gp" or rows == 400]
            theirs = script("learner_speed.py", table, rows, *names)
            for ours in run(self.programs["timed_fit"], table, rows, *names):
                peers = [line for line in theirs if line["learner"] == ours["learner"]]
                for step in ("fit", "predict"):
                    best = min(peers, key=lambda line: line[step])
                    remark = f"test RMSE {ours['rmse']:.2f} against {best['rmse']:.2f}" if step == "fit" else ""
                    yield Race(f"{ours['learner']} {step}, {rows} x 48", ours[step], best["peer"], best[step], remark)

    def network(self) -> Iterator[Race]:
        theirs = script("mlp_speed.py", cores=1)
        for ours in run(self.programs["mlp_epoch"], cores=1):
            peers = {line["peer"]: line["us_per_epoch"] / 1e6 for line in theirs if line["hidden"] == ours["hidden"]}
            (peer, best), *others = sorted(peers.items(), key=lambda item: item[1])
            seconds = ours["us_per_epoch"] / 1e6
            remark = ", ".join(f"{name} {other / seconds:.0f}x" for name, other in others)
            yield Race(f"epoch of {ours['hidden']}, one core", seconds, peer, best, remark)

    def search(self) -> Iterator[Race]:
        random, full = run(self.programs["search"], "cost", self.table, self.target, cores=1)
        theirs = script("keras_search.py", self.table, self.target, 4, cores=1)[-1]
        remark = f"500 trials take {full['seconds']:.1f} s, {full['sampling_share']:.1%} of it sampling"
        ours, keras = random["us_per_epoch"] / 1e6, theirs["us_per_epoch"] / 1e6
        yield Race("epoch of a random trial, one core", ours, "Keras, Optuna", keras, remark)

    def auto(self) -> Iterator[Race]:
        ours = script("score_product.py", self.programs["geocapacity"], self.table, self.target, cores=1)[0]
        theirs = script("accuracy.py", self.table, self.target, "xgboost", cores=1)[0]
        remark = f"log RMSE {ours['log_rmse']} against {theirs['log_rmse']}"
        work = "auto through the command, one core"
        yield Race(work, ours["seconds_per_fit"], "tuned XGBoost", theirs["seconds_per_fit"], remark)

    def study(self) -> Iterator[Race]:
        begun = time.perf_counter()
        run(self.programs["spudcan_study"], "--out", self.folder, "--seabeds", 0)
        ours = time.perf_counter() - begun
        theirs = script("spudcan_study.py", self.folder)[0]["seconds"]
        yield Race("spudcan study, 100 seeds", ours, "scikit-learn", theirs)

    def solver(self) -> Iterator[Race]:
        meshes = self.folder / "meshes.json"
        meshes.write_text(json.dumps(run(self.programs["limit_analysis"], "meshes", cores=1)[0]))
        race = script("limit_analysis.py", meshes, cores=1)[0]
        yield Race("limit analysis at 20 depths, one core", race["ours"], "Clarabel", race["theirs"])


def main() -> None:
    parts = ["learners", "network", "search", "auto", "study", "solver"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=parts)
    parser.add_argument("--table")
    parser.add_argument("--target", default="target")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(Path(folder), args.table, args.target)
        print(f"{'work':42}{'ours [ms]':>11}{'peer [ms]':>11}{'ratio':>8}  fastest peer")
        for part in args.parts:
            for work, ours, peer, theirs, remark in getattr(comparison, part)():
                times = f"{1e3 * ours:11.3f}{1e3 * theirs:11.3f}{theirs / ours:8.2f}"
                print(f"{work:42}{times}  {peer:15}{remark}".rstrip(), flush=True)


if __name__ == "__main__":
    main()
