"""Setting the bins of a candidate by hand. Each action is a function from the candidate to an `Edit`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from scorecard.binning.holding import merged_to_hold
from scorecard.card.bins import Bins
from scorecard.card.grid import Grid
from scorecard.data.applicants import DEVELOPMENT
from scorecard.editor.opened import Opened
from scorecard.editor.patching import Action, Edit, Number, NumberOrNone, changing
from scorecard.editor.splits import best_split, regridded, split_cell
from scorecard.errors import ConfigError
from scorecard.reporting.bins_file import as_settings
from scorecard.values.codes import text_codes
from scorecard.values.levels import level_key
from scorecard.values.wording import counted, number_text, quoted_list


def set_cuts(one: Opened, /, cuts: list[Number]) -> Edit:
    one.require("number")
    return _cut(one, cuts, f"Cut {one.name} at {', '.join(map(number_text, sorted(cuts))) or 'no value'}")


def move_cut(one: Opened, /, index: int, to: Number) -> Edit:
    one.require("number")
    cuts = list(one.bins.cuts)
    if not 0 <= index < len(cuts):
        raise ConfigError(f"{one.name} has {counted(len(cuts), 'cut')}, and none at position {index}.")
    title = f"Move the cut of {one.name} from {number_text(cuts[index])} to {number_text(to)}"
    cuts[index] = to
    return _cut(one, cuts, title)


def split(one: Opened, /, row: int, at: NumberOrNone = None) -> Edit:
    if at is not None:
        one.require("number")
    bins = one.bins
    title = f"Split '{one.label(row, ordinary=True)}' of {one.name}"
    if isinstance(bins, Grid):
        return _by_hand(one, split_cell(one, bins, row), title)
    fine = one.fine_classes()
    inside = np.flatnonzero(fine.rows == row)
    if bins.type == "number":
        if at is None:
            at = fine.bins.cuts[inside[best_split(one, fine.counts[inside])] - 1]
        elif at not in bins.cuts and np.searchsorted(bins.cuts, at) != row:
            raise ConfigError(f"{number_text(at)} is not inside the bin '{bins.slots[row].label}'.")
        return _cut(one, [*bins.cuts, at], f"{title} at {number_text(at)}")
    if not bins.ordered:
        inside = inside[np.argsort(fine.counts.bad_rate[inside], kind="stable")]
    halves = np.split(inside, [best_split(one, fine.counts[inside])])
    groups = [[fine.bins.groups[n][0] for n in sorted(half)] for half in halves]
    return _grouped(one, [*bins.groups[:row], *groups, *bins.groups[row + 1 :]], title)


def merge(one: Opened, /, rows: list[int]) -> Edit:
    bins, rows = one.bins, sorted(set(rows))
    if len(rows) < 2:
        raise ConfigError("Choose two or more bins to merge.")
    labels = [one.label(row, ordinary=True) for row in rows]
    title = f"Merge {quoted_list(labels)} of {one.name}"
    if isinstance(bins, Grid):
        merged = np.isin(bins.table, rows)
        if not merged[np.ix_(merged.any(axis=1), merged.any(axis=0))].all():
            raise ConfigError("Those cells do not make a rectangle together, as each cell of a cross must.")
        return _by_hand(one, regridded(bins, np.where(merged, rows[0], bins.table)), title)
    if bins.type == "number":
        if rows[-1] - rows[0] >= len(rows):
            raise ConfigError("Only neighbouring ranges can be merged.")
        return _cut(one, [*bins.cuts[: rows[0]], *bins.cuts[rows[-1] :]], title)
    groups = [() if row in rows else group for row, group in enumerate(bins.groups)]
    groups[rows[0]] = tuple(chain(*(bins.groups[row] for row in rows)))
    return _grouped(one, groups, title)


def move_levels(one: Opened, /, levels: list[str], row: int | None = None) -> Edit:
    one.require("category")
    bins, keys = one.bins, set(map(level_key, levels))
    one.check_levels(levels)
    where = "a bin of their own" if row is None else f"'{one.label(row, ordinary=row != bins.other_row)}'"
    groups = [[level for level in group if level_key(level) not in keys] for group in (*bins.groups, ())]
    if row != bins.other_row:
        groups[-1 if row is None else row] += levels
    if bins.ordered:
        # Each level keeps its place, so that bins which are still runs of neighbours stay in order.
        place = {level_key(level): n for n, level in enumerate(chain(*bins.groups))}
        runs = (sorted((place.get(level_key(level), len(place)), level) for level in group) for group in groups)
        groups = [[level for _, level in run] for run in sorted(runs)]
    return _grouped(one, groups, f"Move {quoted_list(levels)} of {one.name} to {where}")


def set_groups(one: Opened, /, groups: list[list[str]]) -> Edit:
    one.require("category")
    one.check_levels(list(chain(*groups)))
    return _grouped(one, groups, f"Regroup the levels of {one.name}")


def set_side(
    one: Opened, /, side: int, cuts: list[Number] | None = None, groups: list[list[str]] | None = None
) -> Edit:
    one.require("cross")
    grid = one.bins
    if not isinstance(grid, Grid) or side not in (0, 1):
        raise ConfigError("The sides of a cross are 0 and 1.")
    sides, chosen = as_settings(grid)["sides"], grid.sides[side].name
    if groups:
        Opened(one.scope, one.scope.candidate(chosen)).check_levels(list(chain(*groups)))
    sides[chosen] = {"cuts": sorted(cuts or ())} if groups is None else {"groups": groups}
    title = f"Bin the side {chosen} of {one.name}"
    return changing(one, title, {"sides": sides, "cells": None}, range(len(grid)))


def merge_until_stable(one: Opened, /, strict: bool = False) -> Edit:
    one.require("number", "category")
    periods = [counts for _, sample, counts in one.by_period() if sample == DEVELOPMENT]
    if len(periods) < 2:
        why = "Development lies in one period" if one.scope.config.data.date else "The config names no data.date"
        raise ConfigError(f"{why}, so there are no periods to compare.")
    bins = merged_to_hold(one.table, periods, strict=strict)
    if bins == one.bins:
        return Edit("", [], notice=f"No development period {'' if strict else 'clearly '}reverses the bins' order.")
    title = f"Merge {one.name} from {one.bins.ordinary} bins to {bins.ordinary}, so that their order holds"
    return _by_hand(one, bins, title)


ACTIONS: Sequence[Action] = (set_cuts, move_cut, split, merge, move_levels, set_groups, set_side, merge_until_stable)


def _by_hand(one: Opened, bins: Bins, title: str) -> Edit:
    changes = as_settings(bins)
    named = set(map(level_key, text_codes(one.scope.config.special_of(one.name))))
    if bins.groups and not named.issuperset(map(level_key, bins.text_codes)):
        # Beside groups by hand, a level stands apart only if it is named.
        changes["special"] = bins.text_codes
    gone = [row for row, slot in enumerate(one.bins.slots) if slot not in bins.slots]
    return changing(one, title, changes, gone)


def _cut(one: Opened, cuts: Sequence[float], title: str) -> Edit:
    if twice := [cut for cut in cuts if cuts.count(cut) > 1]:
        raise ConfigError(f"{one.name} already has a cut at {number_text(twice[0])}.")
    bins = replace(one.bins, cuts=tuple(sorted(cuts)))
    rows = one.development(bins).rows
    for slot, size in zip(bins.slots[: bins.ordinary], rows, strict=False):
        if not size and slot not in one.bins.slots:
            raise ConfigError(f"That would make the bin '{slot.label}', which no development row is in.")
    return _by_hand(one, bins, title)


def _grouped(one: Opened, groups: Sequence[Sequence[str]], title: str) -> Edit:
    keys = [level_key(level) for level in chain(*groups)]
    if not keys or len(set(keys)) < len(keys):
        raise ConfigError("A level can be in only one group." if keys else "At least one level must stay in a bin.")
    apart = tuple(code for code in one.bins.text_codes if level_key(code) not in keys)
    bins = replace(one.bins, groups=tuple(tuple(group) for group in groups if group), text_codes=apart)
    return _by_hand(one, bins, title)
