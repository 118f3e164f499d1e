"""Columns that describe no applicant's risk: constants, row numbers, ids, dates, names and free text.

Each function returns the reason as a sentence, or None for a column that can be used.
"""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from scorecard.arrays import Integers
from scorecard.data.typed.numbering import are_dates, are_running_numbers
from scorecard.io.cells import Rows, flags, matching
from scorecard.values.columns import Column, NumberColumn
from scorecard.values.dates import LOOKS_LIKE_A_DATE

DATES = (
    "It holds dates, which later applicants will not share. Make an age or a duration of them under derive, "
    "such as months_on_file: months_between(opened_on, applied_on)."
)

_SLICE = 10_000
# With fewer values than this, all being different is no sign of anything.
_FEW = 30
_ID_WORDS = {"id", "uuid", "guid", "ssn", "iban", "编号"}
_ID_ENDINGS = {"key", "ref", "reference", "no", "nr", "num", "number", "#", "phone", "mobile", "index"}
_ROW_NUMBER_HEADER = re.compile(r"\(column \d+\)|unnamed: \d+|__index_level_\d+__|index|row", re.IGNORECASE)
_PERSON = "first|last|middle|given|family|maiden|full|customer|cust|client|applicant|borrower|holder|contact"
_NAME_HEADER = re.compile(rf"name|(.* )?(({_PERSON}) ?name|surname|forename)|name of ({_PERSON})|.*姓名")
_EMAIL = r"(?s).*[^\s@]@[^\s@]+\.\pL{2,}.*"


def without_variation(column: Column, rows: Rows) -> str | None:
    """A constant with blanks varies: being blank may carry the signal."""
    values = column.values if isinstance(column, NumberColumn) else column.codes
    for part in (slice(100), slice(None)):
        if len(pd.unique(values[part] if rows is None else values[part][rows[part] > 0])) > 1:
            return None
    first = 0 if rows is None else int((rows > 0).argmax())
    if column.take(slice(first, first + 1)).blanks().all():
        return "It is empty."
    return "It has the same value in every row."


def numbers_that_label(header: str, column: NumberColumn, rows: Rows, thinning: float) -> str | None:
    """Row numbers, ids and dates such as 20111231. Amounts may be all different, and sorted, too."""
    head = _filled(column, rows, slice(_SLICE))
    # Rows from all over the file, which may be sorted.
    if are_dates(header, _filled(column, rows, slice(None, None, 1 + len(column.values) // _SLICE))):
        return DATES
    if not _whole(head):
        return None
    named = _ID_WORDS.union(_ID_ENDINGS).intersection(_words(header))
    if len(pd.unique(head)) < 0.95 * len(head) and not named and not _calendar_numbers(head):
        return None
    values = _filled(column, rows, slice(None))
    if not len(values) or not _whole(values):
        return None
    if _calendar_numbers(values):
        return DATES
    distinct = len(pd.unique(values))
    if distinct == len(values) and _ROW_NUMBER_HEADER.fullmatch(header):
        return "It numbers the rows."
    count = len(values) if rows is None else int(rows[~column.blanks()].sum())
    if distinct < _FEW:
        return None
    low, high = int(values.min()), int(values.max())
    if distinct == count and high - low < 1.1 * thinning * min(len(column.values), 2 * count):
        return f"It numbers the rows, from {low} to {high}."
    long_codes = low >= 10**8 and len(str(low)) == len(str(high)) and (values % 10 > 0).mean() > 0.5
    if named_like_an_id(header, distinct, count) or (long_codes and distinct == count):
        return _identifier(distinct, count)
    if count == len(values) and are_running_numbers(header, values, distinct):
        return f"It is an identifier: it runs from {low} to {high}, with gaps."
    return None


def text_that_labels(header: str, texts: pa.Array, counts: Integers) -> str | None:
    """Dates, personal details, ids and free text, from the filled texts (trimmed, lower case) and counts."""
    count = int(counts.sum())
    if not count:
        return None
    if counts[matching(texts, LOOKS_LIKE_A_DATE)].sum() > count / 2:
        return DATES
    with_at = flags(pc.match_substring(texts, "@"))
    addresses = counts[with_at][matching(texts.filter(with_at), _EMAIL)]
    # A rare address is pooled with the other rare levels, but a common one would be printed.
    if addresses.sum() > count / 2 or addresses.max(initial=0) >= _FEW:
        return "It holds e-mail addresses."
    distinct = len(texts.unique())
    if distinct > 5 and _NAME_HEADER.fullmatch(" ".join(_words(header))):
        return "It holds people's names."
    if distinct < _FEW:
        return None
    words = pc.count_substring(texts, " ").to_numpy().mean() + 1
    if (words >= 1.9 and distinct > 0.7 * count) or (words >= 5 and distinct > max(100, 0.2 * count)):
        return f"It is free text or names: {distinct:,} different values in {count:,} rows."
    if distinct > 0.9 * count or distinct > max(2_000, count / 2) or named_like_an_id(header, distinct, count):
        return _identifier(distinct, count)
    return None


def _identifier(distinct: int, count: int) -> str:
    return f"It is an identifier: {distinct:,} different values in {count:,} rows."


def named_like_an_id(header: str, distinct: int, count: int) -> bool:
    words = _words(header) or [""]
    if _ID_WORDS & {words[0], words[-1]}:
        # A customer's id repeats a few times, and a branch's very often.
        return distinct > 0.9 * count or distinct > max(100, 0.2 * count)
    return words[-1] in _ID_ENDINGS and distinct > 0.95 * count


def _words(header: str) -> list[str]:
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower())


def _filled(column: NumberColumn, rows: Rows, part: slice) -> np.ndarray:
    values = column.values[part] if rows is None else column.values[part][rows[part] > 0]
    return np.asarray(values[~np.isnan(values)])


def _whole(values: np.ndarray) -> bool:
    return bool(np.isfinite(values).all() and (values == np.trunc(values)).all())


def _calendar_numbers(values: np.ndarray) -> bool:
    """Whether all are valid as 201112, or all as 20111231."""
    if not len(values) or values.min() < 190001:
        return False
    if values.min() > 19000100 and ((values % 100 >= 1) & (values % 100 <= 31)).all():
        values = values // 100
    return bool(((values <= 209912) & (values % 100 >= 1) & (values % 100 <= 12)).all())
