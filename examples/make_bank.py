"""Makes bank.db and old_card.xlsx beside this file: a made-up lender's applications, arrears and card in use."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

ACCOUNTS, MONTHS, TERM = 4000, 48, 24
OLD_CARD = [
    ("Personal loans: application scorecard",),
    (),
    ("Characteristic", "Attribute", "Points"),
    ("age", "<= 25", 180),
    (None, "26-35", 195),
    (None, "36+", 210),
    ("income", "< 25000", 175),
    (None, ">= 25000", 205),
    (None, "Missing", 185),
    ("home", "own", 215),
    (None, "rent", 185),
    (None, "All others", 195),
]


def tables():
    rng = np.random.default_rng(0)
    months, opened = pd.period_range("2021-01", periods=MONTHS, freq="M"), np.sort(rng.integers(0, 40, ACCOUNTS))
    rows = pd.DataFrame(
        {
            "account": np.arange(1, ACCOUNTS + 1),
            "opened_on": months[opened].strftime("%Y-%m-15"),
            "age": rng.integers(19, 70, ACCOUNTS),
            "income": rng.lognormal(10.3, 0.45, ACCOUNTS).round(-2),
            "home": rng.choice(["own", "rent", "family"], ACCOUNTS, p=[0.4, 0.45, 0.15]),
            "card_use": rng.integers(0, 101, ACCOUNTS),
            "searches": rng.poisson(1.3, ACCOUNTS),
        }
    )
    risk = -0.015 * rows.age - np.log(rows.income / 30_000) + 0.6 * (rows.home == "rent")
    slips = 1 / (1 + np.exp(4.1 - risk - 0.02 * rows.card_use - 0.35 * rows.searches))
    rows.loc[rng.random(ACCOUNTS) < 0.04, "income"] = None
    late, is_open, arrears = np.zeros(ACCOUNTS, int), np.ones(ACCOUNTS, bool), []
    for age in range(TERM):
        # Most trouble comes in the first year, and few recover from three missed payments.
        worsens = np.choose(late, [slips * np.exp(-(((age - 4) / 6) ** 2)), 0.4, 0.55, 0.93, 0.97, 1, 1])
        late = np.minimum(late + 1, 6) * (rng.random(ACCOUNTS) < worsens)
        is_open &= opened + age < MONTHS
        month = months[opened[is_open] + age].strftime("%Y%m").astype(int)
        arrears.append(pd.DataFrame({"account": rows.account[is_open], "month": month, "payments_late": late[is_open]}))
        is_open &= late < 6  # Written off.
    return rows, pd.concat(arrears)


if __name__ == "__main__":
    here = Path(__file__).parent
    (here / "bank.db").unlink(missing_ok=True)
    with closing(sqlite3.connect(here / "bank.db")) as bank:
        for name, table in zip(("applications", "arrears"), tables(), strict=True):
            table.to_sql(name, bank, index=False)
    workbook = openpyxl.Workbook()
    for row in OLD_CARD:
        workbook.active.append(row)
    workbook.save(here / "old_card.xlsx")
