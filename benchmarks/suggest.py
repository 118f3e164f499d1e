"""The time that `suggest` takes on 100,000 × 50, and how often it finds a term in books that have none."""

import argparse

import numpy as np
from measure import measured
from synthetic import CONFIG, applicants

import scorecard


def with_interactions(frame):
    """Many real leads, so that the search runs for as long as it ever does."""
    rng, ranks = np.random.default_rng(1), frame.select_dtypes("number").drop(columns="bad").rank(pct=True)
    corners = sum((ranks.iloc[:, n] > 0.7) & (ranks.iloc[:, n + 16] > 0.7) for n in range(16))
    return frame.assign(bad=frame.bad | (rng.random(len(frame)) < 0.03 * corners))


def timing():
    additive = applicants(100_000, 50)
    for label, frame in (("additive", additive), ("16 interactions", with_interactions(additive))):
        found, cost = measured(lambda frame=frame: scorecard.suggest(CONFIG, frame=frame))
        print(f"{label:<16}{cost['seconds']:>6.1f} s{cost['peak_gb']:>6.2f} GB  {found} {found.boosting_gini:.3f}")


def false_finds(seeds):
    for label, rows in (("noise", 5_000), ("additive", 5_000), ("additive", 30_000)):
        wrong = 0
        for seed in range(seeds):
            frame = applicants(rows, 15, seed)
            if label == "noise":
                frame["bad"] = np.random.default_rng(seed).permutation(frame.bad)
            wrong += any(
                one.kind not in ("method", "bins")
                for one in scorecard.suggest(CONFIG, frame=frame, boosting=False).proposals
            )
        print(f"{label}, {rows:,} rows: a ratio, cross or segment in {wrong} of {seeds} seeds", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, help="count false finds over this many books, and time nothing")
    seeds = parser.parse_args().seeds
    false_finds(seeds) if seeds else timing()
