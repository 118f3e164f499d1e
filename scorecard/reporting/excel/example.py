"""The applicant that the calculator starts with. It is made up, because a report holds no real one."""

from datetime import date
from math import ceil, log

import numpy as np

from scorecard.card.bins import Bins
from scorecard.card.inputs import Input
from scorecard.card.scorecard import Scorecard
from scorecard.export.grammar import constants_around
from scorecard.values.cell import read_cell
from scorecard.values.expressions import Name

Typed = float | str | None
_AMOUNTS = [float(f"{digit}e{power}") for power in range(-2, 10) for digit in (1, 2, 3, 5)]
_DAYS = [date(2024 - years, 6, 30).isoformat() for years in (0, 1, 2, 3, 5, 10, 20, 30, 40, 50)]


def example(card: Scorecard) -> dict[str, Typed]:
    """Each input in turn takes the round value that puts the applicant in the largest bins."""
    choices = {one.name: _choices(card, one) for one in card.inputs}
    chosen = {name: own[0] for name, own in choices.items()}
    values = {name: read_cell(value, card.readings[name], name) for name, value in chosen.items()}
    for name in [name for name, own in choices.items() if len(own) > 1] * 2:
        users = [(c, c.row_for_one()) for c in card.characteristics if name in c.inputs]
        read = [read_cell(value, card.readings[name], name) for value in choices[name]]
        rows = ([(c, row_of(values | {name: value})) for c, row_of in users] for value in read)
        best = int(np.argmax([sum(c.shares[row] for c, row in own if row < c.bins.ordinary) for own in rows]))
        chosen[name], values[name] = choices[name][best], read[best]
    return chosen


def _choices(card: Scorecard, source: Input) -> list[Typed]:
    """The likeliest first."""
    bare = Name(source.name)
    if c := next((c for c in card.characteristics if c.expression == bare and c.bins.ordinary), None):
        return [_within(c.bins, int(c.counts[: c.bins.ordinary].argmax()))]
    if binned := [side.bins for side in card.sides if side.expression == bare]:
        return [_within(bins, row) for bins in binned for row in range(bins.ordinary)] or [None]
    if source.reading.type == "date":
        return [*_DAYS]
    if source.reading.type == "number":
        if not (ends := source.extremes):
            return [*sorted(_AMOUNTS, key=lambda amount: abs(log(amount / 100)))]
        usual = (amount for amount in (*_AMOUNTS, 0.0) if ends.low <= amount <= ends.high)
        return [*sorted(usual, key=lambda amount: abs(amount - ends.high / 20))] or [ends.low / 2 + ends.high / 2]
    levels = (group[0] for side in card.sides if source.name in side.expression.inputs for group in side.bins.groups)
    return [*constants_around(card, source.name), *levels, None]


def _within(bins: Bins, row: int) -> Typed:
    slot = bins.slots[row]
    if slot.kind == "category":
        return min(map(str, slot.values), key=len)
    if slot.lower is not None or slot.upper is None:
        return slot.lower or 0
    return slot.upper / 2 if 0 < slot.upper < 1 else float(ceil(slot.upper) - 1)
