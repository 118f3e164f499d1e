"""Candidates and characteristics as the plain data of `static/types.d.ts`."""

from collections.abc import Mapping
from math import isfinite
from typing import Any

import numpy as np

from scorecard.binning.columns import Candidate
from scorecard.binning.holding import reversed_pairs
from scorecard.binning.manual import points_by_row
from scorecard.binning.woe import BinTable
from scorecard.card.bins import Slot
from scorecard.card.grid import Grid
from scorecard.counts.table import Counts
from scorecard.data.applicants import DEVELOPMENT, SAMPLES
from scorecard.editor.additions import Addition
from scorecard.editor.fitted import Scope
from scorecard.editor.opened import Opened, type_of
from scorecard.editor.setting_edits import CHOICES
from scorecard.reporting.bins_file import as_settings
from scorecard.selection.decision import Decision
from scorecard.selection.trail import NOT_FIXED
from scorecard.validation.calibration import Bands
from scorecard.values.levels import level_key

View = dict[str, Any]


def figure(value: float | None) -> float | None:
    return None if value is None or not isfinite(value) else float(value)


def figures(values: np.ndarray) -> list[float | None]:
    return list(map(figure, values.tolist()))


def choices(one: Candidate) -> dict[str, Any]:
    """What the analyst has set of its bins and points."""
    return one.settings.model_dump(include=set(CHOICES), exclude_defaults=True)


def candidate_view(scope: Scope, decision: Decision, start: Scope | None, adds: Mapping[str, Addition]) -> View:
    name = decision.characteristic
    one, on_card = scope.selection.candidates.get(name), scope.on_card.get(name)
    status, reason = decision.status, decision.reason
    if reason == NOT_FIXED:
        # That it is not listed says nothing. Say what the automatic selection had against it.
        before = start and start.selection.decisions.get(name)
        if before and before.status not in ("selected", "excluded"):
            status, reason = before.status, f"At the start: {before.reason}"
        else:
            taken_off = before and before.status == "selected"
            reason = "It was taken off the card." if taken_off else "It passes the screens, but was not chosen."
    return {
        "name": name,
        "label": one and one.settings.label,
        "type": one and type_of(one.table.bins),
        "on_card": on_card is not None,
        "can_put_on": one is not None or level_key(name) in map(level_key, scope.config.data.exclude),
        "status": status,
        "reason": reason.replace("It is in selection.fixed:", "On the card:"),
        "iv": figure(decision.iv),
        "shape": one and one.table.shape,
        "bad_rates": figures(one.table.pooled.bad_rate[: one.table.bins.ordinary].round(5)) if one else [],
        "adds": dict(vars(adds[name])) if name in adds else None,
        "points_range": on_card and scope.config.scaling.units.size(int(np.ptp(on_card.points))),
        "overridden": bool(one and choices(one)),
    }


def characteristic_view(one: Opened, *, held_back: bool) -> View:
    scope, table, own, bins = one.scope, one.table, one.settings, one.bins
    derived = scope.draft.engine.description.derived.get(one.name)
    samples = zip(SAMPLES[1:], one.by_sample(bins)[1:], strict=True) if held_back else ()
    # A random test sample has the periods of development, and is shown whole.
    periods = [p for p in one.by_period() if p[1] == DEVELOPMENT or (held_back and SAMPLES[p[1]] != "test")]
    return {
        "name": one.name,
        "type": type_of(bins),
        "on_card": one.name in scope.on_card,
        "expression": derived and derived.formula,
        "iv": table.iv,
        "automatic_iv": one.candidate.automatic.iv,
        "shape": table.shape,
        "ordered": bins.in_order,
        "overridden": bool(choices(one.candidate)),
        "bad_rate": float(table.counts.bads.sum() / table.counts.count.sum()),
        "cuts": list(bins.cuts),
        "ordinary": bins.ordinary,
        "rows": _rows(one),
        "fine": [] if isinstance(bins, Grid) else _fine(one),
        "grid": _grid(bins) if isinstance(bins, Grid) else None,
        "settings": own.model_dump(mode="json", include={"shape", "min_gap", "max_bins", "order"})
        | own.model_dump(include={"label", "reason", "wording", "code"})
        | {"special": [] if isinstance(bins, Grid) else [*bins.special, *bins.text_codes]},
        "breaches": list(one.candidate.breaches),
        "samples": [_slice(table, n.replace("_", " ").capitalize(), n, c) for n, c in samples if c.rows.any()],
        "periods": [_slice(table, label, SAMPLES[sample], counts) for label, sample, counts in periods],
    }


