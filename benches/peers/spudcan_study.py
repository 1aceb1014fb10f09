#!/usr/bin/env python3
"""The spudcan study's fits in scikit-learn, on every core.

    spudcan_study.py FOLDER [SEEDS]

FOLDER is the output of `examples/spudcan_study.rs` on simulated tests: its tables and groups are
reused, with the same settings. The time leaves out imports, the classical methods and the report.
"""

import json
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from learner_speed import scaled
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neural_network import MLPRegressor
from sklearn.svm import SVR

Array = np.ndarray
# Features, rows for the members and rows for the ridge, in Tables 1, 4, 5 and 7 to 9.
RANDOM_EXPERIMENTS = [(6, 39, 0), (6, 26, 13), (3, 26, 13), (6, 12, 6), (6, 6, 12), (6, 12, 12)]
MOST_SEEDS_OF_LISTED_GROUPS = 10


def errors(x: Array, y: Array, train: Array, ridge: Array, test: Array, seed: int) -> list[float]:
    """The mean relative error of the six learners or, given rows for the ridge, of the members and their blend."""
    warnings.simplefilter("ignore")
    network = MLPRegressor(
        hidden_layer_sizes=(32, 32), learning_rate_init=0.01, max_iter=300, n_iter_no_change=600, random_state=seed
    )
    models = [scaled(SVR(kernel="poly", degree=degree, coef0=1)) for degree in (2, 3)] + [scaled(network)]
    if not len(ridge):
        models += [RandomForestRegressor(random_state=seed), scaled(SVR()), LinearRegression()]
    models = [model.fit(x[train], y[train]) for model in models]

    def views(rows: Array) -> Array:
        return np.column_stack([model.predict(x[rows]) for model in models])

    predicted = views(test)
    if len(ridge):
        predicted = np.column_stack([predicted, Ridge(0.05).fit(views(ridge), y[ridge]).predict(predicted)])
    return list(np.abs(predicted / y[test, None] - 1).mean(axis=0))


def positions(numbers: str) -> Array:
    return np.array(numbers.split(), dtype=int) - 1


def main(folder: str, seeds: str = "100") -> None:
    sand, clay = (pd.read_csv(Path(folder, f"simulated-{name}.csv")) for name in ("sand-over-clay", "three-layer"))
    jobs: list[tuple[Any, ...]] = []
    for width, members, ridge in RANDOM_EXPERIMENTS:
        x, y = sand.iloc[:, 1 : 1 + width].to_numpy(), sand["peak [kPa]"].to_numpy()
        for seed in range(int(seeds)):
            parts = np.split(np.random.default_rng(seed).permutation(len(y)), [members, members + ridge])
            jobs.append((x, y, *parts, seed))
    listed = pd.read_csv(Path(folder, "predictions.csv"), dtype=str).fillna("")
    listed = listed[listed["table"].isin(["2", "10", "12"])]
    x, y = clay.iloc[:, 1:7].to_numpy(), clay["peak [kPa]"].to_numpy()
    for (train, blend), group in listed.groupby(["training rows", "ridge rows"]):
        parts = [positions(rows) for rows in (train, blend, " ".join(group["test row"].unique()))]
        jobs += [(x, y, *parts, seed) for seed in range(min(int(seeds), MOST_SEEDS_OF_LISTED_GROUPS))]

    with Parallel(n_jobs=-1) as parallel:
        parallel(delayed(errors)(*job) for job in jobs[:8])  # Starts the workers, which import again.
        begun = time.perf_counter()
        scores = parallel(delayed(errors)(*job) for job in jobs)
    print(json.dumps({"seconds": time.perf_counter() - begun, "splits": len(scores)}))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
