"""Made-up applicants, and short ways to build on them."""

import csv
import io
import json
import subprocess
import sys
from contextlib import chdir, nullcontext, redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import yaml

import scorecard
from scorecard.cli.commands import main

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"


def outcomes(log_odds_of_bad, seed=0):
    log_odds_of_bad = np.asarray(log_odds_of_bad, dtype=float)
    draw = np.random.default_rng([seed, 99]).random(len(log_odds_of_bad))
    return (draw < 1 / (1 + np.exp(-log_odds_of_bad))).astype(int)


def book(rows=3000, seed=0):
    """Three real characteristics and an outcome, `bad`."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "ratio": rng.integers(0, 100, rows) / 100,
            "income": np.round(rng.lognormal(10, 0.5, rows), -2),
            "home": rng.choice(["own", "rent", "free"], rows, p=[0.4, 0.4, 0.2]),
        }
    )
    risk = -2.6 + 2 * frame.ratio - (np.log(frame.income) - 10) + frame.home.map({"own": 0, "rent": 0.8, "free": 0.4})
    return frame.assign(bad=outcomes(risk, seed))


def settings(data=None, **sections):
    """A config for `book`, with no test sample unless one is asked for."""
    return {"data": {"target": "bad", "bad": 1, **(data or {})}, "samples": {"test": 0}, **sections}


def fit(frame, data=None, **sections):
    return scorecard.fit(frame, settings(data, **sections))


def rows_of(result, characteristic):
    return result.points[result.points.characteristic == characteristic].reset_index(drop=True)


def status(result):
    return dict(zip(result.selection.characteristic, result.selection.status, strict=True))


def reason(result, characteristic):
    return result.selection.set_index("characteristic").reason[characteristic]


def topics(result):
    return [finding.topic for finding in result.findings]


def write_config(folder, frame, data=None, **sections):
    frame.to_csv(folder / "book.csv", index=False)
    path = folder / "config.yaml"
    path.write_text(yaml.safe_dump(settings({"path": "book.csv", **(data or {})}, **sections)), encoding="utf-8")
    return path


def run(*arguments, cwd=None):
    """The command line, in this process, which spares its imports."""
    out, errors, status = io.StringIO(), io.StringIO(), 0
    with (
        chdir(cwd or "."),
        redirect_stdout(out),
        redirect_stderr(errors),
        patch("sys.argv", ["scorecard", *map(str, arguments)]),
        patch("scorecard.second_process.second_process", nullcontext),
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), errors.getvalue())


def run_fresh(*arguments, cwd=None):
    command = [sys.executable, "-m", "scorecard", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, check=False)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def printed_row(table, cell):
    """The row of one characteristic's printed table that a person would pick for a cell's text."""
    text = cell.strip().lower()
    by_kind = {row["kind"]: row for row in table}
    if text == "":
        return by_kind["missing"]
    for row in table:
        if row["values"] and text in [v.lower() for v in json.loads(row["values"]) if isinstance(v, str)]:
            return row
    if "other" in by_kind:
        return by_kind["other"]
    for row in table:
        if row["kind"] == "special" and float(text) in json.loads(row["values"]):
            return row
    (row,) = [
        row
        for row in table
        if row["kind"] == "range"
        and (row["lower"] == "" or float(text) >= float(row["lower"]))
        and (row["upper"] == "" or float(text) < float(row["upper"]))
    ]
    return row


_parsed = cache(json.loads)


def printed_cell(table, person):
    """The one row of a cross whose `values` hold both of the applicant's."""

    def lists(part, text):
        return any(
            text == v.lower() if isinstance(v, str) else pd.to_numeric(text, errors="coerce") == v
            for v in part.get("values", ())
        )

    def takes(part, name):
        text = person[name].strip().lower()
        if not text:
            return part["kind"] == "missing"
        if any(lists(one, text) for row in table for one in _parsed(row["values"])[name]):
            return lists(part, text)
        if part["kind"] != "range":
            return part["kind"] == "other"
        lower, upper = part["lower"], part["upper"]
        return (lower is None or float(text) >= lower) and (upper is None or float(text) < upper)

    (row,) = [
        row
        for row in table
        if all(any(takes(part, name) for part in parts) for name, parts in _parsed(row["values"]).items())
    ]
    return row


def score_by_hand(points_csv, applicants):
    """Scores from points.csv alone, for applicants given as mappings of text."""
    tables = {}
    for row in read_rows(points_csv):
        tables.setdefault(row["characteristic"], []).append(row)
    lowest, highest = int(row["score_min"]), int(row["score_max"])

    def printed(table, name, person):
        return printed_cell(table, person) if table[0]["kind"] == "cell" else printed_row(table, person[name])

    totals = (sum(int(printed(t, name, person)["points"]) for name, t in tables.items()) for person in applicants)
    return [min(max(total, lowest), highest) for total in totals]
