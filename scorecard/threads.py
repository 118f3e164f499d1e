"""Work on several cores. numpy and Arrow let go of the interpreter, so threads are enough."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# Below this, handing the interpreter from thread to thread costs more than it gains.
_ROWS_WORTH_A_THREAD = 50_000


def in_threads(step: Callable[[Item], Answer], items: Sequence[Item], rows_each: int) -> Iterator[Answer]:
    """The answers in order, as `map` gives them."""
    if len(items) == 1 or rows_each < _ROWS_WORTH_A_THREAD:
        yield from map(step, items)
        return
    _reuse_freed_memory()
    with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
        yield from pool.map(step, items)


def _reuse_freed_memory() -> None:
    """glibc returns freed arrays to the system, and pays for each page again, until it has freed a larger one.

    See M_MMAP_THRESHOLD in mallopt(3). This one is never touched, so it costs nothing on any system.
    """
    np.empty(16 << 20, np.uint8)


@contextmanager
def with_one_blas_thread() -> Iterator[None]:
    """Our own threads work on the partitions, and those of BLAS would only contend with them."""
    with _blas().limit(limits=1):
        yield


@cache
def _blas() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
