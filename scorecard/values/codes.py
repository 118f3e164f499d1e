"""Special codes that are text, such as NOHIT.

Among numbers, each is read as a NaN that carries a tag in its spare bits, as SAS and Stata mark kinds of missing.
So it is no amount to any sum or cut, it survives every copy, and only the bins need to tell it from a blank.
"""

import struct
from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorecard.values.levels import level_key

Code = float | str
_TAG_BITS = (1 << 48) - 1


def number_codes(codes: Iterable[Code]) -> tuple[float, ...]:
    return tuple(code for code in codes if not isinstance(code, str))


def text_codes(codes: Iterable[Code]) -> tuple[str, ...]:
    return tuple(code for code in codes if isinstance(code, str))


@lru_cache(maxsize=256)
def tagged(codes: tuple[str, ...]) -> dict[str, float]:
    """What each code is read as, by its `level_key`."""
    tags = {key: int(sha256(key.encode()).hexdigest(), 16) & _TAG_BITS | 1 for key in map(level_key, codes)}
    return {key: struct.unpack("d", struct.pack("Q", _bits(nan) | tag))[0] for key, tag in tags.items()}


def tag_of(blank: float) -> int:
    return _bits(blank) & _TAG_BITS


def tags_of(values: NDArray[Any]) -> NDArray[np.uint64]:
    """0 for a number or a true blank."""
    bits = np.asarray(values, dtype=np.float64).view(np.uint64)
    return np.where(np.isnan(values), bits & np.uint64(_TAG_BITS), np.uint64(0))


def _bits(number: float) -> int:
    return int(struct.unpack("Q", struct.pack("d", number))[0])
