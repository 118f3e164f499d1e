"""What each line of a text file is: a row, a note, or a fault to be named by its number."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import IO, NoReturn

from scorecard.errors import DataError
from scorecard.io.text.layout import SEPARATORS, Record, TextLayout, records
from scorecard.io.text.streams import open_text
from scorecard.values.levels import SPACES

LONGEST_ROW = 1 << 20


def _named(layout: TextLayout) -> int:
    return next((n for n in range(len(layout.headers), 0, -1) if layout.headers[n - 1].strip(SPACES)), 0)


def fits(row: Record, layout: TextLayout) -> bool:
    """An empty line is no row, but a full set of empty fields may be an applicant with no data."""
    width = len(layout.headers)
    fewest = width if row.is_empty else _named(layout)
    return len(row.fields) >= fewest and not "".join(row.fields[width:]).strip(SPACES)


def is_note(row: Record, layout: TextLayout, line_ends: bool = True) -> bool:
    """One cell of words. Not a lone id or number, a row under another separator, or what may be a row's beginning."""
    if "".join(row.fields[1:]).strip(SPACES) or row.last_line > row.first_line:
        return False
    text = row.fields[0].strip(SPACES)
    words, numbers = text.split(), re.findall(r"\S*\d\S*", text)
    if any(text.count(other) + 1 >= max(_named(layout), 2) for other in SEPARATORS):
        return False
    if len(words) == _named(layout) and len(numbers) > len(words) / 2:
        return False
    is_prose = len(words) > 1 and any(map(str.isalpha, text))
    if line_ends and len(row.fields) == 1:
        return is_prose or not numbers
    return is_prose and not layout.rows_start_with_words


def quotes_close(lines: list[str], layout: TextLayout) -> bool:
    try:
        list(csv.reader(lines, delimiter=layout.separator, skipinitialspace=layout.separator != " ", strict=True))
    except csv.Error:
        return False
    return True


def checked_rows(layout: TextLayout) -> Iterator[Record]:
    """The data rows with their lines, up to the first line that is wrong."""
    lines: list[str] = []

    def remembered(text: IO[str]) -> Iterator[str]:
        for line in islice(text, layout.lines_before_data, None):
            lines.append(line)
            yield line
        lines.append("")

    with open_text(layout.path, layout.encoding) as text:
        for row in records(remembered(text), layout.separator, layout.lines_before_data):
            where = f"{layout.path.name}, line {row.first_line}"
            if len(lines) > 1 and not quotes_close(lines, layout):
                raise DataError(
                    f"{where}: a quote opens and is not closed, so the rows after it would be lost. "
                    "Close it, or write a quote inside a value twice."
                )
            if fits(row, layout):
                yield row
            elif not row.is_empty and not is_note(row, layout, lines[0].endswith("\n")):
                raise DataError(
                    f"{where}: the row has {len(row.fields)} field{'s' * (len(row.fields) != 1)}, but the header has "
                    f"{_named(layout)}. Correct or remove the line (a value that holds {layout.separator!r} needs "
                    "quotes), or set data.separator or data.header_row if the header was misjudged."
                )
            lines.clear()


def check_file(layout: TextLayout) -> None:
    deque(checked_rows(layout), 0)


def refuse(layout: TextLayout) -> NoReturn:
    check_file(layout)
    raise DataError(
        f"{layout.path.name} has a row of over {LONGEST_ROW:,} characters, or spaces before quotes that "
        "leave its fields unclear. Save it again without them."
    ) from None
