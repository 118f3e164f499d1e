"""Excel and OpenDocument workbooks: choose the sheet and its header row."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

from scorecard.config.data import DataConfig, FileOptions
from scorecard.errors import ConfigError, DataError, nearest
from scorecard.io.cells import Cells
from scorecard.io.conversion import cells_from_values
from scorecard.io.header import ROWS_SEARCHED, Header, count_matches, find_header
from scorecard.io.table import Table, check_width
from scorecard.io.workbooks.survey import Survey, check_workbook_size
from scorecard.values.cell import number_as_level, plain_value
from scorecard.values.labels import holds_outcome
from scorecard.values.levels import SPACES, level_key
from scorecard.values.wording import quoted_list


@dataclass(frozen=True)
class _Sheet:
    sheet: CalamineSheet
    header: Header
    names: list[str]

    def rows(self) -> Sequence[Sequence[object]]:
        return self.sheet.to_python(skip_empty_area=False)[self.header.row + 1 :]


def read_workbook(
    path: Path,
    options: FileOptions,
    wanted: Sequence[str],
    bad: Sequence[str] | None,
    usual: str | None,
    keep_empty_rows: bool,
) -> Table:
    surveys = check_workbook_size(path)
    # Opened here, so that calamine goes by the content and not by the extension.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
        sheets = [workbook.get_sheet_by_name(name) for name in _sheet_names(workbook, options, path)]
    found = [_with_header(sheet, options, wanted, path) for sheet in sheets if sheet.start is not None]
    if not found:
        raise DataError(f"{path.name} is empty{f' on the sheet {options.sheet!r}' if options.sheet else ''}.")
    chosen = _choose(found, wanted, bad, usual, path)
    numbered = enumerate(chosen.rows(), chosen.header.row + 2)
    kept = [(number, row) for number, row in numbered if keep_empty_rows or not _is_empty(row)]
    formulas = surveys.get(chosen.sheet.name, Survey()).unsaved
    # A build may use any column that is not excluded. The others are only glanced at, unless asked for as written.
    excluded = options.exclude if isinstance(options, DataConfig) else ()
    used = set(map(level_key, wanted if bad is None else chosen.names)) - {"", *map(level_key, excluded)}

    def load(column: int, *, always: bool = False) -> Cells:
        if column in formulas and (always or level_key(chosen.names[column]) in used):
            _refuse_unsaved(path, chosen, column, [row for row in formulas[column] if row > chosen.header.row])
        return cells_from_values([row[column] for _, row in kept])

    if bad is not None:
        for column, rows in formulas.items():
            _refuse_unsaved(path, chosen, column, [row for row in rows if row == chosen.header.row])
    return Table(
        path.name,
        chosen.names,
        len(kept),
        load,
        options=options,
        name_row=lambda position: f"sheet '{chosen.sheet.name}', row {kept[position][0]}",
        load_as_written=partial(load, always=True),
    )


def _refuse_unsaved(path: Path, sheet: _Sheet, column: int, rows: Sequence[int]) -> None:
    if rows:
        from openpyxl.utils import get_column_letter

        name = "".join(f" (column '{name}')" for name in sheet.names[column : column + 1] if name)
        raise DataError(
            f"{path.name}, sheet '{sheet.sheet.name}', cell {get_column_letter(column + 1)}{rows[0] + 1}{name} holds "
            "a formula with no saved value. Open the workbook in Excel or LibreOffice, recalculate it and save it."
        )


def _sheet_names(workbook: CalamineWorkbook, options: FileOptions, path: Path) -> list[str]:
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if options.sheet is None:
        return names
    if named := [name for name in names if level_key(name) == level_key(options.sheet)]:
        return named[:1]
    raise ConfigError(
        f"data.sheet is '{options.sheet}', but the sheets of {path.name} are {quoted_list(names)}."
        f"{nearest(options.sheet, names)}"
    )


def _with_header(sheet: CalamineSheet, options: FileOptions, wanted: Sequence[str], path: Path) -> _Sheet:
    check_width(f"Sheet '{sheet.name}' of {path.name}", sheet.width)
    depth = options.header_row or (sheet.start or (0, 0))[0] + ROWS_SEARCHED
    rows = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False, nrows=depth)]
    if options.header_row is None:
        header = find_header(rows, wanted)
        return _Sheet(sheet, header, rows[header.row])
    names = rows[-1] if len(rows) == options.header_row else []
    return _Sheet(sheet, Header(options.header_row - 1, count_matches(names, wanted)), names)


def _choose(
    sheets: list[_Sheet], wanted: Sequence[str], bad: Sequence[str] | None, usual: str | None, path: Path
) -> _Sheet:
    most = max(sheet.header.matches for sheet in sheets)
    named = [sheet for sheet in sheets if sheet.header.matches == most]
    fitting = named if most and most == len(set(map(level_key, wanted))) else []
    fitting = [sheet for sheet in fitting if usual and level_key(sheet.sheet.name) == level_key(usual)] or fitting
    if len(fitting) > 1 and bad is not None:
        fitting = [sheet for sheet in fitting if _holds_outcome(sheet, wanted[0], bad)]
    if len(fitting) > 1:
        raise DataError(
            f"More than one sheet of {path.name} could hold the data: "
            f"{quoted_list([sheet.sheet.name for sheet in fitting])}. Name one in data.sheet."
        )
    # Where none fits, the likeliest is read, so that the error can say what it lacks.
    return max(fitting or named, key=lambda sheet: sheet.sheet.height * sheet.sheet.width)


def _holds_outcome(sheet: _Sheet, target: str, bad: Sequence[str]) -> bool:
    column = [level_key(name) for name in sheet.names].index(level_key(target))
    return holds_outcome([_text(row[column]) for row in sheet.rows()], bad)


def _is_empty(row: Sequence[object]) -> bool:
    return all(isinstance(cell, str) and not cell.strip(SPACES) for cell in row)


def _text(cell: object) -> str:
    value = plain_value(cell)
    return number_as_level(value) if isinstance(value, float) else value or ""
