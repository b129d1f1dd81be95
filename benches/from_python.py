"""Hornbeam's Python package beside pyswip and janus, and its estimators beside the command line.

    pip install "./python[all]" pyswip janus_swi
    python benches/from_python.py [ITEMS [ROWS]]

Each figure is the best CPU time of three runs, each in a new process, and each result is checked. A
peer that is not installed is left out.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

RUNS = 3
BRIDGES = ["hornbeam", "janus_swi", "pyswip"]
TASKS = ["integers", "facts", "rows"]
LEARNERS = ["c45", "cn2", "forest", "naive_bayes", "m5"]

Rows = list[tuple[int, str]]


class Bridge(NamedTuple):
    query: Callable[[str], Iterable[Any]]
    add_edges: Callable[[Rows], object]


def connect(name: str) -> Bridge:
    """Start an engine. Each peer adds facts in the quickest way that we found."""
    if name == "hornbeam":
        from hornbeam import Prolog

        prolog = Prolog()
        return Bridge(prolog.query, lambda rows: prolog.facts("edge", rows))
    if name == "janus_swi":
        import janus_swi

        goal = "forall(member(_A-_B, Rows), assertz(edge(_A, _B)))"
        return Bridge(janus_swi.query, lambda rows: janus_swi.query_once(goal, {"Rows": rows}))
    import pyswip

    swi = pyswip.Prolog()

    def add_as_text(rows: Rows) -> None:
        pairs = ",".join(f"{number}-{atom}" for number, atom in rows)
        list(swi.query(f"forall(member(A-B, [{pairs}]), assertz(edge(A, B)))"))

    return Bridge(swi.query, add_as_text)


def time_bridge(name: str, task: str, items: int) -> float:
    bridge = connect(name)
    rows = [(number, f"n{number % 1000}") for number in range(1, items + 1)]
    if task == "rows":
        bridge.add_edges(rows)
    start = time.process_time()
    if task == "facts":
        bridge.add_edges(rows)
        seconds = time.process_time() - start
        total = sum(it["X"] for it in bridge.query("aggregate_all(sum(_X), edge(_X, _), X)"))
    else:
        goal = "edge(X, Y)" if task == "rows" else f"between(1, {items}, X)"
        total = sum(answer["X"] for answer in bridge.query(goal))
        seconds = time.process_time() - start
    assert total == items * (items + 1) // 2
    return seconds


def write_table(path: Path, rows: int, is_numeric: bool) -> None:
    """Six numbers, two counts and four labels, of which five bear on the class."""
    import numpy as np
    import pandas as pd

    random = np.random.default_rng(1)
    table = pd.DataFrame({f"x{at}": random.normal(size=rows).round(4) for at in range(6)})
    for at in range(2):
        table[f"n{at}"] = random.integers(100, size=rows)
    for at in range(4):
        table[f"c{at}"] = random.choice(["red", "green", "blue", "grey"], size=rows)
    score = table.x0 + table.x1 * table.x2 + table.n0 / 50 + (table.c0 == "red")
    score += random.normal(scale=0.3, size=rows)
    table["y"] = score.round(4) if is_numeric else np.where(score > 1.25, "yes", "no")
    table.to_csv(path, index=False)


def time_fit(learner: str, path: str) -> float:
    import pandas as pd
    from hornbeam.sklearn import Classifier, Regressor

    table = pd.read_csv(path)
    target = table.pop("y")
    model = Regressor(learner) if learner == "m5" else Classifier(learner)
    start = time.process_time()
    model.fit(table, target)
    seconds = time.process_time() - start
    assert model.score(table[:1000], target[:1000]) > 0.7
    return seconds


def best(*arguments: object) -> float:
    command = [sys.executable, *map(str, arguments)]
    return min(float(subprocess.check_output(command)) for _ in range(RUNS))


def main(items: int = 1_000_000, rows: int = 100_000) -> None:
    peers = [name for name in BRIDGES[1:] if find_spec(name)]
    print(f"| {items:,} | Hornbeam s |", *(f"{peer} s | Ratio |" for peer in peers))
    for task in TASKS:
        own, *others = (best(__file__, "bridge", it, task, items) for it in ["hornbeam", *peers])
        print(f"| {task} | {own:.2f} |", *(f"{it:.2f} | {own / it:.2f} |" for it in others))

    print(f"\n| {rows:,} rows | fit s | learn/2 s | Ratio |")
    with tempfile.TemporaryDirectory() as folder:
        for learner in LEARNERS:
            path = Path(folder, "table.csv")
            write_table(path, rows, is_numeric=learner == "m5")
            # The file has been read when the clock starts.
            goal = (
                f"statistics(cputime, Start), learn({learner}([assert(false)]), _), "
                "statistics(cputime, End), Time is End - Start, writeln(Time)"
            )
            native = best("-m", "hornbeam", "-q", path, "-g", goal, "-t", "halt")
            own = best(__file__, "fit", learner, path)
            print(f"| {learner} | {own:.2f} | {native:.2f} | {own / native:.2f} |", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["bridge", name, task, items]:
            print(time_bridge(name, task, int(items)))
        case ["fit", learner, path]:
            print(time_fit(learner, path))
        case sizes:
            main(*map(int, sizes))
