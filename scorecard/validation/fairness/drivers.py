"""Why a group scores as it does: its gap in points on each characteristic, and how well each gives the group away."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import nan, sqrt
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from scorecard.arrays import Floats, Integers
from scorecard.card.content import CardContent
from scorecard.card.segments import SEGMENT
from scorecard.counts.engine import Partitions, add
from scorecard.counts.folds import INNER_FOLDS, inner_fold
from scorecard.counts.table import Counts
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import DEVELOPMENT, LEFT_OUT, SAMPLES
from scorecard.validation.fairness.assessment import Assessment
from scorecard.values.levels import level_key

PROXY_ROWS = 10_000
"""About the most rows of a group, in a sample, that a proxy is measured on. Gaps in points are of all rows."""
# Shrinks a bin that few rows have met, as if it had this many more that tell nothing.
_RIDGE_ROWS = 2.0
_Key = tuple[str, int, str]


@dataclass(frozen=True)
class Driver:
    """A row of the table `fairness_drivers`."""

    attribute: str
    group: str
    sample: str
    characteristic: str
    points_gap: float
    proxy_auc: float
    joint_proxy_auc: float
    """Of all the characteristics together."""
    proxy_std_error: float
    """Of an AUC that tells nothing."""


@dataclass(frozen=True)
class _Layout:
    """The bins of each `points_` column, numbered through. One that segments share has the bins of them all."""

    card: CardContent

    @property
    def names(self) -> list[str]:
        return [*self.card.by_plain_name, *[SEGMENT] * bool(self.card.segments)]

    @property
    def size(self) -> int:
        return sum(sum(len(c.rows) for c in own) + 1 for own in self.card.by_plain_name.values()) + len(
            self.card.segments
        )

    def read(self, part: Binned) -> tuple[Integers, Integers]:
        """For each name and row: the number of its bin, and its points."""
        bins = np.zeros((len(self.names), len(part.outcomes)), dtype=np.min_scalar_type(self.size))
        points, start = np.zeros(bins.shape, dtype=np.int32), 0
        for line, own in enumerate(self.card.by_plain_name.values()):
            bins[line], start = start, start + 1
            for characteristic in own:
                codes = part.codes_of(characteristic.name).astype(np.intp)
                bins[line] = np.where(codes == characteristic.outside, bins[line], start + codes)
                points[line] += characteristic.earned(codes)
                start += len(characteristic.rows)
        if self.card.segments:
            bins[-1] = start + part.codes_of(SEGMENT).astype(np.intp)
            points[-1] = np.take(self.card.bases, part.codes_of(SEGMENT))
        return bins, points


@dataclass(frozen=True)
class _Members:
    """A group's rows, or a draw of them."""

    bins: Integers
    shares: Floats
    """Of the group's weight."""
    fold: Integers
    rows: float
    """The effective number."""

    @classmethod
    def of(cls, pieces: Sequence[tuple[Any, ...]], counts: Counts) -> Self:
        bins, weight, fold = (np.concatenate(own, axis=-1) for own in zip(*pieces, strict=True))
        drawn = weight.sum() / counts.count.sum()
        return cls(bins, weight / (weight.sum() or 1), fold, max(counts.effective_rows * min(drawn, 1), 1))

    def moments(self, size: int) -> tuple[Floats, Floats]:
        """By fold: the weight in each two bins at once, and in each bin."""
        products = []
        for fold in range(INNER_FOLDS):
            bins, root = self.bins[:, self.fold == fold], np.sqrt(self.shares[self.fold == fold])
            starts = np.arange(len(root) + 1) * len(bins)
            marks = csr_array((np.repeat(root, len(bins)), bins.T.ravel().astype(np.int32), starts), (len(root), size))
            products.append((marks.T @ marks).toarray())
        return np.array(products), np.array([np.diag(one) for one in products])


