"""The one reader of data files and databases, for every command."""

import hashlib
import zipfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
import pyarrow as pa

from scorecard.arrays import Integers
from scorecard.card.source import FileHabits
from scorecard.config.data import FileOptions
from scorecard.errors import DataError, ScorecardError
from scorecard.io.cells import Cells
from scorecard.io.conversion import cells_from_arrow
from scorecard.io.origins import PARQUET_SUFFIXES, check_exists, is_database
from scorecard.io.statistical import sas_tables, spss_tables, stata_tables
from scorecard.io.table import Table
from scorecard.io.text.layout import detect_layout
from scorecard.io.text.tables import read_text_file, read_text_in_batches

Format = Literal["text", "a workbook", "Parquet", "SAS data", "Stata data", "SPSS data"]

_FORMAT_OF_SUFFIX: dict[str, Format] = {
    **dict.fromkeys(PARQUET_SUFFIXES, "Parquet"),
    ".sas7bdat": "SAS data",
    ".dta": "Stata data",
    ".sav": "SPSS data",
    ".zsav": "SPSS data",
}
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_PARTS_OF_A_WORKBOOK = {"[Content_Types].xml", "content.xml"}
BATCH_CELLS = 3_000_000


def read_table(
    path: Path,
    options: FileOptions,
    wanted: Sequence[str],
    *,
    bad: Sequence[str] | None = None,
    remembered: FileHabits | None = None,
    as_written: Collection[str] = (),
    keep_empty_rows: bool = False,
) -> Table:
    """Read any supported file, or the table or query of a database that the options name.

    `wanted` are names that mark the header row and the sheet. With `bad`, even an empty one, the first of them
    is the target, and a sheet must hold an outcome under it. `remembered` settles what the file leaves open.
    `as_written` names columns, such as the id, whose spelling will be asked for; it only saves reading a large
    text file twice. `keep_empty_rows` keeps rows of empty cells, for applicants of whom nothing is known.
    """
    if is_database(path, options):
        from scorecard.io.databases.tables import read_database

        return read_database(path, options, as_written, to_develop=bad is not None)
    remembered = remembered or FileHabits()
    with opened(path) as kind:
        if kind == "text":
            layout = detect_layout(path, options, wanted, remembered)
            return read_text_file(layout, options, as_written, keep_empty_rows)
        if kind == "a workbook":
            from scorecard.io.workbooks.sheets import read_workbook

            return read_workbook(path, options, wanted, bad, remembered.sheet, keep_empty_rows)
        (table,) = _typed_tables(path, kind, options, wanted, None)
        return table


def _typed_tables(
    path: Path, kind: Format, options: FileOptions, wanted: Sequence[str], cells: int | None
) -> Iterator[Table]:
    """A file that stores its columns' names and types, in tables of about `cells` cells, or with None in one."""
    if kind == "Parquet":
        from scorecard.io.parquet import parquet_tables

        return parquet_tables(path, options, wanted, cells)
    read = {"SAS data": sas_tables, "Stata data": stata_tables, "SPSS data": spss_tables}[kind]
    return read(path, options, cells)


@contextmanager
def opened(path: Path) -> Iterator[Format]:
    """Gives the file's format, and turns whatever a library raises while it is read into our error."""
    check_exists(path)
    kind: Format = "text"
    try:
        kind = _format(path)
        yield kind
    except (ScorecardError, MemoryError):
        raise
    except PermissionError:
        raise DataError(f"{path} cannot be opened. Check its permissions, and close it elsewhere.") from None
    except Exception as error:
        if "can't start new thread" in str(error) or "Failed to launch worker thread" in str(error):
            raise MemoryError from error  # There was no room for its stack.
        # Each library has errors of its own for a damaged file, down to IndexError and struct.error.
        detail = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise DataError(
            f"{path.name} cannot be read{'' if kind == 'text' else f' as {kind}'}: {detail}. "
            "It may be truncated, damaged or protected by a password: save or copy it again."
        ) from error


def file_hash(path: Path) -> str:
    """SHA-256, as `sha256sum` gives it. For a folder, of its Parquet files one after another."""
    from scorecard.io.parquet import parquet_files

    digest = hashlib.sha256()
    for part in parquet_files(path) if path.is_dir() else [path]:
        with part.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def _format(path: Path) -> Format:
    """By content where that tells, since exports often call a text file .xls."""
    if path.is_dir():
        return "Parquet"
    with path.open("rb") as file:
        start = file.read(8)
    if start.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as archive:
            return "a workbook" if _PARTS_OF_A_WORKBOOK & set(archive.namelist()) else "text"
    if start.startswith(_OLD_EXCEL):
        return "a workbook"
    if start.startswith((b"$FL2", b"$FL3")):
        return "SPSS data"
    return "Parquet" if start.startswith(b"PAR1\x15") else _FORMAT_OF_SUFFIX.get(path.suffix.lower(), "text")


def read_in_batches(path: Path, options: FileOptions, wanted: Sequence[str], remembered: FileHabits) -> Iterator[Table]:
    """At least one table, with empty rows kept. A workbook comes whole, since its size has a limit."""
    rows = 0
    for table in _batches(path, options, wanted, remembered):
        table.first_row, rows = rows, rows + len(table)
        yield table


def _batches(path: Path, options: FileOptions, wanted: Sequence[str], remembered: FileHabits) -> Iterator[Table]:
    if is_database(path, options):
        from scorecard.io.databases.tables import read_database_in_batches

        yield from read_database_in_batches(path, options, BATCH_CELLS)
        return
    with opened(path) as kind:
        if kind == "text":
            yield from read_text_in_batches(detect_layout(path, options, wanted, remembered), options)
        elif kind == "a workbook":
            yield read_table(path, options, wanted, remembered=remembered, keep_empty_rows=True)
        else:
            yield from _typed_tables(path, kind, options, wanted, BATCH_CELLS)


def arrow_table(source: str, batch: pa.RecordBatch | pa.Table, options: FileOptions, first: int = 0) -> Table:
    @cache
    def load(position: int) -> Cells:
        return cells_from_arrow(batch.column(position))

    return Table(source, batch.schema.names, len(batch), load, options=options, first_row=first)


def value_table(source: str, header: str, counts: Mapping[str, int], options: FileOptions) -> tuple[Table, Integers]:
    """A row for each distinct value of a column, and how many real rows each stands for."""
    table = arrow_table(source, pa.table({header: pa.array(list(counts), pa.string())}), options)
    table.name_row = lambda position: "one row"
    return table, np.array(list(counts.values()), dtype=np.int64)
