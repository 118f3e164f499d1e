import numpy as np
import pytest
import yaml

import scorecard
from scorecard.reporting.bins_file import is_edited
from tests.books import book, fit, rows_of, settings, topics, write_config


def messy(seed=0):
    frame = book(4000, seed).replace({"free": "no: 01, 'x'"})
    frame.loc[:199, "income"], frame.loc[200:299, "income"] = np.nan, -9
    return frame.rename(columns={"ratio": "yes"})


@pytest.mark.slow
@pytest.mark.parametrize("method", ["woe", "bins"])
def test_the_unedited_file_gives_the_same_card_and_is_never_overwritten(tmp_path, method):
    sections = {"output": "out", "model": {"method": method}, "characteristics": {"income": {"special": -9}}}
    first = scorecard.build(write_config(tmp_path, messy(), **sections))
    written = (tmp_path / "out/bins.yaml").read_bytes()
    again = scorecard.build(write_config(tmp_path, messy(), bins="out/bins.yaml", **sections))
    assert (again.card.hash, again.overrides, topics(again)) == (first.card.hash, [], topics(first))
    assert (tmp_path / "out/bins.yaml").read_bytes() == (tmp_path / "out/bins.new.yaml").read_bytes() == written


@pytest.mark.slow
def test_on_new_data_the_bins_stay_and_the_rest_is_refitted(tmp_path):
    first = scorecard.build(write_config(tmp_path, messy(), output="out"))
    again = scorecard.build(write_config(tmp_path, messy(1), output="new", bins="out/bins.yaml"))
    assert again.card.bins == first.card.bins
    assert again.points.points.tolist() != first.points.points.tolist()


@pytest.mark.slow
def test_edits_survive_every_build_even_when_the_config_does_not_name_them(tmp_path):
    scorecard.build(write_config(tmp_path, book(), output="out"))
    path = tmp_path / "out/bins.yaml"
    entries = yaml.safe_load(path.read_text(encoding="utf-8"))
    entries["ratio"] = {"cuts": [0.5], "reason": "Policy"}
    path.write_text(edited := yaml.safe_dump(entries))
    scorecard.build(write_config(tmp_path, book(), output="out"))
    result = scorecard.build(write_config(tmp_path, book(), output="out", bins="out/bins.yaml"))
    assert (path.read_text(), result.card.bins["ratio"].cuts) == (edited, (0.5,))
    assert yaml.safe_load((tmp_path / "out/bins.new.yaml").read_text())["ratio"] == entries["ratio"]

    scorecard.build(write_config(tmp_path, book(), output="out", bins="out/bins.new.yaml"))
    assert path.read_text() == edited
    assert not is_edited(tmp_path / "out/bins.new2.yaml")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bins.yaml", "bins.new.yaml"])
def test_a_build_says_when_it_ignores_an_edited_file(tmp_path, caplog, name):
    result = scorecard.build(write_config(tmp_path, book(), output="out"))
    result.save(tmp_path / "out")
    (tmp_path / "out" / name).write_text("ratio: {cuts: [0.5]}")
    scorecard.build(write_config(tmp_path, book(), output="out", bins=f"out/{name}"))
    assert caplog.messages == []
    scorecard.build(write_config(tmp_path, book(), output="out"))
    result.save(tmp_path / "out")
    assert [f"{name} has been edited, but this build ignored it" in text for text in caplog.messages] == [True, True]


@pytest.mark.slow
def test_the_config_wins_over_the_file_key_by_key(tmp_path):
    (tmp_path / "b.yaml").write_text("ratio: {cuts: [0.5], label: Old}\nINCOME: {cuts: [20000]}")
    own = {"ratio": {"label": "Debt ratio"}, "income": {"cuts": [30000]}}
    result = scorecard.build(write_config(tmp_path, book(), bins="b.yaml", characteristics=own))
    assert (result.card.bins["ratio"].cuts, result.card.bins["income"].cuts) == ((0.5,), (30000,))
    assert "Debt ratio" in set(result.card.score(book()).reason_1)


def test_a_mistake_in_the_file_is_named_with_its_line(tmp_path):
    (tmp_path / "b.yaml").write_text("ratio:\n  cut: [0.5]")
    with pytest.raises(scorecard.ScorecardError, match=r"b\.yaml, line 2: .*Did you mean 'cuts'"):
        scorecard.build(write_config(tmp_path, book(), bins="b.yaml"))


