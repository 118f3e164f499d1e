import sqlite3
from collections import Counter
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import scorecard
from scorecard.errors import ScorecardError
from tests.books import book, run

LONG = {"id": "id", "month": "month", "status": "late"}
DEFINED = LONG | {"bad_from": 3, "indeterminate_from": 2, "window": 12}


def long(*rows, columns="id month late"):
    return pd.DataFrame(rows, columns=columns.split())


def studied(statuses, frame=None, keys=LONG, **more):
    return scorecard.history({"data": {"id": "id"}, "history": keys | more}, frame=frame, history=statuses)


def counts(report, column="accounts"):
    return +Counter(report.tables["outcomes"].set_index("outcome")[column].to_dict())


def rolls(report, name="roll_rates"):
    return report.tables[name].set_index(["from", "to"])["count"].to_dict()


@pytest.fixture(scope="module")
def lender():
    """Few cure from three payments late, and few fall behind after their first year."""
    applicants, rng = book(2500).drop(columns="bad").rename_axis("id").reset_index(), np.random.default_rng(1)
    opened, late, months = rng.integers(0, 30, len(applicants)), np.zeros(len(applicants), int), []
    for age in range(42):
        slips = (0.16 if age < 10 else 0.01) * applicants.ratio
        late = np.minimum(late + 1, 5) * (rng.random(len(late)) < np.choose(late, [slips, 0.4, 0.5, 0.93, 0.98, 1]))
        months.append(pd.DataFrame({"id": applicants.id, "month": opened + age, "late": late}))
    return applicants, pd.concat(months).query("month < 42").reset_index(drop=True)


@pytest.mark.slow
def test_card_arrears_give_the_known_figures(shared):
    statuses, applicants = (pd.read_csv(shared / f"data/card_{n}.csv.gz") for n in ("arrears", "applications"))
    keys = {"month": "MONTHS_BALANCE", "status": "STATUS", "order": list("CX012345")}
    year, longer = (
        studied(statuses, applicants, keys, bad_from=2, indeterminate_from=1, window=window) for window in (12, 18)
    )
    names = ("good", "indeterminate", "bad", "too young")
    assert counts(year) == dict(zip(names, (32_516, 3_252, 415, 9_802), strict=True))
    assert counts(year, "applicants") == dict(zip(names, (25_452, 2_634, 380, 7_991), strict=True))
    assert counts(longer, "applicants") == dict(zip(names, (20_934, 2_421, 406, 12_696), strict=True))
    assert [rolls(year)[tuple(move)] for move in ("10", "11", "12", "23")] == [5_363, 3_412, 559, 257]


@pytest.mark.slow
@settings(max_examples=40)
@given(
    st.dictionaries(st.tuples(st.integers(0, 4), st.integers(-4, 5)), st.integers(0, 3), min_size=1, max_size=40),
    st.none() | st.lists(st.integers(-5, 6), min_size=5, max_size=5),
    st.integers(1, 5),
)
def test_outcomes_curves_and_rolls_match_brute_force(cells, opening, window):
    first, last = min(m for _, m in cells), max(m for _, m in cells)
    opened = {a: opening[a] if opening else min(m for b, m in cells if b == a) for a, _ in cells}

    def worst(account, start, end):
        return max(cells.get((account, opened[account] + age - 1), -1) for age in range(start, end + 1))

    def outcome(account):
        if opened[account] < first:
            return "opened earlier"
        if opened[account] + window - 1 > last:
            return "too young"
        return ["good", "indeterminate", "bad", "bad", "no history"][worst(account, 1, window)]

    statuses = long(*((a, m, late, opened[a]) for (a, m), late in cells.items()), columns="id month late start")
    report = studied(statuses, bad_from=2, indeterminate_from=1, window=window, opened=opening and "start")
    assert counts(report) == Counter(map(outcome, opened))
    assert rolls(report) == Counter(
        (str(s), str(cells[a, m + 1])) for (a, m), s in cells.items() if (a, m + 1) in cells
    )
    cohorts = {m: [a for a in opened if opened[a] == m] for m in sorted(set(opened.values())) if m >= first}
    assert list(report.tables["vintages"].itertuples(index=False, name=None)) == [
        (str(month), age, len(own), sum(worst(a, 1, age) >= 2 for a in own) / len(own))
        for month, own in cohorts.items()
        for age in range(1, last - month + 2)
    ]
    n = report.study.roll_window
    pairs = [(worst(a, 1, n), worst(a, n + 1, 2 * n)) for a in opened if first <= opened[a] <= last - 2 * n + 1]
    assert rolls(report, "window_roll_rates") == Counter((str(a), str(b)) for a, b in pairs if min(a, b) >= 0)


