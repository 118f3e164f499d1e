"""What a points table says: its rows, with the cells that they came from."""

from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from scorecard.card.units import Units
from scorecard.errors import DataError
from scorecard.values.codes import Code
from scorecard.values.columns import Reading
from scorecard.values.levels import level_key
from scorecard.values.numbers import Mark


@dataclass(frozen=True)
class Entry:
    """One row of the table."""

    name: str
    label: str
    points: Decimal
    cell: str
    points_cell: str
    kind: str = ""
    values: tuple[str, ...] = ()
    segment: str = ""
    sides: dict[str, Any] = field(default_factory=dict, compare=False)
    """Of a cell of a cross. These four are stated by our own tables."""

    def held(self, units: Units) -> int:
        return int((self.points * units.per_point).to_integral_value(ROUND_HALF_UP))


@dataclass(frozen=True)
class StatedInput:
    name: str
    reading: Reading
    special: tuple[Code, ...]


@dataclass
class Sheet:
    source: str
    mark: Mark = "."
    own: bool = False
    """Whether this program wrote it, so that its labels need no interpreting."""
    entries: list[Entry] = field(default_factory=list)
    bases: dict[str, Entry] = field(default_factory=dict)
    """By segment, which is "" where there are none."""
    cap: tuple[float, float] | None = None
    rises_with_risk: bool = False
    missing: tuple[str, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)
    """By `level_key`, where a name is printed as "label (column)"."""
    notes: list[str] = field(default_factory=list)
    inputs: dict[str, StatedInput] = field(default_factory=dict)
    """By `level_key`."""
    formulas: dict[str, str] = field(default_factory=dict)
    rules: dict[str, str] = field(default_factory=dict)
    """By segment, in order. The last is empty."""

    @property
    def by_name(self) -> dict[str, list[Entry]]:
        """By `level_key`."""
        found: dict[str, list[Entry]] = {}
        for entry in self.entries:
            found.setdefault(level_key(entry.name), []).append(entry)
        return found

    @property
    def defines_more(self) -> bool:
        """Than one table of bins over columns."""
        return bool(self.formulas or self.rules) or any(entry.kind == "cell" for entry in self.entries)

    def undefined(self, cell: str, what: str) -> DataError:
        way_out = "Import the file whole, as the build wrote it, or use the card's scorecard.json."
        return self.error(cell, f"the table does not define {what}. {way_out}")

    def error(self, cell: str, problem: str) -> DataError:
        return DataError(f"{self.source}, cell {cell}: {problem}")
