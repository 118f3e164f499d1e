"""Rows that are equal in every candidate column stay, but share a sample and a fold and count as one cluster."""

from dataclasses import replace

import numpy as np

from scorecard.arrays import Flags, Floats, Integers
from scorecard.config.data import SamplesConfig
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, TEST, Clusters, Outcomes
from scorecard.data.description import Repeats
from scorecard.data.population.hashing import Keys
from scorecard.data.population.samples import assign_samples, spare_draw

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
