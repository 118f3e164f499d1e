"""SAS, Stata and SPSS files, in tables of about `cells` cells, or with None in one.

pyreadstat reads all three, but starts again from the top for each batch, and leaves Stata's monthly and quarterly
dates as numbers. So it reads only the one that pandas cannot.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from scorecard.config.data import FileOptions
from scorecard.io.table import Table
from scorecard.values.wording import quoted_list

Labels = Mapping[str, Mapping[Any, str]]

_USUAL_WIDTH = 100
_MOST_PASSES = 20


def sas_tables(path: Path, options: FileOptions, cells: int | None) -> Iterator[Table]:
    def read(**how: Any) -> Any:
        return pd.read_sas(path, format="sas7bdat", encoding=options.encoding or "infer", **how)

    with read(chunksize=_rows(cells)) as reader:
        yield from _tables(path, options, reader if cells else (), read, {})


def stata_tables(path: Path, options: FileOptions, cells: int | None) -> Iterator[Table]:
    def read(**how: Any) -> Any:
        # pandas cannot give two values one label, so we apply the labels.
        return pd.read_stata(path, convert_categoricals=False, **how)

    with read(iterator=True) as reader:
        sets = reader.value_labels()
        # pandas has no public way to say which set of labels a column uses.
        used = zip(reader.variable_labels(), reader._lbllist, strict=True)
        labels = {column: sets[name] for column, name in used if name in sets}
    with read(chunksize=_rows(cells)) as reader:
        yield from _tables(path, options, reader if cells else (), read, labels)


def spss_tables(path: Path, options: FileOptions, cells: int | None) -> Iterator[Table]:
    import pyreadstat

    def read(**how: Any) -> Any:
        return pyreadstat.read_sav(path, encoding=options.encoding and options.encoding.replace("_", "-"), **how)

    def frames() -> Iterator[pd.DataFrame]:
        # Each batch skips the rows before it one by one, so their number is bounded.
        rows, first = max(_rows(cells), (about.number_rows or 0) // _MOST_PASSES), 0
        while first != about.number_rows and len(frame := read(row_offset=first, row_limit=rows)[0]):
            yield frame
            first += len(frame)

    _, about = read(metadataonly=True, user_missing=True)
    for table in _tables(path, options, frames() if cells else (), lambda: read()[0], about.variable_value_labels):
        if declared := list(about.missing_ranges):
            table.remarks["missing values"] = (
                f"{path.name} declares some values of {quoted_list(declared)} as missing, so they are read as blank."
            )
        yield table


def _rows(cells: int | None) -> int:
    return max((cells or 0) // _USUAL_WIDTH, 1)


def _tables(
    path: Path, options: FileOptions, frames: Iterable[pd.DataFrame], whole: Callable[[], pd.DataFrame], labels: Labels
) -> Iterator[Table]:
    """A table for each frame, or where there is none, for the whole file."""

    def table(frame: pd.DataFrame) -> Table:
        for name, own in labels.items():
            frame[name] = _labelled(frame[name], own)
        return Table.from_frame(frame, options, path.name)

    frame = None
    for frame in frames:
        yield table(frame)
    if frame is None:
        yield table(whole())


def _labelled(values: pd.Series, labels: Mapping[Any, str]) -> pd.Series:
    """A value with no label stays as it is."""
    codes, distinct = pd.factorize(values.to_numpy())
    shown = np.array([*(labels.get(value) or value for value in distinct), None], object)
    return pd.Series(shown[codes], values.index, object)
