import numpy as np
import pandas as pd
import pytest

import scorecard
from scorecard.config.loading import load_config
from tests.books import book, outcomes, run, settings, write_config

pytestmark = pytest.mark.slow
PLAIN = {"model": {"method": "woe"}, "binning": {"shape": "auto"}}


def suggested(frame, data=None, **sections):
    return scorecard.suggest(settings(data, **PLAIN | sections), frame=frame, boosting=False)


def chequered(first="a", second="b", rows=3000):
    rng = np.random.default_rng(0)
    a, b, c = rng.integers(0, 2, rows), rng.integers(0, 2, rows), rng.standard_normal(rows).round(2)
    return pd.DataFrame({first: a, second: b, "c": c, "bad": outcomes(-2.5 + 1.8 * (a ^ b) + 0.6 * c)})


def dated(column, days):
    rng = np.random.default_rng(0)
    applied = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 3000, 3000), "D")
    span, c = rng.integers(0, 1500, 3000), rng.standard_normal(3000).round(2)
    dates = {"applied": applied, column: applied + pd.to_timedelta(days * span, "D")}
    frame = pd.DataFrame({name: one.strftime("%Y-%m-%d") for name, one in dates.items()})
    return frame.assign(c=c, bad=outcomes(-0.5 - span / 600 + 0.6 * c))


def test_the_new_config_builds_from_another_folder_with_the_comments_and_a_better_gini(tmp_path):
    path = write_config(tmp_path, chequered("has phone", "order"), samples={"test": 0.3})
    path.write_text(before := "# Mine.\n" + path.read_text())
    done = run("suggest", path, "-o", new := tmp_path / "next" / "new.yaml")
    assert done.returncode == 0 and "Cross has phone with order" in done.stdout and "Gradient boosting" in done.stdout
    assert new.read_text().startswith("# Mine.\n") and path.read_text() == before
    assert scorecard.Workbench(new).fit().gini["test"] > scorecard.Workbench(path).fit().gini["test"] + 0.1


def test_a_ratio_is_found_and_the_gains_add_up():
    rng = np.random.default_rng(0)
    income, share = rng.lognormal(10, 1, 4000).round(), rng.uniform(0.1, 0.8, 4000)
    frame = pd.DataFrame({"net income": income, "loan": (income * share).round(), "bad": outcomes(-4 + 5 * share)})
    found = suggested(frame)
    assert found.proposals[0].patch == {"derive": {"loan_to_net_income": 'loan / "net income"'}}
    assert found.gini_before + sum(one.gain for one in found.proposals) == pytest.approx(found.gini)
    assert (found.config.model.method, found.config.binning.shape) == ("woe", "auto")


def test_levels_with_other_slopes_become_a_segment():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_normal((6000, 4)).round(2), columns=list("abcd"))
    channel = rng.choice(["broker's", "branch"], 6000)
    risk = -1.5 + np.where(channel == "branch", 0.7, -0.3) * frame.sum(axis=1)
    first = suggested(frame.assign(channel=channel, bad=outcomes(risk))).proposals[0]
    assert first.kind == "segments" and "channel IN ('broker''s')" in first.text and first.gain > 0.05


@pytest.mark.parametrize("data", [{"date": "applied"}, {}])
def test_the_time_from_an_earlier_date_to_the_application_is_found(data):
    found = suggested(dated("first line", -1), data, samples={"test": 0, "out_of_time": 0})
    assert list(found.patch["derive"].values()) == ['months_between("first line", applied)']


@pytest.mark.parametrize(
    ("column", "days", "data"),
    [("seen", 1, {"date": "applied"}), ("default_date", 1, {}), ("seen", -1, {"date": "applied", "exclude": "seen"})],
)
def test_a_later_or_excluded_date_is_not_used(column, days, data):
    assert not suggested(dated(column, days), data, samples={"test": 0, "out_of_time": 0}).proposals


@pytest.mark.parametrize(
    ("name", "sections"),
    [
        ("sex", {"characteristics": {"sex": {"keep": True}}}),
        ("recoveries", {}),
        ("a", {"data": {"exclude": ["a"]}}),
        ("a", {"data": {"include": ["b", "c"]}}),
        ("a", {"data": {"exclude": ["a"]}, "crosses": {"mine": ["a", "c"]}}),
        ("a", {"selection": {"fixed": ["c"]}}),
    ],
)
def test_a_column_that_is_barred_enters_no_suggestion(name, sections):
    assert not suggested(chequered(name), **sections).proposals


def test_held_back_outcomes_change_nothing():
    frame = chequered().assign(part=np.where(np.arange(3000) % 4, "development", "test"))
    flipped = frame.assign(bad=np.where(frame.part == "test", 1 - frame.bad, frame.bad))
    first, second = (suggested(one, samples={"column": "part"}).proposals for one in (frame, flipped))
    assert first and first == second


def test_an_additive_book_gets_no_term():
    assert sum(bool(suggested(book(2000, seed)).proposals) for seed in range(10)) <= 1


def test_noise_leaves_the_config_as_it_is_and_says_that_no_card_builds(tmp_path):
    path = write_config(tmp_path, book(1000).assign(bad=outcomes(np.full(1000, -1.5), 5)))
    done = run("suggest", path, "-o", tmp_path / "new.yaml")
    assert "No card can be built" in done.stdout and load_config(tmp_path / "new.yaml") == load_config(path)


@pytest.mark.parametrize("output", ["config.yaml", "book.csv"])
def test_no_input_is_replaced(tmp_path, output):
    path = write_config(tmp_path, book(200))
    before = (tmp_path / output).read_bytes()
    done = run("suggest", path, "-o", tmp_path / output)
    assert done.returncode == 2 and "own input" in done.stderr and (tmp_path / output).read_bytes() == before


def test_noise_gets_no_change_of_any_kind():
    frames = (book(1500, seed).assign(bad=outcomes(np.full(1500, -1.5), seed + 20)) for seed in range(10))
    assert sum(bool(scorecard.suggest(settings(), frame=one, boosting=False).proposals) for one in frames) <= 1