def test_the_proposal_finds_where_cures_end_and_curves_flatten(lender):
    proposal = studied(lender[1]).proposal
    assert (proposal.bad_from, proposal.indeterminate_from) == ("3", "2")
    assert 10 <= proposal.window <= 14


def test_days_late_are_banded_by_thirty(lender):
    days = (lender[1].late * 30 + np.arange(len(lender[1])) % 30) * (lender[1].late > 0)
    report = studied(lender[1].assign(late=days))
    assert report.proposal.bad_from == "90"
    assert ("30 to 59", "60 to 89") in rolls(report)


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%Y%m", "%b-%y", "%d.%m.%Y", "wide %Y-%m", "wide late_%Y%m", "listed"])
def test_every_layout_and_spelling_gives_the_same_tables(lender, form):
    statuses = lender[1].query("id < 150").sample(frac=0.9, random_state=0)
    expected = studied(statuses, keys=DEFINED)
    ends = pd.date_range("2020-01-31", periods=42, freq="ME").strftime(form.removeprefix("wide "))
    other, keys = statuses.assign(month=ends[statuses.month]), DEFINED
    if form == "listed":
        other = statuses.pivot(index="id", columns="month", values="late").add_prefix("m").reset_index()
        keys = DEFINED | {"month": None, "status": list(other.columns[1:])}
    elif "wide" in form:
        other = other.pivot(index="id", columns="month", values="late").iloc[:, ::-1].reset_index()
        keys = DEFINED | {"month": None, "status": "late_*" if "late" in form else None}
    found = studied(other, keys=keys)
    assert (counts(found), rolls(found)) == (counts(expected), rolls(expected))
    assert found.tables["maturity"].equals(expected.tables["maturity"])


@pytest.mark.parametrize("start", [0, 1])
def test_months_on_book_are_placed_by_the_opening_date(lender, start):
    opened = lender[1].groupby("id").month.transform("min")
    days = pd.date_range("2020-01-01", periods=42, freq="MS")[opened]
    on_book = lender[1].assign(month=lender[1].month - opened + start, start=days)
    assert counts(studied(on_book, keys=DEFINED, opened="start")) == counts(studied(lender[1], keys=DEFINED))
    with pytest.raises(ScorecardError, match="Give both in the same way"):
        studied(lender[1].assign(start=days), opened="start")


def test_a_row_of_totals_is_no_account_and_nobody_on_time_is_bad():
    rows = [(f"A{account}", month, 0) for account in range(5) for month in range(3)]
    assert counts(studied(long(*rows, ("Total", None, 0)))) == {"good": 5}


def test_ids_match_across_types_and_the_opening_month_may_be_in_the_data():
    applicants = pd.DataFrame({"id": [1.0, 2.0, 3.0, None], "start": ["2024-01-15", "2023-12-01", "2024-01-02", None]})
    statuses = long(("0001", "2024-01", 0), (" 1", "2024-02", 2), ("1", "2024-02", 2), ("002", "2024-01", 0))
    report = studied(statuses, applicants, opened="start", bad_from=2, window=2)
    assert counts(report, "applicants") == {"bad": 1, "opened earlier": 1, "no history": 2}


@pytest.mark.parametrize(
    ("rows", "keys", "message"),
    [
        ([("A7", "2024-03-01", 0), ("A7", "2024-03-31", 2)], {}, "account 'A7' in month 2024-03: '0' .* and '2'"),
        ([(1, 1, "C")], {}, "'C' is no number. Set history.order"),
        ([(1, 1, "Z")], {"order": ["C", 1]}, "'Z' is not in history.order"),
        ([(1, 1, 0), (1, None, 1)], {}, "is no month"),
        ([(1, 1, 0), (None, 2, 1)], {}, "names no account"),
        ([(1, 21915, 0), (1, 21946, 1)], {}, "seem to count days"),
        ([(1, 1, 0), (1, 9999, 1)], {}, "limit is 1,200 months"),
        ([(1, 1, None)], {}, "holds no statuses"),
        ([(1, 1, 0), (1, 2, 0)], {"opened": "month"}, "opens account '1'"),
        ([(1, 1, 0)], {"month": None}, "history.month is missing"),
        ([(1, 1, 0)], {"bad_from": 1, "indeterminate_from": 2}, "milder than bad_from"),
        ([(1, 1, 0)], {"bad_from": "D", "order": [0, 1]}, "bad_from: D, which is not in order"),
    ],
)
def test_a_faulty_history_is_refused_with_its_cause(rows, keys, message):
    with pytest.raises(ScorecardError, match=message):
        studied(long(*rows), **keys)


