"""Named columns of cells, from a file or a frame, that can say where a row is."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, InitVar, dataclass, field
from functools import lru_cache
from typing import TypeVar

import numpy as np
import pandas as pd

from scorecard.arrays import Flags
from scorecard.config.data import FileOptions
from scorecard.errors import DataError, nearest
from scorecard.io.cells import Cells
from scorecard.io.conversion import cells_from_series
from scorecard.io.written import MarksSeen
from scorecard.values.cell import EXACT_INTEGERS
from scorecard.values.levels import SPACES, level_key, level_text
from scorecard.values.numbers import Mark
from scorecard.values.wording import quoted, quoted_list

MAX_COLUMNS = 10_000
UNNAMED = "(column {})"

Loader = Callable[[int], Cells]
Piece = TypeVar("Piece")


def check_width(source: str, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise DataError(
            f"{source} has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save it with only the columns that could go on a card."
        )


@dataclass(eq=False, repr=False)
class Table:
    """The readers build it from loaders, so a column that nobody asks for is never converted."""

    source: str
    headers: InitVar[Sequence[str]]
    length: int
    load: Loader
    _: KW_ONLY
    options: FileOptions
    first_row: int = 0
    """How many rows of its file came before it."""
    name_row: Callable[[int], str] | None = None
    """What a message calls the row at a position in the file, if not by its number."""
    load_as_written: Loader | None = None
    separator: str | None = None
    encoding: str = "utf-8"
    index_names: InitVar[Sequence[str]] = ()
    remarks: dict[str, str] = field(default_factory=dict)
    """What the terminal should say about the reading: a sentence for each topic. A later batch's replaces it."""
    marks_seen: dict[str, MarksSeen] | None = None
    """Set where this is one of a file's batches, which share it: the decimal marks of each column read so far."""
    sha256: str | None = None
    """Of a database's rows, which have no file to hash."""
    habits: dict[str, set[Mark]] = field(default_factory=dict)
    """The marks that each column proves, once some column has needed them."""

    def __post_init__(self, headers: Sequence[str], index_names: Sequence[str]) -> None:
        check_width(self.source, len(headers))
        self._positions: dict[str, int] = {}
        self._headers: dict[str, str] = {}
        for position, header in enumerate(headers):
            # Trailing separators and empty margins leave columns with neither name nor content.
            if level_text(header) or not self.load(position).blanks().all():
                self._add(header.strip(SPACES) or UNNAMED.format(position + 1), position)
        self.names = tuple(self._positions)
        # A frame's index can be asked for by name, but is never a candidate.
        for position, name in enumerate(index_names, len(headers)):
            if name and not self.find(name):
                self._add(name, position)
        self.in_index = tuple(self._positions)[len(self.names) :]

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, options: FileOptions | None = None, source: str | None = None) -> "Table":
        """`source` names the file, where pandas read the frame from one."""
        if not isinstance(frame, pd.DataFrame):
            raise DataError(f"The data must be a pandas DataFrame, not a {type(frame).__name__}.")
        width = frame.shape[1]

        series = [column for _, column in frame.items()]

        # A column is asked for more than once while it is typed, by as many threads as there are.
        @lru_cache(maxsize=8)
        def load(position: int) -> Cells:
            if position < width:
                return cells_from_series(series[position])
            return cells_from_series(pd.Series(frame.index.get_level_values(position - width)))

        options, headers = options or FileOptions(), [str(name) for name in frame.columns]
        levels = ["" if name is None else str(name) for name in frame.index.names]
        table = cls(source or "data frame", headers, len(frame), load, options=options, index_names=levels)
        table.name_row = None if source else lambda position: f"row with index {frame.index[position]}"
        return table

    def __len__(self) -> int:
        return self.length

    def place(self, position: int) -> str:
        position += self.first_row
        return self.name_row(position) if self.name_row else f"row {position + 1:,}"

    def find(self, name: str) -> str | None:
        """The header that a name refers to, whatever its case and padding."""
        return self._headers.get(level_key(name))

    def require(self, names: Iterable[str]) -> list[str]:
        names = list(names)
        absent = [name for name in names if self.find(name) is None]
        if absent:
            others = sorted(set(self.names) - {self.find(name) for name in names})
            hint = nearest(absent[0], others) if len(absent) == 1 else ""
            raise DataError(
                f"{self.source} has no column{'s' * (len(absent) > 1)} {quoted_list(absent, len(absent))}."
                f"{hint or f' Its columns are {quoted_list(self.names)}.'}"
            )
        return [self._headers[level_key(name)] for name in names]

    def cells(self, header: str) -> Cells:
        return self.load(self._positions[header])

    def cells_as_written(self, header: str) -> Cells:
        """As `cells`, but nothing in a text file has been taken for a number."""
        return (self.load_as_written or self.load)(self._positions[header])

    def ids(self, name: str) -> pd.Series:
        """The id of each row, for the score file, on a plain index from 0."""
        (header,) = self.require([name])
        cells = self.cells_as_written(header)
        if cells.codes is None and cells.numbers is not None:
            ids = pd.Series(cells.numbers, name=header)
            filled = ids.dropna()
            whole = ids.dtype.kind == "f" and ((filled.abs() <= EXACT_INTEGERS) & (filled % 1 == 0)).all()
            return ids.astype("Int64") if whole else ids
        return pd.Series(pd.array(cells.as_text().row_texts(), dtype="string[pyarrow]"), name=header)

    def empty_rows(self) -> Flags:
        empty = np.ones(len(self), bool)
        for header in self.names:
            if not empty.any():
                break
            empty = empty & self.cells(header).blanks()
        return empty

    def error(self, header: str, position: int, problem: str) -> DataError:
        """An error about one cell. `problem` carries on from the cell's value."""
        value = self.cells_as_written(header).shown(position)
        subject = quoted(value) if value else "a blank"
        return DataError(f"{self.source}, {self.place(position)}, column '{header}': {subject} {problem}")

    def _add(self, header: str, position: int) -> None:
        if twin := self.find(header):
            raise DataError(
                f"{self.source} has two columns named '{twin}' (columns {self._positions[twin] + 1} and "
                f"{position + 1}; case and padding do not count). Rename or remove one."
            )
        self._headers[level_key(header)] = header
        self._positions[header] = position


def in_runs(pieces: Iterable[Piece], size: Callable[[Piece], int], limit: float) -> Iterator[list[Piece]]:
    """At least one run. Each but the last has reached the limit."""
    run: list[Piece] = []
    held = 0
    for piece in pieces:
        if held >= limit:
            yield run
            run, held = [], 0
        run.append(piece)
        held += size(piece)
    yield run


def is_spark_frame(data: object) -> bool:
    """Without importing Spark."""
    return type(data).__module__.startswith("pyspark.sql")
