"""The exact best merge of fine bins for a shape, by dynamic programming.

The objective is the binomial log-likelihood less a penalty for each bin. A state is the last bin
of a partition, [start, end), with the number of bins so far. A U is a falling run that hands over
to a rising one, and may turn at either end, so it includes both monotonic shapes.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from scorecard.arrays import Flags, Floats, Integers
from scorecard.config.modelling import Shape
from scorecard.counts.table import log_likelihood

# A margin of 2 finds a U in up to 42% of simulated monotonic columns; 5 in at most 4%.
U_MARGIN = 5.0
# Keeps rounding in weighted sums from deciding between equal answers.
_TOLERANCE = 1e-7

_RISE, _FALL, _ANY = 1, -1, 0
_PHASES: dict[Shape, tuple[int, ...]] = {
    "increasing": (_RISE,),
    "decreasing": (_FALL,),
    "u": (_FALL, _RISE),
    "inverted_u": (_RISE, _FALL),
    "free": (_ANY,),
}


@dataclass(frozen=True)
class Partition:
    starts: tuple[int, ...]
    """The fine bin at which each bin after the first starts."""
    objective: float


@dataclass(frozen=True)
class Gap:
    """The least between the bad rates of neighbouring bins, as the weighted counts print them."""

    least: float
    goods: Floats
    bads: Floats


def spans(values: Floats) -> Floats:
    """The sum of values[start:end] at [start, end]."""
    running: Floats = np.concatenate([[0.0], np.cumsum(values)])
    return running[None, :] - running[:, None]


class Optimiser:
    def __init__(
        self,
        goods: Floats,
        bads: Floats,
        allowed: Flags,
        max_bins: int,
        penalty: float,
        smooth: tuple[Floats, Floats] | None = None,
        surcharge: float | Floats = 0.0,
        gap: Gap | None = None,
    ) -> None:
        """`allowed[start, end]` says whether those fine bins together are large enough to be a bin.

        `surcharge[start, end]` is what that bin costs on top of the penalty.
        The likelihood is that of the `smooth` goods and bads, if given. The shape always holds for the real ones.
        """
        good, bad = spans(goods), spans(bads)
        allowed = np.triu(allowed, k=1) & (good + bad > 0)
        good, bad = np.where(allowed, good, 1.0), np.where(allowed, bad, 1.0)
        self._rate, self._gap = np.round(bad / (good + bad), 12), 0.0
        if gap:
            printed = spans(gap.bads) / np.where(allowed, spans(gap.goods + gap.bads), np.inf)
            self._rate, self._gap = np.round(printed, 12), max(gap.least - 1e-9, 1e-10)
        if smooth:
            good, bad = (np.where(allowed, spans(side), 1.0) for side in smooth)
        self._gain = np.where(allowed, log_likelihood(good, bad) - penalty - surcharge, -np.inf)
        self._max_bins = min(max_bins, len(goods))
        # A low penalty gives finer bins, but must not make turns easier to find.
        self._up_to_aic = max(1 - penalty, 0) * np.arange(self._max_bins)[:, None]
        self._tables: dict[tuple[int, ...], list[Floats]] = {}
        self._orders: dict[int, tuple[Integers, Integers]] = {}

    def best(self, shape: Shape) -> Partition:
        return self._trace_back(self._phases(shape)) if self._max_bins else Partition((), -np.inf)

    def objective(self, starts: tuple[int, ...]) -> float:
        bins = [0, *starts], [*starts, -1]
        if self._gap and (np.abs(np.diff(self._rate[bins])) <= self._gap).any():
            return -np.inf
        return float(self._gain[bins].sum())

    def _phases(self, shape: Shape) -> tuple[int, ...]:
        """Those of the shape, or of the best of the shapes that it stands for."""
        if shape == "monotonic":
            return self._better((_RISE,), (_FALL,))
        if shape != "auto":
            return _PHASES[shape]
        monotonic = self._phases("monotonic")
        # No U beats the best bins of any shape, which are much quicker to find.
        if not self._clearly_beats((_ANY,), monotonic):
            return monotonic
        turning = self._better(_PHASES["u"], _PHASES["inverted_u"])
        return turning if self._clearly_beats(turning, monotonic) else monotonic

    def _clearly_beats(self, turning: tuple[int, ...], monotonic: tuple[int, ...]) -> bool:
        with_turn, without = ((self._finals(phases) - self._up_to_aic).max() for phases in (turning, monotonic))
        return bool(with_turn > without + U_MARGIN)

    def _better(self, first: tuple[int, ...], second: tuple[int, ...]) -> tuple[int, ...]:
        return second if self._finals(second).max() > self._finals(first).max() + _TOLERANCE else first

    def _finals(self, phases: tuple[int, ...]) -> Floats:
        """At [k, start]: the best objective of k + 1 bins that cover everything, the last from `start`."""
        return np.array([table[:, -1] for table in self._solve(phases)])

    def _solve(self, phases: tuple[int, ...]) -> list[Floats]:
        """tables[k][start, end]: the best objective of k + 1 bins of which the last is [start, end)."""
        if phases not in self._tables:
            earlier = self._solve(phases[:-1]) if len(phases) > 1 else None
            first = np.full_like(self._gain, -np.inf)
            first[0] = self._gain[0]
            tables = [first]
            for k in range(1, self._max_bins):
                table = self._best_before(tables[-1], phases[-1]) + self._gain
                tables.append(table if earlier is None else np.maximum(table, earlier[k]))
            self._tables[phases] = tables
        return self._tables[phases]

    def _best_before(self, table: Floats, direction: int) -> Floats:
        """At [start, end]: the best state that ends at `start` and may precede that bin."""
        if direction == _ANY and self._gap:
            return np.maximum(self._best_before(table, _RISE), self._best_before(table, _FALL))
        if direction == _ANY:
            return np.asarray(table.max(axis=0))[:, None]
        if direction not in self._orders:
            self._orders[direction] = _order(direction * self._rate, self._gap)
        in_order, picks = self._orders[direction]
        running = table.take(in_order)
        return np.fmax.accumulate(running, axis=1, out=running).take(picks)

    def _trace_back(self, phases: tuple[int, ...]) -> Partition:
        finals = self._finals(phases)
        if not np.isfinite(finals.max()):
            return Partition((), -np.inf)
        k, start = divmod(_first_best(finals.ravel()), finals.shape[1])
        objective, end = float(finals[k, start]), finals.shape[1] - 1
        starts = []
        while k > 0:
            if len(phases) > 1 and self._solve(phases[:-1])[k][start, end] == self._solve(phases)[k][start, end]:
                phases = phases[:-1]
            starts.append(start)
            step = self._rate[start, end] - self._rate[:, start]
            may_precede = np.abs(step) >= self._gap if phases[-1] == _ANY else phases[-1] * step > self._gap
            k -= 1
            start, end = _first_best(np.where(may_precede, self._solve(phases)[k][:, start], -np.inf)), start
        return Partition(tuple(reversed(starts)), objective)


def _order(rate: Floats, gap: float) -> tuple[Integers, Integers]:
    """Flat positions: of the bins that end at each edge, by rate, and of the last of those that each bin may follow.

    Each edge's list opens with position 0, an empty bin, for the bins that may follow none.
    """
    edges = np.arange(len(rate))[:, None]
    in_order = np.zeros((len(rate), len(rate) + 1), dtype=np.intp)
    in_order[:, 1:] = np.argsort(rate.T) * len(rate) + edges
    # Rates lie within ±1, so this spacing lets one search serve every edge.
    ending = rate.take(in_order[:, 1:]) + 4 * edges
    return in_order, np.searchsorted(ending.ravel(), rate - gap + 4 * edges) + edges


def _first_best(objectives: Floats) -> int:
    return int(np.argmax(objectives >= objectives.max() - _TOLERANCE))


def rates_of(starts: tuple[int, ...], goods: Floats, bads: Floats) -> Floats:
    """The bad rate of each bin of a partition."""
    return np.add.reduceat(bads, [0, *starts]) / np.add.reduceat(goods + bads, [0, *starts])


def shape_of(rates: Floats) -> Shape | Literal["flat"]:
    """The name of the shape that these bad rates have."""
    steps = np.sign(np.round(np.diff(rates[~np.isnan(rates)]), 12))
    steps = steps[steps != 0]
    runs = tuple(int(step) for index, step in enumerate(steps) if index == 0 or step != steps[index - 1])
    return next((shape for shape, phases in _PHASES.items() if phases == runs), "free") if runs else "flat"
