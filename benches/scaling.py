#!/usr/bin/env python3
"""Time each command at a usual size and at a large one, on simulated input. Standard library only.

    python benches/scaling.py target/release/geocapacity

Prints the least wall time of up to five runs, and the peak memory, which is at least this script's own.
"""

import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

draw = random.Random(0)


def write(name: str, header: str, rows: Iterable[Iterable[object]]) -> str:
    with open(name, "w", encoding="utf-8") as file:
        print(header, file=file)
        for row in rows:
            print(*(f"{cell:.6g}" if isinstance(cell, float) else cell for cell in row), sep=",", file=file)
    return name


def records(count: int) -> str:
    """Twelve features, of which four matter, at sites of five rows."""

    def row(index: int) -> list[object]:
        x = [draw.lognormvariate(1, 0.5) for _ in range(12)]
        target = (x[0] * x[1] ** 0.7 + x[2] * math.tanh(x[3] / 3)) * draw.lognormvariate(0, 0.25)
        return [index, index // 5, *x, target]

    return write(f"records-{count}.csv", "id,site,a,b,c,d,e,f,g,h,i,j,k,l,target", map(row, range(count)))


def ground(layers: int, beds: str = "sand") -> str:
    """A hundred profiles of 60 m of clay, each with other `beds` from 6 to 12 m and below 42 m."""

    def row(profile: int, index: int) -> list[object]:
        top, bottom = (60 * edge / layers for edge in (index, index + 1))
        soil = beds if 6 <= top < 12 or top >= 42 else "clay"
        return [profile, top, bottom, soil, draw.uniform(17, 20), round(3 + top * draw.uniform(0.3, 0.6)), 0]

    rows = (row(profile, index) for profile in range(100) for index in range(layers))
    header = "profile,top [m],bottom [m],soil,unit weight [kN/m3],n,water table [m]"
    return write(f"ground-{layers}-{beds}.csv", header, rows)


def piles(count: int, column: str = "capacity [kN]") -> str:
    def row(index: int) -> list[object]:
        width, depth = draw.uniform(0.3, 0.6), draw.uniform(8, 35)
        load = 200 * width * depth * draw.lognormvariate(0, 0.3)
        return [index, index % 100, index % 100, "closed pipe", width, 12, depth, load, 2][: 8 + ("factor" in column)]

    header = f"id,site,profile,type,width [m],wall [mm],toe depth [m],{column}"
    return write(f"piles-{count}-{column[0]}{column.count(',')}.csv", header, map(row, range(count)))


def legs(count: int) -> str:
    rows = ([index, index % 100, draw.uniform(8, 18), draw.uniform(20, 90)] for index in range(count))
    return write(f"legs-{count}.csv", "id,profile,diameter [m],preload [MN]", rows)


def curves(count: int) -> str:
    rows = ([test, 400, 20, 4800, 100 * step, 0.4 * step * 1.07**step] for test in range(count) for step in range(30))
    header = "id,width [mm],length [m],axial stiffness [MN],load [kN],settlement [mm]"
    return write(f"curves-{count}.csv", header, rows)


def sounding(readings: int) -> str:
    """Noisy clay over sand, down to 30 m."""

    def row(index: int) -> list[object]:
        depth = 30 * (index + 1) / readings
        qc, friction_ratio = (0.3 + 0.05 * depth, 0.035) if depth < 14 else (6 + 0.5 * depth, 0.007)
        qc *= draw.lognormvariate(0, 0.1)
        return [0, depth, qc, qc * friction_ratio, 0]

    header = "profile,depth [m],qc [MPa],fs [MPa],water table [m]"
    return write(f"sounding-{readings}.csv", header, map(row, range(readings)))


def preloading(readings: int) -> str:
    rows = ([0, 2 * (index + 1) / readings, 15 * (index + 1) / readings] for index in range(readings))
    return write(f"preloading-{readings}.csv", "id,penetration [m],load [MN]", rows)


def calls() -> Iterator[str]:
    yield "layers " + write("one.csv", "profile,top [m],bottom [m],soil", [["a", 0, 9, "sand"]])
    for count in (550, 5500, 100_000):
        yield f"fit {records(count)} --target target --out auto-{count}.json"
    for count in (550, 5500):
        yield f"fit {piles(count)} --layers {ground(10)} --kind pile --target capacity --out pile-{count}.json"
        yield f"evaluate records-{count}.csv --target target"
        yield f"tune records-{count}.csv --target target --trials 100 --out tuned.json"
        yield from (f"predict auto-{count}.json {records(rows)}" for rows in (1000, 100_000))
        yield f"predict auto-{count}.json records-1000.csv --tests {records(count // 55)}"
    yield "tune records-550.csv --target target --trials 1000 --out tuned.json"
    loaded = "design load [kN],safety factor"
    for layers in (10, 1000):
        profiles = ground(layers)
        yield f"layers {profiles}"
        for count in (1, 10_000):
            yield f"pile {piles(count)} --layers {profiles}"
        yield f"pile {piles(1000, loaded)} --layers {profiles}"
        yield f"pile {piles(1000, 'design load [kN]')} --layers {profiles} --code ec7"
        yield f"pile {piles(1000, loaded)} --layers {profiles} --tests {piles(200)}"
        yield f"pile {piles(100)} --layers {profiles} --settlement"
        yield f"pile {piles(25)} --layers {profiles} --report piles.html"
        yield f"spudcan {legs(1000)} --layers {profiles}"
        yield f"spudcan {legs(3)} --layers {profiles} --probability --report legs.html"
        yield f"spudcan {legs(3)} --layers {profiles} --record {preloading(layers)}"
        yield f"spudcan {legs(3)} --layers {ground(layers, 'clay')} --limit-analysis"
    for trace in map(sounding, (3000, 30_000)):
        yield f"cpt {trace}"
        yield f"layers {trace}"
        yield f"pile {piles(1, loaded)} --layers {trace}"
        yield f"spudcan {legs(1)} --layers {trace}"
    yield from (f"load-test {curves(count)}" for count in (100, 10_000))


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds and megabytes."""
    begun = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - begun, usage.ru_maxrss / 1024


def main(binary: str) -> None:
    binary = str(Path(binary).resolve())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for call in calls():
            runs: list[tuple[float, float]] = []
            while len(runs) < 5 and sum(run[0] for run in runs) < 1:
                runs.append(measure([binary, *call.split(), "--format", "csv"]))
            print(f"{min(runs)[0]:8.3f} s {max(run[1] for run in runs):5.0f} MB  {call}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
