"""Backward elimination, until every coefficient is positive and significant and few enough remain."""

from collections.abc import Collection, Iterator, Mapping
from math import erfc, sqrt
from statistics import NormalDist
from typing import Protocol, Self

from scorecard.config.modelling import SelectionConfig
from scorecard.selection.decision import Status, p_text

# A z this near to the critical value is checked by a refit before it decides anything.
_CLOSE_CALL = 0.15


class Remaining(Protocol):
    """A model of the characteristics that remain."""

    @property
    def z(self) -> Mapping[str, float]:
        """Each characteristic's Wald z, from the most to the least wanted; infinite where it is fixed."""

    @property
    def exact(self) -> bool: ...

    def without(self, name: str) -> Self:
        """The model less one term, from the last fit's curvature and with no pass over the rows."""

    def refitted(self) -> Self: ...


def eliminate(trial: Remaining, kept: Collection[str], limits: SelectionConfig) -> Iterator[tuple[str, Status, str]]:
    """Each name to drop, in order, with its status and reason. An exact fit confirms what remains."""
    critical = -NormalDist().inv_cdf(max(limits.max_p / 2, 1e-300))
    while droppable := [name for name in reversed(list(trial.z)) if name not in kept]:
        name = min(droppable, key=trial.z.__getitem__)
        z, surplus = trial.z[name], len(trial.z) - limits.max_characteristics
        passes = z > 0 and z >= critical
        if passes and surplus <= 0 and trial.exact:
            return
        decisive = surplus == 1 or (surplus <= 0 and (passes or critical - z < _CLOSE_CALL))
        if decisive and not trial.exact:
            trial = trial.refitted()
            continue
        if z <= 0:
            yield name, "sign", f"Beside the others its coefficient is negative (z = {z:.2f}), against its WoE."
        elif not passes:
            figure = f"{p_text(erfc(z / sqrt(2)))}, above {limits.max_p:g}"
            yield name, "significance", f"Beside the others it adds too little: Wald {figure}."
        else:
            room = f"max_characteristics is {limits.max_characteristics}"
            yield name, "limit", f"It was the weakest of {len(trial.z)} (z = {z:.2f}), and {room}."
        trial = trial.without(name)
