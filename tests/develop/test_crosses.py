import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
import yaml
from openpyxl import load_workbook

import scorecard
from scorecard.errors import ConfigError, DriftError
from scorecard.reporting.compare.points import characteristic_changes
from tests.books import (
    book,
    fit,
    outcomes,
    read_rows,
    reason,
    rows_of,
    run,
    score_by_hand,
    settings,
    status,
    topics,
    write_config,
)

BOTH = {"both": ["a", "b"]}
RATIO_BY_HOME = {"both": ["ratio", "home"]}


def flags(rows=3000, seed=0, effect=0.8):
    """Two flags that matter only together."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"a": rng.integers(0, 2, rows), "b": rng.choice(["yes", "no"], rows), "x": rng.normal(size=rows).round(2)}
    )
    return frame.assign(
        bad=outcomes(-1.8 + 0.6 * frame.x + effect * np.where(frame.a == (frame.b == "yes"), 1, -1), seed)
    )


def untidy(rows=5000, seed=0):
    """The ratio is bad for renters alone. Both sides have blanks, and it has codes."""
    rng, frame = np.random.default_rng(seed), book(rows, seed)
    risk = -2 + 3 * (frame.ratio - 0.5) * np.where(frame.home == "rent", 1, -0.5) - (np.log(frame.income) - 10)
    frame = frame.assign(bad=outcomes(risk, seed), ratio=frame.ratio.astype(object))
    for value, share in ((None, 0.08), (-9, 0.04), ("NOHIT", 0.01)):
        frame.loc[rng.random(rows) < share, "ratio"] = value
    frame.loc[rng.random(rows) < 0.05, "home"] = None
    return frame


def fit_untidy(**sections):
    return fit(untidy(), {"special": [-9, "NOHIT"]}, crosses=RATIO_BY_HOME, **sections)


usual = cache(fit_untidy)


@pytest.mark.parametrize("method", ["woe", "bins"])
def test_two_flags_that_matter_only_together_get_on_the_card(method):
    result = fit(flags(), crosses=BOTH, model={"method": method})
    assert set(result.card.bins) == {"both", "x"}
    score = {(a, b): result.card.score_one({"a": a, "b": b, "x": 0})["score"] for a in (0, 1) for b in ("yes", "no")}
    assert min(score[0, "yes"], score[1, "no"]) > max(score[1, "yes"], score[0, "no"]) + 20
    assert result.card.score_one({"a": 1, "b": "yes", "x": -3})["reasons"] == ["both"]


def test_a_cross_that_adds_nothing_leaves_the_card_to_its_sides():
    result = fit(book(), crosses=RATIO_BY_HOME)
    assert "adds to its sides cannot be told from noise" in reason(result, "both")
    assert result.card.hash == fit(book()).card.hash


def test_a_cross_of_noise_is_screened_out_unless_it_is_fixed():
    assert status(fit(flags(effect=0), crosses=BOTH))["both"] == "noise"
    assert set(fit(flags(effect=0), crosses=BOTH, selection={"fixed": ["x", "Both"]}).card.bins) == {"x", "both"}


def test_excluded_sides_serve_the_cross_alone_which_then_need_not_add_to_them():
    result = fit(book(), {"exclude": ["ratio", "home"]}, crosses=RATIO_BY_HOME)
    assert status(result) == {"both": "selected", "income": "selected", "ratio": "excluded", "home": "excluded"}


def test_a_cross_inherits_a_prohibited_side_and_a_leak():
    assert (
        status(fit(flags().rename(columns={"b": "gender"}), crosses={"both": ["a", "gender"]}))["both"] == "prohibited"
    )
    result = fit(flags().assign(late=lambda frame: frame.bad), crosses={"both": ["a", "late"]})
    assert status(result)["both"] == "leak" and "made from late" in reason(result, "both")


@pytest.mark.parametrize(("method", "sides"), [("woe", ["age", "home"]), ("bins", ["home", "age"])])
def test_the_age_rule_holds_in_every_row_of_the_grid(method, sides):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"age": rng.integers(18, 85, 5000), "home": rng.choice(["own", "rent", None], 5000)})
    frame["bad"] = outcomes(-2 + (frame.age - 50) / 20 * np.where(frame.home == "own", -1, 1))
    common = {"crosses": {"both": sides}, "model": {"method": method}}
    assert "age_rule" in topics(fit(frame, **common))
    card = fit(frame, characteristics={"age": {"age_rule": True}}, **common).card
    assert "both" in card.bins
    for home in ("own", "rent", "new", None):
        scores = [card.score_one({"age": age, "home": home})["score"] for age in range(18, 90)]
        assert min(scores[62 - 18 :]) >= max(scores[: 62 - 18])


def test_a_few_lucky_blanks_earn_no_more_than_the_worst_cell_proves():
    frame = flags().astype({"a": float})
    frame.loc[frame.index[frame.bad == 0][:12], "a"] = np.nan
    result = fit(frame, crosses=BOTH)
    rows = rows_of(result, "both")
    assert rows[rows.bin.str.startswith("a (missing)")].points.max() < rows.points[:4].mean()
    unseen = result.card.score_one({"a": 1, "b": "maybe", "x": 0})
    assert (
        unseen["flags"] == "both"
        and rows[rows.bin.str.contains("b (other)", regex=False)].points.max() == rows.points.min()
    )


def test_the_analyst_can_fix_the_sides_and_the_cells():
    sides = {"ratio": {"cuts": [0.3, 0.6]}, "home": {"groups": [["own", "free"], ["Rent"]]}}
    assert fit_untidy(characteristics={"both": {"sides": sides}}).card.bins["both"].ordinary == 6
    result = fit_untidy(characteristics={"both": {"sides": sides, "cells": [[1, 2], [1, 3], [4, 3]]}})
    assert rows_of(result, "both").bin[:4].tolist() == [
        "ratio under 0.6 & home own; free", "ratio under 0.3 & home rent",
        "ratio 0.3 and over & home rent", "ratio 0.6 and over & home own; free",
    ]  # fmt: skip


SIDES = {"a": {"cuts": [1]}, "b": {"groups": [["yes"], ["no"]]}}


@pytest.mark.parametrize(
    ("crosses", "own", "message"),
    [
        ({"both": ["a"]}, {}, "must list two columns"),
        ({"both": ["a", "A"]}, {}, "with itself"),
        ({"both": ["a", "bb"]}, {}, "names 'bb', but"),
        ({"both": ["a", "bad"]}, {}, "It is the target column"),
        ({"x": ["a", "b"]}, {}, "has the name of a column"),
        (BOTH | {"again": ["b", "a"]}, {}, "same two sides"),
        (BOTH | {"three": ["both", "x"]}, {}, "a cross as a side"),
        (BOTH, {"both": {"cuts": [1]}}, "no setting of a cross"),
        (BOTH, {"x": {"sides": SIDES}}, "needs an entry in crosses"),
        (BOTH, {"both": {"sides": {"b": {"cuts": [1]}}}}, "holds levels"),
        (BOTH, {"both": {"sides": SIDES, "cells": [[1, 2]]}}, "must have 2 lines of 2"),
        (BOTH, {"both": {"sides": SIDES, "cells": [[1, 2], [2, 1]]}}, "no rectangle"),
    ],
)
def test_a_faulty_cross_is_one_error_that_names_the_cause(crosses, own, message):
    with pytest.raises(ConfigError, match=message):
        fit(flags(600), crosses=crosses, characteristics=own)


def test_a_cell_with_a_blank_side_has_a_wording_that_is_true_of_it():
    card = fit(flags(), crosses=BOTH, characteristics={"both": {"wording": "A risky pair", "label": "the pair"}}).card
    assert card.score_one({"a": 1, "b": "yes", "x": -3})["reasons"] == ["A risky pair"]
    assert card.score_one({"a": None, "b": "yes", "x": -3})["reasons"] == ["Incomplete information on the pair"]


@pytest.mark.parametrize("broken", [{"home": None}, {"ratio": None}, {"ratio": np.linspace(1, 99, 500)}])
def test_a_broken_feed_of_either_side_is_refused(broken):
    card = fit_untidy(selection={"fixed": ["both", "income"]}).card
    with pytest.raises(DriftError, match=next(iter(broken))):
        card.score(untidy(500, 1).assign(**broken))


def test_the_workbench_gives_the_card_of_a_build_as_crosses_come_and_go():
    bench = scorecard.Workbench(settings({"exclude": ["b"]}), flags())
    assert "both" not in bench.fit().characteristics
    assert bench.fit(crosses=BOTH).card.hash == fit(flags(), {"exclude": ["b"]}, crosses=BOTH).card.hash
    assert "both" not in bench.fit().characteristics


def test_rejects_and_folds_bin_the_cross_again():
    config = settings(crosses=BOTH, samples={"test": 0, "cross_validate": 2})
    result = scorecard.fit(flags(), config, rejects=flags(500, 1).drop(columns="bad"))
    assert rows_of(result, "both").rows.sum() == pytest.approx(3500)


@pytest.mark.slow
def test_the_printed_grid_is_the_model_and_bins_yaml_builds_it_again(tmp_path):
    config = write_config(tmp_path, untidy(), {"special": [-9, "NOHIT"]}, crosses=RATIO_BY_HOME)
    assert run("build", config, "-o", tmp_path / "out", "--audit-data", tmp_path / "audit.csv").returncode == 0
    card, points = scorecard.load(tmp_path / "out"), tmp_path / "out/tables/points.csv"
    cells = [row for row in read_rows(points) if row["characteristic"] == "both"]
    assert {row["kind"] for row in cells} == {"cell"} and list(json.loads(cells[0]["values"])) == ["ratio", "home"]
    ratios = ["", "-9", "nohit", *map(str, card.bins["both"].sides[0].bins.cuts), "0", "0.55", "1"]
    people = [{"ratio": r, "home": h, "income": "20000"} for r in ratios for h in ("own", "rent", "free", "boat", "")]
    by_hand = score_by_hand(points, people)
    assert by_hand == [card.score_one(person)["score"] for person in people]
    assert by_hand == card.score(pd.DataFrame(people), accept_drift=True).score.tolist()
    assert '<table class="grid' in (tmp_path / "out/report.html").read_text()
    sheet = load_workbook(next((tmp_path / "out").glob("*.xlsx")))["Characteristics"]
    assert any("ratio ↓" in str(cell.value) for cell in sheet["B"])

    config.write_text(yaml.safe_dump(yaml.safe_load(config.read_text()) | {"bins": "out/bins.yaml"}))
    assert scorecard.Workbench(config).fit().card.hash == card.hash


@pytest.mark.slow
def test_a_card_with_a_cross_is_monitored_compared_and_recalibrated():
    card, later = usual().card, untidy(3000, 2)
    other = fit_untidy(characteristics={"both": {"max_bins": 3}}).card
    assert scorecard.recalibrate(card, later).card.bins == card.bins
    changes = characteristic_changes(card, other).set_index("characteristic").changes
    assert "cells redrawn" in changes["both"] and set(characteristic_changes(card, card).status) == {"same"}
    assert scorecard.compare(card, other, later) is not None
    later.loc[:700, "home"] = None
    assert "more_missing" in topics(scorecard.monitor(card, later))


def test_a_side_may_be_derived_from_excluded_columns():
    frame = flags().assign(low=0.1, high=lambda frame: np.where(frame.a, 0.2, 0.1)).drop(columns="a")
    own = {"both": {"sides": {"a": {"cuts": [0.3]}}}}
    card = fit(frame, {"exclude": ["low", "high"]}, derive={"a": "low + high"}, crosses=BOTH, characteristics=own).card
    assert set(card.readings) == {"low", "high", "b", "x"}
    on_the_cut, above, below = (card.score_one({"low": 0.7, "high": h, "b": "no", "x": 0}) for h in (-0.4, 0, -0.5))
    assert on_the_cut["score"] == above["score"] > below["score"]


def test_strong_sides_stay_beside_their_cross_with_their_finer_bins():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(20_000, 2)).round(2), columns=["a", "b"])
    frame["bad"] = outcomes(-2.3 + 1.2 * frame.a + 0.8 * frame.b + 0.8 * (frame.a > 0) * (frame.b > 0))
    assert set(fit(frame, crosses=BOTH).card.bins) == {"a", "b", "both"}


def test_each_segment_has_a_grid_of_its_own():
    frame = pd.concat([flags().assign(new=1), flags(seed=1, effect=-0.8).assign(new=0)], ignore_index=True)
    card = fit(frame, crosses=BOTH, segments={"fresh": {"where": "new = 1"}, "old": {}}).card
    people = pd.DataFrame([{"new": new, "a": a, "b": "yes", "x": 0} for new in (1, 0) for a in (0, 1)])
    scores = card.score(people).score.tolist()
    assert scores == [card.score_one(person)["score"] for person in people.to_dict("records")]
    assert scores[0] > scores[1] + 20 and scores[3] > scores[2] + 20
