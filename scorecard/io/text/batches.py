"""The rows of a text file, as batches of strings. No row is lost or mended silently.

pyarrow streams the rows. It knows no line numbers, so where anything is amiss the file is read again to name the line.
"""

import io
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import islice
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from scorecard.io.cells import require_memory, trimmed
from scorecard.io.text.layout import TextLayout, records
from scorecard.io.text.lines import LONGEST_ROW, check_file, fault, fits, refuse
from scorecard.io.text.streams import open_text
from scorecard.values.levels import SPACES
from scorecard.values.wording import counted, quoted

BATCH_CHARACTERS = 1 << 23
_ROOM_FOR_THREADS = 1 << 27
_PADDED_QUOTES = r'(?s)^ +"(.*)" *$'


def read_batches(layout: TextLayout, keep_empty_rows: bool) -> Iterator[pa.Table]:
    """Each batch has a string column for each header, with null for an empty field."""
    # A wide file gets larger batches, or the work for each column would outweigh that for its rows.
    scale = min(1 + layout.width // 200, 16)
    block = min(BATCH_CHARACTERS, LONGEST_ROW)
    with open_text(layout.path, layout.encoding) as text:
        deque(islice(text, layout.lines_before_data), 0)
        require_memory(_ROOM_FOR_THREADS)
        blocks = _Stream(text, layout, block * scale).blocks()

        def next_parts() -> list[pa.Table]:
            return list(islice(blocks, BATCH_CHARACTERS // block))

        # pyarrow has one thread to parse on, so it gets on with the next batch while this one is used.
        with closing(blocks), ThreadPoolExecutor(1) as ahead:
            coming = ahead.submit(next_parts)
            while parts := coming.result():
                require_memory(_ROOM_FOR_THREADS + 8 * scale * BATCH_CHARACTERS)
                coming = ahead.submit(next_parts)
                batch = pa.concat_tables(parts)
                yield batch if keep_empty_rows else _without_empty_rows(batch)


class _Stream(io.RawIOBase):
    """Hands pyarrow the text as UTF-8, and takes back the rows that have not the usual number of fields."""

    def __init__(self, text: IO[str], layout: TextLayout, block: int) -> None:
        self._text, self._layout, self._block = text, layout, block
        # pyarrow lets the end of the file close a quote. It then swallows this row, which is too long to be data.
        self._end_mark = "\0" + layout.separator * layout.width
        self._at_end = self._saw_end = self._has_quotes = self._quotes_checked = False
        self._last_line = ""
        self._uneven: deque[tuple[int, list[str] | None]] = deque()
        self._first_note = ""
        self._rows = self._notes = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if self._at_end:
            return b""
        if text := self._text.read(self._block):
            self._has_quotes |= '"' in text
            self._last_line = text[text.rfind("\n") + 1 :] if "\n" in text else self._last_line + text
        else:
            self._at_end, text = True, f"\n{self._end_mark}\n"
        return self._plain(text).encode()

    def _plain(self, text: str) -> str:
        """pyarrow's separator is one byte, so a wider one trades places with an ASCII control character."""
        separator = self._layout.separator
        return text if separator.isascii() else text.replace(separator, "\x1f")

    def blocks(self) -> Generator[pa.Table, None, None]:
        layout = self._layout
        reader: Iterable[pa.RecordBatch] = ()
        names = [str(position) for position in range(layout.width)]
        try:
            reader = arrow_csv.open_csv(
                self,
                # Without threads the rows are numbered. A character takes up to four bytes.
                arrow_csv.ReadOptions(column_names=names, block_size=4 * self._block, use_threads=False),
                arrow_csv.ParseOptions(
                    delimiter=self._plain(layout.separator),
                    newlines_in_values=True,
                    invalid_row_handler=self._take_uneven,
                ),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()),
                    null_values=[""],
                    strings_can_be_null=True,
                    check_utf8=False,
                ),
            )
            for block in reader:
                yield self._with_uneven(self._checked(pa.table(block)))
        except pa.ArrowInvalid:
            refuse(layout)
        finally:
            # pyarrow reads ahead on a thread of its own, which must be done before the file is closed.
            self._at_end = True
            with suppress(Exception):
                deque(reader, 0)
        if not self._saw_end:
            refuse(layout)
        if self._last_line.strip(SPACES) and layout.separator not in self._last_line and self._notes:
            check_file(layout)  # The last note may be a row that is cut off.
        yield self._with_uneven(pa.table(dict.fromkeys(names[: len(layout.headers)], pa.array([], pa.string()))))
        if self._notes:
            lines, name = counted(self._notes, "line"), layout.path.name
            such = "such as" if self._notes > 1 else "namely"
            layout.remarks["notes"] = f"Skipped {lines} of {name} with only a note, {such} {quoted(self._first_note)}."

    def _take_uneven(self, invalid: arrow_csv.InvalidRow) -> str:
        layout = self._layout
        text = invalid.text if layout.separator.isascii() else invalid.text.replace("\x1f", layout.separator)
        if text == self._end_mark:
            self._saw_end = True
            return "skip"
        row, *more = records(io.StringIO(f"{text}\n"), layout.separator)
        if more or fault(row, layout):
            return "error"
        width, is_row = len(layout.headers), fits(row, layout)
        self._uneven.append((invalid.number, (row.fields + [""] * width)[:width] if is_row else None))
        if not (is_row or row.is_empty):
            self._notes += 1
            self._first_note = self._first_note or row.fields[0].strip(SPACES)
        return "skip"

    def _checked(self, block: pa.Table) -> pa.Table:
        layout, named = self._layout, len(self._layout.headers)
        if any(pc.any(pc.not_equal(trimmed(column), "")).as_py() for column in block.columns[named:]):
            refuse(layout)
        columns = block.columns[:named]
        if not layout.separator.isascii():
            columns = [pc.replace_substring(column, "\x1f", layout.separator) for column in columns]
        if self._has_quotes:
            if not self._quotes_checked and any(_may_hold_rows(column, layout) for column in columns):
                check_file(layout)
                self._quotes_checked = True
            columns = [_unquoted(column, layout) for column in columns]
        return pa.table(columns, names=block.column_names[:named])

    def _with_uneven(self, block: pa.Table) -> pa.Table:
        """Puts back, each in its place, the rows that only have more or fewer trailing separators."""
        places, rows, first = [], [], self._rows + 1
        self._rows += len(block)
        while self._uneven and self._uneven[0][0] <= self._rows + 1:
            number, fields = self._uneven.popleft()
            if fields is not None:
                places.append(number - first)
                rows.append([field or None for field in fields])
            self._rows, first = self._rows + 1, first + 1
        if not rows:
            return block
        uneven = pa.table([pa.array(column, pa.string()) for column in zip(*rows, strict=True)], block.column_names)
        order = np.insert(np.arange(len(block)), places, len(block) + np.arange(len(rows)))
        return pa.concat_tables([block, uneven]).take(order)


def _holds(column: pa.ChunkedArray, character: str) -> bool:
    """Looks at the bytes of all cells at once, which is many times as fast as a search of each."""
    buffers = (chunk.buffers()[2] for chunk in column.chunks)
    return any((np.frombuffer(data, np.uint8) == ord(character)).any() for data in buffers if data)


def _unquoted(column: pa.ChunkedArray, layout: TextLayout) -> pa.ChunkedArray:
    """pyarrow takes a quote after a space for part of the value."""
    if not _holds(column, '"'):
        return column
    if pc.any(pc.match_substring_regex(column, r'^ +"(?:[^"]|"")*$')).as_py():
        refuse(layout)
    inner = pc.replace_substring(pc.replace_substring_regex(column, _PADDED_QUOTES, r"\1"), '""', '"')
    return pc.if_else(pc.match_substring_regex(column, _PADDED_QUOTES), inner, column)


def _may_hold_rows(column: pa.ChunkedArray, layout: TextLayout) -> bool:
    """A stray quote runs on to the next one, and takes the rows between into one cell."""
    if not _holds(column, "\n"):
        return False
    broken = column.filter(pc.match_substring(column, "\n"))
    return bool((pc.max(pc.count_substring(broken, layout.separator)).as_py() or 0) >= layout.width - 1)


def _without_empty_rows(batch: pa.Table) -> pa.Table:
    filled = pa.scalar(False)
    for column in batch.columns:
        filled = pc.or_(filled, pc.not_equal(trimmed(column), "").fill_null(False))
        if pc.all(filled, min_count=0).as_py():
            return batch
    return batch.filter(filled)
