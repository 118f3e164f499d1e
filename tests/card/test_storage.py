import json
import pickle
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import scorecard
from scorecard.card.formats import fields_of, hash_of, saved_form
from scorecard.card.storage import FORMAT_VERSION, from_json, to_json
from scorecard.errors import CardError
from tests.books import book, fit

SAVED = Path(__file__).with_name("saved")
CARDS = sorted(SAVED.glob("version_*.json"))


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def card():
    return fit(book()).card


def test_a_saved_card_opens_whole(card, tmp_path):
    card.save(tmp_path / "scorecard.json")
    assert scorecard.load(tmp_path / "scorecard.json") == scorecard.load(tmp_path) == card


def first_with_cuts(document):
    return next(c for c in document["characteristics"] if len(c["bins"].get("cuts", [])) > 1)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda document: document.update(format_version=99), "format version 99"),
        (lambda document: first_with_cuts(document)["bins"]["cuts"].reverse(), "bins overlap"),
        (lambda document: first_with_cuts(document)["rows"].pop(), "bins but points for"),
        (lambda document: first_with_cuts(document)["rows"][0].update(points=999), "changed after it was built"),
        (lambda document: document.pop("score_min"), "damaged at score_min"),
        (lambda document: document.pop("characteristics"), "damaged at characteristics"),
        (lambda document: document.update(characteristics=[5]), "damaged"),
        (lambda document: document.update(intercept=10**400), "damaged"),
        (lambda document: document["baseline"].update(limits={"watch": 0.2, "shift": 0.25}), "changed after"),
        (lambda document: document["source"]["file"].update(missing=["0"]), "changed after"),
        (lambda document: document.clear(), "not a scorecard.json"),
    ],
)
@pytest.mark.parametrize("path", CARDS, ids=lambda path: path.stem)
def test_an_edited_card_is_refused(path, edit, cause):
    document = read(path)
    edit(document)
    with pytest.raises(CardError, match=cause):
        from_json(json.dumps(document))


def test_a_truncated_card_is_refused(card):
    with pytest.raises(CardError, match="not a whole"):
        from_json(to_json(card)[:500])


def test_a_card_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(CardError, match="limit of 50 MB"):
        scorecard.load(tmp_path / "big.json")


def test_every_format_has_a_saved_card():
    assert {read(path)["format_version"] for path in CARDS} == set(range(1, FORMAT_VERSION + 1))


@pytest.mark.parametrize("path", CARDS, ids=lambda path: path.stem)
def test_a_card_of_every_format_keeps_its_hash_and_scores_the_same(path):
    card, rows = scorecard.load(path), pd.read_csv(path.with_suffix(".csv"), dtype=str, keep_default_na=False)
    assert card.hash == read(path)["hash"]
    for scored in (card.score(rows), pd.DataFrame(map(card.score_one, rows.to_dict("records")))):
        assert scored.pd.tolist() == pytest.approx(rows.expected_pd.astype(float).tolist(), rel=1e-12)
        for column in ("score", "grade", "flags", "reason_1", "reason_2", "reason_3", "reason_4"):
            assert scored[column].astype(str).tolist() == rows[f"expected_{column}"].tolist()


@pytest.mark.parametrize("path", CARDS, ids=lambda path: path.stem)
def test_an_opened_card_is_saved_as_it_came_and_one_made_from_it_gets_a_new_hash(path, tmp_path):
    card = scorecard.load(path)
    pickle.loads(pickle.dumps(card)).save(tmp_path / "again.json")
    assert read(tmp_path / "again.json") == read(path)
    derived = replace(card, score_max=card.score_max + 1)
    assert derived.hash != card.hash
    assert json.loads(to_json(derived))["format_version"] == FORMAT_VERSION
    assert from_json(to_json(derived)) == derived


@pytest.mark.parametrize("path", CARDS, ids=lambda path: path.stem)
def test_a_card_survives_a_tool_that_sorts_keys_and_drops_the_point_of_whole_numbers(path):
    passed_on = json.loads(path.read_bytes(), parse_float=lambda text: int(n) if (n := float(text)) % 1 == 0 else n)
    assert from_json(json.dumps(passed_on, sort_keys=True)).hash == read(path)["hash"]


def test_format_1_opens_with_its_habits_limits_and_master_scale():
    card = scorecard.load(SAVED / "version_1_rejects.json")
    assert (card.baseline.limits.watch, card.baseline.limits.shift, card.source.file.missing) == (0.05, 0.25, ("?",))
    assert [(grade.min_score, grade.pd) for grade in card.master_scale] == [(600, 0.05), (540, None), (None, None)]
    assert {one.special for one in card.inputs} == {(), (-9,)}


def test_the_latest_format_is_written_as_its_saved_card_is():
    """If the format is unreleased, `python -m tests.card.regenerate` mends this. If not, it needs a new number."""
    path = SAVED / f"version_{FORMAT_VERSION}.json"
    assert saved_form(scorecard.load(path)) == read(path)


def test_no_default_stands_in_for_a_field_that_a_saved_card_lacks(card):
    fields = fields_of(card)
    del fields["inputs"][0]["reading"]["decimal"]
    document = {"format_version": FORMAT_VERSION, "hash": hash_of(fields, FORMAT_VERSION), **fields}
    with pytest.raises(CardError, match="fields are not those of format"):
        from_json(json.dumps(document))
