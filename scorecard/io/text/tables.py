"""A whole text file as a table, in little more memory than its numbers need.

A column is held as its distinct texts and a code for each row. That would be wasteful for millions of
different amounts, so a column of many plain numbers is converted batch by batch. Should a later batch hold
anything else, or should its spelling be asked for, that column is read again as text.
"""

from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scorecard.config.data import FileOptions
from scorecard.io.cells import Cells, narrow, text_array
from scorecard.io.conversion import cells_from_arrow
from scorecard.io.table import Loader, Table
from scorecard.io.text.batches import line_of, read_batches
from scorecard.io.text.layout import TextLayout
from scorecard.values.levels import level_key
from scorecard.values.numbers import BLANK_TOKENS, PLAIN

_SLICE = 2_000
# A failed cast is slow, and a few values mostly tell, so these are tried first.
_GLANCE = 50
_FRACTION = r"\.0*[1-9]"
_TOKENS = sorted({spell(token) for token in BLANK_TOKENS for spell in (str, str.upper, str.title)} | {"NaN"})


def read_text_file(
    layout: TextLayout, options: FileOptions, as_written: Collection[str], keep_empty_rows: bool
) -> Table:
    verbatim = set(map(level_key, as_written))
    builders = {
        position: _ColumnBuilder(as_text=options.decimal == "," or level_key(name) in verbatim)
        for position, name in enumerate(layout.headers)
    }
    length = _fill(builders, read_batches(layout, keep_empty_rows))
    again = {i: _ColumnBuilder(as_text=True) for i, builder in builders.items() if builder.gave_up}
    if again:
        _fill(again, read_batches(layout, keep_empty_rows))
    columns = [builder.finish() for builder in (builders | again).values()]
    # Arrow would keep the batches' memory for itself, and all that follows is numpy's.
    pa.default_memory_pool().release_unused()

    @cache
    def load_as_written(position: int) -> Cells:
        if columns[position].numbers is None:
            return columns[position]
        builder = _ColumnBuilder(as_text=True)
        _fill({position: builder}, read_batches(layout, keep_empty_rows))
        return builder.finish()

    return _table(layout, options, range(length), columns.__getitem__, load_as_written, keep_empty_rows)


def read_text_in_batches(layout: TextLayout, options: FileOptions) -> Iterator[Table]:
    def loader(batch: pa.Table, as_text: bool) -> Loader:
        return cache(lambda position: cells_from_strings(batch.column(position), as_text=as_text))

    first = 0
    for batch in filter(len, read_batches(layout, keep_empty_rows=True)):
        rows, first = range(first, first + len(batch)), first + len(batch)
        yield _table(layout, options, rows, loader(batch, options.decimal == ","), loader(batch, True), True)
    if not first:
        yield read_text_file(layout, options, (), keep_empty_rows=True)


def _table(
    layout: TextLayout, options: FileOptions, rows: range, load: Loader, as_written: Loader, keep_empty_rows: bool
) -> Table:
    return Table(
        layout.path.name,
        layout.headers,
        len(rows),
        load,
        options=options,
        place=lambda position: f"line {line_of(layout, rows.start + position, keep_empty_rows)}",
        load_as_written=as_written,
        separator=layout.separator,
        encoding=layout.encoding,
        remarks=layout.remarks,
    )


def cells_from_strings(strings: pa.ChunkedArray, *, as_text: bool) -> Cells:
    builder = _ColumnBuilder(as_text)
    builder.add(strings)
    return builder.finish()


class _ColumnBuilder:
    def __init__(self, as_text: bool) -> None:
        self.gave_up = False
        self._as_text = as_text
        self._numbers: list[pa.Array] = []
        self._tokens: list[np.ndarray] = []
        self._texts: list[pa.Array] = []

    def add(self, strings: pa.ChunkedArray) -> None:
        if self.gave_up or not len(strings):
            return
        if not self._as_text and (self._numbers or len(strings[:_SLICE].unique()) > _SLICE / 4):
            if converted := _plain_numbers(strings.combine_chunks()):
                self._numbers.append(converted[0])
                self._tokens.append(converted[1])
                return
            if self._numbers:
                self.gave_up, self._numbers, self._tokens = True, [], []
                return
        self._as_text = True
        self._texts.append(strings.cast(pa.large_string()).combine_chunks().dictionary_encode())

    def finish(self) -> Cells:
        """Lets go of the batches, so that only one column at a time is held twice."""
        numbers, tokens, texts = self._numbers, self._tokens, self._texts
        self._numbers, self._tokens, self._texts = [], [], []
        if not numbers:
            return cells_from_arrow(pa.chunked_array(texts or [text_array([])]))
        values = pa.concat_arrays(numbers).to_numpy()
        if all(codes.max() < 0 for codes in tokens):
            return Cells(values)
        return Cells(values, np.concatenate(tokens), text_array(_TOKENS))


def _fill(builders: dict[int, _ColumnBuilder], batches: Iterable[pa.Table]) -> int:
    length = 0
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        for batch in batches:
            list(pool.map(_ColumnBuilder.add, builders.values(), [batch.column(i) for i in builders]))
            length += len(batch)
    return length


def _plain_numbers(strings: pa.Array) -> tuple[pa.Array, np.ndarray] | None:
    """The numbers, and each row's position in `_TOKENS`. None unless the grammar would surely agree."""
    tokens: np.ndarray = np.broadcast_to(np.int8(-1), len(strings))
    numbers = _cast(strings[:_GLANCE]) and _cast(strings)
    if numbers is None or pc.any(pc.is_nan(numbers)).as_py():
        found = pc.index_in(strings, pa.array(_TOKENS))
        strings = pc.if_else(found.is_valid(), None, strings)
        tokens = narrow(found.fill_null(-1).to_numpy(), len(_TOKENS))
        numbers = _cast(strings[:_GLANCE]) and _cast(strings)
    if numbers is None or pc.any(pc.is_nan(numbers)).as_py():
        return None
    if _any(strings[:_GLANCE], rf"^{PLAIN}$", among=_FRACTION) or not _any(strings, r"^0[0-9]|\.[0-9]{3}(?:[eE]|$)"):
        return numbers.fill_null(np.nan), tokens
    # Codes with leading zeros, or 1.200 with nothing to prove that the point is a decimal one.
    return None


def _cast(strings: pa.Array) -> pa.Array | None:
    try:
        return strings.cast(pa.float64())
    except pa.ArrowInvalid:
        return None


def _any(strings: pa.Array, pattern: str, among: str = "") -> bool:
    if among:
        strings = strings.filter(pc.match_substring_regex(strings, among))
    return bool(pc.any(pc.match_substring_regex(strings, pattern)).as_py())
