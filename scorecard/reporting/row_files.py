"""Files with a row for each applicant, written batch by batch as CSV, xlsx or Parquet."""

import gzip
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from scorecard.errors import OutputError
from scorecard.reporting.csv_text import to_csv

SHEET_ROWS = 1_048_575
_EXACT_IN_A_SHEET = 10**15

Batches = Iterable[pd.DataFrame]
RowWriter = Callable[[Batches, str, BinaryIO], None]
"""Takes the batches, the card's hash and the open file."""


def row_writer(path: Path) -> RowWriter:
    writers: dict[str, RowWriter] = {".csv": _csv, ".csv.gz": _gzip, ".xlsx": _xlsx, ".parquet": _parquet}
    for ending, writer in writers.items():
        if path.name.lower().endswith(ending):
            return writer
    raise OutputError(f"Cannot tell the format of {path.name}. End its name with one of {', '.join(writers)}.")


def _csv(batches: Batches, card_hash: str, file: BinaryIO | gzip.GzipFile) -> None:
    for index, batch in enumerate(batches):
        file.write(to_csv(batch)[len(to_csv(batch.head(0))) if index else 0 :])


def _gzip(batches: Batches, card_hash: str, file: BinaryIO) -> None:
    with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
        _csv(batches, card_hash, packed)


def _parquet(batches: Batches, card_hash: str, file: BinaryIO) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    tables = map(partial(pa.Table.from_pandas, preserve_index=False), batches)
    first = next(tables)
    schema = first.schema.with_metadata({"card_hash": card_hash})
    with parquet.ParquetWriter(file, schema) as writer:
        writer.write_table(first.cast(schema))
        for table in tables:
            writer.write_table(table.cast(schema))


def _xlsx(batches: Batches, card_hash: str, file: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    from scorecard.reporting.excel.cells import cell_text, looks_like_formula

    def cell(value: object) -> Any:
        if value is None or value == "":
            return None
        if isinstance(value, int | float | Decimal) and abs(value) < _EXACT_IN_A_SHEET:  # type: ignore[operator]
            return value
        text = WriteOnlyCell(sheet, cell_text(str(value)))
        text.data_type = "s"  # Or =1+1 would be a formula.
        if looks_like_formula(value):
            text.quotePrefix = True
        return text

    # All batches first, so that too many rows are refused before the slow part.
    kept, rows = [], 0
    for batch in batches:
        kept.append(batch)
        if (rows := rows + len(batch)) > SHEET_ROWS:
            raise OutputError(f"A sheet holds {SHEET_ROWS:,} rows, and there are more. Write .csv or .parquet.")
    workbook = Workbook(write_only=True)
    workbook.properties.creator, workbook.properties.identifier = "scorecard", card_hash
    sheet = workbook.create_sheet("Applicants")
    sheet.freeze_panes = "A2"
    for index, name in enumerate(kept[0].columns, start=1):
        sheet.column_dimensions[get_column_letter(index)].width = max(len(name) + 2, 24 if "reason" in name else 12)
    sheet.append([cell(name) for name in kept[0].columns])
    for batch in kept:
        for row in batch.astype(object).where(batch.notna(), None).itertuples(index=False, name=None):
            sheet.append([cell(value) for value in row])
    workbook.save(file)
