"""Seconds for the workbench to refit after one edit: a card's points, its Wald table and its Gini in each sample.

The target is 0.3 s at 100,000 rows with 15 characteristics, and 1 s at a million. `to save` is the further time for
the card's grades, extremes and baseline, which wait until the card is asked for.
"""

import argparse
from statistics import median
from time import perf_counter, process_time

from synthetic import CONFIG, applicants

import scorecard

CHARACTERISTICS = [f"x{number}" for number in range(15)]
EDITS = {
    "a cut": lambda n: {"characteristics": {"x0": {"cuts": [-1, -0.3 + n / 97, 0.4, 1.1]}}},
    "groups": lambda n: {
        "characteristics": {"x4": {"groups": [[*"ABCDEFGHIJKL"[: n + 3]], [*"ABCDEFGHIJKL"[n + 3 :]]]}}
    },
    "a special code": lambda n: {"characteristics": {"x2": {"special": [n]}}},
    "one taken off": lambda n: {"selection": {"fixed": CHARACTERISTICS[:n] + CHARACTERISTICS[n + 1 :]}},
    "the scale": lambda n: {"scaling": {"pdo": 20 + n}},
}


def timed(step, *arguments, **options):
    wall, cpu = perf_counter(), process_time()
    answer = step(*arguments, **options)
    return answer, perf_counter() - wall, process_time() - cpu


def measure(rows, columns, fixed, repeats):
    config = CONFIG | {"samples": {"test": 0.3}, "selection": {"fixed": CHARACTERISTICS if fixed else None}}
    bench = scorecard.Workbench(config, applicants(rows, columns))
    start = bench.fit()
    print(f"{rows:,} rows, {len(start.characteristics)} of {columns} columns on the card")
    print(f"  {'edit':<16}{'median':>9}{'slowest':>9}{'CPU':>9}{'to save':>9}")
    for name, edit in EDITS.items():
        times = []
        for number in range(repeats):
            bench.fit()
            refit, wall, cpu = timed(bench.fit, **edit(number))
            times.append((wall, cpu, timed(getattr, refit, "card")[1]))
        walls, cpus, cards = zip(*times, strict=True)
        figures = median(walls), max(walls), median(cpus), median(cards)
        print(f"  {name:<16}" + "".join(f"{figure:>9.3f}" for figure in figures), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=["100000x15", "1000000x15"], help="rows x columns")
    parser.add_argument("--automatic", action="store_true", help="select afresh at each edit, with no selection.fixed")
    parser.add_argument("--repeats", type=int, default=5, choices=range(1, 9))
    options = parser.parse_args()
    for size in options.sizes:
        measure(*map(int, size.split("x")), not options.automatic, options.repeats)
