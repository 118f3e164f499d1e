"""What is worth trying next on a card, judged cheaply on a bounded sample of the development rows."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np
from scipy.special import xlogy

from scorecard.arrays import Floats, Integers
from scorecard.binning.columns import Candidate
from scorecard.binning.crosses import Cross
from scorecard.card.grid import Grid
from scorecard.card.segments import segment_of
from scorecard.config.patches import fixing, of_column
from scorecard.data.applicants import Applicants
from scorecard.develop.draft import Draft
from scorecard.develop.fairer.changes import Change, Plan
from scorecard.develop.search.ingredients import may_be_used
from scorecard.selection.trail import NOT_FIXED
from scorecard.values.levels import level_key

_LOST_TO_OTHERS = ("limit", "significance", "sign", "vif", "correlation")
_SPREADS = {"a third": 2 / 3, "two thirds": 1 / 3}
# In shares of what the whole card explains: a smaller loss counts as this much.
_SLIGHT = 0.002


def may_come_in(draft: Draft, group_columns: Collection[str]) -> list[str]:
    """Those off the card that pass every screen alone, unless the analyst has given a reason for that."""

    def allowed(one: Candidate) -> bool:
        behind = (*one.sources, *(one.sides if isinstance(one, Cross) else ()))
        harmless = may_be_used(one.nature) and not one.nature.age and level_key(one.name) not in group_columns
        return harmless and all(map(allowed, behind))

    selection = draft.selection
    return [
        name
        for name, one in selection.candidates.items()
        if selection.decisions[name].status in _LOST_TO_OTHERS or selection.decisions[name].reason == NOT_FIXED
        if allowed(one) and not (one.settings.reason or one.settings.points)
    ]


@dataclass(frozen=True)
class _Linear:
    """A table's rows as WoE. A linear fit of the outcome on them ranks substitutes without a card for each."""

    rows: Integers
    names: list[str]
    spare: list[str]
    woe: Floats
    """Centred, a line for each of `names`."""
    moments: Floats
    with_outcome: Floats

    @classmethod
    def of(cls, part: Draft, sample: Applicants, rows: Integers, group_columns: Collection[str]) -> "_Linear":
        own, spare = sample.take(rows), may_come_in(part, group_columns)
        names, weight = [*part.bare_card.bins, *spare], own.outcomes.weights
        tables = [part.selection.candidates[name].table for name in names]
        woe = np.array([t.woe.take(t.bins.codes(own.columns, n)) for n, t in zip(names, tables, strict=True)])
        woe -= (woe @ weight / max(weight.sum(), 1e-300))[:, None]
        return cls(rows, names, spare, woe, (woe * weight) @ woe.T, woe @ (weight * ~own.outcomes.bad))

    def fit(self, names: Sequence[str], gaps: Floats) -> tuple[Floats, float]:
        """What they explain and the gap that they leave; and the coefficient of the last."""
        at = [self.names.index(name) for name in names]
        slopes = np.linalg.lstsq(self.moments[np.ix_(at, at)], self.with_outcome[at], rcond=None)[0]
        return np.array([slopes @ self.with_outcome[at], slopes @ gaps[at]]), float(slopes[-1])


