"""What each line of a text file is: a row, a note, or a fault to be named by its number."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import NoReturn

from scorecard.errors import DataError
from scorecard.io.text.layout import SEPARATORS, Record, TextLayout, last_filled, records
from scorecard.io.text.streams import open_text
from scorecard.values.levels import SPACES

LONGEST_ROW = 1 << 20


def fits(row: Record, layout: TextLayout) -> bool:
    """An empty line is no row, but a full set of empty fields may be an applicant with no data."""
    width = len(layout.headers)
    return len(row.fields) >= (width if row.is_empty else layout.named) and last_filled(row.fields) <= width


def fault(row: Record, layout: TextLayout) -> str | None:
    """None for a row that fits, an empty line or a note."""
    if len(row.lines) > 1:
        try:
            list(records(row.lines, layout.separator, strict=True))
        except csv.Error:
            return (
                "a quote opens and is not closed, so the rows after it would be lost. "
                "Close it, or write a quote inside a value twice."
            )
    if fits(row, layout) or row.is_empty or _is_note(row, layout):
        return None
    return (
        f"the row has {len(row.fields)} field{'s' * (len(row.fields) != 1)}, but the header has {layout.named}. "
        f"Correct or remove the line (a value that holds {layout.separator!r} needs quotes), "
        "or set data.separator or data.header_row if the header was misjudged."
    )


def _is_note(row: Record, layout: TextLayout) -> bool:
    """One cell of words. Not a lone id or number, a row under another separator, or what may be a row's beginning."""
    text, named = row.fields[0].strip(SPACES), layout.named
    if last_filled(row.fields) > 1 or len(row.lines) > 1:
        return False
    words, numbers = text.split(), re.findall(r"\S*\d\S*", text)
    if any(text.count(other) + 1 >= max(named, 2) for other in SEPARATORS):
        return False
    if len(words) == named and len(numbers) > len(words) / 2:
        return False
    is_prose = len(words) > 1 and any(map(str.isalpha, text))
    if row.lines[0].endswith("\n") and len(row.fields) == 1:
        return is_prose or not numbers
    return is_prose and not layout.rows_start_with_words


def _rows(layout: TextLayout) -> Iterator[Record]:
    """The data rows, up to the first line that is wrong."""
    with open_text(layout.path, layout.encoding) as text:
        # A quote that is open at the end runs on into the empty line.
        lines = chain(islice(text, layout.lines_before_data, None), [""])
        for row in records(lines, layout.separator, layout.lines_before_data):
            if problem := fault(row, layout):
                raise DataError(f"{layout.path.name}, line {row.first_line}: {problem}")
            if fits(row, layout):
                yield row


def line_of(layout: TextLayout, position: int, keep_empty_rows: bool) -> int:
    """The line on which a data row starts. It reads the file again, so it is for messages only."""
    kept = (row for row in _rows(layout) if keep_empty_rows or not row.is_empty)
    return next(islice(kept, position, None)).first_line


def check_file(layout: TextLayout) -> None:
    deque(_rows(layout), 0)


def refuse(layout: TextLayout) -> NoReturn:
    check_file(layout)
    raise DataError(
        f"{layout.path.name} has a row of over {LONGEST_ROW:,} characters, or spaces before quotes that "
        "leave its fields unclear. Save it again without them."
    ) from None