@pytest.mark.parametrize(
    ("data", "keys", "message"),
    [
        ({"id": "id", "target": "home"}, DEFINED, "both history and data.target"),
        ({}, DEFINED, "joined on data.id"),
        ({"id": "income"}, DEFINED, "No id in column 'income'"),
        ({"id": "id"}, DEFINED | {"bad_from": 9}, "needs goods and bads.* bad 0,"),
        ({"id": "id"}, LONG, "needs history.bad_from and history.window"),
    ],
)
def test_a_build_says_what_its_history_lacks(lender, data, keys, message):
    with pytest.raises(ScorecardError, match=message):
        scorecard.fit(lender[0], {"data": data, "history": keys}, history=lender[1].query("id < 99"))


def test_statuses_beside_the_application_are_no_candidates(lender):
    wide = lender[1].pivot(index="id", columns="month", values="late").add_prefix("late_")
    both, keys = lender[0].join(wide), DEFINED | {"month": None, "status": "late_*"}
    result = scorecard.fit(both, {"data": {"id": "id", "exclude": "late_3"}, "history": keys}, history=both)
    assert set(result.data.readings) == {"ratio", "income", "home"}


@pytest.mark.slow
def test_a_card_is_built_from_a_history_and_checked_by_the_same_definition(lender, tmp_path):
    applicants, statuses = lender[0], lender[1].query("id >= 10")
    applicants.to_csv(tmp_path / "applied.csv", index=False)
    with closing(sqlite3.connect(tmp_path / "bank.db")) as bank:
        statuses.to_sql("arrears", bank, index=False)
    keys = DEFINED | {"path": "bank.db", "table": "arrears", "window": 18}
    config = tmp_path / "config.yaml"
    config.write_text(yaml.safe_dump({"data": {"path": "applied.csv", "id": "id"}, "history": keys}))
    result = scorecard.build(config, tmp_path / "card")

    opened = statuses.groupby("id").month.transform("min")
    worst = statuses[(statuses.month < opened + 18) & (opened + 17 <= 41)].groupby("id").late.max()
    labelled = applicants.assign(bad=(worst >= 3).astype(int)[worst != 2])
    plain = scorecard.fit(labelled, {"data": {"id": "id", "target": "bad", "bad": 1}})
    assert result.points.points.tolist() == plain.points.points.tolist()
    steps = pd.read_csv(tmp_path / "card/tables/waterfall.csv").set_index("step").rows
    assert steps["Left out: The account has no history"] == 10
    assert steps["Left out: The account is too young"] == len(applicants) - 10 - len(worst)
    assert steps["Left out: The outcome is indeterminate"] == (worst == 2).sum()
    assert "history_first_month" in [finding.topic for finding in result.findings]
    page = (tmp_path / "card/report.html").read_text(encoding="utf-8")
    assert "first 18 months on book is 3 or worse" in page
    assert "Vintage curves" in page

    card = scorecard.load(tmp_path / "card")
    expected = scorecard.monitor(plain.card, labelled).tables["performance"]
    assert scorecard.monitor(card, applicants, history=statuses).tables["performance"].equals(expected)
    assert scorecard.monitor(plain.card, applicants, history=config).tables["performance"].equals(expected)
    assert scorecard.recalibrate(card, applicants, history=statuses).bad_rate == pytest.approx(labelled.bad.mean())
    assert scorecard.compare("ratio", card, applicants, history=statuses).test is not None
    with pytest.raises(ScorecardError, match="no definition of bad"):
        scorecard.monitor(plain.card, applicants, history=statuses)
    line = "monitor card applied.csv --history bank.db --history-table arrears -o watch"
    assert "18 months" in run(*line.split(), cwd=tmp_path).stdout
    assert "add --history" in " ".join(scorecard.monitor(card, applicants).run.data.notes)
    with scorecard.Workbench(config) as bench:
        assert bench.fit().card.source.history == card.source.history
        assert bench.build(history={"window": 6}).card.baseline.rows > card.baseline.rows
