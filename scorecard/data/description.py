"""What was read and what was left out. It holds counts only, never an applicant's row."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Literal

from scorecard.card.groups import Attribute
from scorecard.config.characteristics import CharacteristicConfig
from scorecard.config.data import Exclusion
from scorecard.data.history.evidence import Study
from scorecard.values.columns import Reading
from scorecard.values.expressions import Expression, Name

Role = Literal["candidate", "excluded", "unusable", "target", "id", "date", "weight", "sample"]
Meaning = Literal["bad", "good", "left out"]
PRINTABLE_ROWS = 5
"""A value in fewer rows than this may be someone's name or id, so no report prints it."""
LACKING = "Rejects lack it"
"""How the reason starts for a column that reject inference excludes."""


@dataclass(frozen=True)
class ColumnProfile:
    name: str
    role: Role
    reason: str = ""
    """For an excluded or unusable column: one sentence, with the figure."""
    reading: Reading | None = None
    """Set for every candidate, and every column that an expression reads."""
    read_as: str = ""
    """In plain words, such as "numbers with a percent sign" or "text, 14 levels"."""
    blank_share: float | None = None
    missing_tokens: Mapping[str, int] = field(default_factory=dict)
    """Cells that were not empty but were read as blank, such as {"NA": 29731}."""
    numbers_in_disguise: bool = False
    """Whether it was taken as text, though its many levels are all a number with padding or a unit."""
    placeholders: tuple[str, ...] = ()
    """Days such as 1900-01-01, which seem to stand for no date."""
    order: tuple[str, ...] = ()
    """Its levels, where the data stores it as an ordered category."""
    expression: Expression | None = None
    """Of a derived column, over columns that were read."""
    formula: str = ""
    uses: tuple[str, ...] = ()
    """Every column behind it, whether read or derived."""
    computed: bool = False
    """Whether it comes of arithmetic, and so is rounded as `values/tolerance.py` says."""


@dataclass(frozen=True)
class LeftOut:
    """One step of the waterfall from the rows read to the rows modelled."""

    reason: str
    rows: int
    bads: int


@dataclass(frozen=True)
class OutcomeValue:
    value: str
    meaning: Meaning
    rows: int


@dataclass(frozen=True)
class Repeats:
    """Groups of rows that are equal in every candidate column, beyond chance."""

    rows: int
    groups: int
    mixed: int
    """Groups with both goods and bads."""
    split: int
    """Groups that the dates or samples.column put both in development and in another sample."""

    @property
    def account(self) -> str:
        split = f" The dates or samples.column put {self.split:,} both in development and outside it." * (
            self.split > 0
        )
        return (
            f"{self.rows:,} rows fall into {self.groups:,} groups that are equal in every candidate column, far more "
            f"than chance explains; the outcomes differ in {self.mixed:,} of them. All the rows are used, but a group "
            f"shares a sample and a fold, and counts as one in tests, intervals and size rules.{split}"
        )


@dataclass(frozen=True)
class DataDescription:
    source: str
    """The file's name without its folder, or "data frame"."""
    rows_read: int
    bads_read: int
    left_out: tuple[LeftOut, ...]
    outcome_values: tuple[OutcomeValue, ...]
    columns: tuple[ColumnProfile, ...]
    """Every column, in the order of the file, and then the derived ones."""
    settings: Mapping[str, CharacteristicConfig]
    """The config's `characteristics`, keyed by the header as the file spells it."""
    date_format: str | None = None
    """The format that the date column was read with, where it was text."""
    weight_unit: float = 1.0
    """What the sampling weights were divided by."""
    out_of_time_from: date | None = None
    sha256: str | None = None
    """Of the file's bytes."""
    exclusions: tuple[Exclusion, ...] = ()
    """The rules that describe the population and not just this sample, each with its column's own header."""
    remarks: tuple[str, ...] = ()
    """What the terminal should say about how the file was read."""
    repeats: Repeats | None = None
    history: Study | None = None
    attributes: tuple[Attribute, ...] = ()
    """Those of `fairness`, for the groups that are bands of a derived age."""

    def column_with_role(self, role: Role) -> str | None:
        return next((column.name for column in self.columns if column.role == role), None)

    @property
    def readings(self) -> dict[str, Reading]:
        return {c.name: c.reading for c in self.columns if c.role == "candidate" and c.reading}

    @property
    def input_readings(self) -> dict[str, Reading]:
        """Of the columns that are read from a file: as candidates, or for an expression."""
        return {c.name: c.reading for c in self.columns if c.reading and c.expression is None}

    @cached_property
    def derived(self) -> dict[str, ColumnProfile]:
        return {c.name: c for c in self.columns if c.expression is not None}

    def expression_of(self, name: str) -> Expression:
        return (self.derived[name].expression if name in self.derived else None) or Name(name)

    @cached_property
    def origins(self) -> dict[str, object]:
        """All that decides the values of each column, as a key for what is worked out from them."""
        read = self.input_readings
        derived = {n: (c.expression, [read[i] for i in self.expression_of(n).inputs]) for n, c in self.derived.items()}
        return {**read, **derived}
