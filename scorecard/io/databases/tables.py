"""A database's rows as tables of cells."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scorecard.arrays import Integers
from scorecard.config.data import FileOptions
from scorecard.io.cells import Cells, text_array
from scorecard.io.conversion import cells_from_chunks
from scorecard.io.databases.connections import fetch
from scorecard.io.origins import source_name
from scorecard.io.table import Table, in_runs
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
        stored = cells.stored[order]
        columns[position] = Cells(stored) if cells.codes is None else Cells(None, stored, cells.texts)
        digest.update(repr(cells.texts.to_pylist()).encode())
        digest.update(pd.util.hash_array(np.nan_to_num(stored + 0.0, nan=np.inf)).tobytes())

    def name_row(position: int) -> str:
        if leading and (label := columns[leading[0]].shown(position)):
            return f"a row with {names[leading[0]]} {label}"
        return f"row {order[position] + 1:,}"

    source, load = source_name(path, options), columns.__getitem__
    return Table(source, names, len(order), load, options=options, name_row=name_row, sha256=digest.hexdigest())


def read_database_in_batches(path: Path, options: FileOptions, cells: int) -> Iterator[Table]:
    """At least one table, each of about `cells` cells, in the order in which the rows arrive."""
    for run in in_runs(fetch(path, options), lambda batch: batch.num_rows * batch.num_columns, cells):
        names, columns = _cells(run)
        yield Table(source_name(path, options), names, len(columns[0]), columns.__getitem__, options=options)


def _cells(batches: Sequence[pa.RecordBatch], spell_booleans: bool = False) -> tuple[list[str], list[Cells]]:
    """A column is all numbers or all text, however its values fell into batches."""
    schema, filled, columns = batches[0].schema, list(filter(len, batches)) or batches, []
    for position, kind in enumerate(schema.types):
        cells = cells_from_chunks([pa.chunked_array([batch[position]]) for batch in filled])
        if cells.codes is not None:
            cells = cells.as_text()
        elif spell_booleans and kind == pa.bool_() and np.isin(np.nan_to_num(cells.stored, nan=0), (0, 1)).all():
            cells = Cells(None, np.nan_to_num(cells.stored, nan=-1).astype(np.int8), text_array(["False", "True"]))
        columns.append(cells)
    return schema.names, columns


def _ranked(cells: Cells) -> Cells:
    """With each text once, and in order, so that the codes sort as the texts do."""
    if cells.codes is None:
        return cells
    texts = pc.unique(cells.texts).sort()
    return Cells(None, cells.spread(pc.index_in(cells.texts, texts).to_numpy().astype(cells.codes.dtype), -1), texts)


def _order(keys: Sequence[Cells]) -> Integers:
    table = pa.table({str(n): cells.stored for n, cells in enumerate(keys)})
    order: Integers = pc.sort_indices(table, [(name, "ascending") for name in table.column_names]).to_numpy()
    return order
