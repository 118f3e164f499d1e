"""Rows that are equal in every candidate column stay, but share a sample and a fold and count as one cluster.

Whether they repeat beyond chance is decided from tallies, so neither row order nor the engine matters.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import pandas as pd

from scorecard.arrays import Flags, Floats, Integers
from scorecard.config.data import SamplesConfig
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, TEST, Applicants, Clusters, Outcomes, Total
from scorecard.data.description import Repeats
from scorecard.data.population.hashing import Keys, mix
from scorecard.data.population.samples import assign_samples, spare_draw
from scorecard.values.columns import NumberColumn
from scorecard.values.levels import level_key

_PROBES = 2000
# Fewer repeated applicants than this move no figure, and real books hold a few rows that are alike by default.
_LEAST_SHARE, _FEWEST = 0.02, 10
# Far below _LEAST_SHARE, because columns depend on each other in ways that the estimate of chance misses.
_UNLIKELY = 1e-3
# A group this many times the usual size is different applicants of whom nothing is known, such as all with no record.
_CROWD = 25
# Shares of a cluster are multiples of this, so that they add up exactly in any order.
_GRAIN = 2.0**-10


def clustered(outcomes: Outcomes, fingerprints: Keys, settings: SamplesConfig) -> tuple[Outcomes, Repeats]:
    """The outcomes of all rows, with the repeats brought together."""
    keys, group, sizes = np.unique(fingerprints, return_inverse=True, return_counts=True)
    repeated = (sizes > 1) & (keys != 0)
    repeated &= sizes <= _CROWD * np.median(sizes[repeated])
    group = np.where(repeated[group], group, len(keys) + np.arange(len(group)))
    outcomes = _together(outcomes, group, group < len(keys), settings)
    _, cluster = np.unique(group * (LEFT_OUT + 1) + outcomes.sample, return_inverse=True)

    def groups_with(rows: Flags) -> Flags:
        return np.bincount(group[rows], minlength=len(keys))[: len(keys)] > 0

    developed = outcomes.sample == DEVELOPMENT
    found = Repeats(
        rows=int(sizes[repeated].sum()),
        groups=int(repeated.sum()),
        mixed=int((groups_with(outcomes.bad) & groups_with(~outcomes.bad)).sum()),
        split=int((groups_with(developed) & groups_with(~developed)).sum()),
    )
    return replace(outcomes, clusters=_clusters(outcomes, cluster)), found


def _together(outcomes: Outcomes, group: Integers, repeats: Flags, settings: SamplesConfig) -> Outcomes:
    """One new draw for all rows that a chain of equal values and equal ids links. Rows with one id share a draw."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    draws, owner = np.unique(outcomes.draw, return_inverse=True)
    nodes = len(draws) + int(group[repeats].max()) + 1
    links = coo_array((np.ones(repeats.sum()), (owner[repeats], len(draws) + group[repeats])), shape=(nodes, nodes))
    family = connected_components(links, directed=False)[1]
    _, lowest, members = np.unique(family, return_index=True, return_counts=True)
    keys, moved = draws[lowest[family[owner]]].view(np.uint64), members[family[owner]] > 1
    sample = outcomes.sample
    if not settings.column:
        drawn = moved & np.isin(sample, (DEVELOPMENT, TEST))
        sample = np.where(drawn, assign_samples(keys, drawn, settings, None, None), sample)
    return replace(outcomes, sample=sample, draw=np.where(moved, spare_draw(keys, settings.seed), outcomes.draw))


def _clusters(outcomes: Outcomes, cluster: Integers) -> Clusters:
    side, sides = 2 * cluster + outcomes.bad, 2 * (int(cluster.max()) + 1)
    weight = np.ones(len(side)) if outcomes.weight is None else np.where(outcomes.weight > 0, outcomes.weight, 1.0)
    weights, rows = np.bincount(side, weight, sides), np.bincount(side, minlength=sides)
    _, first = np.unique(side, return_index=True)
    distinct: Floats = np.zeros(len(side))
    distinct[first] = np.round(rows[side[first]] / (rows[side[first]] + rows[side[first] ^ 1]) / _GRAIN) * _GRAIN
    return Clusters(distinct, weights[side] / weight, weights[side ^ 1] / weight)


def fingerprints(part: Applicants) -> Keys:
    """Equal for rows that are equal in every column. 0 for a row that is left out or all blank."""
    return sum(_cell_keys(part), np.zeros(len(part.outcomes), np.uint64))


