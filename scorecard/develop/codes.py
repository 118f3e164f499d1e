"""The rows as the numbers of their bins, a byte or two for each value."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from scorecard.binning.woe import BinTable
from scorecard.card.bins import Bins
from scorecard.card.grid import Grid
from scorecard.counts.engine import Engine, Partitions
from scorecard.counts.memory import PARTITION_ROWS, MemoryPartitions
from scorecard.counts.tallies import Binned, encode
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
        origins = engine.description.origins
        bins = {name: table.bins for name, table in tables.items()}
        columns = dict(zip(bins, bins, strict=True))
        for name, table in tables.items():
            if table.held_out:
                bins |= {name + _AS_GOOD: table.held_out.for_goods, name + _AS_BAD: table.held_out.for_bads}
                columns |= {name + _AS_GOOD: name, name + _AS_BAD: name}
        read = {n: [s.name for s in one.sides] if isinstance(one, Grid) else [columns[n]] for n, one in bins.items()}
        keys: dict[str, object] = {name: ([origins[n] for n in read[name]], one) for name, one in bins.items()}
        new = {name: one for name, one in bins.items() if self._keys.get(name) != keys[name]}
        if self._held and not new and not any(n + _AS_BAD in self._keys and n + _AS_BAD not in keys for n in tables):
            return self._held
        applicants, before = engine.applicants, self._held[0] if self._held else None
        rows: Partitions[Binned]
        if isinstance(applicants, MemoryPartitions) and isinstance(before, MemoryPartitions):
            pairs = list(zip(applicants.parts, before.parts, strict=True))
            recoded = in_threads(lambda pair: _recoded(*pair, bins, new, columns), pairs, PARTITION_ROWS)
            rows = MemoryPartitions(list(recoded))
        else:
            rows = encode(applicants, bins, columns)
        self._keys, self._held = keys, (rows, rows.map(_for_the_fit))
        return self._held


def as_population(rows: Partitions[Binned], goods_weight: float) -> Partitions[Binned]:
    return rows if goods_weight == 1 else rows.map(lambda part: part.with_goods_weighted(goods_weight))


def _recoded(
    part: Applicants, before: Binned, bins: Mapping[str, Bins], new: Mapping[str, Bins], columns: Mapping[str, str]
) -> Binned:
    codes = np.empty((len(bins), len(part.outcomes)), dtype=np.min_scalar_type(max(map(len, bins.values()))))
    for position, name in enumerate(bins):
        codes[position] = new[name].codes(part.columns, columns[name]) if name in new else before.codes_of(name)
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
