"""Seeded draws that depend on a row's id or position alone, not on the process, format or partition."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scorecard.arrays import Floats, Integers
from scorecard.io.cells import Cells, flags, matching, text_array, trimmed
from scorecard.values.numbers import missing_keys, missing_numbers

Keys = NDArray[np.uint64]

_GOLDEN_GAMMA = 0x9E3779B97F4A7C15
# Far from any id, so that a row without one does not follow the applicant whose id is its position.
_NO_ID = np.uint64(0xA5A5 << 48)
_WHOLE = r"-?0*[0-9]{1,18}(?:\.0+)?"
_TEXTS_AT_ONCE = 500_000


def position_keys(positions: Integers) -> Keys:
    return positions.astype(np.uint64)


def id_keys(ids: Cells, positions: Integers, missing: tuple[str, ...] = ()) -> Keys:
    """1, 1.0, "1" and "0001" share a key. A row with a blank id is keyed by its position."""
    fallback = position_keys(positions) ^ _NO_ID
    numbers = ids.numbers
    if ids.codes is None and numbers is not None:
        blank = np.isnan(numbers) | np.isin(numbers, list(missing_numbers(missing, ".")))
        whole = np.where(blank, 0, numbers)
        if ((whole == np.trunc(whole)) & (whole < 10**18) & (whole > -(10**18))).all():
            return np.where(blank, fallback, whole.astype(np.int64).view(np.uint64))
    ids = ids.as_text()
    texts = pc.utf8_lower(trimmed(ids.texts))
    blank_keys = text_array(sorted(missing_keys(missing) | {"na", "n/a", "nan", "null", "none", "#n/a"}))
    blank = ids.spread(flags(pc.is_in(texts, blank_keys)), True)
    return np.where(blank, fallback, ids.spread(_text_keys(texts), 0))


def uniform(keys: Keys, seed: int, stream: int) -> Floats:
    """Uniform on [0, 1). Different streams of one seed are independent."""
    salt = mix(mix(np.array([seed], np.uint64)) + np.uint64(stream))
    return (mix(mix(keys) ^ salt) >> np.uint64(11)) * 2.0**-53


def sketch(draws: Floats, codes: Iterable[Integers], size: int) -> Integers:
    """A count sketch of rows, by their draws and bins. Two are correlated as far as they share rows."""
    keys = mix(np.ascontiguousarray(draws).view(np.uint64))
    for own in codes:
        keys = mix(keys ^ own.astype(np.uint64))
    counts = np.bincount((keys % np.uint64(2 * size)).astype(np.intp), minlength=2 * size)
    return counts[:size] - counts[size:]


def _text_keys(texts: pa.Array) -> Keys:
    keys = np.empty(len(texts), np.uint64)
    whole = matching(texts, _WHOLE)
    digits = pc.replace_substring_regex(texts.filter(whole), r"\.0+$", "")
    keys[whole] = digits.cast(pa.int64()).to_numpy().view(np.uint64)
    others = np.flatnonzero(~whole)
    for start in range(0, len(others), _TEXTS_AT_ONCE):
        part = others[start : start + _TEXTS_AT_ONCE]
        # SipHash with pandas' fixed key.
        keys[part] = pd.util.hash_array(texts.take(part).to_numpy(zero_copy_only=False), categorize=False)
    return keys


def mix(keys: Keys) -> Keys:
    """One step of SplitMix64 (Steele, Lea and Flood, 2014)."""
    mixed = keys + np.uint64(_GOLDEN_GAMMA)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed ^= mixed >> np.uint64(shift)
        mixed *= np.uint64(factor)
    mixed ^= mixed >> np.uint64(31)
    return mixed