class Ideas:
    """`lean` weighs the sample's rows so that its product with any points is the reference's mean less a group's."""

    def __init__(self, current: Draft, sample: Applicants, group_columns: Collection[str]) -> None:
        self._sample, segments = sample, current.bare_card.segments
        number = segment_of(segments, sample.columns) if segments else np.zeros(len(sample.outcomes))
        self._tables = {
            segment: _Linear.of(part, sample, np.flatnonzero(number == n), group_columns)
            for n, (segment, part) in enumerate(current.by_segment.items())
        }

    @property
    def substitutes(self) -> list[str]:
        return sorted({name for table in self._tables.values() for name in table.spare})

    def after(self, plan: Plan, draft: Draft, lean: Floats, drivers: int) -> Iterator[Change]:
        """Every kind of change for the characteristics that add most to the gap. At first, each is dropped too."""
        by_bin, gaps = dict[tuple[str | None, str], Floats](), dict[str, float]()
        for segment, part in draft.by_segment.items():
            rows = self._tables[segment].rows
            own = self._sample.take(rows)
            weight = own.outcomes.weights
            # Within the segment, since no characteristic decides who is in it.
            within = lean[rows] - weight * lean[rows].sum() / max(weight.sum(), 1e-300)
            for c in part.bare_card.characteristics:
                codes = c.bins.codes(own.columns, c.name)
                by_bin[segment, c.name] = np.bincount(codes, within, len(c.rows)).astype(float)
                gaps[c.name] = gaps.get(c.name, 0) + float(by_bin[segment, c.name] @ c.points)
        untouched = sorted(gaps.keys() - {change.name for change in plan}, key=lambda name: (-gaps[name], name))
        for place, name in enumerate(untouched):
            drives = place < drivers and gaps[name] > 0
            if drives or not plan:
                yield from self._replacing(draft, name, None)
            if drives:
                for other in self._substitutes(plan, draft, name, lean):
                    yield from self._replacing(draft, name, other)
                yield from _coarser(draft, name, by_bin)
                for words, spread in _SPREADS.items():
                    yield Change(name, f"Shrink the points of {name} by {words}", spread=spread)

    def _replacing(self, draft: Draft, name: str, other: str | None) -> Iterator[Change]:
        patches = []
        for segment, part in draft.by_segment.items():
            if name in (names := list(part.bare_card.bins)):
                comes = other if other in self._tables[segment].spare and other not in names else None
                if not (rest := list(filter(None, (comes if one == name else one for one in names)))):
                    return
                patches.append(fixing(segment, rest))
                if part.selection.candidates[name].settings.keep:
                    patches.append(of_column(segment, name, {"keep": False}))
        yield Change(name, f"Swap {name} for {other}" if other else f"Drop {name}", patches, other)

    def _substitutes(self, plan: Plan, draft: Draft, name: str, lean: Floats) -> list[str]:
        """Of those that narrow the gap: the two that predict best, and the one that narrows it most cheaply."""
        moves, useful = {other: np.zeros(2) for other in self.substitutes}, Counter[str]()
        whole = 0.0
        for segment, part in draft.by_segment.items():
            table, names = self._tables[segment], list(part.bare_card.bins)
            gaps, rest = table.woe @ lean[table.rows], [one for one in names if one != name]
            before = table.fit(names, gaps)[0]
            whole += before[0]
            for other in moves if name in names else ():
                comes = other in table.spare and other not in names
                if comes or rest:
                    after, slope = table.fit([*rest, *[other] * comes], gaps)
                    moves[other] += before - after
                    useful[other] += comes and slope > 0
        gone = {change.name for change in plan}
        found = {other: move for other, move in moves.items() if useful[other] and move[1] > 0 and other not in gone}
        strongest = sorted(found, key=lambda other: found[other][0])[:2]
        cheapest = sorted(found, key=lambda other: -found[other][1] / max(found[other][0], _SLIGHT * whole))[:1]
        return list(dict.fromkeys([*strongest, *cheapest]))


def _coarser(draft: Draft, name: str, by_bin: dict[tuple[str | None, str], Floats]) -> Iterator[Change]:
    parts = draft.by_segment.items()
    candidates = {segment: part.selection.candidates[name] for segment, part in parts if name in part.bare_card.bins}
    if any(one.settings.points for one in candidates.values()):
        return  # The analyst's points are for these bins.
    most = max(map(_bin_count, candidates.values()))
    for size in sorted({n for n in (2, (most + 1) // 2) if 2 <= n < most}, reverse=True):
        patches = [
            of_column(segment, name, _merged(one, by_bin[segment, name], size))
            for segment, one in candidates.items()
            if _bin_count(one) > size
        ]
        yield Change(name, f"Coarsen {name} to {size} bins", patches)


def _bin_count(one: Candidate) -> int:
    bins = one.table.bins
    return len(bins) if isinstance(bins, Grid) else bins.ordinary


def _merged(one: Candidate, lean: Floats, size: int) -> dict[str, Any]:
    """Merges neighbours, each time the two that remove most of the gap for the likelihood that is lost."""
    bins, counts = one.table.bins, one.table.counts
    if isinstance(bins, Grid):
        return {"max_bins": size}

    def worth(rows: list[int]) -> Floats:
        both = np.array([counts.goods[rows].sum(), counts.bads[rows].sum()]) + 1e-3 * counts.count[rows].sum() + 1e-9
        return np.array([xlogy(both, both / both.sum()).sum(), np.log(both[0] / both[1]) * lean[rows].sum()])

    order = range(bins.ordinary) if bins.in_order else np.argsort(one.table.woe[: bins.ordinary], kind="stable")
    runs = [[int(row)] for row in order]
    while len(runs) > size:
        lost, narrowed = np.array([worth(a) + worth(b) - worth(a + b) for a, b in pairwise(runs)]).T
        at = int(np.argmax(narrowed / np.maximum(lost, 1e-9)) if narrowed.max() > 0 else np.argmin(lost))
        runs[at : at + 2] = [runs[at] + runs[at + 1]]
    if bins.type == "number":
        return {"cuts": [float(bins.cuts[run[0] - 1]) for run in runs[1:]]}
    return {"groups": [list(chain(*(bins.groups[row] for row in run))) for run in runs]}
