"""`python -m tests.card.regenerate` writes the saved card of the latest format again, until that is released."""

from pathlib import Path

import numpy as np
import pandas as pd

import scorecard
from scorecard.card.formats import FORMAT_VERSION
from tests.books import book, fit


def applicants(seed):
    frame = book(seed=seed).assign(fraud=np.resize(["y", *"n" * 19], 3000))
    frame.loc[::11, "income"], frame.loc[::13, "income"] = np.nan, -9
    return frame


if __name__ == "__main__":
    left_out = [{"column": "fraud", "values": ["y"], "reason": "Fraud"}, {"column": "income", "from": 70000}]
    built = fit(
        applicants(0),
        {"special": [-9], "missing": ["?"], "exclude": ["fraud"], "exclude_rows": left_out},
        model={"method": "bins"},
        characteristics={"income": {"label": "Income", "wording": "Income too low"}},
        grades=[{"name": "A", "max_pd": 0.15, "pd": 0.1}, {"name": "B"}],
    )
    card, rows = scorecard.recalibrate(built.card, applicants(1)).card, applicants(2).head(40).drop(columns="bad")
    rows.loc[1, ["ratio", "home"]] = 50, "boat"
    path = Path(__file__).with_name("saved") / f"version_{FORMAT_VERSION}.json"
    card.save(path)
    pd.concat([rows, card.score(rows).add_prefix("expected_")], axis=1).to_csv(path.with_suffix(".csv"), index=False)
