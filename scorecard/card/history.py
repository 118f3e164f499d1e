"""How an outcome is derived from monthly statuses. A card keeps it, so that later outcomes are judged alike."""

from dataclasses import dataclass

OUTCOME = "(outcome)"
"""The column that a history adds to the applicants."""
GOOD, INDETERMINATE, BAD = "good", "indeterminate", "bad"
TOO_YOUNG, OPENED_EARLIER, NO_HISTORY = "too young", "opened earlier", "no history"
OUTCOMES = (GOOD, INDETERMINATE, BAD, TOO_YOUNG, OPENED_EARLIER, NO_HISTORY)
LEFT_OUT_BECAUSE = {
    NO_HISTORY: "The account has no history",
    OPENED_EARLIER: "The account was opened before the history begins",
    TOO_YOUNG: "The account is too young",
    INDETERMINATE: "The outcome is indeterminate",
}


@dataclass(frozen=True)
class Definition:
    """The keys of a config's `history`, less those that say where it is."""

    id: str
    month: str | None = None
    status: tuple[str, ...] = ()
    opened: str | None = None
    order: tuple[str, ...] = ()
    bad_from: str | None = None
    indeterminate_from: str | None = None
    window: int | None = None
    missing: tuple[str, ...] = ()
    date_format: str | None = None

    @property
    def sentence(self) -> str:
        months = "its first month" if self.window == 1 else f"its first {self.window} months"
        middle = f", indeterminate if it is at least {self.indeterminate_from}," if self.indeterminate_from else ","
        return (
            f"An account is bad if its worst status in {months} on book is {self.bad_from} or worse{middle} "
            "and otherwise good."
        )
