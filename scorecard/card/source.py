"""What the development data called things, so that new files are read in the same way."""

from dataclasses import dataclass
from typing import Literal

from scorecard.card.history import Definition


@dataclass(frozen=True)
class FileHabits:
    """How the development file was written. They settle only what a new file leaves open."""

    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    missing: tuple[str, ...] = ()
    date_format: str | None = None


@dataclass(frozen=True)
class Source:
    target: str = ""
    bad: tuple[str, ...] = ()
    good: tuple[str, ...] = ()
    file: FileHabits = FileHabits()
    id: str | None = None
    date: str | None = None
    weight: str | None = None
    frequency_weights: bool = False
    other_outcomes_left_out: bool = False
    """Whether the analyst named the good outcomes, and so chose to leave out any others."""
    history: Definition | None = None
