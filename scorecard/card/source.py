"""What the development data called things, so that new files are read in the same way."""

from dataclasses import dataclass

from scorecard.config.data import FileOptions


@dataclass(frozen=True)
class Source:
    target: str
    bad: tuple[str, ...]
    good: tuple[str, ...]
    file: FileOptions
    id: str | None = None
    date: str | None = None
    weight: str | None = None
    frequency_weights: bool = False
    other_outcomes_left_out: bool = False
    """Whether the analyst named the good outcomes, and so chose to leave out any others."""
