"""Errors that a user can act on. Each message names the cause and the way out."""

from collections.abc import Iterable
from difflib import get_close_matches

from scorecard.passwords import without_passwords

OUT_OF_MEMORY = (
    "The data does not fit in this machine's memory. Use fewer columns (data.include) or rows, "
    "or build on Spark with engine: spark."
)


class ScorecardError(Exception):
    """Bad input of any kind. The command line prints the message and exits with status 2."""

    def __init__(self, message: str = "") -> None:
        # A database's URL may have been typed anywhere, such as in the place of the card.
        super().__init__(without_passwords(message))


class ConfigError(ScorecardError):
    """The config or a command's options cannot be followed."""


class DataError(ScorecardError):
    """The data cannot be read, or is ambiguous."""


class DriftError(DataError):
    """New rows look like a broken feed, and not like applicants."""


class FitError(ScorecardError):
    """The data was read, but no sound model follows from it."""


class SeparationError(FitError):
    """Some terms together tell a few goods from all bads, or the reverse, so the fit has no end."""

    terms: tuple[str, ...] = ()


class NoCardError(DataError, FitError):
    """There are too few bads, or no characteristic survives selection."""


class CardError(ScorecardError):
    """A saved card is damaged, edited or too new."""


class OutputError(ScorecardError):
    """The results cannot be written. Earlier output is intact."""


def nearest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the closest known word, or nothing when none is close."""
    spellings = {candidate.lower(): candidate for candidate in known}
    matches = get_close_matches(word.lower(), spellings, n=1, cutoff=0.5)
    return f" Did you mean '{spellings[matches[0]]}'?" if matches else ""
