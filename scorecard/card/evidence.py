"""What a card remembers of the rows that it was built on. It scores without any of this."""

from dataclasses import dataclass
from datetime import date
from math import nan
from typing import TypeVar

from scorecard.errors import CardError

T = TypeVar("T")


def needed(evidence: T | None, what: str) -> T:
    if evidence is None:
        raise CardError(
            f"This needs a card with {what}, and this one has none. "
            "Use a card that was built on data, or imported with --baseline and, for a PD, --target."
        )
    return evidence


@dataclass(frozen=True)
class Observed:
    """The development sample in one row of the points table, and what the fit made of it."""

    rows: float
    count: float
    bads: float
    woe: float
    evidence: bool = True
    """Whether those are enough for a WoE."""
    joined_to: int | None = None
    """The row whose WoE this one shares, from their pooled counts."""
    neutral: bool = False
    """Whether the analyst set its WoE to 0."""
    log_odds: float | None = None
    """In place of coefficient × WoE: under `method: bins`, the age rule, or a negative coefficient."""
    baseline: float | None = None
    """Its weight in the population that the card was validated on, where that is not `count`."""
    baseline_bads: float | None = None
    fitted_points: int | None = None
    """What the fit gave it, where its points were set by hand."""

    def __post_init__(self) -> None:
        if not 0 <= self.bads <= self.count or self.rows < 0:
            raise ValueError("a bin's counts do not add up")

    @property
    def baseline_count(self) -> float:
        return self.count if self.baseline is None else self.baseline

    @property
    def baseline_bad_rate(self) -> float:
        bads = self.bads if self.baseline_bads is None else self.baseline_bads
        return bads / self.baseline_count if self.baseline_count else nan


@dataclass(frozen=True)
class Split:
    """How rows were held back from the fit. It is the rule and its totals, never an id or a row."""

    test: float
    seed: str
    """As text, since JSON tools round a long number."""
    out_of_time_from: date | None
    column: str | None = None
    alike: tuple[str, ...] = ()
    """Where rows repeated: the columns in which those that shared a sample were equal."""
    rows: int = 0
    bads: int = 0
    """Of the development sample."""
    sketch: tuple[int, ...] = ()
    """Where there are ids: sums of a random sign for each of its rows. They show a large overlap, and no one row."""


@dataclass(frozen=True)
class PsiLimits:
    watch: float
    shift: float


@dataclass(frozen=True)
class Baseline:
    """What monitoring compares new rows with."""

    rows: float
    """The effective number of development rows."""
    band_starts: tuple[int, ...]
    band_counts: tuple[float, ...]
    """Over the deciles of the development scores."""
    auc: float
    auc_variance: float
    auc_sample: str
    """The sample that `auc` is of: the test sample, where there was one."""
    development_auc: float
    limits: PsiLimits
