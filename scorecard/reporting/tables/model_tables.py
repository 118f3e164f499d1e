"""The card, the fit and the selection as tables."""

import json
from collections.abc import Iterator
from dataclasses import asdict, astuple

import numpy as np
import pandas as pd

from scorecard.binning.woe import BinTable
from scorecard.card.bins import Bins, Slot
from scorecard.card.content import EVERYONE
from scorecard.card.evidence import needed
from scorecard.card.scorecard import Characteristic, Scorecard
from scorecard.config.root import Config
from scorecard.counts.design import INTERCEPT
from scorecard.counts.table import Counts
from scorecard.develop.record import Build
from scorecard.reporting.frames import BIN_FIGURES, frame_of
from scorecard.selection.trail import Selection
from scorecard.values.columns import Reading

_WHICH = "characteristic bin kind lower upper values"
_POINTS = (
    f"{_WHICH} rows count bads woe points score_min score_max share bad_rate iv evidence card_hash par_points label "
    "joined_to log_odds lowered_from formula fitted_points"
)


def points_table(card: Scorecard, selection: Selection, config: Config) -> pd.DataFrame:
    bases = [
        {"characteristic": name, "bin": EVERYONE, "kind": "base", "points": points, "evidence": True}
        for name, points in card.base_rows.items()
    ]
    bins = [row for c in card.characteristics for row in _bins(card, c, selection.candidates[c.name].table)]
    of_the_card = {"score_min": card.score_min, "score_max": card.score_max, "card_hash": card.hash}
    rows = [dict.fromkeys(_POINTS.split()) | row | of_the_card for row in (*bases, *bins)]
    frame = frame_of(rows, _POINTS, floats="lower upper fitted_points")
    rules = {one.name: one.where for one in card.segments}
    segments = [own[0].segment for own in card.by_segment] * card.has_base_points
    segments += [c.segment for c in card.characteristics for _ in c.rows]
    frame = frame.assign(inputs=frame["characteristic"].map(_inputs(card, config)))
    return frame.assign(segment_rule=pd.Series([rules[name or ""] or None for name in segments])) if rules else frame


def _inputs(card: Scorecard, config: Config) -> dict[str, str]:
    """By characteristic, how to read its inputs and its segment's. Empty where the bins say it all."""
    stated = {}
    for name, reading in card.readings.items():
        usual = asdict(Reading(reading.type))
        own = {key: value for key, value in asdict(reading).items() if value != usual[key]}
        special = list(map(_plain, config.special_of(name)))
        stated[name] = {"type": reading.type, **own, **({"special": special} if special else {})}
    evident = all(own.keys() <= {"type", "special", "codes"} for own in stated.values())
    if evident and len(card.printed_inputs) == len(card.characteristics) and not card.formulas:
        return {}
    rules = {one.name: one.rule.inputs for one in card.segments if one.rule}
    return {
        c.name: json.dumps({n: stated[n] for n in (*c.inputs, *rules.get(c.segment or "", ()))}, ensure_ascii=False)
        for c in card.characteristics
    }


def _bins(card: Scorecard, c: Characteristic, table: BinTable) -> Iterator[dict[str, object]]:
    coefficient = needed(c.coefficient, "a fit")
    figures = {"points": c.points, "share": table.counts.share, "bad_rate": table.counts.bad_rate, "iv": table.iv_parts}
    figures["lowered_from"] = np.where(table.lowered, table.plain_woe, np.nan)
    for n, (slot, row) in enumerate(zip(c.bins.slots, c.observed, strict=True)):
        yield {
            **_which(c.name, slot),
            **vars(row),
            **{key: by_row[n] for key, by_row in figures.items()},
            "par_points": c.par_points,
            "label": c.label,
            "joined_to": None if row.joined_to is None else c.bins.slots[row.joined_to].label,
            "log_odds": coefficient * row.woe if row.log_odds is None else row.log_odds,
            "formula": _formula(card, c),
        }


