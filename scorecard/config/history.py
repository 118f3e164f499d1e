"""The monthly statuses from which an outcome is derived."""

from dataclasses import fields
from math import isfinite
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from scorecard.card.history import BAD, GOOD, OUTCOME, Definition
from scorecard.config.data import Origin
from scorecard.config.fields import Text, Texts
from scorecard.values.labels import outcome_key
from scorecard.values.numbers import parse_number

MOST_MONTHS = 1200


def severity(status: str, order: tuple[str, ...], decimal: str = ".") -> float:
    """Its place in `order`, or without one its number. NaN if it has none."""
    if not order:
        return parse_number(status).value("," if decimal == "," else ".")
    keys = [outcome_key(code) for code in order]
    return keys.index(key) if (key := outcome_key(status)) in keys else float("nan")


class HistoryConfig(Origin):
    """Each account's status, month by month, in place of data.target and data.bad."""

    id: Text | None = None
    """The column that names the account; by default data.id."""
    month: Text | None = None
    """The column of months: dates or whole numbers. Leave it out where each month has a column of its own."""
    status: Texts = ()
    """The column of statuses. Without month: the columns, oldest first, or a pattern such as late_*."""
    opened: Text | None = None
    """The column, here or in the data, with the account's first month on book; by default its first on file."""
    order: Texts = ()
    """The statuses from best to worst, unless they are days or payments late."""
    bad_from: Text | None = None
    """The mildest status that is bad."""
    indeterminate_from: Text | None = None
    """The mildest status that is not good."""
    window: Annotated[int, Field(ge=1, le=MOST_MONTHS)] | None = None
    """The months on book in which the worst status counts."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.month and len(self.status) != 1:
            raise ValueError("has a month column, so status must name the one column of statuses")
        if len(set(map(outcome_key, self.order))) < len(self.order):
            raise ValueError("lists a status twice under order")
        given = {"indeterminate_from": self.indeterminate_from, "bad_from": self.bad_from}
        places = {key: severity(status, self.order) for key, status in given.items() if status is not None}
        for key, place in places.items():
            if not isfinite(place):
                lack = "is not in order" if self.order else "is no number. List the statuses under order, best first"
                raise ValueError(f"has {key}: {given[key]}, which {lack}")
        if len(places) == 2 and places["indeterminate_from"] >= places["bad_from"]:
            raise ValueError("needs an indeterminate_from that is milder than bad_from")
        return self

    def definition(self, data_id: str | None) -> Definition:
        own = {field.name: getattr(self, field.name) for field in fields(Definition)}
        own["id"] = self.id or data_id or ""
        return Definition(**own)


def with_derived_outcome(settings: Any) -> Any:
    """With a history, the target is the column that it adds, so the rest of a build need not know of it."""
    if not isinstance(settings, dict) or settings.get("history") is None:
        return settings
    data = settings.get("data") or {}
    if not isinstance(data, dict) or data.get("target") == OUTCOME:
        return settings
    if given := next((key for key in ("target", "bad", "good") if data.get(key) is not None), None):
        raise ValueError(f"has both history and data.{given}. The history gives the outcome: remove one of them")
    return settings | {"data": data | {"target": OUTCOME, "bad": BAD, "good": GOOD}}
