"""The rows as the numbers of their bins, a byte or two for each value."""

from collections.abc import Mapping

import numpy as np

from scorecard.card.bins import Bins
from scorecard.counts.engine import Engine, Partitions
from scorecard.counts.memory import PARTITION_ROWS, MemoryPartitions
from scorecard.counts.tallies import Binned, encode
from scorecard.data.applicants import Applicants
from scorecard.threads import in_threads


class Codes:
    """Holds the codes that were last asked for, so memory does not grow with edits or with columns that fail a screen.

    New bins are coded from the column's values, which is exact wherever a cut falls.
    """

    def __init__(self) -> None:
        self._keys: dict[str, object] = {}
        self._held: tuple[Partitions[Binned], Partitions[Binned]] | None = None

    def in_bins(self, engine: Engine, bins: Mapping[str, Bins]) -> tuple[Partitions[Binned], Partitions[Binned]]:
        """All rows, and those of development."""
        readings = engine.description.readings
        keys: dict[str, object] = {name: (readings[name], one) for name, one in bins.items()}
        new = {name: one for name, one in bins.items() if self._keys.get(name) != keys[name]}
        if self._held and not new:
            return self._held
        applicants, before = engine.applicants, self._held[0] if self._held else None
        rows: Partitions[Binned]
        if isinstance(applicants, MemoryPartitions) and isinstance(before, MemoryPartitions):
            pairs = list(zip(applicants.parts, before.parts, strict=True))
            rows = MemoryPartitions(list(in_threads(lambda pair: _recoded(*pair, bins, new), pairs, PARTITION_ROWS)))
        else:
            rows = encode(applicants, bins)
        self._keys, self._held = keys, (rows, rows.map(Binned.development))
        return self._held


def _recoded(part: Applicants, before: Binned, bins: Mapping[str, Bins], new: Mapping[str, Bins]) -> Binned:
    codes = np.empty((len(bins), len(part.outcomes)), dtype=np.min_scalar_type(max(map(len, bins.values()))))
    for position, name in enumerate(bins):
        codes[position] = new[name].assign(part.columns[name]) if name in new else before.codes_of(name)
    return Binned({name: position for position, name in enumerate(bins)}, codes, part.outcomes)