def nearly_all_differ(everyone: Applicants) -> bool:
    """A short cut for rows in memory: a few columns usually tell them apart."""
    keys, modelled = np.zeros(len(everyone.outcomes), np.uint64), everyone.outcomes.sample != LEFT_OUT
    for seen, cells in enumerate(_cell_keys(everyone), start=1):
        keys += cells
        if seen > 1 and seen.bit_count() == 1:
            ordered = np.sort(keys[modelled])
            if np.count_nonzero(ordered[1:] == ordered[:-1]) < _LEAST_SHARE / 4 * len(ordered):
                return True
    return False


def repeat_beyond_chance(total: Total) -> bool:
    """Whether enough different rows each have a twin that chance does not explain."""
    probes: _Probes = total(_Probes.of)
    repeated, needed = probes.rows > 1, max(_FEWEST, _LEAST_SHARE * len(probes.rows))
    if repeated.sum() < needed:
        return False
    return bool((repeated & (_twins_by_chance(probes, total) < _UNLIKELY)).sum() >= needed)


def _cell_keys(part: Applicants) -> Iterator[Keys]:
    left_out = part.outcomes.sample == LEFT_OUT
    for name, column in part.columns.items():
        if isinstance(column, NumberColumn):
            values = np.add(column.values, 0.0, dtype=np.float64).view(np.uint64)
        else:
            values = _text_keys([*map(level_key, column.levels), ""])[column.codes]
        keys = mix(values ^ _text_keys([name]))
        keys[column.blanks() | left_out] = 0
        yield keys


def _text_keys(texts: list[str]) -> Keys:
    return np.asarray(pd.util.hash_array(np.array(texts, object), categorize=False), np.uint64)


@dataclass(frozen=True)
class _Probes:
    """A fair sample of the different rows: those with the lowest fingerprints."""

    keys: Keys
    rows: Floats
    cells: Keys
    """By column, then by probe."""

    @classmethod
    def of(cls, part: Applicants) -> Self:
        keys, first, rows = np.unique(fingerprints(part), return_index=True, return_counts=True)
        chosen = np.flatnonzero(keys)[:_PROBES]
        cells = np.array(list(_cell_keys(part.take(first[chosen]))), np.uint64)
        return cls(keys[chosen], rows[chosen].astype(float), cells.reshape(len(part.columns), len(chosen)))

    def __add__(self, other: Self) -> Self:
        keys, first, which = np.unique(np.append(self.keys, other.keys), return_index=True, return_inverse=True)
        rows = np.bincount(which, np.append(self.rows, other.rows)).astype(float)
        return type(self)(keys[:_PROBES], rows[:_PROBES], np.hstack([self.cells, other.cells])[:, first[:_PROBES]])


def _twins_by_chance(probes: _Probes, total: Total) -> Floats:
    """How many rows would equal each probe by chance: the larger of two estimates.

    One takes the columns as independent. The other holds where they are not: where chance makes twins, it also makes
    rows that differ in one column only, and each of those could have had the probe's value there.
    """
    rows, same_value, same_elsewhere = total(partial(_count_matches, probes))
    share = same_value / rows
    independent = rows * share[_informative(probes.cells)].prod(axis=0)
    near_misses = same_elsewhere - probes.rows
    return np.asarray(np.maximum(independent, (near_misses * share).max(axis=0)))


def _count_matches(probes: _Probes, part: Applicants) -> tuple[int, Integers, Integers]:
    """The rows; and for each column and probe, those that match it in that column, and in all the others."""
    keys = fingerprints(part)
    known = keys != 0
    counts = [
        (_occurrences(wanted, cells[known]), _occurrences(probes.keys - wanted, (keys - cells)[known]))
        for wanted, cells in zip(probes.cells, _cell_keys(part), strict=True)
    ]
    return int(known.sum()), np.array([same for same, _ in counts]), np.array([rest for _, rest in counts])


def _occurrences(wanted: Keys, among: Keys) -> Integers:
    distinct, which = np.unique(wanted, return_inverse=True)
    return np.bincount(pd.Index(distinct).get_indexer(pd.Index(among)) + 1, minlength=len(distinct) + 1)[1:][which]


def _informative(cells: Keys) -> list[int]:
    """The columns that do not just restate another, as a region restates the branch."""
    levels = [np.unique(column, return_index=True, return_inverse=True) for column in cells]
    # For each probe, the first with its value. A column whose values seldom recur would seem to settle all others.
    leaders = {n: first[which] for n, (_, first, which) in enumerate(levels) if 2 * len(first) <= len(which)}
    kept = list(range(len(cells)))
    for n, column in enumerate(cells):
        if any((column[leaders[other]] == column).all() for other in kept if other != n and other in leaders):
            kept.remove(n)
    return kept
