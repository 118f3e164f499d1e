"""A built card with segments, a ratio, a date difference and a cross, from its printed table to its exports."""

from datetime import datetime
from fractions import Fraction

import pandas as pd
import pytest
import yaml

import scorecard
from examples.make_loan_book import loan_book
from tests.books import printed_cell, printed_row, read_rows, run
from tests.export.databases import assert_equals_python, open_database
from tests.export.test_python import loaded

pytestmark = pytest.mark.slow

DAY = "%d/%m/%Y"
CONFIG = {
    "data": {"path": "book.csv", "target": "outcome", "bad": "default", "id": "application_id"},
    "derive": {"loan_to_income": "amount / income", "months_on_file": "months_between(first_credit_on, applied_on)"},
    "crosses": {"job_by_housing": ["years_employed", "housing"]},
    "characteristics": {"enquiries_6m": {"special": [-9]}},
    "segments": {
        "thin": {
            "where": "months_on_file < 24 OR months_on_file IS NULL",
            "selection": {"fixed": ["utilisation", "loan_to_income"]},
        },
        "established": {"selection": {"fixed": ["loan_to_income", "months_on_file", "job_by_housing", "enquiries_6m"]}},
    },
    "output": "report",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("segmented")
    loan_book(8000).to_csv(folder / "book.csv", index=False, date_format=DAY)
    (folder / "config.yaml").write_text(yaml.safe_dump(CONFIG, sort_keys=False))
    for command in (("build", "config.yaml"), ("export", "report/scorecard.json", "--to", "sql", "-o", "card.sql")):
        done = run(*command, cwd=folder)
        assert done.returncode == 0, done.stderr
    return folder


def day(text):
    return datetime.strptime(text, DAY if "/" in text else "%Y-%m-%d")


def by_hand(printed, person):
    """The segment and the score, in exact arithmetic and from the printed rows alone."""
    months = ratio = ""
    if person["first_credit_on"] and person["applied_on"]:
        start, end = sorted(days := [day(person["first_credit_on"]), day(person["applied_on"])])
        completed = 12 * (end.year - start.year) + end.month - start.month - (end.day < start.day)
        months = completed if days[0] == start else -completed
    if person["amount"] and Fraction(person["income"] or 0):
        ratio = float(Fraction(person["amount"]) / Fraction(person["income"]))
    person = person | {"months_on_file": str(months), "loan_to_income": str(ratio)}
    segment, tables = "thin" if months == "" or months < 24 else "established", {}
    for row in printed:
        if row["segment"] == segment:
            tables.setdefault(row["characteristic"], []).append(row)
    rows = (printed_cell(t, person) if t[0]["kind"] == "cell" else printed_row(t, person[n]) for n, t in tables.items())
    total = sum(int(row["points"]) for row in rows)
    return segment, min(max(total, int(printed[0]["score_min"])), int(printed[0]["score_max"]))


@pytest.mark.parametrize("file", ["book.csv", "card.test.csv"])
def test_it_scores_alike_by_hand_in_python_and_in_sql(folder, file):
    card, printed = scorecard.load(folder / "report/scorecard.json"), read_rows(folder / "report/tables/points.csv")
    assert {"loan_to_income", "months_on_file", "job_by_housing"} <= {row["characteristic"] for row in printed}
    people, frame = read_rows(folder / file)[:1000], pd.read_csv(folder / file, nrows=1000)
    expected = [by_hand(printed, person) for person in people]
    assert {segment for segment, _ in expected} == {"thin", "established"}
    assert list(card.score(frame)[["segment", "score"]].itertuples(index=False, name=None)) == expected
    for score in (card.score_one, loaded(card)["score"]):
        assert [(found["segment"], found["score"]) for found in map(score, people)] == expected
    for dialect in ("sqlite", "duckdb"):
        with open_database(dialect) as database:
            assert_equals_python(database, card, frame)


def test_its_pack_passes_the_feed_check_and_scores_as_it_says(folder):
    done = run("score", "report/scorecard.json", "card.test.csv", "-o", "scores.csv", cwd=folder)
    assert done.returncode == 0, done.stderr
    pack, scores = pd.read_csv(folder / "card.test.csv"), pd.read_csv(folder / "scores.csv")
    assert (scores.score.tolist(), scores.segment.tolist()) == (
        pack.expected_score.tolist(),
        pack.expected_segment.tolist(),
    )