def _formula(card: Scorecard, characteristic: Characteristic) -> str | None:
    """For a cross, those of its sides."""
    if characteristic.expression:
        return card.formula_of(characteristic.plain_name)
    return ". ".join(f"{s.name} = {text}" for s in characteristic.sides if (text := card.formula_of(s.name))) or None


def candidate_bins(build: Build) -> pd.DataFrame:
    """Of every usable column, on the card or not, in the order of the selection."""
    rows = []
    for name in (d.characteristic for d in build.trail.trail if d.characteristic in build.trail.candidates):
        table = build.trail.candidates[name].table
        figures = zip(table.counts.rows, table.counts.count, table.counts.bads, table.woe + 0.0, strict=True)
        rows += [(*_which(name, slot).values(), *own) for slot, own in zip(table.bins.slots, figures, strict=True)]
    return frame_of(rows, f"{_WHICH} rows count bads woe", floats="lower upper")


def bin_counts(name: str, bins: Bins, counts: Counts) -> pd.DataFrame:
    frame = frame_of((_which(name, slot) for slot in bins.slots), _WHICH, floats="lower upper")
    return frame.assign(**{figure: getattr(counts, figure) for figure in BIN_FIGURES})


def _which(name: str, slot: Slot) -> dict[str, object]:
    return dict(zip(_WHICH.split(), (name, slot.label, slot.kind, slot.lower, slot.upper, _values(slot)), strict=True))


def reasons(build: Build) -> pd.DataFrame:
    rows = [(c.name, c.par_points, c.par_points - c.points.min(), c.reason, c.code) for c in build.card.characteristics]
    return frame_of(rows, "characteristic par_points largest_shortfall wording code")


def reasons_by_bin(build: Build) -> pd.DataFrame:
    """The rows that have a wording of their own."""
    rows = [
        (c.name, slot.label, c.par_points - row.points, row.wording, c.code)
        for c in build.card.characteristics
        for slot, row in zip(c.bins.slots, c.rows, strict=True)
        if row.wording
    ]
    return frame_of(rows, "characteristic bin shortfall wording code")


def coefficients(build: Build) -> pd.DataFrame:
    model, checked = build.model, build.model.checked
    on_card = {} if build.fitted.bin_values else {INTERCEPT: build.fitted.intercept, **build.fitted.coefficients}
    noise = {name: build.trail.decisions[name].noise_p for name in model.vif}
    rows = [
        (*astuple(row), model.vif.get(term), *checked.get(term, (None, None)), noise.get(term), on_card.get(term))
        for term, row in model.wald.items()
    ]
    figures = (
        "estimate std_error z p_value ci_low ci_high vif statsmodels_estimate statsmodels_std_error noise_p_value "
        "card_estimate"
    )
    return frame_of(rows, f"term {figures}", floats=figures)


def selection(build: Build) -> pd.DataFrame:
    rows = [(d.characteristic, d.status, d.reason, d.iv, d.noise_p) for d in build.trail.trail]
    return frame_of(rows, "characteristic status reason iv noise_p_value", floats="iv noise_p_value")


def convergence(build: Build) -> pd.DataFrame:
    columns = "iteration log_likelihood largest_gradient largest_step halvings"
    return frame_of(map(astuple, build.model.trace), columns, floats="largest_step")


def _values(slot: Slot) -> str | None:
    """For a cell of a cross: by side, the bins of which it takes any."""
    values = {name: list(map(_as_data, own)) for name, own in slot.sides} or list(map(_plain, slot.values))
    return json.dumps(values, ensure_ascii=False) if values else None


def _as_data(slot: Slot) -> dict[str, object]:
    ends = {"lower": _plain(slot.lower), "upper": _plain(slot.upper)} if slot.kind == "range" else {}
    return {"kind": slot.kind, **ends, **({"values": list(map(_plain, slot.values))} if slot.values else {})}


def _plain(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value
