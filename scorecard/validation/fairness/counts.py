"""One pass over the rows gives each group's counts by score. They add up over partitions and samples."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import permutations
from typing import Self

import numpy as np

from scorecard.arrays import Floats, Integers
from scorecard.card.content import CardContent
from scorecard.counts.engine import Partitions, add
from scorecard.counts.table import Counts, squared_weights
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, WITH_OUTCOME, Membership, Outcomes
from scorecard.values.levels import level_key

FEWEST_ROWS = 10
"""No smaller group is printed or kept, not even by name."""


@dataclass(frozen=True, eq=False)
class GroupCounts:
    name: str
    by_score: Counts
    squares: Floats
    """Σw² by score. Repeated rows are approved together whatever their outcomes, so they count as one heavy row."""
    overlap: dict[str, Floats]
    """The like sum of products with each other group, where probabilities put a row in both."""
    entries: int
    """The stored rows that have any share in it."""

    def __add__(self, other: Self) -> Self:
        return replace(
            self,
            name=min(self.name, other.name),
            by_score=self.by_score + other.by_score,
            squares=self.squares + other.squares,
            overlap=add(self.overlap, other.overlap),
            entries=self.entries + other.entries,
        )

    @property
    def rows(self) -> float:
        return round(float(self.by_score.rows.sum()), 6)

    @property
    def printable(self) -> bool:
        return self.rows >= FEWEST_ROWS


Groups = dict[str, GroupCounts]
"""Those of one attribute in one sample, by the `level_key` of their names."""
Tally = dict[str, dict[int, Groups]]
"""By attribute, and by the number of the sample."""


def count_by_group(rows: Partitions[Binned], card: CardContent) -> Tally:
    """Over `scores_of(card)`."""
    points = {characteristic.name: characteristic.points for characteristic in card.characteristics}
    low, high, bases = card.score_min, card.score_max, card.bases
    return rows.total(
        lambda part: tally_groups(part.outcomes, np.clip(part.sum_of(points, bases), low, high) - low, high - low + 1)
    )


def scores_of(card: CardContent) -> Integers:
    return np.arange(card.score_min, card.score_max + 1)


def tally_groups(outcomes: Outcomes, places: Integers, size: int) -> Tally:
    """For any score at all: `places` are each row's position among `size` rising scores."""
    found: Tally = {name: {} for name in outcomes.groups.of} if outcomes.groups else {}
    for sample in range(LEFT_OUT):
        if len(rows := np.flatnonzero(outcomes.sample == sample)) and (own := outcomes.take(rows)).groups:
            for name, membership in own.groups.of.items():
                found[name][sample] = _groups(own, membership, places[rows].astype(np.intp), size)
    return found


def _groups(outcomes: Outcomes, membership: Membership, places: Integers, size: int) -> Groups:
    weight, rows, clusters = outcomes.weights, outcomes.real_rows, outcomes.clusters
    by_outcome = squared_weights(weight, outcomes.rows) * (clusters.alike if clusters else 1)
    together = decision_squares(outcomes)
    distinct = clusters.distinct if clusters else rows
    cell, keys = outcomes.bad * size + places, [level_key(name) for name in membership.groups]
    found: Groups = {}
    for place, (members, share) in membership.members().items():
        parts = (rows, share), (weight, share), (by_outcome, share**2), (distinct, share)
        cells = np.array([np.bincount(cell[members], whole[members] * part, 2 * size) for whole, part in parts], float)
        own = np.asarray(np.bincount(places[members], together[members] * share**2, size), dtype=float)
        counts = GroupCounts(membership.groups[place], Counts(cells.reshape(4, 2, size)), own, {}, len(members))
        found = add(found, {keys[place]: counts})
    for first, second in permutations(range(len(membership.codes)), 2):
        both = together * membership.all_shares[first] * membership.all_shares[second]
        if len(shared := np.flatnonzero(both)):
            pairs = membership.codes[first, shared].astype(np.intp) * len(keys) + membership.codes[second, shared]
            for pair in np.flatnonzero(np.bincount(pairs)):
                (one, other), among = divmod(int(pair), len(keys)), shared[pairs == pair]
                overlap = found[keys[one]].overlap
                overlap[keys[other]] = overlap.get(keys[other], np.zeros(size))
                overlap[keys[other]] += np.bincount(places[among], both[among], size)
    return found


def decision_squares(outcomes: Outcomes) -> Floats:
    """Each row's part of `GroupCounts.squares`."""
    squares, clusters = squared_weights(outcomes.weights, outcomes.rows), outcomes.clusters
    return squares * (clusters.alike + clusters.unlike) if clusters else squares


def share_in(outcomes: Outcomes, attribute: str, group: str) -> Floats:
    """Each row's share in the group."""
    assert outcomes.groups
    membership = outcomes.groups.of[attribute]
    is_it = np.array([level_key(name) == level_key(group) for name in membership.groups])
    return np.asarray((membership.all_shares * is_it[membership.codes]).sum(axis=0))


def approved_from(counts: Counts) -> Floats:
    """The approval rate with each score as the cut-off."""
    from_the_top = np.cumsum(counts.count[::-1])[::-1]
    return np.asarray(from_the_top / from_the_top[0])


def everyone_in(groups: Groups) -> Counts:
    first, *others = (group.by_score for group in groups.values())
    return sum(others, first)


def as_one_sample(tally: Tally) -> tuple[Tally, Tally]:
    """Of new rows: all of them, and those with an outcome, each in the place of development."""
    everyone = {name: {DEVELOPMENT: reduce(add, parts.values())} for name, parts in tally.items()}
    return everyone, {name: {DEVELOPMENT: parts.get(WITH_OUTCOME, {})} for name, parts in tally.items()}
