"""A small book with dates, blanks, a code, awkward levels and one applicant who could be recognised."""

import numpy as np
import pandas as pd

from tests.books import book

CONFIG = """\
# Loans of 2021 and 2022.
data:
  path: book.csv  # beside this file
  target: bad
  bad: 1
  date: day
  special: [-9]
  exclude:
    - later  # known after the decision

# The bank's scale.
scaling:
  pdo: 30
"""
COMMENTS = [line[line.index("#") :] for line in CONFIG.splitlines() if "#" in line]
JOBS = ["a: b", "<b>x</b>", "null-ish", "why?", "it's #1", "[x], y"]


def write_loans(folder, more=""):
    frame, rng = book(2400), np.random.default_rng(1)
    frame["day"] = pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(0, 730, len(frame)), "D")
    frame["job"] = rng.choice(JOBS, len(frame))
    frame["years"] = rng.choice(["1 year", "2 years", "3 years", "4 years", "retired"], len(frame))
    frame["noise"], frame["later"] = rng.normal(size=(2, len(frame))).round(2)
    frame.loc[::13, "income"], frame.loc[5::17, "income"] = np.nan, -9
    frame.loc[1:3, ["job", "income"]] = "Astronaut", 7654321
    frame.to_csv(folder / "book.csv", index=False)
    path = folder / "config.yaml"
    path.write_text(CONFIG + more, encoding="utf-8")
    return path