def find_drivers(rows: Partitions[Binned], card: CardContent, assessment: Assessment) -> list[Driver]:
    """For each printed group but the reference. `rows` are those of the assessment."""
    layout, tally = _Layout(card), assessment.tally
    drawn = {
        (attribute, sample, key): PROXY_ROWS / group.entries
        for attribute, by_sample in tally.items()
        for sample, groups in by_sample.items()
        for key, group in groups.items()
        if group.printable
    }
    totals = rows.total(lambda part: _tally(part, layout, drawn))
    members = {key: _Members.of(own[2], tally[key[0]][key[1]][key[2]].by_score) for key, own in totals.items()}
    found: dict[tuple[str, str, str], list[Driver]] = {}
    for attribute, name in assessment.baseline.references.items():
        reference = level_key(name)
        theirs = members[attribute, DEVELOPMENT, reference]
        moments = theirs.moments(layout.size)
        for key in {key for own, _, key in members if own == attribute} - {reference}:
            developed = members.get((attribute, DEVELOPMENT, key))
            guesses = developed and _guesses(developed.moments(layout.size), moments, min(developed.rows, theirs.rows))
            for sample, groups in tally[attribute].items():
                own, other = (attribute, sample, key), (attribute, sample, reference)
                if own not in members or other not in members:
                    continue
                gaps = totals[own][0] / totals[own][1] - totals[other][0] / totals[other][1]
                pair = members[own], members[other]
                *aucs, joint = _aucs(*pair, guesses, sample) if guesses else [nan] * (len(gaps) + 1)
                error = sqrt((1 / pair[0].rows + 1 / pair[1].rows) / 12)
                where = attribute, groups[key].name, SAMPLES[sample]
                listed = zip(layout.names, gaps.tolist(), aucs, strict=True)
                found[where] = [Driver(*where, *one, joint, error) for one in sorted(listed, key=lambda one: one[1])]
    return [one for row in assessment.figures for one in found.get((row.attribute, row.group, row.sample), ())]


def _tally(part: Binned, layout: _Layout, drawn: Mapping[_Key, float]) -> dict[_Key, tuple[Any, ...]]:
    """Each group's total points and weight, and its rows whose draw is low enough."""
    found: dict[_Key, tuple[Any, ...]] = {}
    for sample in range(LEFT_OUT):
        own = part.where(part.outcomes.sample == sample)
        outcomes, (bins, points) = own.outcomes, layout.read(own)
        fold, weights = inner_fold(outcomes.draw).astype(np.int8), outcomes.weights
        for attribute, membership in outcomes.groups.of.items() if outcomes.groups else ():
            for place, (rows, weight) in membership.members().items():
                if (key := (attribute, sample, level_key(membership.groups[place]))) in drawn:
                    weight = weight * weights[rows]
                    kept = outcomes.draw[rows] < drawn[key]
                    piece = bins[:, rows[kept]], weight[kept], fold[rows[kept]]
                    found = add(found, {key: (points[:, rows] @ weight, weight.sum(), [piece])})
    return found


def _guesses(own: tuple[Floats, Floats], other: tuple[Floats, Floats], rows: float) -> tuple[Floats, Floats]:
    """What each bin says of being in the group, alone and with the others: without each fold, and then with all.

    Both are ridge regressions of +1 for the group and −1 for the reference, which weigh the same.
    """
    products, leads = (
        np.concatenate([by_fold.sum(axis=0) - by_fold, by_fold.sum(axis=0)[None]])
        for by_fold in (own[0] + other[0], own[1] - other[1])
    )
    products += np.eye(leads.shape[1]) * _RIDGE_ROWS / rows
    return leads / np.diagonal(products, axis1=1, axis2=2), np.linalg.solve(products, leads[..., None])[..., 0]


def _aucs(own: _Members, other: _Members, guesses: tuple[Floats, Floats], sample: int) -> list[float]:
    """Of each characteristic, and then of all. No row is judged by a guess that it helped to make."""
    bins, weight = np.hstack([own.bins, other.bins]), np.append(own.shares, other.shares)
    theirs = np.arange(len(weight)) >= len(own.shares)
    fold = np.append(own.fold, other.fold) if sample == DEVELOPMENT else np.full(len(weight), INNER_FOLDS)
    sums, pairs = np.zeros(len(bins) + 1), 0.0
    for number in np.unique(fold):
        rows = np.flatnonzero(fold == number)
        if not (both := weight[rows][theirs[rows]].sum() * weight[rows][~theirs[rows]].sum()):
            continue
        alone = np.unique(guesses[0][number].round(10), return_inverse=True)[1]
        held, side, weights = bins[:, rows].astype(np.intp), theirs[rows], weight[rows]
        joint = np.unique(guesses[1][number][held].sum(axis=0).round(8), return_inverse=True)[1]
        for line, ranks in enumerate([*alone[held], joint]):
            ours, others = np.bincount(2 * ranks + side, weights, 2 * ranks.max() + 2).reshape(-1, 2).T
            sums[line] += ours @ (np.cumsum(others) - others / 2)
        pairs += both
    return [float(one) / pairs if pairs else nan for one in sums]
