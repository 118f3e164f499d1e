"""Cells with two readings, such as 1,200, in new rows.

The flag, the card and the separator fix the reading. Other cells have one say only: they can get the file refused.
"""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from scorecard.arrays import Flags
from scorecard.data.typed.decimals import USUAL_MARK, NumberCells, had_points, marks_elsewhere, two_readings
from scorecard.io.cells import Rows
from scorecard.io.table import Table
from scorecard.io.written import MarksSeen
from scorecard.values.numbers import Mark, parse_number


def takes_comma(raw: NumberCells, cards_mark: Mark) -> Flags:
    """The texts that are read with a decimal comma if they have two readings."""
    table, written = raw.table, raw.written
    mark = table.options.decimal or cards_mark
    if table.options.decimal or USUAL_MARK.get(table.separator, mark) == mark:
        return np.full(len(written.point), mark == ",")
    # The separator goes with one mark and the card with the other, so neither groups thousands, except in money.
    return np.where(written.currency, mark == ",", np.abs(written.comma) < np.abs(written.point))


def check_marks(raw: NumberCells, cards_mark: Mark) -> None:
    """Refuse a doubtful cell now or, where the table is one of a file's batches, once all have been seen."""
    table, header = raw.table, raw.header
    commas = takes_comma(raw, cards_mark)[raw.written.is_ambiguous & (raw.counts > 0)]
    taken: set[Mark] = {"," if comma else "." for comma in np.unique(commas)}
    # A converted column may have held 1.200, and only its spelling can tell.
    converted: set[Mark] = {"."} if had_points(table, raw.cells) else set()
    seen = MarksSeen(cards_mark, taken | converted, raw.written.proven_marks(raw.counts) | converted)
    if table.marks_seen is not None:
        table.marks_seen[header] = seen + table.marks_seen.get(header, seen)
    # A frame of one row is an applicant alone, and is read as `score_one` reads it.
    elif (table.separator or len(table) > 1) and not _is_settled(table, seen):
        refuse_doubtful([table], {header: seen}, raw.rows)


def as_one_file(batches: Callable[[], Iterable[Table]]) -> Iterator[Table]:
    """The batches, then any refusal that they would get as one table. Only a file in doubt is read again."""
    columns: dict[str, MarksSeen] = {}
    for table in batches():
        table.marks_seen = columns
        yield table
    if in_doubt := unsettled(table, columns):
        refuse_doubtful(batches(), in_doubt, None)


def unsettled(table: Table, columns: dict[str, MarksSeen]) -> dict[str, MarksSeen]:
    return {header: seen for header, seen in columns.items() if not _is_settled(table, seen)}


def evidence(table: Table, columns: dict[str, MarksSeen]) -> Iterator[tuple[str, str, Mark]]:
    """What `refuse_doubtful` would learn from this batch. It needs only the first batch with each such fact."""
    for header, seen in columns.items():
        yield from (("elsewhere", header, mark) for mark in marks_elsewhere(table, header))
        taken = (mark for mark in seen.taken if _first_taken(table, header, mark, seen, None) is not None)
        yield from (("taken", header, mark) for mark in taken)


def _is_settled(table: Table, seen: MarksSeen) -> bool:
    """Whether the column needs no second look."""
    if table.options.decimal:
        return not seen.taken or seen.proven <= seen.taken
    return not seen.taken or seen.taken == seen.proven == {seen.cards_mark}


def refuse_doubtful(batches: Iterable[Table], columns: dict[str, MarksSeen], rows: Rows) -> None:
    elsewhere: dict[str, set[Mark]] = {header: set() for header in columns}
    first: dict[tuple[str, Mark], tuple[Table, int]] = {}
    for table in batches:
        for header, seen in columns.items():
            elsewhere[header] |= marks_elsewhere(table, header)
            for mark in seen.taken:
                if (header, mark) not in first and (row := _first_taken(table, header, mark, seen, rows)) is not None:
                    first[header, mark] = table, row
    for (header, mark), (table, row) in sorted(first.items()):
        seen = columns[header]
        if doubt := _doubt(table, table.cells_as_written(header).shown(row), mark, seen, elsewhere[header]):
            way_out = "Correct the file, or set --decimal (data.decimal when building) to"
            if len(seen.proven) > 1 or table.options.decimal:
                way_out = "Write the whole column with one decimal mark, and set --decimal to"
            raise two_readings(table, header, row, doubt, way_out)


def _first_taken(table: Table, header: str, mark: Mark, seen: MarksSeen, rows: Rows) -> int | None:
    """The first row that has two readings and got the one under `mark`."""
    raw = NumberCells.of(table, header, rows, table.options.missing, as_written=True)
    return raw.first_with(raw.written.is_ambiguous & (takes_comma(raw, seen.cards_mark) == (mark == ",")))


def _doubt(table: Table, cell: str, mark: Mark, seen: MarksSeen, elsewhere: set[Mark]) -> str | None:
    """The reason not to read this cell under `mark`."""
    other: Mark = "," if mark == "." else "."
    written = parse_number(cell)
    is_grouped = abs(written.value(mark)) > abs(written.value(other))
    if other in seen.proven:
        return f"another value in the column has the decimal mark '{other}'"
    if written.sign == "currency":
        return None if is_grouped or seen.proven else "money is seldom written with three decimals"
    if other in elsewhere:
        return f"another column has the decimal mark '{other}'"
    if seen.proven:
        return None
    if mark != seen.cards_mark:
        return f"the card has the decimal mark '{other}' but the file is separated by '{table.separator}'"
    if USUAL_MARK.get(table.separator) == other and not elsewhere:
        return f"files separated by '{table.separator}' mostly have the decimal mark '{other}'"
    if table.separator and len(table.names) == 1 and is_grouped:
        return "a file of one column has no separator to go by"
    return None
