"""A database's rows as tables of cells."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scorecard.arrays import Integers
from scorecard.config.data import FileOptions
from scorecard.io.cells import Cells, text_array
from scorecard.io.conversion import cells_from_chunks, numbered_from
from scorecard.io.databases.connections import Fetched, fetch
from scorecard.io.origins import source_name
from scorecard.io.table import Table
from scorecard.values.levels import level_key


def read_database(path: Path, options: FileOptions, labels: Collection[str], *, to_develop: bool) -> Table:
    """All the rows, sorted by their values, since a database gives them in any order. `labels` can name a row.

    Booleans that are stored as digits become true and false only `to_develop` a card: any card reads the digits.
    """
    names, columns = _cells(list(fetch(path, options)), to_develop)
    keys = list(map(level_key, names))
    leading = [keys.index(key) for key in map(level_key, labels) if key in keys]
    columns = list(map(_ranked, columns))
    # By name, so that the order of the columns does not matter either.
    order = _order([columns[n] for n in (*leading, *sorted(range(len(keys)), key=keys.__getitem__))])
    if not leading:
        # The column that they were first sorted by would look like a running number.
        order = order[pd.util.hash_array(np.arange(len(order))).argsort()]
    digest = hashlib.sha256(repr(names).encode())
    for position, cells in enumerate(columns):
        if cells.codes is None:
            columns[position] = cells = Cells(_stored(cells)[order])
        else:
            columns[position] = cells = Cells(None, cells.codes[order], cells.texts)
        digest.update(repr(cells.texts.to_pylist()).encode())
        digest.update(pd.util.hash_array(np.nan_to_num(_stored(cells) + 0.0, nan=np.inf)).tobytes())

    def place(position: int) -> str:
        if leading and (label := columns[leading[0]].shown(position)):
            return f"a row with {names[leading[0]]} {label}"
        return numbered_from(0)(int(order[position]))

    table = _table(path, options, names, columns, place)
    table.sha256 = digest.hexdigest()
    return table


def read_database_in_batches(path: Path, options: FileOptions, cells: int) -> Iterator[Table]:
    """At least one table, each of about `cells` cells, in the order in which the rows arrive."""
    first = 0
    for run in _runs(fetch(path, options), cells):
        table = _table(path, options, *_cells(run), numbered_from(first))
        first += len(table)
        yield table


def _runs(batches: Iterator[Fetched], cells: int) -> Iterator[list[Fetched]]:
    run: list[Fetched] = []
    held = 0
    for batch in batches:
        if held >= cells:
            yield run
            run, held = [], 0
        run.append(batch)
        held += sum(map(len, batch.columns))
    yield run


def _table(
    path: Path, options: FileOptions, names: Sequence[str], columns: list[Cells], place: Callable[[int], str]
) -> Table:
    length = len(_stored(columns[0]))
    return Table(source_name(path, options), names, length, columns.__getitem__, options=options, place=place)


def _cells(batches: Sequence[Fetched], spell_booleans: bool = False) -> tuple[Sequence[str], list[Cells]]:
    """A column is all numbers or all text, however its values fell into batches."""
    first, columns = batches[0], []
    filled = [batch for batch in batches if len(batch.columns[0])] or batches
    booleans = first.booleans if spell_booleans else frozenset()
    for position in range(len(first.names)):
        cells = cells_from_chunks([pa.chunked_array([batch.columns[position]]) for batch in filled])
        if cells.codes is not None:
            cells = cells.as_text()
        elif position in booleans and np.isin(codes := np.nan_to_num(_stored(cells), nan=0), (0, 1)).all():
            codes = np.where(np.isnan(_stored(cells)), -1, codes).astype(np.int8)
            cells = Cells(None, codes, text_array(["False", "True"]))
        columns.append(cells)
    return first.names, columns


def _stored(cells: Cells) -> np.ndarray:
    stored = cells.numbers if cells.codes is None else cells.codes
    assert stored is not None
    return stored


def _ranked(cells: Cells) -> Cells:
    """With each text once, and in order, so that the codes sort as the texts do."""
    if cells.codes is None:
        return cells
    texts = pc.unique(cells.texts).sort()
    return Cells(None, cells.spread(pc.index_in(cells.texts, texts).to_numpy().astype(cells.codes.dtype), -1), texts)


def _order(keys: Sequence[Cells]) -> Integers:
    table = pa.table({str(n): _stored(cells) for n, cells in enumerate(keys)})
    order: Integers = pc.sort_indices(table, [(name, "ascending") for name in table.column_names]).to_numpy()
    return order
