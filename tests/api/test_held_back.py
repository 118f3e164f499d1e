from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import scorecard
from scorecard.errors import ConfigError, DataError
from tests.books import book, fit, run

FRAME = book().assign(
    ref=np.arange(3000) + 7,
    day=pd.date_range("2020-01-01", periods=3000).strftime("%Y-%m-%d"),
    part=np.resize(["dev", "dev", "test"], 3000),
    n=np.resize([1, 4, 2], 3000),
)
TWICE = pd.concat([FRAME.assign(a=FRAME.ref * 37 % 1009, b=FRAME.ref * 91 % 997)] * 2, ignore_index=True)
SPLITS = {
    "position": (FRAME, {}, {"seed": 2**62 + 1}),
    "id": (FRAME, {"id": "ref"}, {}),
    "date": (FRAME, {"date": "day"}, {}),
    "column": (FRAME, {}, {"column": "part"}),
    "frequency": (FRAME, {"weight": "n", "weight_kind": "frequency"}, {}),
    "repeats": (TWICE, {"include": ["ratio", "income", "home", "a", "b"]}, {}),
    "exclusion": (FRAME, {"exclude_rows": [{"column": "home", "values": ["free"]}]}, {}),
}


@cache
def built(split):
    frame, data, samples = SPLITS[split]
    return fit(frame, {"include": ["ratio", "income", "home"], **data}, samples={"test": 0.3, **samples})


def said(card, frame, **keywords):
    return " ".join(scorecard.compare("ratio", card, frame, **keywords).description)


@pytest.mark.parametrize("split", SPLITS)
def test_held_back_rows_are_those_of_the_build(split):
    result, frame = built(split), SPLITS[split][0]
    assert bool(result.card.split.alike) == (split == "repeats")
    development, *held = (sample.by_score for sample in result.samples.values())
    counts = scorecard.compare("ratio", result.card, frame, held_back=True).run.known.counts
    assert counts.rows.sum() == sum(one.rows.sum() for one in held)
    assert counts.bad_rows.sum() == sum(one.bad_rows.sum() for one in held)
    assert f"was fitted on {development.rows.sum():,.0f} of these rows" in said(result.card, frame)


def test_an_id_finds_the_held_back_rows_in_any_part_of_the_file():
    card, shuffled = built("id").card, FRAME.sample(frac=1, random_state=0)
    halves = [scorecard.compare("ratio", card, half, held_back=True) for half in (shuffled[:900], shuffled[900:])]
    assert sum(half.run.known.counts.rows.sum() for half in halves) == built("id").samples["test"].by_score.rows.sum()


def test_a_part_of_the_file_is_noticed_by_its_ids_and_others_with_those_ids_are_not():
    card = built("id").card
    assert "seems to have been fitted" in said(card, FRAME[FRAME.ratio > 0.6])
    assert not any("fitted" in said(card, book(seed=seed).assign(ref=FRAME.ref)) for seed in range(1, 5))


def test_shuffled_rows_without_an_id_are_noticed_and_not_guessed_at():
    card, shuffled = built("position").card, FRAME.sample(frac=1, random_state=0)
    assert "seems to have been fitted" in said(card, shuffled)
    with pytest.raises(DataError, match="order of the rows"):
        said(card, shuffled, held_back=True)


def test_other_applicants_raise_no_warning():
    assert not any("fitted" in said(built("position").card, book(seed=seed)) for seed in range(1, 9))


def test_a_card_that_does_not_know_its_split_is_tried_with_the_default_one():
    known = built("date").card
    assert said(replace(known, split=None), FRAME, held_back=True).count("leaves out") == 1
    with pytest.raises(DataError, match="does not record its split"):
        said(replace(built("position").card, split=None), FRAME, held_back=True)


def test_two_score_columns_have_no_held_back_rows():
    with pytest.raises(ConfigError, match="neither side"):
        scorecard.compare("ratio", "income", FRAME, held_back=True)


@pytest.mark.slow
def test_monitor_reads_an_outcome_and_a_date_under_other_names(tmp_path):
    card = built("date").card
    renamed = FRAME.assign(bad=FRAME.bad.map({0: "paid", 1: "lost"})).rename(columns={"bad": "end", "day": "opened"})
    report = scorecard.monitor(card, renamed, date="opened", target="end", bad="lost")
    assert report.run.card.hash == card.hash
    for name, table in scorecard.monitor(card, FRAME).tables.items():
        pd.testing.assert_frame_equal(report.tables[name], table)
    card.save(tmp_path / "card.json")
    renamed.to_csv(tmp_path / "new.csv", index=False)
    done = run("monitor", "card.json", "new.csv", "-o", "out", "--date", "opend", cwd=tmp_path)
    assert done.returncode == 2 and "opend" in done.stderr
