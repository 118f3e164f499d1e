"""A candidate's other settings: the rules that bin it, its joined rows, codes, points and wordings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from scorecard.binning.holding import most_similar
from scorecard.binning.manual import row_named, value_in
from scorecard.card.grid import Grid
from scorecard.config.modelling import Shape
from scorecard.editor.opened import Opened
from scorecard.editor.patching import Action, Edit, NumberOrNone, Words, changing, typed_number
from scorecard.errors import ConfigError
from scorecard.values.wording import counted, number_text

BY_HAND = ("cuts", "groups", "sides", "cells")
CHOICES = (*BY_HAND, "shape", "order", "join", "blanks", "max_bins", "min_share", "min_bads", "min_gap", "points")


def set_order(one: Opened, /, order: list[str] | None) -> Edit:
    one.require("category")
    if order is not None:
        one.check_levels(order)
    return _under_rule(one, "order", order, "in a new order" if order else "with no order given")


def set_shape(one: Opened, /, shape: Shape | None) -> Edit:
    one.require("number", "category")
    if shape and not one.candidate.fine.bins.in_order:
        raise ConfigError(f"The levels of {one.name} have no order, and so no shape. Put them in order first.")
    return _under_rule(one, "shape", shape, f"with the shape {shape}" if shape else "with no shape given")


def set_min_gap(one: Opened, /, gap: float | str | None) -> Edit:
    one.require("number", "category")
    text = "" if gap is None else str(gap).strip()
    try:
        rate = typed_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1) if text else None
    except ValueError as error:
        raise ConfigError(f"{error}.") from None
    if rate is not None and not 0 <= rate < 1:
        raise ConfigError(f"A gap in bad rate lies between 0% and 100%, which {rate:.0%} does not.")
    how = "with no least gap" if rate is None else f"with bad rates at least {rate * 100:g} points apart"
    return _under_rule(one, "min_gap", rate and round(rate, 12), how)


def set_max_bins(one: Opened, /, bins: NumberOrNone) -> Edit:
    how = "with the usual limit on bins" if bins is None else f"in at most {number_text(bins)} bins"
    return _under_rule(one, "max_bins", bins, how)


def join(one: Opened, /, row: int, to: int | Literal["similar", "neutral"] | None) -> Edit:
    one.require("number", "category")
    bins, label = one.bins, one.label(row)
    if row < bins.ordinary:
        raise ConfigError(f"'{label}' is a bin, so merge it. Blanks, codes and (other) are joined.")
    if to == "similar" and (to := most_similar(one.table, row)) is None:
        raise ConfigError(f"No development row is in {label}, so no bin is like it. Choose the bin yourself.")
    if to == "neutral" and row != bins.missing_row:
        raise ConfigError("Only blanks can be made neutral.")
    changes: dict[str, Any] = {key: one.without(key, [row]) for key in ("join", "points")}
    if row == bins.missing_row:
        changes["blanks"] = "neutral" if to == "neutral" else None
    if isinstance(to, int):
        title = f"Join {label} of {one.name} to '{one.label(to)}'"
        changes["join"][value_in(bins, row)] = value_in(bins, to)
    else:
        title = f"Give {label} of {one.name} {'a neutral' if to else 'its own'} WoE"
    return changing(one, title, changes)


def set_special(one: Opened, /, codes: list[float | str] | None) -> Edit:
    one.require("number", "category")
    bins = one.bins
    texts = [number_text(code) if isinstance(code, float) else code for code in codes or ()]
    gone = {*range(bins.ordinary, bins.other_row)} - {row_named(bins, text) for text in texts}
    changes = {key: one.without(key, gone) for key in ("join", "points", "wording_for")}
    title = f"Set the special codes of {one.name} to {', '.join(texts) or 'none'}"
    # A code that is a number would otherwise have the levels read as numbers.
    kind = {"type": "category"} if bins.type == "category" and codes else {}
    return changing(one, title, {**changes, **kind, "special": codes})


def set_points(one: Opened, /, row: int, points: NumberOrNone) -> Edit:
    label, hosts = one.label(row), one.table.hosts
    if points is not None and one.name not in one.scope.on_card:
        raise ConfigError(f"{one.name} has no points, because it is not on the card. Put it on first.")
    units = one.scope.config.scaling.units
    if points is not None and round(points, units.decimals) != points:
        kind = f"given to {counted(units.decimals, 'decimal')}" if units.decimals else "whole numbers"
        raise ConfigError(f"Points are {kind}, which {number_text(points)} is not.")
    changes: dict[str, Any] = {"points": one.without("points", np.flatnonzero(hosts == hosts[row]).tolist())}
    if points is None:
        return changing(one, f"Give '{label}' of {one.name} its fitted points", changes)
    changes["points"][value_in(one.bins, row)] = units.printed(units.held(points))
    given = counted(int(points), "point") if points.is_integer() else f"{number_text(points)} points"
    return changing(one, f"Give '{label}' of {one.name} {given}", changes)


def word_row(one: Opened, /, row: int, wording: Words) -> Edit:
    title = f"Word '{one.label(row)}' of {one.name} as a reason for refusal"
    wordings = one.without("wording_for", [row]) | ({value_in(one.bins, row): wording} if wording else {})
    return replace(changing(one, title, {"wording_for": wordings}), of_the_model=False)


def automatic(one: Opened, /) -> Edit:
    return changing(one, f"Bin {one.name} automatically", dict.fromkeys(CHOICES))


ACTIONS: Sequence[Action] = (
    set_order, set_shape, set_min_gap, set_max_bins, join, set_special, set_points, word_row, automatic,
)  # fmt: skip


def _under_rule(one: Opened, key: str, value: object, how: str) -> Edit:
    gone = range(len(one.bins) if isinstance(one.bins, Grid) else one.bins.ordinary)
    return changing(one, f"Bin {one.name} {how}", dict.fromkeys(BY_HAND) | {key: value}, gone)
