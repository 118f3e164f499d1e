"""Does ten times the job cost about ten times as much? Run: python benchmarks/growth.py"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import scorecard
from scorecard.config.loading import parse_config
from scorecard.data.population.loading import RowsRead

# Rows, number columns and text levels: at 1x, and with one of them at 10x.
JOBS = {
    "rows": ((30_000, 10, 20), (300_000, 10, 20)),
    "columns": ((5_000, 30, 20), (5_000, 300, 20)),
    "text levels": ((100_000, 5, 190), (100_000, 5, 1_900)),
}
DATA = {"target": "bad", "bad": 1}


def applicants(rows: int, columns: int, levels: int) -> pd.DataFrame:
    """Five of the numbers and the text column bear on the outcome; the rest is noise."""
    random = np.random.default_rng(0)
    numbers = random.normal(size=(rows, columns)).round(4)
    level = random.integers(0, levels, rows)
    risk = -2 + 0.5 * numbers[:, :5].sum(axis=1) + random.normal(0, 0.5, levels)[level]
    bad = random.random(rows) < 1 / (1 + np.exp(-risk))
    frame = pd.DataFrame(numbers).add_prefix("x")
    return frame.assign(branch=[f"b{code}" for code in level], bad=bad.astype(int))


def seconds(work: Callable[[], object]) -> float:
    """The better of two runs, so that imports are not counted."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def measure(frame: pd.DataFrame, path: Path) -> dict[str, float]:
    frame.to_csv(path, index=False)
    from_file = parse_config({"data": {**DATA, "path": path}})
    return {
        "read a CSV": seconds(lambda: RowsRead.of(from_file, None).population(from_file)),
        "fit a frame": seconds(lambda: scorecard.fit(frame, {"data": DATA})),
    }


def main() -> None:
    print("| ten times the | step | 1x, s | 10x, s | ratio |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for name, sizes in JOBS.items():
            small, large = (measure(applicants(*size), Path(folder) / "book.csv") for size in sizes)
            for step in small:
                print(f"| {name} | {step} | {small[step]:.2f} | {large[step]:.2f} | {large[step] / small[step]:.1f} |")


if __name__ == "__main__":
    main()
