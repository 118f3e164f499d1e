"""Refuse a workbook that is too large, before calamine loads it.

calamine holds a sheet as a full rectangle, however few cells are filled, and ends the process where that
does not fit in memory. So a file of a few kilobytes has to be measured first.
"""

import zipfile
from pathlib import Path

from scorecard.errors import DataError
from scorecard.io.headroom import require_memory
from scorecard.io.workbooks.survey import Survey, survey_sheets

MAX_UNPACKED_BYTES = 2 * 10**9
MAX_SHEET_CELLS = 50_000_000

_BYTES_PER_CELL = 64


def check_workbook_size(path: Path) -> dict[str, Survey]:
    """Gives what measuring found on each sheet. An xls file is small by its format, and is not measured."""
    _check_bytes(path, path.stat().st_size)
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        _check_bytes(path, sum(member.file_size for member in archive.infolist()))
        surveys = survey_sheets(archive)
    extents = [(sheet.rows, sheet.columns) for sheet in surveys.values()]
    for rows, columns in extents:
        if rows * columns > MAX_SHEET_CELLS:
            raise DataError(
                f"A sheet of {path.name} reaches row {rows:,} and column {columns:,}, and the limit is "
                f"{MAX_SHEET_CELLS:,} cells. Delete any stray cell far from the data, or save it as CSV or Parquet."
            )
    require_memory(_BYTES_PER_CELL * sum(rows * columns for rows, columns in extents))
    return surveys


def _check_bytes(path: Path, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise DataError(
            f"{path.name} unpacks to {size / 1e9:.1f} GB, and the limit for a workbook is "
            f"{MAX_UNPACKED_BYTES / 1e9:g} GB. Save the data as CSV or Parquet."
        )
