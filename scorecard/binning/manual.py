"""The analyst's own bins, and rows that the analyst joins to others."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import isfinite, isnan

import numpy as np

from scorecard.binning.candidates import all_whole
from scorecard.card.bins import Bins
from scorecard.card.grid import Grid
from scorecard.config.characteristics import BLANK_WORDS, CharacteristicConfig
from scorecard.counts.engine import Partitions
from scorecard.counts.tallies import count_development
from scorecard.data.applicants import Applicants
from scorecard.errors import ConfigError
from scorecard.values.columns import Column, NumberColumn
from scorecard.values.levels import level_key, level_text
from scorecard.values.numbers import parse_number


def manual_bins(name: str, column: Column, own: CharacteristicConfig, special: tuple[float, ...]) -> Bins:
    if isinstance(column, NumberColumn):
        return Bins("number", own.cuts or (), special, whole=all_whole(column.values, special))
    return with_groups(Bins("category"), own.groups or (), column.levels, f"characteristics.{name}")


def with_groups(bins: Bins, given: Iterable[Iterable[str]], levels: Iterable[str], setting: str) -> Bins:
    """With the analyst's groups, each level spelled as among the data's `levels`."""
    spelling = {level_key(level): level for level in levels}
    spelled = (dict.fromkeys(spelling.get(level_key(level), level_text(level)) for level in group) for group in given)
    try:
        return replace(bins, groups=tuple(map(tuple, spelled)), text_codes=(), ordered=False)
    except ValueError as error:
        raise ConfigError(f"{setting}.groups: {error}.") from None


def absent_levels(rows: Partitions[Applicants], manual: Mapping[str, Bins]) -> dict[str, tuple[str, ...]]:
    """For each column, the levels of its groups that no development row has."""
    apart = {
        name: Bins("category", groups=tuple({level_key(v): (v,) for group in bins.groups for v in group}.values()))
        for name, bins in manual.items()
        if bins.groups
    }
    return {
        name: tuple(group[0] for group, found in zip(apart[name].groups, counts.rows, strict=False) if not found)
        for name, counts in count_development(rows, apart).items()
    }


def joined_rows(name: str, bins: Bins, join: Mapping[str, str]) -> dict[int, int]:
    """From {what: a value in the chosen bin} to {row: the row that it joins}."""
    joins = {}
    for what, where in join.items():
        row, host = row_named(bins, what), row_named(bins, where)
        if row is None or row < bins.ordinary:
            movable = "one of its special codes" + " or other" * (bins.type == "category")
            raise ConfigError(f"characteristics.{name}.join: '{what}' cannot be joined. Name missing, or {movable}.")
        if host is None:
            value = "a number" if bins.type == "number" else "a level that the card prints"
            raise ConfigError(f"characteristics.{name}.join: '{where}' is in no bin. Name {value}, or missing.")
        joins[row] = host
    if chained := sorted(joins.keys() & set(joins.values())):
        label = bins.slots[chained[0]].label
        raise ConfigError(f"characteristics.{name}.join: {label} both joins and is joined. Join each to one bin.")
    return joins


def points_by_row(name: str, bins: Bins, joins: Mapping[int, int], points: Mapping[str, float]) -> dict[int, float]:
    """From {a value in the bin: points} to {row: points}. Rows that are joined share their points."""
    found: dict[int, tuple[str, float]] = {}
    for what, own in points.items():
        if (row := row_named(bins, what)) is None:
            example = value_in(bins, 0)
            raise ConfigError(
                f"characteristics.{name}.points: '{what}' is in no bin. Name a value in one, such as '{example}'."
            )
        other, others = found.setdefault(joins.get(row, row), (what, own))
        if others != own:
            raise ConfigError(
                f"characteristics.{name}.points gives one bin both {others} ('{other}') and {own} ('{what}'). "
                "Remove either, or set the bins by hand so that they are apart."
            )
    return {row: found[host][1] for row in range(len(bins)) if (host := joins.get(row, row)) in found}


def value_in(bins: Bins, row: int) -> str:
    """A name for the row in `join` and `points`: the inverse of `row_named`."""
    if isinstance(bins, Grid):
        return bins.slots[row].label
    slot = bins.slots[row]
    if slot.kind == "range":
        # The lower end may be a special code, which has a row of its own.
        low = slot.lower if slot.lower is not None and isfinite(slot.lower) else min(bins.cuts, default=1) - 1
        high = slot.upper if slot.upper is not None and isfinite(slot.upper) else low + abs(low) + 2
        tries = [low, low + 1, low - 1, *np.linspace(low, high, 53).tolist(), low - abs(low)]
    else:
        tries = [*slot.values, slot.kind, slot.label]
    names = [one if isinstance(one, str) else repr(float(one)).removesuffix(".0") for one in tries]
    return next((name for name in names if row_named(bins, name) == row), names[0])


def row_named(bins: Bins, text: str) -> int | None:
    """A cell of a cross is named as it is printed, or by a value of each side, as in "30 & rent"."""
    key = level_key(text)
    if isinstance(bins, Grid):
        return _cell_named(bins, text)
    if key in bins.row_of_level:
        return bins.row_of_level[key]
    if key.strip("()") in BLANK_WORDS:
        return bins.missing_row
    if bins.type == "category":
        return bins.other_row if key.strip("()") == "other" else None
    number = parse_number(text).value(".")
    return None if isnan(number) else int(bins.assign(NumberColumn(np.array([number])))[0])


def _cell_named(grid: Grid, text: str) -> int | None:
    printed = [level_key(slot.label) for slot in grid.slots]
    if level_key(text) in printed:
        return printed.index(level_key(text))
    for place in (place for place, mark in enumerate(text) if mark == "&"):
        down, across = row_named(grid.sides[0].bins, text[:place]), row_named(grid.sides[1].bins, text[place + 1 :])
        if down is not None and across is not None:
            return grid.cells[down][across]
    return None
