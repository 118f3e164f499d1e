"""The time that `alternatives` takes on 100,000 × 50, with its report, and how often it claims a gain that is none."""

import argparse
from tempfile import TemporaryDirectory

import numpy as np
from measure import measured
from synthetic import CONFIG, applicants

import scorecard

SETTINGS = CONFIG | {"samples": {"test": 0.3}, "fairness": {"groups": ["origin", "sex"], "pairs": [["origin", "sex"]]}}


def with_groups(frame, lean, seed=1):
    """Several characteristics lean by origin, so that the search goes on for as long as it ever does."""
    rng, ranks = (
        np.random.default_rng(seed),
        frame[["x0", "x2", "x3", "x5", "x6", "x8"]].rank(pct=True).fillna(0.5) - 0.5,
    )
    island = lean * (ranks @ [1, 1, -1, -1, 1, 1]) + rng.standard_normal(len(frame)) > 0.8
    return frame.assign(origin=np.where(island, "island", "mainland"), sex=rng.choice(["female", "male"], len(frame)))


def timing(method):
    frame, config = with_groups(applicants(100_000, 50), lean=1), SETTINGS | {"model": {"method": method}}
    with TemporaryDirectory() as folder:
        found, cost = measured(lambda: scorecard.alternatives(config, folder, frame=frame))
    print(f"{method:<6}{cost['seconds']:>6.1f} s{cost['peak_gb']:>6.2f} GB  {found}", *found.conclusion, sep="\n")


def false_finds(seeds):
    books = (with_groups(applicants(5_000, 10, seed), lean=0, seed=seed) for seed in range(seeds))
    wrong = sum(
        scorecard.alternatives(SETTINGS, frame=one).table.verdict.isin(["fairer", "mixed"]).any() for one in books
    )
    print(f"Groups drawn at random: a gain is claimed in {wrong} of {seeds} books")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", default="woe", choices=["woe", "bins"])
    parser.add_argument("--seeds", type=int, help="count false finds over this many books, and time nothing")
    asked = parser.parse_args()
    false_finds(asked.seeds) if asked.seeds else timing(asked.method)
