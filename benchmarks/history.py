"""Ten million account-months, shuffled, from a CSV file: `scorecard history`, and then a build."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from measure import measured

import scorecard

ACCOUNTS, MONTHS, AGE = 400_000, 60, 25
CONFIG = """
data: {path: applications.csv, id: account}
history: {path: arrears.csv, month: month, status: late, bad_from: 3, indeterminate_from: 2, window: 18}
"""


def write(folder):
    rng = np.random.default_rng(0)
    ids, ratio = pa.array([f"A{number:07}" for number in range(ACCOUNTS)]), rng.random(ACCOUNTS).round(2)
    late = np.zeros((ACCOUNTS, AGE), np.int8)
    for age in range(1, AGE):
        before = late[:, age - 1]
        late[:, age] = (before + 1) * (rng.random(ACCOUNTS) < np.where(before, 0.2 + 0.25 * before, 0.06 * ratio))
    month = (rng.integers(0, MONTHS - AGE, ACCOUNTS)[:, None] + np.arange(AGE)).ravel()
    order = rng.permutation(late.size)
    days = (np.datetime64("2019-01") + month[order]).astype("datetime64[D]")
    arrears = pa.table({"account": ids.take(order // AGE), "month": days, "late": late.ravel()[order]})
    pyarrow.csv.write_csv(arrears, folder / "arrears.csv")
    pyarrow.csv.write_csv(pa.table({"account": ids, "ratio": ratio}), folder / "applications.csv")
    (folder / "config.yaml").write_text(CONFIG)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder, slowest = Path(name), 0
        write(folder)
        for command in (scorecard.history, scorecard.build):
            _, cost = measured(lambda run=command: run(folder / "config.yaml", folder / run.__name__))
            print(f"{command.__name__}: {cost['seconds']:.1f} s, {cost['peak_gb']:.1f} GB")
            slowest = max(slowest, cost["seconds"])
    sys.exit(slowest > 60)