def test_joined_rows_share_the_woe_of_their_counts_together():
    frame = messy()
    own = {"cuts": [15_000, 30_000], "special": [-9], "join": {"missing": 20_000, -9: 20_000}}
    table = rows_of(fit(frame, characteristics={"income": own}), "income")
    together = frame.bad[~(frame.income.between(0, 14_999) | (frame.income >= 30_000))]
    woe = np.log((1 - together).sum() / (1 - frame.bad).sum() / (together.sum() / frame.bad.sum()))
    assert table.woe[[1, 3, 4]].tolist() == pytest.approx([woe] * 3)
    assert (table.points[[1, 3, 4]].nunique(), table.rows[4], table.joined_to[4]) == (1, 200, "15000 to under 30000")


@pytest.mark.parametrize("method", ["woe", "bins"])
def test_blanks_can_be_neutral_or_joined_to_a_level_that_none_had(method):
    own = {"income": {"blanks": "neutral"}, "home": {"join": {"missing": "OWN"}}}
    result = fit(messy(), characteristics=own, model={"method": method})
    assert rows_of(result, "income")[["woe", "log_odds"]].iloc[-1].tolist() == [0, 0]
    scored = result.card.score(messy().head(2).assign(home=["own", None], income=2e4), points=True)
    assert (scored.points_home.nunique(), scored["flags"][1]) == (1, "")


@pytest.mark.parametrize(
    ("own", "cause"),
    [
        ({"ratio": {"join": {5: 0.5}}}, "'5' cannot be joined"),
        ({"home": {"join": {"missing": "tent"}}}, "'tent' is in no bin"),
        ({"home": {"join": {"missing": "other", "other": "own"}}}, "both joins and is joined"),
        ({"home": {"join": {"missing": "own"}, "blanks": "neutral"}}, "choose one"),
    ],
)
def test_a_join_that_cannot_be_made_is_an_error(own, cause):
    with pytest.raises(scorecard.ScorecardError, match=cause):
        fit(book(), characteristics=own)


def test_an_override_is_listed_with_what_it_costs_against_the_automatic_card():
    samples = {"test": 0.3}
    automatic = fit(book(), samples=samples)
    result = fit(book(), samples=samples, characteristics={"ratio": {"max_bins": 2, "reason": "Simple"}})
    (row,) = result.tables["overrides"].itertuples()
    assert (row.override, row.reason, result.card.bins["ratio"].ordinary) == ("max_bins 2", "Simple", 2)
    assert row.iv_cost == pytest.approx(automatic.trail.tables["ratio"].iv - result.trail.tables["ratio"].iv)
    costs = (automatic.performance.gini - result.performance.gini).tolist()
    assert [row.gini_cost_development, row.gini_cost_test] == pytest.approx(costs, abs=1e-4)
    assert row.gini_cost_development > 0.005


@pytest.mark.slow
def test_a_notebook_shows_tables_and_plots_without_restyling_itself():
    shown = fit(book())._repr_html_()
    assert "<table" in shown
    assert "<svg" in shown
    assert shown.startswith("<style>.scorecard-report {\n& {")
    assert "<body" not in shown


@pytest.mark.slow
def test_the_reports_show_every_option_at_once(tmp_path):
    config = settings(
        model={"method": "bins", "l1": "auto", "l2": 3, "class_weight": 2},
        samples={"cross_validate": 3},
        characteristics={"ratio": {"cuts": [0.5], "reason": "Policy bands", "label": "Debt ratio"}},
    )
    scorecard.fit(book(), config, rejects=book(500, 1).drop(columns="bad")).save(tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    shown = [
        "Policy bands",
        "Debt ratio (ratio)",
        "Which model this is",
        "along the path",
        "Times chosen",
        "Points, before",
    ]
    assert [text for text in shown if text not in page] == []


@pytest.mark.slow
def test_the_config_still_counts_beside_an_unedited_file(tmp_path):
    fit(messy(), {"special": [-1]}).save(tmp_path)
    result = fit(messy(), {"special": [-9]}, bins=tmp_path / "bins.yaml", characteristics={"yes": {"max_bins": 2}})
    assert result.card.bins["income"].special == (-9,)
    assert "yes" in [finding.characteristic for finding in result.findings if finding.topic == "manual_breach"]


def test_a_column_that_only_the_bins_file_names_is_blamed_on_it(tmp_path):
    (tmp_path / "bins.yaml").write_text("amount: {cuts: [5]}")
    with pytest.raises(scorecard.ScorecardError, match=r"bins\.yaml names 'amount'"):
        scorecard.build(write_config(tmp_path, book(), bins="bins.yaml"))
