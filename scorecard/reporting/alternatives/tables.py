"""The tables of a search for a fairer card."""

from math import nan
from typing import Any

import pandas as pd

from scorecard.data.applicants import DEVELOPMENT, SAMPLES
from scorecard.develop.fairer.search import Alternative, Search, Shift, Tried
from scorecard.reporting.frames import bounds, frame_of

FAIRER, MIXED, UNPROVEN = "fairer", "mixed", "not shown"
_COLUMNS = (
    "config change gini gini_cost attribute group air sample air_low air_high air_gain air_gain_low air_gain_high "
    "gini_low gini_high gini_cost_low gini_cost_high approval_rate bad_rate verdict development_gini development_air "
    "card_hash note"
)


def file_of(one: Alternative) -> str:
    return f"{one.name}.yaml"


def verdict_of(one: Alternative) -> str:
    return (MIXED if one.harmed else FAIRER) if one.raises_lowest else UNPROVEN


def alternatives_tables(found: Search) -> dict[str, pd.DataFrame]:
    """The current card comes first, then the frontier, then the rest as they were tried."""
    chosen = {one.tried: one for one in found.frontier}
    cards = [found.current, *chosen, *(one for one in found.tried if one not in chosen)]
    return {
        "alternatives": frame_of((_row(found, one, chosen.get(one)) for one in cards), _COLUMNS),
        "alternatives_by_group": pd.DataFrame([row for one in cards for row in _groups(found, one, chosen.get(one))]),
    }


def _row(found: Search, one: Tried, chosen: Alternative | None) -> dict[str, Any]:
    row: dict[str, Any] = {"change": one.text, "sample": SAMPLES[found.sample], "note": one.problem or None}
    if not one.standings:
        return row | {"verdict": "not built"}
    own, current = one.standings[found.sample], found.current.standings[found.sample]
    row |= dict(zip(("attribute", "group"), own.lowest or (None, None), strict=True))
    row |= {
        "gini": own.power.gini,
        **bounds("gini", own.power.gini_interval),
        "gini_cost": current.power.gini - own.power.gini,
        "air": own.ratio.air,
        "air_low": own.ratio.low,
        "air_high": own.ratio.high,
        "approval_rate": found.yardstick.rates[found.sample],
        "bad_rate": own.bad_rate,
        "development_gini": one.gini,
        "development_air": one.standings[DEVELOPMENT].ratio.air,
    }
    if not chosen:
        return row | (
            {"verdict": "off the frontier"} if one.plan else {"verdict": "current", "card_hash": found.card.hash}
        )
    shift, gain = chosen.shifts.get(found.target, Shift()), chosen.gini_gain
    return row | {
        "config": file_of(chosen),
        "air_gain": shift.change,
        **bounds("air_gain", shift.interval()),
        "gini_cost_low": -gain.gain_high if gain else nan,
        "gini_cost_high": -gain.gain_low if gain else nan,
        "verdict": verdict_of(chosen),
        "card_hash": chosen.card.hash,
    }


def _groups(found: Search, one: Tried, chosen: Alternative | None) -> list[dict[str, Any]]:
    rows = []
    for sample, standing in one.standings.items():
        for name, group in standing.groups.items():
            shift = chosen.shifts.get(name, Shift()) if chosen and sample == found.sample else Shift()
            row = {
                "config": file_of(chosen) if chosen else None,
                "change": one.text,
                "sample": SAMPLES[sample],
                "attribute": name[0],
                "group": name[1],
                "count": group.count,
                "approval_rate": group.approval_rate,
                "air": group.ratio.air,
                "air_low": group.ratio.low,
                "air_high": group.ratio.high,
                "air_gain": group.ratio.air - found.current.standings[sample].groups[name].ratio.air,
            }
            rows.append(row | bounds("air_gain", shift.interval()))
    return rows
