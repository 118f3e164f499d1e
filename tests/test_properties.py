"""Seeded properties of the whole product."""

import json
from contextlib import suppress

import jsonschema
import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import scorecard
from scorecard.card.storage import from_json, to_json
from scorecard.config import root as config_module
from scorecard.config.loading import load_config
from scorecard.config.schema import SCHEMA_FILE, config_schema
from tests.books import EXAMPLES, book, fit

SAVED_AS = {
    "a.csv": lambda frame, path: frame.to_csv(path, index=False),
    "b.csv": lambda frame, path: frame.to_csv(path, index=False, sep=";", decimal=",", encoding="cp1252"),
    "c.csv": lambda frame, path: frame.to_csv(
        path, index=False, quoting=1, lineterminator="\r\n", encoding="utf-8-sig"
    ),
    "d.txt": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "e.csv.gz": lambda frame, path: frame.rename(columns=str.upper).to_csv(path, index=False, sep="|"),
    "f.zip": lambda frame, path: frame.to_csv(path, index=False),
    "g.xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2, startcol=1),
    "h.ods": lambda frame, path: frame.to_excel(path, index=False),
    "i.parquet": lambda frame, path: frame.to_parquet(path),
    "j.dta": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
}


def messy_book(seed):
    rng = np.random.default_rng(seed)
    frame = book(500, seed).replace({"free": rng.choice(["NA", "café", "None", "a, b", "1"])})
    frame.loc[rng.random(500) < 0.1, "income"] = rng.choice([np.nan, -9])
    frame.loc[rng.random(500) < 0.05, "home"] = None
    return frame


def config_for(**data):
    keep = {name: {"keep": True} for name in ("ratio", "income", "home")}
    return {"data": {"target": "bad", "bad": 1, "special": [-9], **data}, "characteristics": keep}


def table_of(card):
    return [(c.name.lower(), c.bins, c.rows) for c in card.characteristics]


@pytest.mark.slow
@pytest.mark.parametrize("name", SAVED_AS)
@settings(max_examples=3)
@given(seed=st.integers(0, 1000))
def test_the_same_data_saved_in_any_way_gives_the_same_card(tmp_path_factory, name, seed):
    frame, path = messy_book(seed), tmp_path_factory.mktemp("saved") / name
    SAVED_AS[name](frame, path)
    from_file = scorecard.fit(None, config_for(path=path))
    assert table_of(from_file.card) == table_of(scorecard.fit(frame, config_for()).card)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("twin", "saved", "target"),
    [
        ("hmeq.csv", "hmeq.sas7bdat", "BAD"),
        ("taiwan.csv.gz", "taiwan_two_header_rows.xlsx", "default payment next month"),
    ],
)
def test_files_as_their_authors_saved_them_give_the_cards_of_their_csv_twins(shared, twin, saved, target):
    configs = ({"data": {"path": shared / "data" / p, "target": target, "bad": 1}} for p in (twin, f"as-saved/{saved}"))
    first, second = (scorecard.fit(None, config).card for config in configs)
    assert table_of(first) == table_of(second)


@pytest.mark.slow
@settings(max_examples=15)
@given(seed=st.integers(0, 1000), method=st.sampled_from(["odds", "stretch"]))
def test_saving_and_loading_a_card_changes_no_score(seed, method):
    card = scorecard.fit(messy_book(seed), config_for() | {"scaling": {"method": method}}).card
    loaded, applicants = from_json(to_json(card)), messy_book(seed + 1)
    pd.testing.assert_frame_equal(loaded.score(applicants, points=True), card.score(applicants, points=True))
    assert to_json(loaded) == to_json(card)


junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6) | st.sampled_from(["ratio", "home"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


def mangled(document, data):
    """With one value, at any depth, replaced or removed."""
    document = node = json.loads(json.dumps(document))
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 5))):
            break
        node = node[key]
    if data.draw(st.integers(0, 5)):
        node[key] = data.draw(junk)
    else:
        del node[key]
    return document


FRAME = book(400)
CARD = fit(FRAME).card
FULL_CONFIG = config_module.Config.model_validate(
    config_for(exclude_rows=[{"column": "ratio", "from": 0.99}])
    | {"characteristics": {"ratio": {"cuts": [0.5]}, "home": {"groups": [["own"], ["rent"]]}}}
).model_dump(mode="json", by_alias=True)


@pytest.mark.slow
@settings(max_examples=400)
@given(st.data())
def test_a_mangled_card_is_refused_or_is_the_same_card(data):
    with suppress(scorecard.ScorecardError):
        assert from_json(json.dumps(mangled(json.loads(to_json(CARD)), data))) == CARD


@pytest.mark.slow
@settings(max_examples=500)
@given(st.data())
def test_a_mangled_config_gives_our_error_or_a_card_that_scores(data):
    with suppress(scorecard.ScorecardError):
        card = from_json(to_json(scorecard.fit(FRAME, mangled(FULL_CONFIG, data)).card))
        assert card.score(FRAME).score.between(card.score_min, card.score_max).all()


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.integers(0, 300), st.integers(0, 8), st.binary(max_size=3) | st.text("[]{}:,-&*!|>'\"#%\t\n ").map(str.encode)
)
def test_mangled_yaml_gives_our_error_or_a_config(tmp_path_factory, start, length, inserted):
    text, path = (EXAMPLES / "loan_book.yaml").read_bytes(), tmp_path_factory.getbasetemp() / "mangled.yaml"
    path.write_bytes(text[:start] + inserted + text[start + length :])
    with suppress(scorecard.ScorecardError):
        assert load_config(path).data.bad


@pytest.mark.slow
def test_the_shipped_schema_is_current_and_tells_right_from_wrong():
    schema = json.loads(SCHEMA_FILE.read_text(encoding="utf-8"))
    assert schema == config_schema(), "run python -m scorecard.settings.schema"
    example = json.loads(json.dumps(yaml.safe_load((EXAMPLES / "loan_book.yaml").read_text()), default=str))
    jsonschema.validate(example, schema)
    for wrong in ({"binning": {"max_bin": 3}}, {"binning": {"max_bins": 51}}, {"scaling": {"method": "log"}}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(example | wrong, schema)
