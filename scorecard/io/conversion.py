"""From pandas, Arrow and Python values to cells. Dates become ISO days, durations days, booleans text."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scorecard.io.cells import Cells, narrow, text_array
from scorecard.values.cell import EXACT_INTEGERS, plain_value


def cells_from_series(series: pd.Series) -> Cells:
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        levels = cells_from_series(pd.Series(dtype.categories))
        return _decoded(levels, series.cat.codes.to_numpy(), ordered=bool(dtype.ordered))
    if isinstance(dtype, np.dtype) and (dtype == np.float64 or dtype.kind in "iu"):
        return Cells(series.to_numpy())
    if isinstance(dtype, pd.SparseDtype):
        return cells_from_series(pd.Series(np.asarray(series)))
    if isinstance(dtype, pd.PeriodDtype) and not _spelt_as_a_date(dtype):
        return cells_from_series(series.dt.start_time)
    one_kind = dtype != np.dtype(object) or pd.api.types.infer_dtype(series) == "string"
    if one_kind and dtype != np.float16 and not isinstance(dtype, pd.PeriodDtype | pd.IntervalDtype):
        try:
            return cells_from_arrow(pa.array(series, from_pandas=True))
        except pa.ArrowException:
            pass  # Arrow has no such type, but each value still has a spelling.
    return cells_from_values(list(series.array))


def cells_from_arrow(array: pa.Array | pa.ChunkedArray) -> Cells:
    kind = array.type
    if getattr(kind, "extension_name", "").startswith("pandas."):
        return cells_from_series(pd.Series(kind.to_pandas_dtype().__from_arrow__(array)))
    if pa.types.is_null(kind):
        return Cells(np.full(len(array), np.nan))
    if pa.types.is_dictionary(kind):
        if isinstance(array, pa.ChunkedArray):
            array = array.combine_chunks()
        codes = array.indices.cast(pa.int32()).fill_null(-1).to_numpy()
        return _decoded(cells_from_arrow(array.dictionary), codes, ordered=kind.ordered)
    if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind):
        return _encoded(array)
    if pa.types.is_boolean(kind):
        return _encoded(pc.if_else(array, "True", "False"))
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return _encoded(array.cast(pa.date32(), safe=False))
    if pa.types.is_duration(kind):
        return Cells(array.to_numpy(zero_copy_only=False) / np.timedelta64(1, "D"))
    if pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        return _exact_numbers(array)
    if pa.types.is_float32(kind):
        # By way of the shortest decimal, so that 0.35 stays on a cut at 0.35.
        array = array.cast(pa.string()).cast(pa.float64())
    if pa.types.is_float64(array.type):
        return Cells(array.to_numpy(zero_copy_only=False))
    return cells_from_values(array.to_pylist())


def cells_from_chunks(chunks: Sequence[pa.ChunkedArray]) -> Cells:
    """One column of several files, each of which may store it in a type of its own."""
    runs = [
        pa.chunked_array([array for chunk in run for array in chunk.chunks], kind)
        for kind, run in groupby(chunks, lambda chunk: chunk.type)
    ]
    if len(runs) == 1:
        return cells_from_arrow(runs[0])
    numbers, texts = [], []
    for run in runs:
        cells = _safe_as_floats(cells_from_arrow(run))
        numbers.append(np.full(len(run), np.nan) if cells.numbers is None else cells.numbers.astype(np.float64))
        texts.append(cells.row_texts())
    return _mixed(np.concatenate(numbers), pa.chunked_array(texts, pa.large_string()))


def cells_from_values(values: Sequence[object]) -> Cells:
    plain = [value if type(value) is float else plain_value(value) for value in values]
    numbers = np.array([value if isinstance(value, float) else np.nan for value in plain], np.float64)
    if not any(isinstance(value, str) and value for value in plain):
        return Cells(numbers)
    return _mixed(numbers, text_array([value if isinstance(value, str) else None for value in plain]))


def _spelt_as_a_date(dtype: pd.PeriodDtype) -> bool:
    """Not so a week, or a quarter or year that does not follow the calendar: its 2020Q1 may begin in 2019."""
    return "-" not in dtype.name or dtype.name.endswith("-DEC]")


def _mixed(numbers: np.ndarray, texts: pa.Array | pa.ChunkedArray) -> Cells:
    if texts.null_count == len(texts):
        return Cells(numbers)
    encoded = _encoded(texts)
    return encoded if np.isnan(numbers).all() else Cells(numbers, encoded.codes, encoded.texts)


def _safe_as_floats(cells: Cells) -> Cells:
    """Whole numbers that a float cannot hold become text."""
    numbers = cells.numbers
    too_long = numbers is not None and numbers.dtype.kind != "f" and np.abs(numbers).max(initial=0) > EXACT_INTEGERS
    return cells.as_text() if too_long else cells


def _exact_numbers(array: pa.Array | pa.ChunkedArray) -> Cells:
    if pa.types.is_integer(array.type) and not array.null_count:
        return Cells(array.to_numpy(zero_copy_only=False))
    if any(abs(end or 0) > EXACT_INTEGERS for end in pc.min_max(array).as_py().values()):
        return cells_from_values(array.to_pylist())
    if pa.types.is_decimal(array.type):
        array = array.cast(pa.string())  # Arrow's direct cast is not correctly rounded.
    return Cells(array.cast(pa.float64()).to_numpy(zero_copy_only=False))


def _encoded(array: pa.Array | pa.ChunkedArray) -> Cells:
    if pa.types.is_string_view(array.type):
        array = array.cast(pa.large_string())
    encoded = array.dictionary_encode()
    if isinstance(encoded, pa.ChunkedArray):
        encoded = encoded.combine_chunks()
    codes = narrow(encoded.indices.fill_null(-1).to_numpy(), len(encoded.dictionary))
    return Cells(None, codes, encoded.dictionary.cast(pa.large_string()))


def _decoded(distinct: Cells, codes: np.ndarray, *, ordered: bool) -> Cells:
    """The cells of a column that came as distinct values and a code for each row."""
    distinct = _safe_as_floats(distinct)
    numbers = distinct.numbers
    return Cells(
        None if numbers is None else np.append(numbers, np.nan)[codes],
        None if distinct.codes is None else np.append(distinct.codes, np.int8(-1))[codes],
        distinct.texts,
        tuple(distinct.as_text().row_texts().fill_null("").to_pylist()) if ordered else (),
    )
