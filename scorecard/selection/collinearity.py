"""Pruning by the correlation of WoE, pair by pair and then all at once."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from scorecard.arrays import Floats
from scorecard.errors import FitError

# Lets a singular matrix be inverted: exact dependence shows as a VIF of about 1/_RIDGE.
_RIDGE = 1e-12
_EXACT_VIF = 1e9
# Of the largest partial correlation: one that explains half as much is involved too.
_INVOLVED = 0.5**0.5


@dataclass(frozen=True)
class Correlations:
    names: tuple[str, ...]
    """From the most to the least wanted."""
    matrix: Floats

    def only(self, names: Sequence[str]) -> Self:
        position = {name: index for index, name in enumerate(self.names)}
        index = [position[name] for name in names]
        return type(self)(tuple(names), self.matrix[np.ix_(index, index)])

    def ignoring(self, pairs: Iterable[tuple[str, str]]) -> Self:
        matrix = self.matrix.copy()
        for pair in filter(set(self.names).issuperset, pairs):
            one, other = map(self.names.index, pair)
            matrix[one, other] = matrix[other, one] = 0
        return type(self)(self.names, matrix)

    def inverse(self) -> Floats:
        """Its diagonal holds the variance inflation factors."""
        return np.linalg.inv(self.matrix + _RIDGE * np.eye(len(self.names))).astype(float)


def too_correlated(pairs: Correlations, kept: Collection[str], limit: float) -> Iterator[tuple[str, str]]:
    """Each name to drop, with the reason."""
    staying: list[int] = []
    for index, name in enumerate(pairs.names):
        strengths = np.abs(pairs.matrix[index, staying])
        if name in kept or not staying or strengths.max() <= limit:
            staying.append(index)
            continue
        partner = pairs.names[staying[int(strengths.argmax())]]
        why = "is kept by request" if partner in kept else "has at least as high an IV"
        yield name, f"Its WoE correlates {strengths.max():.3f} with {partner}, which {why}; the limit is {limit:g}."


def too_inflated(pairs: Correlations, kept: Collection[str], limit: float) -> Iterator[tuple[str, str]]:
    """Each name to drop, with the reason: the least wanted of those that make up the highest VIF."""
    while True:
        inverse = pairs.inverse()
        vif = np.minimum(np.abs(np.diag(inverse)), _EXACT_VIF)
        droppable = [index for index, name in enumerate(pairs.names) if name not in kept]
        worst = max(droppable, key=lambda index: (round(float(vif[index]), 9), index), default=None)
        if worst is None or vif[worst] <= min(limit, _EXACT_VIF / 2):
            break
        partial = np.abs(inverse[worst]) / np.sqrt(np.abs(np.diag(inverse)))
        partial[worst] = -1
        weakest = max(index for index in droppable if index == worst or partial[index] >= _INVOLVED * partial.max())
        name, partner = pairs.names[weakest], pairs.names[int(partial.argmax())]
        figure = "infinite" if vif[worst] == _EXACT_VIF else f"{vif[worst]:.2f}"
        if weakest == worst:
            yield name, f"Its VIF is {figure}, above {limit:g}; it overlaps most with {partner}."
        else:
            stronger = f"{pairs.names[worst]}, whose VIF is {figure}, above {limit:g}"
            yield name, f"It overlaps with {stronger}, and has the lowest IV of those involved."
        pairs = pairs.only([other for other in pairs.names if other != name])
    if twins := [name for name, factor in zip(pairs.names, vif, strict=True) if factor == _EXACT_VIF]:
        raise FitError(
            f"{' and '.join(twins)} carry exactly the same information, so no model can hold them all. "
            "Remove keep: true from one."
        )
