"""What the analyst can do to the bins of one characteristic. Each action is a function from the card to an `Edit`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, Literal

import numpy as np
from scipy.special import xlogy

from scorecard.arrays import Flags, Integers
from scorecard.binning.columns import Candidate
from scorecard.binning.holding import merged_to_hold, most_similar
from scorecard.binning.manual import row_named, value_in
from scorecard.card.bins import Bins
from scorecard.card.grid import Grid
from scorecard.config.modelling import Shape
from scorecard.counts.table import Counts
from scorecard.data.applicants import DEVELOPMENT
from scorecard.editor.classes import by_period, fine_classes
from scorecard.editor.fitted import Scope
from scorecard.editor.patching import Action, Edit, Number, NumberOrNone, Words, choosing, typed_number
from scorecard.errors import ConfigError
from scorecard.reporting.bins_file import as_settings
from scorecard.values.codes import text_codes
from scorecard.values.levels import level_key
from scorecard.values.wording import counted, number_text, quoted_list

BY_HAND = ("cuts", "groups", "sides", "cells")
CHOICES = (*BY_HAND, "shape", "order", "join", "blanks", "max_bins", "min_share", "min_bads", "min_gap", "points")
_KINDS = {"number": "numbers", "category": "levels", "cross": "a cross"}


def type_of(bins: Bins) -> str:
    return "cross" if isinstance(bins, Grid) else bins.type


def set_cuts(scope: Scope, /, name: str, cuts: list[Number]) -> Edit:
    one = _of_type(scope, name, "number")
    return _cut(scope, one, cuts, f"Cut {one.name} at {', '.join(map(number_text, sorted(cuts))) or 'no value'}")


def move_cut(scope: Scope, /, name: str, index: int, to: Number) -> Edit:
    one = _of_type(scope, name, "number")
    cuts = list(one.table.bins.cuts)
    if not 0 <= index < len(cuts):
        raise ConfigError(f"{one.name} has {counted(len(cuts), 'cut')}, and none at position {index}.")
    title = f"Move the cut of {one.name} from {number_text(cuts[index])} to {number_text(to)}"
    cuts[index] = to
    return _cut(scope, one, cuts, title)


def split(scope: Scope, /, name: str, row: int, at: NumberOrNone = None) -> Edit:
    one = _of_type(scope, name, "number") if at is not None else scope.candidate(name)
    bins = one.table.bins
    title = f"Split '{_label(one, row, ordinary=not isinstance(bins, Grid))}' of {one.name}"
    if isinstance(bins, Grid):
        return _by_hand(scope, one, _split_cell(scope, one, bins, row), title)
    fine = fine_classes(scope, one)
    inside = np.flatnonzero(fine.rows == row)
    if bins.type == "number":
        if at is None:
            at = fine.bins.cuts[inside[_best_split(one, fine.counts[inside])] - 1]
        elif at not in bins.cuts and np.searchsorted(bins.cuts, at) != row:
            raise ConfigError(f"{number_text(at)} is not inside the bin '{bins.slots[row].label}'.")
        return _cut(scope, one, [*bins.cuts, at], f"{title} at {number_text(at)}")
    if not bins.ordered:
        inside = inside[np.argsort(fine.counts.bad_rate[inside], kind="stable")]
    halves = np.split(inside, [_best_split(one, fine.counts[inside])])
    groups = [[fine.bins.groups[n][0] for n in sorted(half)] for half in halves]
    return _grouped(scope, one, [*bins.groups[:row], *groups, *bins.groups[row + 1 :]], title)


def merge(scope: Scope, /, name: str, rows: list[int]) -> Edit:
    one, rows = scope.candidate(name), sorted(set(rows))
    bins = one.table.bins
    if len(rows) < 2:
        raise ConfigError("Choose two or more bins to merge.")
    labels = [_label(one, row, ordinary=not isinstance(bins, Grid)) for row in rows]
    title = f"Merge {quoted_list(labels)} of {one.name}"
    if isinstance(bins, Grid):
        merged = np.isin(bins.table, rows)
        if not merged[np.ix_(merged.any(axis=1), merged.any(axis=0))].all():
            raise ConfigError("Those cells do not make a rectangle together, as each cell of a cross must.")
        return _by_hand(scope, one, _regridded(bins, np.where(merged, rows[0], bins.table)), title)
    if bins.type == "number":
        if rows[-1] - rows[0] >= len(rows):
            raise ConfigError("Only neighbouring ranges can be merged.")
        return _cut(scope, one, [*bins.cuts[: rows[0]], *bins.cuts[rows[-1] :]], title)
    groups = [() if row in rows else group for row, group in enumerate(bins.groups)]
    groups[rows[0]] = tuple(chain(*(bins.groups[row] for row in rows)))
    return _grouped(scope, one, groups, title)


def move_levels(scope: Scope, /, name: str, levels: list[str], row: int | None = None) -> Edit:
    one, keys = _of_type(scope, name, "category"), set(map(level_key, levels))
    bins = one.table.bins
    _check_levels(one, levels)
    where = "a bin of their own" if row is None else f"'{_label(one, row, ordinary=row != bins.other_row)}'"
    groups = [[level for level in group if level_key(level) not in keys] for group in (*bins.groups, ())]
    if row != bins.other_row:
        groups[-1 if row is None else row] += levels
    if bins.ordered:
        # Each level keeps its place, so that bins which are still runs of neighbours stay in order.
        place = {level_key(level): n for n, level in enumerate(chain(*bins.groups))}
        runs = (sorted((place.get(level_key(level), len(place)), level) for level in group) for group in groups)
        groups = [[level for _, level in run] for run in sorted(runs)]
    return _grouped(scope, one, groups, f"Move {quoted_list(levels)} of {one.name} to {where}")


def set_groups(scope: Scope, /, name: str, groups: list[list[str]]) -> Edit:
    one = _of_type(scope, name, "category")
    _check_levels(one, list(chain(*groups)))
    return _grouped(scope, one, groups, f"Regroup the levels of {one.name}")


def set_side(
    scope: Scope, /, name: str, side: int, cuts: list[Number] | None = None, groups: list[list[str]] | None = None
) -> Edit:
    one = _of_type(scope, name, "cross")
    grid = one.table.bins
    if not isinstance(grid, Grid) or side not in (0, 1):
        raise ConfigError("The sides of a cross are 0 and 1.")
    sides, chosen = as_settings(grid)["sides"], grid.sides[side].name
    if groups:
        _check_levels(scope.candidate(chosen), list(chain(*groups)))
    sides[chosen] = {"cuts": sorted(cuts or ())} if groups is None else {"groups": groups}
    title = f"Bin the side {chosen} of {one.name}"
    return _rebinned(scope, one, title, {"sides": sides, "cells": None}, range(len(grid)))


def set_order(scope: Scope, /, name: str, order: list[str] | None) -> Edit:
    one = _of_type(scope, name, "category")
    if order is not None:
        _check_levels(one, order)
    return _under_rule(scope, one, "order", order, "in a new order" if order else "with no order given")


def set_shape(scope: Scope, /, name: str, shape: Shape | None) -> Edit:
    one = _of_type(scope, name, "number", "category")
    if shape and not one.fine.bins.in_order:
        raise ConfigError(f"The levels of {one.name} have no order, and so no shape. Put them in order first.")
    return _under_rule(scope, one, "shape", shape, f"with the shape {shape}" if shape else "with no shape given")


def set_min_gap(scope: Scope, /, name: str, gap: float | str | None) -> Edit:
    one, text = _of_type(scope, name, "number", "category"), "" if gap is None else str(gap).strip()
    try:
        rate = typed_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1) if text else None
    except ValueError as error:
        raise ConfigError(f"{error}.") from None
    if rate is not None and not 0 <= rate < 1:
        raise ConfigError(f"A gap in bad rate lies between 0% and 100%, which {rate:.0%} does not.")
    how = "with no least gap" if rate is None else f"with bad rates at least {rate * 100:g} points apart"
    return _under_rule(scope, one, "min_gap", rate and round(rate, 12), how)


def set_max_bins(scope: Scope, /, name: str, bins: NumberOrNone) -> Edit:
    how = "with the usual limit on bins" if bins is None else f"in at most {number_text(bins)} bins"
    return _under_rule(scope, scope.candidate(name), "max_bins", bins, how)


def join(scope: Scope, /, name: str, row: int, to: int | Literal["similar", "neutral"] | None) -> Edit:
    one = _of_type(scope, name, "number", "category")
    bins, label = one.table.bins, _label(one, row)
    if row < bins.ordinary:
        raise ConfigError(f"'{label}' is a bin, so merge it. Blanks, codes and (other) are joined.")
    if to == "similar" and (to := most_similar(one.table, row)) is None:
        raise ConfigError(f"No development row is in {label}, so no bin is like it. Choose the bin yourself.")
    if to == "neutral" and row != bins.missing_row:
        raise ConfigError("Only blanks can be made neutral.")
    changes: dict[str, Any] = {key: _but(one, key, [row]) for key in ("join", "points")}
    if row == bins.missing_row:
        changes["blanks"] = "neutral" if to == "neutral" else None
    if isinstance(to, int):
        title = f"Join {label} of {one.name} to '{_label(one, to)}'"
        changes["join"][value_in(bins, row)] = value_in(bins, to)
    else:
        title = f"Give {label} of {one.name} {'a neutral' if to else 'its own'} WoE"
    return _edit(scope, one, title, changes)


def set_special(scope: Scope, /, name: str, codes: list[float | str] | None) -> Edit:
    one = _of_type(scope, name, "number", "category")
    bins = one.table.bins
    texts = [number_text(code) if isinstance(code, float) else code for code in codes or ()]
    gone = {*range(bins.ordinary, bins.other_row)} - {row_named(bins, text) for text in texts}
    changes = {key: _but(one, key, gone) for key in ("join", "points", "wording_for")}
    title = f"Set the special codes of {one.name} to {', '.join(texts) or 'none'}"
    # A code that is a number would otherwise have the levels read as numbers.
    kind = {"type": "category"} if bins.type == "category" and codes else {}
    return _edit(scope, one, title, {**changes, **kind, "special": codes})


def set_points(scope: Scope, /, name: str, row: int, points: NumberOrNone) -> Edit:
    one = scope.candidate(name)
    label, hosts = _label(one, row), one.table.hosts
    if points is not None and one.name not in scope.on_card:
        raise ConfigError(f"{one.name} has no points, because it is not on the card. Put it on first.")
    units = scope.config.scaling.units
    if points is not None and round(points, units.decimals) != points:
        kind = f"given to {counted(units.decimals, 'decimal')}" if units.decimals else "whole numbers"
        raise ConfigError(f"Points are {kind}, which {number_text(points)} is not.")
    changes: dict[str, Any] = {"points": _but(one, "points", np.flatnonzero(hosts == hosts[row]).tolist())}
    if points is None:
        return _edit(scope, one, f"Give '{label}' of {one.name} its fitted points", changes)
    changes["points"][value_in(one.table.bins, row)] = units.printed(units.held(points))
    given = counted(int(points), "point") if points.is_integer() else f"{number_text(points)} points"
    return _edit(scope, one, f"Give '{label}' of {one.name} {given}", changes)


def word_row(scope: Scope, /, name: str, row: int, wording: Words) -> Edit:
    one = scope.candidate(name)
    title = f"Word '{_label(one, row)}' of {one.name} as a reason for refusal"
    wordings = _but(one, "wording_for", [row]) | ({value_in(one.table.bins, row): wording} if wording else {})
    return replace(_edit(scope, one, title, {"wording_for": wordings}), of_the_model=False)


def merge_until_stable(scope: Scope, /, name: str, strict: bool = False) -> Edit:
    one = _of_type(scope, name, "number", "category")
    periods = [counts for _, sample, counts in by_period(scope, one) if sample == DEVELOPMENT]
    if len(periods) < 2:
        why = "Development lies in one period" if scope.config.data.date else "The config names no data.date"
        raise ConfigError(f"{why}, so there are no periods to compare.")
    bins = merged_to_hold(one.table, periods, strict=strict)
    if bins == one.table.bins:
        return Edit("", [], notice=f"No development period {'' if strict else 'clearly '}reverses the bins' order.")
    title = f"Merge {one.name} from {one.table.bins.ordinary} bins to {bins.ordinary}, so that their order holds"
    return _by_hand(scope, one, bins, title)


def automatic(scope: Scope, /, name: str) -> Edit:
    one = scope.candidate(name)
    return _edit(scope, one, f"Bin {one.name} automatically", dict.fromkeys(CHOICES))


ACTIONS: Sequence[Action] = (
    set_cuts, move_cut, split, merge, move_levels, set_groups, set_order, set_shape, set_min_gap, set_max_bins, join,
    set_special, set_points, word_row, merge_until_stable, automatic, set_side,
)  # fmt: skip


def _of_type(scope: Scope, name: str, *types: str) -> Candidate:
    one = scope.candidate(name)
    if (own := type_of(one.table.bins)) not in types:
        raise ConfigError(f"That is for {' or '.join(_KINDS[t] for t in types)}, but {one.name} is {_KINDS[own]}.")
    return one


def _label(one: Candidate, row: int, *, ordinary: bool = False) -> str:
    bins = one.table.bins
    if not 0 <= row < len(bins):
        raise ConfigError(f"{one.name} has no row {row}: its rows are 0 to {len(bins) - 1}.")
    if ordinary and row >= bins.ordinary:
        raise ConfigError(f"{bins.slots[row].label} stands apart from the bins. Join it to one instead.")
    return bins.slots[row].label


def _check_levels(one: Candidate, levels: Sequence[str]) -> None:
    if not levels:
        raise ConfigError("Choose at least one level.")
    known = one.table.bins.row_of_level.keys() | one.fine.bins.row_of_level.keys()
    if unknown := [level for level in levels if level_key(level) not in known]:
        raise ConfigError(f"{one.name} has no level {quoted_list(unknown)}.")


def _but(one: Candidate, key: str, rows: Collection[int]) -> dict[str, Any]:
    """A setting that names rows, without these."""
    return {what: to for what, to in getattr(one.settings, key).items() if row_named(one.table.bins, what) not in rows}


def _edit(scope: Scope, one: Candidate, title: str, changes: Mapping[str, Any]) -> Edit:
    return Edit(title, choosing(scope, one.name, changes), one.name)


def _rebinned(scope: Scope, one: Candidate, title: str, changes: Mapping[str, Any], gone: Collection[int]) -> Edit:
    """Points that were set for a bin go with that bin."""
    points = _but(one, "points", gone)
    if points == one.settings.points:
        return _edit(scope, one, title, changes)
    notice = "The bins that changed have their fitted points again."
    return replace(_edit(scope, one, title, {**changes, "points": points}), notice=notice)


def _under_rule(scope: Scope, one: Candidate, key: str, value: object, how: str) -> Edit:
    bins = one.table.bins
    gone = range(len(bins) if isinstance(bins, Grid) else bins.ordinary)
    return _rebinned(scope, one, f"Bin {one.name} {how}", dict.fromkeys(BY_HAND) | {key: value}, gone)


def _by_hand(scope: Scope, one: Candidate, bins: Bins, title: str) -> Edit:
    changes = as_settings(bins)
    named = set(map(level_key, text_codes(scope.config.special_of(one.name))))
    if bins.groups and not named.issuperset(map(level_key, bins.text_codes)):
        # Beside groups by hand, a level stands apart only if it is named.
        changes["special"] = bins.text_codes
    gone = [row for row, slot in enumerate(one.table.bins.slots) if slot not in bins.slots]
    return _rebinned(scope, one, title, changes, gone)


def _cut(scope: Scope, one: Candidate, cuts: Sequence[float], title: str) -> Edit:
    if twice := [cut for cut in cuts if cuts.count(cut) > 1]:
        raise ConfigError(f"{one.name} already has a cut at {number_text(twice[0])}.")
    bins = replace(one.table.bins, cuts=tuple(sorted(cuts)))
    rows = scope.development(one.name, bins).rows
    for slot, size in zip(bins.slots[: bins.ordinary], rows, strict=False):
        if not size and slot not in one.table.bins.slots:
            raise ConfigError(f"That would make the bin '{slot.label}', which no development row is in.")
    return _by_hand(scope, one, bins, title)


def _grouped(scope: Scope, one: Candidate, groups: Sequence[Sequence[str]], title: str) -> Edit:
    keys = [level_key(level) for level in chain(*groups)]
    if not keys or len(set(keys)) < len(keys):
        raise ConfigError("A level can be in only one group." if keys else "At least one level must stay in a bin.")
    apart = tuple(code for code in one.table.bins.text_codes if level_key(code) not in keys)
    bins = replace(one.table.bins, groups=tuple(tuple(group) for group in groups if group), text_codes=apart)
    return _by_hand(scope, one, bins, title)


def _fits(one: Candidate, counts: Counts) -> list[tuple[bool, float]]:
    """For each place between classes, whether both sides are of the usual size, and the log-likelihood."""
    goods, bads = (
        np.array([np.cumsum(side), side.sum() - np.cumsum(side)])[:, :-1] for side in (counts.goods, counts.bads)
    )
    goods, bads = goods.clip(0), bads.clip(0)
    sizes = goods + bads
    fit = (xlogy(goods, goods) + xlogy(bads, bads) - xlogy(sizes, sizes)).sum(axis=0)
    large = sizes.min(axis=0) >= one.table.rules.usual_share * one.table.counts.count.sum()
    return list(zip(large.tolist(), np.where(sizes.min(axis=0) > 1e-9, fit, -np.inf).tolist(), strict=True))


def _best_split(one: Candidate, counts: Counts) -> int:
    """The number of classes in the first half."""
    fits = _fits(one, counts)
    if not fits or max(fits)[1] == -np.inf:
        raise ConfigError("This bin has no finer classes to split between.")
    return fits.index(max(fits)) + 1


def _split_cell(scope: Scope, one: Candidate, grid: Grid, row: int) -> Grid:
    shape, rectangle = grid.table.shape, grid.rectangles[row]
    places = np.indices(shape)
    pairs = scope.development(one.name, _regridded(grid, places[0] * shape[1] + places[1]))
    inside: Flags = grid.table == row
    ways = []
    for axis, lines in enumerate(rectangle):
        along = pairs[inside.ravel()].merged(np.searchsorted(lines, places[axis][inside]), len(lines))
        ways += [
            (fit, axis, first) for fit, first in zip(_fits(one, along), lines[1:], strict=True) if fit[1] > -np.inf
        ]
    if not ways:
        raise ConfigError("This cell has no finer classes to split between.")
    _, axis, first = max(ways)
    return _regridded(grid, np.where(inside & (places[axis] >= first), len(grid), grid.table))


def _regridded(grid: Grid, table: Integers) -> Grid:
    cells: Integers = np.unique(table, return_inverse=True)[1].reshape(table.shape)
    return replace(grid, cells=tuple(map(tuple, cells.tolist())))
