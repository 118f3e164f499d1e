"""A Parquet file or folder. Each file is read by its own schema, so that no value is bent to fit another file's."""

import os
import posixpath
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from math import inf
from operator import itemgetter
from pathlib import Path
from urllib.parse import unquote

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from scorecard.config.data import FileOptions
from scorecard.errors import DataError
from scorecard.io.cells import Cells
from scorecard.io.conversion import cells_from_chunks
from scorecard.io.table import Table, check_width, in_runs
from scorecard.values.levels import level_key
from scorecard.values.wording import quoted_list

Key = tuple[str, int]
"""A column's name whatever its case and padding, and how many of that name stand before it."""
Piece = dict[Key, pa.ChunkedArray]

_LOG_OF_TABLE = {"a Delta": "_delta_log", "a Hudi": ".hoodie", "an Iceberg": "metadata/*.metadata.json"}
_BLANK_PARTITION = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class _Part:
    path: Path
    rows: int
    stored: list[Key]
    partition: dict[Key, str | None]
    names: dict[Key, str]
    texts: set[Key]


def parquet_tables(path: Path, options: FileOptions, wanted: Sequence[str], cells: int | None) -> Iterator[Table]:
    """At least one table, each of about `cells` cells. With None, all the rows in one."""
    pa.array(pd.PeriodIndex([], freq="D").array)  # Only once asked does pandas teach Arrow its periods and intervals.
    parts = [_part(file, path) for file in (parquet_files(path) if path.is_dir() else [path])]
    parts = [part for part in parts if part.rows] or parts[:1]
    names = all_names(part.names for part in parts)
    check_width(path.name, len(names))
    held = {str(part.path.relative_to(path)): part.names for part in parts}
    gaps = lacking(path.name, held, wanted)
    remark = f"Some files of {path.name} have no column {quoted_list(gaps)}, so their rows are blank there."
    remarks = {"lacking columns": remark} if gaps else {}
    # So that an id has one type in every batch.
    keys, texts = list(names), {key for part in parts for key in part.texts}

    def table(run: list[tuple[int, Piece]]) -> Table:
        @cache
        def load(position: int) -> Cells:
            return cells_from_chunks(
                [piece.get(keys[position]) or pa.chunked_array([pa.nulls(rows)]) for rows, piece in run]
            )

        def as_written(position: int) -> Cells:
            return load(position).as_text() if keys[position] in texts else load(position)

        # Of a whole file, each column is let go of as it is converted, so that the file is not held twice.
        for position, key in enumerate(keys if cells is None else ()):
            load(position)
            for _, piece in run:
                piece.pop(key, None)
        length = sum(rows for rows, _ in run)
        return Table(
            path.name, list(names.values()), length, load, options=options, load_as_written=as_written, remarks=remarks
        )

    rows = cells and max(cells // max(len(names), 1), 1)
    pieces = (piece for part in parts for piece in _pieces(part, rows))
    return map(table, in_runs(pieces, itemgetter(0), rows or inf))


def parquet_files(folder: Path) -> list[Path]:
    """In the order of their rows. Names that start with a point or an underscore are the writer's own notes."""

    def shown(name: str) -> bool:
        return not name.startswith(".") and (not name.startswith("_") or "=" in name)

    def fail(error: OSError) -> None:
        raise error

    files = []
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        folders[:] = filter(shown, folders)
        files += [Path(parent, name) for name in names if shown(name)]
    parents = {parent.resolve().as_posix() for parent in {folder, *(file.parent for file in files)}}
    refuse_versioned_table(folder.name, parents, lambda parent, pattern: any(Path(parent).glob(pattern)))
    if not files:
        raise DataError(f"{folder} holds no Parquet file. Name the data file itself.")
    return sorted(files, key=Path.as_posix)


def refuse_versioned_table(source: str, folders: Iterable[str], holds: Callable[[str, str], bool]) -> None:
    """Such a table keeps the files of its earlier versions, and only its log tells them from the current ones."""
    for root in sorted({root for folder in folders for root in _possible_roots(folder)}):
        for kind, log in _LOG_OF_TABLE.items():
            if holds(root, log):
                raise DataError(
                    f"{source} holds files of {kind} table (it has {log}), and so perhaps rows that were since "
                    "changed or deleted. Export the current rows to Parquet, or pass them as a data frame in Python."
                )


def column_keys(names: Iterable[str]) -> dict[Key, str]:
    seen, keyed = Counter[str](), {}
    for name in names:
        key = level_key(name)
        keyed[key, seen[key]] = name
        seen[key] += 1
    return keyed


def all_names(files: Iterable[Mapping[Key, str]]) -> dict[Key, str]:
    """Every column of any file, as the first to hold it spells it."""
    names: dict[Key, str] = {}
    for own in files:
        names |= {key: name for key, name in own.items() if key not in names}
    return names


def lacking(source: str, files: Mapping[str, Mapping[Key, str]], needed: Collection[str]) -> list[str]:
    """The columns that only some files hold. One that is needed is refused, as it would be in that file alone."""
    gaps, needed_keys = [], set(map(level_key, needed))
    for key, name in all_names(files.values()).items():
        without = next((file for file, own in files.items() if key not in own), None)
        # pandas stores a frame's index, or not, as it happens to be numbered.
        if without is None or name.startswith("__index_level_"):
            continue
        if key[0] in needed_keys:
            raise DataError(
                f"{without} in {source} has no column '{name}', which other files there have. "
                "Add the column to that file, or move the file out of the folder."
            )
        gaps.append(name)
    return gaps


def _possible_roots(folder: str) -> set[str]:
    root = folder.rstrip("/")
    while "=" in posixpath.basename(root):
        root = posixpath.dirname(root)
    return {root or "/", posixpath.dirname(root)} if posixpath.basename(root) == "data" else {root or "/"}


def _opened(path: Path) -> parquet.ParquetFile:
    # In nanoseconds, the default, the 9999-12-31 that warehouses write for "never" wraps round to 1816.
    return parquet.ParquetFile(path, coerce_int96_timestamp_unit="ms")


def _part(file: Path, source: Path) -> _Part:
    try:
        with closing(_opened(file)) as stored:
            schema, rows = stored.schema_arrow, stored.metadata.num_rows
    except pa.ArrowInvalid:
        if file == source:
            raise
        raise DataError(
            f"{file.relative_to(source)} in {source.name} is truncated, damaged or not Parquet. "
            "Copy it again, or move it out of the folder."
        ) from None
    pairs = [folder.split("=", 1) for folder in file.relative_to(source).parts[:-1] if "=" in folder]
    # As text, to be typed like a field of a CSV: branch=01 is not branch 1.
    values = {unquote(name): None if value == _BLANK_PARTITION else unquote(value) for name, value in pairs}
    own = column_keys(schema.names)
    texts = {key for key, kind in zip(own, schema.types, strict=True) if kind in (pa.string(), pa.large_string())}
    added = {key: name for key, name in column_keys(values).items() if key not in own}
    return _Part(file, rows, list(own), {key: values[name] for key, name in added.items()}, own | added, texts)


def _pieces(part: _Part, rows: int | None) -> Iterator[tuple[int, Piece]]:
    with closing(_opened(part.path)) as file:
        if not (rows and part.rows):
            yield part.rows, _piece(part, file.read())
            return
        # A row group at a time: a scan of the whole file would read ahead of us without bound.
        for group in map(file.read_row_group, range(file.num_row_groups)):
            for start in range(0, len(group), rows):
                yield min(rows, len(group) - start), _piece(part, group.slice(start, rows))


def _piece(part: _Part, stored: pa.Table) -> Piece:
    piece = dict(zip(part.stored, stored.columns, strict=True))
    for key, value in part.partition.items():
        piece[key] = pa.chunked_array([pa.repeat(pa.scalar(value, pa.string()), len(stored))])
    return piece
