"""A second process for the command line. Most of a small build is imports, and two processes can share those out."""

import gc
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module
from multiprocessing import active_children, parent_process
from threading import Thread
from typing import TypeVar

Answer = TypeVar("Answer")

_OPEN: ContextVar[Executor | None] = ContextVar("second process", default=None)


@contextmanager
def second_process(*modules: str) -> Iterator[None]:
    """It imports the modules at once, while this process imports its own."""
    others = set(active_children())
    with ProcessPoolExecutor(1) as pool:
        pool.submit(_get_ready, modules)
        token, own = _OPEN.set(pool), set(active_children()) - others
        try:
            yield
        finally:
            _OPEN.reset(token)
            for process in own:
                process.kill()  # It has nothing to save, and an error should not wait for its imports.


def begun(work: Callable[[], Answer]) -> Callable[[], Answer]:
    """Start the work in the second process, and give a function that waits for its answer.

    Where there is none, or it dies or fails, that function does the work itself, and so raises any error properly.
    """
    with suppress(BrokenExecutor):
        if pool := _OPEN.get():
            future = pool.submit(work)
            return lambda: work() if future.exception() else future.result()
    return work


def _get_ready(modules: tuple[str, ...]) -> None:
    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=end_with_parent, daemon=True).start()
    gc.set_threshold(200_000)
    for module in modules:
        import_module(module)
