"""The rows as the numbers of their bins, a byte or two for each value."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from scorecard.binning.woe import BinTable
from scorecard.card.bins import Bins
from scorecard.card.grid import Grid
from scorecard.counts.engine import Engine, Partitions
from scorecard.counts.memory import PARTITION_ROWS, MemoryPartitions
from scorecard.counts.tallies import Binned
from scorecard.data.applicants import Applicants
from scorecard.threads import in_threads

# After a column's name, for its held-out codes. No name holds a NUL.
_AS_GOOD, _AS_BAD = "\0good", "\0bad"


class Codes:
    """Holds the codes that were last asked for, so memory does not grow with edits or with columns that fail a screen.

    New bins are coded from the column's values, which is exact wherever a cut falls.
    """

    def __init__(self) -> None:
        self._keys: dict[str, object] = {}
        self._held: tuple[Partitions[Binned], Partitions[Binned]] | None = None

    def in_bins(self, engine: Engine, tables: Mapping[str, BinTable]) -> tuple[Partitions[Binned], Partitions[Binned]]:
        """All rows as the card bins them, and those of development as the fit does."""
        bins = {name: table.bins for name, table in tables.items()}
        for name, table in tables.items():
            if table.held_out:
                bins |= {name + _AS_GOOD: table.held_out.for_goods, name + _AS_BAD: table.held_out.for_bads}
        origins, keys = engine.description.origins, dict[str, object]()
        for name, one in bins.items():
            read = [side.name for side in one.sides] if isinstance(one, Grid) else [_column(name)]
            keys[name] = [origins[column] for column in read], one
        new = {name for name in bins if self._keys.get(name) != keys[name]}
        if self._held and not new and not any(n + _AS_BAD in self._keys and n + _AS_BAD not in keys for n in tables):
            return self._held
        applicants, before = engine.applicants, self._held[0] if self._held else None
        rows: Partitions[Binned]
        if isinstance(applicants, MemoryPartitions) and isinstance(before, MemoryPartitions):
            pairs = list(zip(applicants.parts, before.parts, strict=True))
            recoded = in_threads(lambda pair: _coded(*pair, bins, new), pairs, PARTITION_ROWS)
            rows = MemoryPartitions(list(recoded))
        else:
            rows = applicants.map(lambda part: _coded(part, None, bins, new))
        self._keys, self._held = keys, (rows, rows.map(_for_the_fit))
        return self._held


def as_population(rows: Partitions[Binned], goods_weight: float) -> Partitions[Binned]:
    return rows if goods_weight == 1 else rows.map(lambda part: part.with_goods_weighted(goods_weight))


def _column(name: str) -> str:
    return name.removesuffix(_AS_GOOD).removesuffix(_AS_BAD)


def _coded(part: Applicants, before: Binned | None, bins: Mapping[str, Bins], new: Collection[str]) -> Binned:
    codes = np.empty((len(bins), len(part.outcomes)), dtype=np.min_scalar_type(max(map(len, bins.values()))))
    for position, name in enumerate(bins):
        kept = before.codes_of(name) if before and name not in new else None
        codes[position] = bins[name].codes(part.columns, _column(name)) if kept is None else kept
    return Binned({name: position for position, name in enumerate(bins)}, codes, part.outcomes)


def _for_the_fit(part: Binned) -> Binned:
    """The development rows, each in its held-out group where it has one."""
    part = part.development()
    held_out = [name for name in part.positions if name + _AS_BAD in part.positions]
    codes = part.codes.copy() if held_out else part.codes
    for name in held_out:
        as_bad, as_good = part.codes_of(name + _AS_BAD), part.codes_of(name + _AS_GOOD)
        codes[part.positions[name]] = np.where(part.outcomes.bad, as_bad, as_good)
    return replace(part, codes=codes)
