"""The saved forms of a card, their hashes, and the way from each to the next.

Every field is written, so no default can alter a saved card. The hash is of the form as it was saved, so no migration
can alter that. A field added after a format's release therefore needs a new format, and a migration that spells out
what older cards meant. Before the release, it only needs its value in the latest migration.
"""

import hashlib
import json
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from scorecard.card.content import CardContent

FORMAT_VERSION = 2
Json = dict[str, Any]
_WHOLE_IN_FORMAT_1 = {
    "points", "joined_to", "score_min", "score_max", "score_from", "min_score", "band_starts", "header_row",
}  # fmt: skip


@cache
def adapter() -> TypeAdapter[CardContent]:
    return TypeAdapter(CardContent)


def fields_of(card: CardContent) -> Json:
    return dict(adapter().dump_python(card, mode="json"))


def saved_form(card: CardContent) -> Json:
    fields = fields_of(card)
    return {"format_version": FORMAT_VERSION, "hash": hash_of(fields, FORMAT_VERSION), **fields}


def hash_of(fields: Json, version: int) -> str:
    """The order of keys does not count, nor 5 for 5.0, since tools that pass JSON on change those."""

    def steady(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {name: steady(part, name) for name, part in value.items()}
        if isinstance(value, list):
            return [steady(part, key) for part in value]
        if isinstance(value, bool) or not isinstance(value, int | float):
            return value
        if version > 1:
            return value + 0.0
        return int(value) if key in _WHOLE_IN_FORMAT_1 and value % 1 == 0 else float(value)

    return hashlib.sha256(json.dumps(steady(fields), sort_keys=True).encode()).hexdigest()


def migrated(fields: Json, version: int) -> Json:
    for step in (_from_format_1,)[version - 1 :]:
        fields = step(fields)
    return fields


def _from_format_1(card: Json) -> Json:
    """It left out whatever had its default, so those defaults are spelled out here and never change."""
    parts = [_input_and_characteristic(one) for one in card["characteristics"]]
    source = _filled(card["source"], "history id date weight", frequency_weights=False, other_outcomes_left_out=False)
    file = _filled(source["file"], "separator decimal encoding header_row sheet date_format", missing=[])
    baseline = _filled(
        card.get("baseline", {}), rows=0.0, band_starts=[], band_counts=[], auc=0.5, auc_variance=0.0,
        auc_sample="development", development_auc=0.5, limits={},
    )  # fmt: skip
    return _filled(card, "split recalibrated parent_hash fairness base_points") | {
        "segments": [],
        "units": {"decimals": 0, "rises_with_risk": False},
        "exclusions": [_filled(rule, codes=[]) for rule in card.get("exclusions", [])],
        "formulas": [],
        "inputs": [one for one, _ in parts],
        "characteristics": [one for _, one in parts],
        "source": source | {"file": file},
        "grades": [_filled(grade, "pd", count=0.0) for grade in card.get("grades", [])],
        "master_scale": [_filled(grade, "max_pd min_score pd") for grade in card.get("master_scale", [])],
        "baseline": baseline | {"limits": _filled(baseline["limits"], watch=0.1, shift=0.25)},
    }


def _input_and_characteristic(old: Json) -> tuple[Json, Json]:
    new = _filled(old, "label wording code par segment extremes")
    bins = _filled(old["bins"], cuts=[], special=[], groups=[])
    bins |= {"text_codes": [], "ordered": False, "whole": False, "computed": False, "joins_lower": []}
    reading = _filled(new.pop("reading"), missing=[], decimal=".", formatted=False, percent=False, codes=[])
    reading |= {"date_format": None, "first_year": 1969}
    source = {"name": old["name"], "reading": reading, "extremes": new.pop("extremes"), "special": bins["special"]}
    source |= {"census": None}
    nulls = "joined_to log_odds baseline baseline_bads fitted_points"
    seen = [_filled(row, nulls, evidence=True, neutral=False) for row in old["rows"]]
    rows = [
        {"points": observed.pop("points"), "wording": None, "covered": True, "observed": observed} for observed in seen
    ]
    return source, new | {"expression": {"name": old["name"], "kind": "name"}, "bins": bins, "rows": rows}


def _filled(given: Json, nulls: str = "", **defaults: object) -> Json:
    return {**dict.fromkeys(nulls.split()), **defaults, **given}
