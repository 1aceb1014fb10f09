#!/usr/bin/env python3
"""Time reading a sounding beside pygef, interpreting it beside groundhog, and sizing a pile in 200 soundings.

    python benches/peers/cone_speed.py [FILE.gef | FILE.xml ...]

Run it from the project's root, on Linux. A ratio above one is in our favour. Without files it times
simulated soundings of 3,000 and 30,000 readings. Our interpretation includes the unit weights, the
stresses, su, phi and the strata; groundhog is given the stresses, and is timed on Ic alone.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pygef
from groundhog.siteinvestigation.insitutests.pcpt_correlations import behaviourindex_pcpt_robertsonwride

HEADER = """#GEFID= 1, 1, 0
#COMMENT= Simulated
#PROCEDURECODE= GEF-CPT-Report, 1, 1, 2
#PROJECTID= Simulated
#TESTID= Simulated
#FILEDATE= 2000, 1, 1
#ZID= 31000, 0.0
#XYID= 31000, 0.0, 0.0
#COLUMN= 4
#COLUMNINFO= 1, m, penetration length, 1
#COLUMNINFO= 2, MPa, cone resistance, 2
#COLUMNINFO= 3, MPa, sleeve friction, 3
#COLUMNINFO= 4, MPa, pore pressure, 6
#COLUMNSEPARATOR= ;
#MEASUREMENTVAR= 3, 0.8, -, net area ratio
#EOH="""
PILE = """id,profile,type,shape,width [mm],water table [m],design load [kN],safety factor
P1,all,precast,square,350,1,600,2.5
"""
# groundhog takes so long that it is timed on this many readings, evenly spread, and scaled.
GROUNDHOG_READINGS = 300


def simulate(path: Path, readings: int, seed: int) -> Path:
    """Noisy beds of clay and sand down to 30 m, with sand from 18 m."""
    random = np.random.default_rng(seed)
    depth = np.linspace(0, 30, readings + 1)[1:]
    is_sand = (np.searchsorted(np.sort(random.uniform(0, 18, 9)), depth) % 2 == 1) | (depth > 18)
    noise = np.convolve(random.normal(0, 0.5, readings), np.ones(15) / 15, "same")
    qc = np.where(is_sand, 6 + 0.5 * depth, 0.3 + 0.05 * depth) * np.exp(noise)
    columns = [depth, qc, qc * np.where(is_sand, 0.007, 0.035), np.where(is_sand, 0.01, 0.025) * depth]
    np.savetxt(path, np.column_stack(columns), fmt="%.4f", delimiter=";", header=HEADER, comments="")
    return path


def build() -> dict[str, str]:
    """The path of each program, by name."""
    command = "cargo build --release --message-format=json --bin geocapacity --bench cone"
    lines = map(json.loads, subprocess.check_output(command.split(), text=True).splitlines())
    return {line["target"]["name"]: line["executable"] for line in lines if line.get("executable")}


def our_times(bench: str, files: list[Path]) -> dict[tuple[str, str], float]:
    """Seconds, by work and file name."""
    options = "--bench --output-format bencher --warm-up-time 0.2 --measurement-time 0.5 --nresamples 1000"
    environment = os.environ | {"CONE_FILES": os.pathsep.join(map(str, files))}
    command = [bench, *options.split(), "cone/(read|interpret)/"]
    printed = subprocess.check_output(command, env=environment, text=True, stderr=subprocess.DEVNULL)
    found = re.findall(r"test cone/(\w+)/(.+?) \.\.\. bench:\s+([\d,]+) ns", printed)
    return {(work, name): int(nanoseconds.replace(",", "")) / 1e9 for work, name, nanoseconds in found}


def median_time(work: Callable[[], object], repeats: int) -> float:
    return float(np.median(timeit.repeat(work, number=1, repeat=repeats)))


def groundhog_time(path: Path) -> float:
    data = pygef.read_cpt(path).data
    rows = data.select("penetrationLength", "coneResistance", "localFriction").drop_nulls().rows()
    chosen = rows[:: max(1, len(rows) // GROUNDHOG_READINGS)]

    def interpret() -> None:
        for depth, qc, fs in chosen:
            behaviourindex_pcpt_robertsonwride(qt=qc, fs=fs, sigma_vo=17 * depth, sigma_vo_eff=7 * depth)

    return median_time(interpret, 3) * len(rows) / len(chosen)


def size_on_a_site(program: str, folder: Path) -> None:
    (folder / "site").mkdir()
    for seed in range(200):
        simulate(folder / "site" / f"cpt{seed}.gef", 3000, seed)
    (folder / "pile.csv").write_text(PILE)
    command = [program, "pile", str(folder / "pile.csv"), "--layers", str(folder / "site"), "--summary"]
    start = time.perf_counter()
    # GNU time gives the command's own peak; a child of this process would start from Python's.
    done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True, check=True)
    seconds, megabytes = time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024
    print(f"sizing in 200 soundings of 3,000 readings: {seconds:.2f} s, {megabytes:.0f} MB")


def main(programs: dict[str, str], files: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = files or [simulate(folder / f"simulated-{count}.gef", count, 0) for count in (3000, 30000)]
        ours = our_times(programs["cone"], files)
        for path in files:
            reading = median_time(partial(pygef.read_cpt, path), 21)
            for work, peer, theirs in [("read", "pygef", reading), ("interpret", "groundhog", groundhog_time(path))]:
                own = ours[work, path.name]
                print(f"{work} {path.name}: {1e3 * own:.2f} ms, {peer} {1e3 * theirs:.1f} ms, ratio {theirs / own:.1f}")
        size_on_a_site(programs["geocapacity"], folder)


if __name__ == "__main__":
    main(build(), [Path(argument).resolve() for argument in sys.argv[1:]])
