"""Open a file, compressed or not, as bytes or as text."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from scorecard.errors import ConfigError, DataError
from scorecard.io.text.encoding import is_utf8, likeliest_encoding
from scorecard.values.wording import quoted_list

_SAMPLE_BYTES = 1 << 20
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh91AY": bz2.open, b"\xfd7zXZ\x00": lzma.open}


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        start = file.read(8)
        file.seek(0)
        if start.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(file) as archive, archive.open(_only_member(archive, path)) as member:
                yield member
        elif opener := next((one for magic, one in _OPENERS.items() if start.startswith(magic)), None):
            with opener(file) as unpacked:
                yield unpacked
        elif path.suffix.lower() == ".bz2":
            with bz2.open(file) as unpacked:
                yield unpacked
        else:
            yield file


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[IO[str]]:
    """The text with every kind of line end as a line feed, and without a byte-order mark."""
    with open_bytes(path) as stream:
        try:
            text = io.TextIOWrapper(stream, "utf_8_sig" if is_utf8(encoding) else encoding)
        except LookupError:
            raise ConfigError(
                f"data.encoding is '{encoding}', which is no text encoding. Use a name such as cp1250."
            ) from None
        try:
            yield text
        except UnicodeError:
            raise DataError(
                f"{path.name} is not {encoding} text throughout. "
                "Name its encoding in data.encoding (--encoding when scoring)."
            ) from None


def detect_encoding(path: Path, remembered: str | None = None) -> str:
    """Judged on the first stretch that is not plain ASCII."""
    with open_bytes(path) as stream:
        while sample := stream.read(_SAMPLE_BYTES):
            # Whole lines, so that no character is cut in two. UTF-16 is cut cleanly as it is.
            sample += b"" if b"\0" in sample else stream.readline()
            if not sample.isascii() or b"\0" in sample[:4]:
                break
        else:
            return "utf-8"
    encoding = likeliest_encoding(sample, remembered)
    if encoding is None:
        raise DataError(
            f"{path.name} is not a text file in any usual encoding. "
            "If it is text, name its encoding in data.encoding; otherwise save it as CSV, xlsx or Parquet."
        )
    return encoding


def _only_member(archive: zipfile.ZipFile, path: Path) -> str:
    # macOS adds hidden twins of each file to the archives that it makes.
    names = [n for n in archive.namelist() if not n.endswith("/") and PurePosixPath(n).name[:1] != "."]
    if len(names) != 1:
        raise DataError(f"{path.name} must hold one file, but holds {quoted_list(names)}. Unpack the one to read.")
    return names[0]