def _tallies(counts: Counts) -> list[View]:
    overall = counts.bads.sum() / max(counts.count.sum(), 1e-300)
    low, high = (
        np.where(counts.count > 0, end, np.nan) for end in Bands(counts, counts.count * overall).bad_rate_interval()
    )
    # Jeffreys' interval stops short of a rate of exactly 0 or 1.
    low, high = np.minimum(low, counts.bad_rate), np.maximum(high, counts.bad_rate)
    columns = {"count": counts.count, "bads": counts.bads, "share": counts.share, "bad_rate": counts.bad_rate}
    columns |= {"low": low, "high": high}
    return [dict(zip(columns, line, strict=True)) for line in zip(*map(figures, columns.values()), strict=True)]


def _with_woe(counts: Counts) -> list[View]:
    with np.errstate(divide="ignore", invalid="ignore"):
        woe = np.log(counts.goods / counts.goods.sum() / (counts.bads / counts.bads.sum()))
    return [tally | {"woe": own} for tally, own in zip(_tallies(counts), figures(woe), strict=True)]


def _slot(slot: Slot) -> View:
    levels = [value for value in slot.values if isinstance(value, str)]
    return {"kind": slot.kind, "label": slot.label, "lower": slot.lower, "upper": slot.upper, "levels": levels}


def _rows(one: Opened) -> list[View]:
    table, printed = one.table, one.scope.on_card.get(one.name)
    by_hand = points_by_row(one.name, table.bins, table.joins, one.settings.points) if printed else {}
    return [
        _slot(slot)
        | tally
        | {
            "woe": float(table.woe[row]),
            "iv": float(iv),
            "points": printed and one.scope.config.scaling.units.printed(printed.rows[row].points),
            "by_hand": row in by_hand,
            "joined_to": table.joins.get(row),
            "neutral": table.neutral_blanks and row == table.bins.missing_row,
            "evidence": bool(table.evidence[row]),
            "wording": printed and printed.rows[row].wording,
        }
        for row, (slot, tally, iv) in enumerate(
            zip(table.bins.slots, _tallies(table.counts), table.iv_parts, strict=True)
        )
    ]


def _fine(one: Opened) -> list[View]:
    fine = one.fine_classes()
    classes = zip(fine.bins.slots, _with_woe(fine.counts), fine.rows.tolist(), strict=True)
    views = [_slot(slot) | tally | {"row": row} for slot, tally, row in classes]
    by_risk = not one.bins.in_order
    return sorted(views, key=lambda own: (own["row"], by_risk and (own["bad_rate"] or 0)))


def _grid(grid: Grid) -> View:
    sides = [
        {"name": side.name, "labels": [slot.label for slot in side.bins.slots]} | as_settings(side.bins)
        for side in grid.sides
    ]
    return {"sides": sides, "cells": grid.table.tolist()}


def _slice(table: BinTable, label: str, sample: str, counts: Counts) -> View:
    found = {
        max(pair.safer, pair.riskier) if table.bins.in_order else pair.riskier: pair.clear
        for pair in reversed_pairs(table, counts)
    }
    rows = [
        tally | {"reversed": bool(found.get(row)), "slightly_reversed": row in found and not found[row]}
        for row, tally in enumerate(_with_woe(counts))
    ]
    return {"label": label, "sample": sample, "count": float(counts.count.sum()), "rows": rows}
