"""Write a made-up book of personal loans, 2021 to 2024, whose true risk is known.

Risk is U-shaped in age. Income is sometimes blank. `months_since_arrears` is 999 for "never", and
`enquiries_6m` is -9 for "no bureau file". `branch` and `months_at_address` are noise. Loans that default
have shorter credit files, which `first_credit_on` shows. From 2024 two things drift: card utilisation rises,
and brokers bring a far larger share of the applications. A new job is a risk only for tenants and those with family.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

FIRST_DAY, DRIFT_FROM, END = np.array(["2021-01-01", "2024-01-01", "2025-01-01"], dtype="datetime64[D]")
CHANNELS = {"branch": -0.2, "online": 0.0, "broker": 0.45}
HOUSING = {"own": -0.4, "mortgage": -0.25, "rent": 0.2, "with family": 0.25, "other": 0.3}
PURPOSES = {"car": -0.2, "home improvement": -0.15, "debt consolidation": 0.2, "holiday": 0.1, "business": 0.6}


def loan_book(rows=20_000, seed=0, drift=True):
    rng = np.random.default_rng(seed)
    day = np.sort(FIRST_DAY + rng.integers(0, (END - FIRST_DAY).astype(int), rows))
    drifted = (day >= DRIFT_FROM) & drift
    stress = rng.normal(size=rows)  # unseen, and behind several of the bureau columns

    age = np.round(18 + 62 * rng.beta(1.8, 2.6, rows))
    income = np.round(np.exp(rng.normal(10.5 - 0.1 * stress, 0.45)), -2)
    income_withheld = rng.random(rows) < 0.08
    amount = np.round(np.exp(rng.normal(8.9, 0.6, rows)), -2)
    utilisation = np.round(1 / (1 + np.exp(0.6 - 0.6 * stress - 0.8 * drifted - rng.normal(size=rows))), 2)
    ever_in_arrears = rng.random(rows) < 1 / (1 + np.exp(1.0 - 0.6 * stress))
    since_arrears = rng.integers(1, 73, rows)
    enquiries = rng.poisson(np.exp(0.1 + 0.35 * stress))
    no_bureau_file = rng.random(rows) < 0.04
    years_employed = np.round(np.minimum(rng.exponential(6, rows), age - 17), 1)
    channel = np.where(
        drifted,
        rng.choice(list(CHANNELS), rows, p=[0.2, 0.38, 0.42]),
        rng.choice(list(CHANNELS), rows, p=[0.4, 0.45, 0.15]),
    )
    housing = rng.choice(list(HOUSING), rows, p=[0.17, 0.36, 0.35, 0.115, 0.005])
    purpose = rng.choice(list(PURPOSES), rows, p=[0.3, 0.2, 0.3, 0.12, 0.08])

    log_odds_of_bad = (
        -3.9
        + 0.0016 * (age - 47) ** 2
        + np.where(income_withheld, 0.45, -0.6 * (np.log(income) - 10.5))
        + 0.25 * (np.log(amount) - 8.9)
        + 1.9 * utilisation
        + ever_in_arrears * (1.3 - since_arrears / 65)
        + np.where(no_bureau_file, 0.8, 0.2 * enquiries)
        - 0.05 * years_employed
        + np.where(np.isin(housing, ["rent", "with family"]), 0.35, -0.35) * np.where(years_employed < 3, 1, -0.6)
        + pd.Series(channel).map(CHANNELS)
        + pd.Series(housing).map(HOUSING)
        + pd.Series(purpose).map(PURPOSES)
    )
    defaulted = rng.random(rows) < 1 / (1 + np.exp(-log_odds_of_bad))
    years_on_file = np.minimum(np.random.default_rng([seed, 2]).gamma(1.4, np.where(defaulted, 4.0, 5.5)), age - 17.5)
    return pd.DataFrame(
        {
            "application_id": [f"A{number:06d}" for number in range(1, rows + 1)],
            "applied_on": day,
            "first_credit_on": day - (365.25 * years_on_file).astype(int),
            "age": age.astype(int),
            "income": pd.array(np.where(income_withheld, np.nan, income), dtype="Int64"),
            "amount": amount.astype(int),
            "utilisation": utilisation,
            "months_since_arrears": np.where(ever_in_arrears, since_arrears, 999),
            "enquiries_6m": np.where(no_bureau_file, -9, enquiries),
            "years_employed": years_employed,
            "months_at_address": rng.integers(0, 240, rows),
            "channel": channel,
            "housing": housing,
            "purpose": purpose,
            "branch": rng.choice(["North", "East", "South", "West"], rows),
            "outcome": np.where(defaulted, "default", "repaid"),
        }
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).with_name("loan_book.csv.gz"))
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-drift", action="store_true", help="keep 2024 like the years before")
    options = parser.parse_args()
    book = loan_book(options.rows, options.seed, drift=not options.no_drift)
    compression = {"method": "gzip", "mtime": 0} if options.output.suffix == ".gz" else None
    book.to_csv(options.output, index=False, lineterminator="\n", compression=compression)
    print(f"Wrote {len(book):,} loans to {options.output}")
