"""Open a file, compressed or not, as bytes or as text."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from scorecard.errors import ConfigError, DataError
from scorecard.values.wording import quoted_list


def _open_only_member(path: Path, mode: str) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        # macOS adds hidden twins of each file to the archives that it makes.
        names = [n for n in archive.namelist() if not n.endswith("/") and PurePosixPath(n).name[:1] != "."]
        if len(names) != 1:
            raise DataError(f"{path.name} must hold one file, but holds {quoted_list(names)}. Unpack the one to read.")
        return archive.open(names[0])


_OPENERS: dict[bytes, Any] = {
    b"PK\x03\x04": _open_only_member,
    b"\x1f\x8b": gzip.open,
    b"BZh[1-9]": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}


def open_bytes(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        start = file.read(8)
    opener = next((one for magic, one in _OPENERS.items() if re.match(magic, start)), open)
    return opener(path, "rb")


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


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
