"""Writing results so that they appear whole or not at all."""

import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from scorecard.errors import OutputError

Content = bytes | Callable[[BinaryIO], object] | None
"""The bytes of a file, a function that writes them, or None to remove a file of an earlier run."""


def exists(path: Path) -> bool:
    """Unlike Path.exists, it never raises: writing then says what is wrong with the path."""
    return os.path.exists(path)  # noqa: PTH110


def is_input(path: Path, inputs: Iterable[Path]) -> bool:
    return exists(path) and any(exists(source) and path.samefile(source) for source in inputs)


def refuse_to_overwrite(inputs: Iterable[Path | None], outputs: Iterable[Path]) -> None:
    """No output may be an input, or lie inside an input that is a folder."""
    sources = [source for source in inputs if source and exists(source)]
    for path in outputs:
        folders = [folder for folder in Path(os.path.realpath(path)).parents if exists(folder)]
        if is_input(path, sources):
            raise OutputError(f"The output {path} is this run's own input. Choose another output path.")
        for source in sources:
            if any(map(source.samefile, folders)):
                raise OutputError(
                    f"The output {path} is inside the folder {source}, which this run reads as its data. "
                    "Choose an output path outside it."
                )


def write_files(files: Mapping[Path, Content]) -> None:
    """Write every file beside its place first, then swap them in, in order. Any failure undoes everything.

    A file that is replaced is never absent, so even a kill leaves each one whole, old or new.
    """
    for folder in {path.parent for path in files}:
        _clear_after_killed_runs(folder)
    files = {path: content for path, content in files.items() if content is not None or exists(path)}
    with ExitStack() as locks:
        # In one order, or two runs could wait for each other.
        for path in sorted(files, key=os.path.realpath):
            locks.enter_context(locked(path))
        for number, (path, content) in enumerate(files.items(), start=1):
            try:
                _stage(path, content)
                # Nothing can fail after the last, so a lone large file is never copied.
                if exists(path) and number < len(files):
                    shutil.copy2(path, _aside(path, "old"), follow_symlinks=False)
            except OSError as error:
                raise _cannot_write(path, error) from None
        with _uninterrupted():
            _swap(files)


@contextmanager
def locked(path: Path, timeout: float = -1, *, called: Path | None = None) -> Iterator[None]:
    """Wait until no other run holds this path. The system frees the lock of a run that dies.

    Missing folders are made, and go again if they stay empty. What was set aside for the path is cleared.
    """
    from filelock import FileLock  # Late: a tenth of a second, which only writing needs.

    new_folders = [folder for folder in path.parents if not exists(folder)]
    try:
        lock = FileLock(_aside(path, "lock"), timeout)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except OSError as error:
            raise _cannot_write(called or path, error) from None
        try:
            _clear(path, "new", "old")
            yield
        finally:
            # The lock goes last, as it marks the rest. A run that waits on it notices that it has gone.
            # Windows refuses to remove it here, and there the release does.
            _clear(path, "new", "old", "lock")
            lock.release()
    finally:
        for folder in new_folders:
            with suppress(OSError):
                folder.rmdir()


def _clear_after_killed_runs(folder: Path) -> None:
    """A lock that nobody holds was left by one."""
    with suppress(OSError):
        for lock in list(folder.glob(".?*.scorecard-lock")):
            with suppress(OutputError), locked(folder / lock.stem[1:], timeout=0):
                pass


def _clear(path: Path, *stages: str) -> None:
    for stage in stages:
        with suppress(OSError):
            _aside(path, stage).unlink()


def _stage(path: Path, content: Content) -> None:
    if path.is_dir():
        raise IsADirectoryError(0, "it is a folder")
    if content is None:
        return
    with _aside(path, "new").open("wb") as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            content(file)
    with suppress(FileNotFoundError):
        _aside(path, "new").chmod(path.stat().st_mode)


def _swap(files: Mapping[Path, Content]) -> None:
    """This is the step that fails for a workbook open in Excel."""
    for done, (path, content) in enumerate(files.items()):
        try:
            if content is None:
                path.unlink(missing_ok=True)
            else:
                _aside(path, "new").replace(path)
        except OSError as error:
            for earlier in reversed(list(files)[:done]):
                if exists(_aside(earlier, "old")):
                    _aside(earlier, "old").replace(earlier)
                else:
                    earlier.unlink(missing_ok=True)
            raise _cannot_write(path, error) from None


def _aside(path: Path, stage: str) -> Path:
    return path.parent / f".{path.name}.scorecard-{stage}"


def _cannot_write(path: Path | None, error: OSError) -> OutputError:
    if isinstance(error, FileExistsError | NotADirectoryError):
        cause = "a file stands where its folder should be"
    else:
        cause = str(error.strerror or error).lower()
    hint = " If it is open in another program, close it." if isinstance(error, PermissionError) else ""
    return OutputError(f"Cannot write {path}: {cause}.{hint} Earlier output is unchanged.")


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and termination until the swap is over."""
    held: list[int] = []
    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.signal(number, lambda caught, _: held.append(caught)) for number in signals}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler or signal.SIG_DFL)
        for caught in held:
            signal.raise_signal(caught)
