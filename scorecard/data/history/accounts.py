"""A history as arrays, and what a definition makes of each account."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scorecard.arrays import Flags, Floats, Integers
from scorecard.card.history import (
    BAD,
    INDETERMINATE,
    NO_HISTORY,
    OPENED_EARLIER,
    OUTCOMES,
    TOO_YOUNG,
    Definition,
)
from scorecard.config.history import severity
from scorecard.data.population.hashing import Keys


@dataclass(frozen=True, eq=False)
class History:
    """An entry for each known status, sorted by account and then by month."""

    source: str
    account: Integers
    month: Integers
    status: Floats
    """The higher, the worse."""
    keys: Keys
    """Of each account's id."""
    opened: Floats
    """Each account's month 1 on book, or NaN."""
    dated: bool
    """Whether months count from January 1970, and are not the user's own numbers."""

    @cached_property
    def first(self) -> int:
        return int(self.month.min())

    @cached_property
    def last(self) -> int:
        return int(self.month.max())

    @cached_property
    def on_book(self) -> Floats:
        return self.month - self.opened[self.account] + 1

    @property
    def followed(self) -> Flags:
        """The accounts whose start is on file."""
        return (self.opened >= self.first) & (self.opened <= self.last)

    def worst(self, start: int, end: int) -> Floats:
        """Each account's worst status in these months on book; -inf where it has none."""
        inside, worst = (self.on_book >= start) & (self.on_book <= end), np.full(len(self.keys), -np.inf)
        np.maximum.at(worst, self.account[inside], self.status[inside])
        return worst


def month_name(month: float, dated: bool) -> str:
    return str(np.datetime64(int(month), "M") if dated else int(month))


def judge(history: History, definition: Definition) -> Integers:
    """Each account's outcome, as its place in OUTCOMES."""
    assert definition.bad_from is not None
    assert definition.window is not None
    worst = history.worst(1, definition.window)
    rules = {
        OPENED_EARLIER: history.opened < history.first,
        TOO_YOUNG: history.opened + definition.window - 1 > history.last,
        NO_HISTORY: np.isneginf(worst),
        BAD: worst >= severity(definition.bad_from, definition.order),
        INDETERMINATE: worst >= severity(definition.indeterminate_from or definition.bad_from, definition.order),
    }
    return np.select(list(rules.values()), [OUTCOMES.index(outcome) for outcome in rules], 0).astype(np.int8)
