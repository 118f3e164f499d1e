"""A whole text file as a table, in little more memory than its numbers need.

A column is held as its distinct texts and a code for each row. That would be wasteful for millions of
different amounts, so a column of many plain numbers is converted batch by batch. Should a later batch hold
anything else, or should its spelling be asked for, that column is read again as text.
"""

from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scorecard.arrays import Floats
from scorecard.config.data import FileOptions
from scorecard.io.cells import Cells, narrow, text_array
from scorecard.io.conversion import cells_from_arrow
from scorecard.io.table import Loader, Table
from scorecard.io.text.batches import read_batches
from scorecard.io.text.layout import TextLayout
from scorecard.io.text.lines import line_of
from scorecard.values.levels import level_key
from scorecard.values.numbers import BLANK_TOKENS, PLAIN

_SLICE = 2_000
# A failed cast is slow, and a few values mostly tell, so these are tried first.
_GLANCE = 50
_FRACTION = r"\.0*[1-9]"
# Codes with leading zeros, and 1.200.
_DOUBTFUL = r"^0[0-9]|\.[0-9]{3}(?:[eE]|$)"
_TOKENS = text_array(sorted({"NaN", *BLANK_TOKENS, *map(str.upper, BLANK_TOKENS), *map(str.title, BLANK_TOKENS)}))
_TOKEN_CODES = np.arange(len(_TOKENS), dtype=np.int8)


def read_text_file(
    layout: TextLayout, options: FileOptions, as_written: Collection[str], keep_empty_rows: bool
) -> Table:
    verbatim, positions = set(map(level_key, as_written)), range(len(layout.headers))
    texts = {n for n in positions if options.decimal == "," or level_key(layout.headers[n]) in verbatim}
    columns = _columns(layout, keep_empty_rows, positions, texts)

    @cache
    def load_as_written(position: int) -> Cells:
        if columns[position].numbers is None:
            return columns[position]
        return _columns(layout, keep_empty_rows, [position], [position])[position]

    return _table(layout, options, len(columns[0]), columns.__getitem__, load_as_written, keep_empty_rows)


def read_text_in_batches(layout: TextLayout, options: FileOptions) -> Iterator[Table]:
    def table(batch: pa.Table) -> Table:
        @cache
        def as_written(position: int) -> Cells:
            return cells_from_arrow(batch.column(position))

        @cache
        def load(position: int) -> Cells:
            strings = batch.column(position)
            converted = _plain_numbers(strings) if options.decimal != "," and _is_varied(strings) else None
            return as_written(position) if converted is None else converted

        return _table(layout, options, len(batch), load, as_written, keep_empty_rows=True)

    empty = True
    for batch in filter(len, read_batches(layout, keep_empty_rows=True)):
        empty = False
        yield table(batch)
    if empty:
        yield read_text_file(layout, options, (), keep_empty_rows=True)


def _table(
    layout: TextLayout, options: FileOptions, length: int, load: Loader, as_written: Loader, keep_empty_rows: bool
) -> Table:
    return Table(
        layout.path.name,
        layout.headers,
        length,
        load,
        options=options,
        name_row=lambda position: f"line {line_of(layout, position, keep_empty_rows)}",
        load_as_written=as_written,
        separator=layout.separator,
        encoding=layout.encoding,
        remarks=layout.remarks,
    )


def _columns(
    layout: TextLayout, keep_empty_rows: bool, positions: Iterable[int], as_text: Collection[int]
) -> dict[int, Cells]:
    """One pass over the file, and another for any column that turns out not to be all plain numbers."""
    pieces: dict[int, list[Cells | pa.DictionaryArray]] = {position: [] for position in positions}
    again = []

    def add(position: int, strings: pa.ChunkedArray) -> None:
        own = pieces[position]
        convert = isinstance(own[0], Cells) if own else position not in as_text and _is_varied(strings)
        if convert and (converted := _plain_numbers(strings)) is not None:
            own.append(converted)
        elif convert and own:
            again.append(position)
            del pieces[position]
        else:
            own.append(strings.cast(pa.large_string()).combine_chunks().dictionary_encode())

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        for batch in filter(len, read_batches(layout, keep_empty_rows)):
            list(pool.map(add, list(pieces), [batch.column(position) for position in pieces]))
    # Each column's pieces are let go of in turn, so that only one at a time is held twice.
    columns = {position: _joined(pieces.pop(position)) for position in list(pieces)}
    # Arrow would keep the batches' memory for itself, and all that follows is numpy's.
    pa.default_memory_pool().release_unused()
    return columns | (_columns(layout, keep_empty_rows, again, again) if again else {})


def _joined(pieces: list[Any]) -> Cells:
    if not pieces or not isinstance(pieces[0], Cells):
        return cells_from_arrow(pa.chunked_array(pieces or [text_array([])]))
    # In Arrow's memory, where the pieces of the column before have left room.
    numbers = pa.concat_arrays([pa.array(piece.numbers) for piece in pieces]).to_numpy()
    if all(piece.codes is None for piece in pieces):
        return Cells(numbers)
    return Cells(numbers, np.concatenate([piece.spread(_TOKEN_CODES, -1) for piece in pieces]), _TOKENS)


def _is_varied(strings: pa.ChunkedArray) -> bool:
    return len(strings[:_SLICE].unique()) > _SLICE / 4


def _plain_numbers(strings: pa.ChunkedArray) -> Cells | None:
    """None unless the grammar would surely agree."""
    numbers, tokens = _cast(strings), None
    if numbers is None:
        tokens = pc.index_in(strings, _TOKENS)
        strings = pc.if_else(tokens.is_valid(), None, strings)
        if (numbers := _cast(strings)) is None:
            return None
    glance = strings[:_GLANCE]
    proves_point = _holds(glance.filter(pc.match_substring_regex(glance, _FRACTION)), f"^{PLAIN}$")
    if not proves_point and _holds(strings, _DOUBTFUL):
        return None
    if tokens is None:
        return Cells(numbers)
    return Cells(numbers, narrow(tokens.fill_null(-1).to_numpy(), len(_TOKENS)), _TOKENS)


def _cast(strings: pa.ChunkedArray) -> Floats | None:
    """With NaN for an empty field. None where any other is no number."""
    try:
        strings[:_GLANCE].cast(pa.float64())
        numbers: Floats = strings.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return numbers if np.count_nonzero(np.isnan(numbers)) == strings.null_count else None


def _holds(strings: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(strings, pattern)).as_py())
